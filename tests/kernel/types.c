/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A typedef, an enum or a struct is checked as the type that it names, however the program was made. */

#include <dlfcn.h>
#include <string.h>

#include "ccl-test-run.h"

typedef struct
{
  cl_float3 at, tint;
  cl_float power;
} Lamp;

typedef struct
{
  cl_int values[20000];
} Large;

static guint n_builds;
static guint n_builds_allowed = G_MAXUINT;

/* Counts the library's builds on their way to the driver. */
cl_int
clBuildProgram (cl_program program, cl_uint n_devices, const cl_device_id *devices,
                const char *options, ccl_program_callback callback, void *data)
{
  cl_int (*build) (cl_program, cl_uint, const cl_device_id *, const char *, ccl_program_callback,
                   void *);

  *(void **) &build = dlsym (RTLD_NEXT, "clBuildProgram");
  if (++n_builds > n_builds_allowed)
    return CL_OUT_OF_HOST_MEMORY;
  return build (program, n_devices, devices, options, callback, data);
}

#define launch(f, program, name, ...)                                                              \
  ccl_launch (ccl_program_get_kernel ((program), (name), &(f)->err), (f)->queue, CCL_RANGE (1),    \
              &(f)->err, __VA_ARGS__)

/* What a program can know of its types. */
typedef enum
{
  KNOWS_SIZES = 0,
  KNOWS_NAMES = 1 << 0,
  KNOWS_SIGNS = 1 << 1,
  KNOWS_ALL = KNOWS_NAMES | KNOWS_SIGNS
} Knowledge;

static void
check_numbers (Fixture *f, CCLProgram *program, Knowledge knows)
{
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 6, &f->err);
  const cl_float3 point = { { 1, 2, 3 } };
  const cl_int3 wrong = { { 1, 2, 3 } };
  const char *real = knows & KNOWS_NAMES ? "real_t (float)" : "float";

  launch (f, program, "numbers", out, 2.5, -3, 1ULL << 40, 1, -1, point);
  assert_array_holds (f, out, float, 2.5F, -3, 0x1p40F, 1, -1, 3);
  launch (f, program, "numbers", out, CCL_VALUE (0.5F), 0, 7, 0, CCL_VALUE (1), CCL_VALUE (point));
  assert_array_holds (f, out, float, 0.5F, 0, 7, 0, 1, 3);

  launch (f, program, "numbers", out, CCL_VALUE (2.5), 0, 0, 0, 1, point);
  assert_bad_args (f, real, "8 bytes", "has 4 bytes");
  launch (f, program, "numbers", out, 1e300, 0, 0, 0, 1, point);
  assert_bad_args (f, real, "overflows");
  launch (f, program, "numbers", out, 1, 300, 0, 0, 1, point);
  assert_bad_args (f, "argument 2", "exactly");
  launch (f, program, "numbers", out, 1, 0, 0, 0.5, 1, point);
  assert_bad_args (f, "argument 4", "exactly");
  launch (f, program, "numbers", out, 1, 0, 0, 0, 1, wrong);
  assert_bad_args (f, knows & KNOWS_NAMES ? "point_t (float3)" : "float3", "cl_int4");
  if (!(knows & KNOWS_SIGNS))
    return;

  launch (f, program, "numbers", out, 1, 200, 0, 0, 1, point);
  assert_bad_args (f, "small_t (char) s", "exactly");
  launch (f, program, "numbers", out, 1, 0, -1, 0, 1, point);
  assert_bad_args (f, "count_t (ulong) c", "exactly");
}

