/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Filling and copying parts of buffers, without the event that the `enqueue` functions leave. */

#include "array/ccl-array-private.h"

#include "memory/ccl-memobj-private.h"

gboolean
ccl_submit_zeros (CCLQueue *queue, CCLBuffer *buffer, size_t offset, size_t size, GError **err)
{
  static const cl_ulong zero;
  g_auto (CCLCommand) command = ccl_command_new (queue, NULL, NULL);

  if (size == 0)
    return TRUE;
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, buffer))
    return FALSE;

  /* Drivers are slow with a short pattern, and it must divide the offset and the size. */
  size_t pattern_size = sizeof zero;
  while ((offset | size) % pattern_size != 0)
    pattern_size /= 2;

  cl_int status = clEnqueueFillBuffer (ccl_handle (queue), ccl_handle (buffer), &zero, pattern_size,
                                       offset, size, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = size;
  return ccl_command_end (&command, status, err, _ ("Cannot clear %zu bytes of an array"), size);
}

gboolean
ccl_submit_copy (CCLQueue *queue, CCLBuffer *from, size_t from_offset, CCLBuffer *to,
                 size_t to_offset, size_t size, GError **err)
{
  g_auto (CCLCommand) command = ccl_command_new (queue, NULL, NULL);

  if (size == 0)
    return TRUE;
  if (!ccl_command_begin_with (&command, err, CCL_TYPE_MEMOBJ, from, to))
    return FALSE;

  cl_int status = clEnqueueCopyBuffer (ccl_handle (queue), ccl_handle (from), ccl_handle (to),
                                       from_offset, to_offset, size, CCL_COMMAND_EVENTS (&command));
  command.n_bytes = size;
  return ccl_command_end (&command, status, err, _ ("Cannot copy %zu bytes to an array"), size);
}
