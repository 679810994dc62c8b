/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Sorting. The kernels are in kernels/sort*.cl. */

#include "array/ccl-call-private.h"

#include <string.h>

/* On a CPU a tile is long, so that each digit's keys fill several cache lines. */
#define CPU_TILE 32768

/* On NVIDIA, so few keys for each compute unit get small tiles, so that they reach more units. */
#define FEW_PER_UNIT 4096

#define HISTOGRAM_GROUPS_PER_UNIT 4

/* Where elements are before or after a pass. */
typedef struct
{
  CCLBuffer *buffer;
  cl_ulong first;
} Place;

#define PLACE_ARGS(place) CCL_BUFFER_ARG ((place).buffer), CCL_ULONG_ARG ((place).first)

typedef struct
{
  CCLCall *call;
  const CCLKernelSet *set;
  size_t n_tiles;
  guint8 flip[sizeof (cl_ulong)]; /* of a key's size */
  CCLBuffer *counts;

  /* Each pass goes from the first to the second, and then they are swapped. */
  Place keys[2], values[2];
} Sort;

static void
set_flip (Sort *self, CCLSortFlags flags)
{
  const CCLElementType *key = &self->call->key;
  gboolean is_descending = (flags & CCL_SORT_DESCENDING) != 0;
  gboolean is_floating = ccl_element_type_is_floating (key);
  gboolean is_signed = key->scalar == ccl_element_type_get_integer (key->size, TRUE)->scalar;

  memset (self->flip, is_descending && !is_floating ? 0xFF : 0, key->size);
  if (is_floating ? is_descending : is_signed)
    self->flip[G_BYTE_ORDER == G_LITTLE_ENDIAN ? key->size - 1 : 0] ^= 0x80;
}

static CCLTileShape
choose_shape (const CCLCall *call)
{
  CCLWorkspace *workspace = call->workspace;
  gboolean has_values = call->value.size > 0;

  /* A struct stays where it is, and its index of 2 bytes is carried through local memory. */
  size_t carried_size = call->value.width > 0 ? call->value.size : has_values ? 2 : 0;

  if (workspace->family == CCL_FAMILY_CPU)
    return ccl_workspace_fit_tile (workspace, CPU_TILE, call->key.size + carried_size, 0);

  /* Besides its keys and their origins, a work-item has 18 counts of 2 bytes and one of 4. */
  if (!call->is_one_pass)
    return ccl_workspace_fit_tile (workspace, call->key.size <= 4 ? 15 : 7,
                                   MAX (call->key.size + 2 * has_values, 4), 40);

  /* These were the fastest on an H100. A few more items would take the registers of a whole
   * work-group from each compute unit. */
  if (call->length < (size_t) workspace->n_units * FEW_PER_UNIT)
    return (CCLTileShape){ 256, 8 };
  if (call->key.size == 8 || carried_size == 8)
    return (CCLTileShape){ 256, 16 };
  return has_values ? (CCLTileShape){ 384, 18 } : (CCLTileShape){ 512, 15 };
}

#define launch(self, index, n_groups, err, ...)                                                    \
  ccl_call_launch_plain ((self)->call, (self)->set->kernels[index], (n_groups),                    \
                         CCL_VALUE_LIST (__VA_ARGS__), (err))

#define KEY_ARGS(self)                                                                             \
  CCL_UINT_ARG ((self)->call->length), CCL_BYTES_ARG ((self)->flip, (self)->call->key.size)

#define PASS_ARGS(self, shift)                                                                     \
  KEY_ARGS (self), CCL_UINT_ARG (shift), PLACE_ARGS ((self)->keys[0]),                             \
      PLACE_ARGS ((self)->keys[1]), PLACE_ARGS ((self)->values[0]),                                \
      PLACE_ARGS ((self)->values[1]), CCL_BUFFER_ARG ((self)->counts)

