/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* All that Coracle knows of particular drivers. No other file tests a driver's name. */

#include "device/ccl-traits-private.h"

#include "device/ccl-device-private.h"

#define POCL "Portable Computing Language"

#define KIND(name) CCL_KIND_BIT (CCL_BINARY_##name)

/* The device id in a PoCL binary does not depend on PoCL's version, and an old PoCL crashes on a
 * newer format. So the format's version is checked too. */
#define POCL_BINARIES                                                                              \
  {                                                                                                \
    .kinds = KIND (POCL) | KIND (BITCODE), .releases = { { "3.*", 1, 9 }, { "7.*", 1, 11 } },      \
    .bitcode_triple = "spir*", .bitcode_extension = "cl_khr_spir"                                  \
  }

#define ELF_MACHINE_CUDA 190

#define POCL_SETTINGS "POCL_"
#define INTEL_SETTINGS "CL_CONFIG_|VOLCANO_"
#define NVIDIA_SETTINGS "CUDA_(FORCE|DISABLE)_"
#define OCLGRIND_SETTINGS "OCLGRIND_"
#define MESA_SETTINGS "RUSTICL_|CLC_|CLOVER_"

/* AMD's, Intel's for GPUs, and clvk. */
#define OTHER_SETTINGS "AMD_OCL_|AMD_COMGR_|NEO|IGC_|Inject.*Options|OverrideDefaultFP64|CLVK_"

/* The first row that matches is used. */
static const CCLTraits rows[] = {
  {
      POCL,
      "*",
      "*pocl-remote:*",
      .flags = CCL_TRAIT_REMOTE | CCL_TRAIT_NO_QUOTED_PATHS | CCL_TRAIT_FAST_CACHE
               | CCL_TRAIT_UNLISTED_VARIABLES,
      .settings = POCL_SETTINGS,
      .source_name = "tempfile.*\\.cl$",
      .binaries = { .kinds = KIND (POCL) },
  },
  {
      POCL,
      "*PoCL 7.*",
      "*",
      .flags = CCL_TRAIT_FAST_CACHE | CCL_TRAIT_FETCH_SPOILS_VARIABLES,
      .settings = POCL_SETTINGS,
      .source_name = "tempfile.*\\.cl$",
      .binaries = POCL_BINARIES,
  },
  {
      POCL,
      "*PoCL 3.*",
      "*",
      .flags = CCL_TRAIT_TWO_AT_ONCE | CCL_TRAIT_NO_QUOTED_PATHS | CCL_TRAIT_FAST_CACHE,
      .settings = POCL_SETTINGS,
      .source_name = "tempfile.*\\.cl$",
      .variables_option = "-cl-std=CL2.0",
      .binaries = POCL_BINARIES,
  },
  {
      POCL,
      "*",
      "*",
      .flags = CCL_TRAIT_NO_QUOTED_PATHS | CCL_TRAIT_FAST_CACHE,
      .settings = POCL_SETTINGS,
      .source_name = "tempfile.*\\.cl$",
      .binaries = POCL_BINARIES,
  },
  {
      "Intel(R) OpenCL",
      "*",
      "*(Build *",
      .flags = CCL_TRAIT_VARIABLE_POINTERS | CCL_TRAIT_CONSTANT_ADDRESSES,
      .variables_option = "-cl-std=CL2.0",
      .settings = INTEL_SETTINGS,
      .source_name = "^[0-9]+$",
      .binaries = { .kinds = KIND (INTEL) | KIND (BITCODE),
                    .releases = { { "2026.22.*", 23, 23 } },
                    .bitcode_triple = "spir*" },
  },
  {
      "NVIDIA CUDA",
      "*",
      "*",
      .flags = CCL_TRAIT_LOG_IGNORES_LINE | CCL_TRAIT_STAGING_PAYS | CCL_TRAIT_READS_LIST_LATE
               | CCL_TRAIT_FREES_WAITING_KERNEL | CCL_TRAIT_ARG_INFO_NEEDS_PARAMS
               | CCL_TRAIT_LAZY_ALLOCATION | CCL_TRAIT_UNLISTED_VARIABLES
               | CCL_TRAIT_CONSTANT_ADDRESSES | CCL_TRAIT_PTX_WARPS | CCL_TRAIT_PADS_LOCAL_SIZE,
      .settings = NVIDIA_SETTINGS,
      .source_name = "^<kernel>$",
      .binaries = { .kinds = KIND (PTX) | KIND (BITCODE) | KIND (ELF),
                    .releases = { { "580.*", 100, 900 } },
                    .bitcode_triple = "nvptx*",
                    .elf_machine = ELF_MACHINE_CUDA },
  },
  {
      "Oclgrind",
      "*",
      "*",
      .flags = CCL_TRAIT_SIMULATOR | CCL_TRAIT_QUOTES_SOURCE | CCL_TRAIT_LOG_IGNORES_LINE
               | CCL_TRAIT_FLUSH_WAITS | CCL_TRAIT_CONSTANT_ADDRESSES,
      .variables_option = "-cl-std=CL2.0",
      .source_name = "^input\\.cl$",
      .settings = OCLGRIND_SETTINGS,
      .binaries = { .kinds = KIND (BITCODE), .bitcode_triple = "spir*" },
  },
  {
      "rusticl",
      "*",
      "*",
      .flags =
          CCL_TRAIT_FINISH_SKIPS_FLUSHED | CCL_TRAIT_SHORT_LOOPS | CCL_TRAIT_DOUBLES_LOCAL_SIZE,
      .source_name = "^input\\.cl$",
      .settings = MESA_SETTINGS,
      .binaries = { .kinds = KIND (RUSTICL) | KIND (UNKNOWN), .releases = { { "22.*", 1, 1 } } },
  },
};

