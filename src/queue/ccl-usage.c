/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* An in-order queue runs a new owner's commands after the old one's, so memory that stays on one
 * needs no event. In every other case a marker tells when a queue is done with it. */

#include "queue/ccl-usage-private.h"

#include "device/ccl-context-private.h"
#include "queue/ccl-flush-private.h"
#include "queue/ccl-marker-private.h"

/* From this many queues on, those that the program has dropped are forgotten once they are done. */
#define MANY_USERS 16

/* A marker on an idle queue completes well within this time. */
#define MARKER_TIME G_TIME_SPAN_MILLISECOND

/* A queue that has been given commands that use the memory. */
typedef struct
{
  CCLHandleRef *queue;
  cl_uint version;
  CCLTraitFlags traits;
  gboolean in_order;
  cl_event marker; /* follows the last of those commands, or NULL */
} User;

static cl_command_queue
user_get_queue (const User *user)
{
  return ccl_handle_ref_get (user->queue);
}

static void
user_clear (gpointer data)
{
  User *user = data;

  if (user->marker != NULL)
    clReleaseEvent (user->marker);
  g_clear_pointer (&user->queue, ccl_handle_ref_free);
}

static GArray *
users_new (void)
{
  GArray *users = g_array_new (FALSE, FALSE, sizeof (User));

  g_array_set_clear_func (users, user_clear);
  return users;
}

/* Moves a user from one array to the other. */
static void
move_user (GArray *from, guint index, GArray *to)
{
  User *user = &g_array_index (from, User, index);

  g_array_append_vals (to, user, 1);
  *user = (User){ 0 };
  g_array_remove_index_fast (from, index);
}

/* Describes @queue. The result has no reference to it yet. */
static gboolean
describe_queue (CCLQueue *queue, User *user, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GError) error = NULL;
  CCLDevice *device = ccl_queue_get_device (queue, &error);
  cl_command_queue_properties props =
      ccl_queue_get_info_scalar (queue, CL_QUEUE_PROPERTIES, cl_command_queue_properties, &error);
  cl_uint version = ccl_get_opencl_version (queue, &error);

  if (error != NULL)
    {
      g_propagate_error (err, g_steal_pointer (&error));
      return FALSE;
    }

  *user = (User){ .version = version,
                  .traits = ccl_traits_get (device)->flags,
                  .in_order = (props & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 };
  return TRUE;
}

/* Gives @user a marker after all that its queue has been given so far, unless it has one. */
static cl_int
user_mark (User *user)
{
  cl_command_queue queue = user_get_queue (user);
  cl_event marker;

  if (user->marker != NULL)
    return CL_SUCCESS;

  cl_int status = ccl_marker_enqueue (queue, user->version, FALSE, 0, NULL, &marker);
  if (status != CL_SUCCESS)
    return status;

  user->marker = marker;
  if (!(user->traits & CCL_TRAIT_FLUSH_WAITS))
    ccl_flush (queue, user->traits);
  return CL_SUCCESS;
}

static CCLUsageState
user_poll (User *user)
{
  cl_int state = CL_QUEUED;

  /* A marker that failed says nothing of the commands before it. */
  if (user_mark (user) != CL_SUCCESS
      || clGetEventInfo (user->marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                         NULL)
             != CL_SUCCESS
      || state < 0)
    return CCL_USAGE_UNKNOWN;
  return state == CL_COMPLETE ? CCL_USAGE_READY : CCL_USAGE_BUSY;
}

CCLUsage *
ccl_usage_new (void)
{
  CCLUsage *self = g_atomic_rc_box_new0 (CCLUsage);

  g_mutex_init (&self->lock);
  self->users = users_new ();
  return self;
}

CCLUsage *
ccl_usage_ref (CCLUsage *self)
{
  return self != NULL ? g_atomic_rc_box_acquire (self) : NULL;
}

static void
usage_clear (gpointer data)
{
  CCLUsage *self = data;

  g_array_unref (self->users);
  g_mutex_clear (&self->lock);
}

void
ccl_usage_unref (CCLUsage *self)
{
  if (self != NULL)
    g_atomic_rc_box_release_full (self, usage_clear);
}

