/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Building source or SPIR-V for ccl_program_load(), with all that it adds to a plain build. */

#include "load/ccl-build-private.h"

#include <string.h>

#include "device/ccl-feature-private.h"
#include "device/ccl-traits-private.h"
#include "load/ccl-driver-settings-private.h"
#include "program/ccl-diagnostic-private.h"
#include "program/ccl-program-private.h"
#include "load/ccl-stand-in-private.h"
#include "source/ccl-accessor-private.h"
#include "source/ccl-options-private.h"

void
ccl_load_report_add (CCLLoadReport *report, CCLProgram *program)
{
  if (report == NULL || report->skip_logs || program == NULL)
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
              const char *options, GError **err)
{
  g_autofree cl_device_id *handles = ccl_handles (target->devices, target->n_devices);

  return ccl_program_run_compiler (program, target->n_devices, handles, options, target->options,
                                   compile_only, err);
}

static CCLSource *
add_accessors (const CCLBuildInput *self, CCLSource *users)
{
  CCLSource *source = self->variables->len > 0 ? ccl_source_copy (users) : ccl_source_ref (users);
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

/* The text to compile. *@is_pasted tells whether that has the headers in it, or names their copies. */
static CCLSource *
make_text (const CCLSourceTree *tree, const CCLBuildTarget *target, CCLScratch *scratch,
           gboolean *is_pasted, GError **err)
{
  gboolean for_quoting =
      (ccl_traits_get (target->devices[0])->flags & CCL_TRAIT_QUOTES_SOURCE) != 0;
  gboolean is_remote = ccl_any_is_remote (target->devices, target->n_devices);

  if (!is_remote && tree->needs_own_search && ccl_source_tree_stays_in_place (tree))
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                     _ ("Cannot build the program: on Windows, named headers and -iquote do not "
                        "work where macros give the name of a file. Use -I"));
      return NULL;
    }

  CCLSource *text = is_remote ? NULL : ccl_source_tree_copy_out (tree, scratch, for_quoting, NULL);

  /* Pasting also serves where no temporary file can be written. */
  *is_pasted = text == NULL;
  return text != NULL ? text : ccl_source_tree_paste (tree, err);
}

static GString *
make_options (const CCLBuildInput *self, const CCLSourceTree *tree, const CCLBuildTarget *target,
              gboolean with_arg_info, GError **err)
{
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (target->options);
  GString *options = ccl_options_for_driver (
      target->options, with_arg_info ? ccl_get_opencl_version (target->ctx, NULL) : 0);

  if (self->variables->len > 0 && !parsed->sets_standard)
    ccl_options_append (options, ccl_device_get_variables_option (target->devices[0], err));
  ccl_options_append (options, tree->driver_options);
  return options;
}

/* Creates a program of the source, and builds or compiles it. *@program_out is set also if that
 * fails, for its log. With @untyped, it is the stand-in for a program of those signatures. */
static gboolean
build_text (const CCLBuildInput *self, const CCLBuildTarget *target, gboolean with_arg_info,
            const CCLSignatureTable *untyped, CCLProgram **program_out, GError **err)
{
  CCLSourceTree *tree = ccl_build_input_get_tree (self, target->devices[0]);
  g_autoptr (CCLScratch) scratch = ccl_scratch_new ();
  gboolean is_pasted = TRUE;
  g_autoptr (CCLSource) users = untyped != NULL
                                    ? ccl_source_tree_paste (tree, err)
                                    : make_text (tree, target, scratch, &is_pasted, err);
  if (users == NULL)
    return FALSE;

  g_autoptr (CCLSource) text = untyped != NULL ? ccl_source_copy (users) : ccl_source_ref (users);
  if (untyped != NULL)
    ccl_stand_in_rewrite (text->text, untyped);

  g_autoptr (GString) options = make_options (self, tree, target, with_arg_info, err);
  if (ccl_failed (err))
    return FALSE;

  gboolean can_quote = !(ccl_traits_get (target->devices[0])->flags & CCL_TRAIT_NO_QUOTED_PATHS);
  gboolean redirects = !is_pasted && CCL_CAN_REDIRECT_COMPUTED;
  g_autoptr (GPtrArray) folders =
      is_pasted ? ccl_source_tree_list_all_folders (tree) : g_ptr_array_ref (tree->folders);

  if (((tree->uses & CCL_USES_OTHER_FILES)
       || ((tree->uses & CCL_USES_COMPUTED_INCLUDE) && !redirects))
      && !ccl_scratch_add_search_path (scratch, folders, can_quote, options, err))
    return FALSE;

  CCLProgram *program =
      ccl_program_new_take_source (target->ctx, add_accessors (self, text), self->name, err);
  if (program == NULL)
    return FALSE;

  *program_out = program;
  program->tree = ccl_source_tree_ref (tree);
  program->scratch = ccl_scratch_ref (scratch);

  gboolean built = run_compiler (program, target, target->compile_only, options->str, err);
  ccl_scratch_close (scratch);
  return built;
}

