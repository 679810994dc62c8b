/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-file-private.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "core/ccl-error-private.h"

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

/* Follows links to the name to replace, which need not exist yet. Gives NULL if the file must be
 * written in place: /dev/stdout leads to a descriptor that others go on writing to. */
static char *
find_replaceable (const char *path)
{
  g_autofree char *name = g_strdup (path);

  for (int i = 0; i < MAX_LINKS; i++)
    {
      if (g_str_has_prefix (name, "/dev/fd/") || g_str_has_prefix (name, "/proc/self/fd/"))
        return NULL;

      g_autofree char *target = g_file_read_link (name, NULL);
      if (target == NULL)
        return g_steal_pointer (&name);

      g_autofree char *folder = g_path_get_dirname (name);
      g_free (name);
      name =
          g_path_is_absolute (target) ? g_strdup (target) : g_build_filename (folder, target, NULL);
    }
  return NULL;
}

static int
write_in_place (const char *path, const void *data, gsize size)
{
  FILE *stream = g_fopen (path, "wb");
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
  g_autofree char *name = !exists || S_ISREG (status.st_mode) ? find_replaceable (path) : NULL;
  int code;

  if (name == NULL)
    code = write_in_place (path, data, size);
  else if (exists && g_access (name, W_OK) != 0)
    code = errno; /* A rename would not mind. */
  else
    return replace (name, path, data, size, exists ? &status : NULL, err);

  if (code != 0)
    set_file_error (err, code, _ ("Cannot write '%s': %s"), path, NULL);
  return code == 0;
}
