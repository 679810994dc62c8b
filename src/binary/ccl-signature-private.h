/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-types.h>

/* A kernel's parameters as the driver tells them: name, type, and the address, access and type
 * qualifiers. A type that is not known is empty, and so is a name; an address is then 0. */
#define CCL_PARAMS_TYPE "a(ssuut)"

typedef enum
{
  CCL_PARAM_UNKNOWN, /* the driver tells nothing */
  CCL_PARAM_NUMBER,
  CCL_PARAM_VECTOR,
  CCL_PARAM_OPAQUE, /* by value, of a struct or a typedef */
  CCL_PARAM_BUFFER,
  CCL_PARAM_LOCAL,
  CCL_PARAM_IMAGE,
  CCL_PARAM_SAMPLER,
  CCL_PARAM_PIPE,
  CCL_PARAM_QUEUE,
} CCLParamKind;

/* Signed and unsigned integers alternate, in growing sizes. */
typedef enum
{
  CCL_SCALAR_CHAR,
  CCL_SCALAR_UCHAR,
  CCL_SCALAR_SHORT,
  CCL_SCALAR_USHORT,
  CCL_SCALAR_INT,
  CCL_SCALAR_UINT,
  CCL_SCALAR_LONG,
  CCL_SCALAR_ULONG,
  CCL_SCALAR_HALF,
  CCL_SCALAR_FLOAT,
  CCL_SCALAR_DOUBLE,
} CCLScalar;

typedef struct
{
  CCLParamKind kind;
  CCLScalar scalar; /* of a number or vector */
  size_t size;      /* of a number or vector */
  gint64 min;       /* of an integer */
  guint64 max;
  gboolean signless; /* SPIR-V does not say whether an integer has a sign */
  char *name;
  char *type; /* as it would be declared, such as "global float*" */
} CCLParam;

typedef struct
{
  guint n_params;
  CCLParam params[];
} CCLSignature;

/* Asks the driver, whose platform has @version. The result is floating. */
GVariant *ccl_params_ask (cl_kernel kernel, cl_uint version, GError **err);

/* Only with @from_il are "i32" and its like types, and not a user's typedefs. */
CCLSignature *ccl_signature_new (GVariant *params, gboolean from_il);
void ccl_signature_free (CCLSignature *self);

const char *ccl_scalar_get_name (CCLScalar scalar);

/* "float alpha", for a message. */
char *ccl_param_describe (const CCLParam *param);
