/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Large transfers of ordinary memory.
 *
 * A GPU's driver copies such memory through a pinned area on one thread, at a fraction of the
 * speed of the bus. Here several threads, the workers, do so. Each has two chunks, and copies one
 * while the device moves the other. */

#include "memory/ccl-staging-private.h"

#include <string.h>

#include "device/ccl-traits-private.h"
#include "memory/ccl-pinned-private.h"

#define CHUNK_SIZE ((size_t) 1 << 20)
#define FIRST_PIECE 4096

/* With fewer workers the gain is small or none, and more add little. */
#define MIN_WORKERS 4
#define MAX_WORKERS 8

/* On a busy host, staging is slower than the driver. After this many such transfers in a row, the
 * next so many are left to the driver. */
#define MAX_LOSSES 3
#define TRANSFERS_TO_REST 256

/* Pinning and freeing the chunks takes about as long as the driver needs for 160 MiB. So they
 * are pinned for a transfer of the first size, which saves that much time, or once a queue has moved
 * the second amount, to which it adds under 5%. */
#define PIN_AT_ONCE ((size_t) 384 << 20)
#define PIN_AFTER ((guint64) 4 << 30)

#define PINNED_RATE 20e3

/* What is kept for one queue. */
typedef struct
{
  CCLStagingPolicy policy;

  int busy; /* atomic; the thread that sets it has the rest to itself */
  guint64 n_unstaged;
  guint n_losses, n_resting;
  CCLPinned *chunks;
  GThreadPool *threads;
} Stager;

/* One transfer, as its workers share it. */
typedef struct
{
  const CCLTransfer *transfer;
  char *chunks;
  gsize next;            /* atomic; the offset that no worker has taken yet */
  GError *error;         /* atomic; the first failure */
  int n_workers_started; /* atomic */

  GMutex lock;
  GCond done;
  guint n_threads_busy;
} Job;

typedef struct
{
  char *memory;
  size_t start, size; /* of its part of the transfer */
  CCLEvent *event;    /* while the device has the chunk */
} Chunk;

/* From each queue that has done a large transfer to its Stager, as long as the queue lives. */
static GHashTable *stagers;
static GMutex stagers_lock;

/* Keeps @error, which it takes, if it is the first. Gives whether it is NULL. */
static gboolean
job_check (Job *job, GError *error)
{
  if (error != NULL)
    ccl_publish (&job->error, error, (GDestroyNotify) g_error_free);
  return error == NULL;
}

/* Gives the device the next part of the job. It is FALSE if none is left, or on failure. */
static gboolean
send_chunk (Job *job, Chunk *chunk)
{
  CCL_HANDLES_ERRORS (NULL);
  const CCLTransfer *transfer = job->transfer;

  chunk->start = (gsize) g_atomic_pointer_add (&job->next, CHUNK_SIZE);
  if (chunk->start >= transfer->size || g_atomic_pointer_get (&job->error) != NULL)
    return FALSE;

  chunk->size = MIN (CHUNK_SIZE, transfer->size - chunk->start);
  if (transfer->direction == CCL_TO_DEVICE)
    memcpy (chunk->memory, transfer->data + chunk->start, chunk->size);

  g_auto (CCLCommand) command = ccl_command_new (transfer->queue, NULL, &chunk->event);
  GError *error = NULL;

  ccl_transfer_submit (transfer, &command, CL_FALSE, chunk->start, chunk->size, chunk->memory,
                       &error);
  ccl_queue_flush (transfer->queue, &error);
  return job_check (job, error);
}

/* Waits until the device is done with @chunk, if it has it. */
static void
collect_chunk (Job *job, Chunk *chunk)
{
  CCL_HANDLES_ERRORS (NULL);
  g_autoptr (CCLEvent) event = g_steal_pointer (&chunk->event);
  GError *error = NULL;

  if (event != NULL && ccl_event_wait_sync (event, &error)
      && job->transfer->direction == CCL_TO_HOST)
    memcpy (job->transfer->data + chunk->start, chunk->memory, chunk->size);
  job_check (job, error);
}

static void
run_worker (Job *job)
{
  char *memory =
      job->chunks + 2 * CHUNK_SIZE * (size_t) g_atomic_int_add (&job->n_workers_started, 1);
  Chunk chunks[2] = { { .memory = memory }, { .memory = memory + CHUNK_SIZE } };

  for (guint turn = 0; send_chunk (job, &chunks[turn]); turn ^= 1)
    collect_chunk (job, &chunks[turn ^ 1]);
  collect_chunk (job, &chunks[0]);
  collect_chunk (job, &chunks[1]);
}

static void
run_thread (gpointer data, gpointer user_data G_GNUC_UNUSED)
{
  Job *job = data;

  run_worker (job);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);
  job->n_threads_busy--;
  g_cond_signal (&job->done);
}

static gboolean
stage (Stager *self, const CCLTransfer *transfer, size_t start, GError **err)
{
  Job job = { .transfer = transfer,
              .chunks = ccl_pinned_get_data (self->chunks, NULL),
              .next = start,
              .n_threads_busy = self->policy.n_workers - 1 };

  g_mutex_init (&job.lock);
  g_cond_init (&job.done);
  for (guint i = 1; i < self->policy.n_workers; i++)
    g_thread_pool_push (self->threads, &job, NULL);
  run_worker (&job);

  g_mutex_lock (&job.lock);
  while (job.n_threads_busy > 0)
    g_cond_wait (&job.done, &job.lock);
  g_mutex_unlock (&job.lock);

  g_cond_clear (&job.done);
  g_mutex_clear (&job.lock);
  if (job.error != NULL)
    g_propagate_error (err, job.error);
  return job.error == NULL;
}

