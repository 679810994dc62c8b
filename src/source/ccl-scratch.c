/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "source/ccl-scratch-private.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

#include "core/ccl-error-private.h"

/* A file, a link, or with neither a folder. */
typedef struct
{
  char *path;
  CCLSource *source;
  char *target; /* as the user wrote it */
} Item;

struct CCLScratch
{
  GPtrArray *items;    /* in the order made; the first is the folder itself */
  GHashTable *by_path; /* the same */

  GMutex lock;
  guint n_opens;
  guint n_made; /* of the items */
};

static void
item_free (gpointer data)
{
  Item *item = data;

  g_clear_pointer (&item->source, ccl_source_unref);
  g_free (item->target);
  g_free (item->path);
  g_free (item);
}

CCLScratch *
ccl_scratch_new (void)
{
  CCLScratch *self = g_atomic_rc_box_new0 (CCLScratch);

  self->items = g_ptr_array_new_with_free_func (item_free);
  self->by_path = g_hash_table_new (g_str_hash, g_str_equal);
  self->n_opens = 1;
  g_mutex_init (&self->lock);
  return self;
}

CCLScratch *
ccl_scratch_ref (CCLScratch *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
remove_items (CCLScratch *self)
{
  while (self->n_made > 0)
    g_remove (((Item *) self->items->pdata[--self->n_made])->path);
}

static void
scratch_clear (gpointer data)
{
  CCLScratch *self = data;

  remove_items (self);
  g_hash_table_unref (self->by_path);
  g_ptr_array_unref (self->items);
  g_mutex_clear (&self->lock);
}

void
ccl_scratch_unref (CCLScratch *self)
{
  g_atomic_rc_box_release_full (self, scratch_clear);
}

/* g_file_set_contents() would reserve space on the disk, and freeing that can take milliseconds for
 * each file. This way, a file that is soon removed never reaches the disk. */
static gboolean
write_file (const char *path, const GString *text, GError **err)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);

  /* Two spellings of a computed name may lead here, or a mirror may have a link of this name. */
  g_remove (path);

  g_autoptr (GOutputStream) stream =
      (GOutputStream *) g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, err);
  if (stream != NULL && g_output_stream_write_all (stream, text->str, text->len, NULL, NULL, err)
      && g_output_stream_close (stream, NULL, err))
    return TRUE;

  g_clear_object (&stream);
  g_remove (path);
  return FALSE;
}

static gboolean
make_item (const Item *item, GError **err)
{
  if (item->source != NULL)
    return write_file (item->path, item->source->text, err);

  if (item->target != NULL)
    {
      /* Tidying the path would be wrong where ".." follows a link. */
      g_autofree char *working = g_get_current_dir ();
      g_autofree char *target = g_path_is_absolute (item->target)
                                    ? g_strdup (item->target)
                                    : g_build_filename (working, item->target, NULL);
      g_autoptr (GFile) link = g_vfs_get_file_for_path (g_vfs_get_local (), item->path);

      return g_file_make_symbolic_link (link, target, NULL, err);
    }

  /* This fails if the name is taken, so nobody else's folder is ever used. */
  if (g_mkdir (item->path, 0700) == 0)
    return TRUE;

  int errnum = errno;
  g_autofree char *name = g_filename_display_name (item->path);

  g_set_error (err, G_FILE_ERROR, g_file_error_from_errno (errnum), _ ("Cannot write '%s': %s"),
               name, g_strerror (errnum));
  return FALSE;
}

gboolean
ccl_scratch_open (CCLScratch *self, GError **err)
{
  if (self == NULL)
    return TRUE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (; self->n_made < self->items->len; self->n_made++)
    if (!make_item (self->items->pdata[self->n_made], err))
      {
        remove_items (self);
        return FALSE;
      }
  self->n_opens++;
  return TRUE;
}

void
ccl_scratch_close (CCLScratch *self)
{
  if (self == NULL)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (--self->n_opens == 0)
    remove_items (self);
}

static void
record (CCLScratch *self, const Item *made)
{
  Item *item = g_new (Item, 1);

  *item =
      (Item){ g_strdup (made->path), made->source != NULL ? ccl_source_ref (made->source) : NULL,
              g_strdup (made->target) };
  g_ptr_array_add (self->items, item);
  g_hash_table_insert (self->by_path, item->path, item);
  self->n_made++;
}

static gboolean
add_item (CCLScratch *self, const Item *item, GError **err)
{
  if (!make_item (item, err))
    return FALSE;
  record (self, item);
  return TRUE;
}

char *
ccl_use_slashes (char *path)
{
  return g_strdelimit (path, G_DIR_SEPARATOR_S, '/');
}

