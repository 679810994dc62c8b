/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Program images: bytes in, facts out. Nothing here calls OpenCL. The bytes may have any alignment,
 * and time and memory are linear in their number. */

#pragma once

#include "binary/ccl-bundle-private.h"

#define CCL_BINARY_MAX_SYMBOLS (1u << 20)    /* kernels, parameters and variables together */
#define CCL_BINARY_MAX_NAME_BYTES (1u << 26) /* all their names together */

typedef enum
{
  CCL_BINARY_UNKNOWN, /* none of the below, nor text: it has a NUL before its end */
  CCL_BINARY_TEXT,    /* none of the below; OpenCL C is this, and so are no bytes at all */
  CCL_BINARY_POCL,
  CCL_BINARY_INTEL, /* of Intel's CPU runtime */
  CCL_BINARY_ELF,   /* any other ELF file, such as a cubin */
  CCL_BINARY_BITCODE,
  CCL_BINARY_RUSTICL,
  CCL_BINARY_SPIRV,
  CCL_BINARY_PTX,
  CCL_BINARY_BUNDLE,
} CCLBinaryKind;

/* A program-scope variable that the image defines. */
typedef struct
{
  char *name;
  guint64 size; /* 0 if it is not known */
  gboolean is_constant;
  gboolean is_static; /* FALSE also where the format does not tell */
} CCLBinaryVariable;

typedef struct
{
  guint32 id;
  guint32 size; /* as clSetProgramSpecializationConstant() wants it */
} CCLSpecConstant;

/* What is not known, or does not apply to the kind, is 0 or NULL. Texts are valid UTF-8. */
typedef struct
{
  CCLBinaryKind kind;
  cl_program_binary_type type;
  char *target; /* for people */

  /* Of the format. PoCL, Intel, Rusticl and bundles count up; SPIR-V 1.2 and PTX 1.2 are 120. */
  guint version;
  guint address_bits;

  guint64 device_id;        /* PoCL */
  guint64 server_device_id; /* PoCL-Remote, with PoCL on the server */
  guint machine;            /* ELF */
  guint level;              /* Intel: the instruction set. PTX: 90 for sm_90 */
  char level_suffix;        /* PTX: 'a' for sm_90a */
  gboolean big_endian;      /* SPIR-V */

  /* Of bitcode, bare or embedded. */
  char *triple, *producer;
  guint llvm_major;

  /* Each is NULL where the image does not tell, which differs from empty. */
  GPtrArray *kernels;            /* of names */
  GArray *variables;             /* of CCLBinaryVariable */
  gboolean variables_partial;    /* it has more, whose names are gone */
  CCLSignatureTable *signatures; /* SPIR-V, Rusticl and bundles */
  GArray *spec_constants;        /* of CCLSpecConstant; SPIR-V */

  /* A bundle's contents. The symbols above are those of its first entry, or else of its SPIR-V. */
  CCLBundle *bundle;
} CCLBinaryFacts;

/* Tells the kind from the first bytes, so a damaged image keeps its kind. */
CCLBinaryKind ccl_binary_detect (const void *data, gsize size);

/* Fails with CCL_ERROR_INVALID_DATA if the image is empty, too large or not whole. For text and
 * unknown bytes the facts hold only the kind. They keep no pointer into @data.
 *
 * In the signatures of a SPIR-V module that does not name its parameters' types, integers have no
 * sign and are called "i8", "i16", "i32" and "i64", their vectors "i32x4", and pointers "i32*". */
CCLBinaryFacts *ccl_binary_parse (const void *data, gsize size, GError **err);
void ccl_binary_facts_free (CCLBinaryFacts *self);

/* A word for scripts, such as "spirv"; and a translated phrase, such as "a SPIR-V module". */
const char *ccl_binary_kind_get_nick (CCLBinaryKind kind);
const char *ccl_binary_kind_describe (CCLBinaryKind kind);

/* The id that PoCL gives the device whose CL_DEVICE_VERSION has @text after "HSTR: ". */
guint64 ccl_pocl_device_id (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLBinaryFacts, ccl_binary_facts_free)
