/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Verdicts for drivers that the machine may lack. They rest on queries alone, so this program
 * answers those itself, in the loader's place. Each platform has one device. */

#include "ccl-test.h"
#include "samples.h"

#define POCL "Portable Computing Language"
#define POCL_VERSION "OpenCL 3.0 PoCL HSTR: " SAMPLE_POCL_TARGET

typedef struct
{
  const char *platform_name, *platform_version, *device_version, *driver_version;
  const char *extensions, *languages;
} Driver;

enum
{
  OLD_POCL,
  NEW_POCL,
  REMOTE,
  INTEL,
  NVIDIA,
  OLD_RUSTICL,
  NEW_RUSTICL,
  STRANGER,
  N_DRIVERS,
};

static Driver drivers[N_DRIVERS] = {
  { POCL, "OpenCL 3.0 PoCL 3.1, LLVM 15.0.6", POCL_VERSION, "3.1", "cl_khr_spir cl_khr_fp64", "" },
  { POCL, "OpenCL 3.0 PoCL 7.1, LLVM 19.1.7", POCL_VERSION, "7.1", "cl_khr_spirv_queries",
    "SPIR-V_1.4 SPIR-V_1.0" },
  { POCL, "OpenCL 3.0 PoCL 7.1, LLVM 14.0.0", POCL_VERSION " HSTR: pocl-remote: far", "7.1", "",
    "" },
  { "Intel(R) OpenCL", "OpenCL 3.1", "OpenCL 3.1 (Build 0)", "2026.22.10", "", "SPIR-V_1.0" },
  { "NVIDIA CUDA", "OpenCL 3.0 CUDA", "OpenCL 3.0 CUDA", "580.178.04", "", "" },
  { "rusticl", "OpenCL 3.0", "OpenCL 3.0", "22.3.6", "", "" },
  { "rusticl", "OpenCL 3.0", "OpenCL 3.0", "99.0.0", "", "" },
  { "Stranger", "OpenCL 3.0", "OpenCL 3.0", "1", "", "SPIR-V_1.2" },
};

static cl_int
answer (const void *data, size_t size, size_t room, void *value, size_t *size_out)
{
  if (value != NULL && room < size)
    return CL_INVALID_VALUE;
  if (value != NULL)
    memcpy (value, data, size);
  if (size_out != NULL)
    *size_out = size;
  return CL_SUCCESS;
}

#define ANSWER_TEXT(text) answer (text, strlen (text) + 1, room, value, size_out)
#define ANSWER(T, x) answer (&(T){ x }, sizeof (T), room, value, size_out)

cl_int
clGetPlatformIDs (cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
  for (cl_uint i = 0; i < MIN (room, N_DRIVERS); i++)
    platforms[i] = (cl_platform_id) &drivers[i];
  if (count != NULL)
    *count = N_DRIVERS;
  return CL_SUCCESS;
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type type G_GNUC_UNUSED, cl_uint room,
                cl_device_id *devices, cl_uint *count)
{
  if (room > 0)
    devices[0] = (cl_device_id) & ((Driver *) platform)->device_version;
  if (count != NULL)
    *count = 1;
  return CL_SUCCESS;
}

static Driver *
get_driver (cl_device_id device)
{
  return (Driver *) ((char *) device - G_STRUCT_OFFSET (Driver, device_version));
}

cl_int
clRetainDevice (cl_device_id device G_GNUC_UNUSED)
{
  return CL_SUCCESS;
}

cl_int
clReleaseDevice (cl_device_id device G_GNUC_UNUSED)
{
  return CL_SUCCESS;
}

cl_int
clGetPlatformInfo (cl_platform_id platform, cl_platform_info param, size_t room, void *value,
                   size_t *size_out)
{
  const Driver *driver = (Driver *) platform;

  return ANSWER_TEXT (param == CL_PLATFORM_NAME ? driver->platform_name : driver->platform_version);
}

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info param, size_t room, void *value,
                 size_t *size_out)
{
  Driver *driver = get_driver (device);

  switch (param)
    {
    case CL_DEVICE_PLATFORM:
      return ANSWER (void *, driver);
    case CL_DEVICE_NAME:
      return ANSWER_TEXT ("Caf\xe9");
    case CL_DEVICE_VERSION:
      return ANSWER_TEXT (driver->device_version);
    case CL_DRIVER_VERSION:
      return ANSWER_TEXT (driver->driver_version);
    case CL_DEVICE_EXTENSIONS:
      return ANSWER_TEXT (driver->extensions);
    case CL_DEVICE_IL_VERSION:
      return ANSWER_TEXT (driver->languages);
    case CL_DEVICE_ADDRESS_BITS:
      return ANSWER (cl_uint, 64);
    case CL_DEVICE_COMPILER_AVAILABLE:
      return ANSWER (cl_bool, driver != &drivers[REMOTE]);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
      return ANSWER (cl_uint, 9);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV:
      return ANSWER (cl_uint, 0);
    default:
      return CL_INVALID_VALUE;
    }
}

