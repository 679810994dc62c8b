/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "source/ccl-source-tree-private.h"

#include <string.h>

/* The texts; the files, each with its name, text and includes; and the roots. doc/bundle-format.md
 * describes it. */
#define PACKED_TYPE "(aaya(sua(ayu))au)"
#define NOT_FOUND G_MAXUINT32

static void
text_free (gpointer data)
{
  CCLSourceText *text = data;

  ccl_outline_clear (&text->outline);
  g_clear_error (&text->error);
  g_bytes_unref (text->bytes);
  g_free (text);
}

static void
file_free (gpointer data)
{
  CCLSourceFile *file = data;

  g_clear_pointer (&file->joined, ccl_source_unref);
  g_tree_unref (file->includes);
  g_free (file->folder);
  g_free (file->name);
  g_free (file);
}

CCLSourceTree *
ccl_source_tree_new (void)
{
  CCLSourceTree *self = g_atomic_rc_box_new0 (CCLSourceTree);

  self->texts = g_ptr_array_new_with_free_func (text_free);
  self->files = g_ptr_array_new_with_free_func (file_free);
  self->roots = g_ptr_array_new ();
  self->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  return self;
}

CCLSourceTree *
ccl_source_tree_ref (CCLSourceTree *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
tree_clear (gpointer data)
{
  CCLSourceTree *self = data;

  g_clear_pointer (&self->pasted, ccl_source_unref);
  g_clear_pointer (&self->joined, ccl_source_unref);
  g_free (self->driver_options);
  g_ptr_array_unref (self->folders);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->roots);
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->texts);
}

void
ccl_source_tree_unref (CCLSourceTree *self)
{
  g_atomic_rc_box_release_full (self, tree_clear);
}

