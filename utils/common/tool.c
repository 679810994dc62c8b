/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "tool.h"

#include <errno.h>
#include <locale.h>

static int write_failure_status;

static void
check_stdout (void)
{
  /* The cause of an earlier failure is no longer known. */
  const char *cause = fflush (stdout) != 0 ? g_strerror (errno) : NULL;

  if (!ferror (stdout))
    return;
  if (cause != NULL)
    g_printerr (_ ("Cannot write to standard output: %s\n"), cause);
  else
    g_printerr (_ ("Cannot write to standard output\n"));
  _Exit (write_failure_status);
}

void
tool_init (const char *name, int write_failure)
{
  setlocale (LC_ALL, "");
  setlocale (LC_NUMERIC, "C");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_prgname (name);

  /* GOption calls exit() after --help. */
  write_failure_status = write_failure;
  atexit (check_stdout);
}

void
tool_print_version (gboolean json)
{
  if (!json)
    {
      ccl_common_version_print (g_get_prgname ());
      return;
    }

  g_autoptr (JsonBuilder) builder = json_builder_new ();

  json_builder_begin_object (builder);
  tool_json_set_string (builder, "name", g_get_prgname ());
  tool_json_set_string (builder, "version", &CCL_VERSION_STRING[1]);
  tool_json_set_string (builder, "opencl", CCL_OPENCL_VERSION);
  json_builder_end_object (builder);
  tool_json_print (builder);
}

void
tool_json_add_string (JsonBuilder *builder, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (valid != NULL)
    json_builder_add_string_value (builder, valid);
  else
    json_builder_add_null_value (builder);
}

void
tool_json_set_string (JsonBuilder *builder, const char *name, const char *text)
{
  tool_json_add_string (json_builder_set_member_name (builder, name), text);
}

void
tool_json_set_int (JsonBuilder *builder, const char *name, gint64 value)
{
  json_builder_add_int_value (json_builder_set_member_name (builder, name), value);
}

void
tool_json_set_boolean (JsonBuilder *builder, const char *name, gboolean value)
{
  json_builder_add_boolean_value (json_builder_set_member_name (builder, name), value);
}

void
tool_json_print (JsonBuilder *builder)
{
  g_autoptr (JsonNode) root = json_builder_get_root (builder);

  tool_json_print_node (root);
}

void
tool_json_print_node (JsonNode *root)
{
  g_autofree char *json = json_to_string (root, TRUE);
  g_autoptr (GString) text = g_string_new (json);

  /* JSON-GLib 1.6 leaves this one control character bare. */
  g_string_replace (text, "\x1f", "\\u001f", 0);
  puts (text->str);
}
