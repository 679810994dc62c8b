/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "timeline.h"

#include <string.h>

/* If there are more rows, the last one shows all the rest. */
#define MAX_ROWS 200

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static void
free_name (gpointer data)
{
  Name *name = data;

  g_free (name->text);
  g_free (name);
}

static void
free_row (gpointer data)
{
  Row *row = data;

  g_free (row->label);
  g_array_unref (row->events);
  g_free (row);
}

Timeline *
timeline_new (void)
{
  Timeline *self = g_new0 (Timeline, 1);

  self->names_by_text = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_name);
  self->rows_by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_row);
  self->names = g_ptr_array_new ();
  self->rows = g_ptr_array_new ();
  return self;
}

void
timeline_free (Timeline *self)
{
  g_ptr_array_unref (self->names);
  g_ptr_array_unref (self->rows);
  g_hash_table_unref (self->names_by_text);
  g_hash_table_unref (self->rows_by_key);
  g_free (self);
}

Name *
timeline_obtain_name (Timeline *self, const char *text)
{
  Name *name = g_hash_table_lookup (self->names_by_text, text);

  if (name == NULL)
    {
      name = g_new0 (Name, 1);
      name->text = g_strdup (text);
      g_hash_table_insert (self->names_by_text, name->text, name);
    }
  return name;
}

Row *
timeline_obtain_row (Timeline *self, const char *key)
{
  Row *row = g_hash_table_lookup (self->rows_by_key, key);

  if (row == NULL)
    {
      row = g_new (Row, 1);
      *row = (Row){ g_strdup (key), g_array_new (FALSE, FALSE, sizeof (Event)) };
      g_hash_table_insert (self->rows_by_key, g_strdup (key), row);
    }
  return row;
}

gboolean
fail_at (GError **err, const char *path, guint line, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *cause = g_strdup_vprintf (format, args);
  va_end (args);

  if (*err == NULL)
    g_set_error (err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "%s:%u: error: %s", path, line, cause);
  return FALSE;
}

/* Numbers count by value: "Queue 9" comes before "Queue 10". */
static int
compare_rows (gconstpointer a, gconstpointer b)
{
  const char *x = (*(Row *const *) a)->label, *y = (*(Row *const *) b)->label;

  for (; *x == *y && *x != '\0'; x++)
    y++;

  gsize x_digits = strspn (x, "0123456789"), y_digits = strspn (y, "0123456789");
  return x_digits != y_digits ? COMPARE (x_digits, y_digits) : strcmp (x, y);
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  const Event *x = a, *y = b;

  return x->start != y->start ? COMPARE (x->start, y->start) : COMPARE (x->end, y->end);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  const Name *x = *(Name *const *) a, *y = *(Name *const *) b;

  return x->time != y->time ? COMPARE (y->time, x->time) : strcmp (x->text, y->text);
}

static gboolean
matches (char **patterns, const char *label)
{
  for (char **pattern = patterns; pattern != NULL && *pattern != NULL; pattern++)
    if (g_pattern_match_simple (*pattern, label))
      return TRUE;
  return patterns == NULL;
}

/* Moves the events of @row back by @zero, drops those outside the window and counts the rest. */
static void
crop_row (Timeline *self, Row *row, gint64 zero)
{
  guint kept = 0;

  for (guint i = 0; i < row->events->len; i++)
    {
      Event event = g_array_index (row->events, Event, i);

      event.start -= zero;
      event.end -= zero;
      if (event.end < self->from || event.start > self->to)
        continue;

      if (event.name->count++ == 0)
        g_ptr_array_add (self->names, event.name);
      event.name->time += (double) (MIN (event.end, self->to) - MAX (event.start, self->from));
      g_array_index (row->events, Event, kept++) = event;
    }
  g_array_set_size (row->events, kept);
  self->n_events += kept;
}

static void
fold_rows (GPtrArray *rows)
{
  Row *last = rows->pdata[MAX_ROWS - 1];

  for (guint i = MAX_ROWS; i < rows->len; i++)
    {
      const GArray *events = ((Row *) rows->pdata[i])->events;

      g_array_append_vals (last->events, events->data, events->len);
    }
  g_free (last->label);
  last->label = g_strdup_printf ("Other rows: %u", rows->len - MAX_ROWS + 1);
  g_ptr_array_set_size (rows, MAX_ROWS);
}

void
timeline_select (Timeline *self, char **patterns, gint64 from, gint64 to)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new ();
  gint64 first = MAX_TIME, last = -MAX_TIME;
  GHashTableIter iter;
  Row *row;

  g_hash_table_iter_init (&iter, self->rows_by_key);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &row))
    {
      if (!matches (patterns, row->label))
        continue;

      g_ptr_array_add (chosen, row);
      for (guint i = 0; i < row->events->len; i++)
        {
          first = MIN (first, g_array_index (row->events, Event, i).start);
          last = MAX (last, g_array_index (row->events, Event, i).end);
        }
    }

  self->from = from;
  self->to = to >= 0 ? to : MAX (last - first, from + 1);

  g_ptr_array_sort (chosen, compare_rows);
  for (guint i = 0; i < chosen->len; i++)
    {
      row = chosen->pdata[i];
      crop_row (self, row, first);
      if (row->events->len > 0)
        g_ptr_array_add (self->rows, row);
    }

  if (self->rows->len > MAX_ROWS)
    fold_rows (self->rows);
  for (guint i = 0; i < self->rows->len; i++)
    g_array_sort (((Row *) self->rows->pdata[i])->events, compare_events);

  g_ptr_array_sort (self->names, compare_names);
  for (guint i = 0; i < self->names->len; i++)
    ((Name *) self->names->pdata[i])->rank = i;
}

const Unit *
choose_unit (double time)
{
  static const Unit units[] = { { "s", 1e9 }, { "ms", 1e6 }, { "µs", 1e3 }, { "ns", 1 } };
  const Unit *unit = units;

  while (unit->size > 1 && time < unit->size)
    unit++;
  return unit;
}

char *
format_duration (double time)
{
  const Unit *unit = choose_unit (time);
  double value = time / unit->size;
  int decimals = unit->size == 1 || value >= 100 ? 0 : value >= 10 ? 1 : 2;

  return g_strdup_printf ("%.*f %s", decimals, value, unit->symbol);
}
