/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* From a recipe to a built program. */

#include "program/ccl-load-private.h"

#include "core/ccl-file-private.h"
#include "device/ccl-traits-private.h"
#include "program/ccl-options-private.h"
#include "program/ccl-program-private.h"

void
ccl_load_report_clear (CCLLoadReport *report)
{
  g_clear_pointer (&report->diagnostics, g_ptr_array_unref);
  g_clear_pointer (&report->files, g_strfreev);
}

CCLProgram *
ccl_recipe_load (CCLRecipe *recipe, CCLLoadReport *report, GError **err)
{
  const CCLInput *inputs = (CCLInput *) recipe->inputs->data;
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *options = ccl_options_take_folders (recipe->options->str, folders);

  for (guint i = 0; i < recipe->inputs->len; i++)
    if (inputs[i].is_file)
      g_ptr_array_add (folders, g_path_get_dirname (inputs[i].name));

  CCLSource *source = ccl_source_new_expanded (inputs, recipe->inputs->len, folders, options, err);
  if (source == NULL)
    return NULL;

  report->files = g_strdupv ((GStrv) source->files->pdata);

  g_autoptr (CCLProgram) program =
      ccl_program_new_take_source (recipe->ctx, source, inputs[0].name, err);
  CCLDevice *device = program != NULL ? ccl_context_get_device (recipe->ctx, 0, err) : NULL;
  g_auto (CCLSearchPath) search = { 0 };

  if (device == NULL)
    return NULL;
  if (!source->self_contained)
    {
      if (!ccl_search_path_init (
              &search, folders,
              !(ccl_traits_get (ccl_handle (device))->flags & CCL_TRAIT_NO_QUOTED_PATHS), err))
        return NULL;
      source->aliases = g_hash_table_ref (search.links);
    }

  g_autofree char *all = g_strconcat (
      options, ccl_get_opencl_version (recipe->ctx, NULL) >= 120 ? " -cl-kernel-arg-info" : "",
      search.options != NULL ? search.options->str : "", NULL);
  gboolean built = ccl_program_build_as (program, 0, NULL, all, recipe->options->str, err);

  report->diagnostics = ccl_program_list_diagnostics (program, NULL);
  return built ? g_steal_pointer (&program) : NULL;
}
