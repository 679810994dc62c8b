/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "device/ccl-device-query-private.h"

#include <string.h>

/* Flags are listed from the lowest bit up. */

const CCLNamedValue ccl_constants_affinities[] = {
  { CL_DEVICE_AFFINITY_DOMAIN_NUMA, "NUMA" },
  { CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, "L4_CACHE" },
  { CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, "L3_CACHE" },
  { CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, "L2_CACHE" },
  { CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, "L1_CACHE" },
  { CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, "NEXT_PARTITIONABLE" },
  { 0 },
};

const CCLNamedValue ccl_constants_affinities_ext[] = {
  { CL_AFFINITY_DOMAIN_L1_CACHE_EXT, "L1_CACHE_EXT" },
  { CL_AFFINITY_DOMAIN_L2_CACHE_EXT, "L2_CACHE_EXT" },
  { CL_AFFINITY_DOMAIN_L3_CACHE_EXT, "L3_CACHE_EXT" },
  { CL_AFFINITY_DOMAIN_L4_CACHE_EXT, "L4_CACHE_EXT" },
  { CL_AFFINITY_DOMAIN_NUMA_EXT, "NUMA_EXT" },
  { CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT, "NEXT_FISSIONABLE_EXT" },
  { 0 },
};

const CCLNamedValue ccl_constants_cache_type[] = {
  { CL_NONE, "NONE" },
  { CL_READ_ONLY_CACHE, "READ_ONLY" },
  { CL_READ_WRITE_CACHE, "READ_WRITE" },
  { 0 },
};

const CCLNamedValue ccl_constants_execution[] = {
  { CL_EXEC_KERNEL, "KERNEL" },
  { CL_EXEC_NATIVE_KERNEL, "NATIVE_KERNEL" },
  { 0 },
};

const CCLNamedValue ccl_constants_fp_config[] = {
  { CL_FP_DENORM, "DENORM" },
  { CL_FP_INF_NAN, "INF_NAN" },
  { CL_FP_ROUND_TO_NEAREST, "ROUND_TO_NEAREST" },
  { CL_FP_ROUND_TO_ZERO, "ROUND_TO_ZERO" },
  { CL_FP_ROUND_TO_INF, "ROUND_TO_INF" },
  { CL_FP_FMA, "FMA" },
  { CL_FP_SOFT_FLOAT, "SOFT_FLOAT" },
  { CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "CORRECTLY_ROUNDED_DIVIDE_SQRT" },
  { 0 },
};

const CCLNamedValue ccl_constants_local_type[] = {
  { CL_NONE, "NONE" },
  { CL_LOCAL, "LOCAL" },
  { CL_GLOBAL, "GLOBAL" },
  { 0 },
};

const CCLNamedValue ccl_constants_queue[] = {
  { CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "OUT_OF_ORDER_EXEC_MODE_ENABLE" },
  { CL_QUEUE_PROFILING_ENABLE, "PROFILING_ENABLE" },
  { CL_QUEUE_ON_DEVICE, "ON_DEVICE" },
  { CL_QUEUE_ON_DEVICE_DEFAULT, "ON_DEVICE_DEFAULT" },
  { 1U << 31, "THREAD_LOCAL_EXEC_ENABLE_INTEL" },
  { 0 },
};

const CCLNamedValue ccl_constants_schemes[] = {
  { CL_DEVICE_PARTITION_EQUALLY, "EQUALLY" },
  { CL_DEVICE_PARTITION_BY_COUNTS, "BY_COUNTS" },
  { CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, "BY_AFFINITY_DOMAIN" },
  { CL_DEVICE_PARTITION_EQUALLY_EXT, "EQUALLY_EXT" },
  { CL_DEVICE_PARTITION_BY_COUNTS_EXT, "BY_COUNTS_EXT" },
  { CL_DEVICE_PARTITION_BY_NAMES_EXT, "BY_NAMES_EXT" },
  { CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, "BY_AFFINITY_DOMAIN_EXT" },
  { 0 },
};

const CCLNamedValue ccl_constants_svm[] = {
  { CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "COARSE_GRAIN_BUFFER" },
  { CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "FINE_GRAIN_BUFFER" },
  { CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "FINE_GRAIN_SYSTEM" },
  { CL_DEVICE_SVM_ATOMICS, "ATOMICS" },
  { 0 },
};

const char *
ccl_constants_find (const CCLNamedValue *constants, cl_ulong value)
{
  while (constants->name != NULL && constants->value != value)
    constants++;
  return constants->name;
}

cl_ulong
ccl_record_read (const CCLWrapperInfo *info, size_t width, size_t index)
{
  size_t size = ccl_record_count (info, 1), start = index * width;
  cl_ulong value = 0;

  if (start < size)
    {
      size_t n = MIN (width, size - start);

      memcpy ((char *) &value + (G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof value - n : 0),
              (const char *) info->value + start, n);
    }
  return value;
}

void
ccl_append_byte_size (GString *text, cl_ulong bytes)
{
  /* g_format_size() follows the locale and goes on to TiB; scripts read this form. */
  int power = bytes >= 1 << 30 ? 3 : bytes >= 1 << 20 ? 2 : 1;
  char scaled[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (scaled, sizeof scaled, "%.1f", (double) bytes / (1 << (10 * power)));
  if (bytes < 1024)
    g_string_append_printf (text, "%u bytes", (guint) bytes);
  else
    g_string_append_printf (text, "%s %ciB (%" G_GUINT64_FORMAT " bytes)", scaled, "KMG"[power - 1],
                            (guint64) bytes);
}
