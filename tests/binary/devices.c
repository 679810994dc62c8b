/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Verdicts on a real driver. Whatever is accepted goes straight to the driver, and must run. */

#include "ccl-test.h"
#include "core/ccl-entry-points-private.h"
#include "device/ccl-device-binary-private.h"
#include "device/ccl-traits-private.h"
#include "samples.h"

static CCLProgram *
new_from_source (Fixture *f)
{
  g_autoptr (GByteArray) text = g_byte_array_append (sample_read ("sample.cl"), (guint8 *) "", 1);

  return ccl_program_new_from_source (f->ctx, (const char *) text->data, &f->err);
}

static GByteArray *
fetch (CCLProgram *program)
{
  cl_program handle = ccl_program_unwrap (program);
  size_t size = 0;

  clGetProgramInfo (handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);

  GByteArray *binary = g_byte_array_set_size (g_byte_array_new (), size);
  g_assert_cmpint (
      clGetProgramInfo (handle, CL_PROGRAM_BINARIES, sizeof binary->data, &binary->data, NULL), ==,
      CL_SUCCESS);
  return binary;
}

static GByteArray *
new_own_binary (Fixture *f)
{
  static GByteArray *own;

  if (own == NULL)
    {
      g_autoptr (CCLProgram) program = new_from_source (f);

      ccl_program_build (program, NULL, &f->err);
      g_assert_no_error (f->err);
      own = fetch (program);
    }
  return sample_copy (own->data, own->len);
}

static void
assert_runs (Fixture *f, const GByteArray *binary)
{
  cl_context context = ccl_context_unwrap (f->ctx);
  cl_int status, x[] = { 1, 1, 1, 1 }, n = 10;
  cl_program handle =
      ccl_binary_detect (binary->data, binary->len) == CCL_BINARY_SPIRV
          ? clCreateProgramWithIL (context, binary->data, binary->len, &status)
          : clCreateProgramWithBinary (context, 1, &(cl_device_id){ ccl_device_unwrap (f->device) },
                                       &(size_t){ binary->len }, &(const guchar *){ binary->data },
                                       NULL, &status);
  g_assert_cmpint (status, ==, CL_SUCCESS);

  g_autoptr (CCLProgram) program = ccl_program_new_wrap (handle);
  g_autoptr (CCLBuffer) buffer =
      ccl_buffer_new (f->ctx, CL_MEM_COPY_HOST_PTR, sizeof x, x, &f->err);

  ccl_program_build (program, NULL, &f->err);
  ccl_program_enqueue_kernel (program, "add", f->queue, 1, NULL, &(size_t){ 4 }, NULL, NULL,
                              &f->err, buffer, ccl_arg_priv (n, cl_int), NULL);
  ccl_buffer_enqueue_read (buffer, f->queue, CL_TRUE, 0, sizeof x, x, NULL, &f->err);
  g_assert_no_error (f->err);
  g_assert_cmpmem (x, sizeof x, ((cl_int[]){ 11, 21, 31, 41 }), sizeof x);
}

static gboolean
accepts (Fixture *f, const GByteArray *binary)
{
  return ccl_device_accepts_binary (f->device, binary->data, binary->len, &f->err);
}

static gboolean
takes_as_own (Fixture *f, const void *data, gsize size, GError **err)
{
  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (data, size, err);

  return info != NULL && ccl_device_check_driver_binary (f->device, info, err);
}

static void
assert_refused (Fixture *f, const void *data, gsize size)
{
  g_assert_false (ccl_device_accepts_binary (f->device, data, size, &f->err));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "Cannot");
  g_assert_false (takes_as_own (f, data, size, NULL));
}

static gboolean
skip_unknown_driver (Fixture *f)
{
  return test_skip_unless (ccl_traits_find_release (f->device) != NULL, "a known binary format");
}

