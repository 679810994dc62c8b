/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Making one text of a tree, by pasting each header in place of its #include.
 *
 * A header that is pasted at every #include would grow without bound, so one with a guard is left out
 * where it seems to have been read already. That is a guess, and the text has the compiler check it:
 * a wrong guess fails the build, and never changes the program. */

#include "source/ccl-source-tree-private.h"

#include <string.h>

#include "core/ccl-error-private.h"

#define MAX_DEPTH 200
#define MAX_GROWTH ((gsize) 32 << 20)

/* The room allowed for the #line and checks that a directive causes. */
#define DIRECTIVE_SIZE 256

#define CANNOT "#error \"Coracle cannot give this driver the headers as one text: "

typedef enum
{
  /* Leaves a header out only inside the branch where it was pasted. */
  STYLE_CAUTIOUS,
  /* Also assumes that what an include guard skips has been read before, its includes too. */
  STYLE_COMPACT,
  /* The same, without checks, and as ids have always been computed. Not for a compiler. */
  STYLE_ID,
} Style;

/* What has been done with one file. */
typedef struct
{
  guint n_open; /* how often it is being pasted now */
  gboolean pasted;
  guint depth, branch; /* of the conditional that it was last pasted into */
} Progress;

typedef struct
{
  const CCLSourceTree *tree;
  Style style;
  gboolean is_for_build; /* and not for the user to see, nor for an id */
  gsize limit, cost;     /* the second counts includes, since an empty header adds no text */
  CCLSource *source;

  Progress *progress;
  GHashTable *n_definitions; /* how often each macro is defined or undefined, in all texts */
  GArray *branches;          /* a number for each conditional branch that is open */
  guint n_branches;
} Paster;

/* The part of a file that has been read and not yet appended to the source. */
typedef struct
{
  const char *text;
  gsize done; /* all before this offset is in @piece or in the source */
  GString *piece;
  guint line; /* the number in the file of the piece's first line */
  CCLNumbering numbering;
} Cursor;

static void
count_definitions (Paster *self)
{
  for (guint i = 0; i < self->tree->texts->len; i++)
    {
      const GArray *directives =
          ((CCLSourceText *) self->tree->texts->pdata[i])->outline.directives;

      for (guint j = 0; j < directives->len; j++)
        {
          const CCLDirective *each = &g_array_index (directives, CCLDirective, j);

          if (each->kind == CCL_DIRECTIVE_DEFINE)
            g_hash_table_insert (
                self->n_definitions, each->name,
                GUINT_TO_POINTER (
                    1 + GPOINTER_TO_UINT (g_hash_table_lookup (self->n_definitions, each->name))));
        }
    }
}

/* Whether the file has an include guard whose macro nothing else touches. */
static gboolean
has_guard (const Paster *self, const CCLSourceFile *file)
{
  const char *guard = file->text->outline.guard;

  return guard != NULL && GPOINTER_TO_UINT (g_hash_table_lookup (self->n_definitions, guard)) == 1;
}

/* Whether the compiler will have read the file by this point, whichever branches it takes. */
static gboolean
is_seen (const Paster *self, const Progress *progress)
{
  return progress->n_open > 0
         || (progress->pasted && progress->depth <= self->branches->len
             && (progress->depth == 0
                 || g_array_index (self->branches, guint, progress->depth - 1)
                        == progress->branch));
}

static void
follow_conditional (Paster *self, CCLDirectiveKind kind)
{
  if (kind != CCL_DIRECTIVE_IF && self->branches->len > 0)
    g_array_set_size (self->branches, self->branches->len - 1);
  if (kind != CCL_DIRECTIVE_ENDIF)
    {
      self->n_branches++;
      g_array_append_val (self->branches, self->n_branches);
    }
}

static void add_lines (Paster *self, const CCLSourceFile *file, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

static void
add_lines (Paster *self, const CCLSourceFile *file, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);
  ccl_source_append (self->source, file->name, 1, text, strlen (text));
}

