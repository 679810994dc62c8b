/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

/* Reads a file or pipe of at most @limit bytes. A NUL follows the data. Fails in G_FILE_ERROR. */
GBytes *ccl_file_read (const char *path, gsize limit, GError **err);

/* Returns the limit for a file that begins with the @size bytes at @start. */
typedef gsize (*CCLFileLimitFunc) (const char *start, gsize size, gpointer data);

/* Like ccl_file_read(), where the limit depends on the kind of file. */
GBytes *ccl_file_read_with (const char *path, CCLFileLimitFunc choose, gpointer data, GError **err);

/* Replaces a regular file atomically, through links; a read-only one is refused. A pipe or device
 * is just written, and so is a descriptor such as /dev/stdout, at its current position. Fails in
 * G_FILE_ERROR. */
gboolean ccl_file_write (const char *path, const void *data, gsize size, GError **err);

/* Waits until no other process has locked @folder, and returns FALSE if that takes longer than
 * @patience. Close the descriptor *@lock_out to unlock; it is -1 if there is no lock, as on a system
 * that has none. */
gboolean ccl_file_lock_folder (const char *folder, GTimeSpan patience, int *lock_out);

/* The same, for reading the file @path and writing it back without losing another's change. */
gboolean ccl_file_lock (const char *path, int *lock_out, GError **err);
