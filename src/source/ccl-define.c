/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Writing -D options. Drivers split options by rules of their own, and some crash on a quote, so
 * what is written here contains no quote and no space. */

#include <coracle/ccl-loader.h>
#include <math.h>
#include <string.h>

#include "source/ccl-options-private.h"

static void
define (char **options, const char *name, const char *prelude, const char *value)
{
  g_return_if_fail (options != NULL);
  g_return_if_fail (ccl_is_identifier (name));

  g_autofree char *old = *options;
  gboolean negative = *value == '-';

  *options = g_strdup_printf ("%s%s%s-D%s=%s%s%s", old != NULL ? old : "",
                              old != NULL && *old != '\0' ? " " : "", prelude, name,
                              negative ? "(" : "", value, negative ? ")" : "");
}

/**
 * ccl_define_int:
 * @options: (inout) (nullable) (transfer full): the address of a string from g_malloc(), or of
 *   %NULL
 * @name: the macro's name, an identifier
 * @value: its value
 *
 * Appends an option that defines a macro as an integer.
 */
void
ccl_define_int (char **options, const char *name, gint64 value)
{
  /* C has no literal for the lowest 64-bit number. */
  g_autofree char *text = value == G_MININT64 ? g_strdup ("-9223372036854775807-1")
                                              : g_strdup_printf ("%" G_GINT64_FORMAT, value);

  define (options, name, "", text);
}

/* Writes the shortest decimal form that reads back as @value. */
static void
define_real (char **options, const char *name, double value, gboolean single)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE + 4];

  if (!isfinite (value))
    {
      g_snprintf (text, sizeof text, "%s%s", value < 0 ? "-" : "",
                  isnan (value) ? "NAN"
                  : single      ? "INFINITY"
                                : "HUGE_VAL");
      define (options, name, "", text);
      return;
    }

  for (int digits = single ? 6 : 15; digits <= 17; digits++)
    {
      char format[8];

      g_snprintf (format, sizeof format, "%%.%dg", digits);
      double read =
          g_ascii_strtod (g_ascii_formatd (text, G_ASCII_DTOSTR_BUF_SIZE, format, value), NULL);
      if ((single ? (float) read : read) == value)
        break;
    }

  if (strpbrk (text, ".e") == NULL)
    g_strlcat (text, ".0", sizeof text);
  if (single)
    g_strlcat (text, "f", sizeof text);
  define (options, name, "", text);
}

/**
 * ccl_define_float:
 * @options: (inout) (nullable) (transfer full): the address of a string from g_malloc(), or of
 *   %NULL
 * @name: the macro's name, an identifier
 * @value: its value
 *
 * Appends an option that defines a macro as exactly this `float`, the same in every locale.
 */
void
ccl_define_float (char **options, const char *name, float value)
{
  define_real (options, name, value, TRUE);
}

/**
 * ccl_define_double:
 * @options: (inout) (nullable) (transfer full): the address of a string from g_malloc(), or of
 *   %NULL
 * @name: the macro's name, an identifier
 * @value: its value
 *
 * Appends an option that defines a macro as exactly this `double`, the same in every locale.
 */
void
ccl_define_double (char **options, const char *name, double value)
{
  define_real (options, name, value, FALSE);
}

/**
 * ccl_define_string:
 * @options: (inout) (nullable) (transfer full): the address of a string from g_malloc(), or of
 *   %NULL
 * @name: the macro's name, an identifier
 * @value: its value
 *
 * Appends options that define a macro as a string literal of exactly these bytes, whatever they
 * are. The preprocessor adds the quotes, through a macro called `CCL_QUOTE_`.
 */
void
ccl_define_string (char **options, const char *name, const char *value)
{
  g_return_if_fail (value != NULL);

  g_autoptr (GString) text = g_string_new ("CCL_QUOTE_(");

  for (; *value != '\0'; value++)
    {
      if (g_ascii_isalnum (*value))
        g_string_append_c (text, *value);
      else
        g_string_append_printf (text, "\\%03o", (guchar) *value);
    }
  define (options, name, "-DCCL_QUOTE_(x)=#x ", g_string_append_c (text, ')')->str);
}
