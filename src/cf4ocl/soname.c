/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* libcf4ocl2.so.2 has no code of its own. This reference keeps libcoracle among its needs. */

#include <coracle/ccl-error.h>

static GQuark (*const anchor) (void) __attribute__ ((used)) = ccl_error_quark;
