/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* LLVM bitcode: the producer, the triple, and the module's kernels and variables. */

#include "binary/ccl-bitstream-private.h"

#define MAGIC "BC\xc0\xde"
#define WRAPPER_MAGIC "\xde\xc0\x17\x0b"
#define WRAPPER_SIZE 20

/* Types past this number are not stored, so their sizes are unknown. */
#define MAX_TYPES (1u << 20)

enum
{
  BLOCK_MODULE = 8,
  BLOCK_IDENTIFICATION = 13,
  BLOCK_TYPES = 17,
  BLOCK_STRINGS = 23,
};

enum
{
  IDENTIFICATION_PRODUCER = 1,
  MODULE_VERSION = 1,
  MODULE_TRIPLE = 2,
  MODULE_VARIABLE = 7,
  MODULE_FUNCTION = 8,
  STRINGS_BLOB = 1,
};

enum
{
  TYPE_COUNT = 1,
  TYPE_FLOAT = 3,
  TYPE_DOUBLE = 4,
  TYPE_INTEGER = 7,
  TYPE_POINTER = 8,
  TYPE_HALF = 10,
  TYPE_ARRAY = 11,
  TYPE_VECTOR = 12,
  TYPE_STRUCT = 18,
  TYPE_NAME = 19,
  TYPE_NAMED_STRUCT = 20,
  TYPE_OPAQUE_POINTER = 25,
};

#define CONVENTION_PTX_KERNEL 71
#define CONVENTION_SPIR_KERNEL 76
#define CONVENTION_AMDGPU_KERNEL 91
#define LINKAGE_INTERNAL 3
#define ADDRESS_SPACE_LOCAL 3

typedef struct
{
  guint64 name_offset, name_size;
  gboolean is_kernel, is_defined;
  guint64 type; /* of a variable; G_MAXUINT64 if it is not known */
  gboolean is_constant, is_static;
} Symbol;

/* How a target lays out its types. */
typedef enum
{
  ABI_32,   /* as OpenCL C does, with pointers of 32 bits */
  ABI_64,   /* the same with 64 bits */
  ABI_I386, /* as ABI_32, but no number is aligned to more than 4 bytes */
  ABI_UNKNOWN
} Abi;

/* The triple comes after the types, so these are worked out for each ABI. */
typedef struct
{
  CCLLayout layouts[ABI_UNKNOWN];
} Type;

typedef struct
{
  CCLParser *parser;
  gboolean present;
  gboolean has_string_table; /* from LLVM 5 on; before that, names lie elsewhere */
  CCLByteView strings;
  GArray *types, *symbols;
} Module;

gboolean
ccl_is_bitcode (CCLByteView binary)
{
  return ccl_byte_view_has_prefix (binary, MAGIC)
         || ccl_byte_view_has_prefix (binary, WRAPPER_MAGIC);
}

static guint64
operand (const CCLRecord *record, guint64 index)
{
  return index < MIN (record->n_operands, CCL_RECORD_MAX_OPERANDS) ? record->operands[index] : 0;
}

static void
read_text (const CCLRecord *record, char **text)
{
  guint8 bytes[256];
  gsize size = MIN (record->n_operands, sizeof bytes);

  for (gsize i = 0; i < size; i++)
    bytes[i] = record->operands[i];
  if (*text == NULL)
    *text = ccl_byte_view_dup ((CCLByteView){ bytes, size });
}

static CCLLayout
get_layout (const Module *module, guint64 index, Abi abi)
{
  if (index >= module->types->len || abi == ABI_UNKNOWN)
    return (CCLLayout){ 0, 0 };

  const Type *type = &g_array_index (module->types, Type, index);
  return type->layouts[abi];
}

static CCLLayout
lay_out_number (guint64 bits, Abi abi)
{
  CCLLayout layout = ccl_layout_number (bits);

  if (abi == ABI_I386)
    layout.align = MIN (layout.align, 4);
  return layout;
}

static CCLLayout
lay_out (const Module *module, const CCLRecord *record, Abi abi)
{
  CCLLayout layout = CCL_LAYOUT_NO_MEMBERS;

  switch (record->code)
    {
    case TYPE_HALF:
      return ccl_layout_number (16);
    case TYPE_FLOAT:
      return ccl_layout_number (32);
    case TYPE_DOUBLE:
      return lay_out_number (64, abi);
    case TYPE_INTEGER:
      return lay_out_number (operand (record, 0), abi);
    case TYPE_POINTER:
    case TYPE_OPAQUE_POINTER:
      return ccl_layout_number (abi == ABI_64 ? 64 : 32);
    case TYPE_ARRAY:
      return ccl_layout_array (get_layout (module, operand (record, 1), abi), operand (record, 0));
    case TYPE_VECTOR:
      return ccl_layout_vector (get_layout (module, operand (record, 1), abi), operand (record, 0));
    case TYPE_STRUCT:
    case TYPE_NAMED_STRUCT:
      if (record->n_operands > CCL_RECORD_MAX_OPERANDS)
        break;
      for (guint64 i = 1; i < record->n_operands; i++)
        layout = ccl_layout_add_member (layout, get_layout (module, operand (record, i), abi),
                                        operand (record, 0) != 0);
      return ccl_layout_close (layout);
    default:
      break;
    }
  return (CCLLayout){ 0, 0 };
}

static void
read_type (Module *module, const CCLRecord *record)
{
  if (record->code == TYPE_COUNT || record->code == TYPE_NAME || module->types->len == MAX_TYPES)
    return;

  Type type;
  for (Abi abi = 0; abi < ABI_UNKNOWN; abi++)
    type.layouts[abi] = lay_out (module, record, abi);
  g_array_append_val (module->types, type);
}

