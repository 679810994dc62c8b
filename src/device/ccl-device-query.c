/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ccl_devquery_info_map, with its formatters and look-ups. Scripts parse the formatted text, so
 * even its trailing spaces must not change. */

#include "device/ccl-device-query-private.h"

#include <string.h>

#include "device/ccl-device-query-map-private.h"

static void
put_text (GString *text, const CCLWrapperInfo *info, const char *units)
{
  size_t size = ccl_record_count (info, 1);
  g_autofree char *value = g_strndup (size > 0 ? info->value : "", size);

  g_string_append_printf (text, "%s %s", value, units);
}

static void
put_number (GString *text, guint64 number, const char *units)
{
  g_string_append_printf (text, "%" G_GUINT64_FORMAT " %s", number, units);
}

static void
put_hex (GString *text, const CCLWrapperInfo *info, const char *units)
{
  size_t size = ccl_record_count (info, 1);

  for (size_t i = 0; i < size; i++)
    {
      guint byte = ccl_record_read (info, 1, G_BYTE_ORDER == G_BIG_ENDIAN ? i : size - 1 - i);

      if (byte != 0 || text->len > 0)
        g_string_append_printf (text, "%02x", byte);
    }
  g_string_prepend (text, text->len > 0 ? "0x" : "0x00");
  if (*units != '\0')
    g_string_append_printf (text, " %s", units);
}

static void
put_sizes (GString *text, const CCLWrapperInfo *info)
{
  g_string_append_c (text, '(');
  for (size_t i = 0; i < ccl_record_count (info, sizeof (size_t)); i++)
    g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, i > 0 ? ", " : "",
                            (guint64) ccl_record_read (info, sizeof (size_t), i));
  g_string_append_c (text, ')');
}

static void
put_constant (GString *text, const CCLNamedValue *constants, cl_ulong value)
{
  const char *name = ccl_constants_find (constants, value);

  g_string_append (text, name != NULL ? name : "");
}

/* Appends the name of each set flag, up to the flag @last. Each name is followed by a space, except
 * that of @last, which is followed by @end. */
static void
put_flags (GString *text, const CCLNamedValue *constants, cl_ulong flags, cl_ulong last,
           const char *end)
{
  for (; constants->name != NULL && constants->value <= last; constants++)
    if (flags & constants->value)
      g_string_append_printf (text, "%s%s", constants->name, constants->value == last ? end : " ");
}

static void
put_affinities (GString *text, cl_ulong flags)
{
  if (flags == 0)
    g_string_append (text, "None");
  put_flags (text, ccl_constants_affinities, flags, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, " ");
}

static void
put_element (GString *text, const char *name, guint64 value)
{
  if (name != NULL)
    g_string_append_printf (text, "%s ", name);
  else
    g_string_append_printf (text, "UNKNOWN(0x%" G_GINT64_MODIFIER "x) ", value);
}

static void
put_schemes (GString *text, const CCLWrapperInfo *info, size_t width,
             const CCLNamedValue *constants)
{
  for (size_t i = 0; i < ccl_record_count (info, width); i++)
    {
      cl_ulong value = ccl_record_read (info, width, i);

      if (value == 0)
        break;
      put_element (text, ccl_constants_find (constants, value), value);
    }
}

static void
put_affinities_ext (GString *text, const CCLWrapperInfo *info)
{
  for (size_t i = 0; i < ccl_record_count (info, sizeof (cl_ulong)); i++)
    {
      cl_ulong value = ccl_record_read (info, sizeof (cl_ulong), i);
      gboolean known = value <= CL_AFFINITY_DOMAIN_NUMA_EXT;

      if (value != 0)
        put_element (text, known ? ccl_constants_find (ccl_constants_affinities_ext, value) : NULL,
                     value);
    }
}

/* How OpenCL 1.2 or cl_ext_device_fission describes a partition. */
typedef struct
{
  size_t width;
  cl_ulong equally, by_counts, by_names, by_affinity;
  cl_ulong domains[5]; /* NUMA, then the caches from L1 up */
  const char *if_empty, *if_zero;
  gboolean end_is_no_detail;
} Dialect;

static const Dialect core = {
  .width = sizeof (cl_device_partition_property),
  .equally = CL_DEVICE_PARTITION_EQUALLY,
  .by_counts = CL_DEVICE_PARTITION_BY_COUNTS,
  .by_affinity = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
  .domains = { CL_DEVICE_AFFINITY_DOMAIN_NUMA, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
               CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
               CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE },
  .if_empty = "Device is not partitioned",
  .if_zero = "Device does not appear partitioned",
};

static const Dialect fission = {
  .width = sizeof (cl_ulong),
  .equally = CL_DEVICE_PARTITION_EQUALLY_EXT,
  .by_counts = CL_DEVICE_PARTITION_BY_COUNTS_EXT,
  .by_names = CL_DEVICE_PARTITION_BY_NAMES_EXT,
  .by_affinity = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT,
  .domains = { CL_AFFINITY_DOMAIN_NUMA_EXT, CL_AFFINITY_DOMAIN_L1_CACHE_EXT,
               CL_AFFINITY_DOMAIN_L2_CACHE_EXT, CL_AFFINITY_DOMAIN_L3_CACHE_EXT,
               CL_AFFINITY_DOMAIN_L4_CACHE_EXT },
  .if_empty = "Device does not appear partitioned",
  .if_zero = "Device is not partitioned",
  .end_is_no_detail = TRUE,
};

