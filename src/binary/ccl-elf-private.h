/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading ELF files, for the formats that are built on them. Only the 64-bit little-endian class
 * is read. */

#pragma once

#include "binary/ccl-parser-private.h"

/* Where the fields of the file's header are. */
enum
{
  CCL_ELF_VERSION = 6,
  CCL_ELF_ABI = 7,
  CCL_ELF_ABI_VERSION = 8,
  CCL_ELF_TYPE = 16,
  CCL_ELF_MACHINE = 18,
  CCL_ELF_FLAGS = 48,
};

#define CCL_ELF_MACHINE_CUDA 190

typedef struct
{
  CCLByteView binary, table, names;
  gsize end; /* of the last thing that the headers account for */
} CCLElf;

/* Whether @binary is of that class, and long enough to have a type and a machine. */
gboolean ccl_is_elf64 (CCLByteView binary);

/* Checks the header, and that the sections are all there. */
gboolean ccl_elf_open (CCLParser *parser, CCLElf *elf, CCLByteView binary);

gboolean ccl_elf_find_section (const CCLElf *elf, const char *name, CCLByteView *content);

/* Finds the first note of @owner and @type in the section called @section. */
gboolean ccl_elf_find_note (const CCLElf *elf, const char *section, const char *owner, guint32 type,
                            CCLByteView *content);
