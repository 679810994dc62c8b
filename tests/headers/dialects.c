/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Only compiled, as C and as C++: a program for both dialects of cf4ocl at once. */

#ifdef GLIB_FIRST
#include <glib.h>
#endif

#include <cf4ocl2.h>
#include <cf4ocl2/ccl_kernel_wrapper.h>
#include <glib.h>

#if defined GLIB_LAST && GLIB_VERSION_MIN_REQUIRED != GLIB_VERSION_CUR_STABLE
#error "The headers pin GLib's version"
#endif

#if CL_DEVICE_TERMINATE_CAPABILITY_KHR != 0x2031
#error "A fallback value is stale"
#endif

/* Either form must give exactly a pointer to @T, or the initialisation warns. */
#define BOTH(macro, T, ...)                                                                        \
  do                                                                                               \
    {                                                                                              \
      T *element = macro (__VA_ARGS__, 0, T, err);                                                 \
      T *pointer = macro (__VA_ARGS__, 0, T *, err);                                               \
      total += sizeof macro (__VA_ARGS__, 0, T, err)[0] + (element == pointer);                    \
    }                                                                                              \
  while (0)

#define FAMILY(macro, ...)                                                                         \
  do                                                                                               \
    {                                                                                              \
      BOTH (macro##_array, char, __VA_ARGS__);                                                     \
      BOTH (macro##_array, size_t, __VA_ARGS__);                                                   \
      BOTH (macro##_array, cl_device_id, __VA_ARGS__);                                             \
      total += macro##_scalar (__VA_ARGS__, 0, cl_uint, err);                                      \
    }                                                                                              \
  while (0)

size_t ask (void *object, CCLErr **err);
void call (CCLProgram *program, CCLQueue *queue, CCLBuffer *buffer, CCLErr **err);

size_t
ask (void *object, CCLErr **err)
{
  size_t total = 0;

  FAMILY (ccl_context_get_info, object);
  FAMILY (ccl_device_get_info, object);
  FAMILY (ccl_event_get_info, object);
  FAMILY (ccl_event_get_profiling_info, object);
  FAMILY (ccl_image_get_info, object);
  FAMILY (ccl_kernel_get_info, object);
  FAMILY (ccl_kernel_get_arg_info, object, 0);
  FAMILY (ccl_kernel_get_workgroup_info, object, object);
  FAMILY (ccl_memobj_get_info, object);
  FAMILY (ccl_platform_get_info, object);
  FAMILY (ccl_program_get_info, object);
  FAMILY (ccl_program_get_build_info, object, object);
  FAMILY (ccl_queue_get_info, object);
  FAMILY (ccl_sampler_get_info, object);

  BOTH (ccl_device_get_info_array, const char, object);
  BOTH (ccl_device_get_info_array, unsigned char, object);
  BOTH (ccl_device_get_info_array, double, object);
  BOTH (ccl_device_get_info_array, cl_image_format, object);
  BOTH (ccl_device_get_info_array, cl_platform_id, object);
  BOTH (ccl_device_get_info_array, cl_mem, object);
  BOTH (ccl_device_get_info_array, void *, object);
  return total + strlen (ccl_platform_get_info_string (object, CL_PLATFORM_NAME, err));
}

void
call (CCLProgram *program, CCLQueue *queue, CCLBuffer *buffer, CCLErr **err)
{
  CCLImageDesc desc = CCL_IMAGE_DESC_BLANK;
  g_auto (CCLEventWaitList) wait = NULL;
  g_autoptr (CCLContext) gpu = ccl_context_new_gpu (err);
  cl_queue_properties props[] = { 0 };
  cl_uint index = MIN (g_random_int (), 1);
  const cl_int n = 1;

  CCL_UNUSED (desc);
  ccl_queue_unref (ccl_queue_new_full (gpu, NULL, props, err));
  ccl_context_unref (ccl_context_new_cpu (err));
  ccl_context_unref (ccl_context_new_accel (err));
  ccl_context_unref (ccl_context_new_any (err));
  ccl_context_unref (ccl_context_new_from_menu (err));
  ccl_context_unref (ccl_context_new_from_device_index (&index, err));
  ccl_context_unref (ccl_context_new_from_indep_filter (NULL, NULL, err));
  ccl_ewl (&wait,
           ccl_program_enqueue_kernel (program, "k", queue, 1, NULL, NULL, NULL, NULL, err, buffer,
                                       ccl_arg_priv (n, cl_int), ccl_arg_local (n + 1, cl_int),
                                       ccl_arg_skip, NULL),
           NULL);
  clWaitForEvents (ccl_event_wait_list_get_num_events (&wait),
                   ccl_event_wait_list_get_clevents (&wait));
  ccl_buffer_enqueue_unmap (buffer, queue, NULL, &wait, err);
  ccl_memobj_ref (buffer);
  g_printf ("%s\n", getenv ("HOME"));
  fflush (stdout);
}
