/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Scenarios for buffers, images, samplers, pipes and shared virtual memory. */

#include "scenarios.h"

#include "core/ccl-wrapper-private.h"
#include "memory/ccl-staging-private.h"

#include <string.h>

#define SIZE 16

static const char data[SIZE] = "0123456789abcde";
static const size_t zero[3], square[3] = { 2, 2, 1 };
static const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };

static CCLBuffer *
buffer_new (Rig *rig, GError **err)
{
  return ccl_buffer_new (rig->ctx, CL_MEM_READ_WRITE, SIZE, NULL, err);
}

static CCLImage *
image_new (Rig *rig, cl_mem_object_type type, GError **err)
{
  const CCLImageDesc desc = { .image_type = type,
                              .image_width = 2,
                              .image_height = 2,
                              .image_depth = type == CL_MEM_OBJECT_IMAGE3D ? 2 : 0 };

  return ccl_image_new_v (rig->ctx, CL_MEM_READ_WRITE, &format, &desc, NULL, err);
}

static void
buffers (Rig *rig, GError **err)
{
  g_autoptr (CCLBuffer) from = buffer_new (rig, err);
  g_autoptr (CCLBuffer) to = buffer_new (rig, err);
  CCLEventWaitList wait = NULL;
  char got[SIZE];

  CCLEvent *written =
      ccl_buffer_enqueue_write (from, rig->queue, CL_FALSE, 0, SIZE, (void *) data, NULL, err);
  ccl_buffer_enqueue_copy (from, to, rig->queue, 0, 0, SIZE, ccl_ewl (&wait, written, NULL), err);
  ccl_buffer_enqueue_read (to, rig->queue, CL_TRUE, 0, SIZE, got, NULL, err);
  expect (err, memcmp (got, data, SIZE) == 0);

  ccl_buffer_write (to, rig->queue, "xyz", 4, err);
  char *mapped =
      ccl_buffer_enqueue_map (to, rig->queue, CL_TRUE, CL_MAP_READ, 1, 3, NULL, NULL, err);
  expect (err, strcmp (mapped, "yz") == 0);
  ccl_buffer_enqueue_unmap (to, rig->queue, mapped, NULL, err);
}

static void CL_CALLBACK
on_memory_end (cl_mem handle G_GNUC_UNUSED, void *ended)
{
  *(gboolean *) ended = TRUE;
}

static void
regions (Rig *rig, GError **err)
{
  CCLBuffer *whole = buffer_new (rig, err);
  CCLBuffer *part = ccl_buffer_new_from_region (whole, 0, 8, 8, err);
  gboolean ended = FALSE;
  char got[4];

  ccl_memobj_set_destructor_callback ((CCLMemObj *) whole, on_memory_end, &ended, err);
  ccl_buffer_enqueue_write_rect (whole, rig->queue, CL_TRUE, zero, zero, square, 0, 0, 4, 0,
                                 (void *) data, NULL, err);
  ccl_buffer_enqueue_copy_rect (whole, part, rig->queue, zero, zero, square, 0, 0, 0, 0, NULL, err);
  ccl_buffer_enqueue_read_rect (part, rig->queue, CL_TRUE, zero, zero, square, 0, 0, 0, 0, got,
                                NULL, err);
  ccl_buffer_destroy (whole);
  ccl_buffer_destroy (part);
  expect (err, ended && memcmp (got, "0145", 4) == 0);
}

