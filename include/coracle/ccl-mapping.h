/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-types.h"

G_BEGIN_DECLS

typedef struct ccl_mapping CCLMapping;

#define CCL_TYPE_MAPPING (ccl_mapping_get_type ())
#define CCL_MAPPING(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_MAPPING, CCLMapping))
#define CCL_IS_MAPPING(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_MAPPING))

CCL_AVAILABLE_IN_3_1 GType ccl_mapping_get_type (void) G_GNUC_CONST;

CCL_AVAILABLE_IN_3_1 void *ccl_mapping_get_data (CCLMapping *mapping, size_t *size_out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLMapping, g_object_unref)

G_END_DECLS
