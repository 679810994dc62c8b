/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-program.h"

G_BEGIN_DECLS

/**
 * CCLSymbolKind:
 * @CCL_SYMBOL_KERNEL: a kernel
 * @CCL_SYMBOL_GLOBAL_VARIABLE: a program-scope variable, `global` or `constant`
 *
 * What a symbol stands for.
 */
typedef enum
{
  CCL_SYMBOL_KERNEL,
  CCL_SYMBOL_GLOBAL_VARIABLE
} CCLSymbolKind;

typedef struct ccl_symbol CCLSymbol;

/**
 * CCLSymbolFunc:
 * @symbol: a symbol, owned by its program
 * @user_data: (closure): the caller's data
 *
 * Visits a symbol.
 *
 * Returns: %FALSE to stop
 */
typedef gboolean (*CCLSymbolFunc) (CCLSymbol *symbol, gpointer user_data);

#define CCL_TYPE_SYMBOL (ccl_symbol_get_type ())
#define CCL_SYMBOL(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_SYMBOL, CCLSymbol))
#define CCL_IS_SYMBOL(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_SYMBOL))

CCL_EXPORT GType ccl_symbol_get_type (void) G_GNUC_CONST;

CCL_EXPORT CCLSymbol *ccl_program_get_symbol (CCLProgram *program, const char *name,
                                              CCLSymbolKind kind, GError **err);
CCL_EXPORT gboolean ccl_program_foreach_symbol (CCLProgram *program, CCLSymbolKind kind,
                                                CCLSymbolFunc func, gpointer user_data,
                                                GError **err);

CCL_EXPORT CCLSymbolKind ccl_symbol_get_kind (CCLSymbol *symbol);
CCL_EXPORT const char *ccl_symbol_get_name (CCLSymbol *symbol);
CCL_EXPORT size_t ccl_symbol_get_size (CCLSymbol *symbol, CCLDevice *device, GError **err);
CCL_EXPORT guint64 ccl_symbol_get_address (CCLSymbol *symbol, CCLDevice *device, GError **err);
CCL_EXPORT gboolean ccl_symbol_read (CCLSymbol *symbol, CCLQueue *queue, size_t offset, void *data,
                                     size_t size, GError **err);
CCL_EXPORT gboolean ccl_symbol_write (CCLSymbol *symbol, CCLQueue *queue, size_t offset,
                                      const void *data, size_t size, GError **err);
CCL_EXPORT GBytes *ccl_symbol_read_bytes (CCLSymbol *symbol, CCLQueue *queue, GError **err);
CCL_EXPORT gboolean ccl_symbol_write_bytes (CCLSymbol *symbol, CCLQueue *queue, GBytes *bytes,
                                            GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSymbol, g_object_unref)

G_END_DECLS
