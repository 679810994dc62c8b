/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "load/ccl-build-input-private.h"

#include "program/ccl-program-private.h"
#include "source/ccl-options-private.h"

CCLBuildInput *
ccl_build_input_new (const char *name)
{
  CCLBuildInput *self = g_atomic_rc_box_new0 (CCLBuildInput);

  self->name = g_strdup (name);
  self->options = g_string_new (NULL);
  self->folders = g_ptr_array_new_with_free_func (g_free);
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
ccl_build_input_unref (CCLBuildInput *self)
{
  g_atomic_rc_box_release_full (self, input_clear);
}

void
ccl_build_input_add_options (CCLBuildInput *self, const char *options)
{
  g_autofree char *rest = ccl_options_take_folders (options, self->folders);

  ccl_options_append (self->options, rest);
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

char *
ccl_build_input_dup_hash (const CCLBuildInput *self)
{
  g_autofree char *text = self->il != NULL
                              ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, self->il)
                              : ccl_source_dup_id (self->source);
  g_autoptr (GVariant) all = g_variant_ref_sink (
      g_variant_new ("(s@" CCL_CONSTANTS_TYPE "^as)", text, ccl_build_input_pack_constants (self),
                     self->variables->pdata));
  g_autofree char *printed = g_variant_print (all, FALSE);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, printed, -1);
}

static const CCLAttachmentType attachment_type = { (GDestroyNotify) ccl_build_input_unref, NULL };

void
ccl_program_set_build_input (CCLProgram *program, CCLBuildInput *input)
{
  ccl_program_attach (program, &attachment_type, ccl_build_input_ref (input));
  program->content_hash = ccl_build_input_dup_hash (input);

  if (input->il != NULL && program->il == NULL)
    program->il = g_bytes_ref (input->il);
  if (input->source != NULL && program->source == NULL)
    program->source = ccl_source_ref (input->source);
  if (input->source != NULL)
    program->user_source = ccl_source_ref (input->source);
}

CCLBuildInput *
ccl_program_get_build_input (CCLProgram *program)
{
  return ccl_program_get_attachment (program, &attachment_type);
}
