/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading binaries, and writing the output, its Make rule and the log. */

#include "compiler.h"

#include <glib/gstdio.h>

#define MAX_SIZE ((gsize) 1 << 30)
#define MAX_TEXT_SIZE ((gsize) 256 << 20)

/* Text, or a run of zeros, is taken for source, so that an oversized one is not read whole. */
static gsize
choose_limit (const char *start, gsize size, gpointer unused G_GNUC_UNUSED)
{
  gboolean is_blank = size > 0 && *start == '\0' && memcmp (start, start + 1, size - 1) == 0;

  return is_blank || memchr (start, '\0', size) == NULL ? MAX_TEXT_SIZE : MAX_SIZE;
}

GBytes *
read_file (const char *path, GError **err)
{
  return ccl_file_read_with (path, choose_limit, NULL, err);
}

GVariant *
peek_at_file (const char *path)
{
  g_autoptr (GBytes) bytes =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? read_file (path, NULL) : NULL;

  return bytes != NULL
             ? ccl_binary_inspect (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), NULL)
             : NULL;
}

gboolean
save_log (const GPtrArray *outcomes, GError **err)
{
  const char *path = opt.build_log;
  g_autoptr (GString) text = g_string_new (NULL);

  if (path == NULL)
    return TRUE;

  for (guint i = 0; i < outcomes->len; i++)
    {
      const Outcome *outcome = outcomes->pdata[i];

      if (outcome->log == NULL || *outcome->log == '\0')
        continue;
      if (outcomes->len > 1)
        g_string_append_printf (text, "### %s\n", name_of_device (outcome->device));
      g_string_append (text, outcome->log);
    }
  return text->len == 0 || ccl_file_write (path, text->str, text->len, err);
}

/* Writes @path so that both Make and Ninja read it back. */
static gboolean
append_name (GString *rule, const char *path, GError **err)
{
  gsize n_backslashes = 0;

  if (strpbrk (path, "\r\n\t;|") != NULL || g_str_has_suffix (path, "\\"))
    return refuse (err, _ ("Cannot name '%s' in a Make rule"), path);

  for (const char *p = path; *p != '\0'; p++)
    {
      if (*p == '$')
        g_string_append_c (rule, '$');
      else if (strchr (" #:", *p) != NULL)
        for (gsize i = 0; i <= n_backslashes; i++)
          g_string_append_c (rule, '\\');

      n_backslashes = *p == '\\' ? n_backslashes + 1 : 0;
      g_string_append_c (rule, *p);
    }
  return TRUE;
}

/* Each header also gets an empty rule, so that Make goes on when one is removed. */
static gboolean
save_depfile (const char *path, GStrv files, GError **err)
{
  g_autoptr (GString) rule = g_string_new (NULL);
  g_autoptr (GString) headers = g_string_new (NULL);
  GStrv inputs = opt.sources != NULL ? opt.sources : opt.binaries;

  if (!append_name (rule, opt.output, err))
    return FALSE;
  g_string_append_c (rule, ':');

  for (; *files != NULL; files++)
    {
      gsize start = g_string_append (rule, " \\\n ")->len;

      if (!append_name (rule, *files, err))
        return FALSE;
      if (!g_strv_contains ((const char *const *) inputs, *files))
        g_string_append_printf (headers, "%s:\n", rule->str + start);
    }

  g_string_append_printf (rule, "\n%s", headers->str);
  return ccl_file_write (path, rule->str, rule->len, err);
}

static gboolean
has_id (GBytes *bundle)
{
  g_autoptr (GVariant) info =
      ccl_binary_inspect (g_bytes_get_data (bundle, NULL), g_bytes_get_size (bundle), NULL);

  return info != NULL && g_variant_lookup (info, "id", "&s", NULL);
}

static GBytes *
pack_bundle (const GPtrArray *outcomes, GError **err)
{
  gboolean has_base = opt.append && g_file_test (opt.output, G_FILE_TEST_EXISTS);
  g_autoptr (GBytes) bundle = has_base ? read_file (opt.output, err) : NULL;

  for (guint i = 0; i < outcomes->len && *err == NULL; i++)
    {
      g_autoptr (GBytes) base = g_steal_pointer (&bundle);

      bundle =
          ccl_program_pack_bundle (((Outcome *) outcomes->pdata[i])->program, base,
                                   opt.no_source ? CCL_BUNDLE_NO_SOURCE : CCL_BUNDLE_DEFAULT, err);
    }

  if (bundle != NULL && has_base && !has_id (bundle))
    g_printerr (_ ("Warning: cannot check that the other binaries in '%s' are of the same program, "
                   "since this one was not built from sources.\n"),
                opt.output);
  g_prefix_error (err, _ ("Cannot write '%s': "), opt.output);
  return g_steal_pointer (&bundle);
}

static void
warn_of_missing_sources (GBytes *bundle)
{
  g_autoptr (GVariant) info =
      ccl_binary_inspect (g_bytes_get_data (bundle, NULL), g_bytes_get_size (bundle), NULL);
  gboolean has_sources = TRUE;

  if (info != NULL && g_variant_lookup (info, "has-sources", "b", &has_sources) && !has_sources)
    g_printerr (_ ("Warning: '%s' has only binaries. The program depends on headers or macros that "
                   "only the driver knows.\n"),
                opt.output);
}

/* Writes the output after its dependency file, so that Make tries again after any failure. */
static gboolean
write_output (const GPtrArray *outcomes, GError **err)
{
  const Outcome *first = outcomes->pdata[0];
  g_autoptr (GBytes) bundle = options_want_bundle () ? pack_bundle (outcomes, err) : NULL;

  if (*err != NULL || (opt.depfile != NULL && !save_depfile (opt.depfile, first->files, err)))
    return FALSE;
  if (bundle == NULL)
    return ccl_program_save_binary (first->program, first->device, opt.output, err);

  if (!opt.no_source && ccl_program_get_source (first->program, NULL) != NULL)
    warn_of_missing_sources (bundle);
  return ccl_file_write (opt.output, g_bytes_get_data (bundle, NULL), g_bytes_get_size (bundle),
                         err);
}

gboolean
save_output (const GPtrArray *outcomes, GError **err)
{
  int lock = -1;
  gboolean saved =
      (!opt.append || ccl_file_lock (opt.output, &lock, err)) && write_output (outcomes, err);

  if (lock >= 0)
    g_close (lock, NULL);
  return saved;
}
