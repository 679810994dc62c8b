/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The tools compile this file too, so it uses nothing else of the library. */

#include "core/ccl-file-private.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#ifdef CCL_COMPILATION
#include "core/ccl-error-private.h"
#else
#include <glib/gi18n.h>
#endif

#define MAX_LINKS 40

static void
set_file_error (GError **err, int code, const char *format, const char *path, const char *cause)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (err, G_FILE_ERROR, g_file_error_from_errno (code), format, name,
               cause != NULL ? cause : g_strerror (code));
}

/* Unlike g_file_get_contents(), stops at a limit: the path may name an endless stream. */
static int
read_up_to (const char *path, gsize limit, GString *text)
{
  GStatBuf status;
  if (g_stat (path, &status) == 0 && (guint64) status.st_size > limit)
    return EFBIG;

  FILE *stream = g_fopen (path, "rb");
  if (stream == NULL)
    return errno;

  char block[16384];
  while (text->len <= limit && !feof (stream) && !ferror (stream))
    g_string_append_len (text, block, (gssize) fread (block, 1, sizeof block, stream));

  int code = ferror (stream) ? errno : text->len > limit ? EFBIG : 0;
  fclose (stream);
  return code;
}

GBytes *
ccl_file_read (const char *path, gsize limit, GError **err)
{
  g_autoptr (GString) text = g_string_new (NULL);
  int code = read_up_to (path, limit, text);

  if (code == 0)
    return g_string_free_to_bytes (g_steal_pointer (&text));

  g_autofree char *too_large =
      code == EFBIG ? g_strdup_printf (_ ("it is larger than the limit of %zu MiB"), limit >> 20)
                    : NULL;
  set_file_error (err, code, _ ("Cannot read '%s': %s"), path, too_large);
  return NULL;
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

  int code = size > 0 && fwrite (data, 1, size, stream) != size ? errno : 0;
  if (fclose (stream) != 0 && code == 0)
    code = errno;
  return code;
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
  int code;

  if (name == NULL)
    code = ELOOP;
  else if (parse_descriptor (name) >= 0)
    code = write_stream (open_descriptor (parse_descriptor (name)), data, size);
  else if (exists && !S_ISREG (status.st_mode))
    code = write_stream (g_fopen (path, "wb"), data, size);
  else if (exists && g_access (name, W_OK) != 0)
    code = errno; /* Renaming over a read-only file would succeed. */
  else
    return replace (name, path, data, size, exists ? &status : NULL, err);

  if (code != 0)
    set_file_error (err, code, _ ("Cannot write '%s': %s"), path, NULL);
  return code == 0;
}
