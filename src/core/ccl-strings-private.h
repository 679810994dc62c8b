/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

/* strcmp() for sorting: @a and @b point to the strings' pointers. */
int ccl_compare_strings (gconstpointer a, gconstpointer b);

/* "64 x 64", for a message. */
char *ccl_format_sizes (guint dims, const size_t *sizes);
