/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "rig.h"

Rig
rig_new (cl_uint version)
{
  Rig rig = { .version = version, .platform = fake_add_platform ("Fake", version) };

  rig.ids[0] = fake_add_device (rig.platform, "First", CL_DEVICE_TYPE_GPU);
  rig.ids[1] = fake_add_device (rig.platform, "Second", CL_DEVICE_TYPE_GPU);
  rig.ctx = ccl_context_new_any (&rig.err);
  for (guint i = 0; i < 2; i++)
    rig.devices[i] = ccl_context_get_device (rig.ctx, i, &rig.err);
  rig.queue = ccl_queue_new (rig.ctx, NULL, 0, &rig.err);
  g_assert_no_error (rig.err);
  return rig;
}

void
rig_clear (Rig *rig)
{
  g_assert_no_error (rig->err);
  g_clear_object (&rig->queue);
  g_clear_object (&rig->ctx);

  /* GTask's threads let go of their objects a moment after the result has arrived. */
  for (int i = 0; i < 100000 && !(ccl_wrapper_memcheck () && fake_is_idle ()); i++)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (100);
  g_assert_true (ccl_wrapper_memcheck ());
  fake_reset ();
}

void
rig_run (Rig *rig, CCLProgram *program, GError **err)
{
  cl_int x[] = { 1, 2, 3, 4 };
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new_copy (rig->ctx, x, sizeof x, err);

  ccl_launch (ccl_program_get_kernel (program, "add", err), rig->queue, CCL_RANGE (4), err, buffer,
              CCL_VALUE ((cl_int) 10));
  ccl_buffer_read (buffer, rig->queue, x, sizeof x, err);
  expect (err, x[0] == 11 && x[3] == 14);
}

CCLProgram *
rig_load (Rig *rig, GError **err)
{
  g_autoptr (GBytes) source = g_bytes_new_static (FAKE_SOURCE, sizeof FAKE_SOURCE - 1);

  return ccl_program_load_bytes (rig->ctx, source, NULL, err);
}

void
on_ready (GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
  *(GAsyncResult **) data = g_object_ref (result);
}

GAsyncResult *
await (GAsyncResult **result)
{
  while (*result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return *result;
}
