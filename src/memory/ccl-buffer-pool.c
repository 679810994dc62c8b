/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-buffer-pool.h>

#include "device/ccl-traits-private.h"
#include "memory/ccl-memobj-private.h"

/**
 * CCLBufferPool:
 *
 * Keeps the device memory of dropped buffers, and makes new buffers from it. Use one where a loop
 * needs temporary buffers: on a GPU, creating and releasing one can cost more than a kernel.
 *
 * It holds its context. Its buffers do not hold it, and may outlive it. Threads may share a pool.
 */

#define SMALLEST_CLASS 256

/* How many blocks a request tries at each end of a class, so that many busy ones cannot slow it. */
#define MAX_TRIES 8

struct ccl_buffer_pool
{
  GObject parent;

  CCLContext *context;
  size_t limit;
  size_t largest;       /* no class is rounded up beyond this */
  CCLTraitFlags traits; /* of any of the devices */

  /* The rest is under the lock. Both kinds of list have the latest block first. */
  GMutex lock;
  GHashTable *classes; /* capacity -> GQueue of blocks */
  GQueue blocks;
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

  /* Without sub-buffers, a block can serve only its own size. */
  self->largest = version >= 110 ? G_MAXSSIZE : 0;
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

/* There are four classes to each doubling, so less than a fifth of a block is wasted. */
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

static CCLBlock *
remove_locked (CCLBufferPool *self, CCLBlock *block)
{
  g_queue_unlink (get_class_locked (self, block->capacity), &block->by_class);
  g_queue_unlink (&self->blocks, &block->by_age);
  self->size -= block->capacity;
  return block;
}

/* Outside the lock, as a driver may wait for its device before it frees anything. */
static void
discard_all (GSList *blocks)
{
  g_slist_free_full (blocks, (GDestroyNotify) ccl_block_discard);
}

static void
trim_and_unlock (CCLBufferPool *self, size_t keep)
{
  GSList *dropped = NULL;

  while (self->size > keep)
    dropped = g_slist_prepend (dropped, remove_locked (self, self->blocks.tail->data));
  g_mutex_unlock (&self->lock);
  discard_all (dropped);
}

static void
give_back (gpointer pool, CCLBlock *block)
{
  CCLBufferPool *self = pool;

  if (block->capacity > self->limit)
    {
      ccl_block_discard (block);
      return;
    }

  g_mutex_lock (&self->lock);
  GQueue *class = get_class_locked (self, block->capacity);
  if (class == NULL)
    {
      class = g_new0 (GQueue, 1);
      g_hash_table_insert (self->classes, GSIZE_TO_POINTER (block->capacity), class);
    }
  g_queue_push_head_link (class, &block->by_class);
  g_queue_push_head_link (&self->blocks, &block->by_age);
  self->size += block->capacity;
  trim_and_unlock (self, self->limit);
}

/* A block that was last used on @queue needs no marker, so it is tried before any other. */
static CCLBlock *
take_same_queue_locked (CCLBufferPool *self, GQueue *class, CCLQueue *queue)
{
  GList *link = class->head;

  for (guint i = 0; i < 2 * MAX_TRIES && link != NULL; i++, link = link->next)
    {
      CCLBlock *block = link->data;

      if (g_atomic_pointer_get (&block->latest) == ccl_handle (queue)
          && ccl_block_poll (block, queue) == CCL_BLOCK_READY)
        return remove_locked (self, block);
    }
  return NULL;
}

/* The latest blocks are the likeliest to be on the same queue, and the oldest to be finished. */
static CCLBlock *
take_ready (CCLBufferPool *self, CCLQueue *queue, size_t capacity)
{
  GSList *dropped = NULL;

  g_mutex_lock (&self->lock);
  GQueue *class = get_class_locked (self, capacity);
  CCLBlock *found =
      class != NULL && queue != NULL ? take_same_queue_locked (self, class, queue) : NULL;
  guint n_tries = class != NULL ? MIN (class->length, 2 * MAX_TRIES) : 0;
  GList *next = class != NULL ? class->head : NULL;

  for (guint i = 0; i < n_tries && found == NULL; i++)
    {
      GList *link = i == MAX_TRIES ? class->tail : next;
      CCLBlockState state = ccl_block_poll (link->data, queue);

      next = i < MAX_TRIES ? link->next : link->prev;
      if (state == CCL_BLOCK_READY)
        found = remove_locked (self, link->data);
      else if (state == CCL_BLOCK_LOST)
        dropped = g_slist_prepend (dropped, remove_locked (self, link->data));
    }
  g_mutex_unlock (&self->lock);

  discard_all (dropped);
  return found;
}

/* Makes a driver that allocates at first use do so now, while the pool can still make room. It uses
 * a queue of its own, so that the block starts with no user. */
static cl_int
claim (CCLBufferPool *self, CCLQueue *queue, cl_mem memory)
{
  CCLDevice *device = queue != NULL ? ccl_queue_get_device (queue, NULL)
                                    : ccl_context_get_device (self->context, 0, NULL);
  if (device == NULL || ccl_get_opencl_version (self->context, NULL) < 120)
    return CL_SUCCESS;

  cl_int status;
  cl_command_queue own =
      clCreateCommandQueue (ccl_handle (self->context), ccl_handle (device), 0, &status);
  if (status != CL_SUCCESS)
    return status;

  status = clEnqueueMigrateMemObjects (own, 1, &memory, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                       NULL, NULL);
  if (status == CL_SUCCESS)
    status = clFinish (own);
  clReleaseCommandQueue (own);
  return status;
}

/* Takes @block. */
static CCLBuffer *
lend (CCLBufferPool *self, CCLBlock *block, size_t size, cl_int *status)
{
  CCLBuffer *buffer = ccl_block_lend (block, size, status);

  if (buffer == NULL)
    ccl_block_discard (block);
  else
    ((CCLWrapper *) buffer)->context = ccl_handle (self->context);
  return buffer;
}

static CCLBuffer *
allocate (CCLBufferPool *self, CCLQueue *queue, size_t size, size_t capacity, cl_int *status)
{
  cl_mem memory =
      clCreateBuffer (ccl_handle (self->context), CL_MEM_READ_WRITE, capacity, NULL, status);
  if (*status != CL_SUCCESS)
    return NULL;

  if ((self->traits & CCL_TRAIT_LAZY_ALLOCATION)
      && (*status = claim (self, queue, memory)) != CL_SUCCESS)
    {
      clReleaseMemObject (memory);
      return NULL;
    }

  CCLBlock *block = ccl_block_new (memory, capacity);

  block->traits = self->traits;
  block->give_back = give_back;
  g_weak_ref_init (&block->pool, self);
  return lend (self, block, size, status);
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
  CCLBlock *block = take_ready (pool, queue, capacity);
  cl_int status;
  CCLBuffer *buffer = block != NULL ? lend (pool, block, size, &status)
                                    : allocate (pool, queue, size, capacity, &status);

  if (is_out_of_memory (status))
    {
      ccl_buffer_pool_trim (pool, 0);
      buffer = allocate (pool, queue, size, capacity, &status);
    }
  if (is_out_of_memory (status) && size < capacity)
    buffer = allocate (pool, queue, size, size, &status);

  return ccl_check_status (status, err, _ ("Cannot create a pooled buffer of %zu bytes"), size)
             ? buffer
             : NULL;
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
