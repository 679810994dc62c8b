/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The tools compile this file too, so it uses nothing else of the library. */

#include "core/ccl-file-private.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#ifdef HAVE_FLOCK
#include <fcntl.h>
#include <sys/file.h>
#endif

#ifdef CCL_COMPILATION
#include "core/ccl-error-private.h"
#else
#include <glib/gi18n.h>
#endif

#define MAX_LINKS 40
#define FIRST_READ_SIZE 16384
#define LOCK_PATIENCE (10 * G_TIME_SPAN_MINUTE)

static void
set_file_error (GError **err, int errnum, const char *format, const char *path, const char *cause)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (err, G_FILE_ERROR, g_file_error_from_errno (errnum), format, name,
               cause != NULL ? cause : g_strerror (errnum));
}

/* Windows reports "permission denied" when a folder is opened as a file. */
static int
explain_open (const char *path, int errnum)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR) ? EISDIR : errnum;
}

/* The contents of a file, as far as they have been read. */
typedef struct
{
  char *data; /* with room for a NUL after @capacity bytes */
  gsize size, capacity;
} Contents;

/* Reads until there are @capacity bytes, or the file ends. Returns an errno value. */
static int
fill (Contents *contents, FILE *stream, gsize capacity)
{
  char *data = g_try_realloc (contents->data, capacity + 1);
  if (data == NULL)
    return ENOMEM;

  contents->data = data;
  contents->capacity = capacity;
  contents->size += fread (data + contents->size, 1, capacity - contents->size, stream);
  return ferror (stream) ? errno : 0;
}

/* Unlike g_file_get_contents(), this stops at a limit, since the path may name an endless stream. */
static int
read_up_to (const char *path, CCLFileLimitFunc choose, gpointer data, gsize *limit,
            Contents *contents)
{
  FILE *stream = g_fopen (path, "rb");
  if (stream == NULL)
    return explain_open (path, errno);

  GStatBuf status;
  guint64 expected = g_stat (path, &status) == 0 ? (guint64) status.st_size : 0;
  int errnum = fill (contents, stream, FIRST_READ_SIZE);

  if (errnum == 0)
    *limit = choose (contents->data, contents->size, data);
  while (errnum == 0 && contents->size == contents->capacity
         && MAX (expected, contents->size) <= *limit)
    errnum = fill (contents, stream,
                   MIN (expected >= contents->size ? expected : 2 * contents->size, *limit) + 1);

  fclose (stream);
  return errnum == 0 && MAX (expected, contents->size) > *limit ? EFBIG : errnum;
}

GBytes *
ccl_file_read_with (const char *path, CCLFileLimitFunc choose, gpointer data, GError **err)
{
  Contents contents = { NULL, 0, 0 };
  gsize limit = 0;
  int errnum = read_up_to (path, choose, data, &limit, &contents);

  if (errnum == 0 && contents.data != NULL)
    {
      contents.data[contents.size] = '\0';
      return g_bytes_new_take (g_realloc (contents.data, contents.size + 1), contents.size);
    }

  g_free (contents.data);
  g_autofree char *too_large =
      errnum == EFBIG ? g_strdup_printf (_ ("it is larger than the limit of %zu MiB"), limit >> 20)
                      : NULL;
  set_file_error (err, errnum, _ ("Cannot read '%s': %s"), path, too_large);
  return NULL;
}

static gsize
get_fixed_limit (const char *start G_GNUC_UNUSED, gsize size G_GNUC_UNUSED, gpointer limit)
{
  return *(gsize *) limit;
}

GBytes *
ccl_file_read (const char *path, gsize limit, GError **err)
{
  return ccl_file_read_with (path, get_fixed_limit, &limit, err);
}

/* The descriptor of this process that @name stands for, or -1. */
static int
parse_descriptor (const char *name)
{
  static const char *const folders[] = { "/dev/fd/", "/proc/self/fd/" };
  guint64 number;

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    if (g_str_has_prefix (name, folders[i])
        && g_ascii_string_to_unsigned (name + strlen (folders[i]), 10, 0, G_MAXINT, &number, NULL))
      return (int) number;
  return -1;
}

/* Follows links as far as a descriptor, or a name that need not exist yet. Returns NULL if they
 * form a loop. */
