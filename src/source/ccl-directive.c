/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Finding the preprocessor's directives in a file, without evaluating any. */

#include "source/ccl-directive-private.h"

#include <string.h>

#define END (-1)

typedef struct
{
  const char *text;
  gsize size, at;
  guint line;
  gboolean unterminated;
} Reader;

static gsize
newline_length (const Reader *reader, gsize at)
{
  if (at >= reader->size)
    return 0;
  if (reader->text[at] == '\r')
    return at + 1 < reader->size && reader->text[at + 1] == '\n' ? 2 : 1;
  return reader->text[at] == '\n';
}

/* The next character, past any spliced lines, with every line ending as '\n'. */
static int
peek (Reader *reader)
{
  while (reader->at < reader->size && reader->text[reader->at] == '\\'
         && newline_length (reader, reader->at + 1) > 0)
    {
      reader->at += 1 + newline_length (reader, reader->at + 1);
      reader->line++;
    }
  if (reader->at == reader->size)
    return END;
  return newline_length (reader, reader->at) > 0 ? '\n' : (guchar) reader->text[reader->at];
}

static int
take (Reader *reader)
{
  int c = peek (reader);

  if (c != END)
    reader->at += c == '\n' ? newline_length (reader, reader->at) : 1;
  reader->line += c == '\n';
  return c;
}

static gboolean
at_line_end (Reader *reader)
{
  return peek (reader) == '\n' || peek (reader) == END;
}

/* Called after a '/'. Skips the comment that it starts, or returns FALSE if it starts none. */
static gboolean
skip_comment (Reader *reader)
{
  if (peek (reader) == '/')
    {
      while (!at_line_end (reader))
        take (reader);
      return TRUE;
    }
  if (peek (reader) != '*')
    return FALSE;

  take (reader);
  for (int c; (c = take (reader)) != END;)
    if (c == '*' && peek (reader) == '/')
      {
        take (reader);
        return TRUE;
      }
  reader->unterminated = TRUE;
  return TRUE;
}

/* Reads a logical line into @clean, without comments and leading space. Returns its offset. */
static gsize
read_line (Reader *reader, GString *clean)
{
  gsize start = reader->at;
  int quote = 0;

  g_string_truncate (clean, 0);
  while (!at_line_end (reader))
    {
      gsize at = reader->at;
      int c = take (reader);

      if (quote == 0 && c == '/' && skip_comment (reader))
        c = ' ';
      if (clean->len == 0 && g_ascii_isspace (c))
        continue;
      if (clean->len == 0)
        start = at;
      g_string_append_c (clean, (char) c);

      if (quote != 0 && c == '\\' && !at_line_end (reader))
        g_string_append_c (clean, (char) take (reader));
      else if (c == quote)
        quote = 0;
      else if (quote == 0 && (c == '"' || c == '\''))
        quote = c;
    }
  take (reader);
  return start;
}

static const char *
skip_space (const char *text)
{
  return text + strspn (text, " \t\f\v");
}

