/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* All that Coracle knows of particular drivers. No other file tests a driver's name. */

#include "device/ccl-traits-private.h"

#include "binary/ccl-elf-private.h"
#include "device/ccl-device-private.h"

#define POCL "Portable Computing Language"

#define KIND(name) CCL_KIND_BIT (CCL_BINARY_##name)

#define RELEASE CCL_DRIVER_VERSION
#define ALL_OF(major) CCL_DRIVER_VERSION (major, CCL_ANY_MINOR)

#define POCL_SETTINGS "POCL_"
#define INTEL_SETTINGS "CL_CONFIG_|VOLCANO_"
#define NVIDIA_SETTINGS "CUDA_(FORCE|DISABLE)_"
#define OCLGRIND_SETTINGS "OCLGRIND_"
#define MESA_SETTINGS "RUSTICL_|CLC_|CLOVER_"

/* AMD's, Intel's for GPUs, and clvk. */
#define OTHER_SETTINGS "AMD_OCL_|AMD_COMGR_|NEO|IGC_|Inject.*Options|OverrideDefaultFP64|CLVK_"

#define ANY_POCL                                                                                   \
  .release_mark = "PoCL ", .settings = POCL_SETTINGS, .source_name = "tempfile.*\\.cl$"

/* The device id in a PoCL binary does not depend on PoCL's version, and an old PoCL crashes on a
 * newer format. So the format's version is checked too. */
#define LOCAL_POCL                                                                                 \
  ANY_POCL, .binaries = { .kinds = KIND (POCL) | KIND (BITCODE),                                   \
                          .releases = { { 0, ALL_OF (3), 1, 9 },                                   \
                                        { 0, RELEASE (7, 1), 1, 11 },                              \
                                        { 0, RELEASE (7, 2), 1, 12 } },                            \
                          .bitcode_triple = "spir*",                                               \
                          .bitcode_extension = "cl_khr_spir" }

#define POCL_FLAGS                                                                                 \
  (CCL_TRAIT_FRAGILE_SUB_BUFFERS | CCL_TRAIT_FAST_CACHE | CCL_TRAIT_NEEDS_OBJECT_NAMES             \
   | CCL_TRAIT_MISREADS_IMAGES)
#define OLD_POCL_FLAGS (POCL_FLAGS | CCL_TRAIT_NO_QUOTED_PATHS | CCL_TRAIT_BUILDS_BINARY_ONCE)
#define NEW_POCL_FLAGS (POCL_FLAGS | CCL_TRAIT_FETCH_SPOILS_VARIABLES | CCL_TRAIT_RACY_SUB_BUFFERS)

/* Until 24, it aborts on any binary that is not in its first format. */
#define ANY_RUSTICL                                                                                \
  .settings = MESA_SETTINGS, .source_name = "^input\\.cl$",                                        \
  .binaries = { .kinds = KIND (RUSTICL),                                                           \
                .releases = { { 0, ALL_OF (23), 1, 1 },                                            \
                              { 0, ALL_OF (24), 1, 2 },                                            \
                              { 0, RELEASE (25, 0), 2, 2 } } }

#define RUSTICL_FLAGS                                                                              \
  (CCL_TRAIT_FINISH_SKIPS_FLUSHED | CCL_TRAIT_SHORT_LOOPS | CCL_TRAIT_FRAGILE_SUB_BUFFERS          \
   | CCL_TRAIT_ABORTS_ON_VARIABLES)

/* The first row that matches is used. A workaround also covers the releases that were not tried, up
 * to one that was seen not to need it. So it must be harmless where the fault is absent. */
