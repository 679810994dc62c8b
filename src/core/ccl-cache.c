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

/* The last digits of a program's key are a checksum of the others. */
#define CHECK_LENGTH 16

#define PROGRAM_SUFFIX ".cclb"
#define TUNING_SUFFIX ".tuning"
#define TUNING_MAGIC "coracle-tuning "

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

char *
ccl_cache_name_program (const char *hash)
{
  g_autofree char *salted = g_strdup_printf ("coracle-cache %.*s", KEY_LENGTH - CHECK_LENGTH, hash);
  g_autofree char *check = g_compute_checksum_for_string (G_CHECKSUM_SHA256, salted, -1);

  return g_strdup_printf ("%.*s%.*s" PROGRAM_SUFFIX, KEY_LENGTH - CHECK_LENGTH, hash, CHECK_LENGTH,
                          check);
}

static gboolean
starts_as_tuning (const char *path)
{
  char start[sizeof TUNING_MAGIC] = "";
  FILE *stream = g_fopen (path, "rb");

  if (stream == NULL)
    return FALSE;

  gboolean matches =
      fgets (start, sizeof start, stream) != NULL && strcmp (start, TUNING_MAGIC) == 0;
  fclose (stream);
  return matches;
}

/* CCL_CACHE_DIR may name a folder with other files in it, even bundles that are named after their
 * hash. If @name is that of a file that ccl_cache_write() made, returns what follows the entry's name
 * in it: nothing, or the ending of a temporary file. Otherwise returns NULL. */
static const char *
match_entry (const char *name, const char *path)
{
  if (strspn (name, G_CSET_DIGITS "abcdef") != KEY_LENGTH)
    return NULL;

  g_autofree char *program = ccl_cache_name_program (name);
  const char *rest =
      g_str_has_prefix (name, program) ? name + strlen (program)
      : g_str_has_prefix (name + KEY_LENGTH, TUNING_SUFFIX) && starts_as_tuning (path)
          ? name + KEY_LENGTH + strlen (TUNING_SUFFIX)
          : NULL;

  /* As g_file_set_contents() makes them. */
  return rest != NULL
                 && (*rest == '\0'
                     || g_regex_match_simple ("^\\.[A-Z0-9]{6}\\z", rest, G_REGEX_RAW, 0))
             ? rest
             : NULL;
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

      if (g_lstat (path, &status) != 0 || !S_ISREG (status.st_mode))
        continue;

      const char *ending = match_entry (name, path);
      if (ending == NULL)
        continue;
      if (*ending != '\0' && now - status.st_mtime > ABANDONED_SECONDS)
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
