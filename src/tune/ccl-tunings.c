/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Keeping the results of tuning. doc/tuning.md describes the file. */

#include "tune/ccl-tunings-private.h"

#include <coracle/ccl-device.h>
#include <glib/gstdio.h>
#include <string.h>

#ifdef HAVE_FLOCK
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#endif

#include "core/ccl-cache-private.h"

#define HEADER "coracle-tuning 1"
#define MAX_RESULTS 64
#define MAX_FILE_SIZE 65536
#define LOCK_PATIENCE_MS 2000

/* A group below this is slow on most devices, unless the kernel is odd. */
#define SMALL_GROUP 32

typedef struct
{
  guint dims;
  gboolean padded;
  size_t global[3], local[3]; /* zeros past @dims; @local is all zeros for the driver's choice */
} Result;

static GHashTable *shared; /* by name */
static GMutex shared_lock;

static gboolean
is_for (const Result *result, guint dims, gboolean padded, const size_t *global)
{
  return result->dims == dims && result->padded == !!padded
         && memcmp (result->global, global, dims * sizeof *global) == 0;
}

static void
append (GArray *results, const Result *result)
{
  for (guint i = results->len; i-- > 0;)
    if (is_for (&g_array_index (results, Result, i), result->dims, result->padded, result->global))
      g_array_remove_index (results, i);
  if (results->len == MAX_RESULTS)
    g_array_remove_index (results, 0);
  g_array_append_vals (results, result, 1);
}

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
parse_line (char *line, Result *result)
{
  g_auto (GStrv) words = g_strsplit (g_strchomp (line), " ", 3);

  if (g_strv_length (words) != 3)
    return FALSE;

  *result = (Result){ .padded = strcmp (words[0], "padded") == 0 };
  result->dims = parse_sizes (words[1], result->global);
  if (result->dims == 0 || (!result->padded && strcmp (words[0], "exact") != 0))
    return FALSE;
  return strcmp (words[2], "driver") == 0 ? !result->padded
                                          : parse_sizes (words[2], result->local) == result->dims;
}

static GArray *
load (const char *name)
{
  GArray *results = g_array_new (FALSE, FALSE, sizeof (Result));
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
      Result result;

      if (parse_line (lines[i], &result))
        append (results, &result);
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
      const Result *result = &g_array_index (results, Result, i);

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

/* A descriptor to close, or -1. Without the lock, the worst is that another's result is lost. */
static int
lock_folder (const char *folder G_GNUC_UNUSED)
{
#ifdef HAVE_FLOCK
  g_mkdir_with_parents (folder, 0700);

  int fd = g_open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  gint64 deadline = g_get_monotonic_time () + LOCK_PATIENCE_MS * G_TIME_SPAN_MILLISECOND;

  while (fd >= 0 && flock (fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
         && g_get_monotonic_time () < deadline)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  return fd;
#else
  return -1;
#endif
}

/* The file is read again, since other processes may have added to it. */
static void
save (const char *name, const Result *result)
{
  g_autofree char *folder = ccl_cache_dup_folder ();
  if (folder == NULL)
    return;

  int lock = lock_folder (folder);
  g_autoptr (GArray) results = load (name);

  append (results, result);

  g_autoptr (GBytes) bytes = print (results);
  ccl_cache_write (name, bytes);
  if (lock >= 0)
    g_close (lock, NULL);
}

static char *
make_name (const char *program_id, const char *kernel_name, CCLDevice *device)
{
  g_autofree char *identity = g_strdup_printf (
      HEADER "\n%s\n%s\n%s\n%s\n%s\n%s\n%u", program_id, kernel_name,
      ccl_device_get_info_array (device, CL_DEVICE_VENDOR, char, NULL),
      ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL),
      ccl_device_get_info_array (device, CL_DEVICE_VERSION, char, NULL),
      ccl_device_get_info_array (device, CL_DRIVER_VERSION, char, NULL),
      ccl_device_get_info_scalar (device, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, NULL));
  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identity, -1);

  return g_strconcat (hash, ".tuning", NULL);
}

