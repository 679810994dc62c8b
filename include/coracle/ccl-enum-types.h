/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The GTypes of the enumerations and flags. That of CCLErrorCode is in ccl-error.h. */

#pragma once

#include "ccl-types.h"

G_BEGIN_DECLS

/**
 * CCL_TYPE_BUNDLE_FLAGS:
 *
 * The `GType` of #CCLBundleFlags.
 *
 * Since: 3.1
 */
#define CCL_TYPE_BUNDLE_FLAGS (ccl_bundle_flags_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_bundle_flags_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_CLASS:
 *
 * The `GType` of #CCLClass.
 *
 * Since: 3.1
 */
#define CCL_TYPE_CLASS (ccl_class_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_class_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_DEVSEL_FILTER_TYPE:
 *
 * The `GType` of #CCLDevSelFilterType.
 *
 * Since: 3.1
 */
#define CCL_TYPE_DEVSEL_FILTER_TYPE (ccl_devsel_filter_type_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_devsel_filter_type_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_INFO:
 *
 * The `GType` of #CCLInfo.
 *
 * Since: 3.1
 */
#define CCL_TYPE_INFO (ccl_info_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_info_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_ORIGIN:
 *
 * The `GType` of #CCLOrigin.
 *
 * Since: 3.1
 */
#define CCL_TYPE_ORIGIN (ccl_origin_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_origin_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_PART_KIND:
 *
 * The `GType` of #CCLPartKind.
 *
 * Since: 3.1
 */
#define CCL_TYPE_PART_KIND (ccl_part_kind_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_part_kind_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_PROF_AGG_SORT:
 *
 * The `GType` of #CCLProfAggSort.
 *
 * Since: 3.1
 */
#define CCL_TYPE_PROF_AGG_SORT (ccl_prof_agg_sort_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_prof_agg_sort_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_PROF_INFO_SORT:
 *
 * The `GType` of #CCLProfInfoSort.
 *
 * Since: 3.1
 */
#define CCL_TYPE_PROF_INFO_SORT (ccl_prof_info_sort_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_prof_info_sort_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_PROF_INST_SORT:
 *
 * The `GType` of #CCLProfInstSort.
 *
 * Since: 3.1
 */
#define CCL_TYPE_PROF_INST_SORT (ccl_prof_inst_sort_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_prof_inst_sort_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_PROF_INST_TYPE:
 *
 * The `GType` of #CCLProfInstType.
 *
 * Since: 3.1
 */
#define CCL_TYPE_PROF_INST_TYPE (ccl_prof_inst_type_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_prof_inst_type_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_PROF_OVERLAP_SORT:
 *
 * The `GType` of #CCLProfOverlapSort.
 *
 * Since: 3.1
 */
#define CCL_TYPE_PROF_OVERLAP_SORT (ccl_prof_overlap_sort_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_prof_overlap_sort_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_PROF_SORT_ORDER:
 *
 * The `GType` of #CCLProfSortOrder.
 *
 * Since: 3.1
 */
#define CCL_TYPE_PROF_SORT_ORDER (ccl_prof_sort_order_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_prof_sort_order_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_SCAN_FLAGS:
 *
 * The `GType` of #CCLScanFlags.
 *
 * Since: 3.1
 */
#define CCL_TYPE_SCAN_FLAGS (ccl_scan_flags_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_scan_flags_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_SEVERITY:
 *
 * The `GType` of #CCLSeverity.
 *
 * Since: 3.1
 */
#define CCL_TYPE_SEVERITY (ccl_severity_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_severity_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_SORT_FLAGS:
 *
 * The `GType` of #CCLSortFlags.
 *
 * Since: 3.1
 */
#define CCL_TYPE_SORT_FLAGS (ccl_sort_flags_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_sort_flags_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_STATE:
 *
 * The `GType` of #CCLState.
 *
 * Since: 3.1
 */
#define CCL_TYPE_STATE (ccl_state_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_state_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_SYMBOL_KIND:
 *
 * The `GType` of #CCLSymbolKind.
 *
 * Since: 3.1
 */
#define CCL_TYPE_SYMBOL_KIND (ccl_symbol_kind_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_symbol_kind_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_TUNE_FLAGS:
 *
 * The `GType` of #CCLTuneFlags.
 *
 * Since: 3.1
 */
#define CCL_TYPE_TUNE_FLAGS (ccl_tune_flags_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_tune_flags_get_type (void) G_GNUC_CONST;

/**
 * CCL_TYPE_VALUE_KIND:
 *
 * The `GType` of #CCLValueKind.
 *
 * Since: 3.1
 */
#define CCL_TYPE_VALUE_KIND (ccl_value_kind_get_type ())
CCL_AVAILABLE_IN_3_1 GType ccl_value_kind_get_type (void) G_GNUC_CONST;

G_END_DECLS
