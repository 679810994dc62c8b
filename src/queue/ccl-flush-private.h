/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Flushing and finishing a queue, on drivers where the bare calls are not enough. */

#pragma once

#include "device/ccl-traits-private.h"

/* Both call the driver, and keep a later finish from returning too early. */
cl_int ccl_flush (cl_command_queue queue, CCLTraitFlags traits);
cl_int ccl_finish (cl_command_queue queue, CCLTraitFlags traits);

/* Flushes the queue of @event, if the command is still there and the queue is not @except, which may
 * be NULL. Without @may_wait, it leaves out a driver that runs the commands in a flush: such a one
 * finds them by itself. */
cl_int ccl_flush_for_event (cl_event event, cl_command_queue except, gboolean may_wait);
