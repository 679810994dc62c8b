/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The table of every query, and how each kind of answer becomes a GVariant. */

#include "device/ccl-device-query-private.h"

#include <string.h>

#include "device/ccl-device-query-newer-private.h"

/* The bytes of @info from @offset on, at most @size of them. */
static CCLWrapperInfo
slice (const CCLWrapperInfo *info, size_t offset, size_t size)
{
  return (CCLWrapperInfo){ (char *) info->value + offset, MIN (size, info->size - offset) };
}

/* Drivers do not always give a number the width that it should have. */
static cl_ulong
read_scalar (const CCLWrapperInfo *info)
{
  return ccl_record_read (info, sizeof (cl_ulong), 0);
}

static GVariant *
new_text (CCLWrapperInfo info)
{
  g_autofree char *text = g_strndup (info.size > 0 ? info.value : "", info.size);

  return g_variant_new_take_string (g_utf8_make_valid (text, -1));
}

static GVariant *
new_constant (const CCLNamedValue *constants, guint64 value)
{
  const char *name = ccl_constants_find (constants, value);

  return name != NULL ? g_variant_new_string (name)
                      : g_variant_new_printf ("0x%" G_GINT64_MODIFIER "x", value);
}

static GVariant *
new_flags (const CCLNamedValue *constants, guint64 flags)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (guint64 bit = 1; bit != 0; bit <<= 1)
    if (flags & bit)
      g_variant_builder_add_value (&list, new_constant (constants, bit));
  return g_variant_builder_end (&list);
}

static GVariant *
new_version (cl_version version)
{
  return g_variant_new_printf ("%u.%u.%u", CL_VERSION_MAJOR (version), CL_VERSION_MINOR (version),
                               CL_VERSION_PATCH (version));
}

static GVariant *
new_pci_address (guint domain, guint bus, guint device, guint function)
{
  return g_variant_new_printf ("%04x:%02x:%02x.%x", domain, bus, device, function);
}

static GVariant *
decode_text (const CCLAnswerType *type G_GNUC_UNUSED, const CCLWrapperInfo *info)
{
  return new_text (*info);
}

static GVariant *
decode_boolean (const CCLAnswerType *type G_GNUC_UNUSED, const CCLWrapperInfo *info)
{
  return g_variant_new_boolean (read_scalar (info) != 0);
}

static GVariant *
decode_number (const CCLAnswerType *type G_GNUC_UNUSED, const CCLWrapperInfo *info)
{
  return g_variant_new_uint64 (read_scalar (info));
}

static GVariant *
decode_version (const CCLAnswerType *type G_GNUC_UNUSED, const CCLWrapperInfo *info)
{
  return new_version (read_scalar (info));
}

static GVariant *
decode_constant (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  return new_constant (type->constants, read_scalar (info));
}

static GVariant *
decode_flags (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  return new_flags (type->constants, read_scalar (info));
}

static GVariant *
decode_numbers (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("at"));

  for (size_t i = 0; i < ccl_record_count (info, type->width); i++)
    g_variant_builder_add (&list, "t", (guint64) ccl_record_read (info, type->width, i));
  return g_variant_builder_end (&list);
}

/* The total and the largest block, which the driver counts in KiB. */
static GVariant *
decode_free_memory (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("at"));

  for (size_t i = 0; i < MIN (ccl_record_count (info, type->width), 2); i++)
    g_variant_builder_add (&list, "t", (guint64) ccl_record_read (info, type->width, i) * 1024);
  return g_variant_builder_end (&list);
}

static GVariant *
decode_constants (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (size_t i = 0; i < ccl_record_count (info, type->width); i++)
    if (ccl_record_read (info, type->width, i) != 0)
      g_variant_builder_add_value (
          &list, new_constant (type->constants, ccl_record_read (info, type->width, i)));
  return g_variant_builder_end (&list);
}

/* A structure of cl_bool, as the names of those that are true. */
static GVariant *
decode_booleans (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  guint64 flags = 0;

  for (size_t i = 0; type->constants[i].name != NULL; i++)
    if (ccl_record_read (info, sizeof (cl_bool), i))
      flags |= type->constants[i].value;
  return new_flags (type->constants, flags);
}

/* Pointers to strings that the driver owns. */
static GVariant *
decode_strings (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (size_t i = 0; i < ccl_record_count (info, type->width); i++)
    {
      char *text = GSIZE_TO_POINTER (ccl_record_read (info, type->width, i));

      if (text != NULL)
        g_variant_builder_add_value (&list, new_text ((CCLWrapperInfo){ text, strlen (text) }));
    }
  return g_variant_builder_end (&list);
}

