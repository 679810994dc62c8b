/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The source of module.spv and constant.spv; see ./generate. */

int __attribute__ ((overloadable)) __spirv_SpecConstant (int id, int fallback);

SPACE int counter = 7;

kernel void
k (global int *out, uint n)
{
  *out = __spirv_SpecConstant (3, 100) + counter + n;
}
