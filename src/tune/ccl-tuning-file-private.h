/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The file in the cache folder that has a kernel's tuned sizes for one device. doc/tuning.md
 * describes it. Nothing here fails: a file that cannot be used is like an empty one. */

#pragma once

#include "kernel/ccl-tuned-sizes-private.h"

/* The file's name, or NULL if the kernel's program cannot be recognised in another process. The
 * other two functions do nothing for NULL. */
char *ccl_tuning_file_dup_name (CCLKernel *kernel, CCLDevice *device);

/* A new table of tuned sizes. */
GArray *ccl_tuning_file_read (const char *name);

void ccl_tuning_file_add (const char *name, const CCLTunedSize *size);
