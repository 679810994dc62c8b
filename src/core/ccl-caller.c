/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-caller-private.h"

#ifdef HAVE_BACKTRACE
#include <dlfcn.h>
#include <execinfo.h>
#endif
#include <string.h>

/* More than the library's own calls nest. */
#define MAX_FRAMES 24

typedef struct
{
  const char *module, *offset, *address; /* interned; NULL for a place in the library itself */
} Place;

#ifdef HAVE_BACKTRACE

static GHashTable *places; /* by return address */
static GMutex places_lock;

/* Debugging information has the very addresses of an ELF program that cannot be moved. */
static gboolean
is_fixed_in_memory (const void *module)
{
  return memcmp (module, "\177ELF", 4) == 0 && ((const guint16 *) module)[8] == 2;
}

static Place *
place_new (const char *return_address)
{
  Place *place = g_new0 (Place, 1);
  Dl_info theirs, ours;

  if (dladdr (return_address, &theirs) != 0 && dladdr (&places, &ours) != 0
      && theirs.dli_fbase != ours.dli_fbase)
    {
      /* The call itself ends just before the address that it returns to. */
      gsize base = is_fixed_in_memory (theirs.dli_fbase) ? 0 : GPOINTER_TO_SIZE (theirs.dli_fbase);
      g_autofree char *offset =
          g_strdup_printf ("0x%zx", GPOINTER_TO_SIZE (return_address) - base - 1);
      g_autofree char *name = g_filename_display_basename (theirs.dli_fname);
      g_autofree char *address = g_strconcat (name, "+", offset, NULL);

      *place = (Place){ g_intern_string (theirs.dli_fname), g_intern_string (offset),
                        g_intern_string (address) };
    }
  return place;
}

static const Place *
obtain_place (gpointer return_address)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&places_lock);

  if (places == NULL)
    places = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (places, return_address))
    g_hash_table_insert (places, return_address, place_new (return_address));
  return g_hash_table_lookup (places, return_address);
}

/* The first place outside the library, after one inside: a sanitizer puts its own frame on top. */
static const Place *
find_caller (void)
{
  void *frames[MAX_FRAMES];
  int n_frames = (int) backtrace (frames, MAX_FRAMES);
  gboolean was_inside = FALSE;

  for (int i = 0; i < n_frames; i++)
    {
      const Place *place = obtain_place (frames[i]);

      if (place->module != NULL && was_inside)
        return place;
      was_inside = place->module == NULL;
    }
  return NULL;
}

#else

static const Place *
find_caller (void)
{
  return NULL;
}

#endif

const char *
ccl_caller_get_address (void)
{
  const Place *place = find_caller ();

  return place != NULL ? place->address : NULL;
}

char *
ccl_caller_describe (void)
{
  const Place *place = find_caller ();
  if (place == NULL)
    return NULL;

  /* A program's own module goes by the name that it was started with. */
  g_autofree char *program = g_find_program_in_path (place->module);
  const char *argv[] = { "addr2line", "-e", program != NULL ? program : place->module,
                         place->offset, NULL };
  g_autofree char *line = NULL;

  if (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                    NULL, NULL, &line, NULL, NULL, NULL)
      && g_regex_match_simple ("^[^?].*:[1-9]", line, G_REGEX_RAW, 0))
    {
      /* The caller is an inline function under a macro, which gives its own place. */
      if (g_regex_match_simple ("\\bcoracle[/\\\\]ccl-[a-z-]+\\.h:", line, G_REGEX_RAW, 0))
        return NULL;

      const char *note = strstr (line, " (discriminator");

      return g_utf8_make_valid (line, note != NULL ? note - line : (gssize) strcspn (line, "\n"));
    }
  return g_strdup (place->address);
}
