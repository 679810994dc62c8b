/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The ELF file in which Intel's CPU runtime wraps bitcode and machine code. */

#include "binary/ccl-elf-private.h"

#define INTEL_OBJECT 0xff02
#define INTEL_LIBRARY 0xff03
#define INTEL_EXECUTABLE 0xff04

gboolean
ccl_is_intel (CCLByteView binary)
{
  CCLElf elf;
  CCLByteView ir;
  CCLParser quiet = { .info = &(CCLBinaryInfo){ 0 } };

  if (!ccl_is_elf64 (binary) || ccl_byte_view_get (binary, CCL_ELF_TYPE, 2) < INTEL_OBJECT
      || ccl_byte_view_get (binary, CCL_ELF_TYPE, 2) > INTEL_EXECUTABLE)
    return FALSE;

  /* Intel's GPU driver uses these file types too. The CPU runtime leaves the ELF version 0. */
  return binary.data[CCL_ELF_VERSION] == 0
         || (ccl_elf_open (&quiet, &elf, binary) && ccl_elf_find_section (&elf, ".ocl.ir", &ir));
}

static gboolean
read_executable (CCLParser *parser, const CCLElf *elf)
{
  static const char *const levels[] = { NULL, "SSE4.2", "AVX", "AVX2", "AVX-512" };
  CCLBinaryInfo *info = parser->info;
  CCLByteView part;

  info->level = ccl_byte_view_get (elf->binary, CCL_ELF_FLAGS, 4);
  info->target = info->level < G_N_ELEMENTS (levels) ? g_strdup (levels[info->level])
                                                     : g_strdup_printf ("level %u", info->level);

  if (ccl_elf_find_section (elf, ".ocl.ver", &part) && part.size >= 4)
    info->version = ccl_byte_view_get (part, 0, 4);
  if (!ccl_elf_find_section (elf, ".ocl.obj", &part) || part.size == 0)
    return TRUE;

  g_autoptr (CCLBinaryInfo) object = ccl_parser_read_inner (parser, part, ".ocl.obj");
  return object != NULL;
}

gboolean
ccl_parse_intel (CCLParser *parser, CCLByteView binary)
{
  CCLBinaryInfo *info = parser->info;
  CCLElf elf;
  CCLByteView ir;

  if (!ccl_elf_open (parser, &elf, binary))
    return FALSE;

  /* A later release may have other sections. */
  info->vendor = "Intel";
  if (!ccl_elf_find_section (&elf, ".ocl.ir", &ir))
    return elf.names.size > 0 || ccl_parser_fail (parser, _ ("its table of sections is damaged"));
  if (elf.end < binary.size)
    return ccl_parser_fail_long (parser, binary.size - elf.end);

  g_autoptr (CCLBinaryInfo) inner = ccl_parser_read_inner (parser, ir, ".ocl.ir");
  if (inner == NULL)
    return FALSE;
  ccl_parser_inherit (parser, inner);

  switch (ccl_byte_view_get (binary, CCL_ELF_TYPE, 2))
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
