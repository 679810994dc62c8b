/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Host memory by its address, for bindings that would otherwise copy it. */

#include <coracle/ccl-address.h>

#include <coracle/ccl-array.h>
#include <coracle/ccl-image.h>
#include <coracle/ccl-svm.h>
#include <coracle/ccl-symbol.h>

#include "core/ccl-error-private.h"

/**
 * ccl_read_to_address:
 * @source: a buffer, an image, shared virtual memory, a variable's symbol or an array
 * @queue: a queue; an array uses its own
 * @offset: where to start in @source, in bytes; 0 for an image or an array
 * @address: where to put the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Reads @source into memory that the caller has, and returns when the bytes have arrived.
 *
 * This is for the Python overrides, and any binding that can find the address of its own arrays. In
 * C, use ccl_buffer_read_at() and its like, whose rules it follows.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_read_to_address (GObject *source, CCLQueue *queue, size_t offset, void *address, size_t size,
                     GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (address != NULL || size == 0, FALSE);

  if (CCL_IS_BUFFER (source))
    return ccl_buffer_read_at ((CCLBuffer *) source, queue, offset, address, size, err);
  if (CCL_IS_SYMBOL (source))
    return ccl_symbol_read ((CCLSymbol *) source, queue, offset, address, size, err);
  if (CCL_IS_SVM (source))
    return size == 0
           || ccl_svm_enqueue_read ((CCLSvm *) source, queue, CL_TRUE, offset, size, address, NULL,
                                    err);

  g_return_val_if_fail (offset == 0, FALSE);
  if (CCL_IS_IMAGE (source))
    return ccl_image_read ((CCLImage *) source, queue, address, size, err);

  g_return_val_if_fail (CCL_IS_ARRAY (source), FALSE);
  CCLArray *array = (CCLArray *) source;
  return ccl_array_read_typed (array, ccl_array_get_element_type (array),
                               ccl_array_get_element_size (array), address, size, err);
}

/**
 * ccl_write_from_address:
 * @target: a buffer, an image, shared virtual memory, a variable's symbol or an array
 * @queue: a queue; an array uses its own
 * @offset: where to start in @target, in bytes; 0 for an image or an array
 * @address: the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Writes @target, and returns when the memory at @address may be used again.
 *
 * This is for bindings, as ccl_read_to_address() is. In C, use ccl_buffer_write_at() and its like.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_write_from_address (GObject *target, CCLQueue *queue, size_t offset, const void *address,
                        size_t size, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (address != NULL || size == 0, FALSE);

  if (CCL_IS_BUFFER (target))
    return ccl_buffer_write_at ((CCLBuffer *) target, queue, offset, address, size, err);
  if (CCL_IS_SYMBOL (target))
    return ccl_symbol_write ((CCLSymbol *) target, queue, offset, address, size, err);
  if (CCL_IS_SVM (target))
    return size == 0
           || ccl_svm_enqueue_write ((CCLSvm *) target, queue, CL_TRUE, offset, size, address, NULL,
                                     err);

  g_return_val_if_fail (offset == 0, FALSE);
  if (CCL_IS_IMAGE (target))
    return ccl_image_write ((CCLImage *) target, queue, address, size, err);

  g_return_val_if_fail (CCL_IS_ARRAY (target), FALSE);
  CCLArray *array = (CCLArray *) target;
  return ccl_array_write_typed (array, ccl_array_get_element_type (array),
                                ccl_array_get_element_size (array), address, size, err);
}

static void CL_CALLBACK
on_release (cl_mem handle G_GNUC_UNUSED, void *released)
{
  g_cancellable_cancel (released);
  g_object_unref (released);
}

/**
 * ccl_memobj_watch_release:
 * @mem: a buffer or image
 * @err: return location for an error
 *
 * Tells when the driver has released @mem, so that the memory lent to it with `CL_MEM_USE_HOST_PTR`
 * may be freed. That can be long after the last reference to @mem is dropped, and in a thread of
 * the driver's. Needs OpenCL 1.1.
 *
 * This is for bindings. In C, use ccl_memobj_set_destructor_callback().
 *
 * Returns: (transfer full): an object that is cancelled at that moment, or %NULL on error
 *
 * Since: 3.1
 */
GCancellable *
ccl_memobj_watch_release (CCLMemObj *mem, GError **err)
{
  g_autoptr (GCancellable) released = g_cancellable_new ();

  if (ccl_memobj_set_destructor_callback (mem, on_release, g_object_ref (released), err))
    return g_steal_pointer (&released);

  g_object_unref (released);
  return NULL;
}
