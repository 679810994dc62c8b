/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-memobj-private.h"

#include "device/ccl-traits-private.h"
#include "memory/ccl-allocation-private.h"

/**
 * CCLMemObj:
 *
 * A `cl_mem`: the base class of buffers and images. It does not hold its context's wrapper.
 *
 * Start with a subclass: #CCLBuffer, #CCLImage or #CCLPipe. ccl_memobj_get_info_scalar() tells the
 * size and flags of any of them.
 */

G_DEFINE_ABSTRACT_TYPE (CCLMemObj, ccl_memobj, CCL_TYPE_WRAPPER)

CCL_DEFINE_HANDLE_FUNCS (MemObject)

static gboolean
check_query (CCLWrapper *self, CCLWrapper *second G_GNUC_UNUSED, CCLInfo kind, GError **err)
{
  return kind == CCL_INFO_PIPE
         && ccl_memobj_get_info_scalar (self, CL_MEM_TYPE, cl_mem_object_type, err)
                == CL_MEM_OBJECT_PIPE;
}

static void
expose (CCLWrapper *self)
{
  CCLUsage *usage = ((CCLMemory *) self)->usage;

  if (usage != NULL)
    ccl_usage_expose (usage);
}

static void
ccl_memobj_finalize (GObject *object)
{
  CCLMemObj *self = (CCLMemObj *) object;

  ccl_wrapper_release (self);
  g_clear_pointer (&self->memory.usage, ccl_usage_unref);
  g_clear_pointer (&self->allocation, ccl_allocation_remove_owner);

  G_OBJECT_CLASS (ccl_memobj_parent_class)->finalize (object);
}

static void
ccl_memobj_class_init (CCLMemObjClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_memobj_finalize;
  klass->expose = expose;
  klass->retain = retain_handle;
  klass->release = release_handle;
  klass->context_kind = CCL_INFO_MEMOBJ;
  klass->context_param = CL_MEM_CONTEXT;
  klass->check_query = check_query;
}

static void
ccl_memobj_init (CCLMemObj *self G_GNUC_UNUSED)
{
}

/**
 * ccl_memobj_get_opencl_version:
 * @mem: a buffer or image
 * @err: return location for an error
 *
 * Gives the OpenCL version of the platform of @mem.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_memobj_get_opencl_version (CCLMemObj *mem, GError **err)
{
  return ccl_get_opencl_version (mem, err);
}

gboolean
ccl_memobj_submit_unmap (CCLMemObj *mem, CCLCommand *command, void *address, GError **err)
{
  if (!ccl_command_begin_with (command, ccl_failed (err) ? NULL : err, CCL_TYPE_MEMOBJ, mem))
    return FALSE;

  cl_int status = clEnqueueUnmapMemObject (ccl_handle (command->queue), ccl_handle (mem), address,
                                           CCL_COMMAND_EVENTS (command));

  return ccl_command_end (command, status, err, _ ("Cannot unmap address %p"), address);
}

/**
 * ccl_memobj_enqueue_unmap:
 * @mem: a buffer or image
 * @queue: a queue
 * @mapped_ptr: what mapping gave
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Ends a mapping, as `clEnqueueUnmapMemObject()` does.
 *
 * It unmaps even if @err is already set, or an event of @wait has already failed, so that a run of
 * calls leaves nothing mapped. The first error is kept.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_memobj_enqueue_unmap (CCLMemObj *mem, CCLQueue *queue, void *mapped_ptr, CCLEventWaitList *wait,
                          GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  if (ccl_failed (err) && (mem == NULL || queue == NULL || mapped_ptr == NULL))
    return NULL;

  gboolean wait_failed = ccl_command_drop_failed_waits (&command, err);

  ccl_memobj_submit_unmap (mem, &command, mapped_ptr, err);
  return wait_failed || ccl_failed (err) ? NULL : command.event;
}

typedef struct
{
  ccl_memobj_destructor_callback func;
  void *data;
} Callback;

/* Takes the Callback @data. */
static void CL_CALLBACK
call_for_debug (cl_mem handle, void *data)
{
  g_autofree Callback *callback = data;
  gboolean was_inside = ccl_debug_set_in_callback (TRUE);

  callback->func (handle, callback->data);
  ccl_debug_set_in_callback (was_inside);
}

/**
 * ccl_memobj_set_destructor_callback: (skip)
 * @mem: a buffer or image
 * @callback: the function
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Has @callback run when the driver frees @mem, which may be after its wrapper is gone. Needs
 * OpenCL 1.1.
 *
 * Returns: whether the call succeeded
 */
cl_bool
ccl_memobj_set_destructor_callback (CCLMemObj *mem, ccl_memobj_destructor_callback callback,
                                    void *data, GError **err)
{
  if (!ccl_require_version (mem, 110, N_ ("destructor callbacks"), err))
    return CL_FALSE;

  Callback *own = callback != NULL && ccl_debug_has (CCL_DEBUG_WAITS | CCL_DEBUG_POISON)
                      ? g_memdup2 (&(Callback){ callback, data }, sizeof (Callback))
                      : NULL;
  cl_int status = clSetMemObjectDestructorCallback (ccl_wrapper_unwrap (&mem->memory.wrapper),
                                                    own != NULL ? call_for_debug : callback,
                                                    own != NULL ? own : data);

  if (status != CL_SUCCESS)
    g_free (own);
  return ccl_check_status (status, err, _ ("Cannot set a memory object's destructor callback"));
}

static void CL_CALLBACK
free_list (cl_event event G_GNUC_UNUSED, cl_int status G_GNUC_UNUSED, void *list)
{
  g_free (list);
}

/**
 * ccl_memobj_enqueue_migrate:
 * @mems: (array length=n_mems): the buffers and images
 * @n_mems: their number
 * @queue: a queue
 * @flags: `CL_MIGRATE_MEM_OBJECT_*` flags
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Moves memory objects to the device of @queue, as `clEnqueueMigrateMemObjects()` does. Needs
 * OpenCL 1.2.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_memobj_enqueue_migrate (CCLMemObj **mems, cl_uint n_mems, CCLQueue *queue,
                            cl_mem_migration_flags flags, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  if (!ccl_command_begin (&command, err))
    return NULL;
  g_return_val_if_fail (mems != NULL && n_mems > 0, NULL);
  if (!ccl_command_use (&command, CCL_TYPE_MEMOBJ, mems, n_mems, err)
      || !ccl_require_version (mems[0], 120, N_ ("migration"), err))
    return NULL;

  g_autofree cl_mem *handles = ccl_handles (mems, n_mems);
  cl_int status = clEnqueueMigrateMemObjects (ccl_handle (queue), n_mems, handles, flags,
                                              CCL_COMMAND_EVENTS (&command));
  CCLDevice *device = status == CL_SUCCESS ? ccl_queue_get_device (queue, NULL) : NULL;

  if (device != NULL && (ccl_traits_get (device)->flags & CCL_TRAIT_READS_LIST_LATE))
    clSetEventCallback (command.handle, CL_COMPLETE, free_list, g_steal_pointer (&handles));

  ccl_command_end (&command, status, err, _ ("Cannot migrate %u memory objects"), n_mems);
  return command.event;
}
