/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "queue/ccl-queue-private.h"

#include "device/ccl-dev-container-private.h"
#include "device/ccl-feature-private.h"
#include "queue/ccl-command-private.h"
#include "queue/ccl-flush-private.h"

/**
 * CCLQueue:
 *
 * A `cl_command_queue`. Several threads may enqueue on it at once.
 *
 * Start with ccl_queue_new_default(), or with ccl_queue_new() for a context that you have. Give it
 * to ccl_launch() and ccl_buffer_read(), and wait for its commands with ccl_queue_finish().
 *
 * It holds its context and device, and the event of each `enqueue` call until ccl_queue_gc() or
 * ccl_prof_calc(). A long loop should call the first, or ccl_queue_set_event_limit().
 */

#define HOST_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

typedef CCLWrapperClass CCLQueueClass;

G_DEFINE_FINAL_TYPE (CCLQueue, ccl_queue, CCL_TYPE_WRAPPER)

CCL_DEFINE_HANDLE_FUNCS (CommandQueue)

CCLTraitFlags
ccl_queue_get_traits (CCLQueue *self)
{
  g_autoptr (CCLDevice) device = ccl_queue_ref_device (self, NULL);

  return device != NULL ? ccl_traits_get (device)->flags : 0;
}

void
ccl_queue_note_wait (CCLQueue *self)
{
  if (!g_atomic_int_get (&ccl_user_events_may_exist))
    return;

  g_atomic_int_set (&self->never_waits, FALSE);
  if (ccl_queue_get_traits (self) & CCL_TRAIT_FREES_WAITING_KERNEL)
    g_atomic_int_or (&self->flags, CCL_QUEUE_KEEP_KERNELS);
}

/* With the handle, the program can make the queue wait for anything. */
static void
expose (CCLWrapper *wrapper)
{
  g_atomic_int_set (&ccl_user_events_may_exist, TRUE);
  ccl_queue_note_wait ((CCLQueue *) wrapper);
}

static void
ccl_queue_finalize (GObject *object)
{
  CCLQueue *self = (CCLQueue *) object;

  ccl_queue_gc (self);
  g_ptr_array_unref (self->events);
  g_ptr_array_unref (self->spares);

  /* Releasing a queue flushes it, but a usage may keep this one for longer. */
  if (self->parent.handle_ref != NULL && ccl_handle_ref_is_shared (self->parent.handle_ref))
    ccl_flush (ccl_handle (self), ccl_queue_get_traits (self));

  ccl_wrapper_release (self);
  ccl_trace_remove_queue (self);
  g_clear_object (&self->context);
  g_clear_object (&self->device);

  G_OBJECT_CLASS (ccl_queue_parent_class)->finalize (object);
}

static void
ccl_queue_class_init (CCLQueueClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_queue_finalize;
  klass->kind = CCL_QUEUE;
  klass->name = "Queue";
  klass->retain = retain_handle;
  klass->release = release_handle;
  klass->context_kind = CCL_INFO_QUEUE;
  klass->context_param = CL_QUEUE_CONTEXT;
  klass->expose = expose;
}

static void
ccl_queue_init (CCLQueue *self)
{
  self->flags = CCL_QUEUE_UNPREPARED;
  self->events = g_ptr_array_new ();
  self->spares = g_ptr_array_new_with_free_func (ccl_wrapper_drop);
}

/**
 * ccl_queue_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the queue
 */
CCLQueue *
ccl_queue_new_wrap (cl_command_queue handle)
{
  CCLWrapper *self = ccl_wrapper_adopt (CCL_TYPE_QUEUE, handle);

  if (self != NULL)
    expose (self);
  return (CCLQueue *) self;
}

