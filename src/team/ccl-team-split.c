/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Where a team cuts a range, and how it learns to cut better. */

#include <string.h>

#include "team/ccl-team-private.h"

/* The weight of the latest launch. Less would follow a change later, more would follow noise. */
#define LEARNING_RATE 0.5

/* With fewer groups than devices, the fastest get one each. */
static size_t
count_if_among_fastest (const double *shares, guint n_parts, guint part, size_t n_groups)
{
  size_t rank = 0;

  for (guint i = 0; i < n_parts; i++)
    rank += shares[i] > shares[part] || (shares[i] == shares[part] && i < part);
  return rank < n_groups;
}

void
ccl_split_init (CCLSplit *self, const CCLRange *range, const CCLGroupLimits *limits,
                const double *shares, guint n_parts)
{
  *self = (CCLSplit){ *range, FALSE, n_parts, g_new (CCLRows, n_parts), g_new0 (double, n_parts) };

  if (range->local[0] == 0 && limits->required[0] != 0)
    memcpy (self->range.local, limits->required, sizeof limits->required);
  else if (range->local[0] == 0)
    {
      ccl_choose_local_for_team (limits, range, n_parts, self->range.local);
      self->ragged = !range->padded;
    }

  guint last = range->dims - 1;
  size_t n_rows = range->global[last], height = MAX (self->range.local[last], 1);
  size_t n_groups = n_rows / height + (n_rows % height != 0), start = 0;
  double sum = 0;

  for (guint i = 0; i < n_parts; i++)
    {
      size_t end;

      sum += shares[i];
      if (n_groups < n_parts)
        end = start + count_if_among_fastest (shares, n_parts, i, n_groups);
      else if (i + 1 == n_parts)
        end = n_groups;
      else
        {
          /* Even the slowest gets a group, or nobody would notice it getting faster. */
          end = (size_t) (sum * (double) n_groups + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
          end = CLAMP (end, start + 1, n_groups - (n_parts - 1 - i));
        }

      size_t first = MIN (start * height, n_rows);
      self->parts[i] = (CCLRows){ range->offset[last] + first, MIN (end * height, n_rows) - first };
      start = end;
    }
}

void
ccl_split_clear (CCLSplit *self)
{
  g_free (self->parts);
  g_free (self->seconds);
}

guint
ccl_split_get_ranges (const CCLSplit *self, guint part, CCLRange ranges[2])
{
  guint last = self->range.dims - 1;
  CCLRows rows = self->parts[part];
  size_t rest = self->ragged ? rows.count % self->range.local[last] : 0;

  ranges[0] = ranges[1] = self->range;
  ranges[0].offset[last] = rows.first;
  ranges[0].global[last] = rows.count - rest;
  ranges[1].offset[last] = rows.first + rows.count - rest;
  ranges[1].global[last] = rest;
  ranges[1].local[last] = 1;
  return rest > 0 ? 2 : 1;
}

static double
get_speed (const CCLSplit *self, guint part)
{
  return (double) self->parts[part].count / MAX (self->seconds[part], 1e-6);
}

void
ccl_split_learn (const CCLSplit *self, double *shares)
{
  double speed = 0, share = 0;

  /* A device that had no part keeps its share. */
  for (guint i = 0; i < self->n_parts; i++)
    if (self->parts[i].count > 0)
      {
        speed += get_speed (self, i);
        share += shares[i];
      }

  for (guint i = 0; i < self->n_parts; i++)
    if (self->parts[i].count > 0)
      shares[i] += LEARNING_RATE * (share * get_speed (self, i) / speed - shares[i]);
}