static void
read_to (Cursor *cursor, gsize offset)
{
  if (offset > cursor->done)
    g_string_append_len (cursor->piece, cursor->text + cursor->done,
                         (gssize) (offset - cursor->done));
  cursor->done = offset;
}

static void
replace (Cursor *cursor, const CCLDirective *directive, const char *replacement)
{
  read_to (cursor, directive->start);
  ccl_append_replacement (cursor->piece, replacement, cursor->text + directive->start,
                          directive->end - directive->start);
  cursor->done = directive->end;
}

/* Appends the text up to @end. The next piece starts at the line after @directive, if there is one. */
static void
flush (Paster *self, Cursor *cursor, gsize end, const CCLDirective *directive)
{
  read_to (cursor, end);
  if (cursor->piece->len > 0)
    ccl_source_append_with_line (self->source, cursor->numbering.name,
                                 (guint) (cursor->line + cursor->numbering.shift),
                                 cursor->piece->str, cursor->piece->len);
  g_string_truncate (cursor->piece, 0);

  if (directive != NULL)
    {
      cursor->done = directive->line_end;
      cursor->line = directive->next_line;
    }
}

/* After a header, our #line must put back the numbers that the user's #line began. That needs one
 * with plain operands, which is sure to be obeyed. */
static void
follow_line (Paster *self, const CCLSourceFile *file, Cursor *cursor, const CCLDirective *directive,
             gboolean is_conditional)
{
  flush (self, cursor, directive->line_end, directive);
  if (!ccl_numbering_follow (&cursor->numbering, directive, is_conditional)
      && (self->tree->uses & (CCL_USES_LINE | CCL_USES_FILE)))
    add_lines (self, file,
               CANNOT "a file has includes, and a #line that is conditional or computed\"\n");
}

/* Handles a directive that needs no new piece. */
static void
edit_in_place (Paster *self, const CCLSourceFile *file, Cursor *cursor,
               const CCLDirective *directive, guint depth)
{
  if (directive->kind == CCL_DIRECTIVE_ONCE)
    {
      g_autofree char *define = g_strdup_printf ("#define " CCL_ONCE_MACRO " ", file->text->index);

      replace (cursor, directive, define);
    }
  else if (directive->kind == CCL_DIRECTIVE_HAS_INCLUDE
           || directive->kind == CCL_DIRECTIVE_HAS_NEXT)
    {
      const char *answer = ccl_source_tree_answer_test (self->tree, file, directive);

      if (answer != NULL)
        replace (cursor, directive, answer);
    }
  else if (ccl_directive_is_computed (directive) && self->is_for_build && self->tree->is_unpacked
           && file->folder == NULL)
    {
      /* The driver would not find the bundle's header, and might find another. */
      replace (cursor, directive, CANNOT "a file of the bundle has an #include of a macro\"");
    }
  else if (directive->kind == CCL_DIRECTIVE_MESSAGE && depth > 0 && self->style != STYLE_ID)
    {
      /* Where a guard skips this copy, the comment would run on into the including file. */
      read_to (cursor, directive->end);
      g_string_append (cursor->piece, " */");
    }
}

static gboolean paste_file (Paster *self, const CCLSourceFile *file, guint depth);

