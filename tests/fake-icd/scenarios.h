/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Short uses of the library, which together reach every OpenCL call that it makes. */

#pragma once

#include "rig.h"

typedef enum
{
  SCENARIO_PLAIN = 0,
  /* It makes calls that fail with no status, so an error need not carry the fault's. */
  SCENARIO_SILENT_FAULTS = 1 << 0,
  /* Older versions are not tried, as the library is not there to refuse them first. */
  SCENARIO_NOT_REFUSED = 1 << 1,
  /* It uses the disk cache, which the others leave off to save time. */
  SCENARIO_CACHED = 1 << 2
} ScenarioFlags;

/* Whichever driver calls fail, it must end with an error in @err or with the right result. */
typedef struct
{
  const char *name;
  void (*run) (Rig *rig, GError **err);
  cl_uint since; /* the oldest version that it works on */
  ScenarioFlags flags;
} Scenario;

/* Each list ends with a row of zeros. */
extern const Scenario device_scenarios[], memory_scenarios[], program_scenarios[];

/* Adds a test for each scenario, whose path is @prefix and its name. */
static inline void
add_scenarios (const char *prefix, GTestDataFunc func)
{
  const Scenario *lists[] = { device_scenarios, memory_scenarios, program_scenarios };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    for (const Scenario *scenario = lists[i]; scenario->name != NULL; scenario++)
      {
        g_autofree char *path = g_strconcat (prefix, scenario->name, NULL);

        test_add_data (path, func, scenario);
      }
}
