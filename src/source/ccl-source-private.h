/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

/* The most that a file, or all the files of a program, may hold. */
#define CCL_MAX_SOURCE_SIZE ((gsize) 256 << 20)

/* What messages call a source that has no file. */
#define CCL_UNNAMED_SOURCE "<source>"

/* From line @start of the joined text on, lines are those of @file from @line on. */
typedef struct
{
  guint start;
  guint line;
  char *file;
} CCLSourceSpan;

/* The one text that a compiler gets, and where each of its lines came from. */
typedef struct
{
  GString *text;
  guint n_lines;
  GArray *spans;
  gboolean marked;         /* it has our #line directives */
  gboolean self_contained; /* the compiler needs no file of the user's */
  GPtrArray *files;        /* the names of those read, then NULL */

} CCLSource;

CCLSource *ccl_source_new (void);
CCLSource *ccl_source_ref (CCLSource *self);
void ccl_source_unref (CCLSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSource, ccl_source_unref)

/* Gives @bytes less a UTF-8 byte-order mark, or fails if they are not text. */
GBytes *ccl_source_check_text (GBytes *bytes, const char *name, GError **err);

/* The same for a file's contents. */
GBytes *ccl_source_read (const char *path, GError **err);

/* Appends @text, from a new line, as the lines of @file from @line on. */
void ccl_source_append (CCLSource *self, const char *file, guint line, const char *text,
                        gsize size);

/* The same, after a #line that tells the compiler so. */
void ccl_source_append_marked (CCLSource *self, const char *file, guint line, const char *text,
                               gsize size);

/* Turns a line of the joined text into a file and its line. @self may be NULL. */
const char *ccl_source_locate (const CCLSource *self, guint *line);

gboolean ccl_source_has_file (const CCLSource *self, const char *file);

/* The spans as CCL_LINES_TYPE, floating; and a source made again from them and its text. */
GVariant *ccl_source_pack_lines (const CCLSource *self);
CCLSource *ccl_source_unpack (GBytes *text, GVariant *lines);

/* One that can be appended to. */
CCLSource *ccl_source_copy (const CCLSource *self);

/* A hash of the text, less its #line directives. */
char *ccl_source_dup_id (const CCLSource *self);
