/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Finding and reading the headers of a program, erring towards too many. */

#include "source/ccl-include-private.h"

#include <glib/gstdio.h>
#include <string.h>

#include "core/ccl-error-private.h"
#include "source/ccl-bundled-tree-private.h"
#include "source/ccl-options-private.h"

/* As deep as compilers nest includes. */
#define MAX_ROUNDS 200

#define WORD_CHARS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"
#define NOT_SEARCHED (-1)

typedef struct
{
  const CCLIncludeSearch *search;
  CCLSourceTree *tree;
  guint64 total_size;

  GPtrArray *path;    /* the folders to search */
  guint first_angled; /* those before this one are only for names in quotes */

  /* For each of the tree's files, the place in @path where #include_next goes on, or NOT_SEARCHED. */
  GArray *places;
  gboolean tells_places_apart; /* a header that includes others is one file for each place */

  GHashTable *texts;   /* by the file's identity */
  GHashTable *files;   /* by the identities of the file and its folder */
  GHashTable *macros;  /* from names to a GPtrArray of all their definitions */
  GHashTable *guesses; /* those already tried, each with the index of its file */
  guint n_scanned;     /* files whose own includes have been looked for */

  /* The first @n_saved files are a bundle's. Their folders are gone, so what they did not find is looked
   * for only in the folders that the options name, which are the first @n_named in @path. */
  guint n_saved;
  guint n_named;
} Gatherer;

static GBytes *
read_header (Gatherer *self, const char *path, GError **err)
{
  GStatBuf status = { 0 };

  /* Opening a pipe can block. */
  if (g_stat (path, &status) == 0 && !S_ISREG (status.st_mode) && strcmp (path, "/dev/null") != 0)
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                     _ ("Cannot include '%s': it is not a regular file"), path);
      return NULL;
    }
  return ccl_source_check_size (self->total_size + (guint64) status.st_size, path, err)
             ? ccl_source_read (path, err)
             : NULL;
}

/* Takes @error. */
static CCLSourceText *
add_unusable (Gatherer *self, GError *error)
{
  g_autoptr (GBytes) empty = g_bytes_new (NULL, 0);
  CCLSourceText *text = ccl_source_tree_add_text (self->tree, empty);

  ccl_source_text_set_error (text, error);
  return text;
}

static CCLSourceText *
obtain_text (Gatherer *self, const CCLInputFile *input, gboolean is_required, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autofree char *identity = input->is_file ? ccl_identify_file (input->name) : NULL;
  CCLSourceText *text = identity != NULL ? g_hash_table_lookup (self->texts, identity) : NULL;
  if (text != NULL)
    return text;

  GError *error = NULL;
  g_autoptr (GBytes) bytes = input->bytes != NULL
                                 ? ccl_source_check_text (input->bytes, input->name, &error)
                             : is_required ? ccl_source_read (input->name, &error)
                                           : read_header (self, input->name, &error);

  if (bytes != NULL
      && ccl_source_check_size (self->total_size + g_bytes_get_size (bytes), input->name, &error))
    text = ccl_source_tree_add_text (self->tree, bytes);
  else if (!is_required)
    text = add_unusable (self, error);
  else
    {
      g_propagate_error (err, error);
      return NULL;
    }

  if (identity != NULL)
    g_hash_table_insert (self->texts, g_steal_pointer (&identity), text);
  if (input->is_file)
    g_ptr_array_add (self->tree->paths, g_strdup (input->name));
  return text;
}

static CCLSourceFile *
add_file (Gatherer *self, const char *name, CCLSourceText *text, const char *folder, int next)
{
  self->total_size += g_bytes_get_size (text->bytes);
  g_array_append_val (self->places, next);

  CCLSourceFile *file = ccl_source_tree_add_file (self->tree, name, text);

  file->folder = g_strdup (folder);
  return file;
}

