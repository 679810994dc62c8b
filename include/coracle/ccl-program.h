/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

/**
 * CCLProgramBinary:
 *
 * A driver's binary, lent by ccl_program_get_binary() for making another program.
 */
typedef struct ccl_program_binary CCLProgramBinary;

/**
 * ccl_program_callback: (skip)
 * @handle: the OpenCL handle
 * @data: the data given with the callback
 *
 * Runs, on any thread, when a build, compilation or link has ended.
 */
typedef void (CL_CALLBACK *ccl_program_callback) (cl_program handle, void *data);

/**
 * CCLOrigin:
 * @CCL_ORIGIN_UNKNOWN: it was wrapped from a handle
 * @CCL_ORIGIN_SOURCE: OpenCL C
 * @CCL_ORIGIN_BINARY: a driver's binaries
 * @CCL_ORIGIN_IL: SPIR-V
 * @CCL_ORIGIN_BUILT_IN: kernels that the devices have built in
 * @CCL_ORIGIN_LINK: other programs
 *
 * What a program was made from.
 */
typedef enum
{
  CCL_ORIGIN_UNKNOWN,
  CCL_ORIGIN_SOURCE,
  CCL_ORIGIN_BINARY,
  CCL_ORIGIN_IL,
  CCL_ORIGIN_BUILT_IN,
  CCL_ORIGIN_LINK
} CCLOrigin;

/**
 * CCLState:
 * @CCL_STATE_FAILED: the latest build, compilation or link failed
 * @CCL_STATE_LOADED: it is not built yet
 * @CCL_STATE_BUILDING: a build is under way
 * @CCL_STATE_COMPILED: it is an object, to be linked
 * @CCL_STATE_LIBRARY: it is a library, to be linked
 * @CCL_STATE_BUILT: its kernels can run
 *
 * How far a program has come on a device.
 */
typedef enum
{
  CCL_STATE_FAILED,
  CCL_STATE_LOADED,
  CCL_STATE_BUILDING,
  CCL_STATE_COMPILED,
  CCL_STATE_LIBRARY,
  CCL_STATE_BUILT
} CCLState;

/**
 * CCLBundleFlags:
 * @CCL_BUNDLE_DEFAULT: binaries, and the sources to fall back on
 * @CCL_BUNDLE_NO_SOURCE: binaries alone
 *
 * What goes into a bundle.
 */
typedef enum
{
  CCL_BUNDLE_DEFAULT = 0,
  CCL_BUNDLE_NO_SOURCE = 1 << 0
} CCLBundleFlags;

#define CCL_TYPE_PROGRAM (ccl_program_get_type ())
#define CCL_PROGRAM(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_PROGRAM, CCLProgram))
#define CCL_IS_PROGRAM(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_PROGRAM))

