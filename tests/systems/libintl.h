/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A gettext that translates nothing, since GLib cannot be built for Windows without one. Compiled
 * with INTL_DEFINE, this file is also the library. */

#include <locale.h>

#ifndef LC_MESSAGES
#define LC_MESSAGES 1729
#endif

#ifdef INTL_DEFINE
#define INTL_FUNCTION(name, result, ...)                                                           \
  char *name (__VA_ARGS__)                                                                         \
  {                                                                                                \
    return (char *) (result);                                                                      \
  }
#else
#define INTL_FUNCTION(name, result, ...) char *name (__VA_ARGS__);
#endif

#define INTL_FORMAT(position) __attribute__ ((format_arg (position)))

/* clang-format off */
INTL_FORMAT (1) INTL_FUNCTION (gettext, text, const char *text)
INTL_FORMAT (2) INTL_FUNCTION (dgettext, text, const char *domain, const char *text)
INTL_FORMAT (2) INTL_FUNCTION (dcgettext, text, const char *domain, const char *text, int category)
INTL_FORMAT (1) INTL_FORMAT (2)
INTL_FUNCTION (ngettext, n == 1 ? one : many, const char *one, const char *many, unsigned long n)
INTL_FORMAT (2) INTL_FORMAT (3)
INTL_FUNCTION (dngettext, n == 1 ? one : many, const char *domain, const char *one,
               const char *many, unsigned long n)
INTL_FUNCTION (textdomain, domain ? domain : "messages", const char *domain)
INTL_FUNCTION (bindtextdomain, folder, const char *domain, const char *folder)
INTL_FUNCTION (bind_textdomain_codeset, codeset, const char *domain, const char *codeset)
    /* clang-format on */
