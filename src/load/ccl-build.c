/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Building source or SPIR-V for ccl_program_load(), with all that it adds to a plain build. */

#include "load/ccl-build-private.h"

#include <string.h>

#include "device/ccl-traits-private.h"
#include "source/ccl-accessor-private.h"
#include "program/ccl-diagnostic-private.h"
#include "source/ccl-options-private.h"
#include "program/ccl-program-private.h"

CCLCode *
ccl_code_new (const char *name)
{
  CCLCode *self = g_atomic_rc_box_new0 (CCLCode);

  self->name = g_strdup (name);
  self->options = g_string_new (NULL);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  self->constants = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->variables = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  return self;
}

CCLCode *
ccl_code_ref (CCLCode *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
code_clear (gpointer data)
{
  CCLCode *self = data;

  g_clear_pointer (&self->source, ccl_source_unref);
  g_clear_pointer (&self->il, g_bytes_unref);
  g_ptr_array_unref (self->variables);
  g_clear_pointer (&self->headers, g_hash_table_unref);
  g_hash_table_unref (self->constants);
  g_ptr_array_unref (self->folders);
  g_string_free (self->options, TRUE);
  g_free (self->name);
}

void
ccl_code_unref (CCLCode *self)
{
  g_atomic_rc_box_release_full (self, code_clear);
}

void
ccl_code_add_options (CCLCode *self, const char *options)
{
  g_autofree char *rest = ccl_options_take_folders (options, self->folders);

  ccl_options_append (self->options, rest);
}

void
ccl_code_add_variable (CCLCode *self, const char *name)
{
  if (!g_ptr_array_find_with_equal_func (self->variables, name, g_str_equal, NULL))
    g_ptr_array_add (self->variables, g_strdup (name));
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return (GPOINTER_TO_UINT (a) > GPOINTER_TO_UINT (b))
         - (GPOINTER_TO_UINT (a) < GPOINTER_TO_UINT (b));
}

GVariant *
ccl_code_pack_constants (const CCLCode *self)
{
  g_autoptr (GList) ids = g_list_sort (g_hash_table_get_keys (self->constants), compare_ids);
  GVariantBuilder constants;

  g_variant_builder_init (&constants, G_VARIANT_TYPE (CCL_CONSTANTS_TYPE));
  for (GList *id = ids; id != NULL; id = id->next)
    g_variant_builder_add (
        &constants, "{u@ay}", GPOINTER_TO_UINT (id->data),
        g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING,
                                  g_hash_table_lookup (self->constants, id->data), TRUE));
  return g_variant_builder_end (&constants);
}

char *
ccl_code_dup_id (const CCLCode *self)
{
  g_autofree char *text = self->il != NULL
                              ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, self->il)
                              : ccl_source_dup_id (self->source);
  g_autoptr (GVariant) all =
      g_variant_ref_sink (g_variant_new ("(s@" CCL_CONSTANTS_TYPE "^as)", text,
                                         ccl_code_pack_constants (self), self->variables->pdata));
  g_autofree char *printed = g_variant_print (all, FALSE);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, printed, -1);
}

void
ccl_load_report_add (CCLLoadReport *report, CCLProgram *program)
{
  if (report == NULL || report->unwanted || program == NULL)
    return;

  if (report->diagnostics == NULL)
    {
      report->diagnostics = ccl_diagnostics_new ();
      report->log = g_string_new (NULL);
    }
  ccl_program_read_logs (program, report->diagnostics, report->log, NULL);
}

void
ccl_load_report_clear (CCLLoadReport *report)
{
  g_clear_pointer (&report->diagnostics, g_ptr_array_unref);
  g_clear_pointer (&report->files, g_strfreev);
  if (report->log != NULL)
    g_string_free (g_steal_pointer (&report->log), TRUE);
}

