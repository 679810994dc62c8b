/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Giving a driver the files of a tree.
 *
 * Each header is copied once, and only its #include lines change: they name the other copies by
 * absolute path. So the driver's own search order plays no part, no option needs quoting, and what a
 * driver's cache hashes, the options and the preprocessed text, is the same in every run.
 *
 * `#pragma once` becomes a #define that the start of the file tests, as one text can have a copy for
 * each folder that it is linked into, and a source is not a file to the driver at all.
 *
 * `#include MACRO` cannot be redirected in that way. It moves to a file in a folder of its own, and
 * there its expansion is made a string once more. The driver then looks in that folder for a name that
 * has the quotes or brackets in it, and that no other file has. For each header that the macro might
 * name, a file of that odd name includes the right copy.
 *
 * Only the driver can answer a __has_include that macros take part in, or an #embed. It gets the search
 * path, and each copy is written to a mirror of its file's folder.
 *
 * Windows allows neither those names nor mirrors. There, if macros give the name of any header, the
 * driver reads the user's own files, and does all the searching. */

#include "source/ccl-source-tree-private.h"

#include <string.h>

#include "core/ccl-error-private.h"

/* The lines that Coracle adds around a source, at most. */
#define MAX_ADDED_LINES 16

/* The folders above a header's that are mirrored, at most. */
#define MAX_PARENTS 16

/* The line of a computed #include, if only the compiler knows the true one. A name that is made of it
 * then fails the build, and does not lead to another header. */
#define UNKNOWN_LINE 999999999

#define MAY_USE_LINE (CCL_USES_LINE | CCL_USES_PART_OF_LINE)

typedef struct
{
  const CCLSourceTree *tree;
  CCLScratch *scratch;
  const char *folder;  /* the scratch folder, or empty if no file is needed */
  guint *offsets;      /* for each file, what is added to its line numbers */
  guint *n_files;      /* for each text, how many files have it */
  GHashTable *mirrors; /* from a user's folder to the name of its mirror */
  gboolean in_place;   /* what is on disk is not copied */
} Copier;

/* An #include of @name in the scratch folder. A header's name cannot have escapes. */
static char *
format_include (const Copier *self, const char *keyword, const char *name)
{
  return g_strdup_printf (strchr (self->folder, '"') == NULL ? "#%s \"%s/%s\"" : "#%s <%s/%s>",
                          keyword, self->folder, name);
}

/* Whether an #include can name a file in @folder. Two question marks might start a trigraph. */
static gboolean
check_folder_name (const char *folder, GError **err)
{
  if (strpbrk (folder, "\r\n") == NULL && strstr (folder, "??") == NULL
      && (strchr (folder, '"') == NULL || strchr (folder, '>') == NULL))
    return TRUE;

  ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("Cannot name '%s' in an #include"), folder);
  return FALSE;
}

static char *
name_copy (const Copier *self, const CCLSourceFile *file)
{
  const char *mirror =
      file->folder != NULL ? g_hash_table_lookup (self->mirrors, file->folder) : NULL;

  return g_strdup_printf ("%sccl-header-%u.h", mirror != NULL ? mirror : "", file->index);
}

static const char *
keyword_of (const CCLDirective *include)
{
  return include->is_import ? "import" : "include";
}

static gboolean
stays_in_place (const Copier *self, const CCLSourceFile *file)
{
  return self->in_place && file->folder != NULL && *file->name != '<';
}

/* An #include of the copy of @file, or of the file itself. */
static char *
include_file (const Copier *self, const char *keyword, const CCLSourceFile *file)
{
  gboolean stays = stays_in_place (self, file);
  g_autofree char *name =
      stays ? ccl_use_slashes (g_canonicalize_filename (file->name, NULL)) : name_copy (self, file);

  return stays ? g_strdup_printf ("#%s \"%s\"", keyword, name)
               : format_include (self, keyword, name);
}

