/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The operations that take texts: which kernels each launches, and in what shape. The files of
 * kernels/ explain the methods. */

#include "array/ccl-call-private.h"

#include <string.h>

/* So many work-groups for each compute unit keep it busy, and even out the load. */
#define GROUPS_PER_UNIT 8

/* On a CPU: the tile of a scan or a selection, and the longest run of any other work-item. */
#define CPU_TILE 4096
#define CPU_RUN 65536

/* A scan on a CPU takes so many tiles for each compute unit at a time, so that they are still in the
 * cache for its second pass. */
#define CPU_SCAN_TILES 32

/* On a GPU: the bytes of values that a work-item takes from a tile, and the most tiles that a
 * work-group adds or counts. */
#define GPU_ITEM_BYTES 64
#define ONE_PASS_ITEM_BYTES 128
#define GPU_SUM_TILES 2
#define GPU_HISTOGRAM_TILES 64

/* The largest element of OpenCL, a double16. */
#define MAX_RESULT_SIZE 128

static gboolean
is_cpu (const CCLCall *call)
{
  return call->workspace->family == CCL_FAMILY_CPU;
}

static gboolean
is_nvidia (const CCLCall *call)
{
  return call->workspace->family == CCL_FAMILY_NVIDIA;
}

/* The elements for each work-item: as many as keep the device busy, up to @max_tiles tiles. */
static size_t
choose_run (const CCLCall *call, size_t max_tiles)
{
  size_t items = call->shape.items;
  size_t run = ccl_divide_up (call->length, (size_t) call->shape.group * call->workspace->n_units
                                                * GROUPS_PER_UNIT);

  return run <= items ? MAX (run, 1) : MIN (run - run % items, max_tiles * items);
}

static size_t
count_groups (const CCLCall *call, size_t run)
{
  return ccl_divide_up (call->length, call->shape.group * run);
}

/* The odd number of elements of @size bytes that a work-item takes from a tile in local memory. */
static guint
choose_tile_items (const CCLCall *call, size_t size)
{
  size_t bytes = call->is_one_pass ? ONE_PASS_ITEM_BYTES : GPU_ITEM_BYTES;

  return is_cpu (call) ? CPU_TILE : (guint) (MAX (bytes / MAX (size, 4), 1) - 1) | 1;
}

static CCLBuffer *
get_scratch (const CCLCall *call, CCLScratchKind kind, size_t count, size_t size, GError **err)
{
  return ccl_workspace_get_scratch (call->workspace, kind, ccl_array_size_ (size, count), err);
}

#define launch_plain(call, kernel, n_groups, err, ...)                                             \
  ccl_call_launch_plain ((call), (kernel), (n_groups), CCL_VALUE_LIST (__VA_ARGS__), (err))

#define launch_texts(call, kernel, n_groups, err, ...)                                             \
  ccl_call_launch ((call), (kernel), (n_groups), CCL_VALUE_LIST (__VA_ARGS__), (err))

/* Turns the totals of the tiles from @first to before @end into running totals. */
static gboolean
scan_totals (const CCLCall *call, const CCLKernelSet *set, CCLBuffer *totals, size_t first,
             size_t end, GError **err)
{
  return end - first == 1
         || launch_plain (call, set->kernels[1], 1, err, CCL_BUFFER_ARG (totals),
                          CCL_UINT_ARG (first), CCL_UINT_ARG (end - first));
}

/* This is the last step of an operation. */
static gboolean
read_element (const CCLCall *call, CCLScratchKind kind, size_t index, void *data, size_t size,
              GError **err)
{
  return ccl_workspace_read_scratch (call->workspace, kind, index * size, data, size, err);
}

