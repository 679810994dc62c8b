/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading a compiler's log, and tracing each diagnostic back to the user's files. */

#include "program/ccl-diagnostic-private.h"

#include <string.h>

#include "device/ccl-traits-private.h"
#include "program/ccl-program-private.h"

G_DEFINE_BOXED_TYPE (CCLDiagnostic, ccl_diagnostic, ccl_diagnostic_copy, ccl_diagnostic_free)

/**
 * ccl_diagnostic_copy:
 * @diagnostic: a diagnostic
 *
 * Copies a diagnostic.
 *
 * Returns: (transfer full): the copy
 */
CCLDiagnostic *
ccl_diagnostic_copy (const CCLDiagnostic *diagnostic)
{
  g_return_val_if_fail (diagnostic != NULL, NULL);

  CCLDiagnostic *copy = g_memdup2 (diagnostic, sizeof *diagnostic);

  copy->file = g_strdup (diagnostic->file);
  copy->text = g_strdup (diagnostic->text);
  if (copy->device != NULL)
    g_object_ref (copy->device);
  return copy;
}

/**
 * ccl_diagnostic_free: (skip)
 * @diagnostic: (transfer full) (nullable): a diagnostic
 *
 * Frees a diagnostic.
 */
void
ccl_diagnostic_free (CCLDiagnostic *diagnostic)
{
  if (diagnostic == NULL)
    return;

  g_clear_object (&diagnostic->device);
  g_free (diagnostic->file);
  g_free (diagnostic->text);
  g_free (diagnostic);
}

#define SEVERITY "(?:fatal )?(?<severity>error|warning|note)"
#define PLACE "(?<file>.+?):(?<line>\\d+)(?::(?<column>\\d+))?"

/* A line of a log: PoCL's form, a message with no place, Clang's form, or an include trace. */
static const char pattern[] = "^(?:" SEVERITY ": " PLACE "(?: <Spelling=.*?>)?: (?<text>.*)"
                              "|" SEVERITY ": (?<text>.*)"
                              "|" PLACE ": " SEVERITY ": (?<text>.*)"
                              "|In file included from " PLACE ":)$";

/* What it takes to turn a place in the log into a place in the user's files. */
typedef struct
{
  const CCLProgram *program;
  const CCLTraits *traits;
  gboolean is_translated; /* the log is from the cache, and has the user's places already */
} Translator;

static gboolean
is_users_file (const CCLProgram *program, const char *file)
{
  return (program->source != NULL && ccl_source_has_file (program->source, file))
         || ccl_source_tree_has_file (program->tree, file);
}

/* Whether @file is the driver's name for the one text that it was given. */
static gboolean
is_whole_text (const Translator *translator, const char *file)
{
  const CCLSource *source = translator->program->source;

  if (translator->traits->source_name == NULL)
    return !is_users_file (translator->program, file) && !g_file_test (file, G_FILE_TEST_EXISTS);
  if (source != NULL && source->has_line_directives
      && !(translator->traits->flags & CCL_TRAIT_LOG_IGNORES_LINE))
    return FALSE;
  return g_regex_match_simple (translator->traits->source_name, file, 0, 0);
}

/* Returns the user's name for @file, and changes *@line to the line in that. */
static char *
translate_place (const Translator *translator, const char *file, guint *line)
{
  const CCLProgram *program = translator->program;
  const CCLSource *copy = ccl_scratch_find_source (program->scratch, file);
  g_autofree char *linked = ccl_scratch_resolve_link (program->scratch, file);

  if (copy != NULL)
    return g_strdup (ccl_source_locate (copy, line));
  if (linked != NULL)
    return g_filename_display_name (linked);

  /* Newer versions of Clang show the name in a #line with its escapes. */
  if (strchr (file, '\\') != NULL && !g_str_has_suffix (file, "\\"))
    {
      g_autofree char *unescaped = g_strcompress (file);

      if (is_users_file (program, unescaped))
        return g_steal_pointer (&unescaped);
    }
  return g_strdup (is_whole_text (translator, file) ? ccl_source_locate (program->source, line)
                                                    : file);
}

static char *
fetch (const GMatchInfo *match, const char *name)
{
  g_autofree char *text = g_match_info_fetch_named (match, name);

  return text != NULL && *text != '\0' ? g_steal_pointer (&text) : NULL;
}

