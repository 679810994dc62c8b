/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The libFuzzer target for the format FUZZ_KIND. */

#include "exercise.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  exercise (FUZZ_KIND, data, size);
  return 0;
}
