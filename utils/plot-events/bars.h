/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Turns events into few enough bars for a browser to draw at once. A row whose events overlap is
 * drawn as several levels, one below the other. */

#pragma once

#include "timeline.h"

/* One event, or the events of one name among several that are too close to tell apart. */
typedef struct
{
  guint level;        /* counted over all rows */
  double top, height; /* as parts of the level's height */
  gint64 start, end;

  const Name *name; /* NULL for several rare names */
  guint count;
  double time, bytes;
} Bar;

typedef struct
{
  GArray *bars;
  GArray *first_levels; /* of guint: each row's first level, then the number of levels */
} Bars;

/* @width is that of the timeline's window, in pixels. */
void bars_init (Bars *self, const Timeline *timeline, double width);
void bars_clear (Bars *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bars, bars_clear)
