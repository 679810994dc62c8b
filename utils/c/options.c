/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading the command line, and refusing what makes no sense. */

#include "compiler.h"

#include <glib/gstdio.h>
#include <locale.h>

Options opt;

/* Texts are taken as file names are, which is as they come, in any locale. */
#define TEXT G_OPTION_ARG_FILENAME
#define TEXTS G_OPTION_ARG_FILENAME_ARRAY
#define FLAG G_OPTION_ARG_NONE

static const GOptionEntry entries[] = {
  { "list", 'l', 0, FLAG, &opt.list, N_ ("List the devices"), NULL },
  { "device", 'd', 0, TEXT, &opt.device,
    N_ ("Use this device: an index, cpu, gpu, or text in its name or platform"), N_ ("DEVICE") },
  { "all-devices", 0, 0, FLAG, &opt.all_devices, N_ ("Build for every device"), NULL },
  { "task", 't', 0, G_OPTION_ARG_INT, &opt.task,
    N_ ("0 to build (the default), 1 to compile, 2 to link"), N_ ("TASK") },
  { "include-dir", 'I', 0, TEXTS, &opt.folders, N_ ("Look for headers in FOLDER; repeatable"),
    N_ ("FOLDER") },
  { "define", 'D', 0, TEXTS, &opt.macros, N_ ("Define a macro; repeatable"), N_ ("NAME[=VALUE]") },
  { "options", '0', 0, TEXT, &opt.options, N_ ("Give these options to the compiler or linker"),
    N_ ("TEXT") },
  { "variable", 0, 0, TEXTS, &opt.variables,
    N_ ("Let the host reach a program-scope variable; repeatable"), N_ ("NAME") },
  { "constant", 0, 0, TEXTS, &opt.constants,
    N_ ("Set a specialisation constant of SPIR-V; repeatable"), N_ ("ID=VALUE") },
  { "src", 's', 0, TEXTS, &opt.sources, N_ ("A source; repeatable"), N_ ("FILE") },
  { "input-headers", 'i', 0, TEXTS, &opt.headers, N_ ("A header to embed, for -t 1; repeatable"),
    N_ ("FILE") },
  { "header-include-names", 'n', 0, TEXTS, &opt.header_names,
    N_ ("The name by which the matching -i is included; repeatable"), N_ ("NAME") },
  { "bin", 'b', 0, TEXTS, &opt.binaries, N_ ("A binary; repeatable"), N_ ("FILE") },
  { "output", 'o', 0, TEXT, &opt.output, N_ ("Save the binary, or a bundle if FILE ends in .cclb"),
    N_ ("FILE") },
  { "append", 0, 0, FLAG, &opt.append, N_ ("Add to the bundle, if it exists"), NULL },
  { "no-source", 0, 0, FLAG, &opt.no_source, N_ ("Leave the sources out of the bundle"), NULL },
  { "depfile", 0, 0, TEXT, &opt.depfile, N_ ("Write a Make rule for the output"), N_ ("FILE") },
  { "kernel-info", 'k', 0, TEXTS, &opt.kernels, N_ ("Report on a kernel; repeatable"),
    N_ ("NAME") },
  { "build-log", 'u', 0, TEXT, &opt.build_log, N_ ("Save the log, and do not print it"),
    N_ ("FILE") },
  { "inspect", 0, 0, TEXT, &opt.inspect, N_ ("Describe a binary, SPIR-V or a bundle"),
    N_ ("FILE") },
  { "quiet", 'q', 0, FLAG, &opt.quiet, N_ ("Print only diagnostics, and never ask for a device"),
    NULL },
  { "json", 0, 0, FLAG, &opt.json, N_ ("Print JSON, and never ask for a device"), NULL },
  { "version", 0, 0, FLAG, &opt.version, N_ ("Print the version"), NULL },
  { G_OPTION_REMAINING, 0, 0, TEXTS, &opt.files, NULL, N_ ("[FILE...]") },
  G_OPTION_ENTRY_NULL,
};

gboolean
refuse (GError **err, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (err, g_error_new_valist (CCL_ERROR, CCL_ERROR_ARGS, format, args));
  va_end (args);
  return FALSE;
}

/* Whether the word after @word is its value. */
static gboolean
takes_value (const char *word)
{
  for (const GOptionEntry *entry = entries; *word == '-' && *entry->long_name != '\0'; entry++)
    if (entry->arg != FLAG
        && (word[1] == '-' ? strcmp (word + 2, entry->long_name) == 0
                           : entry->short_name != '\0' && strchr (word, entry->short_name) != NULL))
      return TRUE;
  return FALSE;
}

/* GOption knows no attached values, so -Ifolder and -Dname become two words each. */
static GStrv
detach_values (char **argv)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  guint n_literal = 1; /* words to leave alone, first the tool's name */

  for (; *argv != NULL; argv++)
    {
      const char *word = *argv;

      if (n_literal > 0)
        n_literal--;
      else if (strcmp (word, "--") == 0)
        n_literal = G_MAXUINT;
      else if (word[0] == '-' && (word[1] == 'I' || word[1] == 'D') && word[2] != '\0')
        {
          g_strv_builder_add (words, word[1] == 'I' ? "-I" : "-D");
          word += 2;
        }
      else
        n_literal = takes_value (word) ? 1 : 0;
      g_strv_builder_add (words, word);
    }
  return g_strv_builder_end (words);
}

