/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A device remembers its traits, unless a query failed while it looked for them. */

#include "rig.h"

#include "device/ccl-traits-private.h"

static CCLDevice *
new_device (const char *platform)
{
  return ccl_device_new_wrap (
      fake_add_device (fake_add_platform (platform, 120), "Only", CL_DEVICE_TYPE_CPU));
}

static gboolean
is_simulator (CCLDevice *device)
{
  return (ccl_traits_get (device)->flags & CCL_TRAIT_SIMULATOR) != 0;
}

static void
test_asked_once (void)
{
  g_auto (Rig) rig = { 0 };
  g_autoptr (CCLDevice) known = new_device ("Oclgrind");
  g_autoptr (CCLDevice) unknown = new_device ("Fake");

  for (int round = 0; round < 2; round++)
    {
      fake_fail (NULL, 0, 0);
      g_assert_true (is_simulator (known));
      g_assert_false (is_simulator (unknown));
      g_assert_cmpint (fake_count () > 0, ==, round == 0);
    }
}

static void
test_handle_reused (void)
{
  g_auto (Rig) rig = { 0 };
  cl_platform_id platform = fake_add_platform ("Oclgrind", 120);
  cl_device_id handle = fake_add_device (platform, "Only", CL_DEVICE_TYPE_CPU);
  g_autoptr (CCLDevice) device = ccl_device_new_wrap (handle);

  g_assert_true (is_simulator (device));
  g_clear_object (&device);

  fake_answer_text (platform, CL_PLATFORM_NAME, "Another");
  device = ccl_device_new_wrap (handle);
  g_assert_false (is_simulator (device));
}

static void
test_failure_forgotten (void)
{
  guint n = 0;

  for (gboolean failed = TRUE; failed;)
    {
      g_auto (Rig) rig = { 0 };
      g_autoptr (CCLDevice) device = new_device ("Oclgrind");

      n++;
      fake_fail (NULL, n, n);
      g_assert_nonnull (ccl_traits_get (device));
      failed = fake_get_failed () != NULL;

      fake_fail (NULL, 0, 0);
      g_assert_true (is_simulator (device));
      g_assert_cmpint (fake_count () > 0, ==, failed);
    }
  g_assert_cmpuint (n, >, 4);
}

static CCLTraitFlags
get_flags (const char *name, const char *platform_version, const char *driver_version)
{
  g_auto (Rig) rig = { 0 };
  cl_platform_id platform = fake_add_platform (name, 300);
  cl_device_id id = fake_add_device (platform, "Only", CL_DEVICE_TYPE_CPU);

  fake_answer_text (platform, CL_PLATFORM_VERSION, platform_version);
  fake_answer_text (id, CL_DRIVER_VERSION, driver_version);

  g_autoptr (CCLDevice) device = ccl_device_new_wrap (id);
  return ccl_traits_get (device)->flags;
}

static void
test_releases (void)
{
  static const struct
  {
    const char *version;
    gboolean miscounts, has_variables;
  } pocls[] = {
    { "OpenCL 2.0 pocl 1.8  Linux", TRUE, FALSE },   { "OpenCL 3.0 PoCL 3.1+debian", TRUE, FALSE },
    { "OpenCL 3.0 PoCL 4.0", TRUE, TRUE },           { "OpenCL 3.0 PoCL 6.0+debian", FALSE, TRUE },
    { "OpenCL 3.0 PoCL 7.2-pre main", FALSE, TRUE }, { "OpenCL 3.1 PoCL 8.0", FALSE, TRUE },
    { "OpenCL 4.0 PoCL 13.0", FALSE, TRUE },         { "OpenCL 4.0 PoCL next", FALSE, TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pocls); i++)
    {
      CCLTraitFlags flags = get_flags ("Portable Computing Language", pocls[i].version, "1.8");

      g_assert_true (flags & CCL_TRAIT_FAST_CACHE);
      g_assert_cmpint (!!(flags & CCL_TRAIT_TWO_AT_ONCE), ==, pocls[i].miscounts);
      g_assert_cmpint (!!(flags & CCL_TRAIT_FETCH_SPOILS_VARIABLES), ==, pocls[i].has_variables);
    }

  g_assert_false (get_flags ("rusticl", "OpenCL 3.0", "22.3.6") & CCL_TRAIT_SCALES_COPY_OFFSET);
  g_assert_true (get_flags ("rusticl", "OpenCL 3.0", "122.0") & CCL_TRAIT_SCALES_COPY_OFFSET);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/traits/asked-once", test_asked_once);
  test_add_bare ("/traits/handle-reused", test_handle_reused);
  test_add_bare ("/traits/failure-forgotten", test_failure_forgotten);
  test_add_bare ("/traits/releases", test_releases);
  return g_test_run ();
}
