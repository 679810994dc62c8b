/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle.h>

/* The nanoseconds from one launch's start to the next one's, and to its own end. */
#define STUB_PERIOD 1000
#define STUB_DURATION 1500

/* How often clSetKernelArg() and clEnqueueNDRangeKernel() were called. */
extern gsize stub_n_args, stub_n_launches;
