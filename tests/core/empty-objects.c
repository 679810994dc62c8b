/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Gives objects made by g_object_new() to the calls that only C can make. Each must fail, and not
 * crash. tests/bindings/empty-objects.py does the same for all other calls. */

#include "ccl-test.h"

#define SOURCE "kernel void k (global int *x) { *x = 7; }"

typedef struct
{
  CCLPlatform *platform;
  CCLDevice *device;
  CCLContext *ctx;
  CCLQueue *queue;
  CCLEvent *event;
  CCLBuffer *buffer;
  CCLImage *image;
  CCLSampler *sampler;
  CCLSvm *svm;
  CCLPipe *pipe;
  CCLProgram *program;
  CCLKernel *kernel;
  CCLSymbol *symbol;
  CCLTeam *team;
} Objects;

/* The member of Objects that is empty, as it is spelt in the calls below. */
static const char *empty_member;
static guint n_calls;

/* Makes @call if it uses the empty object. */
#define FAILS(call)                                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (GError) err = NULL;                                                                 \
    if (strstr (#call, empty_member) != NULL)                                                      \
      {                                                                                            \
        g_test_message ("%s", #call);                                                              \
        g_assert_false (call);                                                                     \
        n_calls++;                                                                                 \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

static void CL_CALLBACK
on_event (cl_event event G_GNUC_UNUSED, cl_int status G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void CL_CALLBACK
on_memory (cl_mem memory G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void CL_CALLBACK
on_context (cl_context ctx G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
}

static void CL_CALLBACK
native (void *args G_GNUC_UNUSED)
{
}

static void
call_devices (Objects *o)
{
  const cl_device_partition_property equally[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
  CCLEventWaitList wait = NULL;
  cl_uint count;

  FAILS (ccl_platform_get_all_devices (o->platform, &err));
  FAILS (ccl_platform_get_extension_function (o->platform, "clIcdGetPlatformIDsKHR", &err));
  FAILS (ccl_platform_get_info (o->platform, CL_PLATFORM_NAME, &err));
  FAILS (ccl_device_create_subdevices (o->device, equally, &count, &err));
  FAILS (ccl_device_get_info_scalar (o->device, CL_DEVICE_TYPE, cl_device_type, &err));
  FAILS (ccl_devsel_indep_type_cpu (o->device, NULL, &err));
  FAILS (ccl_devsel_indep_string (o->device, "", &err));
  FAILS (ccl_context_new_from_devices (1, &o->device, &err));
  FAILS (ccl_context_set_destructor_callback (o->ctx, on_context, NULL, &err));
  FAILS (ccl_context_get_supported_image_formats (o->ctx, 0, CL_MEM_OBJECT_IMAGE2D, &count, &err));
  FAILS (ccl_context_get_all_devices (o->ctx, &err));
  FAILS (ccl_queue_new_full (o->ctx, o->device, NULL, &err));
  FAILS (ccl_queue_get_info (o->queue, CL_QUEUE_PROPERTIES, &err));
  FAILS (ccl_event_set_callback (o->event, CL_COMPLETE, on_event, NULL, &err));
  FAILS (ccl_event_wait (ccl_ewl (&wait, o->event, NULL), &err));
  FAILS (ccl_event_get_profiling_info (o->event, CL_PROFILING_COMMAND_END, &err));
}

static void
call_memory (Objects *o)
{
  const cl_image_format format = { CL_RGBA, CL_UNORM_INT8 };
  CCLImageDesc desc = { .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1 };
  cl_int host = 0;

  FAILS (ccl_buffer_new_with_properties (o->ctx, NULL, 0, 4, NULL, &err));
  FAILS (ccl_buffer_read (o->buffer, o->queue, &host, sizeof host, &err));
  FAILS (ccl_memobj_set_destructor_callback ((CCLMemObj *) o->buffer, on_memory, NULL, &err));
  FAILS (ccl_memobj_get_info (o->buffer, CL_MEM_SIZE, &err));
  FAILS (ccl_image_new_v (o->ctx, 0, &format, &desc, NULL, &err));
  FAILS (ccl_image_get_info (o->image, CL_IMAGE_WIDTH, &err));
  FAILS (ccl_sampler_new_full (o->ctx, NULL, &err));
  FAILS (ccl_sampler_get_info (o->sampler, CL_SAMPLER_FILTER_MODE, &err));
  FAILS (ccl_svm_new_from_host (o->ctx, &host, sizeof host, &err));
  FAILS (ccl_pipe_get_info_scalar (o->pipe, CL_PIPE_PACKET_SIZE, cl_uint, &err));
  FAILS (ccl_symbol_read (o->symbol, o->queue, 0, &host, sizeof host, &err));
}

static void
call_programs (Objects *o, CCLProgramBinary *binary)
{
  const char *source = SOURCE;

  FAILS (ccl_program_new_from_sources (o->ctx, 1, &source, NULL, &err));
  FAILS (ccl_program_new_from_binary (o->ctx, o->device, binary, NULL, &err));
  FAILS (ccl_program_get_binary (o->program, o->device, &err));
  FAILS (ccl_program_get_all_devices (o->program, &err));
  FAILS (ccl_program_get_build_info (o->program, o->device, CL_PROGRAM_BUILD_STATUS, &err));
  FAILS (ccl_program_build_full (o->program, 1, &o->device, NULL, NULL, NULL, &err));
  FAILS (ccl_program_compile (o->program, 1, &o->device, NULL, 0, NULL, NULL, NULL, NULL, &err));
  FAILS (ccl_program_link (o->ctx, 1, &o->device, NULL, 1, &o->program, NULL, NULL, &err));
}

static void
call_kernels (Objects *o)
{
  size_t one = 1, gws, lws = 0;
  void *slot = NULL;

  FAILS (ccl_launch (o->kernel, o->queue, CCL_RANGE (1), &err, o->buffer));
  FAILS (ccl_tune (o->kernel, o->queue, CCL_RANGE (1), &err, o->buffer));
  FAILS (ccl_team_launch (o->team, o->kernel, CCL_RANGE (1), &err, CCL_SPLIT (o->buffer, 4)));
  FAILS (ccl_kernel_set_args_and_enqueue_ndrange (o->kernel, o->queue, 1, NULL, &one, NULL, NULL,
                                                  &err, o->buffer, NULL));
  FAILS (ccl_program_enqueue_kernel (o->program, "k", o->queue, 1, NULL, &one, NULL, NULL, &err,
                                     o->buffer, NULL));
  FAILS (ccl_kernel_enqueue_native (o->queue, native, &slot, sizeof slot, 1,
                                    (CCLMemObj **) &o->buffer, (const void *[]){ &slot }, NULL,
                                    &err));
  FAILS (ccl_kernel_suggest_worksizes (o->kernel, o->device, 1, &one, &gws, &lws, &err));
  FAILS (ccl_kernel_get_workgroup_info (o->kernel, o->device, CL_KERNEL_WORK_GROUP_SIZE, &err));
  FAILS (ccl_kernel_get_subgroup_info (o->kernel, o->device, CL_KERNEL_MAX_NUM_SUB_GROUPS, NULL, 0,
                                       &gws, 1, &err));
  if (o->svm != NULL)
    FAILS (ccl_launch (o->kernel, o->queue, CCL_RANGE (1), &err, o->svm));
}

static void
ignore_message (const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                const char *message G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

static void
test_calls (Fixture *f)
{
#define MEMBER(name, TYPE)                                                                         \
  {                                                                                                \
    "o->" #name, G_STRUCT_OFFSET (Objects, name), CCL_TYPE_##TYPE                                  \
  }
  const struct
  {
    const char *spelling;
    glong offset;
    GType type;
  } members[] = {
    MEMBER (platform, PLATFORM), MEMBER (device, DEVICE),   MEMBER (ctx, CONTEXT),
    MEMBER (queue, QUEUE),       MEMBER (event, EVENT),     MEMBER (buffer, BUFFER),
    MEMBER (image, IMAGE),       MEMBER (sampler, SAMPLER), MEMBER (svm, SVM),
    MEMBER (pipe, PIPE),         MEMBER (program, PROGRAM), MEMBER (kernel, KERNEL),
    MEMBER (symbol, SYMBOL),     MEMBER (team, TEAM),
  };
  cl_int value = 0;
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (f->ctx, &value, sizeof value, &f->err);
  g_autoptr (CCLProgram) program = test_build (f, SOURCE, "-cl-kernel-arg-info");
  g_autoptr (CCLTeam) team = ccl_team_new (f->ctx, 0, &f->err);
  CCLProgramBinary *binary = ccl_program_get_binary (program, f->device, &f->err);
  const Objects working = {
    .device = f->device,
    .ctx = f->ctx,
    .queue = f->queue,
    .buffer = buffer,
    .program = program,
    .kernel = ccl_program_get_kernel (program, "k", &f->err),
    .symbol = ccl_program_get_symbol (program, "k", CCL_SYMBOL_KERNEL, &f->err),
    .team = team,
  };

  g_assert_no_error (f->err);

  /* A guard may refuse the call. */
  g_log_set_always_fatal (G_LOG_FATAL_MASK);
  g_log_set_handler ("cf4ocl2", G_LOG_LEVEL_CRITICAL, ignore_message, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    {
      g_autoptr (GObject) empty = g_object_new (members[i].type, NULL);
      Objects objects = working;

      G_STRUCT_MEMBER (gpointer, &objects, members[i].offset) = empty;
      empty_member = members[i].spelling;
      n_calls = 0;
      g_test_message ("With an empty %s", G_OBJECT_TYPE_NAME (empty));
      call_devices (&objects);
      call_memory (&objects);
      call_programs (&objects, binary);
      call_kernels (&objects);
      g_assert_cmpuint (n_calls, >, 0);
    }

  /* The failures have harmed none of the other objects. */
  ccl_launch (working.kernel, f->queue, CCL_RANGE (1), &f->err, buffer);
  ccl_buffer_read (buffer, f->queue, &value, sizeof value, &f->err);
  g_assert_cmpint (value, ==, 7);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/empty-objects/calls", test_calls);
  return g_test_run ();
}