static void
check_structs (Fixture *f, CCLProgram *program)
{
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 2, &f->err);
  const Lamp lamp = { { { 1, 2, 3 } }, { { 4, 5, 6 } }, 7 };
  const float packed[] = { 1, 2, 3, 4, 5, 6, 7 };
  const cl_short cell[] = { 11, 0, 0 };

  launch (f, program, "lamp", out, CCL_VALUE (lamp));
  if (GLIB_SIZEOF_VOID_P == 4 && test_driver_is (f, "Portable"))
    g_test_message ("The values go unchecked: PoCL on i386 misreads a struct that has a vector");
  else
    assert_array_holds (f, out, float, 4, 7);
  launch (f, program, "cell", out, CCL_VALUE (cell));
  assert_array_holds (f, out, float, 11);

  launch (f, program, "lamp", out, CCL_VALUE (packed));
  assert_bad_args (f, "argument 1", "28 bytes", "has 48 bytes");
  launch (f, program, "lamp", out, 1);
  assert_bad_args (f, "argument 1", "48 bytes with CCL_VALUE");
  launch (f, program, "cell", out, CCL_VALUE (cell[0]));
  assert_bad_args (f, "has 6 bytes");
}

static void
check_pointers (Fixture *f, CCLProgram *program, Knowledge knows)
{
  const Lamp lamp = { .power = 20 };
  const cl_half one = 0x3C00;
  g_autoptr (CCLArray) floats =
      ccl_array_new_copy (f->queue, ((const float[]){ 0, 300 }), 2, &f->err);
  g_autoptr (CCLArray) lamps = ccl_array_new_copy (f->queue, &lamp, 1, &f->err);
  g_autoptr (CCLArray) halves = ccl_array_new_copy (f->queue, &one, 1, &f->err);
  g_autoptr (CCLArray) large = ccl_array_new (f->queue, Large, 1, &f->err);
  g_autoptr (CCLArray) ints = ccl_array_new (f->queue, int, 2, &f->err);
  const char *real = knows & KNOWS_NAMES ? "real_t (float)" : "float";

  launch (f, program, "pointers", floats, floats, lamps, halves, large, ints);
  assert_array_holds (f, floats, float, 321, 300);

  launch (f, program, "pointers", ints, floats, lamps, halves, large, ints);
  assert_bad_args (f, "argument 0", real, "an array of int");
  launch (f, program, "pointers", floats, ints, lamps, halves, large, ints);
  assert_bad_args (f, "argument 1", real, "an array of int");
  launch (f, program, "pointers", floats, floats, floats, halves, large, ints);
  assert_bad_args (f, "argument 2", "an array of float", "have 48 bytes");
  launch (f, program, "pointers", floats, floats, lamps, floats, large, ints);
  assert_bad_args (f, "argument 3", "half");
  launch (f, program, "pointers", floats, floats, lamps, halves, lamps, ints);
  assert_bad_args (f, "argument 4", "have 80000 bytes");
}

/* Takes @made, which took @builds builds since the last call. Launches must add none. */
static void
check (Fixture *f, CCLProgram *made, guint builds, Knowledge knows)
{
  g_autoptr (CCLProgram) program = made;

  g_assert_no_error (f->err);
  check_numbers (f, program, knows);
  check_structs (f, program);
  check_pointers (f, program, knows);
  g_assert_cmpuint (n_builds, ==, builds);
}

/* Turns the cache off, and counts builds from 0. */
static void
start (void)
{
  g_setenv ("CCL_CACHE", "0", TRUE);
  n_builds = 0;
}

static const char *
path_of (const char *name)
{
  return g_test_get_filename (G_TEST_DIST, "kernel", name, NULL);
}

/* Takes @made. The result's builds are counted from 0. */
static CCLProgram *
reload_without_sources (Fixture *f, CCLProgram *made)
{
  g_autoptr (CCLProgram) program = made;
  g_autoptr (GBytes) bundle =
      ccl_program_pack_bundle (program, NULL, CCL_BUNDLE_NO_SOURCE, &f->err);

  n_builds = 0;
  return ccl_program_load_bytes (f->ctx, bundle, NULL, &f->err);
}

static void
test_source (Fixture *f)
{
  start ();
  check (f, ccl_program_load (f->ctx, path_of ("kernels/types.cl"), "-Werror", &f->err), 2,
         KNOWS_ALL);
}

