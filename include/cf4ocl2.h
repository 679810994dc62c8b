/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Coracle under cf4ocl's name, with the other headers that cf4ocl's users count on. */

#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>
#include <glib/gprintf.h>

#include <coracle.h>
