/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The names and signatures of a program's kernels. */

#include "program/ccl-program-private.h"

#include <string.h>

#include "core/ccl-strings-private.h"
#include "source/ccl-accessor-private.h"

static void
release_kernel (gpointer kernel)
{
  if (kernel != NULL)
    clReleaseKernel (kernel);
}

static GPtrArray *
create_all_at_once (CCLProgram *self, GError **err)
{
  g_autoptr (GPtrArray) kernels = g_ptr_array_new_with_free_func (release_kernel);
  cl_uint count = 0;
  cl_int status = clCreateKernelsInProgram (ccl_handle (self), 0, NULL, &count);

  if (status == CL_SUCCESS && count > 0)
    {
      g_ptr_array_set_size (kernels, (int) count);
      status =
          clCreateKernelsInProgram (ccl_handle (self), count, (cl_kernel *) kernels->pdata, NULL);
      if (status != CL_SUCCESS)
        kernels->len = 0;
      for (guint i = 0; i < kernels->len; i++)
        ccl_check_created (kernels->pdata[i], &status);
    }
  if (status == CL_SUCCESS)
    return g_steal_pointer (&kernels);

  g_autofree char *what = ccl_program_describe (self);
  ccl_set_status_error (err, status, _ ("Cannot create the kernels of %s"), what);
  return NULL;
}

/* NULL if there are none, or the driver cannot say: OpenCL 1.1 has no such query. */
static GStrv
query_names (CCLProgram *self)
{
  g_autofree char *list =
      ccl_info_ask_string (ccl_handle (self), CCL_INFO_PROGRAM, CL_PROGRAM_KERNEL_NAMES, NULL);

  return *list != '\0' ? g_strsplit (list, ";", -1) : NULL;
}

void
ccl_program_explain_uncreatable (CCLProgram *self, const char *name, GError **err)
{
  g_autofree char *what = ccl_program_describe (self);

  ccl_set_status_error (
      err, CL_INVALID_KERNEL_DEFINITION,
      _ ("Cannot create kernel '%s' of %s: the driver built it, but cannot run it"), name, what);
}

/* Asks for each kernel by name. If Oclgrind cannot create one, clCreateKernelsInProgram() still
 * succeeds, and gives a handle that crashes the first query. */
GPtrArray *
ccl_program_create_kernel_handles (CCLProgram *self, GError **err)
{
  g_auto (GStrv) names = query_names (self);
  if (names == NULL)
    return create_all_at_once (self, err);

  g_autoptr (GPtrArray) kernels = g_ptr_array_new_with_free_func (release_kernel);
  for (GStrv name = names; *name != NULL; name++)
    {
      cl_int status = CL_SUCCESS;

      if (**name != '\0')
        g_ptr_array_add (kernels, CCL_CREATE (&status, clCreateKernel, ccl_handle (self), *name));
      if (status == CL_SUCCESS)
        continue;

      g_autofree char *what = ccl_program_describe (self);
      if (status == CL_INVALID_KERNEL_NAME)
        ccl_program_explain_uncreatable (self, *name, err);
      else
        ccl_set_status_error (err, status, _ ("Cannot create the kernels of %s"), what);
      return NULL;
    }
  return g_steal_pointer (&kernels);
}

static GStrv
ask_names (CCLProgram *self, GError **err)
{
  GStrv listed = query_names (self);
  if (listed != NULL)
    return listed;

  /* This also gives the reason if the program is not built. */
  g_autoptr (GPtrArray) kernels = create_all_at_once (self, err);
  if (kernels == NULL)
    return NULL;

  g_auto (GStrv) names = g_new0 (char *, kernels->len + 1);
  for (guint i = 0; i < kernels->len; i++)
    {
      g_autofree CCLWrapperInfo *name = ccl_info_ask (
          kernels->pdata[i], (CCLQuery){ CCL_INFO_KERNEL, CL_KERNEL_FUNCTION_NAME, 0 }, err);
      if (name == NULL)
        return NULL;
      names[i] = g_strdup (name->value);
    }
  return g_steal_pointer (&names);
}

GStrv
ccl_program_list_names (CCLProgram *self, gboolean of_accessors, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (self), NULL);

  g_auto (GStrv) all = ask_names (self, err);
  if (all == NULL)
    return NULL;

  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  for (GStrv name = all; *name != NULL; name++)
    if (**name != '\0' && g_str_has_prefix (*name, CCL_ACCESSOR_PREFIX) == of_accessors)
      g_ptr_array_add (names, g_strdup (*name + (of_accessors ? strlen (CCL_ACCESSOR_PREFIX) : 0)));

  g_ptr_array_sort (names, ccl_compare_strings);
  g_ptr_array_add (names, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&names), FALSE);
}

/**
 * ccl_program_list_kernel_names:
 * @program: a built program
 * @err: return location for an error
 *
 * Lists the kernels of @program, in `strcmp()` order.
 *
 * Returns: (transfer full): their names, or %NULL on error
 */
GStrv
ccl_program_list_kernel_names (CCLProgram *program, GError **err)
{
  return ccl_program_list_names (program, FALSE, err);
}

static CCLWrapperInfo *
ask_arg (cl_kernel kernel, cl_uint index, cl_uint param, GError **err)
{
  return ccl_info_probe (kernel, (CCLQuery){ CCL_INFO_KERNEL_ARG, param, index }, err);
}

