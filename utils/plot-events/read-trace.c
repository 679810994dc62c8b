/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reads Chrome's trace event format. Each event is handled as soon as it is parsed, and its JSON
 * object is then emptied. So an error can name its line, and a long trace does not fill memory. */

#include "timeline.h"

#include <math.h>

#define MAX_DEPTH 100

/* No device has larger work-groups that are worth using, and with no more work-items than this their
 * size hardly matters. */
#define LARGEST_GROUP 1024

typedef struct
{
  Timeline *timeline;
  const char *path;
  guint event_depth; /* how many objects are around an event */
  guint depth;
  GHashTable *begun; /* from a Row to an array of the events that have not ended */
  GError *error;
} Reader;

static JsonNode *
get_value (JsonObject *object, const char *member)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, member) : NULL;

  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? node : NULL;
}

static const char *
get_text (JsonObject *object, const char *member)
{
  JsonNode *node = get_value (object, member);

  return node != NULL ? json_node_get_string (node) : NULL;
}

/* NAN if it is not a number. */
static double
get_number (JsonObject *object, const char *member)
{
  JsonNode *node = get_value (object, member);
  GType type = node != NULL ? json_node_get_value_type (node) : G_TYPE_INVALID;

  return type == G_TYPE_INT64 || type == G_TYPE_DOUBLE ? json_node_get_double (node) : NAN;
}

static gboolean
get_time (JsonObject *object, const char *member, gint64 *time)
{
  double nanoseconds = get_number (object, member) * 1000;

  if (isnan (nanoseconds) || fabs (nanoseconds) >= (double) MAX_TIME)
    return FALSE;
  *time = llround (nanoseconds);
  return TRUE;
}

static Row *
get_row (Reader *reader, JsonObject *object)
{
  g_autoptr (GString) key = g_string_new (NULL);

  for (const char *const *id = (const char *[]){ "pid", "tid", NULL }; *id != NULL; id++)
    {
      const char *text = get_text (object, *id);
      double number = get_number (object, *id);

      if (key->len > 0)
        g_string_append_c (key, '/');
      if (text != NULL)
        g_string_append (key, text);
      else
        g_string_append_printf (key, "%" G_GINT64_FORMAT,
                                fabs (number) < (double) MAX_TIME ? (gint64) number : 0);
    }
  return timeline_obtain_row (reader->timeline, key->str);
}

static GArray *
get_begun (Reader *reader, Row *row)
{
  if (!g_hash_table_contains (reader->begun, row))
    g_hash_table_insert (reader->begun, row, g_array_new (FALSE, FALSE, sizeof (Event)));
  return g_hash_table_lookup (reader->begun, row);
}

static EventKind
get_kind (JsonObject *object)
{
  static const char *const categories[] = { [EVENT_KERNEL] = "kernel",
                                            [EVENT_TRANSFER] = "memory",
                                            [EVENT_BUILD] = "build",
                                            [EVENT_WAIT] = "wait" };
  const char *category = get_text (object, "cat");

  for (EventKind kind = EVENT_KERNEL; kind <= EVENT_WAIT; kind++)
    if (g_strcmp0 (category, categories[kind]) == 0)
      return kind;
  return EVENT_COMMAND;
}

/* Reads a list of up to three sizes, and gives their product; 0 if it is anything else. */
static double
get_sizes (JsonNode *node, gint64 sizes[3])
{
  JsonArray *list =
      node != NULL && JSON_NODE_HOLDS_ARRAY (node) ? json_node_get_array (node) : NULL;
  guint dims = list != NULL ? json_array_get_length (list) : 0;
  double product = dims >= 1 && dims <= 3;

  for (guint i = 0; i < 3; i++)
    {
      JsonNode *size = i < dims ? json_array_get_element (list, i) : NULL;

      sizes[i] = size == NULL                                      ? 1
                 : json_node_get_value_type (size) == G_TYPE_INT64 ? json_node_get_int (size)
                                                                   : 0;
      product *= (double) MAX (sizes[i], 0);
    }
  return product;
}

static Groups
judge_groups (JsonObject *args)
{
  JsonNode *given = args != NULL ? json_object_get_member (args, "local") : NULL;
  gint64 global[3], local[3];

  if (given == NULL || get_sizes (json_object_get_member (args, "global"), global) <= LARGEST_GROUP)
    return GROUPS_FINE;
  if (!JSON_NODE_HOLDS_NULL (given))
    return get_sizes (given, local) == 1 ? GROUPS_OF_ONE : GROUPS_FINE;

  for (gint64 size = 2; size <= LARGEST_GROUP; size++)
    if (global[0] % size == 0 || global[1] % size == 0 || global[2] % size == 0)
      return GROUPS_FINE;
  return GROUPS_INDIVISIBLE;
}

