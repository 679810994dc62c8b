/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-wrapper-private.h"

#include "core/ccl-info-private.h"

/**
 * CCLWrapper:
 *
 * The base class of the objects that stand for an OpenCL handle.
 *
 * Start with a subclass, such as #CCLQueue or #CCLBuffer. Keep it in a `g_autoptr` variable, or
 * drop it with g_object_unref(). ccl_wrapper_unwrap() gives the handle for a direct OpenCL call.
 *
 * A live handle has at most one wrapper, which owns one OpenCL reference. Wrappers do not keep
 * each other alive unless their documentation says so, and may be dropped in any order.
 */

struct CCLHandleRef
{
  int count;       /* atomic */
  gboolean orphan; /* atomic; the wrapper is gone */
  gpointer handle;
  void (*release) (gpointer handle);
};

/* Maps handles to wrappers. An entry may be dying: it is only ever reached through its weak
 * reference, and its memory lasts until it has removed itself under the lock. */
static GHashTable *registry;
static GMutex registry_lock;

static int n_alive; /* atomic */

G_DEFINE_ABSTRACT_TYPE (CCLWrapper, ccl_wrapper, G_TYPE_OBJECT)

static void
register_locked (CCLWrapper *self)
{
  if (registry == NULL)
    {
      ccl_fork_watch ();
      registry = g_hash_table_new (NULL, NULL);
    }

  g_weak_ref_set (&self->weak, self);
  g_hash_table_insert (registry, self->handle, self);
  g_atomic_int_set (&self->registered, TRUE);
}

static void
unregister (CCLWrapper *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&registry_lock);

  if (registry != NULL && g_hash_table_lookup (registry, self->handle) == self)
    {
      g_hash_table_remove (registry, self->handle);
      if (g_hash_table_size (registry) == 0)
        g_clear_pointer (&registry, g_hash_table_unref);
    }
}

gpointer
ccl_wrapper_new_unregistered (GType type, gpointer handle)
{
  CCLWrapper *self = (CCLWrapper *) g_object_new_with_properties (type, 0, NULL, NULL);

  self->kind = CCL_WRAPPER_GET_CLASS (self)->kind;
  self->handle = handle;
  return self;
}

static CCLWrapper *
wrap (GType type, gpointer handle, gboolean retain)
{
  g_return_val_if_fail (handle != NULL, NULL);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&registry_lock);
  CCLWrapper *entry = registry != NULL ? g_hash_table_lookup (registry, handle) : NULL;
  CCLWrapper *self = entry != NULL ? g_weak_ref_get (&entry->weak) : NULL;

  if (self != NULL)
    return self;

  self = ccl_wrapper_new_unregistered (type, handle);

  const CCLWrapperClass *klass = CCL_WRAPPER_GET_CLASS (self);
  self->uncounted = klass->is_counted != NULL && !klass->is_counted (handle);
  if (retain && !self->uncounted && klass->retain != NULL)
    klass->retain (handle);
  register_locked (self);
  return self;
}

gpointer
ccl_wrapper_adopt (GType type, gpointer handle)
{
  return wrap (type, handle, FALSE);
}

gpointer
ccl_wrapper_obtain (GType type, gpointer handle)
{
  return wrap (type, handle, TRUE);
}

void
ccl_wrapper_drop (gpointer object)
{
  if (object != NULL)
    g_object_unref (object);
}

void
ccl_wrapper_release (gpointer object)
{
  CCLWrapper *self = object;

  if (self->handle == NULL && self->handle_ref == NULL)
    return;

  /* This comes before the release, after which the driver may give the address to another object. */
  if (self->registered)
    unregister (self);

  if (self->handle_ref != NULL)
    {
      g_atomic_int_set (&self->handle_ref->orphan, TRUE);
      ccl_handle_ref_free (g_steal_pointer (&self->handle_ref));
    }
  else if (!self->uncounted && CCL_WRAPPER_GET_CLASS (self)->release != NULL)
    CCL_WRAPPER_GET_CLASS (self)->release (self->handle);
  self->handle = NULL;
}

static void
ccl_wrapper_finalize (GObject *object)
{
  CCLWrapper *self = (CCLWrapper *) object;

  ccl_wrapper_release (self);
  if (self->registered)
    g_weak_ref_clear (&self->weak);
  g_clear_pointer (&self->info, ccl_info_cache_free);
  g_mutex_clear (&self->lock);
  g_atomic_int_add (&n_alive, -1);

  G_OBJECT_CLASS (ccl_wrapper_parent_class)->finalize (object);
}

static void
ccl_wrapper_class_init (CCLWrapperClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_wrapper_finalize;
  ccl_fork_protect_class (G_OBJECT_CLASS (klass));
  klass->kind = CCL_NONE;
}

static void
ccl_wrapper_init (CCLWrapper *self)
{
  self->kind = CCL_NONE;
  g_mutex_init (&self->lock);
  g_atomic_int_inc (&n_alive);
}

