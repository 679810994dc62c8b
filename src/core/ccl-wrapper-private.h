/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-wrapper.h>

#include "core/ccl-error-private.h"

typedef struct CCLInfoCache CCLInfoCache;
typedef struct CCLHandleRef CCLHandleRef;

struct ccl_wrapper
{
  GObject parent;

  gpointer handle;
  CCLClass kind;
  gboolean registered;      /* atomic */
  gboolean uncounted;       /* the handle is neither retained nor released */
  GMutex lock;              /* guards the subclass's fields */
  GWeakRef weak;            /* the registry's reference */
  cl_context context;       /* atomic; NULL until known */
  CCLInfoCache *info;       /* atomic */
  CCLHandleRef *handle_ref; /* atomic; once set, it owns the handle */
};

typedef struct
{
  GObjectClass parent;

  CCLClass kind;
  const char *name;

  /* Both NULL where OpenCL does not count references. */
  void (*retain) (gpointer handle);
  void (*release) (gpointer handle);

  /* Whether it counts those of @handle, asked once for each wrapper. Optional. */
  gboolean (*is_counted) (gpointer handle);

  /* The query that gives the object's cl_context, if it has one. */
  CCLInfo context_kind;
  cl_uint context_param;

  /* Refuses a query that the driver could not survive. Optional. */
  gboolean (*check_query) (CCLWrapper *self, CCLWrapper *second, CCLInfo kind, GError **err);

  /* Told that the user has the handle, and may give it to the driver unseen. Optional. */
  void (*expose) (CCLWrapper *self);
} CCLWrapperClass;

#define CCL_WRAPPER_GET_CLASS(obj) ((CCLWrapperClass *) ((GTypeInstance *) (obj))->g_class)

#define CCL_DEFINE_HANDLE_FUNCS(Object)                                                            \
  static void retain_handle (gpointer handle)                                                      \
  {                                                                                                \
    clRetain##Object (handle);                                                                     \
  }                                                                                                \
  static void release_handle (gpointer handle)                                                     \
  {                                                                                                \
    clRelease##Object (handle);                                                                    \
  }

/* A type check cheap enough for the launch path. */
static inline gboolean
ccl_is_kind (gconstpointer object, CCLClass kind)
{
  return object != NULL && ((const CCLWrapper *) object)->kind == kind;
}

/* The handle, for a call to the driver. Use ccl_wrapper_unwrap() where the user may see it. */
static inline gpointer
ccl_handle (gconstpointer object)
{
  return ((const CCLWrapper *) object)->handle;
}

/* A new array of the handles of @objects, with NULL for NULL. */
gpointer ccl_handles (gconstpointer objects, guint n_objects);

/* Both give a new reference to the one wrapper of @handle. If they have to make it, the first takes
 * over the caller's OpenCL reference, and the second retains the handle. */
gpointer ccl_wrapper_adopt (GType type, gpointer handle);
gpointer ccl_wrapper_obtain (GType type, gpointer handle);

/* Wraps a handle that nobody else knows. It enters the registry when it is first unwrapped. */
gpointer ccl_wrapper_new_unregistered (GType type, gpointer handle);

/* Drops a reference; ignores NULL. */
void ccl_wrapper_drop (gpointer object);

/* Leaves the registry and releases the handle, for a finalizer whose fields must outlive it. */
void ccl_wrapper_release (gpointer object);

cl_context ccl_wrapper_find_context (CCLWrapper *self, GError **err);

/* The context of an object that has one. */
static inline cl_context
ccl_wrapper_get_context (gpointer object, GError **err)
{
  CCLWrapper *self = object;
  cl_context context = g_atomic_pointer_get (&self->context);

  return G_LIKELY (context != NULL) ? context : ccl_wrapper_find_context (self, err);
}

/* Stores @object in *@slot unless another thread was first, and gives what the slot holds. */
gpointer ccl_publish (gpointer slot, gpointer object, GDestroyNotify destroy);

/* A reference to a wrapper's handle alone. It keeps the handle valid after the wrapper is gone (the
 * handle is then an orphan), and changes neither the wrapper's count nor OpenCL's, both of which
 * cf4ocl's programs compare with numbers. */
CCLHandleRef *ccl_handle_ref_new (CCLWrapper *wrapper);
CCLHandleRef *ccl_handle_ref_copy (CCLHandleRef *ref);
gpointer ccl_handle_ref_get (const CCLHandleRef *ref);
gboolean ccl_handle_ref_is_orphan (const CCLHandleRef *ref);
gboolean ccl_handle_ref_is_shared (const CCLHandleRef *ref);
void ccl_handle_ref_free (CCLHandleRef *ref);

/* Frees @ref, and gives TRUE, unless that would release the handle, for which a driver may wait. */
gboolean ccl_handle_ref_free_unless_last (CCLHandleRef *ref);
