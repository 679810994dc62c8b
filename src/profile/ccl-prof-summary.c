/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The summary. Scripts read it, so neither its words nor its numbers follow the locale. */

#include "profile/ccl-results-private.h"

#include <string.h>

#define RULE "   ------------------------------------------------------------------\n"

/* Formats a number into a temporary buffer, which lasts to the end of the enclosing braces. */
#define NUMBER(format, value)                                                                      \
  g_ascii_formatd ((char[G_ASCII_DTOSTR_BUF_SIZE]){ 0 }, G_ASCII_DTOSTR_BUF_SIZE, format, value)
#define SECONDS(format, nanoseconds) NUMBER (format, (double) (nanoseconds) / 1e9)

/* Appends a table cell of @width bytes. A longer name is cut, but never inside a UTF-8
 * character. */
static void
append_name (GString *text, const char *name, int width)
{
  int length = (int) MIN (strlen (name), (gsize) width);

  if (g_utf8_validate (name, -1, NULL))
    while ((name[length] & 0xc0) == 0x80)
      length--;
  g_string_append_printf (text, " %-*.*s |", width, length, name);
}

static void
append_aggs (GString *text, CCLResults *results, int sort)
{
  g_autoptr (GPtrArray) aggs = ccl_results_list (results, CCL_RESULT_AGG, sort);

  g_string_append (text, " Aggregate times by event  :\n" RULE);
  g_string_append (text, "   | Event name                     | Rel. time (%) | Abs. time (s) |\n");
  g_string_append (text, RULE);
  for (guint i = 0; i < aggs->len; i++)
    {
      const CCLProfAgg *agg = aggs->pdata[i];

      g_string_append (text, "   |");
      append_name (text, agg->event_name, 30);
      g_string_append_printf (text, " %13s | %13s |\n", NUMBER ("%.4f", agg->relative_time * 100),
                              SECONDS ("%.4e", agg->absolute_time));
    }
  g_string_append (text, RULE);

  if (results->duration > 0)
    g_string_append_printf (
        text,
        "                                    |         Total | %13s |\n"
        "                                    ---------------------------------\n",
        SECONDS ("%.4e", results->duration));
}

static void
append_overlaps (GString *text, CCLResults *results, int sort)
{
  g_autoptr (GPtrArray) overlaps = ccl_results_list (results, CCL_RESULT_OVERLAP, sort);

  if (overlaps->len == 0)
    {
      g_string_append (text, " Event overlaps            : None\n");
      return;
    }

  g_string_append (text, " Event overlaps            :\n" RULE);
  g_string_append (text, "   | Event 1                | Event2                 | Overlap (s)  |\n");
  g_string_append (text, RULE);
  for (guint i = 0; i < overlaps->len; i++)
    {
      const CCLProfOverlap *overlap = overlaps->pdata[i];

      g_string_append (text, "   |");
      append_name (text, overlap->event1_name, 22);
      append_name (text, overlap->event2_name, 22);
      g_string_append_printf (text, " %12s |\n", SECONDS ("%.4e", overlap->duration));
    }
  g_string_append (text, RULE);

  g_string_append_printf (text,
                          "                            |                  Total | %12s |\n"
                          "                            -----------------------------------------\n"
                          " Tot. of all events (eff.) : %ss\n",
                          SECONDS ("%.4e", results->duration - results->eff_duration),
                          SECONDS ("%e", results->eff_duration));
}

char *
ccl_results_summarize (CCLResults *self, int agg_sort, int overlap_sort, double elapsed)
{
  GString *text = g_string_new ("\n");

  append_aggs (text, self, agg_sort);
  append_overlaps (text, self, overlap_sort);
  if (self->n_unfinished > 0)
    g_string_append_printf (text, " Unfinished events         : %u (not counted)\n",
                            self->n_unfinished);
  if (elapsed >= 0)
    {
      double share = elapsed > 0 ? (double) self->eff_duration / 1e9 / elapsed * 100 : 0;

      g_string_append_printf (text,
                              " Total elapsed time        : %ss\n"
                              " Time spent in device      : %s%%\n"
                              " Time spent in host        : %s%%\n",
                              NUMBER ("%e", elapsed), NUMBER ("%.2f", share),
                              NUMBER ("%.2f", 100 - share));
    }
  g_string_append_c (text, '\n');
  return g_string_free (text, FALSE);
}
