/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "device/ccl-context-private.h"

#include "device/ccl-dev-container-private.h"

/**
 * CCLContext:
 *
 * A `cl_context`: devices of one platform that share memory objects and programs.
 *
 * Most programs need not make one: ccl_queue_new_default() makes a queue with a context of its own,
 * which ccl_queue_get_context() gives.
 *
 * | To get a context | Call |
 * |---|---|
 * | Of devices that you choose | ccl_device_new_matching(), then ccl_context_new_for_devices() |
 * | Of a platform's devices of one type | ccl_context_new_from_type() |
 * | With properties or a callback | ccl_context_new_from_devices_full() |
 * | For a `cl_context` that other code made | ccl_context_new_wrap() |
 *
 * The other constructors come from cf4ocl, and remain supported.
 *
 * A context keeps a reference to its platform and to each of its devices, starting with the first
 * call that needs the platform's version.
 */

struct ccl_context
{
  CCLDevContainer parent;

  CCLPlatform *platform; /* atomic */

  /* A CCLHandleRef for each device that the context was made from. NULL unless the driver lists a
   * parent in place of a sub-device. */
  GPtrArray *actual_devices;
};

typedef CCLDevContainerClass CCLContextClass;

G_DEFINE_FINAL_TYPE (CCLContext, ccl_context, CCL_TYPE_DEV_CONTAINER)

CCL_DEFINE_HANDLE_FUNCS (Context)

static const CCLWrapperInfo *
list_devices (CCLWrapper *self, GError **err)
{
  return ccl_context_get_info (self, CL_CONTEXT_DEVICES, err);
}

static void
ccl_context_finalize (GObject *object)
{
  CCLContext *self = (CCLContext *) object;

  ccl_wrapper_release (self);
  g_clear_pointer (&self->actual_devices, g_ptr_array_unref);
  g_clear_object (&self->platform);

  G_OBJECT_CLASS (ccl_context_parent_class)->finalize (object);
}

static void
ccl_context_class_init (CCLContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ccl_context_finalize;
  klass->parent.kind = CCL_CONTEXT;
  klass->parent.name = "Context";
  klass->parent.retain = retain_handle;
  klass->parent.release = release_handle;
  klass->list_devices = list_devices;
}

static void
ccl_context_init (CCLContext *self G_GNUC_UNUSED)
{
}

/**
 * ccl_context_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the context
 */
CCLContext *
ccl_context_new_wrap (cl_context handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_CONTEXT, handle);
}

/**
 * ccl_context_destroy: (skip)
 * @ctx: (transfer full) (nullable): a context
 *
 * Drops a reference to @ctx. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_context_destroy (CCLContext *ctx)
{
  ccl_wrapper_drop (ctx);
}

/* Records the devices if the driver lists others: PoCL lists the parent of sub-devices. */
static void
remember_actual_devices (CCLContext *self, cl_uint n_devices, CCLDevice *const *devices)
{
  cl_uint n_listed;
  const cl_device_id *listed = ccl_dev_container_list (self, &n_listed, NULL);
  gboolean all_listed = TRUE;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      cl_uint index = ccl_device_find (devices[i], listed, n_listed);

      all_listed &= index == n_listed || listed[index] == ccl_handle (devices[i]);
    }
  if (all_listed)
    return;

  self->actual_devices = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_handle_ref_free);
  for (cl_uint i = 0; i < n_devices; i++)
    g_ptr_array_add (self->actual_devices, ccl_handle_ref_new (CCL_WRAPPER (devices[i])));
}

GPtrArray *
ccl_context_dup_members (CCLContext *ctx, GError **err)
{
  CCLDevice *const *listed = ccl_context_get_all_devices (ctx, err);
  if (listed == NULL)
    return NULL;

  const GPtrArray *actual = ctx->actual_devices;
  guint count = actual != NULL ? actual->len : ccl_context_get_num_devices (ctx, NULL);
  GPtrArray *members = g_ptr_array_new_full (count, g_object_unref);

  for (guint i = 0; i < count; i++)
    {
      gpointer handle =
          actual != NULL ? ccl_handle_ref_get (actual->pdata[i]) : ccl_handle (listed[i]);

      g_ptr_array_add (members, ccl_wrapper_obtain (CCL_TYPE_DEVICE, handle));
    }
  return members;
}

