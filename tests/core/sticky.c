/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A call that finds an error does nothing, quietly, but consumes what it would have consumed.
 * Each is tried with live objects, and with the NULLs that earlier failures leave. */

#include "ccl-test-objects.h"

typedef struct
{
  CCLPlatform *platform;
  CCLDevice *device;
  CCLContext *ctx;
  CCLQueue *queue;
  CCLEvent *event;
  CCLBuffer *buffer;
  CCLImage *image;
  CCLProgram *program;
  CCLKernel *kernel;
} Objects;

static const size_t zero[3] = { 0, 0, 0 }, one[3] = { 1, 1, 1 };
static const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
static CCLEvent *gate;
static CCLEventWaitList list;

#define WAIT ccl_ewl (&list, gate, NULL)
#define ARG ccl_arg_local (1, cl_int)
#define STUCK(call)                                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_false (call);                                                                         \
    g_assert_null (list);                                                                          \
  }                                                                                                \
  G_STMT_END

static void
call_devices (const Objects *o, GError **err)
{
  CCLDevSelFilters filters = NULL;
  cl_uint n = 1, index = 0;
  cl_device_type all = CL_DEVICE_TYPE_ALL;
  int saved = begin_capture ();

  STUCK (ccl_platforms_new (err));
  STUCK (ccl_platform_new_from_device (o->device, err));
  STUCK (ccl_platform_get_opencl_version (o->platform, err));
  STUCK (ccl_platform_get_all_devices (o->platform, err));
  STUCK (ccl_platform_get_device (o->platform, 0, err));
  STUCK (ccl_platform_get_num_devices (o->platform, err));
  STUCK (ccl_device_get_opencl_version (o->device, err));
  STUCK (ccl_device_get_opencl_c_version (o->device, err));
  STUCK (ccl_device_create_subdevices (o->device, NULL, &n, err) || n);
  STUCK (ccl_devsel_devices_new (err));
  STUCK (ccl_devsel_get_device_strings (err));
  ccl_devsel_print_device_strings (err);
  STUCK (ccl_devsel_indep_type (o->device, &all, err));
  STUCK (ccl_devsel_indep_type_cpu (o->device, NULL, err));
  STUCK (ccl_devsel_indep_type_gpu (o->device, NULL, err));
  STUCK (ccl_devsel_indep_type_accel (o->device, NULL, err));
  STUCK (ccl_devsel_indep_string (o->device, "", err));
  STUCK (ccl_devsel_indep_platform (o->device, ccl_platform_unwrap (o->platform), err));
  STUCK (ccl_devsel_dep_platform (o->ctx ? ccl_devsel_devices_new (NULL) : NULL, NULL, err));
  STUCK (ccl_devsel_dep_index (o->ctx ? ccl_devsel_devices_new (NULL) : NULL, &index, err));
  STUCK (ccl_devsel_dep_menu (o->ctx ? ccl_devsel_devices_new (NULL) : NULL, &index, err));
  ccl_devsel_add_dep_filter (&filters, ccl_devsel_dep_platform, NULL);
  STUCK (ccl_devsel_select (&filters, err) || filters);
  ccl_devsel_add_dep_filter (&filters, ccl_devsel_dep_platform, NULL);
  STUCK (ccl_context_new_from_filters (&filters, err) || filters);
  STUCK (ccl_context_new_from_devices (1, &o->device, err));
  STUCK (ccl_context_new_any (err));
  STUCK (ccl_context_new_from_menu (err));
  STUCK (ccl_context_get_opencl_version (o->ctx, err));
  STUCK (ccl_context_get_platform (o->ctx, err));
  STUCK (ccl_context_get_device (o->ctx, 0, err));
  STUCK (ccl_context_get_num_devices (o->ctx, err));
  STUCK (ccl_context_get_all_devices (o->ctx, err));
  n = 1;
  STUCK (ccl_image_get_supported_formats (o->ctx, 0, CL_MEM_OBJECT_IMAGE2D, &n, err) || n);

  STUCK (ccl_device_get_info (o->device, CL_DEVICE_NAME, err));
  STUCK (ccl_device_get_info_scalar (o->device, CL_DEVICE_TYPE, cl_device_type, err));
  STUCK (*ccl_device_get_info_array (o->device, CL_DEVICE_NAME, char, err));
  STUCK (ccl_wrapper_get_info_size ((CCLWrapper *) o->device, NULL, CL_DEVICE_NAME, 0,
                                    CCL_INFO_DEVICE, CL_TRUE, err));

  g_autofree char *output = end_capture (saved);

  g_assert_cmpstr (output, ==, "");
}