static GVariant *
decode_name_versions (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (size_t i = 0; i < ccl_record_count (info, type->width); i++)
    {
      CCLWrapperInfo item = slice (info, i * type->width, type->width);

      g_variant_builder_add_parsed (
          &list, "{'name': %v, 'version': %v}",
          new_text (slice (&item, offsetof (cl_name_version, name), CL_NAME_VERSION_MAX_NAME_SIZE)),
          new_version (ccl_record_read (&item, sizeof (cl_version), 0)));
    }
  return g_variant_builder_end (&list);
}

typedef struct
{
  cl_bitfield properties, capabilities;
  cl_uint count;
  char name[64];
} QueueFamily;

static GVariant *
decode_queue_families (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (size_t i = 0; i < ccl_record_count (info, type->width); i++)
    {
      QueueFamily family;

      memcpy (&family, (const char *) info->value + i * sizeof family, sizeof family);
      g_variant_builder_add_parsed (
          &list, "{'name': %v, 'count': <%t>, 'properties': %v, 'capabilities': %v}",
          new_text ((CCLWrapperInfo){ family.name, sizeof family.name }), (guint64) family.count,
          new_flags (ccl_constants_queue, family.properties),
          new_flags (type->constants, family.capabilities));
    }
  return g_variant_builder_end (&list);
}

/* The scheme, then its numbers or its affinity domain. */
static GVariant *
decode_partition (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("av"));
  cl_ulong scheme = ccl_record_read (info, type->width, 0);
  cl_ulong end =
      scheme == CL_DEVICE_PARTITION_BY_NAMES_EXT ? G_MAXUINT64 >> (64 - 8 * type->width) : 0;
  gboolean by_affinity = scheme == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN
                         || scheme == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT;

  for (size_t i = 0; i < ccl_record_count (info, type->width); i++)
    {
      cl_ulong value = ccl_record_read (info, type->width, i);

      if (value == end)
        break;
      g_variant_builder_add (&list, "v",
                             i == 0        ? new_constant (ccl_constants_schemes, value)
                             : by_affinity ? new_constant (type->constants, value)
                                           : g_variant_new_uint64 (value));
    }
  return g_variant_builder_end (&list);
}

static GVariant *
decode_uuid (const CCLAnswerType *type G_GNUC_UNUSED, const CCLWrapperInfo *info)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < info->size; i++)
    {
      if (info->size == 16 && (i == 4 || i == 6 || i == 8 || i == 10))
        g_string_append_c (text, '-');
      g_string_append_printf (text, "%02x", (guint) ccl_record_read (info, 1, i));
    }
  return g_variant_new_take_string (g_string_free (text, FALSE));
}

static GVariant *
decode_pci (const CCLAnswerType *type G_GNUC_UNUSED, const CCLWrapperInfo *info)
{
  return new_pci_address (ccl_record_read (info, 4, 0), ccl_record_read (info, 4, 1),
                          ccl_record_read (info, 4, 2), ccl_record_read (info, 4, 3));
}

/* cl_device_topology_amd: a type, 1 for PCI Express, and the address in the last three bytes. */
static GVariant *
decode_topology (const CCLAnswerType *type, const CCLWrapperInfo *info)
{
  if (ccl_record_read (info, sizeof (cl_uint), 0) != 1)
    return decode_uuid (type, info);
  return new_pci_address (0, ccl_record_read (info, 1, 21), ccl_record_read (info, 1, 22),
                          ccl_record_read (info, 1, 23));
}

#define TYPE(name, ...) static const CCLAnswerType type_##name = { .decode = __VA_ARGS__ }
#define CONSTANTS(...)                                                                             \
  .constants = (const CCLNamedValue[])                                                             \
  {                                                                                                \
    __VA_ARGS__,                                                                                   \
    {                                                                                              \
      0                                                                                            \
    }                                                                                              \
  }
#define FLAGS(name, ...) TYPE (name, decode_flags, CONSTANTS (__VA_ARGS__))
#define BIT(n, name)                                                                               \
  {                                                                                                \
    1ULL << (n), #name                                                                             \
  }

