/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The kernels of a SPIR-V module with their parameters, its variables and its specialisation
 * constants. */

#include "binary/ccl-spirv-private.h"

#define MODEL_KERNEL 6
#define MAX_POINTER_DEPTH 8

enum
{
  STORAGE_CONSTANT = 0,
  STORAGE_LOCAL = 4,
  STORAGE_GLOBAL = 5,
  STORAGE_FUNCTION = 7,
};

enum
{
  DIMENSIONS_3D = 2,
  DIMENSIONS_BUFFER = 5,
};

typedef struct
{
  char *type;
  cl_uint address, access;
  guint64 qualifiers;
  gboolean is_object; /* an image, sampler or queue, whose declared name may be a typedef */
  guint32 value;      /* its type or, if it is a pointer, the type that it leads to */
} Param;

static guint32
definition_of (const SpirvModule *self, guint32 at, guint index)
{
  return ccl_spirv_id (self, ccl_spirv_word (self, at, index))->definition;
}

/* The name of the id in word @index. */
static char *
dup_name (const SpirvModule *self, guint32 at, guint index)
{
  return ccl_spirv_dup_string (self, ccl_spirv_id (self, ccl_spirv_word (self, at, index))->name,
                               2);
}

static char *
name_number (const SpirvModule *self, guint32 type, guint32 width)
{
  guint32 bits = ccl_spirv_word (self, type, 2);
  gboolean is_float = ccl_spirv_op (self, type) == OP_TYPE_FLOAT;
  GString *name = g_string_new (NULL);

  /* A fourth word names another encoding than IEEE 754's, such as bfloat16. */
  if (is_float && (ccl_spirv_word (self, type, 0) >> 16 > 3 || bits < 16 || bits > 64))
    return g_string_free (name, FALSE);

  if (is_float)
    g_string_append (name, bits == 16 ? "half" : bits == 32 ? "float" : "double");
  else
    g_string_printf (name, "i%u", bits);
  if (width > 1)
    g_string_append_printf (name, "%s%u", is_float ? "" : "x", width);
  return g_string_free (name, FALSE);
}

static char *
name_image (const SpirvModule *self, guint32 type)
{
  guint32 dimensions = ccl_spirv_word (self, type, 3);

  if (dimensions == DIMENSIONS_BUFFER)
    return g_strdup ("image1d_buffer_t");
  return g_strdup_printf ("image%ud%s%s%s_t", MIN (dimensions, DIMENSIONS_3D) + 1,
                          ccl_spirv_word (self, type, 5) != 0 ? "_array" : "",
                          ccl_spirv_word (self, type, 6) != 0 ? "_msaa" : "",
                          ccl_spirv_word (self, type, 4) == 1 ? "_depth" : "");
}

/* LLVM calls them "struct.Point" and "union.Cell". */
static char *
name_struct (const SpirvModule *self, guint32 type)
{
  g_autofree char *name = dup_name (self, type, 1);
  char *dot = strchr (name, '.');

  if (dot != NULL)
    *dot = ' ';

  char *result = dot != NULL ? g_strdup (name) : g_strconcat ("struct ", name, NULL);
  return g_strchomp (result);
}

static char *
name_value (const SpirvModule *self, guint32 type)
{
  switch (ccl_spirv_op (self, type))
    {
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
      return name_number (self, type, 1);
    case OP_TYPE_VECTOR:
      return name_number (self, definition_of (self, type, 2), ccl_spirv_word (self, type, 3));
    case OP_TYPE_IMAGE:
      return name_image (self, type);
    case OP_TYPE_STRUCT:
    case OP_TYPE_OPAQUE:
      return name_struct (self, type);
    case OP_TYPE_BOOL:
      return g_strdup ("bool");
    case OP_TYPE_SAMPLER:
      return g_strdup ("sampler_t");
    case OP_TYPE_QUEUE:
      return g_strdup ("queue_t");
    case OP_TYPE_UNTYPED_POINTER:
      return g_strdup ("void*");
    default:
      return g_strdup ("void");
    }
}

static char *
name_type (const SpirvModule *self, guint32 type)
{
  int depth = 0;

  for (; ccl_spirv_op (self, type) == OP_TYPE_POINTER && depth < MAX_POINTER_DEPTH; depth++)
    type = definition_of (self, type, 3);

  g_autofree char *value = name_value (self, type);
  return g_strdup_printf ("%s%.*s", value, depth, "********");
}

