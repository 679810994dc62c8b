/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Accessors: the kernels through which the host reaches a program-scope variable. The one for x is
 *
 *   kernel void ccl_access_x (global uchar *data, ulong offset, ulong size, int operation)
 *
 * Bundles contain built accessors, so what they do must not change. */

#pragma once

#include <glib.h>

#define CCL_ACCESSOR_PREFIX "ccl_access_"

/* How many bytes one work-item copies. */
#define CCL_ACCESSOR_CHUNK 256

typedef enum
{
  CCL_ACCESS_DESCRIBE,
  CCL_ACCESS_READ,
  CCL_ACCESS_WRITE
} CCLAccess;

/* What CCL_ACCESS_DESCRIBE writes to the data. */
typedef struct
{
  guint64 address, size, is_constant;
} CCLVariableInfo;

/* Appends the accessor of the variable @name, whose size is the OpenCL C expression @size. */
void ccl_accessor_append (GString *text, const char *name, const char *size);
