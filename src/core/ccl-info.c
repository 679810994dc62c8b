/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The one cache behind every information query. */

#include "core/ccl-info-private.h"

#include <string.h>

#define N_BUCKETS 16

/* Zeros after each value: they end a string that the driver did not, and make it harmless to read
 * a scalar as a wider type. */
#define PADDING 16

/* A failed query returns zeros. Programs built for cf4ocl 2.1 do not say how many they will read,
 * so there are always at least this many. */
#define MIN_FILLER 256

typedef struct Entry Entry;
struct Entry
{
  Entry *next;
  CCLQuery query;
  gboolean fixed;
  CCLWrapperInfo *latest; /* atomic */
};

/* Entries are only ever added, at the head of a bucket, so readers take no lock. */
struct CCLInfoCache
{
  Entry *buckets[N_BUCKETS]; /* atomic */
  GMutex lock;
  GHashTable *records; /* every distinct answer; callers may still point to old ones */
};

/* For each clGet*Info() function, the queries whose answers cannot change: those from @first to
 * @last, except @changing. All others, including vendors' extensions, are asked each time. */
static const struct
{
  const char *call;
  cl_uint first, last;
  cl_uint changing[2];
} families[CCL_INFO_END] = {
  [CCL_INFO_CONTEXT] = { "clGetContextInfo", CL_CONTEXT_DEVICES, CL_CONTEXT_NUM_DEVICES, { 0 } },
  [CCL_INFO_DEVICE] = { "clGetDeviceInfo",
                        CL_DEVICE_TYPE,
                        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED,
                        { CL_DEVICE_AVAILABLE, CL_DEVICE_REFERENCE_COUNT } },
  [CCL_INFO_EVENT] = { "clGetEventInfo",
                       CL_EVENT_COMMAND_QUEUE,
                       CL_EVENT_CONTEXT,
                       { CL_EVENT_REFERENCE_COUNT, CL_EVENT_COMMAND_EXECUTION_STATUS } },
  [CCL_INFO_EVENT_PROFILING] = { "clGetEventProfilingInfo", 1, 0, { 0 } },
  [CCL_INFO_IMAGE] = { "clGetImageInfo", CL_IMAGE_FORMAT, CL_IMAGE_NUM_SAMPLES, { 0 } },
  [CCL_INFO_KERNEL] = { "clGetKernelInfo",
                        CL_KERNEL_FUNCTION_NAME,
                        CL_KERNEL_ATTRIBUTES,
                        { CL_KERNEL_REFERENCE_COUNT } },
  [CCL_INFO_KERNEL_ARG] = { "clGetKernelArgInfo",
                            CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                            CL_KERNEL_ARG_NAME,
                            { 0 } },
  [CCL_INFO_KERNEL_WORKGROUP] = { "clGetKernelWorkGroupInfo",
                                  CL_KERNEL_WORK_GROUP_SIZE,
                                  CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                  { CL_KERNEL_LOCAL_MEM_SIZE } },
  [CCL_INFO_KERNEL_SUBGROUP] = { "clGetKernelSubGroupInfo", 1, 0, { 0 } },
  [CCL_INFO_MEMOBJ] = { "clGetMemObjectInfo",
                        CL_MEM_TYPE,
                        CL_MEM_PROPERTIES,
                        { CL_MEM_MAP_COUNT, CL_MEM_REFERENCE_COUNT } },
  [CCL_INFO_PLATFORM] = { "clGetPlatformInfo",
                          CL_PLATFORM_PROFILE,
                          CL_PLATFORM_EXTENSIONS_WITH_VERSION,
                          { 0 } },
  [CCL_INFO_PROGRAM] = { "clGetProgramInfo",
                         CL_PROGRAM_CONTEXT,
                         CL_PROGRAM_SOURCE,
                         { CL_PROGRAM_NUM_DEVICES, CL_PROGRAM_DEVICES } },
  [CCL_INFO_PROGRAM_BUILD] = { "clGetProgramBuildInfo", 1, 0, { 0 } },
  [CCL_INFO_SAMPLER] = { "clGetSamplerInfo", CL_SAMPLER_CONTEXT, CL_SAMPLER_PROPERTIES, { 0 } },
  [CCL_INFO_QUEUE] = { "clGetCommandQueueInfo", CL_QUEUE_CONTEXT, CL_QUEUE_DEVICE, { 0 } },
  [CCL_INFO_PIPE] = { "clGetPipeInfo", CL_PIPE_PACKET_SIZE, CL_PIPE_PROPERTIES, { 0 } },
};

