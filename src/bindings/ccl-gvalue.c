/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The checked launch, with its arguments in GValues. */

#include "bindings/ccl-gvalue-private.h"

#include <coracle/ccl-array.h>
#include <string.h>

#include "kernel/ccl-kernel-private.h"

/**
 * CCLLocalMemory:
 *
 * An amount of local memory, as an argument of ccl_kernel_launch(). Make one with
 * ccl_local_memory_new().
 *
 * This is for bindings. In C, use CCL_LOCAL().
 */
struct ccl_local_memory
{
  size_t size;
};

static CCLLocalMemory *
ccl_local_memory_copy (const CCLLocalMemory *local)
{
  return ccl_local_memory_new (local->size);
}

G_DEFINE_BOXED_TYPE (CCLLocalMemory, ccl_local_memory, ccl_local_memory_copy, ccl_local_memory_free)

/**
 * ccl_local_memory_new:
 * @size: the size in bytes, for each work-group
 *
 * Makes an argument for a `local` parameter. It can be used any number of times.
 *
 * This is for bindings. In C, use CCL_LOCAL().
 *
 * Returns: (transfer full): the argument
 */
CCLLocalMemory *
ccl_local_memory_new (size_t size)
{
  return g_memdup2 (&(CCLLocalMemory){ size }, sizeof (CCLLocalMemory));
}

/**
 * ccl_local_memory_free: (skip)
 * @local: (transfer full) (nullable): an amount of local memory
 *
 * Frees @local.
 *
 * This is for bindings. In C, use CCL_LOCAL(), which needs no freeing.
 */
void
ccl_local_memory_free (CCLLocalMemory *local)
{
  g_free (local);
}

/**
 * CCLPart:
 *
 * A buffer or image together with how a team's devices share it, as an argument of
 * ccl_kernel_launch_on_team(). Make one with ccl_part_new().
 *
 * This is for bindings. In C, use CCL_SPLIT() or another of the macros that ccl_team_launch()
 * takes.
 */
struct ccl_part
{
  CCLValue value; /* owns a reference to its object */
};

static CCLPart *
ccl_part_copy (const CCLPart *part)
{
  g_object_ref ((gpointer) part->value.data.v_object);
  return g_memdup2 (part, sizeof *part);
}

G_DEFINE_BOXED_TYPE (CCLPart, ccl_part, ccl_part_copy, ccl_part_free)

/**
 * ccl_part_new:
 * @memory: a buffer; or, for %CCL_PART_WHOLE, an image
 * @kind: how the devices use it
 * @row_size: the bytes that belong to each id of the range's last dimension; 0 for %CCL_PART_WHOLE
 * @halo: for %CCL_PART_SPLIT_IN, the rows that a device also gets before and after its own
 *
 * Makes an argument that tells a team how its devices share @memory. It keeps a reference to
 * @memory. In a launch on one device, it stands for @memory itself.
 *
 * This is for bindings. In C, use CCL_SPLIT() or another of the macros that ccl_team_launch()
 * takes.
 *
 * Returns: (transfer full): the argument
 */
CCLPart *
ccl_part_new (CCLMemObj *memory, CCLPartKind kind, size_t row_size, size_t halo)
{
  g_return_val_if_fail (CCL_IS_MEMOBJ (memory), NULL);
  g_return_val_if_fail (kind <= CCL_PART_SPLIT_OUT, NULL);

  return ccl_part_copy (
      &(CCLPart){ CCL_PART_ (memory, kind, row_size, kind == CCL_PART_SPLIT_IN ? halo : 0) });
}

/**
 * ccl_part_free: (skip)
 * @part: (transfer full) (nullable): an argument from ccl_part_new()
 *
 * Frees @part, and drops its reference to the memory.
 *
 * This is for bindings. In C, use CCL_SPLIT(), which needs no freeing.
 */
void
ccl_part_free (CCLPart *part)
{
  if (part != NULL)
    g_object_unref ((gpointer) part->value.data.v_object);
  g_free (part);
}

/**
 * CCLVector:
 *
 * An OpenCL vector together with its type, as an argument of ccl_kernel_launch() or
 * ccl_array_each(). Make one with ccl_vector_new().
 *
 * This is for bindings. In C, pass a `cl_float4` or its like.
 *
 * Since: 3.1
 */

G_DEFINE_BOXED_TYPE (CCLVector, ccl_vector, g_atomic_rc_box_acquire, ccl_vector_free)

/**
 * ccl_vector_new:
 * @type: OpenCL C's name for the type, such as `float4`; the operations on arrays also take that of
 *   a number, such as `short`
 * @data: (array length=size) (element-type guint8): the elements
 * @size: the size of @data in bytes
 *
 * Makes an argument from a copy of @data. A launch checks its type against the parameter's, while
 * of a `GBytes` it can check only the size.
 *
 * This is for bindings. In C, pass a `cl_float4` or its like.
 *
 * Returns: (transfer full): the argument
 *
 * Since: 3.1
 */