static void CL_CALLBACK
never_event (cl_event handle G_GNUC_UNUSED, cl_int status G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  g_assert_not_reached ();
}

static void CL_CALLBACK
never_memory (cl_mem handle G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
  g_assert_not_reached ();
}

static void
call_queues (const Objects *o, GError **err)
{
  STUCK (ccl_queue_new (o->ctx, o->device, 0, err));
  STUCK (ccl_queue_new_full (o->ctx, o->device, NULL, err));
  STUCK (ccl_queue_get_context (o->queue, err));
  STUCK (ccl_queue_get_device (o->queue, err));
  STUCK (ccl_queue_flush (o->queue, err));
  STUCK (ccl_queue_finish (o->queue, err));
  STUCK (ccl_enqueue_barrier (o->queue, WAIT, err));
  STUCK (ccl_enqueue_marker (o->queue, WAIT, err));
  STUCK (ccl_event_wait (WAIT, err));
  STUCK (ccl_event_get_command_type (o->event, err));
  STUCK (ccl_event_get_opencl_version (o->event, err));
  STUCK (ccl_event_set_callback (o->event, CL_COMPLETE, never_event, NULL, err));
  STUCK (ccl_user_event_new (o->ctx, err));
  STUCK (ccl_user_event_set_status (NULL, CL_COMPLETE, err));
}

static void
call_memory (const Objects *o, GError **err)
{
  CCLBuffer *b = o->buffer;
  CCLImage *i = o->image;
  CCLQueue *q = o->queue;
  CCLMemObj *mem = (CCLMemObj *) b;
  CCLEvent *event = gate;
  CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1 };
  cl_int host[4] = { 0 };
  size_t pitch;

  STUCK (ccl_buffer_new (o->ctx, 0, 4, NULL, err));
  STUCK (ccl_buffer_new_from_region (b, 0, 0, 4, err));
  STUCK (ccl_buffer_enqueue_read (b, q, CL_FALSE, 0, 4, host, WAIT, err));
  STUCK (ccl_buffer_enqueue_write (b, q, CL_FALSE, 0, 4, host, WAIT, err));
  STUCK (ccl_buffer_enqueue_copy (b, b, q, 0, 4, 4, WAIT, err));
  STUCK (ccl_buffer_enqueue_fill (b, q, host, 4, 0, 4, WAIT, err));
  STUCK (ccl_buffer_enqueue_map (b, q, CL_FALSE, CL_MAP_READ, 0, 4, WAIT, &event, err) || event);
  STUCK (ccl_buffer_enqueue_unmap (b, q, NULL, WAIT, err));
  STUCK (
      ccl_buffer_enqueue_read_rect (b, q, CL_FALSE, zero, zero, one, 0, 0, 0, 0, host, WAIT, err));
  STUCK (
      ccl_buffer_enqueue_write_rect (b, q, CL_FALSE, zero, zero, one, 0, 0, 0, 0, host, WAIT, err));
  STUCK (ccl_buffer_enqueue_copy_rect (b, b, q, zero, one, one, 0, 0, 0, 0, WAIT, err));
  STUCK (ccl_buffer_enqueue_copy_to_image (b, i, q, 0, zero, one, WAIT, err));
  STUCK (ccl_image_new_v (o->ctx, 0, &format, &desc, NULL, err));
  STUCK (ccl_image_new (o->ctx, 0, &format, NULL, err, "no such key", 0, NULL));
  STUCK (ccl_image_enqueue_read (i, q, CL_FALSE, zero, one, 0, 0, host, WAIT, err));
  STUCK (ccl_image_enqueue_write (i, q, CL_FALSE, zero, one, 0, 0, host, WAIT, err));
  STUCK (ccl_image_enqueue_copy (i, i, q, zero, zero, one, WAIT, err));
  STUCK (ccl_image_enqueue_copy_to_buffer (i, b, q, zero, one, 0, WAIT, err));
  STUCK (ccl_image_enqueue_fill (i, q, host, zero, one, WAIT, err));
  event = gate;
  STUCK (ccl_image_enqueue_map (i, q, CL_FALSE, CL_MAP_READ, zero, one, &pitch, NULL, WAIT, &event,
                                err)
         || event);
  STUCK (ccl_memobj_get_opencl_version (mem, err));
  STUCK (ccl_memobj_set_destructor_callback (mem, never_memory, NULL, err));
  STUCK (ccl_memobj_enqueue_migrate (&mem, 1, q, 0, WAIT, err));
  STUCK (ccl_sampler_new (o->ctx, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, err));
  STUCK (ccl_sampler_new_full (o->ctx, NULL, err));
}