/* It may be built on any of the others. */
static const CCLTraits unknown = {
  .settings = POCL_SETTINGS "|" INTEL_SETTINGS "|" MESA_SETTINGS "|" OTHER_SETTINGS,
};

/* Gives "" and clears *@answered if the query fails. */
static char *
ask (gpointer handle, CCLInfo kind, cl_uint param, gboolean *answered)
{
  g_autofree CCLWrapperInfo *record = ccl_info_ask (handle, (CCLQuery){ kind, param, 0 }, NULL);

  *answered &= record != NULL;
  return g_strdup (record != NULL ? record->value : "");
}

static const CCLTraits *
find_row (const char *platform_name, const char *platform_version, const char *device_version)
{
  for (const CCLTraits *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    if (g_pattern_match_simple (row->platform_name, platform_name)
        && g_pattern_match_simple (row->platform_version, platform_version)
        && g_pattern_match_simple (row->device_version, device_version))
      return row;
  return &unknown;
}

#undef ccl_traits_get

const CCLTraits *
ccl_traits_get (CCLDevice *device)
{
  const CCLTraits *traits = g_atomic_pointer_get (&device->traits);
  if (G_LIKELY (traits != NULL))
    return traits;

  cl_device_id handle = ccl_handle (device);
  cl_platform_id platform;

  if (handle == NULL
      || clGetDeviceInfo (handle, CL_DEVICE_PLATFORM, sizeof (cl_platform_id), &platform, NULL)
             != CL_SUCCESS)
    return &unknown;

  gboolean answered = TRUE;
  g_autofree char *name = ask (platform, CCL_INFO_PLATFORM, CL_PLATFORM_NAME, &answered);
  g_autofree char *version = ask (platform, CCL_INFO_PLATFORM, CL_PLATFORM_VERSION, &answered);
  g_autofree char *device_version = ask (handle, CCL_INFO_DEVICE, CL_DEVICE_VERSION, &answered);

  /* After a failed query the row is only a guess, so the next call asks again. */
  traits = find_row (name, version, device_version);
  if (answered)
    g_atomic_pointer_set (&device->traits, traits);
  return traits;
}
