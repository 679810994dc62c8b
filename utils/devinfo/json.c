/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "devinfo.h"

static JsonNode *
value_to_node (GVariant *value)
{
  if (value == NULL)
    return json_node_new (JSON_NODE_NULL);

  /* JSON-GLib's integers are signed, so a number above G_MAXINT64 would come out negative. */
  if (g_variant_is_of_type (value, G_VARIANT_TYPE_UINT64)
      && g_variant_get_uint64 (value) > G_MAXINT64)
    {
      g_autofree char *digits = ccl_devquery_value_to_string (value, NULL);

      return json_node_init_string (json_node_alloc (), digits);
    }
  if (g_variant_is_of_type (value, G_VARIANT_TYPE ("at")))
    {
      g_autoptr (JsonArray) array = json_array_new ();

      for (gsize i = 0; i < g_variant_n_children (value); i++)
        {
          g_autoptr (GVariant) child = g_variant_get_child_value (value, i);

          json_array_add_element (array, value_to_node (child));
        }
      return json_node_init_array (json_node_alloc (), array);
    }
  return json_gvariant_serialize (value);
}

/* Takes @value. With no answer, the member is null if it is @required, and else left out. */
static void
set_value (JsonBuilder *json, const char *member, GVariant *value, gboolean required)
{
  g_autoptr (GVariant) owned = value;

  if (value != NULL || required)
    json_builder_add_value (json_builder_set_member_name (json, member), value_to_node (value));
}

static void
begin_object (JsonBuilder *json, const char *member)
{
  json_builder_begin_object (json_builder_set_member_name (json, member));
}

static void
begin_array (JsonBuilder *json, const char *member)
{
  json_builder_begin_array (json_builder_set_member_name (json, member));
}

static void
add_devices (JsonBuilder *json, const Report *report, const PlatformItem *platform)
{
  for (guint d = 0; d < platform->devices->len; d++)
    {
      const DeviceItem *item = &g_array_index (platform->devices, DeviceItem, d);

      json_builder_begin_object (json);
      tool_json_set_int (json, "index", item->index);
      tool_json_set_int (json, "system_index", item->system_index);
      tool_json_set_int (json, "platform_index", platform->index);
      set_value (json, "name", ccl_device_query (item->device, "NAME", NULL), TRUE);
      tool_json_set_boolean (json, "remote", ccl_device_is_remote (item->device));

      begin_object (json, "parameters");
      for (char **name = report->names; *name != NULL; name++)
        if (!is_platform_parameter (*name))
          set_value (json, *name, ccl_device_query (item->device, *name, NULL), report->not_found);
      json_builder_end_object (json);
      json_builder_end_object (json);
    }
}

static void
add_platform (JsonBuilder *json, const Report *report, const PlatformItem *item)
{
  static const char *const heading[] = { "name", "vendor", "version", "profile" };

  json_builder_begin_object (json);
  tool_json_set_int (json, "index", item->index);
  for (size_t i = 0; i < G_N_ELEMENTS (heading); i++)
    {
      g_autofree char *name = g_strconcat ("PLATFORM_", heading[i], NULL);

      set_value (json, heading[i], ccl_platform_query (item->platform, name, NULL), TRUE);
    }

  begin_object (json, "parameters");
  for (char **name = report->names; *name != NULL; name++)
    if (is_platform_parameter (*name))
      set_value (json, *name, ccl_platform_query (item->platform, *name, NULL), report->not_found);
  json_builder_end_object (json);

  begin_array (json, "devices");
  add_devices (json, report, item);
  json_builder_end_array (json);
  json_builder_end_object (json);
}

/* Ends the array and the document that a listing began, and prints it. */
static void
finish (JsonBuilder *json, const Report *report)
{
  json_builder_end_array (json);
  if (report->verbose)
    {
      begin_object (json, "descriptions");
      for (char **name = report->names; *name != NULL; name++)
        tool_json_set_string (json, *name, ccl_devquery_describe (*name));
      json_builder_end_object (json);
    }
  json_builder_end_object (json);
  tool_json_print (json);
}

void
json_print_items (const Report *report, GArray *items)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();

  begin_array (json_builder_begin_object (json), report->flat ? "devices" : "platforms");
  for (guint p = 0; p < items->len; p++)
    (report->flat ? add_devices : add_platform) (json, report,
                                                 &g_array_index (items, PlatformItem, p));
  finish (json, report);
}

void
json_print_names (const Report *report)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();

  begin_array (json_builder_begin_object (json), "names");
  for (char **name = report->names; *name != NULL; name++)
    tool_json_add_string (json, *name);
  finish (json, report);
}

void
json_print_value (GVariant *value)
{
  g_autoptr (JsonNode) node = value_to_node (value);

  tool_json_print_node (node);
}