/* Gives @program, which has no argument information, the signatures from a build of its stand-in.
 * If that fails, @program still runs, but its types are unknown. */
static void
recover_signatures (const CCLBuildInput *self, CCLProgram *program, const CCLBuildTarget *target)
{
  g_autoptr (CCLSignatureTable) untyped = ccl_program_list_signatures (program, NULL);
  if (untyped == NULL)
    return;

  g_autoptr (CCLProgram) copy = NULL;
  g_autoptr (CCLSignatureTable) typed = build_text (self, target, TRUE, untyped, &copy, NULL)
                                            ? ccl_program_list_signatures (copy, NULL)
                                            : NULL;
  if (typed != NULL)
    program->signatures = ccl_stand_in_translate (typed, untyped);
}

static gboolean
is_arg_info_at_fault (CCLProgram *program, const CCLBuildTarget *target)
{
  for (cl_uint i = 0; i < target->n_devices; i++)
    {
      g_autofree char *log = ccl_program_dup_raw_log (program, ccl_handle (target->devices[i]));

      if (ccl_log_blames_arg_info (log))
        return TRUE;
    }
  return FALSE;
}

static CCLProgram *
build_without_arg_info (const CCLBuildInput *self, const CCLBuildTarget *target,
                        CCLLoadReport *report, GError **err)
{
  g_autoptr (CCLProgram) program = NULL;
  gboolean built = build_text (self, target, FALSE, NULL, &program, err);

  ccl_load_report_add (report, program);
  if (built && !target->compile_only)
    recover_signatures (self, program, target);
  return built ? g_steal_pointer (&program) : NULL;
}

static CCLProgram *
build_source (const CCLBuildInput *self, const CCLBuildTarget *target, CCLLoadReport *report,
              GError **err)
{
  CCL_HANDLES_ERRORS (err);
  gboolean is_fragile =
      (ccl_traits_get (target->devices[0])->flags & CCL_TRAIT_FRAGILE_ARG_INFO) != 0;

  /* An object would fail only when it is linked, which is too late to try again. */
  if (is_fragile && target->compile_only)
    return build_without_arg_info (self, target, report, err);

  g_autoptr (CCLProgram) program = NULL;
  g_autoptr (GError) error = NULL;
  gboolean built = build_text (self, target, TRUE, NULL, &program, &error);

  if (!built && is_fragile && program != NULL && is_arg_info_at_fault (program, target))
    return build_without_arg_info (self, target, report, err);

  ccl_load_report_add (report, program);
  if (error != NULL)
    g_propagate_error (err, g_steal_pointer (&error));
  return built ? g_steal_pointer (&program) : NULL;
}

static gboolean
set_constant (const CCLBuildInput *self, guint32 *module, const CCLBinaryInfo *info, guint id,
              GBytes *value, GError **err)
{
  gboolean found = FALSE;

  for (guint i = 0; i < info->spec_constants->len; i++)
    {
      const CCLSpecConstant *constant = &g_array_index (info->spec_constants, CCLSpecConstant, i);

      if (constant->id != id || constant->size == 0)
        continue;
      if (constant->size != g_bytes_get_size (value))
        return ccl_check_status (
            CL_INVALID_VALUE, err,
            _ ("Cannot set constant %u of '%s', of %zu bytes, to a value of %zu"), id, self->name,
            (size_t) constant->size, g_bytes_get_size (value));

      ccl_spirv_set_default (module, constant, g_bytes_get_data (value, NULL));
      found = TRUE;
    }
  return ccl_check_status (found ? CL_SUCCESS : CL_INVALID_SPEC_ID, err,
                           _ ("Cannot specialise '%s': it has no constant with id %u"), self->name,
                           id);
}

/* The module, with the user's values as the defaults of its constants. Some drivers ignore
 * clSetProgramSpecializationConstant(), and others leave its values out of their binaries. */
