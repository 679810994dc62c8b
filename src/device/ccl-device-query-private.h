/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading a driver's answer, which may be of any size and need not be aligned. */

#pragma once

#include <coracle/ccl-device-query.h>

#include "core/ccl-opencl-private.h"

/* The name of a constant or a flag. A table of them ends in a NULL name. */
typedef struct
{
  cl_ulong value;
  const char *name;
} CCLNamedValue;

extern const CCLNamedValue ccl_constants_affinities[], ccl_constants_affinities_ext[],
    ccl_constants_cache_type[], ccl_constants_execution[], ccl_constants_fp_config[],
    ccl_constants_local_type[], ccl_constants_queue[], ccl_constants_schemes[], ccl_constants_svm[];

/* The last rows of ccl_constants_schemes: those that cl_ext_device_fission defines. */
#define ccl_constants_schemes_ext (ccl_constants_schemes + 3)

/* NULL if @value has no name. */
const char *ccl_constants_find (const CCLNamedValue *constants, cl_ulong value);

/* How many whole elements of @width bytes there are in @info. */
static inline size_t
ccl_record_count (const CCLWrapperInfo *info, size_t width)
{
  return info != NULL && info->value != NULL ? info->size / width : 0;
}

/* Reads the unsigned element at @index, of @width bytes (at most 8). If @info is too short, the
 * missing high bytes are 0. */
cl_ulong ccl_record_read (const CCLWrapperInfo *info, size_t width, size_t index);

/* "512 bytes" or "1.5 KiB (1536 bytes)", in any locale. */
void ccl_append_byte_size (GString *text, cl_ulong bytes);

typedef enum
{
  CCL_NUMBER_DECIMAL,
  CCL_NUMBER_HEX,
  CCL_NUMBER_BYTES,
} CCLNumberStyle;

/* How to turn the bytes of an answer into a GVariant, and how to show its numbers. */
typedef struct CCLAnswerType CCLAnswerType;
struct CCLAnswerType
{
  /* Gives a floating reference. */
  GVariant *(*decode) (const CCLAnswerType *type, const CCLWrapperInfo *info);
  size_t width; /* of an element; 0 if the answer is one value, and so cannot be empty */
  const CCLNamedValue *constants;
  CCLNumberStyle style;
};

typedef struct
{
  const char *name;
  CCLInfo kind;
  cl_uint param;
  const CCLAnswerType *type;
  const char *units, *needs, *description;
} CCLQuerySpec;

/* Every platform and device query, then a row of zeros. */
extern const CCLQuerySpec ccl_query_specs[];
