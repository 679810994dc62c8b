/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Reading a driver's answer, which may be of any size and need not be aligned. */

#pragma once

#include <coracle/ccl-device-query.h>

/* The name of a constant or a flag. A table of them ends in a NULL name. */
typedef struct
{
  cl_ulong value;
  const char *name;
} CCLWord;

extern const CCLWord ccl_words_affinities[], ccl_words_affinities_ext[], ccl_words_cache_type[],
    ccl_words_execution[], ccl_words_fp_config[], ccl_words_local_type[], ccl_words_queue[],
    ccl_words_schemes[], ccl_words_svm[];

/* The end of ccl_words_schemes, which cl_ext_device_fission defines. */
#define ccl_words_schemes_ext (ccl_words_schemes + 3)

/* NULL if @value has no name. */
const char *ccl_words_find (const CCLWord *words, cl_ulong value);

/* How many whole elements of @width bytes @info holds. */
static inline size_t
ccl_record_count (const CCLWrapperInfo *info, size_t width)
{
  return info != NULL && info->value != NULL ? info->size / width : 0;
}

/* An unsigned element of at most 8 bytes. Bytes that @info lacks count as leading zeros. */
cl_ulong ccl_record_read (const CCLWrapperInfo *info, size_t width, size_t index);

/* "512 bytes" or "1.5 KiB (1536 bytes)", in any locale. */
void ccl_append_byte_size (GString *text, cl_ulong bytes);

typedef enum
{
  CCL_NUMBER_DECIMAL,
  CCL_NUMBER_HEX,
  CCL_NUMBER_BYTES,
} CCLNumberStyle;

/* What an answer means. */
typedef struct CCLAnswerType CCLAnswerType;
struct CCLAnswerType
{
  /* Gives a floating reference. */
  GVariant *(*decode) (const CCLAnswerType *type, const CCLWrapperInfo *info);
  size_t width; /* of an element; 0 if the answer is one value, and so cannot be empty */
  const CCLWord *words;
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
