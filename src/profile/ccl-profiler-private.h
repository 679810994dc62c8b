/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "profile/ccl-results-private.h"

/* NULL until ccl_prof_calc() succeeds, and from then on the same. */
CCLResults *ccl_prof_get_results (CCLProf *self);