TYPE (boolean, decode_boolean);
TYPE (free_memory, decode_free_memory, .width = sizeof (size_t), .style = CCL_NUMBER_BYTES);
TYPE (handles, decode_numbers, .width = sizeof (gpointer), .style = CCL_NUMBER_HEX);
TYPE (hex, decode_number, .style = CCL_NUMBER_HEX);
TYPE (name_versions, decode_name_versions, .width = sizeof (cl_name_version));
TYPE (pci, decode_pci);
TYPE (sizes, decode_numbers, .width = sizeof (size_t));
TYPE (strings, decode_strings, .width = sizeof (char *));
TYPE (text, decode_text, .width = 1);
TYPE (topology, decode_topology);
TYPE (uint, decode_number);
TYPE (uint_bytes, decode_number, .style = CCL_NUMBER_BYTES);
TYPE (uints, decode_numbers, .width = sizeof (cl_uint));
TYPE (uuid, decode_uuid);
TYPE (version, decode_version);

#define type_handle type_hex
#define type_size type_uint
#define type_size_bytes type_uint_bytes
#define type_ulong_bytes type_uint_bytes

TYPE (affinities, decode_flags, .constants = ccl_constants_affinities);
TYPE (affinities_ext, decode_constants, .width = sizeof (cl_ulong),
      .constants = ccl_constants_affinities_ext);
TYPE (cache_type, decode_constant, .constants = ccl_constants_cache_type);
TYPE (execution, decode_flags, .constants = ccl_constants_execution);
TYPE (fp_config, decode_flags, .constants = ccl_constants_fp_config);
TYPE (local_type, decode_constant, .constants = ccl_constants_local_type);
TYPE (partition, decode_partition, .width = sizeof (intptr_t),
      .constants = ccl_constants_affinities);
TYPE (partition_ext, decode_partition, .width = sizeof (cl_ulong),
      .constants = ccl_constants_affinities_ext);
TYPE (queue, decode_flags, .constants = ccl_constants_queue);
TYPE (schemes, decode_constants, .width = sizeof (intptr_t), .constants = ccl_constants_schemes);
TYPE (schemes_ext, decode_constants, .width = sizeof (cl_ulong),
      .constants = ccl_constants_schemes);
TYPE (svm, decode_flags, .constants = ccl_constants_svm);

FLAGS (atomics, BIT (0, ORDER_RELAXED), BIT (1, ORDER_ACQ_REL), BIT (2, ORDER_SEQ_CST),
       BIT (3, SCOPE_WORK_ITEM), BIT (4, SCOPE_WORK_GROUP), BIT (5, SCOPE_DEVICE),
       BIT (6, SCOPE_ALL_DEVICES));
FLAGS (command_buffer, BIT (0, KERNEL_PRINTF), BIT (1, DEVICE_SIDE_ENQUEUE),
       BIT (2, SIMULTANEOUS_USE), BIT (3, OUT_OF_ORDER), BIT (4, MULTIPLE_QUEUE));
FLAGS (device_type, BIT (0, DEFAULT), BIT (1, CPU), BIT (2, GPU), BIT (3, ACCELERATOR),
       BIT (4, CUSTOM));
FLAGS (dot_inputs, BIT (0, INPUT_4x8BIT_PACKED), BIT (1, INPUT_4x8BIT));
FLAGS (enqueue, BIT (0, SUPPORTED), BIT (1, REPLACEABLE_DEFAULT));
FLAGS (features, BIT (0, DP4A), BIT (1, DPAS));
FLAGS (fp_atomics, BIT (0, GLOBAL_LOAD_STORE), BIT (1, GLOBAL_ADD), BIT (2, GLOBAL_MIN_MAX),
       BIT (16, LOCAL_LOAD_STORE), BIT (17, LOCAL_ADD), BIT (18, LOCAL_MIN_MAX));
FLAGS (kernel_clock, BIT (0, SCOPE_DEVICE), BIT (1, SCOPE_WORK_GROUP), BIT (2, SCOPE_SUB_GROUP));
FLAGS (memory_img, BIT (0, RELAX_REQUIREMENTS), BIT (1, GPU_WRITE_COMBINE), BIT (2, GPU_CACHED),
       BIT (3, CPU_LOCAL), BIT (4, GPU_LOCAL), BIT (5, GPU_PRIVATE));
FLAGS (multi_device, BIT (0, UNIVERSAL_SYNC), BIT (1, REMAP_QUEUES), BIT (2, AUTOMATIC_REMAP));
FLAGS (mutable_dispatch, BIT (0, GLOBAL_OFFSET), BIT (1, GLOBAL_SIZE), BIT (2, LOCAL_SIZE),
       BIT (3, ARGUMENTS), BIT (4, EXEC_INFO));
