/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Zebin, the format of Intel's GPUs: an ELF file with notes that name the GPU, and a section of YAML
 * that describes the kernels. */

#include "binary/ccl-elf-private.h"

#define MACHINE_INTEL_GRAPHICS 205

/* The first releases had file types of their own, and the GPU's family as the machine. */
#define FIRST_OLD_TYPE 0xff11
#define LAST_OLD_TYPE 0xff13
#define OLD_FLAG_MACHINE_IS_CORE (1 << 15)

enum
{
  NOTE_FAMILY = 1,
  NOTE_CORE = 2,
  NOTE_HARDWARE_VERSION = 6,
};

/* It is listed as a kernel, but only holds the functions that kernels share. */
#define NOT_A_KERNEL "Intel_Symbol_Table_Void_Program"

static gboolean
has_old_type (CCLByteView binary)
{
  guint type = ccl_byte_view_get (binary, CCL_ELF_TYPE, 2);

  return type >= FIRST_OLD_TYPE && type <= LAST_OLD_TYPE;
}

gboolean
ccl_is_zebin (CCLByteView binary)
{
  return ccl_is_elf64 (binary)
         && (ccl_byte_view_get (binary, CCL_ELF_MACHINE, 2) == MACHINE_INTEL_GRAPHICS
             || has_old_type (binary));
}

/* Gives 0 if there is no such note. */
static guint32
get_note (const CCLElf *elf, guint32 type)
{
  CCLByteView note;

  return ccl_elf_find_note (elf, ".note.intelgt.compat", "IntelGT", type, &note) && note.size == 4
             ? ccl_byte_view_get (note, 0, 4)
             : 0;
}

static char *
name_family (guint32 number)
{
  static const struct
  {
    guint32 number;
    const char *name;
  } families[] = {
    { 16, "Broadwell" },      { 18, "Skylake" },         { 19, "Kaby Lake" },
    { 20, "Coffee Lake" },    { 22, "Apollo Lake" },     { 23, "Gemini Lake" },
    { 26, "Ice Lake" },       { 27, "Lakefield" },       { 28, "Elkhart Lake" },
    { 29, "Tiger Lake" },     { 30, "Rocket Lake" },     { 31, "Alder Lake S" },
    { 32, "Alder Lake P" },   { 33, "Alder Lake N" },    { 1210, "DG1" },
    { 1270, "Alchemist" },    { 1271, "Ponte Vecchio" }, { 1272, "Meteor Lake" },
    { 1273, "Arrow Lake" },   { 1274, "Battlemage" },    { 1275, "Lunar Lake" },
    { 1300, "Panther Lake" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    if (families[i].number == number)
      return g_strdup (families[i].name);
  return g_strdup_printf ("family %u", number);
}

static char *
read_target (const CCLElf *elf)
{
  guint32 family = get_note (elf, NOTE_FAMILY), core = get_note (elf, NOTE_CORE);
  guint32 version = get_note (elf, NOTE_HARDWARE_VERSION);

  if (has_old_type (elf->binary))
    {
      gboolean is_core =
          (ccl_byte_view_get (elf->binary, CCL_ELF_FLAGS, 4) & OLD_FLAG_MACHINE_IS_CORE) != 0;

      *(is_core ? &core : &family) = ccl_byte_view_get (elf->binary, CCL_ELF_MACHINE, 2);
    }

  g_autofree char *name = family != 0 ? name_family (family)
                          : core != 0 ? g_strdup_printf ("core %u", core)
                                      : NULL;
  if (version == 0)
    return g_steal_pointer (&name);

  /* This is the form that ocloc's -device takes. */
  return g_strdup_printf ("%s%s%u.%u.%u", name != NULL ? name : "", name != NULL ? ", " : "",
                          version >> 22, version >> 14 & 0xff, version & 0x3f);
}

/* Drops the characters of @set from the start of @text, and counts them. */
static gsize
skip (CCLByteView *text, const char *set)
{
  gsize count = 0;

  while (count < text->size && text->data[count] != '\0' && strchr (set, text->data[count]) != NULL)
    count++;
  *text = (CCLByteView){ text->data + count, text->size - count };
  return count;
}

/* Takes the characters up to the first of @set. */
static CCLByteView
take_until (CCLByteView *text, const char *set)
{
  CCLByteView taken = { text->data, 0 };

  while (taken.size < text->size
         && (text->data[taken.size] == '\0' || strchr (set, text->data[taken.size]) == NULL))
    taken.size++;
  *text = (CCLByteView){ text->data + taken.size, text->size - taken.size };
  return taken;
}

/* Finds the key "name" of each item of the list "kernels". The compiler writes one key to a line. */
static gboolean
list_kernels (CCLParser *parser, CCLByteView yaml)
{
  gboolean in_list = FALSE;
  gsize item_column = 0;

  for (; yaml.size > 0; skip (&yaml, "\r\n"))
    {
      CCLByteView line = take_until (&yaml, "\r\n");
      gsize column = skip (&line, " -");
      CCLByteView key = take_until (&line, ":");

      if (key.size == 0 || key.data[0] == '#')
        continue;

      if (column == 0)
        in_list = ccl_byte_view_is (key, "kernels");
      if (!in_list)
        continue;

      ccl_parser_begin_kernels (parser);
      if (item_column == 0)
        item_column = column;
      if (column != item_column || !ccl_byte_view_is (key, "name"))
        continue;

      skip (&line, ": '\"");
      CCLByteView name = take_until (&line, " '\"");
      if (!ccl_byte_view_is (name, NOT_A_KERNEL) && !ccl_parser_add_kernel (parser, name))
        return FALSE;
    }
  return TRUE;
}

gboolean
ccl_parse_zebin (CCLParser *parser, CCLByteView binary)
{
  CCLElf elf;
  CCLByteView yaml;

  if (!ccl_elf_open (parser, &elf, binary))
    return FALSE;

  parser->info->vendor = "Intel";
  parser->info->target = read_target (&elf);
  return !ccl_elf_find_section (&elf, ".ze_info", &yaml) || list_kernels (parser, yaml);
}
