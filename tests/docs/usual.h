/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The variables that a fragment in the manual may use without declaring them. */

#pragma once

#include <coracle.h>

extern GError *err;
extern CCLDevice *device;
extern CCLContext *ctx;
extern CCLQueue *queue;
extern CCLEvent *event;
extern CCLProgram *prg, *program;
extern CCLKernel *kernel, *first, *second, *scale, *transpose;
extern CCLBuffer *buffer, *data, *dx, *dy, *in, *out;
extern CCLArray *a, *b;
extern float x[4], y[4], input[4], weights[25];
extern size_t n, size, width, height;
extern int n_steps;
