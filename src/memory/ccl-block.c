/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Following which queues may still use a piece of pooled memory.
 *
 * An in-order queue runs a new owner's commands after the old one's, so a block that stays on one
 * needs no event. In every other case a marker tells when a queue is done with it. */

#include "memory/ccl-block-private.h"

#include <coracle/ccl-buffer.h>

#include "device/ccl-context-private.h"

typedef struct
{
  CCLHandleRef *queue;
  gboolean in_order;
  gboolean has_wait_lists; /* OpenCL 1.2 */
  cl_event marker;         /* follows the queue's last use, or NULL */
} User;

static void
forget_marker (User *user)
{
  if (user->marker != NULL)
    clReleaseEvent (g_steal_pointer (&user->marker));
}

static void
user_clear (gpointer data)
{
  User *user = data;

  forget_marker (user);
  ccl_handle_ref_free (user->queue);
}

static cl_command_queue
user_get_queue (const User *user)
{
  return ccl_handle_ref_get (user->queue);
}

CCLBlock *
ccl_block_new (cl_mem memory, size_t capacity)
{
  CCLBlock *self = g_atomic_rc_box_new0 (CCLBlock);

  g_mutex_init (&self->lock);
  self->by_class.data = self->by_age.data = self;
  self->memory = memory;
  self->capacity = capacity;
  self->users = g_array_sized_new (FALSE, FALSE, sizeof (User), 1);
  g_array_set_clear_func (self->users, user_clear);
  return self;
}

static void
block_clear (gpointer data)
{
  CCLBlock *self = data;

  g_weak_ref_clear (&self->pool);
  g_array_unref (self->users);
  g_mutex_clear (&self->lock);
}

CCLBlock *
ccl_block_ref (CCLBlock *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

void
ccl_block_unref (CCLBlock *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, block_clear);
}

void
ccl_block_discard (CCLBlock *self)
{
  g_mutex_lock (&self->lock);
  cl_mem view = g_steal_pointer (&self->view), memory = g_steal_pointer (&self->memory);
  self->inherited = NULL;
  g_array_set_size (self->users, 0);
  g_mutex_unlock (&self->lock);

  if (view != NULL)
    clReleaseMemObject (view);
  clReleaseMemObject (memory);
  ccl_block_unref (self);
}

/* An event that completes after all that @user has been given so far; NULL if the driver refuses. */
static cl_event
enqueue_marker (CCLBlock *self, const User *user)
{
  cl_command_queue queue = user_get_queue (user);
  cl_event marker;
  cl_int status = user->has_wait_lists ? clEnqueueMarkerWithWaitList (queue, 0, NULL, &marker)
                                       : clEnqueueMarker (queue, &marker);

  if (status != CL_SUCCESS)
    return NULL;
  if (!(self->traits & CCL_TRAIT_FLUSH_WAITS))
    clFlush (queue);
  if (self->traits & CCL_TRAIT_FINISH_SKIPS_FLUSHED)
    clEnqueueMarkerWithWaitList (queue, 0, NULL, NULL);
  return marker;
}

static void
mark_locked (CCLBlock *self, User *user)
{
  if (user->marker == NULL)
    user->marker = enqueue_marker (self, user);
  self->lost |= user->marker == NULL;
  g_atomic_pointer_set (&self->latest, NULL);
}

static gboolean
is_done_locked (CCLBlock *self, User *user)
{
  cl_int status = CL_QUEUED;

  mark_locked (self, user);

  /* A marker that failed says nothing of the commands before it. */
  if (!self->lost)
    self->lost = clGetEventInfo (user->marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                 &status, NULL)
                     != CL_SUCCESS
                 || status < 0;
  return status == CL_COMPLETE;
}

CCLBlockState
ccl_block_poll (CCLBlock *self, CCLQueue *queue)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean busy = FALSE;

  for (guint i = self->users->len; i-- > 0 && !self->lost;)
    {
      User *user = &g_array_index (self->users, User, i);
      gboolean is_ordered =
          user->in_order && queue != NULL && user_get_queue (user) == ccl_handle (queue);

      if (is_ordered && user->marker == NULL)
        continue;
      if (is_done_locked (self, user))
        g_array_remove_index_fast (self->users, i);
      else
        busy |= !is_ordered;
    }
  return self->lost ? CCL_BLOCK_LOST : busy ? CCL_BLOCK_BUSY : CCL_BLOCK_READY;
}

/* The driver then reports the size and checks the bounds itself, also for a raw handle. */
static cl_mem
get_view_locked (CCLBlock *self, size_t size, cl_int *status)
{
  *status = CL_SUCCESS;
  if (size == self->capacity)
    return self->memory;

  if (self->view == NULL || self->view_size != size)
    {
      if (self->view != NULL)
        clReleaseMemObject (self->view);
      self->view_size = size;
      self->view = clCreateSubBuffer (self->memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                      &(cl_buffer_region){ 0, size }, status);
    }
  return self->view;
}

