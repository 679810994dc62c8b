/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Finding the preprocessor's directives in a file, without evaluating any. Where the reading depends
 * on whether a branch is taken, this takes the one that finds more. */

#include "source/ccl-directive-private.h"

#include <string.h>

#define END (-1)
#define MAX_RAW_DELIMITER 16
#define BLANKS " \t\f\v"
#define WORD_CHARS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$"

typedef struct
{
  gsize start, end;
} Extent;

typedef struct
{
  const char *text;
  gsize size, at;
  gboolean unterminated;        /* the text ends inside a comment */
  gboolean has_open_raw_string; /* so no later one is looked for, which keeps the time linear */

  /* The current line, after the directive's name if it has one, without comments and continuations. */
  GString *line;
  gsize tokens_end;
  GArray *operators; /* the Extent in @text of each __has_include that becomes a directive */
  GPtrArray *keys;   /* and its include key, or NULL if macros decide that */

  gsize counted; /* @number is that of the line at this offset */
  guint number;
} Reader;

static gboolean
is_in (int c, const char *set)
{
  return c > 0 && strchr (set, c) != NULL;
}

/* The character at *@at, which moves past it. Trigraphs are translated, and any line ending is LF. */
static int
decode (const Reader *reader, gsize *at)
{
  static const char trigraphs[] = "=/'()!<>-", meanings[] = "#\\^[]|{}~";
  const char *p = reader->text + *at;
  gsize left = reader->size - *at;

  if (left == 0)
    return END;
  if (p[0] == '?' && left >= 3 && p[1] == '?' && is_in (p[2], trigraphs))
    {
      *at += 3;
      return meanings[strchr (trigraphs, p[2]) - trigraphs];
    }
  *at += p[0] == '\r' && left >= 2 && p[1] == '\n' ? 2 : 1;
  return p[0] == '\r' ? '\n' : (guchar) p[0];
}

/* The next character, past any continuations. Compilers allow blanks after their backslash. */
static int
peek (Reader *reader)
{
  for (;;)
    {
      gsize at = reader->at;
      int c = decode (reader, &at);
      if (c != '\\')
        return c;

      while (is_in (c = decode (reader, &at), BLANKS))
        continue;
      if (c != '\n')
        return '\\';

      /* Here alone, Clang takes LF then CR for one ending. */
      gboolean is_pair = at < reader->size && reader->text[at] == '\r'
                         && reader->text[at - 1] == '\n' && reader->text[at - 2] != '\r';
      reader->at = at + is_pair;
    }
}

static int
take (Reader *reader)
{
  peek (reader);
  return decode (reader, &reader->at);
}

static gboolean
at_line_end (Reader *reader)
{
  int c = peek (reader);

  return c == '\n' || c == END;
}

/* Takes @word if it comes next. */
static gboolean
take_text (Reader *reader, const char *word)
{
  gsize start = reader->at;

  for (; *word != '\0'; word++)
    if (take (reader) != *word)
      {
        reader->at = start;
        return FALSE;
      }
  return TRUE;
}

static gboolean
skip_comment (Reader *reader)
{
  if (take_text (reader, "//"))
    {
      while (!at_line_end (reader))
        take (reader);
      return TRUE;
    }
  if (!take_text (reader, "/*"))
    return FALSE;

  for (int c; (c = take (reader)) != END;)
    if (c == '*' && take_text (reader, "/"))
      return TRUE;
  reader->unterminated = TRUE;
  return TRUE;
}

/* Skips blanks and comments, and returns whether there were any. */
static gboolean
skip_space (Reader *reader)
{
  gboolean skipped = FALSE;

  for (int c; is_in (c = peek (reader), BLANKS) || (c == '/' && skip_comment (reader));)
    {
      if (c != '/')
        take (reader);
      skipped = TRUE;
    }
  return skipped;
}

static void
copy_char (Reader *reader, GString *out)
{
  g_string_append_c (out, (char) take (reader));
  reader->tokens_end = reader->at;
}

static void
copy_word (Reader *reader, GString *out)
{
  while (is_in (peek (reader), WORD_CHARS))
    copy_char (reader, out);
}

/* Copies a literal or a <name>. If it is not closed, it ends with the line, and this returns FALSE. */
static gboolean
copy_quoted (Reader *reader, GString *out)
{
  int close = peek (reader) == '<' ? '>' : peek (reader);

  copy_char (reader, out);
  while (!at_line_end (reader))
    {
      int c = peek (reader);

      copy_char (reader, out);
      if (c == close)
        return TRUE;
      if (c == '\\' && !at_line_end (reader))
        copy_char (reader, out);
    }
  return FALSE;
}

