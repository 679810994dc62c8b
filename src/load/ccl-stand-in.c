/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "load/ccl-stand-in-private.h"

#include <string.h>

#include "source/ccl-options-private.h"

/* In a stand-in, this and two hexadecimal digits replace each byte that is not ASCII. */
#define ESCAPE "ccl_byte_"

/* The compiler accepts the source, and then writes PTX that its assembler cannot parse. */
gboolean
ccl_log_blames_arg_info (const char *log)
{
  return strstr (log, "Parsing error near '}'") != NULL
         || strstr (log, "Unexpected non-ASCII character") != NULL;
}

/* Gives an unused parameter to each kernel in @text that has none. */
static void
add_parameters (GString *text, const CCLSignatureTable *signatures)
{
  for (guint i = 0; i < ccl_signature_table_get_size (signatures); i++)
    {
      const char *name = ccl_signature_table_get_kernel (signatures, i);
      if (ccl_signature_table_lookup (signatures, name)->n_params > 0 || !ccl_is_identifier (name))
        continue;

      g_autofree char *pattern = g_strdup_printf ("\\b%s\\s*\\(\\K\\s*(void\\s*)?(?=\\))", name);
      g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
      g_autofree char *changed =
          g_regex_replace_literal (regex, text->str, -1, 0, "int ccl_unused", 0, NULL);

      g_string_assign (text, changed);
    }
}

void
ccl_stand_in_rewrite (GString *text, const CCLSignatureTable *untyped)
{
  add_parameters (text, untyped);

  g_autofree char *original = g_strdup (text->str);

  g_string_truncate (text, 0);
  for (const guchar *c = (const guchar *) original; *c != '\0'; c++)
    if (*c < 0x80)
      g_string_append_c (text, (char) *c);
    else
      g_string_append_printf (text, ESCAPE "%02X", *c);
}

/* The user's spelling of @name, which @names owns. */
static const char *
unescape (const char *name, GStringChunk *names)
{
  g_autoptr (GString) escaped = g_string_new (name);

  g_string_replace (escaped, ESCAPE, "%", 0);

  g_autofree char *bytes = g_uri_unescape_string (escaped->str, NULL);
  return bytes != NULL && g_utf8_validate (bytes, -1, NULL) ? g_string_chunk_insert (names, bytes)
                                                            : name;
}

static CCLSignature *
unescape_signature (const CCLSignature *signature)
{
  g_autoptr (GStringChunk) names = g_string_chunk_new (256);
  g_autofree CCLArgInfo *params = g_new (CCLArgInfo, signature->n_params);

  for (guint i = 0; i < signature->n_params; i++)
    {
      params[i] = signature->params[i].reported;
      params[i].name = unescape (params[i].name, names);
      params[i].type_name = unescape (params[i].type_name, names);
    }
  return ccl_signature_new (params, signature->n_params, FALSE);
}

CCLSignatureTable *
ccl_stand_in_translate (const CCLSignatureTable *typed, const CCLSignatureTable *untyped)
{
  CCLSignatureTable *table = ccl_signature_table_new (FALSE);

  for (guint i = 0; i < ccl_signature_table_get_size (untyped); i++)
    {
      const char *name = ccl_signature_table_get_kernel (untyped, i);
      const CCLSignature *found = ccl_signature_table_lookup (typed, name);

      if (found != NULL && found->n_params == ccl_signature_table_lookup (untyped, name)->n_params)
        {
          g_autoptr (CCLSignature) signature = unescape_signature (found);

          ccl_signature_table_add (table, name, signature);
        }
    }
  return table;
}