gboolean
options_parse (char **argv, GError **err)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) words = detach_values (argv);

  g_option_context_set_summary (context, _ ("Static kernel compiler and analyzer"));
  g_option_context_set_description (
      context, _ ("Examples:\n"
                  "  ccl_c -d cpu a.cl                        check that it builds\n"
                  "  ccl_c -I inc -D N=4 a.cl b.cl -o k.cclb  make a bundle\n"
                  "  ccl_c -q a.cl -o k.cclb --depfile k.d    the same, for Make or Ninja\n"
                  "  ccl_c a.cl --all-devices --append -o k.cclb\n"
                  "                                           add this machine's devices to it\n"
                  "  ccl_c --inspect k.cclb                   what it holds, and where it runs\n"
                  "  ccl_c -d gpu a.cl -k add --json          what a kernel needs\n"
                  "  ccl_c -d 0 -t 1 a.cl -o a.o              compile\n"
                  "  ccl_c -d 0 -t 2 a.o b.o -o k.bin         link\n"));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, &words, err))
    return FALSE;

#ifdef LC_MESSAGES
  /* JSON quotes the library's messages, and is the same in every locale. */
  if (opt.json)
    setlocale (LC_MESSAGES, "C");
#endif

  /* Beside -s or -b, positional arguments have always been ignored. */
  if (opt.sources != NULL || opt.binaries != NULL)
    g_clear_pointer (&opt.files, g_strfreev);
  else if (opt.task == TASK_LINK)
    opt.binaries = opt.files;
  else
    opt.sources = opt.files;
  return TRUE;
}

gboolean
options_want_bundle (void)
{
  return opt.output != NULL && g_str_has_suffix (opt.output, ".cclb");
}

static gboolean
is_same_file (const char *a, const char *b)
{
  GStatBuf one, other;

  return b != NULL && g_stat (a, &one) == 0 && g_stat (b, &other) == 0 && S_ISREG (one.st_mode)
         && one.st_ino != 0 && one.st_ino == other.st_ino && one.st_dev == other.st_dev;
}

gboolean
options_check_inputs (GError **err)
{
  if (opt.sources == NULL && opt.binaries == NULL && opt.headers == NULL)
    return refuse (err, "No source or binary input files have been specified.");

  for (guint i = 0; i < count (opt.files); i++)
    if ((!options_want_bundle () && is_same_file (opt.files[i], opt.output))
        || is_same_file (opt.files[i], opt.depfile) || is_same_file (opt.files[i], opt.build_log))
      return refuse (err, _ ("Cannot write '%s': it is an input"), opt.files[i]);

  if (opt.all_devices && opt.device != NULL)
    return refuse (err, _ ("Give either -d or --all-devices"));
  if (opt.depfile != NULL && opt.output == NULL)
    return refuse (err, _ ("--depfile needs an output: give -o"));
  if (!options_want_bundle ()
      && (opt.append || opt.no_source || (opt.all_devices && opt.output != NULL)))
    return refuse (err, _ ("%s needs a bundle: give -o a name that ends in .cclb"),
                   opt.append      ? "--append"
                   : opt.no_source ? "--no-source"
                                   : "--all-devices");
  return TRUE;
}

static gboolean
check_build (GError **err)
{
  if (opt.sources != NULL && opt.binaries != NULL)
    return refuse (err, "The 'build' task requires either sources or a binary, not both.");
  if (count (opt.binaries) > 1)
    return refuse (err, "The 'build' task accepts at most one binary file.");
  if (opt.headers != NULL || opt.header_names != NULL)
    return refuse (err, "Input headers can only be specified for the 'compile' task.");
  return TRUE;
}

static gboolean
check_compile (GError **err)
{
  if (opt.sources == NULL)
    return refuse (err, "The 'compile' task requires at least one source file.");
  if (opt.binaries != NULL)
    return refuse (err, "The 'compile' task does not support binaries.");
  if (opt.header_names != NULL && count (opt.header_names) != count (opt.headers))
    return refuse (err, "Number of header include names (%u) is not that of headers (%u).",
                   count (opt.header_names), count (opt.headers));
  if (options_want_bundle ())
    return refuse (err, _ ("A bundle cannot hold an object: link it first"));
  return TRUE;
}

static gboolean
check_link (GError **err)
{
  if (opt.binaries == NULL || opt.sources != NULL || opt.headers != NULL)
    return refuse (err, "The 'link' task requires at least one binary file and does not support "
                        "source files or headers.");
  if (opt.variables != NULL || opt.constants != NULL)
    return refuse (err, _ ("--variable and --constant are for building or compiling"));
  return TRUE;
}

gboolean
options_check_task (GError **err)
{
  switch (opt.task)
    {
    case TASK_BUILD:
      return check_build (err);
    case TASK_COMPILE:
      return check_compile (err);
    case TASK_LINK:
      return check_link (err);
    default:
      return refuse (err, "Unknown task: %d.", opt.task);
    }
}
