/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The instructions that it takes to ask again for a fact that cannot change. */

#include "bench.h"

static void
ask (void *device, guint count)
{
  GError *err = NULL;
  guint64 total = 0;

  for (guint i = 0; i < count; i++)
    total += ccl_device_get_info_scalar (device, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, &err);
  bench_check (err);
  g_assert_cmpuint (total, >=, count);
}

int
main (G_GNUC_UNUSED int argc, char **argv)
{
  bench_use_callgrind (argv);

  g_autoptr (CCLQueue) queue = bench_queue_new ();
  CCLDevice *device = ccl_queue_get_device (queue, NULL);

  bench_at_most ("ccl_device_get_info_scalar", bench_instructions ("scalar", ask, device, 20000),
                 "instructions", 150);

  /* As after a listing of the device, with the wanted fact neither the first nor the last. */
  for (cl_device_info param = CL_DEVICE_TYPE; param <= CL_DEVICE_PRINTF_BUFFER_SIZE; param++)
    ccl_device_get_info (device, param, NULL);
  bench_at_most ("The same, with every other fact cached",
                 bench_instructions ("crowded", ask, device, 20000), "instructions", 150);
  return bench_status ();
}
