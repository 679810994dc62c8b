/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The fake driver's kernels, and the two that it can run: `add`, and a variable's accessor. */

#include "driver.h"

#include "source/ccl-accessor-private.h"

/* Takes @name and @params. */
static cl_kernel
kernel_new (Object *program, char *name, GStrv params)
{
  Object *self = object_new (KERNEL, program);

  self->text = name;
  self->params = params;
  g_assert_cmpuint (g_strv_length (params), <=, G_N_ELEMENTS (self->args));
  for (guint i = 0; params[i] != NULL; i++)
    g_strstrip (params[i]);

  fake_answer_text (self, CL_KERNEL_FUNCTION_NAME, name);
  fake_answer_value (self, CL_KERNEL_NUM_ARGS, cl_uint, g_strv_length (params));
  fake_answer_value (self, CL_KERNEL_PROGRAM, gpointer, program);
  fake_answer_value (self, CL_KERNEL_CONTEXT, gpointer, program->parent);
  fake_answer_value (self, CL_KERNEL_WORK_GROUP_SIZE, size_t, 16);
  fake_answer_value (self, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t[3], 0);
  fake_answer_value (self, CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, 0);
  if (self->version >= 110)
    fake_answer_value (self, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, 4);
  return (cl_kernel) self;
}

static cl_kernel
kernel_new_declared (Object *program, const GMatchInfo *match)
{
  g_autofree char *params = g_match_info_fetch (match, 2);

  return kernel_new (program, g_match_info_fetch (match, 1), g_strsplit (params, ",", -1));
}

cl_kernel
clCreateKernel (cl_program program, const char *name, cl_int *status_out)
{
  CREATE (100, program, PROGRAM);
  g_autoptr (GMatchInfo) match = program_find_kernels (self);

  if (!program_is_built (self))
    return conclude (status_out, CL_INVALID_PROGRAM_EXECUTABLE);
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *declared = g_match_info_fetch (match, 1);

      if (g_str_equal (declared, name))
        return kernel_new_declared (self, match);
    }
  return conclude (status_out, CL_INVALID_KERNEL_NAME);
}

cl_int
clCreateKernelsInProgram (cl_program program, cl_uint room, cl_kernel *out, cl_uint *n_out)
{
  CREATE_MANY (100, program, PROGRAM);
  g_autoptr (GMatchInfo) match = program_find_kernels (self);
  cl_uint count = 0;

  if (!program_is_built (self))
    return CL_INVALID_PROGRAM_EXECUTABLE;
  for (; g_match_info_matches (match); g_match_info_next (match, NULL), count++)
    if (count < room)
      out[count] = kernel_new_declared (self, match);
  if (n_out != NULL)
    *n_out = count;
  return CL_SUCCESS;
}

static void *
get_address (const Object *kernel, guint index)
{
  void *value;

  memcpy (&value, &kernel->args[index], sizeof value);
  return kernel->args_svm & 1U << index ? value : object_check (value, MEMORY)->bytes;
}

/* As on Intel's GPUs, this touches each buffer that is set. */
cl_kernel
clCloneKernel (cl_kernel kernel, cl_int *status_out)
{
  CREATE (210, kernel, KERNEL);
  Object *clone =
      (Object *) kernel_new (self->parent, g_strdup (self->text), g_strdupv (self->params));

  for (guint i = 0; self->params[i] != NULL; i++)
    if (strchr (self->params[i], '*') != NULL && self->args[i] != 0)
      get_address (self, i);

  memcpy (clone->args, self->args, sizeof self->args);
  clone->args_set = self->args_set;
  clone->args_svm = self->args_svm;
  return (cl_kernel) clone;
}