static void
put_parts (GString *text, const CCLWrapperInfo *info, const Dialect *dialect, cl_ulong end,
           const char *scheme, const char *no_detail)
{
  size_t n = ccl_record_count (info, dialect->width);

  g_string_append_printf (text, "%s : ", scheme);
  if (n < 2 || (dialect->end_is_no_detail && ccl_record_read (info, dialect->width, 1) == end))
    g_string_append (text, no_detail);
  for (size_t i = 1; i < n && ccl_record_read (info, dialect->width, i) != end; i++)
    put_number (text, ccl_record_read (info, dialect->width, i), "");
}

static const char *
name_domain (const Dialect *dialect, cl_ulong domain)
{
  static const char *const names[] = { "NUMA", "L1 CACHE", "L2 CACHE", "L3 CACHE", "L4 CACHE" };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (dialect->domains[i] == domain)
      return names[i];
  return "Unknown affinity domain";
}

static void
put_partition (GString *text, const CCLWrapperInfo *info, const Dialect *dialect)
{
  size_t n = ccl_record_count (info, dialect->width);
  cl_ulong scheme = ccl_record_read (info, dialect->width, 0);
  guint64 detail = ccl_record_read (info, dialect->width, 1);

  if (n == 0 || scheme == 0)
    g_string_append (text, n == 0 ? dialect->if_empty : dialect->if_zero);
  else if (scheme == dialect->equally && n < 2)
    g_string_append (text, "EQUALLY : Unknown number of CUs per device");
  else if (scheme == dialect->equally)
    g_string_append_printf (text, "EQUALLY : %" G_GUINT64_FORMAT " CUs per device", detail);
  else if (scheme == dialect->by_counts)
    put_parts (text, info, dialect, 0, "BY_COUNTS", "Unable to get CU count per device");
  else if (scheme == dialect->by_names)
    put_parts (text, info, dialect, G_MAXUINT64, "BY_NAMES", "Unable to get CU names");
  else if (scheme == dialect->by_affinity)
    g_string_append_printf (text, "BY_AFFINITY_DOMAIN : %s",
                            n < 2 ? "Unable to get affinity domain"
                                  : name_domain (dialect, detail));
  else
    g_string_append (text, "Unknown partitioning type");
}

/* Defines the ccl_devquery_format of a type, from a statement that fills `text`. */
#define FORMAT(type, statement)                                                                    \
  static char *format_##type (CCLWrapperInfo *info, char *out, size_t size, const char *units)     \
  {                                                                                                \
    g_autoptr (GString) text = g_string_new (NULL);                                                \
                                                                                                   \
    if (units == NULL)                                                                             \
      units = "";                                                                                  \
    statement;                                                                                     \
    if (size > 0)                                                                                  \
      g_strlcpy (out, text->str, size);                                                            \
    return out;                                                                                    \
  }

#define VALUE(T) ccl_record_read (info, sizeof (T), 0)
#define FLAGS(constants, last, end) put_flags (text, constants, VALUE (cl_bitfield), last, end)

/* clang-format off */
FORMAT (affinities, put_affinities (text, VALUE (cl_bitfield)))
FORMAT (affinities_ext, put_affinities_ext (text, info))
FORMAT (boolean, g_string_append (text, VALUE (cl_bool) ? "Yes" : "No"))
FORMAT (cache_type, put_constant (text, ccl_constants_cache_type, VALUE (cl_uint)))
FORMAT (device_type, g_string_append (text, ccl_devquery_type2str (VALUE (cl_bitfield))))
FORMAT (execution, FLAGS (ccl_constants_execution, CL_EXEC_NATIVE_KERNEL, " "))
FORMAT (fp_config, FLAGS (ccl_constants_fp_config, CL_FP_SOFT_FLOAT, ""))
FORMAT (handle, g_string_printf (text, "%p", GSIZE_TO_POINTER (VALUE (gpointer))))
FORMAT (hex, put_hex (text, info, units))
FORMAT (local_type, put_constant (text, ccl_constants_local_type, VALUE (cl_uint)))
FORMAT (partition, put_partition (text, info, &core))
FORMAT (partition_ext, put_partition (text, info, &fission))
FORMAT (queue, FLAGS (ccl_constants_queue, CL_QUEUE_PROFILING_ENABLE, " "))
FORMAT (schemes, put_schemes (text, info, core.width, ccl_constants_schemes))
FORMAT (schemes_ext, put_schemes (text, info, fission.width, ccl_constants_schemes_ext))
FORMAT (size, put_number (text, VALUE (size_t), units))
FORMAT (size_bytes, ccl_append_byte_size (text, VALUE (size_t)))
FORMAT (sizes, put_sizes (text, info))
FORMAT (svm, FLAGS (ccl_constants_svm, CL_DEVICE_SVM_ATOMICS, ""))
FORMAT (text, put_text (text, info, units))
FORMAT (uint, put_number (text, VALUE (cl_uint), units))
FORMAT (uint_bytes, ccl_append_byte_size (text, VALUE (cl_uint)))
FORMAT (ulong_bytes, ccl_append_byte_size (text, VALUE (cl_ulong)))
/* clang-format on */

