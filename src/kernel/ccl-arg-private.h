/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-arg.h>
#include <stdlib.h>

#include "core/ccl-wrapper-private.h"

/* What a CCLArg is when it is not a wrapper. */
typedef struct
{
  GTypeInstance instance; /* has no class, which tells the two apart */
  size_t size;
  void *value; /* @bytes, or NULL for local memory */
  max_align_t bytes[];
} CCLPlainArg;

extern const CCLPlainArg ccl_skipped_arg;

static inline gboolean
ccl_arg_is_wrapper (gconstpointer arg)
{
  return ((const GTypeInstance *) arg)->g_class != NULL;
}

/* Frees any plain argument but ccl_skipped_arg. */
void ccl_plain_arg_free (CCLPlainArg *arg);

/* The arguments of one call, which owns the plain ones from @next on. */
typedef struct
{
  void **args;
  guint n_args;
  guint next;
  GPtrArray *overflow;
  void *room[32];
} CCLArgList;

/* Both read up to a NULL. @args may be NULL itself. */
void ccl_arg_list_init (CCLArgList *list, void **args);
void ccl_arg_list_init_va (CCLArgList *list, va_list args);

void ccl_arg_list_clear (CCLArgList *list);
