/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Messages follow the user's language. What other programs read does not. */

#include <libintl.h>
#include <locale.h>

#include "ccl-test-tool.h"

typedef struct
{
  const char *locale, *language;
  const char *error, *help;
} Language;

/* One locale with a decimal comma serves both catalogues. */
static const Language languages[] = {
  { "C", "", "Cannot read 8 bytes at offset 0 of a buffer of 4", "Describe each parameter" },
  { "de_DE.UTF-8", "",
    "8 Bytes ab Position 0 eines Puffers der Größe 4 können nicht gelesen werden",
    "Jeden Parameter beschreiben" },
  { "de_DE.UTF-8", "pt", "Não é possível ler 8 bytes na posição 0 de um buffer de 4",
    "Descrever cada parâmetro" },
};
static const Language *const english = &languages[0], *const german = &languages[1];
static const Language *const end = languages + G_N_ELEMENTS (languages);

static void
speak (const Language *language)
{
  /* A change of locale makes gettext forget what it has looked up. */
  setlocale (LC_ALL, "C");
  g_setenv ("LANGUAGE", language->language, TRUE);
  g_assert_nonnull (setlocale (LC_ALL, language->locale));
  g_assert_cmpstr (localeconv ()->decimal_point, ==, language == english ? "." : ",");
}

static ToolRun *
run_in (const Language *language, const char *const *argv)
{
  g_auto (GStrv) env = g_new0 (char *, 5);

  env[0] = g_strconcat ("LC_ALL=", language->locale, NULL);
  env[1] = g_strconcat ("LANGUAGE=", language->language, NULL);
  env[2] = g_strconcat ("ASAN_OPTIONS=verify_asan_link_order=0:", g_getenv ("ASAN_OPTIONS"), NULL);

  /* The module is beside the locale. LD_PRELOAD cannot hold a path with a space. */
  env[3] = g_strdup ("LD_PRELOAD=./redirect.so");
  return tool_runv (&(ToolSetup){ .env = (const char *const *) env, .cwd = g_getenv ("LOCPATH") },
                    argv);
}

#define RUN_IN(language, ...) run_in ((language), (const char *[]){ __VA_ARGS__, NULL })

/* Checks that the file holds what it held the first time, which *@first keeps. */
static void
assert_same_file (GBytes **first, const char *path)
{
  g_autofree char *contents = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));
  g_assert_cmpuint (size, >, 0);
  if (*first == NULL)
    *first = g_bytes_new (contents, size);
  g_assert_cmpmem (contents, size, g_bytes_get_data (*first, NULL), g_bytes_get_size (*first));
}

static void
assert_same_output (int status, const char *const *argv)
{
  g_autoptr (ToolRun) expected = run_in (english, argv);
  g_autoptr (ToolRun) run = run_in (german, argv);

  g_assert_cmpint (expected->status, ==, status);
  g_assert_cmpint (run->status, ==, status);
  g_assert_cmpstr (run->out, !=, "");
  g_assert_cmpstr (run->out, ==, expected->out);
}

#define ASSERT_SAME_OUTPUT(status, ...)                                                            \
  assert_same_output ((status), (const char *[]){ __VA_ARGS__, NULL })

static void
test_error (Fixture *f)
{
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, 4, NULL, &f->err);
  char data[8];

  for (const Language *language = languages; language < end; language++)
    {
      speak (language);
      ccl_buffer_read (buffer, f->queue, data, sizeof data, &f->err);
      g_assert_nonnull (f->err);
      assert_contains (f->err->message, language->error);
      g_clear_error (&f->err);
    }
  speak (english);
}

static void
test_tool_messages (void)
{
  for (const Language *language = languages; language < end; language++)
    {
      g_autoptr (ToolRun) help = RUN_IN (language, "ccl_devinfo", "--help");

      assert_contains (help->out, language->help);
    }

  g_autoptr (ToolRun) run = RUN_IN (german, "ccl_devinfo", "-d", "no such device");
  assert_contains (run->err, "Kein Gerät für 'no such device' gefunden");
}

static void
test_profile (Fixture *f)
{
  g_autoptr (CCLQueue) queue = ccl_queue_new (f->ctx, NULL, CL_QUEUE_PROFILING_ENABLE, &f->err);
  g_autoptr (CCLBuffer) buffer = ccl_buffer_new (f->ctx, 0, 4, NULL, &f->err);
  g_autoptr (CCLProf) prof = ccl_prof_new ();
  g_autoptr (GBytes) export = NULL, trace = NULL, summary = NULL;

  for (cl_int i = 0; i < 10; i++)
    ccl_buffer_enqueue_write (buffer, queue, CL_TRUE, 0, sizeof i, &i, NULL, &f->err);
  ccl_queue_finish (queue, &f->err);
  ccl_prof_add_queue (prof, "main", queue);
  ccl_prof_calc (prof, &f->err);

  for (const Language *language = languages; language < end; language++)
    {
      speak (language);
      ccl_prof_export_info_file (prof, test_path ("profile.tsv"), &f->err);
      ccl_prof_export_trace_file (prof, test_path ("trace.json"), &f->err);
      g_assert_no_error (f->err);

      assert_same_file (&export, test_path ("profile.tsv"));
      assert_same_file (&trace, test_path ("trace.json"));
      assert_same_file (&summary, test_write ("summary", ccl_prof_get_summary (prof, 0, 0)));
    }
  speak (english);

  ASSERT_SAME_OUTPUT (0, "ccl_plot_events", test_path ("trace.json"));
}

