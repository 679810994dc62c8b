/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Random trees of headers must give the same result through Coracle as through the driver alone.
 *
 * Each line that the preprocessor lets through is folded into a hash, so any difference in what is
 * included, how often or in what order shows. One program has many trees, since a build is slow. */

#include <glib/gstdio.h>
#include <string.h>

#include "ccl-test-run.h"
#include "source/ccl-include-private.h"

#define N_TREES 12
#define N_NAMES 6
#define N_ROUNDS 4

/* Every name is in the last folder, so that every #include finds something. */
static const char *const folders[] = { "src", "src/sub", "first", "last" };

typedef struct
{
  GRand *rand;
  guint tree;
  gboolean with_line;     /* statements use __LINE__ */
  gboolean with_computed; /* also whatever else one pasted text cannot express */
  guint n_macros;
} Generator;

static guint
pick (Generator *self, guint count)
{
  return (guint) g_rand_int_range (self->rand, 0, (gint32) count);
}

static void
add_statement (Generator *self, GString *text)
{
  g_string_append_printf (text, "h = h * 31 + %u%s;\n", pick (self, 1000),
                          self->with_line ? " + __LINE__" : "");
}

static void
add_include (Generator *self, GString *text, guint rank)
{
  static const char *const spellings[] = {
    "#include",     "#include",      "  # /* a\n b */ include", "%:include",      "?\?=include",
    "#inc\\\nlude", "#inc\\ \nlude", "/* a\n */ #include",      "#inc?\?/\nlude",
  };
  const char *directive = spellings[pick (self, G_N_ELEMENTS (spellings))];
  g_autofree char *name = g_strdup_printf ("t%u_%u.h", self->tree, rank);
  guint macro = self->n_macros++;

  switch (pick (self, self->with_computed ? 9 : 6))
    {
    case 0:
    case 1:
      g_string_append_printf (text, "%s <%s> // why\n", directive, name);
      break;
    case 2:
      g_string_append_printf (text, "%s \"../last/%s\" /* a\n b */\n", directive, name);
      break;
    case 6:
      g_string_append_printf (text, "#define N%u \"%s\"\n%s N%u\n", macro, name, directive, macro);
      break;
    case 7:
      g_string_append_printf (text, "#define N%u <%s>\n%s N%u\n", macro, name, directive, macro);
      break;
    case 8:
      g_string_append_printf (text, "%s QUOTE (%s)\n", directive, name);
      break;
    default:
      g_string_append_printf (text, "%s \"%s\"\n", directive, name);
    }
}

/* Includes lead to higher ranks, except those that a macro allows only once. */
static void
add_items (Generator *self, GString *text, guint rank, guint depth)
{
  for (guint n = 1 + pick (self, 3); n > 0; n--)
    {
      guint tree = self->tree, other = pick (self, N_NAMES), flag = pick (self, 3);
      guint macro = self->n_macros++;

      switch (pick (self, depth < 2 ? 14 : 11))
        {
        case 0:
          g_string_append_printf (text, "#undef F%u_%u\n#define F%u_%u\n", tree, flag, tree, flag);
          break;
        case 1:
          g_string_append_printf (text, "#undef %c%u_%u\n", "FG"[pick (self, 2)], tree, flag);
          break;
        case 2:
          g_string_append (text, "#if 0\nit's\n#include \"wide.h\"\n#include <absent.h>\n#endif\n");
          break;
        case 3:
          g_string_append (text, "#warning see a/*.h\n");
          if (rank + 1 < N_NAMES)
            add_include (self, text, N_NAMES - 1);
          g_string_append (text, "/* end */\n");
          break;
        case 4:
          if (self->with_computed || depth == 0)
            g_string_append_printf (text, "#line %u\n", 1 + pick (self, 500));
          break;
        case 5:
          if (rank + 1 == N_NAMES || !self->with_computed)
            break;
          g_string_append_printf (text, "#ifndef B%u\n#define B%u\n", macro, macro);
          add_include (self, text, other);
          g_string_append (text, "#endif\n");
          break;
        case 11:
        case 12:
          g_string_append_printf (text, "#ifdef F%u_%u\n", tree, flag);
          add_items (self, text, rank, depth + 1);
          g_string_append (text, "#else\n");
          add_items (self, text, rank, depth + 1);
          g_string_append (text, "#endif\n");
          break;
        case 13:
          g_string_append_printf (text, "#if __has_include (\"sub/t%u_%u.h\")\n", tree, other);
          add_items (self, text, rank, depth + 1);
          g_string_append (text, "#endif\n");
          break;
        default:
          if (rank + 1 < N_NAMES)
            add_include (self, text, rank + 1 + pick (self, N_NAMES - rank - 1));
        }
      add_statement (self, text);
    }
}

