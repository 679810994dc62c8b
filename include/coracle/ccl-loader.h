/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-diagnostic.h"

G_BEGIN_DECLS

CCL_EXPORT CCLProgram *ccl_program_load (CCLContext *ctx, const char *path, const char *options,
                                         GError **err);
CCL_EXPORT CCLProgram *ccl_program_load_files (CCLContext *ctx, const char *const *paths,
                                               const char *options, GError **err);
CCL_AVAILABLE_IN_3_1 CCLProgram *ccl_program_load_source (CCLContext *ctx, const char *source,
                                                          const char *options, GError **err);
CCL_EXPORT CCLProgram *ccl_program_load_bytes (CCLContext *ctx, GBytes *bytes, const char *options,
                                               GError **err);

CCL_EXPORT void ccl_define_int (char **options, const char *name, gint64 value);
CCL_EXPORT void ccl_define_float (char **options, const char *name, float value);
CCL_EXPORT void ccl_define_double (char **options, const char *name, double value);
CCL_EXPORT void ccl_define_string (char **options, const char *name, const char *value);

typedef struct ccl_loader CCLLoader;

#define CCL_TYPE_LOADER (ccl_loader_get_type ())
#define CCL_LOADER(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_LOADER, CCLLoader))
#define CCL_IS_LOADER(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_LOADER))

CCL_EXPORT GType ccl_loader_get_type (void) G_GNUC_CONST;
CCL_EXPORT CCLLoader *ccl_loader_new (CCLContext *ctx);
CCL_EXPORT void ccl_loader_add_file (CCLLoader *loader, const char *path);
CCL_EXPORT void ccl_loader_add_bytes (CCLLoader *loader, GBytes *bytes, const char *name);
CCL_EXPORT void ccl_loader_add_header (CCLLoader *loader, const char *name, const char *path);
CCL_EXPORT void ccl_loader_add_options (CCLLoader *loader, CCLDevice *device, const char *options);
CCL_EXPORT void ccl_loader_add_variable (CCLLoader *loader, const char *name);
CCL_EXPORT void ccl_loader_set_constant (CCLLoader *loader, guint id, const void *value,
                                         size_t size);
CCL_EXPORT CCLProgram *ccl_loader_load (CCLLoader *loader, GError **err);
CCL_EXPORT CCLProgram *ccl_loader_compile (CCLLoader *loader, GError **err);
CCL_EXPORT char *ccl_loader_dup_log (CCLLoader *loader);
CCL_EXPORT GPtrArray *ccl_loader_list_diagnostics (CCLLoader *loader);
CCL_EXPORT GStrv ccl_loader_list_files (CCLLoader *loader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLLoader, g_object_unref)

G_END_DECLS
