/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The commands on shared virtual memory. Drivers take bare addresses, so bounds are checked here. */

#include "memory/ccl-memobj-private.h"
#include "memory/ccl-svm-private.h"

/* Begins a command that uses a range of @svm, and gives the range's address; NULL on error. */
static char *
begin (CCLCommand *command, CCLSvm *svm, size_t offset, size_t size, GError **err)
{
  return ccl_svm_check_queue (svm, command->queue, err)
                 && ccl_svm_check_range (svm, offset, size, err)
                 && ccl_command_begin_with (command, err, CCL_TYPE_SVM, svm)
             ? (char *) ccl_handle (svm) + offset
             : NULL;
}

static CCLEvent *
copy (CCLCommand *command, cl_bool blocking, void *to, const void *from, size_t size, GError **err)
{
  guintptr distance = MAX ((guintptr) to, (guintptr) from) - MIN ((guintptr) to, (guintptr) from);
  cl_int status = to == NULL || from == NULL ? CL_INVALID_VALUE
                  : distance < size          ? CL_MEM_COPY_OVERLAP
                                    : clEnqueueSVMMemcpy (ccl_handle (command->queue), blocking, to,
                                                          from, size, CCL_COMMAND_EVENTS (command));

  command->n_bytes = size;
  command->blocks = blocking;
  ccl_command_end (command, status, err, _ ("Cannot copy %zu bytes of shared virtual memory"),
                   size);
  return command->event;
}

/**
 * ccl_svm_enqueue_map:
 * @svm: shared virtual memory
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @map_flags: `CL_MAP_*` flags
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @event_out: (out) (optional) (transfer none): the event, owned by @queue
 * @err: return location for an error
 *
 * Lets the host touch a part of @svm, as `clEnqueueSVMMap()` does.
 *
 * Returns: (type guintptr) (transfer none): the address, to give to ccl_svm_enqueue_unmap(), or
 *   %NULL on error
 */
void *
ccl_svm_enqueue_map (CCLSvm *svm, CCLQueue *queue, cl_bool blocking, cl_map_flags map_flags,
                     size_t offset, size_t size, CCLEventWaitList *wait, CCLEvent **event_out,
                     GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  char *address = begin (&command, svm, offset, size, err);

  if (address == NULL)
    return ccl_map_result (&command, NULL, event_out);

  cl_int status = clEnqueueSVMMap (ccl_handle (queue), blocking, map_flags, address, size,
                                   CCL_COMMAND_EVENTS (&command));
  command.n_bytes = size;
  command.blocks = blocking;
  ccl_command_end (&command, status, err,
                   _ ("Cannot map %zu bytes at offset %zu of shared virtual memory"), size, offset);
  return ccl_map_result (&command, address, event_out);
}

