/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-buffer-pool.h>

#include "device/ccl-traits-private.h"
#include "memory/ccl-allocation-private.h"
#include "memory/ccl-limits-private.h"
#include "memory/ccl-poison-private.h"

/**
 * CCLBufferPool:
 *
 * Keeps the device memory of dropped buffers, and makes new buffers from it. Use one where a loop
 * needs temporary buffers: on a GPU, creating and releasing one can cost more than a kernel.
 *
 * Start with ccl_buffer_pool_new(), and call ccl_buffer_pool_acquire() in place of
 * ccl_buffer_new().
 *
 * It holds its context. Its buffers do not hold it, and may outlive it. Threads may share a pool.
 */

#define SMALLEST_CLASS 256

/* A request tries this many allocations at each end of a class, so many busy ones cannot slow it. */
#define MAX_TRIES 8

struct ccl_buffer_pool
{
  GObject parent;

  CCLContext *context;
  size_t limit;
  size_t largest;       /* no class is rounded up beyond this */
  CCLTraitFlags traits; /* of any of the devices */

  /* The rest is under the lock. Both kinds of list have the latest allocation first. */
  GMutex lock;
  GHashTable *classes; /* from a capacity to a GQueue of allocations */
  GQueue allocations;
  size_t size;
};

typedef GObjectClass CCLBufferPoolClass;

G_DEFINE_FINAL_TYPE (CCLBufferPool, ccl_buffer_pool, G_TYPE_OBJECT)

static void
ccl_buffer_pool_finalize (GObject *object)
{
  CCLBufferPool *self = (CCLBufferPool *) object;

  ccl_buffer_pool_trim (self, 0);
  g_hash_table_unref (self->classes);
  g_mutex_clear (&self->lock);
  g_clear_object (&self->context);

  G_OBJECT_CLASS (ccl_buffer_pool_parent_class)->finalize (object);
}

static void
ccl_buffer_pool_class_init (CCLBufferPoolClass *klass)
{
  klass->finalize = ccl_buffer_pool_finalize;
  ccl_fork_protect_class (klass);
}