static void
test_cache (Fixture *f)
{
  start ();
  const char *path = path_of ("kernels/types.cl");

  g_setenv ("CCL_CACHE", "1", TRUE);
  g_autoptr (CCLProgram) first = ccl_program_load (f->ctx, path, NULL, &f->err);
  n_builds = 0;
  CCLProgram *second = ccl_program_load (f->ctx, path, NULL, &f->err);

  g_assert_cmpint (ccl_program_get_origin (second), ==, CCL_ORIGIN_BINARY);
  check (f, second, 1, KNOWS_ALL);
}

static void
test_bundle (Fixture *f)
{
  start ();
  CCLProgram *loaded = ccl_program_load (f->ctx, path_of ("kernels/types.cl"), NULL, &f->err);

  check (f, reload_without_sources (f, loaded), 1, KNOWS_ALL);
}

static void
test_spirv (Fixture *f)
{
  start ();
  const char *named = path_of ("data/types-named.spv");

  if (test_skip_unless (test_accepts_file (f, named), "SPIR-V"))
    return;

  check (f, ccl_program_load (f->ctx, named, NULL, &f->err), 1, KNOWS_NAMES);
  check (f, reload_without_sources (f, ccl_program_load (f->ctx, named, NULL, &f->err)), 1,
         KNOWS_NAMES);
  start ();
  check (f, ccl_program_load (f->ctx, path_of ("data/types.spv"), NULL, &f->err), 1, KNOWS_SIZES);
}

/* The second build gives the typedef another meaning. */
static void
test_built_by_hand (Fixture *f)
{
  start ();
  g_autoptr (CCLProgram) program =
      ccl_program_new_from_source_file (f->ctx, path_of ("kernels/types.cl"), &f->err);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 6, &f->err);
  const cl_float3 point = { { 0 } };

  ccl_program_build (program, "-cl-kernel-arg-info -DREAL=int", &f->err);

  CCLKernel *kernel = ccl_kernel_new (program, "numbers", &f->err);
  ccl_launch (kernel, f->queue, CCL_RANGE (1), &f->err, out, 2.5, 0, 0, 0, 1, point);
  assert_bad_args (f, "real_t (int) r", "exactly");
  g_object_unref (kernel);

  ccl_program_build (program, "-cl-kernel-arg-info", &f->err);
  check (f, g_steal_pointer (&program), 4, KNOWS_ALL);
}

static CCLProgram *
load_text (Fixture *f, const char *text, const char *options)
{
  start ();
  return ccl_program_load (f->ctx, test_write ("k.cl", text), options, &f->err);
}

static void
test_plain (Fixture *f)
{
  g_autoptr (CCLProgram) program = load_text (
      f,
      "typedef int own;\n" TEST_KERNEL (
          "(own) n") "\nkernel void other (global void *v, global size_t *s, local own *l) {}",
      NULL);

  g_assert_cmpint (test_run (f, program), ==, 1);
  g_assert_cmpuint (n_builds, ==, 1);
}

/* The types are in a header, and macros then take their names and those of the built-in types. */
static void
test_macros (Fixture *f)
{
  test_write ("types.h", "typedef uint number;\n");

  g_autoptr (CCLProgram) program =
      load_text (f,
                 "#include \"types.h\"\nkernel void k (global int *out, number n) { *out = n; }\n"
                 "#define number float\n#define double float\n#define uint float\n#define float4 "
                 "int\n// the end",
                 "-cl-std=CL1.1");

  g_assert_cmpint (test_run (f, program), ==, 1);
}

static void
test_names_like_images (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      load_text (f,
                 "typedef uint image_dim_t; typedef struct { int w, h; } image_desc_t;\n"
                 "kernel void k (global float *out, image_dim_t n, image_desc_t d)\n"
                 "{ *out = n * d.h; }",
                 NULL);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 1, &f->err);
  const cl_int desc[] = { 2, 7 };

  launch (f, program, "k", out, 3, CCL_VALUE (desc));
  assert_array_holds (f, out, float, 21);
  launch (f, program, "k", out, -1, CCL_VALUE (desc));
  assert_bad_args (f, "image_dim_t (uint) n", "exactly");
}

