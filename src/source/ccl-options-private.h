/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-types.h>

/* Returns @options without its -I options, and appends their folders to @folders. */
char *ccl_options_take_folders (const char *options, GPtrArray *folders);

/* The -I options for a compiler that reads the headers itself. */
typedef struct
{
  GString *options;
  char *scratch;     /* a temporary folder of links, or NULL */
  GHashTable *links; /* from each link to the folder that it stands for */
} CCLSearchPath;

/* Without @can_quote, a folder whose name would need quotes is reached through a symbolic link,
 * which lasts until one of the two calls below. */
gboolean ccl_search_path_init (CCLSearchPath *self, const GPtrArray *folders, gboolean can_quote,
                               GError **err);

/* Both accept a zeroed @self. After the first, @self->links can still translate a log. */
void ccl_search_path_remove_links (CCLSearchPath *self);
void ccl_search_path_clear (CCLSearchPath *self);

/* Appends @more, which may be NULL, with a space before it if need be. */
void ccl_options_append (GString *options, const char *more);

/* The user's @options without -I, and with -cl-kernel-arg-info if OpenCL @version has that. */
GString *ccl_options_for_driver (const char *options, cl_uint version);

/* Whether @text is safe to write into OpenCL C or an option as a name. */
gboolean ccl_is_identifier (const char *text);
