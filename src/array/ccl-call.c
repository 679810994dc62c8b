/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Checking the arguments of an operation, and finding its kernels. Once those are built, this path
 * allocates nothing, and never looks at the arguments' names. */

#include "array/ccl-call-private.h"

#include <coracle/ccl-device.h>
#include <string.h>

#include "array/ccl-text-private.h"
#include "queue/ccl-queue-private.h"

/* The most arguments that an operation adds to the user's. */
#define MAX_MORE_ARGS 8

/* The position of the output, among the arguments. */
#define OUTPUT G_MAXUINT

/* What the arguments so far agree on, and which of them said so first. */
typedef struct
{
  CCLQueue *queue;
  gboolean has_length;
  CCLTextArg queue_from, length_from;
} Agreement;

const char *
ccl_call_get_name (const CCLCall *self)
{
  static const char *const names[] = {
    [CCL_OPERATION_EACH] = "ccl_each",       [CCL_OPERATION_SUM] = "ccl_sum",
    [CCL_OPERATION_REDUCE] = "ccl_reduce",   [CCL_OPERATION_SCAN] = "ccl_scan",
    [CCL_OPERATION_SELECT] = "ccl_select",   [CCL_OPERATION_HISTOGRAM] = "ccl_histogram",
    [CCL_OPERATION_SORT] = "ccl_array_sort",
  };

  return names[self->operation];
}

gboolean
ccl_call_refuse (const CCLCall *self, GError **err, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  g_autofree char *why = g_strdup_vprintf (format, args);
  va_end (args);

  ccl_set_error (err, CCL_ERROR_ARGS, _ ("Cannot run %s: %s"), ccl_call_get_name (self), why);
  return FALSE;
}

void
ccl_call_clear (CCLCall *self)
{
  g_clear_pointer (&self->workspace, ccl_workspace_unlock);
}

char *
ccl_call_dup_spelling (const CCLCall *self, const CCLTextArg *arg)
{
  if (arg->given_name != NULL || self->spelling == NULL)
    return g_strdup (arg->given_name);

  /* There are fewer if a macro stands for several arguments. */
  g_auto (GStrv) spellings = ccl_text_split_arguments (self->spelling);
  return g_strv_length (spellings) == self->n_values ? g_strdup (spellings[arg->position]) : NULL;
}

static char *
describe (const CCLCall *self, const CCLTextArg *arg)
{
  if (arg->position == OUTPUT)
    return g_strdup (_ ("the output"));

  g_autofree char *spelling = ccl_call_dup_spelling (self, arg);
  return spelling != NULL ? g_strdup_printf ("'%s'", spelling)
                          : g_strdup_printf (_ ("argument %u"), arg->position);
}

/* @problem is a translated phrase that follows the argument's name. */
static gboolean
refuse_arg (const CCLCall *self, const CCLTextArg *arg, const char *problem, GError **err)
{
  g_autofree char *name = describe (self, arg);

  return ccl_call_refuse (self, err, "%s %s", name, problem);
}

static gboolean
agree_on_queue (const CCLCall *self, Agreement *agreed, const CCLTextArg *arg, CCLQueue *queue,
                GError **err)
{
  if (agreed->queue == NULL)
    {
      agreed->queue = queue;
      agreed->queue_from = *arg;
    }
  if (G_LIKELY (agreed->queue == queue))
    return TRUE;

  g_autofree char *earlier = describe (self, &agreed->queue_from), *later = describe (self, arg);
  return ccl_call_refuse (self, err, _ ("%s and %s belong to different queues"), earlier, later);
}