CCLSourceText *
ccl_source_tree_add_text (CCLSourceTree *self, GBytes *bytes)
{
  CCLSourceText *text = g_new0 (CCLSourceText, 1);

  text->index = self->texts->len;
  text->bytes = g_bytes_get_size (bytes) > 0 ? g_bytes_ref (bytes) : g_bytes_new_static ("", 0);
  ccl_outline_init (&text->outline, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  self->uses |= text->outline.uses;
  g_ptr_array_add (self->texts, text);
  return text;
}

void
ccl_source_text_set_error (CCLSourceText *text, GError *error)
{
  g_autofree char *message = g_strcanon (g_strdup (error->message),
                                         G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_ .,:;/-", '_');
  char *line = g_strdup_printf ("#error \"%s\"", message);

  ccl_outline_clear (&text->outline);
  ccl_outline_init (&text->outline, line, strlen (line));
  g_bytes_unref (text->bytes);
  text->bytes = g_bytes_new_take (line, strlen (line));
  text->error = error;
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
  return strcmp (a, b);
}

CCLSourceFile *
ccl_source_tree_add_file (CCLSourceTree *self, const char *name, CCLSourceText *text)
{
  CCLSourceFile *file = g_new (CCLSourceFile, 1);

  *file = (CCLSourceFile){ self->files->len,
                           g_strdup (name),
                           NULL,
                           text,
                           g_tree_new_full (compare_keys, NULL, g_free, NULL),
                           NULL };
  g_ptr_array_add (self->files, file);
  return file;
}

void
ccl_source_tree_add_include (CCLSourceTree *self, CCLSourceFile *from, const char *key,
                             CCLSourceFile *target)
{
  g_tree_insert (from->includes, g_strdup (key), target);
  self->has_missing |= target == NULL;
}

void
ccl_source_tree_add_folders (CCLSourceTree *self, const GPtrArray *folders)
{
  for (guint i = 0; i < folders->len; i++)
    g_ptr_array_add (self->folders, g_strdup (folders->pdata[i]));
}

CCLSourceFile *
ccl_source_file_get_target (const CCLSourceFile *from, const CCLDirective *directive)
{
  gboolean includes =
      directive->kind == CCL_DIRECTIVE_INCLUDE || directive->kind == CCL_DIRECTIVE_HAS_INCLUDE;

  return includes && directive->name != NULL ? g_tree_lookup (from->includes, directive->name)
                                             : NULL;
}

const char *
ccl_source_tree_answer_test (const CCLSourceTree *self, const CCLSourceFile *from,
                             const CCLDirective *directive)
{
  /* The driver does not know where in the search path a copy's file was found. */
  if (directive->kind == CCL_DIRECTIVE_HAS_NEXT)
    return "Coracle_needs_a_plain_name_after__has_include_next";
  if (ccl_source_file_get_target (from, directive) != NULL)
    return "1";

  /* The driver may have a header of its own by that name. But it must not find one that the search has
   * gone past, or one in the working folder that a bundle's binaries never saw. */
  const char *quoted = directive->name + directive->is_next;
  g_autofree char *name = g_strndup (quoted + 1, strlen (quoted) - 2);

  for (guint i = 0; directive->is_next && i < self->folders->len; i++)
    {
      g_autofree char *path = g_build_filename (self->folders->pdata[i], name, NULL);

      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return "0";
    }
  return self->is_unpacked && g_file_test (name, G_FILE_TEST_EXISTS) ? "0" : NULL;
}

guint
ccl_source_tree_count_saved_forced (const CCLSourceTree *self)
{
  guint count = 0;

  while (count < self->roots->len && self->roots->pdata[count] != self->forced
         && strcmp (((CCLSourceFile *) self->roots->pdata[count])->name, CCL_COMMAND_LINE) == 0)
    count++;
  return count;
}

GPtrArray *
ccl_source_tree_list_all_folders (const CCLSourceTree *self)
{
  GPtrArray *folders = g_ptr_array_new ();

  for (guint i = 0; i < self->files->len; i++)
    {
      const CCLSourceFile *file = self->files->pdata[i];

      if (file->folder != NULL
          && (file->text->outline.uses & (CCL_USES_COMPUTED_INCLUDE | CCL_USES_OTHER_FILES))
          && !g_ptr_array_find_with_equal_func (folders, file->folder, g_str_equal, NULL))
        g_ptr_array_add (folders, file->folder);
    }
  g_ptr_array_extend (folders, self->folders, NULL, NULL);
  return folders;
}

gboolean
ccl_source_tree_has_file (const CCLSourceTree *self, const char *name)
{
  for (guint i = 0; self != NULL && i < self->files->len; i++)
    {
      g_autofree char *shown =
          g_filename_display_name (((CCLSourceFile *) self->files->pdata[i])->name);

      if (strcmp (shown, name) == 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
ccl_source_tree_is_complete (const CCLSourceTree *self)
{
  return !self->has_missing && !(self->uses & (CCL_USES_COMPUTED_INCLUDE | CCL_USES_OTHER_FILES));
}

static GVariant *
pack_includes (const CCLSourceFile *file)
{
  GVariantBuilder includes = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ayu)"));

  for (GTreeNode *node = g_tree_node_first (file->includes); node != NULL;
       node = g_tree_node_next (node))
    {
      const CCLSourceFile *target = g_tree_node_value (node);

      g_variant_builder_add (&includes, "(^ayu)", g_tree_node_key (node),
                             target != NULL ? target->index : NOT_FOUND);
    }
  return g_variant_builder_end (&includes);
}

/* Turns the machine's byte order into the file's, or back. */
static GVariant *
swap_to_little_endian (GVariant *value)
{
  return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref (value) : g_variant_byteswap (value);
}

GBytes *
ccl_source_tree_pack (const CCLSourceTree *self)
{
  GVariantBuilder texts = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aay"));
  GVariantBuilder files = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(sua(ayu))"));
  GVariantBuilder roots = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("au"));

  for (guint i = 0; i < self->texts->len; i++)
    {
      const CCLSourceText *text = self->texts->pdata[i];

      g_variant_builder_add_value (
          &texts, g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, text->bytes, TRUE));
    }
  for (guint i = 0; i < self->files->len; i++)
    {
      const CCLSourceFile *file = self->files->pdata[i];
      g_autofree char *name = g_filename_display_name (file->name);

      g_variant_builder_add (&files, "(su@a(ayu))", name, file->text->index, pack_includes (file));
    }
  for (guint i = 0; i < self->roots->len; i++)
    g_variant_builder_add (&roots, "u", ((CCLSourceFile *) self->roots->pdata[i])->index);

  g_autoptr (GVariant) value =
      g_variant_ref_sink (g_variant_new (PACKED_TYPE, &texts, &files, &roots));
  g_autoptr (GVariant) stored = swap_to_little_endian (value);
  return g_variant_get_data_as_bytes (stored);
}

static gboolean
is_include_key (const char *key)
{
  return g_regex_match_simple ("^\\" CCL_INCLUDE_NEXT "?(\"[^\r\n]*\"|<[^\r\n]*>)[^\r\n]*\\z", key,
                               G_REGEX_RAW, 0);
}

static gboolean
unpack_includes (CCLSourceTree *self, CCLSourceFile *file, GVariantIter *includes)
{
  const char *key;
  guint32 target;

  while (g_variant_iter_next (includes, "(^&ayu)", &key, &target))
    {
      if (!is_include_key (key) || (target != NOT_FOUND && target >= self->files->len))
        return FALSE;
      ccl_source_tree_add_include (self, file, key,
                                   target != NOT_FOUND ? self->files->pdata[target] : NULL);
    }
  return TRUE;
}

static gboolean
unpack_files (CCLSourceTree *self, GVariant *files)
{
  gsize n_files = g_variant_n_children (files);
  const char *name;
  guint32 text;

  if (n_files > CCL_MAX_SOURCE_FILES)
    return FALSE;

  for (gsize i = 0; i < n_files; i++)
    {
      g_variant_get_child (files, i, "(&sua(ayu))", &name, &text, NULL);
      if (text >= self->texts->len)
        return FALSE;
      ccl_source_tree_add_file (self, name, self->texts->pdata[text]);
    }

  for (gsize i = 0; i < n_files; i++)
    {
      g_autoptr (GVariantIter) includes = NULL;

      g_variant_get_child (files, i, "(&sua(ayu))", NULL, NULL, &includes);
      if (!unpack_includes (self, self->files->pdata[i], includes))
        return FALSE;
    }
  return TRUE;
}

/* A bundle could name one large text a great many times. */
static gboolean
is_within_limit (const GPtrArray *files)
{
  guint64 size = 0;

  for (guint i = 0; i < files->len; i++)
    size += g_bytes_get_size (((CCLSourceFile *) files->pdata[i])->text->bytes);
  return size <= CCL_MAX_SOURCE_SIZE;
}

CCLSourceTree *
ccl_source_tree_unpack (GBytes *bytes)
{
  g_autoptr (GVariant) stored =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (PACKED_TYPE), bytes, FALSE));
  if (!g_variant_is_normal_form (stored))
    return NULL;

  g_autoptr (GVariant) value = swap_to_little_endian (stored);
  g_autoptr (CCLSourceTree) self = ccl_source_tree_new ();
  g_autoptr (GVariantIter) texts = NULL;
  g_autoptr (GVariantIter) roots = NULL;
  g_autoptr (GVariant) files = NULL;
  GVariant *text;
  guint32 root;

  g_variant_get (value, "(aay@a(sua(ayu))au)", &texts, &files, &roots);
  if (g_variant_iter_n_children (texts) > g_variant_n_children (files))
    return NULL;

  while (g_variant_iter_loop (texts, "@ay", &text))
    {
      g_autoptr (GBytes) contents = g_variant_get_data_as_bytes (text);

      ccl_source_tree_add_text (self, contents);
    }
  if (!unpack_files (self, files))
    return NULL;

  while (g_variant_iter_next (roots, "u", &root))
    {
      if (root >= self->files->len)
        return NULL;
      g_ptr_array_add (self->roots, self->files->pdata[root]);
    }

  self->is_unpacked = TRUE;
  return self->roots->len > 0 && is_within_limit (self->files) && is_within_limit (self->roots)
             ? g_steal_pointer (&self)
             : NULL;
}

