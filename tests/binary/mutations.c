/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Seeded mutations of every sample, under the fuzzers' own checks. */

#include "../fuzz/exercise.h"
#include "ccl-test.h"
#include "samples.h"

#define N_ROUNDS 2000

static void
mutate (GRand *rand, GByteArray *binary)
{
  static const guint32 edges[] = { 0, 1, 0x7f, 0x80, 0xffff, 0x10000, G_MAXINT32, G_MAXUINT32 };

  /* Half of the changes hit the headers. */
  guint at =
      g_rand_int_range (rand, 0, g_rand_boolean (rand) ? binary->len : MIN (binary->len, 256));
  guint length = g_rand_int_range (rand, 0, MIN (binary->len - at, 64));
  guint from = g_rand_int_range (rand, 0, binary->len - length);

  switch (g_rand_int_range (rand, 0, 5))
    {
    case 0:
      binary->data[at] ^= 1 << g_rand_int_range (rand, 0, 8);
      break;
    case 1:
      binary->data[at] = g_rand_int (rand);
      break;
    case 2:
      sample_patch (binary, at, edges[from % G_N_ELEMENTS (edges)], MIN (length, 4));
      break;
    case 3:
      memmove (binary->data + at, binary->data + from, length);
      break;
    default:
      g_byte_array_remove_range (binary, at, length);
      break;
    }
}

static void
test_mutations (gconstpointer data)
{
  CCLBinaryKind kind = GPOINTER_TO_INT (data);
  g_autoptr (GByteArray) sample = sample_new (kind);
  g_autoptr (GRand) rand = g_rand_new_with_seed (kind);
  guint n_read = 0;

  for (guint i = 0; i < N_ROUNDS; i++)
    {
      g_autoptr (GByteArray) binary = sample_copy (sample->data, sample->len);

      for (guint n = 1 + i % 3; n > 0; n--)
        mutate (rand, binary);
      n_read += exercise (kind, binary->data, binary->len);
    }

  /* Some mutations were accepted, and some refused. */
  g_assert_cmpuint (n_read, >, 0);
  g_assert_cmpuint (n_read, <, N_ROUNDS);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  for (CCLBinaryKind kind = CCL_BINARY_POCL; kind <= CCL_BINARY_BUNDLE; kind++)
    {
      g_autofree char *path = g_strconcat ("/mutations/", ccl_binary_kind_get_nick (kind), NULL);

      test_add_data (path, test_mutations, GINT_TO_POINTER (kind));
    }
  return g_test_run ();
}
