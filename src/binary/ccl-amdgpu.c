/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* AMD's code objects: ELF files with a symbol for each kernel, and a note that describes them. */

#include "binary/ccl-elf-private.h"

#define MACHINE_AMDGPU 224
#define ABI_HSA 64
#define TYPE_SHARED 3
#define NOTE_METADATA 32
#define FIRST_PROCESSOR 0x20

#define SYMBOL_SIZE 24
#define SYMBOL_OBJECT 1
#define SYMBOL_OLD_KERNEL 10 /* until version 2 */
#define DESCRIPTOR_SUFFIX ".kd"

#define MAX_TARGET_LENGTH 200

gboolean
ccl_is_amdgpu (CCLByteView binary)
{
  return ccl_is_elf64 (binary) && ccl_byte_view_get (binary, CCL_ELF_MACHINE, 2) == MACHINE_AMDGPU;
}

/* The start of a MessagePack value. */
typedef struct
{
  CCLByteView text;   /* if it is a string */
  guint64 n_children; /* the values that follow and belong to it; a map's keys count too */
} Item;

/* Takes a big-endian number. */
static gboolean
take_number (CCLByteView *rest, guint width, guint64 *number)
{
  CCLByteView bytes;

  if (!ccl_byte_view_take (rest, width, &bytes))
    return FALSE;

  *number = 0;
  for (guint i = 0; i < width; i++)
    *number = *number << 8 | bytes.data[i];
  return TRUE;
}

/* Fails also at binary and extension values, which the metadata does not have. */
static gboolean
take_item (CCLByteView *rest, Item *item)
{
  guint64 tag, number;

  *item = (Item){ { NULL, 0 }, 0 };
  if (!take_number (rest, 1, &tag))
    return FALSE;

  if (tag >= 0x80 && tag <= 0x9f) /* a short map or array */
    item->n_children = (tag & 0xf) * (tag < 0x90 ? 2 : 1);
  else if (tag >= 0xa0 && tag <= 0xbf) /* a short string */
    return ccl_byte_view_take (rest, tag & 0x1f, &item->text);
  else if (tag >= 0xca && tag <= 0xd3) /* a number */
    return take_number (rest, 1 << (tag & 3), &number);
  else if (tag >= 0xd9 && tag <= 0xdb) /* a string */
    return take_number (rest, 1 << (tag - 0xd9), &number)
           && ccl_byte_view_take (rest, number, &item->text);
  else if (tag >= 0xdc && tag <= 0xdf) /* an array or map */
    {
      if (!take_number (rest, tag & 1 ? 4 : 2, &number))
        return FALSE;
      item->n_children = number * (tag >= 0xde ? 2 : 1);
    }
  else if (tag >= 0xc4 && tag <= 0xd8)
    return FALSE;
  return TRUE;
}

/* Takes a value with all its children. */
static gboolean
take_value (CCLByteView *rest, Item *item)
{
  Item child;

  if (!take_item (rest, item))
    return FALSE;
  for (guint64 left = item->n_children; left > 0; left = left - 1 + child.n_children)
    if (!take_item (rest, &child))
      return FALSE;
  return TRUE;
}

/* From version 4 on, the metadata has a text such as "amdgcn-amd-amdhsa--gfx90a:xnack-". */
static char *
read_target (const CCLElf *elf)
{
  CCLByteView rest;
  Item map, key, value;

  if (!ccl_elf_find_note (elf, ".note", "AMDGPU", NOTE_METADATA, &rest) || !take_item (&rest, &map))
    return NULL;

  for (guint64 i = 0; i < map.n_children && take_value (&rest, &key) && take_value (&rest, &value);
       i += 2)
    if (ccl_byte_view_is (key.text, "amdhsa.target") && value.text.size > 0
        && value.text.size <= MAX_TARGET_LENGTH)
      {
        g_autofree char *text = ccl_byte_view_dup (value.text);
        const char *mark = strstr (text, "--");

        return g_strdup (mark != NULL ? mark + 2 : text);
      }
  return NULL;
}

