/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Checks and indexes a SPIR-V module. */

#include "binary/ccl-spirv-private.h"

#define MAGIC 0x07230203u
#define HEADER_WORDS 5
#define MAX_BOUND 4194303 /* the specification's own limit */

#define ADDRESSING_PHYSICAL32 1
#define ADDRESSING_PHYSICAL64 2
#define LINKAGE_IMPORT 1

enum
{
  DECORATION_SPEC_ID = 1,
  DECORATION_PACKED = 10,
  DECORATION_RESTRICT = 19,
  DECORATION_VOLATILE = 21,
  DECORATION_CONSTANT = 22,
  DECORATION_PARAM_ATTRIBUTE = 38,
  DECORATION_LINKAGE = 41,
  ATTRIBUTE_NO_ALIAS = 4,
  ATTRIBUTE_NO_WRITE = 6,
};

typedef struct
{
  SpirvModule module;
  gboolean has_memory_model, has_functions;
  gboolean has_stray_id;
  guint32 function; /* the id of the one that is open */
  guint n_defined;
  SpirvId scratch; /* stands in for an id out of bounds */
} Reader;

gboolean
ccl_is_spirv (CCLByteView binary)
{
  return binary.size >= 4
         && (ccl_byte_view_get (binary, 0, 4) == MAGIC
             || ccl_byte_view_get (binary, 0, 4) == GUINT32_SWAP_LE_BE (MAGIC));
}

static guint32
get_word (const SpirvModule *self, gsize index)
{
  guint32 word = ccl_byte_view_get (self->binary, index * 4, 4);

  return self->parser->info->big_endian ? GUINT32_SWAP_LE_BE (word) : word;
}

static guint
count_words (const SpirvModule *self, guint32 at)
{
  return at != 0 ? get_word (self, at) >> 16 : 0;
}

guint32
ccl_spirv_word (const SpirvModule *self, guint32 at, guint index)
{
  return index < count_words (self, at) ? get_word (self, at + index) : 0;
}

char *
ccl_spirv_dup_string (const SpirvModule *self, guint32 at, guint index)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0;; i++)
    {
      char c = (char) (ccl_spirv_word (self, at, index + i / 4) >> (i % 4 * 8));

      if (c == '\0')
        return g_string_free (text, FALSE);
      g_string_append_c (text, c);
    }
}

/* Returns the entry of @id for writing, and creates it if need be. It is valid until the next call. */
static SpirvId *
edit (Reader *self, guint32 id)
{
  SpirvModule *module = &self->module;

  if (id == 0 || id >= module->bound)
    {
      self->has_stray_id = TRUE;
      return &self->scratch;
    }

  if (module->slots[id] == 0)
    {
      module->slots[id] = module->ids->len;
      g_array_set_size (module->ids, module->ids->len + 1);
    }
  return &g_array_index (module->ids, SpirvId, module->slots[id]);
}

/* Records that the instruction @at defines the id in its word @index. */
static SpirvId *
define (Reader *self, guint32 at, guint index)
{
  SpirvId *id = edit (self, ccl_spirv_word (&self->module, at, index));

  id->definition = at;
  self->n_defined++;
  return id;
}

static void
read_decoration (Reader *self, guint32 at)
{
  const SpirvModule *module = &self->module;
  SpirvId *id = edit (self, ccl_spirv_word (module, at, 1));
  guint32 value = ccl_spirv_word (module, at, 3);

  switch (ccl_spirv_word (module, at, 2))
    {
    case DECORATION_SPEC_ID:
      id->flags |= SPIRV_SPECIALISED;
      id->spec_id = value;
      break;
    case DECORATION_PACKED:
      id->flags |= SPIRV_PACKED;
      break;
    case DECORATION_RESTRICT:
      id->flags |= SPIRV_RESTRICT;
      break;
    case DECORATION_VOLATILE:
      id->flags |= SPIRV_VOLATILE;
      break;
    case DECORATION_CONSTANT:
      id->flags |= SPIRV_CONSTANT;
      break;
    case DECORATION_PARAM_ATTRIBUTE:
      id->flags |= value == ATTRIBUTE_NO_ALIAS ? SPIRV_RESTRICT : 0;
      id->flags |= value == ATTRIBUTE_NO_WRITE ? SPIRV_CONSTANT : 0;
      break;
    case DECORATION_LINKAGE:
      id->linkage = at;
      id->flags |= ccl_spirv_word (module, at, count_words (module, at) - 1) == LINKAGE_IMPORT
                       ? SPIRV_IMPORTED
                       : SPIRV_NEEDED;
      break;
    default:
      break;
    }
}

