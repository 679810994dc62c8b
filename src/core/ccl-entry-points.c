/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-entry-points-private.h"

#ifdef G_OS_WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

/* Where the headers declare the functions, each row must agree with them. */
#ifdef CL_VERSION_3_0
#define CHECK(since, Result, name, ...)                                                            \
  G_STATIC_ASSERT (_Generic(&(name), Result (CL_API_CALL *) (__VA_ARGS__) : 1, default : 0));
CCL_ENTRY_POINTS (CHECK)
#endif

/* Finds what an import would have been bound to, so that tools that intercept OpenCL's calls still
 * get them. GModule cannot: it does not search the libraries that a plug-in has brought in. */
static GCallback
look_up (const char *name)
{
#ifdef G_OS_WIN32
  return (GCallback) GetProcAddress (GetModuleHandleW (L"OpenCL.dll"), name);
#else
  return (GCallback) dlsym (RTLD_DEFAULT, name);
#endif
}

const CCLEntryPoints *
ccl_get_entry_points (void)
{
  static CCLEntryPoints table;
  static gsize filled;

  if (g_once_init_enter (&filled))
    {
/* NOLINTBEGIN(bugprone-macro-parentheses): these are names of members and types. */
#define FILL(since, Result, name, ...)                                                             \
  table.name = (Result (CL_API_CALL *) (__VA_ARGS__)) look_up (#name);
      /* NOLINTEND(bugprone-macro-parentheses) */
      CCL_ENTRY_POINTS (FILL)
      g_once_init_leave (&filled, TRUE);
    }
  return &table;
}

const char *
ccl_find_missing_entry_point (cl_uint version)
{
  const CCLEntryPoints *table = ccl_get_entry_points ();

#define FIND(since, Result, name, ...)                                                             \
  if (version == (since) && table->name == NULL)                                                   \
    return #name;
  CCL_ENTRY_POINTS (FIND)
  return NULL;
}
