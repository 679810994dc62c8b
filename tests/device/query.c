/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* ccl_devquery_info_map, with no device. */

#include "ccl-test.h"

#include <locale.h>

#define RECORD(T, ...) (&(CCLWrapperInfo){ (T[]){ __VA_ARGS__ }, sizeof ((T[]){ __VA_ARGS__ }) })
#define EMPTY (&(CCLWrapperInfo){ NULL, 0 })

/* With NULL @units, the row's own. */
static const char *
format (const char *name, CCLWrapperInfo *info, const char *units)
{
  static char out[256];
  int index = ccl_devquery_get_index (name);

  g_assert_cmpint (index, >=, 0);

  const CCLDevQueryMap *row = &ccl_devquery_info_map[index];
  return row->format (info, out, sizeof out, units != NULL ? units : row->units);
}

#define assert_shows(name, info, text) g_assert_cmpstr (format (name, info, NULL), ==, text)

static void
test_table (void)
{
  const CCLDevQueryMap *end = &ccl_devquery_info_map[129];

  g_assert_cmpint (ccl_devquery_info_map_size, ==, 129);
  g_assert_true (end->param_name == NULL && end->device_info == 0 && end->description == NULL
                 && end->format == NULL && end->units == NULL);

  for (int i = 0; i < ccl_devquery_info_map_size; i++)
    {
      const CCLDevQueryMap *row = &ccl_devquery_info_map[i];

      if (i > 0)
        g_assert_cmpstr (row[-1].param_name, <, row->param_name);
      g_assert_cmpstr (row->description, >, "");
      g_assert_nonnull (row->units);
      g_assert_cmpint (ccl_devquery_get_index (row->param_name), ==, i);
      g_assert_cmpuint (ccl_devquery_name (row->param_name), ==, row->device_info);
    }
}

static void
test_names (void)
{
  static const char *const spellings[][2] = {
    { "cl_Device_name", "NAME" },
    { "cl_driver_version", "DRIVER_VERSION" },
    { "CL_DEVICE_CL_X", "CL_X" },
    { "device_x", "DEVICE_X" },
    { "cl_", "" },
  };
  static const char *const unknown[] = { "", "AAA", "ZZZ", "NAM", "NAMES" };

  for (size_t i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autofree char *final = ccl_devquery_get_prefix_final (spellings[i][0]);

      g_assert_cmpstr (final, ==, spellings[i][1]);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (unknown); i++)
    {
      g_assert_cmpint (ccl_devquery_get_index (unknown[i]), ==, -1);
      g_assert_cmpuint (ccl_devquery_name (unknown[i]), ==, 0);
    }

  g_assert_cmpint (ccl_devquery_get_index ("name"), ==, -1);
  g_assert_cmphex (ccl_devquery_name ("cl_device_name"), ==, CL_DEVICE_NAME);
  g_assert_cmphex (ccl_devquery_name ("CL_DRIVER_VERSION"), ==, CL_DRIVER_VERSION);
  g_assert_cmphex (ccl_devquery_name ("TERMINATE_CAPABILITY_KHR"), ==, 0x2031);
}

static void
test_match (void)
{
  g_autoptr (GString) found = g_string_new (NULL);
  const CCLDevQueryMap *row;
  int index = 0;

  while ((row = ccl_devquery_match ("VERSION", &index)) != NULL)
    {
      g_assert_true (row == &ccl_devquery_info_map[index - 1]);
      g_string_append_printf (found, "%s ", row->param_name);
    }
  g_assert_cmpstr (found->str, ==,
                   "DRIVER_VERSION IL_VERSION OPENCL_C_VERSION SPIR_VERSIONS VERSION ");
  g_assert_null (ccl_devquery_match ("", &index));
  g_assert_null (ccl_devquery_match ("version", &(int){ 0 }));
}

static void
test_prefix (void)
{
  int size = 0;

  g_assert_cmpstr (ccl_devquery_prefix ("cl_device_vendor", &size)->param_name, ==, "VENDOR");
  g_assert_cmpint (size, ==, 2);
  g_assert_cmpstr (ccl_devquery_prefix ("image3", &size)->param_name, ==, "IMAGE3D_MAX_DEPTH");
  g_assert_cmpint (size, ==, 3);
  g_assert_true (ccl_devquery_prefix ("", &size) == ccl_devquery_info_map);
  g_assert_cmpint (size, ==, 129);
  g_assert_cmpstr (ccl_devquery_prefix ("WAV", NULL)->param_name, ==, "WAVEFRONT_WIDTH_AMD");
  g_assert_null (ccl_devquery_prefix ("AAA", &size));
  g_assert_cmpint (size, ==, -1);
}

