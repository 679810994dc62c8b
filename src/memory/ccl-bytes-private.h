/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Room for a copy of device memory, which may be more than the host has. NULL only on error. */
gpointer ccl_allocate_to_read (size_t size, GError **err);
