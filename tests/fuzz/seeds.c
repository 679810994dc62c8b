/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Writes a sample of each format to FOLDER/FORMAT/sample, for a fuzzer to start from. */

#include "../binary/samples.h"

int
main (int argc, char **argv)
{
  if (argc != 2)
    {
      g_printerr ("Usage: %s FOLDER\n", argv[0]);
      return 2;
    }

  for (CCLBinaryKind kind = CCL_BINARY_POCL; kind <= CCL_BINARY_BUNDLE; kind++)
    {
      g_autofree char *folder = g_build_filename (argv[1], ccl_binary_kind_get_nick (kind), NULL);
      g_autofree char *path = g_build_filename (folder, "sample", NULL);
      g_autoptr (GByteArray) binary = sample_new (kind);
      g_autoptr (GError) err = NULL;

      g_mkdir_with_parents (folder, 0777);
      g_file_set_contents (path, (const char *) binary->data, binary->len, &err);
      g_assert_no_error (err);
    }
  return 0;
}
