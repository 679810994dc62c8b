/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* One call of an operation on arrays. It goes through these steps:
 *
 *   ccl_call_begin()        checks the arguments, and locks the queue's workspace
 *   ccl_call_get_kernels()  finds the kernels for what the call's fields then say, or builds them
 *   ccl_call_launch()       launches one of those that run the texts */

#pragma once

#include "array/ccl-workspace-private.h"

#define CCL_MAX_TEXT_ARGS 64

typedef enum
{
  CCL_OPERATION_EACH,
  CCL_OPERATION_SUM,
  CCL_OPERATION_REDUCE,
  CCL_OPERATION_SCAN,
  CCL_OPERATION_SELECT,
  CCL_OPERATION_HISTOGRAM,
  CCL_OPERATION_SORT
} CCLOperation;

/* An argument that texts know by a name. */
typedef struct
{
  guint position;         /* among the call's arguments, from 0 */
  const char *given_name; /* by CCL_AS(), or NULL */
  CCLElementType type;    /* of the value, or of an element */

  CCLArray *array; /* or NULL */
  gboolean is_whole;

  const void *bytes; /* what the kernel gets: the value, or the array's first index */
  cl_ulong room;     /* for those */
} CCLTextArg;

typedef struct
{
  CCLOperation operation;

  /* What the user gave. Each may be NULL. */
  const char *text, *condition, *combine, *initial;
  const char *spelling; /* of the arguments */
  const char *location; /* of the call, as "file:line" */
  CCLArray *out;

  /* What ccl_call_begin() finds. */
  CCLWorkspace *workspace;
  const char *prelude;
  size_t length;
  gboolean has_overlap; /* some arrays share memory */
  guint n_values;       /* the call's arguments */
  guint n_args;         /* those of them in @args */

  /* What the operation chooses. The kernels' comments explain them. */
  CCLTileShape shape;
  gboolean is_one_pass;
  CCLElementType type, value, key;

  CCLTextArg *args; /* room for CCL_MAX_TEXT_ARGS */
} CCLCall;

void ccl_call_clear (CCLCall *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CCLCall, ccl_call_clear)

/* It takes care of sticky errors. */
gboolean ccl_call_begin (CCLCall *self, const CCLValue *values, guint n_values, GError **err);

/* Sets @err to say that the call cannot run, and why. Gives FALSE. */
gboolean ccl_call_refuse (const CCLCall *self, GError **err, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* The public name of the operation. */
const char *ccl_call_get_name (const CCLCall *self);

/* How the caller wrote an argument, for g_free(); NULL if that is not known. */
char *ccl_call_dup_spelling (const CCLCall *self, const CCLTextArg *arg);

/* Fails if the device cannot compute with @type. @what is a phrase for it to translate. */
gboolean ccl_call_check_type (const CCLCall *self, const CCLElementType *type, const char *what,
                              GError **err);

const CCLKernelSet *ccl_call_get_kernels (CCLCall *self, GError **err);

/* Launches a @kernel that does not run the texts. */
gboolean ccl_call_launch_plain (const CCLCall *self, CCLKernel *kernel, size_t n_groups,
                                const CCLValue *args, guint n_args, GError **err);

/* Launches @kernel with the user's arguments, and then those in @more. */
gboolean ccl_call_launch (const CCLCall *self, CCLKernel *kernel, size_t n_groups,
                          const CCLValue *more, guint n_more, GError **err);

/* Builds the call's program, and adds its kernels to the workspace. */
const CCLKernelSet *ccl_call_generate (const CCLCall *self, GError **err);