/* A text is one file for each folder that it is linked into. */
static CCLSourceFile *
obtain_file (Gatherer *self, const CCLInputFile *input, int next, gboolean is_required,
             GError **err)
{
  CCLSourceText *text = obtain_text (self, input, is_required, err);
  if (text == NULL)
    return NULL;

  g_autofree char *folder = input->is_file ? g_path_get_dirname (input->name) : NULL;
  g_autofree char *identity = folder != NULL ? ccl_identify_file (folder) : NULL;
  gboolean place_matters = self->tells_places_apart && (text->outline.uses & CCL_USES_INCLUDE);
  g_autofree char *key = g_strdup_printf ("%u %d %s", text->index, place_matters ? next : 0,
                                          identity != NULL ? identity : "");
  CCLSourceFile *file = g_hash_table_lookup (self->files, key);
  if (file != NULL)
    return file;

  if (self->tree->files->len == CCL_MAX_SOURCE_FILES)
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                     _ ("Cannot use '%s': the program has more than the limit of %u files"),
                     input->name, CCL_MAX_SOURCE_FILES);
      return NULL;
    }
  if (text->error == NULL
      && !ccl_source_check_size (self->total_size + g_bytes_get_size (text->bytes), input->name,
                                 err))
    return NULL;

  file = add_file (self, input->name, text, folder, next);
  g_hash_table_insert (self->files, g_steal_pointer (&key), file);
  return file;
}

/* The file of one of the search's named headers. */
static CCLSourceFile *
obtain_given (Gatherer *self, char *path, GError **err)
{
  return obtain_file (self, &(CCLInputFile){ path, NULL, TRUE }, 0, TRUE, err);
}

static char *
look_in (const char *folder, const char *name)
{
  g_autofree char *path = g_path_is_absolute (name) || strcmp (folder, ".") == 0
                              ? g_strdup (name)
                              : g_build_filename (folder, name, NULL);
  GStatBuf status;

  return g_stat (path, &status) == 0 && !S_ISDIR (status.st_mode) ? g_steal_pointer (&path) : NULL;
}

static gboolean
has_rival (const char *path, const char *name)
{
  g_autofree char *rival = look_in (".", name);
  g_autofree char *ours = rival != NULL ? ccl_identify_file (path) : NULL;
  g_autofree char *theirs = rival != NULL ? ccl_identify_file (rival) : NULL;

  return g_strcmp0 (ours, theirs) != 0;
}

/* The name that starts @quoted, without its quotes or brackets. */
static char *
unquote (const char *quoted)
{
  char close = *quoted == '<' ? '>' : '"';
  gsize end = 1;

  while (quoted[end] != close && quoted[end] != '\0')
    end += quoted[end] == '\\' && quoted[end + 1] != '\0' ? 2 : 1;
  return g_strndup (quoted + 1, end - 1);
}

/* Looks for the header of @key, and records the answer in @from. A guess that finds nothing is not
 * recorded. */
static gboolean
find (Gatherer *self, CCLSourceFile *from, const char *key, gboolean is_guess, GError **err)
{
  gboolean is_saved = from->index < self->n_saved;
  gpointer found;

  if (g_tree_lookup_extended (from->includes, key, NULL, &found)
      && (found != NULL || !is_saved || g_str_has_prefix (key, CCL_INCLUDE_NEXT)))
    return TRUE;

  int place = g_array_index (self->places, int, from->index);
  const char *quoted = key + g_str_has_prefix (key, CCL_INCLUDE_NEXT);
  g_autofree char *name = unquote (quoted);

  /* In a file that no search found, #include_next is a plain #include. */
  gboolean goes_on = quoted != key && place != NOT_SEARCHED;
  GHashTable *headers = goes_on ? NULL : self->search->headers;
  char *given = headers != NULL ? g_hash_table_lookup (headers, name) : NULL;
  CCLSourceFile *target = given != NULL ? obtain_given (self, given, err) : NULL;
  if (given != NULL && target == NULL)
    return FALSE;

  g_autofree char *path = target == NULL && !goes_on && *quoted == '"' && from->folder != NULL
                              ? look_in (from->folder, name)
                              : NULL;
  guint i = goes_on ? (guint) place : *quoted == '"' ? 0 : self->first_angled;

  /* As in Clang, a header that is found beside another has that one's place. */
  gboolean is_beside = path != NULL;
  int next = is_beside && !g_path_is_absolute (name) ? place : NOT_SEARCHED;

  for (; target == NULL && path == NULL && i < (is_saved ? self->n_named : self->path->len); i++)
    {
      path = look_in (self->path->pdata[i], name);
      next = g_path_is_absolute (name) ? NOT_SEARCHED : (int) i + 1;
    }

  if (path != NULL)
    {
      self->tree->has_rival |= !is_beside && next != NOT_SEARCHED && has_rival (path, name);
      target = obtain_file (self, &(CCLInputFile){ path, NULL, TRUE }, next, FALSE, err);
      if (target == NULL)
        return FALSE;
    }
  if (target != NULL || !is_guess)
    ccl_source_tree_add_include (self->tree, from, key, target);
  return TRUE;
}

