/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Finding what the typedefs, enums and structs among a program's parameters stand for.
 *
 * A driver reports a type only as it was spelt, so a copy of the source is built with a probe for each
 * such name. Nothing here fails: a type that stays unknown is refused by a launch that needs it. */

#include "program/ccl-program-private.h"

#include <string.h>

#include "device/ccl-traits-private.h"
#include "queue/ccl-trace-private.h"
#include "source/ccl-probe-private.h"

/* A name in the types of the parameters. */
typedef struct
{
  char *name;
  const CCLParam *param; /* one that has it; by value, if any does */
  CCLResolvedType resolved;
} UserType;

typedef struct
{
  CCLProgram *program;
  cl_uint n_devices;
  const cl_device_id *devices;
  const char *options; /* as the driver got them */

  GPtrArray *types;    /* of UserType */
  GHashTable *by_name; /* the same */
} Resolver;

static void
user_type_free (gpointer data)
{
  g_free (((UserType *) data)->name);
  g_free (data);
}

/* The text that the driver has, or NULL. */
static const char *
get_text (CCLProgram *self)
{
  return self->source != NULL ? self->source->text->str : ccl_program_get_source (self, NULL);
}

/* This spares most programs even a look at their kernels. */
static gboolean
may_have_user_types (CCLProgram *self, const char *text, const char *options)
{
  g_autoptr (CCLHeaderOptions) parsed = ccl_header_options_parse (options);

  if ((ccl_find_uses (options) & CCL_USES_OWN_TYPES) || parsed->reads_other_files
      || parsed->values[CCL_OPTION_INCLUDE]->len > 0)
    return TRUE;
  if (self->tree != NULL)
    return (self->tree->uses & CCL_USES_OWN_TYPES) || !ccl_source_tree_is_complete (self->tree);
  return (ccl_find_uses (text) & CCL_USES_OWN_TYPES) || strstr (text, "include") != NULL;
}

/* A kernel has one signature for all devices, so another build's options could contradict this one. */
static gboolean
is_built_alike (const Resolver *self)
{
  cl_uint n_devices = 0;
  const cl_device_id *devices = ccl_dev_container_list (self->program, &n_devices, NULL);

  for (cl_uint i = 0; i < n_devices; i++)
    {
      const char *options = ccl_program_get_last_build (self->program, devices[i]).driver_options;

      if (options != NULL && strcmp (options, self->options) != 0)
        return FALSE;
    }
  return TRUE;
}

static void
note_param (Resolver *self, const CCLParam *param)
{
  /* Local memory is given only by its size. */
  g_autofree char *name = param->kind != CCL_PARAM_LOCAL ? ccl_param_dup_user_type (param) : NULL;
  if (name == NULL)
    return;

  UserType *type = g_hash_table_lookup (self->by_name, name);
  if (type == NULL)
    {
      type = g_new0 (UserType, 1);
      type->name = g_steal_pointer (&name);
      g_ptr_array_add (self->types, type);
      g_hash_table_insert (self->by_name, type->name, type);
    }
  if (type->param == NULL || param->kind != CCL_PARAM_BUFFER)
    type->param = param;
}

static const CCLSignature *
get_signature (const CCLSignatureTable *table, guint index)
{
  return ccl_signature_table_lookup (table, ccl_signature_table_get_kernel (table, index));
}

/* Returns NULL if it fails. */
static cl_program
build_probes (const Resolver *self, gboolean measures_pointees)
{
  g_autoptr (GString) text = g_string_new (get_text (self->program));
  g_autofree char *options = g_strconcat (self->options, " -w", NULL);
  cl_context context = ccl_wrapper_get_context (self->program, NULL);

  ccl_probe_append_prelude (text);
  for (guint i = 0; i < self->types->len; i++)
    {
      const UserType *type = self->types->pdata[i];

      ccl_probe_append (text, i, type->name, type->param, measures_pointees);
    }

  cl_program copy =
      context != NULL
          ? clCreateProgramWithSource (context, 1, (const char **) &text->str, NULL, NULL)
          : NULL;
  if (copy == NULL)
    return NULL;

  gint64 began = ccl_trace_now ();
  cl_int status = clBuildProgram (copy, self->n_devices, self->devices, options, NULL, NULL);

  ccl_trace_add_build (began, "Resolve types", self->program->path, self->options);
  if (status == CL_SUCCESS)
    return copy;
  clReleaseProgram (copy);
  return NULL;
}

/* A type is unknown unless all devices agree on it. */
static CCLResolvedType
read_probe (const Resolver *self, cl_program copy, guint index)
{
  g_autofree char *name = g_strdup_printf (CCL_PROBE_NAME, index);
  cl_kernel probe = clCreateKernel (copy, name, NULL);
  size_t first[3] = { 0 }, answer[3];
  gboolean agree = probe != NULL;

  for (cl_uint i = 0; agree && i < self->n_devices; i++)
    agree = clGetKernelWorkGroupInfo (probe, self->devices[i], CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                      sizeof answer, i == 0 ? first : answer, NULL)
                == CL_SUCCESS
            && (i == 0 || memcmp (first, answer, sizeof answer) == 0);

  if (probe != NULL)
    clReleaseKernel (probe);
  return agree ? ccl_probe_decode (first) : (CCLResolvedType){ NULL, 0 };
}

