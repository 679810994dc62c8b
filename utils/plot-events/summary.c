/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A timeline as text: the time of each name, how long the devices were idle, and hints. A hint needs
 * facts that are plain in the trace, so a slow program may get none. */

#include "timeline.h"

#define MAX_NAME_CHARS 48

/* With fewer transfers or waits than this, their number is not what makes a program slow. */
#define MANY 100

/* Below this size, a transfer's time is mostly its fixed cost. */
#define SMALL_TRANSFER 4096

/* Less time than this, in nanoseconds, is not worth a hint. */
#define NOTICEABLE 1e7

/* The events of one name, or of one kind. */
typedef struct
{
  const char *name;
  guint count;
  double time;
} Total;

typedef struct
{
  const Timeline *timeline;
  GArray *on_device, *on_host; /* of Total, by the rank of a name */
  Total kinds[EVENT_WAIT + 1], small_transfers;
  GString *hints;
  GHashTable *hinted; /* the hints about launches, so that each is given once */
} Summary;

static gboolean
is_on_host (const Event *event)
{
  return event->kind >= EVENT_BUILD;
}

/* A name must not break the table, or send the terminal a command. */
static char *
make_printable (const char *text, glong max_chars)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *printable = g_string_new (NULL);
  const char *p = valid;

  for (glong n = 0; *p != '\0' && n < max_chars; n++, p = g_utf8_next_char (p))
    g_string_append_unichar (printable,
                             g_unichar_iscntrl (g_utf8_get_char (p)) ? '?' : g_utf8_get_char (p));
  return g_string_free (g_string_append (printable, *p != '\0' ? "..." : ""), FALSE);
}

static G_GNUC_PRINTF (2, 3) void hint (Summary *self, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  char *text = g_strdup_vprintf (format, args);
  va_end (args);

  if (g_hash_table_add (self->hinted, text))
    g_string_append_printf (self->hints, "- %s\n", text);
}

static void
hint_at_groups (Summary *self, const Event *event)
{
  g_autofree char *name = make_printable (event->name->text, MAX_NAME_CHARS);
  g_autofree char *site = make_printable (event->site != NULL ? event->site : "?", 200);

  hint (self,
        event->groups == GROUPS_OF_ONE
            ? _ ("'%s' (%s) runs in groups of one work-item, which leaves most of a GPU unused. "
                 "Give it a larger local size, or use CCL_RANGE_PADDED.")
            : _ ("'%s' (%s) has a global size that no local size divides, so a driver runs it in "
                 "groups of one work-item. Use CCL_RANGE_PADDED."),
        name, site);
}

static void
add_to (Total *total, double time)
{
  total->count++;
  total->time += time;
}

static void
add_event (Summary *self, const Event *event)
{
  double time =
      (double) (MIN (event->end, self->timeline->to) - MAX (event->start, self->timeline->from));
  Total *named = &g_array_index (is_on_host (event) ? self->on_host : self->on_device, Total,
                                 event->name->rank);

  named->name = event->name->text;
  add_to (named, time);
  add_to (&self->kinds[event->kind], time);
  if (event->kind == EVENT_TRANSFER && event->bytes > 0 && event->bytes < SMALL_TRANSFER)
    add_to (&self->small_transfers, time);
  if (event->groups != GROUPS_FINE)
    hint_at_groups (self, event);
}

/* In ASCII, which every terminal shows. */
static char *
format_time (double time)
{
  g_autofree char *plain = format_duration (time);
  GString *text = g_string_new (plain);

  g_string_replace (text, "µ", "u", 1);
  return g_string_free (text, FALSE);
}

/* Pads by characters, not by bytes as printf() does. */
static void
append_cell (GString *text, const char *cell, int width)
{
  g_string_append_printf (text, "%*s%s", MAX (width - (int) g_utf8_strlen (cell, -1), 1), "", cell);
}

static void
append_table (GString *text, const char *heading, const GArray *totals)
{
  double all = 0;
  guint n_lines = 0;

  for (guint i = 0; i < totals->len; i++)
    all += g_array_index (totals, Total, i).time;

  for (guint i = 0; i < totals->len; i++)
    {
      const Total *total = &g_array_index (totals, Total, i);
      if (total->count == 0)
        continue;

      g_autofree char *name = make_printable (total->name, MAX_NAME_CHARS);
      g_autofree char *time = format_time (total->time);
      g_autofree char *mean = format_time (total->time / total->count);

      if (n_lines++ == 0)
        {
          append_cell (text, _ ("Time"), 10);
          append_cell (text, _ ("Share"), 8);
          append_cell (text, _ ("Count"), 10);
          append_cell (text, _ ("Mean"), 10);
          g_string_append_printf (text, "  %s\n", heading);
        }
      append_cell (text, time, 10);
      g_string_append_printf (text, " %6.1f%% %9u", all > 0 ? 100 * total->time / all : 0,
                              total->count);
      append_cell (text, mean, 10);
      g_string_append_printf (text, "  %s\n", name);
    }
  if (n_lines > 0)
    g_string_append_c (text, '\n');
}

