/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The parameters of kernels, whether a driver, a SPIR-V module or a bundle reports them. */

#pragma once

#include <coracle/ccl-types.h>

/* How bundles and ccl_binary_inspect() store a parameter and a table. Both are stable formats. Only
 * ccl-signature.c looks inside such a variant. */
#define CCL_PARAM_VARIANT "(ssuut)"
#define CCL_SIGNATURES_VARIANT "a{sa" CCL_PARAM_VARIANT "}"

/* The CCLResolvedType of each parameter of each kernel, in the order of those. It is stable too. */
#define CCL_RESOLVED_VARIANT "aa(st)"

/* What the name of a typedef, enum, struct or union stands for. At most one member is set. */
typedef struct
{
  const char *name; /* a built-in type, such as "float4" or "sampler_t"; or NULL */
  size_t size;      /* of any other type; or 0 */
} CCLResolvedType;

/* A parameter as clGetKernelArgInfo() reports it, and its type's meaning. What is unknown is empty or 0. */
typedef struct
{
  const char *name, *type_name; /* valid UTF-8 */
  cl_kernel_arg_address_qualifier address;
  cl_kernel_arg_access_qualifier access;
  cl_kernel_arg_type_qualifier qualifiers;
  CCLResolvedType resolved; /* for a pointer, the type that it leads to */
} CCLArgInfo;

typedef enum
{
  CCL_PARAM_UNKNOWN, /* the driver has no argument information */
  CCL_PARAM_NUMBER,
  CCL_PARAM_VECTOR,
  CCL_PARAM_OPAQUE, /* a struct or union, or a name that is not resolved; passed by value */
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

/* What a pointer leads to. */
typedef struct
{
  size_t size;        /* 0 if the type is not known */
  gboolean is_struct; /* or anything else that is no number or vector */
  CCLScalar scalar;
  gboolean signless;
} CCLPointee;

/* A parameter, with what a launch needs to check an argument against it. */
typedef struct
{
  CCLParamKind kind;
  CCLScalar scalar; /* of a number or vector */
  size_t size;      /* of a number, vector or struct; otherwise, or if not known, 0 */
  gint64 min;       /* of an integer */
  guint64 max;
  gboolean signless;             /* SPIR-V does not say whether an integer has a sign */
  char *type;                    /* with its address space, such as "global float*" */
  CCLPointee pointee;            /* of a buffer */
  cl_mem_object_type image_type; /* of an image; 0 if its name does not tell */
  CCLArgInfo reported;
} CCLParam;

/* The parameters of one kernel. It never changes, so threads and kernels can share it. */
typedef struct
{
  guint n_params;
  CCLParam params[];
} CCLSignature;

/* Copies @params. With @from_spirv, "i32" and the like are integers; otherwise they can only be a
 * user's typedefs. */
CCLSignature *ccl_signature_new (const CCLArgInfo *params, guint n_params, gboolean from_spirv);
CCLSignature *ccl_signature_ref (const CCLSignature *self);
void ccl_signature_unref (CCLSignature *self);

const char *ccl_scalar_get_name (CCLScalar scalar);

/* "image2d" and the like; NULL for what is not an image. */
const char *ccl_image_type_get_name (cl_mem_object_type type);

/* The name that only a compiler can explain in the type of @param, such as "real_t" for a real_t* or
 * "struct Point"; NULL if there is none. */
char *ccl_param_dup_user_type (const CCLParam *param);

/* "global float* x" or "real_t (float) a", for a message. */
char *ccl_param_describe (const CCLParam *param);

/* The signatures of a program's kernels, in the order added. It must not change once it is shared.
 * A look-up takes logarithmic time, whatever the names are. */
typedef struct CCLSignatureTable CCLSignatureTable;

/* @from_spirv is what ccl_signature_new() was given for the signatures that it will hold. */
CCLSignatureTable *ccl_signature_table_new (gboolean from_spirv);
CCLSignatureTable *ccl_signature_table_ref (CCLSignatureTable *self);
void ccl_signature_table_unref (CCLSignatureTable *self);

/* Copies @kernel, which is valid UTF-8, and adds a reference to @signature. */
void ccl_signature_table_add (CCLSignatureTable *self, const char *kernel,
                              const CCLSignature *signature);

gboolean ccl_signature_table_is_from_spirv (const CCLSignatureTable *self);
guint ccl_signature_table_get_size (const CCLSignatureTable *self);
const char *ccl_signature_table_get_kernel (const CCLSignatureTable *self, guint index);

/* The first signature added for @kernel, valid as long as @self; or NULL. */
const CCLSignature *ccl_signature_table_lookup (const CCLSignatureTable *self, const char *kernel);

/* Convert to a floating CCL_SIGNATURES_VARIANT and a floating CCL_RESOLVED_VARIANT, and back. The
 * second is NULL if no type is resolved. */
GVariant *ccl_signature_table_pack (const CCLSignatureTable *self);
GVariant *ccl_signature_table_pack_resolved (const CCLSignatureTable *self);
CCLSignatureTable *ccl_signature_table_unpack (GVariant *packed, GVariant *resolved,
                                               gboolean from_spirv);

/* A floating a{sas} that has, for each kernel, its parameters as OpenCL C would declare them. */
GVariant *ccl_signature_table_declare (const CCLSignatureTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSignature, ccl_signature_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLSignatureTable, ccl_signature_table_unref)