static gboolean
is_fixed (CCLQuery query)
{
  const cl_uint *changing = families[query.kind].changing;

  return query.param >= families[query.kind].first && query.param <= families[query.kind].last
         && query.param != changing[0] && query.param != changing[1];
}

static cl_int
call_driver (gpointer handle, CCLQuery query, size_t size, void *value, size_t *size_out)
{
  cl_uint param = query.param;
  cl_device_id device = GSIZE_TO_POINTER (query.second);

  switch (query.kind)
    {
    case CCL_INFO_CONTEXT:
      return clGetContextInfo (handle, param, size, value, size_out);
    case CCL_INFO_DEVICE:
      return clGetDeviceInfo (handle, param, size, value, size_out);
    case CCL_INFO_EVENT:
      return clGetEventInfo (handle, param, size, value, size_out);
    case CCL_INFO_EVENT_PROFILING:
      return clGetEventProfilingInfo (handle, param, size, value, size_out);
    case CCL_INFO_IMAGE:
      return clGetImageInfo (handle, param, size, value, size_out);
    case CCL_INFO_KERNEL:
      return clGetKernelInfo (handle, param, size, value, size_out);
    case CCL_INFO_KERNEL_ARG:
      return clGetKernelArgInfo (handle, (cl_uint) query.second, param, size, value, size_out);
    case CCL_INFO_KERNEL_WORKGROUP:
      return clGetKernelWorkGroupInfo (handle, device, param, size, value, size_out);
    case CCL_INFO_KERNEL_SUBGROUP:
      return clGetKernelSubGroupInfo (handle, device, param, 0, NULL, size, value, size_out);
    case CCL_INFO_MEMOBJ:
      return clGetMemObjectInfo (handle, param, size, value, size_out);
    case CCL_INFO_PLATFORM:
      return clGetPlatformInfo (handle, param, size, value, size_out);
    case CCL_INFO_PROGRAM:
      return clGetProgramInfo (handle, param, size, value, size_out);
    case CCL_INFO_PROGRAM_BUILD:
      return clGetProgramBuildInfo (handle, device, param, size, value, size_out);
    case CCL_INFO_SAMPLER:
      return clGetSamplerInfo (handle, param, size, value, size_out);
    case CCL_INFO_QUEUE:
      return clGetCommandQueueInfo (handle, param, size, value, size_out);
    case CCL_INFO_PIPE:
      return ccl_get_entry_points ()->clGetPipeInfo != NULL
                 ? clGetPipeInfo (handle, param, size, value, size_out)
                 : CL_INVALID_OPERATION;
    default:
      return CL_INVALID_VALUE;
    }
}

static CCLWrapperInfo *
record_new (size_t size, size_t padding)
{
  CCLWrapperInfo *record = g_malloc0 (sizeof *record + size + padding);

  record->value = record + 1;
  record->size = size;
  return record;
}

static guint
record_hash (gconstpointer key)
{
  const CCLWrapperInfo *record = key;
  const GString bytes = { record->value, record->size, 0 };

  return g_string_hash (&bytes);
}

static gboolean
record_equal (gconstpointer a, gconstpointer b)
{
  const CCLWrapperInfo *x = a, *y = b;

  return x->size == y->size && memcmp (x->value, y->value, x->size) == 0;
}

gboolean
ccl_check_handle (gconstpointer handle, GError **err)
{
  if (handle == NULL)
    ccl_set_error (err, CCL_ERROR_ARGS,
                   _ ("Cannot use an object that has no OpenCL handle: make it with one of its "
                      "type's constructors, not with g_object_new()"));
  return handle != NULL;
}

gboolean
ccl_check_handles (gconstpointer objects, guint n_objects, GError **err)
{
  CCLWrapper *const *wrappers = objects;

  for (guint i = 0; i < n_objects; i++)
    if (wrappers[i] != NULL && !ccl_check_handle (wrappers[i]->handle, err))
      return FALSE;
  return TRUE;
}

