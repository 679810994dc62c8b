/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ccl_c, as scripts written for cf4ocl use it. */

#include "c.h"

static void
test_about (void)
{
  g_auto (GStrv) lines = ccl_devsel_get_device_strings (NULL);
  g_autofree char *joined = g_strjoinv ("\n", lines);
  g_autoptr (ToolRun) run = cc ("-l", "ignored");

  g_assert_cmpstr (g_strchomp (run->out), ==, joined);
  assert_ends (cc ("-?"), 0, "ccl_c", "Static kernel compiler and analyzer", "-h, --help",
               "Examples");
  assert_ends (cc ("--version"), 0, "ccl_c v", "OpenCL " CCL_OPENCL_VERSION "\n");
}

static void
test_refusals (void)
{
  assert_refuses (cc ("-d", "99", "-t", "9"),
                  "No source or binary input files have been specified");
  assert_refuses (cc ("-d", "99", "-t", "9", "-s", "a"), "No device found");
  assert_refuses (cc ("-d", "0", "-t", "9", "-s", "a"), "Unknown task");
  assert_refuses (cc ("-d", "0", "-s", "a", "-b", "b"), "The 'build' task requires either");
  assert_refuses (cc ("-d", "0", "-b", "a", "-b", "b"), "at most one binary file");
  assert_refuses (cc ("-d", "0", "-i", "h"), "Input headers can only be specified");
  assert_refuses (cc ("-d", "0", "-s", "a", "-n", "h"), "Input headers can only be specified");
  assert_refuses (cc ("-d", "0", "-t", "1", "-b", "b"),
                  "The 'compile' task requires at least one source file");
  assert_refuses (cc ("-d", "0", "-t", "1", "-b", "b", "-s", "a"),
                  "The 'compile' task does not support binaries");
  assert_refuses (cc ("-d", "0", "-t", "1", "-s", "a", "-i", "g", "-i", "h", "-n", "n"),
                  "Number of header include names");
  assert_refuses (cc ("-d", "0", "-t", "2", "-b", "b", "-s", "a"),
                  "The 'link' task requires at least one binary file",
                  "does not support source files");
  assert_refuses (cc ("-d0", "-s", "a"), "option");
  assert_refuses (cc ("-t", "1x"), "1x");
  assert_refuses (cc ("-d", "0", "-s", "missing.cl"), "missing.cl");

  test_write ("k.cl", KERNEL ("1"));
  assert_refuses (cc ("-d", "0", "-b", "k.cl"), "Invalid binary");
  assert_ends (cc ("-d", "0", "-s", "k.cl", "-0", "-nonsense"), 1, "Error", "'-nonsense'");
}

static void
test_report (Fixture *f)
{
  g_autofree char *name = g_regex_escape_string (
      ccl_device_get_info_array (f->device, CL_DEVICE_NAME, char, &f->err), -1);
  g_autofree char *pattern =
      g_strconcat ("\\A\n\\* Device {17}: ", name,
                   "\n\\* Build status {11}: Success\n"
                   "\\* Binary output file {5}: k.bin\n"
                   "\\* Kernel information {5}: k\n"
                   "   - Maximum workgroup size {18}: [1-9]\\d*\n"
                   "   - Preferred multiple of workgroup size {4}: [1-9]\\d*\n"
                   "   - WG size in __attribute__ qualifier {6}: \\(2, 1, 1\\)\n"
                   "   - Local memory used by kernel {13}: \\d+ bytes\n"
                   "   - Min. private mem. used by each workitem : \\d+ bytes\n"
                   "\\* Build log {14}: (Empty|Printed to error output stream)\\.\n\n\\z",
                   NULL);

  test_write ("one.h", "#define ONE 1\n");
  test_write ("src/a.cl", "#include <one.h>\n__attribute__ ((reqd_work_group_size (2, 1, 1)))\n");
  test_write ("src/b.cl", KERNEL ("ONE"));

  g_autoptr (ToolRun) run = cc ("-d", "0", "--src=src/a.cl", "-s", "src/b.cl", "ignored", "-0",
                                "-I.", "-o", "first", "-o", "k.bin", "-k", "k");
  g_assert_cmpint (run->status, ==, 0);
  g_test_message ("%s", run->out);
  g_assert_true (g_regex_match_simple (pattern, run->out, 0, 0));

  test_write ("old.bin", "old");
  assert_builds (cc ("-d", "0", "-b", "k.bin"));
  assert_refuses (cc ("-d", "0", "-b", "k.bin", "-k", "other", "-o", "old.bin"),
                  "Success\n* Kernel information     : other\n* Error");
  assert_file ("old.bin", "old");
  assert_refuses (cc ("-d", "0", "-b", "k.bin", "-o", "no/k.bin"), "no/k.bin");
}

