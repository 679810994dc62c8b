/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the parsers of the formats share. */

#pragma once

#include <string.h>

#include "binary/ccl-binary-private.h"
#include "core/ccl-error-private.h"

/* Borrowed bytes of the input. */
typedef struct
{
  const guint8 *data;
  gsize size;
} CCLByteView;

static inline CCLByteView
ccl_byte_view_of_string (const char *text)
{
  return (CCLByteView){ (const guint8 *) text, strlen (text) };
}

/* The little-endian number of @width bytes at @offset, which the caller knows to be in range. */
static inline guint64
ccl_byte_view_get (CCLByteView view, gsize offset, guint width)
{
  guint64 value = 0;

  memcpy (&value, view.data + offset, width);
  return GUINT64_FROM_LE (value);
}

static inline gboolean
ccl_byte_view_slice (CCLByteView view, guint64 offset, guint64 size, CCLByteView *slice)
{
  if (offset > view.size || size > view.size - offset)
    return FALSE;

  *slice = (CCLByteView){ view.data + offset, size };
  return TRUE;
}

/* Moves the first @size bytes of @rest to @taken. */
static inline gboolean
ccl_byte_view_take (CCLByteView *rest, guint64 size, CCLByteView *taken)
{
  return ccl_byte_view_slice (*rest, 0, size, taken)
         && ccl_byte_view_slice (*rest, size, rest->size - size, rest);
}

static inline gboolean
ccl_byte_view_has_prefix (CCLByteView view, const char *prefix)
{
  return view.size >= strlen (prefix) && memcmp (view.data, prefix, strlen (prefix)) == 0;
}

static inline gboolean
ccl_byte_view_is (CCLByteView view, const char *text)
{
  return view.size == strlen (text) && ccl_byte_view_has_prefix (view, text);
}

static inline gboolean
ccl_byte_view_has_suffix (CCLByteView view, const char *suffix)
{
  CCLByteView end;

  return ccl_byte_view_slice (view, view.size - strlen (suffix), strlen (suffix), &end)
         && ccl_byte_view_is (end, suffix);
}

/* Whether every byte is 0. */
gboolean ccl_byte_view_is_blank (CCLByteView view);

/* A copy that is valid UTF-8. */
char *ccl_byte_view_dup (CCLByteView view);

/* The size and alignment of a type on the device. The size is 0 if it is unknown. */
typedef struct
{
  guint64 size, align;
} CCLLayout;

CCLLayout ccl_layout_number (guint64 bits);
CCLLayout ccl_layout_vector (CCLLayout element, guint64 count);
CCLLayout ccl_layout_array (CCLLayout element, guint64 count);

/* To lay out a struct, start with CCL_LAYOUT_NO_MEMBERS, add each member, and close the result. */
#define CCL_LAYOUT_NO_MEMBERS ((CCLLayout){ 0, 1 })
CCLLayout ccl_layout_add_member (CCLLayout whole, CCLLayout member, gboolean packed);
CCLLayout ccl_layout_close (CCLLayout whole);

typedef struct
{
  CCLBinaryInfo *info; /* of the binary being read, which may be embedded in another */
  guint depth;
  gboolean linked_with_runtime; /* in bitcode, a driver's library follows the user's code */

  /* The budgets that remain, shared by a binary and all that it embeds. */
  guint64 steps, symbols, name_bytes;

  GError **err;
} CCLParser;

/* These set the error and return FALSE. The message is a clause in lower case. */
gboolean ccl_parser_fail (CCLParser *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
gboolean ccl_parser_fail_short (CCLParser *self);
gboolean ccl_parser_fail_long (CCLParser *self, gsize extra);
gboolean ccl_parser_fail_symbols (CCLParser *self);

/* Takes @steps from the budget, and fails if it runs out. Work that consumes no input calls this,
 * which keeps the total time linear. */
gboolean ccl_parser_spend (CCLParser *self, guint64 steps);

/* The same for the budgets of symbols and their names. */
gboolean ccl_parser_spend_symbol (CCLParser *self, gsize name_bytes);

/* These create the empty list: NULL means unknown, and empty means none. */
void ccl_parser_begin_kernels (CCLParser *self);
void ccl_parser_begin_variables (CCLParser *self);

gboolean ccl_parser_add_kernel (CCLParser *self, CCLByteView name);

/* Skips a variable whose name is not an identifier, such as ".str", which a compiler generated. */
gboolean ccl_parser_add_variable (CCLParser *self, CCLByteView name, CCLBinaryVariable variable);

/* Parses a binary that is embedded in the current one. Messages call it @name. */
CCLBinaryInfo *ccl_parser_read_inner (CCLParser *self, CCLByteView binary, const char *name);

/* Moves the symbols and the bitcode's details out of @inner, where the current binary has none. */
void ccl_parser_inherit (CCLParser *self, CCLBinaryInfo *inner);

/* For each format: whether a binary starts as that format does, and the parser. */
gboolean ccl_is_pocl (CCLByteView binary);
gboolean ccl_is_intel (CCLByteView binary);
gboolean ccl_is_amdgpu (CCLByteView binary);
gboolean ccl_is_zebin (CCLByteView binary);
gboolean ccl_is_elf (CCLByteView binary);
gboolean ccl_is_bitcode (CCLByteView binary);
gboolean ccl_is_rusticl (CCLByteView binary);
gboolean ccl_is_spirv (CCLByteView binary);
gboolean ccl_is_ptx (CCLByteView binary);
gboolean ccl_is_bundle (CCLByteView binary);

gboolean ccl_parse_pocl (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_intel (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_amdgpu (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_zebin (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_elf (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_bitcode (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_rusticl (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_spirv (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_ptx (CCLParser *parser, CCLByteView binary);
gboolean ccl_parse_bundle (CCLParser *parser, CCLByteView binary);