static gboolean
read_symbol (Module *module, const CCLRecord *record)
{
  Symbol symbol = { .name_offset = operand (record, 0), .name_size = operand (record, 1) };
  guint64 word = operand (record, 3);

  if (record->code == MODULE_FUNCTION)
    {
      symbol.is_kernel = word == CONVENTION_SPIR_KERNEL || word == CONVENTION_PTX_KERNEL
                         || word == CONVENTION_AMDGPU_KERNEL;
      symbol.is_defined = operand (record, 4) == 0;
      if (!symbol.is_kernel || !symbol.is_defined)
        return TRUE;
    }
  else
    {
      /* The bits: whether it is constant, whether the type is the value's, the address space. */
      if (word >> 2 == ADDRESS_SPACE_LOCAL)
        return TRUE;
      symbol.is_constant = (word & 1) != 0;
      symbol.type = word & 2 ? operand (record, 2) : G_MAXUINT64;
      symbol.is_defined = operand (record, 4) != 0;
      symbol.is_static = operand (record, 5) == LINKAGE_INTERNAL;
    }

  g_array_append_val (module->symbols, symbol);
  return module->symbols->len < CCL_BINARY_MAX_SYMBOLS || ccl_parser_fail_symbols (module->parser);
}

static gboolean
read_record (const CCLRecord *record, gpointer user_data)
{
  Module *module = user_data;
  CCLBinaryInfo *info = module->parser->info;

  if (record->block == BLOCK_TYPES && record->depth == 2)
    read_type (module, record);
  else if (record->block == BLOCK_IDENTIFICATION && record->code == IDENTIFICATION_PRODUCER)
    read_text (record, &info->producer);
  else if (record->block == BLOCK_STRINGS && record->code == STRINGS_BLOB)
    module->strings = record->blob;
  else if (record->block == BLOCK_MODULE && record->depth == 1)
    {
      module->present = TRUE;
      if (record->code == MODULE_VERSION)
        module->has_string_table = operand (record, 0) >= 2;
      else if (record->code == MODULE_TRIPLE)
        read_text (record, &info->triple);
      else if (module->has_string_table
               && (record->code == MODULE_VARIABLE || record->code == MODULE_FUNCTION))
        return read_symbol (module, record);
    }
  return TRUE;
}

static gboolean
list_symbols (const Module *module, Abi abi)
{
  CCLParser *parser = module->parser;
  gboolean in_runtime = FALSE;

  /* Other targets may mark their kernels in metadata alone. */
  if (g_str_has_prefix (parser->info->triple != NULL ? parser->info->triple : "", "spir"))
    ccl_parser_begin_kernels (parser);
  ccl_parser_begin_variables (parser);

  for (guint i = 0; i < module->symbols->len; i++)
    {
      const Symbol *symbol = &g_array_index (module->symbols, Symbol, i);
      CCLByteView name;

      if (!ccl_byte_view_slice (module->strings, symbol->name_offset, symbol->name_size, &name))
        return ccl_parser_fail (parser, _ ("its table of names is damaged"));

      /* The runtime's variables start with those that it declares, such as "_local_id_x". */
      in_runtime |= parser->linked_with_runtime && !symbol->is_defined
                    && ccl_byte_view_has_prefix (name, "_");

      CCLBinaryVariable variable = {
        .size = get_layout (module, symbol->type, abi).size,
        .is_constant = symbol->is_constant,
        .is_static = symbol->is_static,
      };
      if (symbol->is_kernel ? !ccl_parser_add_kernel (parser, name)
                            : symbol->is_defined && !in_runtime
                                  && !ccl_parser_add_variable (parser, name, variable))
        return FALSE;
    }
  return TRUE;
}

static Abi
get_abi (const char *triple)
{
  g_autofree char *processor = g_strndup (triple, strcspn (triple, "-"));

  if (strstr (processor, "64") != NULL)
    return ABI_64;
  if (g_pattern_match_simple ("i?86", processor))
    return strstr (triple, "-windows") != NULL ? ABI_32 : ABI_I386;
  return g_str_equal (processor, "spir") || g_str_equal (processor, "nvptx") ? ABI_32 : ABI_UNKNOWN;
}

gboolean
ccl_parse_bitcode (CCLParser *parser, CCLByteView binary)
{
  CCLBinaryInfo *info = parser->info;

  if (ccl_byte_view_has_prefix (binary, WRAPPER_MAGIC)
      && (binary.size < WRAPPER_SIZE
          || !ccl_byte_view_slice (binary, ccl_byte_view_get (binary, 8, 4),
                                   ccl_byte_view_get (binary, 12, 4), &binary)))
    return ccl_parser_fail_short (parser);
  if (!ccl_byte_view_has_prefix (binary, MAGIC))
    return ccl_parser_fail (parser, _ ("its header is damaged"));

  g_autoptr (GArray) types = g_array_new (FALSE, FALSE, sizeof (Type));
  g_autoptr (GArray) symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  Module module = { .parser = parser, .types = types, .symbols = symbols };

  if (!ccl_bitstream_walk (parser, (CCLByteView){ binary.data + 4, binary.size - 4 }, read_record,
                           &module))
    return FALSE;
  if (!module.present || (module.has_string_table && module.strings.data == NULL))
    return ccl_parser_fail_short (parser);

  if (info->producer != NULL && g_str_has_prefix (info->producer, "LLVM"))
    info->llvm_major = g_ascii_strtoull (info->producer + strlen ("LLVM"), NULL, 10);

  Abi abi = info->triple != NULL ? get_abi (info->triple) : ABI_UNKNOWN;
  if (abi != ABI_UNKNOWN)
    info->address_bits = abi == ABI_64 ? 64 : 32;
  info->target = g_strdup (info->triple);

  return !module.has_string_table || list_symbols (&module, abi);
}
