/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* PoCL's binaries: a header, the files of its cache folder, and a record for each kernel. */

#include "binary/ccl-parser-private.h"

/* Outside this range of versions, only the version is read, and of an older one the device id. */
#define OLDEST_VERSION 9
#define NEWEST_VERSION 12

#define HEADER_SIZE 77
#define FLAG_HAS_GLOBALS_SIZE 2
#define KERNEL_HEADER_SIZE 20

guint64
ccl_pocl_device_id (const char *text)
{
  guint64 hash = G_GUINT64_CONSTANT (0xcbf29ce484222325); /* FNV-1 */

  for (; *text != '\0'; text++)
    hash = (hash * G_GUINT64_CONSTANT (0x100000001b3)) ^ (guchar) *text;
  return hash;
}

gboolean
ccl_is_pocl (CCLByteView binary)
{
  return binary.size >= 8 && memcmp (binary.data, "poclbin", 8) == 0;
}

/* Takes a length of @width bytes, and then that many bytes. */
static gboolean
take_counted (CCLByteView *rest, guint width, CCLByteView *taken)
{
  CCLByteView length;

  return ccl_byte_view_take (rest, width, &length)
         && ccl_byte_view_take (rest, ccl_byte_view_get (length, 0, width), taken);
}

static gboolean
read_file (CCLParser *parser, CCLByteView name, CCLByteView content)
{
  gboolean is_program = ccl_byte_view_is (name, "/program.bc");

  /* PoCL packs whole folders, and with them any file that another process is still writing. */
  if (!ccl_byte_view_has_suffix (name, ".bc") && !ccl_byte_view_has_suffix (name, ".so")
      && !ccl_byte_view_has_suffix (name, ".spv"))
    return TRUE;

  g_autofree char *label = ccl_byte_view_dup ((CCLByteView){ name.data, MIN (name.size, 200) });
  parser->linked_with_runtime = parser->info->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  g_autoptr (CCLBinaryInfo) inner = ccl_parser_read_inner (parser, content, label);
  parser->linked_with_runtime = FALSE;

  if (inner != NULL && is_program)
    {
      /* On a remote device this is the server's own binary. */
      parser->info->server_device_id = inner->device_id;
      ccl_parser_inherit (parser, inner);
    }
  return inner != NULL;
}

static gboolean
read_files (CCLParser *parser, CCLByteView files)
{
  while (files.size > 0)
    {
      CCLByteView name, content;

      if (!take_counted (&files, 4, &name) || !take_counted (&files, 4, &content) || name.size == 0
          || memchr (name.data, 0, name.size) != NULL)
        return ccl_parser_fail (parser, _ ("its list of files is damaged"));
      if (!read_file (parser, name, content))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_kernel (CCLParser *parser, CCLByteView *rest)
{
  CCLByteView record, header, name;

  if (rest->size < 8 || !ccl_byte_view_take (rest, ccl_byte_view_get (*rest, 0, 8), &record))
    return ccl_parser_fail_short (parser);

  if (!ccl_byte_view_take (&record, KERNEL_HEADER_SIZE, &header)
      || !take_counted (&record, 4, &name) || ccl_byte_view_get (header, 8, 8) > record.size
      || ccl_byte_view_get (header, 16, 4) > record.size - ccl_byte_view_get (header, 8, 8))
    return ccl_parser_fail (parser, _ ("the record of a kernel is damaged"));

  gsize files_size = ccl_byte_view_get (header, 8, 8);
  return ccl_parser_add_kernel (parser, name)
         && read_files (parser,
                        (CCLByteView){ record.data + record.size - files_size, files_size });
}

static gboolean
read_body (CCLParser *parser, CCLByteView rest)
{
  CCLBinaryInfo *info = parser->info;
  CCLByteView header, part;

  if (!ccl_byte_view_take (&rest, HEADER_SIZE, &header))
    return ccl_parser_fail_short (parser);

  guint32 n_kernels = ccl_byte_view_get (header, 20, 4),
          n_roots = ccl_byte_view_get (header, 32, 4);
  guint32 type = ccl_byte_view_get (header, 28, 4);

  /* The header ends in the name of a folder. */
  if (n_roots == 0 || header.data[HEADER_SIZE - 1] != 0 || type == 3
      || type > CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
    return ccl_parser_fail (parser, _ ("its header is damaged"));
  info->type = type;

  if (ccl_byte_view_get (header, 24, 4) & FLAG_HAS_GLOBALS_SIZE)
    {
      if (!ccl_byte_view_take (&rest, 8, &part))
        return ccl_parser_fail_short (parser);
      /* The mutable variables were merged into one buffer of that size. */
      info->variables_partial = !ccl_byte_view_is_blank (part);
    }

  /* Without records, as in an object, the bitcode names the kernels. */
  if (n_kernels > 0 || type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
    ccl_parser_begin_kernels (parser);

  for (guint32 i = 0; i < n_roots; i++)
    {
      if (!take_counted (&rest, 8, &part))
        return ccl_parser_fail_short (parser);
      if (!read_files (parser, part))
        return FALSE;
    }
  for (guint32 i = 0; i < n_kernels; i++)
    if (!read_kernel (parser, &rest))
      return FALSE;

  return rest.size == 0 || ccl_parser_fail_long (parser, rest.size);
}

gboolean
ccl_parse_pocl (CCLParser *parser, CCLByteView binary)
{
  CCLBinaryInfo *info = parser->info;

  if (binary.size < HEADER_SIZE)
    return ccl_parser_fail_short (parser);

  info->version = ccl_byte_view_get (binary, 16, 4);
  if (info->version == 0)
    return ccl_parser_fail (parser, _ ("its header is damaged"));
  if (info->version > NEWEST_VERSION)
    return TRUE;

  info->device_id = ccl_byte_view_get (binary, 8, 8);
  if (info->version >= OLDEST_VERSION && !read_body (parser, binary))
    return FALSE;

  info->target = g_strdup_printf ("%s%sid %016" G_GINT64_MODIFIER "x",
                                  info->triple != NULL ? info->triple : "",
                                  info->triple != NULL ? ", " : "", info->device_id);
  return TRUE;
}
