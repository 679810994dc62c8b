/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-pinned.h>

/* Whether @data points into a CCLPinned. */
gboolean ccl_is_pinned (gconstpointer data);