/* NVIDIA's driver cannot build either kernel with argument information. */
static void
test_names_beyond_ascii (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      load_text (f,
                 "typedef uint Größe; kernel void none (void) {}\n"
                 "kernel void k (global float *out, float α, Größe n) { *out = α * n; }",
                 NULL);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 1, &f->err);

  launch (f, program, "k", out, 3, 7);
  assert_array_holds (f, out, float, 21);
  launch (f, program, "k", out, out, 7);
  assert_bad_args (f, "float α");
  launch (f, program, "k", out, 3, -1);
  assert_bad_args (f, "Größe (uint) n", "exactly");
}

/* Takes @made, whose kernel is k (global float *out, real_t r, enum mode m, global Pair *p). */
static void
check_dialect (Fixture *f, CCLProgram *made)
{
  g_autoptr (CCLProgram) program = made;
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 1, &f->err);

  launch (f, program, "k", out, 2.5, 1, NULL);
  assert_array_holds (f, out, float, 3.5F);
  launch (f, program, "k", out, 2.5, 1, out);
  assert_bad_args (f, "argument 3", "have 8 bytes");
  g_assert_cmpuint (n_builds, ==, 2);
}

#define DIALECT_KERNEL                                                                             \
  "enum mode { SLOW, FAST }; typedef struct { int a, b; } Pair;\n"                                 \
  "kernel void k (global float *out, real_t r, enum mode m, global Pair *p) { *out = r + m; }"

static void
test_opencl_c_1_1 (Fixture *f)
{
  check_dialect (f, load_text (f, "typedef float real_t; " DIALECT_KERNEL, "-cl-std=CL1.1"));
}

static void
test_cpp (Fixture *f)
{
  g_autoptr (CCLProgram) plain = ccl_program_load_source (
      f->ctx, "template <class T> T twice (T x);\n" TEST_KERNEL ("n"), "-cl-std=CLC++", NULL);

  if (!test_skip_unless (plain != NULL, "C++ for OpenCL"))
    check_dialect (f, load_text (f, "using real_t = float; " DIALECT_KERNEL, "-cl-std=CLC++"));
}

/* The program still runs, and the cache does not make the loss last. */
static void
test_failed_probe (Fixture *f)
{
  const char *path = test_write (
      "k.cl", "typedef uint number; kernel void k (global int *out, number n) { *out = n; }");

  start ();
  g_setenv ("CCL_CACHE", "1", TRUE);
  n_builds_allowed = 1;
  g_autoptr (CCLProgram) first = ccl_program_load (f->ctx, path, NULL, &f->err);
  n_builds_allowed = G_MAXUINT;

  launch (f, first, "k", NULL, 1);
  assert_bad_args (f, "(number n)", "not known");
  assert_loads (f, path, NULL, CCL_ORIGIN_SOURCE, 1);
}

static void
test_wide_numbers (Fixture *f)
{
  const char *extensions =
      ccl_device_get_info_array (f->device, CL_DEVICE_EXTENSIONS, char, &f->err);
  if (test_skip_unless (strstr (extensions, "cl_khr_fp64") != NULL, "double precision"))
    return;

  g_autoptr (CCLProgram) program =
      load_text (f,
                 "typedef double real_t; typedef double2 pair_t;\n"
                 "kernel void k (global float *out, real_t r, pair_t p) { *out = (r - 1) * p.y; }",
                 NULL);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 1, &f->err);
  const cl_double2 pair = { { 0, 0x1p40 } };

  launch (f, program, "k", out, 1 + 0x1p-40, pair);
  assert_array_holds (f, out, float, 1);
  launch (f, program, "k", out, CCL_VALUE (1.0F), pair);
  assert_bad_args (f, "real_t (double) r", "has 8 bytes");
}