/* The include key of the header name that comes next, or NULL, having taken nothing, if none does. */
static char *
read_key (Reader *reader, gboolean is_next)
{
  g_autoptr (GString) key = g_string_new (is_next ? CCL_INCLUDE_NEXT : "");
  gsize start = reader->at;

  skip_space (reader);
  if (is_in (peek (reader), "\"<") && copy_quoted (reader, key))
    return g_string_free (g_steal_pointer (&key), FALSE);
  reader->at = start;
  return NULL;
}

/* Takes an operand that is a plain name in brackets, and returns its include key. Otherwise it takes
 * nothing, and returns NULL. */
static char *
read_operand (Reader *reader, gboolean is_next)
{
  gsize start = reader->at, tokens_end = reader->tokens_end;

  skip_space (reader);
  g_autofree char *key = take_text (reader, "(") ? read_key (reader, is_next) : NULL;

  skip_space (reader);
  if (key != NULL && take_text (reader, ")"))
    {
      reader->tokens_end = reader->at;
      return g_steal_pointer (&key);
    }
  reader->at = start;
  reader->tokens_end = tokens_end;
  return NULL;
}

/* Where tokens are, which decides what __has_include means among them. */
typedef enum
{
  IN_OTHER,
  IN_CONDITION,
  IN_DEFINITION, /* it looks from the file that uses the macro, and its name may be a parameter */
} Context;

/* Called after each token of a condition or a definition. The token began at @start in the text, and
 * at @column in the line. */
static void
read_file_test (Reader *reader, Context context, gsize start, gsize column, CCLOutline *outline)
{
  const char *token = reader->line->str + column;
  gboolean is_next = strcmp (token, "__has_include_next") == 0;
  gboolean is_embed = strcmp (token, "__has_embed") == 0;

  if ((!is_next && !is_embed && strcmp (token, "__has_include") != 0)
      || g_regex_match_simple ("\\bdefined[ (]+\\w+\\z", reader->line->str, G_REGEX_RAW, 0))
    return;

  char *key = context == IN_CONDITION && !is_embed ? read_operand (reader, is_next) : NULL;

  if (key == NULL)
    outline->uses |= CCL_USES_OTHER_FILES;
  if (key != NULL || is_next)
    {
      g_array_append_vals (reader->operators, &(Extent){ start, reader->tokens_end }, 1);
      g_ptr_array_add (reader->keys, key);
    }
}

/* Called after @word. If that starts a raw string of C++, this skips any that has several lines,
 * which may look like directives. In C they would be directives, so the driver has to be able to find
 * their headers by itself. */
static void
skip_raw_string (Reader *reader, const char *word, CCLOutline *outline)
{
  static const char *const prefixes[] = { "R", "u8R", "uR", "UR", "LR", NULL };

  if (peek (reader) != '"' || reader->has_open_raw_string || !g_strv_contains (prefixes, word))
    return;

  const char *start = reader->text + reader->at;
  gsize left = reader->size - reader->at;
  const char *open = memchr (start, '(', MIN (left, MAX_RAW_DELIMITER + 2));

  if (open == NULL)
    return;

  g_autofree char *closing = g_strdup_printf (")%.*s\"", (int) (open - start - 1), start + 1);
  const char *end = g_strstr_len (start, (gssize) left, closing);

  reader->has_open_raw_string = end == NULL;
  if (end != NULL && ccl_count_newlines (start, end - start) > 0)
    {
      reader->tokens_end = reader->at = end + strlen (closing) - reader->text;
      outline->uses |= CCL_USES_OTHER_FILES;
    }
}

/* Reads the tokens that are left on the line. */
static void
read_tokens (Reader *reader, Context context, CCLOutline *outline)
{
  GString *line = reader->line;

  for (;;)
    {
      if (skip_space (reader) && line->len > 0 && !at_line_end (reader))
        g_string_append_c (line, ' ');
      if (at_line_end (reader))
        return;

      gsize start = reader->at, column = line->len;

      if (is_in (peek (reader), "\"'"))
        copy_quoted (reader, line);
      else if (is_in (peek (reader), WORD_CHARS))
        {
          copy_word (reader, line);
          skip_raw_string (reader, line->str + column, outline);
        }
      else
        copy_char (reader, line);

      if (context != IN_OTHER)
        read_file_test (reader, context, start, column, outline);
    }
}

