/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

typedef enum
{
  CCL_DIRECTIVE_IF,
  CCL_DIRECTIVE_ELSE,
  CCL_DIRECTIVE_ENDIF,
  CCL_DIRECTIVE_INCLUDE,
  CCL_DIRECTIVE_ONCE,
  CCL_DIRECTIVE_DEFINE /* or #undef */
} CCLDirectiveKind;

typedef struct
{
  CCLDirectiveKind kind;
  gsize start, end; /* from the '#' to the start of the next line */
  guint next_line;  /* the number of that line */
  char *name;       /* of the file or the macro */
  gboolean angled;  /* <name>, not "name" */
  gboolean defines; /* #define, not #undef */
} CCLDirective;

/* The directives of one file that affect what it includes. */
typedef struct
{
  GArray *directives;
  char *guard;     /* the macro of an include guard around the whole file, or NULL */
  gboolean once;   /* it has #pragma once */
  gboolean opaque; /* only a real preprocessor can tell what it includes */
} CCLOutline;

void ccl_outline_init (CCLOutline *self, const char *text, gsize size);
void ccl_outline_clear (CCLOutline *self);
