/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The job that the launch benchmarks share: a tiny kernel with three buffers and three scalars. */

#pragma once

#include "bench.h"

G_BEGIN_DECLS

#define JOB_SIZE 64

typedef struct
{
  CCLQueue *queue;
  CCLProgram *program;
  CCLKernel *kernel; /* borrowed from @program */
  CCLBuffer *x, *y, *sum;
  cl_float a, b;
  cl_uint n;
} Job;

void job_init (Job *job);
void job_clear (Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

/* The ways to launch it, each a BenchFunc. None waits for the device. */
void job_run_raw (void *job, guint count);
void job_run_cf4ocl (void *job, guint count);
void job_run_checked (void *job, guint count);

/* Waits, ends the program unless the sums are those of @count launches, and zeroes them. */
void job_verify (Job *job, guint count);

G_END_DECLS
