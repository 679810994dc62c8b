/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test-objects.h"

static void
test_transfers (Fixture *f)
{
  g_autoptr (CCLBuffer) a = buffer_of (f, 1, 2, 3, 4);
  g_autoptr (CCLBuffer) b = buffer_of (f, 0, 0, 0, 0);
  cl_int host[] = { 8, 9 };

  assert_named (ccl_buffer_enqueue_write (a, f->queue, CL_TRUE, 4, 8, host, NULL, &f->err),
                "WRITE_BUFFER");
  assert_holds (f, a, 1, 8, 9, 4);
  assert_named (ccl_buffer_enqueue_copy (a, b, f->queue, 8, 4, 8, NULL, &f->err), "COPY_BUFFER");
  assert_holds (f, b, 0, 9, 4, 0);
  assert_named (ccl_buffer_enqueue_read (a, f->queue, CL_TRUE, 12, 4, host, NULL, &f->err),
                "READ_BUFFER");
  g_assert_cmpint (host[0], ==, 4);
  assert_named (ccl_buffer_enqueue_fill (b, f->queue, &host[1], 4, 8, 8, NULL, &f->err),
                "FILL_BUFFER");
  assert_holds (f, b, 0, 9, 9, 9);
}

static void
test_waits (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (f->ctx, &f->err);
  CCLEventWaitList wait = NULL;
  cl_int host = 0;

  ccl_buffer_enqueue_read (buffer, f->queue, CL_FALSE, 0, 4, &host, ccl_ewl (&wait, gate, NULL),
                           &f->err);
  g_assert_null (wait);
  g_assert_cmpint (host, ==, 0);
  ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
  ccl_queue_finish (f->queue, &f->err);
  g_assert_cmpint (host, ==, 1);
}

/* Origins and pitches all differ, so that no two parameters can be swapped. */
static void
test_rectangles (Fixture *f)
{
  g_autoptr (CCLBuffer) a = buffer_of (f, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  g_autoptr (CCLBuffer) b = buffer_of (f, 0, 0, 0, 0, 0, 0, 0, 0);
  const size_t zero[] = { 0, 0, 0 }, inner[] = { 4, 1, 0 }, right[] = { 8, 0, 0 },
               region[] = { 8, 2, 1 };
  cl_int host[] = { 1, 2, 3, 4 }, back[4] = { 0 };

  assert_named (ccl_buffer_enqueue_write_rect (a, f->queue, CL_TRUE, inner, zero, region, 12, 36, 8,
                                               16, host, NULL, &f->err),
                "WRITE_BUFFER_RECT");
  assert_holds (f, a, 0, 0, 0, 0, 1, 2, 0, 3, 4);
  assert_named (ccl_buffer_enqueue_copy_rect (a, b, f->queue, inner, right, region, 12, 36, 16, 32,
                                              NULL, &f->err),
                "COPY_BUFFER_RECT");
  assert_holds (f, b, 0, 0, 1, 2, 0, 0, 3, 4);
  assert_named (ccl_buffer_enqueue_read_rect (b, f->queue, CL_TRUE, right, zero, region, 16, 32, 8,
                                              16, back, NULL, &f->err),
                "READ_BUFFER_RECT");
  g_assert_cmpmem (back, sizeof back, host, sizeof host);
}

static void
test_map (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1, 2, 3);
  CCLEvent *event = NULL;
  cl_int *mapped = ccl_buffer_enqueue_map (buffer, f->queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4,
                                           8, NULL, &event, &f->err);

  assert_named (event, "MAP_BUFFER");
  assert_count (event, 1);
  g_assert_cmpint (mapped[0], ==, 2);
  mapped[1] = 7;
  assert_named (ccl_buffer_enqueue_unmap (buffer, f->queue, mapped, NULL, &f->err),
                "UNMAP_MEM_OBJECT");
  assert_holds (f, buffer, 1, 2, 7);

  g_assert_null (ccl_buffer_enqueue_map (buffer, f->queue, CL_TRUE, CL_MAP_READ, 4, 12, NULL,
                                         &event, &f->err));
  g_assert_null (event);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "12 bytes at offset 4");
}

