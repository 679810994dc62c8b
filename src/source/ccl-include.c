/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Putting headers in place of their #include lines.
 *
 * The compiler then needs no file, which is what lets includes work through any path on any driver,
 * on a remote device, and from a bundle, and lets the cache see all that a build depends on.
 * Conditionals are left to the compiler: a header is copied in whether or not its branch is taken.
 * Where that cannot be done, the files are only joined, and the compiler reads the headers. */

#include "source/ccl-include-private.h"

#include <glib/gstdio.h>
#include <string.h>

#include "core/ccl-error-private.h"
#include "source/ccl-directive-private.h"

#define MAX_DEPTH 200
#define MAX_INCLUSIONS 100000
#define MAX_GROWTH ((gsize) 32 << 20)

typedef struct
{
  char *name;
  char *folder;
  GBytes *text;
  CCLOutline outline;
  GPtrArray *targets; /* for each directive, the File that it includes, or NULL */
  guint id;

  gboolean open; /* being copied */
  gboolean copied;
  guint depth, branch; /* of the conditional that it was last copied into */
} File;

typedef struct
{
  const GPtrArray *folders;
  const char *options;
  GPtrArray *files;
  GHashTable *by_identity;
  GHashTable *by_name;       /* the headers from ccl_loader_add_header() */
  GHashTable *n_definitions; /* how often each macro is defined or undefined, in all files */
  gsize total_size;

  CCLSource *source;
  GArray *branches; /* a number for each conditional branch that is open */
  guint n_branches, n_inclusions;
} Expansion;

static void
file_free (gpointer data)
{
  File *file = data;

  ccl_outline_clear (&file->outline);
  g_ptr_array_unref (file->targets);
  g_bytes_unref (file->text);
  g_free (file->folder);
  g_free (file->name);
  g_free (file);
}

/* A key that is the same for every path to one regular file; NULL if @path is not such a file. */
static char *
identify (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;
  if (status.st_ino == 0)
    return g_canonicalize_filename (path, NULL);
  return g_strdup_printf ("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT, (guint64) status.st_dev,
                          (guint64) status.st_ino);
}

static File *
add_file (Expansion *self, const CCLInputFile *input, GError **err)
{
  g_autofree char *identity = input->is_file ? identify (input->name) : NULL;
  File *file = identity != NULL ? g_hash_table_lookup (self->by_identity, identity) : NULL;
  if (file != NULL)
    return file;

  g_autoptr (GBytes) text = input->bytes != NULL
                                ? ccl_source_check_text (input->bytes, input->name, err)
                                : ccl_source_read (input->name, err);
  if (text == NULL)
    return NULL;

  self->total_size += g_bytes_get_size (text);
  if (self->total_size > CCL_MAX_SOURCE_SIZE)
    {
      ccl_set_error (
          err, CCL_ERROR_INVALID_DATA,
          _ ("Cannot use '%s': the program's sources are larger than the limit of %zu MiB"),
          input->name, CCL_MAX_SOURCE_SIZE >> 20);
      return NULL;
    }

  file = g_new0 (File, 1);
  file->name = g_strdup (input->name);
  file->folder = input->is_file ? g_path_get_dirname (input->name) : NULL;
  file->text = g_bytes_ref (text);
  file->targets = g_ptr_array_new ();
  file->id = self->files->len;
  ccl_outline_init (&file->outline, g_bytes_get_data (text, NULL), g_bytes_get_size (text));

  g_ptr_array_add (self->files, file);
  if (identity != NULL)
    g_hash_table_insert (self->by_identity, g_steal_pointer (&identity), file);
  return file;
}

static char *
look_in (const char *folder, const char *name)
{
  g_autofree char *path = g_path_is_absolute (name) || strcmp (folder, ".") == 0
                              ? g_strdup (name)
                              : g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&path) : NULL;
}

/* Drivers look in the working folder too, so that comes last. */
static char *
find_header (Expansion *self, const File *from, const CCLDirective *include)
{
  char *path =
      !include->angled && from->folder != NULL ? look_in (from->folder, include->name) : NULL;

  for (guint i = 0; path == NULL && i < self->folders->len; i++)
    path = look_in (self->folders->pdata[i], include->name);
  return path != NULL ? path : look_in (".", include->name);
}