static gboolean
paste_body (Paster *self, const CCLSourceFile *file, guint depth)
{
  const CCLOutline *outline = &file->text->outline;
  Cursor cursor = { g_bytes_get_data (file->text->bytes, NULL),
                    0,
                    g_string_new (NULL),
                    1,
                    { .name = g_strdup (file->name) } };
  guint guard_depth = has_guard (self, file) ? 1 : 0, nesting = 0;
  gboolean for_id = self->style == STYLE_ID, has_grown = FALSE, fits = TRUE;

  for (guint i = 0; i < outline->directives->len && fits; i++)
    {
      const CCLDirective *directive = &g_array_index (outline->directives, CCLDirective, i);
      CCLDirectiveKind kind = directive->kind;
      const CCLSourceFile *target =
          kind == CCL_DIRECTIVE_INCLUDE ? ccl_source_file_get_target (file, directive) : NULL;

      if (kind <= CCL_DIRECTIVE_ENDIF)
        {
          nesting += kind == CCL_DIRECTIVE_IF;
          if (self->style == STYLE_CAUTIOUS || nesting != guard_depth)
            follow_conditional (self, kind);
          nesting -= kind == CCL_DIRECTIVE_ENDIF;

          /* The compiler ignores our #line in a branch that it skips, so start a new piece. */
          if (has_grown && kind != CCL_DIRECTIVE_IF)
            flush (self, &cursor, directive->line_end, directive);
        }
      else if (target != NULL || (kind == CCL_DIRECTIVE_ONCE && for_id))
        {
          flush (self, &cursor, directive->start, directive);
          if (directive->is_import && !for_id)
            add_lines (self, file, CANNOT "a file uses #import\"\n");
          if ((self->tree->uses & CCL_USES_LEVEL) && !for_id)
            add_lines (self, file, CANNOT "a file asks how deeply it is included\"\n");
          fits = target == NULL || paste_file (self, target, depth + 1);
          has_grown = TRUE;
        }
      else if (kind == CCL_DIRECTIVE_LINE && !for_id && (outline->uses & CCL_USES_INCLUDE))
        {
          follow_line (self, file, &cursor, directive, nesting > guard_depth);
          has_grown = TRUE;
        }
      else
        edit_in_place (self, file, &cursor, directive, depth);
    }

  if (fits)
    flush (self, &cursor, g_bytes_get_size (file->text->bytes), NULL);
  g_string_free (cursor.piece, TRUE);
  g_free (cursor.numbering.name);
  return fits;
}

/* Has the compiler check that including @file once more would add nothing. */
static void
add_check (Paster *self, const CCLSourceFile *file)
{
  const CCLOutline *outline = &file->text->outline;

  if (self->style != STYLE_ID)
    add_lines (self, file,
               "\n#if !defined " CCL_ONCE_MACRO "%s%s\n" CANNOT
               "a guard does not stop a second reading\"\n#endif\n",
               file->text->index, outline->guard != NULL ? " && !defined " : "",
               outline->guard != NULL ? outline->guard : "");
}

/* Returns FALSE if the text grows past its limit. */
static gboolean
paste_file (Paster *self, const CCLSourceFile *file, guint depth)
{
  const CCLOutline *outline = &file->text->outline;
  Progress *progress = &self->progress[file->index];

  self->cost += 1 + outline->directives->len;
  if (self->source->text->len + self->cost > self->limit)
    return FALSE;

  if ((outline->plain_once || has_guard (self, file)) && is_seen (self, progress))
    {
      add_check (self, file);
      return TRUE;
    }
  if (depth > MAX_DEPTH || progress->n_open >= (self->style == STYLE_CAUTIOUS ? 16 : 2))
    {
      add_lines (self, file, "\n" CANNOT "they include each other too deeply\"\n");
      return TRUE;
    }
  if (depth > 0 && !outline->is_balanced)
    {
      add_lines (self, file,
                 "\n#error \"This header leaves a conditional or a comment unbalanced\"\n");
      return TRUE;
    }

  if (outline->has_once)
    add_lines (self, file, "\n#ifndef " CCL_ONCE_MACRO "\n", file->text->index);
  if (outline->has_once && self->style == STYLE_ID)
    add_lines (self, file, "#define " CCL_ONCE_MACRO "\n", file->text->index);

  progress->n_open++;
  if (!paste_body (self, file, depth))
    return FALSE;
  progress->n_open--;

  if (outline->has_once)
    add_lines (self, file, "\n#endif\n");

  progress->pasted = TRUE;
  progress->depth = self->branches->len;
  progress->branch =
      progress->depth > 0 ? g_array_index (self->branches, guint, progress->depth - 1) : 0;
  return TRUE;
}

static gboolean
paste_root (Paster *self, const CCLSourceFile *root)
{
  if (root != self->tree->forced || !self->is_for_build)
    return paste_file (self, root, 0);

  add_lines (self, root, "\n#ifndef " CCL_BUILT_AGAIN_MACRO "\n");
  follow_conditional (self, CCL_DIRECTIVE_IF);

  gboolean fits = paste_file (self, root, 0);

  add_lines (self, root, "\n#endif\n");
  follow_conditional (self, CCL_DIRECTIVE_ENDIF);
  return fits;
}

