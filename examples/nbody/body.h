/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the host and the kernels share. Plain floats are laid out alike on both sides. */

#ifndef BODY_H
#define BODY_H

/* Gravity stops growing at about this distance, so that close passes need no tiny steps. */
#define SOFTENING 0.1f

typedef struct
{
  float position[3];
  float velocity[3];
  float mass;
} Body;

#endif
