/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "binary/ccl-bitstream-private.h"

/* Each is several times what LLVM uses. */
#define MAX_DEPTH 16
#define MAX_BLOCK_ID 255
#define MAX_ABBREVS 1024 /* of one block */
#define MAX_FIELDS 256   /* of one abbreviation */
#define MAX_PADDING 15

#define BLOCK_INFO 0
#define BLOCK_INFO_SET_ID 1

enum
{
  END_BLOCK,
  ENTER_BLOCK,
  DEFINE_ABBREV,
  PLAIN_RECORD,
  FIRST_ABBREV,
};

typedef enum
{
  FIELD_LITERAL,
  FIELD_FIXED,
  FIELD_VARIABLE,
  FIELD_ARRAY,
  FIELD_CHAR6,
  FIELD_BLOB,
} FieldKind;

typedef struct
{
  FieldKind kind;
  guint64 value; /* the literal, or the field's width in bits */
} Field;

typedef struct
{
  guint n_fields;
  Field fields[];
} Abbrev;

typedef struct
{
  CCLParser *parser;
  CCLByteView stream;
  CCLRecordFunc func;
  gpointer user_data;

  guint64 position, end; /* in bits; the end is the current block's */
  gboolean damaged;      /* once set, every read gives 0 */

  GPtrArray *shared[MAX_BLOCK_ID + 1]; /* the abbreviations that each kind of block starts with */
  CCLRecord record;
} Walker;

static guint64
set_damaged (Walker *self)
{
  self->damaged = TRUE;
  return 0;
}

/* @width is at most 32. */
static guint64
read_fixed (Walker *self, guint64 width)
{
  if (self->damaged || width > self->end - self->position)
    return set_damaged (self);

  gsize byte = self->position / 8;
  guint64 bits = G_LIKELY (self->stream.size - byte >= 8)
                     ? ccl_byte_view_get (self->stream, byte, 8)
                     : ccl_byte_view_get (self->stream, byte, self->stream.size - byte);

  bits >>= self->position % 8;
  self->position += width;
  return bits & ((G_GUINT64_CONSTANT (1) << width) - 1);
}

static guint64
read_variable (Walker *self, guint64 width)
{
  guint64 more = G_GUINT64_CONSTANT (1) << (width - 1), value = 0;

  for (guint shift = 0; shift < 64; shift += width - 1)
    {
      guint64 chunk = read_fixed (self, width);

      value |= (chunk & (more - 1)) << shift;
      if (!(chunk & more))
        return value;
    }
  return set_damaged (self);
}

static void
skip_to_word (Walker *self)
{
  read_fixed (self, (32 - self->position % 32) % 32);
}

static Field
read_field_definition (Walker *self)
{
  if (read_fixed (self, 1))
    return (Field){ FIELD_LITERAL, read_variable (self, 8) };

  guint64 kind = read_fixed (self, 3);
  if (kind == FIELD_ARRAY || kind == FIELD_CHAR6 || kind == FIELD_BLOB)
    return (Field){ (FieldKind) kind, 0 };

  guint64 width = read_variable (self, 5);
  if ((kind != FIELD_FIXED && kind != FIELD_VARIABLE) || width > 32
      || (kind == FIELD_VARIABLE && width == 1))
    return (Field){ FIELD_LITERAL, set_damaged (self) };
  return (Field){ width > 0 ? (FieldKind) kind : FIELD_LITERAL, width };
}

static void
define_abbrev (Walker *self, GPtrArray *abbrevs)
{
  guint64 count = read_variable (self, 5);

  if (abbrevs == NULL || abbrevs->len == MAX_ABBREVS || count == 0 || count > MAX_FIELDS)
    {
      set_damaged (self);
      return;
    }

  Abbrev *abbrev = g_malloc (sizeof (Abbrev) + count * sizeof (Field));
  abbrev->n_fields = count;
  for (guint i = 0; i < count; i++)
    abbrev->fields[i] = read_field_definition (self);
  g_ptr_array_add (abbrevs, abbrev);
}

