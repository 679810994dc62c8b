/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "load/ccl-load-request-private.h"

#include "source/ccl-options-private.h"

static void
clear_input (gpointer data)
{
  CCLInputFile *input = data;

  g_free (input->name);
  g_clear_pointer (&input->bytes, g_bytes_unref);
}

CCLLoadRequest *
ccl_load_request_new (CCLContext *ctx)
{
  CCLLoadRequest *self = g_new0 (CCLLoadRequest, 1);

  g_set_object (&self->ctx, ctx);
  self->inputs = g_array_new (FALSE, FALSE, sizeof (CCLInputFile));
  g_array_set_clear_func (self->inputs, clear_input);
  self->headers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->options = g_string_new (NULL);
  self->device_options = g_hash_table_new_full (NULL, NULL, g_object_unref, g_free);
  self->constants = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->variables = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
ccl_load_request_add_options (CCLLoadRequest *self, CCLDevice *device, const char *options)
{
  if (device == NULL)
    {
      ccl_options_append (self->options, options);
      return;
    }

  const char *old = g_hash_table_lookup (self->device_options, device);
  g_hash_table_insert (self->device_options, g_object_ref (device),
                       old != NULL ? g_strjoin (" ", old, options, NULL) : g_strdup (options));
}

CCLLoadRequest *
ccl_load_request_copy (const CCLLoadRequest *self)
{
  CCLLoadRequest *copy = ccl_load_request_new (self->ctx);
  GHashTableIter iter;
  gpointer device, options, id, value, name, path;

  for (guint i = 0; i < self->inputs->len; i++)
    {
      CCLInputFile input = g_array_index (self->inputs, CCLInputFile, i);

      input.name = g_strdup (input.name);
      if (input.bytes != NULL)
        g_bytes_ref (input.bytes);
      g_array_append_val (copy->inputs, input);
    }

  g_hash_table_iter_init (&iter, self->headers);
  while (g_hash_table_iter_next (&iter, &name, &path))
    g_hash_table_insert (copy->headers, g_strdup (name), g_strdup (path));

  g_string_assign (copy->options, self->options->str);
  g_hash_table_iter_init (&iter, self->device_options);
  while (g_hash_table_iter_next (&iter, &device, &options))
    ccl_load_request_add_options (copy, device, options);

  g_hash_table_iter_init (&iter, self->constants);
  while (g_hash_table_iter_next (&iter, &id, &value))
    g_hash_table_insert (copy->constants, id, g_bytes_ref (value));
  for (guint i = 0; i < self->variables->len; i++)
    g_ptr_array_add (copy->variables, g_strdup (self->variables->pdata[i]));
  return copy;
}

void
ccl_load_request_free (CCLLoadRequest *self)
{
  g_ptr_array_unref (self->variables);
  g_hash_table_unref (self->constants);
  g_hash_table_unref (self->device_options);
  g_string_free (self->options, TRUE);
  g_hash_table_unref (self->headers);
  g_array_unref (self->inputs);
  g_clear_object (&self->ctx);
  g_free (self);
}
