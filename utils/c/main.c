/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "compiler.h"

#include <unistd.h>

#define ASK (-1)

static CCLDevice *
ask_for_device (GPtrArray *devices, GError **err)
{
  const char *spec = g_getenv ("CCL_DEVICE");

  if ((spec != NULL && *spec != '\0') || opt.quiet || opt.json)
    return ccl_device_new_matching (NULL, err);

  g_autoptr (GPtrArray) chosen = ccl_devsel_dep_menu (g_ptr_array_ref (devices), NULL, err);

  if (chosen != NULL)
    return g_object_ref (chosen->pdata[0]);
  if (isatty (STDIN_FILENO))
    return NULL;
  g_clear_error (err);
  return ccl_device_new_matching (NULL, err);
}

static CCLDevice *
choose_device (GPtrArray *devices, GError **err)
{
  char *end = NULL;
  gint64 index = opt.device != NULL ? g_ascii_strtoll (opt.device, &end, 0) : ASK;

  if (opt.device != NULL && (end == opt.device || *end != '\0'))
    return ccl_device_new_matching (opt.device, err);
  if (index == ASK)
    return ask_for_device (devices, err);
  if (index >= 0 && index < devices->len)
    return g_object_ref (devices->pdata[index]);

  refuse (err, "No device found at index %s: the last is %u.", opt.device, devices->len - 1);
  return NULL;
}

static gboolean
can_build (CCLDevice *device)
{
  return ccl_device_get_info_scalar (device, CL_DEVICE_AVAILABLE, cl_bool, NULL)
         && ccl_device_get_info_scalar (device, CL_DEVICE_COMPILER_AVAILABLE, cl_bool, NULL);
}

static GPtrArray *
choose_devices (GError **err)
{
  g_autoptr (GPtrArray) all = ccl_devsel_devices_new (err);
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func (g_object_unref);

  if (all == NULL)
    return NULL;

  for (guint i = 0; opt.all_devices && i < all->len; i++)
    if (can_build (all->pdata[i]))
      g_ptr_array_add (chosen, g_object_ref (all->pdata[i]));

  if (!opt.all_devices && all->len > 0)
    {
      CCLDevice *device = choose_device (all, err);

      if (device == NULL)
        return NULL;
      g_ptr_array_add (chosen, device);
    }

  if (chosen->len > 0)
    return g_steal_pointer (&chosen);
  refuse (err, "No device found that can build.");
  return NULL;
}

static GPtrArray *
run_on_each (const GPtrArray *devices, GError **err)
{
  g_autoptr (GPtrArray) outcomes = g_ptr_array_new_with_free_func ((GDestroyNotify) outcome_free);

  for (guint i = 0; i < devices->len && *err == NULL; i++)
    {
      print_progress (i, devices);

      Outcome *outcome = task_run (devices->pdata[i], err);
      if (outcome != NULL)
        g_ptr_array_add (outcomes, outcome);
      else if (opt.all_devices)
        g_prefix_error (err, "%s: ", name_of_device (devices->pdata[i]));
    }

  print_progress (devices->len, devices);
  return *err == NULL ? g_steal_pointer (&outcomes) : NULL;
}

/* Whether every device has a program, with the kernels that -k names. */
static gboolean
check_outcomes (const GPtrArray *outcomes, GError **err)
{
  gboolean built = TRUE;

  for (guint i = 0; i < outcomes->len; i++)
    {
      CCLProgram *program = ((Outcome *) outcomes->pdata[i])->program;

      built &= program != NULL;
      for (guint k = 0; program != NULL && k < count (opt.kernels); k++)
        if (ccl_program_get_kernel (program, opt.kernels[k], err) == NULL)
          return FALSE;
    }
  return built;
}

/* If the program does not build, returns FALSE without setting @err: the report shows the log. */
static gboolean
run (GError **err)
{
  g_autoptr (GPtrArray) devices = options_check_inputs (err) ? choose_devices (err) : NULL;
  g_autoptr (GPtrArray) outcomes =
      devices != NULL && options_check_task (err) ? run_on_each (devices, err) : NULL;

  if (outcomes == NULL || !save_log (outcomes, err))
    return FALSE;

  gboolean done =
      check_outcomes (outcomes, err) && (opt.output == NULL || save_output (outcomes, err));

  print_report (outcomes, done && opt.output != NULL);
  return done;
}

int
main (int argc G_GNUC_UNUSED, char **argv)
{
  g_autoptr (GError) err = NULL;
  gboolean done = TRUE;

  tool_init ("ccl_c", EXIT_FAILURE);
  if (!options_parse (argv, &err))
    done = FALSE;
  else if (opt.version)
    tool_print_version (opt.json);
  else if (opt.list)
    done = list_devices (&err);
  else if (opt.inspect != NULL)
    done = inspect_file (opt.inspect, &err);
  else
    done = run (&err);

  if (err != NULL)
    print_error (err);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
