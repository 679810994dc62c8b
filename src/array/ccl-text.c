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

/* The first token from @at on. */
static Token
next_token (const char *at)
{
  for (;;)
    if (g_ascii_isspace (*at))
      at++;
    else if (at[0] == '/' && at[1] == '/')
      at += strcspn (at, "\r\n");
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
  static const char *const names[] = {
    "get_global_id",  "get_global_size", "get_global_linear_id",
    "get_local_id",   "get_local_size",  "get_group_id",
    "get_num_groups", "barrier",         "work_group_barrier",
  };

  for (gsize k = 0; k < G_N_ELEMENTS (names); k++)
    if (is (token, names[k]))
      return is (next_token (token.end), "(");
  return FALSE;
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

  FOR_TOKENS (token, text)
  {
    if (token.kind == UNCLOSED)
      return fail (token.start, _ ("this comment or quote is never closed"));
    if (is_for_work_items (token))
      return fail (token.start, _ ("a text has the index i, and no work-items or work-groups"));
    if (needs_value && is (token, "return"))
      return fail (token.start, _ ("a text gives its value by ending with it, with no 'return'"));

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
