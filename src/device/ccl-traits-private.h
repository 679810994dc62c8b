/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-device.h>

#include "binary/ccl-binary-private.h"

typedef enum
{
  /* It runs kernels in an interpreter, whatever type it claims. */
  CCL_TRAIT_SIMULATOR = 1 << 0,
  /* The device is on another machine. */
  CCL_TRAIT_REMOTE = 1 << 1,
  /* Its logs count the lines of the text given, whatever #line says. */
  CCL_TRAIT_LOG_IGNORES_LINE = 1 << 2,
  /* Its -I takes no quoted path. */
  CCL_TRAIT_NO_QUOTED_PATHS = 1 << 3,
  /* It has a cache of its own, about as fast as ours would be. */
  CCL_TRAIT_FAST_CACHE = 1 << 4,
  /* It moves ordinary host memory far slower than several threads can through pinned chunks. */
  CCL_TRAIT_STAGING_PAYS = 1 << 5,
  /* It allocates a buffer at its first use, and only then finds the device out of memory. */
  CCL_TRAIT_LAZY_ALLOCATION = 1 << 6,
  /* Its clFlush() runs the commands, and so may block. */
  CCL_TRAIT_FLUSH_WAITS = 1 << 7,
  /* Its clFinish() does not wait unless there is a command since the last clFlush(). */
  CCL_TRAIT_FINISH_SKIPS_FLUSHED = 1 << 8,
  /* It takes specialisation constants, and leaves the defaults in place. */
  CCL_TRAIT_IGNORES_SPEC_CONSTANTS = 1 << 9,
  /* It has `global` variables, though it gives their largest size as 0. */
  CCL_TRAIT_UNLISTED_VARIABLES = 1 << 10,
  /* It answers clGetDeviceGlobalVariablePointerINTEL(), listed or not. */
  CCL_TRAIT_VARIABLE_POINTERS = 1 << 11,
  /* A `constant` has one address in all kernels. */
  CCL_TRAIT_CONSTANT_ADDRESSES = 1 << 12,
  /* A program's variables lose their initial values if its binary is fetched before it runs. */
  CCL_TRAIT_FETCH_SPOILS_VARIABLES = 1 << 13,
  /* With -cl-kernel-arg-info, it cannot build a kernel that has no parameters. */
  CCL_TRAIT_ARG_INFO_NEEDS_PARAMS = 1 << 14,
  /* It miscounts the users of a kernel's code, and aborts if three devices run it at once. */
  CCL_TRAIT_TWO_AT_ONCE = 1 << 15,
  /* It reads the caller's list of objects to migrate only when the command runs. */
  CCL_TRAIT_READS_LIST_LATE = 1 << 16,
} CCLTraitFlags;

/* The versions of its own binary format that one release of a driver reads. */
typedef struct
{
  const char *version; /* a pattern for CL_DRIVER_VERSION */
  guint oldest, newest;
} CCLDriverRelease;

#define CCL_KIND_BIT(kind) (1u << (kind))

/* What a driver takes in clCreateProgramWithBinary(). */
typedef struct
{
  /* Bits for CCLBinaryKind; 0 leaves all to the driver. That of CCL_BINARY_UNKNOWN counts only in
   * a release that is not listed, whose format may be a new one. */
  guint kinds;
  CCLDriverRelease releases[2];

  const char *bitcode_triple;    /* a pattern */
  const char *bitcode_extension; /* if not NULL, bitcode needs it */
  guint elf_machine;
} CCLBinaryTraits;

/* What sets one driver apart. */
typedef struct CCLTraits
{
  /* Patterns for the platform's name and version, and for the device's version. */
  const char *platform_name, *platform_version, *device_version;

  CCLTraitFlags flags;

  /* A regex for what its logs call the text given; NULL if that is not known. */
  const char *source_name;

  /* The option under which it builds `global` variables; NULL if it needs none, or has none. */
  const char *variables_option;

  CCLBinaryTraits binaries;
} CCLTraits;

/* Never NULL: an unknown driver gets a row of zeros. @device remembers the answer, so only the
 * first call asks the driver. */
const CCLTraits *ccl_traits_get (CCLDevice *device);

/* Without this, the gpointer from ccl_handle() would pass for a wrapper. */
#define ccl_traits_get(device) ccl_traits_get (_Generic((device), CCLDevice * : (device)))