/* A kernel has one signature for both, so a plain number cannot suit them. */
static void
test_devices_disagree (Fixture *f)
{
  CCLPlatform *platform = ccl_context_get_platform (f->ctx, &f->err);
  g_autoptr (CCLContext) both =
      ccl_context_new_from_devices (ccl_platform_get_num_devices (platform, &f->err),
                                    ccl_platform_get_all_devices (platform, &f->err), &f->err);

  if (test_skip_unless (ccl_context_get_num_devices (both, &f->err) == 2, "two devices"))
    return;

  g_autoptr (CCLLoader) loader = ccl_loader_new (both);

  start ();
  ccl_loader_add_file (loader, test_write ("k.cl", "typedef T t; kernel void k (t x) {}"));
  ccl_loader_add_options (loader, ccl_context_get_device (both, 0, &f->err), "-DT=int");
  ccl_loader_add_options (loader, ccl_context_get_device (both, 1, &f->err), "-DT=float");

  g_autoptr (CCLProgram) program = ccl_loader_load (loader, &f->err);
  g_autoptr (CCLQueue) queue =
      ccl_queue_new (both, ccl_context_get_device (both, 1, &f->err), 0, &f->err);

  ccl_launch (ccl_program_get_kernel (program, "k", &f->err), queue, CCL_RANGE (1), &f->err, 1);
  assert_bad_args (f, "(t x)", "not known");
}

static CCLImage *
new_image (Fixture *f, cl_mem_object_type type, size_t depth)
{
  float pixels[4][4] = { { 1 }, { 3 }, { 5 }, { 7 } };
  const CCLImageDesc desc = {
    .image_type = type, .image_width = 2, .image_height = 1, .image_depth = depth
  };

  return ccl_image_new_v (f->ctx, CL_MEM_COPY_HOST_PTR, &(cl_image_format){ CL_RGBA, CL_FLOAT },
                          &desc, pixels, &f->err);
}

/* NVIDIA's compiler fails on a write to an image whose type is a typedef. */
static gboolean
can_paint (Fixture *f)
{
  return !test_driver_is (f, "NVIDIA");
}

/* Takes @made. */
static void
check_objects (Fixture *f, CCLProgram *made)
{
  g_autoptr (CCLProgram) program = made;
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 2, &f->err);
  g_autoptr (CCLImage) picture = new_image (f, CL_MEM_OBJECT_IMAGE2D, 0);
  g_autoptr (CCLImage) volume = new_image (f, CL_MEM_OBJECT_IMAGE3D, 2);
  g_autoptr (CCLSampler) sampler =
      ccl_sampler_new (f->ctx, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, &f->err);

  launch (f, program, "sample", out, picture, volume, sampler);
  assert_array_holds (f, out, float, 3, 5);

  cl_sampler handle = ccl_sampler_unwrap (sampler);
  launch (f, program, "paint", picture);
  launch (f, program, "sample", out, picture, volume, CCL_VALUE (handle));
  assert_array_holds (f, out, float, can_paint (f) ? 9 : 3, 5);

  launch (f, program, "sample", out, picture, volume, 1);
  assert_bad_args (f, "Sampler (sampler_t) sampler");
  launch (f, program, "sample", out, picture, picture, sampler);
  assert_bad_args (f, "Volume (image3d_t) volume", "dimensions");
  launch (f, program, "paint", sampler);
  assert_bad_args (f, "Canvas (image2d_t) canvas");
}

static void
test_objects (Fixture *f)
{
  if (test_skip_without_images (f))
    return;

  start ();
  CCLProgram *program = ccl_program_load (f->ctx, path_of ("kernels/object-types.cl"),
                                          can_paint (f) ? NULL : "-DCANNOT_PAINT", &f->err);

  g_assert_no_error (f->err);
  check_objects (f, reload_without_sources (f, g_object_ref (program)));
  check_objects (f, program);
}

/* Where the driver needs the typedef renamed, this program cannot have that. It must not run wrongly. */
static void
test_sampler_clash (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      load_text (f,
                 "typedef sampler_t S; struct own { int S, sampler_t; };\n"
                 "kernel void other (S s) {}\n" TEST_KERNEL ("n"),
                 NULL);
  g_autoptr (CCLSampler) sampler =
      ccl_sampler_new (f->ctx, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, &f->err);

  g_assert_cmpint (test_run (f, program), ==, 1);
  launch (f, program, "other", sampler);
  if (test_driver_is (f, "Oclgrind") || test_driver_is (f, "Portable"))
    assert_bad_args (f, "(S s)", "a sampler");
  g_assert_no_error (f->err);
}

