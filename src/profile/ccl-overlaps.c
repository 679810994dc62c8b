/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* For how long events ran at once, by name, in one sweep over their starts and ends.
 *
 * Let n(a) be the number of running events named a, and busy(a) the integral of n(a) over time. The
 * overlap of names a and b is the integral of n(a) n(b).
 *
 * While only n(b) changes, the overlap so far is n(a) busy(b) + C for some constant C. While only
 * n(a) changes, it is n(b) busy(a) + C for another C. Each pair stores its C, and corrects it only
 * when a changes after b did, or the reverse. At the end nothing is running, so C is the overlap. C
 * is unsigned and may wrap around before then.
 *
 * So many events of one name, or many short ones beside a few long ones, cost no more than events
 * that do not overlap. */

#include "profile/ccl-results-private.h"

typedef struct
{
  cl_ulong running;
  cl_ulong busy;        /* up to @changed */
  cl_ulong own_overlap; /* among its own events, up to @changed */
  cl_ulong changed;
  guint step; /* the number of the edge that last changed it, from 1 */
  GList link_all, link_running;
} Name;

typedef struct
{
  guint first, second;
  cl_ulong overlap;
} Pair;

typedef struct
{
  Name *names;
  GQueue all, running; /* of Name, the last to change first */
  GHashTable *pairs;
  guint step;
} Sweep;

static guint
hash_pair (gconstpointer key)
{
  const Pair *pair = key;

  /* Names are numbered as they appear, so this keeps successive pairs close in memory. */
  return pair->first + (pair->second - pair->first) * 2654435761U;
}

static gboolean
equal_pairs (gconstpointer a, gconstpointer b)
{
  const Pair *x = a, *y = b;

  return x->first == y->first && x->second == y->second;
}

static void
add_to_pair (Sweep *sweep, guint a, guint b, cl_ulong amount)
{
  if (amount == 0)
    return;

  Pair key = { MIN (a, b), MAX (a, b), amount };
  Pair *pair = g_hash_table_lookup (sweep->pairs, &key);

  if (pair != NULL)
    pair->overlap += amount;
  else
    g_hash_table_add (sweep->pairs, g_memdup2 (&key, sizeof key));
}

static cl_ulong
get_busy (const Name *name, cl_ulong now)
{
  return name->busy + name->running * (now - name->changed);
}

static void
pass_edge (Sweep *sweep, const CCLEdge *edge, gboolean is_start)
{
  Name *name = &sweep->names[edge->agg];
  cl_ulong busy = get_busy (name, edge->time);

  /* Correct the pairs with each name that changed since this one last did. The correction is 0 if
   * both names are idle, or if this one has never run. */
  GList *others = name->running > 0 ? sweep->all.head : busy > 0 ? sweep->running.head : NULL;

  for (GList *link = others; link != NULL; link = link->next)
    {
      const Name *other = link->data;

      if (other->step <= name->step)
        break;
      add_to_pair (sweep, edge->agg, (guint) (other - sweep->names),
                   name->running * get_busy (other, edge->time) - other->running * busy);
    }

  if (name->step > 0)
    g_queue_unlink (&sweep->all, &name->link_all);
  if (name->running > 0)
    g_queue_unlink (&sweep->running, &name->link_running);

  name->own_overlap += name->running * (name->running - 1) / 2 * (edge->time - name->changed);
  name->running = is_start ? name->running + 1 : name->running - 1;
  name->busy = busy;
  name->changed = edge->time;
  name->step = ++sweep->step;

  name->link_all.data = name->link_running.data = name;
  g_queue_push_head_link (&sweep->all, &name->link_all);
  if (name->running > 0)
    g_queue_push_head_link (&sweep->running, &name->link_running);
}

static void
add_overlap (CCLResults *self, guint first, guint second, cl_ulong duration)
{
  if (duration == 0)
    return;

  GArray *aggs = self->records[CCL_RESULT_AGG];
  CCLProfOverlap overlap = { g_array_index (aggs, CCLProfAgg, first).event_name,
                             g_array_index (aggs, CCLProfAgg, second).event_name, duration };

  g_array_append_val (self->records[CCL_RESULT_OVERLAP], overlap);
}

void
ccl_results_find_overlaps (CCLResults *self)
{
  guint n_names = self->records[CCL_RESULT_AGG]->len;
  g_autofree Name *names = g_new0 (Name, n_names);
  g_autoptr (GHashTable) pairs = g_hash_table_new_full (hash_pair, equal_pairs, g_free, NULL);
  Sweep sweep = { .names = names, .pairs = pairs };
  const CCLEdge *starts = (const CCLEdge *) (gpointer) self->starts->data;
  const CCLEdge *ends = (const CCLEdge *) (gpointer) self->ends->data;
  guint n_events = self->ends->len;
  cl_ulong now = 0;

  /* On a tie the end goes first: events that only touch do not overlap. */
  for (guint started = 0, ended = 0; ended < n_events;)
    {
      gboolean any_running = started > ended;
      gboolean is_start = started < n_events && starts[started].time < ends[ended].time;
      const CCLEdge *edge = is_start ? &starts[started++] : &ends[ended++];

      if (any_running)
        self->eff_duration += edge->time - now;
      now = edge->time;
      pass_edge (&sweep, edge, is_start);
    }

  GHashTableIter iter;
  Pair *pair;

  g_hash_table_iter_init (&iter, pairs);
  while (g_hash_table_iter_next (&iter, (gpointer *) &pair, NULL))
    add_overlap (self, pair->first, pair->second, pair->overlap);
  for (guint i = 0; i < n_names; i++)
    add_overlap (self, i, i, names[i].own_overlap);
}
