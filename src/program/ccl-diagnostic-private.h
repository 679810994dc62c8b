/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-diagnostic.h>

/* Gives the device's log with each diagnostic as "path:line:column: severity: text", in the user's
 * own files. If @records is not NULL, the diagnostics are appended to it too. */
char *ccl_program_translate_log (CCLProgram *program, cl_device_id device, GPtrArray *records);

static inline GPtrArray *
ccl_diagnostics_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_diagnostic_free);
}