static cl_uint
get_access (guint32 qualifier)
{
  return qualifier == 0   ? CL_KERNEL_ARG_ACCESS_READ_ONLY
         : qualifier == 1 ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY
                          : CL_KERNEL_ARG_ACCESS_READ_WRITE;
}

static void
describe_pointer (Param *param, guint32 storage, SpirvFlags flags)
{
  param->address = storage == STORAGE_CONSTANT ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                   : storage == STORAGE_LOCAL  ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                               : CL_KERNEL_ARG_ADDRESS_GLOBAL;

  if (storage == STORAGE_CONSTANT || (flags & SPIRV_CONSTANT))
    param->qualifiers |= CL_KERNEL_ARG_TYPE_CONST;
  if (flags & SPIRV_RESTRICT)
    param->qualifiers |= CL_KERNEL_ARG_TYPE_RESTRICT;
  if (flags & SPIRV_VOLATILE)
    param->qualifiers |= CL_KERNEL_ARG_TYPE_VOLATILE;
}

static Param
describe_param (const SpirvModule *self, guint32 at)
{
  Param param = { .address = CL_KERNEL_ARG_ADDRESS_PRIVATE, .access = CL_KERNEL_ARG_ACCESS_NONE };
  guint32 type = definition_of (self, at, 1);
  SpirvOp op = ccl_spirv_op (self, type);

  if (op == OP_TYPE_PIPE)
    return (Param){ .type = g_strdup (""),
                    .address = CL_KERNEL_ARG_ADDRESS_GLOBAL,
                    .access = get_access (ccl_spirv_word (self, type, 2)),
                    .qualifiers = CL_KERNEL_ARG_TYPE_PIPE };

  if (op == OP_TYPE_IMAGE)
    {
      param.address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
      param.access = get_access (ccl_spirv_word (self, type, 9));
    }
  else if (op == OP_TYPE_POINTER || op == OP_TYPE_UNTYPED_POINTER)
    {
      /* A struct by value is a pointer into the function's own storage. If that is untyped, the
       * struct stays unknown. */
      if (ccl_spirv_word (self, type, 2) == STORAGE_FUNCTION)
        type = definition_of (self, type, 3);
      else
        describe_pointer (&param, ccl_spirv_word (self, type, 2),
                          ccl_spirv_id (self, ccl_spirv_word (self, at, 2))->flags);
    }

  param.type = type != 0 ? name_type (self, type) : g_strdup ("");
  param.value = ccl_spirv_op (self, type) == OP_TYPE_POINTER ? definition_of (self, type, 3) : type;
  param.is_object = op == OP_TYPE_IMAGE || op == OP_TYPE_SAMPLER || op == OP_TYPE_QUEUE;
  return param;
}

/* The size of @type if it is a struct or an array; otherwise 0. */
static size_t
measure_struct (const SpirvModule *self, guint32 type)
{
  SpirvOp op = ccl_spirv_op (self, type);
  guint64 size = ccl_spirv_id (self, ccl_spirv_word (self, type, 1))->layout.size;

  return (op == OP_TYPE_STRUCT || op == OP_TYPE_ARRAY) && size <= G_MAXUINT32 ? size : 0;
}

/* The name of @type if it is a number or a vector; otherwise NULL. */
static char *
name_numeric (const SpirvModule *self, guint32 type)
{
  SpirvOp op = ccl_spirv_op (self, type);

  return op == OP_TYPE_INT || op == OP_TYPE_FLOAT || op == OP_TYPE_VECTOR ? name_value (self, type)
                                                                          : NULL;
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer user_data G_GNUC_UNUSED)
{
  return strcmp (a, b);
}

/* A translator may record how parameters were declared, in strings such as
 * "kernel_arg_type.add.int*,int,". This maps each "kernel_arg_type.add" to the rest. */