/**
 * ccl_each_v: (skip)
 * @text: statements of OpenCL C
 * @names: (nullable): the names of @args, with commas between them. Only the last identifier of each
 *   counts. It may be %NULL if every array and number comes from CCL_AS()
 * @args: (array length=n_args): the arguments, from CCL_ARG()
 * @n_args: their number, at most 64
 * @location: (nullable): the caller's place, as `file:line`, for `CCL_TRACE` and `CCL_DEBUG` to show
 * @err: return location for an error
 *
 * The function under ccl_each(). Bindings use ccl_array_each().
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_each_v (const char *text, const char *names, const CCLValue *args, guint n_args,
            const char *location, GError **err)
{
  CCLTextArg room[CCL_MAX_TEXT_ARGS];
  g_auto (CCLCall) call = { CCL_OPERATION_EACH, .text = text, .spelling = names,
                            .location = location, .args = room };

  if (!ccl_call_begin (&call, args, n_args, err))
    return FALSE;

  call.type = *ccl_element_type_get (CCL_SCALAR_UINT, 1);
  call.shape = ccl_workspace_fit_tile (call.workspace, is_cpu (&call) ? CPU_RUN : 4, 0, 0);

  const CCLKernelSet *set = ccl_call_get_kernels (&call, err);
  size_t run = choose_run (&call, 1);

  return set != NULL
         && (call.length == 0
             || launch_texts (&call, set->kernels[0], count_groups (&call, run), err,
                              CCL_UINT_ARG (run)));
}

/* Leaves the sum in call->out, or else at @result. */
static gboolean
sum (CCLCall *call, void *result, GError **err)
{
  size_t size = call->type.size;
  guint items = is_cpu (call) ? CPU_RUN : (guint) CLAMP (GPU_ITEM_BYTES / size, 1, 16);

  call->is_one_pass = is_nvidia (call);
  call->shape = ccl_workspace_fit_tile (call->workspace, items, 0, size);

  const CCLKernelSet *set = ccl_call_get_kernels (call, err);
  if (set == NULL)
    return FALSE;

  size_t run = choose_run (call, is_cpu (call) ? 1 : GPU_SUM_TILES);
  size_t n_groups = MAX (count_groups (call, run), 1);
  size_t first = call->out != NULL ? call->out->view.first : 0;
  CCLBuffer *target = call->out != NULL
                          ? call->out->view.buffer
                          : get_scratch (call, CCL_SCRATCH_RESULT, 1, MAX_RESULT_SIZE, err);
  CCLBuffer *partials =
      target != NULL ? get_scratch (call, CCL_SCRATCH_TOTALS, n_groups, size, err) : NULL;
  if (partials == NULL)
    return FALSE;

  if (call->is_one_pass)
    {
      CCLBuffer *n_done = get_scratch (call, CCL_SCRATCH_COUNTER, 1, sizeof (cl_uint), err);

      if (n_done == NULL
          || !launch_texts (call, set->kernels[0], n_groups, err, CCL_UINT_ARG (run),
                            CCL_BUFFER_ARG (partials), CCL_BUFFER_ARG (target),
                            CCL_ULONG_ARG (first), CCL_BUFFER_ARG (n_done)))
        return FALSE;
    }
  else if (!launch_texts (call, set->kernels[0], n_groups, err, CCL_UINT_ARG (run),
                          CCL_BUFFER_ARG (partials))
           || !launch_plain (call, set->kernels[1], 1, err, CCL_BUFFER_ARG (partials),
                             CCL_UINT_ARG (n_groups), CCL_BUFFER_ARG (target),
                             CCL_ULONG_ARG (first)))
    return FALSE;

  return call->out != NULL || read_element (call, CCL_SCRATCH_RESULT, 0, result, size, err);
}

/* Combines the values, in order, into call->out or else into @result. */
static gboolean
reduce (CCLCall *call, void *result, GError **err)
{
  static const guint8 unused[MAX_RESULT_SIZE];
  size_t size = call->type.size;
  const CCLArray *out = call->out;

  call->shape =
      ccl_workspace_fit_tile (call->workspace, choose_tile_items (call, size), size, size);

  const CCLKernelSet *set = ccl_call_get_kernels (call, err);
  if (set == NULL || call->length == 0)
    return set != NULL;

  size_t n_tiles = ccl_count_tiles (call->length, call->shape);
  CCLBuffer *totals = get_scratch (call, CCL_SCRATCH_TOTALS, n_tiles, size, err);

  if (totals == NULL
      || !launch_texts (call, set->kernels[0], n_tiles, err, CCL_BUFFER_ARG (totals),
                        CCL_BYTES_ARG (out != NULL ? unused : result, size),
                        CCL_UINT_ARG (out != NULL),
                        CCL_BUFFER_ARG (out != NULL ? out->view.buffer : totals),
                        CCL_ULONG_ARG (out != NULL ? out->view.first : 0))
      || !scan_totals (call, set, totals, 0, n_tiles, err))
    return FALSE;

  return out != NULL ? ccl_submit_copy (call->workspace->queue, totals, (n_tiles - 1) * size,
                                        out->view.buffer, out->view.first * size, size, err)
                     : read_element (call, CCL_SCRATCH_TOTALS, n_tiles - 1, result, size, err);
}

