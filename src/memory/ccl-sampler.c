/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-sampler.h>

#include "device/ccl-context-private.h"

/**
 * CCLSampler:
 *
 * A `cl_sampler`: how a kernel reads an image.
 *
 * Start with ccl_sampler_new(), and pass the sampler to ccl_launch().
 */

struct ccl_sampler
{
  CCLWrapper parent;
};

typedef CCLWrapperClass CCLSamplerClass;

G_DEFINE_FINAL_TYPE (CCLSampler, ccl_sampler, CCL_TYPE_WRAPPER)

CCL_DEFINE_HANDLE_FUNCS (Sampler)

static void
ccl_sampler_class_init (CCLSamplerClass *klass)
{
  klass->kind = CCL_SAMPLER;
  klass->name = "Sampler";
  klass->retain = retain_handle;
  klass->release = release_handle;
  klass->context_kind = CCL_INFO_SAMPLER;
  klass->context_param = CL_SAMPLER_CONTEXT;
}

static void
ccl_sampler_init (CCLSampler *self G_GNUC_UNUSED)
{
}

/**
 * ccl_sampler_new_wrap: (skip)
 * @handle: the OpenCL handle
 *
 * Gives the wrapper of @handle. If it has none yet, the new wrapper takes over the caller's OpenCL
 * reference; otherwise only the wrapper's count goes up.
 *
 * Returns: (transfer full): the sampler
 */
CCLSampler *
ccl_sampler_new_wrap (cl_sampler handle)
{
  return ccl_wrapper_adopt (CCL_TYPE_SAMPLER, handle);
}

/**
 * ccl_sampler_destroy: (skip)
 * @sampler: (transfer full) (nullable): a sampler
 *
 * Drops a reference to @sampler. The last one frees the wrapper, and drops its references to other
 * objects.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_sampler_destroy (CCLSampler *sampler)
{
  ccl_wrapper_drop (sampler);
}

/**
 * ccl_sampler_new:
 * @ctx: a context
 * @normalized: whether coordinates run from 0 to 1
 * @addressing: a `CL_ADDRESS_*` mode
 * @filter: a `CL_FILTER_*` mode
 * @err: return location for an error
 *
 * Makes a sampler.
 *
 * Returns: (transfer full): the sampler, or %NULL on error
 */
CCLSampler *
ccl_sampler_new (CCLContext *ctx, cl_bool normalized, cl_addressing_mode addressing,
                 cl_filter_mode filter, GError **err)
{
  const cl_sampler_properties props[] = { CL_SAMPLER_NORMALIZED_COORDS,
                                          normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter,
                                          0 };

  return ccl_sampler_new_full (ctx, props, err);
}

/**
 * ccl_sampler_new_full: (skip)
 * @ctx: a context
 * @props: (nullable): keys and values, ended by 0
 * @err: return location for an error
 *
 * Makes a sampler from a property list, on any version of OpenCL. The defaults are normalized
 * coordinates, `CL_ADDRESS_CLAMP` and `CL_FILTER_NEAREST`. Below OpenCL 2.0, other keys are
 * ignored.
 *
 * Prefer ccl_sampler_new(), unless you need a property that it lacks.
 *
 * Returns: (transfer full): the sampler, or %NULL on error
 */
CCLSampler *
ccl_sampler_new_full (CCLContext *ctx, const cl_sampler_properties *props, GError **err)
{
  cl_uint version = ccl_context_get_opencl_version (ctx, err);
  if (version == 0)
    return NULL;

  cl_bool normalized = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  gboolean others = FALSE;

  for (const cl_sampler_properties *p = props; p != NULL && p[0] != 0; p += 2)
    {
      if (p[0] == CL_SAMPLER_NORMALIZED_COORDS)
        normalized = (cl_bool) p[1];
      else if (p[0] == CL_SAMPLER_ADDRESSING_MODE)
        addressing = (cl_addressing_mode) p[1];
      else if (p[0] == CL_SAMPLER_FILTER_MODE)
        filter = (cl_filter_mode) p[1];
      else
        others = TRUE;
    }

  if (others && version >= 200 && !ccl_check_version (version, 200, N_ ("sampler properties"), err))
    return NULL;

  /* Not every driver takes an empty list, or fills in the defaults that OpenCL lays down. */
  const cl_sampler_properties defaults[] = { CL_SAMPLER_NORMALIZED_COORDS,
                                             normalized,
                                             CL_SAMPLER_ADDRESSING_MODE,
                                             addressing,
                                             CL_SAMPLER_FILTER_MODE,
                                             filter,
                                             0 };
  cl_int status;
  cl_sampler handle =
      ccl_can_use_version (version, 200)
          ? CCL_CREATE (&status, clCreateSamplerWithProperties, ccl_handle (ctx),
                        others ? props : defaults)
          : CCL_CREATE (&status, clCreateSampler, ccl_handle (ctx), normalized, addressing, filter);

  if (!ccl_check_status (
          status, err, _ ("Cannot create a sampler with addressing mode 0x%X and filter mode 0x%X"),
          addressing, filter))
    return NULL;

  return ccl_sampler_new_wrap (handle);
}
