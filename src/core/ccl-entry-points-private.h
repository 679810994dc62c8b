/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The OpenCL functions that are newer than 1.2. A program that imports one does not start with an
 * older ICD loader, so they are looked up at run time.
 *
 * Call them by their usual names, after ccl_check_version() or ccl_can_use_version() has passed for
 * the version that brought them. To use another, add a row and a macro below. */

#pragma once

#include <glib-object.h>

#include "core/ccl-opencl-private.h"

/* How the parameters of every enqueue function end. */
#define CCL_EVENT_PARAMS cl_uint, const cl_event *, cl_event *

/* The columns: the version that brought it, its result, its name and its parameters. */
/* clang-format off */
#define CCL_ENTRY_POINTS(X)                                                                        \
  X (200, cl_command_queue, clCreateCommandQueueWithProperties,                                    \
     cl_context, cl_device_id, const cl_queue_properties *, cl_int *)                              \
  X (200, cl_mem, clCreatePipe,                                                                    \
     cl_context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties *, cl_int *)             \
  X (200, cl_sampler, clCreateSamplerWithProperties,                                               \
     cl_context, const cl_sampler_properties *, cl_int *)                                          \
  X (200, cl_int, clEnqueueSVMFree,                                                                \
     cl_command_queue, cl_uint, void **,                                                           \
     void (CL_CALLBACK *) (cl_command_queue, cl_uint, void **, void *), void *, CCL_EVENT_PARAMS)  \
  X (200, cl_int, clEnqueueSVMMap,                                                                 \
     cl_command_queue, cl_bool, cl_map_flags, void *, size_t, CCL_EVENT_PARAMS)                    \
  X (200, cl_int, clEnqueueSVMMemFill,                                                             \
     cl_command_queue, void *, const void *, size_t, size_t, CCL_EVENT_PARAMS)                     \
  X (200, cl_int, clEnqueueSVMMemcpy,                                                              \
     cl_command_queue, cl_bool, void *, const void *, size_t, CCL_EVENT_PARAMS)                    \
  X (200, cl_int, clEnqueueSVMUnmap, cl_command_queue, void *, CCL_EVENT_PARAMS)                   \
  X (200, cl_int, clGetPipeInfo, cl_mem, cl_uint, size_t, void *, size_t *)                        \
  X (200, void *, clSVMAlloc, cl_context, cl_svm_mem_flags, size_t, cl_uint)                       \
  X (200, void, clSVMFree, cl_context, void *)                                                     \
  X (200, cl_int, clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *)                      \
  X (200, cl_int, clSetKernelExecInfo, cl_kernel, cl_uint, size_t, const void *)                   \
  X (210, cl_kernel, clCloneKernel, cl_kernel, cl_int *)                                           \
  X (210, cl_program, clCreateProgramWithIL, cl_context, const void *, size_t, cl_int *)           \
  X (210, cl_int, clEnqueueSVMMigrateMem,                                                          \
     cl_command_queue, cl_uint, const void **, const size_t *, cl_mem_migration_flags,             \
     CCL_EVENT_PARAMS)                                                                             \
  X (210, cl_int, clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *)                   \
  X (210, cl_int, clGetHostTimer, cl_device_id, cl_ulong *)                                        \
  X (210, cl_int, clGetKernelSubGroupInfo,                                                         \
     cl_kernel, cl_device_id, cl_uint, size_t, const void *, size_t, void *, size_t *)             \
  X (210, cl_int, clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, cl_command_queue)      \
  X (300, cl_mem, clCreateBufferWithProperties,                                                    \
     cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *, cl_int *)                \
  X (300, cl_mem, clCreateImageWithProperties,                                                     \
     cl_context, const cl_mem_properties *, cl_mem_flags, const cl_image_format *,                 \
     const cl_image_desc *, void *, cl_int *)                                                      \
  X (300, cl_int, clSetContextDestructorCallback,                                                  \
     cl_context, void (CL_CALLBACK *) (cl_context, void *), void *)
/* clang-format on */

