/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "devinfo.h"

/* Exit statuses. Scripts rely on them. */
enum
{
  STATUS_NO_PLATFORM = 5,
  STATUS_ERROR = 15,
};

static struct
{
  gboolean all, basic, extended, json, list, no_platf, not_found, verbose, version;
  GStrv custom;
  int platform;
  char *device, *get;
} opt = { .platform = ANY };

/* Text options are declared as file names, so that GLib passes their bytes unchanged in any
 * locale. */
static const GOptionEntry entries[] = {
  { "all", 'a', 0, G_OPTION_ARG_NONE, &opt.all, N_ ("Show every parameter"), NULL },
  { "basic", 'b', 0, G_OPTION_ARG_NONE, &opt.basic, N_ ("Show the basic parameters (the default)"),
    NULL },
  { "custom", 'c', 0, G_OPTION_ARG_FILENAME_ARRAY, &opt.custom,
    N_ ("Show the parameters whose names contain TEXT; repeatable"), N_ ("TEXT") },
  { "extended", 'x', 0, G_OPTION_ARG_NONE, &opt.extended,
    N_ ("Include the newer parameters and those of platforms; alone, show all"), NULL },
  { "get", 0, 0, G_OPTION_ARG_FILENAME, &opt.get, N_ ("Print one bare value of one device"),
    N_ ("NAME") },
  { "platform", 'p', 0, G_OPTION_ARG_INT, &opt.platform, N_ ("Show only this platform"),
    N_ ("INDEX") },
  { "device", 'd', 0, G_OPTION_ARG_FILENAME, &opt.device,
    N_ ("Show only this device: an index, cpu, gpu, or text in its name or platform"),
    N_ ("DEVICE") },
  { "no-platf", 'o', 0, G_OPTION_ARG_NONE, &opt.no_platf,
    N_ ("List devices by system index, without platforms"), NULL },
  { "notfound", 'n', 0, G_OPTION_ARG_NONE, &opt.not_found,
    N_ ("Also show the parameters that have no answer"), NULL },
  { "verbose", 'v', 0, G_OPTION_ARG_NONE, &opt.verbose, N_ ("Describe each parameter"), NULL },
  { "list", 'l', 0, G_OPTION_ARG_NONE, &opt.list, N_ ("List the known parameters"), NULL },
  { "json", 0, 0, G_OPTION_ARG_NONE, &opt.json,
    N_ ("Print JSON; the newer parameters are included"), NULL },
  { "version", 0, 0, G_OPTION_ARG_NONE, &opt.version, N_ ("Print the version"), NULL },
  G_OPTION_ENTRY_NULL,
};

/* Says what went wrong, in one line, and gives @status. */
G_GNUC_PRINTF (2, 3)
static int
report_error (int status, const char *format, ...)
{
  g_autoptr (GString) message = g_string_new (NULL);
  va_list args;

  va_start (args, format);
  g_string_vprintf (message, format, args);
  va_end (args);

  g_string_replace (message, "\n  ", " ", 0);
  g_string_replace (message, "\n", ". ", 0);

  g_autofree char *valid = g_utf8_make_valid (message->str, -1);
  g_printerr ("%s\n", valid);
  return status;
}

static gboolean
parse_options (int argc, char **argv, GError **err)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (context, _ ("Utility for querying OpenCL platforms and devices"));
  g_option_context_set_description (
      context, _ ("Examples:\n"
                  "  ccl_devinfo                        the basics of every device\n"
                  "  ccl_devinfo -x -d gpu              all that the best GPU can tell\n"
                  "  ccl_devinfo -o -c mem -c image     memory and image limits\n"
                  "  ccl_devinfo --get GLOBAL_MEM_SIZE  one number, of the default device\n"
                  "  ccl_devinfo -a --json              everything, for a program to read\n"));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  return g_option_context_parse (context, &argc, &argv, err);
}

/* The parameters that cf4ocl lacks are shown only with options that it also lacks, so that old
 * command lines print what they always did. */
static GStrv
known_names (void)
{
  if (opt.extended || opt.json)
    return ccl_devquery_list_names ();

  GStrv names = g_new0 (char *, ccl_devquery_info_map_size + 1);
  for (int i = 0; i < ccl_devquery_info_map_size; i++)
    names[i] = g_strdup (ccl_devquery_info_map[i].param_name);
  return names;
}

static GStrv
chosen_names (void)
{
  static const char *const basic[] = {
    "TYPE",
    "VENDOR",
    "OPENCL_C_VERSION",
    "MAX_COMPUTE_UNITS",
    "GLOBAL_MEM_SIZE",
    "MAX_MEM_ALLOC_SIZE",
    "LOCAL_MEM_SIZE",
    "LOCAL_MEM_TYPE",
    "MAX_WORK_GROUP_SIZE",
    NULL,
  };

  if (opt.list || opt.all || (opt.extended && opt.custom == NULL && !opt.basic))
    return known_names ();
  if (opt.custom == NULL)
    return g_strdupv ((char **) basic);

  g_auto (GStrv) known = known_names ();
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (char **text = opt.custom; *text != NULL; text++)
    {
      g_autofree char *part = ccl_devquery_get_prefix_final (*text);

      for (char **name = known; *name != NULL; name++)
        {
          g_autofree char *upper = g_ascii_strup (*name, -1);

          if (strstr (upper, part) != NULL)
            g_strv_builder_add (names, *name);
        }
    }
  return g_strv_builder_end (names);
}