/**
 * ccl_svm_enqueue_unmap:
 * @svm: shared virtual memory
 * @queue: a queue
 * @mapped_ptr: what mapping gave
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Ends a mapping, as `clEnqueueSVMUnmap()` does.
 *
 * It unmaps even if @err is already set, or an event of @wait has already failed, so that a run of
 * calls leaves nothing mapped. The first error is kept.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_svm_enqueue_unmap (CCLSvm *svm, CCLQueue *queue, void *mapped_ptr, CCLEventWaitList *wait,
                       GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  if (ccl_failed (err) && (svm == NULL || queue == NULL || mapped_ptr == NULL))
    return NULL;

  gboolean wait_failed = ccl_command_drop_failed_waits (&command, err);
  GError **own_err = ccl_failed (err) ? NULL : err;
  size_t offset = (guintptr) mapped_ptr - (guintptr) ccl_svm_get_pointer (svm);
  if (begin (&command, svm, offset, 1, own_err) == NULL)
    return NULL;

  cl_int status = clEnqueueSVMUnmap (ccl_handle (queue), mapped_ptr, CCL_COMMAND_EVENTS (&command));

  ccl_command_end (&command, status, err, _ ("Cannot unmap address %p"), mapped_ptr);
  return wait_failed || ccl_failed (err) ? NULL : command.event;
}

/**
 * ccl_svm_enqueue_read:
 * @svm: shared virtual memory
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Reads from @svm into host memory, with `clEnqueueSVMMemcpy()`.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_svm_enqueue_read (CCLSvm *svm, CCLQueue *queue, cl_bool blocking, size_t offset, size_t size,
                      void *ptr, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  const char *from = begin (&command, svm, offset, size, err);

  return from != NULL ? copy (&command, blocking, ptr, from, size, err) : NULL;
}

/**
 * ccl_svm_enqueue_write:
 * @svm: shared virtual memory
 * @queue: a queue
 * @blocking: whether to return only when the command is done
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @ptr: host memory
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Writes host memory into @svm, with `clEnqueueSVMMemcpy()`.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_svm_enqueue_write (CCLSvm *svm, CCLQueue *queue, cl_bool blocking, size_t offset, size_t size,
                       const void *ptr, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  char *to = begin (&command, svm, offset, size, err);

  return to != NULL ? copy (&command, blocking, to, ptr, size, err) : NULL;
}

/**
 * ccl_svm_enqueue_copy:
 * @src: the source
 * @dst: the destination
 * @queue: a queue
 * @src_offset: where to start in @src, in bytes
 * @dst_offset: where to start in @dst, in bytes
 * @size: the size in bytes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Copies within shared virtual memory, with `clEnqueueSVMMemcpy()`. The ranges must not overlap.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_svm_enqueue_copy (CCLSvm *src, CCLSvm *dst, CCLQueue *queue, size_t src_offset,
                      size_t dst_offset, size_t size, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  const char *from = begin (&command, src, src_offset, size, err);
  char *to = from != NULL ? begin (&command, dst, dst_offset, size, err) : NULL;

  return to != NULL ? copy (&command, CL_FALSE, to, from, size, err) : NULL;
}

/**
 * ccl_svm_enqueue_fill:
 * @svm: shared virtual memory
 * @queue: a queue
 * @pattern: (array length=pattern_size) (element-type guint8): the bytes to repeat
 * @pattern_size: their number, a power of two up to 128
 * @offset: where to start, in bytes
 * @size: the size in bytes
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Fills a part of @svm with a pattern, as `clEnqueueSVMMemFill()` does. The address and @size must
 * be multiples of @pattern_size.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_svm_enqueue_fill (CCLSvm *svm, CCLQueue *queue, const void *pattern, size_t pattern_size,
                      size_t offset, size_t size, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  char *address = begin (&command, svm, offset, size, err);

  if (address == NULL)
    return NULL;

  cl_int status = pattern == NULL || pattern_size == 0
                      ? CL_INVALID_VALUE
                      : clEnqueueSVMMemFill (ccl_handle (queue), address, pattern, pattern_size,
                                             size, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = size;
  ccl_command_end (
      &command, status, err,
      _ ("Cannot fill %zu bytes at offset %zu of shared virtual memory with a pattern of %zu"),
      size, offset, pattern_size);
  return command.event;
}

/**
 * ccl_svm_enqueue_migrate:
 * @svms: (array length=n_svms): allocations, or regions of them
 * @n_svms: their number
 * @queue: a queue
 * @flags: `CL_MIGRATE_MEM_OBJECT_*` flags
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Moves shared virtual memory to the device of @queue, as `clEnqueueSVMMigrateMem()` does. Needs
 * OpenCL 2.1.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_svm_enqueue_migrate (CCLSvm *const *svms, cl_uint n_svms, CCLQueue *queue,
                         cl_mem_migration_flags flags, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);
  CCLDevice *device = ccl_queue_get_device (queue, err);

  if (device == NULL || !ccl_device_require (device, CCL_FEATURE_SVM_MIGRATION, err))
    return NULL;
  g_return_val_if_fail (svms != NULL && n_svms > 0, NULL);

  g_autofree const void **addresses = ccl_handles (svms, n_svms);
  g_autofree size_t *sizes = g_new (size_t, n_svms);
  for (cl_uint i = 0; i < n_svms; i++)
    {
      if (begin (&command, svms[i], 0, ccl_svm_get_size (svms[i]), err) == NULL)
        return NULL;
      sizes[i] = svms[i]->size;
    }

  cl_int status = clEnqueueSVMMigrateMem (ccl_handle (queue), n_svms, addresses, sizes, flags,
                                          CCL_COMMAND_EVENTS (&command));
  ccl_command_end (&command, status, err, _ ("Cannot migrate %u ranges of shared virtual memory"),
                   n_svms);
  return command.event;
}

/**
 * ccl_svm_enqueue_free:
 * @svm: shared virtual memory
 * @queue: a queue
 * @wait: (type gpointer) (nullable): a wait list, which the call consumes
 * @err: return location for an error
 *
 * Frees the memory as a command, as `clEnqueueSVMFree()` does. Commands that still use it must come
 * earlier on an in-order @queue, or be in @wait.
 *
 * From now on, any use of @svm or of its regions fails with %CCL_ERROR_ARGS. The caller keeps the
 * reference, and dropping it no longer blocks. Only what ccl_svm_new() gave can be freed.
 *
 * Returns: (transfer none): the command's event, owned by @queue, or %NULL on error
 */
CCLEvent *
ccl_svm_enqueue_free (CCLSvm *svm, CCLQueue *queue, CCLEventWaitList *wait, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new_with_event (queue, wait);

  if (begin (&command, svm, 0, ccl_svm_get_size (svm), err) == NULL)
    return NULL;
  if (!svm->allocated || !g_atomic_int_compare_and_exchange (&svm->freed, FALSE, TRUE))
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot free shared virtual memory that is not a whole allocation"));
      return NULL;
    }

  void *address = ccl_handle (svm);
  cl_int status =
      clEnqueueSVMFree (ccl_handle (queue), 1, &address, NULL, NULL, CCL_COMMAND_EVENTS (&command));

  g_atomic_int_set (&svm->freed, status == CL_SUCCESS);
  ccl_command_end (&command, status, err, _ ("Cannot free %zu bytes of shared virtual memory"),
                   svm->size);
  return command.event;
}
