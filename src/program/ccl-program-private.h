/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-program.h>

#include "device/ccl-context-private.h"
#include "device/ccl-dev-container-private.h"
#include "binary/ccl-binary-private.h"
#include "load/ccl-build-private.h"

/* A kernel that a program shares out by name. */
typedef struct
{
  char *name;
  CCLKernel *kernel;
  gboolean lent; /* the user has seen it, so it must last as long as the program */
} CCLSharedKernel;

/* The latest build on a device. The texts are in the program's info cache. */
typedef struct
{
  const char *options; /* the user's */
  const char *log;     /* NULL to ask the driver */
} CCLBuildNote;

struct ccl_program
{
  CCLDevContainer parent;

  /* Set by the constructor. */
  char *path; /* the first file, for messages; or NULL */
  CCLOrigin origin;
  CCLSource *source;     /* what the compiler's lines refer to, or NULL */
  GHashTable *aliases;   /* from links given to the compiler to the user's folders, or NULL */
  GBytes *il;            /* or NULL */
  CCLHandleRef *context; /* after a load; or NULL */
  CCLCode *code;         /* what a loader built it from, or NULL */
  char *code_id;         /* a hash of that, or of a binary; or NULL */
  CCLSignatureTable *signatures; /* where the driver cannot tell them, or NULL */

  /* Under the wrapper's lock. */
  GHashTable *kernels;          /* name to CCLSharedKernel */
  CCLSharedKernel *last_kernel; /* the one last asked for */
  GHashTable *notes;            /* cl_device_id to CCLBuildNote */
  GHashTable *symbols;
  char *log;
};

/* Wraps the result of a clCreateProgram... call. */
CCLProgram *ccl_program_adopt (cl_program handle, CCLOrigin origin, const char *path);

/* Takes @source. */
CCLProgram *ccl_program_new_take_source (CCLContext *ctx, CCLSource *source, const char *path,
                                         GError **err);

/* Builds or compiles with @options; messages and ccl_program_get_options() show @shown. */
gboolean ccl_program_build_as (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices,
                               const char *options, const char *shown, gboolean compile_only,
                               GError **err);

/* Fails with CL_INVALID_DEVICE unless each of @devices is one of those of @container. */
gboolean ccl_program_check_devices (gpointer container, cl_uint n_devices,
                                    CCLDevice *const *devices, GError **err);

/* "'path'" or "the program", for a message. */
char *ccl_program_describe (CCLProgram *self);

/* A program's constructor calls these, before anyone else can see it. */
void ccl_program_set_code (CCLProgram *self, CCLCode *code);

/* Both check the bytes first. @info_out may be NULL. @paths has a name for each binary, or ends
 * early in NULL, and the last name then serves for the rest. */
CCLProgram *ccl_program_create_with_il (CCLContext *ctx, GBytes *il, const char *path,
                                        CCLBinaryInfo **info_out, GError **err);
CCLProgram *ccl_program_create_with_binaries (CCLContext *ctx, cl_uint n_devices,
                                              CCLDevice *const *devices, GBytes *const *binaries,
                                              const char *const *paths, cl_int *status_out,
                                              GError **err);

/* The current binary of each of @devices, as GBytes. */
GPtrArray *ccl_program_fetch_binaries (CCLProgram *self, cl_uint n_devices,
                                       CCLDevice *const *devices, GError **err);

/* Remembers a build. @log stands in for the driver's, unless it is NULL. */
void ccl_program_note_build (CCLProgram *self, cl_device_id device, const char *options,
                             const char *log);
char *ccl_program_dup_raw_log (CCLProgram *self, cl_device_id device);

/* Appends what each device's compiler said, at the user's files, to either or both. */
gboolean ccl_program_read_logs (CCLProgram *self, GPtrArray *records, GString *log, GError **err);

/* An array that owns a new cl_kernel of each kernel, accessors included. */
GPtrArray *ccl_program_create_kernel_handles (CCLProgram *self, GError **err);

/* The sorted names of the user's kernels, or of the variables that have an accessor. */
GStrv ccl_program_list_names (CCLProgram *self, gboolean of_accessors, GError **err);

/* Asks the driver for the signature of @kernel, whose platform has @version. */
CCLSignature *ccl_signature_ask (cl_kernel kernel, cl_uint version, GError **err);

/* The signature that @self has stored for @kernel; NULL if the driver must be asked. */
CCLSignature *ccl_program_dup_stored_signature (CCLProgram *self, const char *kernel);

/* A new table of all its kernels: the stored signatures, and the driver's for the rest. */
CCLSignatureTable *ccl_program_list_signatures (CCLProgram *self, GError **err);

/* A hash of the program's code and options, the same in every process; NULL if it is not known. */
char *ccl_program_dup_id (CCLProgram *self);