static void
call_programs (const Objects *o, GError **err)
{
  CCLProgram *p = o->program;
  CCLProgramBinary *binary = NULL;
  const char *source = "kernel void k () {}";
  const char *path = test_write ("k.cl", source);
  char *unset = NULL, **paths = &unset;

  STUCK (ccl_program_new_from_source (o->ctx, source, err));
  STUCK (ccl_program_new_from_sources (o->ctx, 1, &source, NULL, err));
  STUCK (ccl_program_new_from_source_file (o->ctx, path, err));
  STUCK (ccl_program_new_from_source_files (o->ctx, 1, &path, err));
  STUCK (ccl_program_new_from_binary (o->ctx, o->device, binary, NULL, err));
  STUCK (ccl_program_new_from_binaries (o->ctx, 1, &o->device, &binary, NULL, err));
  STUCK (ccl_program_new_from_binary_file (o->ctx, o->device, path, NULL, err));
  STUCK (ccl_program_new_from_binary_files (o->ctx, 1, &o->device, &path, NULL, err));
  STUCK (ccl_program_new_from_built_in_kernels (o->ctx, 1, &o->device, "k", err));
  STUCK (ccl_program_build (p, NULL, err));
  STUCK (ccl_program_build_full (p, 1, &o->device, NULL, NULL, NULL, err));
  STUCK (ccl_program_compile (p, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL, err));
  STUCK (ccl_program_link (o->ctx, 0, NULL, NULL, 1, &p, NULL, NULL, err));
  STUCK (ccl_program_get_build_log (p, err));
  STUCK (ccl_program_get_device_build_log (p, o->device, err));
  STUCK (ccl_program_get_opencl_version (p, err));
  STUCK (ccl_program_get_device (p, 0, err));
  STUCK (ccl_program_get_num_devices (p, err));
  STUCK (ccl_program_get_all_devices (p, err));
  STUCK (ccl_program_get_binary (p, o->device, err));
  STUCK (ccl_program_save_binary (p, o->device, test_path ("k.bin"), err));
  g_assert_false (g_file_test (test_path ("k.bin"), G_FILE_TEST_EXISTS));
  STUCK (ccl_program_save_all_binaries (p, path, "", &paths, err) || paths);
  STUCK (ccl_program_get_kernel (p, "k", err));
  STUCK (ccl_program_enqueue_kernel (p, "k", o->queue, 1, NULL, one, NULL, WAIT, err, ARG, NULL));
  STUCK (ccl_program_enqueue_kernel_v (p, "k", o->queue, 1, NULL, one, NULL, WAIT,
                                       (void *[]){ ARG, NULL }, err));
}

