/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-version.h>
#include <stdio.h>

#include "core/ccl-error-private.h"

/**
 * ccl_common_version_print:
 * @name: the program's name
 *
 * Prints a program's name with the library's version, authors and licence, on standard output.
 */
void
ccl_common_version_print (const char *name)
{
  g_return_if_fail (name != NULL);

  /* Scripts read the first line. */
  printf ("%s %s compiled with %s for OpenCL %s\n", name, CCL_VERSION_STRING_FINAL, CCL_COMPILER,
          CCL_OPENCL_VERSION);
  g_print (
      "%s",
      _ ("Copyright (C) The Coracle authors. The interface is that of cf4ocl, by Nuno Fachada.\n"
         "Licence: GNU LGPL, version 3 or later. This is free software, with no warranty.\n"));
}

/**
 * ccl_strv_clear: (skip)
 * @strv: (transfer full) (nullable): a vector of strings
 *
 * Frees a vector of strings.
 *
 * In new code, prefer g_strfreev(), which does the same.
 */
void
ccl_strv_clear (char **strv)
{
  g_strfreev (strv);
}
