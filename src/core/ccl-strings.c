/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-strings-private.h"

#include <string.h>

int
ccl_compare_strings (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

char *
ccl_format_sizes (guint dims, const size_t *sizes)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < dims; i++)
    g_string_append_printf (text, "%s%zu", i > 0 ? " x " : "", sizes[i]);
  return g_string_free (text, FALSE);
}
