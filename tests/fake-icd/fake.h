/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A small OpenCL driver for what real ones cannot be made to do. A test program links it in place
 * of the ICD loader, and steers it through these calls.
 *
 * It aborts on what a real driver need not survive: a handle that is dead or of the wrong kind, a
 * release too many, or an entry point that the platform's version lacks. */

#pragma once

#include <coracle.h>

/* Removes every platform. Aborts if a handle was never released. */
void fake_reset (void);

/* Whether every handle has been released. */
gboolean fake_is_idle (void);

/* Versions are as 120 and 300. A device has all the features of its platform's version. */
cl_platform_id fake_add_platform (const char *name, cl_uint version);
cl_device_id fake_add_device (cl_platform_id platform, const char *name, cl_device_type type);

/* Sets what a handle answers to a query. With NULL @data, the query fails. */
void fake_answer (gpointer handle, cl_uint param, const void *data, size_t size);
void fake_answer_text (gpointer handle, cl_uint param, const char *text);

#define fake_answer_value(handle, param, T, ...)                                                   \
  fake_answer ((handle), (param), &(T){ __VA_ARGS__ }, sizeof (T))

typedef enum
{
  FAKE_BUILD_FAILS = 1 << 0,
  FAKE_REFUSES_BINARIES = 1 << 1,      /* when the program is created */
  FAKE_CANNOT_BUILD_BINARIES = 1 << 2, /* only when it is built */
  FAKE_ALONE_IN_CONTEXT = 1 << 3,      /* with others, the context is NULL and no status is set */
  FAKE_HIDES_TYPES = 1 << 4,           /* it makes up the names of parameters' types */
} FakeQuirks;

/* The log of each build on a device is its answer to CL_PROGRAM_BUILD_LOG. */
void fake_set_quirks (cl_device_id device, FakeQuirks quirks);

/* Makes every call that is about @handle fail with FAKE_FAULT, from now on. */
void fake_break (gpointer handle);

/* What an injected fault returns. The driver gives it for no other reason. */
#define FAKE_FAULT CL_OUT_OF_HOST_MEMORY

/* Starts counting calls again, and fails those from @first to @last, counted from 1. Only the calls
 * of @function count, unless it is NULL. A failed retain or release still takes effect. */
void fake_fail (const char *function, guint first, guint last);

/* Until the next fake_fail(), a call that should return a handle or a pointer fails by returning
 * NULL, and sets no status. */
void fake_fail_silently (void);

/* The calls counted since fake_fail(), and the function that failed first, or NULL. */
guint fake_count (void);
const char *fake_get_failed (void);

/* How often @function was called: since fake_reset(), and ever. */
guint fake_count_calls (const char *function);
gboolean fake_was_reached (const char *function);

guint fake_count_launches (cl_kernel kernel);

/* The one kernel that does its work; any other kernel runs as if it were empty. Any SPIR-V is taken
 * to hold just this, and one `int` variable. */
#define FAKE_SOURCE "kernel void add (global int *x, int n) { x[get_global_id (0)] += n; }\n"
