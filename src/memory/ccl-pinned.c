/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-pinned-private.h"

#include <coracle/ccl-buffer.h>
#include <string.h>

#include "memory/ccl-limits-private.h"
#include "memory/ccl-memobj-private.h"
#include "memory/ccl-poison-private.h"

/**
 * CCLPinned:
 *
 * Host memory that a device reaches directly. On a GPU, transfers to and from it run several times
 * as fast as with malloc(), and those that do not block return at once. Pinning takes longer than
 * a transfer, so make it once and reuse it.
 *
 * Start with ccl_pinned_new(), and give the address from ccl_pinned_get_data() to any transfer.
 *
 * It does not hold its context's wrapper.
 */

struct ccl_pinned
{
  GObject parent;

  CCLBuffer *buffer;
  CCLQueue *queue; /* its own, so that mapping waits for nobody's commands */
  char *data;
  size_t size;
};

typedef GObjectClass CCLPinnedClass;

static GSList *all_pinned;
static GMutex all_pinned_lock;

G_DEFINE_FINAL_TYPE (CCLPinned, ccl_pinned, G_TYPE_OBJECT)

static void
ccl_pinned_finalize (GObject *object)
{
  CCLPinned *self = (CCLPinned *) object;

  if (self->data != NULL)
    {
      g_mutex_lock (&all_pinned_lock);
      all_pinned = g_slist_remove (all_pinned, self);
      g_mutex_unlock (&all_pinned_lock);

      ccl_buffer_enqueue_unmap (self->buffer, self->queue, self->data, NULL, NULL);
      ccl_queue_finish (self->queue, NULL);
    }
  g_clear_object (&self->buffer);
  g_clear_object (&self->queue);

  G_OBJECT_CLASS (ccl_pinned_parent_class)->finalize (object);
}

static void
ccl_pinned_class_init (CCLPinnedClass *klass)
{
  klass->finalize = ccl_pinned_finalize;
  ccl_fork_protect_class (klass);
}

static void
ccl_pinned_init (CCLPinned *self G_GNUC_UNUSED)
{
}

/**
 * ccl_pinned_new:
 * @ctx: the context whose buffers it will be copied to and from
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Allocates pinned memory, with undefined contents. Where pinning gains nothing, as on a CPU, it is
 * ordinary memory.
 *
 * Returns: (transfer full): the memory, or %NULL on error
 */
CCLPinned *
ccl_pinned_new (CCLContext *ctx, size_t size, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);

  CCLDevice *device = ccl_context_get_device (ctx, 0, err);
  if (device == NULL)
    return NULL;

  g_autoptr (CCLPinned) self = g_object_new (CCL_TYPE_PINNED, NULL);
  cl_int status;
  cl_mem handle = CCL_CREATE (&status, clCreateBuffer, ccl_handle (ctx),
                              CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL);

  if (status == CL_SUCCESS)
    {
      self->buffer = ccl_wrapper_new_unregistered (CCL_TYPE_BUFFER, handle);
      self->queue = ccl_queue_new_internal (ccl_handle (ctx), ccl_handle (device), &status);
    }
  if (status != CL_SUCCESS)
    {
      g_autofree char *cause = ccl_explain_size (ctx, size);

      ccl_set_status_error (err, status, _ ("Cannot pin %zu bytes of host memory%s"), size, cause);
      return NULL;
    }

  self->data = ccl_buffer_enqueue_map (self->buffer, self->queue, CL_TRUE,
                                       CL_MAP_READ | CL_MAP_WRITE, 0, size, NULL, NULL, err);
  if (self->data == NULL)
    {
      g_autofree char *cause = ccl_explain_size (ctx, size);

      g_prefix_error (err, _ ("Cannot pin %zu bytes of host memory%s: "), size, cause);
      return NULL;
    }

  if (ccl_debug_has (CCL_DEBUG_POISON))
    memset (self->data, CCL_POISON, size);
  self->size = size;
  g_mutex_lock (&all_pinned_lock);
  all_pinned = g_slist_prepend (all_pinned, self);
  g_mutex_unlock (&all_pinned_lock);
  return g_steal_pointer (&self);
}

/**
 * ccl_pinned_destroy: (skip)
 * @pinned: (transfer full) (nullable): pinned memory
 *
 * Drops a reference to @pinned. The last one frees the memory, so no transfer may still use it.
 */
void
ccl_pinned_destroy (CCLPinned *pinned)
{
  g_clear_object (&pinned);
}

/**
 * ccl_pinned_get_data:
 * @pinned: (nullable): pinned memory
 * @size_out: (out) (optional): the size in bytes
 *
 * Gives the memory's address, which any transfer takes.
 *
 * Returns: (type guintptr) (transfer none): the address, valid as long as @pinned
 */
void *
ccl_pinned_get_data (CCLPinned *pinned, size_t *size_out)
{
  if (size_out != NULL)
    *size_out = pinned != NULL ? pinned->size : 0;
  return pinned != NULL ? pinned->data : NULL;
}

gboolean
ccl_is_pinned (gconstpointer data)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&all_pinned_lock);

  for (const GSList *link = all_pinned; link != NULL; link = link->next)
    {
      const CCLPinned *pinned = link->data;

      if ((guintptr) data - (guintptr) pinned->data < pinned->size)
        return TRUE;
    }
  return FALSE;
}