/* Takes @type as the one in which values are combined. */
static gboolean
take_type (CCLCall *call, const CCLElementType *type, const char *what, GError **err)
{
  call->type = *type;
  if (type->width == 0)
    return ccl_call_refuse (call, err, _ ("%s holds structs, and not numbers or vectors"),
                            _ (what));
  return ccl_call_check_type (call, type, what, err);
}

static gboolean
reduce_any (CCLCall *call, void *result, const CCLElementType *type, const CCLValue *args,
            guint n_args, GError **err)
{
  if (!ccl_call_begin (call, args, n_args, err))
    return FALSE;

  if (call->out == NULL && type == NULL)
    return ccl_call_refuse (call, err,
                            _ ("the result is not an array, or a pointer to a number or a vector"));
  if (call->out != NULL && call->out->view.length != 1)
    return ccl_call_refuse (call, err, _ ("the result has %zu elements, and not 1"),
                            call->out->view.length);

  return take_type (call, call->out != NULL ? &call->out->view.type : type, N_ ("the result"), err)
         && (call->combine != NULL ? reduce : sum) (call, result, err);
}

/**
 * ccl_reduce_v: (skip)
 * @result: a pointer to a number or a vector, or a #CCLArray of one
 * @result_type: OpenCL C's name for the type at @result, or `CCLArray`
 * @combine: (nullable): an associative expression in `a` and `b`, or %NULL for a sum from 0
 * @text: the value for each `i`
 * @names: (nullable): the names of @args, as for ccl_each_v()
 * @args: (array length=n_args): the arguments
 * @n_args: their number
 * @location: (nullable): the caller's place, as for ccl_each_v()
 * @err: return location for an error
 *
 * The function under ccl_sum() and ccl_reduce(). Bindings use ccl_array_reduce().
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_reduce_v (void *result, const char *result_type, const char *combine, const char *text,
              const char *names, const CCLValue *args, guint n_args, const char *location,
              GError **err)
{
  gboolean is_array = g_strcmp0 (result_type, "CCLArray") == 0;
  const CCLElementType *type = is_array ? NULL : ccl_element_type_find (result_type);
  CCLTextArg room[CCL_MAX_TEXT_ARGS];
  g_auto (CCLCall) call = { combine != NULL ? CCL_OPERATION_REDUCE : CCL_OPERATION_SUM,
                            .text = text,
                            .combine = combine,
                            .spelling = names,
                            .location = location,
                            .out = is_array ? result : NULL,
                            .args = room };

  if (!ccl_failed (err))
    g_return_val_if_fail (is_array ? ccl_array_is_valid (call.out) : result != NULL, FALSE);
  if (reduce_any (&call, result, type, args, n_args, err))
    return TRUE;

  /* This ends a loop that runs until a sum is small. */
  if (combine == NULL && type != NULL && result != NULL)
    memset (result, 0, type->size);
  return FALSE;
}

/* Scans the tiles from @first to before @end, once those before them are done. */
static gboolean
scan_batch (const CCLCall *call, const CCLKernelSet *set, gboolean is_exclusive, CCLBuffer *totals,
            size_t first, size_t end, GError **err)
{
  size_t first_carried = MAX (first, 1);

  return launch_texts (call, set->kernels[0], end - first, err, CCL_ARRAY_ARGS (call->out),
                       CCL_UINT_ARG (is_exclusive), CCL_BUFFER_ARG (totals), CCL_UINT_ARG (first))
         && scan_totals (call, set, totals, first_carried - 1, end, err)
         && (first_carried == end
             || launch_plain (call, set->kernels[2], end - first_carried, err,
                              CCL_UINT_ARG (call->length), CCL_ARRAY_ARGS (call->out),
                              CCL_UINT_ARG (is_exclusive), CCL_BUFFER_ARG (totals),
                              CCL_UINT_ARG (first_carried)));
}

static gboolean
scan (CCLCall *call, gboolean is_exclusive, GError **err)
{
  size_t size = call->type.size;

  call->is_one_pass = is_nvidia (call) && size <= 4 && !ccl_element_type_is_floating (&call->type);
  call->shape =
      ccl_workspace_fit_tile (call->workspace, choose_tile_items (call, size), size, size);

  const CCLKernelSet *set = ccl_call_get_kernels (call, err);
  if (set == NULL || call->length == 0)
    return set != NULL;

  size_t n_tiles = ccl_count_tiles (call->length, call->shape);

  if (call->is_one_pass)
    {
      cl_uint epoch;
      CCLBuffer *states = ccl_workspace_get_states (call->workspace, n_tiles, &epoch, err);

      return states != NULL
             && launch_texts (call, set->kernels[0], n_tiles, err, CCL_ARRAY_ARGS (call->out),
                              CCL_UINT_ARG (is_exclusive), CCL_BUFFER_ARG (states),
                              CCL_UINT_ARG (epoch));
    }

  CCLBuffer *totals = get_scratch (call, CCL_SCRATCH_TOTALS, n_tiles, size, err);
  size_t batch = is_cpu (call) ? (size_t) call->workspace->n_units * CPU_SCAN_TILES : n_tiles;

  if (totals == NULL)
    return FALSE;
  for (size_t first = 0; first < n_tiles; first += batch)
    if (!scan_batch (call, set, is_exclusive, totals, first, MIN (first + batch, n_tiles), err))
      return FALSE;
  return TRUE;
}