CCLVector *
ccl_vector_new (const char *type, const void *data, size_t size)
{
  g_return_val_if_fail (type != NULL, NULL);
  g_return_val_if_fail (data != NULL && size > 0, NULL);

  g_autofree char *host_type = g_strconcat ("cl_", type, NULL);
  CCLVector *self = g_atomic_rc_box_alloc (sizeof *self + size);

  self->host_type = g_intern_string (host_type);
  self->size = size;
  memcpy (self->data, data, size);
  return self;
}

/**
 * ccl_vector_free: (skip)
 * @vector: (transfer full) (nullable): an argument from ccl_vector_new()
 *
 * Frees @vector.
 *
 * This is for bindings. In C, pass a `cl_float4` or its like, which needs no freeing.
 *
 * Since: 3.1
 */
void
ccl_vector_free (CCLVector *vector)
{
  g_clear_pointer (&vector, g_atomic_rc_box_release);
}

static CCLValue
convert_number (const GValue *value, GType type)
{
  GValue wide = G_VALUE_INIT;

  g_value_transform (value, g_value_init (&wide, type));
  if (type == G_TYPE_DOUBLE)
    return (CCLValue){ .kind = CCL_VALUE_FLOAT, .data.v_float = g_value_get_double (&wide) };
  if (type == G_TYPE_INT64)
    return (CCLValue){ .kind = CCL_VALUE_INT, .data.v_int = g_value_get_int64 (&wide) };
  return (CCLValue){ .kind = CCL_VALUE_UINT, .data.v_uint = g_value_get_uint64 (&wide) };
}

static gboolean
convert_pointer (const GValue *value, CCLValue *out)
{
  gpointer pointer = g_value_peek_pointer (value);

  if (pointer == NULL || (G_VALUE_HOLDS_OBJECT (value) && CCL_IS_WRAPPER (pointer)))
    *out = (CCLValue){ .kind = CCL_VALUE_OBJECT, .data.v_object = pointer };
  else if (G_VALUE_HOLDS_OBJECT (value) && CCL_IS_ARRAY (pointer))
    *out = (CCLValue){ .kind = CCL_VALUE_ARRAY, .data.v_object = pointer };
  else if (G_VALUE_HOLDS (value, G_TYPE_BYTES))
    *out = (CCLValue){ .kind = CCL_VALUE_BYTES,
                       .size = g_bytes_get_size (pointer),
                       .data.v_bytes = g_bytes_get_data (pointer, NULL) };
  else if (G_VALUE_HOLDS (value, CCL_TYPE_VECTOR))
    *out = (CCLValue){ .kind = CCL_VALUE_VECTOR,
                       .size = ((CCLVector *) pointer)->size,
                       .type_name = ((CCLVector *) pointer)->host_type,
                       .data.v_bytes = ((CCLVector *) pointer)->data };
  else if (G_VALUE_HOLDS (value, CCL_TYPE_LOCAL_MEMORY))
    *out = (CCLValue){ .kind = CCL_VALUE_LOCAL, .size = ((CCLLocalMemory *) pointer)->size };
  else if (G_VALUE_HOLDS (value, CCL_TYPE_PART))
    *out = ((CCLPart *) pointer)->value;
  else
    return FALSE;
  return TRUE;
}

gboolean
ccl_value_from_gvalue (const GValue *value, CCLValue *out)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value)))
    {
    case G_TYPE_INVALID:
      *out = (CCLValue){ .kind = CCL_VALUE_OBJECT };
      return TRUE;
    case G_TYPE_BOOLEAN:
    case G_TYPE_CHAR:
    case G_TYPE_INT:
    case G_TYPE_LONG:
    case G_TYPE_INT64:
    case G_TYPE_ENUM:
      *out = convert_number (value, G_TYPE_INT64);
      return TRUE;
    case G_TYPE_UCHAR:
    case G_TYPE_UINT:
    case G_TYPE_ULONG:
    case G_TYPE_UINT64:
    case G_TYPE_FLAGS:
      *out = convert_number (value, G_TYPE_UINT64);
      return TRUE;
    case G_TYPE_FLOAT:
    case G_TYPE_DOUBLE:
      *out = convert_number (value, G_TYPE_DOUBLE);
      return TRUE;
    default:
      return g_value_fits_pointer (value) && convert_pointer (value, out);
    }
}

void
ccl_gvalue_list_replace_nulls (GList *args)
{
  /* PyGObject passes None as a NULL item, and then crashes when it frees the list, unless the item
   * has become a GValue. The arguments are a list because with an array it also crashes on an
   * integer that is too large. */
  for (GList *item = args; item != NULL; item = item->next)
    if (item->data == NULL)
      item->data = g_slice_new0 (GValue);
}

