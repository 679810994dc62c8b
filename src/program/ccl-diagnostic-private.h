/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-diagnostic.h>

#include "program/ccl-source-private.h"

/* Gives @log with each diagnostic as "path:line:column: severity: text", in the user's own files.
 * @source may be NULL. If @records is not, the diagnostics are appended to it too. */
char *ccl_log_translate (const char *log, const CCLSource *source, cl_device_id device,
                         GPtrArray *records);

static inline GPtrArray *
ccl_diagnostics_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) ccl_diagnostic_free);
}