/* A buffer finds its version through a context whose wrapper is gone. */
static void
orphan (Rig *rig, GError **err)
{
  CCLContext *ctx = ccl_context_new_from_devices (1, rig->devices, err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (ctx, CL_MEM_READ_WRITE, SIZE, NULL, err);

  ccl_context_destroy (ctx);
  cl_uint version = ccl_memobj_get_opencl_version ((CCLMemObj *) buffer, err);
  expect (err, version == rig->version);
}

static void
fills (Rig *rig, GError **err)
{
  g_autoptr (CCLBuffer) buffer = buffer_new (rig, err);
  g_autoptr (CCLImage) image = image_new (rig, CL_MEM_OBJECT_IMAGE2D, err);
  char got[SIZE];

  ccl_buffer_enqueue_fill (buffer, rig->queue, "ab", 2, 0, SIZE, NULL, err);
  ccl_image_enqueue_fill (image, rig->queue, (cl_uint[]){ 'w', 'x', 'y', 'z' }, zero, square, NULL,
                          err);
  ccl_image_enqueue_copy_to_buffer (image, buffer, rig->queue, zero, (size_t[]){ 1, 2, 1 }, 0, NULL,
                                    err);
  ccl_memobj_enqueue_migrate ((CCLMemObj **) &buffer, 1, rig->queue, 0, NULL, err);
  ccl_buffer_read (buffer, rig->queue, got, SIZE, err);
  expect (err, memcmp (got, "wxyzwxyzabababab", SIZE) == 0);
}

static void
short_calls (Rig *rig, GError **err)
{
  g_autoptr (CCLBuffer) buffer = buffer_new (rig, err);
  g_autoptr (CCLImage) flat =
      ccl_image_new_2d (rig->ctx, CL_RGBA, CL_UNSIGNED_INT8, 2, 2, data, err);
  g_autoptr (CCLImage) deep =
      ccl_image_new_3d (rig->ctx, CL_RGBA, CL_UNSIGNED_INT8, 2, 1, 2, NULL, err);
  char got[SIZE];

  ccl_buffer_fill (buffer, rig->queue, "ab", 2, err);
  ccl_buffer_write_at (buffer, rig->queue, 3, "xy", 2, err);
  ccl_buffer_read_at (buffer, rig->queue, 2, got, 4, err);
  expect (err, memcmp (got, "axyb", 4) == 0);

  ccl_image_read (flat, rig->queue, got, SIZE, err);
  ccl_image_write (deep, rig->queue, got, SIZE, err);
  expect (err, memcmp (got, data, SIZE) == 0);
}

/* Takes the place of the warning that a mapping logs if it cannot end. */
static void
note_warning (const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
              const char *message, gpointer err)
{
  if (*(GError **) err == NULL)
    g_set_error_literal (err, CCL_OCL_ERROR, FAKE_FAULT, message);
}

static gboolean
is_fatal (const char *domain G_GNUC_UNUSED, GLogLevelFlags level, const char *message G_GNUC_UNUSED,
          gpointer unused G_GNUC_UNUSED)
{
  return !(level & G_LOG_LEVEL_WARNING);
}

static void
mapping (Rig *rig, GError **err)
{
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, data, SIZE, err);
  CCLMapping *mapped = ccl_buffer_map (buffer, rig->queue, CL_MAP_READ, err);
  guint handler =
      g_log_set_handler ("cf4ocl2", G_LOG_LEVEL_WARNING | G_LOG_FLAG_FATAL, note_warning, err);

  expect (err, memcmp (ccl_mapping_get_data (mapped, NULL), data, SIZE) == 0);
  g_test_log_set_fatal_handler (is_fatal, NULL);
  g_clear_object (&mapped);
  g_test_log_set_fatal_handler (NULL, NULL);
  g_log_remove_handler ("cf4ocl2", handler);
}

static void
images (Rig *rig, GError **err)
{
  cl_uint n_formats;
  const cl_image_format *formats = ccl_context_get_supported_image_formats (
      rig->ctx, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &n_formats, err);
  expect (err, n_formats == 1 && formats->image_channel_order == CL_RGBA);

  g_autoptr (CCLImage) flat = image_new (rig, CL_MEM_OBJECT_IMAGE2D, err);
  g_autoptr (CCLImage) deep = image_new (rig, CL_MEM_OBJECT_IMAGE3D, err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, "wxyz", 4, err);
  char got[SIZE];
  size_t pitch;

  ccl_image_enqueue_write (flat, rig->queue, CL_TRUE, zero, square, 0, 0, (void *) data, NULL, err);
  ccl_buffer_enqueue_copy_to_image (buffer, flat, rig->queue, 0, zero, (size_t[]){ 1, 1, 1 }, NULL,
                                    err);
  ccl_image_enqueue_copy (flat, deep, rig->queue, zero, zero, square, NULL, err);
  ccl_image_enqueue_read (deep, rig->queue, CL_TRUE, zero, square, 0, 0, got, NULL, err);
  expect (err, strcmp (got, "wxyz456789abcde") == 0);

  char *mapped = ccl_image_enqueue_map (flat, rig->queue, CL_TRUE, CL_MAP_READ, zero, square,
                                        &pitch, NULL, NULL, NULL, err);
  expect (err, mapped[pitch] == '8');
  ccl_image_enqueue_unmap (flat, rig->queue, mapped, NULL, err);
}