#define format_free_memory format_ulong_bytes
#define format_terminate format_hex
#define format_topology format_hex

#define ROW(name, type, units, needs, description)                                                 \
  { #name, CL_DEVICE_##name, description, format_##type, units },
const CCLDevQueryMap ccl_devquery_info_map[] = { CCL_MAP_QUERIES (ROW){ 0 } };

const int ccl_devquery_info_map_size = G_N_ELEMENTS (ccl_devquery_info_map) - 1;

G_STATIC_ASSERT (G_N_ELEMENTS (ccl_devquery_info_map) == 129 + 1);

/**
 * ccl_devquery_get_index:
 * @name: a row's name, exactly
 *
 * Finds a row of `ccl_devquery_info_map`.
 *
 * In new code, prefer ccl_device_query(), which takes the name in any spelling.
 *
 * Returns: its index, or -1
 */
int
ccl_devquery_get_index (const char *name)
{
  g_return_val_if_fail (name != NULL, -1);

  for (int i = 0; i < ccl_devquery_info_map_size; i++)
    if (g_str_equal (ccl_devquery_info_map[i].param_name, name))
      return i;
  return -1;
}

/**
 * ccl_devquery_get_prefix_final:
 * @prefix: a query's name, or a part of one
 *
 * Spells @prefix as the rows do: in upper case, less a leading `CL_DEVICE_` or else `CL_`.
 *
 * In new code, prefer ccl_device_query(), which takes the name in any spelling.
 *
 * Returns: (transfer full): the new spelling
 */
gchar *
ccl_devquery_get_prefix_final (const char *prefix)
{
  g_return_val_if_fail (prefix != NULL, NULL);

  g_autofree char *upper = g_ascii_strup (prefix, -1);

  if (g_str_has_prefix (upper, "CL_DEVICE_"))
    return g_strdup (upper + strlen ("CL_DEVICE_"));
  if (g_str_has_prefix (upper, "CL_"))
    return g_strdup (upper + strlen ("CL_"));
  return g_steal_pointer (&upper);
}

/**
 * ccl_devquery_name:
 * @name: a row's name, in any spelling that ccl_devquery_get_prefix_final() takes
 *
 * Finds the constant of a row of `ccl_devquery_info_map`.
 *
 * In new code, prefer ccl_device_query(), which takes the name in any spelling.
 *
 * Returns: the constant, or 0
 */
cl_device_info
ccl_devquery_name (const char *name)
{
  g_return_val_if_fail (name != NULL, 0);

  g_autofree char *final = ccl_devquery_get_prefix_final (name);
  int index = ccl_devquery_get_index (final);

  return index >= 0 ? ccl_devquery_info_map[index].device_info : 0;
}

/**
 * ccl_devquery_match:
 * @text: a part of a name, in upper case
 * @index: (inout): the row to start at, 0 at first; it is left just past the row found
 *
 * Finds the next row of `ccl_devquery_info_map` whose name contains @text.
 *
 * In new code, prefer ccl_devquery_list_names(), which also has the newer queries.
 *
 * Returns: (transfer none) (nullable): the row, or %NULL if there is no more
 */
const CCLDevQueryMap *
ccl_devquery_match (const char *text, int *index)
{
  g_return_val_if_fail (text != NULL, NULL);
  g_return_val_if_fail (index != NULL && *index >= 0, NULL);

  while (*index < ccl_devquery_info_map_size)
    {
      const CCLDevQueryMap *row = &ccl_devquery_info_map[(*index)++];

      if (strstr (row->param_name, text) != NULL)
        return row;
    }
  return NULL;
}

/**
 * ccl_devquery_prefix:
 * @prefix: the start of a name, in any spelling that ccl_devquery_get_prefix_final() takes
 * @size: (out) (optional): the number of rows, or -1 if there is none
 *
 * Finds the rows of `ccl_devquery_info_map` whose names start with @prefix. They are adjacent.
 *
 * In new code, prefer ccl_devquery_list_names(), which also has the newer queries.
 *
 * Returns: (transfer none) (nullable): the first of them, or %NULL
 */
const CCLDevQueryMap *
ccl_devquery_prefix (const char *prefix, int *size)
{
  g_return_val_if_fail (prefix != NULL, NULL);

  g_autofree char *final = ccl_devquery_get_prefix_final (prefix);
  const CCLDevQueryMap *first = NULL;
  int count = 0;

  for (const CCLDevQueryMap *row = ccl_devquery_info_map; row->param_name != NULL; row++)
    if (g_str_has_prefix (row->param_name, final) && count++ == 0)
      first = row;

  if (size != NULL)
    *size = first != NULL ? count : -1;
  return first;
}
