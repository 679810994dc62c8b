/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ccl_devinfo, on a real driver. */

#include "ccl-test-tool.h"

#define devinfo(...) tool_run ("ccl_devinfo", __VA_ARGS__)

/* The first group of each match in the output of @run, which it takes, with spaces between. */
static char *
find_all (ToolRun *run, const char *pattern)
{
  g_autoptr (ToolRun) owned = run;
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GString *found = g_string_new (NULL);

  g_assert_cmpint (run->status, ==, 0);
  for (g_regex_match (regex, run->out, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *group = g_match_info_fetch (match, 1);

      g_string_append_printf (found, "%s%s", found->len > 0 ? " " : "", group);
    }
  return g_string_free (found, FALSE);
}

#define assert_finds(run, pattern, expected)                                                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *found = find_all (run, pattern);                                              \
    g_assert_cmpstr (found, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END

#define ROWS "^ {8}(\\w+) +\\| "

static void
test_rows (void)
{
  const char *basic = "TYPE VENDOR OPENCL_C_VERSION MAX_COMPUTE_UNITS GLOBAL_MEM_SIZE "
                      "MAX_MEM_ALLOC_SIZE LOCAL_MEM_SIZE LOCAL_MEM_TYPE MAX_WORK_GROUP_SIZE";

  assert_finds (devinfo ("-od", "0", "ignored"), ROWS, basic);
  assert_finds (devinfo ("-oxbd", "0"), ROWS, basic);
  assert_finds (devinfo ("-obd", "0", "-c", "cl_device_vendor", "--custom=_ID"), ROWS,
                "VENDOR VENDOR_ID VENDOR_ID");
  assert_finds (devinfo ("-ond", "0", "-c", "version"), ROWS,
                "DRIVER_VERSION IL_VERSION OPENCL_C_VERSION SPIR_VERSIONS VERSION");
  assert_finds (devinfo ("-n", "-c", "uuid", "-c", "\xff"), ROWS, "");
  assert_finds (devinfo ("-xond", "0", "-c", "uuid"), ROWS, "DRIVER_UUID_KHR UUID_KHR");
  assert_finds (devinfo ("-xp", "0", "-c", "cl_platform_vendor"), ROWS, "PLATFORM_VENDOR");
  assert_finds (devinfo ("-ovd", "0", "-c", "endian"),
                "^ +Parameter : ENDIAN_LITTLE\n +Description : \\w.*\n +Value : (\\w+)$",
                G_BYTE_ORDER == G_LITTLE_ENDIAN ? "Yes" : "No");
}

static void
test_old_names (void)
{
  g_autoptr (GString) names = g_string_new (ccl_devquery_info_map[0].param_name);

  for (int i = 1; i < ccl_devquery_info_map_size; i++)
    g_string_append_printf (names, " %s", ccl_devquery_info_map[i].param_name);

  assert_finds (devinfo ("-al"), "^\t(\\w+)$", names->str);
  assert_finds (devinfo ("-lv"), "^\t(\\w+)\n\t\t\\w", names->str);
  assert_finds (devinfo ("-anod", "0", "-c", "name"), ROWS, names->str);
}

static void
test_patterns_of_scripts (Fixture *f)
{
  cl_uint number = ccl_device_get_opencl_version (f->device, &f->err);
  g_autofree char *version = g_strdup_printf ("%u.%u", number / 100, number / 10 % 10);

  assert_finds (devinfo ("-o", "-d", "0", "-c", "VERSION"), "OpenCL (\\d\\.\\d)", version);
  assert_finds (devinfo ("-xonvd", "0", "-c", "VERSION"), "OpenCL (\\d\\.\\d)", version);
  assert_finds (devinfo ("-xnv", "-p", "0", "-d", "0"), "(Platform #|\\[ Device #)",
                "Platform # [ Device #");
  assert_finds (devinfo ("-l", "--version"), "\\Accl_devinfo v\\d+\\.\\d+\\.\\d+ .*OpenCL (.*)$",
                CCL_OPENCL_VERSION);
  assert_finds (devinfo ("--version"), "OpenCL (\\d\\.\\d)", CCL_OPENCL_VERSION);
  assert_finds (devinfo ("-?"),
                "(Utility for querying OpenCL platforms and devices|-h, --help|Examples)",
                "Utility for querying OpenCL platforms and devices -h, --help Examples");
}

static void
test_values (Fixture *f)
{
  const char *name = ccl_device_get_info_array (f->device, CL_DEVICE_NAME, char, &f->err);
  cl_ulong size =
      ccl_device_get_info_scalar (f->device, CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, &f->err);
  g_autofree char *digits = g_strdup_printf ("%" G_GUINT64_FORMAT, (guint64) size);

  assert_finds (devinfo ("-d", "0", "--get", "cl_device_local_mem_size"), "\\A(.*)\n\\z", digits);
  assert_finds (devinfo ("-d", name, "--get=NAME"), "\\A(.*)\n\\z", name);
  assert_finds (devinfo ("-od", "0"), "LOCAL_MEM_SIZE +\\| \\d+\\.\\d [KM]iB \\((\\d+) bytes\\)$",
                digits);

  g_autoptr (ToolRun) run = devinfo ("-o", "--json");
  g_autoptr (JsonNode) root = tool_run_parse_json (run);
  JsonObject *device = json_array_get_object_element (
      json_object_get_array_member (json_node_get_object (root), "devices"), 0);
  JsonObject *parameters = json_object_get_object_member (device, "parameters");

  g_assert_cmpstr (json_object_get_string_member (device, "name"), ==, name);
  g_assert_cmpuint (json_object_get_size (parameters), ==, 9);
  g_assert_cmpint (json_object_get_int_member (parameters, "LOCAL_MEM_SIZE"), ==, size);
}

/* Takes @run. */
static void
assert_error (ToolRun *run, const char *part)
{
  g_assert_cmpint (run->status, ==, 15);
  g_assert_cmpstr (run->out, ==, "");
  assert_contains (run->err, part);
  g_assert_cmpstr (strchr (run->err, '\n'), ==, "\n");
  tool_run_free (run);
}

static void
test_errors (void)
{
  assert_error (devinfo ("--nonsense"), "--nonsense");
  assert_error (devinfo ("-d0"), "-d");
  assert_error (devinfo ("-p", "1x"), "1x");
  assert_error (devinfo ("-d", "no such device"), "no such device");
  assert_error (devinfo ("-n", "--get", "NAM"), "Unknown parameter 'NAM'");
  assert_error (devinfo ("--get", "PAGE_SIZE_QCOM"), "needs cl_qcom_ext_host_ptr");
}

static void
test_lost_output (void)
{
  static const char *const options[] = { "-b", "-xv", "--json", "--get=NAME", "--version", "-h" };

  for (size_t i = 0; i < G_N_ELEMENTS (options); i++)
    for (ToolOutput output = TOOL_OUTPUT_FULL_DISK; output <= TOOL_OUTPUT_CLOSED_PIPE; output++)
      {
        g_autoptr (ToolRun) run =
            tool_run_with (&(ToolSetup){ .output = output }, "ccl_devinfo", options[i]);

        g_assert_cmpint (run->status, ==, 15);
        assert_contains (run->err, "Cannot write to standard output");
      }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/devinfo/rows", test_rows);
  test_add_bare ("/devinfo/old-names", test_old_names);
  test_add ("/devinfo/patterns-of-scripts", test_patterns_of_scripts);
  test_add ("/devinfo/values", test_values);
  test_add_bare ("/devinfo/errors", test_errors);
  test_add_bare ("/devinfo/lost-output", test_lost_output);
  return g_test_run ();
}
