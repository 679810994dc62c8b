/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ELF files, and the one in which Intel's CPU runtime wraps bitcode and machine code. Only the
 * 64-bit little-endian class is parsed. */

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
  CCLByteView binary, table, names;
  gsize end; /* of the last thing that the headers account for */
} Elf;

typedef enum
{
  ELF_INTACT,
  ELF_SHORT,
  ELF_DAMAGED,
} ElfState;

gboolean
ccl_is_elf (CCLByteView binary)
{
  return ccl_byte_view_has_prefix (binary, "\177ELF");
}

static gboolean
is_elf64 (CCLByteView binary)
{
  return ccl_byte_view_has_prefix (binary, "\177ELF\2\1");
}

static gboolean
get_content (const Elf *elf, gsize header, CCLByteView *content)
{
  return ccl_byte_view_slice (elf->binary, ccl_byte_view_get (elf->table, header + 24, 8),
                              ccl_byte_view_get (elf->table, header + 32, 8), content);
}

static void
account_for (Elf *elf, CCLByteView part)
{
  elf->end = MAX (elf->end, (gsize) (part.data - elf->binary.data) + part.size);
}

static ElfState
open_elf (Elf *elf, CCLByteView binary)
{
  CCLByteView part;

  *elf = (Elf){ .binary = binary };
  if (binary.size < HEADER_SIZE)
    return ELF_SHORT;

  gsize n_sections = ccl_byte_view_get (binary, 60, 2), names = ccl_byte_view_get (binary, 62, 2);
  if (!ccl_byte_view_slice (binary, ccl_byte_view_get (binary, 32, 8),
                            ccl_byte_view_get (binary, 54, 2) * ccl_byte_view_get (binary, 56, 2),
                            &part)
      || !ccl_byte_view_slice (binary, ccl_byte_view_get (binary, 40, 8),
                               n_sections * SECTION_HEADER_SIZE, &elf->table))
    return ELF_SHORT;
  if (n_sections > 0 && ccl_byte_view_get (binary, 58, 2) != SECTION_HEADER_SIZE)
    return ELF_DAMAGED;
  account_for (elf, elf->table);

  for (gsize header = 0; header < elf->table.size; header += SECTION_HEADER_SIZE)
    {
      guint32 type = ccl_byte_view_get (elf->table, header + 4, 4);

      /* Only the first header is blank. A processor's own sections may take no room in the file. */
      if (header > 0 && ccl_byte_view_is_blank ((CCLByteView){ elf->table.data + header, 40 }))
        return ELF_DAMAGED;
      if (type == SECTION_NO_BITS || (type >= SECTION_FIRST_SPECIFIC && type < SECTION_FIRST_USER))
        continue;
      if (!get_content (elf, header, &part))
        return ELF_SHORT;
      account_for (elf, part);
    }

  if (names == 0 || names == INDEX_ELSEWHERE)
    return ELF_INTACT;
  return names < n_sections
                 && ccl_byte_view_get (elf->table, names * SECTION_HEADER_SIZE + 4, 4)
                        == SECTION_STRINGS
                 && get_content (elf, names * SECTION_HEADER_SIZE, &elf->names)
             ? ELF_INTACT
             : ELF_DAMAGED;
}

static gboolean
find_section (const Elf *elf, const char *name, CCLByteView *content)
{
  for (gsize header = 0; header < elf->table.size; header += SECTION_HEADER_SIZE)
    {
      CCLByteView found;

      if (ccl_byte_view_slice (elf->names, ccl_byte_view_get (elf->table, header, 4),
                               strlen (name) + 1, &found)
          && memcmp (found.data, name, found.size) == 0)
        return get_content (elf, header, content);
    }
  return FALSE;
}

static gboolean
read_headers (CCLParser *parser, Elf *elf, CCLByteView binary)
{
  ElfState state = open_elf (elf, binary);

  if (state == ELF_SHORT)
    return ccl_parser_fail_short (parser);
  if (state == ELF_DAMAGED)
    return ccl_parser_fail (parser, _ ("its table of sections is damaged"));

  parser->info->address_bits = 64;
  return TRUE;
}

gboolean
ccl_parse_elf (CCLParser *parser, CCLByteView binary)
{
  Elf elf;

  if (binary.size < HEADER_SIZE)
    return ccl_parser_fail_short (parser);
  if (!is_elf64 (binary))
    return TRUE;

  parser->info->machine = ccl_byte_view_get (binary, 18, 2);
  parser->info->target = g_strdup_printf ("machine %u", parser->info->machine);
  return read_headers (parser, &elf, binary);
}

gboolean
ccl_is_intel (CCLByteView binary)
{
  Elf elf;
  CCLByteView ir;

  if (!is_elf64 (binary) || binary.size < 18 || ccl_byte_view_get (binary, 16, 2) < INTEL_OBJECT
      || ccl_byte_view_get (binary, 16, 2) > INTEL_EXECUTABLE)
    return FALSE;

  /* Intel's GPU driver uses these file types too. The CPU runtime leaves the ELF version 0. */
  return binary.data[6] == 0
         || (open_elf (&elf, binary) == ELF_INTACT && find_section (&elf, ".ocl.ir", &ir));
}

static gboolean
read_executable (CCLParser *parser, const Elf *elf)
{
  static const char *const levels[] = { NULL, "SSE4.2", "AVX", "AVX2", "AVX-512" };
  CCLBinaryInfo *info = parser->info;
  CCLByteView part;

  info->level = ccl_byte_view_get (elf->binary, 48, 4);
  info->target = info->level < G_N_ELEMENTS (levels) ? g_strdup (levels[info->level])
                                                     : g_strdup_printf ("level %u", info->level);

  if (find_section (elf, ".ocl.ver", &part) && part.size >= 4)
    info->version = ccl_byte_view_get (part, 0, 4);
  if (!find_section (elf, ".ocl.obj", &part) || part.size == 0)
    return TRUE;

  g_autoptr (CCLBinaryInfo) object = ccl_parser_read_inner (parser, part, ".ocl.obj");
  return object != NULL;
}

gboolean
ccl_parse_intel (CCLParser *parser, CCLByteView binary)
{
  CCLBinaryInfo *info = parser->info;
  Elf elf;
  CCLByteView ir;

  if (!read_headers (parser, &elf, binary))
    return FALSE;
  if (!find_section (&elf, ".ocl.ir", &ir))
    return ccl_parser_fail (parser, _ ("its table of sections is damaged"));
  if (elf.end < binary.size)
    return ccl_parser_fail_long (parser, binary.size - elf.end);

  g_autoptr (CCLBinaryInfo) inner = ccl_parser_read_inner (parser, ir, ".ocl.ir");
  if (inner == NULL)
    return FALSE;
  ccl_parser_inherit (parser, inner);

  switch (ccl_byte_view_get (binary, 16, 2))
    {
    case INTEL_EXECUTABLE:
      info->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
      return read_executable (parser, &elf);
    case INTEL_LIBRARY:
      info->type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
      break;
    default:
      info->type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
      break;
    }
  info->target = g_strdup (info->triple);
  return TRUE;
}
