/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-error-private.h"

#include <libintl.h>

/**
 * ccl_error_quark:
 *
 * Gives the domain %CCL_ERROR.
 *
 * Returns: the quark
 */
GQuark
ccl_error_quark (void)
{
  return g_quark_from_static_string ("ccl-error-quark");
}

/**
 * ccl_ocl_error_quark:
 *
 * Gives the domain %CCL_OCL_ERROR.
 *
 * Returns: (type GLib.Quark): the quark
 */
GQuark
ccl_ocl_error_quark (void)
{
  return g_quark_from_static_string ("ccl-ocl-error-quark");
}

/**
 * ccl_err_clear: (skip)
 * @err: (nullable): the address of an error, or of %NULL
 *
 * Frees an error, and sets the variable to %NULL.
 *
 * In new code, prefer g_clear_error(), which does the same.
 */
void
ccl_err_clear (GError **err)
{
  g_clear_error (err);
}

/**
 * ccl_err:
 * @code: the status
 *
 * Puts an OpenCL status into words.
 *
 * Returns: (transfer none): a static phrase in English, never %NULL
 */
const char *
ccl_err (int code)
{
  static const char *const phrases[] = {
    [CL_SUCCESS] = "Success",
    [-(CL_DEVICE_NOT_FOUND)] = "Device not found",
    [-(CL_DEVICE_NOT_AVAILABLE)] = "Device not available",
    [-(CL_COMPILER_NOT_AVAILABLE)] = "Compiler not available",
    [-(CL_MEM_OBJECT_ALLOCATION_FAILURE)] = "Mem object allocation failure",
    [-(CL_OUT_OF_RESOURCES)] = "Out of resources",
    [-(CL_OUT_OF_HOST_MEMORY)] = "Out of host memory",
    [-(CL_PROFILING_INFO_NOT_AVAILABLE)] = "Profiling info not available",
    [-(CL_MEM_COPY_OVERLAP)] = "Mem copy overlap",
    [-(CL_IMAGE_FORMAT_MISMATCH)] = "Image format mismatch",
    [-(CL_IMAGE_FORMAT_NOT_SUPPORTED)] = "Image format not supported",
    [-(CL_BUILD_PROGRAM_FAILURE)] = "Build program failure",
    [-(CL_MAP_FAILURE)] = "Map failure",
    [-(CL_MISALIGNED_SUB_BUFFER_OFFSET)] = "Misaligned sub buffer offset",
    [-(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)] = "Exec status error for events in wait list",
    [-(CL_COMPILE_PROGRAM_FAILURE)] = "Compile program failure",
    [-(CL_LINKER_NOT_AVAILABLE)] = "Linker not available",
    [-(CL_LINK_PROGRAM_FAILURE)] = "Link program failure",
    [-(CL_DEVICE_PARTITION_FAILED)] = "Device partition failed",
    [-(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)] = "Kernel arg info not available",
    [-(CL_INVALID_VALUE)] = "Invalid value",
    [-(CL_INVALID_DEVICE_TYPE)] = "Invalid device type",
    [-(CL_INVALID_PLATFORM)] = "Invalid platform",
    [-(CL_INVALID_DEVICE)] = "Invalid device",
    [-(CL_INVALID_CONTEXT)] = "Invalid context",
    [-(CL_INVALID_QUEUE_PROPERTIES)] = "Invalid queue properties",
    [-(CL_INVALID_COMMAND_QUEUE)] = "Invalid command queue",
    [-(CL_INVALID_HOST_PTR)] = "Invalid host ptr",
    [-(CL_INVALID_MEM_OBJECT)] = "Invalid mem object",
    [-(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)] = "Invalid image format descriptor",
    [-(CL_INVALID_IMAGE_SIZE)] = "Invalid image size",
    [-(CL_INVALID_SAMPLER)] = "Invalid sampler",
    [-(CL_INVALID_BINARY)] = "Invalid binary",
    [-(CL_INVALID_BUILD_OPTIONS)] = "Invalid build options",
    [-(CL_INVALID_PROGRAM)] = "Invalid program",
    [-(CL_INVALID_PROGRAM_EXECUTABLE)] = "Invalid program executable",
    [-(CL_INVALID_KERNEL_NAME)] = "Invalid kernel name",
    [-(CL_INVALID_KERNEL_DEFINITION)] = "Invalid kernel definition",
    [-(CL_INVALID_KERNEL)] = "Invalid kernel",
    [-(CL_INVALID_ARG_INDEX)] = "Invalid arg index",
    [-(CL_INVALID_ARG_VALUE)] = "Invalid arg value",
    [-(CL_INVALID_ARG_SIZE)] = "Invalid arg size",
    [-(CL_INVALID_KERNEL_ARGS)] = "Invalid kernel args",
    [-(CL_INVALID_WORK_DIMENSION)] = "Invalid work dimension",
    [-(CL_INVALID_WORK_GROUP_SIZE)] = "Invalid work group size",
    [-(CL_INVALID_WORK_ITEM_SIZE)] = "Invalid work item size",
    [-(CL_INVALID_GLOBAL_OFFSET)] = "Invalid global offset",
    [-(CL_INVALID_EVENT_WAIT_LIST)] = "Invalid event wait list",
    [-(CL_INVALID_EVENT)] = "Invalid event",
    [-(CL_INVALID_OPERATION)] = "Invalid operation",
    [-(CL_INVALID_GL_OBJECT)] = "Invalid GL object",
    [-(CL_INVALID_BUFFER_SIZE)] = "Invalid buffer size",
    [-(CL_INVALID_MIP_LEVEL)] = "Invalid mip level",
    [-(CL_INVALID_GLOBAL_WORK_SIZE)] = "Invalid global work size",
    [-(CL_INVALID_PROPERTY)] = "Invalid property",
    [-(CL_INVALID_IMAGE_DESCRIPTOR)] = "Invalid image descriptor",
    [-(CL_INVALID_COMPILER_OPTIONS)] = "Invalid compiler options",
    [-(CL_INVALID_LINKER_OPTIONS)] = "Invalid linker options",
    [-(CL_INVALID_DEVICE_PARTITION_COUNT)] = "Invalid device partition count",
    [-(CL_INVALID_PIPE_SIZE)] = "Invalid pipe size",
    [-(CL_INVALID_DEVICE_QUEUE)] = "Invalid device queue",
    [-(CL_INVALID_SPEC_ID)] = "Invalid spec ID",
    [-(CL_MAX_SIZE_RESTRICTION_EXCEEDED)] = "Max size restriction exceeded",
  };

  if (code > 0 || code <= -(int) G_N_ELEMENTS (phrases))
    return "Unknown OpenCL error code";
  return phrases[-code] != NULL ? phrases[-code] : "Unassigned OpenCL error code";
}