/* Makes room for the counts of digits. With one pass for each digit, it also counts them all. */
static gboolean
prepare_counts (Sort *self, size_t radix, GError **err)
{
  const CCLCall *call = self->call;
  CCLWorkspace *workspace = call->workspace;
  size_t size = radix * (call->is_one_pass ? call->key.size : self->n_tiles) * sizeof (cl_uint);

  self->counts = ccl_workspace_get_scratch (workspace, CCL_SCRATCH_TOTALS, size, err);
  if (self->counts == NULL || !call->is_one_pass)
    return self->counts != NULL;

  return ccl_submit_zeros (workspace->queue, self->counts, 0, size, err)
         && launch (self, 0, MIN (self->n_tiles, workspace->n_units * HISTOGRAM_GROUPS_PER_UNIT),
                    err, KEY_ARGS (self), PLACE_ARGS (self->keys[0]),
                    CCL_BUFFER_ARG (self->counts));
}

static gboolean
run_pass (Sort *self, size_t radix, guint shift, GError **err)
{
  if (self->call->is_one_pass)
    {
      cl_uint epoch;
      CCLBuffer *states =
          ccl_workspace_get_states (self->call->workspace, self->n_tiles * radix, &epoch, err);

      return states != NULL
             && launch (self, 1, self->n_tiles, err, PASS_ARGS (self, shift),
                        CCL_BUFFER_ARG (states), CCL_UINT_ARG (epoch));
    }

  return launch (self, 0, self->n_tiles, err, KEY_ARGS (self), CCL_UINT_ARG (shift),
                 PLACE_ARGS (self->keys[0]), CCL_BUFFER_ARG (self->counts))
         && (self->n_tiles == 1
             || launch (self, 1, radix, err, CCL_BUFFER_ARG (self->counts), CCL_UINT_ARG (0),
                        CCL_UINT_ARG (self->n_tiles)))
         && launch (self, 2, self->n_tiles, err, PASS_ARGS (self, shift));
}

/* Puts @array in places[0], and room for a copy of it in places[1]. */
static gboolean
prepare_places (const CCLCall *call, Place places[2], const CCLArray *array, CCLScratchKind kind,
                GError **err)
{
  size_t size = call->length * array->view.type.size;

  places[0] = (Place){ array->view.buffer, array->view.first };
  places[1] = (Place){ ccl_workspace_get_scratch (call->workspace, kind, size, err), 0 };
  return places[1].buffer != NULL;
}

static void
swap (Place places[2])
{
  Place first = places[0];

  places[0] = places[1];
  places[1] = first;
}

/* After an odd number of passes, the elements are in the scratch memory. */
static gboolean
bring_back (const CCLCall *call, const Place *place, const CCLArray *array, GError **err)
{
  const CCLView *view = &array->view;

  return place->buffer == view->buffer
         || ccl_submit_copy (call->workspace->queue, place->buffer, 0, view->buffer,
                             view->first * view->type.size, view->length * view->type.size, err);
}

static gboolean
sort (CCLCall *call, const CCLArray *keys, const CCLArray *values, CCLSortFlags flags, GError **err)
{
  guint digit_bits = ccl_workspace_get_digit_bits (call->workspace);
  size_t radix = (size_t) 1 << digit_bits;
  Sort self = { .call = call };

  set_flip (&self, flags);

  /* Integers of one size share their kernels, as do all values of one size. */
  if (!ccl_element_type_is_floating (&call->key))
    call->key = *ccl_element_type_get_integer (call->key.size, FALSE);
  if (values != NULL)
    {
      size_t size = values->view.type.size;
      const CCLElementType *word = ccl_element_type_get_integer (size, FALSE);

      call->value = word != NULL ? *word : (CCLElementType){ .size = size };
    }

  call->type = *ccl_element_type_get (CCL_SCALAR_UINT, 1);
  call->is_one_pass = call->workspace->family == CCL_FAMILY_NVIDIA;
  call->shape = choose_shape (call);
  self.n_tiles = ccl_count_tiles (call->length, call->shape);
  self.set = ccl_call_get_kernels (call, err);

  if (self.set == NULL || !prepare_places (call, self.keys, keys, CCL_SCRATCH_KEYS, err))
    return FALSE;
  memcpy (self.values, self.keys, sizeof self.values);
  if ((values != NULL && !prepare_places (call, self.values, values, CCL_SCRATCH_VALUES, err))
      || !prepare_counts (&self, radix, err))
    return FALSE;

  for (guint shift = 0; shift < 8 * call->key.size; shift += digit_bits)
    {
      if (!run_pass (&self, radix, shift, err))
        return FALSE;
      swap (self.keys);
      swap (self.values);
    }

  return bring_back (call, &self.keys[0], keys, err)
         && (values == NULL || bring_back (call, &self.values[0], values, err));
}

