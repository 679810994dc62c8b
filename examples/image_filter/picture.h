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
