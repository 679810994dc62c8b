/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Asking the user for a device. Scripts match these texts, so they are not translated. */

#include <stdio.h>

#include "device/ccl-device-private.h"

static void
print_listing (GStrv lines, int marked)
{
  putchar ('\n');
  for (int i = 0; lines[i] != NULL; i++)
    printf (" %s %s\n", i == marked ? "(*)" : "   ", lines[i]);
}

/* Limits on the input, so that an endless stream on standard input cannot hang the menu. */
#define MAX_ANSWERS 1000
#define MAX_LINE 65536

/* Returns the user's choice, which is below @count, or -1 if the input ends without a valid one. */
static int
ask (int count)
{
  for (int n_answers = 0; n_answers < MAX_ANSWERS; n_answers++)
    {
      char word[16], *end;

      printf ("\n (?) Select device (0-%d) > ", count - 1);
      fflush (stdout);
      if (scanf ("%15s", word) != 1)
        return -1;
      for (int c = 0, length = 0; c != '\n' && c != EOF && length < MAX_LINE; length++)
        c = getchar ();

      gint64 choice = g_ascii_strtoll (word, &end, 10);
      if (end != word && choice >= 0 && choice < count)
        return (int) choice;

      printf (" (!) Invalid choice, please insert a value between 0 and %d.\n", count - 1);
    }
  return -1;
}

/**
 * ccl_devsel_dep_menu: (skip)
 * @devices: (transfer full): a list of devices
 * @data: (nullable): the address of an `int` index; if it is negative or past the end, the user is
 *   asked
 * @err: return location for an error
 *
 * A filter that lists the devices on standard output and keeps one: that at the index given, or
 * else the user's choice, read from standard input. A lone device is taken without a question. The
 * end of input fails with %CCL_ERROR_DEVICE_NOT_FOUND.
 *
 * In new code, prefer ccl_device_new_matching(), which lets the user choose through `CCL_DEVICE`
 * and needs no terminal.
 *
 * Returns: (transfer full): a list of one device, or %NULL on error
 */
CCLDevSelDevices
ccl_devsel_dep_menu (CCLDevSelDevices devices, void *data, GError **err)
{
  g_autoptr (GPtrArray) list = devices;

  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (devices != NULL, NULL);

  g_auto (GStrv) lines = ccl_devsel_describe (list, err);
  if (lines == NULL)
    return NULL;

  int count = (int) list->len;
  int index = data != NULL ? *(int *) data : -1;

  if (index >= count)
    printf ("\n   (!) No device at index %d!\n", index);

  if (index >= 0 && index < count)
    print_listing (lines, index);
  else
    {
      printf ("\nList of available OpenCL devices:\n");
      print_listing (lines, -1);
      index = count > 1 ? ask (count) : 0;
    }

  if (index < 0)
    {
      ccl_set_error (err, CCL_ERROR_DEVICE_NOT_FOUND,
                     _ ("No device was chosen: standard input ended without an answer"));
      return NULL;
    }
  return ccl_devsel_dep_index (g_steal_pointer (&list), &(cl_uint){ index }, err);
}