static void
read_group_decoration (Reader *self, guint32 at)
{
  const SpirvModule *module = &self->module;
  const SpirvId group = *ccl_spirv_id (module, ccl_spirv_word (module, at, 1));

  for (guint i = 2; i < count_words (module, at); i++)
    {
      SpirvId *id = edit (self, ccl_spirv_word (module, at, i));

      id->flags |= group.flags;
      if (group.flags & SPIRV_SPECIALISED)
        id->spec_id = group.spec_id;
      if (group.linkage != 0)
        id->linkage = group.linkage;
    }
}

/* The value of the constant @id; 0 for anything else, including a specialisation constant. */
static guint64
get_constant (const SpirvModule *module, guint32 id)
{
  guint32 at = ccl_spirv_id (module, id)->definition;

  return ccl_spirv_op (module, at) == OP_CONSTANT
             ? ccl_spirv_word (module, at, 3) | (guint64) ccl_spirv_word (module, at, 4) << 32
             : 0;
}

static CCLLayout
lay_out (const SpirvModule *module, guint32 at)
{
  guint32 first = ccl_spirv_word (module, at, 2), second = ccl_spirv_word (module, at, 3);
  gboolean packed = ccl_spirv_id (module, ccl_spirv_word (module, at, 1))->flags & SPIRV_PACKED;
  CCLLayout layout = CCL_LAYOUT_NO_MEMBERS;

  switch (ccl_spirv_op (module, at))
    {
    case OP_TYPE_BOOL:
      return ccl_layout_number (8);
    case OP_TYPE_INT:
    case OP_TYPE_FLOAT:
      return ccl_layout_number (first);
    case OP_TYPE_POINTER:
    case OP_TYPE_FORWARD_POINTER:
    case OP_TYPE_UNTYPED_POINTER:
      return ccl_layout_number (module->parser->info->address_bits);
    case OP_TYPE_VECTOR:
      return ccl_layout_vector (ccl_spirv_id (module, first)->layout, second);
    case OP_TYPE_ARRAY:
      return ccl_layout_array (ccl_spirv_id (module, first)->layout, get_constant (module, second));
    case OP_TYPE_STRUCT:
      for (guint i = 2; i < count_words (module, at); i++)
        layout = ccl_layout_add_member (
            layout, ccl_spirv_id (module, ccl_spirv_word (module, at, i))->layout, packed);
      return ccl_layout_close (layout);
    default:
      return (CCLLayout){ 0, 0 };
    }
}

static gboolean
is_special_type (const SpirvModule *module, guint32 id)
{
  guint32 at = ccl_spirv_id (module, id)->definition;

  if (ccl_spirv_op (module, at) == OP_TYPE_POINTER)
    at = ccl_spirv_id (module, ccl_spirv_word (module, at, 3))->definition;

  /* No definition is recorded for the type of an extension that is not known. */
  SpirvOp op = ccl_spirv_op (module, at);
  return at == 0 || op == OP_TYPE_UNTYPED_POINTER || op == OP_TYPE_SAMPLED_IMAGE
         || (op >= OP_TYPE_EVENT && op <= OP_TYPE_PIPE);
}

static void
read_function_type (Reader *self, guint32 at)
{
  const SpirvModule *module = &self->module;

  define (self, at, 1);
  for (guint i = 2; i < count_words (module, at); i++)
    if (is_special_type (module, ccl_spirv_word (module, at, i)))
      module->parser->info->passes_special_types = TRUE;
}