/**
 * ccl_queue_destroy: (skip)
 * @queue: (transfer full) (nullable): a queue
 *
 * Drops a reference to @queue. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_queue_destroy (CCLQueue *queue)
{
  ccl_wrapper_drop (queue);
}

static void
set_prepared (CCLQueue *self, gboolean profiles)
{
  if (profiles)
    g_atomic_int_or (&self->flags, CCL_QUEUE_PROFILES);
  if (ccl_trace_now () != 0 || ccl_debug_has (CCL_DEBUG_WAITS))
    g_atomic_int_or (&self->flags, CCL_QUEUE_OBSERVED);
  g_atomic_int_and (&self->flags, ~CCL_QUEUE_UNPREPARED);
}

static cl_command_queue_properties
find_bits (const cl_queue_properties *props)
{
  cl_command_queue_properties bits = 0;

  for (; props != NULL && props[0] != 0; props += 2)
    if (props[0] == CL_QUEUE_PROPERTIES)
      bits = props[1];
  return bits;
}

/* Whether the bit field that OpenCL 1.x takes can say all that @props says. */
static gboolean
fits_bit_field (const cl_queue_properties *props)
{
  gboolean others = (find_bits (props) & ~HOST_PROPERTIES) != 0;

  for (; props != NULL && props[0] != 0; props += 2)
    others |= props[0] != CL_QUEUE_PROPERTIES;
  return !others;
}

static cl_command_queue_properties
to_bit_field (const cl_queue_properties *props)
{
  if (!fits_bit_field (props))
    g_warning ("Queue properties that need OpenCL 2.0 are ignored on this platform");
  return find_bits (props) & HOST_PROPERTIES;
}

/**
 * ccl_queue_new_full: (skip)
 * @ctx: a context
 * @device: (nullable): a device of @ctx, or %NULL for its first
 * @props: (nullable): keys and values, ended by 0
 * @err: return location for an error
 *
 * Makes a queue. Below OpenCL 2.0 only the out-of-order and profiling bits count; anything else is
 * dropped with a warning. From 2.0 on, asking for an on-device queue fails with
 * %CCL_ERROR_UNSUPPORTED_OCL if @device has none. So does asking for more than those two bits if
 * the ICD loader is older than 2.0.
 *
 * Prefer ccl_queue_new(), unless you need a property that is not one of its bits.
 *
 * Returns: (transfer full): the queue, or %NULL on error
 */
CCLQueue *
ccl_queue_new_full (CCLContext *ctx, CCLDevice *device, const cl_queue_properties *props,
                    GError **err)
{
  cl_uint version = ccl_context_get_opencl_version (ctx, err);
  if (version == 0)
    return NULL;

  if (device == NULL)
    device = ccl_context_get_device (ctx, 0, err);
  g_return_val_if_fail (CCL_IS_DEVICE (device), NULL);

  gboolean on_device = version >= 200 && ccl_queue_props_are_on_device (props);
  if (on_device && !ccl_device_require (device, CCL_FEATURE_DEVICE_QUEUES, err))
    return NULL;
  if (version >= 200 && !fits_bit_field (props)
      && !ccl_check_version (version, 200, N_ ("queue properties"), err))
    return NULL;

  gboolean profiles = (find_bits (props) & CL_QUEUE_PROFILING_ENABLE) != 0;
  g_autofree cl_queue_properties *amended = on_device ? NULL : ccl_trace_amend_properties (props);
  if (amended != NULL)
    props = amended;

  cl_int status;
  cl_command_queue handle = ccl_can_use_version (version, 200)
                                ? CCL_CREATE (&status, clCreateCommandQueueWithProperties,
                                              ccl_handle (ctx), ccl_handle (device), props)
                                : CCL_CREATE (&status, clCreateCommandQueue, ccl_handle (ctx),
                                              ccl_handle (device), to_bit_field (props));

  if (!ccl_check_status (status, err, _ ("Cannot create a queue on device '%s'"),
                         ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL)))
    return NULL;

  /* Asked again for the default on-device queue, a driver retains the one that it has. */
  CCLQueue *self = on_device ? ccl_wrapper_obtain (CCL_TYPE_QUEUE, handle)
                             : ccl_wrapper_adopt (CCL_TYPE_QUEUE, handle);
  if (on_device)
    {
      clReleaseCommandQueue (handle);
      g_atomic_int_or (&self->flags, CCL_QUEUE_FOR_KERNELS);
    }

  ccl_publish (&self->context, g_object_ref (ctx), g_object_unref);
  ccl_publish (&self->device, g_object_ref (device), g_object_unref);
  if (!on_device)
    ccl_trace_add_queue (self);
  g_atomic_pointer_set (&self->parent.context, ccl_handle (ctx));
  g_atomic_int_set (&self->never_waits, !on_device);
  set_prepared (self, profiles);
  return self;
}

