/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reporting the result of the task, as text or JSON. */

#include "compiler.h"

#include <unistd.h>

#define ROW "* %-23s: "

typedef struct
{
  cl_kernel_work_group_info param;
  const char *label, *key;
  gboolean in_bytes;
} KernelQuery;

static const KernelQuery kernel_queries[] = {
  { CL_KERNEL_WORK_GROUP_SIZE, "Maximum workgroup size", "work_group_size", FALSE },
  { CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "Preferred multiple of workgroup size",
    "preferred_work_group_size_multiple", FALSE },
  { CL_KERNEL_COMPILE_WORK_GROUP_SIZE, "WG size in __attribute__ qualifier",
    "compile_work_group_size", FALSE },
  { CL_KERNEL_LOCAL_MEM_SIZE, "Local memory used by kernel", "local_mem_size", TRUE },
  { CL_KERNEL_PRIVATE_MEM_SIZE, "Min. private mem. used by each workitem", "private_mem_size",
    TRUE },
};

const char *
name_of_device (CCLDevice *device)
{
  return ccl_device_get_info_array (device, CL_DEVICE_NAME, char, NULL);
}

void
print_row (const char *label, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *value = g_strdup_vprintf (format, args);
  va_end (args);
  printf (ROW "%s\n", label, value);
}

void
print_error (const GError *error)
{
  g_autofree char *message = g_utf8_make_valid (error->message, -1);

  fflush (stdout);
  g_printerr (ROW "%s\n", "Error", message);
}

static gboolean
stderr_is_terminal (void)
{
  return g_log_writer_supports_color (STDERR_FILENO) && g_strcmp0 (g_getenv ("TERM"), "dumb") != 0;
}

void
print_progress (guint done, const GPtrArray *devices)
{
  if (!opt.all_devices || opt.quiet || !stderr_is_terminal ())
    return;

  fputs ("\r\033[K", stderr);
  if (done < devices->len)
    fprintf (stderr, "[%u/%u] %.60s ", done + 1, devices->len,
             name_of_device (devices->pdata[done]));
}

static gboolean
paint (const GMatchInfo *match, GString *result, gpointer unused G_GNUC_UNUSED)
{
  g_autofree char *place = g_match_info_fetch (match, 1);
  g_autofree char *severity = g_match_info_fetch (match, 2);
  int colour = *severity == 'e' ? 31 : *severity == 'w' ? 35 : 36;

  g_string_append_printf (result, "\033[1m%s\033[1;%dm%s\033[0m", place, colour, severity);
  return FALSE;
}