/* Before version 4 there is only a number, in the header. */
static char *
name_processor (guint number)
{
  static const char names[][5] = {
    "600",  "601",  "700",  "701",  "702",  "703",  "704",  "",     "801",  "802",
    "803",  "810",  "900",  "902",  "904",  "906",  "908",  "909",  "90c",  "1010",
    "1011", "1012", "1030", "1031", "1032", "1033", "602",  "705",  "805",  "1035",
    "1034", "90a",  "940",  "1100", "1013", "",     "1103", "1036", "1101", "1102",
  };
  guint index = number - FIRST_PROCESSOR;

  if (index < G_N_ELEMENTS (names) && names[index][0] != '\0')
    return g_strconcat ("gfx", names[index], NULL);
  return number != 0 ? g_strdup_printf ("processor 0x%x", number) : NULL;
}

static gboolean
read_symbol (CCLParser *parser, CCLByteView symbol, CCLByteView strings)
{
  guint type = symbol.data[4] & 0xf;
  gsize start = ccl_byte_view_get (symbol, 0, 4);
  gboolean is_defined = ccl_byte_view_get (symbol, 6, 2) != 0;

  if (!is_defined || (type != SYMBOL_OBJECT && type != SYMBOL_OLD_KERNEL))
    return TRUE;

  const guint8 *end =
      start < strings.size ? memchr (strings.data + start, 0, strings.size - start) : NULL;
  if (end == NULL)
    return ccl_parser_fail (parser, _ ("its table of symbols is damaged"));

  CCLByteView name = { strings.data + start, end - strings.data - start };
  if (type == SYMBOL_OLD_KERNEL)
    return ccl_parser_add_kernel (parser, name);
  if (!ccl_byte_view_has_suffix (name, DESCRIPTOR_SUFFIX))
    return ccl_parser_spend (parser, name.size);

  name.size -= strlen (DESCRIPTOR_SUFFIX);
  return ccl_parser_add_kernel (parser, name);
}

static gboolean
list_kernels (CCLParser *parser, const CCLElf *elf)
{
  CCLByteView symbols, strings, symbol;

  /* A linked file may have been stripped of the full table. */
  if (!(ccl_elf_find_section (elf, ".dynsym", &symbols)
        && ccl_elf_find_section (elf, ".dynstr", &strings))
      && !(ccl_elf_find_section (elf, ".symtab", &symbols)
           && ccl_elf_find_section (elf, ".strtab", &strings)))
    return TRUE;

  /* In an object that the driver made, the kernels may still be bitcode. Outside the HSA ABI, their
   * symbols may be those of ordinary functions. */
  if (parser->info->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE
      && elf->binary.data[CCL_ELF_ABI] == ABI_HSA)
    ccl_parser_begin_kernels (parser);

  while (ccl_byte_view_take (&symbols, SYMBOL_SIZE, &symbol))
    if (!read_symbol (parser, symbol, strings))
      return FALSE;
  return TRUE;
}

gboolean
ccl_parse_amdgpu (CCLParser *parser, CCLByteView binary)
{
  CCLBinaryInfo *info = parser->info;
  CCLElf elf;

  if (!ccl_elf_open (parser, &elf, binary))
    return FALSE;

  info->vendor = "AMD";

  /* The driver may be able to build a relocatable file too, so that gets no type. */
  if (ccl_byte_view_get (binary, CCL_ELF_TYPE, 2) == TYPE_SHARED)
    info->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  if (binary.data[CCL_ELF_ABI] == ABI_HSA)
    info->version = binary.data[CCL_ELF_ABI_VERSION] + 2;

  info->target = read_target (&elf);
  if (info->target == NULL)
    info->target = name_processor (binary.data[CCL_ELF_FLAGS]);
  return list_kernels (parser, &elf);
}
