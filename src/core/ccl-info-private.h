/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "core/ccl-wrapper-private.h"

typedef struct
{
  CCLInfo kind;
  cl_uint param;
  guintptr second; /* a device's handle, a parameter's index, or 0 */
} CCLQuery;

/* Fails with CCL_ERROR_ARGS if @handle is NULL, as it is in a wrapper made by g_object_new(). A
 * driver may crash on NULL, or take it for its default platform. */
gboolean ccl_check_handle (gconstpointer handle, GError **err);

/* The same for each of @objects that is not NULL. Not every driver looks at a list's items. */
gboolean ccl_check_handles (gconstpointer objects, guint n_objects, GError **err);

/* Answers from the cache of @self if the value cannot change or @use_cache is set, and otherwise
 * asks the driver. The record lasts as long as @self. */
CCLWrapperInfo *ccl_info_get (CCLWrapper *self, CCLQuery query, gboolean use_cache, GError **err);

/* Asks the driver, without caching. The result is for g_free(), and has zero bytes after its
 * value. */
CCLWrapperInfo *ccl_info_ask (gpointer handle, CCLQuery query, GError **err);

/* The same for text, for g_free(). It is empty if the driver does not answer. */
char *ccl_info_ask_string (gpointer handle, CCLInfo kind, cl_uint param, gpointer second);

/* For optional queries: they return NULL, "" or 0 if the driver has no answer, and set @err only if
 * ccl_error_is_fault() is true of the failure. The results of the first two are for g_free(). The
 * last uses the cache. */
CCLWrapperInfo *ccl_info_probe (gpointer handle, CCLQuery query, GError **err);
char *ccl_info_probe_string (gpointer handle, CCLQuery query, GError **err);
guint64 ccl_info_probe_number (gpointer object, CCLQuery query, GError **err);

/* Returns a copy of @data that lasts as long as @self. Equal contents share one copy. */
CCLWrapperInfo *ccl_info_keep (CCLWrapper *self, gconstpointer data, size_t size);

/* Makes @self answer @query, whose value cannot change, with @data and not as the driver would. */
void ccl_info_override (CCLWrapper *self, CCLQuery query, gconstpointer data, size_t size);

void ccl_info_cache_free (CCLInfoCache *cache);

/* Reads the first "major.minor" in @text as 100 * major + 10 * minor; 0 if there is none. */
cl_uint ccl_parse_version (const char *text);

/* Asks a query whose answer is text, and returns ccl_parse_version() of that. */
cl_uint ccl_info_get_version (gpointer object, CCLInfo kind, cl_uint param, GError **err);
