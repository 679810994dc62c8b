/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the tests on the fake driver share. */

#pragma once

#include "ccl-test.h"
#include "fake.h"

/* A platform with two GPUs, "First" and "Second"; a context of both; and a queue on the first. */
typedef struct
{
  cl_uint version;
  cl_platform_id platform;
  cl_device_id ids[2];
  CCLContext *ctx;
  CCLDevice *devices[2]; /* borrowed from @ctx */
  CCLQueue *queue;
  GError *err; /* must be NULL again at the end */
} Rig;

Rig rig_new (cl_uint version);

/* Fails if a wrapper or a handle is left, and resets the driver. */
void rig_clear (Rig *rig);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rig, rig_clear)

/* Launches `add` of FAKE_SOURCE. Unless that sets @err, the result must be right. */
void rig_run (Rig *rig, CCLProgram *program, GError **err);

/* FAKE_SOURCE, through ccl_program_load_bytes(). */
CCLProgram *rig_load (Rig *rig, GError **err);

/* Runs the main context until @result, given as data to on_ready(), is there. */
void on_ready (GObject *source, GAsyncResult *result, gpointer data);
GAsyncResult *await (GAsyncResult **result);

/* Unless there is an error, @condition must hold. */
#define expect(err, condition) g_assert_true (*(err) != NULL || (condition))
