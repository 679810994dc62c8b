/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The checked launch for bindings, which cannot use C's macros. */

#pragma once

#include "ccl-array.h"
#include "ccl-team.h"
#include "ccl-tune.h"

G_BEGIN_DECLS

#define CCL_TYPE_RANGE (ccl_range_get_type ())

CCL_EXPORT GType ccl_range_get_type (void) G_GNUC_CONST;
CCL_EXPORT CCLRange *ccl_range_new (const size_t *sizes, guint dims, GError **err);
CCL_EXPORT CCLRange *ccl_range_new_padded (const size_t *sizes, guint dims, GError **err);
CCL_EXPORT CCLRange *ccl_range_with_local (const CCLRange *range, const size_t *sizes, guint dims,
                                           GError **err);
CCL_EXPORT CCLRange *ccl_range_with_offset (const CCLRange *range, const size_t *ids, guint dims,
                                            GError **err);
CCL_EXPORT CCLRange *ccl_range_copy (const CCLRange *range);
CCL_EXPORT void ccl_range_free (CCLRange *range);

typedef struct ccl_local_memory CCLLocalMemory;

#define CCL_TYPE_LOCAL_MEMORY (ccl_local_memory_get_type ())

CCL_EXPORT GType ccl_local_memory_get_type (void) G_GNUC_CONST;
CCL_EXPORT CCLLocalMemory *ccl_local_memory_new (size_t size);
CCL_EXPORT void ccl_local_memory_free (CCLLocalMemory *local);

typedef struct ccl_part CCLPart;

#define CCL_TYPE_PART (ccl_part_get_type ())

CCL_EXPORT GType ccl_part_get_type (void) G_GNUC_CONST;
CCL_EXPORT CCLPart *ccl_part_new (CCLMemObj *memory, CCLPartKind kind, size_t row_size,
                                  size_t halo);
CCL_EXPORT void ccl_part_free (CCLPart *part);

typedef struct ccl_vector CCLVector;

#define CCL_TYPE_VECTOR (ccl_vector_get_type ())

CCL_AVAILABLE_IN_3_1 GType ccl_vector_get_type (void) G_GNUC_CONST;
CCL_AVAILABLE_IN_3_1 CCLVector *ccl_vector_new (const char *type, const void *data, size_t size);
CCL_AVAILABLE_IN_3_1 void ccl_vector_free (CCLVector *vector);

CCL_EXPORT gboolean ccl_kernel_launch (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range,
                                       GList *args, GError **err);
CCL_EXPORT CCLEvent *ccl_kernel_launch_full (CCLKernel *kernel, CCLQueue *queue,
                                             const CCLRange *range, GList *args,
                                             CCLEvent *const *wait, guint n_wait, GError **err);
CCL_EXPORT gboolean ccl_kernel_launch_on_team (CCLKernel *kernel, CCLTeam *team,
                                               const CCLRange *range, GList *args, GError **err);
CCL_EXPORT CCLRange *ccl_kernel_tune (CCLKernel *kernel, CCLQueue *queue, const CCLRange *range,
                                      GList *args, CCLTuneFlags flags, guint budget_ms,
                                      GError **err);

CCL_AVAILABLE_IN_3_1 gboolean ccl_array_each (const char *text, const char *const *names,
                                              GList *args, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_array_reduce (CCLArray *result, const char *combine,
                                                const char *text, const char *const *names,
                                                GList *args, GError **err);
CCL_AVAILABLE_IN_3_1 GBytes *ccl_array_reduce_to_bytes (const CCLVector *first, const char *combine,
                                                        const char *text, const char *const *names,
                                                        GList *args, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_array_scan (CCLArray *out, CCLScanFlags flags,
                                              const char *combine, const char *initial,
                                              const char *text, const char *const *names,
                                              GList *args, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_array_select (CCLArray *out, size_t *count, const char *value,
                                                const char *condition, const char *const *names,
                                                GList *args, GError **err);
CCL_AVAILABLE_IN_3_1 gboolean ccl_array_histogram (CCLArray *counts, const char *text,
                                                   const char *const *names, GList *args,
                                                   GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLRange, ccl_range_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLLocalMemory, ccl_local_memory_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLPart, ccl_part_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLVector, ccl_vector_free)

G_END_DECLS