typedef struct
{
  gint64 start, end;
} Interval;

static int
compare_intervals (gconstpointer a, gconstpointer b)
{
  gint64 x = ((const Interval *) a)->start, y = ((const Interval *) b)->start;

  return (x > y) - (x < y);
}

/* Gives the time from the first command to the last, and in @idle the part of it when none ran. */
static double
measure_idle_time (const Timeline *timeline, double *idle)
{
  g_autoptr (GArray) intervals = g_array_new (FALSE, FALSE, sizeof (Interval));

  for (guint i = 0; i < timeline->rows->len; i++)
    {
      const GArray *events = ((Row *) timeline->rows->pdata[i])->events;

      for (const Event *event = (Event *) events->data;
           event < (Event *) events->data + events->len; event++)
        if (!is_on_host (event))
          g_array_append_vals (
              intervals,
              &(Interval){ MAX (event->start, timeline->from), MIN (event->end, timeline->to) }, 1);
    }
  g_array_sort (intervals, compare_intervals);

  gint64 first = intervals->len > 0 ? g_array_index (intervals, Interval, 0).start : 0,
         last = first;

  *idle = 0;
  for (guint i = 0; i < intervals->len; i++)
    {
      const Interval *interval = &g_array_index (intervals, Interval, i);

      *idle += (double) MAX (interval->start - last, 0);
      last = MAX (last, interval->end);
    }
  return (double) (last - first);
}

static void
hint_at_totals (Summary *self, double span, double idle)
{
  const Total *kernels = &self->kinds[EVENT_KERNEL], *transfers = &self->kinds[EVENT_TRANSFER];
  const Total *builds = &self->kinds[EVENT_BUILD], *waits = &self->kinds[EVENT_WAIT];

  if (self->small_transfers.count >= MANY)
    hint (self,
          _ ("%u transfers move less than %d bytes each, and each has a fixed cost. Move the data "
             "in fewer, larger ones."),
          self->small_transfers.count, SMALL_TRANSFER);
  if (waits->count >= MANY && waits->count >= kernels->count / 2 && idle > span / 2)
    hint (self,
          _ ("The host waits %u times for %u launches, and the device is idle after each wait. "
             "Enqueue more work before waiting."),
          waits->count, kernels->count);
  if (kernels->count > 0 && transfers->time > MAX (kernels->time, NOTICEABLE))
    hint (self, _ ("Transfers take longer than kernels. Keep the data on the device from one "
                   "kernel to the next."));
  if (span > 0 && builds->time > MAX (span, 10 * NOTICEABLE))
    hint (self, _ ("Builds take longer than all the work on the device. Load programs with "
                   "ccl_program_load(), which caches them, or ship binaries."));
}

GString *
timeline_summarize (Timeline *timeline)
{
  g_autoptr (GArray) on_device =
      g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Total)), timeline->names->len);
  g_autoptr (GArray) on_host = g_array_copy (on_device);
  g_autoptr (GString) hints = g_string_new (NULL);
  g_autoptr (GHashTable) hinted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Summary self = { timeline, on_device, on_host, .hints = hints, .hinted = hinted };
  GString *text = g_string_new (NULL);
  double idle, span = measure_idle_time (timeline, &idle);

  for (guint i = 0; i < timeline->rows->len; i++)
    {
      const GArray *events = ((Row *) timeline->rows->pdata[i])->events;

      for (guint j = 0; j < events->len; j++)
        add_event (&self, &g_array_index (events, Event, j));
    }
  hint_at_totals (&self, span, idle);

  append_table (text, _ ("On the device"), on_device);
  append_table (text, _ ("On the host"), on_host);

  g_autofree char *span_text = format_time (span);

  if (span > 0)
    g_string_append_printf (
        text, _ ("The device was idle for %.1f%% of the %s from its first command to its last.\n"),
        100 * idle / span, span_text);
  else
    g_string_append (text, _ ("No command took any time on the device.\n"));
  if (hints->len > 0)
    g_string_append_printf (text, "\n%s\n%s", _ ("Hints:"), hints->str);
  return text;
}
