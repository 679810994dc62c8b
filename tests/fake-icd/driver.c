/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The fake driver's books: calls, faults, handles and their answers. */

#include "driver.h"

GRecMutex driver_lock;

static const char *const kind_names[] = { "platform", "device",        "context", "queue",
                                          "event",    "memory object", "sampler", "SVM allocation",
                                          "program",  "kernel" };

static struct
{
  const char *function, *failed;
  guint first, last, count;
  gboolean is_silent;
} fault;

/* Maps each function ever called to its calls since the last reset. */
static GHashTable *calls;

void
fake_fail (const char *function, guint first, guint last)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);

  fault.function = function;
  fault.failed = NULL;
  fault.first = first;
  fault.last = last;
  fault.count = 0;
  fault.is_silent = FALSE;
}

void
fake_fail_silently (void)
{
  fault.is_silent = TRUE;
}

void
fake_break (gpointer handle)
{
  ((Object *) handle)->broken = TRUE;
}

guint
fake_count (void)
{
  return fault.count;
}

const char *
fake_get_failed (void)
{
  return fault.failed;
}

guint
fake_count_calls (const char *function)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);

  return calls != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (calls, function)) : 0;
}

gboolean
fake_was_reached (const char *function)
{
  return calls != NULL && g_hash_table_contains (calls, function);
}

gboolean
enter (const char *function, cl_uint since, const Object *object)
{
  if (object != NULL && object->version < since)
    g_error ("%s was called on a platform of version %u", function, object->version);

  if (calls == NULL)
    calls = g_hash_table_new (g_str_hash, g_str_equal);
  g_hash_table_insert (calls, (gpointer) function,
                       GUINT_TO_POINTER (fake_count_calls (function) + 1));

  if (object != NULL && object->broken)
    return TRUE;
  if (fault.function != NULL && strcmp (fault.function, function) != 0)
    return FALSE;
  if (++fault.count < fault.first || fault.count > fault.last)
    return FALSE;
  if (fault.failed == NULL)
    fault.failed = function;
  return TRUE;
}

void *
conclude (cl_int *status_out, cl_int status)
{
  if (status_out != NULL && !(fault.is_silent && status == FAKE_FAULT))
    *status_out = status;
  return NULL;
}

static void
object_free (gpointer data)
{
  Object *self = data;

  g_hash_table_unref (self->answers);
  g_array_unref (self->callbacks);
  g_clear_pointer (&self->devices, g_ptr_array_unref);
  g_clear_pointer (&self->statuses, g_hash_table_unref);
  g_strfreev (self->params);
  g_free (self->text);
  g_free (self);
}

GPtrArray *
all_objects (void)
{
  static GPtrArray *objects;

  if (objects == NULL)
    objects = g_ptr_array_new_with_free_func (object_free);
  return objects;
}

static const Object *
find_leak (void)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);

  for (guint i = 0; i < all_objects ()->len; i++)
    {
      const Object *object = all_objects ()->pdata[i];

      if (object->references > 0 && !object->permanent)
        return object;
    }
  return NULL;
}

gboolean
fake_is_idle (void)
{
  return find_leak () == NULL;
}

void
fake_reset (void)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);
  const Object *leak = find_leak ();

  if (leak != NULL)
    g_error ("A handle was never released: %s", kind_names[leak->kind]);
  g_ptr_array_set_size (all_objects (), 0);
  fake_fail (NULL, 0, 0);

  GHashTableIter iter;
  if (calls != NULL)
    for (g_hash_table_iter_init (&iter, calls); g_hash_table_iter_next (&iter, NULL, NULL);)
      g_hash_table_iter_replace (&iter, NULL);
}

gpointer
object_new (Kind kind, gpointer parent)
{
  Object *self = g_new0 (Object, 1);

  self->kind = kind;
  self->parent = parent;
  self->references = 1;
  self->answers = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
  self->callbacks = g_array_new (FALSE, FALSE, sizeof (Callback));
  if (self->parent != NULL)
    {
      self->version = self->parent->version;
      self->parent->holds++;
    }
  g_ptr_array_add (all_objects (), self);
  return self;
}

Object *
object_check (gconstpointer handle, Kind kind)
{
  Object *self = (Object *) handle;

  if (self == NULL || self->kind != kind)
    g_error ("%p is not a %s", handle, kind_names[kind]);
  if (self->references == 0 && self->holds == 0)
    g_error ("A %s was used after its last release", kind_names[kind]);
  return self;
}

