/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What every test program shares. Each runs once for each driver, which Meson chooses through the
 * environment. */

#pragma once

#include <coracle.h>

/* The newer constants, where the OpenCL headers are old. */
#include "../../src/core/ccl-opencl-private.h"

/* The first device that the driver under test has. */
typedef struct
{
  CCLContext *ctx;
  CCLDevice *device; /* borrowed from @ctx */
  CCLQueue *queue;   /* in order, without profiling */
  GError *err;       /* must be NULL again when the test ends */
} Fixture;

/* Starts GTest. Each test then has folders of its own, for the cache and for test_path(). */
void test_init (int *argc, char ***argv);

/* Add a test with or without a fixture. Each fails if it leaves a wrapper alive. */
void test_add (const char *path, void (*func) (Fixture *f));
void test_add_bare (const char *path, void (*func) (void));
void test_add_data (const char *path, GTestDataFunc func, gconstpointer data);

/* The text of the file tests/@name, such as "kernel/kernels/launch.cl". It is valid until the
 * program ends. */
const char *test_read_kernels (const char *name);

/* A built program; it aborts if @source does not build. */
CCLProgram *test_build (Fixture *f, const char *source, const char *options);

/* A path in the test's own folder, whose parent folders exist. It is freed when the test ends. */
const char *test_path (const char *name);

/* The same with '/' as the only separator, for a path that the driver reads. */
const char *test_driver_path (const char *name);

/* The same, after writing @contents there. */
const char *test_write (const char *name, const char *contents);

/* The path of the SPIR-V module tests/@name, or of a copy in this machine's byte order. It is freed
 * when the test ends. */
const char *test_get_module (const char *name);

/* Whether both the driver and the ICD loader have OpenCL @version, such as 210. */
gboolean test_has_version (Fixture *f, cl_uint version);

/* Whether the platform's name contains @text. */
gboolean test_driver_is (Fixture *f, const char *text);

/* Marks the test as skipped, and gives TRUE, unless the device has @feature. */
gboolean test_skip_unless (gboolean present, const char *feature);
gboolean test_skip_without_images (Fixture *f);

/* Checks the domain and code of *@err and that its message contains each text, then clears it. */
#define assert_fails(err, domain, code, ...)                                                       \
  test_assert_fails (__FILE__, __LINE__, (err), (domain), (code),                                  \
                     (const char *[]){ __VA_ARGS__, NULL })

/* The same for CCL_ERROR_ARGS in the error of the fixture @f. */
#define assert_bad_args(f, ...) assert_fails (&(f)->err, CCL_ERROR, CCL_ERROR_ARGS, __VA_ARGS__)

/* Checks that @array starts with the given elements of the type @T. */
#define assert_array_holds(f, array, T, ...)                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const T wanted_[] = { __VA_ARGS__ };                                                           \
    T found_[G_N_ELEMENTS (wanted_)];                                                              \
    ccl_array_read ((array), found_, G_N_ELEMENTS (found_), &(f)->err);                            \
    g_assert_no_error ((f)->err);                                                                  \
    g_assert_cmpmem (found_, sizeof found_, wanted_, sizeof wanted_);                              \
  }                                                                                                \
  G_STMT_END

void test_assert_fails (const char *file, int line, GError **err, GQuark domain, int code,
                        const char *const *texts);