/* A function that the ICD loader lacks is NULL. */
typedef struct
{
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration. */
#define CCL_MEMBER(since, Result, name, ...) Result (CL_API_CALL *name) (__VA_ARGS__);
  CCL_ENTRY_POINTS (CCL_MEMBER)
#undef CCL_MEMBER
} CCLEntryPoints;

const CCLEntryPoints *ccl_get_entry_points (void);

/* Names a function that OpenCL @version brought and the ICD loader lacks, or gives NULL. Versions
 * are written as 210 for 2.1. */
const char *ccl_find_missing_entry_point (cl_uint version);

/* Whether the functions that OpenCL @needed brought can be called on a driver of @version. */
static inline gboolean
ccl_can_use_version (cl_uint version, cl_uint needed)
{
  return version >= needed && (needed <= 120 || ccl_find_missing_entry_point (needed) == NULL);
}

#define clCreateCommandQueueWithProperties(...)                                                    \
  (ccl_get_entry_points ()->clCreateCommandQueueWithProperties) (__VA_ARGS__)
#define clCreatePipe(...) (ccl_get_entry_points ()->clCreatePipe) (__VA_ARGS__)
#define clCreateSamplerWithProperties(...)                                                         \
  (ccl_get_entry_points ()->clCreateSamplerWithProperties) (__VA_ARGS__)
#define clEnqueueSVMFree(...) (ccl_get_entry_points ()->clEnqueueSVMFree) (__VA_ARGS__)
#define clEnqueueSVMMap(...) (ccl_get_entry_points ()->clEnqueueSVMMap) (__VA_ARGS__)
#define clEnqueueSVMMemFill(...) (ccl_get_entry_points ()->clEnqueueSVMMemFill) (__VA_ARGS__)
#define clEnqueueSVMMemcpy(...) (ccl_get_entry_points ()->clEnqueueSVMMemcpy) (__VA_ARGS__)
#define clEnqueueSVMUnmap(...) (ccl_get_entry_points ()->clEnqueueSVMUnmap) (__VA_ARGS__)
#define clGetPipeInfo(...) (ccl_get_entry_points ()->clGetPipeInfo) (__VA_ARGS__)
#define clSVMAlloc(...) (ccl_get_entry_points ()->clSVMAlloc) (__VA_ARGS__)
#define clSVMFree(...) (ccl_get_entry_points ()->clSVMFree) (__VA_ARGS__)
#define clSetKernelArgSVMPointer(...)                                                              \
  (ccl_get_entry_points ()->clSetKernelArgSVMPointer) (__VA_ARGS__)
#define clSetKernelExecInfo(...) (ccl_get_entry_points ()->clSetKernelExecInfo) (__VA_ARGS__)
#define clCloneKernel(...) (ccl_get_entry_points ()->clCloneKernel) (__VA_ARGS__)
#define clCreateProgramWithIL(...) (ccl_get_entry_points ()->clCreateProgramWithIL) (__VA_ARGS__)
#define clEnqueueSVMMigrateMem(...) (ccl_get_entry_points ()->clEnqueueSVMMigrateMem) (__VA_ARGS__)
#define clGetDeviceAndHostTimer(...)                                                               \
  (ccl_get_entry_points ()->clGetDeviceAndHostTimer) (__VA_ARGS__)
#define clGetHostTimer(...) (ccl_get_entry_points ()->clGetHostTimer) (__VA_ARGS__)
#define clGetKernelSubGroupInfo(...)                                                               \
  (ccl_get_entry_points ()->clGetKernelSubGroupInfo) (__VA_ARGS__)
#define clSetDefaultDeviceCommandQueue(...)                                                        \
  (ccl_get_entry_points ()->clSetDefaultDeviceCommandQueue) (__VA_ARGS__)
#define clCreateBufferWithProperties(...)                                                          \
  (ccl_get_entry_points ()->clCreateBufferWithProperties) (__VA_ARGS__)
#define clCreateImageWithProperties(...)                                                           \
  (ccl_get_entry_points ()->clCreateImageWithProperties) (__VA_ARGS__)
#define clSetContextDestructorCallback(...)                                                        \
  (ccl_get_entry_points ()->clSetContextDestructorCallback) (__VA_ARGS__)
