/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "source/ccl-probe-private.h"

#include <string.h>

/* The answer is the low part of the type's size, its code, and the high part of the size. Each is one
 * more than that, since 0 is not allowed, and fits in 16 bits, as Mesa keeps no more. */
#define SIZE_BASE 4096
#define SIZE_LIMIT (SIZE_BASE * 32768)

#define HAS_DOUBLE "defined cl_khr_fp64 || defined __opencl_c_fp64"
#define HAS_HALF "defined cl_khr_fp16"
#define HAS_QUEUES "__OPENCL_C_VERSION__ == 200 || defined __opencl_c_device_enqueue"
#define HAS_DEPTH "defined cl_khr_depth_images"
#define WRITES_3D "defined cl_khr_3d_image_writes || defined __opencl_c_3d_image_writes"

static const char *const widths[] = { "", "2", "3", "4", "8", "16" };

/* A type's code is 0 if it is not built in. Then come the numbers, each followed by its vectors, and
 * then these. */
#define FIRST_OBJECT (1 + (CCL_SCALAR_DOUBLE + 1) * (guint) G_N_ELEMENTS (widths))

static const struct
{
  const char *name;
  const char *condition; /* for the compiler to know the name */
} objects[] = {
  { "sampler_t", "1" },
  { "queue_t", HAS_QUEUES },
  { "image1d_t", "1" },
  { "image1d_array_t", "1" },
  { "image1d_buffer_t", "1" },
  { "image2d_t", "1" },
  { "image2d_array_t", "1" },
  { "image2d_depth_t", HAS_DEPTH },
  { "image2d_array_depth_t", HAS_DEPTH },
  { "image3d_t", "1" },
};

static guint
code_of_number (CCLScalar scalar, guint width_index)
{
  return 1 + scalar * (guint) G_N_ELEMENTS (widths) + width_index;
}

/* The user may have made macros of the words that a probe needs, as in `#define double float`,
 * and errors of warnings. */
void
ccl_probe_append_prelude (GString *text)
{
  g_string_append (text, "\n\n#undef signed\n#undef sizeof\n#undef void\n"
                         "#undef reqd_work_group_size\n"
                         "#pragma clang diagnostic ignored \"-Weverything\"\n");
  for (CCLScalar scalar = 0; scalar <= CCL_SCALAR_DOUBLE; scalar++)
    for (guint i = 0; i < G_N_ELEMENTS (widths); i++)
      g_string_append_printf (text, "#undef %s%s\n", ccl_scalar_get_name (scalar), widths[i]);

  g_string_append (text, "#ifdef cl_khr_fp64\n"
                         "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                         "#endif\n"
                         "#ifdef cl_khr_fp16\n"
                         "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "#endif\n"
                         "#ifdef cl_khr_3d_image_writes\n"
                         "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n"
                         "#endif\n");

  /* C++ for OpenCL has other ways to compare types. */
  g_string_append (text,
                   "#ifdef __cplusplus\n"
                   "template <class ccl_t, bool> struct ccl_holder_ { typedef void ccl_type; };\n"
                   "template <class ccl_t> struct ccl_holder_<ccl_t, true>\n"
                   "{ typedef __underlying_type (ccl_t) ccl_type; };\n"
                   "#define __builtin_types_compatible_p(a, b) (__is_same (a, b) \\\n"
                   "  || __is_same (ccl_holder_<a, __is_enum (a)>::ccl_type, b))\n"
                   "#endif\n");
}

/* Appends a link of a chain of conditional expressions, which gives @code if @type is @other. */
static void
append_test (GString *text, const char *condition, const char *type, const char *other, guint code)
{
  g_string_append_printf (text, "#if %s\n__builtin_types_compatible_p (%s, %s) ? %u :\n#endif\n",
                          condition, type, other, code);
}

/* An enum is compatible with the integer type that holds it. */
static void
append_number_tests (GString *text, const char *type)
{
  append_test (text, "1", type, "signed char", code_of_number (CCL_SCALAR_CHAR, 0));
  for (CCLScalar scalar = 0; scalar <= CCL_SCALAR_DOUBLE; scalar++)
    for (guint i = 0; i < G_N_ELEMENTS (widths); i++)
      {
        g_autofree char *name = g_strconcat (ccl_scalar_get_name (scalar), widths[i], NULL);

        append_test (text,
                     scalar == CCL_SCALAR_DOUBLE          ? HAS_DOUBLE
                     : scalar == CCL_SCALAR_HALF && i > 0 ? HAS_HALF
                                                          : "1",
                     type, name, code_of_number (scalar, i));
      }
}