guint
ccl_count_newlines (const char *text, gsize size)
{
  guint count = 0;

  for (gsize i = 0; i < size; i++)
    count += text[i] == '\n' || (text[i] == '\r' && (i + 1 == size || text[i + 1] != '\n'));
  return count;
}

void
ccl_append_replacement (GString *out, const char *replacement, const char *old, gsize size)
{
  g_string_append (out, replacement);
  for (guint i = ccl_count_newlines (old, size); i > 0; i--)
    g_string_append (out, " \\\n ");
}

/* @offset must not be less than in the call before. */
static guint
number_at (Reader *reader, gsize offset)
{
  reader->number += ccl_count_newlines (reader->text + reader->counted, offset - reader->counted);
  reader->counted = offset;
  return reader->number;
}

gboolean
ccl_numbering_follow (CCLNumbering *self, const CCLDirective *directive, gboolean is_conditional)
{
  /* The form that generators write, `# 12 "name" 1`, may end with flags. */
  g_auto (GStrv) parts = g_regex_split_simple (
      "^(\\d{1,10}|__LINE__\\b)(?: *\"((?:[^\"\\\\]|\\\\[\"\\\\])*)\"(?: \\d)*| __FILE__)?\\z",
      directive->text, G_REGEX_RAW, 0);
  gboolean is_plain = g_strv_length (parts) > 1;
  gboolean has_name = is_plain && parts[2] != NULL && *parts[2] != '\0';

  if (!is_plain || is_conditional || directive->next_line > directive->line + 1)
    {
      self->shift_is_unknown = TRUE;
      self->name_is_unknown |= !is_plain || has_name;
      return FALSE;
    }

  if (*parts[1] == '_')
    self->shift--;
  else
    {
      self->shift = g_ascii_strtoll (parts[1], NULL, 10) - directive->next_line;
      self->shift_is_unknown = FALSE;
    }
  if (has_name)
    {
      g_free (self->name);
      self->name = g_strcompress (parts[2]);
      self->name_is_unknown = FALSE;
    }
  return TRUE;
}

/* Single letters and underscores are too common to count. */
static gboolean
has_part_of_line (const char *text)
{
  gsize length;

  for (const char *p = text; *p != '\0'; p += MAX (length, 1))
    {
      char word[sizeof "__LINE_"];

      length = strspn (p, WORD_CHARS);
      if (length < 2 || length >= sizeof word)
        continue;
      memcpy (word, p, length);
      word[length] = '\0';
      if (strstr ("__LINE__", word) != NULL
          && (strchr (word, '_') != NULL || length == strlen ("LINE")))
        return TRUE;
    }
  return FALSE;
}

CCLUses
ccl_find_uses (const char *text)
{
  CCLUses uses = 0;

  if (strstr (text, "_Pragma") != NULL && strstr (text, "once") != NULL)
    uses |= CCL_USES_HIDDEN_ONCE;
  if (strstr (text, "typedef") != NULL || strstr (text, "struct") != NULL
      || strstr (text, "union") != NULL || strstr (text, "enum") != NULL
      || strstr (text, "using") != NULL || strstr (text, "class") != NULL)
    uses |= CCL_USES_OWN_TYPES;
  if (has_part_of_line (text))
    uses |= CCL_USES_PART_OF_LINE;
  if (strstr (text, "__") == NULL)
    return uses;

  if (strstr (text, "__LINE__") != NULL || strstr (text, "__builtin_LINE") != NULL)
    uses |= CCL_USES_LINE;
  if (strstr (text, "__FILE_") != NULL || strstr (text, "__builtin_FILE") != NULL)
    uses |= CCL_USES_FILE;
  if (strstr (text, "__DATE__") != NULL || strstr (text, "__TIME") != NULL)
    uses |= CCL_USES_TIME;
  if (strstr (text, "__INCLUDE_LEVEL__") != NULL)
    uses |= CCL_USES_LEVEL;
  return uses;
}

static void
read_include (Reader *reader, const char *word, CCLOutline *outline, CCLDirective *directive)
{
  directive->is_next = strcmp (word, "include_next") == 0;
  directive->is_import = strcmp (word, "import") == 0;
  directive->name = read_key (reader, directive->is_next);
  directive->end = reader->tokens_end;
  read_tokens (reader, IN_OTHER, outline);

  if (directive->name == NULL)
    {
      directive->text = g_strdup (reader->line->str);
      directive->end = reader->tokens_end;
    }
}