/* Reads an integer as G_OPTION_ARG_INT does. */
static gboolean
parse_index (const char *text, int *index)
{
  char *end;
  gint64 value = g_ascii_strtoll (text, &end, 0);

  if (end == text || *end != '\0' || value < G_MININT || value > G_MAXINT)
    return FALSE;
  *index = value;
  return TRUE;
}

/* The caller releases @choice->device. */
static gboolean
make_choice (Choice *choice, GError **err)
{
  *choice = (Choice){ .platform = opt.no_platf ? ANY : opt.platform, .index = ANY };
  choice->flat = opt.no_platf || (opt.get != NULL && choice->platform == ANY);

  if (opt.device != NULL && !parse_index (opt.device, &choice->index))
    choice->device = ccl_device_new_matching (opt.device, err);
  else if (opt.get != NULL && choice->flat && choice->index == ANY)
    choice->device = ccl_device_new_matching (NULL, err);
  return *err == NULL;
}

/* Reports a platform or device that was asked for and does not exist. */
static void
report_absence (CCLPlatforms *platforms, const Choice *choice, GArray *items)
{
  guint n_platforms = ccl_platforms_count (platforms);

  if (choice->platform != ANY && (guint) choice->platform >= n_platforms)
    report_error (0, _ ("No platform found at index %d: the last is %u"), choice->platform,
                  n_platforms - 1);
  else if (first_device (items) != NULL)
    return;
  else if (choice->device != NULL)
    report_error (0, _ ("No device found: the one that '%s' chooses is not on platform %d"),
                  opt.device, choice->platform);
  else if (choice->index != ANY)
    report_error (0, _ ("No device found at index %d"), choice->index);
  else if (opt.get != NULL)
    report_error (0, _ ("No device found on platform %d"), choice->platform);
}

/* Whether --get asks for something that needs no device. */
static gboolean
wants_platform_value (void)
{
  g_autofree char *name = ccl_devquery_get_prefix_final (opt.get);

  return is_platform_parameter (name) && opt.device == NULL;
}

static int
print_one_value (CCLPlatforms *platforms, const Choice *choice, GArray *items)
{
  g_autofree char *name = ccl_devquery_get_prefix_final (opt.get);
  g_autoptr (GVariant) value = NULL;
  g_autoptr (GError) err = NULL;

  if (first_device (items) != NULL)
    value = ccl_device_query (first_device (items), name, &err);
  else if (wants_platform_value () && items->len > 0)
    value = ccl_platform_query (g_array_index (items, PlatformItem, 0).platform, name, &err);
  else
    {
      report_absence (platforms, choice, items);
      return STATUS_ERROR;
    }

  if (value == NULL && !opt.not_found)
    return report_error (STATUS_ERROR, "%s", err->message);
  (opt.json ? json_print_value : text_print_value) (value);
  return 0;
}

static int
show (const Report *report)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLPlatforms) platforms = ccl_platforms_new (&err);
  Choice choice;

  if (g_error_matches (err, CCL_ERROR, CCL_ERROR_DEVICE_NOT_FOUND))
    {
      g_autofree char *why = explain_no_platform ();

      return report_error (STATUS_NO_PLATFORM, "%s", why);
    }
  if (platforms == NULL || !make_choice (&choice, &err))
    return report_error (STATUS_ERROR, "%s", err->message);

  g_autoptr (CCLDevice) device = choice.device;
  g_autoptr (GArray) items = select_items (platforms, &choice, &err);

  /* Another platform's failure does not matter once the one device that was asked for is found. */
  if (first_device (items) != NULL && (opt.get != NULL || (choice.flat && choice.index != ANY)))
    g_clear_error (&err);

  if (opt.get != NULL && (err == NULL || wants_platform_value ()))
    return print_one_value (platforms, &choice, items);

  if (opt.get == NULL)
    (opt.json ? json_print_items : text_print_items) (report, items);
  if (err != NULL)
    return report_error (STATUS_ERROR, "%s", err->message);
  report_absence (platforms, &choice, items);

  /* An index that is out of range exits with 0, as in cf4ocl. */
  return device != NULL && items->len == 0 ? STATUS_ERROR : 0;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) err = NULL;

  tool_init ("ccl_devinfo", STATUS_ERROR);
  if (!parse_options (argc, argv, &err))
    return report_error (STATUS_ERROR, "%s", err->message);

  g_auto (GStrv) names = chosen_names ();
  const Report report = { names, opt.extended, opt.no_platf, opt.not_found, opt.verbose };

  if (opt.version)
    tool_print_version (opt.json);
  else if (opt.list)
    (opt.json ? json_print_names : text_print_names) (&report);
  else if (opt.get != NULL && ccl_devquery_describe (opt.get) == NULL)
    return report_error (STATUS_ERROR, _ ("Unknown parameter '%s': 'ccl_devinfo -lx' lists them"),
                         opt.get);
  else
    return show (&report);
  return 0;
}