static gboolean
agree_on_length (CCLCall *self, Agreement *agreed, const CCLTextArg *arg, guint64 length,
                 GError **err)
{
  if (length > CCL_MAX_RANGE)
    {
      g_autofree char *name = describe (self, arg);
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, (gint64) length);

      return ccl_call_refuse (self, err, _ ("%s has %s elements, and the limit is %zu"), name,
                              number, CCL_MAX_RANGE);
    }

  if (!agreed->has_length)
    {
      agreed->has_length = TRUE;
      agreed->length_from = *arg;
      self->length = (size_t) length;
    }
  if (G_LIKELY (self->length == length))
    return TRUE;

  g_autofree char *earlier = describe (self, &agreed->length_from), *later = describe (self, arg);
  ccl_call_refuse (self, err, _ ("%s has %zu elements, but %s has %zu"), earlier, self->length,
                   later, (size_t) length);
  if (arg->position != OUTPUT)
    ccl_error_append (err, _ ("Mark an array that i does not range over with CCL_WHOLE ()."));
  return FALSE;
}

#define STORE(T, arg, x) memcpy (&(arg)->room, &(T){ (T) (x) }, sizeof (T))

/* A number keeps its size, except that a long double becomes a double. */
static void
take_number (CCLTextArg *arg, const CCLValue *value)
{
  size_t size = value->size == 1 || value->size == 2 || value->size == 4 ? value->size : 8;

  arg->bytes = &arg->room;
  if (value->kind == CCL_VALUE_FLOAT)
    {
      arg->type = *ccl_element_type_get (size == 4 ? CCL_SCALAR_FLOAT : CCL_SCALAR_DOUBLE, 1);
      if (size == 4)
        STORE (float, arg, value->data.v_float);
      else
        STORE (double, arg, value->data.v_float);
      return;
    }

  /* A plain char counts as signed, also on a host where it is not. */
  gboolean is_signed =
      value->kind == CCL_VALUE_INT
      && !(size == 1 && CHAR_MIN == 0 && g_strcmp0 (value->type_name, "char") == 0);

  arg->type = *ccl_element_type_get_integer (size, is_signed);
  if (size == 1)
    STORE (guint8, arg, value->data.v_uint);
  else if (size == 2)
    STORE (guint16, arg, value->data.v_uint);
  else if (size == 4)
    STORE (guint32, arg, value->data.v_uint);
  else
    arg->room = value->data.v_uint;
}

static void
take_bytes (CCLTextArg *arg, const CCLValue *value)
{
  gboolean is_vector = value->kind == CCL_VALUE_VECTOR && value->type_name != NULL
                       && g_str_has_prefix (value->type_name, "cl_");
  const CCLElementType *known = is_vector ? ccl_element_type_find (value->type_name + 3) : NULL;

  arg->type = known != NULL && known->size == value->size ? *known
                                                          : (CCLElementType){ .size = value->size };
  arg->bytes = value->data.v_bytes;
}

static gboolean
take_array (CCLCall *self, Agreement *agreed, CCLTextArg *arg, CCLArray *array, GError **err)
{
  if (array == NULL)
    return refuse_arg (self, arg, _ ("is NULL"), err);
  g_return_val_if_fail (ccl_array_is_valid (array), FALSE);

  arg->array = array;
  arg->type = array->view.type;
  arg->room = array->view.first;
  arg->bytes = &arg->room;

  for (const CCLTextArg *other = self->args; other < arg; other++)
    self->has_overlap |= other->array != NULL && ccl_arrays_overlap (other->array, array);

  return agree_on_queue (self, agreed, arg, array->queue, err)
         && (arg->is_whole || agree_on_length (self, agreed, arg, array->view.length, err));
}

