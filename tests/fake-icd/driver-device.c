/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The fake driver's platforms, devices and contexts. */

#include "driver.h"

#define NUMBER(since, name, T, value)                                                              \
  {                                                                                                \
    since, CL_DEVICE_##name, sizeof (T), value                                                     \
  }

static const struct
{
  cl_uint since, param;
  size_t size;
  cl_ulong value;
} numbers[] = {
  NUMBER (100, ADDRESS_BITS, cl_uint, 64),
  NUMBER (100, AVAILABLE, cl_bool, CL_TRUE),
  NUMBER (100, COMPILER_AVAILABLE, cl_bool, CL_TRUE),
  NUMBER (100, EXECUTION_CAPABILITIES, cl_bitfield, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
  NUMBER (100, GLOBAL_MEM_SIZE, cl_ulong, 1 << 30),
  NUMBER (100, IMAGE_SUPPORT, cl_bool, CL_TRUE),
  NUMBER (100, LOCAL_MEM_SIZE, cl_ulong, 1 << 15),
  NUMBER (100, MAX_CLOCK_FREQUENCY, cl_uint, 1000),
  NUMBER (100, MAX_COMPUTE_UNITS, cl_uint, 2),
  NUMBER (100, MAX_MEM_ALLOC_SIZE, cl_ulong, 1 << 28),
  NUMBER (100, MAX_WORK_GROUP_SIZE, size_t, 16),
  NUMBER (100, MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
  NUMBER (100, MEM_BASE_ADDR_ALIGN, cl_uint, 32),
  NUMBER (100, QUEUE_PROPERTIES, cl_bitfield,
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
  NUMBER (110, HOST_UNIFIED_MEMORY, cl_bool, CL_FALSE),
  NUMBER (120, LINKER_AVAILABLE, cl_bool, CL_TRUE),
  NUMBER (120, PARTITION_MAX_SUB_DEVICES, cl_uint, 2),
  NUMBER (200, MAX_GLOBAL_VARIABLE_SIZE, size_t, 1 << 16),
  NUMBER (200, MAX_ON_DEVICE_QUEUES, cl_uint, 1),
  NUMBER (200, MAX_PIPE_ARGS, cl_uint, 16),
  NUMBER (200, SVM_CAPABILITIES, cl_bitfield,
          CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER
              | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS),
  NUMBER (210, MAX_NUM_SUB_GROUPS, cl_uint, 4),
  NUMBER (300, DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield,
          CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT),
  NUMBER (300, PIPE_SUPPORT, cl_bool, CL_TRUE),
};

static void
answer_version (Object *self, cl_uint param, const char *prefix)
{
  g_autofree char *text =
      g_strdup_printf ("%s %u.%u fake", prefix, self->version / 100, self->version / 10 % 10);

  fake_answer_text (self, param, text);
}

cl_platform_id
fake_add_platform (const char *name, cl_uint version)
{
  Object *self = object_new (PLATFORM, NULL);

  self->version = version;
  self->permanent = TRUE;
  self->devices = g_ptr_array_new ();
  fake_answer_text (self, CL_PLATFORM_NAME, name);
  fake_answer_text (self, CL_PLATFORM_VENDOR, "Coracle");
  fake_answer_text (self, CL_PLATFORM_PROFILE, "FULL_PROFILE");
  fake_answer_text (self, CL_PLATFORM_EXTENSIONS, "");
  answer_version (self, CL_PLATFORM_VERSION, "OpenCL");
  if (version >= 210)
    fake_answer_value (self, CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 1);
  return (cl_platform_id) self;
}

static Object *
device_new (Object *platform, const char *name, cl_device_type type)
{
  Object *self = object_new (DEVICE, platform);

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (self->version >= numbers[i].since)
      fake_answer (self, numbers[i].param,
                   numbers[i].size == sizeof (cl_uint)
                       ? (const void *) &(cl_uint){ numbers[i].value }
                       : &numbers[i].value,
                   numbers[i].size);

  fake_answer_value (self, CL_DEVICE_PLATFORM, gpointer, platform);
  fake_answer_value (self, CL_DEVICE_TYPE, cl_device_type, type);
  fake_answer_value (self, CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t[3], 16, 16, 16);
  fake_answer_text (self, CL_DEVICE_NAME, name);
  fake_answer_text (self, CL_DEVICE_VENDOR, "Coracle");
  fake_answer_text (self, CL_DEVICE_EXTENSIONS, "");
  fake_answer_text (self, CL_DRIVER_VERSION, "1.0");
  fake_answer_text (self, CL_PROGRAM_BUILD_LOG, "");
  answer_version (self, CL_DEVICE_VERSION, "OpenCL");
  if (self->version >= 110)
    answer_version (self, CL_DEVICE_OPENCL_C_VERSION, "OpenCL C");
  if (self->version >= 120)
    fake_answer_text (self, CL_DEVICE_BUILT_IN_KERNELS, "add");
  if (self->version >= 210)
    fake_answer_text (self, CL_DEVICE_IL_VERSION, "SPIR-V_1.2");
  return self;
}

cl_device_id
fake_add_device (cl_platform_id platform, const char *name, cl_device_type type)
{
  Object *self = device_new ((Object *) platform, name, type);

  self->permanent = TRUE;
  g_ptr_array_add (self->parent->devices, self);
  return (cl_device_id) self;
}

void
fake_set_quirks (cl_device_id device, FakeQuirks quirks)
{
  object_check (device, DEVICE)->quirks = quirks;
}

cl_int
clGetPlatformIDs (cl_uint room, cl_platform_id *out, cl_uint *n_out)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);
  g_autoptr (GPtrArray) found = g_ptr_array_new ();

  if (enter (__func__, 100, NULL))
    return FAKE_FAULT;
  for (guint i = 0; i < all_objects ()->len; i++)
    if (((Object *) all_objects ()->pdata[i])->kind == PLATFORM)
      g_ptr_array_add (found, all_objects ()->pdata[i]);
  return found->len > 0 ? reply_list (found->pdata, found->len, sizeof *out, room, out, n_out)
                        : CL_PLATFORM_NOT_FOUND_KHR;
}

static GPtrArray *
list_devices (const Object *platform, cl_device_type type)
{
  GPtrArray *found = g_ptr_array_new ();

  for (guint i = 0; i < platform->devices->len; i++)
    if (*(const cl_device_type *) object_peek (platform->devices->pdata[i], CL_DEVICE_TYPE) & type)
      g_ptr_array_add (found, platform->devices->pdata[i]);
  return found;
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out,
                cl_uint *n_out)
{
  CALL (100, platform, PLATFORM);
  g_autoptr (GPtrArray) found = list_devices (self, type);

  return found->len > 0 ? reply_list (found->pdata, found->len, sizeof *out, room, out, n_out)
                        : CL_DEVICE_NOT_FOUND;
}

cl_int
clCreateSubDevices (cl_device_id device, const cl_device_partition_property *props, cl_uint room,
                    cl_device_id *out, cl_uint *n_out)
{
  CREATE_MANY (120, device, DEVICE);
  for (cl_uint i = 0; i < MIN (room, 2); i++)
    out[i] = (cl_device_id) device_new (self->parent, "Part", CL_DEVICE_TYPE_CPU);
  if (n_out != NULL)
    *n_out = 2;
  return CL_SUCCESS;
}

cl_int
clGetHostTimer (cl_device_id device, cl_ulong *host_out)
{
  CALL (210, device, DEVICE);
  *host_out = 1000;
  return CL_SUCCESS;
}

cl_int
clGetDeviceAndHostTimer (cl_device_id device, cl_ulong *device_out, cl_ulong *host_out)
{
  CALL (210, device, DEVICE);
  *device_out = 2000;
  *host_out = 1000;
  return CL_SUCCESS;
}

cl_int
clUnloadPlatformCompiler (cl_platform_id platform)
{
  CALL (120, platform, PLATFORM);
  return CL_SUCCESS;
}

void *
clGetExtensionFunctionAddressForPlatform (cl_platform_id platform, const char *name)
{
  BEGIN (120, platform, PLATFORM);
  return faulty ? NULL : find_extension (name);
}

void
set_devices (Object *self, guint n_devices, gconstpointer devices, cl_uint list_param,
             cl_uint count_param)
{
  self->devices = g_ptr_array_new ();
  for (guint i = 0; i < n_devices; i++)
    g_ptr_array_add (self->devices, object_check (((const gpointer *) devices)[i], DEVICE));
  fake_answer (self, list_param, devices, n_devices * sizeof (gpointer));
  if (self->kind != CONTEXT || self->version >= 110)
    fake_answer_value (self, count_param, cl_uint, n_devices);
}

static cl_context
context_new (Object *platform, guint n_devices, gconstpointer devices)
{
  Object *self = object_new (CONTEXT, platform);

  set_devices (self, n_devices, devices, CL_CONTEXT_DEVICES, CL_CONTEXT_NUM_DEVICES);
  return (cl_context) self;
}

cl_context
clCreateContext (const cl_context_properties *props, cl_uint n_devices, const cl_device_id *devices,
                 ccl_context_callback callback, void *data, cl_int *status_out)
{
  if (n_devices > 1 && (object_check (devices[0], DEVICE)->quirks & FAKE_ALONE_IN_CONTEXT))
    return NULL;

  CREATE (100, devices[0], DEVICE);
  return context_new (self->parent, n_devices, devices);
}

cl_context
clCreateContextFromType (const cl_context_properties *props, cl_device_type type,
                         ccl_context_callback callback, void *data, cl_int *status_out)
{
  CREATE (100, GSIZE_TO_POINTER (props[1]), PLATFORM);
  g_autoptr (GPtrArray) found = list_devices (self, type);

  return found->len > 0 ? context_new (self, found->len, found->pdata)
                        : conclude (status_out, CL_DEVICE_NOT_FOUND);
}

cl_int
clSetContextDestructorCallback (cl_context context, void (CL_CALLBACK *func) (cl_context, void *),
                                void *data)
{
  CALL (300, context, CONTEXT);
  g_array_append_vals (self->callbacks, &(Callback){ .on_destroy = (void *) func, .data = data },
                       1);
  return CL_SUCCESS;
}
