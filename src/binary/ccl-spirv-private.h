/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A SPIR-V module, indexed by ccl-spirv.c for ccl-spirv-symbols.c. */

#pragma once

#include "binary/ccl-parser-private.h"

typedef enum
{
  OP_NOP = 0,
  OP_UNDEF = 1,
  OP_NAME = 5,
  OP_STRING = 7,
  OP_LINE = 8,
  OP_EXT_INST_IMPORT = 11,
  OP_EXT_INST = 12,
  OP_MEMORY_MODEL = 14,
  OP_ENTRY_POINT = 15,
  OP_TYPE_VOID = 19,
  OP_TYPE_BOOL = 20,
  OP_TYPE_INT = 21,
  OP_TYPE_FLOAT = 22,
  OP_TYPE_VECTOR = 23,
  OP_TYPE_IMAGE = 25,
  OP_TYPE_SAMPLER = 26,
  OP_TYPE_SAMPLED_IMAGE = 27,
  OP_TYPE_ARRAY = 28,
  OP_TYPE_STRUCT = 30,
  OP_TYPE_OPAQUE = 31,
  OP_TYPE_POINTER = 32,
  OP_TYPE_FUNCTION = 33,
  OP_TYPE_EVENT = 34,
  OP_TYPE_QUEUE = 37,
  OP_TYPE_PIPE = 38,
  OP_TYPE_FORWARD_POINTER = 39,
  OP_CONSTANT_TRUE = 41,
  OP_CONSTANT = 43,
  OP_SPEC_CONSTANT_TRUE = 48,
  OP_SPEC_CONSTANT_FALSE = 49,
  OP_SPEC_CONSTANT = 50,
  OP_SPEC_CONSTANT_OP = 52,
  OP_FUNCTION = 54,
  OP_FUNCTION_PARAMETER = 55,
  OP_FUNCTION_END = 56,
  OP_FUNCTION_CALL = 57,
  OP_VARIABLE = 59,
  OP_DECORATE = 71,
  OP_DECORATION_GROUP = 73,
  OP_GROUP_DECORATE = 74,
  OP_NO_LINE = 317,
  OP_LAST_KNOWN = 403, /* of SPIR-V 1.6 without extensions */
  OP_TYPE_UNTYPED_POINTER = 4417,
  OP_UNTYPED_VARIABLE = 4418,
} SpirvOp;

typedef enum
{
  SPIRV_PACKED = 1 << 0,
  SPIRV_CONSTANT = 1 << 1,
  SPIRV_VOLATILE = 1 << 2,
  SPIRV_RESTRICT = 1 << 3,
  SPIRV_IMPORTED = 1 << 4,
  SPIRV_SPECIALISED = 1 << 5,
  SPIRV_NEEDED = 1 << 6,        /* it is called, linked or an entry point, so it must be defined */
  SPIRV_MAYBE_DEFINED = 1 << 7, /* by an instruction that is not known */
} SpirvFlags;

/* What the module says of one id. An instruction is identified by the index of its first word, and
 * 0 means none. */
typedef struct
{
  guint32 definition, name, linkage;
  SpirvFlags flags;
  guint32 spec_id;
  guint32 first_param, n_params, first_call; /* of a function */
  CCLLayout layout;                          /* of a type */
} SpirvId;

typedef struct
{
  CCLParser *parser;
  CCLByteView binary;
  guint32 bound;
  guint32 *slots; /* for each id, its place in @ids; those that nothing mentions share place 0 */
  GArray *ids;

  /* Arrays of instructions. */
  GArray *entry_points, *strings, *params, *globals;
} SpirvModule;

/* Word @index of the instruction @at, or 0 if it has none. */
guint32 ccl_spirv_word (const SpirvModule *self, guint32 at, guint index);

static inline SpirvOp
ccl_spirv_op (const SpirvModule *self, guint32 at)
{
  return (SpirvOp) (ccl_spirv_word (self, at, 0) & 0xffff);
}

/* The string that starts at word @index, for g_free(); empty if there is none. */
char *ccl_spirv_dup_string (const SpirvModule *self, guint32 at, guint index);

static inline const SpirvId *
ccl_spirv_id (const SpirvModule *self, guint32 id)
{
  return &g_array_index (self->ids, SpirvId, id < self->bound ? self->slots[id] : 0);
}

/* Fills in the kernels, signatures, variables and specialisation constants. */
gboolean ccl_spirv_list_symbols (const SpirvModule *self);