/* An image's access is part of its type. */
static void
append_object_tests (GString *text, const char *type, const CCLParam *param)
{
  gboolean is_image = param->kind == CCL_PARAM_IMAGE;
  gboolean writes = param->reported.access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
  const char *access = !is_image ? ""
                       : !writes ? "__read_only "
                       : param->reported.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY
                           ? "__write_only "
                           : "__read_write ";

  for (guint i = 0; i < G_N_ELEMENTS (objects); i++)
    if (g_str_has_prefix (objects[i].name, "image") == is_image)
      {
        g_autofree char *name = g_strconcat (access, objects[i].name, NULL);
        gboolean writes_3d = writes && strcmp (objects[i].name, "image3d_t") == 0;

        append_test (text, writes_3d ? WRITES_3D : objects[i].condition, type, name,
                     FIRST_OBJECT + i);
      }
}

/* sizeof is an error for an incomplete type, but a variable of one may be declared, and its size is
 * then not a constant. No variable may be a half. Older compilers, OpenCL C 1.1 and C++ are left with
 * sizeof. */
static void
define_pointee_size (GString *text, guint index, const char *type)
{
  g_string_append_printf (
      text,
      "#if __clang_major__ >= 7 && __OPENCL_C_VERSION__ >= 120 && !defined __cplusplus\n"
      "extern __typeof__ (*__builtin_choose_expr (__builtin_types_compatible_p (%s, half),\n"
      "  (__constant char *) 0, (__constant %s *) 0)) ccl_probed_%u_;\n"
      "#define CCL_SIZE_ (__builtin_constant_p (__builtin_object_size (&ccl_probed_%u_, 2)) \\\n"
      "  ? __builtin_object_size (&ccl_probed_%u_, 2) : 0)\n"
      "#else\n"
      "#define CCL_SIZE_ sizeof (%s)\n"
      "#endif\n",
      type, type, index, index, index, type);
}

void
ccl_probe_append (GString *text, guint index, const char *type, const CCLParam *param,
                  gboolean measures_pointee)
{
  const char *space = strrchr (type, ' ');

  /* The name may have become a macro after the kernel used it. */
  g_string_append_printf (text, "#undef %s\n#undef CCL_SIZE_\n", space != NULL ? space + 1 : type);
  if (param->kind == CCL_PARAM_OPAQUE)
    g_string_append_printf (text, "#define CCL_SIZE_ sizeof (%s)\n", type);
  else if (param->kind == CCL_PARAM_BUFFER && measures_pointee)
    define_pointee_size (text, index, type);
  else
    g_string_append (text, "#define CCL_SIZE_ 0\n");

  g_string_append_printf (text,
                          "enum { ccl_size_%u_ = CCL_SIZE_ < %d ? CCL_SIZE_ : 0, ccl_code_%u_ =\n",
                          index, SIZE_LIMIT, index);
  if (param->kind != CCL_PARAM_IMAGE)
    append_number_tests (text, type);
  if (param->kind != CCL_PARAM_BUFFER)
    append_object_tests (text, type, param);

  g_string_append_printf (
      text,
      "0 };\n"
      "__kernel __attribute__ ((reqd_work_group_size (1 + ccl_size_%u_ %% %d, 1 + ccl_code_%u_,\n"
      "  1 + ccl_size_%u_ / %d))) void " CCL_PROBE_NAME " (int ccl_unused) {}\n",
      index, SIZE_BASE, index, index, SIZE_BASE, index);
}

CCLResolvedType
ccl_probe_decode (const size_t answer[3])
{
  size_t code = answer[1] - 1;

  if (answer[0] == 0 || answer[2] == 0 || code >= FIRST_OBJECT + G_N_ELEMENTS (objects))
    return (CCLResolvedType){ NULL, 0 };
  if (code == 0)
    return (CCLResolvedType){ NULL, answer[0] - 1 + (answer[2] - 1) * SIZE_BASE };
  if (code >= FIRST_OBJECT)
    return (CCLResolvedType){ g_intern_static_string (objects[code - FIRST_OBJECT].name), 0 };

  g_autofree char *name = g_strconcat (ccl_scalar_get_name ((code - 1) / G_N_ELEMENTS (widths)),
                                       widths[(code - 1) % G_N_ELEMENTS (widths)], NULL);
  return (CCLResolvedType){ g_intern_string (name), 0 };
}