/* Oclgrind builds the first kernel but cannot create it. */
static void
test_beside_uncreatable (Fixture *f)
{
  g_autoptr (CCLProgram) program =
      load_text (f,
                 "typedef uint number; kernel void a (global int *o, int n) { __builtin_assume (n "
                 "> 0); *o = n; }\n"
                 "kernel void k (global int *out, number n) { *out = n; }",
                 NULL);

  g_assert_cmpint (test_run (f, program), ==, 1);
}

/* These keep the typedef from being renamed. They must not run wrongly. */
static void
test_image_clash (Fixture *f)
{
  static const char *const typedefs[] = { "#ifndef image_in\ntypedef image2d_t image_in;\n#endif\n",
                                          "#undef image_in\ntypedef image2d_t image_in;\n" };

  if (test_skip_without_images (f))
    return;

  g_autoptr (CCLImage) image =
      ccl_image_new_2d (f->ctx, CL_RGBA, CL_FLOAT, 1, 1, (float[4]){ 2.5F }, &f->err);
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 1, &f->err);
  g_autoptr (CCLSampler) sampler =
      ccl_sampler_new (f->ctx, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &f->err);

  for (gsize i = 0; i < G_N_ELEMENTS (typedefs); i++)
    {
      g_autofree char *text =
          g_strconcat (typedefs[i],
                       "kernel void k (global float *out, image_in t, sampler_t s)\n"
                       "{ *out = read_imagef (t, s, (int2) 0).x; }",
                       NULL);
      g_autoptr (CCLProgram) made = load_text (f, text, NULL);
      g_autoptr (CCLProgram) saved = reload_without_sources (f, g_object_ref (made));

      for (int is_saved = 0; is_saved < 2; is_saved++)
        {
          launch (f, is_saved ? saved : made, "k", out, image, sampler);
          if (test_driver_is (f, "Portable"))
            assert_bad_args (f, "argument 1", "misreads an image");
          else
            assert_array_holds (f, out, float, 2.5F);
        }
    }
}

static void
test_warnings_as_errors (Fixture *f)
{
  g_autoptr (CCLArray) out = ccl_array_new (f->queue, float, 1, &f->err);
  g_autoptr (CCLProgram) program =
      load_text (f,
                 "typedef float real; kernel void k (global float *out, real a) { *out = a; }\n"
                 "#pragma clang diagnostic error \"-Wunused-parameter\"\n",
                 NULL);

  launch (f, program, "k", out, 2.5);
  assert_array_holds (f, out, float, 2.5F);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add ("/types/source", test_source);
  test_add ("/types/cache", test_cache);
  test_add ("/types/bundle", test_bundle);
  test_add ("/types/spirv", test_spirv);
  test_add ("/types/built-by-hand", test_built_by_hand);
  test_add ("/types/plain", test_plain);
  test_add ("/types/macros", test_macros);
  test_add ("/types/names-like-images", test_names_like_images);
  test_add ("/types/names-beyond-ascii", test_names_beyond_ascii);
  test_add ("/types/opencl-c-1.1", test_opencl_c_1_1);
  test_add ("/types/cpp", test_cpp);
  test_add ("/types/wide-numbers", test_wide_numbers);
  test_add ("/types/devices-disagree", test_devices_disagree);
  test_add ("/types/objects", test_objects);
  test_add ("/types/sampler-clash", test_sampler_clash);
  test_add ("/types/image-clash", test_image_clash);
  test_add ("/types/warnings-as-errors", test_warnings_as_errors);
  test_add ("/types/beside-uncreatable", test_beside_uncreatable);
  test_add ("/types/failed-probe", test_failed_probe);
  return g_test_run ();
}
