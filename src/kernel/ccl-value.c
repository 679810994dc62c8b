/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Checking a launch's arguments against the kernel's parameters. Drivers compare only sizes, and
 * take any eight bytes for a buffer. */

#include "kernel/ccl-value-private.h"

#include <math.h>
#include <string.h>

#include "core/ccl-half-private.h"
#include "core/ccl-info-private.h"
#include "memory/ccl-svm-private.h"
#include "memory/ccl-view-private.h"

typedef enum
{
  FITS,
  WRONG_TYPE,
  WRONG_SIZE,
  WRONG_ELEMENT_SIZE,
  WRONG_CONTEXT,
  WRONG_SHAPE,
  NOT_READABLE,
  NOT_WRITABLE,
  MISREAD,
  HOST_QUEUE,
  NOT_EXACT,
  TOO_LARGE,
  TYPE_UNKNOWN,
  TOO_MUCH_LOCAL
} Verdict;

/* What clSetKernelArg() gets. */
typedef struct
{
  size_t size;
  const void *value;
  union
  {
    guint8 u8;
    guint16 u16;
    guint32 u32;
    guint64 u64;
    float f32;
    double f64;
  } room;
} Converted;

static inline Verdict
to_integer (const CCLParam *param, const CCLValue *arg, Converted *out)
{
  guint64 bits = arg->data.v_uint;
  gboolean negative = arg->kind == CCL_VALUE_INT && arg->data.v_int < 0;

  if (arg->kind == CCL_VALUE_FLOAT)
    {
      double real = arg->data.v_float;

      if (!(real >= -0x1p63 && real < 0x1p64) || real != trunc (real) || arg->detail != 0)
        return NOT_EXACT;
      negative = real < 0;
      bits = negative ? (guint64) (gint64) real : (guint64) real;
    }

  if (negative ? (gint64) bits < param->min : bits > param->max)
    return NOT_EXACT;

  if (param->size == 4)
    out->room.u32 = (guint32) bits;
  else if (param->size == 8)
    out->room.u64 = bits;
  else if (param->size == 2)
    out->room.u16 = (guint16) bits;
  else
    out->room.u8 = (guint8) bits;
  return FITS;
}

/* Straight from the argument's own type, so that it is rounded once. */
#define AS_FLOATING(T, arg)                                                                        \
  ((arg)->kind == CCL_VALUE_FLOAT ? (T) (arg)->data.v_float                                        \
   : (arg)->kind == CCL_VALUE_INT ? (T) (arg)->data.v_int                                          \
                                  : (T) (arg)->data.v_uint)

/* Whether @arg may be passed, given that converting it gave an infinity. */
static inline Verdict
judge_infinity (const CCLValue *arg)
{
  return arg->kind == CCL_VALUE_FLOAT && isinf (arg->data.v_float) && arg->detail != CCL_OVERFLOWED_
             ? FITS
             : TOO_LARGE;
}

/* Out of line, since it is long and rare. */
static G_GNUC_NO_INLINE Verdict
to_half (const CCLValue *arg, Converted *out)
{
  out->room.u16 = ccl_half_from_double (AS_FLOATING (double, arg));
  return (out->room.u16 & 0x7FFF) == 0x7C00 ? judge_infinity (arg) : FITS;
}

static inline Verdict
to_floating (const CCLParam *param, const CCLValue *arg, Converted *out)
{
  if (param->scalar == CCL_SCALAR_FLOAT)
    {
      out->room.f32 = AS_FLOATING (float, arg);
      return G_UNLIKELY (isinf (out->room.f32)) ? judge_infinity (arg) : FITS;
    }
  if (param->scalar == CCL_SCALAR_HALF)
    return to_half (arg, out);

  out->room.f64 = AS_FLOATING (double, arg);
  return G_UNLIKELY (arg->detail == CCL_OVERFLOWED_) ? TOO_LARGE : FITS;
}

static inline Verdict
convert_number (const CCLParam *param, const CCLValue *arg, Converted *out)
{
  if (param->kind != CCL_PARAM_NUMBER)
    return param->kind == CCL_PARAM_UNKNOWN || param->kind == CCL_PARAM_OPAQUE ? TYPE_UNKNOWN
                                                                               : WRONG_TYPE;

  out->size = param->size;
  out->value = &out->room;
  return param->scalar >= CCL_SCALAR_HALF ? to_floating (param, arg, out)
                                          : to_integer (param, arg, out);
}