CCL_EXPORT GType ccl_program_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLProgram *ccl_program_new_wrap (cl_program handle);
CCL_EXPORT void ccl_program_destroy (CCLProgram *program);
CCL_EXPORT CCLProgram *ccl_program_new_from_source_file (CCLContext *ctx, const char *path,
                                                         GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_source_files (CCLContext *ctx, cl_uint count,
                                                          const char **paths, GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_source (CCLContext *ctx, const char *source,
                                                    GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_sources (CCLContext *ctx, cl_uint count,
                                                     const char **sources, const size_t *lengths,
                                                     GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_binary_file (CCLContext *ctx, CCLDevice *device,
                                                         const char *path, cl_int *status_out,
                                                         GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_binary_files (CCLContext *ctx, cl_uint n_devices,
                                                          CCLDevice *const *devices,
                                                          const char **paths, cl_int *status_out,
                                                          GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_binary (CCLContext *ctx, CCLDevice *device,
                                                    CCLProgramBinary *binary, cl_int *status_out,
                                                    GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_binaries (CCLContext *ctx, cl_uint n_devices,
                                                      CCLDevice *const *devices,
                                                      CCLProgramBinary **binaries,
                                                      cl_int *status_out, GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_built_in_kernels (CCLContext *ctx, cl_uint n_devices,
                                                              CCLDevice *const *devices,
                                                              const char *names, GError **err);
CCL_EXPORT CCLProgram *ccl_program_new_from_il (CCLContext *ctx, const void *data, size_t size,
                                                GError **err);
CCL_EXPORT cl_bool ccl_program_build (CCLProgram *program, const char *options, GError **err);
CCL_EXPORT cl_bool ccl_program_build_full (CCLProgram *program, cl_uint n_devices,
                                           CCLDevice *const *devices, const char *options,
                                           ccl_program_callback callback, void *data, GError **err);
CCL_EXPORT const char *ccl_program_get_build_log (CCLProgram *program, GError **err);
CCL_EXPORT const char *ccl_program_get_device_build_log (CCLProgram *program, CCLDevice *device,
                                                         GError **err);
CCL_EXPORT cl_bool ccl_program_compile (CCLProgram *program, cl_uint n_devices,
                                        CCLDevice *const *devices, const char *options,
                                        cl_uint n_headers, CCLProgram **headers,
                                        const char **header_names, ccl_program_callback callback,
                                        void *data, GError **err);
CCL_EXPORT CCLProgram *ccl_program_link (CCLContext *ctx, cl_uint n_devices,
                                         CCLDevice *const *devices, const char *options,
                                         cl_uint n_inputs, CCLProgram **inputs,
                                         ccl_program_callback callback, void *data, GError **err);
CCL_AVAILABLE_IN_3_1 CCLProgram *ccl_program_link_with_log (CCLContext *ctx,
                                                            CCLProgram *const *inputs,
                                                            guint n_inputs, const char *options,
                                                            char **log_out, GError **err);
CCL_EXPORT cl_uint ccl_program_get_opencl_version (CCLProgram *program, GError **err);
CCL_EXPORT CCLKernel *ccl_program_get_kernel (CCLProgram *program, const char *name, GError **err);
CCL_EXPORT CCLEvent *ccl_program_enqueue_kernel (CCLProgram *program, const char *name,
                                                 CCLQueue *queue, cl_uint dims,
                                                 const size_t *offset, const size_t *gws,
                                                 const size_t *lws, CCLEventWaitList *wait,
                                                 GError **err, ...);
CCL_EXPORT CCLEvent *ccl_program_enqueue_kernel_v (CCLProgram *program, const char *name,
                                                   CCLQueue *queue, cl_uint dims,
                                                   const size_t *offset, const size_t *gws,
                                                   const size_t *lws, CCLEventWaitList *wait,
                                                   void **args, GError **err);
CCL_EXPORT CCLProgramBinary *ccl_program_get_binary (CCLProgram *program, CCLDevice *device,
                                                     GError **err);
CCL_EXPORT cl_bool ccl_program_save_binary (CCLProgram *program, CCLDevice *device,
                                            const char *path, GError **err);
CCL_EXPORT cl_bool ccl_program_save_all_binaries (CCLProgram *program, const char *prefix,
                                                  const char *suffix, char ***paths_out,
                                                  GError **err);
CCL_EXPORT gboolean ccl_program_save_bundle (CCLProgram *program, const char *path, GError **err);
CCL_EXPORT GBytes *ccl_program_pack_bundle (CCLProgram *program, GBytes *base, CCLBundleFlags flags,
                                            GError **err);
CCL_EXPORT CCLOrigin ccl_program_get_origin (CCLProgram *program);
CCL_EXPORT CCLState ccl_program_get_state (CCLProgram *program, CCLDevice *device, GError **err);
CCL_EXPORT const char *ccl_program_get_source (CCLProgram *program, GError **err);
CCL_EXPORT const char *ccl_program_get_options (CCLProgram *program, CCLDevice *device,
                                                GError **err);
CCL_EXPORT GStrv ccl_program_list_kernel_names (CCLProgram *program, GError **err);
CCL_EXPORT CCLDevice *ccl_program_get_device (CCLProgram *program, cl_uint index, GError **err);
CCL_EXPORT cl_uint ccl_program_get_num_devices (CCLProgram *program, GError **err);
CCL_EXPORT CCLDevice *const *ccl_program_get_all_devices (CCLProgram *program, GError **err);

#ifndef __GI_SCANNER__
static inline void *
ccl_program_get_array_ (CCLWrapper *program, cl_uint param, size_t size, GError **err)
{
  if (param == CL_PROGRAM_BINARIES)
    return NULL;
  return ccl_wrapper_get_info_value (program, NULL, param, size, CCL_INFO_PROGRAM, CL_FALSE, err);
}
#endif

/**
 * ccl_program_get_info:
 * @program: a program
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetProgramInfo()`.
 *
 * Returns: (transfer none): the answer, valid as long as @program, or %NULL on error
 */
#define ccl_program_get_info(program, param, err)                                                  \
  ccl_wrapper_get_info ((CCLWrapper *) (program), NULL, (param), 0, CCL_INFO_PROGRAM, CL_FALSE,    \
                        (err))

/**
 * ccl_program_get_info_scalar:
 * @program: a program
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetProgramInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_program_get_info_scalar(program, param, T, err)                                        \
  (*(T *) CCL_INFO_VALUE_ (program, NULL, param, T, CCL_INFO_PROGRAM, err))

/**
 * ccl_program_get_info_array:
 * @program: a program
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetProgramInfo()` for an array or a string. `CL_PROGRAM_BINARIES` gives %NULL; use
 * ccl_program_get_binary().
 *
 * Returns: (transfer none): the first element, valid as long as @program; zeroed on error
 */
#define ccl_program_get_info_array(program, param, T, err)                                         \
  CCL_AS_ARRAY_ (T, ccl_program_get_array_ ((CCLWrapper *) (program), (param), sizeof (T), (err)))

/**
 * ccl_program_get_build_info:
 * @program: a program
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetProgramBuildInfo()`.
 *
 * Returns: (transfer none): the answer, valid as long as @program, or %NULL on error
 */
#define ccl_program_get_build_info(program, device, param, err)                                    \
  ccl_wrapper_get_info ((CCLWrapper *) (program), (CCLWrapper *) (device), (param), 0,             \
                        CCL_INFO_PROGRAM_BUILD, CL_FALSE, (err))

/**
 * ccl_program_get_build_info_scalar:
 * @program: a program
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetProgramBuildInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_program_get_build_info_scalar(program, device, param, T, err)                          \
  (*(T *) CCL_INFO_VALUE_ (program, device, param, T, CCL_INFO_PROGRAM_BUILD, err))

/**
 * ccl_program_get_build_info_array:
 * @program: a program
 * @device: a device
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetProgramBuildInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @program; zeroed on error
 */
#define ccl_program_get_build_info_array(program, device, param, T, err)                           \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (program, device, param, T, CCL_INFO_PROGRAM_BUILD, err))

/**
 * ccl_program_ref:
 * @program: a program
 *
 * Adds a reference to @program.
 */
#define ccl_program_ref(program) ccl_wrapper_ref ((CCLWrapper *) (program))

/**
 * ccl_program_unref:
 * @program: a program
 *
 * The same as ccl_program_destroy().
 */
#define ccl_program_unref(program) ccl_program_destroy (program)

/**
 * ccl_program_unwrap:
 * @program: a program
 *
 * Lends the `cl_program`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @program
 */
#define ccl_program_unwrap(program) ((cl_program) ccl_wrapper_unwrap ((CCLWrapper *) (program)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLProgram, ccl_program_destroy)

G_END_DECLS
