/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Draws a timeline. Lengths are pixels; the tool's numeric locale is always "C". */

#include "bars.h"

#include <math.h>

#define PLOT_WIDTH 760
#define MARGIN 16
#define LEVEL_HEIGHT 30
#define LEVEL_PADDING 4
#define AXIS_HEIGHT 40
#define LINE_HEIGHT 18
#define GLYPH_WIDTH 7 /* an average: the viewer chooses the font */
#define TIME_WIDTH 70

#define MAX_LEGEND 24
#define MAX_LABEL_CHARS 28
#define MAX_TOOLTIP_CHARS 300

#define GREY "#9a9a9a"

typedef struct
{
  GString *svg;
  const Timeline *timeline;
  int left, top, bottom; /* of the plot */
} Canvas;

/* XML cannot hold most control characters, even escaped. */
static void
append_text (GString *svg, const char *text, int max_chars)
{
  g_autoptr (GString) clean = g_string_new (NULL);

  for (int n = 1; *text != '\0'; n++)
    {
      gunichar c = g_utf8_get_char (text);

      text = g_utf8_next_char (text);
      if (n == max_chars && *text != '\0')
        {
          g_string_append (clean, "…");
          break;
        }
      g_string_append_unichar (clean,
                               (c < ' ' && c != '\t') || c == 0xfffe || c == 0xffff ? 0xfffd : c);
    }

  g_autofree char *escaped = g_markup_escape_text (clean->str, -1);
  g_string_append (svg, escaped);
}