static char *
take_word (const char **text)
{
  const char *start = skip_space (*text);
  gsize length = strspn (start, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");

  *text = skip_space (start + length);
  return g_strndup (start, length);
}

static gboolean
is_one_of (const char *word, const char *const *words)
{
  return g_strv_contains (words, word);
}

/* Returns FALSE for a directive that does not matter here. */
static gboolean
parse_directive (CCLOutline *self, const char *rest, CCLDirective *directive)
{
  g_autofree char *word = take_word (&rest);

  if (strstr (rest, "__has_include") != NULL
      || is_one_of (word, (const char *[]){ "include_next", "import", "embed", NULL }))
    self->opaque = TRUE;

  if (is_one_of (word, (const char *[]){ "if", "ifdef", "ifndef", NULL }))
    {
      directive->kind = CCL_DIRECTIVE_IF;
      if (strcmp (word, "ifndef") == 0)
        directive->name = take_word (&rest);
    }
  else if (g_str_has_prefix (word, "elif") || strcmp (word, "else") == 0)
    directive->kind = CCL_DIRECTIVE_ELSE;
  else if (strcmp (word, "endif") == 0)
    directive->kind = CCL_DIRECTIVE_ENDIF;
  else if (strcmp (word, "define") == 0 || strcmp (word, "undef") == 0)
    {
      directive->kind = CCL_DIRECTIVE_DEFINE;
      directive->name = take_word (&rest);
      directive->defines = *word == 'd';
    }
  else if (strcmp (word, "pragma") == 0)
    {
      g_autofree char *pragma = take_word (&rest);

      directive->kind = CCL_DIRECTIVE_ONCE;
      return strcmp (pragma, "once") == 0;
    }
  else if (strcmp (word, "include") == 0)
    {
      const char *close = *rest == '"'   ? strchr (rest + 1, '"')
                          : *rest == '<' ? strchr (rest, '>')
                                         : NULL;

      if (close == NULL)
        {
          self->opaque = TRUE;
          return FALSE;
        }
      directive->kind = CCL_DIRECTIVE_INCLUDE;
      directive->name = g_strndup (rest + 1, close - rest - 1);
      directive->angled = *rest == '<';
    }
  else
    return FALSE;
  return TRUE;
}

/* A guard is an #ifndef, then its #define, and nothing outside but #pragma once. */
static char *
find_guard (const GArray *directives)
{
  const CCLDirective *pair[2];
  guint count = 0;

  for (guint i = 0; i < directives->len && count < 2; i++)
    if (g_array_index (directives, CCLDirective, i).kind != CCL_DIRECTIVE_ONCE)
      pair[count++] = &g_array_index (directives, CCLDirective, i);

  return count == 2 && pair[0]->kind == CCL_DIRECTIVE_IF && pair[1]->kind == CCL_DIRECTIVE_DEFINE
                 && pair[1]->defines && g_strcmp0 (pair[0]->name, pair[1]->name) == 0
             ? g_strdup (pair[0]->name)
             : NULL;
}

static void
clear_directive (gpointer directive)
{
  g_free (((CCLDirective *) directive)->name);
}

void
ccl_outline_init (CCLOutline *self, const char *text, gsize size)
{
  Reader reader = { text, size, 0, 1, FALSE };
  g_autoptr (GString) line = g_string_new (NULL);
  guint n_outer = 0; /* things outside any conditional, and branches of the outermost ones */
  int depth = 0;

  *self = (CCLOutline){ .directives = g_array_new (FALSE, FALSE, sizeof (CCLDirective)) };
  g_array_set_clear_func (self->directives, clear_directive);

  while (peek (&reader) != END)
    {
      CCLDirective directive = { .start = read_line (&reader, line) };

      /* These spellings of a directive are too rare to parse, but a compiler would obey them. */
      self->opaque |= g_str_has_prefix (line->str, "%:") || g_str_has_prefix (line->str, "?\?=")
                      || strstr (line->str, "_Pragma(\"once\")") != NULL;

      if (line->str[0] != '#' || !parse_directive (self, line->str + 1, &directive))
        {
          n_outer += depth == 0 && line->len > 0;
          continue;
        }

      directive.end = reader.at;
      directive.next_line = reader.line;
      g_array_append_val (self->directives, directive);

      self->once |= directive.kind == CCL_DIRECTIVE_ONCE;
      n_outer += (depth == 0 && directive.kind != CCL_DIRECTIVE_ONCE)
                 || (depth == 1 && directive.kind == CCL_DIRECTIVE_ELSE);
      self->opaque |=
          depth == 0
          && (directive.kind == CCL_DIRECTIVE_ELSE || directive.kind == CCL_DIRECTIVE_ENDIF);
      depth += (directive.kind == CCL_DIRECTIVE_IF) - (directive.kind == CCL_DIRECTIVE_ENDIF);
    }

  /* What a file leaves open must not run on into the file that includes it. */
  self->opaque |= depth != 0 || reader.unterminated;
  if (n_outer == 1)
    self->guard = find_guard (self->directives);
}

void
ccl_outline_clear (CCLOutline *self)
{
  g_clear_pointer (&self->directives, g_array_unref);
  g_clear_pointer (&self->guard, g_free);
}
