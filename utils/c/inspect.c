/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* --inspect and --list. The description of a file is made as JSON, and the text is read off that,
 * so the two always agree. */

#include "compiler.h"

/* Copies the texts, numbers and booleans of @info. */
static void
add_scalars (JsonBuilder *json, GVariant *info)
{
  GVariantIter iter;
  const char *key;
  GVariant *value;

  g_variant_iter_init (&iter, info);
  while (g_variant_iter_loop (&iter, "{&sv}", &key, &value))
    if (!g_variant_is_container (value))
      {
        g_autofree char *name = g_strdelimit (g_strdup (key), "-", '_');

        json_builder_add_value (json_builder_set_member_name (json, name),
                                json_gvariant_serialize (value));
      }
}

/* @parameters is an array of strings, or NULL if they are unknown. */
static void
add_kernel (JsonBuilder *json, const char *kernel, GVariant *parameters)
{
  json_builder_begin_object (json);
  tool_json_set_string (json, "name", kernel);
  if (parameters != NULL)
    json_builder_add_value (json_builder_set_member_name (json, "parameters"),
                            json_gvariant_serialize (parameters));
  json_builder_end_object (json);
}

static gboolean
keep_first (CCLDevice *device, gpointer first)
{
  *(CCLDevice **) first = g_object_ref (device);
  return FALSE;
}

/* For a format that does not record parameters: loads @bytes on a device that accepts them, and
 * inspects a bundle of the result. Returns NULL if that fails. */
static GVariant *
ask_driver (GBytes *bytes)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLDevice) device = NULL;

  ccl_binary_foreach_device (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), keep_first,
                             &device, &err);
  if (device == NULL)
    return NULL;

  g_autoptr (CCLContext) ctx = ccl_context_new_from_devices (1, &device, &err);
  g_autoptr (CCLProgram) program = ccl_program_load_bytes (ctx, bytes, NULL, &err);
  g_autoptr (GBytes) bundle = ccl_program_pack_bundle (program, NULL, CCL_BUNDLE_NO_SOURCE, &err);

  return bundle != NULL
             ? ccl_binary_inspect (g_bytes_get_data (bundle, NULL), g_bytes_get_size (bundle), NULL)
             : NULL;
}

static void
add_kernels (JsonBuilder *json, GVariant *info, GBytes *bytes)
{
  g_autoptr (GVariant) signatures = g_variant_lookup_value (info, "declarations", NULL);
  g_autoptr (GVariant) more = signatures == NULL ? ask_driver (bytes) : NULL;
  g_autoptr (GVariantIter) iter = NULL;
  GVariant *parameters = NULL;
  const char *name;

  if (more != NULL)
    signatures = g_variant_lookup_value (more, "declarations", NULL);
  if (signatures != NULL)
    iter = g_variant_iter_new (signatures);
  else if (!g_variant_lookup (info, "kernels", "as", &iter))
    return;

  json_builder_begin_array (json_builder_set_member_name (json, "kernels"));
  while (signatures != NULL ? g_variant_iter_loop (iter, "{&s@*}", &name, &parameters)
                            : g_variant_iter_loop (iter, "&s", &name))
    add_kernel (json, name, parameters);
  json_builder_end_array (json);
}

/* Opens the member @name if @info has the list @key. */
static GVariantIter *
begin_list (JsonBuilder *json, const char *name, GVariant *info, const char *key)
{
  GVariantIter *iter = NULL;

  if (g_variant_lookup (info, key, "a*", &iter))
    json_builder_begin_array (json_builder_set_member_name (json, name));
  return iter;
}

