/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "array/ccl-text-private.h"

#include <string.h>

#include "core/ccl-error-private.h"

typedef enum
{
  END,
  IDENTIFIER,
  LITERAL,
  PUNCTUATOR, /* one character */
  UNCLOSED    /* a comment or a quote, to the end of the text */
} TokenKind;

typedef struct
{
  TokenKind kind;
  const char *start, *end;
} Token;

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

/* The length of a backslash and a line break at @at, which join two lines; or 0. */
static size_t
measure_splice (const char *at)
{
  if (at[0] != '\\' || (at[1] != '\n' && at[1] != '\r'))
    return 0;
  return at[1] == '\r' && at[2] == '\n' ? 3 : 2;
}

static const char *
find_line_end (const char *at)
{
  while (*at != '\0' && *at != '\n' && *at != '\r')
    at += MAX (measure_splice (at), 1);
  return at;
}

/* The first token from @at on. */
static Token
next_token (const char *at)
{
  for (;;)
    if (g_ascii_isspace (*at) || measure_splice (at) > 0)
      at++;
    else if (at[0] == '/' && at[1] == '/')
      at = find_line_end (at);
    else if (at[0] != '/' || at[1] != '*')
      break;
    else if (strstr (at + 2, "*/") != NULL)
      at = strstr (at + 2, "*/") + 2;
    else
      return (Token){ UNCLOSED, at, at + strlen (at) };

  const char *end = at + 1;
  gboolean is_number = g_ascii_isdigit (at[0]) || (at[0] == '.' && g_ascii_isdigit (at[1]));

  if (*at == '\0')
    return (Token){ END, at, at };

  if (*at == '"' || *at == '\'')
    {
      while (*end != '\0' && *end != *at)
        end += end[0] == '\\' && end[1] != '\0' ? 2 : 1;
      return *end != '\0' ? (Token){ LITERAL, at, end + 1 } : (Token){ UNCLOSED, at, end };
    }

  if (!is_number && !is_word_character (*at))
    return (Token){ PUNCTUATOR, at, end };

  /* C++ may have a quote between digits. */
  while (is_word_character (*end) || (is_number && (*end == '.' || *end == '\'')))
    end++;
  return (Token){ is_number ? LITERAL : IDENTIFIER, at, end };
}

#define FOR_TOKENS(token, text)                                                                    \
  for (Token token = next_token (text); token.kind != END; token = next_token (token.end))

static gboolean
is (Token token, const char *text)
{
  size_t length = (size_t) (token.end - token.start);

  return strncmp (token.start, text, length) == 0 && text[length] == '\0';
}

static gboolean
is_one_of (Token token, const char *punctuators)
{
  return token.kind == PUNCTUATOR && strchr (punctuators, *token.start) != NULL;
}

GStrv
ccl_text_split_arguments (const char *spelling)
{
  GPtrArray *arguments = g_ptr_array_new ();
  const char *start = spelling;
  int depth = 0;

  FOR_TOKENS (token, spelling)
  {
    depth += is (token, "(") - is (token, ")");
    if (depth == 0 && is (token, ","))
      {
        g_ptr_array_add (arguments, g_strstrip (g_strndup (start, token.start - start)));
        start = token.end;
      }
  }

  g_ptr_array_add (arguments, g_strstrip (g_strdup (start)));
  g_ptr_array_add (arguments, NULL);
  return (GStrv) g_ptr_array_free (arguments, FALSE);
}

char *
ccl_text_dup_last_identifier (const char *text)
{
  Token last = { END, NULL, NULL };

  FOR_TOKENS (token, text)
  if (token.kind == IDENTIFIER)
    last = token;
  return last.kind != END ? g_strndup (last.start, last.end - last.start) : NULL;
}

gboolean
ccl_text_mentions (const char *text, const char *identifier)
{
  FOR_TOKENS (token, text)
  if (is (token, identifier))
    return TRUE;
  return FALSE;
}

const char *
ccl_text_find_other_use (const char *text, const char *name, const char *index)
{
  gboolean is_member = FALSE;

  FOR_TOKENS (token, text)
  {
    if (!is_member && is (token, name))
      {
        Token open = next_token (token.end), inside = next_token (open.end);

        if (!is (open, "[") || !is (inside, index) || !is (next_token (inside.end), "]"))
          return token.start;
      }
    is_member = is (token, ".");
  }
  return NULL;
}

/* Whether @token, after @before, is the given operator of two characters. */
static gboolean
ends_pair (Token before, Token token, const char *pair)
{
  return before.kind == PUNCTUATOR && before.end == token.start
         && strncmp (before.start, pair, 2) == 0;
}

/* Whether @token starts an operator that compares or tests the operand before it. */
static gboolean
starts_test (Token token)
{
  return is_one_of (token, "<>?!") || g_str_has_prefix (token.start, "==")
         || g_str_has_prefix (token.start, "&&") || g_str_has_prefix (token.start, "||");
}

/* Whether @token, after @before, ends an operator that compares, tests or subtracts the next operand. */
static gboolean
ends_test (Token before, Token token)
{
  static const char *const pairs[] = { "==", "!=", "<=", ">=", "&&", "||" };

  for (gsize k = 0; k < G_N_ELEMENTS (pairs); k++)
    if (ends_pair (before, token, pairs[k]))
      return TRUE;
  return is_one_of (token, "<>!-");
}