static void
test_scalars (void)
{
  g_autofree char *pointer = g_strdup_printf ("%p", (void *) ccl_devquery_info_map);

  assert_shows ("NAME", RECORD (char, "abc"), "abc ");
  assert_shows ("NAME", RECORD (char, 'a', 'b'), "ab ");
  g_assert_cmpstr (format ("NAME", RECORD (char, "%s"), "%n"), ==, "%s %n");
  assert_shows ("ADDRESS_BITS", RECORD (cl_uint, 64, 1), "64 bits");
  assert_shows ("ADDRESS_BITS", RECORD (cl_ushort, 300), "300 bits");
  assert_shows ("MAX_COMPUTE_UNITS", RECORD (cl_uint, G_MAXUINT32), "4294967295 ");
  assert_shows ("MAX_WORK_GROUP_SIZE", RECORD (size_t, 4096), "4096 work-items");
  assert_shows ("MAX_WORK_ITEM_SIZES", RECORD (size_t, 1, 2, 3, 4), "(1, 2, 3, 4)");
  assert_shows ("MAX_WORK_ITEM_SIZES", EMPTY, "()");
  assert_shows ("AVAILABLE", RECORD (cl_bool, 256), "Yes");
  assert_shows ("AVAILABLE", RECORD (cl_bool, 0), "No");
  assert_shows ("PLATFORM", RECORD (const void *, ccl_devquery_info_map), pointer);
  assert_shows ("LOCAL_MEM_TYPE", RECORD (cl_uint, CL_GLOBAL), "GLOBAL");
  assert_shows ("LOCAL_MEM_TYPE", RECORD (cl_uint, 9), "");
  assert_shows ("GLOBAL_MEM_CACHE_TYPE", RECORD (cl_uint, CL_NONE), "NONE");
  assert_shows ("GLOBAL_MEM_CACHE_TYPE", RECORD (cl_uint, CL_READ_ONLY_CACHE), "READ_ONLY");
  assert_shows ("TYPE", RECORD (cl_ulong, CL_DEVICE_TYPE_ALL), "CPU");
  assert_shows ("TYPE", RECORD (cl_ulong, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CUSTOM), "GPU");
  assert_shows ("TYPE", RECORD (cl_ulong, CL_DEVICE_TYPE_ACCELERATOR), "Accelerator");
  assert_shows ("TYPE", RECORD (cl_ulong, CL_DEVICE_TYPE_CUSTOM), "Custom");
  assert_shows ("TYPE", RECORD (cl_ulong, CL_DEVICE_TYPE_DEFAULT), "Unknown");
}

static void
test_byte_sizes (void)
{
  /* Where it is installed, this locale has a decimal comma. */
  setlocale (LC_NUMERIC, "de_DE.UTF-8");
  assert_shows ("GLOBAL_MEM_CACHELINE_SIZE", RECORD (cl_uint, 1023, 1), "1023 bytes");
  assert_shows ("MAX_PARAMETER_SIZE", RECORD (size_t, 1024), "1.0 KiB (1024 bytes)");
  assert_shows ("LOCAL_MEM_SIZE", RECORD (cl_ulong, 1536), "1.5 KiB (1536 bytes)");
  assert_shows ("LOCAL_MEM_SIZE", RECORD (cl_ulong, 1 << 20), "1.0 MiB (1048576 bytes)");
  assert_shows ("GLOBAL_MEM_SIZE", RECORD (cl_ulong, 1ULL << 41),
                "2048.0 GiB (2199023255552 bytes)");
  setlocale (LC_NUMERIC, "C");
}

static void
test_hexadecimal (void)
{
  g_assert_cmpstr (format ("VENDOR_ID", RECORD (cl_ushort, 171), "u"), ==, "0xab u");
  assert_shows ("VENDOR_ID", RECORD (cl_uint, 0x10000f0), "0x010000f0");
  assert_shows ("VENDOR_ID", RECORD (cl_uint, 0), "0x00");
  assert_shows ("TOPOLOGY_AMD", RECORD (cl_ulong, 0xff, 0xff), "0xff00000000000000ff");
}

static void
test_flags_and_lists (void)
{
  CCLWrapperInfo *all = RECORD (cl_ulong, G_MAXUINT64);
  CCLWrapperInfo *none = RECORD (cl_ulong, 0);

  assert_shows ("HALF_FP_CONFIG", all,
                "DENORM INF_NAN ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF FMA SOFT_FLOAT");
  assert_shows ("SINGLE_FP_CONFIG", RECORD (cl_ulong, CL_FP_INF_NAN | CL_FP_FMA), "INF_NAN FMA ");
  assert_shows ("DOUBLE_FP_CONFIG", none, "");
  assert_shows ("EXECUTION_CAPABILITIES", all, "KERNEL NATIVE_KERNEL ");
  assert_shows ("QUEUE_PROPERTIES", all, "OUT_OF_ORDER_EXEC_MODE_ENABLE PROFILING_ENABLE ");
  assert_shows ("SVM_CAPABILITIES_ARM", all,
                "COARSE_GRAIN_BUFFER FINE_GRAIN_BUFFER FINE_GRAIN_SYSTEM ATOMICS");
  assert_shows ("PARTITION_AFFINITY_DOMAIN", all, "NUMA L4_CACHE L3_CACHE L2_CACHE L1_CACHE ");
  assert_shows ("PARTITION_AFFINITY_DOMAIN", none, "None");

  assert_shows ("PARTITION_PROPERTIES", RECORD (intptr_t, 0x1088, 0x1086, 0x4052, 0xab, 0, 0x1087),
                "BY_AFFINITY_DOMAIN EQUALLY BY_NAMES_EXT UNKNOWN(0xab) ");
  assert_shows ("PARTITION_TYPES_EXT", RECORD (cl_ulong, 0x4050, 0x4053, 0x1086, 0, 0x4051),
                "EQUALLY_EXT BY_AFFINITY_DOMAIN_EXT UNKNOWN(0x1086) ");
  assert_shows ("AFFINITY_DOMAINS_EXT", RECORD (cl_ulong, 0x10, 0, 3, 0x100),
                "NUMA_EXT L3_CACHE_EXT UNKNOWN(0x100) ");
}

