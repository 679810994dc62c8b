/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What a kernel's parameters are, worked out from the driver's words for them. */

#include "binary/ccl-signature-private.h"

#include <string.h>

#include "core/ccl-info-private.h"

static const struct
{
  const char *name, *long_name, *signless_name;
  size_t size;
} scalars[] = {
  [CCL_SCALAR_CHAR] = { "char", "signed char", "i8", 1 },
  [CCL_SCALAR_UCHAR] = { "uchar", "unsigned char", NULL, 1 },
  [CCL_SCALAR_SHORT] = { "short", NULL, "i16", 2 },
  [CCL_SCALAR_USHORT] = { "ushort", "unsigned short", NULL, 2 },
  [CCL_SCALAR_INT] = { "int", NULL, "i32", 4 },
  [CCL_SCALAR_UINT] = { "uint", "unsigned int", NULL, 4 },
  [CCL_SCALAR_LONG] = { "long", NULL, "i64", 8 },
  [CCL_SCALAR_ULONG] = { "ulong", "unsigned long", NULL, 8 },
  [CCL_SCALAR_HALF] = { "half", NULL, NULL, 2 },
  [CCL_SCALAR_FLOAT] = { "float", NULL, NULL, 4 },
  [CCL_SCALAR_DOUBLE] = { "double", NULL, NULL, 8 },
};

const char *
ccl_scalar_get_name (CCLScalar scalar)
{
  return scalars[scalar].name;
}

static CCLWrapperInfo *
ask (cl_kernel kernel, cl_uint index, cl_uint param, GError **err)
{
  return ccl_info_probe (kernel, (CCLQuery){ CCL_INFO_KERNEL_ARG, param, index }, err);
}

static char *
ask_text (cl_kernel kernel, cl_uint index, cl_uint param, GError **err)
{
  g_autofree CCLWrapperInfo *info = ask (kernel, index, param, err);

  return g_strstrip (g_utf8_make_valid (info != NULL ? info->value : "", -1));
}

static GVariant *
ask_param (cl_kernel kernel, cl_uint index, cl_uint version, GError **err)
{
  g_autofree CCLWrapperInfo *address =
      version >= 120 ? ask (kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, err) : NULL;
  if (address == NULL)
    return g_variant_new ("(ssuut)", "", "", 0, 0, (guint64) 0);

  g_autofree CCLWrapperInfo *access = ask (kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, err);
  g_autofree CCLWrapperInfo *qualifiers = ask (kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, err);
  g_autofree char *name = ask_text (kernel, index, CL_KERNEL_ARG_NAME, err);
  g_autofree char *type = ask_text (kernel, index, CL_KERNEL_ARG_TYPE_NAME, err);

  return g_variant_new ("(ssuut)", name, type, *(cl_uint *) address->value,
                        access != NULL ? *(cl_uint *) access->value : CL_KERNEL_ARG_ACCESS_NONE,
                        qualifiers != NULL ? *(guint64 *) qualifiers->value : 0);
}

GVariant *
ccl_params_ask (cl_kernel kernel, cl_uint version, GError **err)
{
  g_autofree CCLWrapperInfo *count =
      ccl_info_ask (kernel, (CCLQuery){ CCL_INFO_KERNEL, CL_KERNEL_NUM_ARGS, 0 }, err);
  if (count == NULL)
    return NULL;

  g_auto (GVariantBuilder) params = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE (CCL_PARAMS_TYPE));
  GError *error = NULL;

  for (cl_uint i = 0; i < *(cl_uint *) count->value; i++)
    g_variant_builder_add_value (&params, ask_param (kernel, i, version, &error));
  if (error == NULL)
    return g_variant_builder_end (&params);

  g_propagate_error (err, error);
  return NULL;
}

/* How many elements a value takes up if @type is @stem and then a width; otherwise 0. */
static size_t
count_lanes (const char *type, const char *stem, const char *separator)
{
  static const struct
  {
    const char *width;
    size_t lanes;
  } shapes[] = { { "2", 2 }, { "3", 4 }, { "4", 4 }, { "8", 8 }, { "16", 16 } };

  if (stem == NULL || !g_str_has_prefix (type, stem))
    return 0;

  const char *rest = type + strlen (stem);
  for (gsize i = 0; i < G_N_ELEMENTS (shapes) && g_str_has_prefix (rest, separator); i++)
    if (strcmp (rest + strlen (separator), shapes[i].width) == 0)
      return shapes[i].lanes;
  return *rest == '\0';
}

