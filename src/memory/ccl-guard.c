/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-guard-private.h"

#include <string.h>

#include "device/ccl-dev-container-private.h"
#include "device/ccl-traits-private.h"
#include "memory/ccl-transfer-private.h"

/* Drivers copy host memory that starts at an odd address, and use only aligned memory in place. */
#define HOST_ALIGNMENT 4096

#define BOTH_SIDES ((size_t) 2 * CCL_GUARD_SIZE)

struct CCLGuard
{
  /* The buffer with both sides is in the first, or else at the second. */
  CCLBuffer *whole;
  guint8 *host;

  void *host_allocation;
  size_t size;       /* of the buffer within */
  guint8 pattern[4]; /* repeated in step with the buffer's words */
};

static GHashTable *guards; /* by usage */
static GMutex guards_lock;

/* Gives the traits of any of the devices, and whether each can have a buffer of @size bytes. */
static gboolean
look_at_devices (CCLContext *ctx, size_t size, CCLTraitFlags *traits)
{
  cl_uint n_devices;
  const cl_device_id *ids = ccl_dev_container_list (ctx, &n_devices, NULL);
  gboolean fits = ids != NULL;

  *traits = 0;
  for (cl_uint i = 0; ids != NULL && i < n_devices; i++)
    {
      g_autoptr (CCLDevice) device = ccl_wrapper_obtain (CCL_TYPE_DEVICE, ids[i]);

      *traits |= ccl_traits_get (device)->flags;
      fits &=
          size <= ccl_device_get_info_scalar (device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, NULL);
    }
  return fits;
}

/* Each buffer has another pattern, so that a copy from guard to guard shows. No byte is one that
 * programs often write. As a float or a double it is small, so that adding to it changes it. */
static void
choose_pattern (guint8 pattern[4])
{
  static int n_made;
  guint serial = (guint) g_atomic_int_add (&n_made, 1);

  pattern[0] = 0xA1 + serial % 61;
  pattern[1] = 0xA5 + serial % 53;
  pattern[2] = 0x93 + serial % 59;
  pattern[3] = 0x33 + serial % 11;
}

static gboolean
move (CCLGuard *self, CCLQueue *queue, CCLDirection direction, size_t offset, size_t size,
      const void *data)
{
  CCL_HANDLES_ERRORS (NULL);

  if (self->host != NULL && direction == CCL_TO_HOST)
    memcpy ((void *) data, self->host + offset, size);
  else if (self->host != NULL)
    memcpy (self->host + offset, data, size);
  return self->host != NULL
         || ccl_transfer_part (
             &(CCLTransfer){ self->whole, queue, direction, offset, size, (char *) data }, 0, size,
             NULL);
}

static gboolean
write_side (CCLGuard *self, CCLQueue *queue, size_t offset)
{
  g_autofree guint8 *bytes = g_malloc (CCL_GUARD_SIZE);

  for (size_t i = 0; i < CCL_GUARD_SIZE; i++)
    bytes[i] = self->pattern[(offset + i) % 4];
  return move (self, queue, CCL_TO_DEVICE, offset, CCL_GUARD_SIZE, bytes);
}

static gboolean
fill (CCLGuard *self, CCLQueue *queue, const void *contents)
{
  return write_side (self, queue, 0) && write_side (self, queue, CCL_GUARD_SIZE + self->size)
         && (contents == NULL
             || move (self, queue, CCL_TO_DEVICE, CCL_GUARD_SIZE, self->size, contents));
}

static void CL_CALLBACK
on_buffer_gone (cl_mem buffer G_GNUC_UNUSED, void *self)
{
  ccl_guard_unref (self);
}

static cl_mem
make_in_host_memory (CCLGuard *self, CCLContext *ctx, cl_mem_flags flags, const void *contents)
{
  self->host_allocation = g_try_malloc (self->size + BOTH_SIDES + HOST_ALIGNMENT);
  if (self->host_allocation == NULL)
    return NULL;

  self->host =
      (guint8 *) self->host_allocation + -(guintptr) self->host_allocation % HOST_ALIGNMENT;
  fill (self, NULL, contents);

  cl_mem buffer = clCreateBuffer (ccl_handle (ctx), (flags & ~CCL_MEM_ORIGIN) | CL_MEM_USE_HOST_PTR,
                                  self->size, self->host + CCL_GUARD_SIZE, NULL);

  /* Commands may use the memory after the last wrapper is gone. */
  if (buffer != NULL)
    clSetMemObjectDestructorCallback (buffer, on_buffer_gone, g_atomic_rc_box_acquire (self));
  return buffer;
}

