/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Just enough reading of C and OpenCL C to take a user's text apart. The compiler does the rest. */

#pragma once

#include <glib.h>

/* Splits the spelling of a macro's arguments at its commas, as the preprocessor does. */
GStrv ccl_text_split_arguments (const char *spelling);

/* The last identifier in @text, for g_free(); or NULL. */
char *ccl_text_dup_last_identifier (const char *text);

gboolean ccl_text_mentions (const char *text, const char *identifier);

/* The first place where @text uses @name other than as `name[index]`, or NULL. */
const char *ccl_text_find_other_use (const char *text, const char *name, const char *index);

/* The first place where @text compares, tests or subtracts the array @name itself, or NULL. That
 * compiles, as the name is a pointer, but means a forgotten index. */
const char *ccl_text_find_missing_index (const char *text, const char *name);

/* Whether a text cannot have a variable called @name. */
gboolean ccl_text_is_reserved (const char *name);

typedef struct
{
  const char *value, *end; /* the expression after the last statement; empty if there is none */

  const char *problem; /* a translated phrase, or NULL */
  const char *place;   /* of the problem */
} CCLTextOutline;

/* Checks that brackets, quotes and comments are closed, so that no error can show after the text,
 * and that it does not ask about work-items. With @needs_value, it must also end with an expression. */
CCLTextOutline ccl_text_outline (const char *text, gboolean needs_value);
