/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-memobj.h"

G_BEGIN_DECLS

#define CCL_TYPE_PIPE (ccl_pipe_get_type ())
#define CCL_PIPE(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_PIPE, CCLPipe))
#define CCL_IS_PIPE(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_PIPE))

CCL_EXPORT GType ccl_pipe_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLPipe *ccl_pipe_new (CCLContext *ctx, cl_mem_flags flags, cl_uint packet_size,
                                  cl_uint max_packets, GError **err);
CCL_EXPORT CCLPipe *ccl_pipe_new_wrap (cl_mem handle);
CCL_EXPORT void ccl_pipe_destroy (CCLPipe *pipe);
CCL_EXPORT CCLWrapperInfo *ccl_pipe_get_info (CCLPipe *pipe, cl_uint param, GError **err);

/**
 * ccl_pipe_get_info_scalar:
 * @pipe: a pipe
 * @param: the `CL_PIPE_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetPipeInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_pipe_get_info_scalar(pipe, param, T, err)                                              \
  (*(T *) CCL_INFO_VALUE_ (pipe, NULL, param, T, CCL_INFO_PIPE, err))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLPipe, ccl_pipe_destroy)

G_END_DECLS