static void
draw_text (Canvas *canvas, double x, double y, const char *attributes, const char *text,
           int max_chars)
{
  g_string_append_printf (canvas->svg, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
  append_text (canvas->svg, text, max_chars);
  g_string_append (canvas->svg, "</text>\n");
}

/* Text that is cut to fit has a tooltip with the whole. */
static void
draw_label (Canvas *canvas, double x, double y, const char *attributes, const char *text)
{
  gboolean cut = g_utf8_strlen (text, -1) > MAX_LABEL_CHARS;

  if (cut)
    {
      g_string_append (canvas->svg, "<g><title>");
      append_text (canvas->svg, text, MAX_TOOLTIP_CHARS);
      g_string_append (canvas->svg, "</title>");
    }
  draw_text (canvas, x, y, attributes, text, MAX_LABEL_CHARS);
  if (cut)
    g_string_append (canvas->svg, "</g>\n");
}

static int
measure_label (const char *text)
{
  return (int) MIN (g_utf8_strlen (text, -1), MAX_LABEL_CHARS) * GLYPH_WIDTH;
}

/* Starts a <rect> in the colour of @name, for the caller to close. The first names get chosen
 * colours, and later ones get hues that are a golden angle apart. */
static void
open_rect (Canvas *canvas, double x, double y, double width, double height, const Name *name)
{
  static const char *const colours[] = { "#2f6fb5", "#e8890c", "#2e9b62", "#cf4446",
                                         "#8461c2", "#2bb0c4", "#d170b0", "#a9a329" };
  GString *svg = canvas->svg;

  g_string_append_printf (svg, "<rect x=\"%.2f\" y=\"%.1f\" width=\"%.2f\" height=\"%.1f\" fill=\"",
                          x, y, width, height);
  if (name == NULL || name->rank < G_N_ELEMENTS (colours))
    g_string_append (svg, name != NULL ? colours[name->rank] : GREY);
  else
    {
      g_string_append_c (svg, '#');
      for (int i = 0; i < 3; i++)
        g_string_append_printf (svg, "%02x",
                                (guint) (100 + name->rank % 3 * 35
                                         + 80 * cos (name->rank * 2.39996 + i * 2 * G_PI / 3)));
    }
  g_string_append_c (svg, '"');
}

static double
get_x (const Canvas *canvas, gint64 time)
{
  gint64 from = canvas->timeline->from, to = canvas->timeline->to;

  return canvas->left
         + (double) (CLAMP (time, from, to) - from) / (double) (to - from) * PLOT_WIDTH;
}

static void
draw_rows (Canvas *canvas, const GArray *first_levels)
{
  const GPtrArray *rows = canvas->timeline->rows;

  for (guint i = 0; i < rows->len; i++)
    {
      int top = canvas->top + (int) g_array_index (first_levels, guint, i) * LEVEL_HEIGHT;
      int bottom = canvas->top + (int) g_array_index (first_levels, guint, i + 1) * LEVEL_HEIGHT;

      g_string_append_printf (canvas->svg, "<path d=\"M%d %dh%dV%dH%dz\" fill=\"#f1f3f5\"/>\n",
                              canvas->left, top + 1, PLOT_WIDTH, bottom - 1, canvas->left);
      draw_label (canvas, canvas->left - 8, (top + bottom) / 2.0 + 4, " text-anchor=\"end\"",
                  ((const Row *) rows->pdata[i])->label);
    }
  if (rows->len == 0)
    draw_text (canvas, canvas->left + PLOT_WIDTH / 2.0, canvas->bottom - 10,
               " text-anchor=\"middle\"", "No events", 0);
}

/* Ticks are 1, 2 or 5 times a power of ten apart. */
static void
draw_axis (Canvas *canvas)
{
  gint64 from = canvas->timeline->from, to = canvas->timeline->to, step = 1;
  const Unit *unit = choose_unit ((double) to);

  for (int i = 0; (to - from) / step > 9; i++)
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;

  int decimals = (int) MAX (0, ceil (log10 (unit->size / (double) step) - 0.01));

  for (gint64 i = from / step + (from % step != 0); i <= to / step; i++)
    {
      g_autofree char *label = g_strdup_printf ("%.*f", decimals, (double) (i * step) / unit->size);
      double x = get_x (canvas, i * step);

      g_string_append_printf (canvas->svg, "<path d=\"M%.1f %dV%d\" stroke=\"#ced4da\"/>\n", x,
                              canvas->top, canvas->bottom + 4);
      draw_text (canvas, x, canvas->bottom + 17, " text-anchor=\"middle\"", label, 0);
    }

  g_autofree char *title = g_strdup_printf ("Time (%s)", unit->symbol);
  draw_text (canvas, canvas->left + PLOT_WIDTH / 2.0, canvas->bottom + AXIS_HEIGHT - 4,
             " text-anchor=\"middle\"", title, 0);
}

static void
append_tooltip (GString *svg, const Bar *bar)
{
  const Unit *unit = choose_unit ((double) bar->start);
  g_autofree char *duration = format_duration (bar->time);
  g_autofree char *start = g_strdup_printf ("%.*f %s", (int) lround (log10 (unit->size)),
                                            (double) bar->start / unit->size, unit->symbol);
  g_autofree char *details = bar->count == 1 ? g_strdup_printf ("%s, from %s", duration, start)
                                             : g_strdup_printf ("%u events, %s in all, from %s",
                                                                bar->count, duration, start);

  g_string_append (svg, "<title>");
  append_text (svg, bar->name != NULL ? bar->name->text : "Several names", MAX_TOOLTIP_CHARS);
  g_string_append_c (svg, '\n');
  append_text (svg, details, 0);
  if (bar->bytes > 0)
    {
      g_autofree char *size = g_format_size_full ((guint64) MIN (bar->bytes, (double) MAX_TIME),
                                                  G_FORMAT_SIZE_IEC_UNITS);

      g_string_append_c (svg, '\n');
      append_text (svg, size, 0);
    }
  g_string_append (svg, "</title>");
}

static void
draw_bar (Canvas *canvas, const Bar *bar)
{
  double x = get_x (canvas, bar->start), width = get_x (canvas, bar->end) - x;
  double y = canvas->top + bar->level * LEVEL_HEIGHT + LEVEL_PADDING,
         height = LEVEL_HEIGHT - 2 * LEVEL_PADDING;

  /* Leave a gap after a wide bar, and make a narrow one large enough to point at. */
  open_rect (canvas, x, y + bar->top * height, width > 6 ? width - 0.5 : MAX (width, 1),
             MAX (bar->height * height, 0.5), bar->name);
  g_string_append_c (canvas->svg, '>');
  append_tooltip (canvas->svg, bar);
  g_string_append (canvas->svg, "</rect>\n");
}

static void
draw_legend (Canvas *canvas, int left, int right)
{
  const GPtrArray *names = canvas->timeline->names;
  int y = canvas->top + 12;

  for (guint i = 0; i < MIN (names->len, MAX_LEGEND); i++, y += LINE_HEIGHT)
    {
      const Name *name = names->pdata[i];
      g_autofree char *duration = format_duration (name->time);

      open_rect (canvas, left, y - 10, 12, 12, name);
      g_string_append (canvas->svg, "/>\n");
      draw_label (canvas, left + LINE_HEIGHT, y, "", name->text);
      draw_text (canvas, right, y, " text-anchor=\"end\" fill=\"#666\"", duration, 0);
    }

  if (names->len > MAX_LEGEND)
    {
      g_autofree char *rest = g_strdup_printf ("Other names: %u", names->len - MAX_LEGEND);

      draw_text (canvas, left, y, " fill=\"#666\"", rest, 0);
    }
}

GString *
timeline_draw (Timeline *self, const char *title)
{
  g_auto (Bars) bars;
  int row_width = 0, name_width = 0;

  bars_init (&bars, self, PLOT_WIDTH);
  for (guint i = 0; i < self->rows->len; i++)
    row_width = MAX (row_width, measure_label (((Row *) self->rows->pdata[i])->label));
  for (guint i = 0; i < MIN (self->names->len, MAX_LEGEND); i++)
    name_width = MAX (name_width, measure_label (((Name *) self->names->pdata[i])->text));

  Canvas canvas = { g_string_new (NULL), self, .left = 2 * MARGIN + row_width,
                    .top = MARGIN + (title != NULL ? LEVEL_HEIGHT : 0) };
  int n_levels = (int) g_array_index (bars.first_levels, guint, self->rows->len);
  int legend_left = canvas.left + PLOT_WIDTH + 2 * MARGIN;
  int legend_right = legend_left + LINE_HEIGHT + name_width * 9 / 8 + TIME_WIDTH;
  int legend_bottom = canvas.top + (int) MIN (self->names->len, MAX_LEGEND + 1) * LINE_HEIGHT;

  canvas.bottom = canvas.top + MAX (n_levels, 1) * LEVEL_HEIGHT;

  int width = legend_right + MARGIN;
  int height = MAX (canvas.bottom + AXIS_HEIGHT, legend_bottom) + MARGIN;

  g_string_append_printf (canvas.svg,
                          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\""
                          " viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n"
                          "<path d=\"M0 0H%dV%dH0z\" fill=\"#fff\"/>\n",
                          width, height, width, height, width, height);
  if (title != NULL)
    draw_text (&canvas, canvas.left, MARGIN + 14, " font-size=\"15\" font-weight=\"bold\"", title,
               0);
  draw_rows (&canvas, bars.first_levels);
  draw_axis (&canvas);

  g_string_append (canvas.svg, "<g id=\"bars\">\n");
  for (guint i = 0; i < bars.bars->len; i++)
    draw_bar (&canvas, &g_array_index (bars.bars, Bar, i));
  g_string_append (canvas.svg, "</g>\n<g id=\"legend\">\n");
  draw_legend (&canvas, legend_left, legend_right);
  g_string_append (canvas.svg, "</g>\n</svg>\n");
  return canvas.svg;
}