/* Whether the chunks and threads are there, or have just become worth their cost. */
static gboolean
prepare (Stager *self, const CCLTransfer *transfer)
{
  CCL_HANDLES_ERRORS (NULL);

  if (self->threads != NULL)
    return TRUE;

  self->n_unstaged += transfer->size;
  if (transfer->size < self->policy.pin_at_once && self->n_unstaged < self->policy.pin_after)
    return FALSE;

  g_autoptr (GError) failure = NULL;
  g_autoptr (CCLPinned) chunks = ccl_pinned_new (ccl_queue_get_context (transfer->queue, &failure),
                                                 2 * CHUNK_SIZE * self->policy.n_workers, &failure);
  GThreadPool *threads =
      chunks != NULL
          ? g_thread_pool_new (run_thread, NULL, (int) self->policy.n_workers - 1, TRUE, &failure)
          : NULL;

  if (failure != NULL)
    {
      if (threads != NULL)
        g_thread_pool_free (threads, TRUE, TRUE);
      self->n_resting = TRANSFERS_TO_REST;
      return FALSE;
    }

  self->chunks = g_steal_pointer (&chunks);
  self->threads = threads;
  return TRUE;
}

static double
rate_since (gint64 start, size_t size)
{
  gint64 elapsed = g_get_monotonic_time () - start;

  return (double) size / (double) MAX (elapsed, 1);
}

static gboolean
transfer_fastest (Stager *self, const CCLTransfer *transfer, GError **err)
{
  if (self->n_resting > 0)
    {
      self->n_resting--;
      return ccl_transfer_part (transfer, 0, transfer->size, err);
    }

  /* The first piece waits for earlier commands, and fails if the driver refuses the transfer. The
   * second is timed: only its speed can show that the caller has pinned the memory by other means. */
  if (!ccl_transfer_part (transfer, 0, FIRST_PIECE, err))
    return FALSE;

  gint64 start = g_get_monotonic_time ();
  if (!ccl_transfer_part (transfer, FIRST_PIECE, CHUNK_SIZE - FIRST_PIECE, err))
    return FALSE;

  double direct_rate = rate_since (start, CHUNK_SIZE - FIRST_PIECE);
  size_t rest = transfer->size - CHUNK_SIZE;

  if (direct_rate >= self->policy.pinned_rate || !prepare (self, transfer))
    return ccl_transfer_part (transfer, CHUNK_SIZE, rest, err);

  start = g_get_monotonic_time ();
  if (!stage (self, transfer, CHUNK_SIZE, err))
    return FALSE;

  self->n_losses = rate_since (start, rest) < direct_rate ? self->n_losses + 1 : 0;
  if (self->n_losses >= MAX_LOSSES)
    self->n_resting = TRANSFERS_TO_REST;
  return TRUE;
}

static void
on_queue_gone (gpointer data, GObject *queue)
{
  Stager *self = data;

  g_mutex_lock (&stagers_lock);
  g_hash_table_remove (stagers, queue);
  g_mutex_unlock (&stagers_lock);

  if (self->threads != NULL)
    g_thread_pool_free (self->threads, TRUE, TRUE);
  g_clear_object (&self->chunks);
  g_free (self);
}

/* A new stager gets @policy. */
static Stager *
obtain_stager (CCLQueue *queue, const CCLStagingPolicy *policy)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&stagers_lock);

  if (stagers == NULL)
    stagers = g_hash_table_new (NULL, NULL);

  Stager *self = g_hash_table_lookup (stagers, queue);
  if (self == NULL)
    {
      self = g_new0 (Stager, 1);
      self->policy = *policy;
      g_hash_table_insert (stagers, queue, self);
      g_object_weak_ref (G_OBJECT (queue), on_queue_gone, self);
    }
  return self;
}

void
ccl_staging_set_policy (CCLQueue *queue, const CCLStagingPolicy *policy)
{
  obtain_stager (queue, policy);
}

static CCLStagingPolicy
choose_policy (CCLQueue *queue)
{
  guint n_processors = g_get_num_processors ();

  /* Out of order, the first piece would not wait, and so the second could not be timed. */
  gboolean pays = (ccl_traits_get (queue->device)->flags & CCL_TRAIT_STAGING_PAYS)
                  && n_processors >= MIN_WORKERS && ccl_queue_is_in_order (queue);

  return (CCLStagingPolicy){ pays ? MIN (n_processors, MAX_WORKERS) : 0, PIN_AT_ONCE, PIN_AFTER,
                             PINNED_RATE };
}

/* An invalid transfer goes to the driver in one piece, so that none of it is done. */
static gboolean
can_stage (const CCLTransfer *transfer)
{
  size_t whole = ccl_memobj_size (transfer->buffer);

  return transfer->data != NULL && transfer->offset <= whole
         && transfer->size <= whole - transfer->offset
         && !(ccl_memobj_get_info_scalar (transfer->buffer, CL_MEM_FLAGS, cl_mem_flags, NULL)
              & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR))
         && !ccl_is_pinned (transfer->data);
}

gboolean
ccl_transfer_large (const CCLTransfer *transfer, GError **err)
{
  const CCLStagingPolicy policy = choose_policy (transfer->queue);
  Stager *self = obtain_stager (transfer->queue, &policy);

  if (self->policy.n_workers == 0 || !can_stage (transfer)
      || !g_atomic_int_compare_and_exchange (&self->busy, FALSE, TRUE))
    return ccl_transfer_part (transfer, 0, transfer->size, err);

  gboolean done = transfer_fastest (self, transfer, err);

  g_atomic_int_set (&self->busy, FALSE);
  return done;
}