void
object_release (Object *self)
{
  if (self->permanent)
    return;
  if (self->references == 0)
    g_error ("A %s was released too often", kind_names[self->kind]);

  for (self->references--; self->references == 0 && self->holds == 0; self = self->parent)
    {
      for (guint i = self->callbacks->len; i-- > 0;)
        {
          const Callback *callback = &g_array_index (self->callbacks, Callback, i);

          if (callback->on_destroy != NULL)
            callback->on_destroy (self, callback->data);
        }
      if (self->owns_bytes)
        g_clear_pointer (&self->bytes, g_aligned_free);
      self->parent->holds--;
    }
}

void
fake_answer (gpointer handle, cl_uint param, const void *data, size_t size)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);
  GHashTable *answers = ((Object *) handle)->answers;

  if (data != NULL)
    g_hash_table_insert (answers, GUINT_TO_POINTER (param), g_bytes_new (data, size));
  else
    g_hash_table_remove (answers, GUINT_TO_POINTER (param));
}

void
fake_answer_text (gpointer handle, cl_uint param, const char *text)
{
  fake_answer (handle, param, text, strlen (text) + 1);
}

gconstpointer
object_peek (const Object *self, cl_uint param)
{
  GBytes *answer = g_hash_table_lookup (self->answers, GUINT_TO_POINTER (param));

  return answer != NULL ? g_bytes_get_data (answer, NULL) : NULL;
}

cl_int
reply (const void *data, size_t length, size_t size, void *value, size_t *size_out)
{
  if (value != NULL && size < length)
    return CL_INVALID_VALUE;
  if (value != NULL && length > 0)
    memcpy (value, data, length);
  if (size_out != NULL)
    *size_out = length;
  return CL_SUCCESS;
}

cl_int
reply_text (const char *text, size_t size, void *value, size_t *size_out)
{
  return reply (text, strlen (text) + 1, QUERY_ARGS);
}

cl_int
reply_answer (const Object *self, QUERY_PARAMS)
{
  GBytes *answer = g_hash_table_lookup (self->answers, GUINT_TO_POINTER (param));

  return answer != NULL
             ? reply (g_bytes_get_data (answer, NULL), g_bytes_get_size (answer), QUERY_ARGS)
             : CL_INVALID_VALUE;
}

cl_int
reply_list (const void *items, guint n_items, size_t item_size, cl_uint room, void *out,
            cl_uint *n_out)
{
  if (n_out != NULL)
    *n_out = n_items;
  return reply (items, MIN (n_items, room) * item_size, room * item_size, out, NULL);
}

#define DEFINE_COUNTING(Name, Handle, kind, since)                                                 \
  cl_int clRetain##Name (Handle handle)                                                            \
  {                                                                                                \
    BEGIN (since, handle, kind);                                                                   \
    self->references++;                                                                            \
    return faulty ? FAKE_FAULT : CL_SUCCESS;                                                       \
  }                                                                                                \
  cl_int clRelease##Name (Handle handle)                                                           \
  {                                                                                                \
    BEGIN (since, handle, kind);                                                                   \
    object_release (self);                                                                         \
    return faulty ? FAKE_FAULT : CL_SUCCESS;                                                       \
  }

DEFINE_COUNTING (Device, cl_device_id, DEVICE, 120)
DEFINE_COUNTING (Context, cl_context, CONTEXT, 100)
DEFINE_COUNTING (CommandQueue, cl_command_queue, QUEUE, 100)
DEFINE_COUNTING (Event, cl_event, EVENT, 100)
DEFINE_COUNTING (MemObject, cl_mem, MEMORY, 100)
DEFINE_COUNTING (Sampler, cl_sampler, SAMPLER, 100)
DEFINE_COUNTING (Program, cl_program, PROGRAM, 100)
DEFINE_COUNTING (Kernel, cl_kernel, KERNEL, 100)

#define DEFINE_QUERY(Name, Handle, kind, since)                                                    \
  cl_int clGet##Name##Info (Handle handle, QUERY_PARAMS)                                           \
  {                                                                                                \
    CALL (since, handle, kind);                                                                    \
    return reply_answer (self, param, QUERY_ARGS);                                                 \
  }

DEFINE_QUERY (Platform, cl_platform_id, PLATFORM, 100)
DEFINE_QUERY (Device, cl_device_id, DEVICE, 100)
DEFINE_QUERY (Context, cl_context, CONTEXT, 100)
DEFINE_QUERY (CommandQueue, cl_command_queue, QUEUE, 100)
DEFINE_QUERY (Event, cl_event, EVENT, 100)
DEFINE_QUERY (MemObject, cl_mem, MEMORY, 100)
DEFINE_QUERY (Image, cl_mem, MEMORY, 100)
DEFINE_QUERY (Pipe, cl_mem, MEMORY, 200)
DEFINE_QUERY (Sampler, cl_sampler, SAMPLER, 100)
DEFINE_QUERY (Kernel, cl_kernel, KERNEL, 100)
