/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-test.h"

/* A kernel for test_run() that stores @value, in which `n` is 1. */
#define TEST_KERNEL(value) "kernel void k (global int *out, uint n) { *out = " value "; }"

/* Launches "k" of @program, checked, and gives what it stored. */
static inline int
test_run (Fixture *f, CCLProgram *program)
{
  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, sizeof (int), NULL, &f->err);
  int result = -1;

  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue, CCL_RANGE (1), &f->err, out,
              1);
  ccl_buffer_read (out, f->queue, &result, sizeof result, &f->err);
  g_assert_no_error (f->err);
  return result;
}

/* Loads @path, and checks what the program was made from and what it gives. */
#define assert_loads(f, path, options, origin, result)                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (CCLProgram) loaded = ccl_program_load ((f)->ctx, (path), (options), &(f)->err);     \
    g_assert_cmpint (test_run ((f), loaded), ==, (result));                                        \
    g_assert_cmpint (ccl_program_get_origin (loaded), ==, (origin));                               \
  }                                                                                                \
  G_STMT_END

static inline GBytes *
test_read (const char *path)
{
  char *data;
  gsize size;

  g_assert_true (g_file_get_contents (path, &data, &size, NULL));
  return g_bytes_new_take (data, size);
}

/* Whether the fixture's device accepts the binary in the file @path. */
static inline gboolean
test_accepts_file (Fixture *f, const char *path)
{
  g_autoptr (GBytes) bytes = test_read (path);

  return ccl_device_accepts_binary (f->device, g_bytes_get_data (bytes, NULL),
                                    g_bytes_get_size (bytes), NULL);
}

static inline const char *
test_write_bytes (const char *name, const void *data, gsize size)
{
  const char *path = test_path (name);

  g_assert_true (g_file_set_contents (path, data, (gssize) size, NULL));
  return path;
}
