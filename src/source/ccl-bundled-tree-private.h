/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The tree of a bundle, as the start of a search for the headers that a load's options add. */

#pragma once

#include "source/ccl-source-tree-private.h"

/* How many of the -include options @names, from the first on, repeat those that @saved has. */
guint ccl_bundled_tree_count_repeated (const CCLSourceTree *saved, const GPtrArray *names);

/* A copy that files can be added to. It has no record of an #include that is worth a new search. */
CCLSourceTree *ccl_bundled_tree_reopen (const CCLSourceTree *saved);
