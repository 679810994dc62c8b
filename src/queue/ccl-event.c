/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "queue/ccl-event-private.h"

#include "core/ccl-info-private.h"
#include "device/ccl-context-private.h"

/**
 * CCLEvent:
 *
 * A `cl_event`: the state of one command. Its queue owns it; it does not hold the queue.
 *
 * Most programs need none, as a queue runs its commands in order. Get one from ccl_launch_full() or
 * from an `enqueue` call, and wait for it with ccl_event_wait_sync() or ccl_event_wait_async(). To
 * make another command wait for it, put it in a wait list with ccl_ewl().
 */

typedef CCLWrapperClass CCLEventClass;

G_DEFINE_FINAL_TYPE (CCLEvent, ccl_event, CCL_TYPE_WRAPPER)

CCL_DEFINE_HANDLE_FUNCS (Event)

static guint notify_signal;

static void
ccl_event_finalize (GObject *object)
{
  CCLEvent *self = (CCLEvent *) object;

  g_free (self->name);
  g_clear_pointer (&self->label, ccl_trace_label_unref);

  G_OBJECT_CLASS (ccl_event_parent_class)->finalize (object);
}

static void
ccl_event_class_init (CCLEventClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_event_finalize;
  klass->kind = CCL_EVENT;
  klass->name = "Event";
  klass->retain = retain_handle;
  klass->release = release_handle;
  klass->context_kind = CCL_INFO_EVENT;
  klass->context_param = CL_EVENT_CONTEXT;

  notify_signal = g_signal_lookup ("notify", G_TYPE_OBJECT);
}

static void
ccl_event_init (CCLEvent *self G_GNUC_UNUSED)
{
}

gboolean
ccl_event_recycle (CCLEvent *self)
{
  CCLWrapper *wrapper = &self->parent;
  GObject *object = &wrapper->parent;

  /* Weak and toggle references are kept as qdata too. "notify" is an event's only signal. */
  if (g_atomic_int_get (&object->ref_count) != 1 || g_atomic_pointer_get (&object->qdata) != NULL
      || wrapper->registered || wrapper->info != NULL || self->name != NULL || self->label != NULL
      || g_signal_handler_find (self, G_SIGNAL_MATCH_ID, notify_signal, 0, NULL, NULL, NULL) != 0)
    return FALSE;

  clReleaseEvent (g_steal_pointer (&wrapper->handle));
  return TRUE;
}

/**
 * ccl_event_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the event
 */
CCLEvent *
ccl_event_new_wrap (cl_event handle)
{
  CCLEvent *self = ccl_wrapper_adopt (CCL_TYPE_EVENT, handle);

  if (self != NULL)
    ccl_user_event_note (self);
  return self;
}

/**
 * ccl_event_destroy: (skip)
 * @event: (transfer full) (nullable): an event
 *
 * Drops a reference to @event. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_event_destroy (CCLEvent *event)
{
  ccl_wrapper_drop (event);
}

/**
 * ccl_event_set_name:
 * @event: (nullable): an event
 * @name: (nullable): the name, which is copied
 *
 * Names @event for the profiler.
 */
void
ccl_event_set_name (CCLEvent *event, const char *name)
{
  if (event == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&event->parent.lock);
  g_autofree char *old = event->name;

  event->name = g_strcmp0 (old, name) == 0 ? g_steal_pointer (&old) : g_strdup (name);
  if (event->label != NULL)
    ccl_trace_label_set (event->label, name);
}

/**
 * ccl_event_get_name:
 * @event: (nullable): an event
 *
 * Gives the name last set.
 *
 * Returns: (transfer none) (nullable): the name, valid until it is changed, or %NULL if there is
 *   none
 */
const char *
ccl_event_get_name (CCLEvent *event)
{
  if (event == NULL)
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&event->parent.lock);
  return event->name;
}

/* clang-format off */
#define CORE(name) { CL_COMMAND_##name, #name }

static const struct { cl_command_type type; const char *name; } command_names[] = {
  CORE (NDRANGE_KERNEL), CORE (TASK), CORE (NATIVE_KERNEL),
  CORE (READ_BUFFER), CORE (WRITE_BUFFER), CORE (COPY_BUFFER), CORE (MAP_BUFFER),
  CORE (FILL_BUFFER), CORE (READ_BUFFER_RECT), CORE (WRITE_BUFFER_RECT), CORE (COPY_BUFFER_RECT),
  CORE (READ_IMAGE), CORE (WRITE_IMAGE), CORE (COPY_IMAGE), CORE (MAP_IMAGE), CORE (FILL_IMAGE),
  CORE (COPY_BUFFER_TO_IMAGE), CORE (COPY_IMAGE_TO_BUFFER), CORE (UNMAP_MEM_OBJECT),
  CORE (MARKER), CORE (BARRIER), CORE (USER), CORE (MIGRATE_MEM_OBJECTS),
  CORE (SVM_FREE), CORE (SVM_MEMCPY), CORE (SVM_MEMFILL), CORE (SVM_MAP), CORE (SVM_UNMAP),
  CORE (SVM_MIGRATE_MEM), CORE (ACQUIRE_GL_OBJECTS), CORE (RELEASE_GL_OBJECTS),
  CORE (ACQUIRE_EGL_OBJECTS_KHR), CORE (RELEASE_EGL_OBJECTS_KHR),
  CORE (GL_FENCE_SYNC_OBJECT_KHR), CORE (EGL_FENCE_SYNC_OBJECT_KHR),
  CORE (ACQUIRE_D3D10_OBJECTS_KHR), CORE (RELEASE_D3D10_OBJECTS_KHR),
  CORE (ACQUIRE_D3D11_OBJECTS_KHR), CORE (RELEASE_D3D11_OBJECTS_KHR),
  CORE (ACQUIRE_DX9_MEDIA_SURFACES_KHR), CORE (RELEASE_DX9_MEDIA_SURFACES_KHR),
  /* By number, as not every version of the headers has them. */
  { 0x12A8, "COMMAND_BUFFER_KHR" },
  { 0x4003, "MARKER" }, /* NVIDIA's, with a wait list */
  { 0x4205, "MEMCPY_INTEL" },
  { 0x2042, "SEMAPHORE_WAIT_KHR" }, { 0x2043, "SEMAPHORE_SIGNAL_KHR" },
  { 0x2047, "ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR" }, { 0x2048, "RELEASE_EXTERNAL_MEM_OBJECTS_KHR" },
};
/* clang-format on */