static guint64
read_scalar (Walker *self, Field field)
{
  switch (field.kind)
    {
    case FIELD_LITERAL:
      return field.value;
    case FIELD_FIXED:
      return read_fixed (self, field.value);
    case FIELD_VARIABLE:
      return read_variable (self, field.value);
    case FIELD_CHAR6:
      return (guchar) (G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._")[read_fixed (self, 6)];
    default:
      return set_damaged (self);
    }
}

static void
add_operand (CCLRecord *record, guint64 value)
{
  if (record->n_operands < CCL_RECORD_MAX_OPERANDS)
    record->operands[record->n_operands] = value;
  record->n_operands++;
}

static void
read_array (Walker *self, Field element)
{
  guint64 count = read_variable (self, 6);

  /* An element that took no bits would let the loop run for ever. */
  if (element.kind == FIELD_LITERAL)
    set_damaged (self);
  for (guint64 i = 0; i < count && !self->damaged; i++)
    add_operand (&self->record, read_scalar (self, element));
}

static void
read_blob (Walker *self)
{
  guint64 size = read_variable (self, 6);

  skip_to_word (self);
  if (self->damaged || size > (self->end - self->position) / 8)
    {
      set_damaged (self);
      return;
    }

  self->record.blob = (CCLByteView){ self->stream.data + self->position / 8, size };
  self->position += size * 8;
  skip_to_word (self);
}

/* @abbrev is NULL for a plain record. */
static void
read_record (Walker *self, const Abbrev *abbrev)
{
  CCLRecord *record = &self->record;

  record->n_operands = 0;
  record->blob = (CCLByteView){ NULL, 0 };

  if (abbrev == NULL)
    {
      record->code = read_variable (self, 6);
      read_array (self, (Field){ FIELD_VARIABLE, 6 });
      return;
    }

  if (!ccl_parser_spend (self->parser, abbrev->n_fields))
    set_damaged (self);

  record->code = read_scalar (self, abbrev->fields[0]);
  for (guint i = 1; i < abbrev->n_fields; i++)
    if (abbrev->fields[i].kind == FIELD_ARRAY && i + 2 == abbrev->n_fields)
      read_array (self, abbrev->fields[++i]);
    else if (abbrev->fields[i].kind == FIELD_BLOB)
      read_blob (self);
    else
      add_operand (record, read_scalar (self, abbrev->fields[i]));
}

typedef struct
{
  guint id;
  guint64 width, outer_end;
  guint n_shared;
  GPtrArray *own;
  GPtrArray *described; /* in BLOCK_INFO, where definitions go */
} Block;

/* Reads what follows ENTER_BLOCK. Returns FALSE, with nothing to free, if it is invalid. */
static gboolean
enter_block (Walker *self, Block *block, guint depth)
{
  guint64 id = read_variable (self, 8), width = read_variable (self, 4);

  skip_to_word (self);
  guint64 length = read_fixed (self, 32) * 32;

  if (depth == 0 && (self->damaged || length > self->end - self->position))
    return ccl_parser_fail_short (self->parser);
  if (self->damaged || length > self->end - self->position || id > MAX_BLOCK_ID || width < 2
      || width > 32 || depth == MAX_DEPTH)
    return FALSE;

  *block = (Block){
    .id = id,
    .width = width,
    .outer_end = self->end,
    .n_shared = self->shared[id] != NULL ? self->shared[id]->len : 0,
    .own = g_ptr_array_new_with_free_func (g_free),
  };
  self->end = self->position + length;
  return TRUE;
}

static gboolean
visit_record (Walker *self, Block *block, guint depth, guint64 id)
{
  CCLRecord *record = &self->record;

  if (id == PLAIN_RECORD)
    read_record (self, NULL);
  else if (id - FIRST_ABBREV < block->n_shared)
    read_record (self, self->shared[block->id]->pdata[id - FIRST_ABBREV]);
  else if (id - FIRST_ABBREV - block->n_shared < block->own->len)
    read_record (self, block->own->pdata[id - FIRST_ABBREV - block->n_shared]);
  else
    return FALSE;

  if (self->damaged)
    return FALSE;

  if (block->id == BLOCK_INFO && record->code == BLOCK_INFO_SET_ID)
    {
      if (record->n_operands == 0 || record->operands[0] > MAX_BLOCK_ID)
        return FALSE;

      GPtrArray **shared = &self->shared[record->operands[0]];
      if (*shared == NULL)
        *shared = g_ptr_array_new_with_free_func (g_free);
      block->described = *shared;
    }

  record->block = block->id;
  record->depth = depth;
  return self->func (record, self->user_data);
}

/* Walks an outermost block, after its ENTER_BLOCK. */
static gboolean
walk_block (Walker *self)
{
  Block blocks[MAX_DEPTH + 1];
  gboolean intact = enter_block (self, &blocks[0], 0);
  guint depth = intact ? 1 : 0;

  while (intact && depth > 0)
    {
      Block *block = &blocks[depth - 1];
      guint64 id = read_fixed (self, block->width);

      if (id == END_BLOCK)
        {
          skip_to_word (self);
          intact = self->position == self->end;
          self->end = block->outer_end;
          g_ptr_array_unref (block->own);
          depth--;
        }
      else if (id == ENTER_BLOCK)
        {
          intact = enter_block (self, &blocks[depth], depth);
          depth += intact ? 1 : 0;
        }
      else if (id == DEFINE_ABBREV)
        define_abbrev (self, block->id == BLOCK_INFO ? block->described : block->own);
      else
        intact = visit_record (self, block, depth, id);

      intact = intact && !self->damaged;
    }

  while (depth > 0)
    g_ptr_array_unref (blocks[--depth].own);

  /* If a more exact error is already set, this leaves it. */
  return intact
         || ccl_parser_fail (self->parser, _ ("it is damaged near byte %zu"),
                             (gsize) (self->position / 8 + 4));
}

static gboolean
walk_stream (Walker *self)
{
  for (;;)
    {
      CCLByteView rest = { self->stream.data + self->position / 8,
                           self->stream.size - self->position / 8 };

      if (rest.size <= MAX_PADDING && ccl_byte_view_is_blank (rest))
        return TRUE;
      if (read_fixed (self, 2) != ENTER_BLOCK)
        return ccl_parser_fail_long (self->parser, rest.size);
      if (!walk_block (self))
        return FALSE;
    }
}

gboolean
ccl_bitstream_walk (CCLParser *parser, CCLByteView stream, CCLRecordFunc func, gpointer user_data)
{
  g_autofree Walker *self = g_new0 (Walker, 1);

  self->parser = parser;
  self->stream = stream;
  self->func = func;
  self->user_data = user_data;
  self->end = (guint64) stream.size * 8;

  gboolean intact = walk_stream (self);

  for (gsize i = 0; i < G_N_ELEMENTS (self->shared); i++)
    g_clear_pointer (&self->shared[i], g_ptr_array_unref);
  return intact;
}