static gboolean
check_arrays (const CCLCall *call, const CCLArray *keys, const CCLArray *values, GError **err)
{
  if (keys->view.type.width != 1)
    {
      g_autofree char *name = ccl_element_type_describe (&keys->view.type);

      return ccl_call_refuse (call, err, _ ("a key must be a number, not %s"), name);
    }
  if (call->length > CCL_MAX_RANGE)
    return ccl_call_refuse (call, err, _ ("there are %zu keys, and the limit is %zu"), call->length,
                            CCL_MAX_RANGE);
  if (keys->is_read_only || (values != NULL && values->is_read_only))
    return ccl_call_refuse (call, err, _ ("the keys or the values are read-only"));
  if (values == NULL)
    return TRUE;

  if (values->view.length != call->length)
    return ccl_call_refuse (call, err, _ ("there are %zu keys, but %zu values"), call->length,
                            values->view.length);
  if (values->queue != keys->queue)
    return ccl_call_refuse (call, err, _ ("the keys and the values belong to different queues"));
  return !ccl_arrays_overlap (keys, values)
         || ccl_call_refuse (call, err, _ ("the keys and the values overlap"));
}

/**
 * ccl_array_sort:
 * @keys: an array of numbers
 * @values: (nullable): an array of the same length and of any type, whose elements move with their
 *   keys
 * @flags: the order
 * @err: return location for an error
 *
 * Sorts @keys in place. Equal keys keep their order, also with %CCL_SORT_DESCENDING. It does not
 * wait for the device.
 *
 * Among floating keys, -0 equals +0, and NaNs come last in either order, as equals. Doubles can be
 * sorted on a device that cannot compute with them.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_array_sort (CCLArray *keys, CCLArray *values, CCLSortFlags flags, GError **err)
{
  return ccl_array_sort_at (keys, values, flags, NULL, err);
}

/**
 * ccl_array_sort_at: (skip)
 * @keys: an array of numbers
 * @values: (nullable): an array whose elements move with their keys
 * @flags: the order
 * @location: (nullable): the caller's place, as for ccl_each_v()
 * @err: return location for an error
 *
 * Like ccl_array_sort(), which in C and C++ is also a macro that fills in @location.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_array_sort_at (CCLArray *keys, CCLArray *values, CCLSortFlags flags, const char *location,
                   GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_array_is_valid (keys), FALSE);
  g_return_val_if_fail (values == NULL || ccl_array_is_valid (values), FALSE);
  g_return_val_if_fail ((flags & ~CCL_SORT_DESCENDING) == 0, FALSE);

  g_auto (CCLCall) call = { CCL_OPERATION_SORT, .location = location, .length = keys->view.length,
                            .key = keys->view.type };

  /* Keys that are their own values need no second move. */
  if (values != NULL && values->queue == keys->queue && ccl_arrays_coincide (keys, values))
    values = NULL;
  if (!check_arrays (&call, keys, values, err))
    return FALSE;
  if (call.length < 2)
    return TRUE;

  call.workspace = ccl_workspace_lock (keys->queue, err);
  return call.workspace != NULL && sort (&call, keys, values, flags, err);
}
