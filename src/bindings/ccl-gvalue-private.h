/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-gvalue.h>

/* A binding can make a range of its own, so a wrong one is an error and not misuse. */
gboolean ccl_range_check_dims (guint dims, GError **err);