static gboolean
take_value (CCLCall *self, Agreement *agreed, guint position, const CCLValue *value, GError **err)
{
  CCLTextArg *arg = &self->args[self->n_args];

  *arg = (CCLTextArg){ .position = position, .is_whole = value->detail == CCL_PART_WHOLE };
  for (; value->kind == CCL_VALUE_NAMED; arg->is_whole |= value->detail == CCL_PART_WHOLE)
    {
      if (arg->given_name == NULL)
        arg->given_name = value->type_name;
      value = value->data.v_bytes;
    }

  switch (value->kind)
    {
    case CCL_VALUE_ARRAY:
      self->n_args++;
      return take_array (self, agreed, arg, (CCLArray *) value->data.v_object, err);

    case CCL_VALUE_INT:
    case CCL_VALUE_UINT:
    case CCL_VALUE_FLOAT:
      self->n_args++;
      take_number (arg, value);
      return TRUE;

    case CCL_VALUE_VECTOR:
    case CCL_VALUE_BYTES:
      self->n_args++;
      take_bytes (arg, value);
      return value->size > 0 || refuse_arg (self, arg, _ ("has no bytes"), err);

    case CCL_VALUE_COUNT:
      return agree_on_length (self, agreed, arg, value->data.v_uint, err);

    case CCL_VALUE_PRELUDE:
      if (self->prelude != NULL)
        return refuse_arg (self, arg, _ ("is a second prelude"), err);
      self->prelude = value->data.v_bytes;
      return TRUE;

    default:
      if (value->kind == CCL_VALUE_OBJECT && ccl_is_kind (value->data.v_object, CCL_QUEUE))
        return agree_on_queue (self, agreed, arg, (CCLQueue *) value->data.v_object, err);
      if (value->kind == CCL_VALUE_OBJECT && ccl_is_kind (value->data.v_object, CCL_BUFFER))
        return refuse_arg (self, arg, _ ("is a buffer; use ccl_array_new_for_buffer ()"), err);
      return refuse_arg (self, arg, _ ("is not an array, a number, a vector or a queue"), err);
    }
}

static gboolean
take_output (CCLCall *self, Agreement *agreed, GError **err)
{
  const CCLTextArg output = { .position = OUTPUT };
  gboolean is_scan = self->operation == CCL_OPERATION_SCAN;
  gboolean is_result =
      self->operation == CCL_OPERATION_SUM || self->operation == CCL_OPERATION_REDUCE;

  if (self->out->is_read_only)
    return refuse_arg (self, &output, _ ("is read-only"), err);
  if (!agree_on_queue (self, agreed, &output, self->out->queue, err)
      || (is_scan && !agree_on_length (self, agreed, &output, self->out->view.length, err)))
    return FALSE;

  /* A result is written after all else, and an element of a scan after its own text has run. */
  for (const CCLTextArg *arg = self->args; arg < self->args + self->n_args; arg++)
    if (arg->array != NULL && ccl_arrays_overlap (arg->array, self->out))
      {
        if (!is_result && !(is_scan && ccl_arrays_coincide (arg->array, self->out)))
          return refuse_arg (self, arg, _ ("overlaps the output"), err);
        self->has_overlap = TRUE;
      }
  return TRUE;
}

static gboolean
lacks_type (const CCLCall *self, const CCLElementType *type)
{
  return type->width > 0 && type->scalar == CCL_SCALAR_DOUBLE && !self->workspace->has_double;
}

static gboolean
refuse_type (const CCLCall *self, const CCLElementType *type, const char *what, GError **err)
{
  ccl_set_error (
      err, CCL_ERROR_UNSUPPORTED_OCL,
      _ ("Cannot run %s: %s has the type %s, and device '%s' has no doubles"),
      ccl_call_get_name (self), what, type->name,
      ccl_device_get_info_array (self->workspace->queue->device, CL_DEVICE_NAME, char, NULL));
  return FALSE;
}

gboolean
ccl_call_check_type (const CCLCall *self, const CCLElementType *type, const char *what,
                     GError **err)
{
  return !lacks_type (self, type) || refuse_type (self, type, _ (what), err);
}

gboolean
ccl_call_begin (CCLCall *self, const CCLValue *values, guint n_values, GError **err)
{
  Agreement agreed = { 0 };

  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (self->text != NULL, FALSE);
  g_return_val_if_fail (values != NULL || n_values == 0, FALSE);

  self->n_values = n_values;
  if (n_values > CCL_MAX_TEXT_ARGS)
    return ccl_call_refuse (self, err, _ ("it has %u arguments, and the limit is %d"), n_values,
                            CCL_MAX_TEXT_ARGS);

  for (guint position = 0; position < n_values; position++)
    if (!take_value (self, &agreed, position, &values[position], err))
      return FALSE;
  if (self->out != NULL && !take_output (self, &agreed, err))
    return FALSE;

  if (!agreed.has_length)
    return ccl_call_refuse (self, err, _ ("no array gives the range of i; add CCL_COUNT (n)"));
  if (agreed.queue == NULL)
    return ccl_call_refuse (self, err, _ ("no array gives the queue; add it as an argument"));

  self->workspace = ccl_workspace_lock (agreed.queue, err);
  if (self->workspace == NULL)
    return FALSE;

  for (const CCLTextArg *arg = self->args; arg < self->args + self->n_args; arg++)
    if (G_UNLIKELY (lacks_type (self, &arg->type)))
      {
        g_autofree char *name = describe (self, arg);

        return refuse_type (self, &arg->type, name, err);
      }
  return TRUE;
}