static void
add_lists (JsonBuilder *json, GVariant *info)
{
  GVariantIter *iter;
  GVariant *entry;
  const char *name;
  guint64 size;
  guint32 id, width;
  gboolean constant;

  if ((iter = begin_list (json, "variables", info, "variables")) != NULL)
    {
      while (g_variant_iter_next (iter, "(&stb)", &name, &size, &constant))
        {
          tool_json_set_string (json_builder_begin_object (json), "name", name);
          tool_json_set_int (json, "size", (gint64) MIN (size, G_MAXINT64));
          tool_json_set_boolean (json, "constant", constant);
          json_builder_end_object (json);
        }
      json_builder_end_array (json);
      g_variant_iter_free (iter);
    }

  if ((iter = begin_list (json, "spec_constants", info, "spec-constants")) != NULL)
    {
      while (g_variant_iter_next (iter, "(uu)", &id, &width))
        {
          tool_json_set_int (json_builder_begin_object (json), "id", id);
          tool_json_set_int (json, "size", width);
          json_builder_end_object (json);
        }
      json_builder_end_array (json);
      g_variant_iter_free (iter);
    }

  if ((iter = begin_list (json, "entries", info, "entries")) != NULL)
    {
      while (g_variant_iter_loop (iter, "@a{sv}", &entry))
        {
          add_scalars (json_builder_begin_object (json), entry);
          json_builder_end_object (json);
        }
      json_builder_end_array (json);
      g_variant_iter_free (iter);
    }
}

/* With @bytes, each device says whether it accepts them. @devices may be NULL. */
static void
add_devices (JsonBuilder *json, const GPtrArray *devices, GBytes *bytes)
{
  json_builder_begin_array (json_builder_set_member_name (json, "devices"));
  for (guint i = 0; devices != NULL && i < devices->len; i++)
    {
      CCLDevice *device = devices->pdata[i];
      g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (device, NULL);
      g_autoptr (GError) why_not = NULL;

      tool_json_set_int (json_builder_begin_object (json), "index", i);
      tool_json_set_string (json, "name", name_of_device (device));
      tool_json_set_string (
          json, "platform",
          platform != NULL ? ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, NULL) : "");
      if (bytes != NULL)
        tool_json_set_boolean (json, "accepts",
                               ccl_device_accepts_binary (device, g_bytes_get_data (bytes, NULL),
                                                          g_bytes_get_size (bytes), &why_not));
      if (why_not != NULL)
        tool_json_set_string (json, "reason", why_not->message);
      json_builder_end_object (json);
    }
  json_builder_end_array (json);
}

static const char *
text_of (JsonObject *object, const char *name)
{
  return json_object_get_string_member_with_default (object, name, "");
}

static void
describe_kernel (GString *text, JsonObject *kernel)
{
  g_string_append (text, text_of (kernel, "name"));
  if (!json_object_has_member (kernel, "parameters"))
    return;

  JsonArray *parameters = json_object_get_array_member (kernel, "parameters");

  g_string_append (text, " (");
  for (guint i = 0; i < json_array_get_length (parameters); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "",
                            json_array_get_string_element (parameters, i));
  g_string_append_c (text, ')');
}

static void
describe_size (GString *text, JsonObject *object)
{
  gint64 size = json_object_get_int_member (object, "size");

  if (size > 0)
    g_string_append_printf (text, ", %" G_GINT64_FORMAT " bytes", size);
}

static void
describe_variable (GString *text, JsonObject *variable)
{
  g_string_append_printf (
      text, "%s %s", json_object_get_boolean_member (variable, "constant") ? "constant" : "global",
      text_of (variable, "name"));
  describe_size (text, variable);
}

static void
describe_constant (GString *text, JsonObject *constant)
{
  g_string_append_printf (text, "id %" G_GINT64_FORMAT,
                          json_object_get_int_member (constant, "id"));
  describe_size (text, constant);
}

static void
describe_entry (GString *text, JsonObject *entry)
{
  g_string_append_printf (text, "%s [%s], driver %s, %s", text_of (entry, "device_name"),
                          text_of (entry, "platform_name"), text_of (entry, "driver_version"),
                          text_of (entry, "format"));
  describe_size (text, entry);
  if (*text_of (entry, "options") != '\0')
    g_string_append_printf (text, ", with %s", text_of (entry, "options"));
}

