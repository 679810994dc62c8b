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

/* Answers from the cache of @self, or asks the driver. The record lasts as long as @self. */
CCLWrapperInfo *ccl_info_get (CCLWrapper *self, CCLQuery query, gboolean use_cache, GError **err);

/* Asks the driver, keeping nothing. The result, for g_free(), ends in zeros beyond its size. */
CCLWrapperInfo *ccl_info_ask (gpointer handle, CCLQuery query, GError **err);

/* The same for text, for g_free(). It is empty if the driver does not answer. */
char *ccl_info_ask_string (gpointer handle, CCLInfo kind, cl_uint param, gpointer second);

/* For queries that a driver may lack, which gives NULL, "" or 0. They set @err only for a fault,
 * which must not be taken for an answer. The first two are for g_free(); the last is cached. */
CCLWrapperInfo *ccl_info_probe (gpointer handle, CCLQuery query, GError **err);
char *ccl_info_probe_string (gpointer handle, CCLQuery query, GError **err);
guint64 ccl_info_probe_number (gpointer object, CCLQuery query, GError **err);

/* Keeps a copy of @data as long as @self, once for equal contents. */
CCLWrapperInfo *ccl_info_keep (CCLWrapper *self, gconstpointer data, size_t size);

void ccl_info_cache_free (CCLInfoCache *cache);

/* Reads the first "major.minor" in @text as 100 * major + 10 * minor; 0 if there is none. */
cl_uint ccl_parse_version (const char *text);

/* The same for the answer to a query. */
cl_uint ccl_info_get_version (gpointer object, CCLInfo kind, cl_uint param, GError **err);
