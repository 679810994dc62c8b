/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-platform.h"

G_BEGIN_DECLS

#define CCL_TYPE_PLATFORMS (ccl_platforms_get_type ())
#define CCL_PLATFORMS(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_PLATFORMS, CCLPlatforms))
#define CCL_IS_PLATFORMS(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_PLATFORMS))

CCL_EXPORT GType ccl_platforms_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLPlatforms *ccl_platforms_new (GError **err);
CCL_EXPORT void ccl_platforms_destroy (CCLPlatforms *platforms);
CCL_EXPORT cl_uint ccl_platforms_count (CCLPlatforms *platforms);
CCL_EXPORT CCLPlatform *ccl_platforms_get (CCLPlatforms *platforms, cl_uint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLPlatforms, ccl_platforms_destroy)

G_END_DECLS