const char *
ccl_scratch_get_folder (CCLScratch *self, GError **err)
{
  if (self->items->len == 0)
    {
      g_autofree char *made = g_dir_make_tmp ("coracle-XXXXXX", err);
      if (made == NULL)
        return NULL;

      g_autofree char *path = ccl_use_slashes (g_canonicalize_filename (made, NULL));
      record (self, &(Item){ .path = path });
    }
  return ((Item *) self->items->pdata[0])->path;
}

gboolean
ccl_scratch_add_file (CCLScratch *self, const char *name, CCLSource *source, GError **err)
{
  const char *folder = ccl_scratch_get_folder (self, err);
  if (folder == NULL)
    return FALSE;

  g_autofree char *path = g_strconcat (folder, "/", name, NULL);

  for (char *end = path + strlen (folder); (end = strchr (end + 1, '/')) != NULL;)
    {
      g_autofree char *parent = g_strndup (path, end - path);

      if (!g_file_test (parent, G_FILE_TEST_IS_DIR)
          && !add_item (self, &(Item){ .path = parent }, err))
        return FALSE;
    }
  return add_item (self, &(Item){ path, source, NULL }, err);
}

/* Makes the folder @name, with a link to each entry of @original. */
static gboolean
add_links (CCLScratch *self, const char *name, const char *original, GError **err)
{
  g_autofree char *path = g_strconcat (((Item *) self->items->pdata[0])->path, "/", name, NULL);
  g_autoptr (GDir) dir = g_dir_open (original, 0, NULL);
  gboolean made = add_item (self, &(Item){ .path = path }, err);

  for (const char *entry; made && dir != NULL && (entry = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *link = g_strconcat (path, "/", entry, NULL);
      g_autofree char *target = g_build_filename (original, entry, NULL);

      made = add_item (self, &(Item){ link, NULL, target }, err);
    }
  return made;
}

char *
ccl_scratch_add_mirror (CCLScratch *self, const char *folder, guint n_parents, GError **err)
{
  if (ccl_scratch_get_folder (self, err) == NULL)
    return NULL;

  g_autoptr (GString) name = g_string_new (NULL);

  for (guint height = n_parents + 1; height-- > 0;)
    {
      g_autoptr (GString) original = g_string_new (folder);

      for (guint i = 0; i < height; i++)
        g_string_append (original, "/..");
      g_string_append_printf (name, "ccl-mirror-%u", self->items->len);
      if (!add_links (self, name->str, original->str, err))
        return NULL;
      g_string_append_c (name, '/');
    }
  return g_string_free (g_steal_pointer (&name), FALSE);
}

static gboolean
add_link (CCLScratch *self, const char *target, GString *options, GError **err)
{
  const char *folder = ccl_scratch_get_folder (self, err);
  if (folder == NULL)
    return FALSE;

  g_autofree char *link = g_strdup_printf ("%s/link-%u", folder, self->items->len);

  g_string_append_printf (options, " -I %s", link);
  if (add_item (self, &(Item){ link, NULL, (char *) target }, err))
    return TRUE;

  g_autofree char *name = g_filename_display_name (target);
  g_prefix_error (err, _ ("Cannot have the driver search '%s', whose name needs quotes: "), name);
  return FALSE;
}

gboolean
ccl_scratch_add_search_path (CCLScratch *self, const GPtrArray *folders, gboolean can_quote,
                             GString *options, GError **err)
{
  static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.:/";

  for (guint i = 0; i < folders->len; i++)
    {
      g_autofree char *folder = ccl_use_slashes (g_strdup (folders->pdata[i]));

      if (*folder != '-' && *folder != '\0' && folder[strspn (folder, plain)] == '\0')
        g_string_append_printf (options, " -I %s", folder);
      else if (can_quote && strchr (folder, '"') == NULL)
        g_string_append_printf (options, " -I \"%s\"", folder);
      else if (!add_link (self, folder, options, err))
        return FALSE;
    }
  return TRUE;
}

const CCLSource *
ccl_scratch_find_source (const CCLScratch *self, const char *path)
{
  const Item *item = self != NULL ? g_hash_table_lookup (self->by_path, path) : NULL;

  return item != NULL ? item->source : NULL;
}

char *
ccl_scratch_resolve_link (const CCLScratch *self, const char *path)
{
  for (const char *end = path; self != NULL && *end != '\0'; end++)
    if (G_IS_DIR_SEPARATOR (*end))
      {
        g_autofree char *start = g_strndup (path, end - path);
        const Item *item = g_hash_table_lookup (self->by_path, start);

        if (item != NULL && item->target != NULL)
          return g_build_filename (item->target, end, NULL);
      }
  return NULL;
}