const char *
ccl_command_type_name (cl_command_type type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (command_names); i++)
    if (command_names[i].type == type)
      return command_names[i].name;
  return NULL;
}

/**
 * ccl_event_get_final_name:
 * @event: (nullable): an event
 *
 * Gives the name that the profiler uses: the one set, or else the command's type, such as
 * `READ_BUFFER`. A type that is not known is `UNKNOWN`, with a warning.
 *
 * Returns: (transfer none) (nullable): the name, or %NULL, with a warning, if the driver gives no
 *   type
 */
const char *
ccl_event_get_final_name (CCLEvent *event)
{
  CCL_HANDLES_ERRORS (NULL);
  const char *name = ccl_event_get_name (event);
  if (name != NULL || event == NULL)
    return name;

  g_autoptr (GError) error = NULL;
  cl_command_type type = ccl_event_get_command_type (event, &error);
  if (error != NULL)
    {
      g_warning ("%s", error->message);
      return NULL;
    }

  name = ccl_command_type_name (type);
  if (name == NULL)
    g_warning ("Unknown event command type 0x%X", type);
  return name != NULL ? name : "UNKNOWN";
}

/**
 * ccl_event_get_command_type:
 * @event: an event
 * @err: return location for an error
 *
 * Gives the type of the command.
 *
 * Returns: a `CL_COMMAND_*` constant, or 0 on error
 */
cl_command_type
ccl_event_get_command_type (CCLEvent *event, GError **err)
{
  if (ccl_failed (err))
    return 0;
  g_return_val_if_fail (ccl_is_kind (event, CCL_EVENT), 0);

  /* Not through the info cache, which would cost more than the event. */
  cl_command_type type = 0;
  cl_int status =
      clGetEventInfo (ccl_handle (event), CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);

  return ccl_check_status (status, err, _ ("Cannot get the command type of an event")) ? type : 0;
}

/**
 * ccl_event_get_opencl_version:
 * @event: an event
 * @err: return location for an error
 *
 * Gives the OpenCL version of the platform of @event.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_event_get_opencl_version (CCLEvent *event, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return 0;
  g_return_val_if_fail (CCL_IS_EVENT (event), 0);

  /* The query for an event's context came with OpenCL 1.1. */
  g_autoptr (GError) error = NULL;
  cl_uint version = ccl_get_opencl_version (event, &error);

  if (g_error_matches (error, CCL_OCL_ERROR, CL_INVALID_VALUE))
    return 100;
  if (error != NULL)
    g_propagate_error (err, g_steal_pointer (&error));
  return version;
}

typedef struct
{
  ccl_event_callback func;
  void *data;
} Callback;

/* Takes the Callback @data. */
static void CL_CALLBACK
call_for_debug (cl_event handle, cl_int status, void *data)
{
  g_autofree Callback *callback = data;
  gboolean was_inside = ccl_debug_set_in_callback (TRUE);

  callback->func (handle, status, callback->data);
  ccl_debug_set_in_callback (was_inside);
}

/**
 * ccl_event_set_callback: (skip)
 * @event: an event
 * @status: `CL_SUBMITTED`, `CL_RUNNING` or `CL_COMPLETE`
 * @callback: the function
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Has @callback run when @event reaches @status, even if the wrapper is gone by then. Needs OpenCL
 * 1.1.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_event_set_callback (CCLEvent *event, cl_int status, ccl_event_callback callback, void *data,
                        GError **err)
{
  if (!ccl_check_version (ccl_event_get_opencl_version (event, err), 110, N_ ("event callbacks"),
                          err))
    return CL_FALSE;

  Callback *own = callback != NULL && ccl_debug_has (CCL_DEBUG_WAITS | CCL_DEBUG_POISON)
                      ? g_memdup2 (&(Callback){ callback, data }, sizeof (Callback))
                      : NULL;
  cl_int result =
      clSetEventCallback (ccl_event_unwrap (event), status, own != NULL ? call_for_debug : callback,
                          own != NULL ? own : data);

  if (result != CL_SUCCESS)
    g_free (own);
  return ccl_check_status (result, err, _ ("Cannot set an event callback for status %d"), status);
}