/* The text of a #warning has no comments, unless its branch is skipped. Returns whether it would
 * then leave one open. */
static gboolean
read_message (Reader *reader)
{
  while (!at_line_end (reader))
    copy_char (reader, reader->line);

  const char *open = g_strrstr (reader->line->str, "/*");
  return open != NULL && strstr (open + 2, "*/") == NULL;
}

static char *
read_name (Reader *reader)
{
  GString *name = g_string_new (NULL);

  skip_space (reader);
  copy_word (reader, name);
  return g_string_free (name, FALSE);
}

/* Reads what follows a '#'. Returns FALSE for a directive that does not matter here. */
static gboolean
read_directive (Reader *reader, CCLOutline *outline, CCLDirective *directive)
{
  g_autofree char *word = read_name (reader);

  if (g_strv_contains ((const char *[]){ "include", "include_next", "import", NULL }, word))
    {
      directive->kind = CCL_DIRECTIVE_INCLUDE;
      read_include (reader, word, outline, directive);
      return TRUE;
    }
  if (g_strv_contains ((const char *[]){ "warning", "error", NULL }, word))
    {
      directive->kind = CCL_DIRECTIVE_MESSAGE;
      return read_message (reader);
    }

  if (g_strv_contains ((const char *[]){ "define", "undef", "ifndef", NULL }, word))
    directive->name = read_name (reader);

  gboolean is_condition = strcmp (word, "if") == 0 || strcmp (word, "elif") == 0;
  read_tokens (reader,
               is_condition                   ? IN_CONDITION
               : strcmp (word, "define") == 0 ? IN_DEFINITION
                                              : IN_OTHER,
               outline);

  if (g_strv_contains ((const char *[]){ "if", "ifdef", "ifndef", NULL }, word))
    directive->kind = CCL_DIRECTIVE_IF;
  else if (g_strv_contains ((const char *[]){ "else", "elif", "elifdef", "elifndef", NULL }, word))
    directive->kind = CCL_DIRECTIVE_ELSE;
  else if (strcmp (word, "endif") == 0)
    directive->kind = CCL_DIRECTIVE_ENDIF;
  else if (strcmp (word, "define") == 0 || strcmp (word, "undef") == 0)
    {
      directive->kind = CCL_DIRECTIVE_DEFINE;
      directive->text = *word == 'd' ? g_strdup (reader->line->str) : NULL;
    }
  else if (strcmp (word, "line") == 0 || g_ascii_isdigit (*word))
    {
      directive->kind = CCL_DIRECTIVE_LINE;
      directive->text =
          g_strchug (g_strjoin (" ", *word == 'l' ? "" : word, reader->line->str, NULL));
    }
  else if (strcmp (word, "pragma") == 0)
    {
      directive->kind = CCL_DIRECTIVE_ONCE;
      return strcmp (reader->line->str, "once") == 0
             || g_str_has_prefix (reader->line->str, "once ");
    }
  else
    {
      outline->uses |= strcmp (word, "embed") == 0 ? CCL_USES_OTHER_FILES : 0;
      return FALSE;
    }
  return TRUE;
}

static gboolean
is_once_operator (const char *line)
{
  return g_str_has_prefix (line, "_Pragma")
         && g_regex_match_simple ("^_Pragma ?\\( ?\"once\" ?\\)$", line, G_REGEX_RAW, 0);
}

static void
add_directive (CCLOutline *self, const CCLDirective *directive)
{
  gboolean includes =
      directive->kind == CCL_DIRECTIVE_INCLUDE || directive->kind == CCL_DIRECTIVE_HAS_INCLUDE
      || directive->kind == CCL_DIRECTIVE_HAS_NEXT || directive->kind == CCL_DIRECTIVE_ONCE;

  g_array_append_vals (self->directives, directive, 1);
  self->has_once |= directive->kind == CCL_DIRECTIVE_ONCE;
  self->uses |= (includes ? CCL_USES_INCLUDE : 0) | (directive->is_next ? CCL_USES_INCLUDE_NEXT : 0)
                | (directive->is_import ? CCL_USES_HIDDEN_ONCE : 0)
                | (ccl_directive_is_computed (directive) ? CCL_USES_COMPUTED_INCLUDE : 0);
}

