/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-poison-private.h"

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-image.h>
#include <coracle/ccl-svm.h>

#include "memory/ccl-transfer-private.h"

/* A fill would convert its colour to the image's format, and the host may not be allowed to write.
 * So the bytes come from a new buffer, which has poison itself. */
static void
poison_image (CCLContext *ctx, CCLImage *image, CCLQueue *queue)
{
  size_t region[3];
  size_t size = ccl_image_measure (image, region, NULL);
  g_autoptr (CCLBuffer) bytes =
      size > 0 ? ccl_buffer_new (ctx, CL_MEM_READ_WRITE, size, NULL, NULL) : NULL;

  if (bytes != NULL)
    ccl_buffer_enqueue_copy_to_image (bytes, image, queue, 0, (size_t[3]){ 0 }, region, NULL, NULL);
}

/* The command is over before anyone else has the memory, so its usage need not know. */
static void
poison_plain (CCLWrapper *memory, CCLQueue *queue)
{
  g_auto (CCLCommand) command = ccl_command_new (queue, NULL, NULL);
  const guint8 byte = CCL_POISON;

  if (!ccl_command_begin (&command, NULL))
    return;

  cl_int status =
      memory->kind == CCL_SVM
          ? clEnqueueSVMMemFill (ccl_handle (queue), ccl_handle (memory), &byte, 1,
                                 ccl_svm_get_size ((CCLSvm *) memory),
                                 CCL_COMMAND_EVENTS (&command))
          : clEnqueueFillBuffer (ccl_handle (queue), ccl_handle (memory), &byte, 1, 0,
                                 ccl_memobj_size (memory), CCL_COMMAND_EVENTS (&command));

  if (status == CL_SUCCESS)
    ccl_command_submitted (&command);
}

gpointer
ccl_poison (CCLContext *ctx, gpointer memory)
{
  if (memory == NULL || !ccl_debug_has (CCL_DEBUG_POISON) || ccl_debug_is_in_callback ()
      || ccl_get_opencl_version (ctx, NULL) < 120)
    return memory;

  CCL_HANDLES_ERRORS (NULL);
  g_autoptr (CCLQueue) queue = ccl_queue_new_internal_for (ctx);

  if (queue == NULL)
    return memory;

  if (ccl_is_kind (memory, CCL_IMAGE))
    poison_image (ctx, memory, queue);
  else
    poison_plain (memory, queue);
  clFinish (ccl_handle (queue));
  return memory;
}
