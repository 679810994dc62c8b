/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-types.h>

/* Enqueues a marker on a platform of @version: a command that ends after the events or, if there
 * are none, after all earlier commands. As a @barrier, it also makes later commands wait.
 * @event_out may be NULL. */
cl_int ccl_marker_enqueue (cl_command_queue queue, cl_uint version, gboolean barrier,
                           cl_uint n_wait, const cl_event *wait, cl_event *event_out);
