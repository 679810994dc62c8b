/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Parsing binaries, which here means a driver's own format, SPIR-V or a bundle. Nothing here calls
 * OpenCL. The bytes may have any alignment, and time and memory are linear in their number. */

#pragma once

#include "binary/ccl-bundle-private.h"

#define CCL_BINARY_MAX_SYMBOLS (1u << 20)    /* kernels, parameters and variables together */
#define CCL_BINARY_MAX_NAME_BYTES (1u << 26) /* all their names together */

typedef enum
{
  CCL_BINARY_UNKNOWN, /* no format below, and not text: it has a NUL before its end */
  CCL_BINARY_TEXT,    /* no format below: OpenCL C, other text, or empty */
  CCL_BINARY_POCL,
  CCL_BINARY_INTEL, /* of Intel's CPU runtime */
  CCL_BINARY_AMDGPU,
  CCL_BINARY_ZEBIN, /* of Intel's GPUs */
  CCL_BINARY_ELF,   /* any other ELF file, such as a cubin */
  CCL_BINARY_BITCODE,
  CCL_BINARY_RUSTICL,
  CCL_BINARY_SPIRV,
  CCL_BINARY_PTX,
  CCL_BINARY_BUNDLE,
} CCLBinaryKind;

/* A program-scope variable that the binary defines. */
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
  guint32 size; /* of its value, which is 1 for a boolean */
  guint32 word; /* the index in the module of its instruction's first word */
} CCLSpecConstant;

/* What a binary says about itself. A field that is unknown, or does not apply to its kind, is 0 or
 * NULL. Strings are valid UTF-8. */
typedef struct
{
  CCLBinaryKind kind;
  cl_program_binary_type type;
  const char *vendor; /* whose devices it is for, if the format is for one maker's alone */
  char *target;       /* what it was made for, to show to users */

  /* The format's version: a plain number, except that SPIR-V 1.2 and PTX 1.2 are 120. */
  guint version;
  guint address_bits;

  guint64 device_id;           /* PoCL */
  guint64 server_device_id;    /* PoCL-Remote, with PoCL on the server */
  char *device_name;           /* Rusticl */
  guint machine;               /* ELF */
  guint level;                 /* Intel: the instruction set. PTX: 90 for sm_90 */
  char level_suffix;           /* PTX: 'a' for sm_90a */
  gboolean has_global_storage; /* SPIR-V: it defines a variable in that address space */
  gboolean big_endian;         /* SPIR-V */

  /* SPIR-V: a function takes or returns an event, a queue, a pipe, a reservation, a sampled image or
   * a type of an extension, or a pointer to one. */
  gboolean passes_special_types;

  /* From LLVM bitcode, which may be embedded in another format. */
  char *triple, *producer;
  guint llvm_major;

  /* For each of these, NULL means unknown, and empty means none. */
  GPtrArray *kernels;            /* of names */
  GArray *variables;             /* of CCLBinaryVariable */
  gboolean variables_partial;    /* there are more, but the driver dropped their names */
  CCLSignatureTable *signatures; /* SPIR-V, Rusticl and bundles */
  GArray *spec_constants;        /* of CCLSpecConstant; SPIR-V */

  /* A bundle's contents. The symbols above are those of its first entry, or else of its SPIR-V. */
  CCLBundle *bundle;
} CCLBinaryInfo;

/* Makes @value, of @constant->size bytes in the machine's order, the default of @constant in the
 * SPIR-V @module, which is in that order too. */
void ccl_spirv_set_default (guint32 *module, const CCLSpecConstant *constant, const void *value);

/* Looks only at the first bytes, so it also recognises a damaged binary. */
CCLBinaryKind ccl_binary_detect (const void *data, gsize size);

/* Fails with CCL_ERROR_INVALID_DATA if the binary is empty, too large or damaged. For text and
 * unknown formats, only the kind is set. The result keeps no pointer into @data.
 *
 * In the signatures of a SPIR-V module that does not name its parameters' types, integers have no
 * sign and are called "i8", "i16", "i32" and "i64", their vectors "i32x4", and pointers "i32*". */
CCLBinaryInfo *ccl_binary_parse (const void *data, gsize size, GError **err);
void ccl_binary_info_free (CCLBinaryInfo *self);

/* A word for scripts, such as "spirv"; and a translated phrase, such as "a SPIR-V module". */
const char *ccl_binary_kind_get_nick (CCLBinaryKind kind);
const char *ccl_binary_kind_describe (CCLBinaryKind kind);

/* The id that PoCL gives the device whose CL_DEVICE_VERSION has @text after "HSTR: ". */
guint64 ccl_pocl_device_id (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLBinaryInfo, ccl_binary_info_free)