static void
print_log (const char *log)
{
  const char *no_colour = g_getenv ("NO_COLOR");
  g_autofree char *painted = NULL;

  if (stderr_is_terminal () && (no_colour == NULL || *no_colour == '\0'))
    {
      g_autoptr (GRegex) regex = g_regex_new ("^(|.*?:\\d+: )(error:|warning:|note:)",
                                              G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

      painted = g_regex_replace_eval (regex, log, -1, 0, 0, paint, NULL, NULL);
    }

  fflush (stdout);
  fprintf (stderr, "%s%s", painted != NULL ? painted : log,
           g_str_has_suffix (log, "\n") ? "" : "\n");
}

static const char *
status_of (const Outcome *outcome)
{
  return outcome->program != NULL ? "Success" : outcome->log != NULL ? "Error" : "Unavailable";
}

/* Gives how many of @values the driver filled: none, one or three. */
static guint
ask_kernel (CCLKernel *kernel, CCLDevice *device, const KernelQuery *query, guint64 values[3])
{
  const CCLWrapperInfo *info = ccl_kernel_get_workgroup_info (kernel, device, query->param, NULL);
  guint n = query->param == CL_KERNEL_COMPILE_WORK_GROUP_SIZE ? 3 : 1;

  if (info == NULL || info->size < n * (query->in_bytes ? sizeof (cl_ulong) : sizeof (size_t)))
    return 0;
  for (guint i = 0; i < n; i++)
    values[i] = query->in_bytes ? ((cl_ulong *) info->value)[i] : ((size_t *) info->value)[i];
  return n;
}

static gboolean
print_kernel (const Outcome *outcome, const char *name)
{
  print_row ("Kernel information", "%s", name);

  CCLKernel *kernel = ccl_program_get_kernel (outcome->program, name, NULL);
  if (kernel == NULL)
    return FALSE;

  for (const KernelQuery *query = kernel_queries;
       query < kernel_queries + G_N_ELEMENTS (kernel_queries); query++)
    {
      guint64 values[3];
      guint n = ask_kernel (kernel, outcome->device, query, values);

      if (query->param == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
          && ccl_program_get_opencl_version (outcome->program, NULL) < 110)
        continue;

      printf ("   - %-39s : %s", query->label, n == 0 ? "N/A" : n > 1 ? "(" : "");
      for (guint i = 0; i < n; i++)
        printf ("%s%" G_GUINT64_FORMAT, i > 0 ? ", " : "", values[i]);
      puts (n > 1 ? ")" : n == 1 && query->in_bytes ? " bytes" : "");
    }
  return TRUE;
}

static gboolean
print_outcome (const Outcome *outcome, gboolean saved)
{
  print_row ("Device", "%s", name_of_device (outcome->device));
  print_row ("Build status", "%s", status_of (outcome));
  if (saved)
    print_row ("Binary output file", "%s", opt.output);
  if (outcome->failure != NULL)
    print_row ("Additional information", "%s", outcome->failure);

  for (guint i = 0; outcome->program != NULL && i < count (opt.kernels); i++)
    if (!print_kernel (outcome, opt.kernels[i]))
      return FALSE;

  if (outcome->log == NULL || *outcome->log == '\0')
    print_row ("Build log", "%s", outcome->log == NULL ? "Unavailable." : "Empty.");
  else if (opt.build_log != NULL)
    print_row ("Build log", "Saved to %s.", opt.build_log);
  else
    {
      print_row ("Build log", "Printed to error output stream.");
      print_log (outcome->log);
    }
  putchar ('\n');
  return TRUE;
}

/* Some compilers have a log even when all is well. */
static void
print_diagnostics (const Outcome *outcome)
{
  gboolean matters =
      outcome->failure != NULL || (outcome->diagnostics != NULL && outcome->diagnostics->len > 0);

  if (matters && opt.build_log == NULL && outcome->log != NULL && *outcome->log != '\0')
    print_log (outcome->log);
  if (outcome->failure != NULL)
    g_printerr (ROW "%s: %s\n", "Error", name_of_device (outcome->device), outcome->failure);
}

static void
add_kernel (JsonBuilder *json, CCLKernel *kernel, CCLDevice *device, const char *name)
{
  g_auto (GStrv) parameters = ccl_kernel_list_parameters (kernel, NULL);

  json_builder_begin_object (json);
  tool_json_set_string (json, "name", name);
  json_builder_begin_array (json_builder_set_member_name (json, "parameters"));
  for (guint i = 0; i < count (parameters); i++)
    tool_json_add_string (json, parameters[i]);
  json_builder_end_array (json);

  for (gsize f = 0; f < G_N_ELEMENTS (kernel_queries); f++)
    {
      guint64 values[3];
      guint n = ask_kernel (kernel, device, &kernel_queries[f], values);

      json_builder_set_member_name (json, kernel_queries[f].key);
      if (n == 0)
        json_builder_add_null_value (json);
      if (n > 1)
        json_builder_begin_array (json);
      for (guint i = 0; i < n; i++)
        json_builder_add_int_value (json, (gint64) MIN (values[i], G_MAXINT64));
      if (n > 1)
        json_builder_end_array (json);
    }
  json_builder_end_object (json);
}

static void
add_diagnostic (gpointer item, gpointer json)
{
  static const char *const severities[] = { "note", "warning", "error" };
  const CCLDiagnostic *diagnostic = item;

  json_builder_begin_object (json);
  tool_json_set_string (json, "file", diagnostic->file);
  tool_json_set_int (json, "line", diagnostic->line);
  tool_json_set_int (json, "column", diagnostic->column);
  tool_json_set_string (json, "severity", severities[diagnostic->severity]);
  tool_json_set_string (json, "text", diagnostic->text);
  json_builder_end_object (json);
}

static void
add_outcome (JsonBuilder *json, const Outcome *outcome)
{
  json_builder_begin_object (json);
  tool_json_set_string (json, "name", name_of_device (outcome->device));
  tool_json_set_string (json, "status", status_of (outcome));
  tool_json_set_string (json, "failure", outcome->failure);
  tool_json_set_string (json, "log", outcome->log);

  json_builder_begin_array (json_builder_set_member_name (json, "diagnostics"));
  if (outcome->diagnostics != NULL)
    g_ptr_array_foreach (outcome->diagnostics, add_diagnostic, json);
  json_builder_end_array (json);

  json_builder_begin_array (json_builder_set_member_name (json, "kernels"));
  for (guint i = 0; outcome->program != NULL && i < count (opt.kernels); i++)
    {
      CCLKernel *kernel = ccl_program_get_kernel (outcome->program, opt.kernels[i], NULL);

      if (kernel != NULL)
        add_kernel (json, kernel, outcome->device, opt.kernels[i]);
    }
  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
print_json (const GPtrArray *outcomes, gboolean saved)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();

  json_builder_begin_object (json);
  tool_json_set_string (json, "output", saved ? opt.output : NULL);
  json_builder_begin_array (json_builder_set_member_name (json, "devices"));
  for (guint i = 0; i < outcomes->len; i++)
    add_outcome (json, outcomes->pdata[i]);
  json_builder_end_array (json);
  json_builder_end_object (json);
  tool_json_print (json);
}

void
print_report (const GPtrArray *outcomes, gboolean saved)
{
  if (opt.json)
    print_json (outcomes, saved);
  else if (!opt.quiet)
    putchar ('\n');

  for (guint i = 0; i < outcomes->len; i++)
    {
      if (opt.json || opt.quiet)
        print_diagnostics (outcomes->pdata[i]);
      else if (!print_outcome (outcomes->pdata[i], saved))
        return;
    }
}