static void
sampler (Rig *rig, GError **err)
{
  g_autoptr (CCLSampler) made =
      ccl_sampler_new (rig->ctx, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, err);
  cl_uint mode = ccl_sampler_get_info_scalar (made, CL_SAMPLER_ADDRESSING_MODE, cl_uint, err);

  expect (err, mode == CL_ADDRESS_REPEAT);
}

/* No query gives a sampler, so no public call retains one. */
static void
foreign_sampler (Rig *rig, GError **err)
{
  cl_sampler handle = clCreateSampler (ccl_context_unwrap (rig->ctx), CL_TRUE, CL_ADDRESS_NONE,
                                       CL_FILTER_LINEAR, NULL);
  if (handle == NULL)
    return;

  g_autoptr (CCLSampler) wrapper = ccl_wrapper_obtain (CCL_TYPE_SAMPLER, handle);
  clReleaseSampler (handle);
  cl_uint mode = ccl_sampler_get_info_scalar (wrapper, CL_SAMPLER_FILTER_MODE, cl_uint, err);
  expect (err, mode == CL_FILTER_LINEAR);
}

/* No public call retains a buffer either. */
static void
foreign_buffer (Rig *rig, GError **err)
{
  cl_mem handle = clCreateBuffer (ccl_context_unwrap (rig->ctx), 0, SIZE, NULL, NULL);
  if (handle == NULL)
    return;

  g_autoptr (CCLBuffer) wrapper = ccl_wrapper_obtain (CCL_TYPE_BUFFER, handle);
  clReleaseMemObject (handle);
  size_t size = ccl_memobj_get_info_scalar (wrapper, CL_MEM_SIZE, size_t, err);
  expect (err, size == SIZE);
}

static void
properties (Rig *rig, GError **err)
{
  const cl_mem_properties props[] = { 0x4000, 1, 0 };
  const CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 4 };
  g_autoptr (CCLBuffer) buffer =
      ccl_buffer_new_with_properties (rig->ctx, props, 0, SIZE, NULL, err);
  g_autoptr (CCLImage) image =
      ccl_image_new_with_properties (rig->ctx, props, 0, &format, &desc, NULL, err);
  size_t size = ccl_memobj_get_info_scalar (buffer, CL_MEM_SIZE, size_t, err);
  size_t width = ccl_image_get_info_scalar (image, CL_IMAGE_WIDTH, size_t, err);

  expect (err, size == SIZE && width == 4);
}

static void
pipes (Rig *rig, GError **err)
{
  g_autoptr (CCLPipe) made = ccl_pipe_new (rig->ctx, 0, 4, 8, err);
  cl_uint size = ccl_pipe_get_info_scalar (made, CL_PIPE_PACKET_SIZE, cl_uint, err);

  expect (err, size == 4);
}

static void
svm (Rig *rig, GError **err)
{
  g_autoptr (CCLSvm) from = ccl_svm_new (rig->ctx, 0, SIZE, 0, err);
  g_autoptr (CCLSvm) to = ccl_svm_new (rig->ctx, CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0, err);

  ccl_svm_enqueue_write (from, rig->queue, CL_TRUE, 0, SIZE, data, NULL, err);
  ccl_svm_enqueue_fill (from, rig->queue, "x", 1, 0, 4, NULL, err);
  ccl_svm_enqueue_copy (from, to, rig->queue, 0, 0, SIZE, NULL, err);
  ccl_svm_enqueue_free (from, rig->queue, NULL, err);
  ccl_svm_enqueue_migrate (&to, 1, rig->queue, 0, NULL, err);

  char *mapped =
      ccl_svm_enqueue_map (to, rig->queue, CL_TRUE, CL_MAP_READ, 0, SIZE, NULL, NULL, err);
  expect (err, strcmp (mapped, "xxxx456789abcde") == 0);
  ccl_svm_enqueue_unmap (to, rig->queue, mapped, NULL, err);
}

static void
svm_launch (Rig *rig, GError **err)
{
  cl_int x[] = { 1, 2 };
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (rig->ctx, FAKE_SOURCE, "add", err);
  g_autoptr (CCLSvm) host = ccl_svm_new_from_host (rig->ctx, x, sizeof x, err);

  ccl_kernel_set_indirect_svm (kernel, &host, 1, err);
  ccl_launch (kernel, rig->queue, CCL_RANGE (2), err, host, 5);
  expect (err, x[0] == 6 && x[1] == 7);
}