/* The call fails, but leaves nothing mapped, whatever else it waits for. */
static void
test_unmap_after_failure (Fixture *f)
{
  for (int has_gate = 0; has_gate < 2; has_gate++)
    {
      g_autoptr (CCLBuffer) buffer = buffer_of (f, 1, 2, 3);
      g_autoptr (CCLEvent) failed = ccl_user_event_new (f->ctx, &f->err);
      g_autoptr (CCLEvent) gate = has_gate ? ccl_user_event_new (f->ctx, &f->err) : NULL;
      cl_int *mapped = ccl_buffer_enqueue_map (buffer, f->queue, CL_TRUE, CL_MAP_WRITE, 4, 4, NULL,
                                               NULL, &f->err);
      CCLEventWaitList wait = NULL;

      ccl_user_event_set_status (failed, -77, &f->err);
      g_assert_no_error (f->err);
      *mapped = 7;
      ccl_ewl (&wait, failed, failed, gate, NULL);
      g_assert_null (
          ccl_buffer_enqueue_unmap (buffer, f->queue, mapped, &wait, has_gate ? &f->err : NULL));
      if (has_gate)
        {
          assert_fails (&f->err, CCL_OCL_ERROR, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                        "event 0", "-77");
          ccl_user_event_set_status (gate, CL_COMPLETE, &f->err);
        }
      ccl_queue_finish (f->queue, &f->err);
      g_assert_cmpuint (
          ccl_memobj_get_info_scalar ((CCLMemObj *) buffer, CL_MEM_MAP_COUNT, cl_uint, &f->err), ==,
          0);
      assert_holds (f, buffer, 1, 7, 3);
    }
}

static void
test_sub_buffer (Fixture *f)
{
  size_t align =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, &f->err) / 8;
  g_autoptr (CCLBuffer) parent =
      ccl_buffer_new (f->ctx, CL_MEM_READ_ONLY, 2 * align, NULL, &f->err);
  g_autoptr (CCLBuffer) part = ccl_buffer_new_from_region (parent, 0, align, 8, &f->err);

  ccl_buffer_enqueue_write (parent, f->queue, CL_TRUE, align, 8, (cl_int[]){ 5, 6 }, NULL, &f->err);
  assert_holds (f, part, 5, 6);
  assert_count (parent, 1);
  assert_count (part, 1);
  g_assert_cmpuint (ccl_memobj_get_info_scalar (part, CL_MEM_OFFSET, size_t, &f->err), ==, align);
  g_assert_cmpuint (ccl_memobj_get_info_scalar (part, CL_MEM_FLAGS, cl_mem_flags, &f->err), ==,
                    CL_MEM_READ_ONLY);
  g_assert_null (ccl_buffer_new_from_region (parent, 0, align, 2 * align, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "sub-buffer");
}

static void
test_refusals (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = buffer_of (f, 1, 2);
  cl_int host[3] = { 0 };

  g_assert_null (ccl_buffer_new (f->ctx, CL_MEM_COPY_HOST_PTR, 4, NULL, &f->err));
  assert_verdict (&f->err, CL_INVALID_HOST_PTR);
  g_assert_null (ccl_buffer_enqueue_read (buffer, f->queue, CL_TRUE, 0, 12, host, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "read 12 bytes", "buffer of 8");
  g_assert_null (ccl_buffer_enqueue_write (buffer, f->queue, CL_TRUE, 4, 8, host, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "write 8 bytes at offset 4");
  g_assert_null (ccl_buffer_enqueue_copy (buffer, buffer, f->queue, 0, 8, 4, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "copy 4 bytes");
  g_assert_null (ccl_buffer_enqueue_fill (buffer, f->queue, host, 4, 4, 8, NULL, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_VALUE, "fill 8 bytes");
  g_assert_cmpuint (count_held_events (f->queue), ==, 0);
}

static void
test_migrate (Fixture *f)
{
  g_autoptr (CCLBuffer) a = buffer_of (f, 1);
  g_autoptr (CCLBuffer) b = buffer_of (f, 2);
  CCLBuffer *both[] = { a, b };

  assert_named (ccl_memobj_enqueue_migrate ((CCLMemObj **) both, 2, f->queue, 0, NULL, &f->err),
                "MIGRATE_MEM_OBJECTS");
  assert_holds (f, b, 2);
}

static void CL_CALLBACK
on_free (cl_mem handle, void *calls)
{
  g_async_queue_push (calls, handle);
}

static void
test_destructor (Fixture *f)
{
  g_autoptr (GAsyncQueue) calls = g_async_queue_new ();
  CCLBuffer *buffer = buffer_of (f, 1);
  cl_mem handle = ccl_buffer_unwrap (buffer);

  g_assert_true (ccl_memobj_set_destructor_callback (CCL_MEMOBJ (buffer), on_free, calls, &f->err));
  g_assert_null (g_async_queue_try_pop (calls));
  ccl_buffer_destroy (buffer);
  assert_same (g_async_queue_pop (calls), handle);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/buffer/transfers", test_transfers);
  test_add ("/buffer/waits", test_waits);
  test_add ("/buffer/rectangles", test_rectangles);
  test_add ("/buffer/map", test_map);
  test_add ("/buffer/unmap-after-failure", test_unmap_after_failure);
  test_add ("/buffer/sub-buffer", test_sub_buffer);
  test_add ("/buffer/refusals", test_refusals);
  test_add ("/buffer/migrate", test_migrate);
  test_add ("/buffer/destructor", test_destructor);
  return g_test_run ();
}
