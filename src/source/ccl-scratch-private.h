/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A private temporary folder with the files that a compiler needs for one program.
 *
 * They exist only while the compiler runs, so a process that exits without freeing its programs
 * leaves nothing behind. A later build of the same program writes them again. */

#pragma once

#include "source/ccl-source-private.h"

typedef struct CCLScratch CCLScratch;

/* The result is open, and makes its folder when that is first needed. */
CCLScratch *ccl_scratch_new (void);
CCLScratch *ccl_scratch_ref (CCLScratch *self);
void ccl_scratch_unref (CCLScratch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLScratch, ccl_scratch_unref)

/* The files exist while there have been more opens than closes. Both accept NULL. */
gboolean ccl_scratch_open (CCLScratch *self, GError **err);
void ccl_scratch_close (CCLScratch *self);

/* Changes the separators in @path to '/', and returns it. Windows takes either, while a compiler may
 * read a backslash as an escape. */
char *ccl_use_slashes (char *path);

/* The next four are for before the first close. */

/* The absolute path of the folder, valid as long as @self. */
const char *ccl_scratch_get_folder (CCLScratch *self, GError **err);

/* Writes the text of @source to @name in the folder, and makes the folders on the way. @name has '/'
 * between its parts, and its ".." parts must not lead outside. */
gboolean ccl_scratch_add_file (CCLScratch *self, const char *name, CCLSource *source, GError **err);

/* Makes a folder that has a link to everything in @folder, so that a file written there has the same
 * neighbours. The @n_parents folders above it are mirrored too. Returns its name, with a final '/'. */
char *ccl_scratch_add_mirror (CCLScratch *self, const char *folder, guint n_parents, GError **err);

/* Appends to @options an -I for each of @folders. Without @can_quote, one whose name would need
 * quotes is reached through a symbolic link. */
gboolean ccl_scratch_add_search_path (CCLScratch *self, const GPtrArray *folders,
                                      gboolean can_quote, GString *options, GError **err);

/* These translate a path in a compiler's log, and return NULL for one that is not ours. The first
 * gives the source that was written there, and the second the user's path for one through a link. */
const CCLSource *ccl_scratch_find_source (const CCLScratch *self, const char *path);
char *ccl_scratch_resolve_link (const CCLScratch *self, const char *path);
