/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-buffer.h"

G_BEGIN_DECLS

typedef struct ccl_buffer_pool CCLBufferPool;

#define CCL_TYPE_BUFFER_POOL (ccl_buffer_pool_get_type ())
#define CCL_BUFFER_POOL(obj)                                                                       \
  (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_BUFFER_POOL, CCLBufferPool))
#define CCL_IS_BUFFER_POOL(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_BUFFER_POOL))

CCL_EXPORT GType ccl_buffer_pool_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLBufferPool *ccl_buffer_pool_new (CCLContext *ctx, size_t limit, GError **err);
CCL_EXPORT void ccl_buffer_pool_destroy (CCLBufferPool *pool);
CCL_EXPORT CCLBuffer *ccl_buffer_pool_acquire (CCLBufferPool *pool, CCLQueue *queue, size_t size,
                                               GError **err);
CCL_EXPORT size_t ccl_buffer_pool_get_size (CCLBufferPool *pool);
CCL_EXPORT void ccl_buffer_pool_trim (CCLBufferPool *pool, size_t keep);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLBufferPool, ccl_buffer_pool_destroy)

G_END_DECLS
