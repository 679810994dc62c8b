/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading the user's build options, and choosing those that a driver gets. */

#include "source/ccl-options-private.h"

#include <string.h>

/* Reads one option. Quotes group, and a backslash escapes only a space: elsewhere it is part of a
 * Windows path. An apostrophe after a letter or a digit is part of a name. */
static const char *
read_word (const char *text, GString *word)
{
  const char *start = text;
  char quote = '\0';

  g_string_truncate (word, 0);
  for (; *text != '\0' && (quote != '\0' || !g_ascii_isspace (*text)); text++)
    {
      gboolean is_in_name =
          text > start && (g_ascii_isalnum (text[-1]) || (guchar) text[-1] >= 0x80);

      if (*text == quote)
        quote = '\0';
      else if (quote == '\0' && (*text == '"' || (*text == '\'' && !is_in_name))
               && strchr (text + 1, *text) != NULL)
        quote = *text;
      else
        g_string_append_c (word,
                           quote == '\0' && text[0] == '\\' && text[1] == ' ' ? *++text : *text);
    }
  return text;
}

static const char *
skip_space (const char *text)
{
  return text + strspn (text, " \t\r\n\f\v");
}

static const char *const header_options[] = {
  [CCL_OPTION_IQUOTE] = "-iquote",   [CCL_OPTION_I] = "-I",
  [CCL_OPTION_ISYSTEM] = "-isystem", [CCL_OPTION_IDIRAFTER] = "-idirafter",
  [CCL_OPTION_INCLUDE] = "-include",
};

/* If @text starts with the option @name and a value, appends that to @values and returns its end. */
static const char *
read_value (const char *text, const char *name, GPtrArray *values)
{
  const char *after = text + (g_str_has_prefix (text, name) ? strlen (name) : 0);

  /* -include-pch and -isystem-after are other options. */
  if (after == text || *skip_space (after) == '\0' || (name[1] == 'i' && *after == '-'))
    return NULL;

  GString *value = g_string_new (NULL);
  const char *end = read_word (skip_space (after), value);

  g_ptr_array_add (values, g_string_free (value, FALSE));
  return end;
}

/* All of Clang's -i options concern headers. The others here can pass any option on. */
static gboolean
reads_file (const char *option)
{
  static const char *const prefixes[] = { "-i", "--include", "--imacros", "-Wp,", "-X", "@" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (option, prefixes[i]))
      return TRUE;
  return FALSE;
}

static void
append_word (GString *options, const char *start, const char *end)
{
  if (options->len > 0)
    g_string_append_c (options, ' ');
  g_string_append_len (options, start, end - start);
}

/* Reads the option at @start, and returns its end. */
static const char *
read_option (CCLHeaderOptions *self, const char *start)
{
  const char *end;

  for (CCLHeaderOption kind = 0; kind < CCL_N_HEADER_OPTIONS; kind++)
    if ((end = read_value (start, header_options[kind], self->values[kind])) != NULL)
      {
        if (kind != CCL_OPTION_I)
          append_word (self->for_clang, start, end);
        if (kind != CCL_OPTION_INCLUDE)
          append_word (self->unforced, start, end);
        return end;
      }

  g_autoptr (GString) word = g_string_new (NULL);

  if ((end = read_value (start, "-D", self->macros)) == NULL
      && (end = read_value (start, "-U", self->macros)) == NULL)
    end = read_word (start, word);
  self->reads_other_files |= reads_file (word->str);
  self->sets_standard |= g_str_has_prefix (word->str, "-cl-std=");
  append_word (self->rest, start, end);
  append_word (self->unforced, start, end);
  return end;
}

CCLHeaderOptions *
ccl_header_options_parse (const char *options)
{
  CCLHeaderOptions *self = g_new0 (CCLHeaderOptions, 1);

  for (CCLHeaderOption kind = 0; kind < CCL_N_HEADER_OPTIONS; kind++)
    self->values[kind] = g_ptr_array_new_with_free_func (g_free);
  self->rest = g_string_new (NULL);
  self->for_clang = g_string_new (NULL);
  self->unforced = g_string_new (NULL);
  self->macros = g_ptr_array_new_with_free_func (g_free);

  for (const char *p = skip_space (options != NULL ? options : ""); *p != '\0';)
    p = skip_space (read_option (self, p));

  for (guint i = 0; i < self->macros->len; i++)
    self->reads_other_files |= strstr (self->macros->pdata[i], "__has_include") != NULL
                               || strstr (self->macros->pdata[i], "__has_embed") != NULL;
  return self;
}

void
ccl_header_options_free (CCLHeaderOptions *self)
{
  for (CCLHeaderOption kind = 0; kind < CCL_N_HEADER_OPTIONS; kind++)
    g_ptr_array_unref (self->values[kind]);
  g_string_free (self->rest, TRUE);
  g_string_free (self->for_clang, TRUE);
  g_string_free (self->unforced, TRUE);
  g_ptr_array_unref (self->macros);
  g_free (self);
}

void
ccl_options_append (GString *options, const char *more)
{
  if (more != NULL && *more != '\0')
    g_string_append_printf (options, "%s%s", options->len > 0 ? " " : "", more);
}

GString *
ccl_options_for_driver (const char *options, cl_uint version)
{
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (options);
  GString *result = g_string_new (parsed->rest->str);

  if (version >= 120)
    ccl_options_append (result, "-cl-kernel-arg-info");
  return result;
}

gboolean
ccl_is_identifier (const char *text)
{
  return text != NULL && *text != '\0' && !g_ascii_isdigit (*text)
         && text[strspn (text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0';
}
