/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The fake driver's programs. To build one is to keep its text; a binary is a mark and that text. */

#include "driver.h"

static const char mark[8] = "\0fake\0\1";

static gpointer
program_new (Object *context, cl_uint n_devices, const cl_device_id *devices, const char *text)
{
  Object *self = object_new (PROGRAM, context);

  self->text = g_strdup (text);
  self->statuses = g_hash_table_new (NULL, NULL);
  set_devices (self, n_devices > 0 ? n_devices : context->devices->len,
               n_devices > 0 ? (gconstpointer) devices : context->devices->pdata,
               CL_PROGRAM_DEVICES, CL_PROGRAM_NUM_DEVICES);
  for (guint i = 0; i < self->devices->len; i++)
    g_hash_table_insert (self->statuses, self->devices->pdata[i], GINT_TO_POINTER (CL_BUILD_NONE));

  fake_answer_value (self, CL_PROGRAM_CONTEXT, gpointer, context);
  fake_answer_text (self, CL_PROGRAM_SOURCE, "");
  fake_answer_text (self, CL_PROGRAM_BUILD_OPTIONS, "");
  return self;
}

static cl_build_status
get_status (const Object *self, gconstpointer device)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (self->statuses, device));
}

gboolean
program_is_built (const Object *program)
{
  for (guint i = 0; i < program->devices->len; i++)
    if (get_status (program, program->devices->pdata[i]) == CL_BUILD_SUCCESS)
      return TRUE;
  return FALSE;
}

GMatchInfo *
program_find_kernels (const Object *program)
{
  static GRegex *declaration;
  GMatchInfo *match;

  if (declaration == NULL)
    declaration = g_regex_new ("kernel\\s+void\\s+(\\w+)\\s*\\(([^)]*)\\)", G_REGEX_RAW, 0, NULL);
  g_regex_match (declaration, program->text, 0, &match);
  return match;
}

/* Whether it succeeds on every device. */
static gboolean
build (Object *self, cl_uint n_devices, const cl_device_id *devices, const char *options,
       cl_program_binary_type type)
{
  FakeQuirks fatal = self->from_binary ? FAKE_CANNOT_BUILD_BINARIES : FAKE_BUILD_FAILS;
  gboolean built = TRUE;

  for (guint i = 0; i < (n_devices > 0 ? n_devices : self->devices->len); i++)
    {
      Object *device = object_check (n_devices > 0 ? devices[i] : self->devices->pdata[i], DEVICE);
      gboolean fails = (device->quirks & fatal) != 0;

      g_hash_table_insert (self->statuses, device,
                           GINT_TO_POINTER (fails ? CL_BUILD_ERROR : CL_BUILD_SUCCESS));
      built &= !fails;
    }

  self->has_arg_info |= options != NULL && strstr (options, "-cl-kernel-arg-info") != NULL;
  fake_answer_text (self, CL_PROGRAM_BUILD_OPTIONS, options != NULL ? options : "");
  if (self->version >= 120)
    fake_answer_value (self, CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, type);
  return built;
}

cl_program
clCreateProgramWithSource (cl_context context, cl_uint count, const char **sources,
                           const size_t *lengths, cl_int *status_out)
{
  CREATE (100, context, CONTEXT);
  g_autoptr (GString) text = g_string_new (NULL);

  for (cl_uint i = 0; i < count; i++)
    g_string_append_len (text, sources[i],
                         lengths != NULL && lengths[i] > 0 ? (gssize) lengths[i] : -1);

  cl_program program = program_new (self, 0, NULL, text->str);
  fake_answer_text (program, CL_PROGRAM_SOURCE, text->str);
  return program;
}

cl_program
clCreateProgramWithBinary (cl_context context, cl_uint n_devices, const cl_device_id *devices,
                           const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                           cl_int *status_out)
{
  CREATE (100, context, CONTEXT);
  gboolean sound = TRUE;

  for (cl_uint i = 0; i < n_devices; i++)
    {
      gboolean fits = sizes[i] > sizeof mark && memcmp (binaries[i], mark, sizeof mark) == 0
                      && !(object_check (devices[i], DEVICE)->quirks & FAKE_REFUSES_BINARIES);

      if (statuses != NULL)
        statuses[i] = fits ? CL_SUCCESS : CL_INVALID_BINARY;
      sound &= fits;
    }
  if (!sound)
    return conclude (status_out, CL_INVALID_BINARY);

  g_autofree char *text =
      g_strndup ((const char *) binaries[0] + sizeof mark, sizes[0] - sizeof mark);
  Object *program = program_new (self, n_devices, devices, text);
  program->from_binary = TRUE;
  return (cl_program) program;
}