static void
test_failure (void)
{
  test_write ("a.cl", "\n\n\n");
  test_write ("my dír/b.cl", "\n" KERNEL ("undefined_name"));
  test_write ("k.bin", "old");

  g_autoptr (ToolRun) run =
      cc ("-d", "0", "-s", "a.cl", "-s", "my dír/b.cl", "-o", "k.bin", "-k", "k");
  g_assert_cmpint (run->status, ==, 1);
  assert_contains (run->out, "* Build status           : Error\n* Additional information : ");
  assert_contains (run->out, "(OpenCL error -11: Build program failure).\n"
                             "* Build log              : Printed to error output stream.\n\n");
  assert_contains (run->err,
                   "my dír/b.cl:2:50: error: use of undeclared identifier 'undefined_name'");
  assert_file ("k.bin", "old");

  assert_ends (cc ("-d", "0", "-s", "my dír/b.cl", "-u", "k.log"), 1, ": Saved to k.log.\n");
  assert_ends (shell ("cat k.log"), 0, "b.cl:2:50: error: ");
}

static void
test_headers (void)
{
  test_write ("src/near.h", "#define NEAR 1\n");
  test_write ("src/k.cl", "#include \"near.h\"\n#include \"lib/far.h\"\n" KERNEL ("NEAR + FAR"));
  test_write ("src/macro.cl", "#define NAME \"given.h\"\n#include NAME\n" KERNEL ("FAR"));
  test_write ("lib/far.h", "#define FAR 2\n");
  test_write ("my dír/bad.h", "\n#error undefined_name\n");

  assert_builds (cc ("-d", "0", "-t", "1", "-s", "src/k.cl", "-i", "lib/far.h"));
  assert_builds (
      cc ("-d", "0", "-t", "1", "-s", "src/macro.cl", "-i", "lib/far.h", "-n", "given.h"));
  assert_ends (cc ("-d", "0", "-t", "1", "-s", "src/k.cl", "-i", "my dír/bad.h", "-n", "lib/far.h"),
               1, ": Error\n", "my dír/bad.h:2:2: error: undefined_name");
  assert_refuses (cc ("-d", "0", "-t", "1", "-s", "src/k.cl", "-i", "missing.h"), "missing.h");
}

static void
test_link (Fixture *f)
{
  test_write ("k.cl", "int twice (int);\n" KERNEL ("twice (n)"));
  test_write ("twice.cl", "int twice (int x) { return 2 * x; }\n");
  assert_builds (cc ("-d", "0", "-t", "1", "-s", "k.cl", "-o", "k.o"));
  assert_builds (cc ("-d", "0", "-t", "1", "-o", "twice.o", "twice.cl"));
  if (test_skip_unless (!test_driver_is (f, "rusticl"), "linking of saved objects"))
    return;

  assert_builds (
      cc ("-d", "0", "-t", "2", "-b", "twice.o", "-0", "-create-library", "-o", "twice.a"));
  assert_ends (cc ("-d", "0", "-t", "2", "-k", "k", "k.o", "twice.a", "-o", "k.cclb"), 0, "Success",
               "Maximum workgroup size");
  assert_ends (cc ("--inspect", "k.cclb"), 0, "* Kernel                 : k (");

  /* Oclgrind lets a missing function through, and two drivers give no program and so no log. */
  if (test_driver_is (f, "Portable") || test_driver_is (f, "NVIDIA"))
    assert_ends (cc ("-d", "0", "-t", "2", "-b", "k.o"), 1,
                 "* Build status           : Unavailable\n", "Link program failure",
                 "* Build log              : Unavailable.\n");
  else if (!test_driver_is (f, "Oclgrind"))
    assert_ends (cc ("-d", "0", "-t", "2", "-b", "k.o"), 1, ": Error\n", "Link program failure",
                 "twice");
}

static void
test_choice (void)
{
  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (NULL);
  g_autofree char *answer = g_strdup_printf ("x\n99\n%u\n", devices->len - 1);
  g_autofree char *variable = g_strdup_printf ("CCL_DEVICE=%u", devices->len - 1);
  g_autofree char *last = g_strdup_printf (
      "* Device                 : %s\n",
      ccl_device_get_info_array (devices->pdata[devices->len - 1], CL_DEVICE_NAME, char, NULL));
  const char *unset[] = { "CCL_DEVICE", NULL }, *set[] = { variable, NULL };

  test_write ("k.cl", KERNEL ("1"));
  assert_ends (cc_with (answer, unset, "-s", "k.cl"), 0, "List of available OpenCL devices:", last,
               devices->len > 1 ? "(?) Select device (0-" : "Success");
  assert_builds (cc_with ("no answer\n", unset, "-s", "k.cl"));

  g_autoptr (ToolRun) run = cc_with ("0\n", set, "k.cl");
  g_assert_true (g_str_has_prefix (run->out + 1, last));
  assert_refuses (cc ("-d", "no such device", "k.cl"), "No device found");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/c/about", test_about);
  test_add_bare ("/c/refusals", test_refusals);
  test_add ("/c/report", test_report);
  test_add_bare ("/c/failure", test_failure);
  test_add_bare ("/c/headers", test_headers);
  test_add ("/c/link", test_link);
  test_add_bare ("/c/choice", test_choice);
  return g_test_run ();
}
