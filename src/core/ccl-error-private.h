/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-error.h>

#include "core/ccl-debug-private.h"
#include "core/ccl-entry-points-private.h"
#include "core/ccl-fork-private.h"

const char *ccl_gettext (const char *msgid) G_GNUC_FORMAT (1);

/* Messages keep to ASCII quotes: g_printerr() shows others as "?" unless the program set a locale. */
#define _(msgid) ccl_gettext (msgid)
#define N_(msgid) msgid

/* Whether a call must return its failure value at once, before any guard: either @err is already
 * set, or this is a child of fork(), in which case it sets @err. */
static inline gboolean
ccl_failed (GError **err)
{
  if (G_UNLIKELY (ccl_forked))
    {
      ccl_fork_explain (err);
      return TRUE;
    }
  return G_UNLIKELY (err != NULL && *err != NULL);
}

/* These do nothing if @err is already set. They make the message valid UTF-8, whatever bytes a path
 * or a driver's text has. */
void ccl_set_error (GError **err, CCLErrorCode code, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ccl_set_status_error (GError **err, cl_int status, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Whether @status is success. The message's arguments are evaluated only if it is not. */
#define ccl_check_status(status, err, ...)                                                         \
  (G_LIKELY ((status) == CL_SUCCESS)                                                               \
   || (ccl_set_status_error ((err), (status), __VA_ARGS__), FALSE))

/* Calls an OpenCL @function that returns a handle or a pointer, with @status_out as its last argument.
 * A NULL result is then always a failure: clvk can return one and leave the status as it was. */
#define CCL_CREATE(status_out, function, ...)                                                      \
  ccl_check_created ((*(status_out) = CL_SUCCESS, function (__VA_ARGS__, (status_out))),           \
                     (status_out))

static inline gpointer
ccl_check_created (gpointer result, cl_int *status)
{
  if (G_UNLIKELY (result == NULL) && *status == CL_SUCCESS)
    *status = CL_INVALID_OPERATION;
  return result;
}

/* Whether @error means that the driver ran out of resources or lost the device. Other errors mean
 * that it refused the request or lacks a feature. @error may be NULL. */
gboolean ccl_error_is_fault (const GError *error);

/* Adds lines of detail below the message. */
void ccl_error_append (GError **err, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* CCL_DEBUG=fatal-errors must stop only at errors that reach the program. So a function that has a
 * GError of its own starts with this. Until it returns, no error stops the program; then one in its
 * caller's @err does, which may be NULL. */
#define CCL_HANDLES_ERRORS(err)                                                                    \
  G_GNUC_UNUSED g_auto (CCLErrorScope) error_scope = ccl_error_scope_begin (err)

typedef struct
{
  gboolean is_open;
  GError **err; /* NULL unless it was clear at the start */
} CCLErrorScope;

CCLErrorScope ccl_error_scope_open (GError **err);
void ccl_error_scope_close (CCLErrorScope *self);

static inline CCLErrorScope
ccl_error_scope_begin (GError **err)
{
  return ccl_debug_has (CCL_DEBUG_FATAL_ERRORS) ? ccl_error_scope_open (err) : (CCLErrorScope){ 0 };
}

static inline void
ccl_error_scope_end (CCLErrorScope *self)
{
  if (G_UNLIKELY (self->is_open))
    ccl_error_scope_close (self);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CCLErrorScope, ccl_error_scope_end)