static void
test_own (Fixture *f)
{
  g_autoptr (GByteArray) binary = new_own_binary (f);

  accepts (f, binary);
  takes_as_own (f, binary->data, binary->len, &f->err);
  g_assert_no_error (f->err);
  assert_runs (f, binary);
  if (skip_unknown_driver (f))
    return;

  g_autoptr (CCLBinaryInfo) info = sample_parse (binary);
  g_assert_nonnull (info->target);
  g_assert_true (info->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                 || info->kind == CCL_BINARY_BITCODE);
  g_assert_cmpuint (info->kernels->len, ==, 1);
  g_assert_cmpstr (info->kernels->pdata[0], ==, "add");

  /* The variables of the driver's own library are not the program's. */
  g_assert_cmpuint (info->variables->len, ==, 1);
  const CCLBinaryVariable *table = &g_array_index (info->variables, CCLBinaryVariable, 0);
  g_assert_cmpstr (table->name, ==, "table");
  g_assert_cmpuint (table->size, ==, 20);
  g_assert_true (table->is_constant);
}

static void
test_own_object (Fixture *f)
{
  g_autoptr (CCLProgram) program = new_from_source (f);

  ccl_program_compile (program, 1, &f->device, NULL, 0, NULL, NULL, NULL, NULL, &f->err);
  g_assert_no_error (f->err);

  g_autoptr (GByteArray) binary = fetch (program);
  accepts (f, binary);
  g_assert_no_error (f->err);

  g_autoptr (CCLBinaryInfo) info = sample_parse (binary);
  g_assert_true (info->type == 0 || info->type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

static void
test_damaged (Fixture *f)
{
  static const char text[] = "kernel void add (global int *x, int n) {}";

  if (skip_unknown_driver (f))
    return;

  g_autoptr (GByteArray) binary = new_own_binary (f);
  gsize size = binary->len;

  assert_refused (f, text, strlen (text));
  assert_refused (f, text, sizeof text);
  assert_refused (f, binary->data, size / 2);

  /* A driver may end its binary in a few bytes of padding. */
  for (gsize cut = 0; cut <= size - 8; cut += cut < 128 || size - cut < 1024 ? 1 : 211)
    assert_refused (f, binary->data, cut);

  g_byte_array_set_size (binary, size + 40);
  for (int fill = 0; fill < 256; fill += 17)
    {
      memset (binary->data + size, fill, 40);
      assert_refused (f, binary->data, binary->len);
    }

  for (gsize tenths = 7; tenths > 0; tenths--)
    {
      memset (binary->data + size * tenths / 10, 0, size - size * tenths / 10);
      assert_refused (f, binary->data, size);
    }
}

static void
test_other_drivers (Fixture *f)
{
  static const CCLBinaryKind kinds[] = { CCL_BINARY_POCL,  CCL_BINARY_INTEL, CCL_BINARY_AMDGPU,
                                         CCL_BINARY_ZEBIN, CCL_BINARY_ELF,   CCL_BINARY_RUSTICL,
                                         CCL_BINARY_PTX };

  if (skip_unknown_driver (f))
    return;

  g_autoptr (GByteArray) own = new_own_binary (f);
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GByteArray) binary = sample_new (kinds[i]);

      /* Only PoCL's sample is for another device of the same driver. */
      if (kinds[i] == CCL_BINARY_POCL || kinds[i] != ccl_binary_detect (own->data, own->len))
        {
          g_assert_false (accepts (f, binary));
          assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA,
                        ccl_binary_kind_describe (kinds[i]),
                        ccl_device_get_info_array (f->device, CL_DEVICE_NAME, char, NULL));
        }
    }
}

static void
test_bitcode (Fixture *f)
{
  g_autoptr (GByteArray) binary = sample_read ("add.bc");

  if (skip_unknown_driver (f))
    return;

  if (accepts (f, binary))
    assert_runs (f, binary);
  else
    {
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "LLVM bitcode");
      g_assert_false (test_driver_is (f, "Oclgrind"));
    }
}