static guint
fetch_number (const GMatchInfo *match, const char *name)
{
  g_autofree char *text = fetch (match, name);

  return text != NULL ? (guint) MIN (g_ascii_strtoull (text, NULL, 10), G_MAXUINT) : 0;
}

static void
read_place (const Translator *translator, const GMatchInfo *match, CCLDiagnostic *diagnostic)
{
  g_autofree char *file = fetch (match, "file");

  diagnostic->line = fetch_number (match, "line");
  diagnostic->column = fetch_number (match, "column");
  diagnostic->file = file == NULL || translator->is_translated
                         ? g_steal_pointer (&file)
                         : translate_place (translator, file, &diagnostic->line);
}

static void
translate_line (const Translator *translator, const GMatchInfo *match, cl_device_id device,
                GString *out, GPtrArray *diagnostics)
{
  g_autofree char *severity = fetch (match, "severity");
  g_autoptr (CCLDiagnostic) diagnostic = g_new0 (CCLDiagnostic, 1);

  diagnostic->device = ccl_wrapper_obtain (CCL_TYPE_DEVICE, device);
  read_place (translator, match, diagnostic);

  if (severity == NULL)
    {
      g_string_append_printf (out, "In file included from %s:%u:", diagnostic->file,
                              diagnostic->line);
      return;
    }

  g_autofree char *text = fetch (match, "text");
  diagnostic->text = g_strdup (text != NULL ? text : "");
  diagnostic->severity = *severity == 'e'   ? CCL_SEVERITY_ERROR
                         : *severity == 'w' ? CCL_SEVERITY_WARNING
                                            : CCL_SEVERITY_NOTE;

  if (diagnostic->file != NULL)
    g_string_append_printf (out,
                            diagnostic->column > 0 ? "%s:%u:%u: " : "%s:%u: ", diagnostic->file,
                            diagnostic->line, diagnostic->column);
  g_string_append_printf (out, "%s: %s", severity, diagnostic->text);

  if (diagnostics != NULL)
    g_ptr_array_add (diagnostics, g_steal_pointer (&diagnostic));
}

char *
ccl_program_translate_log (CCLProgram *program, cl_device_id device, GPtrArray *diagnostics)
{
  g_autoptr (CCLDevice) wrapper = ccl_wrapper_obtain (CCL_TYPE_DEVICE, device);
  const Translator translator = { program, ccl_traits_get (wrapper),
                                  ccl_program_get_last_build (program, device).log != NULL };
  g_autofree char *log = ccl_program_dup_raw_log (program, device);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_DUPNAMES, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid (log, -1);
  g_auto (GStrv) lines = g_strsplit_set (valid, "\n", -1);
  GString *out = g_string_new (NULL);

  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (i > 0)
        g_string_append_c (out, '\n');
      if (g_regex_match (regex, g_strchomp (lines[i]), 0, &match))
        translate_line (&translator, match, device, out, diagnostics);
      else
        g_string_append (out, lines[i]);
    }
  return g_strstrip (g_string_free (out, FALSE));
}

gboolean
ccl_program_read_logs (CCLProgram *self, GPtrArray *diagnostics, GString *log, GError **err)
{
  cl_uint n_devices;
  const cl_device_id *devices = ccl_dev_container_list (self, &n_devices, err);

  for (cl_uint i = 0; i < n_devices; i++)
    {
      g_autofree char *text = ccl_program_translate_log (self, devices[i], diagnostics);

      if (log != NULL && *text != '\0')
        g_string_append_printf (log, "%s\n", text);
    }
  return devices != NULL;
}

/**
 * ccl_program_list_diagnostics:
 * @program: a program
 * @err: return location for an error
 *
 * Lists what the compilers said in the latest build or compilation, device by device, at the
 * user's own files and lines. After a failed ccl_program_load() there is no program to ask: use a
 * #CCLLoader.
 *
 * Returns: (transfer container) (element-type CCLDiagnostic): the diagnostics, or %NULL on error
 */
GPtrArray *
ccl_program_list_diagnostics (CCLProgram *program, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), NULL);

  g_autoptr (GPtrArray) diagnostics = ccl_diagnostics_new ();
  return ccl_program_read_logs (program, diagnostics, NULL, err) ? g_steal_pointer (&diagnostics)
                                                                 : NULL;
}
