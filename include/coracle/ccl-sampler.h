/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

#define CCL_TYPE_SAMPLER (ccl_sampler_get_type ())
#define CCL_SAMPLER(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_SAMPLER, CCLSampler))
#define CCL_IS_SAMPLER(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_SAMPLER))

CCL_EXPORT GType ccl_sampler_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLSampler *ccl_sampler_new_wrap (cl_sampler handle);
CCL_EXPORT void ccl_sampler_destroy (CCLSampler *sampler);
CCL_EXPORT CCLSampler *ccl_sampler_new (CCLContext *ctx, cl_bool normalized,
                                        cl_addressing_mode addressing, cl_filter_mode filter,
                                        GError **err);
CCL_EXPORT CCLSampler *ccl_sampler_new_full (CCLContext *ctx, const cl_sampler_properties *props,
                                             GError **err);

/**
 * ccl_sampler_get_info:
 * @sampler: a sampler
 * @param: the `CL_*` constant to ask for
 * @err: return location for an error
 *
 * Asks `clGetSamplerInfo()`.
 *
 * In new code, prefer ccl_sampler_get_info_scalar() or ccl_sampler_get_info_array(), which give a
 * typed value.
 *
 * Returns: (transfer none): the answer, valid as long as @sampler, or %NULL on error
 */
#define ccl_sampler_get_info(sampler, param, err)                                                  \
  ccl_wrapper_get_info ((CCLWrapper *) (sampler), NULL, (param), 0, CCL_INFO_SAMPLER, CL_FALSE,    \
                        (err))

/**
 * ccl_sampler_get_info_scalar:
 * @sampler: a sampler
 * @param: the `CL_*` constant to ask for
 * @T: the type of the value
 * @err: return location for an error
 *
 * Asks `clGetSamplerInfo()` for one value.
 *
 * Returns: the value, all zero on error
 */
#define ccl_sampler_get_info_scalar(sampler, param, T, err)                                        \
  (*(T *) CCL_INFO_VALUE_ (sampler, NULL, param, T, CCL_INFO_SAMPLER, err))

/**
 * ccl_sampler_get_info_array:
 * @sampler: a sampler
 * @param: the `CL_*` constant to ask for
 * @T: the type of an element, or of a pointer to one
 * @err: return location for an error
 *
 * Asks `clGetSamplerInfo()` for an array or a string.
 *
 * Returns: (transfer none): the first element, valid as long as @sampler; zeroed on error
 */
#define ccl_sampler_get_info_array(sampler, param, T, err)                                         \
  CCL_AS_ARRAY_ (T, CCL_INFO_VALUE_ (sampler, NULL, param, T, CCL_INFO_SAMPLER, err))

/**
 * ccl_sampler_ref:
 * @sampler: a sampler
 *
 * Adds a reference to @sampler.
 *
 * In new code, prefer g_object_ref().
 */
#define ccl_sampler_ref(sampler) ccl_wrapper_ref ((CCLWrapper *) (sampler))

/**
 * ccl_sampler_unref:
 * @sampler: a sampler
 *
 * The same as ccl_sampler_destroy().
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
#define ccl_sampler_unref(sampler) ccl_sampler_destroy (sampler)

/**
 * ccl_sampler_unwrap:
 * @sampler: a sampler
 *
 * Lends the `cl_sampler`, without retaining it.
 *
 * Returns: (transfer none): the handle, valid as long as @sampler
 */
#define ccl_sampler_unwrap(sampler) ((cl_sampler) ccl_wrapper_unwrap ((CCLWrapper *) (sampler)))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSampler, ccl_sampler_destroy)

G_END_DECLS