static cl_mem
make_in_buffer (CCLGuard *self, CCLContext *ctx, cl_mem_flags flags, const void *contents)
{
  cl_mem whole =
      clCreateBuffer (ccl_handle (ctx), CL_MEM_READ_WRITE | (flags & CL_MEM_ALLOC_HOST_PTR),
                      self->size + BOTH_SIDES, NULL, NULL);
  if (whole == NULL)
    return NULL;

  g_autoptr (CCLQueue) queue = ccl_queue_new_internal_for (ctx);

  self->whole = ccl_wrapper_new_unregistered (CCL_TYPE_BUFFER, whole);
  if (queue == NULL || !fill (self, queue, contents) || clFinish (ccl_handle (queue)) != CL_SUCCESS)
    return NULL;
  return clCreateSubBuffer (whole, flags & ~CCL_MEM_ORIGIN, CL_BUFFER_CREATE_TYPE_REGION,
                            &(cl_buffer_region){ CCL_GUARD_SIZE, self->size }, NULL);
}

CCLGuard *
ccl_guard_new (CCLContext *ctx, cl_mem_flags flags, size_t size, const void *contents,
               cl_mem *buffer_out, cl_mem *parent_out)
{
  CCLTraitFlags traits;

  if (!ccl_debug_has (CCL_DEBUG_BOUNDS) || ccl_debug_is_in_callback () || size == 0
      || size > G_MAXSSIZE || !look_at_devices (ctx, size + BOTH_SIDES, &traits)
      || ccl_get_opencl_version (ctx, NULL) < 110)
    return NULL;

  /* A simulator finds more by itself, though not within a larger buffer. A remote device has neither
   * the host's memory nor sub-buffers that are known to work. */
  if (traits & (CCL_TRAIT_SIMULATOR | CCL_TRAIT_REMOTE))
    return NULL;

  CCLGuard *self = g_atomic_rc_box_new0 (CCLGuard);

  self->size = size;
  choose_pattern (self->pattern);
  *buffer_out = traits & CCL_TRAIT_FRAGILE_SUB_BUFFERS
                    ? make_in_host_memory (self, ctx, flags, contents)
                    : make_in_buffer (self, ctx, flags, contents);
  if (*buffer_out == NULL)
    {
      ccl_guard_unref (self);
      return NULL;
    }

  *parent_out = self->whole != NULL ? ccl_handle (self->whole) : NULL;
  if (*parent_out != NULL)
    clRetainMemObject (*parent_out);
  return self;
}

static void
guard_clear (gpointer data)
{
  CCLGuard *self = data;

  g_clear_object (&self->whole);
  g_free (self->host_allocation);
}

void
ccl_guard_unref (CCLGuard *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, guard_clear);
}

void
ccl_guard_register (CCLGuard *self, CCLUsage *usage)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&guards_lock);

  if (guards == NULL)
    guards = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (guards, usage, self);
}

void
ccl_guard_unregister (CCLUsage *usage)
{
  gpointer self = NULL;

  g_mutex_lock (&guards_lock);
  g_hash_table_steal_extended (guards, usage, NULL, &self);
  g_mutex_unlock (&guards_lock);
  ccl_guard_unref (self);
}

CCLGuard *
ccl_guard_find (CCLUsage *usage)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&guards_lock);
  CCLGuard *self = guards != NULL ? g_hash_table_lookup (guards, usage) : NULL;

  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static gboolean
find_damage_at (CCLGuard *self, CCLQueue *queue, size_t offset, CCLDamage *damage)
{
  g_autofree guint8 *bytes = g_malloc (CCL_GUARD_SIZE);
  gboolean found = FALSE;

  if (!move (self, queue, CCL_TO_HOST, offset, CCL_GUARD_SIZE, bytes))
    return FALSE;

  for (size_t i = 0; i < CCL_GUARD_SIZE; i++)
    if (bytes[i] != self->pattern[(offset + i) % 4])
      {
        damage->last = (gint64) (offset + i) - CCL_GUARD_SIZE;
        if (!found)
          damage->first = damage->last;
        found = TRUE;
      }

  if (found && write_side (self, queue, offset))
    clFinish (ccl_handle (queue));
  return found;
}

gboolean
ccl_guard_find_damage (CCLGuard *self, CCLQueue *queue, CCLDamage *damage)
{
  gboolean before = find_damage_at (self, queue, 0, damage);

  damage->buffer_size = self->size;
  return find_damage_at (self, queue, CCL_GUARD_SIZE + self->size, damage) || before;
}
