/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "profile/ccl-results-private.h"

#include <string.h>

#define ORDER_MASK 0x0f
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

CCLResults *
ccl_results_new (void)
{
  CCLResults *self = g_new0 (CCLResults, 1);

  self->records[CCL_RESULT_AGG] = g_array_new (FALSE, FALSE, sizeof (CCLProfAgg));
  self->records[CCL_RESULT_INFO] = g_array_new (FALSE, FALSE, sizeof (CCLProfInfo));
  self->records[CCL_RESULT_OVERLAP] = g_array_new (FALSE, FALSE, sizeof (CCLProfOverlap));
  self->names = g_string_chunk_new (4096);
  self->agg_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->starts = g_array_new (FALSE, FALSE, sizeof (CCLEdge));
  self->ends = g_array_new (FALSE, FALSE, sizeof (CCLEdge));
  return self;
}

void
ccl_results_free (CCLResults *self)
{
  for (int i = 0; i < CCL_N_RESULT_KINDS; i++)
    g_clear_pointer (&self->records[i], g_array_unref);
  g_clear_pointer (&self->starts, g_array_unref);
  g_clear_pointer (&self->ends, g_array_unref);
  g_hash_table_unref (self->agg_by_name);
  g_string_chunk_free (self->names);
  g_free (self);
}

static guint
obtain_agg (CCLResults *self, const char *name)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->agg_by_name, name));
  if (number > 0)
    return number - 1;

  GArray *aggs = self->records[CCL_RESULT_AGG];
  char *copy = g_string_chunk_insert (self->names, name);

  g_array_append_vals (aggs, &(CCLProfAgg){ .event_name = copy }, 1);
  g_hash_table_insert (self->agg_by_name, copy, GUINT_TO_POINTER (aggs->len));
  return aggs->len - 1;
}

void
ccl_results_add (CCLResults *self, const CCLProfInfo *info)
{
  guint index = obtain_agg (self, info->event_name);
  CCLProfAgg *agg = &g_array_index (self->records[CCL_RESULT_AGG], CCLProfAgg, index);
  CCLProfInfo copy = *info;

  copy.event_name = agg->event_name;
  g_array_append_val (self->records[CCL_RESULT_INFO], copy);
  if (info->t_end <= info->t_start)
    return;

  agg->absolute_time += info->t_end - info->t_start;
  self->duration += info->t_end - info->t_start;
  g_array_append_vals (self->starts, &(CCLEdge){ info->t_start, index }, 1);
  g_array_append_vals (self->ends, &(CCLEdge){ info->t_end, index }, 1);
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  return COMPARE (((const CCLEdge *) a)->time, ((const CCLEdge *) b)->time);
}

/* The events of one in-order queue come sorted. */
static void
sort_edges (GArray *edges)
{
  const CCLEdge *edge = (const CCLEdge *) (gpointer) edges->data;

  for (guint i = 1; i < edges->len; i++)
    if (edge[i].time < edge[i - 1].time)
      {
        g_array_sort (edges, compare_edges);
        return;
      }
}

void
ccl_results_finish (CCLResults *self)
{
  GArray *aggs = self->records[CCL_RESULT_AGG];

  for (guint i = 0; i < aggs->len && self->duration > 0; i++)
    {
      CCLProfAgg *agg = &g_array_index (aggs, CCLProfAgg, i);

      agg->relative_time = (double) agg->absolute_time / (double) self->duration;
    }

  sort_edges (self->starts);
  sort_edges (self->ends);
  ccl_results_find_overlaps (self);
  g_clear_pointer (&self->starts, g_array_unref);
  g_clear_pointer (&self->ends, g_array_unref);
}

const CCLProfAgg *
ccl_results_get_agg (CCLResults *self, const char *name)
{
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->agg_by_name, name));

  return number > 0 ? &g_array_index (self->records[CCL_RESULT_AGG], CCLProfAgg, number - 1) : NULL;
}