static GTree *
collect_declarations (const SpirvModule *self)
{
  GTree *declarations = g_tree_new_full (compare_keys, NULL, g_free, NULL);

  for (guint i = 0; i < self->strings->len; i++)
    {
      char *text = ccl_spirv_dup_string (self, g_array_index (self->strings, guint32, i), 2);
      char *dot = g_str_has_prefix (text, "kernel_arg_type") ? strchr (text, '.') : NULL;

      dot = dot != NULL ? strchr (dot + 1, '.') : NULL;
      if (dot != NULL)
        {
          *dot = '\0';
          g_tree_replace (declarations, text, dot + 1);
        }
      else
        g_free (text);
    }
  return declarations;
}

/* The types or qualifiers recorded under @what for @kernel; NULL unless there are @count of them. */
static GStrv
find_declared (const SpirvModule *self, GTree *declarations, const char *what, const char *kernel,
               guint count)
{
  g_autofree char *key = g_strconcat (what, ".", kernel, NULL);
  const char *start = g_tree_lookup (declarations, key);

  if (start == NULL || !ccl_parser_spend (self->parser, strlen (start)))
    return NULL;

  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  int nesting = 0;

  for (const char *c = start; *c != '\0'; c++)
    {
      nesting += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
      if (*c == ',' && nesting == 0)
        {
          g_autofree char *item = g_strndup (start, c - start);

          g_strv_builder_add (builder, item);
          start = c + 1;
        }
    }

  g_auto (GStrv) items = g_strv_builder_end (builder);
  return g_strv_length (items) == count ? g_steal_pointer (&items) : NULL;
}

