/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

/**
 * ccl_event_callback: (skip)
 * @handle: the OpenCL handle
 * @status: the status, negative after a failure
 * @data: the data given with the callback
 *
 * Runs, on any thread, when an event reaches a status.
 */
typedef void (CL_CALLBACK *ccl_event_callback) (cl_event handle, cl_int status, void *data);

#define CCL_TYPE_EVENT (ccl_event_get_type ())
#define CCL_EVENT(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_EVENT, CCLEvent))
#define CCL_IS_EVENT(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_EVENT))

CCL_EXPORT GType ccl_event_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLEvent *ccl_event_new_wrap (cl_event handle);
CCL_EXPORT void ccl_event_destroy (CCLEvent *event);
CCL_EXPORT void ccl_event_set_name (CCLEvent *event, const char *name);
CCL_EXPORT const char *ccl_event_get_name (CCLEvent *event);
CCL_EXPORT const char *ccl_event_get_final_name (CCLEvent *event);
CCL_EXPORT cl_command_type ccl_event_get_command_type (CCLEvent *event, GError **err);
CCL_EXPORT cl_uint ccl_event_get_opencl_version (CCLEvent *event, GError **err);
CCL_EXPORT cl_bool ccl_event_set_callback (CCLEvent *event, cl_int status,
                                           ccl_event_callback callback, void *data, GError **err);
CCL_EXPORT CCLEvent *ccl_user_event_new (CCLContext *ctx, GError **err);
CCL_EXPORT cl_bool ccl_user_event_set_status (CCLEvent *event, cl_int status, GError **err);
CCL_EXPORT CCLEventWaitList *ccl_event_wait_list_add (CCLEventWaitList *wait, ...);
CCL_EXPORT CCLEventWaitList *ccl_event_wait_list_add_v (CCLEventWaitList *wait, CCLEvent **events);
CCL_EXPORT void ccl_event_wait_list_clear (CCLEventWaitList *wait);
CCL_EXPORT cl_bool ccl_event_wait (CCLEventWaitList *wait, GError **err);
CCL_EXPORT gboolean ccl_event_wait_sync (CCLEvent *event, GError **err);

/**
 * ccl_ewl: (skip)
 *
 * Short for ccl_event_wait_list_add().
 */
#define ccl_ewl ccl_event_wait_list_add

#ifndef __GI_SCANNER__
static inline guint
ccl_event_wait_list_length_ (const CCLEventWaitList *wait)
{
  return wait != NULL && *wait != NULL ? (*wait)->len : 0;
}

static inline const cl_event *
ccl_event_wait_list_handles_ (const CCLEventWaitList *wait)
{
  return ccl_event_wait_list_length_ (wait) > 0 ? (const cl_event *) (*wait)->pdata : NULL;
}
#endif

/**
 * ccl_event_wait_list_get_num_events:
 * @wait: (nullable): the address of a wait list
 *
 * Counts the events in @wait, which it does not consume.
 *
 * Returns: their number
 */
#define ccl_event_wait_list_get_num_events(wait) ccl_event_wait_list_length_ (wait)

/**
 * ccl_event_wait_list_get_clevents:
 * @wait: (nullable): the address of a wait list
 *
 * Lends the handles in @wait for a direct OpenCL call.
 *
 * Returns: (transfer none): the array, or %NULL if there are none
 */
#define ccl_event_wait_list_get_clevents(wait) ccl_event_wait_list_handles_ (wait)

/**
 * ccl_event_get_info:
 * @event: an event
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetEventInfo()`.
 *
 * In new code, prefer ccl_event_get_info_scalar() or ccl_event_get_info_array(), which give a typed
 * value.
 *
 * Returns: (transfer none): the answer, valid as long as @event, or %NULL on error
 */
#define ccl_event_get_info(event, param, err)                                                      \
  ccl_wrapper_get_info ((CCLWrapper *) (event), NULL, (param), 0, CCL_INFO_EVENT, CL_FALSE, (err))

/**
 * ccl_event_get_info_scalar:
 * @event: an event
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetEventInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_event_get_info_scalar(event, param, T, err)                                            \
  (*(T *) CCL_INFO_VALUE_ (event, NULL, param, T, CCL_INFO_EVENT, err))

/**
 * ccl_event_get_info_array:
 * @event: an event
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetEventInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @event; zeroed on error
 */
#define ccl_event_get_info_array(event, param, T, err)                                             \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (event, NULL, param, T, CCL_INFO_EVENT, err))

/**
 * ccl_event_get_profiling_info:
 * @event: an event
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetEventProfilingInfo()`.
 *
 * In new code, prefer ccl_event_get_profiling_info_scalar() or
 * ccl_event_get_profiling_info_array(), which give a typed value.
 *
 * Returns: (transfer none): the answer, valid as long as @event, or %NULL on error
 */
#define ccl_event_get_profiling_info(event, param, err)                                            \
  ccl_wrapper_get_info ((CCLWrapper *) (event), NULL, (param), 0, CCL_INFO_EVENT_PROFILING,        \
                        CL_FALSE, (err))

/**
 * ccl_event_get_profiling_info_scalar:
 * @event: an event
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetEventProfilingInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_event_get_profiling_info_scalar(event, param, T, err)                                  \
  (*(T *) CCL_INFO_VALUE_ (event, NULL, param, T, CCL_INFO_EVENT_PROFILING, err))

/**
 * ccl_event_get_profiling_info_array:
 * @event: an event
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetEventProfilingInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @event; zeroed on error
 */
#define ccl_event_get_profiling_info_array(event, param, T, err)                                   \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (event, NULL, param, T, CCL_INFO_EVENT_PROFILING, err))

/**
 * ccl_event_ref:
 * @event: an event
 *
 * Adds a reference to @event.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_event_ref(event) ccl_wrapper_ref ((CCLWrapper *) (event))

/**
 * ccl_event_unref:
 * @event: an event
 *
 * The same as ccl_event_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_event_unref(event) ccl_event_destroy (event)

/**
 * ccl_event_unwrap:
 * @event: an event
 *
 * Lends the `cl_event`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @event
 */
#define ccl_event_unwrap(event) ((cl_event) ccl_wrapper_unwrap ((CCLWrapper *) (event)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLEvent, ccl_event_destroy)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CCLEventWaitList, ccl_event_wait_list_clear)

G_END_DECLS
