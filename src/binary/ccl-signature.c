/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Classifying a kernel's parameters by their type names, storing them, and writing them as text. */

#include "binary/ccl-signature-private.h"

#include <string.h>

#include "core/ccl-error-private.h"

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

/* If @type is @stem, alone or with a vector width, returns how many elements a value of it has room
 * for. Otherwise returns 0. */
static size_t
count_elements (const char *type, const char *stem, const char *separator)
{
  static const struct
  {
    const char *width;
    size_t n_elements;
  } shapes[] = { { "2", 2 }, { "3", 4 }, { "4", 4 }, { "8", 8 }, { "16", 16 } };

  if (stem == NULL || !g_str_has_prefix (type, stem))
    return 0;

  const char *rest = type + strlen (stem);
  for (gsize i = 0; i < G_N_ELEMENTS (shapes) && g_str_has_prefix (rest, separator); i++)
    if (strcmp (rest + strlen (separator), shapes[i].width) == 0)
      return shapes[i].n_elements;
  return *rest == '\0';
}

/* Recognises a built-in number or vector. The whole name must match. */
static gboolean
parse_numeric (CCLParam *param, const char *type, gboolean from_spirv)
{
  for (gsize i = 0; i < G_N_ELEMENTS (scalars); i++)
    {
      size_t signless = from_spirv ? count_elements (type, scalars[i].signless_name, "x") : 0;
      size_t n_elements = signless + count_elements (type, scalars[i].name, "")
                          + count_elements (type, scalars[i].long_name, "");
      guint64 all_ones = G_MAXUINT64 >> (64 - 8 * scalars[i].size);
      gboolean is_signed = i % 2 == 0;

      if (n_elements == 0)
        continue;

      param->kind = n_elements == 1 ? CCL_PARAM_NUMBER : CCL_PARAM_VECTOR;
      param->scalar = (CCLScalar) i;
      param->size = scalars[i].size * n_elements;
      param->signless = signless > 0;
      param->min = is_signed ? -(gint64) (all_ones / 2) - 1 : 0;
      param->max = is_signed && signless == 0 ? all_ones / 2 : all_ones;
      return TRUE;
    }
  return FALSE;
}

/* The name of the parameter's type, or of the built-in type that this stands for. */
static const char *
get_plain_type (const CCLParam *param)
{
  return param->reported.resolved.name != NULL ? param->reported.resolved.name
                                               : param->reported.type_name;
}

/* The name of @type, less the star if it is a pointer. */
static char *
dup_element_name (const char *type)
{
  return g_strchomp (g_strndup (type, strlen (type) - g_str_has_suffix (type, "*")));
}

/* Whether the name of @type, or of what it points to, needs no explaining. */
static gboolean
is_built_in (const char *type)
{
  static const char *const others[] = { "void",      "bool",     "size_t",
                                        "ptrdiff_t", "intptr_t", "uintptr_t",
                                        "sampler_t", "queue_t",  NULL };
  static const char *const atomics[] = { "atomic_int",   "atomic_uint",
                                         "atomic_long",  "atomic_ulong",
                                         "atomic_float", "atomic_double",
                                         "atomic_flag",  NULL };
  static const char *const images[] = {
    "image1d_t",       "image1d_array_t",       "image1d_buffer_t", "image2d_t", "image2d_array_t",
    "image2d_depth_t", "image2d_array_depth_t", "image3d_t",        NULL
  };
  g_autofree char *name = dup_element_name (type);
  CCLParam numeric;

  return parse_numeric (&numeric, name, FALSE) || g_strv_contains (others, name)
         || g_strv_contains (atomics, name) || g_strv_contains (images, name);
}

static CCLPointee
parse_pointee (const CCLParam *pointer, gboolean from_spirv)
{
  g_autofree char *name = dup_element_name (get_plain_type (pointer));
  CCLParam element = { 0 };

  if (pointer->reported.resolved.size > 0)
    return (CCLPointee){ .size = pointer->reported.resolved.size, .is_struct = TRUE };

  /* SPIR-V has a pointer to bytes also for void*, and wherever its translator lost the type. */
  if (!parse_numeric (&element, name, from_spirv) || (element.signless && element.size == 1))
    return (CCLPointee){ 0 };
  return (CCLPointee){ element.size, FALSE, element.scalar, element.signless };
}

