/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "memory/ccl-limits-private.h"
#include "memory/ccl-poison-private.h"
#include "memory/ccl-svm-private.h"

/**
 * CCLSvm:
 *
 * Shared virtual memory: bytes with one address on the host and on the devices, so that they may
 * hold pointers. It is an argument for a `global` or `constant` pointer, as a buffer is.
 *
 * Start with ccl_svm_new(), and pass the memory to ccl_launch(). To touch it on the host, put the
 * access between ccl_svm_enqueue_map() and ccl_svm_enqueue_unmap().
 *
 * It holds its context. OpenCL does not keep such memory alive for the commands that use it, so
 * dropping the last reference first finishes each queue on which it was used. Where that must not
 * block, as in a callback or with a user event pending, call ccl_svm_enqueue_free() beforehand.
 */

typedef CCLWrapperClass CCLSvmClass;

G_DEFINE_FINAL_TYPE (CCLSvm, ccl_svm, CCL_TYPE_WRAPPER)

static void
ccl_svm_finalize (GObject *object)
{
  CCLSvm *self = (CCLSvm *) object;
  void *address = ccl_handle (self);

  ccl_wrapper_release (self);
  if (self->whole == self && self->memory.usage != NULL)
    ccl_usage_close (self->memory.usage, !self->freed);
  if (self->allocated && !self->freed)
    clSVMFree (self->memory.wrapper.context, address);

  ccl_usage_unref (self->memory.usage);
  g_clear_object (&self->context);
  if (self->whole != self)
    g_object_unref (self->whole);

  G_OBJECT_CLASS (ccl_svm_parent_class)->finalize (object);
}

static void
ccl_svm_class_init (CCLSvmClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_svm_finalize;
  klass->kind = CCL_SVM;
  klass->name = "Svm";
}

static void
ccl_svm_init (CCLSvm *self)
{
  self->whole = self;
}

/* @whole is NULL unless this is a region of it. */
static CCLSvm *
wrap (CCLContext *ctx, CCLSvm *whole, void *address, size_t size)
{
  CCLSvm *self = ccl_wrapper_new_unregistered (CCL_TYPE_SVM, address);

  self->memory.wrapper.context = ccl_handle (ctx);
  self->context = g_object_ref (ctx);
  self->size = size;
  self->memory.usage = whole != NULL ? ccl_usage_ref (whole->memory.usage) : ccl_usage_new ();
  if (whole != NULL)
    self->whole = g_object_ref (whole);
  return self;
}

/* Finds what is wrong with a request, since the driver gives no reason for a failed allocation. */
static cl_int
diagnose (CCLContext *ctx, cl_mem_flags flags, size_t size, cl_uint alignment, GError **err)
{
  cl_mem_flags access = flags & ~(cl_mem_flags) (CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);

  if ((access != 0 && access != CL_MEM_READ_WRITE && access != CL_MEM_READ_ONLY
       && access != CL_MEM_WRITE_ONLY)
      || ((flags & CL_MEM_SVM_ATOMICS) && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
      || (alignment & (alignment - 1)) != 0)
    return CL_INVALID_VALUE;

  for (cl_uint i = 0; size > 0 && i < ccl_context_get_num_devices (ctx, err); i++)
    if (size <= ccl_device_get_info_scalar (ccl_context_get_device (ctx, i, NULL),
                                            CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, err))
      return CL_SUCCESS;
  return CL_INVALID_BUFFER_SIZE;
}

/**
 * ccl_svm_new:
 * @ctx: a context
 * @flags: `CL_MEM_*` flags, or 0 for coarse-grained memory that kernels read and write
 * @size: the size in bytes
 * @alignment: a power of two, or 0 for that of the largest OpenCL type
 * @err: return location for an error
 *
 * Allocates shared virtual memory, as `clSVMAlloc()` does. Its contents are undefined. The host
 * must map it before touching it, unless @flags has `CL_MEM_SVM_FINE_GRAIN_BUFFER`.
 *
 * Needs OpenCL 2.0 and a device whose `CL_DEVICE_SVM_CAPABILITIES` cover @flags.
 *
 * Returns: (transfer full): the memory, or %NULL on error
 */
CCLSvm *
ccl_svm_new (CCLContext *ctx, cl_mem_flags flags, size_t size, cl_uint alignment, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);

  if (!ccl_context_require (ctx, CCL_FEATURE_SVM, err)
      || ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)
          && !ccl_context_require (ctx, CCL_FEATURE_SVM_FINE_GRAIN, err))
      || ((flags & CL_MEM_SVM_ATOMICS) && !ccl_context_require (ctx, CCL_FEATURE_SVM_ATOMICS, err)))
    return NULL;

  cl_int status = diagnose (ctx, flags, size, alignment, err);
  void *address =
      status == CL_SUCCESS ? clSVMAlloc (ccl_handle (ctx), flags, size, alignment) : NULL;

  if (address == NULL)
    {
      g_autofree char *cause = ccl_explain_size (ctx, size);

      ccl_set_status_error (err, status != CL_SUCCESS ? status : CL_MEM_OBJECT_ALLOCATION_FAILURE,
                            _ ("Cannot allocate %zu bytes of shared virtual memory with flags 0x%X "
                               "and alignment %u%s"),
                            size, (guint) flags, alignment, cause);
      return NULL;
    }

  CCLSvm *self = wrap (ctx, NULL, address, size);
  self->allocated = TRUE;
  return ccl_poison (ctx, self);
}

