/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reaching a program-scope variable: through its accessor, or through Intel's pointer query. */

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-event.h>
#include <coracle/ccl-launch.h>
#include <coracle/ccl-queue.h>

#include "device/ccl-feature-private.h"
#include "device/ccl-traits-private.h"
#include "memory/ccl-bytes-private.h"
#include "queue/ccl-command-private.h"
#include "symbol/ccl-symbol-private.h"

/* From cl_intel_global_variable_pointers, which the Khronos headers lack. */
typedef cl_int (CL_API_CALL *GetPointerFunc) (cl_device_id device, cl_program program,
                                              const char *name, size_t *size_out,
                                              void **pointer_out);
typedef cl_int (CL_API_CALL *MemcpyFunc) (cl_command_queue queue, cl_bool blocking, void *dst,
                                          const void *src, size_t size, cl_uint n_wait,
                                          const cl_event *wait, cl_event *event);

static void *
find_function (CCLDevice *device, const char *name)
{
  if (!(ccl_traits_get (device)->flags & CCL_TRAIT_VARIABLE_POINTERS))
    return NULL;
  return clGetExtensionFunctionAddressForPlatform (
      ccl_device_get_info_scalar (device, CL_DEVICE_PLATFORM, cl_platform_id, NULL), name);
}

/* Runs the accessor on @size bytes of @data, and waits for it. */
static gboolean
run_accessor (CCLSymbol *self, CCLProgram *program, CCLQueue *queue, CCLAccess access,
              size_t offset, void *data, size_t size, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autofree char *name = g_strconcat (CCL_ACCESSOR_PREFIX, self->name, NULL);
  GError *error = NULL;
  g_autoptr (CCLKernel) kernel = ccl_kernel_new (program, name, &error);
  g_autoptr (CCLBuffer) buffer =
      ccl_buffer_new_copy (ccl_queue_get_context (queue, &error), data, size, &error);
  g_autoptr (CCLEvent) done = NULL;
  CCLEventWaitList wait = NULL;

  /* The local size is fixed, since PoCL compiles a kernel again for each new one. */
  const CCLRange range =
      CCL_WITH_LOCAL (CCL_RANGE ((size + CCL_ACCESSOR_CHUNK - 1) / CCL_ACCESSOR_CHUNK), 1);
  const CCLValue args[] = { CCL_ARG (buffer), CCL_VALUE ((cl_ulong) offset),
                            CCL_VALUE ((cl_ulong) size), CCL_VALUE ((cl_int) access) };

  ccl_launch_v (kernel, queue, &range, args, G_N_ELEMENTS (args), NULL, &done, &error);
  ccl_event_wait (ccl_ewl (&wait, done, NULL), &error);
  if (access != CCL_ACCESS_WRITE)
    ccl_buffer_read (buffer, queue, data, size, &error);

  if (error != NULL)
    g_propagate_error (err, error);
  return error == NULL;
}

static gboolean
ask_info (CCLSymbol *self, CCLProgram *program, CCLDevice *device, CCLVariableInfo *info,
          GError **err)
{
  if (self->has_accessor)
    {
      cl_context handle = ccl_wrapper_get_context (program, err);
      g_autoptr (CCLContext) ctx =
          handle != NULL ? ccl_wrapper_obtain (CCL_TYPE_CONTEXT, handle) : NULL;
      g_autoptr (CCLQueue) queue = ctx != NULL ? ccl_queue_new (ctx, device, 0, err) : NULL;

      return queue != NULL
             && run_accessor (self, program, queue, CCL_ACCESS_DESCRIBE, 0, info, sizeof *info,
                              err);
    }

  GetPointerFunc get_pointer =
      (GetPointerFunc) find_function (device, "clGetDeviceGlobalVariablePointerINTEL");
  size_t size;
  void *pointer;

  if (get_pointer == NULL
      || get_pointer (ccl_handle (device), ccl_handle (program), self->name, &size, &pointer)
             != CL_SUCCESS)
    {
      ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL,
                     _ ("Cannot reach variable '%s' on device '%s': its driver needs it named with "
                        "ccl_loader_add_variable ()"),
                     self->name, ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL));
      return FALSE;
    }

  *info = (CCLVariableInfo){ GPOINTER_TO_SIZE (pointer), size, self->listed_as_constant };
  return TRUE;
}

/* Asks once for each device. Asking can wait for a kernel, so it is done without the lock; threads
 * that race get the same answer. */