/**
 * ccl_context_new_from_devices_full: (skip)
 * @props: (nullable): properties ended by 0, or %NULL for the first device's platform alone
 * @n_devices: the number of devices
 * @devices: (array length=n_devices): the devices
 * @callback: (nullable): receives the driver's reports
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Makes a context of exactly @devices, as `clCreateContext()` does.
 *
 * Without properties or a callback, prefer ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
CCLContext *
ccl_context_new_from_devices_full (const cl_context_properties *props, cl_uint n_devices,
                                   CCLDevice *const *devices, ccl_context_callback callback,
                                   void *data, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (n_devices > 0 && devices != NULL && devices[0] != NULL, NULL);

  cl_platform_id platform =
      ccl_device_get_info_scalar (devices[0], CL_DEVICE_PLATFORM, cl_platform_id, err);
  if (platform == NULL)
    return NULL;

  /* Check here: a driver would use another driver's device handle as if it were its own. */
  cl_int status = CL_SUCCESS;
  for (cl_uint i = 1; i < n_devices; i++)
    if (devices[i] == NULL
        || ccl_device_get_info_scalar (devices[i], CL_DEVICE_PLATFORM, cl_platform_id, err)
               != platform)
      status = CL_INVALID_DEVICE;
  if (!ccl_check_status (status, err,
                         _ ("Cannot create a context: its devices are not all of one platform")))
    return NULL;

  /* OpenCL requires this error, but NVIDIA's driver does not report it. */
  if (!ccl_check_status (callback == NULL && data != NULL ? CL_INVALID_VALUE : CL_SUCCESS, err,
                         _ ("Cannot create a context: there is data, but no callback")))
    return NULL;

  const cl_context_properties defaults[] = { CL_CONTEXT_PLATFORM, (cl_context_properties) platform,
                                             0 };
  g_autofree cl_device_id *handles = ccl_handles (devices, n_devices);
  cl_context handle = CCL_CREATE (&status, clCreateContext, props != NULL ? props : defaults,
                                  n_devices, handles, callback, data);

  if (!ccl_check_status (status, err, _ ("Cannot create a context on device '%s'"),
                         ccl_device_get_info_array (devices[0], CL_DEVICE_NAME, char, NULL)))
    return NULL;

  CCLContext *self = ccl_context_new_wrap (handle);
  remember_actual_devices (self, n_devices, devices);
  return self;
}

/**
 * ccl_context_new_for_devices:
 * @devices: (array length=n_devices): devices of one platform
 * @n_devices: their number
 * @err: return location for an error
 *
 * Makes a context of exactly @devices. Get them from ccl_device_new_matching() or
 * ccl_devsel_devices_new(). An empty list fails with %CCL_ERROR_DEVICE_NOT_FOUND.
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
CCLContext *
ccl_context_new_for_devices (CCLDevice *const *devices, guint n_devices, GError **err)
{
  if (n_devices > 0 && devices != NULL && devices[0] != NULL)
    return ccl_context_new_from_devices (n_devices, devices, err);

  ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND, _ ("Cannot create a context without a device"));
  return NULL;
}

/**
 * ccl_context_new_from_filters_full: (skip)
 * @props: (nullable): properties ended by 0, or %NULL for the first device's platform alone
 * @filters: the address of a filter set
 * @callback: (nullable): receives the driver's reports
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Makes a context of every device that passes @filters, which it consumes. Add
 * ccl_devsel_dep_platform() if they may be of several platforms.
 *
 * In new code, prefer to choose from ccl_devsel_devices_new() and call
 * ccl_context_new_from_devices_full().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
CCLContext *
ccl_context_new_from_filters_full (const cl_context_properties *props, CCLDevSelFilters *filters,
                                   ccl_context_callback callback, void *data, GError **err)
{
  g_autoptr (GPtrArray) devices = ccl_devsel_select (filters, err);
  if (devices == NULL)
    return NULL;

  if (devices->len == 0)
    {
      ccl_set_error (
          err, CCL_ERROR_DEVICE_NOT_FOUND,
          _ ("No device found for a context: no platform has one that passes the filters"));
      ccl_devsel_append_failures (err);
      return NULL;
    }
  return ccl_context_new_from_devices_full (props, devices->len, (CCLDevice **) devices->pdata,
                                            callback, data, err);
}

/**
 * ccl_context_new_from_filter: (skip)
 * @kind: whether @filter is a #ccl_devsel_indep or a #ccl_devsel_dep
 * @filter: (nullable): the filter, or %NULL to pass all devices
 * @data: (nullable): data for @filter
 * @err: return location for an error
 *
 * Makes a context of the devices that pass @filter and are on the same platform as the first of
 * them.
 *
 * In new code, prefer to choose from ccl_devsel_devices_new() and call
 * ccl_context_new_for_devices().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
CCLContext *
ccl_context_new_from_filter (CCLDevSelFilterType kind, void *filter, void *data, GError **err)
{
  CCLDevSelFilters filters = NULL;

  if (ccl_failed (err))
    return NULL;

  if (filter != NULL && kind == CCL_DEVSEL_INDEP)
    ccl_devsel_add_indep_filter (&filters, (ccl_devsel_indep) filter, data);
  else if (filter != NULL && kind == CCL_DEVSEL_DEP)
    ccl_devsel_add_dep_filter (&filters, (ccl_devsel_dep) filter, data);
  else if (filter != NULL)
    {
      ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot create a context: %d is not a kind of filter"),
                     kind);
      return NULL;
    }

  ccl_devsel_add_dep_filter (&filters, ccl_devsel_dep_platform, NULL);
  return ccl_context_new_from_filters (&filters, err);
}

/**
 * ccl_context_get_platform:
 * @ctx: a context
 * @err: return location for an error
 *
 * Gives the platform of @ctx.
 *
 * Returns: (transfer none): the platform, or %NULL on error
 */
