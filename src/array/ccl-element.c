/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The types of an array's elements. */

#include "array/ccl-array-private.h"

#include <string.h>

#define N_WIDTHS 5

#define TYPE(name, SCALAR, size, width)                                                            \
  {                                                                                                \
    name, (size) * (width), width, CCL_SCALAR_##SCALAR                                             \
  }
#define ROW(name, SCALAR, size)                                                                    \
  [CCL_SCALAR_##SCALAR] = { TYPE (name, SCALAR, size, 1), TYPE (name "2", SCALAR, size, 2),        \
                            TYPE (name "4", SCALAR, size, 4), TYPE (name "8", SCALAR, size, 8),    \
                            TYPE (name "16", SCALAR, size, 16) }

/* There is no row for half, which few devices can compute with. */
static const CCLElementType types[][N_WIDTHS] = {
  ROW ("char", CHAR, 1),     ROW ("uchar", UCHAR, 1), ROW ("short", SHORT, 2),
  ROW ("ushort", USHORT, 2), ROW ("int", INT, 4),     ROW ("uint", UINT, 4),
  ROW ("long", LONG, 8),     ROW ("ulong", ULONG, 8), ROW ("float", FLOAT, 4),
  ROW ("double", DOUBLE, 8),
};

const CCLElementType *
ccl_element_type_find (const char *name)
{
  for (gsize i = 0; name != NULL && i < G_N_ELEMENTS (types); i++)
    if (types[i][0].name != NULL && g_str_has_prefix (name, types[i][0].name))
      for (gsize j = 0; j < N_WIDTHS; j++)
        if (strcmp (name, types[i][j].name) == 0)
          return &types[i][j];
  return NULL;
}

const CCLElementType *
ccl_element_type_get (CCLScalar scalar, guint width)
{
  return &types[scalar][g_bit_nth_lsf (width, -1)];
}

const CCLElementType *
ccl_element_type_get_integer (size_t size, gboolean is_signed)
{
  for (CCLScalar scalar = is_signed ? CCL_SCALAR_CHAR : CCL_SCALAR_UCHAR;
       scalar <= CCL_SCALAR_ULONG; scalar += 2)
    if (types[scalar][0].size == size)
      return &types[scalar][0];
  return NULL;
}

gboolean
ccl_element_type_init (CCLElementType *self, const char *name, size_t size, GError **err)
{
  const CCLElementType *known = ccl_element_type_find (name);

  if (g_strcmp0 (name, "void") == 0)
    ccl_set_error (err, CCL_ERROR_ARGS,
                   _ ("Cannot tell the type of the elements from a void pointer: cast it"));
  else if (known != NULL && size != 0 && size != known->size)
    ccl_set_error (err, CCL_ERROR_ARGS,
                   _ ("Cannot use elements of type %s and of %zu bytes: OpenCL's %s has %zu"), name,
                   size, name, known->size);
  else if (known == NULL && size == 0)
    ccl_set_error (err, CCL_ERROR_ARGS,
                   _ ("Cannot use elements of type '%s' without their size: it is not one of "
                      "OpenCL's numbers or vectors"),
                   name != NULL ? name : "");
  else
    {
      *self =
          known != NULL ? *known : (CCLElementType){ .name = g_intern_string (name), .size = size };
      return TRUE;
    }
  return FALSE;
}

gboolean
ccl_element_types_equal (const CCLElementType *a, const CCLElementType *b)
{
  return a->size == b->size && a->width == b->width && (a->width == 0 || a->scalar == b->scalar);
}
