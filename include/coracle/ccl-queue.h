/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

#define CCL_TYPE_QUEUE (ccl_queue_get_type ())
#define CCL_QUEUE(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_QUEUE, CCLQueue))
#define CCL_IS_QUEUE(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_QUEUE))

CCL_EXPORT GType ccl_queue_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLQueue *ccl_queue_new_wrap (cl_command_queue handle);
CCL_EXPORT CCLQueue *ccl_queue_new_full (CCLContext *ctx, CCLDevice *device,
                                         const cl_queue_properties *props, GError **err);
CCL_EXPORT CCLQueue *ccl_queue_new (CCLContext *ctx, CCLDevice *device,
                                    cl_command_queue_properties props, GError **err);
CCL_EXPORT CCLQueue *ccl_queue_new_default (GError **err);
CCL_AVAILABLE_IN_3_1 CCLQueue *ccl_queue_new_default_full (cl_command_queue_properties props,
                                                           GError **err);
CCL_EXPORT void ccl_queue_destroy (CCLQueue *queue);
CCL_EXPORT CCLContext *ccl_queue_get_context (CCLQueue *queue, GError **err);
CCL_EXPORT CCLDevice *ccl_queue_get_device (CCLQueue *queue, GError **err);
CCL_EXPORT gboolean ccl_queue_set_device_default (CCLQueue *queue, GError **err);
CCL_EXPORT CCLEvent *ccl_queue_produce_event (CCLQueue *queue, cl_event handle);
CCL_EXPORT void ccl_queue_iter_event_init (CCLQueue *queue);
CCL_EXPORT CCLEvent *ccl_queue_iter_event_next (CCLQueue *queue);
CCL_EXPORT cl_bool ccl_queue_flush (CCLQueue *queue, GError **err);
CCL_EXPORT cl_bool ccl_queue_finish (CCLQueue *queue, GError **err);
CCL_EXPORT void ccl_queue_gc (CCLQueue *queue);
CCL_EXPORT CCLEvent *ccl_enqueue_barrier (CCLQueue *queue, CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_enqueue_marker (CCLQueue *queue, CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_queue_enqueue_wait (CCLQueue *queue, CCLEvent *const *events,
                                             guint n_events, GError **err);
CCL_EXPORT void ccl_queue_set_event_limit (CCLQueue *queue, guint limit);

/**
 * ccl_queue_get_info:
 * @queue: a queue
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetCommandQueueInfo()`.
 *
 * In new code, prefer ccl_queue_get_info_scalar() or ccl_queue_get_info_array(), which give a typed
 * value.
 *
 * Returns: (transfer none): the answer, valid as long as @queue, or %NULL on error
 */
#define ccl_queue_get_info(queue, param, err)                                                      \
  ccl_wrapper_get_info ((CCLWrapper *) (queue), NULL, (param), 0, CCL_INFO_QUEUE, CL_FALSE, (err))

/**
 * ccl_queue_get_info_scalar:
 * @queue: a queue
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetCommandQueueInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_queue_get_info_scalar(queue, param, T, err)                                            \
  (*(T *) CCL_INFO_VALUE_ (queue, NULL, param, T, CCL_INFO_QUEUE, err))

/**
 * ccl_queue_get_info_array:
 * @queue: a queue
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetCommandQueueInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @queue; zeroed on error
 */
#define ccl_queue_get_info_array(queue, param, T, err)                                             \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (queue, NULL, param, T, CCL_INFO_QUEUE, err))

/**
 * ccl_queue_ref:
 * @queue: a queue
 *
 * Adds a reference to @queue.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_queue_ref(queue) ccl_wrapper_ref ((CCLWrapper *) (queue))

/**
 * ccl_queue_unref:
 * @queue: a queue
 *
 * The same as ccl_queue_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_queue_unref(queue) ccl_queue_destroy (queue)

/**
 * ccl_queue_unwrap:
 * @queue: a queue
 *
 * Lends the `cl_command_queue`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @queue
 */
#define ccl_queue_unwrap(queue) ((cl_command_queue) ccl_wrapper_unwrap ((CCLWrapper *) (queue)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLQueue, ccl_queue_destroy)

G_END_DECLS
