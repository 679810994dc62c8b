/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "source/ccl-accessor-private.h"

#define CHUNK G_STRINGIFY (CCL_ACCESSOR_CHUNK)

/* Overloading tells the address spaces apart, with no need to know the variable's type. All names
 * have a prefix, to keep clear of the user's macros. */
/* clang-format off */
static const char prelude[] =
    "#ifndef CCL_ACCESSORS_\n"
    "#define CCL_ACCESSORS_\n"
    "#define CCL_COPY_(ccl_space, ccl_is_constant, ccl_write) \\\n"
    "static void __attribute__ ((overloadable, unused)) \\\n"
    "ccl_copy_ (const volatile ccl_space void *ccl_x, ulong ccl_all, global uchar *ccl_data, \\\n"
    "           ulong ccl_offset, ulong ccl_size, int ccl_operation) { \\\n"
    "  ccl_space uchar *ccl_at = (ccl_space uchar *) ccl_x + ccl_offset; \\\n"
    "  ulong ccl_i = (ulong) get_global_id (0) * " CHUNK "; \\\n"
    "  ulong ccl_end = ccl_i + " CHUNK "; \\\n"
    "  if (ccl_operation == 0) { \\\n"
    "    ((global ulong *) ccl_data)[0] = (ulong) (size_t) ccl_x; \\\n"
    "    ((global ulong *) ccl_data)[1] = ccl_all; \\\n"
    "    ((global ulong *) ccl_data)[2] = ccl_is_constant; \\\n"
    "  } else for (; ccl_i < ccl_end && ccl_i < ccl_size; ccl_i++) { \\\n"
    "    if (ccl_operation == 1) ccl_data[ccl_i] = ccl_at[ccl_i]; else { ccl_write; } \\\n"
    "  } \\\n"
    "}\n"
    "CCL_COPY_ (global, 0, ccl_at[ccl_i] = ccl_data[ccl_i])\n"
    "CCL_COPY_ (constant, 1, )\n"
    "#endif\n";
/* clang-format on */

void
ccl_accessor_append (GString *text, const char *name, const char *size)
{
  g_string_append (text, prelude);
  g_string_append_printf (
      text,
      "kernel void " CCL_ACCESSOR_PREFIX
      "%s (global uchar *ccl_data, ulong ccl_offset, ulong ccl_size, int ccl_operation)\n"
      "{ ccl_copy_ (&%s, %s, ccl_data, ccl_offset, ccl_size, ccl_operation); }\n",
      name, name, size);
}