CCLSourceTree *
ccl_source_tree_new_joined (CCLSource *joined)
{
  CCLSourceTree *self = ccl_source_tree_new ();
  g_autoptr (GBytes) bytes = g_bytes_new (joined->text->str, joined->text->len);

  g_ptr_array_add (self->roots, ccl_source_tree_add_file (self, CCL_UNNAMED_SOURCE,
                                                          ccl_source_tree_add_text (self, bytes)));
  self->joined = joined;
  self->has_missing = (self->uses & CCL_USES_INCLUDE) != 0;
  self->is_unpacked = TRUE;
  return self;
}

static void
hash_number (GChecksum *checksum, guint32 number)
{
  guint32 stored = GUINT32_TO_LE (number);

  g_checksum_update (checksum, (const guchar *) &stored, sizeof stored);
}

/* Leaves out the CR of each CRLF. */
static void
hash_text (GChecksum *checksum, GBytes *bytes)
{
  gsize size, start = 0;
  const guchar *text = g_bytes_get_data (bytes, &size);

  for (gsize i = 0; i < size; i++)
    if (text[i] == '\r' && i + 1 < size && text[i + 1] == '\n')
      {
        g_checksum_update (checksum, text + start, (gssize) (i - start));
        start = i + 1;
      }
  if (start < size)
    g_checksum_update (checksum, text + start, (gssize) (size - start));
  ccl_hash_string (checksum, "");
}

char *
ccl_source_text_dup_hash (const CCLSourceText *text)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  hash_text (checksum, text->bytes);
  return g_strdup (g_checksum_get_string (checksum));
}

char *
ccl_source_tree_dup_digest (const CCLSourceTree *self)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  hash_number (checksum, self->roots->len);
  for (guint i = 0; i < self->roots->len; i++)
    hash_number (checksum, ((CCLSourceFile *) self->roots->pdata[i])->index);

  for (guint i = 0; i < self->files->len; i++)
    {
      const CCLSourceFile *file = self->files->pdata[i];

      ccl_hash_string (checksum, self->uses & CCL_USES_FILE ? file->name : "");
      hash_number (checksum, file->text->index);
      hash_text (checksum, file->text->bytes);
      for (GTreeNode *node = g_tree_node_first (file->includes); node != NULL;
           node = g_tree_node_next (node))
        {
          const CCLSourceFile *target = g_tree_node_value (node);

          ccl_hash_string (checksum, g_tree_node_key (node));
          hash_number (checksum, target != NULL ? target->index : NOT_FOUND);
        }
      ccl_hash_string (checksum, "");
    }
  return g_strdup (g_checksum_get_string (checksum));
}

const GError *
ccl_source_tree_find_error (const CCLSourceTree *self, const char *log)
{
  for (guint i = 0; i < self->texts->len; i++)
    {
      const CCLSourceText *text = self->texts->pdata[i];

      if (text->error != NULL
          && strstr (log, (const char *) g_bytes_get_data (text->bytes, NULL) + strlen ("#error ")))
        return text->error;
    }
  return NULL;
}