/* Recognises a built-in number or vector. Names are matched whole: "Point" holds no int. */
static gboolean
parse_numeric (CCLParam *param, const char *type, gboolean from_il)
{
  for (gsize i = 0; i < G_N_ELEMENTS (scalars); i++)
    {
      size_t signless = from_il ? count_lanes (type, scalars[i].signless_name, "x") : 0;
      size_t lanes = signless + count_lanes (type, scalars[i].name, "")
                     + count_lanes (type, scalars[i].long_name, "");
      guint64 all_ones = G_MAXUINT64 >> (64 - 8 * scalars[i].size);
      gboolean is_signed = i % 2 == 0;

      if (lanes == 0)
        continue;

      param->kind = lanes == 1 ? CCL_PARAM_NUMBER : CCL_PARAM_VECTOR;
      param->scalar = (CCLScalar) i;
      param->size = scalars[i].size * lanes;
      param->signless = signless > 0;
      param->min = is_signed ? -(gint64) (all_ones / 2) - 1 : 0;
      param->max = is_signed && signless == 0 ? all_ones / 2 : all_ones;
      return TRUE;
    }
  return FALSE;
}

static gboolean
is_image (const char *type, cl_uint access)
{
  /* Only images and pipes have an access qualifier, which shows through a typedef. */
  return !g_str_has_suffix (type, "*")
         && (access == CL_KERNEL_ARG_ACCESS_READ_ONLY || access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY
             || access == CL_KERNEL_ARG_ACCESS_READ_WRITE
             || g_pattern_match_simple ("image?d*_t", type));
}

static void
parse_param (CCLParam *param, const char *type, cl_uint address, cl_uint access, guint64 qualifiers,
             gboolean from_il)
{
  const char *prefix = "";

  if (address == 0)
    param->kind = CCL_PARAM_UNKNOWN;
  else if (qualifiers & CL_KERNEL_ARG_TYPE_PIPE)
    {
      param->kind = CCL_PARAM_PIPE;
      prefix = "pipe ";
    }
  else if (strcmp (type, "sampler_t") == 0)
    param->kind = CCL_PARAM_SAMPLER;
  else if (strcmp (type, "queue_t") == 0)
    param->kind = CCL_PARAM_QUEUE;
  else if (is_image (type, access))
    param->kind = CCL_PARAM_IMAGE;
  else if (address == CL_KERNEL_ARG_ADDRESS_LOCAL)
    {
      param->kind = CCL_PARAM_LOCAL;
      prefix = "local ";
    }
  else if (address != CL_KERNEL_ARG_ADDRESS_PRIVATE)
    {
      param->kind = CCL_PARAM_BUFFER;
      prefix = address == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant " : "global ";
    }
  else if (!parse_numeric (param, type, from_il))
    param->kind = CCL_PARAM_OPAQUE;

  param->type = g_strconcat (prefix, type, NULL);
}

CCLSignature *
ccl_signature_new (GVariant *params, gboolean from_il)
{
  gsize count = g_variant_n_children (params);
  CCLSignature *self = g_malloc0 (sizeof *self + count * sizeof (CCLParam));

  self->n_params = count;
  for (gsize i = 0; i < count; i++)
    {
      const char *type;
      guint32 address, access;
      guint64 qualifiers;

      g_variant_get_child (params, i, "(s&suut)", &self->params[i].name, &type, &address, &access,
                           &qualifiers);
      parse_param (&self->params[i], type, address, access, qualifiers, from_il);
    }
  return self;
}

void
ccl_signature_free (CCLSignature *self)
{
  for (guint i = 0; i < self->n_params; i++)
    {
      g_free (self->params[i].name);
      g_free (self->params[i].type);
    }
  g_free (self);
}

char *
ccl_param_describe (const CCLParam *param)
{
  if (param->kind == CCL_PARAM_UNKNOWN)
    return g_strdup (_ ("of unknown type"));
  return g_strchomp (g_strjoin (" ", param->type, param->name, NULL));
}