FLAGS (scheduling, BIT (0, KERNEL_BATCHING), BIT (1, WORKGROUP_BATCH_SIZE),
       BIT (2, WORKGROUP_BATCH_SIZE_MODIFIER), BIT (3, DEFERRED_FLUSH),
       BIT (4, REGISTER_ALLOCATION), BIT (5, WARP_THROTTLING),
       BIT (6, COMPUTE_UNIT_BATCH_QUEUE_SIZE), BIT (7, COMPUTE_UNIT_LIMIT));
FLAGS (terminate, BIT (0, CONTEXT));
FLAGS (termination, BIT (0, SUCCESS), BIT (1, FAILURE), BIT (2, QUERY));
FLAGS (usm, BIT (0, ACCESS), BIT (1, ATOMIC_ACCESS), BIT (2, CONCURRENT_ACCESS),
       BIT (3, CONCURRENT_ATOMIC_ACCESS));

TYPE (dot_speed, decode_booleans,
      CONSTANTS (BIT (0, SIGNED), BIT (1, UNSIGNED), BIT (2, MIXED), BIT (3, SATURATING_SIGNED),
                 BIT (4, SATURATING_UNSIGNED), BIT (5, SATURATING_MIXED)));
TYPE (memory_handles, decode_constants, .width = sizeof (cl_uint),
      CONSTANTS ({ 0x2060, "OPAQUE_FD" }, { 0x2061, "OPAQUE_WIN32" },
                 { 0x2062, "OPAQUE_WIN32_KMT" }, { 0x2063, "D3D11_TEXTURE" },
                 { 0x2064, "D3D11_TEXTURE_KMT" }, { 0x2065, "D3D12_HEAP" },
                 { 0x2066, "D3D12_RESOURCE" }, { 0x2067, "DMA_BUF" },
                 { 0x2069, "OPAQUE_WIN32_NAME" }));
TYPE (queue_families, decode_queue_families, .width = sizeof (QueueFamily),
      CONSTANTS (BIT (0, CREATE_SINGLE_QUEUE_EVENTS), BIT (1, CREATE_CROSS_QUEUE_EVENTS),
                 BIT (2, SINGLE_QUEUE_EVENT_WAIT_LIST), BIT (3, CROSS_QUEUE_EVENT_WAIT_LIST),
                 BIT (8, TRANSFER_BUFFER), BIT (9, TRANSFER_BUFFER_RECT), BIT (10, MAP_BUFFER),
                 BIT (11, FILL_BUFFER), BIT (12, TRANSFER_IMAGE), BIT (13, MAP_IMAGE),
                 BIT (14, FILL_IMAGE), BIT (15, TRANSFER_BUFFER_IMAGE),
                 BIT (16, TRANSFER_IMAGE_BUFFER), BIT (24, MARKER), BIT (25, BARRIER),
                 BIT (26, KERNEL)));
TYPE (semaphore_handles, decode_constants, .width = sizeof (cl_uint),
      CONSTANTS ({ 0x2055, "OPAQUE_FD" }, { 0x2056, "OPAQUE_WIN32" },
                 { 0x2057, "OPAQUE_WIN32_KMT" }, { 0x2058, "SYNC_FD" }, { 0x2059, "D3D12_FENCE" },
                 { 0x2068, "OPAQUE_WIN32_NAME" }));
TYPE (semaphores, decode_constants, .width = sizeof (cl_uint), CONSTANTS ({ 1, "BINARY" }));

#define MAP_ROW(name, type, ...)                                                                   \
  { #name, CCL_INFO_DEVICE, CL_DEVICE_##name, &type_##type, __VA_ARGS__ },
#define DEVICE_ROW(name, param, type, ...)                                                         \
  { #name, CCL_INFO_DEVICE, param, &type_##type, __VA_ARGS__ },
#define PLATFORM_ROW(name, param, type, ...)                                                       \
  { #name, CCL_INFO_PLATFORM, param, &type_##type, __VA_ARGS__ },

/* clang-format off */
const CCLQuerySpec ccl_query_specs[] = {
  CCL_MAP_QUERIES (MAP_ROW)
  CCL_NEWER_QUERIES (DEVICE_ROW)
  CCL_PLATFORM_QUERIES (PLATFORM_ROW)
  { 0 },
};
/* clang-format on */
