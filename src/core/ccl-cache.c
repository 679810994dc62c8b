/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* An entry is renamed into place and has its own checksum, so processes need no lock file. Its
 * modification time is that of its last use. */

#include "core/ccl-cache-private.h"

#include <glib/gstdio.h>
#include <string.h>
#ifdef G_OS_UNIX
#include <utime.h>
#endif

#include "core/ccl-file-private.h"

#define KEY_LENGTH 64

/* A temporary file this old was left by a process that died. */
#define ABANDONED_SECONDS 3600

char *
ccl_cache_dup_folder (void)
{
  const char *folder = g_getenv ("CCL_CACHE_DIR");

  if (g_strcmp0 (g_getenv ("CCL_CACHE"), "0") == 0)
    return NULL;
  if (folder != NULL && *folder != '\0')
    return g_strdup (folder);

#ifdef G_OS_UNIX
  /* A service that was given no home should not find one in the password database. */
  if (g_getenv ("HOME") == NULL && g_getenv ("XDG_CACHE_HOME") == NULL)
    return NULL;
#endif
  return g_path_is_absolute (g_get_user_cache_dir ())
             ? g_build_filename (g_get_user_cache_dir (), "coracle", NULL)
             : NULL;
}

/* Entries are code that this process will run, so nobody else may have written them. */
static gboolean
is_ours (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || !(S_ISDIR (status.st_mode) || S_ISREG (status.st_mode)))
    return FALSE;
#ifdef G_OS_UNIX
  return status.st_uid == geteuid () && (status.st_mode & S_IWOTH) == 0;
#else
  return TRUE;
#endif
}

GBytes *
ccl_cache_read (const char *name)
{
  g_autofree char *folder = ccl_cache_dup_folder ();
  if (folder == NULL)
    return NULL;

  g_autofree char *path = g_build_filename (folder, name, NULL);
  if (!is_ours (folder) || !is_ours (path))
    return NULL;

  g_utime (path, NULL);
  return ccl_file_read (path, CCL_CACHE_MAX_SIZE, NULL);
}

void
ccl_cache_write (const char *name, GBytes *contents)
{
  g_autofree char *folder = ccl_cache_dup_folder ();
  gsize size;
  const char *data = g_bytes_get_data (contents, &size);

  if (folder == NULL || size > CCL_CACHE_MAX_SIZE || g_mkdir_with_parents (folder, 0700) != 0
      || !is_ours (folder))
    return;

  g_autofree char *path = g_build_filename (folder, name, NULL);
  if (g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_CONSISTENT, 0600,
                                NULL))
    ccl_cache_trim (folder, CCL_CACHE_MAX_SIZE);
}

typedef struct
{
  char *path;
  gint64 used;
  guint64 size;
} Entry;

static void
entry_clear (gpointer entry)
{
  g_free (((Entry *) entry)->path);
}

static int
newest_first (gconstpointer a, gconstpointer b)
{
  const Entry *x = a, *y = b;

  return (x->used < y->used) - (x->used > y->used);
}

void
ccl_cache_trim (const char *folder, guint64 limit)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;

  g_array_set_clear_func (entries, entry_clear);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      /* CCL_CACHE_DIR may name a folder with other files in it. */
      if (strspn (name, G_CSET_DIGITS "abcdef") != KEY_LENGTH || name[KEY_LENGTH] != '.'
          || g_stat (path, &status) != 0)
        continue;

      gboolean temporary = strchr (name + KEY_LENGTH + 1, '.') != NULL;
      if (temporary && now - status.st_mtime > ABANDONED_SECONDS)
        g_unlink (path);
      else
        g_array_append_vals (
            entries, &(Entry){ g_steal_pointer (&path), status.st_mtime, status.st_size }, 1);
    }

  guint64 total = 0;
  g_array_sort (entries, newest_first);
  for (guint i = 0; i < entries->len; i++)
    {
      total += g_array_index (entries, Entry, i).size;
      if (total > limit)
        g_unlink (g_array_index (entries, Entry, i).path);
    }
}