static gboolean
run_compiler (CCLProgram *program, const CCLBuildTarget *target, gboolean compile_only,
              const char *options, CCLLoadReport *report, GError **err)
{
  g_autofree cl_device_id *handles = ccl_handles (target->devices, target->n_devices);
  gboolean done = ccl_program_build_as (program, target->n_devices, handles, options,
                                        target->options, compile_only, err);

  ccl_load_report_add (report, program);
  return done;
}

static gboolean
compile_with_headers (const CCLCode *self, CCLProgram *program, const CCLBuildTarget *target,
                      const char *options, CCLLoadReport *report, GError **err)
{
  g_autofree const char **names =
      (const char **) g_hash_table_get_keys_as_array (self->headers, NULL);
  g_autoptr (GPtrArray) headers = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; names[i] != NULL; i++)
    {
      CCLProgram *header = ccl_program_new_from_source_file (
          target->ctx, g_hash_table_lookup (self->headers, names[i]), err);
      if (header == NULL)
        return FALSE;
      g_ptr_array_add (headers, header);
    }

  gboolean done =
      ccl_program_compile (program, target->n_devices, target->devices, options, headers->len,
                           (CCLProgram **) headers->pdata, names, NULL, NULL, err);

  ccl_load_report_add (report, program);
  return done;
}

static CCLSource *
add_accessors (const CCLCode *self)
{
  CCLSource *source =
      self->variables->len > 0 ? ccl_source_copy (self->source) : ccl_source_ref (self->source);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->variables->len; i++)
    {
      const char *name = self->variables->pdata[i];
      g_autofree char *size = g_strdup_printf ("sizeof (%s)", name);
      g_autofree char *file = g_strdup_printf ("<accessor of %s>", name);

      ccl_accessor_append (g_string_truncate (text, 0), name, size);
      ccl_source_append_with_line (source, file, 1, text->str, text->len);
    }
  return source;
}

/* Takes @source. */
static CCLProgram *
build_text (CCLCode *self, CCLSource *source, const CCLBuildTarget *target, gboolean arg_info,
            CCLLoadReport *report, GError **err)
{
  const CCLTraits *traits = ccl_traits_get (target->devices[0]);
  g_autoptr (CCLProgram) program =
      ccl_program_new_take_source (target->ctx, source, self->name, err);
  if (program == NULL)
    return NULL;

  g_autoptr (GString) options = ccl_options_for_driver (
      target->options, arg_info ? ccl_get_opencl_version (target->ctx, NULL) : 0);
  g_auto (CCLSearchPath) search = { 0 };

  if (self->variables->len > 0 && strstr (options->str, "-cl-std=") == NULL)
    ccl_options_append (options, traits->variables_option);

  if (!self->source->self_contained)
    {
      g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

      g_free (ccl_options_take_folders (target->options, folders));
      for (guint i = 0; i < self->folders->len; i++)
        g_ptr_array_add (folders, g_strdup (self->folders->pdata[i]));
      if (!ccl_search_path_init (&search, folders, !(traits->flags & CCL_TRAIT_NO_QUOTED_PATHS),
                                 err))
        return NULL;

      g_string_append (options, search.options->str);
      program->aliases = g_hash_table_ref (search.links);
    }

  gboolean done =
      self->headers != NULL
          ? compile_with_headers (self, program, target, options->str, report, err)
          : run_compiler (program, target, target->compile_only, options->str, report, err);
  return done ? g_steal_pointer (&program) : NULL;
}

/* A copy of the text of @program in which each kernel without parameters has an unused one. */
static CCLSource *
add_parameters (CCLProgram *program, const CCLSignatureTable *signatures)
{
  CCLSource *source = ccl_source_copy (program->source);

  for (guint i = 0; i < ccl_signature_table_get_size (signatures); i++)
    {
      const char *name = ccl_signature_table_get_kernel (signatures, i);
      if (ccl_signature_table_lookup (signatures, name)->n_params > 0 || !ccl_is_identifier (name))
        continue;

      g_autofree char *pattern = g_strdup_printf ("\\b%s\\s*\\(\\K\\s*(void\\s*)?(?=\\))", name);
      g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
      g_autofree char *text =
          g_regex_replace_literal (regex, source->text->str, -1, 0, "int ccl_unused", 0, NULL);

      g_string_assign (source->text, text);
    }
  return source;
}