/* Those for depth and for several samples have the shape of the type that they start like. */
static const struct
{
  const char *stem;
  cl_mem_object_type type;
} image_types[] = {
  { "image1d_array", CL_MEM_OBJECT_IMAGE1D_ARRAY },
  { "image1d_buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER },
  { "image2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY },
  { "image1d", CL_MEM_OBJECT_IMAGE1D },
  { "image2d", CL_MEM_OBJECT_IMAGE2D },
  { "image3d", CL_MEM_OBJECT_IMAGE3D },
};

const char *
ccl_image_type_get_name (cl_mem_object_type type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (image_types); i++)
    if (image_types[i].type == type)
      return image_types[i].stem;
  return NULL;
}

/* The whole name must match, since a typedef may start like it. */
static cl_mem_object_type
parse_image_type (const char *type)
{
  static const char *const endings[] = { "_t", "_depth_t", "_msaa_t", "_msaa_depth_t", NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (image_types); i++)
    if (g_str_has_prefix (type, image_types[i].stem)
        && g_strv_contains (endings, type + strlen (image_types[i].stem)))
      return image_types[i].type;
  return 0;
}

static gboolean
is_image (const char *type, cl_uint access)
{
  /* A typedef hides the name but not the access qualifier, which only images and pipes have. */
  return !g_str_has_suffix (type, "*")
         && (access == CL_KERNEL_ARG_ACCESS_READ_ONLY || access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY
             || access == CL_KERNEL_ARG_ACCESS_READ_WRITE || parse_image_type (type) != 0);
}

/* Fills in @param from @param->reported. */
static void
classify (CCLParam *param, gboolean from_spirv)
{
  const char *type = get_plain_type (param);
  cl_uint address = param->reported.address;
  const char *prefix = "";

  if (address == 0)
    param->kind = CCL_PARAM_UNKNOWN;
  else if (param->reported.qualifiers & CL_KERNEL_ARG_TYPE_PIPE)
    {
      param->kind = CCL_PARAM_PIPE;
      prefix = "pipe ";
    }
  else if (strcmp (type, "sampler_t") == 0)
    param->kind = CCL_PARAM_SAMPLER;
  else if (strcmp (type, "queue_t") == 0)
    param->kind = CCL_PARAM_QUEUE;
  else if (is_image (type, param->reported.access))
    {
      param->kind = CCL_PARAM_IMAGE;
      param->image_type = parse_image_type (type);
    }
  else if (address == CL_KERNEL_ARG_ADDRESS_LOCAL)
    {
      param->kind = CCL_PARAM_LOCAL;
      prefix = "local ";
    }
  else if (address != CL_KERNEL_ARG_ADDRESS_PRIVATE)
    {
      param->kind = CCL_PARAM_BUFFER;
      param->pointee = parse_pointee (param, from_spirv);
      prefix = address == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant " : "global ";
    }
  else if (param->reported.resolved.size > 0 || !parse_numeric (param, type, from_spirv))
    {
      param->kind = CCL_PARAM_OPAQUE;
      param->size = param->reported.resolved.size;
    }

  param->type = g_strconcat (prefix, param->reported.type_name, NULL);
}

/* Keeps only what adds to the reported name. */
static CCLResolvedType
copy_resolved (const CCLArgInfo *info)
{
  const CCLResolvedType *resolved = &info->resolved;

  if ((resolved->name == NULL && resolved->size == 0) || is_built_in (info->type_name))
    return (CCLResolvedType){ NULL, 0 };
  return resolved->name != NULL ? (CCLResolvedType){ g_strdup (resolved->name), 0 } : *resolved;
}

CCLSignature *
ccl_signature_new (const CCLArgInfo *params, guint n_params, gboolean from_spirv)
{
  CCLSignature *self = g_atomic_rc_box_alloc0 (sizeof *self + n_params * sizeof (CCLParam));

  self->n_params = n_params;
  for (guint i = 0; i < n_params; i++)
    {
      CCLParam *param = &self->params[i];

      param->reported = params[i];
      param->reported.name = g_strdup (params[i].name);
      param->reported.type_name = g_strdup (params[i].type_name);
      param->reported.resolved = copy_resolved (&params[i]);
      classify (param, from_spirv);
    }
  return self;
}

CCLSignature *
ccl_signature_ref (const CCLSignature *self)
{
  return g_atomic_rc_box_acquire ((CCLSignature *) self);
}

static void
signature_clear (gpointer data)
{
  CCLSignature *self = data;

  for (guint i = 0; i < self->n_params; i++)
    {
      g_free ((char *) self->params[i].reported.name);
      g_free ((char *) self->params[i].reported.type_name);
      g_free ((char *) self->params[i].reported.resolved.name);
      g_free (self->params[i].type);
    }
}

void
ccl_signature_unref (CCLSignature *self)
{
  g_atomic_rc_box_release_full (self, signature_clear);
}

char *
ccl_param_dup_user_type (const CCLParam *param)
{
  const char *type = param->reported.type_name;

  if (param->kind == CCL_PARAM_UNKNOWN || param->kind == CCL_PARAM_PIPE || is_built_in (type))
    return NULL;

  /* An unnamed struct, for one, has a description in place of a name. */
  g_autofree char *name = dup_element_name (type);
  return g_regex_match_simple ("^((struct|union|enum) )?[\\p{L}_$][\\p{L}\\p{N}_$]*\\z", name, 0, 0)
             ? g_steal_pointer (&name)
             : NULL;
}

char *
ccl_param_describe (const CCLParam *param)
{
  const char *resolved = param->reported.resolved.name, *name = param->reported.name;

  if (param->kind == CCL_PARAM_UNKNOWN)
    return g_strdup (_ ("of unknown type"));
  if (resolved == NULL)
    return g_strchomp (g_strjoin (" ", param->type, name, NULL));

  g_autofree char *declared = dup_element_name (param->type);
  return g_strchomp (g_strdup_printf ("%s (%s)%s %s", declared, resolved,
                                      g_str_has_suffix (param->type, "*") ? "*" : "", name));
}

/* The access qualifier of an image or pipe, or else the address space of a pointer. */
static const char *
get_leading_qualifier (const CCLArgInfo *param)
{
  return param->access == CL_KERNEL_ARG_ACCESS_READ_ONLY    ? "read_only "
         : param->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? "write_only "
         : param->access == CL_KERNEL_ARG_ACCESS_READ_WRITE ? "read_write "
         : param->address == CL_KERNEL_ARG_ADDRESS_GLOBAL   ? "global "
         : param->address == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
         : param->address == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                                                            : "";
}

/* Like ccl_param_describe(), with the qualifiers that do not bear on a launch. */
static char *
declare_param (const CCLArgInfo *param)
{
  gboolean is_const = (param->qualifiers & CL_KERNEL_ARG_TYPE_CONST)
                      && param->address != CL_KERNEL_ARG_ADDRESS_CONSTANT;

  return g_strchomp (g_strconcat (get_leading_qualifier (param), is_const ? "const " : "",
                                  param->qualifiers & CL_KERNEL_ARG_TYPE_PIPE ? "pipe " : "",
                                  *param->type_name != '\0' ? param->type_name : "?", " ",
                                  param->name, NULL));
}

struct CCLSignatureTable
{
  GPtrArray *kernels;    /* their names */
  GPtrArray *signatures; /* one for each name */
  GTree *by_kernel;      /* not a hash table, since a file could choose names that collide */
  gboolean from_spirv;
};

CCLSignatureTable *
ccl_signature_table_new (gboolean from_spirv)
{
  CCLSignatureTable *self = g_atomic_rc_box_new (CCLSignatureTable);

  self->kernels = g_ptr_array_new_with_free_func (g_free);
  self->signatures = g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_signature_unref);
  self->by_kernel = g_tree_new ((GCompareFunc) strcmp);
  self->from_spirv = from_spirv;
  return self;
}