/**
 * ccl_scan_v: (skip)
 * @out: the array for the running totals
 * @flags: whether each total has its own element's value
 * @combine: (nullable): an associative expression in `a` and `b`, or %NULL for a sum
 * @initial: (nullable): an expression for the value that precedes all others
 * @text: the value for each `i`
 * @names: (nullable): the names of @args, as for ccl_each_v()
 * @args: (array length=n_args): the arguments
 * @n_args: their number
 * @location: (nullable): the caller's place, as for ccl_each_v()
 * @err: return location for an error
 *
 * The function under ccl_scan() and ccl_scan_full(). Bindings use ccl_array_scan().
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_scan_v (CCLArray *out, CCLScanFlags flags, const char *combine, const char *initial,
            const char *text, const char *names, const CCLValue *args, guint n_args,
            const char *location, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_array_is_valid (out), FALSE);
  g_return_val_if_fail ((flags & ~CCL_SCAN_EXCLUSIVE) == 0, FALSE);

  CCLTextArg room[CCL_MAX_TEXT_ARGS];
  g_auto (CCLCall)
      call = { CCL_OPERATION_SCAN, .text = text,         .combine = combine, .initial = initial,
               .spelling = names,  .location = location, .out = out,         .args = room };
  gboolean is_exclusive = (flags & CCL_SCAN_EXCLUSIVE) != 0;

  if (is_exclusive && combine != NULL && initial == NULL)
    return ccl_call_refuse (&call, err,
                            _ ("an exclusive scan that is not a sum needs an initial value"));
  return ccl_call_begin (&call, args, n_args, err)
         && take_type (&call, &out->view.type, N_ ("the output"), err)
         && scan (&call, is_exclusive, err);
}

/* Sets @count to the number of values, whether or not the output has room for all. */
static gboolean
select_values (CCLCall *call, cl_uint *count, GError **err)
{
  size_t size = call->value.size;
  size_t capacity = MIN (call->out->view.length, call->length);

  /* With one pass the values go through local memory, and otherwise only their ranks do. */
  call->is_one_pass = is_nvidia (call) && size <= ONE_PASS_ITEM_BYTES;
  call->shape = ccl_workspace_fit_tile (call->workspace, choose_tile_items (call, size),
                                        call->is_one_pass ? size : 4, 4);

  const CCLKernelSet *set = ccl_call_get_kernels (call, err);
  if (set == NULL || call->length == 0)
    return set != NULL;

  size_t n_tiles = ccl_count_tiles (call->length, call->shape);

  if (call->is_one_pass)
    {
      cl_uint epoch;
      CCLBuffer *states = ccl_workspace_get_states (call->workspace, n_tiles, &epoch, err);
      CCLBuffer *result =
          states != NULL ? get_scratch (call, CCL_SCRATCH_RESULT, 1, MAX_RESULT_SIZE, err) : NULL;

      return result != NULL
             && launch_texts (call, set->kernels[0], n_tiles, err, CCL_ARRAY_ARGS (call->out),
                              CCL_UINT_ARG (capacity), CCL_BUFFER_ARG (result),
                              CCL_BUFFER_ARG (states), CCL_UINT_ARG (epoch))
             && read_element (call, CCL_SCRATCH_RESULT, 0, count, sizeof *count, err);
    }

  CCLBuffer *totals = get_scratch (call, CCL_SCRATCH_TOTALS, n_tiles, sizeof (cl_uint), err);
  CCLBuffer *packed =
      totals != NULL ? get_scratch (call, CCL_SCRATCH_KEYS, call->length, size, err) : NULL;

  return packed != NULL
         && launch_texts (call, set->kernels[0], n_tiles, err, CCL_BUFFER_ARG (packed),
                          CCL_BUFFER_ARG (totals))
         && scan_totals (call, set, totals, 0, n_tiles, err)
         && launch_plain (call, set->kernels[2], n_tiles, err, CCL_BUFFER_ARG (packed),
                          CCL_BUFFER_ARG (totals), CCL_ARRAY_ARGS (call->out),
                          CCL_UINT_ARG (capacity))
         && read_element (call, CCL_SCRATCH_TOTALS, n_tiles - 1, count, sizeof *count, err);
}

