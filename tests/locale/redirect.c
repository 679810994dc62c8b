/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Preloaded into a tool, this makes it find the catalogues that are not installed yet. */

#include <dlfcn.h>
#include <libintl.h>
#include <stdlib.h>
#include <string.h>

char *
bindtextdomain (const char *domainname, const char *dirname)
{
  char *(*real) (const char *, const char *) = dlsym (RTLD_NEXT, "bindtextdomain");
  const char *folder = strcmp (domainname, GETTEXT_PACKAGE) == 0 ? getenv ("CATALOGUES") : dirname;

  return real (domainname, folder);
}
