/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ELF files, and the one in which Intel's CPU runtime wraps bitcode and machine code. Only the
 * 64-bit little-endian class is looked into. */

#include "binary/ccl-parser-private.h"

#define HEADER_SIZE 64
#define SECTION_HEADER_SIZE 64

#define SECTION_STRINGS 3
#define SECTION_NO_BITS 8
#define SECTION_FIRST_SPECIFIC 0x60000000
#define SECTION_FIRST_USER 0x80000000
#define INDEX_ELSEWHERE 0xffff

#define INTEL_OBJECT 0xff02
#define INTEL_LIBRARY 0xff03
#define INTEL_EXECUTABLE 0xff04

typedef struct
{
  CCLSpan image, table, names;
  gsize end; /* of the last thing that the headers account for */
} Elf;

typedef enum
{
  ELF_WHOLE,
  ELF_SHORT,
  ELF_DAMAGED,
} ElfState;

gboolean
ccl_is_elf (CCLSpan image)
{
  return ccl_span_has_prefix (image, "\177ELF");
}

static gboolean
is_elf64 (CCLSpan image)
{
  return ccl_span_has_prefix (image, "\177ELF\2\1");
}

static gboolean
get_content (const Elf *elf, gsize header, CCLSpan *content)
{
  return ccl_span_slice (elf->image, ccl_span_get (elf->table, header + 24, 8),
                         ccl_span_get (elf->table, header + 32, 8), content);
}

static void
account_for (Elf *elf, CCLSpan part)
{
  elf->end = MAX (elf->end, (gsize) (part.data - elf->image.data) + part.size);
}

static ElfState
open_elf (Elf *elf, CCLSpan image)
{
  CCLSpan part;

  *elf = (Elf){ .image = image };
  if (image.size < HEADER_SIZE)
    return ELF_SHORT;

  gsize n_sections = ccl_span_get (image, 60, 2), names = ccl_span_get (image, 62, 2);
  if (!ccl_span_slice (image, ccl_span_get (image, 32, 8),
                       ccl_span_get (image, 54, 2) * ccl_span_get (image, 56, 2), &part)
      || !ccl_span_slice (image, ccl_span_get (image, 40, 8), n_sections * SECTION_HEADER_SIZE,
                          &elf->table))
    return ELF_SHORT;
  if (n_sections > 0 && ccl_span_get (image, 58, 2) != SECTION_HEADER_SIZE)
    return ELF_DAMAGED;
  account_for (elf, elf->table);

  for (gsize header = 0; header < elf->table.size; header += SECTION_HEADER_SIZE)
    {
      guint32 type = ccl_span_get (elf->table, header + 4, 4);

      /* Only the first header is blank. A processor's own sections may take no room in the file. */
      if (header > 0 && ccl_span_is_blank ((CCLSpan){ elf->table.data + header, 40 }))
        return ELF_DAMAGED;
      if (type == SECTION_NO_BITS || (type >= SECTION_FIRST_SPECIFIC && type < SECTION_FIRST_USER))
        continue;
      if (!get_content (elf, header, &part))
        return ELF_SHORT;
      account_for (elf, part);
    }

  if (names == 0 || names == INDEX_ELSEWHERE)
    return ELF_WHOLE;
  return names < n_sections
                 && ccl_span_get (elf->table, names * SECTION_HEADER_SIZE + 4, 4) == SECTION_STRINGS
                 && get_content (elf, names * SECTION_HEADER_SIZE, &elf->names)
             ? ELF_WHOLE
             : ELF_DAMAGED;
}

static gboolean
find_section (const Elf *elf, const char *name, CCLSpan *content)
{
  for (gsize header = 0; header < elf->table.size; header += SECTION_HEADER_SIZE)
    {
      CCLSpan found;

      if (ccl_span_slice (elf->names, ccl_span_get (elf->table, header, 4), strlen (name) + 1,
                          &found)
          && memcmp (found.data, name, found.size) == 0)
        return get_content (elf, header, content);
    }
  return FALSE;
}

static gboolean
read_headers (CCLParser *parser, Elf *elf, CCLSpan image)
{
  ElfState state = open_elf (elf, image);

  if (state == ELF_SHORT)
    return ccl_parser_fail_short (parser);
  if (state == ELF_DAMAGED)
    return ccl_parser_fail (parser, _ ("its table of sections is damaged"));

  parser->facts->address_bits = 64;
  return TRUE;
}

gboolean
ccl_parse_elf (CCLParser *parser, CCLSpan image)
{
  Elf elf;

  if (image.size < HEADER_SIZE)
    return ccl_parser_fail_short (parser);
  if (!is_elf64 (image))
    return TRUE;

  parser->facts->machine = ccl_span_get (image, 18, 2);
  parser->facts->target = g_strdup_printf ("machine %u", parser->facts->machine);
  return read_headers (parser, &elf, image);
}

gboolean
ccl_is_intel (CCLSpan image)
{
  Elf elf;
  CCLSpan ir;

  if (!is_elf64 (image) || image.size < 18 || ccl_span_get (image, 16, 2) < INTEL_OBJECT
      || ccl_span_get (image, 16, 2) > INTEL_EXECUTABLE)
    return FALSE;

  /* Intel's GPU driver uses these file types too. The CPU runtime leaves the ELF version 0. */
  return image.data[6] == 0
         || (open_elf (&elf, image) == ELF_WHOLE && find_section (&elf, ".ocl.ir", &ir));
}

static gboolean
read_executable (CCLParser *parser, const Elf *elf)
{
  static const char *const levels[] = { NULL, "SSE4.2", "AVX", "AVX2", "AVX-512" };
  CCLBinaryFacts *facts = parser->facts;
  CCLSpan part;

  facts->level = ccl_span_get (elf->image, 48, 4);
  facts->target = facts->level < G_N_ELEMENTS (levels) ? g_strdup (levels[facts->level])
                                                       : g_strdup_printf ("level %u", facts->level);

  if (find_section (elf, ".ocl.ver", &part) && part.size >= 4)
    facts->version = ccl_span_get (part, 0, 4);
  if (!find_section (elf, ".ocl.obj", &part) || part.size == 0)
    return TRUE;

  g_autoptr (CCLBinaryFacts) code = ccl_parser_read_inner (parser, part, ".ocl.obj");
  return code != NULL;
}

gboolean
ccl_parse_intel (CCLParser *parser, CCLSpan image)
{
  CCLBinaryFacts *facts = parser->facts;
  Elf elf;
  CCLSpan ir;

  if (!read_headers (parser, &elf, image))
    return FALSE;
  if (!find_section (&elf, ".ocl.ir", &ir))
    return ccl_parser_fail (parser, _ ("its table of sections is damaged"));
  if (elf.end < image.size)
    return ccl_parser_fail_long (parser, image.size - elf.end);

  g_autoptr (CCLBinaryFacts) inner = ccl_parser_read_inner (parser, ir, ".ocl.ir");
  if (inner == NULL)
    return FALSE;
  ccl_parser_inherit (parser, inner);

  switch (ccl_span_get (image, 16, 2))
    {
    case INTEL_EXECUTABLE:
      facts->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
      return read_executable (parser, &elf);
    case INTEL_LIBRARY:
      facts->type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
      break;
    default:
      facts->type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
      break;
    }
  facts->target = g_strdup (facts->triple);
  return TRUE;
}
