/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

/* GIO has a field of the name that Qt defines as a macro. */
#pragma push_macro("signals")
#undef signals
#include <gio/gio.h>
#pragma pop_macro("signals")

#include "ccl-loader.h"

G_BEGIN_DECLS

CCL_EXPORT void ccl_event_wait_async (CCLEvent *event, GCancellable *cancellable,
                                      GAsyncReadyCallback callback, gpointer user_data);
CCL_EXPORT gboolean ccl_event_wait_finish (CCLEvent *event, GAsyncResult *result, GError **err);

CCL_EXPORT void ccl_program_build_async (CCLProgram *program, const char *options,
                                         GCancellable *cancellable, GAsyncReadyCallback callback,
                                         gpointer user_data);
CCL_EXPORT gboolean ccl_program_build_finish (CCLProgram *program, GAsyncResult *result,
                                              GError **err);

CCL_EXPORT void ccl_program_load_async (CCLContext *ctx, const char *path, const char *options,
                                        GCancellable *cancellable, GAsyncReadyCallback callback,
                                        gpointer user_data);
CCL_EXPORT CCLProgram *ccl_program_load_finish (GAsyncResult *result, GError **err);

CCL_EXPORT void ccl_loader_load_async (CCLLoader *loader, GCancellable *cancellable,
                                       GAsyncReadyCallback callback, gpointer user_data);
CCL_EXPORT CCLProgram *ccl_loader_load_finish (CCLLoader *loader, GAsyncResult *result,
                                               GError **err);

G_END_DECLS