/**
 * ccl_queue_new:
 * @ctx: a context
 * @device: (nullable): a device of @ctx, or %NULL for its first
 * @props: `CL_QUEUE_*` bits, such as `CL_QUEUE_PROFILING_ENABLE`
 * @err: return location for an error
 *
 * Makes a queue.
 *
 * Returns: (transfer full): the queue, or %NULL on error
 */
CCLQueue *
ccl_queue_new (CCLContext *ctx, CCLDevice *device, cl_command_queue_properties props, GError **err)
{
  const cl_queue_properties list[] = { CL_QUEUE_PROPERTIES, props, 0 };

  return ccl_queue_new_full (ctx, device, list, err);
}

CCLQueue *
ccl_queue_new_internal (cl_context context, cl_device_id device, cl_int *status)
{
  cl_command_queue handle = CCL_CREATE (status, clCreateCommandQueue, context, device, 0);
  if (*status != CL_SUCCESS)
    return NULL;

  CCLQueue *self = ccl_wrapper_new_unregistered (CCL_TYPE_QUEUE, handle);

  self->parent.context = context;
  self->flags = 0;
  self->never_waits = TRUE;
  return self;
}

CCLQueue *
ccl_queue_new_internal_for (CCLContext *ctx)
{
  cl_uint n_devices;
  const cl_device_id *ids = ccl_dev_container_list (ctx, &n_devices, NULL);
  cl_int status;

  return ids != NULL ? ccl_queue_new_internal (ccl_handle (ctx), ids[0], &status) : NULL;
}

/* Gives the wrapper in @slot, filling it first with the queue's answer to @param. */
static gpointer
get_related (CCLQueue *self, gpointer slot, cl_uint param, GType (*get_type) (void), GError **err)
{
  gpointer related = g_atomic_pointer_get ((gpointer *) slot);
  if (related != NULL)
    return related;

  gpointer handle = ccl_queue_get_info_scalar (self, param, gpointer, err);
  return handle != NULL
             ? ccl_publish (slot, ccl_wrapper_obtain (get_type (), handle), g_object_unref)
             : NULL;
}

/**
 * ccl_queue_get_context:
 * @queue: a queue
 * @err: return location for an error
 *
 * Gives the context of @queue.
 *
 * Returns: (transfer none): the context, or %NULL on error
 */
CCLContext *
ccl_queue_get_context (CCLQueue *queue, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (ccl_is_kind (queue, CCL_QUEUE), NULL);

  return get_related (queue, &queue->context, CL_QUEUE_CONTEXT, ccl_context_get_type, err);
}

/**
 * ccl_queue_get_device:
 * @queue: a queue
 * @err: return location for an error
 *
 * Gives the device of @queue.
 *
 * Returns: (transfer none): the device, or %NULL on error
 */
CCLDevice *
ccl_queue_get_device (CCLQueue *queue, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (ccl_is_kind (queue, CCL_QUEUE), NULL);

  return get_related (queue, &queue->device, CL_QUEUE_DEVICE, ccl_device_get_type, err);
}

