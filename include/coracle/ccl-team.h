/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "ccl-launch.h"

G_BEGIN_DECLS

typedef struct ccl_team CCLTeam;

#define CCL_TYPE_TEAM (ccl_team_get_type ())
#define CCL_TEAM(obj) (G_TYPE_CHECK_INSTANCE_CAST ((obj), CCL_TYPE_TEAM, CCLTeam))
#define CCL_IS_TEAM(obj) (G_TYPE_CHECK_INSTANCE_TYPE ((obj), CCL_TYPE_TEAM))

/**
 * CCLPartKind:
 * @CCL_PART_NONE: not memory: a number, a vector, a sampler or local memory
 * @CCL_PART_WHOLE: every device reads all of it
 * @CCL_PART_SPLIT: a device reads and writes its own rows
 * @CCL_PART_SPLIT_IN: a device reads its own rows, and any halo
 * @CCL_PART_SPLIT_OUT: a device fills its own rows
 *
 * How the devices of a team use an argument.
 */
typedef enum
{
  CCL_PART_NONE,
  CCL_PART_WHOLE,
  CCL_PART_SPLIT,
  CCL_PART_SPLIT_IN,
  CCL_PART_SPLIT_OUT
} CCLPartKind;

CCL_EXPORT GType ccl_team_get_type (void) G_GNUC_CONST;
CCL_EXPORT CCLTeam *ccl_team_new (CCLContext *ctx, cl_command_queue_properties props, GError **err);
CCL_EXPORT CCLTeam *ccl_team_new_from_devices (CCLDevice *const *devices, guint n_devices,
                                               cl_command_queue_properties props, GError **err);
CCL_EXPORT CCLTeam *ccl_team_new_default (GError **err);
CCL_EXPORT CCLContext *ccl_team_get_context (CCLTeam *team);
CCL_EXPORT guint ccl_team_get_size (CCLTeam *team);
CCL_EXPORT CCLQueue *ccl_team_get_queue (CCLTeam *team, guint index);
CCL_EXPORT double ccl_team_get_share (CCLTeam *team, CCLKernel *kernel, guint index);
CCL_EXPORT void ccl_team_set_timeout (CCLTeam *team, guint milliseconds);
CCL_EXPORT gboolean ccl_team_launch_v (CCLTeam *team, CCLKernel *kernel, const CCLRange *range,
                                       const CCLValue *args, guint n_args, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLTeam, g_object_unref)

/**
 * ccl_team_launch:
 * @team: a team
 * @kernel: a kernel
 * @range: the work-items, from CCL_RANGE() or CCL_RANGE_PADDED()
 * @...: the return location for an error, then 0 to 64 arguments
 *
 * Runs @kernel on all the devices of @team and waits for the results, as ccl_team_launch_v() does.
 * The arguments are those of ccl_launch(), with a mark on each buffer: CCL_SPLIT(), CCL_SPLIT_IN(),
 * CCL_SPLIT_OUT(), CCL_SPLIT_HALO() or CCL_WHOLE(). An error starts with the caller's file, line
 * and function.
 *
 * Returns: whether all the results have arrived
 */
#define ccl_team_launch(team, kernel, range, ...)                                                  \
  CCL_CALL_WITH_ARGS_ (ccl_team_launch_at_, ((team), (kernel), (range)), __VA_ARGS__)

/**
 * CCL_HOST:
 * @data: an array in the caller's memory
 * @size: its size in bytes
 *
 * Stands for a buffer in ccl_team_launch(), inside a mark such as CCL_SPLIT(). Its rows travel
 * straight to the devices that need them. ccl_launch() refuses it.
 *
 * Returns: a #CCLValue, valid as long as one from CCL_VALUE()
 */
#define CCL_HOST(data, size) CCL_HOST_ ((data), (size_t) (size))

/**
 * CCL_SPLIT:
 * @memory: a buffer, or CCL_HOST()
 * @row_size: the bytes that belong to each id of the range's last dimension
 *
 * Marks memory of which each device reads and writes its own rows. To ccl_launch(), a marked buffer
 * is just that buffer.
 *
 * Returns: a #CCLValue
 */
#define CCL_SPLIT(memory, row_size) CCL_PART_ (memory, CCL_PART_SPLIT, row_size, 0)