/* Takes all the users out, so that the driver can be called about them without the lock. */
static GArray *
take_users_and_unlock (CCLUsage *self)
{
  GArray *users = self->users;

  self->users = users_new ();
  g_atomic_pointer_set (&self->latest, NULL);
  g_mutex_unlock (&self->lock);
  return users;
}

/* Puts back @users, which it takes. Gives FALSE if the state is unknown. */
static gboolean
restore_users (CCLUsage *self, GArray *users, gboolean unknown)
{
  g_autoptr (GArray) taken = users;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (taken->len > 0 && !self->closed)
    move_user (taken, taken->len - 1, self->users);
  self->unknown |= unknown;
  return !self->unknown;
}

static User *
find_user_locked (CCLUsage *self, cl_command_queue queue)
{
  for (guint i = 0; i < self->users->len; i++)
    if (user_get_queue (&g_array_index (self->users, User, i)) == queue)
      return &g_array_index (self->users, User, i);
  return NULL;
}

/* Leaves @copy alone if there is none. The copy has no marker. */
static void
copy_predecessor_locked (CCLUsage *self, User *copy)
{
  if (self->predecessor == NULL)
    return;

  *copy = *find_user_locked (self, ccl_handle_ref_get (self->predecessor));
  copy->queue = ccl_handle_ref_copy (copy->queue);
  copy->marker = NULL;
}

/* Memory that lives long would otherwise keep every queue that it ever met. */
static void
forget_dropped_queues (CCLUsage *self)
{
  GArray *dropped = users_new ();

  g_mutex_lock (&self->lock);
  for (guint i = self->users->len; i-- > 0;)
    {
      const User *user = &g_array_index (self->users, User, i);

      if (ccl_handle_ref_is_orphan (user->queue) && user->queue != self->predecessor)
        move_user (self->users, i, dropped);
    }
  g_atomic_pointer_set (&self->latest, NULL);
  g_mutex_unlock (&self->lock);

  for (guint i = dropped->len; i-- > 0;)
    if (user_poll (&g_array_index (dropped, User, i)) == CCL_USAGE_READY)
      g_array_remove_index_fast (dropped, i);
  restore_users (self, dropped, FALSE);
}

/* Makes the later commands of @queue wait for all that the queue of @earlier has been given. */
static gboolean
follow (CCLQueue *queue, User *earlier, GError **err)
{
  cl_int status = user_mark (earlier);

  ccl_queue_note_wait (queue);
  if (status == CL_SUCCESS)
    status =
        ccl_marker_enqueue (ccl_handle (queue), earlier->version, TRUE, 1, &earlier->marker, NULL);
  return ccl_check_status (status, err,
                           _ ("Cannot make a queue wait for the last use of a pooled buffer"));
}

/* Notes @queue if it is a user already, or else appends @added, unless that is NULL. */
static gboolean
note_queue (CCLUsage *self, CCLQueue *queue, const User *added)
{
  cl_event old_marker = NULL;

  g_mutex_lock (&self->lock);
  User *user = find_user_locked (self, ccl_handle (queue));
  gboolean noted = user != NULL || added != NULL || self->closed;

  if (user != NULL)
    old_marker = g_steal_pointer (&user->marker);
  else if (added != NULL && !self->closed)
    {
      g_array_append_vals (self->users, added, 1);
      g_array_index (self->users, User, self->users->len - 1).queue =
          ccl_handle_ref_new (&queue->parent);
    }
  if (noted && !self->closed)
    g_atomic_pointer_set (&self->latest, ccl_handle (queue));
  g_mutex_unlock (&self->lock);

  if (old_marker != NULL)
    clReleaseEvent (old_marker);
  return noted;
}

gboolean
ccl_usage_add_queue (CCLUsage *self, CCLQueue *queue, GError **err)
{
  User added, earlier = { 0 };

  if (note_queue (self, queue, NULL))
    return TRUE;
  if (!describe_queue (queue, &added, err))
    return FALSE;

  g_mutex_lock (&self->lock);
  gboolean crowded = self->users->len >= MANY_USERS;
  copy_predecessor_locked (self, &earlier);
  g_mutex_unlock (&self->lock);

  /* This comes before the note, which lets other threads go straight on to enqueue. */
  gboolean ordered = earlier.queue == NULL || follow (queue, &earlier, err);

  user_clear (&earlier);
  if (crowded)
    forget_dropped_queues (self);
  return ordered && note_queue (self, queue, &added);
}

