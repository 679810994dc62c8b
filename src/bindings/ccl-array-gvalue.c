/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The operations on arrays, with their arguments in GValues. */

#include "bindings/ccl-gvalue-private.h"

#include <string.h>

#include "array/ccl-array-private.h"

#define WHOLE_SUFFIX "[]"

typedef struct
{
  guint count;
  CCLValue *values; /* @count of them, and after those the values that they give names to */
  GPtrArray *names;
} Arguments;

static void
arguments_clear (Arguments *self)
{
  g_free (self->values);
  g_clear_pointer (&self->names, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

/* The size of the C type of the number that @value holds. */
static size_t
get_number_size (const GValue *value)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value)))
    {
    case G_TYPE_CHAR:
    case G_TYPE_UCHAR:
      return 1;
    case G_TYPE_LONG:
    case G_TYPE_ULONG:
      return sizeof (long);
    case G_TYPE_INT64:
    case G_TYPE_UINT64:
    case G_TYPE_DOUBLE:
      return 8;
    default:
      return 4;
    }
}

static gboolean
convert (Arguments *self, guint index, const char *name, const GValue *given)
{
  CCLValue *out = &self->values[index], *value = &self->values[self->count + index];

  if (strcmp (name, "CCL_PRELUDE") == 0)
    {
      *out = CCL_PRELUDE (G_VALUE_HOLDS_STRING (given) ? g_value_get_string (given) : NULL);
      return G_VALUE_HOLDS_STRING (given);
    }

  if (!ccl_value_from_gvalue (given, value))
    return FALSE;
  if (value->kind <= CCL_VALUE_FLOAT)
    value->size = get_number_size (given);

  if (strcmp (name, "CCL_COUNT") == 0)
    {
      *out = (CCLValue){ .kind = CCL_VALUE_COUNT, .data.v_uint = value->data.v_uint };
      return value->kind <= CCL_VALUE_UINT;
    }

  gboolean is_whole = g_str_has_suffix (name, WHOLE_SUFFIX);
  char *bare = g_strndup (name, strlen (name) - (is_whole ? strlen (WHOLE_SUFFIX) : 0));

  g_ptr_array_add (self->names, bare);
  *out = ccl_value_named_ (bare, value);
  out->detail = is_whole ? CCL_PART_WHOLE : CCL_PART_NONE;
  return TRUE;
}

/* The result borrows from @args. */
static gboolean
arguments_init (Arguments *self, const char *const *names, GList *args, GError **err)
{
  ccl_gvalue_list_replace_nulls (args);
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (names != NULL, FALSE);

  self->count = g_list_length (args);
  self->values = g_new (CCLValue, 2 * (gsize) self->count);
  self->names = g_ptr_array_new_with_free_func (g_free);

  if (g_strv_length ((GStrv) names) != self->count)
    {
      ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot use %u names for %u arguments"),
                     g_strv_length ((GStrv) names), self->count);
      return FALSE;
    }

  for (guint i = 0; args != NULL; i++, args = args->next)
    if (!convert (self, i, names[i], args->data))
      {
        ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot use a %s as the argument '%s'"),
                       G_IS_VALUE (args->data) ? G_VALUE_TYPE_NAME (args->data) : "NULL", names[i]);
        return FALSE;
      }
  return TRUE;
}

/**
 * ccl_array_each:
 * @text: statements of OpenCL C
 * @names: (array zero-terminated=1): the name of each argument
 * @args: (element-type GValue): the arguments
 * @err: return location for an error
 *
 * Runs @text for each `i`: ccl_each() for bindings.
 *
 * An argument is a #CCLArray, a #CCLQueue, a number, which keeps the type of its `GValue`, a
 * #CCLVector, or a `GBytes`, whose name follows its type as in `Body first`. Names stand in for C's
 * macros:
 *
 * - `table[]` is `CCL_WHOLE (table)`;
 * - `CCL_COUNT` names an integer, the range of `i`;
 * - `CCL_PRELUDE` names a string of source.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_array_each (const char *text, const char *const *names, GList *args, GError **err)
{
  g_auto (Arguments) all = { 0 };

  return arguments_init (&all, names, args, err)
         && ccl_each_v (text, NULL, all.values, all.count, NULL, err);
}

/**
 * ccl_array_reduce:
 * @result: an array of one element
 * @combine: (nullable): an associative expression in `a` and `b`, or %NULL for a sum from 0
 * @text: the value for each `i`
 * @names: (array zero-terminated=1): the name of each argument
 * @args: (element-type GValue): the arguments, as for ccl_array_each()
 * @err: return location for an error
 *
 * Combines the values of @text into @result: ccl_sum() and ccl_reduce() for bindings.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_array_reduce (CCLArray *result, const char *combine, const char *text, const char *const *names,
                  GList *args, GError **err)
{
  g_auto (Arguments) all = { 0 };

  return arguments_init (&all, names, args, err)
         && ccl_reduce_v (result, "CCLArray", combine, text, NULL, all.values, all.count, NULL,
                          err);
}

/**
 * ccl_array_reduce_to_bytes:
 * @first: the value that precedes all others, which gives the type of the result; a sum uses only
 *   its type
 * @combine: (nullable): an associative expression in `a` and `b`, or %NULL for a sum from 0
 * @text: the value for each `i`
 * @names: (array zero-terminated=1): the name of each argument
 * @args: (element-type GValue): the arguments, as for ccl_array_each()
 * @err: return location for an error
 *
 * Like ccl_array_reduce(), but it waits for the device and gives the result to the host.
 *
 * Returns: (transfer full): the number or vector, or %NULL on error
 *
 * Since: 3.1
 */
