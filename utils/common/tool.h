/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the command-line tools share. */

#pragma once

#include <coracle.h>
#include <glib/gi18n.h>
#include <json-glib/json-glib.h>

#include "core/ccl-file-private.h"

/* Call it first. It takes the user's locale, but for numbers. If anything written to stdout is
 * lost, the tool says so at exit and ends with @write_failure, however it leaves. */
void tool_init (const char *name, int write_failure);

/* Answers --version. */
void tool_print_version (gboolean json);

/* Adds @text, with U+FFFD for each byte that is not UTF-8; NULL adds null. */
void tool_json_add_string (JsonBuilder *builder, const char *text);

/* Add a member to the open object. */
void tool_json_set_string (JsonBuilder *builder, const char *name, const char *text);
void tool_json_set_int (JsonBuilder *builder, const char *name, gint64 value);
void tool_json_set_boolean (JsonBuilder *builder, const char *name, gboolean value);

/* Print the finished document on stdout, as UTF-8 in any locale. */
void tool_json_print (JsonBuilder *builder);
void tool_json_print_node (JsonNode *root);
