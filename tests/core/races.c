/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Shows that ThreadSanitizer, as the tests set it up, still reports real races and no others. */

#include "ccl-test.h"

#include <string.h>

typedef struct
{
  GMutex *lock;
  GHashTable *table;
  int *counter, *turn;
} Racer;

/* The second thread waits for the first, but in a way that ThreadSanitizer does not count as
 * synchronization. */
static gpointer
race (gpointer data)
{
  Racer *racer = data;

  g_mutex_lock (racer->lock);
  if (racer->table != NULL)
    g_hash_table_add (racer->table, racer);
  else
    ++*racer->counter;
  g_mutex_unlock (racer->lock);
  __atomic_store_n (racer->turn, 1, __ATOMIC_RELAXED);
  return NULL;
}

static void
run (gconstpointer data)
{
  const char *kind = data;
  gboolean one_lock = strstr (kind, "one-lock") != NULL;

  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_assert_cmpint (g_test_trap_has_passed (), ==, one_lock);
      g_test_trap_assert_stderr (one_lock ? "" : "*ThreadSanitizer: data race*races.c*");
      return;
    }

  static GMutex locks[2];
  static int counter;
  int turn = 0;
  g_autoptr (GHashTable) table =
      strstr (kind, "table") != NULL ? g_hash_table_new (NULL, NULL) : NULL;
  GThread *first = g_thread_new (NULL, race, &(Racer){ &locks[0], table, &counter, &turn });

  while (__atomic_load_n (&turn, __ATOMIC_RELAXED) == 0)
    g_thread_yield ();
  race (&(Racer){ &locks[one_lock ? 0 : 1], table, &counter, &turn });
  g_thread_join (first);
}

int
main (int argc, char **argv)
{
  const char *paths[] = { "/races/field/one-lock", "/races/field/two-locks",
                          "/races/table/one-lock", "/races/table/two-locks" };

  test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    test_add_data (paths[i], run, paths[i]);
  return g_test_run ();
}