static void
read_memory_model (Reader *self, guint32 at)
{
  guint32 model = ccl_spirv_word (&self->module, at, 1);

  self->has_memory_model = TRUE;
  self->module.parser->info->address_bits = model == ADDRESSING_PHYSICAL64   ? 64
                                            : model == ADDRESSING_PHYSICAL32 ? 32
                                                                             : 0;
}

/* An extension may bring any instruction. One that has a value gives its type first, and then
 * the id that it defines. Its meaning is not known, but that id is then not missing. */
static void
read_unknown (Reader *self, guint32 at)
{
  const SpirvModule *module = &self->module;
  guint32 id = ccl_spirv_word (module, at, 2);

  if (id > 0 && id < module->bound)
    edit (self, id)->flags |= SPIRV_MAYBE_DEFINED;
  self->n_defined++;
}

/* The next three functions return FALSE for an instruction that is out of place. */

static gboolean
read_declaration (Reader *self, guint32 at, SpirvOp op)
{
  SpirvModule *module = &self->module;

  switch (op)
    {
    case OP_MEMORY_MODEL:
      read_memory_model (self, at);
      break;
    case OP_ENTRY_POINT:
      edit (self, ccl_spirv_word (module, at, 2))->flags |= SPIRV_NEEDED;
      g_array_append_val (module->entry_points, at);
      break;
    case OP_STRING:
      define (self, at, 1);
      g_array_append_val (module->strings, at);
      break;
    case OP_EXT_INST_IMPORT:
    case OP_DECORATION_GROUP:
      define (self, at, 1);
      break;
    case OP_NAME:
      edit (self, ccl_spirv_word (module, at, 1))->name = at;
      break;
    case OP_DECORATE:
      read_decoration (self, at);
      break;
    case OP_GROUP_DECORATE:
      read_group_decoration (self, at);
      break;
    case OP_TYPE_FUNCTION:
      read_function_type (self, at);
      break;
    case OP_UNDEF:
    case OP_EXT_INST:
      define (self, at, 2);
      break;
    case OP_SPEC_CONSTANT_TRUE:
    case OP_SPEC_CONSTANT_FALSE:
    case OP_SPEC_CONSTANT:
    case OP_VARIABLE:
    case OP_UNTYPED_VARIABLE:
      define (self, at, 2);
      g_array_append_val (module->globals, at);
      break;
    case OP_FUNCTION_PARAMETER:
    case OP_FUNCTION_CALL:
    case OP_FUNCTION_END:
      return FALSE;
    default:
      if ((op >= OP_TYPE_VOID && op <= OP_TYPE_FORWARD_POINTER) || op == OP_TYPE_UNTYPED_POINTER)
        {
          CCLLayout layout = lay_out (module, at);

          define (self, at, 1)->layout = layout;
        }
      else if (op >= OP_CONSTANT_TRUE && op <= OP_SPEC_CONSTANT_OP)
        define (self, at, 2);
      else if (op > OP_LAST_KNOWN)
        read_unknown (self, at);
      break;
    }
  return TRUE;
}

static gboolean
read_statement (Reader *self, guint32 at, SpirvOp op)
{
  SpirvModule *module = &self->module;

  if (op == OP_FUNCTION_PARAMETER)
    {
      edit (self, self->function)->n_params++;
      g_array_append_val (module->params, at);
    }
  else if (op == OP_FUNCTION_CALL)
    {
      edit (self, ccl_spirv_word (module, at, 3))->flags |= SPIRV_NEEDED;
      if (ccl_spirv_id (module, self->function)->first_call == 0)
        edit (self, self->function)->first_call = at;
    }
  else if (op == OP_FUNCTION_END)
    self->function = 0;
  return op != OP_FUNCTION;
}