static void
add_macro (Gatherer *self, const char *name, const char *definition)
{
  GPtrArray *definitions = g_hash_table_lookup (self->macros, name);

  if (definitions == NULL)
    {
      definitions = g_ptr_array_new ();
      g_hash_table_insert (self->macros, g_strdup (name), definitions);
    }
  g_ptr_array_add (definitions, (gpointer) definition);
}

/* Finds what the new files include by name, and what those include in turn. */
static gboolean
find_named (Gatherer *self, GError **err)
{
  for (; self->n_scanned < self->tree->files->len; self->n_scanned++)
    {
      CCLSourceFile *file = self->tree->files->pdata[self->n_scanned];
      const GArray *directives = file->text->outline.directives;

      for (guint i = 0; i < directives->len; i++)
        {
          const CCLDirective *each = &g_array_index (directives, CCLDirective, i);

          if (each->kind == CCL_DIRECTIVE_DEFINE && each->text != NULL)
            add_macro (self, each->name, each->text);
          else if ((each->kind == CCL_DIRECTIVE_INCLUDE || each->kind == CCL_DIRECTIVE_HAS_INCLUDE)
                   && each->name != NULL && !find (self, file, each->name, FALSE, err))
            return FALSE;
        }
    }
  return TRUE;
}

/* Adds to @names each part of @text that could be the name of a file, in quotes or not. */
static void
collect_names (const char *text, GPtrArray *names)
{
  for (const char *p = text; *(p += strspn (p, " (),")) != '\0';)
    {
      gboolean is_quoted = *p == '"' || *p == '<';
      gsize length = strcspn (p + is_quoted, *p == '"' ? "\"" : *p == '<' ? ">" : " (),\"<");

      g_ptr_array_add (names, g_strndup (p + is_quoted, length));
      p += is_quoted + length;
      p += is_quoted && *p != '\0';
    }
}

/* The names that @operand might expand to: those in it, and in any definition of a macro that it
 * leads to. A name that is pasted together is not among them. */
static GPtrArray *
guess_names (Gatherer *self, const char *operand)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  g_ptr_array_add (texts, (gpointer) operand);
  for (guint i = 0; i < texts->len; i++)
    {
      collect_names (texts->pdata[i], names);
      for (const char *p = texts->pdata[i]; *p != '\0';)
        {
          gsize length = strspn (p, WORD_CHARS);
          g_autofree char *word = g_strndup (p, length);
          GPtrArray *definitions = g_hash_table_lookup (self->macros, word);

          if (definitions != NULL && g_hash_table_add (seen, definitions))
            g_ptr_array_extend (texts, definitions, NULL, NULL);
          p += MAX (length, 1);
        }
    }
  return names;
}

/* Takes @key. */
static gboolean
find_guess (Gatherer *self, CCLSourceFile *file, char *key, GError **err)
{
  g_autofree char *owned = key;

  return !g_hash_table_add (self->guesses, g_strdup_printf ("%u %s", file->index, key))
         || find (self, file, owned, TRUE, err);
}

