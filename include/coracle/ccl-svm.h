/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-wrapper.h"

G_BEGIN_DECLS

#define CCL_TYPE_SVM (ccl_svm_get_type ())
#define CCL_SVM(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_SVM, CCLSvm))
#define CCL_IS_SVM(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_SVM))

CCL_EXPORT GType ccl_svm_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLSvm *ccl_svm_new (CCLContext *ctx, cl_mem_flags flags, size_t size, cl_uint alignment,
                                GError **err);
CCL_EXPORT CCLSvm *ccl_svm_new_from_host (CCLContext *ctx, void *ptr, size_t size, GError **err);
CCL_EXPORT CCLSvm *ccl_svm_new_from_region (CCLSvm *svm, size_t origin, size_t size, GError **err);
CCL_EXPORT void ccl_svm_destroy (CCLSvm *svm);
CCL_EXPORT void *ccl_svm_get_pointer (CCLSvm *svm);
CCL_EXPORT size_t ccl_svm_get_size (CCLSvm *svm);
CCL_EXPORT GBytes *ccl_svm_read_bytes (CCLSvm *svm, CCLQueue *queue, GError **err);
CCL_EXPORT gboolean ccl_svm_write_bytes (CCLSvm *svm, CCLQueue *queue, GBytes *bytes, GError **err);

CCL_EXPORT void *ccl_svm_enqueue_map (CCLSvm *svm, CCLQueue *queue, cl_bool blocking,
                                      cl_map_flags map_flags, size_t offset, size_t size,
                                      CCLEventWaitList *wait, CCLEvent **event_out, GError **err);
CCL_EXPORT CCLEvent *ccl_svm_enqueue_unmap (CCLSvm *svm, CCLQueue *queue, void *mapped_ptr,
                                            CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_svm_enqueue_read (CCLSvm *svm, CCLQueue *queue, cl_bool blocking,
                                           size_t offset, size_t size, void *ptr,
                                           CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_svm_enqueue_write (CCLSvm *svm, CCLQueue *queue, cl_bool blocking,
                                            size_t offset, size_t size, const void *ptr,
                                            CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_svm_enqueue_copy (CCLSvm *src, CCLSvm *dst, CCLQueue *queue,
                                           size_t src_offset, size_t dst_offset, size_t size,
                                           CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_svm_enqueue_fill (CCLSvm *svm, CCLQueue *queue, const void *pattern,
                                           size_t pattern_size, size_t offset, size_t size,
                                           CCLEventWaitList *wait, GError **err);
CCL_EXPORT CCLEvent *ccl_svm_enqueue_migrate (CCLSvm *const *svms, cl_uint n_svms, CCLQueue *queue,
                                              cl_mem_migration_flags flags, CCLEventWaitList *wait,
                                              GError **err);
CCL_EXPORT CCLEvent *ccl_svm_enqueue_free (CCLSvm *svm, CCLQueue *queue, CCLEventWaitList *wait,
                                           GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSvm, ccl_svm_destroy)

G_END_DECLS
