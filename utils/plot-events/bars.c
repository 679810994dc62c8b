/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "bars.h"

#define MAX_BARS 5000
#define MAX_LEVELS 8 /* in a row; the last takes all events that fit in no other */
#define MAX_SLICES 3 /* in a group of events; the last takes the rarer names */

/* Adds the levels of @row to @levels, so that events that run at once are in different ones. */
static void
add_levels (GPtrArray *levels, const Row *row)
{
  guint first = levels->len;
  gint64 free_from[MAX_LEVELS] = { 0 };

  for (guint i = 0; i < row->events->len; i++)
    {
      Event *event = &g_array_index (row->events, Event, i);
      guint level = 0;

      while (level < MAX_LEVELS - 1 && free_from[level] > event->start)
        level++;
      free_from[level] = event->end;

      if (first + level == levels->len)
        g_ptr_array_add (levels, g_ptr_array_new ());
      g_ptr_array_add (levels->pdata[first + level], event);
    }
}

static int
compare_by_name (gconstpointer a, gconstpointer b)
{
  return (int) ((const Bar *) a)->name->rank - (int) ((const Bar *) b)->name->rank;
}

static void
absorb (Bar *bar, const Bar *other)
{
  if (bar->name != other->name)
    bar->name = NULL;
  bar->count += other->count;
  bar->time += other->time;
  bar->bytes += other->bytes;
}

/* Makes the bars from @first on into one column, sliced by name according to their time. */
static void
merge_group (GArray *bars, guint first, gint64 end)
{
  Bar *group = &g_array_index (bars, Bar, first);
  guint n_bars = bars->len - first, n_slices = 1;
  gint64 start = group->start;
  double total = 0, top = 0;

  qsort (group, n_bars, sizeof *group, compare_by_name);
  for (guint i = 1; i < n_bars; i++)
    {
      if (n_slices == MAX_SLICES || group[i].name == group[n_slices - 1].name)
        absorb (&group[n_slices - 1], &group[i]);
      else
        group[n_slices++] = group[i];
    }

  /* Add the count, so that events that took no time still get a height. */
  for (guint i = 0; i < n_slices; i++)
    total += group[i].time + group[i].count;
  for (guint i = 0; i < n_slices; i++)
    {
      group[i].start = start;
      group[i].end = end;
      group[i].top = top;
      group[i].height = (group[i].time + group[i].count) / total;
      top += group[i].height;
    }
  g_array_set_size (bars, first + n_slices);
}

/* Groups the events that overlap or together last no longer than @grain; none if that is 0. */
static void
add_bars (GArray *bars, const GPtrArray *events, guint level, double grain)
{
  for (guint i = 0; i < events->len;)
    {
      const Event *event = events->pdata[i];
      gint64 start = event->start, end = event->end;
      guint first = bars->len;

      do
        {
          Bar bar = { .level = level,
                      .start = event->start,
                      .name = event->name,
                      .count = 1,
                      .time = (double) (event->end - event->start),
                      .bytes = (double) event->bytes };

          g_array_append_val (bars, bar);
          end = MAX (end, event->end);
          event = ++i < events->len ? events->pdata[i] : NULL;
        }
      while (event != NULL && grain > 0
             && (event->start < end || (double) (event->end - start) <= grain));
      merge_group (bars, first, end);
    }
}

void
bars_init (Bars *self, const Timeline *timeline, double width)
{
  g_autoptr (GPtrArray) levels =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  self->bars = g_array_new (FALSE, FALSE, sizeof (Bar));
  self->first_levels = g_array_new (FALSE, FALSE, sizeof (guint));
  g_array_append_val (self->first_levels, levels->len);
  for (guint i = 0; i < timeline->rows->len; i++)
    {
      add_levels (levels, timeline->rows->pdata[i]);
      g_array_append_val (self->first_levels, levels->len);
    }

  double pixel = (double) (timeline->to - timeline->from) / width;
  double grain = timeline->n_events > MAX_BARS ? 2 * pixel : 0;

  do
    {
      g_array_set_size (self->bars, 0);
      for (guint level = 0; level < levels->len; level++)
        add_bars (self->bars, levels->pdata[level], level, grain);
      grain *= 2;
    }
  while (self->bars->len > MAX_BARS && grain < width * pixel);
}

void
bars_clear (Bars *self)
{
  g_array_unref (self->bars);
  g_array_unref (self->first_levels);
}