/* NULL if the text would be larger than @limit. */
static CCLSource *
paste (const CCLSourceTree *tree, Style style, gboolean is_for_build, gsize limit)
{
  if (tree->joined != NULL)
    return ccl_source_ref (tree->joined);

  g_autoptr (CCLSource) source = ccl_source_new ();
  g_autofree Progress *progress = g_new0 (Progress, tree->files->len);
  g_autoptr (GHashTable) n_definitions = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) branches = g_array_new (FALSE, FALSE, sizeof (guint));
  Paster self = {
    tree, style, is_for_build, limit, 0, source, progress, n_definitions, branches, 0
  };

  count_definitions (&self);

  /* The compiler would ignore a `once` that a macro gives, since the text is all one file. */
  if ((tree->uses & CCL_USES_HIDDEN_ONCE) && tree->files->len > tree->roots->len
      && style != STYLE_ID)
    add_lines (&self, tree->roots->pdata[0],
               "#pragma clang diagnostic error \"-Wpragma-once-outside-header\"\n");

  for (guint i = 0; i < tree->roots->len; i++)
    if (!paste_root (&self, tree->roots->pdata[i]))
      return NULL;
  return g_steal_pointer (&source);
}

/* Ample room for a text that has each file once. */
static gsize
measure (const CCLSourceTree *self)
{
  guint64 size = 0;

  for (guint i = 0; i < self->files->len + self->roots->len; i++)
    {
      const CCLSourceFile *file =
          i < self->files->len ? self->files->pdata[i] : self->roots->pdata[i - self->files->len];

      size += g_bytes_get_size (file->text->bytes)
              + (guint64) DIRECTIVE_SIZE * (1 + file->text->outline.directives->len);
    }
  return MIN (size, CCL_MAX_SOURCE_SIZE + MAX_GROWTH);
}

CCLSource *
ccl_source_tree_paste (const CCLSourceTree *self, GError **err)
{
  gsize size = measure (self);
  CCLSource *source = paste (self, STYLE_CAUTIOUS, TRUE, size + MIN (size, MAX_GROWTH / 8) * 8);

  if (source == NULL)
    source = paste (self, STYLE_COMPACT, TRUE, size + MAX_GROWTH);
  if (source == NULL)
    ccl_set_error (
        err, CCL_ERROR_INVALID_DATA,
        _ ("Cannot give the driver '%s' as one text: its headers would add more than the "
           "limit of %zu MiB"),
        ((CCLSourceFile *) self->roots->pdata[0])->name, MAX_GROWTH >> 20);
  return source;
}

static CCLSource *
join_roots (const CCLSourceTree *self)
{
  CCLSource *source = ccl_source_new ();

  for (guint i = 0; i < self->roots->len; i++)
    {
      const CCLSourceFile *root = self->roots->pdata[i];

      ccl_source_append_with_line (source, root->name, 1,
                                   g_bytes_get_data (root->text->bytes, NULL),
                                   g_bytes_get_size (root->text->bytes));
    }
  return source;
}

const char *
ccl_source_tree_get_text (CCLSourceTree *self)
{
  if (g_once_init_enter (&self->pasted))
    {
      CCLSource *source = paste (self, STYLE_CAUTIOUS, FALSE, measure (self));

      if (source == NULL)
        source = paste (self, STYLE_COMPACT, FALSE, measure (self));
      g_once_init_leave (&self->pasted, source != NULL ? source : join_roots (self));
    }
  return self->pasted->text->str;
}

char *
ccl_source_tree_dup_id (const CCLSourceTree *self)
{
  g_autoptr (CCLSource) source = paste (self, STYLE_ID, FALSE, measure (self) + MAX_GROWTH / 32);

  return source != NULL ? ccl_source_dup_id (source) : ccl_source_tree_dup_digest (self);
}