/* An allocation goes from one queue to another, and from one size to another. */
static void
pool (Rig *rig, GError **err)
{
  g_autoptr (CCLBufferPool) source = ccl_buffer_pool_new (rig->ctx, 1024, err);
  g_autoptr (CCLQueue) other = ccl_queue_new (rig->ctx, NULL, 0, err);

  for (size_t i = 0; i < 4; i++)
    {
      g_autoptr (CCLBuffer) buffer =
          ccl_buffer_pool_acquire (source, rig->queue, SIZE + i / 2, err);
      char got[SIZE];

      ccl_buffer_write (buffer, i == 1 ? other : rig->queue, data, SIZE, err);
      ccl_buffer_read (buffer, rig->queue, got, SIZE, err);
      expect (err, memcmp (got, data, SIZE) == 0);
      if (i == 3)
        ccl_memobj_unwrap (buffer);
    }
}

static void
lazy_pool (Rig *rig, GError **err)
{
  fake_answer_text (rig->platform, CL_PLATFORM_NAME, "NVIDIA CUDA");
  pool (rig, err);
}

static void
pinned (Rig *rig, GError **err)
{
  g_autoptr (CCLPinned) host = ccl_pinned_new (rig->ctx, SIZE, err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, data, SIZE, err);

  ccl_buffer_read (buffer, rig->queue, ccl_pinned_get_data (host, NULL), SIZE, err);
  expect (err, memcmp (ccl_pinned_get_data (host, NULL), data, SIZE) == 0);
}

/* It starts below the public calls, which would need 32 MiB for each run. */
static void
staging (Rig *rig, GError **err)
{
  const size_t size = (2 << 20) + SIZE;
  g_autoptr (CCLQueue) queue = ccl_queue_new (rig->ctx, NULL, 0, err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (rig->ctx, 0, size, NULL, err);
  g_autofree char *sent = memset (g_malloc (size), 'x', size);
  g_autofree char *got = g_malloc0 (size);

  if (!ccl_buffer_write (buffer, queue, data, SIZE, err))
    return;
  ccl_staging_set_policy (queue, &(CCLStagingPolicy){ .n_workers = 2, .pinned_rate = G_MAXDOUBLE });

  if (ccl_transfer_large (&(CCLTransfer){ buffer, queue, CCL_TO_DEVICE, 0, size, sent }, err))
    ccl_transfer_large (&(CCLTransfer){ buffer, queue, CCL_TO_HOST, 0, size, got }, err);
  expect (err, memcmp (got, sent, size) == 0);
}

static void
tune (Rig *rig, GError **err)
{
  cl_int x = 1;
  g_autoptr (CCLKernel) kernel = ccl_kernel_new_from_source (rig->ctx, FAKE_SOURCE, "add", err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, &x, sizeof x, err);

  ccl_tune (kernel, rig->queue, CCL_RANGE (1), err, buffer, CCL_VALUE (x));
  ccl_launch (kernel, rig->queue, CCL_RANGE (1), err, buffer, CCL_VALUE (x));
  ccl_buffer_read (buffer, rig->queue, &x, sizeof x, err);
  expect (err, x == 2);
}

const Scenario memory_scenarios[] = {
  { "buffers", buffers, 100, SCENARIO_PLAIN },
  { "regions", regions, 110, SCENARIO_PLAIN },
  { "orphan", orphan, 100, SCENARIO_PLAIN },
  { "fills", fills, 120, SCENARIO_PLAIN },
  { "short-calls", short_calls, 100, SCENARIO_PLAIN },
  { "mapping", mapping, 100, SCENARIO_PLAIN },
  { "images", images, 100, SCENARIO_PLAIN },
  { "sampler", sampler, 100, SCENARIO_PLAIN },
  { "foreign-sampler", foreign_sampler, 100, SCENARIO_PLAIN },
  { "foreign-buffer", foreign_buffer, 100, SCENARIO_PLAIN },
  { "properties", properties, 300, SCENARIO_PLAIN },
  { "pipes", pipes, 200, SCENARIO_PLAIN },
  { "svm", svm, 210, SCENARIO_SILENT_FAULTS },
  { "svm-launch", svm_launch, 200, SCENARIO_PLAIN },
  { "pool", pool, 100, SCENARIO_PLAIN },
  { "lazy-pool", lazy_pool, 100, SCENARIO_PLAIN },
  { "pinned", pinned, 100, SCENARIO_PLAIN },
  { "tune", tune, 100, SCENARIO_PLAIN },
  { "staging", staging, 100, SCENARIO_PLAIN },
  { 0 },
};