GBytes *
ccl_array_reduce_to_bytes (const CCLVector *first, const char *combine, const char *text,
                           const char *const *names, GList *args, GError **err)
{
  g_auto (Arguments) all = { 0 };
  CCLElementType type;

  if (!arguments_init (&all, names, args, err))
    return NULL;
  g_return_val_if_fail (first != NULL, NULL);

  if (!ccl_element_type_init (&type, first->host_type + strlen ("cl_"), first->size, err))
    return NULL;

  g_autofree void *result = g_memdup2 (first->data, first->size);

  return ccl_reduce_v (result, type.width > 0 ? type.name : NULL, combine, text, NULL, all.values,
                       all.count, NULL, err)
             ? g_bytes_new_take (g_steal_pointer (&result), first->size)
             : NULL;
}

/**
 * ccl_array_scan:
 * @out: the array for the running totals
 * @flags: whether each total has its own element's value
 * @combine: (nullable): an associative expression in `a` and `b`, or %NULL for a sum
 * @initial: (nullable): an expression for the value that precedes all others
 * @text: the value for each `i`
 * @names: (array zero-terminated=1): the name of each argument
 * @args: (element-type GValue): the arguments, as for ccl_array_each()
 * @err: return location for an error
 *
 * Sets @out to the running totals of @text: ccl_scan() and ccl_scan_full() for bindings.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_array_scan (CCLArray *out, CCLScanFlags flags, const char *combine, const char *initial,
                const char *text, const char *const *names, GList *args, GError **err)
{
  g_auto (Arguments) all = { 0 };

  return arguments_init (&all, names, args, err)
         && ccl_scan_v (out, flags, combine, initial, text, NULL, all.values, all.count, NULL, err);
}

/**
 * ccl_array_select:
 * @out: the array for the values
 * @count: (out) (optional): the number of values; 0 on error
 * @value: the value for an `i`
 * @condition: whether to keep it
 * @names: (array zero-terminated=1): the name of each argument
 * @args: (element-type GValue): the arguments, as for ccl_array_each()
 * @err: return location for an error
 *
 * Puts in @out the values for which @condition holds: ccl_select() for bindings.
 *
 * Returns: whether the call succeeded
 *
 * Since: 3.1
 */
gboolean
ccl_array_select (CCLArray *out, size_t *count, const char *value, const char *condition,
                  const char *const *names, GList *args, GError **err)
{
  g_auto (Arguments) all = { 0 };

  if (count != NULL)
    *count = 0;
  return arguments_init (&all, names, args, err)
         && ccl_select_v (out, count, value, condition, NULL, all.values, all.count, NULL, err);
}

/**
 * ccl_array_histogram:
 * @counts: an array of integers of 32 or 64 bits
 * @text: the bin for each `i`
 * @names: (array zero-terminated=1): the name of each argument
 * @args: (element-type GValue): the arguments, as for ccl_array_each()
 * @err: return location for an error
 *
 * Counts the `i` of each bin: ccl_histogram() for bindings.
 *
 * Returns: whether the work was enqueued
 *
 * Since: 3.1
 */
gboolean
ccl_array_histogram (CCLArray *counts, const char *text, const char *const *names, GList *args,
                     GError **err)
{
  g_auto (Arguments) all = { 0 };

  return arguments_init (&all, names, args, err)
         && ccl_histogram_v (counts, text, NULL, all.values, all.count, NULL, err);
}
