/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib-object.h>

#include "ccl-opencl.h"

/**
 * CCL_EXPORT:
 *
 * Marks a declaration that the library exports.
 */
#if defined _WIN32 && defined CCL_STATIC
#define CCL_EXPORT
#elif defined _WIN32 && defined CCL_COMPILATION
#define CCL_EXPORT __declspec(dllexport)
#elif defined _WIN32
#define CCL_EXPORT __declspec(dllimport)
#elif defined __GNUC__
#define CCL_EXPORT __attribute__ ((visibility ("default")))
#else
#define CCL_EXPORT
#endif

/**
 * CCL_AVAILABLE_IN_3_1:
 *
 * Marks an exported declaration that is new in version 3.1.
 *
 * A program that must also run on 3.0 can define `CCL_VERSION_MAX_ALLOWED` as
 * `G_ENCODE_VERSION (3, 0)`. The compiler then warns about each use of such a declaration.
 *
 * Since: 3.1
 */
#if defined CCL_VERSION_MAX_ALLOWED && CCL_VERSION_MAX_ALLOWED < G_ENCODE_VERSION(3, 1)
#define CCL_AVAILABLE_IN_3_1 CCL_EXPORT G_UNAVAILABLE (3, 1)
#else
#define CCL_AVAILABLE_IN_3_1 CCL_EXPORT
#endif

/**
 * CCL_NO_EXPORT:
 *
 * Marks a declaration as hidden. Kept for programs written for cf4ocl.
 */
#define CCL_NO_EXPORT G_GNUC_INTERNAL

/**
 * CCL_DEPRECATED:
 *
 * Marks a declaration as deprecated. Kept for programs written for cf4ocl.
 */
#define CCL_DEPRECATED G_DEPRECATED

/**
 * CCL_DEPRECATED_EXPORT:
 *
 * Both %CCL_EXPORT and %CCL_DEPRECATED.
 */
#define CCL_DEPRECATED_EXPORT CCL_EXPORT CCL_DEPRECATED

/**
 * CCL_DEPRECATED_NO_EXPORT:
 *
 * Both %CCL_NO_EXPORT and %CCL_DEPRECATED.
 */
#define CCL_DEPRECATED_NO_EXPORT CCL_NO_EXPORT CCL_DEPRECATED

/**
 * CCL_UNUSED:
 * @x: a variable
 *
 * Silences the warning that @x is not used.
 */
#define CCL_UNUSED(x) ((void) (x))

G_BEGIN_DECLS

typedef struct ccl_wrapper CCLWrapper;
typedef struct ccl_dev_container CCLDevContainer;
typedef struct ccl_memobj CCLMemObj;
typedef struct ccl_array CCLArray;
typedef struct ccl_buffer CCLBuffer;
typedef struct ccl_context CCLContext;
typedef struct ccl_device CCLDevice;
typedef struct ccl_event CCLEvent;
typedef struct ccl_image CCLImage;
typedef struct ccl_kernel CCLKernel;
typedef struct ccl_pipe CCLPipe;
typedef struct ccl_platform CCLPlatform;
typedef struct ccl_program CCLProgram;
typedef struct ccl_sampler CCLSampler;
typedef struct ccl_svm CCLSvm;
typedef struct ccl_queue CCLQueue;
typedef struct ccl_platforms CCLPlatforms;

/**
 * CCLEventWaitList: (skip)
 *
 * Events that a command waits for. The variable starts as %NULL and is passed by address. Every
 * call that waits on it consumes it, also when it fails, and leaves it %NULL.
 */
typedef GPtrArray *CCLEventWaitList;

CCL_EXPORT void ccl_common_version_print (const char *name);
CCL_EXPORT void ccl_strv_clear (char **strv);

G_END_DECLS
