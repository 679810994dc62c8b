/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the parsers of the formats share. */

#pragma once

#include <string.h>

#include "binary/ccl-binary-private.h"
#include "core/ccl-error-private.h"

typedef struct
{
  const guint8 *data;
  gsize size;
} CCLSpan;

static inline CCLSpan
ccl_span_of_string (const char *text)
{
  return (CCLSpan){ (const guint8 *) text, strlen (text) };
}

/* The little-endian number of @width bytes at @offset, which the caller knows to be in range. */
static inline guint64
ccl_span_get (CCLSpan span, gsize offset, guint width)
{
  guint64 value = 0;

  memcpy (&value, span.data + offset, width);
  return GUINT64_FROM_LE (value);
}

static inline gboolean
ccl_span_slice (CCLSpan span, guint64 offset, guint64 size, CCLSpan *slice)
{
  if (offset > span.size || size > span.size - offset)
    return FALSE;

  *slice = (CCLSpan){ span.data + offset, size };
  return TRUE;
}

static inline gboolean
ccl_span_has_prefix (CCLSpan span, const char *prefix)
{
  return span.size >= strlen (prefix) && memcmp (span.data, prefix, strlen (prefix)) == 0;
}

static inline gboolean
ccl_span_is (CCLSpan span, const char *text)
{
  return span.size == strlen (text) && ccl_span_has_prefix (span, text);
}

/* Whether every byte is 0. */
gboolean ccl_span_is_blank (CCLSpan span);

/* A copy that is valid UTF-8. */
char *ccl_span_dup (CCLSpan span);

/* The room that a type takes on the device. The size is 0 if it is not known. */
typedef struct
{
  guint64 size, align;
} CCLLayout;

CCLLayout ccl_layout_number (guint64 bits);
CCLLayout ccl_layout_vector (CCLLayout element, guint64 count);
CCLLayout ccl_layout_array (CCLLayout element, guint64 count);

/* A struct starts as CCL_LAYOUT_NO_MEMBERS, takes each member, and is then closed. */
#define CCL_LAYOUT_NO_MEMBERS ((CCLLayout){ 0, 1 })
CCLLayout ccl_layout_add_member (CCLLayout whole, CCLLayout member, gboolean packed);
CCLLayout ccl_layout_close (CCLLayout whole);

typedef struct
{
  CCLBinaryFacts *facts; /* of the image being read, which may lie within another */
  guint depth;
  gboolean linked_with_runtime; /* in bitcode, a driver's library follows the user's code */

  /* What the whole job may still use. */
  guint64 steps, symbols, name_bytes;

  GError **err;
} CCLParser;

/* These set the error, as a clause in lower case, and give FALSE. */
gboolean ccl_parser_fail (CCLParser *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
gboolean ccl_parser_fail_short (CCLParser *self);
gboolean ccl_parser_fail_long (CCLParser *self, gsize extra);
gboolean ccl_parser_fail_symbols (CCLParser *self);

/* Pays for work that does not move on in the input, which keeps the time linear. */
gboolean ccl_parser_spend (CCLParser *self, guint64 steps);

/* Pays for a symbol that the facts will hold. */
gboolean ccl_parser_spend_symbol (CCLParser *self, gsize name_bytes);

/* After these, having none is a fact. */
void ccl_parser_begin_kernels (CCLParser *self);
void ccl_parser_begin_variables (CCLParser *self);

gboolean ccl_parser_add_kernel (CCLParser *self, CCLSpan name);

/* Passes over what a compiler made up, such as ".str": its name is no identifier. */
gboolean ccl_parser_add_variable (CCLParser *self, CCLSpan name, CCLBinaryVariable variable);

/* Reads an image that lies within the current one, where it is called @name. */
CCLBinaryFacts *ccl_parser_read_inner (CCLParser *self, CCLSpan image, const char *name);

/* Takes from @inner the symbols, and the facts of bitcode, that the current image lacks. */
void ccl_parser_inherit (CCLParser *self, CCLBinaryFacts *inner);

/* For each format: whether an image claims to be of it, and its parser. */
gboolean ccl_is_pocl (CCLSpan image);
gboolean ccl_is_intel (CCLSpan image);
gboolean ccl_is_elf (CCLSpan image);
gboolean ccl_is_bitcode (CCLSpan image);
gboolean ccl_is_rusticl (CCLSpan image);
gboolean ccl_is_spirv (CCLSpan image);
gboolean ccl_is_ptx (CCLSpan image);
gboolean ccl_is_bundle (CCLSpan image);

gboolean ccl_parse_pocl (CCLParser *parser, CCLSpan image);
gboolean ccl_parse_intel (CCLParser *parser, CCLSpan image);
gboolean ccl_parse_elf (CCLParser *parser, CCLSpan image);
gboolean ccl_parse_bitcode (CCLParser *parser, CCLSpan image);
gboolean ccl_parse_rusticl (CCLParser *parser, CCLSpan image);
gboolean ccl_parse_spirv (CCLParser *parser, CCLSpan image);
gboolean ccl_parse_ptx (CCLParser *parser, CCLSpan image);
gboolean ccl_parse_bundle (CCLParser *parser, CCLSpan image);
