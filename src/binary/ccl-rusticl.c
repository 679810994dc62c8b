/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Rusticl's binaries: a header and a SPIR-V module.
 *
 * The first header is the number 1, the module's size and the binary's type. A later one has a magic
 * text, and counts its versions from 1 again. Here that goes on from 2, to keep the two apart. */

#include "binary/ccl-parser-private.h"

#define FIRST_HEADER_SIZE 12

#define MAGIC "rusticl"
#define VERSION_OFFSET 8
#define HEADER_SIZE 24

static gboolean
has_magic (CCLByteView binary)
{
  return binary.size >= sizeof MAGIC && memcmp (binary.data, MAGIC, sizeof MAGIC) == 0;
}

gboolean
ccl_is_rusticl (CCLByteView binary)
{
  CCLByteView header;

  return has_magic (binary)
         || (ccl_byte_view_take (&binary, FIRST_HEADER_SIZE, &header)
             && ccl_byte_view_get (header, 0, 4) == 1 && ccl_is_spirv (binary));
}

/* @header ends in the module's size and the binary's type. */
static gboolean
read_module (CCLParser *parser, CCLByteView header, CCLByteView module)
{
  guint32 size = ccl_byte_view_get (header, header.size - 8, 4);
  guint32 type = ccl_byte_view_get (header, header.size - 4, 4);

  if (size > module.size)
    return ccl_parser_fail_short (parser);
  if (size < module.size)
    return ccl_parser_fail_long (parser, module.size - size);
  if (type == 3 || type > CL_PROGRAM_BINARY_TYPE_EXECUTABLE || !ccl_is_spirv (module))
    return ccl_parser_fail (parser, _ ("its header is damaged"));

  parser->info->type = type;
  return ccl_parse_spirv (parser, module);
}

static gboolean
read_with_magic (CCLParser *parser, CCLByteView rest)
{
  CCLBinaryInfo *info = parser->info;
  CCLByteView header, device;

  if (!ccl_byte_view_take (&rest, HEADER_SIZE, &header))
    return ccl_parser_fail_short (parser);

  guint32 version = ccl_byte_view_get (header, VERSION_OFFSET, 4);
  if (version == 0 || version == G_MAXUINT32)
    return ccl_parser_fail (parser, _ ("its header is damaged"));

  /* Of a later version, nothing more is known. */
  if (version == 1)
    {
      if (!ccl_byte_view_take (&rest, ccl_byte_view_get (header, VERSION_OFFSET + 4, 4), &device))
        return ccl_parser_fail_short (parser);
      if (!read_module (parser, header, rest))
        return FALSE;

      g_free (info->target);
      info->target = ccl_byte_view_dup (device);
      info->device_name = g_strdup (info->target);
    }
  info->version = version + 1;
  return TRUE;
}

gboolean
ccl_parse_rusticl (CCLParser *parser, CCLByteView binary)
{
  CCLByteView header;

  if (has_magic (binary))
    return read_with_magic (parser, binary);
  if (!ccl_byte_view_take (&binary, FIRST_HEADER_SIZE, &header))
    return ccl_parser_fail_short (parser);
  if (!read_module (parser, header, binary))
    return FALSE;

  parser->info->version = 1;
  return TRUE;
}