CCLDevice *
ccl_queue_ref_device (CCLQueue *self, GError **err)
{
  CCLDevice *device = g_atomic_pointer_get (&self->device);
  if (device != NULL)
    return g_object_ref (device);

  gpointer handle = ccl_queue_get_info_scalar (self, CL_QUEUE_DEVICE, gpointer, err);
  return handle != NULL ? ccl_wrapper_obtain (CCL_TYPE_DEVICE, handle) : NULL;
}

gboolean
ccl_queue_is_in_order (CCLQueue *self)
{
  const CCLWrapperInfo *props = ccl_queue_get_info (self, CL_QUEUE_PROPERTIES, NULL);

  return props != NULL
         && !(*(cl_command_queue_properties *) props->value
              & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/**
 * ccl_queue_flush:
 * @queue: a queue
 * @err: return location for an error
 *
 * Sends the commands enqueued so far to the device.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_queue_flush (CCLQueue *queue, GError **err)
{
  if (!ccl_queue_check (queue, err))
    return CL_FALSE;

  cl_int status = ccl_flush (ccl_handle (queue), ccl_queue_get_traits (queue));
  return ccl_check_status (status, err, _ ("Cannot flush the queue"));
}

/**
 * ccl_queue_finish:
 * @queue: a queue
 * @err: return location for an error
 *
 * Blocks until the commands enqueued so far have completed.
 *
 * It waits even if @err is already set, so that the memory they use can then be freed. The first
 * error is kept.
 *
 * Returns: whether there is no error
 */
cl_bool
ccl_queue_finish (CCLQueue *queue, GError **err)
{
  if (ccl_failed (err) && queue == NULL)
    return CL_FALSE;
  if (!ccl_queue_check (queue, ccl_failed (err) ? NULL : err))
    return CL_FALSE;

  gint64 began = g_atomic_pointer_get (&queue->trace) != NULL ? ccl_trace_now () : 0;
  cl_int status = ccl_finish (ccl_handle (queue), ccl_queue_get_traits (queue));

  ccl_trace_add_wait (began, "a queue");
  ccl_trace_flush_queue (queue);
  if (!ccl_check_status (status, err, _ ("Cannot finish the queue")))
    ccl_blame_kernel (status, NULL, 0, err);
  return status == CL_SUCCESS && !ccl_failed (err);
}

/**
 * ccl_queue_new_default:
 * @err: return location for an error
 *
 * Makes an in-order queue, in a context of its own, on the best available device or the one that
 * `CCL_DEVICE` names. See ccl_device_new_matching(). For one that profiles, use
 * ccl_queue_new_default_full().
 *
 * Returns: (transfer full): the queue, or %NULL on error
 */
CCLQueue *
ccl_queue_new_default (GError **err)
{
  return ccl_queue_new_default_full (0, err);
}

/**
 * ccl_queue_new_default_full:
 * @props: `CL_QUEUE_*` flags, such as `CL_QUEUE_PROFILING_ENABLE`
 * @err: return location for an error
 *
 * Like ccl_queue_new_default(), with properties.
 *
 * Returns: (transfer full): the queue, or %NULL on error
 *
 * Since: 3.1
 */
CCLQueue *
ccl_queue_new_default_full (cl_command_queue_properties props, GError **err)
{
  g_autoptr (CCLDevice) device = ccl_device_new_matching (NULL, err);
  g_autoptr (CCLContext) ctx =
      device != NULL ? ccl_context_new_from_devices (1, &device, err) : NULL;

  return ctx != NULL ? ccl_queue_new (ctx, device, props, err) : NULL;
}

gboolean
ccl_queue_query_flags (CCLQueue *self, GError **err)
{
  if (ccl_queue_get_device (self, err) == NULL || ccl_wrapper_get_context (self, err) == NULL)
    return FALSE;

  const CCLWrapperInfo *props = ccl_queue_get_info (self, CL_QUEUE_PROPERTIES, err);
  if (props == NULL)
    return FALSE;

  set_prepared (self,
                (*(cl_command_queue_properties *) props->value & CL_QUEUE_PROFILING_ENABLE) != 0);
  return TRUE;
}
