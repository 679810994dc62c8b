/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-diagnostic.h>

/* Returns the device's log with each diagnostic as "path:line:column: severity: text", in the
 * user's own files. If @diagnostics is not NULL, they are appended to it too. */
char *ccl_program_translate_log (CCLProgram *program, cl_device_id device, GPtrArray *diagnostics);

/* The same for all devices, appended to @log. Either of @diagnostics and @log may be NULL. */
gboolean ccl_program_read_logs (CCLProgram *self, GPtrArray *diagnostics, GString *log,
                                GError **err);

static inline GPtrArray *
ccl_diagnostics_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_diagnostic_free);
}