static inline CCLParamKind
kind_of_object (const CCLWrapper *object)
{
  if (object == NULL || object->kind == CCL_BUFFER || object->kind == CCL_SVM)
    return CCL_PARAM_BUFFER;
  if (object->kind == CCL_PIPE)
    return CCL_PARAM_PIPE;
  if (object->kind == CCL_IMAGE)
    return CCL_PARAM_IMAGE;
  if (object->kind == CCL_SAMPLER)
    return CCL_PARAM_SAMPLER;
  return object->kind == CCL_QUEUE ? CCL_PARAM_QUEUE : CCL_PARAM_OPAQUE;
}

/* Gives 0 if the driver does not answer. */
static guint64
ask_image (const CCLWrapper *image, cl_mem_info param)
{
  return ccl_info_probe_number ((gpointer) image, (CCLQuery){ CCL_INFO_MEMOBJ, param, 0 }, NULL);
}

static Verdict
check_image (const CCLParam *param, const CCLWrapper *image)
{
  guint64 type = ask_image (image, CL_MEM_TYPE), flags = ask_image (image, CL_MEM_FLAGS);
  cl_kernel_arg_access_qualifier access = param->reported.access;
  gboolean does_both = access == CL_KERNEL_ARG_ACCESS_READ_WRITE;

  if (type != 0 && param->image_type != 0 && type != param->image_type)
    return WRONG_SHAPE;
  if ((flags & CL_MEM_WRITE_ONLY) && (does_both || access == CL_KERNEL_ARG_ACCESS_READ_ONLY))
    return NOT_READABLE;
  if ((flags & CL_MEM_READ_ONLY) && (does_both || access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY))
    return NOT_WRITABLE;
  return FITS;
}

static inline Verdict
convert_object (const CCLParam *param, const CCLValue *arg, cl_context context, Converted *out)
{
  static const void *const null_handle = NULL;
  const CCLWrapper *object = arg->data.v_object;
  CCLParamKind kind = kind_of_object (object);

  if ((param->kind != kind && param->kind != CCL_PARAM_UNKNOWN) || kind == CCL_PARAM_OPAQUE)
    return WRONG_TYPE;
  if (object != NULL && ccl_wrapper_get_context ((gpointer) object, NULL) != context)
    return WRONG_CONTEXT;
  if (kind == CCL_PARAM_QUEUE && !ccl_queue_is_on_device ((CCLQueue *) object, NULL))
    return HOST_QUEUE;

  out->size = sizeof (void *);
  out->value = object != NULL ? (const void *) &object->handle : (const void *) &null_handle;
  return kind == CCL_PARAM_IMAGE ? check_image (param, object) : FITS;
}

/* Whether "cl_float4" names a vector of the parameter's elements. */
static gboolean
has_elements (const CCLParam *param, const char *type_name)
{
  if (type_name == NULL || !g_str_has_prefix (type_name, "cl_"))
    return FALSE;

  const char *given = type_name + 3, *wanted = ccl_scalar_get_name (param->scalar);
  if (param->signless && *given == 'u')
    given++;
  return g_str_has_prefix (given, wanted);
}

static Verdict
convert_bytes (const CCLParam *param, const CCLValue *arg, Converted *out)
{
  gboolean is_known = param->kind == CCL_PARAM_NUMBER || param->kind == CCL_PARAM_VECTOR;

  out->size = arg->size;
  out->value = arg->data.v_bytes;

  /* The handle's bytes, which a typedef of one of these has always taken. */
  if ((param->kind == CCL_PARAM_SAMPLER || param->kind == CCL_PARAM_QUEUE)
      && param->reported.resolved.name != NULL && arg->kind == CCL_VALUE_BYTES
      && arg->size == sizeof (void *))
    return FITS;

  if (!is_known && param->kind != CCL_PARAM_OPAQUE && param->kind != CCL_PARAM_UNKNOWN)
    return WRONG_TYPE;
  if (arg->kind == CCL_VALUE_BYTES)
    return param->size > 0 && arg->size != param->size ? WRONG_SIZE : FITS;
  if (!is_known)
    return TYPE_UNKNOWN;
  return param->kind == CCL_PARAM_VECTOR && arg->size == param->size
                 && has_elements (param, arg->type_name)
             ? FITS
             : WRONG_TYPE;
}