static void
write_header (Generator *self, const char *folder, guint rank)
{
  g_autoptr (GString) text = g_string_new (pick (self, 4) == 0 ? "\xEF\xBB\xBF" : "");
  g_autofree char *name = g_strdup_printf ("%s/t%u_%u.h", folder, self->tree, rank);
  guint kind = pick (self, 8);

  if (kind == 0)
    g_string_append (text, "#pragma once\n");
  else if (kind == 1)
    g_string_append (text, "_Pragma (\"once\")\n");
  else if (kind == 2)
    g_string_append_printf (text, "#ifdef F%u_0\n#pragma once\n#endif\n", self->tree);
  else if (kind == 3)
    g_string_append (text, "#ifndef M_PI_F\n#define M_PI_F 3\n");
  else if (kind <= 5)
    g_string_append_printf (text, "#ifndef G%u_%u\n#define G%u_%u\n", self->tree, rank, self->tree,
                            rank);

  add_items (self, text, rank, kind >= 3 && kind <= 5);
  if (kind >= 3 && kind <= 5)
    g_string_append (text, "#endif");
  if (pick (self, 4) == 0)
    g_string_replace (text, "\n", "\r\n", 0);
  test_write (name, text->str);
}

/* Writes a program whose kernel stores the hash of each tree, and returns its path. */
static const char *
write_program (Generator *self, guint first_tree)
{
  g_autoptr (GString) text = g_string_new ("#define QUOTE(x) #x\ntypedef uint hash;\n"
                                           "kernel void k (global uint *out) {\nhash h;\n");

  for (guint i = 0; i < N_TREES; i++)
    {
      self->tree = first_tree + i;
      for (guint rank = 0; rank < N_NAMES; rank++)
        for (gsize j = 0; j < G_N_ELEMENTS (folders); j++)
          if (j + 1 == G_N_ELEMENTS (folders) || pick (self, 2) == 0)
            write_header (self, folders[j], rank);

      g_string_append (text, "h = 1;\n");
      for (guint j = 0; j < 3; j++)
        add_include (self, text, pick (self, N_NAMES / 2));
      g_string_append_printf (
          text, "#if __has_include (\"sub/t%u_0.h\")\n#include \"sub/t%u_0.h\"\n#endif\n",
          self->tree, self->tree);
      add_statement (self, text);
      g_string_append_printf (text, "out[%u] = h;\n", i);
    }
  return test_write ("src/k.cl", g_string_append (text, "}\n")->str);
}

/* Takes @built. */
static void
run (Fixture *f, CCLProgram *built, cl_uint hashes[N_TREES])
{
  g_autoptr (CCLProgram) program = built;
  g_autoptr (CCLBuffer) out = ccl_buffer_new (f->ctx, 0, N_TREES * sizeof *hashes, NULL, &f->err);

  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), f->queue, CCL_RANGE (1), &f->err,
              out);
  ccl_buffer_read (out, f->queue, hashes, N_TREES * sizeof *hashes, &f->err);
  g_assert_no_error (f->err);
}

static void
assert_gives (Fixture *f, CCLProgram *built, const cl_uint expected[N_TREES])
{
  cl_uint hashes[N_TREES];

  run (f, built, hashes);
  for (guint i = 0; i < N_TREES; i++)
    g_assert_cmpuint (hashes[i], ==, expected[i]);
}

/* As a remote device gets it. */
static CCLProgram *
build_pasted (Fixture *f, const char *path, const char *options)
{
  g_autoptr (GBytes) bytes = ccl_source_read (path, &f->err);
  const CCLInputFile input = { (char *) path, bytes, TRUE };
  g_autoptr (CCLSourceTree) tree = ccl_source_tree_gather (
      &(CCLIncludeSearch){ .inputs = &input, .n_inputs = 1, .options = options }, &f->err);
  g_autoptr (CCLSource) source = ccl_source_tree_paste (tree, &f->err);

  g_assert_no_error (f->err);
  return test_build (f, source->text->str, "-w");
}

static void
test_random (Fixture *f)
{
  /* Coracle looks beside the source last, so the driver is told to as well. */
  g_autofree char *options = g_strdup_printf ("-w -I %s -I %s -I %s", test_driver_path ("first"),
                                              test_driver_path ("last"), test_driver_path ("src"));
  g_autofree char *whole = g_strdup_printf ("#include \"%s\"\n", test_driver_path ("src/k.cl"));
  guint n_rounds = g_test_thorough () ? 10 * N_ROUNDS : N_ROUNDS;

  /* On Windows, a bundle has no sources if a macro names a header. */
  guint bundled_round = CCL_CAN_REDIRECT_COMPUTED ? 1 : 2;

  test_write_bytes ("last/wide.h", "i\0n\0t\0", 6);
  test_path ("first/made");

  for (guint round = 0; round < n_rounds; round++)
    {
      g_autoptr (GRand) rand = g_rand_new_with_seed (round);
      Generator generator = { rand, .with_line = round % 4 != 3, .with_computed = round % 2 == 1 };
      const char *path = write_program (&generator, round * N_TREES);
      cl_uint expected[N_TREES];

      g_test_message ("Seed %u", round);
      run (f, test_build (f, whole, options), expected);

      CCLProgram *loaded = ccl_program_load (f->ctx, path, options, &f->err);
      g_autoptr (GBytes) bundle =
          round % 4 == bundled_round ? ccl_program_pack_bundle (loaded, NULL, 0, &f->err) : NULL;

      assert_gives (f, loaded, expected);
      if (bundle != NULL)
        assert_gives (f, ccl_program_load_bytes (f->ctx, bundle, "-DFROM_SOURCES", &f->err),
                      expected);
      if (!generator.with_computed)
        assert_gives (f, build_pasted (f, path, options), expected);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/include-trees/random", test_random);
  return g_test_run ();
}
