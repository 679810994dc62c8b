/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-debug-private.h"

guint ccl_debug_may_have = G_MAXUINT;

static const GDebugKey keys[] = {
  { "sync", CCL_DEBUG_SYNC },
  { "bounds", CCL_DEBUG_BOUNDS },
  { "poison", CCL_DEBUG_POISON },
  { "fatal-errors", CCL_DEBUG_FATAL_ERRORS },
};

static gpointer
parse (gpointer data G_GNUC_UNUSED)
{
  const char *text = g_getenv ("CCL_DEBUG");
  guint flags = g_parse_debug_string (text, keys, G_N_ELEMENTS (keys));
  g_auto (GStrv) words = g_strsplit_set (text != NULL ? text : "", ":;, \t", -1);
  gboolean has_all = FALSE;

  /* GLib passes over a word that it does not know, and a typing error would check nothing. */
  for (char **word = words; *word != NULL; word++)
    if (g_ascii_strcasecmp (*word, "all") == 0)
      has_all = TRUE;
    else if (**word != '\0' && g_ascii_strcasecmp (*word, "help") != 0
             && g_parse_debug_string (*word, keys, G_N_ELEMENTS (keys)) == 0)
      g_message ("CCL_DEBUG has no word '%s'; CCL_DEBUG=help lists them", *word);

  /* Beside "all", a word turns its flag off. This one is not part of "all", so it is the other way. */
  if (has_all)
    flags ^= CCL_DEBUG_FATAL_ERRORS;

  g_atomic_int_set (&ccl_debug_may_have, flags);
  return GUINT_TO_POINTER (flags);
}

CCLDebugFlags
ccl_debug_read (void)
{
  static GOnce once = G_ONCE_INIT;

  return GPOINTER_TO_UINT (g_once (&once, parse, NULL));
}

static GPrivate in_callback;

gboolean
ccl_debug_is_in_callback (void)
{
  return GPOINTER_TO_INT (g_private_get (&in_callback));
}

gboolean
ccl_debug_set_in_callback (gboolean is_inside)
{
  gboolean was_inside = ccl_debug_is_in_callback ();

  g_private_set (&in_callback, GINT_TO_POINTER (is_inside));
  return was_inside;
}
