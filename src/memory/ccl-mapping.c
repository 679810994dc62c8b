/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-buffer.h>

#include "memory/ccl-transfer-private.h"

/**
 * CCLMapping:
 *
 * A buffer's bytes, mapped into host memory.
 *
 * Start with ccl_buffer_map(), and reach the bytes with ccl_mapping_get_data(). Dropping the last
 * reference unmaps them and waits for that, so do it before a kernel uses the buffer. A mapping
 * holds its buffer and its queue.
 *
 * Since: 3.1
 */

struct ccl_mapping
{
  GObject parent;

  CCLBuffer *buffer;
  CCLQueue *queue;
  void *data;
  size_t size;
};

typedef GObjectClass CCLMappingClass;

G_DEFINE_FINAL_TYPE (CCLMapping, ccl_mapping, G_TYPE_OBJECT)

/* Waiting makes the host's writes visible on every queue. */
static gboolean
unmap_and_wait (CCLMapping *self, GError **err)
{
  g_autoptr (CCLEvent) event = NULL;
  g_auto (CCLCommand) command = ccl_command_new (self->queue, NULL, &event);

  return ccl_memobj_submit_unmap ((CCLMemObj *) self->buffer, &command, self->data, err)
         && ccl_event_wait_sync (event, err);
}

static void
ccl_mapping_finalize (GObject *object)
{
  CCL_HANDLES_ERRORS (NULL);
  CCLMapping *self = (CCLMapping *) object;
  g_autoptr (GError) error = NULL;

  /* There is no caller to tell, and what the host wrote may be lost. */
  if (self->data != NULL && !unmap_and_wait (self, &error))
    g_warning ("%s", error->message);
  g_clear_object (&self->buffer);
  g_clear_object (&self->queue);

  G_OBJECT_CLASS (ccl_mapping_parent_class)->finalize (object);
}

static void
ccl_mapping_class_init (CCLMappingClass *klass)
{
  klass->finalize = ccl_mapping_finalize;
  ccl_fork_protect_class (klass);
}

static void
ccl_mapping_init (CCLMapping *self G_GNUC_UNUSED)
{
}

/**
 * ccl_buffer_map:
 * @buffer: a buffer
 * @queue: a queue
 * @flags: what the host will do: `CL_MAP_READ`, `CL_MAP_WRITE` or both, or
 *   `CL_MAP_WRITE_INVALIDATE_REGION` if it will overwrite everything
 * @err: return location for an error
 *
 * Maps all of @buffer into host memory, and returns when the bytes are there. It leaves an event only
 * if @queue profiles.
 *
 * Returns: (transfer full): the mapping, or %NULL on error
 *
 * Since: 3.1
 */
CCLMapping *
ccl_buffer_map (CCLBuffer *buffer, CCLQueue *queue, cl_map_flags flags, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new (queue, NULL, NULL);
  size_t size = ccl_buffer_measure (buffer, queue, err);
  void *data =
      size > 0 ? ccl_buffer_submit_map (buffer, &command, CL_TRUE, flags, 0, size, err) : NULL;

  if (data == NULL)
    return NULL;

  CCLMapping *self = g_object_new (CCL_TYPE_MAPPING, NULL);

  self->buffer = g_object_ref (buffer);
  self->queue = g_object_ref (queue);
  self->data = data;
  self->size = size;
  return self;
}

/**
 * ccl_mapping_get_data:
 * @mapping: (nullable): a mapping
 * @size_out: (out) (optional): the size in bytes
 *
 * Gives the mapped bytes.
 *
 * Returns: (type guintptr) (transfer none): their address, valid as long as @mapping; %NULL for
 *   %NULL
 *
 * Since: 3.1
 */
void *
ccl_mapping_get_data (CCLMapping *mapping, size_t *size_out)
{
  if (size_out != NULL)
    *size_out = mapping != NULL ? mapping->size : 0;
  return mapping != NULL ? mapping->data : NULL;
}
