/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Scenarios for platforms, devices, contexts, queues, events and the profiler. */

#include "scenarios.h"

static void
list (Rig *rig G_GNUC_UNUSED, GError **err)
{
  g_auto (GStrv) lines = ccl_devsel_get_device_strings (err);

  expect (err, g_strv_length (lines) == 2 && g_str_equal (lines[0], "0. First [Fake]"));
  expect (err, g_str_equal (lines[1], "1. Second [Fake]")
                   || (fake_get_failed () != NULL && g_str_has_prefix (lines[1], "1. (not resp")));
}

static void
choose (Rig *rig, GError **err)
{
  g_autoptr (CCLDevice) named = ccl_device_new_matching ("second", err);
  g_autoptr (CCLQueue) queue = ccl_queue_new_default (err);

  expect (err, named == rig->devices[1] && queue != NULL);
}

static void
contexts (Rig *rig, GError **err)
{
  g_autoptr (CCLContext) gpus = ccl_context_new_gpu (err);
  g_autoptr (CCLContext) typed =
      ccl_context_new_from_type (ccl_context_get_platform (gpus, err), CL_DEVICE_TYPE_GPU, err);
  CCLDevice *second = ccl_context_get_device (typed, 1, err);

  expect (err, second == rig->devices[1]);
}