static gboolean
find_computed (Gatherer *self, CCLSourceFile *file, const CCLDirective *directive, GError **err)
{
  const char *mark = directive->is_next ? CCL_INCLUDE_NEXT : "";
  const GPtrArray *known = self->search->computed;
  g_autoptr (GPtrArray) names = guess_names (self, directive->text);

  for (guint i = 0; i < names->len; i++)
    if (!find_guess (self, file, g_strconcat (mark, "\"", names->pdata[i], "\"", NULL), err)
        || !find_guess (self, file, g_strconcat (mark, "<", names->pdata[i], ">", NULL), err))
      return FALSE;

  for (guint i = 0; known != NULL && i < known->len; i++)
    {
      g_autofree char *key = g_strconcat (mark, known->pdata[i], NULL);

      if (!find (self, file, key, FALSE, err))
        return FALSE;
    }
  return TRUE;
}

/* A header that a computed #include reaches may define macros for another, so this repeats. */
static gboolean
find_all (Gatherer *self, GError **err)
{
  for (guint round = 0; self->n_scanned < self->tree->files->len; round++)
    {
      if (!find_named (self, err))
        return FALSE;

      /* In a bundle's file, a new name might stand for a header that was beside it. */
      for (guint i = self->n_saved; i < self->n_scanned && round < MAX_ROUNDS; i++)
        {
          CCLSourceFile *file = self->tree->files->pdata[i];
          const CCLOutline *outline = &file->text->outline;

          for (guint j = 0;
               (outline->uses & CCL_USES_COMPUTED_INCLUDE) && j < outline->directives->len; j++)
            {
              const CCLDirective *each = &g_array_index (outline->directives, CCLDirective, j);

              if (ccl_directive_is_computed (each) && !find_computed (self, file, each, err))
                return FALSE;
            }
        }
    }
  return TRUE;
}

/* Appends @folder to @folders, unless it does not exist or is in @seen. */
static void
add_folder (GPtrArray *folders, const char *folder, GHashTable *seen)
{
  char *identity = ccl_identify_file (folder);

  if (identity != NULL && g_hash_table_add (seen, identity))
    g_ptr_array_add (folders, g_strdup (folder));
}

static gboolean
is_system_folder (const CCLHeaderOptions *options, const char *folder)
{
  g_autofree char *identity = ccl_identify_file (folder);

  for (CCLHeaderOption kind = CCL_OPTION_ISYSTEM; kind <= CCL_OPTION_IDIRAFTER; kind++)
    for (guint i = 0; i < options->values[kind]->len; i++)
      {
        g_autofree char *other = ccl_identify_file (options->values[kind]->pdata[i]);

        if (g_strcmp0 (identity, other) == 0)
          return TRUE;
      }
  return FALSE;
}

static void
make_search_path (Gatherer *self, const CCLHeaderOptions *options)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (CCLHeaderOption kind = CCL_OPTION_IQUOTE; kind <= CCL_OPTION_IDIRAFTER; kind++)
    {
      if (kind == CCL_OPTION_I)
        {
          self->first_angled = self->path->len;
          g_hash_table_remove_all (seen);
        }

      /* Clang ignores the -I of a folder that is also one of the system's. */
      for (guint i = 0; i < options->values[kind]->len; i++)
        if (kind != CCL_OPTION_I || !is_system_folder (options, options->values[kind]->pdata[i]))
          add_folder (self->path, options->values[kind]->pdata[i], seen);
    }

  self->n_named = self->path->len;
  for (guint i = 0; i < self->search->n_inputs; i++)
    if (self->search->inputs[i].is_file)
      {
        g_autofree char *folder = g_path_get_dirname (self->search->inputs[i].name);

        add_folder (self->path, folder, seen);
      }
  add_folder (self->path, ".", seen);
}

/* The user's folders need not exist here, since the driver may be on another machine. */
static void
list_driver_folders (Gatherer *self, const CCLHeaderOptions *options)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  CCLSourceTree *tree = self->tree;

  ccl_source_tree_add_folders (tree, options->values[CCL_OPTION_I]);
  for (guint i = 0; i < self->path->len; i++)
    add_folder (tree->folders, self->path->pdata[i], seen);
}

/* Each -include becomes an #include before the sources, in a file of the working folder. Those that
 * a bundle has come first, and are not repeated. */