/* Reads every file that those already added can reach. A header that is not found is left to the
 * compiler: its branch may not be taken. */
static gboolean
read_headers (Expansion *self, GError **err)
{
  for (guint i = 0; i < self->files->len; i++)
    {
      File *file = self->files->pdata[i];

      for (guint j = 0; j < file->outline.directives->len; j++)
        {
          const CCLDirective *directive =
              &g_array_index (file->outline.directives, CCLDirective, j);
          gboolean includes = directive->kind == CCL_DIRECTIVE_INCLUDE;
          File *given = includes ? g_hash_table_lookup (self->by_name, directive->name) : NULL;
          g_autofree char *path =
              includes && given == NULL ? find_header (self, file, directive) : NULL;
          File *target =
              path != NULL ? add_file (self, &(CCLInputFile){ path, NULL, TRUE }, err) : given;

          if (path != NULL && target == NULL)
            return FALSE;
          g_ptr_array_add (file->targets, target);

          if (directive->kind == CCL_DIRECTIVE_DEFINE)
            {
              guint count =
                  GPOINTER_TO_UINT (g_hash_table_lookup (self->n_definitions, directive->name));

              g_hash_table_insert (self->n_definitions, directive->name,
                                   GUINT_TO_POINTER (count + 1));
            }
        }
    }
  return TRUE;
}

/* Whether the file's guard can be trusted: nothing else touches its macro. */
static gboolean
has_guard (Expansion *self, const File *file)
{
  const char *guard = file->outline.guard;

  return guard != NULL && GPOINTER_TO_UINT (g_hash_table_lookup (self->n_definitions, guard)) == 1
         && strstr (self->options, guard) == NULL;
}

/* Whether the compiler is sure to have read @file by this point, whichever branches it takes. */
static gboolean
is_seen (Expansion *self, const File *file)
{
  return file->open
         || (file->copied && file->depth <= self->branches->len
             && (file->depth == 0
                 || g_array_index (self->branches, guint, file->depth - 1) == file->branch));
}

static void
copy_text (Expansion *self, const File *file, guint line, gsize start, gsize end)
{
  if (start < end)
    ccl_source_append_with_line (self->source, file->name, line,
                                 (const char *) g_bytes_get_data (file->text, NULL) + start,
                                 end - start);
}

static void
follow_conditional (Expansion *self, CCLDirectiveKind kind)
{
  if (kind != CCL_DIRECTIVE_IF)
    g_array_set_size (self->branches, self->branches->len - 1);
  if (kind != CCL_DIRECTIVE_ENDIF)
    {
      self->n_branches++;
      g_array_append_val (self->branches, self->n_branches);
    }
}

static gboolean copy_file (Expansion *self, File *file, guint depth);

static gboolean
copy_body (Expansion *self, File *file, guint depth)
{
  gboolean guarded = has_guard (self, file), has_grown = FALSE;
  guint line = 1, nesting = 0;
  gsize start = 0;

  for (guint i = 0; i < file->targets->len; i++)
    {
      const CCLDirective *directive = &g_array_index (file->outline.directives, CCLDirective, i);
      gboolean is_conditional = directive->kind <= CCL_DIRECTIVE_ENDIF;

      /* An include guard does not count as a branch: if it skips the file, the compiler has read
       * the file and its headers before. */
      nesting -= directive->kind == CCL_DIRECTIVE_ENDIF;
      if (is_conditional && !(guarded && nesting == 0))
        follow_conditional (self, directive->kind);
      nesting += directive->kind == CCL_DIRECTIVE_IF;

      if (file->targets->pdata[i] != NULL || directive->kind == CCL_DIRECTIVE_ONCE)
        {
          copy_text (self, file, line, start, directive->start);
          if (file->targets->pdata[i] != NULL
              && !copy_file (self, file->targets->pdata[i], depth + 1))
            return FALSE;
          has_grown = TRUE;
        }
      else if (has_grown && is_conditional && directive->kind != CCL_DIRECTIVE_IF)
        {
          /* The compiler ignores our #line in a branch that it skips, so start a new piece. */
          copy_text (self, file, line, start, directive->end);
        }
      else
        continue;

      start = directive->end;
      line = directive->next_line;
    }

  copy_text (self, file, line, start, g_bytes_get_size (file->text));
  return TRUE;
}