cl_program
clCreateProgramWithIL (cl_context context, const void *il, size_t size, cl_int *status_out)
{
  CREATE (210, context, CONTEXT);
  return program_new (self, 0, NULL, FAKE_SOURCE);
}

cl_program CL_API_CALL
create_program_with_il_khr (cl_context context, const void *il, size_t size, cl_int *status_out)
{
  CREATE (120, context, CONTEXT);
  return program_new (self, 0, NULL, FAKE_SOURCE);
}

cl_program
clCreateProgramWithBuiltInKernels (cl_context context, cl_uint n_devices,
                                   const cl_device_id *devices, const char *names,
                                   cl_int *status_out)
{
  CREATE (120, context, CONTEXT);
  gpointer program = program_new (self, n_devices, devices, FAKE_SOURCE);

  build (program, 0, NULL, "-cl-kernel-arg-info", CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  return program;
}

cl_int
clBuildProgram (cl_program program, cl_uint n_devices, const cl_device_id *devices,
                const char *options, ccl_program_callback callback, void *data)
{
  CALL (100, program, PROGRAM);
  if (self->holds > 0)
    return CL_INVALID_OPERATION;
  if (self->version < 120 && options != NULL && strstr (options, "-cl-kernel-arg-info") != NULL)
    return CL_INVALID_BUILD_OPTIONS;
  return build (self, n_devices, devices, options, CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
             ? CL_SUCCESS
             : CL_BUILD_PROGRAM_FAILURE;
}

cl_int
clCompileProgram (cl_program program, cl_uint n_devices, const cl_device_id *devices,
                  const char *options, cl_uint n_headers, const cl_program *headers,
                  const char **names, ccl_program_callback callback, void *data)
{
  CALL (120, program, PROGRAM);
  return build (self, n_devices, devices, options, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
             ? CL_SUCCESS
             : CL_COMPILE_PROGRAM_FAILURE;
}

/* A failed link still gives a program, for its log. */
cl_program
clLinkProgram (cl_context context, cl_uint n_devices, const cl_device_id *devices,
               const char *options, cl_uint n_inputs, const cl_program *inputs,
               ccl_program_callback callback, void *data, cl_int *status_out)
{
  CREATE (120, context, CONTEXT);
  g_autoptr (GString) text = g_string_new (NULL);

  for (cl_uint i = 0; i < n_inputs; i++)
    g_string_append (text, object_check (inputs[i], PROGRAM)->text);

  Object *program = program_new (self, n_devices, devices, text->str);
  program->variable = ((Object *) inputs[0])->variable;
  program->has_arg_info = ((Object *) inputs[0])->has_arg_info;
  if (!build (program, 0, NULL, options, CL_PROGRAM_BINARY_TYPE_EXECUTABLE))
    conclude (status_out, CL_LINK_PROGRAM_FAILURE);
  return (cl_program) program;
}

cl_int
clGetProgramInfo (cl_program program, QUERY_PARAMS)
{
  CALL (100, program, PROGRAM);
  guint n_devices = self->devices->len;
  g_autofree size_t *sizes = g_new0 (size_t, n_devices);

  for (guint i = 0; i < n_devices; i++)
    if (get_status (self, self->devices->pdata[i]) == CL_BUILD_SUCCESS)
      sizes[i] = sizeof mark + strlen (self->text);

  if (param == CL_PROGRAM_BINARY_SIZES)
    return reply (sizes, n_devices * sizeof *sizes, QUERY_ARGS);
  if (param != CL_PROGRAM_BINARIES)
    return reply_answer (self, param, QUERY_ARGS);

  guchar **binaries = value;
  g_assert_cmpuint (size, ==, n_devices * sizeof *binaries);
  for (guint i = 0; i < n_devices; i++)
    if (sizes[i] > 0)
      {
        memcpy (binaries[i], mark, sizeof mark);
        memcpy (binaries[i] + sizeof mark, self->text, sizes[i] - sizeof mark);
      }
  return CL_SUCCESS;
}

cl_int
clGetProgramBuildInfo (cl_program program, cl_device_id device, QUERY_PARAMS)
{
  CALL (100, program, PROGRAM);
  if (!g_hash_table_contains (self->statuses, device))
    return CL_INVALID_DEVICE;
  if (param == CL_PROGRAM_BUILD_STATUS)
    return REPLY (cl_build_status, get_status (self, device));
  return reply_answer (param == CL_PROGRAM_BUILD_LOG ? (Object *) device : self, param, QUERY_ARGS);
}
