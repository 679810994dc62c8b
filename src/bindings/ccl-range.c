/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Ranges on the heap, for bindings. */

#include <string.h>

#include "bindings/ccl-gvalue-private.h"
#include "core/ccl-error-private.h"

G_DEFINE_BOXED_TYPE (CCLRange, ccl_range, ccl_range_copy, ccl_range_free)

gboolean
ccl_range_check_dims (guint dims, GError **err)
{
  if (dims < 1 || dims > 3)
    ccl_set_error (err, CCL_ERROR_ARGS, _ ("A range has 1 to 3 dimensions, not %u"), dims);
  return dims >= 1 && dims <= 3;
}

/* Returns a copy of @range, with @values stored at the start of the array whose offset is
 * @field. */
static CCLRange *
derive (CCLRange range, gsize field, const size_t *values, guint dims, GError **err)
{
  if (ccl_failed (err) || !ccl_range_check_dims (dims, err))
    return NULL;
  g_return_val_if_fail (values != NULL, NULL);

  if (dims > range.dims)
    {
      ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot give %u numbers to a range of %u dimensions"),
                     dims, range.dims);
      return NULL;
    }

  memcpy (G_STRUCT_MEMBER_P (&range, field), values, dims * sizeof *values);
  return ccl_range_copy (&range);
}

/**
 * ccl_range_new:
 * @sizes: (array length=dims): the number of work-items in each dimension
 * @dims: the number of dimensions, from 1 to 3
 * @err: return location for an error
 *
 * Makes a range of exactly these work-items.
 *
 * This is for bindings. In C, use CCL_RANGE().
 *
 * Returns: (transfer full): the range, or %NULL on error
 */
CCLRange *
ccl_range_new (const size_t *sizes, guint dims, GError **err)
{
  return derive ((CCLRange){ .dims = dims, .global = { 1, 1, 1 } }, offsetof (CCLRange, global),
                 sizes, dims, err);
}

/**
 * ccl_range_new_padded:
 * @sizes: (array length=dims): the least number of work-items in each dimension
 * @dims: the number of dimensions, from 1 to 3
 * @err: return location for an error
 *
 * Makes a range that may be rounded up to whole work-groups, for a kernel that checks its own
 * bounds.
 *
 * This is for bindings. In C, use CCL_RANGE_PADDED().
 *
 * Returns: (transfer full): the range, or %NULL on error
 */
CCLRange *
ccl_range_new_padded (const size_t *sizes, guint dims, GError **err)
{
  CCLRange *range = ccl_range_new (sizes, dims, err);

  if (range != NULL)
    range->padded = TRUE;
  return range;
}

/**
 * ccl_range_with_local:
 * @range: a range
 * @sizes: (array length=dims): the size of a work-group; the dimensions left out are 1
 * @dims: the number of sizes, at most that of @range
 * @err: return location for an error
 *
 * Copies @range and gives the copy a local size.
 *
 * This is for bindings. In C, use CCL_WITH_LOCAL().
 *
 * Returns: (transfer full): the copy, or %NULL on error
 */
CCLRange *
ccl_range_with_local (const CCLRange *range, const size_t *sizes, guint dims, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (range != NULL, NULL);

  for (guint i = 0; sizes != NULL && i < dims; i++)
    if (sizes[i] == 0)
      {
        ccl_set_error (err, CCL_ERROR_ARGS, _ ("A work-group cannot have a size of 0"));
        return NULL;
      }
  return derive (CCL_WITH_LOCAL (*range, 1), offsetof (CCLRange, local), sizes, dims, err);
}

/**
 * ccl_range_with_offset:
 * @range: a range
 * @ids: (array length=dims): the first global id; the dimensions left out start at 0
 * @dims: the number of ids, at most that of @range
 * @err: return location for an error
 *
 * Copies @range and gives the copy an offset.
 *
 * This is for bindings. In C, use CCL_WITH_OFFSET().
 *
 * Returns: (transfer full): the copy, or %NULL on error
 */
CCLRange *
ccl_range_with_offset (const CCLRange *range, const size_t *ids, guint dims, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (range != NULL, NULL);

  return derive (CCL_WITH_OFFSET (*range, 0), offsetof (CCLRange, offset), ids, dims, err);
}

/**
 * ccl_range_copy:
 * @range: a range
 *
 * Copies @range to the heap.
 *
 * This is for bindings. In C, use CCL_RANGE(), whose value can be assigned.
 *
 * Returns: (transfer full): the copy
 */
CCLRange *
ccl_range_copy (const CCLRange *range)
{
  return g_memdup2 (range, sizeof *range);
}

/**
 * ccl_range_free: (skip)
 * @range: (transfer full) (nullable): a range that a function gave
 *
 * Frees @range.
 *
 * This is for bindings. In C, use CCL_RANGE(), which needs no freeing.
 */
void
ccl_range_free (CCLRange *range)
{
  g_free (range);
}
