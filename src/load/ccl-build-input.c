/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "load/ccl-build-input-private.h"

#include "load/ccl-driver-settings-private.h"
#include "program/ccl-program-private.h"
#include "source/ccl-options-private.h"

CCLBuildInput *
ccl_build_input_new (const char *name)
{
  CCLBuildInput *self = g_atomic_rc_box_new0 (CCLBuildInput);

  self->name = g_strdup (name);
  self->options = g_string_new (NULL);
  self->constants = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->variables = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  return self;
}

CCLBuildInput *
ccl_build_input_ref (CCLBuildInput *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
input_clear (gpointer data)
{
  CCLBuildInput *self = data;

  g_clear_pointer (&self->tree, ccl_source_tree_unref);
  g_clear_pointer (&self->il, g_bytes_unref);
  g_ptr_array_unref (self->variables);
  g_clear_pointer (&self->device_trees, g_hash_table_unref);
  g_hash_table_unref (self->constants);
  g_free (self->hash);
  g_free (self->digest);
  g_string_free (self->options, TRUE);
  g_free (self->name);
}

void
ccl_build_input_unref (CCLBuildInput *self)
{
  g_atomic_rc_box_release_full (self, input_clear);
}

void
ccl_build_input_add_options (CCLBuildInput *self, const char *options)
{
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (options);

  ccl_options_append (self->options, parsed->rest->str);
}

CCLSourceTree *
ccl_build_input_get_tree (const CCLBuildInput *self, CCLDevice *device)
{
  return self->device_trees != NULL ? g_hash_table_lookup (self->device_trees, ccl_handle (device))
                                    : self->tree;
}

gboolean
ccl_build_input_is_complete (const CCLBuildInput *self, CCLDevice *const *devices,
                             cl_uint n_devices)
{
  return self->tree == NULL
         || (self->device_trees == NULL && ccl_source_tree_is_complete (self->tree)
             && !(ccl_find_hidden_options (devices, n_devices) & CCL_ADDS_FILES));
}

gboolean
ccl_build_input_is_portable (const CCLBuildInput *self, CCLDevice *const *devices,
                             cl_uint n_devices)
{
  if (self->tree == NULL)
    return TRUE;

  CCLHiddenOptions hidden = ccl_find_hidden_options (devices, n_devices);
  gboolean redirects = CCL_CAN_REDIRECT_COMPUTED && !ccl_any_is_remote (devices, n_devices);

  return !self->sources_differ && !(self->tree->uses & CCL_USES_OTHER_FILES)
         && (redirects || !(self->tree->uses & CCL_USES_COMPUTED_INCLUDE))
         && !(hidden & (CCL_ADDS_FILES | CCL_ADDS_MACROS | CCL_ADDS_RULES))
         && !(self->tree->has_missing && (hidden & CCL_ADDS_FOLDERS));
}

void
ccl_build_input_add_variable (CCLBuildInput *self, const char *name)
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
ccl_build_input_pack_constants (const CCLBuildInput *self)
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

static char *
compute_hash (const CCLBuildInput *self)
{
  g_autofree char *text = self->il != NULL
                              ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, self->il)
                              : ccl_source_tree_dup_id (self->tree);
  g_autoptr (GVariant) all = g_variant_ref_sink (
      g_variant_new ("(s@" CCL_CONSTANTS_TYPE "^as)", text, ccl_build_input_pack_constants (self),
                     self->variables->pdata));
  g_autofree char *printed = g_variant_print (all, FALSE);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, printed, -1);
}

const char *
ccl_build_input_get_hash (CCLBuildInput *self)
{
  if (g_once_init_enter (&self->hash))
    g_once_init_leave (&self->hash, compute_hash (self));
  return self->hash;
}

/* What a loaded program has as an attachment. */
typedef struct
{
  CCLBuildInput *input;
  int rebuilt; /* atomic */
} Loaded;

static void
loaded_free (gpointer data)
{
  ccl_build_input_unref (((Loaded *) data)->input);
  g_free (data);
}

static gboolean
loaded_prepare_build (gpointer data)
{
  g_atomic_int_set (&((Loaded *) data)->rebuilt, TRUE);
  return TRUE;
}

static const CCLAttachmentType attachment_type = { loaded_free, loaded_prepare_build, NULL };

void
ccl_program_set_build_input (CCLProgram *program, CCLBuildInput *input, CCLDevice *const *devices,
                             cl_uint n_devices)
{
  Loaded *loaded = g_new (Loaded, 1);

  *loaded = (Loaded){ ccl_build_input_ref (input), FALSE };
  ccl_program_attach (program, &attachment_type, loaded);

  /* Tuning stores nothing for a program that has no hash. */
  if (ccl_build_input_is_complete (input, devices, n_devices)
      && ccl_build_input_is_portable (input, devices, n_devices))
    program->content_hash = g_strdup (ccl_build_input_get_hash (input));

  if (input->il != NULL && program->il == NULL)
    program->il = g_bytes_ref (input->il);
  if (input->tree != NULL && program->tree == NULL)
    program->tree = ccl_source_tree_ref (input->tree);
}

CCLBuildInput *
ccl_program_get_build_input (CCLProgram *program)
{
  const Loaded *loaded = ccl_program_get_attachment (program, &attachment_type);

  return loaded != NULL ? loaded->input : NULL;
}

gboolean
ccl_program_was_rebuilt (CCLProgram *program)
{
  Loaded *loaded = ccl_program_get_attachment (program, &attachment_type);

  return loaded != NULL && g_atomic_int_get (&loaded->rebuilt);
}