static gboolean
has_pointee (const Resolver *self)
{
  for (guint i = 0; i < self->types->len; i++)
    if (((UserType *) self->types->pdata[i])->param->kind == CCL_PARAM_BUFFER)
      return TRUE;
  return FALSE;
}

static void
ask_compiler (Resolver *self)
{
  cl_program copy = build_probes (self, TRUE);

  if (copy == NULL && has_pointee (self))
    copy = build_probes (self, FALSE);
  if (copy == NULL)
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&CCL_WRAPPER (self->program)->lock);

      self->program->lacks_types = TRUE;
      return;
    }

  for (guint i = 0; i < self->types->len; i++)
    ((UserType *) self->types->pdata[i])->resolved = read_probe (self, copy, i);
  clReleaseProgram (copy);
}

static gboolean
stands_for (const UserType *type, const char *prefix)
{
  return type->resolved.name != NULL && g_str_has_prefix (type->resolved.name, prefix);
}

/* Options that give typedefs of images, and perhaps of samplers, the names that the driver looks for.
 * An image's type is a keyword, so its typedef can only start with that. */
static GString *
name_objects (const Resolver *self, gboolean with_samplers)
{
  GString *options = g_string_new (self->options);

  for (guint i = 0; i < self->types->len; i++)
    {
      const UserType *type = self->types->pdata[i];

      if (stands_for (type, "image"))
        g_string_append_printf (options, " -D%s=%s_%u", type->name, type->resolved.name, i);
      else if (stands_for (type, "sampler_t") && with_samplers)
        g_string_append_printf (options, " -D%s=sampler_t", type->name);
    }
  return options;
}

static gboolean
rebuild (const Resolver *self, const char *options)
{
  gint64 began = ccl_trace_now ();
  cl_int status = clBuildProgram (ccl_handle (self->program), self->n_devices, self->devices,
                                  options, NULL, NULL);

  ccl_trace_add_build (began, "Build", self->program->path, options);
  for (cl_uint i = 0; i < self->n_devices; i++)
    {
      CCLLastBuild build = ccl_program_get_last_build (self->program, self->devices[i]);

      build.driver_options = options;
      ccl_program_set_last_build (self->program, self->devices[i], &build);
    }
  return status == CL_SUCCESS;
}

/* For CCL_TRAIT_NEEDS_OBJECT_NAMES. A sampler's new name can clash, and then it stays unknown. */
static void
rename_objects (Resolver *self)
{
  g_autoptr (GString) for_all = name_objects (self, TRUE);
  if (strcmp (for_all->str, self->options) == 0 || rebuild (self, for_all->str))
    return;

  g_autoptr (GString) for_images = name_objects (self, FALSE);
  if (!rebuild (self, for_images->str))
    rebuild (self, self->options);

  for (guint i = 0; i < self->types->len; i++)
    if (stands_for (self->types->pdata[i], "sampler_t"))
      ((UserType *) self->types->pdata[i])->resolved.name = NULL;
}

static CCLSignature *
resolve_signature (const Resolver *self, const CCLSignature *reported)
{
  g_autofree CCLArgInfo *params = g_new (CCLArgInfo, reported->n_params);

  for (guint i = 0; i < reported->n_params; i++)
    {
      g_autofree char *name = ccl_param_dup_user_type (&reported->params[i]);
      const UserType *type = name != NULL ? g_hash_table_lookup (self->by_name, name) : NULL;

      params[i] = reported->params[i].reported;
      if (type != NULL)
        params[i].resolved = type->resolved;
    }
  return ccl_signature_new (params, reported->n_params, FALSE);
}

CCLSignatureTable *
ccl_program_resolve_types (CCLProgram *program, cl_uint n_devices, const cl_device_id *devices,
                           const char *options)
{
  const char *text = strstr (options, "-cl-kernel-arg-info") != NULL ? get_text (program) : NULL;
  if (text == NULL || !may_have_user_types (program, text, options))
    return NULL;

  if (n_devices == 0)
    devices = ccl_dev_container_list (program, &n_devices, NULL);

  g_autoptr (CCLSignatureTable) reported = ccl_program_ask_signatures (program);
  g_autoptr (GPtrArray) types = g_ptr_array_new_with_free_func (user_type_free);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  Resolver self = { program, n_devices, devices, options, types, by_name };
  guint n_kernels = ccl_signature_table_get_size (reported);

  for (guint i = 0; i < n_kernels; i++)
    {
      const CCLSignature *signature = get_signature (reported, i);

      for (guint j = 0; j < signature->n_params; j++)
        note_param (&self, &signature->params[j]);
    }
  if (types->len == 0 || devices == NULL || !is_built_alike (&self))
    return NULL;

  g_autoptr (CCLDevice) device = ccl_wrapper_obtain (CCL_TYPE_DEVICE, devices[0]);

  ask_compiler (&self);
  if (ccl_traits_get (device)->flags & CCL_TRAIT_NEEDS_OBJECT_NAMES)
    rename_objects (&self);

  CCLSignatureTable *table = ccl_signature_table_new (FALSE);
  for (guint i = 0; i < n_kernels; i++)
    {
      g_autoptr (CCLSignature) signature = resolve_signature (&self, get_signature (reported, i));

      ccl_signature_table_add (table, ccl_signature_table_get_kernel (reported, i), signature);
    }
  return table;
}
