/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A driver that only answers queries, from the key file that DEVINFO_ANSWERS names. Its groups are
 * "0" for a platform and "0.1" for a device; a key is a query in decimal, and its value the answer
 * in Base64. A query with no answer fails, and is noted on stderr. */

#include <coracle/ccl-opencl.h>

#include <CL/cl_icd.h>
#include <glib.h>
#include <string.h>

#define LIMIT 4

struct _cl_device_id
{
  const cl_icd_dispatch *dispatch;
  char group[8];
  cl_platform_id platform;
};

struct _cl_platform_id
{
  const cl_icd_dispatch *dispatch;
  char group[8];
  struct _cl_device_id devices[LIMIT];
};

static GKeyFile *answers;
static struct _cl_platform_id platforms[LIMIT];

static cl_int
reply (const void *data, size_t length, size_t size, void *value, size_t *size_out)
{
  if (value != NULL && size < length)
    return CL_INVALID_VALUE;
  if (value != NULL && length > 0)
    memcpy (value, data, length);
  if (size_out != NULL)
    *size_out = length;
  return CL_SUCCESS;
}

static cl_int
answer (const char *group, cl_uint param, size_t size, void *value, size_t *size_out)
{
  g_autofree char *key = g_strdup_printf ("%u", param);
  g_autofree char *text = g_key_file_get_value (answers, group, key, NULL);
  gsize length;

  if (text == NULL)
    {
      g_printerr ("unanswered %s 0x%04X\n", group, param);
      return CL_INVALID_VALUE;
    }

  g_autofree guchar *data = g_base64_decode (text, &length);
  return reply (data, length, size, value, size_out);
}

static cl_int CL_API_CALL
get_platform_info (cl_platform_id platform, cl_uint param, size_t size, void *value,
                   size_t *size_out)
{
  return answer (platform->group, param, size, value, size_out);
}

static cl_int CL_API_CALL
get_device_info (cl_device_id device, cl_uint param, size_t size, void *value, size_t *size_out)
{
  if (param == CL_DEVICE_PLATFORM)
    return reply (&device->platform, sizeof (cl_platform_id), size, value, size_out);
  return answer (device->group, param, size, value, size_out);
}

static cl_int CL_API_CALL
get_device_ids (cl_platform_id platform, cl_device_type type G_GNUC_UNUSED, cl_uint room,
                cl_device_id *out, cl_uint *n_out)
{
  cl_uint n = 0;

  if (g_key_file_has_key (answers, platform->group, "broken", NULL))
    return CL_OUT_OF_RESOURCES;
  for (; n < LIMIT && g_key_file_has_group (answers, platform->devices[n].group); n++)
    if (n < room)
      out[n] = &platform->devices[n];
  if (n_out != NULL)
    *n_out = n;
  return n > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int CL_API_CALL
keep_device (cl_device_id device G_GNUC_UNUSED)
{
  return CL_SUCCESS;
}

static const cl_icd_dispatch dispatch = {
  .clGetPlatformInfo = get_platform_info,
  .clGetDeviceIDs = get_device_ids,
  .clGetDeviceInfo = get_device_info,
  .clRetainDevice = keep_device,
  .clReleaseDevice = keep_device,
};

static void
set_up (void)
{
  answers = g_key_file_new ();
  g_key_file_load_from_file (answers, g_getenv ("DEVINFO_ANSWERS"), G_KEY_FILE_NONE, NULL);

  for (int p = 0; p < LIMIT; p++)
    {
      platforms[p].dispatch = &dispatch;
      g_snprintf (platforms[p].group, sizeof platforms[p].group, "%d", p);
      for (int d = 0; d < LIMIT; d++)
        {
          cl_device_id device = &platforms[p].devices[d];

          *device = (struct _cl_device_id){ &dispatch, "", &platforms[p] };
          g_snprintf (device->group, sizeof device->group, "%d.%d", p, d);
        }
    }
}

static cl_int CL_API_CALL
get_platform_ids (cl_uint room, cl_platform_id *out, cl_uint *n_out)
{
  cl_uint n = 0;

  if (answers == NULL)
    set_up ();
  for (; n < LIMIT && g_key_file_has_group (answers, platforms[n].group); n++)
    if (n < room)
      out[n] = &platforms[n];
  if (n_out != NULL)
    *n_out = n;
  return n > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

void *CL_API_CALL
clGetExtensionFunctionAddress (const char *name)
{
  if (g_str_equal (name, "clIcdGetPlatformIDsKHR"))
    return (void *) get_platform_ids;
  return g_str_equal (name, "clGetPlatformInfo") ? (void *) get_platform_info : NULL;
}