static gboolean
read_instruction (Reader *self, guint32 at)
{
  SpirvOp op = ccl_spirv_op (&self->module, at);

  if (self->function != 0)
    return read_statement (self, at, op);

  if (op == OP_FUNCTION)
    {
      SpirvId *id = define (self, at, 2);

      id->first_param = self->module.params->len;
      id->n_params = 0;
      self->function = ccl_spirv_word (&self->module, at, 2);
      self->has_functions = TRUE;
      return TRUE;
    }

  if (!self->has_functions || op > OP_LAST_KNOWN)
    return read_declaration (self, at, op);
  return op == OP_NOP || op == OP_LINE || op == OP_NO_LINE || op == OP_EXT_INST;
}

/* A module does not state its length. If it was cut between instructions, only missing definitions
 * show that. */
static gboolean
is_complete (const Reader *self)
{
  const SpirvModule *module = &self->module;

  for (guint i = 0; i < module->ids->len; i++)
    {
      const SpirvId *id = &g_array_index (module->ids, SpirvId, i);

      if ((id->flags & (SPIRV_NEEDED | SPIRV_MAYBE_DEFINED)) == SPIRV_NEEDED && id->definition == 0)
        return FALSE;
    }

  return self->has_memory_model && self->function == 0
         && (self->has_functions || module->globals->len > 0
             || module->bound <= 2 * (self->n_defined + 1));
}

static gboolean
read_module (Reader *self)
{
  CCLParser *parser = self->module.parser;
  guint32 n_words = self->module.binary.size / 4;

  for (guint32 at = HEADER_WORDS; at < n_words; at += count_words (&self->module, at))
    {
      guint count = count_words (&self->module, at);

      if (count > n_words - at)
        return ccl_parser_fail (parser, _ ("it is cut short, or damaged near byte %zu"),
                                (gsize) at * 4);
      if (count == 0 || !read_instruction (self, at) || self->has_stray_id)
        return ccl_parser_fail (parser, _ ("it is damaged near byte %zu"), (gsize) at * 4);
    }

  if (!is_complete (self))
    return ccl_parser_fail_short (parser);
  if (self->module.binary.size % 4 != 0)
    return ccl_parser_fail_long (parser, self->module.binary.size % 4);
  return ccl_spirv_list_symbols (&self->module);
}

gboolean
ccl_parse_spirv (CCLParser *parser, CCLByteView binary)
{
  CCLBinaryInfo *info = parser->info;
  Reader self = { .module = { .parser = parser, .binary = binary } };

  if (binary.size / 4 < HEADER_WORDS)
    return ccl_parser_fail_short (parser);

  info->big_endian = ccl_byte_view_get (binary, 0, 4) != MAGIC;

  guint32 version = get_word (&self.module, 1), bound = get_word (&self.module, 3);
  guint major = version >> 16 & 0xff, minor = version >> 8 & 0xff;

  if ((version & 0xff0000ff) != 0 || major == 0 || bound == 0 || get_word (&self.module, 4) != 0)
    return ccl_parser_fail (parser, _ ("its header is damaged"));
  if (bound > MAX_BOUND)
    return ccl_parser_fail (parser, _ ("it has %u ids, and the limit is %u"), bound, MAX_BOUND);
  if (!ccl_parser_spend (parser, bound / 8))
    return FALSE;

  g_autofree guint32 *slots = g_new0 (guint32, bound);
  g_autoptr (GArray) ids = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (SpirvId)), 1);
  g_autoptr (GArray) entry_points = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) strings = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) params = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) globals = g_array_new (FALSE, FALSE, sizeof (guint32));

  self.module =
      (SpirvModule){ parser, binary, bound, slots, ids, entry_points, strings, params, globals };
  if (!read_module (&self))
    return FALSE;

  info->version = major * 100 + MIN (minor, 9) * 10;
  info->target = info->address_bits > 0
                     ? g_strdup_printf ("SPIR-V %u.%u, %u-bit", major, minor, info->address_bits)
                     : g_strdup_printf ("SPIR-V %u.%u, logical", major, minor);
  return TRUE;
}
