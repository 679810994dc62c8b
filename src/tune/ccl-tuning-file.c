/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "tune/ccl-tuning-file-private.h"

#include <coracle/ccl-device.h>
#include <glib/gstdio.h>
#include <string.h>

#include "core/ccl-cache-private.h"
#include "core/ccl-file-private.h"
#include "kernel/ccl-kernel-private.h"

#define HEADER "coracle-tuning 1"
#define MAX_FILE_SIZE 65536
#define LOCK_PATIENCE (2 * G_TIME_SPAN_SECOND)

/* The number of sizes in a text such as "64x4"; 0 if it is damaged. */
static guint
parse_sizes (const char *text, size_t sizes[3])
{
  g_auto (GStrv) parts = g_strsplit (text, "x", 3);
  guint dims = 0;

  for (guint64 size; parts[dims] != NULL; sizes[dims++] = size)
    if (!g_ascii_string_to_unsigned (parts[dims], 10, 1, G_MAXSSIZE, &size, NULL))
      return 0;
  return dims;
}

static gboolean
parse_line (char *line, CCLTunedSize *result)
{
  g_auto (GStrv) words = g_strsplit (g_strchomp (line), " ", 3);

  if (g_strv_length (words) != 3)
    return FALSE;

  *result = (CCLTunedSize){ .padded = strcmp (words[0], "padded") == 0 };
  result->dims = parse_sizes (words[1], result->global);
  if (result->dims == 0 || (!result->padded && strcmp (words[0], "exact") != 0))
    return FALSE;
  return strcmp (words[2], "driver") == 0 ? !result->padded
                                          : parse_sizes (words[2], result->local) == result->dims;
}

GArray *
ccl_tuning_file_read (const char *name)
{
  GArray *results = ccl_tuned_sizes_new ();
  g_autoptr (GBytes) bytes = name != NULL ? ccl_cache_read (name) : NULL;
  gsize size = bytes != NULL ? g_bytes_get_size (bytes) : 0;

  if (size == 0 || size > MAX_FILE_SIZE)
    return results;

  g_autofree char *text = g_strndup (g_bytes_get_data (bytes, NULL), size);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  if (lines[0] == NULL || strcmp (g_strchomp (lines[0]), HEADER) != 0)
    return results;

  /* What follows the last line break may have been cut short. */
  for (guint i = 1; lines[i] != NULL && lines[i + 1] != NULL; i++)
    {
      CCLTunedSize result;

      if (parse_line (lines[i], &result))
        ccl_tuned_sizes_add (results, &result);
    }
  return results;
}

static void
print_sizes (GString *text, guint dims, const size_t *sizes)
{
  for (guint i = 0; i < dims; i++)
    g_string_append_printf (text, "%c%zu", i == 0 ? ' ' : 'x', sizes[i]);
}

static GBytes *
print (GArray *results)
{
  GString *text = g_string_new (HEADER "\n");

  for (guint i = 0; i < results->len; i++)
    {
      const CCLTunedSize *result = &g_array_index (results, CCLTunedSize, i);

      g_string_append (text, result->padded ? "padded" : "exact");
      print_sizes (text, result->dims, result->global);
      if (result->local[0] != 0)
        print_sizes (text, result->dims, result->local);
      else
        g_string_append (text, " driver");
      g_string_append_c (text, '\n');
    }
  return g_string_free_to_bytes (text);
}

/* The file is read again, since other processes may have added to it. */
void
ccl_tuning_file_add (const char *name, const CCLTunedSize *size)
{
  g_autofree char *folder = ccl_cache_dup_folder ();
  if (name == NULL || folder == NULL)
    return;

  /* Without the lock, the worst that happens is that a result of another process is lost. */
  int lock;

  g_mkdir_with_parents (folder, 0700);
  ccl_file_lock_folder (folder, LOCK_PATIENCE, &lock);

  g_autoptr (GArray) results = ccl_tuning_file_read (name);

  ccl_tuned_sizes_add (results, size);

  g_autoptr (GBytes) bytes = print (results);
  ccl_cache_write (name, bytes);
  if (lock >= 0)
    g_close (lock, NULL);
}

char *
ccl_tuning_file_dup_name (CCLKernel *kernel, CCLDevice *device)
{
  if (kernel->program_id == NULL)
    return NULL;

  g_autofree char *identity = g_strdup_printf (
      HEADER "\n%s\n%s\n%s\n%s\n%s\n%s\n%u", kernel->program_id, ccl_kernel_get_name (kernel),
      ccl_device_get_info_array (device, CL_DEVICE_VENDOR, char, NULL),
      ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL),
      ccl_device_get_info_array (device, CL_DEVICE_VERSION, char, NULL),
      ccl_device_get_info_array (device, CL_DRIVER_VERSION, char, NULL),
      ccl_device_get_info_scalar (device, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, NULL));
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);

  return g_strconcat (hash, ".tuning", NULL);
}
