/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-program.h>

#include "binary/ccl-binary-private.h"
#include "device/ccl-context-private.h"
#include "device/ccl-dev-container-private.h"
#include "source/ccl-options-private.h"
#include "source/ccl-source-tree-private.h"

/* An attachment is data that a higher layer keeps for as long as a program lives. The program sees
 * only these callbacks, whose address is also the key under which the data is found. */
typedef struct
{
  GDestroyNotify destroy;

  /* Optional, and called with no lock held. OpenCL will not build a program that has kernels, so
   * this releases all that it can. Returns FALSE if it must keep some. */
  gboolean (*prepare_build) (gpointer data);

  /* Likewise optional, and called once a build has replaced the code. What the user got from the old
   * code must stay valid, but must not be given out again. */
  void (*retire) (gpointer data);
} CCLAttachmentType;

typedef struct CCLAttachment CCLAttachment;
struct CCLAttachment
{
  const CCLAttachmentType *type;
  gpointer data;
  CCLAttachment *next; /* atomic */
};

/* The latest build, compilation or link on one device. */
typedef struct
{
  const char *user_options;
  const char *driver_options; /* with all that Coracle added */
  const char *log;            /* already translated; replaces the driver's, unless it is NULL */
} CCLLastBuild;

/* Where the binaries come from, if the loader took them in place of compiling. */
typedef enum
{
  CCL_PREBUILT_NONE,
  CCL_PREBUILT_BUNDLE,
  CCL_PREBUILT_CACHE, /* or were built apart for each device */
} CCLPrebuilt;

struct ccl_program
{
  CCLDevContainer parent;

  /* Set by whoever creates the program, before anyone else can see it. Any may be NULL. */
  char *path; /* the first file, for messages */
  CCLOrigin origin;
  CCLPrebuilt prebuilt;
  CCLSource *source;         /* the text that the log's line numbers refer to */
  CCLSourceTree *tree;       /* the user's files, if it was loaded from any */
  CCLScratch *scratch;       /* the copies of headers that @source includes */
  GBytes *il;                /* the SPIR-V that it comes from, directly or not */
  GPtrArray *linked_objects; /* the programs that it was linked from, if only it has them */
  char *content_hash;        /* of what it was made from, if all that is known; no options */
  CCLHandleRef *context;     /* keeps the cl_context alive */
  gboolean is_for_binary;    /* no kernel of it is launched, so its types do not matter */

  CCLAttachment *attachments; /* atomic; a list that only grows */

  /* Under the wrapper's lock, once the program is shared. */
  CCLSignatureTable *signatures; /* those that tell more than the driver may; or NULL */
  gboolean lacks_types;    /* asking the compiler about them failed, perhaps for a passing cause */
  GHashTable *last_builds; /* from cl_device_id to CCLLastBuild */
  gint64 built_at;         /* the real time at which its latest build began, or 0 */
  char *joined_log;        /* what ccl_program_get_build_log() last returned */
};

/* ccl-program.c */

/* Wraps the result of a clCreateProgram... call. */
CCLProgram *ccl_program_adopt (cl_program handle, CCLOrigin origin, const char *path);

/* Takes @source. */
CCLProgram *ccl_program_new_take_source (CCLContext *ctx, CCLSource *source, const char *path,
                                         GError **err);

/* Parses a SPIR-V module, and checks that every device of @ctx can take it. */
CCLBinaryInfo *ccl_program_check_il (CCLContext *ctx, GBytes *il, const char *path, GError **err);

/* @il has passed that check, which gave @signatures. */
CCLProgram *ccl_program_create_with_il (CCLContext *ctx, GBytes *il, const char *path,
                                        CCLSignatureTable *signatures, GError **err);

/* Fails with CL_INVALID_DEVICE unless each of @devices is one of those of @container. */
gboolean ccl_program_check_devices (gpointer container, cl_uint n_devices,
                                    CCLDevice *const *devices, GError **err);

/* "'path'" or "the program", for a message. */
char *ccl_program_describe (CCLProgram *self);

/* Takes @data, and returns the attachment of @type: if another thread attached one first, that is
 * kept and @data is destroyed. */
