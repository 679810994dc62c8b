/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "ccl-test.h"

static void
test_names (void)
{
  g_auto (GStrv) names = ccl_devquery_list_names ();

  for (char **name = names; *name != NULL; name++)
    {
      if (name > names)
        g_assert_cmpstr (name[-1], <, *name);
      g_assert_cmpstr (ccl_devquery_describe (*name), >, "");
    }
  for (const CCLDevQueryMap *row = ccl_devquery_info_map; row->param_name != NULL; row++)
    g_assert_cmpstr (ccl_devquery_describe (row->param_name), ==, row->description);

  g_assert_true (g_strv_contains ((const char *const *) names, "PIPE_SUPPORT"));
  g_assert_nonnull (ccl_devquery_describe ("cl_platform_name"));
  g_assert_null (ccl_devquery_describe (""));
}

static void
test_to_string (void)
{
  static const char *const cases[][3] = {
    { "@t 1536", "LOCAL_MEM_SIZE", "1.5 KiB (1536 bytes)" },
    { "@t 1536", NULL, "1536" },
    { "@t 4318", "vendor_id", "0x10de" },
    { "@t 64", "ADDRESS_BITS", "64 bits" },
    { "true", NULL, "Yes" },
    { "@as []", NULL, "" },
    { "[{'a': <'x'>, 'b': <['y', 'z']>}, {'a': <@t 1>}]", NULL, "x:y,z 1" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GVariant) value = g_variant_parse (NULL, cases[i][0], NULL, NULL, NULL);
      g_autofree char *text = ccl_devquery_value_to_string (value, cases[i][1]);

      g_assert_cmpstr (text, ==, cases[i][2]);
    }
}

static void
test_answers (Fixture *f)
{
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (f->device, &f->err);
  g_autoptr (GVariant) units = ccl_device_query (f->device, "max_compute_units", &f->err);
  g_autoptr (GVariant) direct = ccl_platform_query (platform, "CL_PLATFORM_NAME", &f->err);
  g_autoptr (GVariant) indirect = ccl_device_query (f->device, "PLATFORM_NAME", &f->err);

  g_assert_no_error (f->err);
  g_assert_false (g_variant_is_floating (units));
  g_assert_cmpuint (
      g_variant_get_uint64 (units), ==,
      ccl_device_get_info_scalar (f->device, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, NULL));
  g_assert_cmpstr (g_variant_get_string (direct, NULL), ==,
                   ccl_platform_get_info_string (platform, CL_PLATFORM_NAME, NULL));
  g_assert_cmpvariant (direct, indirect);
  g_assert_false (ccl_device_is_remote (f->device));
  g_assert_false (ccl_device_is_remote (NULL));
}

static void
test_refusals (Fixture *f)
{
  g_autoptr (CCLPlatform) platform = ccl_platform_new_from_device (f->device, &f->err);

  g_assert_null (ccl_device_query (f->device, "NONSENSE", &f->err));
  g_assert_null (ccl_device_query (NULL, NULL, &f->err));
  g_assert_null (ccl_platform_query (platform, "PLATFORM_NAME", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "'NONSENSE'");

  g_assert_null (ccl_platform_query (platform, "NAME", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_ARGS, "platform query");
  g_assert_null (ccl_device_query (f->device, "PAGE_SIZE_QCOM", &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "cl_qcom_ext_host_ptr");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/query/named/names", test_names);
  test_add_bare ("/query/named/to-string", test_to_string);
  test_add ("/query/named/answers", test_answers);
  test_add ("/query/named/refusals", test_refusals);
  return g_test_run ();
}
