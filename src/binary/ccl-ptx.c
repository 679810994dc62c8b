/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* PTX, the assembly text that NVIDIA's driver gives as an executable. Only the outermost level is
 * parsed. Inside brackets, the only check is that they balance. */

#include "binary/ccl-parser-private.h"

#define MAX_PADDING 8
#define BANNER_SIZE 1024

typedef struct
{
  const guint8 *next, *end;
  gboolean unclosed; /* a comment, string or bracket reached the end */
} Lexer;

static gboolean
is_word_char (guint8 c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || c == '%' || c == '.';
}

static gboolean
looks_at (const Lexer *self, const char *text)
{
  return ccl_byte_view_has_prefix ((CCLByteView){ self->next, self->end - self->next }, text);
}

static void
skip_line (Lexer *self)
{
  while (self->next < self->end && *self->next != '\n' && *self->next != '\r')
    self->next++;
}

/* Moves past an opening of the same length as @closing, and then past @closing. */
static void
skip_enclosed (Lexer *self, const char *closing)
{
  for (self->next += strlen (closing); self->next < self->end; self->next++)
    if (looks_at (self, closing))
      {
        self->next += strlen (closing);
        return;
      }
    else if (*closing == '"' && *self->next == '\\' && self->next + 1 < self->end)
      self->next++;
  self->unclosed = TRUE;
}

static void
skip_space (Lexer *self)
{
  while (self->next < self->end)
    if (g_ascii_isspace (*self->next))
      self->next++;
    else if (looks_at (self, "//"))
      skip_line (self);
    else if (looks_at (self, "/*"))
      skip_enclosed (self, "*/");
    else
      break;
}

/* A word, a string or one other character; empty at the end. */
static CCLByteView
next_token (Lexer *self)
{
  skip_space (self);

  const guint8 *start = self->next;

  if (looks_at (self, "\""))
    skip_enclosed (self, "\"");
  else if (self->next < self->end && is_word_char (*self->next++))
    while (self->next < self->end && is_word_char (*self->next))
      self->next++;
  return (CCLByteView){ start, self->next - start };
}

static int
get_nesting (CCLByteView token)
{
  if (token.size != 1)
    return 0;
  return (*token.data == '{' || *token.data == '(') - (*token.data == '}' || *token.data == ')');
}

/* Moves past the match of the bracket just read. */
static void
skip_brackets (Lexer *self)
{
  for (int depth = 1; depth > 0 && !self->unclosed;)
    {
      CCLByteView token = next_token (self);

      depth += get_nesting (token);
      self->unclosed |= token.size == 0;
    }
}

static Lexer
start_lexer (CCLByteView text)
{
  Lexer self = { text.data, text.data + text.size, FALSE };

  if (looks_at (&self, "\xef\xbb\xbf"))
    self.next += 3;
  return self;
}

/* PTX must start with ".version". OpenCL C can do so only if a backslash joins that line to a
 * comment before it. */
gboolean
ccl_is_ptx (CCLByteView binary)
{
  Lexer lexer = start_lexer (binary);
  CCLByteView token = next_token (&lexer);
  const guint8 *before = token.data;

  while (before > binary.data && g_ascii_isspace (before[-1]))
    before--;
  return ccl_byte_view_is (token, ".version") && (before == binary.data || before[-1] != '\\');
}

/* Takes the digits that @text starts with. Gives 0 if there are none, or too many. */
static guint64
take_number (CCLByteView *text)
{
  guint64 value = 0;

  for (; text->size > 0 && g_ascii_isdigit (*text->data); text->data++, text->size--)
    value = value <= G_MAXUINT32 ? value * 10 + (*text->data - '0') : G_MAXUINT64;
  return value < G_MAXUINT64 ? value : 0;
}

static gboolean
take_prefix (CCLByteView *text, const char *prefix)
{
  return ccl_byte_view_has_prefix (*text, prefix)
         && ccl_byte_view_slice (*text, strlen (prefix), text->size - strlen (prefix), text);
}

static gboolean
accept (Lexer *self, const char *text)
{
  Lexer ahead = *self;

  if (!ccl_byte_view_is (next_token (&ahead), text))
    return FALSE;
  *self = ahead;
  return TRUE;
}

static gboolean
read_header (CCLParser *parser, Lexer *lexer)
{
  CCLBinaryInfo *info = parser->info;
  CCLByteView token = accept (lexer, ".version") ? next_token (lexer) : (CCLByteView){ NULL, 0 };
  guint64 major = take_number (&token);
  guint64 minor = take_prefix (&token, ".") ? take_number (&token) : 0;

  info->vendor = "NVIDIA";
  info->version = MIN (major, 999) * 100 + MIN (minor, 9) * 10;

  if (major > 0 && accept (lexer, ".target"))
    do
      {
        CCLByteView name = token = next_token (lexer);

        if (info->target == NULL
            && (take_prefix (&token, "sm_") || take_prefix (&token, "compute_")))
          {
            info->target = ccl_byte_view_dup ((CCLByteView){ name.data, MIN (name.size, 32) });
            info->level = take_number (&token);
            info->level_suffix = (char) (token.size > 0 ? *token.data : 0);
          }
      }
    while (accept (lexer, ","));

  info->address_bits = 32;
  if (accept (lexer, ".address_size"))
    {
      token = next_token (lexer);
      info->address_bits = take_number (&token);
    }

  return (info->level > 0 && (info->address_bits == 32 || info->address_bits == 64))
         || ccl_parser_fail (parser, _ ("its header is damaged"));
}