static void
sub_devices (Rig *rig, GError **err)
{
  const cl_device_partition_property props[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
  cl_uint count;
  CCLDevice *const *parts = ccl_device_create_subdevices (rig->devices[0], props, &count, err);
  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (count, parts, err);
  cl_uint n_devices = ccl_context_get_num_devices (ctx, err);

  expect (err, count == 2 && n_devices == 2);
}

/* The wrapper of a sub-device that other code owns takes a reference of its own. */
static void
foreign_sub_device (Rig *rig, GError **err)
{
  cl_device_id part = NULL;
  cl_context handle = NULL;

  if (clCreateSubDevices (rig->ids[0], NULL, 1, &part, NULL) != CL_SUCCESS || part == NULL)
    return;
  if ((handle = clCreateContext (NULL, 1, &part, NULL, NULL, NULL)) != NULL)
    {
      g_autoptr (CCLContext) ctx = ccl_context_new_wrap (handle);
      CCLDevice *device = ccl_context_get_device (ctx, 0, err);

      expect (err, ccl_device_unwrap (device) == part);
    }
  clReleaseDevice (part);
}

static void CL_CALLBACK
on_context_end (cl_context handle G_GNUC_UNUSED, void *ended)
{
  *(gboolean *) ended = TRUE;
}

static void
services (Rig *rig, GError **err)
{
  CCLContext *ctx = ccl_context_new_from_devices (1, rig->devices, err);
  const cl_queue_properties props[] = { CL_QUEUE_PROPERTIES,
                                        CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                        0 };
  CCLQueue *queue = ccl_queue_new_full (ctx, NULL, props, err);
  gboolean ended = FALSE;
  cl_ulong device_time, host_time;

  ccl_queue_set_device_default (queue, err);
  ccl_context_set_destructor_callback (ctx, on_context_end, &ended, err);
  ccl_platform_unload_compiler (ccl_context_get_platform (ctx, err), err);
  ccl_device_get_timers (rig->devices[0], &device_time, &host_time, err);
  cl_ulong now = ccl_device_get_host_timer (rig->devices[0], err);

  ccl_queue_destroy (queue);
  ccl_context_destroy (ctx);
  expect (err, ended && device_time == 2000 && host_time == 1000 && now == 1000);
}

static void
ordering (Rig *rig, GError **err)
{
  CCLEventWaitList wait = NULL;
  CCLEvent *marker = ccl_enqueue_marker (rig->queue, NULL, err);

  ccl_enqueue_barrier (rig->queue, NULL, err);
  CCLEvent *barrier = ccl_enqueue_barrier (rig->queue, ccl_ewl (&wait, marker, NULL), err);
  ccl_queue_flush (rig->queue, err);
  ccl_event_wait (ccl_ewl (&wait, barrier, NULL), err);
  cl_command_type type = ccl_event_get_command_type (barrier, err);
  ccl_queue_finish (rig->queue, err);
  ccl_queue_gc (rig->queue);

  g_assert_null (wait);
  expect (err, type == (rig->version >= 120 ? CL_COMMAND_BARRIER : CL_COMMAND_MARKER));
}

static void
foreign_queue (Rig *rig, GError **err)
{
  cl_command_queue handle =
      clCreateCommandQueue (ccl_context_unwrap (rig->ctx), rig->ids[1], 0, NULL);
  if (handle == NULL)
    return;

  g_autoptr (CCLQueue) queue = ccl_queue_new_wrap (handle);
  CCLContext *ctx = ccl_queue_get_context (queue, err);
  CCLDevice *device = ccl_queue_get_device (queue, err);

  expect (err, ctx == rig->ctx && device == rig->devices[1]);
}

static void CL_CALLBACK
on_status (cl_event handle G_GNUC_UNUSED, cl_int status, void *seen)
{
  *(cl_int *) seen = status;
}

static void
user_event (Rig *rig, GError **err)
{
  g_autoptr (CCLEvent) event = ccl_user_event_new (rig->ctx, err);
  cl_int seen = CL_QUEUED;

  ccl_event_set_callback (event, CL_COMPLETE, on_status, &seen, err);
  ccl_user_event_set_status (event, CL_COMPLETE, err);
  expect (err, seen == CL_COMPLETE);
}

static void
wait_async (Rig *rig, GError **err)
{
  CCLEvent *event = ccl_enqueue_marker (rig->queue, NULL, err);
  g_autoptr (GAsyncResult) result = NULL;

  if (event == NULL)
    return;
  fake_answer_value (ccl_event_unwrap (event), CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int,
                     CL_QUEUED);
  ccl_event_wait_async (event, NULL, on_ready, &result);
  ccl_event_wait_finish (event, await (&result), err);

  cl_int status = ccl_event_get_info_scalar (event, CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, err);
  expect (err, status == CL_COMPLETE);
}

static void
wait_on_other_queue (Rig *rig, GError **err)
{
  g_autoptr (CCLQueue) other = ccl_queue_new (rig->ctx, NULL, 0, err);
  CCLEvent *event = ccl_enqueue_marker (other, NULL, err);
  CCLEventWaitList wait = NULL;
  guint n_flushes = fake_count_calls ("clFlush");

  if (event == NULL)
    return;
  fake_answer_value (ccl_event_unwrap (event), CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int,
                     CL_QUEUED);
  ccl_enqueue_barrier (rig->queue, ccl_ewl (&wait, event, NULL), err);
  expect (err, fake_count_calls ("clFlush") == n_flushes + 1);
}

static void
profile (Rig *rig, GError **err)
{
  g_autoptr (CCLQueue) queue = ccl_queue_new (rig->ctx, NULL, CL_QUEUE_PROFILING_ENABLE, err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();

  ccl_enqueue_marker (queue, NULL, err);
  ccl_event_set_name (ccl_enqueue_marker (queue, NULL, err), "named");
  ccl_prof_add_queue (prof, "queue", queue);
  ccl_prof_calc (prof, err);
  expect (err, ccl_prof_get_duration (prof) == 2000
                   && ccl_prof_get_agg (prof, "MARKER")->absolute_time == 1000);
}

const Scenario device_scenarios[] = {
  { "list", list, 100, SCENARIO_PLAIN },
  { "choose", choose, 100, SCENARIO_PLAIN },
  { "contexts", contexts, 100, SCENARIO_PLAIN },
  { "sub-devices", sub_devices, 120, SCENARIO_PLAIN },
  { "foreign-sub-device", foreign_sub_device, 120, SCENARIO_NOT_REFUSED },
  { "services", services, 300, SCENARIO_NOT_REFUSED },
  { "ordering", ordering, 100, SCENARIO_PLAIN },
  { "foreign-queue", foreign_queue, 100, SCENARIO_PLAIN },
  { "user-event", user_event, 110, SCENARIO_PLAIN },
  { "wait-async", wait_async, 100, SCENARIO_PLAIN },
  { "wait-on-other-queue", wait_on_other_queue, 100, SCENARIO_PLAIN },
  { "profile", profile, 100, SCENARIO_PLAIN },
  { 0 },
};
