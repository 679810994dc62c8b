/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The events to draw. Times are nanoseconds, and all text is valid UTF-8. */

#pragma once

#include "tool.h"

/* The furthest that a time may be from zero, so that differences fit too. */
#define MAX_TIME (G_MAXINT64 >> 1)

typedef struct
{
  char *text;
  double time; /* of its events in the window */
  guint count;
  guint rank; /* 0 for the name with the most time */
} Name;

typedef enum
{
  EVENT_COMMAND, /* any that is not known to be one of the next two */
  EVENT_KERNEL,
  EVENT_TRANSFER,
  EVENT_BUILD, /* this and the next are the host's */
  EVENT_WAIT,
} EventKind;

/* What a launch's sizes say of its work-groups. */
typedef enum
{
  GROUPS_FINE,
  GROUPS_OF_ONE,     /* many work-items, each in a group of its own */
  GROUPS_INDIVISIBLE /* left to the driver, with a range that no useful size divides */
} Groups;

typedef struct
{
  gint64 start, end;
  gint64 bytes; /* of a transfer, or 0 */
  Name *name;
  EventKind kind;
  Groups groups;
  const char *site; /* interned; of a launch whose groups are not fine, or NULL */
} Event;

/* The events of one queue, or of one thread of a trace. */
typedef struct
{
  char *label;
  GArray *events;
} Row;

typedef struct
{
  GHashTable *names_by_text;
  GHashTable *rows_by_key;

  /* Set by timeline_select(). */
  GPtrArray *names; /* by rank */
  GPtrArray *rows;  /* by label; none is empty, and their events are sorted by start */
  gint64 from, to;  /* the window; these and the events' times then count from the first start */
  guint n_events;
} Timeline;

Timeline *timeline_new (void);
void timeline_free (Timeline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Timeline, timeline_free)

/* These find a name or a row, and add it if it is new. A new row has its key as its label. */
Name *timeline_obtain_name (Timeline *self, const char *text);
Row *timeline_obtain_row (Timeline *self, const char *key);

/* Keeps the rows that match one of @patterns, or all if it is NULL, and the events that touch the
 * window. A negative @to is the last end. */
void timeline_select (Timeline *self, char **patterns, gint64 from, gint64 to);

/* The readers. A message starts with @path and the line. */
gboolean timeline_read_export (Timeline *self, const char *path, const char *text, GError **err);
gboolean timeline_read_trace (Timeline *self, const char *path, const char *text, GError **err);

/* Sets @err, unless it is set, and gives FALSE. */
gboolean fail_at (GError **err, const char *path, guint line, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* @title may be NULL. */
GString *timeline_draw (Timeline *self, const char *title);

/* Where the time went, and what to look at, as text. */
GString *timeline_summarize (Timeline *self);

typedef struct
{
  const char *symbol;
  double size; /* in nanoseconds */
} Unit;

/* The largest unit that @time has at least one of. */
const Unit *choose_unit (double time);

/* Three digits or so, in a unit of its own; for g_free(). */
char *format_duration (double time);