static Verdict
convert_local (const CCLParam *param, const CCLValue *arg, cl_ulong *local_left, Converted *out)
{
  if (param->kind != CCL_PARAM_LOCAL && param->kind != CCL_PARAM_UNKNOWN)
    return WRONG_TYPE;
  if (arg->size > *local_left)
    return TOO_MUCH_LOCAL;

  *local_left -= arg->size;
  out->size = arg->size;
  out->value = NULL;
  return FITS;
}

static char *
describe_object (const CCLWrapper *object)
{
  static const char *const names[] = {
    [CCL_BUFFER] = N_ ("a buffer"),   [CCL_IMAGE] = N_ ("an image"),
    [CCL_SAMPLER] = N_ ("a sampler"), [CCL_QUEUE] = N_ ("a queue"),
    [CCL_PIPE] = N_ ("a pipe"),       [CCL_SVM] = N_ ("shared virtual memory"),
  };

  if (object == NULL)
    return g_strdup (_ ("a null buffer"));
  return object->kind < G_N_ELEMENTS (names) && names[object->kind] != NULL
             ? g_strdup (_ (names[object->kind]))
             : g_strdup_printf (_ ("a %s"), G_OBJECT_TYPE_NAME (object));
}

static char *
describe_array (const CCLView *view)
{
  g_autofree char *type = view != NULL ? ccl_element_type_describe (&view->type) : NULL;

  return type != NULL ? g_strdup_printf (_ ("an array of %s"), type) : describe_object (NULL);
}

static char *
describe_value (const CCLValue *arg)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];

  switch (arg->kind)
    {
    case CCL_VALUE_INT:
      return g_strdup_printf ("%s %" G_GINT64_FORMAT,
                              arg->type_name != NULL ? arg->type_name : "int", arg->data.v_int);
    case CCL_VALUE_UINT:
      return g_strdup_printf ("%s %" G_GUINT64_FORMAT,
                              arg->type_name != NULL ? arg->type_name : "uint", arg->data.v_uint);
    case CCL_VALUE_FLOAT:
      if (arg->detail == CCL_OVERFLOWED_)
        return g_strdup (_ ("a long double beyond 1.8e+308"));
      return g_strdup_printf (arg->detail == CCL_ROUNDED_ ? _ ("a %s near %s") : "%s %s",
                              arg->type_name != NULL ? arg->type_name : "double",
                              g_ascii_formatd (real, sizeof real, "%.15g", arg->data.v_float));
    case CCL_VALUE_OBJECT:
      return describe_object (arg->data.v_object);
    case CCL_VALUE_LOCAL:
      return g_strdup_printf (_ ("%zu bytes of local memory"), arg->size);
    case CCL_VALUE_HOST:
      return g_strdup (_ ("CCL_HOST (), which only a team takes"));
    case CCL_VALUE_ARRAY:
      return describe_array (arg->data.v_object);
    case CCL_VALUE_NAMED:
    case CCL_VALUE_COUNT:
    case CCL_VALUE_PRELUDE:
      return g_strdup (_ ("a value that only the operations on arrays take"));
    case CCL_VALUE_VECTOR:
      return g_strdup_printf (_ ("a %s"), arg->type_name != NULL ? arg->type_name : "vector");
    default:
      return g_strdup_printf (_ ("a CCL_VALUE of %zu bytes"), arg->size);
    }
}

static char *
describe_shapes (const CCLParam *param, const CCLWrapper *image)
{
  const char *given = ccl_image_type_get_name ((cl_mem_object_type) ask_image (image, CL_MEM_TYPE));

  return given != NULL ? g_strdup_printf (_ ("its dimensions are those of %s_t, not of %s_t"),
                                          given, ccl_image_type_get_name (param->image_type))
                       : g_strdup (_ ("the types do not match"));
}

