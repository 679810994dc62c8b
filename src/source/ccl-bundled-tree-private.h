/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the header options of a load mean for a tree that comes from a bundle. */

#pragma once

#include "source/ccl-options-private.h"
#include "source/ccl-source-tree-private.h"

/* Whether @options name a header or a folder that @tree was not made with. -I does not count. */
gboolean ccl_bundled_tree_lacks_headers (const CCLSourceTree *tree,
                                         const CCLHeaderOptions *options);

/* Appends to @out those of @options that are left for the driver to obey. */
void ccl_bundled_tree_pass_options (const CCLSourceTree *tree, const CCLHeaderOptions *options,
                                    GString *out);

/* A new reference to the tree to build: @tree, or a copy that obeys the rest of @options. */
CCLSourceTree *ccl_bundled_tree_extend (CCLSourceTree *tree, const CCLHeaderOptions *options);