static void
call_kernels (const Objects *o, GError **err)
{
  CCLKernel *k = o->kernel;
  size_t lws = 0;

  STUCK (ccl_kernel_new (o->program, "k", err));
  STUCK (ccl_kernel_get_opencl_version (k, err));
  STUCK (ccl_kernel_get_arg_info (k, 0, CL_KERNEL_ARG_NAME, err));
  STUCK (ccl_kernel_suggest_worksizes (k, o->device, 1, one, NULL, &lws, err) || lws);
  STUCK (ccl_kernel_enqueue_ndrange (k, o->queue, 1, NULL, one, NULL, WAIT, err));
  STUCK (ccl_kernel_enqueue_native (o->queue, NULL, NULL, 0, 0, NULL, NULL, WAIT, err));

  /* A NULL object ends an argument list early, so no argument that needs freeing comes after an
   * object here. */
  STUCK (ccl_kernel_set_args_and_enqueue_ndrange (k, o->queue, 1, NULL, one, NULL, WAIT, err, ARG,
                                                  o->buffer, NULL));
  STUCK (ccl_kernel_set_args_and_enqueue_ndrange_v (k, o->queue, 1, NULL, one, NULL, WAIT,
                                                    (void *[]){ ARG, o->buffer, NULL }, err));
}

static void
call_all (Fixture *f, const Objects *o)
{
  GError *first = g_error_new_literal (G_FILE_ERROR, G_FILE_ERROR_AGAIN, "first"), *err = first;

  gate = ccl_user_event_new (f->ctx, &f->err);
  call_devices (o, &err);
  call_queues (o, &err);
  call_memory (o, &err);
  call_programs (o, &err);
  call_kernels (o, &err);

  assert_same (err, first);
  g_assert_cmpstr (err->message, ==, "first");
  assert_fails (&err, G_FILE_ERROR, G_FILE_ERROR_AGAIN, "first");
  g_assert_cmpuint (count_held_events (f->queue), ==, 0);
  g_assert_cmpuint (ccl_event_get_info_scalar (gate, CL_EVENT_REFERENCE_COUNT, cl_uint, NULL), ==,
                    1);
  g_assert_true (ccl_user_event_set_status (gate, CL_COMPLETE, &f->err));
  g_clear_object (&gate);
}

static void
test_null_objects (Fixture *f)
{
  call_all (f, &(Objects){ 0 });
}

static void
test_live_objects (Fixture *f)
{
  g_autoptr (CCLEvent) event = ccl_user_event_new (f->ctx, &f->err);
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1, 2, 3, 4);
  g_autoptr (CCLImage) image =
      ccl_image_new (f->ctx, 0, &format, NULL, &f->err, "image_type", CL_MEM_OBJECT_IMAGE2D,
                     "image_width", one[0], "image_height", one[0], NULL);
  g_autoptr (CCLProgram) program =
      test_build (f, "kernel void k (local int *a, global int *b) { *b = 0; }", NULL);
  Objects objects = { ccl_context_get_platform (f->ctx, &f->err),
                      f->device,
                      f->ctx,
                      f->queue,
                      event,
                      buffer,
                      image,
                      program,
                      ccl_program_get_kernel (program, "k", &f->err) };

  g_assert_no_error (f->err);
  call_all (f, &objects);
  assert_holds (f, buffer, 1, 2, 3, 4);
  g_assert_true (ccl_user_event_set_status (event, CL_COMPLETE, &f->err));
}

/* A program may free host memory after finishing a queue or unmapping, so those two calls run even
 * if an error is set. */
static void
test_finish_and_unmap (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1, 2);
  cl_int *mapped =
      ccl_buffer_enqueue_map (buffer, f->queue, CL_TRUE, CL_MAP_WRITE, 0, 8, NULL, NULL, &f->err);

  g_assert_no_error (f->err);
  mapped[1] = 7;
  ccl_queue_gc (f->queue);
  g_set_error_literal (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "first");
  g_assert_null (ccl_buffer_enqueue_unmap (buffer, f->queue, mapped, NULL, &f->err));
  g_assert_false (ccl_queue_finish (f->queue, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_OTHER, "first");

  ccl_queue_iter_event_init (f->queue);

  CCLEvent *event = ccl_queue_iter_event_next (f->queue);

  assert_named (event, "UNMAP_MEM_OBJECT");
  g_assert_cmpint (
      ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, &f->err), ==,
      CL_COMPLETE);
  assert_holds (f, buffer, 1, 7);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/sticky/null-objects", test_null_objects);
  test_add ("/sticky/live-objects", test_live_objects);
  test_add ("/sticky/finish-and-unmap", test_finish_and_unmap);
  return g_test_run ();
}