/**
 * CCL_SPLIT_IN:
 * @memory: a buffer, or CCL_HOST()
 * @row_size: the bytes that belong to each id of the range's last dimension
 *
 * Like CCL_SPLIT(), for memory that the kernel only reads. Nothing is brought back.
 *
 * Returns: a #CCLValue
 */
#define CCL_SPLIT_IN(memory, row_size) CCL_PART_ (memory, CCL_PART_SPLIT_IN, row_size, 0)

/**
 * CCL_SPLIT_OUT:
 * @memory: a buffer, or CCL_HOST()
 * @row_size: the bytes that belong to each id of the range's last dimension
 *
 * Like CCL_SPLIT(), for memory that the kernel fills. Nothing is sent, so a byte of a row that the
 * kernel does not write is undefined afterwards.
 *
 * Returns: a #CCLValue
 */
#define CCL_SPLIT_OUT(memory, row_size) CCL_PART_ (memory, CCL_PART_SPLIT_OUT, row_size, 0)

/**
 * CCL_SPLIT_HALO:
 * @memory: a buffer, or CCL_HOST()
 * @row_size: the bytes that belong to each id of the range's last dimension
 * @halo: a number of rows
 *
 * Like CCL_SPLIT_IN(), and each device also gets @halo rows before and after its own, as far as
 * @memory has them.
 *
 * Returns: a #CCLValue
 */
#define CCL_SPLIT_HALO(memory, row_size, halo) CCL_PART_ (memory, CCL_PART_SPLIT_IN, row_size, halo)

/**
 * CCL_WHOLE:
 * @memory: a buffer, an image, CCL_HOST(), or an array
 *
 * Marks memory that every device reads whole. The kernel must not write it. An image, or a buffer
 * made with `CL_MEM_READ_ONLY`, is left to the driver, which can keep it on the devices. Remote
 * devices cannot share images.
 *
 * For ccl_each() and its like, it marks a #CCLArray that may have any length, and that the text
 * indexes freely, to read or to write.
 *
 * Returns: a #CCLValue
 */
#define CCL_WHOLE(memory) CCL_PART_ (memory, CCL_PART_WHOLE, 0, 0)

/* The workings of the macros. Nothing from here on is for direct use. */
#ifndef __GI_SCANNER__

typedef struct
{
  gconstpointer data;
  size_t size;
} CCLHost_;

static inline CCLValue
ccl_value_host_ (const CCLHost_ *host)
{
  return ccl_value_make_ (CCL_VALUE_HOST, host->size, NULL, host);
}

#ifdef __cplusplus
#define CCL_HOST_(data, size)                                                                      \
  ccl_value_host_ (&static_cast<const CCLHost_ &> (CCLHost_{ data, size }))
#else
#define CCL_HOST_(data, size) ccl_value_host_ (&(const CCLHost_){ data, size })
#endif

/* A value's detail has the kind of part in its low bits, and the halo above them. */
#define CCL_PART_BITS_ 3
#define CCL_ENDLESS_HALO_ (G_MAXUINT >> CCL_PART_BITS_)

static inline CCLValue
ccl_value_part_ (CCLValue value, CCLPartKind kind, size_t row_size, size_t halo)
{
  if (value.kind == CCL_VALUE_OBJECT || value.kind == CCL_VALUE_HOST
      || value.kind == CCL_VALUE_ARRAY || value.kind == CCL_VALUE_NAMED)
    {
      value.detail = (guint) kind | (guint) MIN (halo, CCL_ENDLESS_HALO_) << CCL_PART_BITS_;
      value.size = row_size;
    }
  return value;
}

#define CCL_PART_(memory, kind, row_size, halo)                                                    \
  ccl_value_part_ (CCL_ARG (memory), kind, (size_t) (row_size), (size_t) (halo))

static inline gboolean
ccl_team_launch_at_ (CCLTeam *team, CCLKernel *kernel, CCLRange range, const char *location,
                     const char *function, GError **err, const CCLValue *args, guint n_args)
{
  gboolean was_clear = err == NULL || *err == NULL;
  gboolean done = ccl_team_launch_v (team, kernel, &range, args, n_args, err);

  if (!done && was_clear)
    ccl_check_at (err, location, function);
  return done;
}

#endif

G_END_DECLS
