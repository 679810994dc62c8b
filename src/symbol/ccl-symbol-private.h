/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-symbol.h>

#include "program/ccl-program-private.h"
#include "source/ccl-accessor-private.h"

struct ccl_symbol
{
  GObject parent;

  GWeakRef program;
  CCLSymbolKind kind;
  char *name;
  gboolean has_accessor;

  /* What the program's binary says of a variable; a size of 0 means unknown. */
  guint64 listed_size;
  gboolean listed_as_constant;

  GMutex lock;
  GHashTable *infos; /* under the lock; from a device's handle to its CCLVariableInfo */
};
