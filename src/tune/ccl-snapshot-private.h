/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Copies, on the device, of all the memory that a launch's arguments let it change. */

#pragma once

#include <coracle/ccl-types.h>

typedef struct CCLSnapshot CCLSnapshot;

/* It borrows @queue, which must be in order, and the wrappers in @objects, which may be NULL. */
CCLSnapshot *ccl_snapshot_new (CCLQueue *queue, GPtrArray *objects, GError **err);

/* Puts the contents back, and waits for that. It does so even if @err is set. */
gboolean ccl_snapshot_restore (CCLSnapshot *self, GError **err);

void ccl_snapshot_free (CCLSnapshot *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSnapshot, ccl_snapshot_free)