/* A declaration is "TYPE NAME" or "global TYPE *NAME". */
cl_int
clGetKernelArgInfo (cl_kernel kernel, cl_uint index, QUERY_PARAMS)
{
  CALL (120, kernel, KERNEL);
  if (index >= g_strv_length (self->params))
    return CL_INVALID_ARG_INDEX;
  if (!self->parent->has_arg_info)
    return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;

  g_auto (GStrv) words = g_strsplit (self->params[index], " ", -1);
  guint last = g_strv_length (words) - 1;
  gboolean global = *words[last] == '*';
  g_autofree char *type = g_strconcat (words[last - 1], global ? "*" : "", NULL);

  switch (param)
    {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return REPLY (cl_uint, global ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return REPLY (cl_uint, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return REPLY (cl_bitfield, CL_KERNEL_ARG_TYPE_NONE);
    case CL_KERNEL_ARG_TYPE_NAME:
      if (((Object *) self->parent->devices->pdata[0])->quirks & FAKE_HIDES_TYPES)
        return reply_text (global ? "__opaque_ptr;8" : "__opaque;4", QUERY_ARGS);
      return reply_text (type, QUERY_ARGS);
    case CL_KERNEL_ARG_NAME:
      return reply_text (words[last] + global, QUERY_ARGS);
    default:
      return CL_INVALID_VALUE;
    }
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id device, QUERY_PARAMS)
{
  CALL (100, kernel, KERNEL);
  return reply_answer (self, param, QUERY_ARGS);
}

cl_int
clGetKernelSubGroupInfo (cl_kernel kernel, cl_device_id device, cl_uint param, size_t input_size,
                         const void *input, size_t size, void *value, size_t *size_out)
{
  CALL (210, kernel, KERNEL);
  return REPLY (size_t, 4);
}

static cl_int
set_arg (Object *self, cl_uint index, const void *value, size_t size, gboolean is_svm)
{
  if (index >= g_strv_length (self->params))
    return CL_INVALID_ARG_INDEX;
  if (size > sizeof *self->args)
    return CL_INVALID_ARG_SIZE;

  memcpy (&self->args[index], value, size);
  self->args_set |= 1U << index;
  self->args_svm = (self->args_svm & ~(1U << index)) | (guint) is_svm << index;
  return CL_SUCCESS;
}

cl_int
clSetKernelArg (cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  CALL (100, kernel, KERNEL);
  return set_arg (self, index, value, size, FALSE);
}

cl_int
clSetKernelArgSVMPointer (cl_kernel kernel, cl_uint index, const void *address)
{
  CALL (200, kernel, KERNEL);
  return set_arg (self, index, &address, sizeof address, TRUE);
}

cl_int
clSetKernelExecInfo (cl_kernel kernel, cl_kernel_exec_info param, size_t size, const void *value)
{
  CALL (200, kernel, KERNEL);
  return CL_SUCCESS;
}

static cl_int
get_int (const Object *kernel, guint index)
{
  cl_int value;

  memcpy (&value, &kernel->args[index], sizeof value);
  return value;
}

static void
run_accessor (const Object *kernel)
{
  char *variable = (char *) &kernel->parent->variable;
  void *data = get_address (kernel, 0);

  if (get_int (kernel, 3) == CCL_ACCESS_DESCRIBE)
    *(CCLVariableInfo *) data =
        (CCLVariableInfo){ GPOINTER_TO_SIZE (variable), sizeof (cl_int), FALSE };
  else if (get_int (kernel, 3) == CCL_ACCESS_WRITE)
    memcpy (variable + kernel->args[1], data, kernel->args[2]);
  else
    memcpy (data, variable + kernel->args[1], kernel->args[2]);
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel handle, cl_uint dims,
                        const size_t *offset, const size_t *global, const size_t *local,
                        EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  Object *kernel = object_check (handle, KERNEL);

  if (kernel->args_set != (1U << g_strv_length (kernel->params)) - 1)
    return CL_INVALID_KERNEL_ARGS;
  if (offset != NULL && self->version < 110)
    return CL_INVALID_GLOBAL_OFFSET;
  if (global[0] == 0 && self->version < 210)
    return CL_INVALID_GLOBAL_WORK_SIZE;
  if (local != NULL && (local[0] == 0 || local[0] > 16 || global[0] % local[0] != 0))
    return CL_INVALID_WORK_GROUP_SIZE;

  kernel->n_launches++;
  if (g_str_has_prefix (kernel->text, CCL_ACCESSOR_PREFIX))
    run_accessor (kernel);
  else if (g_str_equal (kernel->text, "add"))
    for (size_t i = 0; i < global[0]; i++)
      ((cl_int *) get_address (kernel, 0))[(offset != NULL ? offset[0] : 0) + i] +=
          get_int (kernel, 1);
  return DONE (NDRANGE_KERNEL);
}

guint
fake_count_launches (cl_kernel kernel)
{
  return object_check (kernel, KERNEL)->n_launches;
}

cl_int
clEnqueueNativeKernel (cl_command_queue queue, void (CL_CALLBACK *func) (void *), void *args,
                       size_t size, cl_uint n_memories, const cl_mem *memories, const void **slots,
                       EVENT_PARAMS)
{
  CALL (100, queue, QUEUE);
  g_autofree char *copy = g_memdup2 (args, size);

  for (cl_uint i = 0; i < n_memories; i++)
    *(void **) (copy + ((const char *) slots[i] - (char *) args)) =
        object_check (memories[i], MEMORY)->bytes;
  func (copy);
  return DONE (NATIVE_KERNEL);
}

static cl_int CL_API_CALL
get_variable_pointer (cl_device_id device, cl_program program, const char *name, size_t *size_out,
                      void **pointer_out)
{
  CALL (120, program, PROGRAM);
  *size_out = sizeof self->variable;
  *pointer_out = &self->variable;
  return CL_SUCCESS;
}

static cl_int CL_API_CALL
get_sub_group_info (cl_kernel kernel, cl_device_id device, cl_uint param, size_t input_size,
                    const void *input, size_t size, void *value, size_t *size_out)
{
  CALL (120, kernel, KERNEL);
  return REPLY (size_t, 4);
}

void *
find_extension (const char *name)
{
  if (g_str_equal (name, "clCreateProgramWithILKHR"))
    return (void *) create_program_with_il_khr;
  if (g_str_equal (name, "clGetKernelSubGroupInfoKHR"))
    return (void *) get_sub_group_info;
  if (g_str_equal (name, "clGetDeviceGlobalVariablePointerINTEL"))
    return (void *) get_variable_pointer;
  return g_str_equal (name, "clEnqueueMemcpyINTEL") ? (void *) clEnqueueSVMMemcpy : NULL;
}