static void
append_words (GString *key, const guintptr *words, gsize size)
{
  g_string_append_len (key, (const char *) words, (gssize) size);
}

#define APPEND_WORDS(key, ...)                                                                     \
  append_words ((key), (guintptr[]){ __VA_ARGS__ }, sizeof ((guintptr[]){ __VA_ARGS__ }))

/* Equal names of types are at the same address. */
#define TYPE_WORDS(type) (guintptr) (type).name, (type).size

static void
append_text (GString *key, const char *text)
{
  g_string_append_c (key, text != NULL);
  if (text != NULL)
    g_string_append_len (key, text, (gssize) strlen (text) + 1);
}

const CCLKernelSet *
ccl_call_get_kernels (CCLCall *self, GError **err)
{
  GString *key = g_string_truncate (self->workspace->key, 0);

  APPEND_WORDS (key, self->shape.items, TYPE_WORDS (self->type), TYPE_WORDS (self->value),
                (guintptr) self->key.name,
                self->operation | self->workspace->family << 4 | self->is_one_pass << 6
                    | self->has_overlap << 7 | self->n_values << 8 | self->n_args << 16,
                self->shape.group);

  for (const CCLTextArg *arg = self->args; arg < self->args + self->n_args; arg++)
    {
      const CCLArray *array = arg->array;
      gboolean is_output = array != NULL && self->has_overlap && self->out != NULL
                           && ccl_arrays_overlap (array, self->out);

      APPEND_WORDS (key, TYPE_WORDS (arg->type),
                    arg->position << 3 | is_output << 2
                        | (array != NULL && array->is_read_only) << 1 | (array != NULL));
      append_text (key, arg->given_name);
    }

  append_text (key, self->text);
  append_text (key, self->condition);
  append_text (key, self->combine);
  append_text (key, self->initial);
  append_text (key, self->prelude);
  append_text (key, self->spelling);

  const CCLKernelSet *set = ccl_workspace_find_kernels (self->workspace);
  return G_LIKELY (set != NULL) ? set : ccl_call_generate (self, err);
}

gboolean
ccl_call_launch_plain (const CCLCall *self, CCLKernel *kernel, size_t n_groups,
                       const CCLValue *args, guint n_args, GError **err)
{
  guint group = self->shape.group;
  const CCLRange range = CCL_WITH_LOCAL (CCL_RANGE (n_groups * group), group);

  self->workspace->latest = self->shape;
  return ccl_launch_at (kernel, self->workspace->queue, &range, args, n_args, NULL, NULL,
                        self->location, err);
}

gboolean
ccl_call_launch (const CCLCall *self, CCLKernel *kernel, size_t n_groups, const CCLValue *more,
                 guint n_more, GError **err)
{
  CCLValue values[1 + 2 * CCL_MAX_TEXT_ARGS + MAX_MORE_ARGS];
  guint n = 0;

  values[n++] = CCL_UINT_ARG (self->length);
  for (const CCLTextArg *arg = self->args; arg < self->args + self->n_args; arg++)
    {
      if (arg->array != NULL)
        values[n++] = CCL_BUFFER_ARG (arg->array->view.buffer);
      values[n++] =
          CCL_BYTES_ARG (arg->bytes, arg->array != NULL ? sizeof arg->room : arg->type.size);
    }

  g_assert (n_more <= MAX_MORE_ARGS);
  memcpy (values + n, more, n_more * sizeof *more);
  return ccl_call_launch_plain (self, kernel, n_groups, values, n + n_more, err);
}
