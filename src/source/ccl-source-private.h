/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

/* The limit on the size of a source file, and on that of all a program's files together. */
#define CCL_MAX_SOURCE_SIZE ((gsize) 256 << 20)
#define CCL_MAX_SOURCE_FILES 100000

/* What messages call a source that has no file. */
#define CCL_UNNAMED_SOURCE "<source>"

/* Says that line @start of the joined text is line @line of @file. It covers the lines that follow
 * too, up to the next mapping. */
typedef struct
{
  guint start;
  guint line;
  char *file;
} CCLLineMapping;

/* A text that a compiler gets, and where each of its lines came from. */
typedef struct
{
  GString *text;
  guint n_lines;
  GArray *line_map;             /* CCLLineMapping, in order */
  gboolean has_line_directives; /* Coracle wrote some into the text */
} CCLSource;

CCLSource *ccl_source_new (void);
CCLSource *ccl_source_ref (CCLSource *self);
void ccl_source_unref (CCLSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSource, ccl_source_unref)

/* Returns @bytes without any UTF-8 byte-order mark, or fails if they are not text. */
GBytes *ccl_source_check_text (GBytes *bytes, const char *name, GError **err);

/* Fails if @total, the size of a program's sources with the file @name, is past the limit. */
gboolean ccl_source_check_size (guint64 total, const char *name, GError **err);

/* A key that is the same for every path to one file or folder; NULL if there is none. */
char *ccl_identify_file (const char *path);

/* Like ccl_source_check_text(), for a file's contents. */
GBytes *ccl_source_read (const char *path, GError **err);

/* Appends @text on a new line, and records that it comes from line @line of @file. */
void ccl_source_append (CCLSource *self, const char *file, guint line, const char *text,
                        gsize size);

/* The same, with a #line directive before it. */
void ccl_source_append_with_line (CCLSource *self, const char *file, guint line, const char *text,
                                  gsize size);

/* Records that the text last appended, from line @start on, has the lines of @part. Returns the first
 * line that @part gives a place for. */
guint ccl_source_adopt_lines (CCLSource *self, const CCLSource *part, guint start);

/* Returns the file that *@line of the joined text came from, and changes *@line to the line in that
 * file. @self may be NULL. */
const char *ccl_source_locate (const CCLSource *self, guint *line);

gboolean ccl_source_has_file (const CCLSource *self, const char *file);

/* Convert the line map to a floating CCL_LINES_TYPE, and make a source again from that and its text. */
GVariant *ccl_source_pack_lines (const CCLSource *self);
CCLSource *ccl_source_unpack (GBytes *text, GVariant *lines);

/* A copy to append to, since a source that is shared must not change. */
CCLSource *ccl_source_copy (const CCLSource *self);

/* Adds @text with its NUL, which keeps it apart from what follows. */
void ccl_hash_string (GChecksum *checksum, const char *text);

/* A hash of the text that ignores #line directives, empty lines and the kind of line ending. */
char *ccl_source_dup_id (const CCLSource *self);
