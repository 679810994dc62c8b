/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-types.h>

/* The options that say where headers are. Those for folders are in the order of the search. */
typedef enum
{
  CCL_OPTION_IQUOTE,
  CCL_OPTION_I,
  CCL_OPTION_ISYSTEM,
  CCL_OPTION_IDIRAFTER,
  CCL_OPTION_INCLUDE,
  CCL_N_HEADER_OPTIONS
} CCLHeaderOption;

/* Build options, with those that concern headers taken apart. */
typedef struct
{
  GPtrArray *values[CCL_N_HEADER_OPTIONS];
  GString *rest;      /* all other options, as they were written */
  GString *for_clang; /* the header options that OpenCL does not define, as they were written */
  GString *unforced;  /* all options but -include, as they were written */
  GPtrArray *macros;  /* the values of -D and -U, which are in @rest too */
  gboolean reads_other_files; /* something in @rest has the compiler read a file */
  gboolean sets_standard;     /* @rest has a -cl-std option */
} CCLHeaderOptions;

/* @options may be NULL. */
CCLHeaderOptions *ccl_header_options_parse (const char *options);
void ccl_header_options_free (CCLHeaderOptions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLHeaderOptions, ccl_header_options_free)

/* Whether a driver that gets these options may read files that -I alone would not lead it to. */
static inline gboolean
ccl_header_options_add_files (const CCLHeaderOptions *self)
{
  return self->for_clang->len > 0 || self->reads_other_files;
}

/* Appends @more, which may be NULL, with a space before it if need be. */
void ccl_options_append (GString *options, const char *more);

/* The user's @options without those for headers, and with -cl-kernel-arg-info if OpenCL @version has that. */
GString *ccl_options_for_driver (const char *options, cl_uint version);

/* Whether @text is safe to write into OpenCL C or an option as a name. */
gboolean ccl_is_identifier (const char *text);