/**
 * ccl_select_v: (skip)
 * @out: the array for the values
 * @count: (out) (optional): the number of values; 0 on error
 * @value: the value for an `i`
 * @condition: whether to keep it
 * @names: (nullable): the names of @args, as for ccl_each_v()
 * @args: (array length=n_args): the arguments
 * @n_args: their number
 * @location: (nullable): the caller's place, as for ccl_each_v()
 * @err: return location for an error
 *
 * The function under ccl_select(). Bindings use ccl_array_select().
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_select_v (CCLArray *out, size_t *count, const char *value, const char *condition,
              const char *names, const CCLValue *args, guint n_args, const char *location,
              GError **err)
{
  if (count != NULL)
    *count = 0;
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_array_is_valid (out), FALSE);
  g_return_val_if_fail (condition != NULL, FALSE);

  CCLTextArg room[CCL_MAX_TEXT_ARGS];
  g_auto (CCLCall) call = { CCL_OPERATION_SELECT,
                            .text = value,
                            .condition = condition,
                            .spelling = names,
                            .location = location,
                            .out = out,
                            .type = *ccl_element_type_get (CCL_SCALAR_UINT, 1),
                            .value = out->view.type,
                            .args = room };
  cl_uint n_kept = 0;

  if (!ccl_call_begin (&call, args, n_args, err)
      || !ccl_call_check_type (&call, &call.value, N_ ("the output"), err)
      || !select_values (&call, &n_kept, err))
    return FALSE;

  if (n_kept > out->view.length)
    return ccl_call_refuse (&call, err,
                            _ ("%u values are selected, but the output has room for %zu"), n_kept,
                            out->view.length);
  if (count != NULL)
    *count = n_kept;
  return TRUE;
}

static gboolean
histogram (CCLCall *call, GError **err)
{
  const CCLView *counts = &call->out->view;

  call->shape = ccl_workspace_fit_tile (call->workspace, is_cpu (call) ? CPU_RUN : 8, 0, 0);

  const CCLKernelSet *set = ccl_call_get_kernels (call, err);
  if (set == NULL
      || !ccl_submit_zeros (call->workspace->queue, counts->buffer,
                            counts->first * counts->type.size, counts->length * counts->type.size,
                            err))
    return FALSE;

  /* A work-group with bins of its own should have more elements to count than bins to clear. */
  size_t run = choose_run (call, GPU_HISTOGRAM_TILES);
  if (counts->length <= ccl_workspace_get_local_bins (call->workspace))
    run = MAX (run, counts->length / call->shape.group);

  return call->length == 0
         || launch_texts (call, set->kernels[0], count_groups (call, run), err, CCL_UINT_ARG (run),
                          CCL_ARRAY_ARGS (call->out), CCL_ULONG_ARG (counts->length));
}

/**
 * ccl_histogram_v: (skip)
 * @counts: an array of integers of 32 or 64 bits
 * @text: the bin for each `i`
 * @names: (nullable): the names of @args, as for ccl_each_v()
 * @args: (array length=n_args): the arguments
 * @n_args: their number
 * @location: (nullable): the caller's place, as for ccl_each_v()
 * @err: return location for an error
 *
 * The function under ccl_histogram(). Bindings use ccl_array_histogram().
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_histogram_v (CCLArray *counts, const char *text, const char *names, const CCLValue *args,
                 guint n_args, const char *location, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (ccl_array_is_valid (counts), FALSE);

  const CCLElementType *type = &counts->view.type;
  CCLTextArg room[CCL_MAX_TEXT_ARGS];
  g_auto (CCLCall)
      call = { CCL_OPERATION_HISTOGRAM, .text = text,
               .spelling = names,       .location = location,
               .out = counts,           .type = *ccl_element_type_get (CCL_SCALAR_UINT, 1),
               .value = *type,          .args = room };

  if (type->width != 1 || type->size < 4 || ccl_element_type_is_floating (type))
    {
      g_autofree char *name = ccl_element_type_describe (type);

      return ccl_call_refuse (&call, err, _ ("a count must be an integer of 32 or 64 bits, not %s"),
                              name);
    }
  return ccl_call_begin (&call, args, n_args, err) && histogram (&call, err);
}