static const CCLTraits rows[] = {
  {
      POCL,
      "*pocl-remote:*",
      ANY_POCL,
      .flags = CCL_TRAIT_REMOTE | CCL_TRAIT_NO_QUOTED_PATHS | POCL_FLAGS
               | CCL_TRAIT_UNLISTED_VARIABLES | CCL_TRAIT_RACY_SUB_BUFFERS,
      .binaries = { .kinds = KIND (POCL), .releases = { { 0, RELEASE (7, 2), 0, 0 } } },
  },
  { POCL, "* basic-*", ALL_OF (3), LOCAL_POCL,
    .flags = OLD_POCL_FLAGS | CCL_TRAIT_TWO_AT_ONCE | CCL_TRAIT_ONE_AT_ONCE,
    .variables_option = "-cl-std=CL2.0" },
  { POCL, "*", ALL_OF (3), LOCAL_POCL, .flags = OLD_POCL_FLAGS | CCL_TRAIT_TWO_AT_ONCE,
    .variables_option = "-cl-std=CL2.0" },
  { POCL, "*", ALL_OF (4), LOCAL_POCL,
    .flags = OLD_POCL_FLAGS | CCL_TRAIT_TWO_AT_ONCE | CCL_TRAIT_FETCH_SPOILS_VARIABLES },
  { POCL, "*", ALL_OF (6), LOCAL_POCL, .flags = OLD_POCL_FLAGS | CCL_TRAIT_FETCH_SPOILS_VARIABLES },
  { POCL, "*", RELEASE (7, 1), LOCAL_POCL,
    .flags = NEW_POCL_FLAGS | CCL_TRAIT_CRASHES_ON_SPECIAL_TYPES },
  { POCL, "*", LOCAL_POCL, .flags = NEW_POCL_FLAGS },
  {
      "Intel(R) OpenCL",
      "*(Build *",
      .flags = CCL_TRAIT_VARIABLE_POINTERS | CCL_TRAIT_CONSTANT_ADDRESSES,
      .settings = INTEL_SETTINGS,
      .source_name = "^[0-9]+$",
      .binaries = { .kinds = KIND (INTEL) | KIND (BITCODE),
                    .releases = { { RELEASE (2026, 22), RELEASE (2026, 22), 23, 23 },
                                  { 0, RELEASE (2026, 21), 0, 0 } },
                    .bitcode_triple = "spir*" },
  },
  {
      "NVIDIA CUDA",
      "*",
      .flags = CCL_TRAIT_LOG_IGNORES_LINE | CCL_TRAIT_STAGING_PAYS | CCL_TRAIT_READS_LIST_LATE
               | CCL_TRAIT_FREES_WAITING_KERNEL | CCL_TRAIT_FRAGILE_ARG_INFO
               | CCL_TRAIT_LAZY_ALLOCATION | CCL_TRAIT_UNLISTED_VARIABLES
               | CCL_TRAIT_CONSTANT_ADDRESSES | CCL_TRAIT_PTX_WARPS | CCL_TRAIT_PADS_LOCAL_SIZE,
      .settings = NVIDIA_SETTINGS,
      .source_name = "^<kernel>$",
      .binaries = { .kinds = KIND (PTX) | KIND (BITCODE) | KIND (ELF),
                    .releases = { { 0, ALL_OF (580), 100, 900 } },
                    .bitcode_triple = "nvptx*",
                    .elf_machine = CCL_ELF_MACHINE_CUDA },
  },
  {
      "Oclgrind",
      "*",
      .flags = CCL_TRAIT_SIMULATOR | CCL_TRAIT_QUOTES_SOURCE | CCL_TRAIT_LOG_IGNORES_LINE
               | CCL_TRAIT_FLUSH_WAITS | CCL_TRAIT_CONSTANT_ADDRESSES
               | CCL_TRAIT_NEEDS_OBJECT_NAMES,
      .source_name = "^input\\.cl$",
      .settings = OCLGRIND_SETTINGS,
      .binaries = { .kinds = KIND (BITCODE),
                    .releases = { { 0, RELEASE (21, 10), 0, 0 } },
                    .bitcode_triple = "spir*" },
  },
  { "rusticl", "*", ALL_OF (22), ANY_RUSTICL,
    .flags = RUSTICL_FLAGS | CCL_TRAIT_DOUBLES_LOCAL_SIZE },
  { "rusticl", "*", ANY_RUSTICL, .flags = RUSTICL_FLAGS | CCL_TRAIT_SCALES_COPY_OFFSET },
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

/* Reads the first "major.minor" in @text. Without one, the release counts as later than any. */
static guint
parse_release (const char *text)
{
  char *end;

  text += strcspn (text, "0123456789");
  guint64 major = g_ascii_strtoull (text, &end, 10);
  guint64 minor = *end == '.' ? g_ascii_strtoull (end + 1, NULL, 10) : 0;

  return end == text || major > G_MAXUINT16
             ? G_MAXUINT
             : CCL_DRIVER_VERSION (major, MIN (minor, CCL_ANY_MINOR));
}

static guint
ask_release (const CCLTraits *row, cl_platform_id platform, cl_device_id device, gboolean *answered)
{
  if (row->release_mark != NULL)
    {
      g_autofree char *text = ask (platform, CCL_INFO_PLATFORM, CL_PLATFORM_VERSION, answered);
      const char *mark = strstr (text, row->release_mark);

      if (mark != NULL)
        return parse_release (mark);
    }

  g_autofree char *text = ask (device, CCL_INFO_DEVICE, CL_DRIVER_VERSION, answered);
  return parse_release (text);
}

static const CCLTraits *
find_row (cl_device_id device, guint *release_out, gboolean *answered)
{
  cl_platform_id platform;

  *answered =
      device != NULL
      && clGetDeviceInfo (device, CL_DEVICE_PLATFORM, sizeof (cl_platform_id), &platform, NULL)
             == CL_SUCCESS;
  if (!*answered)
    return &unknown;

  g_autofree char *name = ask (platform, CCL_INFO_PLATFORM, CL_PLATFORM_NAME, answered);
  g_autofree char *device_version = ask (device, CCL_INFO_DEVICE, CL_DEVICE_VERSION, answered);

  for (const CCLTraits *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    if (g_pattern_match_simple (row->platform_name, name)
        && g_pattern_match_simple (row->device_version, device_version))
      {
        *release_out = ask_release (row, platform, device, answered);
        if (row->last_release == 0 || *release_out <= row->last_release)
          return row;
      }
  return &unknown;
}

#undef ccl_traits_get

const CCLTraits *
ccl_traits_get (CCLDevice *device)
{
  const CCLTraits *traits = g_atomic_pointer_get (&device->traits);
  if (G_LIKELY (traits != NULL))
    return traits;

  gboolean answered;
  guint release;

  /* After a failed query the row is only a guess, so the next call asks again. */
  traits = find_row (ccl_handle (device), &release, &answered);
  if (answered)
    g_atomic_pointer_set (&device->traits, traits);
  return traits;
}

const CCLDriverReleases *
ccl_traits_find_release (CCLDevice *device)
{
  gboolean answered;
  guint release = G_MAXUINT;
  const CCLBinaryTraits *binaries = &find_row (ccl_handle (device), &release, &answered)->binaries;

  for (gsize i = 0; i < G_N_ELEMENTS (binaries->releases); i++)
    {
      const CCLDriverReleases *range = &binaries->releases[i];

      if (range->last != 0 && release >= range->first && release <= range->last)
        return range;
    }
  return NULL;
}
