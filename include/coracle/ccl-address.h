/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Host memory by its address, for bindings that would otherwise copy it. */

#pragma once

#include <gio/gio.h>

#include "ccl-types.h"

G_BEGIN_DECLS

CCL_AVAILABLE_IN_3_1 gboolean ccl_read_to_address (GObject *source, CCLQueue *queue, size_t offset,
                                                   void *address, size_t size, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_write_from_address (GObject *target, CCLQueue *queue,
                                                      size_t offset, const void *address,
                                                      size_t size, GError **err);
CCL_AVAILABLE_IN_3_1 GCancellable *ccl_memobj_watch_release (CCLMemObj *mem, GError **err);

G_END_DECLS
