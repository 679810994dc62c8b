/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Where the picture comes from and goes to. */

#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

/* Reads a file and turns it upright. Grey and indexed pictures become RGB or RGBA. */
GdkPixbuf *picture_load (const char *path, GError **err);

/* A boat on the water. */
GdkPixbuf *picture_draw (void);

/* Writes a PNG, with the colour profile of @original. */
gboolean picture_save (GdkPixbuf *picture, GdkPixbuf *original, const char *path, GError **err);

/* The pixels as rows of red, green, blue and alpha bytes, with no gaps. Free them with g_free(). */
guchar *picture_to_rgba (GdkPixbuf *picture);

/* A picture of such pixels, with the size and the channels of @like. */
GdkPixbuf *picture_from_rgba (const guchar *rgba, GdkPixbuf *like);
