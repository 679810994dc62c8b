/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The ICD loader does not say why it cannot use a driver. This repeats its search, to find the
 * reason. */

#include "devinfo.h"

#include <gmodule.h>

#define BOM "\xEF\xBB\xBF"

/* NULL if it is unset or empty. */
static const char *
get_variable (const char *name)
{
  const char *value = g_getenv (name);

  return value != NULL && *value != '\0' ? value : NULL;
}

/* @origin is the file or variable that names @library. */
static char *
explain_library (const char *library, const char *origin)
{
  GModule *module = g_module_open (library, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gpointer entry;

  if (module == NULL)
    return g_strdup_printf (_ ("'%s', named by %s, failed to load (%s)"), library, origin,
                            g_module_error ());

  /* Drivers do not expect to be unloaded. */
  g_module_make_resident (module);
  if (!g_module_symbol (module, "clGetExtensionFunctionAddress", &entry))
    return g_strdup_printf (_ ("'%s', named by %s, is not an OpenCL driver"), library, origin);
  return g_strdup_printf (_ ("'%s', named by %s, loads but offers no platform"), library, origin);
}

static char *
explain_icd_file (const char *path)
{
  g_autoptr (GError) err = NULL;
  g_autofree char *text = NULL;
  gsize size;

  if (!g_file_get_contents (path, &text, &size, &err))
    return g_strdup (err->message);

  /* The loader drops one final newline, and takes all the rest as the library's name. */
  if (size > 0 && text[size - 1] == '\n')
    text[--size] = '\0';
  if (size == 0)
    return g_strdup_printf (_ ("%s is empty"), path);
  if (strcspn (text, "\r\n") != size || g_str_has_prefix (text, BOM) || g_ascii_isspace (text[0])
      || g_ascii_isspace (text[size - 1]))
    return g_strdup_printf (_ ("%s must hold only a library's name, in UTF-8 with no byte-order "
                               "mark, carriage return, outer space or second line"),
                            path);
  return explain_library (text, path);
}

static void
explain_folder (GPtrArray *causes, const char *folder)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (GDir) dir = g_dir_open (folder, 0, &err);
  guint n_before = causes->len;
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (g_str_has_suffix (name, ".icd"))
      {
        g_autofree char *path = g_build_filename (folder, name, NULL);

        g_ptr_array_add (causes, explain_icd_file (path));
      }

  if (err != NULL && !g_error_matches (err, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    g_ptr_array_add (causes, g_strdup (err->message));
  else if (causes->len == n_before)
    g_ptr_array_add (causes,
                     g_strdup_printf (_ ("there is no .icd file in %s. Install your GPU's OpenCL "
                                         "driver, or PoCL to use the CPU (package pocl-opencl-icd "
                                         "on Debian and Ubuntu)"),
                                      folder));
}

static void
explain_vendors (GPtrArray *causes)
{
  const char *vendors = get_variable ("OCL_ICD_VENDORS");
  const char *folder = get_variable ("OPENCL_VENDOR_PATH");

  if (folder == NULL)
    folder = "/etc/OpenCL/vendors";

  if (vendors == NULL)
    explain_folder (causes, folder);
  else if (g_str_has_suffix (vendors, "/") || g_file_test (vendors, G_FILE_TEST_IS_DIR))
    explain_folder (causes, vendors);
  else if (g_str_has_suffix (vendors, ".icd"))
    {
      g_autofree char *path = g_build_filename (folder, vendors, NULL);
      gboolean in_folder = strchr (vendors, '/') == NULL && g_file_test (path, G_FILE_TEST_EXISTS);

      g_ptr_array_add (causes, explain_icd_file (in_folder ? path : vendors));
    }
  else
    g_ptr_array_add (causes, explain_library (vendors, "OCL_ICD_VENDORS"));
}

char *
explain_no_platform (void)
{
  g_autoptr (GPtrArray) causes = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  const char *filenames = get_variable ("OCL_ICD_FILENAMES");
  g_auto (GStrv) libraries =
      g_strsplit (filenames != NULL ? filenames : "", G_SEARCHPATH_SEPARATOR_S, -1);

  for (char **library = libraries; *library != NULL; library++)
    if (**library != '\0')
      g_ptr_array_add (causes, explain_library (*library, "OCL_ICD_FILENAMES"));
  explain_vendors (causes);

  g_autofree char *joined = g_strjoinv ("; ", (char **) causes->pdata);
  return g_strdup_printf (_ ("No OpenCL platform found: %s"), joined);
}