gpointer
ccl_handles (gconstpointer objects, guint n_objects)
{
  CCLWrapper *const *wrappers = objects;
  gpointer *handles = g_new (gpointer, n_objects);

  for (guint i = 0; i < n_objects; i++)
    handles[i] = wrappers[i] != NULL ? wrappers[i]->handle : NULL;
  return handles;
}

cl_context
ccl_wrapper_find_context (CCLWrapper *self, GError **err)
{
  const CCLWrapperClass *klass = CCL_WRAPPER_GET_CLASS (self);
  cl_context context = *(cl_context *) ccl_wrapper_get_info_value (
      self, NULL, klass->context_param, sizeof (cl_context), klass->context_kind, CL_FALSE, err);

  if (context != NULL)
    g_atomic_pointer_set (&self->context, context);
  return context;
}

gpointer
ccl_publish (gpointer slot, gpointer object, GDestroyNotify destroy)
{
  if (g_atomic_pointer_compare_and_exchange ((gpointer *) slot, NULL, object))
    return object;

  destroy (object);
  return g_atomic_pointer_get ((gpointer *) slot);
}

CCLHandleRef *
ccl_handle_ref_new (CCLWrapper *wrapper)
{
  CCLHandleRef *ref = g_atomic_pointer_get (&wrapper->handle_ref);

  if (ref == NULL)
    {
      ref = g_new0 (CCLHandleRef, 1);
      ref->count = 1;
      ref->handle = wrapper->handle;
      ref->release = wrapper->uncounted || wrapper->handle == NULL
                         ? NULL
                         : CCL_WRAPPER_GET_CLASS (wrapper)->release;
      ref = ccl_publish (&wrapper->handle_ref, ref, g_free);
    }
  return ccl_handle_ref_copy (ref);
}

CCLHandleRef *
ccl_handle_ref_copy (CCLHandleRef *ref)
{
  g_atomic_int_inc (&ref->count);
  return ref;
}

gpointer
ccl_handle_ref_get (const CCLHandleRef *ref)
{
  return ref->handle;
}

gboolean
ccl_handle_ref_is_orphan (const CCLHandleRef *ref)
{
  return g_atomic_int_get (&ref->orphan);
}

gboolean
ccl_handle_ref_is_shared (const CCLHandleRef *ref)
{
  return g_atomic_int_get (&ref->count) > 1;
}

void
ccl_handle_ref_free (CCLHandleRef *ref)
{
  if (ccl_forked || !g_atomic_int_dec_and_test (&ref->count))
    return;
  if (ref->release != NULL)
    ref->release (ref->handle);
  g_free (ref);
}

gboolean
ccl_handle_ref_free_unless_last (CCLHandleRef *ref)
{
  int count;

  do
    count = g_atomic_int_get (&ref->count);
  while (count > 1 && !g_atomic_int_compare_and_exchange (&ref->count, count, count - 1));
  return count > 1;
}

/**
 * ccl_wrapper_ref: (skip)
 * @object: (nullable): a wrapper
 *
 * Adds a reference to @object.
 *
 * In new code, prefer g_object_ref().
 */
void
ccl_wrapper_ref (CCLWrapper *object)
{
  if (object != NULL)
    g_object_ref (object);
}

/**
 * ccl_wrapper_ref_count:
 * @object: (nullable): a wrapper
 *
 * Counts the references to @object: the caller's, and one for each object documented to hold it.
 *
 * Returns: the count, or -1 for %NULL
 */
int
ccl_wrapper_ref_count (CCLWrapper *object)
{
  return object != NULL ? (int) g_atomic_int_get (&object->parent.ref_count) : -1;
}

/**
 * ccl_wrapper_unwrap: (skip)
 * @object: (nullable): a wrapper
 *
 * Lends the OpenCL handle, without retaining it.
 *
 * Returns: (transfer none) (nullable): the handle, valid as long as @object
 */
void *
ccl_wrapper_unwrap (CCLWrapper *object)
{
  if (object == NULL)
    return NULL;
  if (ccl_forked)
    return object->handle;

  if (!g_atomic_int_get (&object->registered))
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&registry_lock);
      register_locked (object);
    }
  if (CCL_WRAPPER_GET_CLASS (object)->expose != NULL)
    CCL_WRAPPER_GET_CLASS (object)->expose (object);
  return object->handle;
}

/**
 * ccl_wrapper_memcheck:
 *
 * Tells whether every wrapper has been freed, platforms and devices included. Call it at the end
 * of a program to find leaks.
 *
 * Returns: whether no wrapper is alive
 */
cl_bool
ccl_wrapper_memcheck (void)
{
  return g_atomic_int_get (&n_alive) == 0;
}

/**
 * ccl_wrapper_get_class_name:
 * @object: (nullable): a wrapper
 *
 * Names the class of @object, such as `Buffer` or `Queue`.
 *
 * Returns: (transfer none) (nullable): a static string
 */
const char *
ccl_wrapper_get_class_name (CCLWrapper *object)
{
  return object != NULL && object->parent.g_type_instance.g_class != NULL
             ? CCL_WRAPPER_GET_CLASS (object)->name
             : NULL;
}
