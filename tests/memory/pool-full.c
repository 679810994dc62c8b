/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A pool on a device that is out of memory. The drivers here overcommit, so this program puts
 * itself between the library and their clCreateBuffer(). */

#include <dlfcn.h>

#include "ccl-test.h"

static CCLBufferPool *pool;
static size_t room; /* for the pool and the new buffer together */

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *status)
{
  __typeof__ (clCreateBuffer) *real = dlsym (RTLD_NEXT, "clCreateBuffer");

  if (ccl_buffer_pool_get_size (pool) + size <= room)
    return real (context, flags, size, host_ptr, status);

  *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}

/* How much the pool keeps after a buffer of @size has been taken and dropped. */
static size_t
borrow (Fixture *f, size_t size)
{
  ccl_buffer_destroy (ccl_buffer_pool_acquire (pool, f->queue, size, &f->err));
  return ccl_buffer_pool_get_size (pool);
}

static void
test_retry (Fixture *f)
{
  pool = ccl_buffer_pool_new (f->ctx, G_MAXSIZE, &f->err);
  room = 4000;

  g_assert_cmpuint (borrow (f, 1024), ==, 1024);
  g_assert_cmpuint (borrow (f, 2048), ==, 3072);
  g_assert_cmpuint (borrow (f, 1536), ==, 1536);

  /* Its class would not fit. */
  g_assert_cmpuint (borrow (f, 3999), ==, 3999);

  g_assert_cmpuint (borrow (f, 4001), ==, 0);
  assert_fails (&f->err, CCL_OCL_ERROR, CL_MEM_OBJECT_ALLOCATION_FAILURE, "4001 bytes");
  g_clear_object (&pool);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/pool-full/retry", test_retry);
  return g_test_run ();
}