gpointer ccl_program_attach (CCLProgram *self, const CCLAttachmentType *type, gpointer data);

/* NULL if there is none. It takes no lock, and is cheap enough for a launch. */
static inline gpointer
ccl_program_get_attachment (CCLProgram *self, const CCLAttachmentType *type)
{
  for (CCLAttachment *each = g_atomic_pointer_get (&self->attachments); each != NULL;
       each = g_atomic_pointer_get (&each->next))
    if (each->type == type)
      return each->data;
  return NULL;
}

/* ccl-program-build.c */

/* Builds, or only compiles, with @driver_options. Messages and ccl_program_get_options() show
 * @user_options. With 0 devices, it is for all. */
gboolean ccl_program_run_compiler (CCLProgram *self, cl_uint n_devices, const cl_device_id *devices,
                                   const char *driver_options, const char *user_options,
                                   gboolean compile_only, GError **err);

/* ccl-program-query.c */

/* Copies @build. NULL options are stored as empty. */
void ccl_program_set_last_build (CCLProgram *self, cl_device_id device, const CCLLastBuild *build);

/* The strings are valid as long as @self. All are NULL if there was no build. */
CCLLastBuild ccl_program_get_last_build (CCLProgram *self, cl_device_id device);

/* The log as the driver wrote it. */
char *ccl_program_dup_raw_log (CCLProgram *self, cl_device_id device);

/* A hash of the program's content and options, the same in every process; NULL if it is unknown. */
char *ccl_program_dup_id (CCLProgram *self);

/* ccl-program-binary.c */

typedef struct
{
  CCLDevice *device;
  GBytes *bytes;
  const char *path;          /* for messages, or NULL */
  const CCLBinaryInfo *info; /* if the caller has parsed @bytes; otherwise NULL */
} CCLDeviceBinary;

/* Checks each binary against its device first. @status_out may be NULL. */
CCLProgram *ccl_program_create_with_binaries (CCLContext *ctx, const CCLDeviceBinary *binaries,
                                              cl_uint n_binaries, cl_int *status_out, GError **err);

/* The current binary of each of @devices, as GBytes. */
GPtrArray *ccl_program_fetch_binaries (CCLProgram *self, cl_uint n_devices,
                                       CCLDevice *const *devices, GError **err);

/* ccl-program-signatures.c */

/* Sets @err for a kernel that @self lists, but whose name clCreateKernel() refuses. */
void ccl_program_explain_uncreatable (CCLProgram *self, const char *name, GError **err);

/* An array that owns a new cl_kernel of each kernel, accessors included. */
GPtrArray *ccl_program_create_kernel_handles (CCLProgram *self, GError **err);

/* The sorted names of the user's kernels or, with @of_accessors, of the variables that have one. */
GStrv ccl_program_list_names (CCLProgram *self, gboolean of_accessors, GError **err);

/* Asks the driver for the signature of @kernel, whose platform has @version. */
CCLSignature *ccl_signature_ask (cl_kernel kernel, cl_uint version, GError **err);

/* Asks the driver for the signatures of all its kernels, and leaves out any that it cannot give. */
CCLSignatureTable *ccl_program_ask_signatures (CCLProgram *self);

/* Takes @signatures, which may be NULL. */
void ccl_program_store_signatures (CCLProgram *self, CCLSignatureTable *signatures);

gboolean ccl_program_has_stored_signatures (CCLProgram *self);

/* The signature that @self has stored for @kernel; NULL if the driver must be asked. */
CCLSignature *ccl_program_dup_stored_signature (CCLProgram *self, const char *kernel);

/* A new table of all its kernels: the stored signatures, and the driver's for the rest. */
CCLSignatureTable *ccl_program_list_signatures (CCLProgram *self, GError **err);

/* ccl-program-types.c */

/* The signatures of a program that was just built with the driver's @options, with what their types
 * stand for. Returns NULL if the driver's own answers tell as much. With 0 devices, it is for all. */
CCLSignatureTable *ccl_program_resolve_types (CCLProgram *program, cl_uint n_devices,
                                              const cl_device_id *devices, const char *options);