const char *
ccl_gettext (const char *msgid)
{
  static gsize bound;

  if (g_once_init_enter (&bound))
    {
      bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
      bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
      g_once_init_leave (&bound, TRUE);
    }
  return g_dgettext (GETTEXT_PACKAGE, msgid);
}

static char *format_text (const char *format, va_list args) G_GNUC_PRINTF (1, 0);

static char *
format_text (const char *format, va_list args)
{
  g_autofree char *text = g_strdup_vprintf (format, args);

  return g_utf8_make_valid (text, -1);
}

/* How many calls of this thread are within CCL_HANDLES_ERRORS(). */
static GPrivate scope_depth;

static gboolean
errors_are_fatal (void)
{
  return ccl_debug_has (CCL_DEBUG_FATAL_ERRORS) && g_private_get (&scope_depth) == NULL;
}

static void
stop_if_fatal (const GError *error)
{
  if (error != NULL && errors_are_fatal ())
    g_error ("%s\nCCL_DEBUG=fatal-errors stops the program here.", error->message);
}

CCLErrorScope
ccl_error_scope_open (GError **err)
{
  g_private_set (&scope_depth,
                 GUINT_TO_POINTER (GPOINTER_TO_UINT (g_private_get (&scope_depth)) + 1));
  return (CCLErrorScope){ TRUE, err != NULL && *err == NULL ? err : NULL };
}

void
ccl_error_scope_close (CCLErrorScope *self)
{
  g_private_set (&scope_depth,
                 GUINT_TO_POINTER (GPOINTER_TO_UINT (g_private_get (&scope_depth)) - 1));
  stop_if_fatal (self->err != NULL ? *self->err : NULL);
}

/* Takes @error. */
static void
report (GError **err, GError *error)
{
  stop_if_fatal (error);
  g_propagate_error (err, error);
}

void
ccl_set_error (GError **err, CCLErrorCode code, const char *format, ...)
{
  /* With no @err, the library itself asks whether there is a feature, a file or an answer. */
  if (err != NULL ? *err != NULL : code != CCL_ERROR_ARGS || !errors_are_fatal ())
    return;

  va_list args;
  va_start (args, format);
  g_autofree char *text = format_text (format, args);
  va_end (args);

  report (err, g_error_new_literal (CCL_ERROR, code, text));
}

void
ccl_set_status_error (GError **err, cl_int status, const char *format, ...)
{
  if (err != NULL ? *err != NULL : !errors_are_fatal ())
    return;

  va_list args;
  va_start (args, format);
  g_autofree char *text = format_text (format, args);
  va_end (args);

  /* Scripts match the end of the first line, so it is not translated, and stays on that line. */
  report (err, g_error_new (CCL_OCL_ERROR, status, "%s (OpenCL error %d: %s).",
                            g_strdelimit (text, "\r\n", ' '), status, ccl_err (status)));
}

gboolean
ccl_error_is_fault (const GError *error)
{
  return g_error_matches (error, CCL_OCL_ERROR, CL_OUT_OF_HOST_MEMORY)
         || g_error_matches (error, CCL_OCL_ERROR, CL_OUT_OF_RESOURCES)
         || g_error_matches (error, CCL_OCL_ERROR, CL_DEVICE_NOT_AVAILABLE);
}

void
ccl_error_append (GError **err, const char *format, ...)
{
  if (err == NULL || *err == NULL)
    return;

  va_list args;
  va_start (args, format);
  g_autofree char *detail = format_text (format, args);
  va_end (args);

  g_autofree char *message = (*err)->message;
  (*err)->message = g_strconcat (message, "\n", g_strchomp (detail), NULL);
}

/**
 * ccl_check_at: (skip)
 * @err: (nullable): the address of an error, or of %NULL
 * @location: the caller's place, as `file:line`
 * @function: the caller's name
 *
 * Checks for an error as CCL_CHECK() does, at a place that the caller gives.
 *
 * Prefer CCL_CHECK(), which fills in the place.
 *
 * Returns: whether there is no error
 */
gboolean
ccl_check_at (GError **err, const char *location, const char *function)
{
  if (err == NULL || *err == NULL)
    return TRUE;

  /* A GError has no field to record that a place was added, so look for one in the message. */
  if (!g_regex_match_simple ("^.*?:\\d+: \\S+\\(\\): ", (*err)->message, G_REGEX_RAW, 0))
    g_prefix_error (err, "%s: %s(): ", location, function);
  return FALSE;
}
