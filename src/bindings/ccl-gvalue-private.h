/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-gvalue.h>

/* It never changes, and copies share it. */
struct ccl_vector
{
  const char *host_type; /* interned, such as "cl_float4" */
  size_t size;
  guint8 data[];
};

/* Fails unless @dims is 1 to 3. This is an error and not a guard, because `CCL.Range()` in Python
 * makes a range of 0 dimensions. */
gboolean ccl_range_check_dims (guint dims, GError **err);

/* Makes each NULL item of @args an unset GValue. Call it before anything can fail. */
void ccl_gvalue_list_replace_nulls (GList *args);

/* @out borrows from @value. Gives FALSE if that cannot be an argument. */
gboolean ccl_value_from_gvalue (const GValue *value, CCLValue *out);