void
ccl_usage_expose (CCLUsage *self)
{
  User earlier = { 0 };

  g_mutex_lock (&self->lock);
  copy_predecessor_locked (self, &earlier);
  self->unknown = TRUE;
  g_mutex_unlock (&self->lock);

  if (earlier.queue == NULL)
    return;

  ccl_finish (user_get_queue (&earlier), earlier.traits);
  g_mutex_lock (&self->lock);
  self->predecessor = NULL;
  g_mutex_unlock (&self->lock);
  user_clear (&earlier);
}

gboolean
ccl_usage_end (CCLUsage *self)
{
  g_mutex_lock (&self->lock);
  gboolean unknown = self->unknown;

  self->predecessor = NULL;
  if (unknown || self->users->len == 0
      || (self->users->len == 1 && g_array_index (self->users, User, 0).in_order))
    {
      g_mutex_unlock (&self->lock);
      return !unknown;
    }

  GArray *users = take_users_and_unlock (self);

  for (guint i = 0; i < users->len && !unknown; i++)
    unknown = user_mark (&g_array_index (users, User, i)) != CL_SUCCESS;
  return restore_users (self, users, unknown);
}

CCLUsageState
ccl_usage_poll (CCLUsage *self, CCLQueue *queue)
{
  gboolean busy = FALSE, unknown = FALSE;

  g_mutex_lock (&self->lock);
  if (queue != NULL && ccl_usage_is_on (self, queue) && !self->unknown && self->users->len == 1
      && g_array_index (self->users, User, 0).in_order)
    {
      g_mutex_unlock (&self->lock);
      return CCL_USAGE_READY;
    }

  GArray *users = take_users_and_unlock (self);

  for (guint i = users->len; i-- > 0 && !unknown;)
    {
      User *user = &g_array_index (users, User, i);
      gboolean is_ordered =
          user->in_order && queue != NULL && user_get_queue (user) == ccl_handle (queue);
      CCLUsageState state = is_ordered && user->marker == NULL ? CCL_USAGE_BUSY : user_poll (user);

      if (state == CCL_USAGE_READY)
        g_array_remove_index_fast (users, i);
      busy |= state == CCL_USAGE_BUSY && !is_ordered;
      unknown = state == CCL_USAGE_UNKNOWN;
    }

  if (!restore_users (self, users, unknown))
    return CCL_USAGE_UNKNOWN;
  return busy ? CCL_USAGE_BUSY : CCL_USAGE_READY;
}

void
ccl_usage_change_owner (CCLUsage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->users->len > 0)
    self->predecessor = g_array_index (self->users, User, 0).queue;
}

void
ccl_usage_close (CCLUsage *self, gboolean wait)
{
  g_mutex_lock (&self->lock);
  self->closed = TRUE;
  self->predecessor = NULL;

  g_autoptr (GArray) users = take_users_and_unlock (self);

  for (guint i = 0; i < users->len && wait; i++)
    ccl_finish (user_get_queue (&g_array_index (users, User, i)),
                g_array_index (users, User, i).traits);
}

static void CL_CALLBACK
on_marker (cl_event marker G_GNUC_UNUSED, cl_int status G_GNUC_UNUSED, void *ref)
{
  ccl_handle_ref_free (ref);
}

void
ccl_usage_keep_until_done (CCLUsage *self, CCLWrapper *wrapper)
{
  gint64 deadline = g_get_monotonic_time () + MARKER_TIME;

  while (ccl_usage_poll (self, NULL) == CCL_USAGE_BUSY && g_get_monotonic_time () < deadline)
    g_thread_yield ();

  g_mutex_lock (&self->lock);
  g_autoptr (GArray) users = take_users_and_unlock (self);

  for (guint i = 0; i < users->len; i++)
    {
      User *user = &g_array_index (users, User, i);
      CCLHandleRef *ref = ccl_handle_ref_new (wrapper);

      if (user_mark (user) != CL_SUCCESS
          || clSetEventCallback (user->marker, CL_COMPLETE, on_marker, ref) != CL_SUCCESS)
        ccl_handle_ref_free (ref);
    }
}