#define ON(driver) (1u << (driver))

static gboolean
collect (CCLDevice *device, gpointer set)
{
  *(guint *) set |= ON (get_driver (ccl_device_unwrap (device)) - drivers);
  return TRUE;
}

/* The set of drivers that accept @binary, which is consumed. */
static guint
takers (GByteArray *binary)
{
  g_autoptr (GError) err = NULL;
  guint set = 0;

  g_assert_true (ccl_binary_foreach_device (binary->data, binary->len, collect, &set, &err));
  g_assert_no_error (err);
  g_byte_array_unref (binary);
  return set;
}

static void
assert_reason (int driver, GByteArray *binary, const char *text)
{
  g_autoptr (CCLDevice) device =
      ccl_device_new_wrap ((cl_device_id) &drivers[driver].device_version);
  g_autoptr (GError) err = NULL;

  g_assert_false (ccl_device_accepts_binary (device, binary->data, binary->len, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "'Caf\xef\xbf\xbd'", text);
  g_byte_array_unref (binary);
}

static GByteArray *
patched (GByteArray *binary, gsize offset, guint32 value)
{
  sample_patch (binary, offset, value, 4);
  return binary;
}

static void
test_pocl (void)
{
  g_autoptr (GByteArray) bitcode = sample_read ("add.bc");
  guint64 id = ccl_pocl_device_id (SAMPLE_POCL_TARGET);

  g_assert_cmphex (takers (sample_new_pocl (9, id, bitcode)), ==,
                   ON (OLD_POCL) | ON (NEW_POCL) | ON (STRANGER));
  g_assert_cmphex (takers (sample_new_pocl (11, id, bitcode)), ==, ON (NEW_POCL) | ON (STRANGER));
  assert_reason (OLD_POCL, sample_new_pocl (11, id, bitcode), "format version 11");
  assert_reason (NEW_POCL, sample_new_pocl (11, 1, bitcode), "another target");
}

static void
test_remote (void)
{
  g_autoptr (GByteArray) server = sample_new (CCL_BINARY_POCL);
  guint64 id = ccl_pocl_device_id ("pocl-remote: far");

  g_assert_cmphex (takers (sample_new_pocl (11, id, server)), ==, ON (REMOTE) | ON (STRANGER));
  assert_reason (REMOTE, sample_new_pocl (11, id, patched (server, 8, 1)), "another target");
}

static void
test_bitcode (void)
{
  g_assert_cmphex (takers (sample_read ("add.bc")), ==,
                   ON (OLD_POCL) | ON (INTEL) | ON (NEW_RUSTICL) | ON (STRANGER));
  assert_reason (NVIDIA, sample_read ("add.bc"), "another target (spir64)");

  const char *version = drivers[OLD_POCL].platform_version;
  drivers[OLD_POCL].platform_version = "OpenCL 3.0 PoCL 3.1, LLVM 14.0.6";
  assert_reason (OLD_POCL, sample_read ("add.bc"), "made by LLVM 15, and the driver has LLVM 14");
  drivers[OLD_POCL].platform_version = version;
}

static void
test_intel (void)
{
  GByteArray *binary = patched (sample_new (CCL_BINARY_INTEL), 48, 1);

  g_assert_cmphex (takers (g_byte_array_ref (binary)), ==, ON (INTEL) | ON (STRANGER));

  /* The version's section comes just before the names. */
  assert_reason (INTEL, patched (binary, binary->len - sizeof ".ocl.ir .ocl.obj .ocl.ver" - 5, 24),
                 "format version 24");
}

static GByteArray *
new_ptx (const char *version, const char *target)
{
  char *text = g_strdup_printf (".version %s\n.target %s\n.address_size 64\n", version, target);

  return g_byte_array_new_take ((guint8 *) text, strlen (text));
}

static void
test_nvidia (void)
{
  const guint both = ON (NVIDIA) | ON (STRANGER);

  g_assert_cmphex (takers (sample_new (CCL_BINARY_PTX)), ==, both);
  g_assert_cmphex (takers (new_ptx ("9.0", "sm_50")), ==, both);
  g_assert_cmphex (takers (new_ptx ("9.0", "sm_90a")), ==, both);
  assert_reason (NVIDIA, new_ptx ("9.0", "sm_100"), "sm_100, and the device is sm_90");
  assert_reason (NVIDIA, new_ptx ("9.0", "sm_80a"), "sm_80a");
  assert_reason (NVIDIA, new_ptx ("9.1", "sm_90"), "PTX 9.1, and the driver reads up to 9.0");

  g_assert_cmphex (takers (patched (sample_new (CCL_BINARY_ELF), 18, 190)), ==,
                   both | ON (NEW_RUSTICL));
  g_assert_cmphex (takers (sample_new (CCL_BINARY_ELF)), ==, ON (NEW_RUSTICL) | ON (STRANGER));
}

static void
test_unknown_bytes (void)
{
  g_assert_cmphex (takers (sample_new_rusticl (NULL)), ==,
                   ON (OLD_RUSTICL) | ON (NEW_RUSTICL) | ON (STRANGER));
  g_assert_cmphex (takers (sample_new (CCL_BINARY_RUSTICL)), ==, ON (NEW_RUSTICL) | ON (STRANGER));
  g_assert_cmphex (takers (sample_copy ("new\0format", 10)), ==, ON (NEW_RUSTICL) | ON (STRANGER));
  g_assert_cmphex (takers (sample_copy ("text", 4)), ==, ON (STRANGER));
}

/* Whether @driver, posing as @release, accepts @binary, which is consumed. */
static gboolean
takes_as (int driver, const char *release, GByteArray *binary)
{
  const Driver real = drivers[driver];
  g_autofree char *version = g_strdup_printf ("OpenCL 3.0 PoCL %s, LLVM 19.1.7", release);

  /* For PoCL, the device's version may be that of another driver behind it. */
  if (g_str_equal (real.platform_name, POCL))
    drivers[driver].platform_version = version;
  else
    drivers[driver].driver_version = release;

  gboolean takes = (takers (binary) & ON (driver)) != 0;
  drivers[driver] = real;
  return takes;
}

static GByteArray *
new_pocl (guint32 format)
{
  return patched (sample_new (CCL_BINARY_POCL), 16, format);
}

static GByteArray *
shortened (GByteArray *binary)
{
  return g_byte_array_set_size (binary, binary->len - 8);
}

static void
test_future_pocl (void)
{
  g_assert_false (takes_as (NEW_POCL, "6.0+debian", new_pocl (12)));
  g_assert_false (takes_as (NEW_POCL, "7.1", new_pocl (12)));
  g_assert_true (takes_as (NEW_POCL, "7.2-pre", new_pocl (12)));
  g_assert_false (takes_as (NEW_POCL, "7.2", new_pocl (13)));

  for (const char *const *release = (const char *const[]){ "7.3", "7.10", "8.0", "30.1", NULL };
       *release != NULL; release++)
    {
      g_assert_true (takes_as (NEW_POCL, *release, new_pocl (11)));
      g_assert_true (takes_as (NEW_POCL, *release, patched (new_pocl (13), 8, 1)));
      g_assert_true (takes_as (NEW_POCL, *release, sample_copy ("new\0format", 10)));
      g_assert_true (takes_as (REMOTE, *release, new_pocl (13)));

      /* What is known to be wrong stays so. */
      g_assert_false (takes_as (NEW_POCL, *release, patched (new_pocl (12), 8, 1)));
      g_assert_false (takes_as (NEW_POCL, *release, sample_new (CCL_BINARY_INTEL)));
      g_assert_false (takes_as (NEW_POCL, *release, sample_copy ("text", 4)));
    }

  g_autoptr (GByteArray) damaged = shortened (new_pocl (12));
  sample_assert_refused (damaged->data, damaged->len, "cut short");
}

static void
test_future_rusticl (void)
{
  const char *name = "Caf\xe9";

  g_assert_false (takes_as (OLD_RUSTICL, "23.3.6", sample_new_rusticl (name)));
  g_assert_true (takes_as (OLD_RUSTICL, "25.0.7-2", sample_new_rusticl (name)));
  g_assert_false (takes_as (OLD_RUSTICL, "25.0.7-2", sample_new_rusticl (NULL)));
  g_assert_false (takes_as (OLD_RUSTICL, "25.0.7-2", sample_new_rusticl ("Another")));
  g_assert_false (takes_as (OLD_RUSTICL, "25.0.7-2", patched (sample_new_rusticl (name), 8, 2)));
  g_assert_true (takes_as (OLD_RUSTICL, "25.1.0", patched (sample_new_rusticl (name), 8, 2)));
}

static void
test_future_others (void)
{
  g_assert_false (takes_as (NVIDIA, "535.54", new_ptx ("9.1", "sm_90")));
  g_assert_true (takes_as (NVIDIA, "590.10", new_ptx ("9.1", "sm_90")));
  g_assert_false (takes_as (NVIDIA, "590.10", new_ptx ("9.1", "sm_100")));
  g_assert_true (takes_as (NVIDIA, "1000.1", sample_copy ("new\0format", 10)));

  GByteArray *binary = patched (sample_new (CCL_BINARY_INTEL), 48, 5);
  patched (binary, binary->len - sizeof ".ocl.ir .ocl.obj .ocl.ver" - 5, 24);
  g_assert_true (takes_as (INTEL, "2027.1.0", binary));
  g_assert_true (takes_as (INTEL, "no number", sample_copy ("new\0format", 10)));
  g_assert_false (takes_as (INTEL, "2025.20.6", sample_copy ("new\0format", 10)));
}

/* Whether one fits is for their own drivers to say, whatever its target. */
static void
test_gpus (void)
{
  g_assert_cmphex (takers (sample_new (CCL_BINARY_AMDGPU)), ==, ON (STRANGER));
  g_assert_cmphex (takers (sample_new (CCL_BINARY_ZEBIN)), ==, ON (STRANGER));
}

static GByteArray *
read_module (const char *name)
{
  GByteArray *module = sample_read (name);

  for (guint i = 0; i < module->len; i += 4)
    *(guint32 *) (module->data + i) = GUINT32_FROM_LE (*(guint32 *) (module->data + i));
  return module;
}

static void
test_spirv (void)
{
  g_assert_cmphex (takers (read_module ("add.spv")), ==,
                   ON (NEW_POCL) | ON (INTEL) | ON (STRANGER));
  g_assert_cmphex (takers (read_module ("groups.spv")), ==, ON (NEW_POCL) | ON (STRANGER));
  g_assert_cmphex (takers (read_module ("add-32.spv")), ==, 0);
}

static void
test_special_types (void)
{
  for (const char *const *name =
           (const char *const[]){ "event.spv", "rich.spv", "untyped.spv", NULL };
       *name != NULL; name++)
    {
      g_assert_cmphex (takers (read_module (*name)), ==, ON (STRANGER));
      g_assert_true (takes_as (NEW_POCL, "7.2", read_module (*name)));
    }
}

static void
test_fallbacks (void)
{
  g_autoptr (GBytes) module = g_byte_array_free_to_bytes (read_module ("groups.spv"));
  g_autoptr (CCLBundle) bundle = ccl_bundle_new ();

  g_assert_cmphex (takers (sample_new (CCL_BINARY_BUNDLE)), ==, ON (N_DRIVERS) - 1 - ON (REMOTE));
  assert_reason (REMOTE, sample_new (CCL_BINARY_BUNDLE), "no compiler");

  ccl_bundle_set_fallback (bundle, CCL_FALLBACK_SPIRV, module, NULL, NULL);
  g_assert_cmphex (takers (g_bytes_unref_to_array (ccl_bundle_encode (bundle, NULL))), ==,
                   ON (NEW_POCL) | ON (STRANGER));
}

static gboolean
collect_one (CCLDevice *device, gpointer set)
{
  return !collect (device, set);
}

static void
test_foreach (void)
{
  g_autoptr (GByteArray) binary = read_module ("add.spv");
  g_autoptr (GError) err = NULL;
  guint set = 0;

  g_assert_false (ccl_binary_foreach_device (binary->data, 100, collect, &set, &err));
  g_assert_false (ccl_binary_foreach_device (binary->data, binary->len, collect, &set, &err));
  g_assert_false (ccl_device_accepts_binary (NULL, binary->data, binary->len, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "100 bytes", "cut short");
  g_assert_cmphex (set, ==, 0);

  g_assert_true (ccl_binary_foreach_device (binary->data, binary->len, collect_one, &set, &err));
  g_assert_cmphex (set, ==, ON (NEW_POCL));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/verdicts/pocl", test_pocl);
  test_add_bare ("/verdicts/remote", test_remote);
  test_add_bare ("/verdicts/bitcode", test_bitcode);
  test_add_bare ("/verdicts/intel", test_intel);
  test_add_bare ("/verdicts/nvidia", test_nvidia);
  test_add_bare ("/verdicts/unknown-bytes", test_unknown_bytes);
  test_add_bare ("/verdicts/future/pocl", test_future_pocl);
  test_add_bare ("/verdicts/future/rusticl", test_future_rusticl);
  test_add_bare ("/verdicts/future/others", test_future_others);
  test_add_bare ("/verdicts/gpus", test_gpus);
  test_add_bare ("/verdicts/spirv", test_spirv);
  test_add_bare ("/verdicts/special-types", test_special_types);
  test_add_bare ("/verdicts/fallbacks", test_fallbacks);
  test_add_bare ("/verdicts/foreach", test_foreach);
  return g_test_run ();
}