CCLSignatureTable *
ccl_signature_table_ref (CCLSignatureTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
table_clear (gpointer data)
{
  CCLSignatureTable *self = data;

  g_tree_unref (self->by_kernel);
  g_ptr_array_unref (self->signatures);
  g_ptr_array_unref (self->kernels);
}

void
ccl_signature_table_unref (CCLSignatureTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

void
ccl_signature_table_add (CCLSignatureTable *self, const char *kernel, const CCLSignature *signature)
{
  char *name = g_strdup (kernel);

  g_ptr_array_add (self->kernels, name);
  g_ptr_array_add (self->signatures, ccl_signature_ref (signature));
  if (g_tree_lookup (self->by_kernel, name) == NULL)
    g_tree_insert (self->by_kernel, name, (gpointer) signature);
}

gboolean
ccl_signature_table_is_from_spirv (const CCLSignatureTable *self)
{
  return self->from_spirv;
}

guint
ccl_signature_table_get_size (const CCLSignatureTable *self)
{
  return self->kernels->len;
}

const char *
ccl_signature_table_get_kernel (const CCLSignatureTable *self, guint index)
{
  return self->kernels->pdata[index];
}

const CCLSignature *
ccl_signature_table_lookup (const CCLSignatureTable *self, const char *kernel)
{
  return g_tree_lookup (self->by_kernel, kernel);
}

/* A floating dictionary from each kernel's name to an array of what @convert gives, of @type. */
static GVariant *
convert_table (const CCLSignatureTable *self, const char *type,
               GVariant *(*convert) (const CCLArgInfo *param))
{
  g_autofree char *table_type = g_strdup_printf ("a{sa%s}", type);
  g_autofree char *params_type = g_strconcat ("a", type, NULL);
  GVariantBuilder table, params;

  g_variant_builder_init (&table, G_VARIANT_TYPE (table_type));
  for (guint i = 0; i < self->kernels->len; i++)
    {
      const CCLSignature *signature = self->signatures->pdata[i];

      g_variant_builder_init (&params, G_VARIANT_TYPE (params_type));
      for (guint j = 0; j < signature->n_params; j++)
        g_variant_builder_add_value (&params, convert (&signature->params[j].reported));
      g_variant_builder_add (&table, "{s*}", self->kernels->pdata[i],
                             g_variant_builder_end (&params));
    }
  return g_variant_builder_end (&table);
}

static GVariant *
pack_declaration (const CCLArgInfo *param)
{
  return g_variant_new_take_string (declare_param (param));
}

GVariant *
ccl_signature_table_declare (const CCLSignatureTable *self)
{
  return convert_table (self, "s", pack_declaration);
}

static GVariant *
pack_param (const CCLArgInfo *param)
{
  return g_variant_new (CCL_PARAM_VARIANT, param->name, param->type_name, param->address,
                        param->access, (guint64) param->qualifiers);
}

GVariant *
ccl_signature_table_pack (const CCLSignatureTable *self)
{
  return convert_table (self, CCL_PARAM_VARIANT, pack_param);
}

GVariant *
ccl_signature_table_pack_resolved (const CCLSignatureTable *self)
{
  g_auto (GVariantBuilder) table = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE (CCL_RESOLVED_VARIANT));
  gboolean has_any = FALSE;

  for (guint i = 0; i < self->signatures->len; i++)
    {
      const CCLSignature *signature = self->signatures->pdata[i];

      g_variant_builder_open (&table, G_VARIANT_TYPE ("a(st)"));
      for (guint j = 0; j < signature->n_params; j++)
        {
          const CCLResolvedType *type = &signature->params[j].reported.resolved;

          g_variant_builder_add (&table, "(st)", type->name != NULL ? type->name : "",
                                 (guint64) type->size);
          has_any |= type->name != NULL || type->size > 0;
        }
      g_variant_builder_close (&table);
    }
  return has_any ? g_variant_builder_end (&table) : NULL;
}

static CCLResolvedType
unpack_resolved (GVariant *types, gsize index)
{
  const char *name;
  guint64 size;

  g_variant_get_child (types, index, "(&st)", &name, &size);
  return (CCLResolvedType){ *name != '\0' ? name : NULL, MIN (size, G_MAXUINT32) };
}

/* @types may be NULL. */
static CCLSignature *
unpack_signature (GVariant *packed, GVariant *types, gboolean from_spirv)
{
  gsize n_params = g_variant_n_children (packed);
  g_autofree CCLArgInfo *params = g_new0 (CCLArgInfo, n_params);

  /* The strings belong to the variants. */
  for (gsize i = 0; i < n_params; i++)
    {
      g_variant_get_child (packed, i, "(&s&suut)", &params[i].name, &params[i].type_name,
                           &params[i].address, &params[i].access, &params[i].qualifiers);
      if (types != NULL && g_variant_n_children (types) == n_params)
        params[i].resolved = unpack_resolved (types, i);
    }
  return ccl_signature_new (params, n_params, from_spirv);
}

CCLSignatureTable *
ccl_signature_table_unpack (GVariant *packed, GVariant *resolved, gboolean from_spirv)
{
  CCLSignatureTable *self = ccl_signature_table_new (from_spirv);
  gsize n_kernels = g_variant_n_children (packed);
  gboolean has_types = resolved != NULL && g_variant_n_children (resolved) == n_kernels;

  for (gsize i = 0; i < n_kernels; i++)
    {
      g_autoptr (GVariant) types = has_types ? g_variant_get_child_value (resolved, i) : NULL;
      g_autoptr (GVariant) params = NULL;
      const char *kernel;

      g_variant_get_child (packed, i, "{&s*}", &kernel, &params);

      g_autoptr (CCLSignature) signature = unpack_signature (params, types, from_spirv);
      ccl_signature_table_add (self, kernel, signature);
    }
  return self;
}