static gboolean
get_info (CCLSymbol *self, CCLProgram *program, CCLDevice *device, CCLVariableInfo *info,
          GError **err)
{
  g_mutex_lock (&self->lock);
  const CCLVariableInfo *known = g_hash_table_lookup (self->infos, ccl_handle (device));
  *info = known != NULL ? *known : (CCLVariableInfo){ 0 };
  g_mutex_unlock (&self->lock);

  if (known != NULL)
    return TRUE;
  if (!ask_info (self, program, device, info, err))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_hash_table_insert (self->infos, ccl_handle (device), g_memdup2 (info, sizeof *info));
  return TRUE;
}

/* Checks that @self is a variable of a live program, and returns a reference to that program. A
 * NULL *@device becomes the program's first. */
static CCLProgram *
begin (CCLSymbol *self, CCLDevice **device, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_SYMBOL (self), NULL);

  g_autoptr (CCLProgram) program = g_weak_ref_get (&self->program);

  if (self->kind != CCL_SYMBOL_GLOBAL_VARIABLE || program == NULL)
    {
      ccl_set_error (err, CCL_ERROR_ARGS,
                     program != NULL ? _ ("Cannot use '%s' as a variable: it is a kernel")
                                     : _ ("Cannot use '%s': its program is gone"),
                     self->name);
      return NULL;
    }

  if (*device == NULL)
    *device = ccl_program_get_device (program, 0, err);
  return *device != NULL && ccl_program_check_devices (program, 1, device, err)
             ? g_steal_pointer (&program)
             : NULL;
}

/* Checks that all kernels see one copy of the variable or, for a constant that is not wanted
 * @by_address, at least one value. A driver without `global` variables may still build them, and
 * give each kernel a copy. */
static gboolean
check_shared (CCLSymbol *self, CCLDevice *device, const CCLVariableInfo *info, gboolean by_address,
              GError **err)
{
  gboolean shared =
      info->is_constant
          ? !by_address || (ccl_traits_get (device)->flags & CCL_TRAIT_CONSTANT_ADDRESSES)
          : ccl_device_has_variables (device, err);

  if (!shared)
    ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("Cannot reach variable '%s' on device '%s': its driver gives each kernel a "
                      "copy of its own"),
                   self->name, ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL));
  return shared;
}

/* An accessor is given 0 where the size cannot be read from a SPIR-V module. */
static gboolean
check_size (CCLSymbol *self, const CCLVariableInfo *info, GError **err)
{
  if (info->size == 0)
    ccl_set_error (err, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("Cannot use variable '%s': it is empty, or a specialisation constant gives "
                      "its size"),
                   self->name);
  return info->size > 0;
}

/**
 * ccl_symbol_get_size:
 * @symbol: a symbol
 * @device: (nullable): a device of the program, or %NULL for its first
 * @err: return location for an error
 *
 * Gives the size of a variable. Here and in the other calls on variables, a kernel fails with
 * %CCL_ERROR_ARGS, and what the driver cannot do with %CCL_ERROR_UNSUPPORTED_OCL.
 *
 * Returns: the size in bytes, or 0 on error
 */
size_t
ccl_symbol_get_size (CCLSymbol *symbol, CCLDevice *device, GError **err)
{
  g_autoptr (CCLProgram) program = begin (symbol, &device, err);
  CCLVariableInfo info;

  if (program == NULL)
    return 0;
  if (symbol->listed_size > 0 && device == ccl_program_get_device (program, 0, NULL))
    return symbol->listed_size;
  return get_info (symbol, program, device, &info, err) && check_size (symbol, &info, err)
             ? info.size
             : 0;
}

/**
 * ccl_symbol_get_address:
 * @symbol: a symbol
 * @device: (nullable): a device of the program, or %NULL for its first
 * @err: return location for an error
 *
 * Gives the address that kernels see for a variable.
 *
 * Returns: the address on @device, or 0 on error
 */
guint64
ccl_symbol_get_address (CCLSymbol *symbol, CCLDevice *device, GError **err)
{
  g_autoptr (CCLProgram) program = begin (symbol, &device, err);
  CCLVariableInfo info;

  return program != NULL && get_info (symbol, program, device, &info, err)
                 && check_shared (symbol, device, &info, TRUE, err)
             ? info.address
             : 0;
}

