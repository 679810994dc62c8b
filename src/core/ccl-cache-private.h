/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The disk cache: a folder of files that any number of processes share. Nothing here fails; a cache
 * that cannot be used is only slower. Its entries are programs and tuning files. */

#pragma once

#include <glib.h>

#define CCL_CACHE_MAX_SIZE ((guint64) 512 << 20)

/* The folder, which need not exist yet; NULL if there is to be no cache. */
char *ccl_cache_dup_folder (void);

/* The name for the program whose key has the SHA-256 @hash. No file of the user's has such a name. */
char *ccl_cache_name_program (const char *hash);

/* NULL if there is no such entry. The caller must check the contents. */
GBytes *ccl_cache_read (const char *name);

/* Stores an entry, and trims the cache. */
void ccl_cache_write (const char *name, GBytes *contents);

/* Removes the entries used longest ago, until the rest fit in @limit bytes. It leaves alone any
 * file that is not an entry. */
void ccl_cache_trim (const char *folder, guint64 limit);
