/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* LLVM's bitstream container: nested blocks of records, which abbreviations compress. */

#pragma once

#include "binary/ccl-parser-private.h"

/* Operands past this number are checked, but not stored. */
#define CCL_RECORD_MAX_OPERANDS 4096

typedef struct
{
  guint block; /* the id of the block that holds it */
  guint depth; /* 1 if that block is outermost */
  guint64 code;
  guint64 n_operands;
  guint64 operands[CCL_RECORD_MAX_OPERANDS];
  CCLByteView blob;
} CCLRecord;

typedef gboolean (*CCLRecordFunc) (const CCLRecord *record, gpointer user_data);

/* Checks all of @stream, which follows the magic number, and calls @func for each record. */
gboolean ccl_bitstream_walk (CCLParser *parser, CCLByteView stream, CCLRecordFunc func,
                             gpointer user_data);
