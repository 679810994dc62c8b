/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* All that Coracle knows of particular drivers. No other file tests a driver's name. */

#include "device/ccl-traits-private.h"

#include "core/ccl-info-private.h"

#define POCL "Portable Computing Language"

/* The first row that matches counts. */
static const CCLTraits rows[] = {
  {
      POCL,
      "*",
      "*pocl-remote:*",
      .flags = CCL_TRAIT_REMOTE | CCL_TRAIT_NO_QUOTED_PATHS | CCL_TRAIT_FAST_CACHE,
      .source_name = "*tempfile*.cl",
  },
  {
      POCL,
      "*PoCL 7.*",
      "*",
      .flags = CCL_TRAIT_FAST_CACHE,
      .source_name = "*tempfile*.cl",
  },
  {
      POCL,
      "*",
      "*",
      .flags = CCL_TRAIT_NO_QUOTED_PATHS | CCL_TRAIT_FAST_CACHE,
      .source_name = "*tempfile*.cl",
  },
  {
      "Intel(R) OpenCL",
      "*",
      "*(Build *",
      .source_name = "1",
  },
  {
      "NVIDIA CUDA",
      "*",
      "*",
      .flags = CCL_TRAIT_LOG_IGNORES_LINE | CCL_TRAIT_FAST_CACHE,
      .source_name = "<kernel>",
  },
  {
      "Oclgrind",
      "*",
      "*",
      .flags = CCL_TRAIT_SIMULATOR | CCL_TRAIT_LOG_IGNORES_LINE,
      .source_name = "input.cl",
  },
  {
      "rusticl",
      "*",
      "*",
      .source_name = "input.cl",
  },
};

const CCLTraits *
ccl_traits_get (cl_device_id device)
{
  static const CCLTraits unknown;
  cl_platform_id platform;

  if (clGetDeviceInfo (device, CL_DEVICE_PLATFORM, sizeof (cl_platform_id), &platform, NULL)
      != CL_SUCCESS)
    return &unknown;

  g_autofree char *name = ccl_info_ask_string (platform, CCL_INFO_PLATFORM, CL_PLATFORM_NAME, NULL);
  g_autofree char *version =
      ccl_info_ask_string (platform, CCL_INFO_PLATFORM, CL_PLATFORM_VERSION, NULL);
  g_autofree char *device_version =
      ccl_info_ask_string (device, CCL_INFO_DEVICE, CL_DEVICE_VERSION, NULL);

  for (const CCLTraits *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    if (g_pattern_match_simple (row->platform_name, name)
        && g_pattern_match_simple (row->platform_version, version)
        && g_pattern_match_simple (row->device_version, device_version))
      return row;
  return &unknown;
}