CCLPlatform *
ccl_context_get_platform (CCLContext *ctx, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);

  CCLPlatform *platform = g_atomic_pointer_get (&ctx->platform);
  if (platform != NULL)
    return platform;

  CCLDevice *device = ccl_context_get_device (ctx, 0, err);
  platform = device != NULL ? ccl_platform_new_from_device (device, err) : NULL;
  return platform != NULL ? ccl_publish (&ctx->platform, platform, g_object_unref) : NULL;
}

/**
 * ccl_context_get_opencl_version:
 * @ctx: a context
 * @err: return location for an error
 *
 * Gives the OpenCL version of the platform of @ctx.
 *
 * Returns: the version, such as 120 for 1.2, or 0 on error
 */
cl_uint
ccl_context_get_opencl_version (CCLContext *ctx, GError **err)
{
  CCLPlatform *platform = ccl_context_get_platform (ctx, err);

  return platform != NULL ? ccl_platform_get_opencl_version (platform, err) : 0;
}

cl_uint
ccl_get_opencl_version (gpointer object, GError **err)
{
  if (ccl_failed (err))
    return 0;
  g_return_val_if_fail (CCL_IS_WRAPPER (object), 0);

  if (ccl_is_kind (object, CCL_CONTEXT))
    return ccl_context_get_opencl_version (object, err);

  cl_context handle = ccl_wrapper_get_context (object, err);
  if (handle == NULL)
    return 0;

  g_autoptr (CCLContext) ctx = ccl_wrapper_obtain (CCL_TYPE_CONTEXT, handle);
  return ccl_context_get_opencl_version (ctx, err);
}

/**
 * ccl_context_get_supported_image_formats: (skip)
 * @ctx: a context
 * @flags: `CL_MEM_*` flags
 * @image_type: a `CL_MEM_OBJECT_IMAGE*` constant
 * @n_out: (out): the number of elements
 * @err: return location for an error
 *
 * Lists the formats that images of a type can have. If there are none, it fails with
 * %CCL_ERROR_OTHER.
 *
 * Returns: (transfer none) (array length=n_out): the formats, valid as long as @ctx, or %NULL on
 *   error
 */
const cl_image_format *
ccl_context_get_supported_image_formats (CCLContext *ctx, cl_mem_flags flags,
                                         cl_mem_object_type image_type, cl_uint *n_out,
                                         GError **err)
{
  if (n_out != NULL)
    *n_out = 0;
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_CONTEXT (ctx), NULL);
  g_return_val_if_fail (n_out != NULL, NULL);

  if (!ccl_check_handle (ccl_handle (ctx), err))
    return NULL;

  cl_uint count = 0;
  cl_int status = clGetSupportedImageFormats (ccl_handle (ctx), flags, image_type, 0, NULL, &count);
  g_autofree cl_image_format *formats = g_new0 (cl_image_format, count);

  if (status == CL_SUCCESS && count == 0)
    {
      ccl_set_error (err, CCL_ERROR_OTHER,
                     _ ("The context supports no format for images of type 0x%X"), image_type);
      return NULL;
    }
  if (status == CL_SUCCESS)
    status = clGetSupportedImageFormats (ccl_handle (ctx), flags, image_type, count, formats, NULL);
  if (!ccl_check_status (status, err, _ ("Cannot list the formats for images of type 0x%X"),
                         image_type))
    return NULL;

  *n_out = count;
  return ccl_info_keep (CCL_WRAPPER (ctx), formats, count * sizeof *formats)->value;
}

