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
  /* Its build logs ignore #line, and number the lines of the whole source as it was passed. */
  CCL_TRAIT_LOG_IGNORES_LINE = 1 << 2,
  /* Its -I takes no quoted path. */
  CCL_TRAIT_NO_QUOTED_PATHS = 1 << 3,
  /* It has a cache of its own, about as fast as ours would be. */
  CCL_TRAIT_FAST_CACHE = 1 << 4,
  /* Transfers of ordinary host memory are much faster if several threads copy it through pinned
   * buffers. */
  CCL_TRAIT_STAGING_PAYS = 1 << 5,
  /* It allocates a buffer at its first use, and only then finds the device out of memory. */
  CCL_TRAIT_LAZY_ALLOCATION = 1 << 6,
  /* Its clFlush() runs the commands, and so may block. */
  CCL_TRAIT_FLUSH_WAITS = 1 << 7,
  /* Its clFinish() does not wait unless there is a command since the last clFlush(). */
  CCL_TRAIT_FINISH_SKIPS_FLUSHED = 1 << 8,
  /* It shows a faulty kernel's line, if the program was made from source. It finds the line by its
   * number in the text that it was given, whatever file the line is in. */
  CCL_TRAIT_QUOTES_SOURCE = 1 << 9,
  /* It has `global` variables, though it gives their largest size as 0. */
  CCL_TRAIT_UNLISTED_VARIABLES = 1 << 10,
  /* It has clGetDeviceGlobalVariablePointerINTEL(), whether or not it lists the extension. */
  CCL_TRAIT_VARIABLE_POINTERS = 1 << 11,
  /* A `constant` variable has the same address in all the kernels of a program. */
  CCL_TRAIT_CONSTANT_ADDRESSES = 1 << 12,
  /* A program's variables lose their initial values if its binary is fetched before it runs. */
  CCL_TRAIT_FETCH_SPOILS_VARIABLES = 1 << 13,
  /* With -cl-kernel-arg-info, it cannot build a kernel that has no parameters, or whose parameters
   * or their types have names that are not ASCII. */
  CCL_TRAIT_FRAGILE_ARG_INFO = 1 << 14,
  /* It miscounts the users of a kernel's code. It may abort if a device starts a kernel before two
   * others that ran it together have both finished. */
  CCL_TRAIT_TWO_AT_ONCE = 1 << 15,
  /* It reads the caller's list of objects to migrate only when the command runs. */
  CCL_TRAIT_READS_LIST_LATE = 1 << 16,
  /* Its kernels may have inline PTX, and run in warps of 32. It starts work-groups in order and
   * lets each one run, so one may wait for an earlier one. */
  CCL_TRAIT_PTX_WARPS = 1 << 17,
  /* It runs work-items in step as a GPU does, even on a CPU, and ends long loops early. */
  CCL_TRAIT_SHORT_LOOPS = 1 << 18,
  /* It tells an image or a sampler by the name of the parameter's type. Under a typedef it passes
   * the wrong bytes to the kernel, or crashes. */
  CCL_TRAIT_NEEDS_OBJECT_NAMES = 1 << 19,
  /* It aborts in a second build of a program that was made from a binary. */
  CCL_TRAIT_BUILDS_BINARY_ONCE = 1 << 20,
  /* Copying from an image to a buffer, it takes the offset in bytes for one in pixels. */
  CCL_TRAIT_SCALES_COPY_OFFSET = 1 << 21,
  /* If the device has no `global` variables, SPIR-V that has one aborts the process. */
  CCL_TRAIT_ABORTS_ON_VARIABLES = 1 << 22,
  /* It crashes on SPIR-V in which a function passes one of the types that
   * CCLBinaryInfo.passes_special_types lists. */
  CCL_TRAIT_CRASHES_ON_SPECIAL_TYPES = 1 << 23,
  /* It frees a released kernel even if a launch of it still waits for a user event. */
  CCL_TRAIT_FREES_WAITING_KERNEL = 1 << 24,
  /* Its CL_KERNEL_LOCAL_MEM_SIZE is twice the kernel's own arrays, and leaves out the arguments. */
  CCL_TRAIT_DOUBLES_LOCAL_SIZE = 1 << 25,
  /* Its CL_KERNEL_LOCAL_MEM_SIZE has a few bytes more than count against the device's limit. */
  CCL_TRAIT_PADS_LOCAL_SIZE = 1 << 26,
  /* Some of its commands crash on a sub-buffer, refuse it, or miss its offset. */
  CCL_TRAIT_FRAGILE_SUB_BUFFERS = 1 << 27,
  /* It may crash if a sub-buffer is made or released while commands use another of that buffer. */
  CCL_TRAIT_RACY_SUB_BUFFERS = 1 << 28,
  /* Beside CCL_TRAIT_NEEDS_OBJECT_NAMES: an image under another name always gives wrong pixels. */
  CCL_TRAIT_MISREADS_IMAGES = 1 << 29,
  /* Like CCL_TRAIT_TWO_AT_ONCE, but it aborts as soon as two such devices run a kernel together. */
  CCL_TRAIT_ONE_AT_ONCE = 1 << 30,
} CCLTraitFlags;

/* A driver's version, as a number that can be compared. */
#define CCL_DRIVER_VERSION(major, minor) ((major) *1000u + (minor))
#define CCL_ANY_MINOR 999

/* A range of a driver's releases whose binaries are known. Both ends are included. */
typedef struct
{
  guint first, last;

  /* The versions of its own format that they may read; 0 if the format has none. */
  guint oldest_format, newest_format;
} CCLDriverReleases;

#define CCL_KIND_BIT(kind) (1u << (kind))

/* What a driver accepts in clCreateProgramWithBinary(). */
typedef struct
{
  /* CCL_KIND_BIT() of each kind that it accepts. With 0, nothing is checked before the driver sees
   * it. */
  guint kinds;

  /* The first range that has the driver's version is used. A release that is in none may have new
   * formats, so it also gets any version of its own, and whatever is no other driver's. */
  CCLDriverReleases releases[3];

  const char *bitcode_triple;    /* a pattern */
  const char *bitcode_extension; /* the extension that bitcode needs, or NULL */
  guint elf_machine;
} CCLBinaryTraits;

/* How one driver differs from the others. */
typedef struct CCLTraits
{
  /* Patterns for the platform's name and for the device's version. */
  const char *platform_name, *device_version;

  /* The last release that the row is for, or 0 for all that are to come. */
  guint last_release;

  /* What precedes the release in the platform's version; NULL to take CL_DRIVER_VERSION. */
  const char *release_mark;

  CCLTraitFlags flags;

  /* A regex for the file name that its logs give to source passed as a string, or NULL if that is
   * not known. */
  const char *source_name;

  /* The option under which it builds `global` variables, if the device does not tell. */
  const char *variables_option;

  CCLBinaryTraits binaries;

  /* A regex for the start of the names of the environment variables that can change what it builds. */
  const char *settings;
} CCLTraits;

/* Never NULL: an unknown driver gets a row with no flags. @device remembers the answer, so only the
 * first call asks the driver. */
const CCLTraits *ccl_traits_get (CCLDevice *device);

/* The range that has the release of the driver of @device, or NULL if its binaries are not known. */
const CCLDriverReleases *ccl_traits_find_release (CCLDevice *device);
