/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What can change a build besides its input, its options and the driver's version. */

#pragma once

#include <coracle/ccl-device.h>

/* What the environment adds to every build's options. */
typedef enum
{
  CCL_ADDS_MACROS = 1 << 0,
  CCL_ADDS_FOLDERS = 1 << 1,
  CCL_ADDS_FILES = 1 << 2,
  CCL_ADDS_RULES = 1 << 3, /* of the language or its arithmetic */
} CCLHiddenOptions;

/* Those of any of @devices. */
CCLHiddenOptions ccl_find_hidden_options (CCLDevice *const *devices, cl_uint n_devices);

/* Adds to @checksum the device's features, and the environment variables that its driver reads. */
void ccl_hash_driver_settings (GChecksum *checksum, CCLDevice *device);

/* Whether one of @devices compiles on another machine, which has none of our files. */
gboolean ccl_any_is_remote (CCLDevice *const *devices, cl_uint n_devices);
