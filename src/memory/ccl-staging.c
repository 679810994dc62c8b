/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Large transfers of ordinary memory.
 *
 * A GPU's driver copies such memory through a pinned area on one thread, at a fraction of the
 * speed of the bus. Here several threads, the lanes, do so. Each has two chunks, and copies one
 * while the device moves the other. */

#include "memory/ccl-staging-private.h"

#include <string.h>

#include "device/ccl-traits-private.h"
#include "memory/ccl-pinned-private.h"

#define CHUNK_SIZE ((size_t) 1 << 20)
#define FIRST_PIECE 4096

/* With fewer lanes the gain is small or none, and more add little. */
#define MIN_LANES 4
#define MAX_LANES 8

/* Where the processors are taken, staging loses to the driver. It then rests for a while. */
#define MAX_LOSSES 3
#define TRANSFERS_TO_REST 256

/* Pinning and freeing the chunks takes about as long as the driver needs for 160 MiB. One transfer
 * of the first size wins that back, and beside the second amount it is under 5%. */
#define PIN_AT_ONCE ((size_t) 384 << 20)
#define PIN_AFTER ((guint64) 4 << 30)

#define PINNED_RATE 20e3

/* What a queue keeps for staging. */
typedef struct
{
  CCLStagingPolicy policy;

  GMutex lock; /* held for a whole transfer */
  guint64 n_unstaged;
  guint n_losses, n_resting;
  CCLPinned *chunks;
  GThreadPool *threads;
} Stager;

/* One transfer, as its lanes share it. */
typedef struct
{
  const CCLTransfer *transfer;
  char *chunks;
  gsize next;          /* atomic; the offset that no lane has taken yet */
  int status;          /* atomic; the first failure */
  int n_lanes_started; /* atomic */

  GMutex lock;
  GCond done;
  guint n_threads_busy;
} Job;

typedef struct
{
  char *memory;
  size_t offset;
  CCLCommand command; /* has an event while the device has the chunk */
} Chunk;

static GQuark
stager_quark (void)
{
  return g_quark_from_static_string ("ccl-stager");
}

cl_int
ccl_transfer_directly (const CCLTransfer *transfer, size_t offset, size_t size)
{
  CCLCommand command = { .n_bytes = size, .began = ccl_trace_now () };
  cl_event *event = ccl_command_event_if_needed (&command, transfer->queue, NULL);
  cl_command_queue queue = ccl_handle (transfer->queue);
  cl_mem buffer = ccl_handle (transfer->buffer);
  char *data = offset > 0 ? transfer->data + offset : transfer->data;
  cl_int status =
      transfer->reading
          ? clEnqueueReadBuffer (queue, buffer, CL_TRUE, offset, size, data, 0, NULL, event)
          : clEnqueueWriteBuffer (queue, buffer, CL_TRUE, offset, size, data, 0, NULL, event);

  if (status == CL_SUCCESS)
    ccl_command_deliver (&command, transfer->queue, NULL, NULL);
  return status;
}

static gboolean
job_check (Job *job, cl_int status)
{
  if (status != CL_SUCCESS)
    g_atomic_int_compare_and_exchange (&job->status, CL_SUCCESS, status);
  return status == CL_SUCCESS;
}

/* Gives the device the next part of the job. It is FALSE if none is left, or on failure. */
static gboolean
send_chunk (Job *job, Chunk *chunk)
{
  const CCLTransfer *transfer = job->transfer;
  cl_command_queue queue = ccl_handle (transfer->queue);
  cl_mem buffer = ccl_handle (transfer->buffer);
  size_t offset = (gsize) g_atomic_pointer_add (&job->next, CHUNK_SIZE);

  if (offset >= transfer->size || g_atomic_int_get (&job->status) != CL_SUCCESS)
    return FALSE;

  size_t size = MIN (CHUNK_SIZE, transfer->size - offset);
  gint64 began = ccl_trace_now ();
  cl_event event;

  if (!job_check (job, transfer->reading ? clEnqueueReadBuffer (
                           queue, buffer, CL_FALSE, offset, size, chunk->memory, 0, NULL, &event)
                                         : clEnqueueWriteBuffer (
                                             queue, buffer, CL_FALSE, offset, size,
                                             memcpy (chunk->memory, transfer->data + offset, size),
                                             0, NULL, &event)))
    return FALSE;

  chunk->offset = offset;
  chunk->command = (CCLCommand){ .event = event, .n_bytes = size, .began = began };
  return job_check (job, clFlush (queue));
}

/* Waits until the device is done with @chunk, if it has it. */
static void
collect_chunk (Job *job, Chunk *chunk)
{
  const CCLTransfer *transfer = job->transfer;

  if (chunk->command.event == NULL)
    return;

  if (job_check (job, clWaitForEvents (1, &chunk->command.event)) && transfer->reading)
    memcpy (transfer->data + chunk->offset, chunk->memory, chunk->command.n_bytes);

  if (ccl_command_event_if_needed (&chunk->command, transfer->queue, NULL) != NULL)
    ccl_command_deliver (&chunk->command, transfer->queue, NULL, NULL);
  else
    clReleaseEvent (chunk->command.event);
  chunk->command.event = NULL;
}

static void
run_lane (Job *job)
{
  char *memory =
      job->chunks + 2 * CHUNK_SIZE * (size_t) g_atomic_int_add (&job->n_lanes_started, 1);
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

  run_lane (job);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);
  job->n_threads_busy--;
  g_cond_signal (&job->done);
}

