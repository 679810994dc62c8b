/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-types.h"

G_BEGIN_DECLS

typedef struct ccl_pinned CCLPinned;

#define CCL_TYPE_PINNED (ccl_pinned_get_type ())
#define CCL_PINNED(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_PINNED, CCLPinned))
#define CCL_IS_PINNED(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_PINNED))

CCL_EXPORT GType ccl_pinned_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLPinned *ccl_pinned_new (CCLContext *ctx, size_t size, GError **err);
CCL_EXPORT void ccl_pinned_destroy (CCLPinned *pinned);
CCL_EXPORT void *ccl_pinned_get_data (CCLPinned *pinned, size_t *size_out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLPinned, ccl_pinned_destroy)

G_END_DECLS