static gboolean
transfer (CCLSymbol *self, CCLQueue *queue, CCLAccess access, size_t offset, void *data,
          size_t size, GError **err)
{
  CCLDevice *device = ccl_queue_get_device (queue, err);
  g_autoptr (CCLProgram) program = device != NULL ? begin (self, &device, err) : NULL;
  gboolean writing = access == CCL_ACCESS_WRITE;
  CCLVariableInfo info;

  if (program == NULL || !get_info (self, program, device, &info, err)
      || !check_shared (self, device, &info, FALSE, err) || !check_size (self, &info, err))
    return FALSE;

  if (writing && info.is_constant)
    return ccl_check_status (CL_INVALID_OPERATION, err,
                             _ ("Cannot write variable '%s': it is constant"), self->name);

  cl_int status = offset <= info.size && size <= info.size - offset && (data != NULL || size == 0)
                      ? CL_SUCCESS
                      : CL_INVALID_VALUE;

  if (status == CL_SUCCESS && size > 0)
    {
      if (self->has_accessor)
        return run_accessor (self, program, queue, access, offset, data, size, err);

      g_auto (CCLCommand) command = ccl_command_new (queue, NULL, NULL);
      MemcpyFunc copy = (MemcpyFunc) find_function (device, "clEnqueueMemcpyINTEL");
      void *at = GSIZE_TO_POINTER (info.address + offset);

      if (!ccl_command_begin (&command, err))
        return FALSE;

      status = copy != NULL ? copy (ccl_handle (queue), CL_TRUE, writing ? at : data,
                                    writing ? data : at, size, CCL_COMMAND_EVENTS (&command))
                            : CL_INVALID_OPERATION;
      command.n_bytes = size;
      command.blocks = true;
      if (status == CL_SUCCESS)
        ccl_command_submitted (&command);
    }

  return ccl_check_status (
      status, err,
      writing ? _ ("Cannot write %zu bytes at offset %zu of variable '%s', which has %zu")
              : _ ("Cannot read %zu bytes at offset %zu of variable '%s', which has %zu"),
      size, offset, self->name, (size_t) info.size);
}

/**
 * ccl_symbol_read: (skip)
 * @symbol: a symbol
 * @queue: a queue
 * @offset: where to start, in bytes
 * @data: where to put the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Reads a part of a variable on the device of @queue, and returns when the bytes have arrived. On
 * an in-order queue, that is after all earlier commands. A part that goes past the end fails with
 * `CL_INVALID_VALUE`.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_symbol_read (CCLSymbol *symbol, CCLQueue *queue, size_t offset, void *data, size_t size,
                 GError **err)
{
  return transfer (symbol, queue, CCL_ACCESS_READ, offset, data, size, err);
}

/**
 * ccl_symbol_write:
 * @symbol: a symbol
 * @queue: a queue
 * @offset: where to start, in bytes
 * @data: (array length=size) (element-type guint8): the bytes
 * @size: the size in bytes
 * @err: return location for an error
 *
 * Writes a part of a variable, as ccl_symbol_read() reads one. A `constant` fails with
 * `CL_INVALID_OPERATION`.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_symbol_write (CCLSymbol *symbol, CCLQueue *queue, size_t offset, const void *data, size_t size,
                  GError **err)
{
  return transfer (symbol, queue, CCL_ACCESS_WRITE, offset, (void *) data, size, err);
}

/**
 * ccl_symbol_read_bytes:
 * @symbol: a symbol
 * @queue: a queue
 * @err: return location for an error
 *
 * Reads all of a variable, as ccl_symbol_read() does.
 *
 * Returns: (transfer full): its value, or %NULL on error
 */
GBytes *
ccl_symbol_read_bytes (CCLSymbol *symbol, CCLQueue *queue, GError **err)
{
  CCLDevice *device = ccl_queue_get_device (queue, err);
  size_t size = device != NULL ? ccl_symbol_get_size (symbol, device, err) : 0;
  g_autofree gpointer data = size > 0 ? ccl_allocate_to_read (size, err) : NULL;

  if (data == NULL || !ccl_symbol_read (symbol, queue, 0, data, size, err))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

/**
 * ccl_symbol_write_bytes:
 * @symbol: a symbol
 * @queue: a queue
 * @bytes: the bytes
 * @err: return location for an error
 *
 * Writes the start of a variable, as ccl_symbol_write() does.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_symbol_write_bytes (CCLSymbol *symbol, CCLQueue *queue, GBytes *bytes, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (bytes != NULL, FALSE);

  return ccl_symbol_write (symbol, queue, 0, g_bytes_get_data (bytes, NULL),
                           g_bytes_get_size (bytes), err);
}