static GArray *
make_instants (GArray *infos)
{
  GArray *instants = g_array_new (FALSE, FALSE, sizeof (CCLProfInst));

  for (guint i = 0; i < infos->len; i++)
    {
      const CCLProfInfo *info = &g_array_index (infos, CCLProfInfo, i);
      const CCLProfInst pair[] = {
        { info->event_name, info->queue_name, i + 1, info->t_start, CCL_PROF_INST_TYPE_START },
        { info->event_name, info->queue_name, i + 1, info->t_end, CCL_PROF_INST_TYPE_END },
      };

      if (info->t_end > info->t_start)
        g_array_append_vals (instants, pair, G_N_ELEMENTS (pair));
    }
  return instants;
}

static int
by_time (gconstpointer a, gconstpointer b)
{
  return COMPARE (*(const cl_ulong *) a, *(const cl_ulong *) b);
}

static int
by_name (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static int
by_both_names (gconstpointer a, gconstpointer b)
{
  const CCLProfOverlap *x = a, *y = b;
  int first = strcmp (x->event1_name, y->event1_name);

  return first != 0 ? first : strcmp (x->event2_name, y->event2_name);
}

static int
by_id (gconstpointer a, gconstpointer b)
{
  const CCLProfInst *x = a, *y = b;

  return x->id != y->id ? COMPARE (x->id, y->id) : COMPARE (x->type, y->type);
}

typedef struct
{
  CCLResultKind kind;
  int key;
  GCompareFunc compare;
  gsize offset; /* of what it compares, within a record */
} SortKey;

/* clang-format off */
#define KEY(KIND, KEY, compare, Type, field)                                                       \
  { CCL_RESULT_##KIND, CCL_PROF_##KIND##_SORT_##KEY, compare, offsetof (Type, field) }

static const SortKey sort_keys[] = {
  KEY (AGG,     NAME,       by_name,       CCLProfAgg,     event_name),
  KEY (AGG,     TIME,       by_time,       CCLProfAgg,     absolute_time),
  KEY (INFO,    NAME_EVENT, by_name,       CCLProfInfo,    event_name),
  KEY (INFO,    NAME_QUEUE, by_name,       CCLProfInfo,    queue_name),
  KEY (INFO,    T_QUEUED,   by_time,       CCLProfInfo,    t_queued),
  KEY (INFO,    T_SUBMIT,   by_time,       CCLProfInfo,    t_submit),
  KEY (INFO,    T_START,    by_time,       CCLProfInfo,    t_start),
  KEY (INFO,    T_END,      by_time,       CCLProfInfo,    t_end),
  KEY (INST,    INSTANT,    by_time,       CCLProfInst,    instant),
  KEY (INST,    ID,         by_id,         CCLProfInst,    event_name),
  KEY (OVERLAP, NAME,       by_both_names, CCLProfOverlap, event1_name),
  KEY (OVERLAP, DURATION,   by_time,       CCLProfOverlap, duration),
};
/* clang-format on */

typedef struct
{
  const SortKey *key;
  gboolean descending;
} Order;

static int
compare_records (gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *order = data;
  const char *x = *(const char *const *) a + order->key->offset;
  const char *y = *(const char *const *) b + order->key->offset;

  return order->descending ? order->key->compare (y, x) : order->key->compare (x, y);
}

GPtrArray *
ccl_results_list (CCLResults *self, CCLResultKind kind, int sort)
{
  if (kind == CCL_RESULT_INST && g_once_init_enter (&self->records[kind]))
    g_once_init_leave (&self->records[kind], make_instants (self->records[CCL_RESULT_INFO]));

  GArray *records = self->records[kind];
  gsize size = g_array_get_element_size (records);
  GPtrArray *list = g_ptr_array_sized_new (records->len);
  Order order = { NULL, (sort & ORDER_MASK) != CCL_PROF_SORT_ASC };

  for (guint i = 0; i < records->len; i++)
    g_ptr_array_add (list, records->data + i * size);

  for (gsize i = 0; i < G_N_ELEMENTS (sort_keys); i++)
    if (sort_keys[i].kind == kind && sort_keys[i].key == (sort & ~ORDER_MASK))
      order.key = &sort_keys[i];

  if (order.key != NULL)
    g_ptr_array_sort_with_data (list, compare_records, &order);
  else if (list->len > 1)
    g_warning ("Sort key 0x%x does not apply to these profile records", (guint) sort);
  return list;
}