/* The input makes the tool draw every text that it has: there are too many rows and names, and bars
 * that merge. */
static void
test_svg (void)
{
  g_autoptr (GString) events = g_string_new ("last\t90000000\t91234567\tlong\n");

  for (int i = 0; i < 1000; i++)
    g_string_append_printf (events, "queue %d\t%d\t%d\tevent %d\n", i % 250, i * 3, i * 3 + 2, i);

  const char *path = test_write ("profile.tsv", events->str);
  ASSERT_SAME_OUTPUT (0, "ccl_plot_events", path);
  ASSERT_SAME_OUTPUT (0, "ccl_plot_events", path, "--to", "1.5us");
  ASSERT_SAME_OUTPUT (0, "ccl_plot_events", test_write ("empty.json", "{\"traceEvents\": []}"));
}

/* It leaves out the answers that change between runs, such as free memory. */
static void
test_device_json (void)
{
  ASSERT_SAME_OUTPUT (0, "ccl_devinfo", "--json", "--notfound", "--verbose", "-c", "VERSION", "-c",
                      "WIDTH", "-c", "_NV", "-c", "FP_CONFIG");
  ASSERT_SAME_OUTPUT (0, "ccl_devinfo", "--json", "--list", "--verbose");
}

static void
test_bundle (Fixture *f)
{
  const char *source = test_write ("k.cl", "kernel void k (global float *x) { *x = HALF; }");
  g_autoptr (CCLProgram) program = NULL;
  g_autoptr (GBytes) bundle = NULL;

  for (const Language *language = languages; language < end; language++)
    {
      g_autofree char *options = NULL;

      speak (language);
      ccl_define_float (&options, "HALF", 0.5F);
      g_assert_cmpstr (options, ==, "-DHALF=0.5f");

      /* Build only once, because Intel's runtime gives different binaries for two builds in one
       * process. */
      if (program == NULL)
        program = ccl_program_load (f->ctx, source, options, &f->err);
      ccl_program_save_bundle (program, test_path ("k.cclb"), &f->err);
      g_assert_no_error (f->err);
      assert_same_file (&bundle, test_path ("k.cclb"));
    }
  speak (english);
}

static void
test_compiler_files (void)
{
  const char *source = test_write ("k.cl", "#include \"größe.h\"\n"
                                           "kernel void k (global float *x) { *x = HALF; }");
  const char *output = test_path ("k.cclb"), *rules = test_path ("k.d");
  g_autoptr (GBytes) bundle = NULL, depfile = NULL;

  test_write ("größe.h", "#define HALF 0.5f\n");
  for (const Language *language = english; language <= german; language++)
    {
      g_autoptr (ToolRun) run =
          RUN_IN (language, "ccl_c", "-q", source, "-o", output, "--depfile", rules);

      g_assert_cmpint (run->status, ==, 0);
      assert_same_file (&bundle, output);
      assert_same_file (&depfile, rules);
    }
}

/* Both of these hold the text of an error: why a build failed, and why a device refuses a binary. */
static void
test_compiler_json (void)
{
  g_autofree char *ptx = g_test_build_filename (G_TEST_DIST, "binary", "data", "sample.ptx", NULL);
  const char *source = test_write ("k.cl", "kernel void k (global int *x) { *x = missing; }");
  g_autoptr (ToolRun) run = RUN_IN (german, "ccl_c", "--json", source);

  assert_contains (run->out, "\"Cannot build ");
  ASSERT_SAME_OUTPUT (0, "ccl_c", "--json", "--inspect", ptx);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) err = NULL;

  test_init (&argc, &argv);

  /* A driver may give other bytes for a program that it made from a binary. */
  g_setenv ("CCL_CACHE", "0", TRUE);

  /* The library's first message points gettext at the installed catalogues, once. */
  ccl_context_new_from_device_index (&(cl_uint){ 1000 }, &err);
  bindtextdomain (GETTEXT_PACKAGE, g_getenv ("CATALOGUES"));

  test_add ("/locale/error", test_error);
  test_add_bare ("/locale/tool-messages", test_tool_messages);
  test_add ("/locale/profile", test_profile);
  test_add_bare ("/locale/svg", test_svg);
  test_add_bare ("/locale/device-json", test_device_json);
  test_add ("/locale/bundle", test_bundle);
  test_add_bare ("/locale/compiler-files", test_compiler_files);
  test_add_bare ("/locale/compiler-json", test_compiler_json);
  return g_test_run ();
}