CCLWrapperInfo *
ccl_info_ask (gpointer handle, CCLQuery query, GError **err)
{
  if (!ccl_check_handle (handle, err))
    return NULL;

  g_autofree CCLWrapperInfo *record = NULL;
  size_t size = 0;
  cl_int status = call_driver (handle, query, 0, NULL, &size);

  if (status == CL_SUCCESS && size == 0)
    {
      ccl_set_error (err, CCL_ERROR_INFO_UNAVAILABLE_OCL,
                     _ ("Query 0x%04X of %s is unavailable: the driver's answer is empty"),
                     query.param, families[query.kind].call);
      return NULL;
    }
  if (status == CL_SUCCESS)
    {
      record = record_new (size, PADDING);
      status = call_driver (handle, query, size, record->value, NULL);
    }

  /* With no @err the query is optional, and CCL_DEBUG=fatal-errors must not stop at it. */
  if (status != CL_SUCCESS && err == NULL)
    return NULL;
  if (!ccl_check_status (status, err, _ ("Cannot answer query 0x%04X of %s"), query.param,
                         families[query.kind].call))
    return NULL;

  return g_steal_pointer (&record);
}

/* Takes @error. Moves it to @err if ccl_error_is_fault() is true of it, and otherwise frees it. */
static void
pass_fault (GError *error, GError **err)
{
  if (ccl_error_is_fault (error) && !ccl_failed (err))
    g_propagate_error (err, error);
  else
    g_clear_error (&error);
}

CCLWrapperInfo *
ccl_info_probe (gpointer handle, CCLQuery query, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  GError *error = NULL;
  CCLWrapperInfo *record = ccl_info_ask (handle, query, err != NULL ? &error : NULL);

  pass_fault (error, err);
  return record;
}

char *
ccl_info_probe_string (gpointer handle, CCLQuery query, GError **err)
{
  g_autofree CCLWrapperInfo *record = ccl_info_probe (handle, query, err);

  return g_strdup (record != NULL ? record->value : "");
}

guint64
ccl_info_probe_number (gpointer object, CCLQuery query, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  GError *error = NULL;
  const CCLWrapperInfo *record = ccl_info_get (object, query, FALSE, &error);

  pass_fault (error, err);
  if (record == NULL)
    return 0;
  return record->size == sizeof (cl_ulong) ? *(cl_ulong *) record->value
                                           : *(cl_uint *) record->value;
}

char *
ccl_info_ask_string (gpointer handle, CCLInfo kind, cl_uint param, gpointer second)
{
  return ccl_info_probe_string (handle, (CCLQuery){ kind, param, (guintptr) second }, NULL);
}

void
ccl_info_cache_free (CCLInfoCache *cache)
{
  for (int i = 0; i < N_BUCKETS; i++)
    for (Entry *entry = cache->buckets[i], *next; entry != NULL; entry = next)
      {
        next = entry->next;
        g_free (entry);
      }
  g_hash_table_unref (cache->records);
  g_mutex_clear (&cache->lock);
  g_free (cache);
}

static CCLInfoCache *
ensure_cache (CCLWrapper *self)
{
  CCLInfoCache *cache = g_atomic_pointer_get (&self->info);

  if (cache != NULL)
    return cache;

  cache = g_new0 (CCLInfoCache, 1);
  g_mutex_init (&cache->lock);
  cache->records = g_hash_table_new_full (record_hash, record_equal, g_free, NULL);
  return ccl_publish (&self->info, cache, (GDestroyNotify) ccl_info_cache_free);
}

static inline Entry *
find_entry (CCLInfoCache *cache, CCLQuery query)
{
  Entry *entry =
      cache != NULL ? g_atomic_pointer_get (&cache->buckets[query.param % N_BUCKETS]) : NULL;

  while (entry != NULL
         && (entry->query.param != query.param || entry->query.kind != query.kind
             || entry->query.second != query.second))
    entry = entry->next;
  return entry;
}

/* Takes @record, and gives the stored one of equal contents. */
static CCLWrapperInfo *
intern_locked (CCLInfoCache *cache, CCLWrapperInfo *record)
{
  CCLWrapperInfo *known = g_hash_table_lookup (cache->records, record);

  if (known != NULL)
    {
      g_free (record);
      return known;
    }
  g_hash_table_add (cache->records, record);
  return record;
}

