/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The tree of a bundle, as the start of a search for the headers that a load's options add. */

#pragma once

#include "source/ccl-source-tree-private.h"

/* Whether @saved is from release 3.0, and left its headers to the driver. Only the driver's own search
 * is then sure to find those that the binaries have. */
gboolean ccl_bundled_tree_relies_on_driver (const CCLSourceTree *saved);

/* A copy of such a tree, which has the driver obey the header options among @options. */
CCLSourceTree *ccl_bundled_tree_for_driver (const CCLSourceTree *saved, const char *options);

/* A copy that files can be added to. */
CCLSourceTree *ccl_bundled_tree_reopen (const CCLSourceTree *saved);

/* How many of the -include options @names, from the first on, repeat those that @tree has from a
 * bundle. */
guint ccl_bundled_tree_count_repeated (const CCLSourceTree *tree, const GPtrArray *names);

/* Makes one `#pragma once` hold for each header that @tree has both among its first @n_saved files and
 * from the disk. If the two differ, a build that reaches the second fails. */
void ccl_bundled_tree_match_headers (CCLSourceTree *tree, guint n_saved);
