/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Building, compiling or linking on one device. */

#include "compiler.h"

#include <math.h>

#define IDENTIFIER "[A-Za-z_][A-Za-z0-9_]*"

static gboolean
matches (const char *pattern, const char *text)
{
  return g_regex_match_simple (pattern, text, G_REGEX_RAW, 0);
}

static void
add_folders (CCLLoader *loader)
{
  for (guint i = 0; i < count (opt.folders); i++)
    {
      g_autoptr (GString) option = g_string_new (opt.folders[i]);

      g_string_replace (option, "\"", "\"'\"'\"", 0);
      g_string_append_c (g_string_prepend (option, "-I \""), '"');
      ccl_loader_add_options (loader, NULL, option->str);
    }
}

/* No way of quoting an option works on every driver. So unless all the macros are plain, they
 * become lines before the first source. */
static gboolean
add_macros (CCLLoader *loader, GError **err)
{
  g_autoptr (GString) options = g_string_new (NULL);
  g_autoptr (GString) lines = g_string_new (NULL);
  gboolean plain = TRUE;

  for (guint i = 0; i < count (opt.macros); i++)
    {
      const char *macro = opt.macros[i];
      g_auto (GStrv) parts = g_strsplit (macro, "=", 2);

      if (!matches ("^" IDENTIFIER "(\\([\\w, .]*\\))?(=[^\r\n]*)?\\z", macro))
        return refuse (err, _ ("Cannot define '%s': give NAME or NAME=VALUE, on one line"), macro);

      plain &= matches ("^" IDENTIFIER "(=[A-Za-z0-9_.+-]+)?\\z", macro);
      g_string_append_printf (options, "%s-D%s", i > 0 ? " " : "", macro);

      /* A final backslash would join the next line to this one. */
      g_string_append_printf (lines, "#define %s %s%s\n", parts[0],
                              parts[1] != NULL ? parts[1] : "1",
                              matches ("\\\\\\s*\\z", macro) ? "/**/" : "");
    }

  g_autoptr (GBytes) text = g_bytes_new (lines->str, lines->len);
  g_autoptr (GVariant) binary = plain || opt.sources == NULL ? NULL : peek_at_file (*opt.sources);

  if (plain)
    ccl_loader_add_options (loader, NULL, options->str);
  else if (opt.sources != NULL && binary == NULL)
    ccl_loader_add_bytes (loader, text, "<command line>");
  else
    return refuse (err, _ ("A macro with spaces, quotes or operators needs OpenCL C as the input"));
  return TRUE;
}

/* If the module has no such constant, the size does not matter: the loader reports the id. */
static guint
size_of_constant (const char *path, guint id)
{
  g_autoptr (GVariant) info = peek_at_file (path);
  g_autoptr (GVariantIter) constants = NULL;
  guint32 each, size;

  if (info != NULL && g_variant_lookup (info, "spec-constants", "a(uu)", &constants))
    while (g_variant_iter_next (constants, "(uu)", &each, &size))
      if (each == id && size > 0 && size <= sizeof (guint64))
        return size;
  return sizeof (guint32);
}

static gboolean
set_integer (CCLLoader *loader, guint id, guint size, const char *text)
{
  guint64 max = G_MAXUINT64 >> (64 - 8 * size), bits = strcmp (text, "true") == 0;
  gboolean hex = g_str_has_prefix (text, "0x");
  gint64 negative;

  if (g_ascii_string_to_signed (text, 10, -(gint64) (max / 2) - 1, -1, &negative, NULL))
    bits = (guint64) negative;
  else if (!matches ("^(true|false)\\z", text)
           && !g_ascii_string_to_unsigned (hex ? text + 2 : text, hex ? 16 : 10, 0, max, &bits,
                                           NULL))
    return FALSE;

  ccl_loader_set_constant (
      loader, id, (char *) &bits + (G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof bits - size : 0), size);
  return TRUE;
}

static gboolean
set_real (CCLLoader *loader, guint id, guint size, const char *text)
{
  char *end;
  double wide = g_ascii_strtod (text, &end);
  float narrow = (float) wide;

  if (*end != '\0' || strpbrk (text, ".eE") == NULL || g_str_has_prefix (text, "0x"))
    return FALSE;
  if (size == sizeof wide && isfinite (wide))
    ccl_loader_set_constant (loader, id, &wide, size);
  else if (size == sizeof narrow && isfinite (narrow))
    ccl_loader_set_constant (loader, id, &narrow, size);
  else
    return FALSE;
  return TRUE;
}

static gboolean
add_constants_and_variables (CCLLoader *loader, const char *path, GError **err)
{
  for (guint i = 0; i < count (opt.constants); i++)
    {
      g_auto (GStrv) parts = g_strsplit (opt.constants[i], "=", 2);
      guint64 id;

      if (count (parts) != 2 || !g_ascii_string_to_unsigned (*parts, 10, 0, G_MAXUINT, &id, NULL))
        return refuse (err, _ ("Cannot set constant '%s': give ID=VALUE"), opt.constants[i]);

      guint size = size_of_constant (path, id);
      if (!set_integer (loader, id, size, parts[1]) && !set_real (loader, id, size, parts[1]))
        return refuse (err, _ ("Cannot set constant %s: '%s' is no number of %u bytes"), parts[0],
                       parts[1], size);
    }

  for (guint i = 0; i < count (opt.variables); i++)
    {
      if (!matches ("^" IDENTIFIER "\\z", opt.variables[i]))
        return refuse (err, _ ("'%s' is not the name of a variable"), opt.variables[i]);
      ccl_loader_add_variable (loader, opt.variables[i]);
    }
  return TRUE;
}