/* Builds without argument information, and takes the signatures from a second build in which every
 * kernel has a parameter. If that one fails, the program still runs, but its types are unknown. */
static CCLProgram *
build_without_arg_info (CCLCode *self, const CCLBuildTarget *target, CCLLoadReport *report,
                        GError **err)
{
  CCLProgram *program = build_text (self, add_accessors (self), target, FALSE, report, err);
  g_autoptr (CCLSignatureTable) untyped =
      program != NULL ? ccl_program_list_signatures (program, NULL) : NULL;
  g_autoptr (CCLProgram) copy =
      untyped != NULL
          ? build_text (self, add_parameters (program, untyped), target, TRUE, NULL, NULL)
          : NULL;
  g_autoptr (CCLSignatureTable) typed =
      copy != NULL ? ccl_program_list_signatures (copy, NULL) : NULL;
  if (typed == NULL)
    return program;

  program->signatures = ccl_signature_table_new (FALSE);
  for (guint i = 0; i < ccl_signature_table_get_size (untyped); i++)
    {
      const char *name = ccl_signature_table_get_kernel (untyped, i);
      const CCLSignature *signature = ccl_signature_table_lookup (typed, name);

      if (signature != NULL
          && signature->n_params == ccl_signature_table_lookup (untyped, name)->n_params)
        ccl_signature_table_add (program->signatures, name, signature);
    }
  return program;
}

static CCLProgram *
build_source (CCLCode *self, const CCLBuildTarget *target, CCLLoadReport *report, GError **err)
{
  if (!(ccl_traits_get (target->devices[0])->flags & CCL_TRAIT_ARG_INFO_NEEDS_PARAMS))
    return build_text (self, add_accessors (self), target, TRUE, report, err);

  /* An object would fail only when it is linked, which is too late to try again. */
  CCLProgram *program = target->compile_only
                            ? NULL
                            : build_text (self, add_accessors (self), target, TRUE, NULL, NULL);

  ccl_load_report_add (report, program);
  if (program != NULL)
    return program;
  return target->compile_only ? build_text (self, add_accessors (self), target, FALSE, report, err)
                              : build_without_arg_info (self, target, report, err);
}

static gboolean
specialize (CCLCode *self, CCLProgram *program, const CCLBuildTarget *target,
            const CCLBinaryInfo *info, GError **err)
{
  GHashTableIter iter;
  gpointer key, value;

  g_hash_table_iter_init (&iter, self->constants);
  while (g_hash_table_iter_next (&iter, &key, &value))
    {
      guint id = GPOINTER_TO_UINT (key);
      size_t size = 0;

      if (!ccl_require_version (target->ctx, 220, N_ ("specialisation constants"), err))
        return FALSE;
      for (cl_uint i = 0; i < target->n_devices; i++)
        if (ccl_traits_get (target->devices[i])->flags & CCL_TRAIT_IGNORES_SPEC_CONSTANTS)
          {
            ccl_set_error (
                err, CCL_ERROR_UNSUPPORTED_OCL,
                _ ("Cannot specialise '%s': the driver ignores specialisation constants"),
                self->name);
            return FALSE;
          }

      for (guint i = 0; i < info->spec_constants->len; i++)
        if (g_array_index (info->spec_constants, CCLSpecConstant, i).id == id)
          size = g_array_index (info->spec_constants, CCLSpecConstant, i).size;

      if (size == 0)
        return ccl_check_status (CL_INVALID_SPEC_ID, err,
                                 _ ("Cannot specialise '%s': it has no constant with id %u"),
                                 self->name, id);

      cl_int status = size == g_bytes_get_size (value) ? clSetProgramSpecializationConstant (
                          ccl_handle (program), id, size, g_bytes_get_data (value, NULL))
                                                       : CL_INVALID_VALUE;
      if (!ccl_check_status (status, err,
                             _ ("Cannot set constant %u of '%s', of %zu bytes, to a value of %zu"),
                             id, self->name, size, g_bytes_get_size (value)))
        return FALSE;
    }
  return TRUE;
}