static char *
follow_links (const char *path)
{
  g_autofree char *name = g_strdup (path);

  for (int i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *target = parse_descriptor (name) < 0 ? g_file_read_link (name, NULL) : NULL;
      if (target == NULL)
        return g_steal_pointer (&name);

      g_autofree char *folder = g_path_get_dirname (name);
      g_free (name);
      name =
          g_path_is_absolute (target) ? g_strdup (target) : g_build_filename (folder, target, NULL);
    }
  return NULL;
}

/* Opening /dev/stdout by name would empty the log that it leads to. A copy of the descriptor shares
 * its position instead. */
static FILE *
open_descriptor (int descriptor)
{
  if (descriptor == fileno (stdout))
    fflush (stdout);

  int copy = dup (descriptor);
  FILE *stream = copy >= 0 ? fdopen (copy, "wb") : NULL;

  if (copy >= 0 && stream == NULL)
    {
      g_close (copy, NULL);
      errno = EBADF;
    }
  return stream;
}

/* Closes @stream, which is NULL if it could not be opened. Returns an errno value. */
static int
write_stream (FILE *stream, const void *data, gsize size)
{
  if (stream == NULL)
    return errno;

  int errnum = size > 0 && fwrite (data, 1, size, stream) != size ? errno : 0;
  if (fclose (stream) != 0 && errnum == 0)
    errnum = errno;
  return errnum;
}

/* @name is where @path leads, and @old describes the file that is there, if any. */
static gboolean
replace (const char *name, const char *path, const void *data, gsize size, const GStatBuf *old,
         GError **err)
{
  int mode = old != NULL ? (int) (old->st_mode & 0777) : 0666;
  g_autoptr (GError) error = NULL;

  if (g_file_set_contents_full (name, data, (gssize) size,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                mode, &error))
    {
      /* The umask is for new files only. */
      if (old != NULL)
        g_chmod (name, mode);
      return TRUE;
    }

  /* GLib's message names its temporary file, and ends with the cause. */
  const char *cause = g_strrstr (error->message, ": ");
  g_autofree char *shown = g_filename_display_name (path);

  g_set_error (err, error->domain, error->code, _ ("Cannot write '%s': %s"), shown,
               cause != NULL ? cause + 2 : error->message);
  return FALSE;
}

gboolean
ccl_file_write (const char *path, const void *data, gsize size, GError **err)
{
  GStatBuf status;
  gboolean exists = g_stat (path, &status) == 0;
  g_autofree char *name = follow_links (path);
  int errnum;

  if (name == NULL)
    errnum = ELOOP;
  else if (parse_descriptor (name) >= 0)
    errnum = write_stream (open_descriptor (parse_descriptor (name)), data, size);
  else if (exists && S_ISDIR (status.st_mode))
    errnum = EISDIR;
  else if (exists && !S_ISREG (status.st_mode))
    errnum = write_stream (g_fopen (path, "wb"), data, size);
  else if (exists && g_access (name, W_OK) != 0)
    errnum = errno; /* Renaming over a read-only file would succeed. */
  else
    return replace (name, path, data, size, exists ? &status : NULL, err);

  if (errnum != 0)
    set_file_error (err, errnum, _ ("Cannot write '%s': %s"), path, NULL);
  return errnum == 0;
}

gboolean
ccl_file_lock_folder (const char *folder G_GNUC_UNUSED, GTimeSpan patience G_GNUC_UNUSED,
                      int *lock_out)
{
  *lock_out = -1;

#ifdef HAVE_FLOCK
  gint64 deadline = g_get_monotonic_time () + patience;
  int lock = g_open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);

  while (lock >= 0 && flock (lock, LOCK_EX | LOCK_NB) != 0
         && (errno == EWOULDBLOCK || errno == EINTR))
    {
      if (g_get_monotonic_time () > deadline)
        {
          g_close (lock, NULL);
          return FALSE;
        }
      g_usleep (G_TIME_SPAN_MILLISECOND);
    }
  *lock_out = lock;
#endif
  return TRUE;
}

/* The file itself is replaced by each writer, so the lock is on its folder. */
gboolean
ccl_file_lock (const char *path, int *lock_out, GError **err)
{
  g_autofree char *name = follow_links (path);
  g_autofree char *folder = g_path_get_dirname (name != NULL ? name : path);

  if (ccl_file_lock_folder (folder, LOCK_PATIENCE, lock_out))
    return TRUE;

  set_file_error (err, EAGAIN, _ ("Cannot write '%s': %s"), path,
                  _ ("another process keeps its folder locked"));
  return FALSE;
}