static void
test_spirv (Fixture *f)
{
  g_autoptr (GByteArray) binary = sample_read ("add.spv");
  g_autoptr (GByteArray) narrow = sample_read ("add-32.spv");
  const char *languages = ccl_device_get_info_array (f->device, CL_DEVICE_IL_VERSION, char, NULL);

  assert_refused (f, binary->data, binary->len / 2);
  if (strstr (languages, "SPIR-V") == NULL)
    {
      g_assert_false (accepts (f, binary));
      assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "takes no SPIR-V");
      return;
    }

  g_assert_true (accepts (f, binary));
  assert_runs (f, binary);

  g_assert_false (accepts (f, narrow));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "32-bit", "64-bit");
  binary->data[5] = 9;
  g_assert_false (accepts (f, binary));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "SPIR-V 1.9");
}

/* PoCL 7.1 would crash on it. */
static void
test_spirv_event (Fixture *f)
{
  g_autoptr (GByteArray) binary = sample_read ("event.spv");
  gboolean is_accepted = accepts (f, binary);

  g_clear_error (&f->err);
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_il (f->ctx, binary->data, binary->len, &f->err);

  g_assert_cmpint (program != NULL, ==, is_accepted);
  if (!is_accepted)
    assert_fails (&f->err, CCL_ERROR, CCL_ERROR_UNSUPPORTED_OCL, "SPIR-V");
}

static gboolean
accepts_bundle (Fixture *f, const CCLBundle *bundle)
{
  g_autoptr (GByteArray) file = g_bytes_unref_to_array (ccl_bundle_encode (bundle, NULL));

  g_assert_false (takes_as_own (f, file->data, file->len, NULL));
  return accepts (f, file);
}

static void
test_bundle (Fixture *f)
{
  g_autoptr (CCLBundle) bundle = sample_new_bundle ();
  g_autoptr (GBytes) own = g_byte_array_free_to_bytes (new_own_binary (f));
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (f->device, &f->err);
  CCLDeviceIdentity older = identity;

  g_assert_true (accepts_bundle (f, bundle));

  older.driver_version = "0.1";
  ccl_bundle_add_entry (bundle, &older, NULL, NULL, own, NULL);
  ccl_bundle_set_fallback (bundle, CCL_FALLBACK_NONE, NULL, NULL, NULL);
  g_assert_null (ccl_device_find_entry (f->device, bundle, &f->err));
  g_assert_false (accepts_bundle (f, bundle));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, identity.device_name,
                identity.driver_version, "no sources", "'Wide'", "'Narrow'", "driver 0.1");

  ccl_bundle_add_entry (bundle, &identity, NULL, NULL, nothing, NULL);
  g_assert_false (accepts_bundle (f, bundle));
  assert_fails (&f->err, CCL_ERROR, CCL_ERROR_INVALID_DATA, "it is empty");

  ccl_bundle_add_entry (bundle, &identity, NULL, NULL, own, NULL);
  g_assert_true (ccl_device_find_entry (f->device, bundle, &f->err)->binary == own);
  g_assert_true (accepts_bundle (f, bundle));
}

static gboolean
collect (CCLDevice *device, gpointer devices)
{
  g_ptr_array_add (devices, ccl_device_unwrap (device));
  return TRUE;
}

static void
test_foreach (Fixture *f)
{
  g_autoptr (GByteArray) binary = new_own_binary (f);
  g_autoptr (GPtrArray) devices = g_ptr_array_new ();

  g_assert_true (ccl_binary_foreach_device (binary->data, binary->len, collect, devices, &f->err));
  g_assert_true (g_ptr_array_find (devices, ccl_device_unwrap (f->device), NULL));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/devices/own", test_own);
  test_add ("/devices/own-object", test_own_object);
  test_add ("/devices/damaged", test_damaged);
  test_add ("/devices/other-drivers", test_other_drivers);
  test_add ("/devices/bitcode", test_bitcode);
  test_add ("/devices/spirv", test_spirv);
  test_add ("/devices/spirv-event", test_spirv_event);
  test_add ("/devices/bundle", test_bundle);
  test_add ("/devices/foreach", test_foreach);
  return g_test_run ();
}