/* The result borrows from @args, and is NULL only on error. */
static CCLValue *
convert_args (CCLKernel *kernel, const CCLRange *range, GList *args, GError **err)
{
  ccl_gvalue_list_replace_nulls (args);
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_KERNEL (kernel), NULL);
  g_return_val_if_fail (range != NULL, NULL);

  if (!ccl_range_check_dims (range->dims, err))
    return NULL;

  g_autofree CCLValue *values = g_new (CCLValue, g_list_length (args) + 1);

  for (guint i = 0; args != NULL; i++, args = args->next)
    if (!ccl_value_from_gvalue (args->data, &values[i]))
      {
        ccl_set_error (err, CCL_ERROR_ARGS,
                       _ ("Cannot launch kernel '%s': argument %u cannot be a %s; pass a number, a "
                          "buffer or other OpenCL object, a GBytes or a CCLLocalMemory"),
                       ccl_kernel_get_name (kernel), i, G_VALUE_TYPE_NAME (args->data));
        return NULL;
      }
  return g_steal_pointer (&values);
}

/**
 * ccl_kernel_launch:
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items to run
 * @args: (element-type GValue): one argument for each parameter
 * @err: return location for an error
 *
 * Checks @args against the kernel's parameters and launches it, by the rules of ccl_launch_v().
 *
 * An argument is a number of any type, a wrapper such as a #CCLBuffer, a #CCLArray, a
 * #CCLLocalMemory, a #CCLVector, or a `GBytes` with the bytes of any value. A value that is unset
 * or contains %NULL is a null buffer. Anything else fails with %CCL_ERROR_ARGS.
 *
 * Only Python should put %NULL itself in @args, as `None`. It is replaced by an unset value from
 * `g_slice_new0()`, which the caller frees.
 *
 * This is for bindings. In C, use ccl_launch().
 *
 * Returns: whether the kernel was enqueued
 */
gboolean
ccl_kernel_launch (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, GList *args,
                   GError **err)
{
  g_autofree CCLValue *values = convert_args (kernel, range, args, err);

  return values != NULL
         && ccl_launch_v (kernel, queue, range, values, g_list_length (args), NULL, NULL, err);
}

/**
 * ccl_kernel_launch_full:
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items to run
 * @args: (element-type GValue): one argument for each parameter
 * @wait: (array length=n_wait) (nullable): events that must complete first
 * @n_wait: their number
 * @err: return location for an error
 *
 * Like ccl_kernel_launch(), with events to wait for and an event of its own.
 *
 * This is for bindings. In C, use ccl_launch_full().
 *
 * Returns: (transfer full): the launch's event, or %NULL on error
 */
CCLEvent *
ccl_kernel_launch_full (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, GList *args,
                        CCLEvent *const *wait, guint n_wait, GError **err)
{
  g_autofree CCLValue *values = convert_args (kernel, range, args, err);
  g_auto (CCLEventWaitList) list = NULL;
  CCLEvent *event = NULL;

  if (values != NULL && ccl_wait_list_add_array (&list, wait, n_wait, err))
    ccl_launch_v (kernel, queue, range, values, g_list_length (args), &list, &event, err);
  return event;
}

/**
 * ccl_kernel_tune:
 * @kernel: a kernel
 * @queue: a queue
 * @range: the work-items to run
 * @args: (element-type GValue): one argument for each parameter, as for ccl_kernel_launch()
 * @flags: options
 * @budget_ms: the time to spend in milliseconds, or 0 for two seconds
 * @err: return location for an error
 *
 * Finds the fastest local size for a launch, by the rules of ccl_tune_v().
 *
 * This is for bindings. In C, use ccl_tune().
 *
 * Returns: (transfer full): a copy of @range with that local size, or %NULL on error
 */
CCLRange *
ccl_kernel_tune (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range, GList *args,
                 CCLTuneFlags flags, guint budget_ms, GError **err)
{
  g_autofree CCLValue *values = convert_args (kernel, range, args, err);
  g_autoptr (CCLRange) tuned = values != NULL ? ccl_range_copy (range) : NULL;

  return tuned != NULL
                 && ccl_tune_v (kernel, queue, range, values, g_list_length (args), flags,
                                budget_ms, tuned->local, err)
             ? g_steal_pointer (&tuned)
             : NULL;
}

/**
 * ccl_kernel_launch_on_team:
 * @kernel: a kernel, built for all the devices of @team
 * @team: a team
 * @range: the work-items to run
 * @args: (element-type GValue): as for ccl_kernel_launch(), with a #CCLPart for each buffer
 * @err: return location for an error
 *
 * Runs @kernel on all the devices of @team and waits for the results, as ccl_team_launch_v() does.
 *
 * This is for bindings. In C, use ccl_team_launch().
 *
 * Returns: whether all the results have arrived
 */
gboolean
ccl_kernel_launch_on_team (CCLKernel *kernel, CCLTeam *team, const CCLRange *range, GList *args,
                           GError **err)
{
  g_autofree CCLValue *values = convert_args (kernel, range, args, err);

  return values != NULL
         && ccl_team_launch_v (team, kernel, range, values, g_list_length (args), err);
}