static guint64
parse_qualifiers (const char *words)
{
  return (strstr (words, "const") != NULL ? CL_KERNEL_ARG_TYPE_CONST : 0)
         | (strstr (words, "restrict") != NULL ? CL_KERNEL_ARG_TYPE_RESTRICT : 0)
         | (strstr (words, "volatile") != NULL ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

static guint32
get_param (const SpirvModule *self, const SpirvId *function, guint index)
{
  return index < function->n_params
             ? g_array_index (self->params, guint32, function->first_param + index)
             : 0;
}

/* An entry point may be a nameless wrapper that passes its parameters on to the kernel proper. */
static char *
name_param (const SpirvModule *self, const SpirvId *function, guint index)
{
  guint32 param = get_param (self, function, index), call = function->first_call;
  guint32 id = ccl_spirv_word (self, param, 2);

  if (ccl_spirv_id (self, id)->name == 0 && ccl_spirv_word (self, call, 4 + index) == id)
    {
      const SpirvId *callee = ccl_spirv_id (self, ccl_spirv_word (self, call, 3));

      if (callee->n_params == function->n_params && callee->linkage != 0)
        param = get_param (self, callee, index);
    }
  return dup_name (self, param, 2);
}

static CCLSignature *
read_signature (const SpirvModule *self, GTree *declarations, const char *kernel,
                const SpirvId *function)
{
  guint count = function->n_params;
  g_auto (GStrv) types = find_declared (self, declarations, "kernel_arg_type", kernel, count);
  g_auto (GStrv) qualifiers =
      find_declared (self, declarations, "kernel_arg_type_qual", kernel, count);
  g_autofree CCLArgInfo *params = g_new (CCLArgInfo, count);
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < count; i++)
    {
      Param param = describe_param (self, get_param (self, function, i));
      g_autofree char *own_type = param.type;
      g_autofree char *own_name = name_param (self, function, i);
      char *name = g_utf8_make_valid (own_name, -1);
      gboolean is_declared = types != NULL && types[i][0] != '\0' && !param.is_object;
      char *type = g_utf8_make_valid (is_declared ? types[i] : own_type, -1);
      char *numeric = is_declared ? name_numeric (self, param.value) : NULL;

      g_ptr_array_add (strings, name);
      g_ptr_array_add (strings, type);
      g_ptr_array_add (strings, numeric);
      if (qualifiers != NULL)
        param.qualifiers =
            (param.qualifiers & CL_KERNEL_ARG_TYPE_PIPE) | parse_qualifiers (qualifiers[i]);

      if (!ccl_parser_spend_symbol (self->parser,
                                    strlen (name) + strlen (own_type) + strlen (type)))
        return NULL;
      params[i] = (CCLArgInfo){ name,
                                type,
                                param.address,
                                param.access,
                                param.qualifiers,
                                { numeric, measure_struct (self, param.value) } };
    }
  return ccl_failed (self->parser->err) ? NULL : ccl_signature_new (params, count, TRUE);
}

static gboolean
list_kernels (const SpirvModule *self)
{
  g_autoptr (GTree) declarations = collect_declarations (self);
  g_autoptr (CCLSignatureTable) signatures = ccl_signature_table_new (TRUE);

  for (guint i = 0; i < self->entry_points->len; i++)
    {
      guint32 at = g_array_index (self->entry_points, guint32, i);
      if (ccl_spirv_word (self, at, 1) != MODEL_KERNEL)
        continue;

      g_autofree char *name = ccl_spirv_dup_string (self, at, 3);
      if (!ccl_parser_add_kernel (self->parser, ccl_byte_view_of_string (name)))
        return FALSE;

      g_autoptr (CCLSignature) signature = read_signature (
          self, declarations, name, ccl_spirv_id (self, ccl_spirv_word (self, at, 2)));
      if (signature == NULL)
        return FALSE;
      ccl_signature_table_add (signatures, name, signature);
    }

  self->parser->info->signatures = g_steal_pointer (&signatures);
  return TRUE;
}

static gboolean
add_variable (const SpirvModule *self, guint32 at, const SpirvId *id)
{
  guint32 storage = ccl_spirv_word (self, at, 3), pointer = definition_of (self, at, 1);

  if ((storage != STORAGE_CONSTANT && storage != STORAGE_GLOBAL) || (id->flags & SPIRV_IMPORTED))
    return TRUE;

  self->parser->info->has_global_storage |= storage == STORAGE_GLOBAL;

  g_autofree char *name =
      id->linkage != 0 ? ccl_spirv_dup_string (self, id->linkage, 3) : dup_name (self, at, 2);
  guint32 type = ccl_spirv_op (self, at) == OP_UNTYPED_VARIABLE ? ccl_spirv_word (self, at, 4)
                                                                : ccl_spirv_word (self, pointer, 3);
  CCLBinaryVariable variable = {
    .size = ccl_spirv_id (self, type)->layout.size,
    .is_constant = storage == STORAGE_CONSTANT || (id->flags & SPIRV_CONSTANT),
    /* Rusticl drops all linkage from an executable. */
    .is_static = id->linkage == 0 && self->parser->info->kind == CCL_BINARY_SPIRV,
  };
  return ccl_parser_add_variable (self->parser, ccl_byte_view_of_string (name), variable);
}

gboolean
ccl_spirv_list_symbols (const SpirvModule *self)
{
  CCLBinaryInfo *info = self->parser->info;

  ccl_parser_begin_kernels (self->parser);
  ccl_parser_begin_variables (self->parser);
  info->spec_constants = g_array_new (FALSE, FALSE, sizeof (CCLSpecConstant));

  for (guint i = 0; i < self->globals->len; i++)
    {
      guint32 at = g_array_index (self->globals, guint32, i);
      const SpirvId *id = ccl_spirv_id (self, ccl_spirv_word (self, at, 2));

      if (ccl_spirv_op (self, at) == OP_VARIABLE || ccl_spirv_op (self, at) == OP_UNTYPED_VARIABLE)
        {
          if (!add_variable (self, at, id))
            return FALSE;
        }
      else if (id->flags & SPIRV_SPECIALISED)
        {
          CCLSpecConstant constant = {
            id->spec_id, ccl_spirv_id (self, ccl_spirv_word (self, at, 1))->layout.size, at
          };

          g_array_append_val (info->spec_constants, constant);
        }
    }
  return list_kernels (self);
}

void
ccl_spirv_set_default (guint32 *module, const CCLSpecConstant *constant, const void *value)
{
  guint32 *words = module + constant->word;
  guint n_words = words[0] >> 16;
  guint64 bits = 0;

  if (constant->size > sizeof bits)
    return;
  memcpy ((char *) &bits + (G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof bits - constant->size : 0), value,
          constant->size);

  /* A boolean's value is its opcode. A number's follows the type and the id, low word first. */
  if ((words[0] & 0xffff) != OP_SPEC_CONSTANT)
    words[0] = n_words << 16 | (bits != 0 ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE);
  else
    for (guint i = 3; i < MIN (n_words, 5); i++, bits >>= 32)
      words[i] = (guint32) bits;
}