/* The result belongs to @strings. */
static const char *
ask_arg_text (cl_kernel kernel, cl_uint index, cl_uint param, GPtrArray *strings, GError **err)
{
  g_autofree CCLWrapperInfo *info = ask_arg (kernel, index, param, err);
  char *text = g_strstrip (g_utf8_make_valid (info != NULL ? info->value : "", -1));

  g_ptr_array_add (strings, text);
  return text;
}

static CCLArgInfo
ask_arg_info (cl_kernel kernel, cl_uint index, cl_uint version, GPtrArray *strings, GError **err)
{
  g_autofree CCLWrapperInfo *address =
      version >= 120 ? ask_arg (kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, err) : NULL;
  if (address == NULL)
    return (CCLArgInfo){ .name = "", .type_name = "" };

  g_autofree CCLWrapperInfo *access = ask_arg (kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, err);
  g_autofree CCLWrapperInfo *qualifiers =
      ask_arg (kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, err);
  const char *name = ask_arg_text (kernel, index, CL_KERNEL_ARG_NAME, strings, err);
  const char *type = ask_arg_text (kernel, index, CL_KERNEL_ARG_TYPE_NAME, strings, err);

  return (CCLArgInfo){ name,
                       type,
                       *(cl_uint *) address->value,
                       access != NULL ? *(cl_uint *) access->value : CL_KERNEL_ARG_ACCESS_NONE,
                       qualifiers != NULL ? *(guint64 *) qualifiers->value : 0,
                       { NULL, 0 } };
}

CCLSignature *
ccl_signature_ask (cl_kernel kernel, cl_uint version, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autofree CCLWrapperInfo *count =
      ccl_info_ask (kernel, (CCLQuery){ CCL_INFO_KERNEL, CL_KERNEL_NUM_ARGS, 0 }, err);
  if (count == NULL)
    return NULL;

  cl_uint n_params = *(cl_uint *) count->value;
  g_autofree CCLArgInfo *params = g_new (CCLArgInfo, n_params);
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  GError *error = NULL;

  for (cl_uint i = 0; i < n_params; i++)
    params[i] = ask_arg_info (kernel, i, version, strings, &error);
  if (error == NULL)
    return ccl_signature_new (params, n_params, FALSE);

  g_propagate_error (err, error);
  return NULL;
}

CCLSignatureTable *
ccl_program_ask_signatures (CCLProgram *self)
{
  CCLSignatureTable *signatures = ccl_signature_table_new (FALSE);
  cl_uint version = ccl_get_opencl_version (self, NULL);
  g_auto (GStrv) names = query_names (self);

  for (GStrv name = names; name != NULL && *name != NULL; name++)
    {
      cl_kernel kernel = **name != '\0' && g_utf8_validate (*name, -1, NULL)
                             ? clCreateKernel (ccl_handle (self), *name, NULL)
                             : NULL;
      g_autoptr (CCLSignature) signature =
          kernel != NULL ? ccl_signature_ask (kernel, version, NULL) : NULL;

      if (signature != NULL)
        ccl_signature_table_add (signatures, *name, signature);
      release_kernel (kernel);
    }
  return signatures;
}

void
ccl_program_store_signatures (CCLProgram *self, CCLSignatureTable *signatures)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&CCL_WRAPPER (self)->lock);

  g_clear_pointer (&self->signatures, ccl_signature_table_unref);
  self->signatures = signatures;
}

static CCLSignatureTable *
dup_stored (CCLProgram *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&CCL_WRAPPER (self)->lock);

  return self->signatures != NULL ? ccl_signature_table_ref (self->signatures) : NULL;
}

gboolean
ccl_program_has_stored_signatures (CCLProgram *self)
{
  g_autoptr (CCLSignatureTable) stored = dup_stored (self);

  return stored != NULL;
}

CCLSignature *
ccl_program_dup_stored_signature (CCLProgram *self, const char *kernel)
{
  g_autoptr (CCLSignatureTable) stored = dup_stored (self);
  const CCLSignature *signature =
      stored != NULL ? ccl_signature_table_lookup (stored, kernel) : NULL;

  /* A bundle of a program without argument information has only the number of parameters. */
  if (signature == NULL || signature->n_params == 0
      || signature->params[0].kind == CCL_PARAM_UNKNOWN)
    return NULL;
  return ccl_signature_ref (signature);
}

CCLSignatureTable *
ccl_program_list_signatures (CCLProgram *self, GError **err)
{
  cl_uint version = ccl_get_opencl_version (self, err);
  g_autoptr (GPtrArray) kernels =
      version > 0 ? ccl_program_create_kernel_handles (self, err) : NULL;
  if (kernels == NULL)
    return NULL;

  g_autoptr (CCLSignatureTable) stored = dup_stored (self);
  g_autoptr (CCLSignatureTable) signatures =
      ccl_signature_table_new (stored != NULL && ccl_signature_table_is_from_spirv (stored));

  for (guint i = 0; i < kernels->len; i++)
    {
      g_autofree CCLWrapperInfo *raw = ccl_info_ask (
          kernels->pdata[i], (CCLQuery){ CCL_INFO_KERNEL, CL_KERNEL_FUNCTION_NAME, 0 }, err);
      if (raw == NULL)
        return NULL;

      g_autofree char *name = g_utf8_make_valid (raw->value, -1);
      g_autoptr (CCLSignature) signature = ccl_program_dup_stored_signature (self, name);

      if (signature == NULL)
        signature = ccl_signature_ask (kernels->pdata[i], version, err);
      if (signature == NULL)
        return NULL;
      ccl_signature_table_add (signatures, name, signature);
    }
  return g_steal_pointer (&signatures);
}
