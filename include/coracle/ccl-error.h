/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-types.h"

G_BEGIN_DECLS

/**
 * CCLErr: (skip)
 *
 * The name that cf4ocl gives to `GError`.
 *
 * In new code, prefer `GError`.
 */
typedef GError CCLErr;

/**
 * CCLErrorCode:
 * @CCL_SUCCESS: no error
 * @CCL_ERROR_OPENFILE: a file cannot be opened for writing
 * @CCL_ERROR_ARGS: an argument of the call is wrong
 * @CCL_ERROR_INVALID_DATA: the data given is missing or damaged
 * @CCL_ERROR_STREAM_WRITE: writing failed
 * @CCL_ERROR_DEVICE_NOT_FOUND: there is no such platform or device
 * @CCL_ERROR_UNSUPPORTED_OCL: the platform or device lacks the feature
 * @CCL_ERROR_INFO_UNAVAILABLE_OCL: the driver has no answer to a query
 * @CCL_ERROR_SYMBOL_NOT_FOUND: the program has no such symbol
 * @CCL_ERROR_OTHER: any other failure
 *
 * The codes of the %CCL_ERROR domain.
 */
typedef enum ccl_error_code
{
  CCL_SUCCESS = 0,
  CCL_ERROR_OPENFILE = 1,
  CCL_ERROR_ARGS = 2,
  CCL_ERROR_INVALID_DATA = 3,
  CCL_ERROR_STREAM_WRITE = 4,
  CCL_ERROR_DEVICE_NOT_FOUND = 5,
  CCL_ERROR_UNSUPPORTED_OCL = 6,
  CCL_ERROR_INFO_UNAVAILABLE_OCL = 7,
  CCL_ERROR_SYMBOL_NOT_FOUND = 8,
  CCL_ERROR_OTHER = 15
} CCLErrorCode;

/**
 * CCL_ERROR:
 *
 * The domain of the errors that Coracle finds itself. Its codes are #CCLErrorCode.
 */
#define CCL_ERROR (ccl_error_quark ())

/**
 * CCL_OCL_ERROR:
 *
 * The domain of the errors that a driver reports. Its codes are OpenCL's negative statuses.
 */
#define CCL_OCL_ERROR (ccl_ocl_error_quark ())

#define CCL_TYPE_ERROR_CODE (ccl_error_get_type ())

CCL_EXPORT GType ccl_error_get_type (void) G_GNUC_CONST;
CCL_EXPORT void ccl_err_clear (GError **err);
CCL_EXPORT GQuark ccl_error_quark (void);

/* The scanner wants an enumeration for each function that gives a GQuark. These codes have none. */
#ifdef __GI_SCANNER__
guint32 ccl_ocl_error_quark (void);
#else
CCL_EXPORT GQuark ccl_ocl_error_quark (void);
#endif

CCL_EXPORT const char *ccl_err (int code);

CCL_EXPORT gboolean ccl_check_at (GError **err, const char *location, const char *function);

/**
 * CCL_CHECK:
 * @err: (nullable): the address of an error, or of %NULL
 *
 * Ends a run of calls. If there is an error, it puts the caller's file, line and function before
 * the message, unless that already has a place.
 *
 * Returns: whether there is no error
 */
#define CCL_CHECK(err) ccl_check_at ((err), G_STRLOC, __func__)

G_END_DECLS
