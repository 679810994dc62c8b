/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A listing is generated source that remembers which of its lines stand for something of the
 * user's, so that a compiler's error can be shown there. */

#pragma once

#include <coracle/ccl-program.h>

typedef struct
{
  GString *source;
  GArray *spans;
} CCLListing;

/* One of the user's texts, and a translated phrase that names it, such as "the condition". */
typedef struct
{
  const char *label, *text;
} CCLUserText;

void ccl_listing_init (CCLListing *self);
void ccl_listing_clear (CCLListing *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CCLListing, ccl_listing_clear)

/* Each of these adds whole lines. */

/* The part of @user from @start to @end. */
void ccl_listing_quote (CCLListing *self, CCLUserText user, const char *start, const char *end);

/* A line in which an error is one of @user, at @place. */
void ccl_listing_add_for (CCLListing *self, CCLUserText user, const char *place, const char *line);

/* A line in which an error means @message, which it takes. */
void ccl_listing_add_check (CCLListing *self, char *message, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

CCLProgram *ccl_listing_build (const CCLListing *self, CCLContext *ctx, GError **err);

/* Adds to @err the line of @user that has @place, and a mark under it. */
void ccl_error_show_place (GError **err, CCLUserText user, const char *place);

/* Sets @err as for a compiler's error. */
void ccl_user_text_refuse (CCLUserText user, const char *place, const char *problem, GError **err);