static char *
describe_verdict (CCLKernel *self, const CCLParam *param, const CCLValue *arg, Verdict verdict)
{
  switch (verdict)
    {
    case WRONG_SIZE:
      return g_strdup_printf (_ ("the parameter has %zu bytes"), param->size);
    case WRONG_ELEMENT_SIZE:
      return g_strdup_printf (_ ("the kernel's elements have %zu bytes"), param->pointee.size);
    case WRONG_CONTEXT:
      return g_strdup (_ ("it belongs to another context"));
    case WRONG_SHAPE:
      return describe_shapes (param, arg->data.v_object);
    case NOT_READABLE:
      return g_strdup (_ ("the kernel reads it, but it was made with CL_MEM_WRITE_ONLY"));
    case NOT_WRITABLE:
      return g_strdup (_ ("the kernel writes it, but it was made with CL_MEM_READ_ONLY"));
    case MISREAD:
      return g_strdup (_ ("the driver misreads an image under this typedef; write the type out"));
    case HOST_QUEUE:
      return g_strdup (_ ("it was not made with CL_QUEUE_ON_DEVICE"));
    case NOT_EXACT:
      return g_strdup (_ ("that type cannot hold this value exactly"));
    case TOO_LARGE:
      return g_strdup (_ ("the value overflows that type"));
    case TYPE_UNKNOWN:
      if (param->size > 0)
        return g_strdup_printf (
            _ ("that type is no number or vector; pass its %zu bytes with CCL_VALUE ()"),
            param->size);
      return g_strdup (
          param->kind == CCL_PARAM_OPAQUE
              ? _ ("the layout of that type is not known; pass its bytes with CCL_VALUE ()")
              : _ ("the driver does not tell its type; pass its bytes with CCL_VALUE (), or build "
                   "with -cl-kernel-arg-info"));
    case TOO_MUCH_LOCAL:
      return g_strdup_printf (_ ("the device has %zu bytes of local memory in all"),
                              (size_t) self->plan.local_memory);
    default:
      return g_strdup (param->kind == CCL_PARAM_LOCAL
                           ? _ ("local memory is given with CCL_LOCAL ()")
                           : _ ("the types do not match"));
    }
}

static G_GNUC_NO_INLINE void
explain (CCLKernel *self, guint index, const CCLValue *arg, Verdict verdict, cl_int status,
         GError **err)
{
  const CCLParam *param = &self->signature->params[index];
  g_autofree char *given = describe_value (arg);
  g_autofree char *declared = ccl_param_describe (param);
  g_autofree char *what =
      g_strdup_printf (_ ("Cannot launch kernel '%s': argument %u (%s) cannot be %s"),
                       self->plan.name, index, declared, given);
  g_autofree char *why = describe_verdict (self, param, arg, verdict);

  if (verdict == FITS)
    ccl_set_status_error (err, status, "%s", what);
  else
    ccl_set_error (err, CCL_ERROR_ARGS, "%s: %s", what, why);
}

static G_GNUC_NO_INLINE void
explain_count (CCLKernel *self, const CCLValue *args, guint n_args, GError **err)
{
  const CCLSignature *signature = self->signature;
  guint index = MIN (n_args, signature->n_params);
  gboolean too_few = n_args < signature->n_params;
  g_autofree char *what =
      too_few ? ccl_param_describe (&signature->params[index]) : describe_value (&args[index]);

  ccl_set_error (
      err, CCL_ERROR_ARGS,
      too_few ? _ (
          "Cannot launch kernel '%s': it takes %u arguments, not %u; argument %u (%s) is missing")
              : _ ("Cannot launch kernel '%s': it takes %u arguments, not %u; argument %u (%s) has "
                   "no parameter"),
      self->plan.name, signature->n_params, n_args, index, what);
}

/* Checks an array against its parameter, and gives in @buffer the argument to send in its place. */
static gboolean
unwrap_array (CCLKernel *self, guint index, const CCLValue *arg, CCLValue *buffer, GError **err)
{
  const CCLParam *param = &self->signature->params[index];
  CCLView *view = (CCLView *) arg->data.v_object;

  if ((param->kind != CCL_PARAM_BUFFER && param->kind != CCL_PARAM_UNKNOWN)
      || (view != NULL && !ccl_element_type_fits (&view->type, param)))
    {
      explain (self, index, arg, param->pointee.is_struct ? WRONG_ELEMENT_SIZE : WRONG_TYPE,
               CL_SUCCESS, err);
      return FALSE;
    }

  *buffer = (CCLValue){ .kind = CCL_VALUE_OBJECT,
                        .data.v_object = view != NULL ? ccl_view_get_buffer (view, err) : NULL };
  if (view != NULL && buffer->data.v_object == NULL)
    {
      g_prefix_error (err, _ ("Cannot launch kernel '%s': argument %u: "), self->plan.name, index);
      return FALSE;
    }
  return TRUE;
}

/* A build renames the typedef of an image where the driver needs that, but macros can undo it, and
 * some programs are not built by Coracle. So this asks what the driver calls the type. */