/**
 * ccl_context_get_device:
 * @ctx: a context
 * @index: a position, from 0
 * @err: return location for an error
 *
 * Gives one device of @ctx.
 *
 * Returns: (transfer none): the device, or %NULL on error
 */
CCLDevice *
ccl_context_get_device (CCLContext *ctx, cl_uint index, GError **err)
{
  return ccl_dev_container_get_device (ctx, index, err);
}

/**
 * ccl_context_get_num_devices:
 * @ctx: a context
 * @err: return location for an error
 *
 * Counts the devices of @ctx.
 *
 * Returns: their number, or 0 on error
 */
cl_uint
ccl_context_get_num_devices (CCLContext *ctx, GError **err)
{
  return ccl_dev_container_get_num_devices (ctx, err);
}

/**
 * ccl_context_get_all_devices: (skip)
 * @ctx: a context
 * @err: return location for an error
 *
 * Lists the devices of @ctx, in the driver's order.
 *
 * Returns: (transfer none): an array with no terminator, valid as long as @ctx, or %NULL on error
 */
CCLDevice *const *
ccl_context_get_all_devices (CCLContext *ctx, GError **err)
{
  return ccl_dev_container_get_all_devices (ctx, err);
}

/**
 * ccl_context_new_from_type:
 * @platform: a platform
 * @type: `CL_DEVICE_TYPE_*` bits
 * @err: return location for an error
 *
 * Makes a context of the devices of @platform that are of @type, as `clCreateContextFromType()`
 * does. If there are none, it fails with %CCL_ERROR_DEVICE_NOT_FOUND. To give properties or a
 * callback, use ccl_context_new_from_devices_full().
 *
 * Returns: (transfer full): the context, or %NULL on error
 */
CCLContext *
ccl_context_new_from_type (CCLPlatform *platform, cl_device_type type, GError **err)
{
  if (ccl_platform_get_num_devices (platform, err) == 0)
    return NULL;

  /* Some drivers make a context even when they report that it has no device. */
  cl_uint count = 0;
  cl_int status = clGetDeviceIDs (ccl_handle (platform), type, 0, NULL, &count);
  const char *name = ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, NULL);

  if (status == CL_DEVICE_NOT_FOUND || (status == CL_SUCCESS && count == 0)
      || (status == CL_INVALID_DEVICE_TYPE && type == CL_DEVICE_TYPE_CUSTOM))
    {
      ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND,
                     _ ("No device found for a context: platform '%s' has none of type 0x%X"), name,
                     (guint) type);
      return NULL;
    }

  const cl_context_properties props[] = { CL_CONTEXT_PLATFORM,
                                          (cl_context_properties) ccl_handle (platform), 0 };
  cl_context handle = status == CL_SUCCESS
                          ? CCL_CREATE (&status, clCreateContextFromType, props, type, NULL, NULL)
                          : NULL;

  if (!ccl_check_status (status, err,
                         _ ("Cannot create a context of the devices of type 0x%X on platform '%s'"),
                         (guint) type, name))
    return NULL;

  return ccl_context_new_wrap (handle);
}

/**
 * ccl_context_set_destructor_callback: (skip)
 * @ctx: a context
 * @callback: the function
 * @data: (nullable): data for @callback
 * @err: return location for an error
 *
 * Has @callback run when the driver frees @ctx, which may be after its wrapper is gone. Callbacks
 * run latest first. Needs OpenCL 3.0.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_context_set_destructor_callback (CCLContext *ctx, CCLContextDestructorFunc callback, void *data,
                                     GError **err)
{
  if (!ccl_check_version (ccl_context_get_opencl_version (ctx, err), 300,
                          N_ ("a context's destructor callback"), err))
    return FALSE;
  g_return_val_if_fail (callback != NULL, FALSE);

  cl_int status = clSetContextDestructorCallback (ccl_handle (ctx), callback, data);
  return ccl_check_status (status, err, _ ("Cannot set a context's destructor callback"));
}