CCLTunings *
ccl_tunings_obtain (const char *program_id, const char *kernel_name, CCLDevice *device)
{
  g_autofree char *name = program_id != NULL ? make_name (program_id, kernel_name, device) : NULL;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared_lock);

  if (shared == NULL)
    shared = g_hash_table_new (g_str_hash, g_str_equal);

  CCLTunings *self = name != NULL ? g_hash_table_lookup (shared, name) : NULL;
  if (self == NULL)
    {
      self = g_new0 (CCLTunings, 1);
      g_mutex_init (&self->lock);
      self->name = g_steal_pointer (&name);
      self->results = load (self->name);
      self->n_changes = self->results->len > 0;
      if (self->name != NULL)
        g_hash_table_insert (shared, self->name, self);
    }
  self->n_users++;
  return self;
}

void
ccl_tunings_unref (CCLTunings *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shared_lock);

  if (--self->n_users > 0)
    return;

  if (self->name != NULL)
    g_hash_table_remove (shared, self->name);
  g_array_unref (self->results);
  g_mutex_clear (&self->lock);
  g_free (self->name);
  g_free (self);
}

/* Sizes are in one class if they round up to the same powers of two. */
static gboolean
is_same_class (const Result *result, const CCLRange *range)
{
  if (result->dims != range->dims)
    return FALSE;

  for (guint i = 0; i < range->dims; i++)
    {
      size_t a = result->global[i] - 1, b = range->global[i] - 1;

      if ((a ^ b) > (a & b))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_legal (const Result *result, const CCLRange *range, const CCLGroupLimits *limits)
{
  gsize n_items = 1;

  if (result->local[0] == 0)
    return !range->padded;

  for (guint i = 0; i < range->dims; i++)
    if (result->local[i] > limits->items[i]
        || !g_size_checked_mul (&n_items, n_items, result->local[i])
        || (!range->padded && range->global[i] % result->local[i] != 0))
      return FALSE;
  return n_items <= limits->group;
}

/* A small group that won only for want of divisors would slow other ranges down. */
static gboolean
is_makeshift (const Result *result)
{
  gboolean was_confined = FALSE;
  size_t n_items = 1;

  if (result->padded || result->local[0] == 0)
    return FALSE;

  for (guint i = 0; i < result->dims; i++)
    {
      size_t twice = 2 * result->local[i];

      was_confined |= twice <= result->global[i] && result->global[i] % twice != 0;
      n_items *= result->local[i];
    }
  return was_confined && n_items < SMALL_GROUP;
}

gboolean
ccl_tunings_find (CCLTunings *self, const CCLRange *range, const CCLGroupLimits *limits,
                  size_t local[3])
{
  if (g_atomic_int_get (&self->n_changes) == 0)
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const Result *found = NULL;

  /* That of this very range, or else the latest of its class. */
  for (guint i = self->results->len; i-- > 0;)
    {
      const Result *result = &g_array_index (self->results, Result, i);

      if (!is_same_class (result, range) || !is_legal (result, range, limits))
        continue;
      if (is_for (result, range->dims, range->padded, range->global))
        {
          found = result;
          break;
        }
      if (found == NULL && !is_makeshift (result))
        found = result;
    }

  for (guint i = 0; i < 3 && found != NULL; i++)
    local[i] = i < found->dims ? found->local[i] : found->local[0] != 0;
  return found != NULL;
}

void
ccl_tunings_add (CCLTunings *self, const CCLRange *range, const size_t local[3])
{
  Result result = { .dims = range->dims, .padded = !!range->padded };

  memcpy (result.global, range->global, range->dims * sizeof (size_t));
  memcpy (result.local, local, range->dims * sizeof (size_t));

  g_mutex_lock (&self->lock);
  append (self->results, &result);
  g_atomic_int_inc (&self->n_changes);
  g_mutex_unlock (&self->lock);

  if (self->name != NULL)
    save (self->name, &result);
}