const char *
ccl_text_find_missing_index (const char *text, const char *name)
{
  Token last = { END, text, text }, before = last;
  const char *found = NULL, *directive_end = text;

  for (Token token = next_token (text); token.kind != END;
       before = last, last = token, token = next_token (token.end))
    {
      /* A macro's parameter may have the same name. */
      if (is (token, "#"))
        directive_end = find_line_end (token.start);
      if (token.start < directive_end || !is (token, name) || is_one_of (last, ".")
          || ends_pair (before, last, "->"))
        continue;

      Token next = next_token (token.end);

      /* The text declares something else of that name. */
      if ((last.kind == IDENTIFIER && !is_one_of (next, "[-"))
          || (is_one_of (next, "=") && !starts_test (next) && !is_one_of (last, "*)")))
        return NULL;

      /* These index it, add to it, or dereference or cast it. */
      if (found != NULL || is_one_of (next, "[+-") || is_one_of (last, "*)"))
        continue;

      gboolean is_condition = is_one_of (last, "(") && is_one_of (next, ")")
                              && (is (before, "if") || is (before, "while"));
      gboolean is_alone = (last.kind == END || is_one_of (last, ";}"))
                          && (next.kind == END || is_one_of (next, ";"));

      if (is_condition || is_alone || starts_test (next) || ends_test (before, last))
        found = token.start;
    }
  return found;
}

gboolean
ccl_text_is_reserved (const char *name)
{
  static const char pattern[] =
      "^(i|(ccl_|CCL_|__).*|random_(uint|float|philox)"
      "|(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?|bool|void|true|false"
      "|(size|ptrdiff|u?intptr|sampler|event|image[123]d\\w*)_t"
      "|global|local|constant|private|generic|kernel|read_only|write_only|read_write|vec_step"
      "|auto|break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline|register"
      "|restrict|return|signed|sizeof|static|struct|switch|typedef|union|unsigned|volatile|while)$";

  return g_regex_match_simple (pattern, name, G_REGEX_RAW, 0);
}

static CCLTextOutline
fail (const char *place, const char *problem)
{
  return (CCLTextOutline){ .problem = problem, .place = place };
}

static gboolean
takes_block (Token token)
{
  return is (token, "if") || is (token, "for") || is (token, "while") || is (token, "switch")
         || is (token, "else") || is (token, "do");
}

/* A work-item runs a text for several i, and not in step with the others. */
static gboolean
is_for_work_items (Token token)
{
  static const char pattern[] =
      "^(get_(global|local)_(id|size|linear_id)|get_(group_id|num_groups|sub_group_\\w+)|barrier"
      "|(async_)?(work|sub)_group_(barrier|all|any|copy|strided_copy|(broadcast|reduce|scan)\\w*))"
      "$";

  if (token.kind != IDENTIFIER || !is (next_token (token.end), "("))
    return FALSE;

  g_autofree char *name = g_strndup (token.start, token.end - token.start);
  return g_regex_match_simple (pattern, name, G_REGEX_RAW, 0);
}

/* Whether @token starts a directive that what follows it does not depend on, as it would on an #if. */
static gboolean
is_lone_directive (Token token)
{
  Token word = next_token (token.end);

  return is (token, "#") && word.kind == IDENTIFIER
         && (is (word, "endif") || is (word, "define") || is (word, "undef")
             || is (word, "include"));
}

CCLTextOutline
ccl_text_outline (const char *text, gboolean needs_value)
{
  static const char opening[] = "([{", closing[] = ")]}";
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  CCLTextOutline outline = { text, text, NULL, NULL };

  /* Outside all brackets: where the present statement starts, or NULL; and whether a brace here
   * would open a block, and not a list of initial values. */
  Token first = { END, NULL, NULL };
  gboolean block_may_follow = TRUE;
  const char *directive_end = text;

  FOR_TOKENS (token, text)
  {
    if (token.kind == UNCLOSED)
      return fail (token.start, _ ("this comment or quote is never closed"));
    if (is_for_work_items (token))
      return fail (token.start, _ ("a text has the index i, and no work-items or work-groups"));
    if (needs_value && is (token, "return"))
      return fail (token.start, _ ("a text gives its value by ending with it, with no 'return'"));

    /* Between statements, it is no part of the next one. */
    if (first.kind == END && is_lone_directive (token))
      directive_end = find_line_end (token.start);
    if (token.start < directive_end)
      continue;

    if (open->len == 0 && is (token, ";"))
      {
        first.kind = END;
        block_may_follow = TRUE;
        continue;
      }

    if (first.kind == END)
      {
        first = token;
        outline.value = token.start;
      }
    outline.end = token.end;

    if (open->len == 0 && !is (token, "{"))
      block_may_follow = takes_block (token)
                         || (is (token, "(") && block_may_follow && token.start != first.start);

    if (is_one_of (token, opening))
      g_ptr_array_add (open, (gpointer) token.start);
    else if (is_one_of (token, closing))
      {
        const char *match = open->len > 0 ? g_ptr_array_steal_index (open, open->len - 1) : "";

        if (*match != opening[strchr (closing, *token.start) - closing])
          return fail (token.start, _ ("this bracket closes nothing of its kind"));

        /* A block is a statement, and no value. */
        if (open->len == 0 && is (token, "}") && block_may_follow)
          {
            first.kind = END;
            outline.value = outline.end;
          }
      }
  }

  if (open->len > 0)
    return fail (open->pdata[open->len - 1], _ ("this bracket is never closed"));
  if (needs_value && (outline.value == outline.end || takes_block (next_token (outline.value))))
    return fail (outline.end, _ ("it must end with a value"));
  return outline;
}