/* Reads to the end of a function or section: a body, or the semicolon of a mere declaration. */
static gboolean
skip_definition (Lexer *lexer, gboolean *has_body)
{
  for (CCLByteView token; (token = next_token (lexer)).size > 0;)
    {
      *has_body = ccl_byte_view_is (token, "{");

      if (get_nesting (token) > 0)
        skip_brackets (lexer);
      else if (ccl_byte_view_is (token, ".pragma"))
        {
          next_token (lexer);
          accept (lexer, ";");
        }

      if (*has_body || ccl_byte_view_is (token, ";"))
        return !lexer->unclosed;
    }
  return FALSE;
}

/* The size of a type such as ".u32"; 0 for any other word. */
static guint64
get_type_size (CCLByteView token)
{
  if (!take_prefix (&token, ".b") && !take_prefix (&token, ".u") && !take_prefix (&token, ".s")
      && !take_prefix (&token, ".f"))
    return 0;

  guint64 bits = take_number (&token);
  return ccl_byte_view_is (token, "x2") ? bits / 4 : bits / 8;
}

/* Reads what follows the state space, such as ".align 4 .u32 a[2] = {1, 2}, b;". */
static gboolean
read_variables (CCLParser *parser, Lexer *lexer, gboolean is_constant)
{
  CCLLayout element = { 0, 1 }, layout = element;
  CCLByteView name = { NULL, 0 };
  guint64 width = 1;

  for (CCLByteView token; (token = next_token (lexer)).size > 0;)
    if (get_nesting (token) > 0)
      skip_brackets (lexer);
    else if (ccl_byte_view_is (token, ",") || ccl_byte_view_is (token, ";"))
      {
        /* Samplers and textures have no type with a size. */
        if (element.size > 0
            && !ccl_parser_add_variable (
                parser, name, (CCLBinaryVariable){ NULL, layout.size, is_constant, FALSE }))
          return FALSE;
        if (*token.data == ';')
          return TRUE;
        name.size = 0;
      }
    else if (ccl_byte_view_is (token, "["))
      {
        token = next_token (lexer);
        layout = ccl_layout_array (layout, take_number (&token));
      }
    else if (name.size > 0)
      continue;
    else if (take_prefix (&token, ".v"))
      width = take_number (&token);
    else if (*token.data == '.')
      element.size = MAX (element.size, get_type_size (token));
    else if (!g_ascii_isdigit (*token.data))
      {
        name = token;
        layout = ccl_layout_array (element, width);
      }
  return ccl_parser_fail_short (parser);
}

static gboolean
read_directive (CCLParser *parser, Lexer *lexer, CCLByteView token)
{
  gboolean is_external = ccl_byte_view_is (token, ".extern"), has_body = FALSE;

  if (is_external || ccl_byte_view_is (token, ".visible") || ccl_byte_view_is (token, ".weak")
      || ccl_byte_view_is (token, ".common"))
    token = next_token (lexer);

  if (ccl_byte_view_is (token, ".file") || ccl_byte_view_is (token, ".loc")
      || ccl_byte_view_is (token, ".target") || ccl_byte_view_is (token, "#")
      || ccl_byte_view_is (token, "@"))
    {
      skip_line (lexer);
      return TRUE;
    }
  if (token.size > 0 && *token.data != '.')
    return ccl_parser_fail (parser, _ ("it has text that is no directive"));
  if (!is_external && (ccl_byte_view_is (token, ".global") || ccl_byte_view_is (token, ".const")))
    return read_variables (parser, lexer, ccl_byte_view_is (token, ".const"));

  gboolean is_kernel = ccl_byte_view_is (token, ".entry");
  CCLByteView name = is_kernel ? next_token (lexer) : token;

  if (!skip_definition (lexer, &has_body))
    return ccl_parser_fail_short (parser);
  return !is_kernel || !has_body || ccl_parser_add_kernel (parser, name);
}

/* Whether the driver wrote @text. It ends its PTX with a NUL, which is the only sign that no kernel
 * was cut off. Offline compilers write no NUL, and NVIDIA's has a banner of its own. */
static gboolean
is_from_driver (CCLByteView text)
{
  const char *banner = (const char *) text.data;
  gssize size = (gssize) MIN (text.size, BANNER_SIZE);

  return g_strstr_len (banner, size, "NVIDIA NVVM Compiler") != NULL
         && g_strstr_len (banner, size, "Cuda compilation tools") == NULL;
}

gboolean
ccl_parse_ptx (CCLParser *parser, CCLByteView binary)
{
  const guint8 *nul = memchr (binary.data, 0, binary.size);
  CCLByteView text = { binary.data, nul != NULL ? (gsize) (nul - binary.data) : binary.size };
  CCLByteView rest = { binary.data + text.size, binary.size - text.size };
  Lexer lexer = start_lexer (text);

  if (rest.size > MAX_PADDING || !ccl_byte_view_is_blank (rest))
    return ccl_parser_fail_long (parser, rest.size - 1);
  if (nul == NULL && is_from_driver (text))
    return ccl_parser_fail (parser, _ ("it is cut short, as it lacks the driver's closing NUL"));
  if (!read_header (parser, &lexer))
    return FALSE;

  parser->info->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  ccl_parser_begin_kernels (parser);
  ccl_parser_begin_variables (parser);

  for (CCLByteView token; (token = next_token (&lexer)).size > 0;)
    if (!ccl_byte_view_is (token, ";") && !read_directive (parser, &lexer, token))
      return FALSE;
  return !lexer.unclosed || ccl_parser_fail_short (parser);
}
