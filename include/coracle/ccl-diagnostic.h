/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-program.h"

G_BEGIN_DECLS

/**
 * CCLSeverity:
 * @CCL_SEVERITY_NOTE: more about the diagnostic before it
 * @CCL_SEVERITY_WARNING: the build goes on
 * @CCL_SEVERITY_ERROR: the build fails
 *
 * How grave a diagnostic is.
 */
typedef enum
{
  CCL_SEVERITY_NOTE,
  CCL_SEVERITY_WARNING,
  CCL_SEVERITY_ERROR
} CCLSeverity;

/**
 * CCLDiagnostic:
 * @file: (nullable): the user's own name for the file, in UTF-8; %NULL if the compiler gave no place
 * @line: the line, from 1; 0 if it is not known
 * @column: the byte in that line, from 1; 0 if it is not known
 * @severity: how grave it is
 * @text: what the compiler said
 * @device: the device whose compiler said it
 *
 * One remark of a compiler.
 */
typedef struct
{
  char *file;
  guint line;
  guint column;
  CCLSeverity severity;
  char *text;
  CCLDevice *device;
} CCLDiagnostic;

#define CCL_TYPE_DIAGNOSTIC (ccl_diagnostic_get_type ())

CCL_EXPORT GType ccl_diagnostic_get_type (void) G_GNUC_CONST;
CCL_EXPORT CCLDiagnostic *ccl_diagnostic_copy (const CCLDiagnostic *diagnostic);
CCL_EXPORT void ccl_diagnostic_free (CCLDiagnostic *diagnostic);

CCL_EXPORT GPtrArray *ccl_program_list_diagnostics (CCLProgram *program, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLDiagnostic, ccl_diagnostic_free)

G_END_DECLS
