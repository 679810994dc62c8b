/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Reads a file or pipe of at most @limit bytes. A NUL follows the data. Fails in G_FILE_ERROR. */
GBytes *ccl_file_read (const char *path, gsize limit, GError **err);

/* Replaces a regular file atomically, through links; a read-only one is refused. A pipe or device
 * is just written, and so is a descriptor such as /dev/stdout, at its current position. Fails in
 * G_FILE_ERROR. */
gboolean ccl_file_write (const char *path, const void *data, gsize size, GError **err);