/**
 * ccl_svm_new_from_host: (skip)
 * @ctx: a context
 * @ptr: any host memory, which must outlive the result and all that holds it
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Lends ordinary memory to kernels, without a copy. Needs OpenCL 2.0 and a device with
 * `CL_DEVICE_SVM_FINE_GRAIN_SYSTEM`.
 *
 * Returns: (transfer full): the memory, or %NULL on error
 */
CCLSvm *
ccl_svm_new_from_host (CCLContext *ctx, void *ptr, size_t size, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);
  g_return_val_if_fail (ptr != NULL && size > 0, NULL);

  return ccl_context_require (ctx, CCL_FEATURE_SVM_SYSTEM, err) ? wrap (ctx, NULL, ptr, size)
                                                                : NULL;
}

/**
 * ccl_svm_new_from_region:
 * @svm: shared virtual memory
 * @origin: where the part starts, in bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Gives a view of a part of @svm, and so a way to pass a kernel an address inside it. @origin need
 * only suit the type that the kernel reads. The view keeps the whole allocation alive.
 *
 * Returns: (transfer full): the part, or %NULL on error
 */
CCLSvm *
ccl_svm_new_from_region (CCLSvm *svm, size_t origin, size_t size, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_SVM (svm), NULL);

  if (!ccl_svm_check_range (svm, origin, size, err))
    return NULL;

  return wrap (svm->context, svm->whole, (char *) ccl_handle (svm) + origin, size);
}

/**
 * ccl_svm_destroy: (skip)
 * @svm: (transfer full) (nullable): shared virtual memory
 *
 * Drops a reference to @svm. The last one waits for the queues that used it, and frees it.
 */
void
ccl_svm_destroy (CCLSvm *svm)
{
  ccl_wrapper_drop (svm);
}

/**
 * ccl_svm_get_pointer:
 * @svm: (nullable): shared virtual memory
 *
 * Gives the address of @svm, which is the same for the host and for kernels.
 *
 * Returns: (transfer none) (nullable): the address, or %NULL after ccl_svm_enqueue_free()
 */
void *
ccl_svm_get_pointer (CCLSvm *svm)
{
  return svm != NULL && !g_atomic_int_get (&svm->whole->freed) ? ccl_handle (svm) : NULL;
}

/**
 * ccl_svm_get_size:
 * @svm: (nullable): shared virtual memory
 *
 * Gives the size that @svm was made with.
 *
 * Returns: the size in bytes
 */
size_t
ccl_svm_get_size (CCLSvm *svm)
{
  return svm != NULL ? svm->size : 0;
}

gboolean
ccl_svm_check_range (CCLSvm *self, size_t offset, size_t size, GError **err)
{
  if (ccl_svm_get_pointer (self) == NULL)
    ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot use shared virtual memory that has been freed"));
  else if (size == 0 || offset > self->size || size > self->size - offset)
    ccl_set_error (err, CCL_ERROR_ARGS,
                   _ ("Cannot use %zu bytes at offset %zu of %zu bytes of shared virtual memory"),
                   size, offset, self->size);
  else
    return TRUE;
  return FALSE;
}

gboolean
ccl_svm_check_queue (CCLSvm *self, CCLQueue *queue, GError **err)
{
  if (!ccl_queue_check (queue, err))
    return FALSE;
  g_return_val_if_fail (ccl_is_kind (self, CCL_SVM), FALSE);

  if (!ccl_svm_check_range (self, 0, self->size, err))
    return FALSE;
  if (ccl_usage_is_on (self->memory.usage, queue))
    return TRUE;

  if (!ccl_queue_prepare (queue, err))
    return FALSE;
  if (queue->parent.context != self->memory.wrapper.context)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     _ ("Cannot use shared virtual memory on a queue of another context"));
      return FALSE;
    }
  return ccl_device_require (
      queue->device, self->whole->allocated ? CCL_FEATURE_SVM : CCL_FEATURE_SVM_SYSTEM, err);
}
