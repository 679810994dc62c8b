/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include <coracle/ccl-platforms.h>

#include "core/ccl-wrapper-private.h"

/**
 * CCLPlatforms:
 *
 * The installed platforms, in the ICD loader's order. The list keeps a reference to each.
 *
 * Start with ccl_platforms_new(), then read it with ccl_platforms_count() and ccl_platforms_get().
 * To find a device you do not need it: use ccl_device_new_matching().
 */

struct ccl_platforms
{
  GObject parent;

  GPtrArray *platforms;
};

typedef GObjectClass CCLPlatformsClass;

G_DEFINE_FINAL_TYPE (CCLPlatforms, ccl_platforms, G_TYPE_OBJECT)

static void
ccl_platforms_finalize (GObject *object)
{
  g_ptr_array_unref (((CCLPlatforms *) object)->platforms);

  G_OBJECT_CLASS (ccl_platforms_parent_class)->finalize (object);
}

static void
ccl_platforms_class_init (CCLPlatformsClass *klass)
{
  klass->finalize = ccl_platforms_finalize;
}

static void
ccl_platforms_init (CCLPlatforms *self)
{
  self->platforms = g_ptr_array_new_with_free_func (g_object_unref);
}

/**
 * ccl_platforms_new:
 * @err: return location for an error
 *
 * Lists the platforms. With no driver installed it fails with %CCL_ERROR_DEVICE_NOT_FOUND.
 *
 * Returns: (transfer full): the list, or %NULL on error
 */
CCLPlatforms *
ccl_platforms_new (GError **err)
{
  if (ccl_failed (err))
    return NULL;

  cl_uint count = 0;
  cl_int status = clGetPlatformIDs (0, NULL, &count);

  if (status == CL_PLATFORM_NOT_FOUND_KHR || (status == CL_SUCCESS && count == 0))
    {
      ccl_set_error (
          err, CCL_ERROR_DEVICE_NOT_FOUND,
          _ ("No OpenCL platform found: no driver is installed. Install your GPU's OpenCL driver, "
             "or PoCL to use the CPU (package pocl-opencl-icd on Debian and Ubuntu)"));
      return NULL;
    }

  g_autofree cl_platform_id *handles = g_new0 (cl_platform_id, count + 1);
  if (status == CL_SUCCESS)
    status = clGetPlatformIDs (count, handles, NULL);
  if (!ccl_check_status (status, err, _ ("Cannot list the platforms")))
    return NULL;

  CCLPlatforms *self = g_object_new (CCL_TYPE_PLATFORMS, NULL);
  for (cl_uint i = 0; i < count; i++)
    g_ptr_array_add (self->platforms, ccl_platform_new_wrap (handles[i]));
  return self;
}

/**
 * ccl_platforms_destroy: (skip)
 * @platforms: (transfer full) (nullable): a platform list
 *
 * Drops a reference to the list.
 *
 * In new code, prefer `g_autoptr` or g_object_unref().
 */
void
ccl_platforms_destroy (CCLPlatforms *platforms)
{
  ccl_wrapper_drop (platforms);
}

/**
 * ccl_platforms_count:
 * @platforms: (nullable): a platform list
 *
 * Counts the platforms.
 *
 * Returns: their number
 */
cl_uint
ccl_platforms_count (CCLPlatforms *platforms)
{
  return platforms != NULL ? platforms->platforms->len : 0;
}

/**
 * ccl_platforms_get:
 * @platforms: (nullable): a platform list
 * @index: a position below ccl_platforms_count()
 *
 * Gives one platform.
 *
 * Returns: (transfer none): the platform
 */
CCLPlatform *
ccl_platforms_get (CCLPlatforms *platforms, cl_uint index)
{
  if (platforms == NULL)
    return NULL;
  g_return_val_if_fail (index < platforms->platforms->len, NULL);

  return platforms->platforms->pdata[index];
}