/* Writes a file of @text, which the compiler takes to be at @line of the user's @file. */
static gboolean
add_helper (const Copier *self, const char *name, const char *file, guint line, const char *prelude,
            const char *text, GError **err)
{
  g_autoptr (CCLSource) source = ccl_source_new ();

  ccl_source_append (source, file, line, prelude, strlen (prelude));
  ccl_source_append_with_line (source, file, line, text, strlen (text));
  return ccl_scratch_add_file (self->scratch, name, source, err);
}

/* The folder for the computed includes of @file. It is deep enough that no name's ".." leads out. */
static GString *
name_computed_folder (const CCLSourceFile *file, gboolean is_next)
{
  GString *folder = g_string_new (NULL);
  guint depth = 0;

  for (GTreeNode *node = g_tree_node_first (file->includes); node != NULL;
       node = g_tree_node_next (node))
    {
      guint n_up = 0;

      for (const char *p = g_tree_node_key (node); (p = strstr (p, "/..")) != NULL; p++)
        n_up++;
      depth = MAX (depth, n_up);
    }

  g_string_printf (folder, "%s-%u/", is_next ? "next" : "computed", file->index);
  for (guint i = 0; i < depth; i++)
    g_string_append (folder, "d/");
  return folder;
}

/* Writes into @folder a file for each name that a computed #include like @directive might give. */
static gboolean
add_redirections (const Copier *self, const CCLSourceFile *file, const CCLDirective *directive,
                  const char *folder, GError **err)
{
  for (GTreeNode *node = g_tree_node_first (file->includes); node != NULL;
       node = g_tree_node_next (node))
    {
      const char *key = g_tree_node_key (node);
      const CCLSourceFile *target = g_tree_node_value (node);

      if (g_str_has_prefix (key, CCL_INCLUDE_NEXT) != directive->is_next)
        continue;
      key += directive->is_next;

      g_autofree char *copy = target != NULL ? name_copy (self, target) : NULL;
      g_autofree char *text = copy != NULL ? format_include (self, "include", copy)
                                           : g_strconcat ("#include ", key, NULL);
      g_autoptr (GString) name = g_string_new (key);

      /* As the preprocessor's # operator does. */
      if (*key == '"')
        {
          g_string_replace (name, "\\", "\\\\", 0);
          g_string_replace (name, "\"", "\\\"", 0);
        }
      if (!add_helper (self, g_string_prepend (name, folder)->str, file->name, directive->line, "",
                       text, err))
        return FALSE;
    }
  return TRUE;
}

/* What __FILE__ is to give in the operand of a computed #include. If only the compiler knows, and the
 * program might ask, it is the name of no file. */
static char *
presume_name (const Copier *self, const CCLSourceFile *file, const CCLNumbering *numbering)
{
  if (!numbering->name_is_unknown)
    return g_strdup (numbering->name);
  return g_strconcat (file->name, self->tree->uses & CCL_USES_FILE ? " (after #line)" : "", NULL);
}

/* Likewise __LINE__, which varies within a directive of several lines. */
static guint
presume_line (const Copier *self, const CCLDirective *directive, const CCLNumbering *numbering)
{
  if (!numbering->shift_is_unknown && directive->next_line <= directive->line + 1)
    return (guint) (directive->line + numbering->shift);
  return self->tree->uses & MAY_USE_LINE ? UNKNOWN_LINE : directive->line;
}

/* Returns the directive that replaces a computed one. @folders has the file's folders for plain
 * includes and for #include_next, each NULL until it has been filled. */
