/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <glib.h>

typedef enum
{
  CCL_DIRECTIVE_IF,
  CCL_DIRECTIVE_ELSE, /* or #elif */
  CCL_DIRECTIVE_ENDIF,
  CCL_DIRECTIVE_INCLUDE,     /* or #include_next or #import */
  CCL_DIRECTIVE_HAS_INCLUDE, /* the operator, listed before the directive that it is in */
  CCL_DIRECTIVE_HAS_NEXT,    /* likewise the word __has_include_next, if macros give its operand */
  CCL_DIRECTIVE_ONCE,
  CCL_DIRECTIVE_DEFINE, /* or #undef */
  CCL_DIRECTIVE_LINE,
  CCL_DIRECTIVE_MESSAGE, /* a #warning or #error whose text seems to open a comment */
} CCLDirectiveKind;

/* An include key says what is looked for: the name with its quotes or angle brackets, and before
 * them this mark if the search goes on from where the including file was found. That of a computed
 * #include may go on with tokens that the compiler ignores. */
#define CCL_INCLUDE_NEXT "+"

typedef struct
{
  CCLDirectiveKind kind;
  gsize start, end; /* from the '#' to the end of the last token; or the whole operator */
  gsize line_end;   /* the start of the next line */
  guint line, next_line;

  char *name; /* the macro that is defined or that #ifndef tests; or an include key */
  char *text; /* what follows the macro or #line; or the operand of a computed #include */
  gboolean is_next, is_import;
} CCLDirective;

/* Whether @directive is an #include of a name that macros give. Its @name is NULL. */
static inline gboolean
ccl_directive_is_computed (const CCLDirective *directive)
{
  return directive->kind == CCL_DIRECTIVE_INCLUDE && directive->name == NULL;
}

/* Whether @directive is `#include "name"`. */
static inline gboolean
ccl_directive_quotes (const CCLDirective *directive, const char *name)
{
  g_autofree char *key = g_strconcat ("\"", name, "\"", NULL);

  return g_strcmp0 (directive->name, key) == 0;
}

/* What a text uses, in a branch that is taken or not. */
typedef enum
{
  CCL_USES_LINE = 1 << 0,        /* __LINE__ */
  CCL_USES_FILE = 1 << 1,        /* __FILE__ */
  CCL_USES_TIME = 1 << 2,        /* __DATE__ or __TIME__ */
  CCL_USES_HIDDEN_ONCE = 1 << 3, /* #import, or `once` in a _Pragma that has no line to itself */
  CCL_USES_INCLUDE = 1 << 4,     /* or __has_include, or #pragma once */
  CCL_USES_INCLUDE_NEXT = 1 << 5,
  CCL_USES_COMPUTED_INCLUDE = 1 << 6,
  CCL_USES_OTHER_FILES =
      1 << 7,                  /* #embed, or __has_include with macros: only the driver can look */
  CCL_USES_LEVEL = 1 << 8,     /* __INCLUDE_LEVEL__ */
  CCL_USES_OWN_TYPES = 1 << 9, /* typedef, struct, union or enum */
  CCL_USES_PART_OF_LINE = 1 << 10, /* a word that ## might join to others to give __LINE__ */
} CCLUses;

/* The directives of one file that affect what it includes. */
typedef struct
{
  GArray *directives;
  CCLUses uses;
  gboolean has_once;
  gboolean is_balanced; /* it closes its conditionals and comments */

  /* These two are hints, since they do not allow for what other files do to macros. */
  char *guard;         /* the macro of an include guard around the whole file, or NULL */
  gboolean plain_once; /* it has #pragma once outside any conditional but that guard */
} CCLOutline;

void ccl_outline_init (CCLOutline *self, const char *text, gsize size);
void ccl_outline_clear (CCLOutline *self);

/* What a file's own #line directives have made of __FILE__ and __LINE__. */
typedef struct
{
  char *name;
  gint64 shift;                               /* added to line numbers */
  gboolean name_is_unknown, shift_is_unknown; /* only the compiler can tell */
} CCLNumbering;

/* Applies the #line @directive to @self. Returns whether its effect is known, which takes plain
 * operands on one line, in a branch that is sure to be taken. */
gboolean ccl_numbering_follow (CCLNumbering *self, const CCLDirective *directive,
                               gboolean is_conditional);

/* What @text uses, as far as its words tell. */
CCLUses ccl_find_uses (const char *text);

/* Counts line endings as a compiler does: LF, CR, or the two together. */
guint ccl_count_newlines (const char *text, gsize size);

/* Appends @replacement for the @size bytes at @old, with as many line breaks, all escaped, so that
 * later lines keep their numbers. */
void ccl_append_replacement (GString *out, const char *replacement, const char *old, gsize size);