/* Source that reaches the module's variables from outside. */
static char *
declare_accessors (const CCLCode *self, const CCLBinaryInfo *info, GError **err)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < self->variables->len; i++)
    {
      const CCLBinaryVariable *variable = NULL;

      for (guint j = 0; j < info->variables->len; j++)
        if (strcmp (g_array_index (info->variables, CCLBinaryVariable, j).name,
                    self->variables->pdata[i])
            == 0)
          variable = &g_array_index (info->variables, CCLBinaryVariable, j);

      if (variable == NULL || variable->is_static)
        {
          ccl_set_error (err, CCL_ERROR_SYMBOL_NOT_FOUND,
                         _ ("Cannot find variable '%s': '%s' exports none of that name"),
                         (char *) self->variables->pdata[i], self->name);
          return NULL;
        }

      g_autofree char *size = g_strdup_printf ("%" G_GUINT64_FORMAT, variable->size);
      g_string_append_printf (text, "extern %s uchar %s[];\n",
                              variable->is_constant ? "constant" : "global", variable->name);
      ccl_accessor_append (text, variable->name, size);
    }
  return g_string_free (g_steal_pointer (&text), FALSE);
}

static CCLProgram *
link_accessors (CCLProgram *module, const char *text, const CCLBuildTarget *target, GError **err)
{
  const char *standard = ccl_traits_get (target->devices[0])->variables_option;
  g_autoptr (CCLProgram) accessors = ccl_program_new_from_source (target->ctx, text, err);

  if (accessors == NULL
      || !ccl_program_compile (accessors, target->n_devices, target->devices, standard, 0, NULL,
                               NULL, NULL, NULL, err))
    return NULL;

  CCLProgram *linked = ccl_program_link (target->ctx, target->n_devices, target->devices, NULL, 2,
                                         (CCLProgram *[]){ module, accessors }, NULL, NULL, err);
  if (linked == NULL)
    return NULL;

  linked->origin = CCL_ORIGIN_IL;
  linked->path = g_strdup (module->path);
  linked->signatures = ccl_signature_table_ref (module->signatures);
  for (cl_uint i = 0; i < target->n_devices; i++)
    ccl_program_note_build (linked, ccl_handle (target->devices[i]), target->options, NULL);
  return linked;
}

static CCLProgram *
build_il (CCLCode *self, const CCLBuildTarget *target, CCLLoadReport *report, GError **err)
{
  g_autoptr (CCLBinaryInfo) info = NULL;
  g_autoptr (CCLProgram) program =
      ccl_program_create_with_il (target->ctx, self->il, self->name, &info, err);

  if (program == NULL || !specialize (self, program, target, info, err))
    return NULL;

  g_autofree char *accessors = declare_accessors (self, info, err);
  if (accessors == NULL)
    return NULL;

  gboolean linking = *accessors != '\0' && !target->compile_only
                     && !(ccl_traits_get (target->devices[0])->flags & CCL_TRAIT_VARIABLE_POINTERS);
  g_autoptr (GString) options = ccl_options_for_driver (target->options, 0);

  if (!run_compiler (program, target, linking || target->compile_only, options->str, report, err))
    return NULL;
  return linking ? link_accessors (program, accessors, target, err) : g_steal_pointer (&program);
}

CCLProgram *
ccl_code_build (CCLCode *self, const CCLBuildTarget *target, CCLLoadReport *report, GError **err)
{
  CCLProgram *program = self->il != NULL ? build_il (self, target, report, err)
                                         : build_source (self, target, report, err);

  if (program != NULL)
    ccl_program_set_code (program, self);
  return program;
}