#define assert_core(text, ...) assert_shows ("PARTITION_TYPE", RECORD (intptr_t, __VA_ARGS__), text)
#define assert_ext(text, ...)                                                                      \
  assert_shows ("PARTITION_STYLE_EXT", RECORD (cl_ulong, __VA_ARGS__), text)

static void
test_partitions (void)
{
  assert_core ("EQUALLY : 4 CUs per device", 0x1086, 4, 0);
  assert_core ("EQUALLY : Unknown number of CUs per device", 0x1086);
  assert_core ("BY_COUNTS : 3 1 ", 0x1087, 3, 1, 0, 7);
  assert_core ("BY_COUNTS : 3 ", 0x1087, 3);
  assert_core ("BY_COUNTS : ", 0x1087, 0);
  assert_core ("BY_COUNTS : Unable to get CU count per device", 0x1087);
  assert_core ("BY_AFFINITY_DOMAIN : NUMA", 0x1088, 1);
  assert_core ("BY_AFFINITY_DOMAIN : L4 CACHE", 0x1088, 2);
  assert_core ("BY_AFFINITY_DOMAIN : Unknown affinity domain", 0x1088, 0);
  assert_core ("BY_AFFINITY_DOMAIN : Unable to get affinity domain", 0x1088);
  assert_core ("Device does not appear partitioned", 0);
  assert_core ("Unknown partitioning type", 0x4052, 1);
  assert_shows ("PARTITION_TYPE", EMPTY, "Device is not partitioned");

  assert_ext ("EQUALLY : 2 CUs per device", 0x4050, 2);
  assert_ext ("BY_COUNTS : 5 6 ", 0x4051, 5, 6, 0, 0);
  assert_ext ("BY_COUNTS : Unable to get CU count per device", 0x4051, 0);
  assert_ext ("BY_NAMES : 0 2 ", 0x4052, 0, 2, G_MAXUINT64, 0);
  assert_ext ("BY_NAMES : Unable to get CU names", 0x4052, G_MAXUINT64, 0);
  assert_ext ("BY_AFFINITY_DOMAIN : L1 CACHE", 0x4053, 1);
  assert_ext ("BY_AFFINITY_DOMAIN : NUMA", 0x4053, 0x10);
  assert_ext ("Device is not partitioned", 0);
  assert_ext ("Unknown partitioning type", 0x1086, 1);
  assert_shows ("PARTITION_STYLE_EXT", EMPTY, "Device does not appear partitioned");
}

/* Each allocation has exactly the size needed, so the sanitizers see any access beyond it. */
static void
test_any_size (void)
{
  for (const CCLDevQueryMap *row = ccl_devquery_info_map; row->format != NULL; row++)
    for (size_t size = 0; size <= 25; size++)
      {
        g_autofree guint8 *bytes = g_malloc (size);
        CCLWrapperInfo info = { bytes, size };
        char whole[256];

        for (size_t i = 0; i < size; i++)
          bytes[i] = g_test_rand_int_range (1, 256);
        g_assert_true (row->format (&info, whole, sizeof whole, NULL) == whole);
        g_assert_null (row->format (&info, NULL, 0, ""));

        for (size_t room = 1; room <= 4; room++)
          {
            g_autofree char *out = g_malloc (room);
            g_autofree char *start = g_strndup (whole, room - 1);

            g_assert_cmpstr (row->format (&info, out, room, ""), ==, start);
          }
      }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/query/table", test_table);
  test_add_bare ("/query/names", test_names);
  test_add_bare ("/query/match", test_match);
  test_add_bare ("/query/prefix", test_prefix);
  test_add_bare ("/query/format/scalars", test_scalars);
  test_add_bare ("/query/format/byte-sizes", test_byte_sizes);
  test_add_bare ("/query/format/hexadecimal", test_hexadecimal);
  test_add_bare ("/query/format/flags-and-lists", test_flags_and_lists);
  test_add_bare ("/query/format/partitions", test_partitions);
  test_add_bare ("/query/format/any-size", test_any_size);
  return g_test_run ();
}