static char *
redirect_computed (const Copier *self, const CCLSourceFile *file, const CCLDirective *directive,
                   const CCLNumbering *numbering, char *folders[2], GError **err)
{
  char **folder = &folders[directive->is_next];

  if (*folder == NULL)
    {
      *folder = g_string_free (name_computed_folder (file, directive->is_next), FALSE);
      if (!add_redirections (self, file, directive, *folder, err))
        return NULL;
    }

  g_autofree char *name = g_strdup_printf ("%sccl-line-%u.h", *folder, directive->line);

  /* In the #include itself, Clang would read a string as a header's name, and not escape its quotes. */
  g_autofree char *prelude =
      g_strdup_printf ("#define CCL_QUOTE_(ccl_name) #ccl_name\n"
                       "#define CCL_EXPAND_(ccl_name) CCL_QUOTE_ (ccl_name)\n"
                       "#undef CCL_OPERAND_\n"
                       "#define CCL_OPERAND_ %s\n",
                       directive->text);
  g_autofree char *text =
      g_strdup_printf ("#%s CCL_EXPAND_ (CCL_OPERAND_)\n", keyword_of (directive));
  g_autofree char *presumed = presume_name (self, file, numbering);

  return add_helper (self, name, presumed, presume_line (self, directive, numbering), prelude, text,
                     err)
             ? format_include (self, "include", name)
             : NULL;
}