/* Reads a line, and adds its directives to @self. Returns the last of them, or NULL. *@is_blank tells
 * whether it had no tokens. */
static const CCLDirective *
read_line (Reader *reader, CCLOutline *self, gboolean *is_blank)
{
  CCLDirective directive = { 0 };
  gboolean matters;

  /* Bytes past ASCII may be one of Unicode's spaces. */
  for (skip_space (reader); peek (reader) >= 0x80; skip_space (reader))
    take (reader);

  g_string_truncate (reader->line, 0);
  directive.start = reader->at;
  *is_blank = at_line_end (reader);

  if (take_text (reader, "#") || take_text (reader, "%:"))
    matters = read_directive (reader, self, &directive);
  else
    {
      read_tokens (reader, IN_OTHER, self);
      directive.kind = CCL_DIRECTIVE_ONCE;
      matters = is_once_operator (reader->line->str);
    }
  take (reader);

  if (!matters || directive.kind != CCL_DIRECTIVE_ONCE)
    self->uses |= ccl_find_uses (reader->line->str);
  if (!matters)
    return NULL;

  if (directive.kind != CCL_DIRECTIVE_INCLUDE)
    directive.end = reader->tokens_end;
  directive.line_end = reader->at;
  directive.line = number_at (reader, directive.start);
  directive.next_line = number_at (reader, directive.line_end);

  for (guint i = 0; i < reader->operators->len; i++)
    {
      const Extent *extent = &g_array_index (reader->operators, Extent, i);
      const char *key = reader->keys->pdata[i];
      CCLDirectiveKind kind = key != NULL ? CCL_DIRECTIVE_HAS_INCLUDE : CCL_DIRECTIVE_HAS_NEXT;

      add_directive (
          self,
          &(CCLDirective){ kind, extent->start, extent->end, .name = g_strdup (key),
                           .is_next = key != NULL && g_str_has_prefix (key, CCL_INCLUDE_NEXT) });
    }
  g_array_set_size (reader->operators, 0);
  g_ptr_array_set_size (reader->keys, 0);

  add_directive (self, &directive);
  return &g_array_index (self->directives, CCLDirective, self->directives->len - 1);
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
                 && pair[1]->text != NULL && g_strcmp0 (pair[0]->name, pair[1]->name) == 0
             ? g_strdup (pair[0]->name)
             : NULL;
}

static void
clear_directive (gpointer data)
{
  CCLDirective *directive = data;

  g_free (directive->name);
  g_free (directive->text);
}

void
ccl_outline_init (CCLOutline *self, const char *text, gsize size)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GArray) operators = g_array_new (FALSE, FALSE, sizeof (Extent));
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  Reader reader = { text != NULL ? text : "", size,         .line = line,
                    .operators = operators,   .keys = keys, .number = 1 };
  guint n_outer = 0; /* lines outside any conditional, and branches of the outermost ones */
  int depth = 0, once_depth = G_MAXINT;

  *self = (CCLOutline){ g_array_new (FALSE, FALSE, sizeof (CCLDirective)), .is_balanced = TRUE };
  g_array_set_clear_func (self->directives, clear_directive);

  while (peek (&reader) != END)
    {
      gboolean is_blank;
      const CCLDirective *directive = read_line (&reader, self, &is_blank);

      if (directive == NULL)
        n_outer += depth == 0 && !is_blank;
      else if (directive->kind == CCL_DIRECTIVE_ONCE)
        once_depth = MIN (once_depth, depth);
      else
        {
          gboolean is_else = directive->kind == CCL_DIRECTIVE_ELSE;
          gboolean is_endif = directive->kind == CCL_DIRECTIVE_ENDIF;

          n_outer += depth == 0 || (depth == 1 && is_else);
          self->is_balanced &= depth > 0 || !(is_else || is_endif);
          depth += (directive->kind == CCL_DIRECTIVE_IF) - is_endif;
        }
    }

  self->is_balanced &= depth == 0 && !reader.unterminated;
  self->guard = n_outer == 1 && self->is_balanced ? find_guard (self->directives) : NULL;
  self->plain_once = once_depth <= (self->guard != NULL ? 1 : 0);
}

void
ccl_outline_clear (CCLOutline *self)
{
  g_clear_pointer (&self->directives, g_array_unref);
  g_clear_pointer (&self->guard, g_free);
}
