/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A program built against cf4ocl's library. With STAND_IN defined, this file is compiled into a
 * stub of that library. */

#include <cf4ocl2.h>

#ifdef STAND_IN

const CCLArg *ccl_arg_skip;

const char *
ccl_err (int code)
{
  CCL_UNUSED (code);
  return "stand-in";
}

void
ccl_arg_destroy (CCLArg *arg)
{
  CCL_UNUSED (arg);
}

#else

int
main (void)
{
  ccl_arg_destroy ((CCLArg *) ccl_arg_skip);
  printf ("%s, %s\n", ccl_err (CL_INVALID_VALUE), ccl_arg_skip != NULL ? "set" : "unset");
  return 0;
}

#endif