static void
run_loader (Outcome *self, CCLContext *ctx, GStrv paths, GError **err)
{
  g_autoptr (CCLLoader) loader = ccl_loader_new (ctx);

  add_folders (loader);
  if (!add_macros (loader, err) || !add_constants_and_variables (loader, paths[0], err))
    return;

  ccl_loader_add_options (loader, NULL, opt.options);
  for (guint i = 0; paths[i] != NULL; i++)
    ccl_loader_add_file (loader, paths[i]);
  for (guint i = 0; i < count (opt.headers); i++)
    ccl_loader_add_header (loader, (opt.header_names != NULL ? opt.header_names : opt.headers)[i],
                           opt.headers[i]);

  self->program = (opt.task == TASK_COMPILE ? ccl_loader_compile : ccl_loader_load) (loader, err);
  self->log = ccl_loader_dup_log (loader);
  self->diagnostics = ccl_loader_list_diagnostics (loader);
  self->files = ccl_loader_list_files (loader);
}

/* Whether the file is SPIR-V or a bundle, which only a loader reads. */
static gboolean
is_portable (const char *path)
{
  g_autoptr (GVariant) info = peek_at_file (path);
  const char *format;

  return info != NULL && g_variant_lookup (info, "format", "&s", &format)
         && (strcmp (format, "spirv") == 0 || strcmp (format, "bundle") == 0);
}

/* This does not use a loader, which refuses object files: some drivers can build one. */
static void
build_binary (Outcome *self, CCLContext *ctx, GError **err)
{
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_binary_file (ctx, self->device, opt.binaries[0], NULL, err);

  if (program == NULL)
    return;
  if (ccl_program_build (program, opt.options, err))
    self->program = g_object_ref (program);

  const char *log = ccl_program_get_device_build_log (program, self->device, NULL);
  self->log = g_strdup (log != NULL ? log : "");
}

static CCLProgram *
load_object (CCLContext *ctx, CCLDevice *device, const char *path, GError **err)
{
  if (!is_portable (path))
    return ccl_program_new_from_binary_file (ctx, device, path, NULL, err);

  g_autoptr (CCLLoader) loader = ccl_loader_new (ctx);

  ccl_loader_add_file (loader, path);
  return ccl_loader_compile (loader, err);
}

static void
link_binaries (Outcome *self, CCLContext *ctx, GError **err)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; opt.binaries[i] != NULL && *err == NULL; i++)
    {
      CCLProgram *input = load_object (ctx, self->device, opt.binaries[i], err);

      if (input != NULL)
        g_ptr_array_add (inputs, input);
    }

  self->program = ccl_program_link_with_log (ctx, (CCLProgram **) inputs->pdata, inputs->len,
                                             opt.options, &self->log, err);
}

static gboolean
blames_the_code (const GError *error)
{
  return g_error_matches (error, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE)
         || g_error_matches (error, CCL_OCL_ERROR, CL_COMPILE_PROGRAM_FAILURE)
         || g_error_matches (error, CCL_OCL_ERROR, CL_LINK_PROGRAM_FAILURE);
}

Outcome *
task_run (CCLDevice *device, GError **err)
{
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, &device, err);
  if (ctx == NULL)
    return NULL;

  g_autoptr (Outcome) self = g_new0 (Outcome, 1);
  g_autoptr (GError) error = NULL;

  self->device = g_object_ref (device);
  self->ctx = g_object_ref (ctx);
  if (opt.task == TASK_LINK)
    link_binaries (self, ctx, &error);
  else if (opt.sources != NULL)
    run_loader (self, ctx, opt.sources, &error);
  else if (is_portable (opt.binaries[0]))
    run_loader (self, ctx, opt.binaries, &error);
  else if (opt.constants != NULL || opt.variables != NULL)
    refuse (&error, _ ("--variable and --constant cannot change a driver's binary"));
  else
    build_binary (self, ctx, &error);

  if (error != NULL && !blames_the_code (error))
    {
      g_propagate_error (err, g_steal_pointer (&error));
      return NULL;
    }

  if (error != NULL)
    self->failure = g_strndup (error->message, strcspn (error->message, "\n"));
  if (self->files == NULL)
    self->files = g_strdupv (opt.binaries);
  return g_steal_pointer (&self);
}

void
outcome_free (Outcome *outcome)
{
  g_clear_object (&outcome->program);
  g_clear_pointer (&outcome->diagnostics, g_ptr_array_unref);
  g_object_unref (outcome->ctx);
  g_object_unref (outcome->device);
  g_strfreev (outcome->files);
  g_free (outcome->failure);
  g_free (outcome->log);
  g_free (outcome);
}
