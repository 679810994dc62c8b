/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-program.h>

#include "device/ccl-context-private.h"
#include "device/ccl-dev-container-private.h"
#include "program/ccl-source-private.h"

/* A kernel that a program shares out by name. */
typedef struct
{
  char *name;
  CCLKernel *kernel;
  gboolean lent; /* the user has seen it, so it must last as long as the program */
} CCLSharedKernel;

struct ccl_program
{
  CCLDevContainer parent;

  /* Set by the constructor. */
  char *path;        /* the first file, for messages; or NULL */
  CCLSource *source; /* or NULL */

  /* Under the wrapper's lock. */
  GHashTable *kernels;          /* name to CCLSharedKernel */
  CCLSharedKernel *last_kernel; /* the one last asked for */
  char *log;
};

/* Wraps the result of a clCreateProgram... call. */
CCLProgram *ccl_program_adopt (cl_program handle, const char *path);

/* Takes @source. */
CCLProgram *ccl_program_new_take_source (CCLContext *ctx, CCLSource *source, const char *path,
                                         GError **err);

/* Builds with @options; a message shows the user's own, @shown. */
gboolean ccl_program_build_as (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices,
                               const char *options, const char *shown, GError **err);

/* Fails with CL_INVALID_DEVICE unless each of @devices is one of those of @container. */
gboolean ccl_program_check_devices (gpointer container, cl_uint n_devices,
                                    CCLDevice *const *devices, GError **err);

/* "'path'" or "the program", for a message. */
char *ccl_program_describe (CCLProgram *self);
