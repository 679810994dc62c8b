/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Tells ThreadSanitizer what GLib does. Its locks are futexes and its counts are atomics in code
 * that is not instrumented, so the sanitizer sees neither. These functions stand in for GLib's: each
 * calls the real one, and declares only the ordering that GLib promises. */

#include <dlfcn.h>
#include <gio/gio.h>

/* The sanitizer's own. The last two are what the compiler calls for an access of one byte. */
void __tsan_acquire (void *address);
void __tsan_release (void *address);
void __tsan_read1 (void *address);
void __tsan_write1 (void *address);

static void *
find (void **slot, const char *name)
{
  void *function = __atomic_load_n (slot, __ATOMIC_RELAXED);

  if (function == NULL)
    __atomic_store_n (slot, function = dlsym (RTLD_NEXT, name), __ATOMIC_RELAXED);
  return function;
}

#define REAL(name)                                                                                 \
  ({                                                                                               \
    static void *slot;                                                                             \
    (__typeof__ (&name)) find (&slot, #name);                                                      \
  })

#define ACQUIRE(address) __tsan_acquire ((void *) (address))
#define RELEASE(address) __tsan_release ((void *) (address))

#define WRAP_VOID(name, params, args, before, after)                                               \
  void (name) params                                                                               \
  {                                                                                                \
    before;                                                                                        \
    REAL (name) args;                                                                              \
    after;                                                                                         \
  }

#define WRAP(Type, name, params, args, before, after)                                              \
  Type (name) params                                                                               \
  {                                                                                                \
    before;                                                                                        \
    Type result = REAL (name) args;                                                                \
    after;                                                                                         \
    return result;                                                                                 \
  }

/* clang-format off */
WRAP_VOID (g_mutex_lock, (GMutex *m), (m), , ACQUIRE (m))
WRAP (gboolean, g_mutex_trylock, (GMutex *m), (m), , if (result) ACQUIRE (m))
WRAP_VOID (g_mutex_unlock, (GMutex *m), (m), RELEASE (m), )
WRAP_VOID (g_rec_mutex_lock, (GRecMutex *m), (m), , ACQUIRE (m))
WRAP_VOID (g_rec_mutex_unlock, (GRecMutex *m), (m), RELEASE (m), )
WRAP_VOID (g_cond_wait, (GCond *c, GMutex *m), (c, m), RELEASE (m), ACQUIRE (m))
WRAP (gboolean, g_cond_wait_until, (GCond *c, GMutex *m, gint64 end), (c, m, end), RELEASE (m), ACQUIRE (m))

WRAP (gboolean, g_once_init_enter, (volatile void *once), (once), , ACQUIRE (once))
WRAP_VOID (g_once_init_leave, (volatile void *once, gsize value), (once, value), RELEASE (once), )

WRAP (gboolean, g_atomic_ref_count_dec, (gatomicrefcount *count), (count), RELEASE (count), if (result) ACQUIRE (count))
WRAP_VOID (g_object_unref, (gpointer object), (object), RELEASE (object), )

WRAP_VOID (g_async_queue_push, (GAsyncQueue *q, gpointer item), (q, item), RELEASE (q), )
WRAP (gpointer, g_async_queue_pop, (GAsyncQueue *q), (q), , ACQUIRE (q))
WRAP (gpointer, g_async_queue_timeout_pop, (GAsyncQueue *q, guint64 time), (q, time), , if (result != NULL) ACQUIRE (q))

/* A table has no lock of its own, so using one counts as reading or writing its first byte. */
WRAP (gpointer, g_hash_table_lookup, (GHashTable *t, gconstpointer k), (t, k), __tsan_read1 (t), )
WRAP (gboolean, g_hash_table_add, (GHashTable *t, gpointer k), (t, k), __tsan_write1 (t), )
WRAP (gboolean, g_hash_table_insert, (GHashTable *t, gpointer k, gpointer v), (t, k, v), __tsan_write1 (t), )
WRAP (gboolean, g_hash_table_remove, (GHashTable *t, gconstpointer k), (t, k), __tsan_write1 (t), )
WRAP_VOID (g_ptr_array_add, (GPtrArray *a, gpointer item), (a, item), __tsan_write1 (&a->len), )
/* clang-format on */

static void (*real_dispose) (GObject *object);

static void
dispose (GObject *object)
{
  ACQUIRE (object);
  real_dispose (object);
}

/* Orders an object's disposal after every earlier unref. Every class inherits this dispose, or
 * chains up to it. */
__attribute__ ((constructor)) static void
watch_disposal (void)
{
  GObjectClass *klass = g_type_class_ref (G_TYPE_OBJECT);

  real_dispose = klass->dispose;
  klass->dispose = dispose;
}

static _Thread_local GDestroyNotify box_clear;

static void
clear_box (gpointer box)
{
  ACQUIRE (box);
  box_clear (box);
}

void
g_atomic_rc_box_release_full (gpointer box, GDestroyNotify clear)
{
  RELEASE (box);
  box_clear = clear;
  REAL (g_atomic_rc_box_release_full) (box, clear != NULL ? clear_box : NULL);
}

/* Orders each job of a thread pool after its push, and the freeing of the pool after its jobs. */
typedef struct
{
  GFunc func;
  gpointer data;
} Worker;

static void
work (gpointer item, gpointer data)
{
  const Worker *worker = data;

  ACQUIRE (item);
  worker->func (item, worker->data);
  RELEASE (worker);
}

GThreadPool *
g_thread_pool_new (GFunc func, gpointer data, int n_threads, gboolean exclusive, GError **err)
{
  return REAL (g_thread_pool_new) (work, g_memdup2 (&(Worker){ func, data }, sizeof (Worker)),
                                   n_threads, exclusive, err);
}

/* clang-format off */
WRAP (gboolean, g_thread_pool_push, (GThreadPool *pool, gpointer item, GError **err), (pool, item, err), RELEASE (item), )
WRAP_VOID (g_thread_pool_free, (GThreadPool *pool, gboolean now, gboolean wait), (pool, now, wait), gpointer worker = pool->user_data, if (wait) ACQUIRE (worker))

/* Orders the reading of a task's result after its return, and its thread after its start. */
WRAP_VOID (g_task_return_boolean, (GTask *task, gboolean value), (task, value), RELEASE (task), )
WRAP_VOID (g_task_return_error, (GTask *task, GError *error), (task, error), RELEASE (task), )
WRAP_VOID (g_task_return_pointer, (GTask *task, gpointer value, GDestroyNotify drop), (task, value, drop), RELEASE (task), )
WRAP (gboolean, g_task_propagate_boolean, (GTask *task, GError **err), (task, err), , ACQUIRE (task))
WRAP (gpointer, g_task_propagate_pointer, (GTask *task, GError **err), (task, err), , ACQUIRE (task))
/* clang-format on */

static void
run_task (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  ACQUIRE (task);
  ((GTaskThreadFunc) g_object_get_data (G_OBJECT (task), "func")) (task, source, data, cancellable);
}

void
g_task_run_in_thread (GTask *task, GTaskThreadFunc func)
{
  g_object_set_data (G_OBJECT (task), "func", (gpointer) func);
  RELEASE (task);
  REAL (g_task_run_in_thread) (task, run_task);
}

/* Orders a GSource's callback after the source is attached. GLib asks for the callback just before
 * it runs it. */
typedef struct
{
  GSourceFunc func;
  gpointer data;
  GDestroyNotify notify;
} Callback;

static void
callback_ref (gpointer callback)
{
  g_atomic_rc_box_acquire (callback);
}

static void
callback_clear (gpointer data)
{
  const Callback *callback = data;

  if (callback->notify != NULL)
    callback->notify (callback->data);
}

static void
callback_unref (gpointer callback)
{
  g_atomic_rc_box_release_full (callback, callback_clear);
}

static void
callback_get (gpointer callback, GSource *source, GSourceFunc *func, gpointer *data)
{
  ACQUIRE (source);
  *func = ((Callback *) callback)->func;
  *data = ((Callback *) callback)->data;
}

void
g_source_set_callback (GSource *source, GSourceFunc func, gpointer data, GDestroyNotify notify)
{
  static GSourceCallbackFuncs funcs = { callback_ref, callback_unref, callback_get };
  Callback *callback = g_atomic_rc_box_new (Callback);

  *callback = (Callback){ func, data, notify };
  RELEASE (callback);
  g_source_set_callback_indirect (source, callback, &funcs);
}

WRAP (guint, g_source_attach, (GSource * source, GMainContext *context), (source, context),
      RELEASE (source), )
