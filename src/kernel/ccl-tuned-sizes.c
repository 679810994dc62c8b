/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "kernel/ccl-tuned-sizes-private.h"

#include <string.h>

#define MAX_ENTRIES 64

/* A group below this is slow on most devices. */
#define SMALL_GROUP 32

static gboolean
is_for (const CCLTunedSize *size, guint dims, gboolean padded, const size_t *global)
{
  return size->dims == dims && size->padded == !!padded
         && memcmp (size->global, global, dims * sizeof *global) == 0;
}

void
ccl_tuned_sizes_add (GArray *sizes, const CCLTunedSize *size)
{
  for (guint i = sizes->len; i-- > 0;)
    if (is_for (&g_array_index (sizes, CCLTunedSize, i), size->dims, size->padded, size->global))
      g_array_remove_index (sizes, i);
  if (sizes->len == MAX_ENTRIES)
    g_array_remove_index (sizes, 0);
  g_array_append_vals (sizes, size, 1);
}

/* Whether the two ranges round up to the same powers of two. */
static gboolean
is_same_class (const CCLTunedSize *size, const CCLRange *range)
{
  if (size->dims != range->dims)
    return FALSE;

  for (guint i = 0; i < range->dims; i++)
    {
      size_t a = size->global[i] - 1, b = range->global[i] - 1;

      if ((a ^ b) > (a & b))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_legal (const CCLTunedSize *size, const CCLRange *range, const CCLGroupLimits *limits)
{
  if (size->local[0] == 0)
    return !range->padded;

  for (guint i = 0; i < range->dims; i++)
    if (size->local[i] > limits->items[i]
        || (!range->padded && range->global[i] % size->local[i] != 0))
      return FALSE;
  return ccl_count_items (size->dims, size->local) <= limits->group;
}

/* Whether this is a small group that won only because no larger one divides its range. It would
 * slow other ranges down. */
static gboolean
won_for_lack_of_divisors (const CCLTunedSize *size)
{
  if (size->padded || size->local[0] == 0
      || ccl_count_items (size->dims, size->local) >= SMALL_GROUP)
    return FALSE;

  for (guint i = 0; i < size->dims; i++)
    {
      size_t twice = 2 * size->local[i];

      if (twice <= size->global[i] && size->global[i] % twice != 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
ccl_tuned_sizes_find (const GArray *sizes, const CCLRange *range, const CCLGroupLimits *limits,
                      size_t local[3])
{
  const CCLTunedSize *found = NULL;

  /* The entry for this very range, or else the latest of its class. */
  for (guint i = sizes != NULL ? sizes->len : 0; i-- > 0;)
    {
      const CCLTunedSize *size = &g_array_index (sizes, CCLTunedSize, i);

      if (!is_same_class (size, range) || !is_legal (size, range, limits))
        continue;
      if (is_for (size, range->dims, range->padded, range->global))
        {
          found = size;
          break;
        }
      if (found == NULL && !won_for_lack_of_divisors (size))
        found = size;
    }

  for (guint i = 0; i < 3 && found != NULL; i++)
    local[i] = i < found->dims ? found->local[i] : found->local[0] != 0;
  return found != NULL;
}
