/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the public headers declare. list-types.py writes these functions. */

#pragma once

#include <coracle.h>

typedef struct
{
  const char *type_name;
  guint n_in_type; /* how many enumerators that type has */
  gboolean is_flag;
  const char *name;
  gint64 value;
} Enumerator;

/* Visits the value of each CCL_TYPE_* macro. */
void foreach_type (void (*visit) (GType type));

void foreach_enumerator (void (*visit) (const Enumerator *enumerator));