/* Returns FALSE if the #include lines must be left for the compiler. */
static gboolean
copy_file (Expansion *self, File *file, guint depth)
{
  if ((file->outline.once || has_guard (self, file)) && is_seen (self, file))
    return TRUE;
  if (file->outline.opaque || file->open || depth > MAX_DEPTH
      || ++self->n_inclusions > MAX_INCLUSIONS
      || self->source->text->len > self->total_size + MAX_GROWTH)
    return FALSE;

  if (file->outline.once)
    {
      g_autofree char *guard =
          g_strdup_printf ("#ifndef CCL_ONCE_%u_\n#define CCL_ONCE_%u_\n", file->id, file->id);

      ccl_source_append (self->source, file->name, 1, guard, strlen (guard));
    }

  file->open = TRUE;
  if (!copy_body (self, file, depth))
    return FALSE;
  file->open = FALSE;

  if (file->outline.once)
    ccl_source_append (self->source, file->name, 1, "\n#endif\n", strlen ("\n#endif\n"));

  file->copied = TRUE;
  file->depth = self->branches->len;
  file->branch = file->depth > 0 ? g_array_index (self->branches, guint, file->depth - 1) : 0;
  return TRUE;
}

/* Whether @options have -include, -isystem or the like: all of Clang's -i options concern headers. */
static gboolean
names_headers (const char *options)
{
  return g_str_has_prefix (options, "-i") || strstr (options, " -i") != NULL;
}

static CCLSource *
join (Expansion *self, const GPtrArray *roots)
{
  gboolean expanded = self->options != NULL && !names_headers (self->options);

  self->source = ccl_source_new ();
  for (guint i = 0; i < roots->len && expanded; i++)
    expanded = copy_file (self, roots->pdata[i], 0);

  if (!expanded)
    {
      ccl_source_unref (self->source);
      self->source = ccl_source_new ();
      for (guint i = 0; i < roots->len; i++)
        copy_text (self, roots->pdata[i], 1, 0,
                   g_bytes_get_size (((File *) roots->pdata[i])->text));
    }

  self->source->self_contained = expanded;
  for (guint i = 0; i < self->files->len; i++)
    {
      const File *file = self->files->pdata[i];

      if (file->folder != NULL)
        g_ptr_array_add (self->source->files, g_strdup (file->name));
    }
  return self->source;
}

static gboolean
add_given_headers (Expansion *self, GHashTable *headers, GError **err)
{
  GHashTableIter iter;
  gpointer name, path;

  g_hash_table_iter_init (&iter, headers);
  while (g_hash_table_iter_next (&iter, &name, &path))
    {
      File *file = add_file (self, &(CCLInputFile){ path, NULL, TRUE }, err);
      if (file == NULL)
        return FALSE;
      g_hash_table_insert (self->by_name, name, file);
    }
  return TRUE;
}

CCLSource *
ccl_source_new_expanded (const CCLInputFile *inputs, guint n_inputs, GHashTable *headers,
                         const GPtrArray *folders, const char *options, GError **err)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (file_free);
  g_autoptr (GPtrArray) roots = g_ptr_array_new ();
  g_autoptr (GHashTable) by_identity =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) n_definitions = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) branches = g_array_new (FALSE, FALSE, sizeof (guint));
  Expansion self = {
    folders, options, files, by_identity, by_name, n_definitions, .branches = branches
  };

  for (guint i = 0; i < n_inputs; i++)
    {
      File *file = add_file (&self, &inputs[i], err);
      if (file == NULL)
        return NULL;
      g_ptr_array_add (roots, file);
    }
  if (headers != NULL && !add_given_headers (&self, headers, err))
    return NULL;
  return read_headers (&self, err) ? join (&self, roots) : NULL;
}
