/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "tool.h"

/* What to print for each platform and device. */
typedef struct
{
  GStrv names;       /* the parameters, in order; one may repeat */
  gboolean extended; /* show whole values, without cf4ocl's formatters */
  gboolean flat, not_found, verbose;
} Report;

typedef struct
{
  CCLDevice *device;
  guint index, system_index;
} DeviceItem;

typedef struct
{
  CCLPlatform *platform;
  guint index;
  gboolean empty;  /* it has no device at all */
  GArray *devices; /* of DeviceItem: those chosen */
} PlatformItem;

#define ANY (-1)

/* Which platforms and devices to show. */
typedef struct
{
  int platform, index; /* or ANY */
  gboolean flat;       /* @index is a system index */
  CCLDevice *device;   /* if not NULL, that one alone */
} Choice;

static inline gboolean
is_platform_parameter (const char *name)
{
  return g_str_has_prefix (name, "PLATFORM_");
}

/* An array of PlatformItem, which borrow from @platforms. A platform that fails to list its
 * devices is kept, as an empty one, and the first such failure sets @err. */
GArray *select_items (CCLPlatforms *platforms, const Choice *choice, GError **err);

/* NULL if no device was chosen. */
CCLDevice *first_device (GArray *items);

void text_print_names (const Report *report);
void text_print_items (const Report *report, GArray *items);

void json_print_names (const Report *report);
void json_print_items (const Report *report, GArray *items);

/* @value is NULL if the query had no answer. */
void text_print_value (GVariant *value);
void json_print_value (GVariant *value);

/* One line on why the ICD loader found no platform, for g_free(). */
char *explain_no_platform (void);