/* Takes a whole event ('X'), or its beginning ('B') or end ('E'). Gives what is wrong, or NULL. */
static const char *
read_span (Reader *reader, JsonObject *object, JsonObject *args, char phase)
{
  Row *row = get_row (reader, object);
  const char *name = get_text (object, "name");
  double bytes = get_number (args, "bytes");
  Event event = { .bytes = bytes > 0 && bytes < (double) MAX_TIME ? (gint64) bytes : 0,
                  .kind = get_kind (object),
                  .groups = judge_groups (args) };
  gint64 time, duration = 0;

  if (!get_time (object, "ts", &time))
    return _ ("the event's 'ts' is not a time in microseconds");
  if (phase == 'X' && !get_time (object, "dur", &duration))
    return _ ("the event's 'dur' is not a time in microseconds");

  if (phase == 'E')
    {
      GArray *begun = get_begun (reader, row);

      if (begun->len == 0)
        return NULL; /* It began before the recording did. */
      event = g_array_index (begun, Event, begun->len - 1);
      g_array_set_size (begun, begun->len - 1);
    }
  else if (name == NULL)
    return _ ("the event has no 'name'");
  else
    {
      g_autofree char *valid = g_utf8_make_valid (name, -1);

      event.name = timeline_obtain_name (reader->timeline, valid);
      event.start = time;
      if (event.groups != GROUPS_FINE)
        event.site = g_intern_string (get_text (args, "site"));
    }

  event.end = MIN (time + duration, MAX_TIME);
  if (event.end < event.start)
    return _ ("the event ends before it starts");
  g_array_append_val (phase == 'B' ? get_begun (reader, row) : row->events, event);
  return NULL;
}

static const char *
read_event (Reader *reader, JsonObject *object)
{
  const char *phase = get_text (object, "ph");
  JsonNode *node = json_object_get_member (object, "args");
  JsonObject *args = node && JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;

  if (phase == NULL)
    return NULL;
  if (g_strv_contains ((const char *[]){ "X", "B", "E", NULL }, phase))
    return read_span (reader, object, args, phase[0]);

  if (g_str_equal (phase, "M") && g_strcmp0 (get_text (object, "name"), "thread_name") == 0
      && get_text (args, "name") != NULL)
    {
      Row *row = get_row (reader, object);

      g_free (row->label);
      row->label = g_utf8_make_valid (get_text (args, "name"), -1);
    }
  return NULL;
}

static void
on_object_start (JsonParser *parser G_GNUC_UNUSED, Reader *reader)
{
  reader->depth++;
}

static void
on_object_end (JsonParser *parser, JsonObject *object, Reader *reader)
{
  if (--reader->depth != reader->event_depth)
    return;

  const char *fault = read_event (reader, object);
  if (fault != NULL)
    fail_at (&reader->error, reader->path, json_parser_get_current_line (parser), "%s", fault);

  g_autoptr (GList) members = json_object_get_members (object);
  for (GList *member = members; member != NULL; member = member->next)
    json_object_remove_member (object, member->data);
}

/* Refuses text that is nested too deeply, because JSON-GLib recurses with no limit. It also refuses
 * comments and single quotes, which JSON-GLib accepts, and which could hide brackets from this
 * count. */
static gboolean
check_depth (const char *path, const char *text, GError **err)
{
  guint line = 1, depth = 0;
  gboolean quoted = FALSE;

  for (const char *p = text; *p != '\0'; p++)
    {
      if (*p == '\n')
        line++;
      else if (*p == '"')
        quoted = !quoted;
      else if (quoted)
        p += p[0] == '\\' && p[1] != '\0';
      else if (strchr ("'/#", *p) != NULL)
        return fail_at (err, path, line, _ ("'%c' is not allowed here in JSON"), *p);
      else if ((*p == '[' || *p == '{') && ++depth > MAX_DEPTH)
        return fail_at (err, path, line, _ ("values are nested more than %d deep"), MAX_DEPTH);
      else if ((*p == ']' || *p == '}') && depth > 0)
        depth--;
    }
  return TRUE;
}

gboolean
timeline_read_trace (Timeline *self, const char *path, const char *text, GError **err)
{
  if (!check_depth (path, text, err))
    return FALSE;

  g_autoptr (JsonParser) parser = json_parser_new ();
  g_autoptr (GHashTable) begun =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (GError) error = NULL;
  gboolean is_object = text[strspn (text, " \t\r\n")] == '{';
  Reader reader = { self, path, is_object ? 1 : 0, .begun = begun };

  g_signal_connect (parser, "object-start", G_CALLBACK (on_object_start), &reader);
  g_signal_connect (parser, "object-end", G_CALLBACK (on_object_end), &reader);
  if (!json_parser_load_from_data (parser, text, -1, &error))
    {
      /* Its messages start "<data>:LINE:COLUMN: ". */
      g_autoptr (GString) message = g_string_new (error->message);

      if (g_string_replace (message, "<data>", path, 1) == 0)
        g_string_printf (message, "%s: %s", path, error->message);
      if (reader.error == NULL)
        g_set_error_literal (&reader.error, error->domain, error->code, message->str);
    }
  else if (is_object)
    {
      JsonNode *events = json_object_get_member (
          json_node_get_object (json_parser_get_root (parser)), "traceEvents");

      if (events == NULL || !JSON_NODE_HOLDS_ARRAY (events))
        fail_at (&reader.error, path, 1,
                 _ ("this JSON is not a trace: it has no 'traceEvents' array"));
    }

  if (reader.error == NULL)
    return TRUE;
  g_propagate_error (err, reader.error);
  return FALSE;
}