static void
add_forced_includes (Gatherer *self, const GPtrArray *names)
{
  guint first = ccl_bundled_tree_count_repeated (self->tree, names);
  if (first == names->len)
    return;

  GString *lines = g_string_new (NULL);

  for (guint i = first; i < names->len; i++)
    g_string_append_printf (lines, "#include \"%s\"\n", (const char *) names->pdata[i]);

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (lines);
  CCLSourceText *text = ccl_source_tree_add_text (self->tree, bytes);

  self->tree->forced = add_file (self, CCL_COMMAND_LINE, text, ".", NOT_SEARCHED);
  g_ptr_array_insert (self->tree->roots, (int) ccl_source_tree_count_saved_forced (self->tree),
                      self->tree->forced);
}

/* Takes account of the files that the tree has from a bundle. */
static void
note_saved_files (Gatherer *self)
{
  const int place = NOT_SEARCHED;

  for (; self->n_saved < self->tree->files->len; self->n_saved++)
    {
      const CCLSourceFile *file = self->tree->files->pdata[self->n_saved];

      self->total_size += g_bytes_get_size (file->text->bytes);
      g_array_append_val (self->places, place);
    }
}

static gboolean
add_inputs (Gatherer *self, GError **err)
{
  const CCLIncludeSearch *search = self->search;
  GHashTableIter iter;
  gpointer path;

  for (guint i = 0; i < search->n_inputs; i++)
    {
      CCLSourceFile *file = obtain_file (self, &search->inputs[i], NOT_SEARCHED, TRUE, err);
      if (file == NULL)
        return FALSE;
      g_ptr_array_add (self->tree->roots, file);
    }

  /* A bundle has the named headers that it needs, so others are read only if they are included. */
  if (search->headers == NULL || search->saved != NULL)
    return TRUE;

  g_hash_table_iter_init (&iter, search->headers);
  while (g_hash_table_iter_next (&iter, NULL, &path))
    if (obtain_given (self, path, err) == NULL)
      return FALSE;
  return TRUE;
}

static CCLSourceTree *
gather (const CCLIncludeSearch *search, gboolean tells_places_apart, GError **err)
{
  const CCLSourceTree *saved = search->saved;
  g_autoptr (CCLSourceTree) tree =
      saved != NULL ? ccl_bundled_tree_reopen (saved) : ccl_source_tree_new ();
  g_autoptr (GPtrArray) path = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GHashTable) texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) macros =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) guesses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Gatherer self = { search, tree,  0,      path,    0, places, tells_places_apart,
                    texts,  files, macros, guesses, 0, 0,      0 };
  g_autoptr (CCLHeaderOptions) options = ccl_header_options_parse (search->options);

  tree->uses |=
      ccl_find_uses (search->options) | (options->reads_other_files ? CCL_USES_OTHER_FILES : 0);
  for (guint i = 0; i < options->macros->len; i++)
    {
      const char *macro = options->macros->pdata[i];
      gsize length = strspn (macro, WORD_CHARS);
      g_autofree char *name = g_strndup (macro, length);

      add_macro (&self, name, macro + length + (macro[length] == '='));
    }

  note_saved_files (&self);
  make_search_path (&self, options);
  add_forced_includes (&self, options->values[CCL_OPTION_INCLUDE]);
  if (!add_inputs (&self, err) || !find_all (&self, err))
    return NULL;

  ccl_bundled_tree_match_headers (tree, self.n_saved);
  list_driver_folders (&self, options);
  if (saved == NULL || tree->files->len > saved->files->len)
    tree->needs_own_search = (search->headers != NULL && g_hash_table_size (search->headers) > 0)
                             || self.first_angled > 0;
  else if (saved->joined != NULL)
    tree->joined = ccl_source_ref (saved->joined);
  return g_steal_pointer (&tree);
}

/* Most programs have no #include_next, and for those a header is one file however it was found. */
CCLSourceTree *
ccl_source_tree_gather (const CCLIncludeSearch *search, GError **err)
{
  if (search->saved != NULL && ccl_bundled_tree_relies_on_driver (search->saved))
    return ccl_bundled_tree_for_driver (search->saved, search->options);

  g_autoptr (CCLSourceTree) tree = gather (search, FALSE, err);

  return tree != NULL && (tree->uses & CCL_USES_INCLUDE_NEXT) ? gather (search, TRUE, err)
                                                              : g_steal_pointer (&tree);
}