static void
ccl_buffer_pool_init (CCLBufferPool *self)
{
  g_mutex_init (&self->lock);
  self->classes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

/**
 * ccl_buffer_pool_new:
 * @ctx: a context
 * @limit: the most bytes to keep for reuse, or `G_MAXSIZE` for no limit
 * @err: return location for an error
 *
 * Makes an empty pool. Buffers in use do not count towards @limit. Above it, the memory that has
 * been unused for longest goes back to the driver.
 *
 * Returns: (transfer full): the pool, or %NULL on error
 */
CCLBufferPool *
ccl_buffer_pool_new (CCLContext *ctx, size_t limit, GError **err)
{
  cl_uint version = ccl_context_get_opencl_version (ctx, err);
  cl_uint n_devices = version > 0 ? ccl_context_get_num_devices (ctx, err) : 0;
  if (n_devices == 0)
    return NULL;

  g_autoptr (CCLBufferPool) self = g_object_new (CCL_TYPE_BUFFER_POOL, NULL);

  self->context = g_object_ref (ctx);
  self->limit = limit;

  /* Without sub-buffers, an allocation can serve only its own size. With guards, it must. */
  self->largest = version >= 110 && !ccl_debug_has (CCL_DEBUG_BOUNDS) ? G_MAXSSIZE : 0;
  for (cl_uint i = 0; i < n_devices; i++)
    {
      CCLDevice *device = ccl_context_get_device (ctx, i, err);
      if (device == NULL)
        return NULL;

      cl_ulong most =
          ccl_device_get_info_scalar (device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, NULL);
      self->largest = MIN (self->largest, most);
      self->traits |= ccl_traits_get (device)->flags;
    }
  if (self->traits & CCL_TRAIT_RACY_SUB_BUFFERS)
    self->largest = 0;
  return g_steal_pointer (&self);
}

/**
 * ccl_buffer_pool_destroy: (skip)
 * @pool: (transfer full) (nullable): a pool
 *
 * Drops a reference to @pool. The last one frees the memory that it keeps. Buffers in use stay
 * valid.
 */
void
ccl_buffer_pool_destroy (CCLBufferPool *pool)
{
  g_clear_object (&pool);
}

/* There are four classes to each doubling, so less than a fifth of an allocation is wasted. */
static size_t
round_to_class (CCLBufferPool *self, size_t size)
{
  if (size == 0 || size >= self->largest)
    return size;

  size_t step = SMALLEST_CLASS;

  while (step <= size / 8)
    step *= 2;
  return MIN ((size + step - 1) / step * step, self->largest);
}

static GQueue *
get_class_locked (CCLBufferPool *self, size_t capacity)
{
  return g_hash_table_lookup (self->classes, GSIZE_TO_POINTER (capacity));
}

static CCLAllocation *
remove_locked (CCLBufferPool *self, CCLAllocation *allocation)
{
  g_queue_unlink (get_class_locked (self, allocation->capacity), &allocation->by_class);
  g_queue_unlink (&self->allocations, &allocation->by_age);
  self->size -= allocation->capacity;
  return allocation;
}

static void
trim_and_unlock (CCLBufferPool *self, size_t keep)
{
  GSList *dropped = NULL;

  for (GList *link = self->allocations.tail; link != NULL && self->size > keep;)
    {
      CCLAllocation *allocation = link->data;

      link = link->prev;
      if (!allocation->being_polled)
        dropped = g_slist_prepend (dropped, remove_locked (self, allocation));
    }
  g_mutex_unlock (&self->lock);
  g_slist_free_full (dropped, (GDestroyNotify) ccl_allocation_free);
}

void
ccl_buffer_pool_take_back (CCLBufferPool *self, CCLAllocation *allocation)
{
  if (allocation->capacity > self->limit)
    {
      ccl_allocation_free (allocation);
      return;
    }

  g_mutex_lock (&self->lock);
  GQueue *class = get_class_locked (self, allocation->capacity);
  if (class == NULL)
    {
      class = g_new0 (GQueue, 1);
      g_hash_table_insert (self->classes, GSIZE_TO_POINTER (allocation->capacity), class);
    }
  g_queue_push_head_link (class, &allocation->by_class);
  g_queue_push_head_link (&self->allocations, &allocation->by_age);
  self->size += allocation->capacity;
  trim_and_unlock (self, self->limit);
}

/* Polling calls the driver, so the lock is released meanwhile. @allocation keeps its place. */
static CCLUsageState
poll_locked (CCLBufferPool *self, CCLAllocation *allocation, CCLQueue *queue)
{
  if (allocation->being_polled)
    return CCL_USAGE_BUSY;

  allocation->being_polled = TRUE;
  g_mutex_unlock (&self->lock);
  CCLUsageState state = ccl_usage_poll (allocation->usage, queue);
  g_mutex_lock (&self->lock);
  allocation->being_polled = FALSE;
  return state;
}

/* Memory that was last used on @queue needs no marker, so it is tried before any other. */
static CCLAllocation *
take_same_queue_locked (CCLBufferPool *self, GQueue *class, CCLQueue *queue)
{
  GList *link = class->head;

  for (guint i = 0; i < 2 * MAX_TRIES && link != NULL; i++, link = link->next)
    {
      CCLAllocation *allocation = link->data;

      if (ccl_usage_is_on (allocation->usage, queue)
          && poll_locked (self, allocation, queue) == CCL_USAGE_READY)
        return remove_locked (self, allocation);
    }
  return NULL;
}

/* The latest allocations are the likeliest to be on the same queue, and the oldest to be finished.
 * Gives NULL if none is ready. */
static CCLAllocation *
take_ready (CCLBufferPool *self, CCLQueue *queue, size_t capacity)
{
  GSList *dropped = NULL;

  g_mutex_lock (&self->lock);
  GQueue *class = get_class_locked (self, capacity);
  CCLAllocation *found =
      class != NULL && queue != NULL ? take_same_queue_locked (self, class, queue) : NULL;
  guint n_tries = class != NULL ? MIN (class->length, 2 * MAX_TRIES) : 0;
  GList *next = class != NULL ? class->head : NULL;

  for (guint i = 0; i < n_tries && found == NULL; i++)
    {
      GList *link = i == MAX_TRIES ? class->tail : next;
      if (link == NULL)
        break;

      CCLUsageState state = poll_locked (self, link->data, queue);

      next = i < MAX_TRIES ? link->next : link->prev;
      if (state == CCL_USAGE_READY)
        found = remove_locked (self, link->data);
      else if (state == CCL_USAGE_UNKNOWN)
        dropped = g_slist_prepend (dropped, remove_locked (self, link->data));
    }

  /* Another thread's trim may have had to pass over what this one was polling. */
  trim_and_unlock (self, self->limit);
  g_slist_free_full (dropped, (GDestroyNotify) ccl_allocation_free);
  return found;
}

/* Makes a driver that allocates at first use do so now, while the pool can still make room. A queue
 * of its own spares this the wait for the caller's commands. */
static cl_int
force_allocation (CCLBufferPool *self, CCLQueue *queue, cl_mem memory)
{
  CCLDevice *device = queue != NULL ? ccl_queue_get_device (queue, NULL)
                                    : ccl_context_get_device (self->context, 0, NULL);
  if (device == NULL || ccl_get_opencl_version (self->context, NULL) < 120)
    return CL_SUCCESS;

  cl_int status;
  g_autoptr (CCLQueue) own =
      ccl_queue_new_internal (ccl_handle (self->context), ccl_handle (device), &status);
  g_auto (CCLCommand) command = ccl_command_new (own, NULL, NULL);

  if (own == NULL || !ccl_command_begin (&command, NULL))
    return status;

  status = clEnqueueMigrateMemObjects (ccl_handle (own), 1, &memory,
                                       CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                       CCL_COMMAND_EVENTS (&command));
  if (status != CL_SUCCESS)
    return status;

  ccl_command_submitted (&command);
  return clFinish (ccl_handle (own));
}

static CCLBuffer *
allocate (CCLBufferPool *self, CCLQueue *queue, size_t size, size_t capacity, cl_int *status)
{
  CCLAllocation *guarded =
      ccl_allocation_new_guarded (self, self->context, CL_MEM_READ_WRITE, size, NULL);
  if (guarded != NULL)
    return ccl_allocation_make_buffer (guarded, size, status);

  cl_mem memory = CCL_CREATE (status, clCreateBuffer, ccl_handle (self->context), CL_MEM_READ_WRITE,
                              capacity, NULL);
  if (*status != CL_SUCCESS)
    return NULL;

  if ((self->traits & CCL_TRAIT_LAZY_ALLOCATION)
      && (*status = force_allocation (self, queue, memory)) != CL_SUCCESS)
    {
      clReleaseMemObject (memory);
      return NULL;
    }
  return ccl_allocation_make_buffer (ccl_allocation_new (self, memory, capacity), size, status);
}

static gboolean
is_out_of_memory (cl_int status)
{
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES
         || status == CL_OUT_OF_HOST_MEMORY;
}

/**
 * ccl_buffer_pool_acquire:
 * @pool: a pool
 * @queue: (nullable): the queue that will use the buffer first
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Gives a buffer that kernels can read and write, with undefined contents. Its memory returns to
 * @pool with its last reference, and that of any sub-buffer or image made from it. If the device is
 * out of memory, the pool is emptied and the allocation tried again.
 *
 * Memory is reused once every queue is done with it, or at once if only commands on an in-order
 * @queue remain. The buffer may still be used on any queue: another one then first waits for what
 * @queue has been given. Memory whose handle was unwrapped is not reused.
 *
 * Returns: (transfer full): the buffer, or %NULL on error
 */
CCLBuffer *
ccl_buffer_pool_acquire (CCLBufferPool *pool, CCLQueue *queue, size_t size, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_BUFFER_POOL (pool) && pool->context != NULL, NULL);
  g_return_val_if_fail (queue == NULL || ccl_is_kind (queue, CCL_QUEUE), NULL);

  if (queue != NULL && ccl_wrapper_get_context (queue, err) != ccl_handle (pool->context))
    {
      ccl_set_error (
          err, CCL_ERROR_ARGS,
          _ ("Cannot take a buffer from the pool: the queue belongs to another context"));
      return NULL;
    }

  size_t capacity = round_to_class (pool, size);

  /* Poison cannot follow the commands that an earlier owner has on @queue. */
  CCLAllocation *allocation =
      take_ready (pool, ccl_debug_has (CCL_DEBUG_POISON) ? NULL : queue, capacity);
  cl_int status;
  CCLBuffer *buffer = allocation != NULL ? ccl_allocation_make_buffer (allocation, size, &status)
                                         : allocate (pool, queue, size, capacity, &status);

  if (is_out_of_memory (status))
    {
      ccl_buffer_pool_trim (pool, 0);
      buffer = allocate (pool, queue, size, capacity, &status);
    }
  if (is_out_of_memory (status) && size < capacity)
    buffer = allocate (pool, queue, size, size, &status);

  if (status != CL_SUCCESS)
    {
      g_autofree char *cause = ccl_explain_size (pool->context, size);

      ccl_set_status_error (err, status, _ ("Cannot create a pooled buffer of %zu bytes%s"), size,
                            cause);
      return NULL;
    }

  ((CCLWrapper *) buffer)->context = ccl_handle (pool->context);
  return ccl_poison (pool->context, buffer);
}

/**
 * ccl_buffer_pool_get_size:
 * @pool: (nullable): a pool
 *
 * Tells how much memory @pool keeps for reuse. Buffers in use do not count.
 *
 * Returns: the size in bytes
 */
size_t
ccl_buffer_pool_get_size (CCLBufferPool *pool)
{
  if (pool == NULL)
    return 0;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&pool->lock);
  return pool->size;
}

/**
 * ccl_buffer_pool_trim:
 * @pool: (nullable): a pool
 * @keep: the most bytes to keep
 *
 * Gives memory back to the driver, starting with what has been unused for longest.
 */
void
ccl_buffer_pool_trim (CCLBufferPool *pool, size_t keep)
{
  if (pool == NULL || ccl_forked)
    return;

  g_mutex_lock (&pool->lock);
  trim_and_unlock (pool, keep);
}