static void
describe_device (GString *text, JsonObject *device)
{
  g_string_append_printf (text, "%" G_GINT64_FORMAT ". %s [%s]: %s%s",
                          json_object_get_int_member (device, "index"), text_of (device, "name"),
                          text_of (device, "platform"),
                          json_object_get_boolean_member (device, "accepts") ? "yes" : "no. ",
                          text_of (device, "reason"));
}

/* Control characters from a file must not reach the terminal. */
static void
print_text_row (const char *label, const char *text)
{
  g_autofree char *safe = g_strdup (text);

  for (char *p = safe; *p != '\0'; p++)
    if (g_ascii_iscntrl (*p))
      *p = ' ';
  if (*safe != '\0')
    print_row (label, "%s", safe);
}

static void
print_list (JsonObject *root, const char *name, const char *label,
            void (*describe) (GString *text, JsonObject *item))
{
  JsonArray *items =
      json_object_has_member (root, name) ? json_object_get_array_member (root, name) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; items != NULL && i < json_array_get_length (items); i++)
    {
      describe (g_string_truncate (text, 0), json_array_get_object_element (items, i));
      print_text_row (label, text->str);
    }
}

static void
print_text (JsonObject *root)
{
  print_text_row ("Format", text_of (root, "format"));
  print_text_row ("Format version", text_of (root, "version"));
  print_row ("Size", "%" G_GINT64_FORMAT " bytes", json_object_get_int_member (root, "size"));
  print_text_row ("Type", text_of (root, "type"));
  print_text_row ("Vendor", text_of (root, "vendor"));
  print_text_row ("Target", text_of (root, "target"));
  print_text_row ("Producer", text_of (root, "producer"));
  if (json_object_has_member (root, "has_sources"))
    print_text_row ("Sources",
                    json_object_get_string_member_with_default (root, "source_format", "none"));
  print_text_row ("Source options", text_of (root, "source_options"));

  print_list (root, "entries", "Binary", describe_entry);
  print_list (root, "kernels", "Kernel", describe_kernel);
  print_list (root, "variables", "Variable", describe_variable);
  if (!json_object_get_boolean_member_with_default (root, "variables_complete", TRUE))
    print_text_row ("Variable", "others, whose names the driver dropped");
  print_list (root, "spec_constants", "Specialisation constant", describe_constant);
  print_list (root, "devices", "Accepted here", describe_device);
}

gboolean
inspect_file (const char *path, GError **err)
{
  g_autoptr (GBytes) bytes = read_file (path, err);
  if (bytes == NULL)
    return FALSE;

  g_autoptr (GVariant) info =
      ccl_binary_inspect (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), err);
  if (info == NULL)
    {
      g_prefix_error (err, "%s: ", path);
      return FALSE;
    }

  /* A machine with no driver can still look inside. */
  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (NULL);
  g_autoptr (JsonBuilder) json = json_builder_new ();

  add_scalars (json_builder_begin_object (json), info);
  add_kernels (json, info, bytes);
  add_lists (json, info);
  add_devices (json, devices, bytes);

  g_autoptr (JsonNode) root = json_builder_get_root (json_builder_end_object (json));

  if (opt.json)
    tool_json_print_node (root);
  else
    print_text (json_node_get_object (root));
  return TRUE;
}

gboolean
list_devices (GError **err)
{
  if (!opt.json)
    {
      ccl_devsel_print_device_strings (err);
      return *err == NULL;
    }

  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (err);
  g_autoptr (JsonBuilder) json = json_builder_new ();

  if (devices == NULL)
    return FALSE;
  add_devices (json_builder_begin_object (json), devices, NULL);
  tool_json_print (json_builder_end_object (json));
  return TRUE;
}
