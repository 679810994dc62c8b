/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "binary/ccl-elf-private.h"

#define HEADER_SIZE 64
#define SECTION_HEADER_SIZE 64
#define SEGMENT_HEADER_SIZE 56
#define NOTE_HEADER_SIZE 12

#define SECTION_STRINGS 3
#define SECTION_NO_BITS 8
#define SECTION_FIRST_SPECIFIC 0x60000000
#define SECTION_FIRST_USER 0x80000000
#define INDEX_ELSEWHERE 0xffff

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

gboolean
ccl_is_elf64 (CCLByteView binary)
{
  return ccl_byte_view_has_prefix (binary, "\177ELF\2\1") && binary.size >= CCL_ELF_MACHINE + 2;
}

static gboolean
get_content (const CCLElf *elf, gsize header, CCLByteView *content)
{
  return ccl_byte_view_slice (elf->binary, ccl_byte_view_get (elf->table, header + 24, 8),
                              ccl_byte_view_get (elf->table, header + 32, 8), content);
}

static void
account_for (CCLElf *elf, CCLByteView part)
{
  elf->end = MAX (elf->end, (gsize) (part.data - elf->binary.data) + part.size);
}

static gboolean
has_all_segments (CCLByteView binary, CCLByteView table)
{
  CCLByteView header, content;

  if (ccl_byte_view_get (binary, 54, 2) != SEGMENT_HEADER_SIZE)
    return TRUE;

  while (ccl_byte_view_take (&table, SEGMENT_HEADER_SIZE, &header))
    {
      guint64 size = ccl_byte_view_get (header, 32, 8);

      if (size > 0
          && !ccl_byte_view_slice (binary, ccl_byte_view_get (header, 8, 8), size, &content))
        return FALSE;
    }
  return TRUE;
}

static ElfState
open_elf (CCLElf *elf, CCLByteView binary)
{
  CCLByteView part;

  *elf = (CCLElf){ .binary = binary };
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

  /* If the table of sections was stripped, only the segments tell how long the file is. */
  if (n_sections == 0 && !has_all_segments (binary, part))
    return ELF_SHORT;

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
                 && (n_sections <= 2 || !ccl_byte_view_is_blank (elf->names))
             ? ELF_INTACT
             : ELF_DAMAGED;
}

gboolean
ccl_elf_find_section (const CCLElf *elf, const char *name, CCLByteView *content)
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

/* The parts of a note start at multiples of 4. The last one may lack its padding. */
static gboolean
take_padded (CCLByteView *rest, guint64 size, CCLByteView *taken)
{
  CCLByteView padding;

  return ccl_byte_view_take (rest, size, taken)
         && ccl_byte_view_take (rest, MIN (-size % 4, rest->size), &padding);
}

gboolean
ccl_elf_find_note (const CCLElf *elf, const char *section, const char *owner, guint32 type,
                   CCLByteView *content)
{
  CCLByteView rest, header, name;

  if (!ccl_elf_find_section (elf, section, &rest))
    return FALSE;

  while (ccl_byte_view_take (&rest, NOTE_HEADER_SIZE, &header)
         && take_padded (&rest, ccl_byte_view_get (header, 0, 4), &name)
         && take_padded (&rest, ccl_byte_view_get (header, 4, 4), content))
    if (ccl_byte_view_get (header, 8, 4) == type && name.size == strlen (owner) + 1
        && ccl_byte_view_has_prefix (name, owner))
      return TRUE;
  return FALSE;
}

gboolean
ccl_elf_open (CCLParser *parser, CCLElf *elf, CCLByteView binary)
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
  CCLElf elf;

  if (binary.size < HEADER_SIZE)
    return ccl_parser_fail_short (parser);
  if (!ccl_is_elf64 (binary))
    return TRUE;

  parser->info->machine = ccl_byte_view_get (binary, CCL_ELF_MACHINE, 2);
  parser->info->vendor = parser->info->machine == CCL_ELF_MACHINE_CUDA ? "NVIDIA" : NULL;
  parser->info->target = g_strdup_printf ("machine %u", parser->info->machine);
  return ccl_elf_open (parser, &elf, binary);
}