static GBytes *
specialize (const CCLBuildInput *self, const CCLBinaryInfo *info, GError **err)
{
  gsize size = g_bytes_get_size (self->il);
  g_autofree guint32 *module = g_memdup2 (g_bytes_get_data (self->il, NULL), size);
  GHashTableIter iter;
  gpointer id, value;

  g_hash_table_iter_init (&iter, self->constants);
  while (g_hash_table_iter_next (&iter, &id, &value))
    if (!set_constant (self, module, info, GPOINTER_TO_UINT (id), value, err))
      return NULL;
  return g_bytes_new_take (g_steal_pointer (&module), size);
}

/* The OpenCL C of the accessors for a SPIR-V module, which must be linked with it. */
static char *
declare_accessors (const CCLBuildInput *self, const CCLBinaryInfo *info, GError **err)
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

      /* An array of no length ends the process in the SPIR-V translator that some drivers use. */
      g_string_append_printf (text, "extern %s uchar %s[%s];\n",
                              variable->is_constant ? "constant" : "global", variable->name,
                              variable->size > 0 ? size : "1");
      ccl_accessor_append (text, variable->name, size);
    }
  return g_string_free (g_steal_pointer (&text), FALSE);
}

static CCLProgram *
link_accessors (CCLProgram *module, const char *text, const CCLBuildTarget *target, GError **err)
{
  const char *standard = ccl_device_get_variables_option (target->devices[0], err);
  g_autoptr (CCLProgram) accessors = ccl_program_new_from_source (target->ctx, text, err);

  if (accessors == NULL
      || !ccl_program_compile (accessors, target->n_devices, target->devices, standard, 0, NULL,
                               NULL, NULL, NULL, err))
    return NULL;

  CCLProgram *linked = ccl_program_link (target->ctx, target->n_devices, target->devices, NULL, 2,
                                         (CCLProgram *[]){ module, accessors }, NULL, NULL, err);
  if (linked == NULL)
    {
      if (err != NULL && g_error_matches (*err, CCL_OCL_ERROR, CL_LINK_PROGRAM_FAILURE))
        ccl_error_append (
            err,
            _ ("To reach the variables that were named, Coracle links code of its own with the "
               "SPIR-V module. Some drivers refuse that."));
      return NULL;
    }

  linked->origin = CCL_ORIGIN_IL;
  linked->path = g_strdup (module->path);
  linked->signatures = ccl_signature_table_ref (module->signatures);
  linked->linked_objects = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (linked->linked_objects, g_object_ref (module));
  g_ptr_array_add (linked->linked_objects, g_object_ref (accessors));
  for (cl_uint i = 0; i < target->n_devices; i++)
    ccl_program_set_last_build (linked, ccl_handle (target->devices[i]),
                                &(CCLLastBuild){ .user_options = target->options });
  return linked;
}

static CCLProgram *
build_il (CCLBuildInput *self, const CCLBuildTarget *target, CCLLoadReport *report, GError **err)
{
  g_autoptr (CCLBinaryInfo) info = ccl_program_check_il (target->ctx, self->il, self->name, err);
  g_autoptr (GBytes) module = info != NULL ? specialize (self, info, err) : NULL;
  g_autoptr (CCLProgram) program =
      module != NULL
          ? ccl_program_create_with_il (target->ctx, module, self->name, info->signatures, err)
          : NULL;

  if (program == NULL)
    return NULL;

  g_autofree char *accessors = declare_accessors (self, info, err);
  if (accessors == NULL)
    return NULL;

  gboolean linking = *accessors != '\0' && !target->compile_only
                     && !(ccl_traits_get (target->devices[0])->flags & CCL_TRAIT_VARIABLE_POINTERS);
  g_autoptr (GString) options = ccl_options_for_driver (target->options, 0);
  gboolean built =
      run_compiler (program, target, linking || target->compile_only, options->str, err);

  ccl_load_report_add (report, program);
  if (!built)
    return NULL;
  return linking ? link_accessors (program, accessors, target, err) : g_steal_pointer (&program);
}

CCLProgram *
ccl_build_input_build (CCLBuildInput *self, const CCLBuildTarget *target, CCLLoadReport *report,
                       GError **err)
{
  CCLProgram *program = self->il != NULL ? build_il (self, target, report, err)
                                         : build_source (self, target, report, err);

  if (program != NULL)
    ccl_program_set_build_input (program, self, target->devices, target->n_devices);
  return program;
}
