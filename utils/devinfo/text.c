/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The listing for people. Scripts match it too, so none of it is translated. */

#include "devinfo.h"

#define NO_ANSWER "N/A"

/* Takes @value. */
static char *
whole_value (GVariant *value, const char *name)
{
  g_autoptr (GVariant) owned = value;

  return value != NULL ? ccl_devquery_value_to_string (value, name) : NULL;
}

static char *
map_value (CCLDevice *device, const char *name)
{
  const CCLDevQueryMap *row = &ccl_devquery_info_map[ccl_devquery_get_index (name)];

  /* Ask by name first: if the device does not support the query, that fails without calling the
   * driver. */
  g_autoptr (GVariant) answer = ccl_device_query (device, name, NULL);
  CCLWrapperInfo *info =
      answer != NULL ? ccl_device_get_info (device, row->device_info, NULL) : NULL;
  if (info == NULL)
    return NULL;

  /* Enough for any formatter: none writes more than 8 characters for each byte, plus one line. */
  size_t size = 8 * info->size + 256;
  return row->format (info, g_malloc (size), size, row->units);
}

/* Takes @value. */
static void
print_row (const Report *report, const char *name, char *value)
{
  g_autofree char *owned = value;
  const char *shown = value != NULL ? value : NO_ANSWER;

  if (value == NULL && !report->not_found)
    return;
  if (report->verbose)
    printf ("          Parameter : %s\n"
            "        Description : %s\n"
            "              Value : %s\n\n",
            name, ccl_devquery_describe (name), shown);
  else
    printf ("        %-36s | %s\n", name, shown);
}

static const char *
text_or_none (const CCLWrapperInfo *info)
{
  return info != NULL ? info->value : NO_ANSWER;
}

static void
print_device (const Report *report, const DeviceItem *item)
{
  printf ("\n    [ Device #%u: %s ]%s\n\n", report->flat ? item->system_index : item->index,
          text_or_none (ccl_device_get_info (item->device, CL_DEVICE_NAME, NULL)),
          ccl_device_is_remote (item->device) ? " (remote)" : "");

  for (char **name = report->names; *name != NULL; name++)
    if (!is_platform_parameter (*name))
      print_row (report, *name,
                 report->extended
                     ? whole_value (ccl_device_query (item->device, *name, NULL), *name)
                     : map_value (item->device, *name));
}

static void
print_platform (const Report *report, const PlatformItem *item)
{
  CCLPlatform *platform = item->platform;
  guint n_rows = 0;

  printf ("\n* Platform #%u: %s (%s)\n               %s, %s\n", item->index,
          text_or_none (ccl_platform_get_info (platform, CL_PLATFORM_NAME, NULL)),
          text_or_none (ccl_platform_get_info (platform, CL_PLATFORM_VENDOR, NULL)),
          text_or_none (ccl_platform_get_info (platform, CL_PLATFORM_VERSION, NULL)),
          text_or_none (ccl_platform_get_info (platform, CL_PLATFORM_PROFILE, NULL)));

  for (char **name = report->names; *name != NULL; name++)
    if (is_platform_parameter (*name))
      {
        if (n_rows++ == 0)
          putchar ('\n');
        print_row (report, *name, whole_value (ccl_platform_query (platform, *name, NULL), *name));
      }

  if (item->empty)
    puts ("\n    [ No devices found ]");
}

void
text_print_items (const Report *report, GArray *items)
{
  for (guint p = 0; p < items->len; p++)
    {
      const PlatformItem *item = &g_array_index (items, PlatformItem, p);

      if (!report->flat)
        print_platform (report, item);
      for (guint d = 0; d < item->devices->len; d++)
        print_device (report, &g_array_index (item->devices, DeviceItem, d));
    }
  putchar ('\n');
}

void
text_print_names (const Report *report)
{
  puts ("\nKnown information parameters:\n");
  for (char **name = report->names; *name != NULL; name++)
    {
      printf ("\t%s\n", *name);
      if (report->verbose)
        printf ("\t\t%s\n", ccl_devquery_describe (*name));
    }
  putchar ('\n');
}

void
text_print_value (GVariant *value)
{
  g_autofree char *text = value != NULL ? ccl_devquery_value_to_string (value, NULL) : NULL;

  puts (text != NULL ? text : NO_ANSWER);
}