static cl_int
stage_locked (Stager *self, const CCLTransfer *transfer, size_t offset)
{
  Job job = { .transfer = transfer,
              .chunks = ccl_pinned_get_data (self->chunks, NULL),
              .next = offset,
              .n_threads_busy = self->policy.n_lanes - 1 };

  g_mutex_init (&job.lock);
  g_cond_init (&job.done);
  for (guint i = 1; i < self->policy.n_lanes; i++)
    g_thread_pool_push (self->threads, &job, NULL);
  run_lane (&job);

  g_mutex_lock (&job.lock);
  while (job.n_threads_busy > 0)
    g_cond_wait (&job.done, &job.lock);
  g_mutex_unlock (&job.lock);

  g_cond_clear (&job.done);
  g_mutex_clear (&job.lock);
  return job.status;
}

/* Whether the chunks and threads are there, or have just become worth their cost. */
static gboolean
prepare_locked (Stager *self, const CCLTransfer *transfer)
{
  if (self->threads != NULL)
    return TRUE;

  self->n_unstaged += transfer->size;
  if (transfer->size < self->policy.pin_at_once && self->n_unstaged < self->policy.pin_after)
    return FALSE;

  g_autoptr (GError) failure = NULL;
  g_autoptr (CCLPinned) chunks = ccl_pinned_new (ccl_queue_get_context (transfer->queue, &failure),
                                                 2 * CHUNK_SIZE * self->policy.n_lanes, &failure);
  GThreadPool *threads =
      chunks != NULL
          ? g_thread_pool_new (run_thread, NULL, (int) self->policy.n_lanes - 1, TRUE, &failure)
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

static cl_int
transfer_locked (Stager *self, const CCLTransfer *transfer)
{
  if (self->n_resting > 0)
    {
      self->n_resting--;
      return ccl_transfer_directly (transfer, 0, transfer->size);
    }

  /* The first piece waits for earlier commands, and meets any refusal. The second shows how fast
   * the driver is: nothing else tells memory that was pinned by other means. */
  cl_int status = ccl_transfer_directly (transfer, 0, FIRST_PIECE);
  gint64 start = g_get_monotonic_time ();

  if (status == CL_SUCCESS)
    status = ccl_transfer_directly (transfer, FIRST_PIECE, CHUNK_SIZE - FIRST_PIECE);
  if (status != CL_SUCCESS)
    return status;

  double direct_rate = rate_since (start, CHUNK_SIZE - FIRST_PIECE);
  size_t rest = transfer->size - CHUNK_SIZE;

  if (direct_rate >= self->policy.pinned_rate || !prepare_locked (self, transfer))
    return ccl_transfer_directly (transfer, CHUNK_SIZE, rest);

  start = g_get_monotonic_time ();
  status = stage_locked (self, transfer, CHUNK_SIZE);

  self->n_losses = rate_since (start, rest) < direct_rate ? self->n_losses + 1 : 0;
  if (self->n_losses >= MAX_LOSSES)
    self->n_resting = TRANSFERS_TO_REST;
  return status;
}

static void
stager_free (gpointer data)
{
  Stager *self = data;

  if (self->threads != NULL)
    g_thread_pool_free (self->threads, TRUE, TRUE);
  g_clear_object (&self->chunks);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
ccl_staging_set_policy (CCLQueue *queue, const CCLStagingPolicy *policy)
{
  Stager *self = g_new0 (Stager, 1);

  self->policy = *policy;
  g_mutex_init (&self->lock);
  if (!g_object_replace_qdata (G_OBJECT (queue), stager_quark (), NULL, self, stager_free, NULL))
    stager_free (self);
}

static Stager *
get_stager (CCLQueue *queue)
{
  if (g_object_get_qdata (G_OBJECT (queue), stager_quark ()) == NULL)
    {
      guint n_processors = g_get_num_processors ();

      /* Out of order, the first piece would not wait, and so the second could not be timed. */
      gboolean pays = (ccl_traits_get (queue->device)->flags & CCL_TRAIT_STAGING_PAYS)
                      && n_processors >= MIN_LANES
                      && !(ccl_queue_get_info_scalar (queue, CL_QUEUE_PROPERTIES,
                                                      cl_command_queue_properties, NULL)
                           & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

      ccl_staging_set_policy (queue, &(CCLStagingPolicy){ pays ? MIN (n_processors, MAX_LANES) : 0,
                                                          PIN_AT_ONCE, PIN_AFTER, PINNED_RATE });
    }
  return g_object_get_qdata (G_OBJECT (queue), stager_quark ());
}

/* What is wrong is left for the driver to refuse whole. */
static gboolean
can_stage (const CCLTransfer *transfer)
{
  return transfer->data != NULL && transfer->size <= ccl_memobj_size (transfer->buffer)
         && !(ccl_memobj_get_info_scalar (transfer->buffer, CL_MEM_FLAGS, cl_mem_flags, NULL)
              & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR))
         && !ccl_is_pinned (transfer->data);
}

cl_int
ccl_transfer_large (const CCLTransfer *transfer)
{
  Stager *self = get_stager (transfer->queue);

  if (self->policy.n_lanes == 0 || !can_stage (transfer) || !g_mutex_trylock (&self->lock))
    return ccl_transfer_directly (transfer, 0, transfer->size);

  cl_int status = transfer_locked (self, transfer);
  g_mutex_unlock (&self->lock);
  return status;
}
