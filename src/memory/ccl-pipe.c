/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-pipe.h>

#include "device/ccl-feature-private.h"
#include "memory/ccl-memobj-private.h"

/**
 * CCLPipe:
 *
 * A `cl_mem` that passes packets from one kernel to another, first in, first out. The host cannot
 * read or write it.
 *
 * Start with ccl_pipe_new(), and pass the pipe to the ccl_launch() of each kernel.
 */

struct ccl_pipe
{
  CCLMemObj parent;
};

typedef CCLMemObjClass CCLPipeClass;

G_DEFINE_FINAL_TYPE (CCLPipe, ccl_pipe, CCL_TYPE_MEMOBJ)

static void
ccl_pipe_class_init (CCLPipeClass *klass)
{
  klass->kind = CCL_PIPE;
  klass->name = "Pipe";
}

static void
ccl_pipe_init (CCLPipe *self G_GNUC_UNUSED)
{
}

/**
 * ccl_pipe_new:
 * @ctx: a context
 * @flags: `CL_MEM_*` flags, or 0
 * @packet_size: the size of a packet in bytes
 * @max_packets: how many packets it can hold
 * @err: return location for an error
 *
 * Makes a pipe, as `clCreatePipe()` does. Needs OpenCL 2.0 and a device with pipes.
 *
 * Returns: (transfer full): the pipe, or %NULL on error
 */
CCLPipe *
ccl_pipe_new (CCLContext *ctx, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
              GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);

  if (!ccl_context_require (ctx, CCL_FEATURE_PIPES, err))
    return NULL;

  cl_int status;
  cl_mem handle =
      CCL_CREATE (&status, clCreatePipe, ccl_handle (ctx), flags, packet_size, max_packets, NULL);

  if (!ccl_check_status (status, err,
                         _ ("Cannot create a pipe of %u packets of %u bytes with flags 0x%X"),
                         max_packets, packet_size, (guint) flags))
    return NULL;

  return ccl_pipe_new_wrap (handle);
}

/**
 * ccl_pipe_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the pipe
 */
CCLPipe *
ccl_pipe_new_wrap (cl_mem handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_PIPE, handle);
}

/**
 * ccl_pipe_destroy: (skip)
 * @pipe: (transfer full) (nullable): a pipe
 *
 * Drops a reference to @pipe.
 */
void
ccl_pipe_destroy (CCLPipe *pipe)
{
  ccl_wrapper_drop (pipe);
}

/**
 * ccl_pipe_get_info:
 * @pipe: a pipe
 * @param: the `CL_PIPE_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetPipeInfo()`.
 *
 * Returns: (transfer none): the answer, valid as long as @pipe, or %NULL on error
 */
CCLWrapperInfo *
ccl_pipe_get_info (CCLPipe *pipe, cl_uint param, GError **err)
{
  return ccl_wrapper_get_info ((CCLWrapper *) pipe, NULL, param, 0, CCL_INFO_PIPE, CL_FALSE, err);
}
