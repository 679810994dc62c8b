/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "exercise.h"

#include <coracle/ccl-binary.h>
#include <coracle/ccl-error.h>
#include <string.h>

static void
check_round_trip (const CCLBundle *bundle)
{
  g_autoptr (GBytes) first = ccl_bundle_encode (bundle, NULL);
  g_autoptr (CCLBundle) again =
      ccl_bundle_decode (g_bytes_get_data (first, NULL), g_bytes_get_size (first), NULL);

  g_assert_nonnull (again);
  g_autoptr (GBytes) second = ccl_bundle_encode (again, NULL);
  g_assert_true (g_bytes_equal (first, second));
}

static gboolean
check (const guint8 *data, gsize size)
{
  g_autoptr (GError) err = NULL;
  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (data, size, &err);

  if (info == NULL)
    {
      g_assert_error (err, CCL_ERROR, CCL_ERROR_INVALID_DATA);
      g_assert_true (g_utf8_validate (err->message, -1, NULL));
      return FALSE;
    }

  g_autoptr (GVariant) description = ccl_binary_inspect (data, size, &err);
  g_assert_no_error (err);
  g_assert_true (g_variant_is_normal_form (description));

  if (info->bundle != NULL)
    check_round_trip (info->bundle);
  return TRUE;
}

gboolean
exercise (CCLBinaryKind kind, const guint8 *data, gsize size)
{
  /* The copy is misaligned, and ends where its allocation does. */
  g_autofree guint8 *allocation = g_malloc (size + 1);
  guint8 *binary = memcpy (allocation + 1, data, size);
  gboolean intact = ccl_binary_detect (binary, size) == kind && check (binary, size);

  if (kind != CCL_BINARY_BUNDLE || size < CCL_BUNDLE_HEADER_SIZE)
    return intact;

  ccl_bundle_seal (binary, size);
  return check (binary, size);
}
