/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ccl_c as part of a build: macros, dependency files, bundles and --inspect. */

#include "c.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "ccl-test-run.h"

/* Takes @run. Checks what a JSONPath finds in its output. */
#define assert_json(run, path, expected)                                                           \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *found = query (run, path);                                                    \
    g_assert_cmpstr (found, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END

static char *
query (ToolRun *run, const char *path)
{
  g_autoptr (ToolRun) owned = run;
  g_autoptr (JsonNode) root = json_from_string (run->out, NULL);

  g_assert_nonnull (root);
  g_autoptr (JsonNode) found = json_path_query (path, root, NULL);
  return g_strdelimit (json_to_string (found, FALSE), "\"", '\'');
}

static void
test_macros (Fixture *f)
{
  test_write ("it's \"here\"/a.h", "#define A 1\n");
  test_write ("-Dir/b.h", "#define B 1\n");
  test_write ("a.cl", "#include <a.h>\n#include <b.h>\nconstant char text[] = TEXT;\n");
  test_write ("-Ib.cl", TEST_KERNEL ("A * B * ON * SUM (N, text[4] + sizeof text) EMPTY"));

  assert_builds (cc ("-d", "0", "-Iit's \"here\"", "-I", "-Dir", "-D", "TEXT=\"a  'b\\\"\"", "-DON",
                     "-DN=1000", "-DEMPTY=", "--define=UNUSED=\\", "-DSUM(x, y)=(x + y)", "a.cl",
                     "-o", "k.cclb", "--", "-Ib.cl"));
  assert_loads (f, test_path ("k.cclb"), NULL, CCL_ORIGIN_BINARY, 1000 + 'b' + 7);

  assert_ends (cc ("-d", "0", "-DS=a b", "a.cl"), 1, "Cannot build 'a.cl'", "a.cl:1:10: error");
  assert_refuses (cc ("-d", "0", "-D", "A B", "a.cl"), "'A B'");
  assert_refuses (cc ("-d", "0", "-DA=1\n#include <b.h>", "a.cl"), "one line");
}

static void
test_misuse (void)
{
  test_write ("k.cl", KERNEL ("1"));
  assert_refuses (cc ("k.cl", "-o", "./k.cl"), "is an input");
  assert_refuses (cc ("k.cl", "--depfile", "k.d"), "-o");
  assert_refuses (cc ("k.cl", "--append", "-o", "k.bin"), "--append", ".cclb");
  assert_refuses (cc ("k.cl", "--no-source"), "--no-source", ".cclb");
  assert_refuses (cc ("k.cl", "--all-devices", "-o", "k.bin"), "--all-devices", ".cclb");
  assert_refuses (cc ("k.cl", "--all-devices", "-d", "0"), "either");
  assert_refuses (cc ("k.cl", "-qt", "1", "-o", "k.cclb"), "object");
  assert_refuses (cc ("k.cl", "-q", "--variable", "a b"), "'a b'");
  assert_refuses (cc ("k.cl", "-q", "--constant", "3"), "ID=VALUE");
  assert_refuses (cc ("k.cl", "-q", "--constant", "3=4294967296"), "4 bytes");
  assert_refuses (cc ("k.cl", "-q", "--constant", "3=1.5"), "only SPIR-V");
  assert_refuses (cc ("--inspect", "k.cl"), "k.cl");
  assert_refuses (cc ("--inspect", "missing"), "missing");
  assert_file ("k.cl", KERNEL ("1"));
}

/* With no device named and no answer, as under any build system. */
static void
test_depfile (gconstpointer builder)
{
  g_autofree char *script = g_strdup_printf (
      "set -e; build() { %s >said; echo -n \"$1=$(grep -c 'Binary output' said || :) \"; }\n"
      "header='my inc/#1 $x:y.h'\n"
      "build first; build again\n"
      "until [[ $header -nt 'my k.cclb' ]]; do touch \"$header\"; done; build touched; build "
      "again\n"
      "rm \"$header\"; until [[ 'my k.cl' -nt 'my k.cclb' ]]; do tail -1 plain.cl >'my k.cl'; "
      "done\n"
      "build removed; build again",
      (const char *) builder);

  test_write ("my inc/#1 $x:y.h", "\n");
  test_write ("my k.cl", "#include \"#1 $x:y.h\"\n" KERNEL ("1"));
  test_write ("plain.cl", KERNEL ("1"));
  test_write ("Makefile", "my\\ k.cclb:\n"
                          "\t\"$$CCL_C\" -I 'my inc' 'my k.cl' -o '$@' --depfile k.d\n"
                          "-include k.d\n");
  test_write ("build.ninja", "rule cl\n"
                             "  command = \"$$CCL_C\" -I 'my inc' $in -o $out --depfile k.d\n"
                             "  depfile = k.d\n"
                             "build my$ k.cclb: cl my$ k.cl\n");
  assert_ends (shell (script), 0, "first=1 again=0 touched=1 again=0 removed=1 again=0 ");
}

static void
test_bundles (Fixture *f)
{
  guint n_devices = count_devices ();
  g_autofree char *last = g_strdup_printf ("%u", n_devices - 1);
  const char *options = n_devices > 1 ? "['','']" : "['']";

  test_write ("k.cl", KERNEL ("1"));
  assert_builds (cc ("-d", "0", "k.cl", "--append", "-o", "k.cclb"));
  assert_json (cc ("--inspect", "k.cclb", "--json"), "$.has_sources", "[true]");
  assert_builds (cc ("-d", last, "k.cl", "--append", "--no-source", "-o", "k.cclb"));
  assert_json (cc ("--inspect", "k.cclb", "--json"), "$.entries[*].options", options);
  assert_ends (cc ("--inspect", "k.cclb"), 0, ": bundle\n", "* Sources                : none\n",
               ": k (global int* out, uint n)\n", "]: yes\n");
  assert_loads (f, test_path ("k.cclb"), NULL, CCL_ORIGIN_BINARY, 1);

  assert_builds (cc ("--all-devices", "k.cl", "-o", "all.cclb"));
  assert_json (cc ("--inspect", "all.cclb", "--json"), "$.entries[*].options", options);
  assert_builds (cc ("-d", last, "-b", "all.cclb"));

  test_write ("other.cl", KERNEL ("2"));
  test_write ("bad.cl", KERNEL ("undefined_name"));
  test_write ("old.cclb", "old");
  assert_ends (
      shell ("cp k.cclb copy; \"$CCL_C\" -d 0 other.cl --append -o k.cclb || cmp k.cclb copy"), 0,
      "other sources");
  assert_refuses (cc ("-d", "0", "k.cl", "--append", "-o", "old.cclb"), "old.cclb");
  assert_refuses (cc ("-d", "0", "k.cl", "-o", "old.cclb", "--depfile", "no/k.d"), "no/k.d");
  assert_ends (cc ("--all-devices", "bad.cl", "-o", "old.cclb", "--depfile", "k.d"), 1,
               ": Error\n");
  assert_file ("old.cclb", "old");
  assert_file ("k.d", NULL);
}

static void
test_json (void)
{
  test_write ("k.cl", KERNEL ("1"));
  test_write ("bad.cl", KERNEL ("undefined_name"));

  assert_json (cc ("-d", "0", "k.cl", "-k", "k", "--json", "-o", "k.bin"), "$.output", "['k.bin']");
  assert_json (cc ("k.cl", "-k", "k", "--json"), "$..parameters", "[['global int* out','uint n']]");
  assert_json (cc ("k.cl", "-k", "k", "--json"), "$..compile_work_group_size", "[[0,0,0]]");
  assert_json (cc ("bad.cl", "--json"), "$.devices[0].diagnostics[0]",
               "[{'file':'bad.cl','line':1,'column':50,'severity':'error',"
               "'text':'use of undeclared identifier 'undefined_name''}]");
  assert_json (cc ("--inspect", "k.bin", "--json"), "$.kernels[*].name", "['k']");
  assert_json (cc ("--inspect", "k.bin", "--json"), "$.devices[0].accepts", "[true]");
  assert_json (cc ("-l", "--json"), "$.devices[0].index", "[0]");

  g_autoptr (ToolRun) quiet = cc ("-q", "k.cl");
  g_assert_cmpstr (quiet->out, ==, "");
  assert_refuses (cc ("-q", "bad.cl"), "bad.cl:1:50: error: ");
}

static void
test_inspect_gpus (void)
{
  const char *amd = g_test_get_filename (G_TEST_DIST, "binary", "data", "gfx1030.hsaco", NULL);
  const char *intel = g_test_get_filename (G_TEST_DIST, "binary", "data", "tgllp.zebin", NULL);

  assert_ends (cc ("--inspect", amd), 0, ": AMD\n", ": gfx1030\n", ": add\n", ": null\n");
  assert_json (cc ("--inspect", intel, "--json"), "$.vendor", "['Intel']");
  assert_json (cc ("--inspect", intel, "--json"), "$.target", "['Tiger Lake']");
  assert_json (cc ("--inspect", intel, "--json"), "$.kernels[*].name", "['add','null']");
}

static void
test_spirv (Fixture *f)
{
  const char *module = g_test_get_filename (G_TEST_DIST, "program", "data", "module.spv", NULL);
  const char *no_driver[] = { "OCL_ICD_VENDORS=/nonexistent/", NULL };

  assert_ends (cc_with (NULL, no_driver, "--inspect", module), 0, ": spirv\n", "64-bit",
               ": k (global i32*, i32)\n", ": global counter, 4 bytes\n", ": id 3, 4 bytes\n");
  assert_json (cc ("--inspect", module, "--json"), "$.variables",
               "[[{'name':'counter','size':4,'constant':false}]]");

  if (!test_accepts_file (f, module))
    {
      assert_ends (cc ("--inspect", module), 0, "]: no. ");
      assert_refuses (cc ("-d", "0", module), "SPIR-V");
      return;
    }

  assert_builds (cc ("-d", "0", module, "--variable", "counter", "-o", "k.cclb"));
  assert_loads (f, test_path ("k.cclb"), NULL, CCL_ORIGIN_BINARY, 108);

  assert_builds (cc ("-d", "0", "-b", module, "--constant", "3=-20", "-o", "k.cclb"));
  assert_loads (f, test_path ("k.cclb"), NULL, CCL_ORIGIN_BINARY, -12);
}

static void
test_terminal (void)
{
  int terminal = posix_openpt (O_RDWR | O_NOCTTY);
  g_autoptr (GString) shown = g_string_new (NULL);

  g_assert_cmpint (grantpt (terminal) | unlockpt (terminal), ==, 0);
  test_write ("k.cl", KERNEL ("undefined_name"));

  g_autofree char *script =
      g_strdup_printf ("exec 2>%s; export TERM=xterm NO_COLOR=\n"
                       "\"$CCL_C\" --all-devices k.cl; NO_COLOR=1 \"$CCL_C\" -q k.cl",
                       ptsname (terminal));
  assert_ends (shell (script), 1, ": Error\n");
  for (char c; read (terminal, &c, 1) == 1;)
    g_string_append_c (shown, c);
  close (terminal);

  assert_contains (shown->str, "\r\033[K[1/");
  assert_contains (shown->str, "\033[1mk.cl:1:50: \033[1;31merror:\033[0m use of");
  assert_contains (shown->str, "k.cl:1:50: error: use of");
}

static void
test_lost_output (void)
{
  const char *path = test_write ("k.cl", KERNEL ("1"));

  for (ToolOutput output = TOOL_OUTPUT_FULL_DISK; output <= TOOL_OUTPUT_CLOSED_PIPE; output++)
    {
      const ToolSetup setup = { .output = output };

      assert_ends (tool_run_with (&setup, "ccl_c", "-d", "0", path), 1, "standard output");
      assert_ends (tool_run_with (&setup, "ccl_c", "--help"), 1, "standard output");
    }

  assert_ends (shell ("ln -s /dev/full full.cclb; \"$CCL_C\" -q k.cl -o full.cclb"), 1, "No space");
  assert_refuses (cc ("-q", "k.cl", "-o", "/dev/full"), "/dev/full");
}

static void
test_completion (void)
{
  g_autofree char *file =
      g_shell_quote (g_test_get_filename (G_TEST_DIST, "..", "utils", "c", "ccl_c.bash", NULL));
  g_autofree char *script =
      g_strdup_printf (". %s; try() { _ccl_c \"$CCL_C\" \"$@\"; echo -n \"${COMPREPLY[*]}|\"; }\n"
                       "try --dep x; try c -d; try m x; try my -I",
                       file);

  test_write ("my inc/a.h", "");
  assert_ends (shell (script), 0, "--depfile|cpu|my inc|my inc|");
}

static void
test_existing_output (void)
{
  test_write ("k.cl", KERNEL ("1"));
  assert_ends (
      shell ("echo old >log; { echo before; $CCL_C -q -d 0 --depfile /dev/stdout -o k.bin k.cl;"
             " echo after; } >>log"),
      0, "");
  assert_file ("log", "old\nbefore\nk.bin: \\\n k.cl\nafter\n");
  assert_ends (shell ("{ echo before; $CCL_C -q -d 0 -o /dev/stdout k.cl; echo after; } >log;"
                      " test $(wc -c <log) -gt 99 && head -c6 log; tail -c6 log"),
               0, "beforeafter");

  /* The superuser may write any file. */
  g_chmod (test_write ("k.cclb", "precious"), 0444);
  if (g_access (test_path ("k.cclb"), W_OK) == 0)
    return;
  assert_refuses (cc ("-d", "0", "k.cl", "-o", "k.cclb"), "Cannot write 'k.cclb'");
  assert_file ("k.cclb", "precious");
}

static void
test_append_unchecked (Fixture *f)
{
  static const char warning[] = "cannot check that the other binaries in 'k.cclb'";

  test_write ("k.cl", KERNEL ("1"));
  assert_builds (cc ("-d", "0", "k.cl", "-o", "k.bin"));

  assert_builds (cc ("-d", "0", "k.cl", "--no-source", "-o", "known.cclb"));

  g_autoptr (ToolRun) known = cc ("-d", "0", "known.cclb", "--append", "-o", "known.cclb");
  g_assert_cmpint (known->status, ==, 0);
  g_assert_null (strstr (known->err, warning));

  g_autoptr (ToolRun) first = cc ("-d", "0", "-b", "k.bin", "--append", "-o", "k.cclb");
  g_assert_cmpint (first->status, ==, 0);
  g_assert_null (strstr (first->err, warning));
  assert_ends (cc ("-d", "0", "-b", "k.bin", "--append", "-o", "k.cclb"), 0, warning);

  if (test_skip_unless (!test_driver_is (f, "rusticl"), "linking of saved objects"))
    return;
  assert_builds (cc ("-d", "0", "-t", "1", "k.cl", "-o", "k.o"));
  assert_builds (cc ("-d", "0", "-t", "2", "k.o", "-o", "k.cclb"));
  assert_ends (cc ("-d", "0", "-t", "2", "k.o", "--append", "-o", "k.cclb"), 0, warning);
  assert_builds (cc ("-d", "0", "-t", "2", "k.o", "-o", "linked.cclb"));
  assert_ends (cc ("-d", "0", "linked.cclb", "--append", "-o", "k.cclb"), 0, warning);
}

/* Each process adds the binary of another device. */
static void
test_append_at_once (Fixture *f)
{
  if (test_skip_unless (test_driver_is (f, "Portable") && count_devices () == 2,
                        "two kinds of device"))
    return;

  test_write ("k.cl", KERNEL ("N"));
  for (int i = 0; i < 3; i++)
    assert_ends (
        shell (
            "rm -f k.cclb; for d in 0 1; do $CCL_C -q -d $d -DN=4 k.cl --append -o k.cclb & done;"
            " wait; echo entries=$($CCL_C --inspect k.cclb | grep -c '^. Binary')"),
        0, "entries=2");
  assert_refuses (cc ("-d", "0", "-DN=8", "k.cl", "--append", "-o", "k.cclb"),
                  "'-DN=4', not '-DN=8'");
}

static void
test_oversized (void)
{
  test_write ("k.cl", "#include \"big.cl\"\n");
  assert_ends (
      shell ("yes // | head -c 20000 >big.cl; truncate -s 900M big.cl; $CCL_C -d 0 big.cl"), 1,
      "big.cl", "256 MiB");
  assert_refuses (cc ("-d", "0", "-DA=a b", "big.cl"), "256 MiB");
  assert_refuses (cc ("-d", "0", "k.cl"), "big.cl", "256 MiB");
  assert_ends (shell ("yes // | $CCL_C -d 0 /dev/stdin"), 1, "256 MiB");
}

static void
test_uncreatable (Fixture *f)
{
  if (test_skip_unless (test_driver_is (f, "Oclgrind"),
                        "a kernel that builds but cannot be created"))
    return;

  const char *path = test_write (
      "k.cl", "kernel void k (global int *o, int n) { __builtin_assume (n % 4 == 0); *o = n; }");
  const char *cached[] = { "CCL_CACHE=1", NULL };

  assert_builds (cc_with (NULL, cached, "-d", "0", "k.cl"));
  assert_ends (cc_with (NULL, cached, "-d", "0", "k.cl", "-k", "k"), 1, "kernel 'k'",
               "cannot run it");
  assert_refuses (cc ("-d", "0", "k.cl", "-o", "k.cclb"), "kernel 'k'", "cannot run it");

  g_autoptr (CCLProgram) program = ccl_program_load (f->ctx, path, NULL, &f->err);
  g_assert_null (ccl_program_create_kernels (program, &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_KERNEL_DEFINITION, "kernel 'k'");
  g_assert_null (ccl_program_get_kernel (program, "k", &f->err));
  assert_fails (&f->err, CCL_OCL_ERROR, CL_INVALID_KERNEL_DEFINITION, "kernel 'k'");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/c/macros", test_macros);
  test_add_bare ("/c/misuse", test_misuse);
  test_add_data ("/c/depfile/make", test_depfile, "make");
  test_add_data ("/c/depfile/ninja", test_depfile, "ninja");
  test_add ("/c/bundles", test_bundles);
  test_add_bare ("/c/json", test_json);
  test_add_bare ("/c/inspect-gpus", test_inspect_gpus);
  test_add ("/c/spirv", test_spirv);
  test_add_bare ("/c/terminal", test_terminal);
  test_add_bare ("/c/lost-output", test_lost_output);
  test_add_bare ("/c/existing-output", test_existing_output);
  test_add ("/c/append-at-once", test_append_at_once);
  test_add ("/c/append-unchecked", test_append_unchecked);
  test_add_bare ("/c/oversized", test_oversized);
  test_add ("/c/uncreatable", test_uncreatable);
  test_add_bare ("/c/completion", test_completion);
  return g_test_run ();
}