CCLBuffer *
ccl_block_lend (CCLBlock *self, size_t size, cl_int *status)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->lent = get_view_locked (self, size, status);
  if (self->lent == NULL)
    return NULL;

  CCLWrapper *buffer = ccl_wrapper_new_unregistered (CCL_TYPE_BUFFER, self->lent);

  buffer->block = ccl_block_own (self);
  if (self->users->len > 0)
    self->inherited = user_get_queue (&g_array_index (self->users, User, 0));
  return (CCLBuffer *) buffer;
}

/* The owners share the one reference that ccl_block_lend() took. */
CCLBlock *
ccl_block_own (CCLBlock *self)
{
  if (self != NULL)
    g_atomic_int_inc (&self->n_owners);
  return self;
}

void
ccl_block_disown (CCLBlock *self)
{
  if (self == NULL || !g_atomic_int_dec_and_test (&self->n_owners))
    return;

  g_autoptr (GObject) pool = g_weak_ref_get (&self->pool);

  g_mutex_lock (&self->lock);
  self->inherited = NULL;
  self->lost |= pool == NULL;
  for (guint i = 0; i < self->users->len && !self->lost; i++)
    {
      User *user = &g_array_index (self->users, User, i);

      if (self->users->len > 1 || !user->in_order)
        mark_locked (self, user);
    }
  gboolean lost = self->lost;
  g_mutex_unlock (&self->lock);

  if (lost)
    ccl_block_discard (self);
  else
    self->give_back (pool, self);
}

void
ccl_block_leave (CCLWrapper *wrapper)
{
  CCLBlock *self = g_steal_pointer (&wrapper->block);

  g_mutex_lock (&self->lock);
  if (self->lent == wrapper->handle)
    clRetainMemObject (g_steal_pointer (&self->lent));
  g_mutex_unlock (&self->lock);

  ccl_block_disown (self);
}

cl_mem
ccl_block_get_base (gpointer buffer, size_t origin, size_t size)
{
  CCLBlock *self = ((CCLWrapper *) buffer)->block;

  if (self == NULL)
    return ccl_handle (buffer);

  /* A view is a sub-buffer, and those do not nest. */
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (ccl_handle (buffer) != self->view)
    return ccl_handle (buffer);
  return origin <= self->view_size && size <= self->view_size - origin ? self->memory : NULL;
}

gpointer
ccl_block_share (gpointer parent, gpointer child)
{
  if (parent != NULL)
    ((CCLWrapper *) child)->block = ccl_block_own (((CCLWrapper *) parent)->block);
  return child;
}

void
ccl_block_lose (CCLBlock *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->lost = TRUE;
  if (self->inherited != NULL)
    clFinish (g_steal_pointer (&self->inherited));
}

static User *
find_user_locked (CCLBlock *self, cl_command_queue queue)
{
  for (guint i = 0; i < self->users->len; i++)
    if (user_get_queue (&g_array_index (self->users, User, i)) == queue)
      return &g_array_index (self->users, User, i);
  return NULL;
}

/* Holds @user back until the commands of the block's earlier owners are done. */
static void
follow_inherited_locked (CCLBlock *self, const User *user)
{
  cl_event marker = enqueue_marker (self, find_user_locked (self, self->inherited));
  cl_int status = marker == NULL ? CL_OUT_OF_RESOURCES
                  : user->has_wait_lists
                      ? clEnqueueBarrierWithWaitList (user_get_queue (user), 1, &marker, NULL)
                      : clEnqueueWaitForEvents (user_get_queue (user), 1, &marker);

  if (marker != NULL)
    clReleaseEvent (marker);
  if (status != CL_SUCCESS)
    clFinish (g_steal_pointer (&self->inherited));
}

static User *
append_user_locked (CCLBlock *self, CCLQueue *queue)
{
  cl_command_queue_properties props = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

  clGetCommandQueueInfo (ccl_handle (queue), CL_QUEUE_PROPERTIES, sizeof props, &props, NULL);

  User user = { .queue = ccl_handle_ref_new (&queue->parent),
                .in_order = (props & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0,
                .has_wait_lists =
                    ccl_get_opencl_version (ccl_queue_get_context (queue, NULL), NULL) >= 120 };

  if (self->inherited != NULL)
    follow_inherited_locked (self, &user);
  g_array_append_val (self->users, user);
  return &g_array_index (self->users, User, self->users->len - 1);
}

void
ccl_block_add_user (CCLBlock *self, CCLQueue *queue)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->memory == NULL)
    return;

  User *user = find_user_locked (self, ccl_handle (queue));

  forget_marker (user != NULL ? user : append_user_locked (self, queue));
  g_atomic_pointer_set (&self->latest, ccl_handle (queue));
}