char *
ccl_find_computed_include (const char *log)
{
  g_autoptr (GRegex) regex =
      g_regex_new ("'((?:\\\\\".*\\\\\"|<.*>).*)' file not found", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  if (!g_regex_match (regex, log, 0, &match))
    return NULL;

  g_autofree char *name = g_match_info_fetch (match, 1);
  return *name == '<' ? g_steal_pointer (&name) : g_strcompress (name);
}

/* What replaces a @directive that is not redirected; NULL if it stays. */
static char *
replace_directive (const Copier *self, const CCLSourceFile *file, const CCLDirective *directive)
{
  const CCLSourceFile *target = ccl_source_file_get_target (file, directive);

  if (directive->kind == CCL_DIRECTIVE_ONCE)
    return g_strdup_printf ("#define " CCL_ONCE_MACRO " ", file->text->index);
  if (directive->kind == CCL_DIRECTIVE_HAS_INCLUDE || directive->kind == CCL_DIRECTIVE_HAS_NEXT)
    return g_strdup (ccl_source_tree_answer_test (self->tree, file, directive));

  /* The driver would not find the bundle's header, and might find another. */
  if (ccl_directive_is_computed (directive) && self->tree->is_unpacked)
    return g_strdup (
        "#error \"On Windows, a bundle's sources cannot have an #include of a macro\"");
  return target != NULL ? include_file (self, keyword_of (directive), target) : NULL;
}

static GString *
rewrite (const Copier *self, const CCLSourceFile *file, GError **err)
{
  gsize size, done = 0;
  const char *text = g_bytes_get_data (file->text->bytes, &size);
  const GArray *directives = file->text->outline.directives;
  g_autoptr (GString) out = g_string_sized_new (size);
  char *folders[2] = { NULL, NULL };
  CCLNumbering numbering = { .name = g_strdup (file->name) };
  int nesting = file->text->outline.guard != NULL ? -1 : 0; /* in conditionals other than a guard */
  gboolean failed = FALSE;

  for (guint i = 0; i < directives->len && !failed; i++)
    {
      const CCLDirective *directive = &g_array_index (directives, CCLDirective, i);
      gboolean redirects = CCL_CAN_REDIRECT_COMPUTED && ccl_directive_is_computed (directive);
      g_autofree char *replacement =
          redirects ? redirect_computed (self, file, directive, &numbering, folders, err)
                    : replace_directive (self, file, directive);

      nesting += (directive->kind == CCL_DIRECTIVE_IF) - (directive->kind == CCL_DIRECTIVE_ENDIF);
      if (directive->kind == CCL_DIRECTIVE_LINE
          && (file->text->outline.uses & CCL_USES_COMPUTED_INCLUDE))
        ccl_numbering_follow (&numbering, directive, nesting > 0);

      failed = redirects && replacement == NULL;
      if (replacement == NULL)
        continue;
      g_string_append_len (out, text + done, (gssize) (directive->start - done));
      ccl_append_replacement (out, replacement, text + directive->start,
                              directive->end - directive->start);
      done = directive->end;
    }

  g_free (numbering.name);
  g_free (folders[0]);
  g_free (folders[1]);
  if (done < size)
    g_string_append_len (out, text + done, (gssize) (size - done));
  return failed ? NULL : g_steal_pointer (&out);
}

/* The compiler applies #import and a macro's `once` to each copy, where the user meant the text. So a
 * build that reaches two copies of one text has to stop. */
static void
append_copy_check (const Copier *self, CCLSource *source, const CCLSourceFile *file)
{
  const CCLSourceText *text = file->text;

  if (!(self->tree->uses & CCL_USES_HIDDEN_ONCE) || self->n_files[text->index] < 2
      || text->outline.plain_once || text->outline.guard != NULL)
    return;

  g_autofree char *check = g_strdup_printf (
      "\n#if defined CCL_TEXT_%u_ && !defined CCL_FILE_%u_\n"
      "#error \"This header is reached through two folders, so it needs a guard or #pragma once\"\n"
      "#endif\n#define CCL_TEXT_%u_\n#define CCL_FILE_%u_\n",
      text->index, file->index, text->index, file->index);

  ccl_source_append (source, file->name, 1, check, strlen (check));
}

/* Appends @text, the rewritten @file. Returns the line of @source at which it starts. */
static guint
append_file (const Copier *self, CCLSource *source, const CCLSourceFile *file, const GString *text)
{
  g_autofree char *test = g_strdup_printf ("\n#ifndef " CCL_ONCE_MACRO "\n", file->text->index);
  gboolean has_once = file->text->outline.has_once;

  if (text->len == 0)
    return 1;

  append_copy_check (self, source, file);
  if (has_once)
    ccl_source_append (source, file->name, 1, test, strlen (test));
  ccl_source_append_with_line (source, file->name, 1 + self->offsets[file->index], text->str,
                               text->len);

  CCLLineMapping *mapping =
      &g_array_index (source->line_map, CCLLineMapping, source->line_map->len - 1);
  guint start = mapping->start;

  mapping->line = 1;
  if (file->joined != NULL)
    start = ccl_source_adopt_lines (source, file->joined, start);
  if (has_once)
    ccl_source_append (source, file->name, 1, "\n#endif\n", strlen ("\n#endif\n"));
  return start;
}

/* Oclgrind shows a faulty line by looking its number up in the text that it was given, whichever file
 * the line is in. So that text has the main source at its own line numbers. Every other file is
 * numbered from further down, where the text lists it in comments. */

static const CCLSourceFile *
find_main_source (const CCLSourceTree *tree)
{
  for (guint i = 0; i < tree->roots->len; i++)
    if (*((CCLSourceFile *) tree->roots->pdata[i])->name != '<')
      return tree->roots->pdata[i];
  return tree->roots->pdata[tree->roots->len - 1];
}

static guint
count_lines (const CCLSourceFile *file)
{
  return 1
         + ccl_count_newlines (g_bytes_get_data (file->text->bytes, NULL),
                               g_bytes_get_size (file->text->bytes));
}

static void
choose_offsets (Copier *self, const CCLSourceFile *main_source)
{
  const CCLSourceTree *tree = self->tree;
  guint offset = MAX_ADDED_LINES;

  for (guint i = 0; i < tree->roots->len; i++)
    offset += count_lines (tree->roots->pdata[i]) + MAX_ADDED_LINES;
  for (guint i = 0; i < tree->files->len; i++)
    if (i != main_source->index)
      {
        self->offsets[i] = offset;
        offset += count_lines (tree->files->pdata[i]);
      }
}

static void
list_file (const CCLSourceFile *file, GString *out)
{
  gsize size;
  const char *text = g_bytes_get_data (file->text->bytes, &size);
  g_autofree char *base = g_filename_display_basename (file->name);
  guint line = 1;

  g_strdelimit (base, "\r\n", '_');
  g_string_append_printf (out, "// %s:%u: ", base, line);
  for (gsize i = 0; i < size; i++)
    if (text[i] == '\n' || (text[i] == '\r' && (i + 1 == size || text[i + 1] != '\n')))
      g_string_append_printf (out, "\n// %s:%u: ", base, ++line);
    else if (text[i] != '\r')
      g_string_append_c (out, text[i]);
  g_string_append_c (out, '\n');
}

static void
append_listings (const Copier *self, CCLSource *source)
{
  g_autoptr (GString) out = g_string_new (NULL);
  guint n_lines = 0; /* as Oclgrind counts them, by LF alone */

  ccl_source_append (source, CCL_UNNAMED_SOURCE, 1, "\n", 1);
  for (gsize i = 0; i < source->text->len; i++)
    n_lines += source->text->str[i] == '\n';

  for (guint i = 0; i < self->tree->files->len; i++)
    if (self->offsets[i] > 0)
      {
        for (; n_lines < self->offsets[i]; n_lines++)
          g_string_append_c (out, '\n');
        list_file (self->tree->files->pdata[i], out);
        n_lines += count_lines (self->tree->files->pdata[i]);
      }

  /* A final backslash would carry the comment on to the next line. */
  g_string_append (out, "// end\n");
  ccl_source_append (source, CCL_UNNAMED_SOURCE, 1, out->str, out->len);
}

/* Ends the lines before line @first with CR. To the compiler they are still lines, but Oclgrind then
 * takes @first for line 1. */
static void
fold_lines_before (CCLSource *source, guint first)
{
  GString *text = source->text;
  g_autoptr (GString) head = g_string_new (NULL);
  gsize i = 0;

  for (guint line = 1; line < first && i < text->len; i++)
    {
      gboolean ends = text->str[i] == '\n' || text->str[i] == '\r';

      i += text->str[i] == '\r' && text->str[i + 1] == '\n';
      g_string_append_c (head, ends ? '\r' : text->str[i]);
      line += ends;
    }

  /* Otherwise the two would be one line ending. */
  if (head->len > 0 && text->str[i] == '\n')
    g_string_append_c (head, ' ');
  g_string_prepend_len (g_string_erase (text, 0, (gssize) i), head->str, (gssize) head->len);
}

static CCLSource *
copy_joined (CCLSource *joined, gboolean for_quoting)
{
  if (!for_quoting || joined->line_map->len == 0)
    return ccl_source_ref (joined);

  CCLSource *source = ccl_source_copy (joined);
  fold_lines_before (source, g_array_index (source->line_map, CCLLineMapping, 0).start);
  return source;
}

/* For each file, whether some #include may lead to it. */
static gboolean *
find_included (const CCLSourceTree *tree)
{
  gboolean *included = g_new0 (gboolean, tree->files->len);

  for (guint i = 0; i < tree->files->len; i++)
    for (GTreeNode *node = g_tree_node_first (((CCLSourceFile *) tree->files->pdata[i])->includes);
         node != NULL; node = g_tree_node_next (node))
      if (g_tree_node_value (node) != NULL)
        included[((CCLSourceFile *) g_tree_node_value (node))->index] = TRUE;
  return included;
}

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

/* The longest run of "../" in any text, which is how far up a name might lead. */
static guint
count_parents (const CCLSourceTree *tree)
{
  guint most = 0;

  for (guint i = 0; i < tree->texts->len; i++)
    {
      gsize size;
      const char *text = g_bytes_get_data (((CCLSourceText *) tree->texts->pdata[i])->bytes, &size);
      guint run = 0;

      for (gsize at = 0; at + 3 <= size; at += run > 0 ? 3 : 1)
        {
          run = memcmp (text + at, "../", 3) == 0 ? run + 1 : 0;
          most = MAX (most, run);
        }
    }
  return MIN (most, MAX_PARENTS);
}

static gboolean
add_mirrors (Copier *self, const gboolean *included, GError **err)
{
  guint n_parents = count_parents (self->tree);

  for (guint i = 0; i < self->tree->files->len; i++)
    {
      char *folder = ((CCLSourceFile *) self->tree->files->pdata[i])->folder;
      if (!included[i] || folder == NULL || g_hash_table_contains (self->mirrors, folder))
        continue;

      char *mirror = ccl_scratch_add_mirror (self->scratch, folder, n_parents, err);
      if (mirror == NULL)
        return FALSE;
      g_hash_table_insert (self->mirrors, folder, mirror);
    }
  return TRUE;
}

/* Returns the rewritten text of each file, and writes those that are included. */
static GPtrArray *
copy_files (Copier *self, GError **err)
{
  const CCLSourceTree *tree = self->tree;
  g_autofree gboolean *included = find_included (tree);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (free_string);
  gboolean needs_folder = (tree->uses & CCL_USES_COMPUTED_INCLUDE) != 0;

  for (guint i = 0; i < tree->files->len; i++)
    {
      needs_folder |= included[i];
      self->n_files[((CCLSourceFile *) tree->files->pdata[i])->text->index]++;
    }
  if (needs_folder && (self->folder = ccl_scratch_get_folder (self->scratch, err)) == NULL)
    return NULL;
  if (!check_folder_name (self->folder, err)
      || (CCL_CAN_REDIRECT_COMPUTED && (tree->uses & CCL_USES_OTHER_FILES)
          && !add_mirrors (self, included, err)))
    return NULL;

  for (guint i = 0; i < tree->files->len; i++)
    {
      const CCLSourceFile *file = tree->files->pdata[i];

      if (stays_in_place (self, file))
        {
          g_autofree char *line = include_file (self, "include", file);

          g_ptr_array_add (texts, g_string_append_c (g_string_new (line), '\n'));
          continue;
        }

      GString *text = rewrite (self, file, err);
      if (text == NULL)
        return NULL;

      g_ptr_array_add (texts, text);
      if (!included[i])
        continue;

      g_autoptr (CCLSource) copy = ccl_source_new ();
      g_autofree char *name = name_copy (self, file);

      append_file (self, copy, file, text);
      if (!ccl_scratch_add_file (self->scratch, name, copy, err))
        return NULL;
    }
  return g_steal_pointer (&texts);
}

gboolean
ccl_source_tree_stays_in_place (const CCLSourceTree *self)
{
  return !CCL_CAN_REDIRECT_COMPUTED
         && (self->uses & (CCL_USES_COMPUTED_INCLUDE | CCL_USES_OTHER_FILES));
}

CCLSource *
ccl_source_tree_copy_out (const CCLSourceTree *self, CCLScratch *scratch, gboolean for_quoting,
                          GError **err)
{
  if (self->joined != NULL)
    return copy_joined (self->joined, for_quoting);

  g_autofree guint *offsets = g_new0 (guint, self->files->len);
  g_autofree guint *n_files = g_new0 (guint, self->texts->len);
  g_autoptr (GHashTable) mirrors = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  Copier copier = {
    self, scratch, "", offsets, n_files, mirrors, ccl_source_tree_stays_in_place (self)
  };
  const CCLSourceFile *main_source = find_main_source (self);
  gboolean renumbers =
      for_quoting && !copier.in_place && self->files->len > 1 && !(self->uses & MAY_USE_LINE);

  if (renumbers)
    choose_offsets (&copier, main_source);

  g_autoptr (GPtrArray) texts = copy_files (&copier, err);
  if (texts == NULL)
    return NULL;

  CCLSource *source = ccl_source_new ();
  const char *test = "\n#ifndef " CCL_BUILT_AGAIN_MACRO "\n";
  guint main_start = 1;

  for (guint i = 0; i < self->roots->len; i++)
    {
      const CCLSourceFile *root = self->roots->pdata[i];

      if (root == self->forced)
        ccl_source_append (source, root->name, 1, test, strlen (test));

      guint start = append_file (&copier, source, root, texts->pdata[root->index]);

      if (root == main_source)
        main_start = start;
      if (root == self->forced)
        ccl_source_append (source, root->name, 1, "\n#endif\n", strlen ("\n#endif\n"));
    }

  if (for_quoting)
    fold_lines_before (source, main_start);
  if (renumbers)
    append_listings (&copier, source);
  return source;
}