static gboolean
is_misread_image (CCLKernel *self, CCLQueue *queue, guint index)
{
  if (!(ccl_traits_get (queue->device)->flags & CCL_TRAIT_MISREADS_IMAGES))
    return FALSE;

  const CCLWrapperInfo *type = ccl_info_get (
      &self->parent, (CCLQuery){ CCL_INFO_KERNEL_ARG, CL_KERNEL_ARG_TYPE_NAME, index }, TRUE, NULL);

  return type != NULL && type->size > 1 && !g_str_has_prefix (type->value, "image1d")
         && !g_str_has_prefix (type->value, "image2d")
         && !g_str_has_prefix (type->value, "image3d");
}

/* Checks and sends an argument of any kind. */
static G_GNUC_NO_INLINE gboolean
send_value (CCLKernel *self, CCLQueue *queue, guint index, const CCLValue *arg,
            cl_ulong *local_left, GError **err)
{
  CCLValue buffer;

  if (arg->kind == CCL_VALUE_ARRAY)
    {
      if (!unwrap_array (self, index, arg, &buffer, err))
        return FALSE;
      arg = &buffer;
    }

  const CCLParam *param = &self->signature->params[index];
  Converted converted;
  Verdict verdict =
      arg->kind == CCL_VALUE_OBJECT ? convert_object (param, arg, queue->parent.context, &converted)
      : arg->kind <= CCL_VALUE_FLOAT ? convert_number (param, arg, &converted)
      : arg->kind == CCL_VALUE_LOCAL ? convert_local (param, arg, local_left, &converted)
                                     : convert_bytes (param, arg, &converted);
  cl_int status = CL_INVALID_ARG_VALUE;

  if (verdict == FITS && param->kind == CCL_PARAM_IMAGE && is_misread_image (self, queue, index))
    verdict = MISREAD;

  if (verdict == FITS && arg->kind == CCL_VALUE_OBJECT && ccl_is_kind (arg->data.v_object, CCL_SVM))
    {
      if (!ccl_svm_check_queue ((CCLSvm *) arg->data.v_object, queue, err))
        {
          g_prefix_error (err, _ ("Cannot launch kernel '%s': argument %u: "), self->plan.name,
                          index);
          return FALSE;
        }
      status = clSetKernelArgSVMPointer (ccl_handle (self), index, ccl_handle (arg->data.v_object));
    }
  else if (verdict == FITS)
    status = clSetKernelArg (ccl_handle (self), index, converted.size, converted.value);

  if (status != CL_SUCCESS)
    explain (self, index, arg, verdict, status, err);
  else if (arg->kind == CCL_VALUE_OBJECT && arg->data.v_object != NULL)
    ccl_kernel_note_arg_locked (self, index, ccl_arg_get_usage (arg->data.v_object));
  else if (arg->kind == CCL_VALUE_LOCAL)
    ccl_kernel_note_local_locked (self, index, arg->size);
  return status == CL_SUCCESS;
}

gboolean
ccl_kernel_send_values_locked (CCLKernel *self, CCLQueue *queue, const CCLValue *args, guint n_args,
                               GError **err)
{
  const CCLParam *param = self->signature->params;
  cl_ulong local_left = self->plan.local_memory;

  if (G_UNLIKELY (n_args != self->signature->n_params))
    {
      explain_count (self, args, n_args, err);
      return FALSE;
    }

  /* Buffers and numbers that fit take a short cut. */
  for (guint i = 0; i < n_args; i++, param++, args++)
    {
      CCLWrapper *object = (CCLWrapper *) args->data.v_object;
      Converted number;
      cl_int status;

      if (param->kind == CCL_PARAM_BUFFER && args->kind == CCL_VALUE_OBJECT
          && ccl_is_kind (object, CCL_BUFFER)
          && g_atomic_pointer_get (&object->context) == queue->parent.context)
        {
          ccl_kernel_note_arg_locked (self, i, ((CCLMemory *) object)->usage);
          status = clSetKernelArg (ccl_handle (self), i, sizeof (cl_mem), &object->handle);
        }
      else if (param->kind == CCL_PARAM_NUMBER && args->kind <= CCL_VALUE_FLOAT
               && convert_number (param, args, &number) == FITS)
        status = clSetKernelArg (ccl_handle (self), i, param->size, &number.room);
      else if (send_value (self, queue, i, args, &local_left, err))
        continue;
      else
        return FALSE;

      if (G_UNLIKELY (status != CL_SUCCESS))
        {
          explain (self, i, args, FITS, status, err);
          return FALSE;
        }
    }

  /* These replace whatever was set before. */
  if (G_UNLIKELY (self->slots != NULL))
    ccl_kernel_clear_args_locked (self);
  return TRUE;
}
