/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Where the program called the library from, for calls that are not macros and so cannot say. Both
 * functions give NULL where the system does not tell, or the library is linked statically. */

#pragma once

#include <glib.h>

/* As "program+0x1234". The text is interned. */
const char *ccl_caller_get_address (void);

/* As "file:line" if addr2line finds that, which is slow; otherwise the address. For g_free(). Gives
 * NULL for a call through one of Coracle's macros. */
char *ccl_caller_describe (void);