CCLWrapperInfo *
ccl_info_keep (CCLWrapper *self, gconstpointer data, size_t size)
{
  CCLWrapperInfo *record = record_new (size, PADDING);
  CCLInfoCache *cache = ensure_cache (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);

  if (size > 0)
    memcpy (record->value, data, size);
  return intern_locked (cache, record);
}

/* Takes @record. */
static CCLWrapperInfo *
store (CCLWrapper *self, CCLQuery query, CCLWrapperInfo *record)
{
  CCLInfoCache *cache = ensure_cache (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  Entry *entry = find_entry (cache, query);

  record = intern_locked (cache, record);
  if (entry != NULL)
    g_atomic_pointer_set (&entry->latest, record);
  else
    {
      Entry **bucket = &cache->buckets[query.param % N_BUCKETS];

      entry = g_new (Entry, 1);
      *entry = (Entry){ *bucket, query, is_fixed (query), record };
      g_atomic_pointer_set (bucket, entry);
    }
  return record;
}

void
ccl_info_override (CCLWrapper *self, CCLQuery query, gconstpointer data, size_t size)
{
  CCLWrapperInfo *record = record_new (size, PADDING);

  memcpy (record->value, data, size);
  store (self, query, record);
}

CCLWrapperInfo *
ccl_info_get (CCLWrapper *self, CCLQuery query, gboolean use_cache, GError **err)
{
  Entry *entry = find_entry (g_atomic_pointer_get (&self->info), query);

  if (entry != NULL && (entry->fixed || use_cache))
    return g_atomic_pointer_get (&entry->latest);

  CCLWrapperInfo *record = ccl_info_ask (self->handle, query, err);

  return record != NULL ? store (self, query, record) : NULL;
}

/* The zeros that stand in for a failed query. They belong to no wrapper, as there may be none. */
static CCLWrapperInfo *
get_filler (size_t size)
{
  static GMutex lock;
  static GHashTable *fillers;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (fillers == NULL)
    fillers = g_hash_table_new (NULL, NULL);

  CCLWrapperInfo *filler = g_hash_table_lookup (fillers, GSIZE_TO_POINTER (size));
  if (filler == NULL)
    {
      filler = record_new (size, MIN_FILLER);
      g_hash_table_insert (fillers, GSIZE_TO_POINTER (size), filler);
    }
  return filler;
}

static CCLWrapperInfo *
get_info (CCLWrapper *object, CCLWrapper *second, cl_uint param, CCLInfo kind, cl_bool use_cache,
          GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (object != NULL, NULL);
  g_return_val_if_fail ((guint) kind < CCL_INFO_END, NULL);

  /* The driver would write the binaries through the pointers that it finds in the record. */
  if (kind == CCL_INFO_PROGRAM && param == CL_PROGRAM_BINARIES)
    return NULL;

  if (kind == CCL_INFO_KERNEL_ARG || kind == CCL_INFO_KERNEL_SUBGROUP || kind == CCL_INFO_PIPE)
    {
      const CCLWrapperClass *klass = CCL_WRAPPER_GET_CLASS (object);

      if (klass->check_query == NULL || !klass->check_query (object, second, kind, err))
        {
          ccl_set_error (err, CCL_ERROR_ARGS, _ ("This %s cannot be asked through %s here"),
                         klass->name, families[kind].call);
          return NULL;
        }
    }

  if (second != NULL && (kind == CCL_INFO_KERNEL_WORKGROUP || kind == CCL_INFO_PROGRAM_BUILD)
      && !ccl_check_handle (second->handle, err))
    return NULL;

  return ccl_info_get (object,
                       (CCLQuery){ kind, param, second != NULL ? (guintptr) second->handle : 0 },
                       use_cache != CL_FALSE, err);
}

/**
 * ccl_wrapper_get_info: (skip)
 * @object: a wrapper
 * @second: (nullable): the device, for work-group, sub-group and build queries
 * @param: the `CL_*` constant to ask for
 * @min_size: how many zero bytes to give on error
 * @kind: the family of @param
 * @use_cache: whether the latest answer will do, even if it may have changed
 * @err: return location for an error
 *
 * Asks the driver about @object. A value that cannot change is asked for only once. An answer stays
 * valid and unchanged as long as @object, and equal answers share one record.
 *
 * For %CCL_INFO_KERNEL_ARG, use ccl_kernel_get_arg_info().
 *
 * Prefer the macros of the object's type, such as ccl_device_get_info_scalar().
 *
 * Returns: (transfer none) (nullable): the answer; on error, @min_size zeros, or %NULL if that is
 *   0
 */
CCLWrapperInfo *
ccl_wrapper_get_info (CCLWrapper *object, CCLWrapper *second, cl_uint param, size_t min_size,
                      CCLInfo kind, cl_bool use_cache, GError **err)
{
  CCLWrapperInfo *record = get_info (object, second, param, kind, use_cache, err);

  return record == NULL && min_size > 0 ? get_filler (min_size) : record;
}

/**
 * ccl_wrapper_get_info_value: (skip)
 * @object: a wrapper
 * @second: (nullable): the device, for work-group, sub-group and build queries
 * @param: the `CL_*` constant to ask for
 * @min_size: how many zero bytes to give on error
 * @kind: the family of @param
 * @use_cache: whether the latest answer will do, even if it may have changed
 * @err: return location for an error
 *
 * Like ccl_wrapper_get_info(), for the value alone.
 *
 * Prefer the macros of the object's type, such as ccl_device_get_info_scalar().
 *
 * Returns: (transfer none) (nullable): the value; on error, @min_size zeros, or %NULL if that is 0
 */
void *
ccl_wrapper_get_info_value (CCLWrapper *object, CCLWrapper *second, cl_uint param, size_t min_size,
                            CCLInfo kind, cl_bool use_cache, GError **err)
{
  CCLWrapperInfo *record =
      ccl_wrapper_get_info (object, second, param, min_size, kind, use_cache, err);

  return record != NULL ? record->value : NULL;
}

/**
 * ccl_wrapper_get_info_bytes:
 * @object: a wrapper
 * @second: (nullable): the device, for work-group, sub-group and build queries
 * @param: the `CL_*` constant to ask for
 * @kind: the family of @param
 * @err: return location for an error
 *
 * Asks the driver about @object.
 *
 * This is for bindings. In C, use the macros of the object's type, such as
 * ccl_device_get_info_scalar().
 *
 * Returns: (transfer full): a copy of the answer, with a string's NUL, or %NULL on error
 */
GBytes *
ccl_wrapper_get_info_bytes (CCLWrapper *object, CCLWrapper *second, cl_uint param, CCLInfo kind,
                            GError **err)
{
  const CCLWrapperInfo *record = get_info (object, second, param, kind, CL_FALSE, err);

  return record != NULL ? g_bytes_new (record->value, record->size) : NULL;
}

/**
 * ccl_wrapper_get_info_size:
 * @object: a wrapper
 * @second: (nullable): the device, for work-group, sub-group and build queries
 * @param: the `CL_*` constant to ask for
 * @min_size: the size to give on error
 * @kind: the family of @param
 * @use_cache: whether the latest answer will do, even if it may have changed
 * @err: return location for an error
 *
 * Like ccl_wrapper_get_info(), for the size alone.
 *
 * Prefer the macro of the object's type, such as ccl_device_get_info(), whose answer has the size.
 *
 * Returns: the size in bytes, or @min_size on error
 */
size_t
ccl_wrapper_get_info_size (CCLWrapper *object, CCLWrapper *second, cl_uint param, size_t min_size,
                           CCLInfo kind, cl_bool use_cache, GError **err)
{
  CCLWrapperInfo *record = get_info (object, second, param, kind, use_cache, err);

  return record != NULL ? record->size : min_size;
}

cl_uint
ccl_parse_version (const char *text)
{
  for (const char *p = text; *p != '\0'; p++)
    if (g_ascii_isdigit (p[0]) && p[1] == '.' && g_ascii_isdigit (p[2]))
      return 100 * (p[0] - '0') + 10 * (p[2] - '0');
  return 0;
}

cl_uint
ccl_info_get_version (gpointer object, CCLInfo kind, cl_uint param, GError **err)
{
  const CCLWrapperInfo *text = get_info (object, NULL, param, kind, CL_FALSE, err);
  if (text == NULL)
    return 0;

  cl_uint version = ccl_parse_version (text->value);
  if (version == 0)
    ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("The driver's version '%s' holds no number"),
                   (const char *) text->value);
  return version;
}
