/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A workspace has what the arrays of one queue share: generated kernels and scratch memory. It is
 * attached to the queue, holds no reference to it or to its context, and goes with it.
 *
 * An operation holds the lock until it has enqueued its kernels, so that threads do not mix their
 * commands. It never waits for the device under the lock: the queue may be waiting for a user event
 * that another thread sets only after its own operation. */

#pragma once

#include "array/ccl-array-private.h"

/* The most elements that an operation takes. Kernels count them in 32 bits. */
#define CCL_MAX_RANGE ((size_t) 1 << 31)

/* The most programs that a workspace keeps. The one used longest ago goes first. */
#define CCL_MAX_PROGRAMS 1024

typedef enum
{
  CCL_FAMILY_CPU,   /* a few work-items, each of which walks a long run */
  CCL_FAMILY_GPU,   /* any GPU: no work-group waits for another */
  CCL_FAMILY_NVIDIA /* uses warps, and looks back at other work-groups */
} CCLKernelFamily;

/* A tile has @items elements for each of the @group work-items of a work-group. */
typedef struct
{
  guint group, items;
} CCLTileShape;

typedef enum
{
  CCL_SCRATCH_RESULT,  /* one value for the host */
  CCL_SCRATCH_COUNTER, /* a uint that is 0 between launches */
  CCL_SCRATCH_TOTALS,  /* a value or a few for each work-group */
  CCL_SCRATCH_STATES,  /* for looking back */
  CCL_SCRATCH_KEYS,    /* a second copy of the keys, or packed values */
  CCL_SCRATCH_VALUES,
  CCL_N_SCRATCH
} CCLScratchKind;

#define CCL_MAX_KERNELS 3

/* The kernels of one generated program. */
typedef struct
{
  CCLProgram *program;
  CCLKernel *kernels[CCL_MAX_KERNELS];
  guint64 last_use;
} CCLKernelSet;

typedef struct
{
  GMutex lock;
  CCLQueue *queue;

  CCLKernelFamily family;
  guint n_units;
  size_t max_group, local_size;
  gboolean has_double;
  CCLTileShape forced; /* zeros, unless a test has set it */
  CCLTileShape latest; /* that of the latest launch, for tests to choose lengths by */

  GHashTable *kernel_sets; /* from a GString that has all that a program depends on */
  GString *key;            /* room to make such a string in */
  guint64 n_uses;

  CCLBuffer *scratch[CCL_N_SCRATCH];
  size_t scratch_sizes[CCL_N_SCRATCH];
  cl_uint epoch; /* of the latest launch that looked back */

  GSList *spares;  /* buffers to use as scratch memory while other threads read theirs */
  GSList *dropped; /* objects to release after the unlock, since that can wait */
} CCLWorkspace;

/* Gives the workspace of @queue, locked. It takes care of sticky errors and of NULL. */
CCLWorkspace *ccl_workspace_lock (CCLQueue *queue, GError **err);
void ccl_workspace_unlock (CCLWorkspace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLWorkspace, ccl_workspace_unlock)

/* For tests and benchmarks: overrules the family that the device gets and, unless @shape is zeros,
 * the shape of all tiles. */
void ccl_workspace_force (CCLQueue *queue, CCLKernelFamily family, CCLTileShape shape);

/* The shape to use: @items, with as large a work-group as the device allows if each work-item needs
 * @local_per_item bytes of local memory for each element and @local_per_work_item more. On a
 * CPU, where a work-group has one work-item, it is @items that shrinks to fit. */
CCLTileShape ccl_workspace_fit_tile (CCLWorkspace *self, guint items, size_t local_per_item,
                                     size_t local_per_work_item);

/* The bits of a key that one pass of a sort takes. */
static inline guint
ccl_workspace_get_digit_bits (const CCLWorkspace *self)
{
  return self->family == CCL_FAMILY_GPU ? 4 : 8;
}

/* The most bins that a work-group of a histogram keeps in local memory. */
static inline size_t
ccl_workspace_get_local_bins (const CCLWorkspace *self)
{
  return MIN (self->local_size / 2 / sizeof (cl_uint),
              self->family == CCL_FAMILY_CPU ? 65536 : 4096);
}

/* The kernels stored under self->key, or NULL. */
CCLKernelSet *ccl_workspace_find_kernels (CCLWorkspace *self);

/* Stores under self->key the kernels of @program that @names lists, up to a NULL. */
CCLKernelSet *ccl_workspace_add_kernels (CCLWorkspace *self, CCLProgram *program,
                                         const char *const names[CCL_MAX_KERNELS], GError **err);

/* A buffer of at least @size bytes, valid until the next call for @kind. Its contents are undefined,
 * unless CCLScratchKind says otherwise. */
CCLBuffer *ccl_workspace_get_scratch (CCLWorkspace *self, CCLScratchKind kind, size_t size,
                                      GError **err);

/* Reads from the scratch memory of @kind, whose contents must be of no later use. The lock is
 * released meanwhile, so all that came from the workspace is invalid afterwards. */
gboolean ccl_workspace_read_scratch (CCLWorkspace *self, CCLScratchKind kind, size_t offset,
                                     void *data, size_t size, GError **err);

/* Room for a launch to look back through @n_states, and in @epoch a number that none of them has. */
CCLBuffer *ccl_workspace_get_states (CCLWorkspace *self, size_t n_states, cl_uint *epoch,
                                     GError **err);

/* Arguments that need no conversion, and so work where a driver does not tell a kernel's types. */
#define CCL_BYTES_ARG(pointer, size) ccl_value_make_ (CCL_VALUE_BYTES, (size), NULL, (pointer))
#define CCL_UINT_ARG(x) CCL_BYTES_ARG (&(cl_uint){ (cl_uint) (x) }, sizeof (cl_uint))
#define CCL_ULONG_ARG(x) CCL_BYTES_ARG (&(cl_ulong){ (x) }, sizeof (cl_ulong))
#define CCL_BUFFER_ARG(buffer) ccl_value_make_ (CCL_VALUE_OBJECT, 0, NULL, (buffer))
#define CCL_ARRAY_ARGS(array)                                                                      \
  CCL_BUFFER_ARG ((array)->view.buffer), CCL_ULONG_ARG ((array)->view.first)

/* Two parameters: a list of values, and its length. */
#define CCL_VALUE_LIST(...)                                                                        \
  (const CCLValue[]){ __VA_ARGS__ }, G_N_ELEMENTS (((const CCLValue[]){ __VA_ARGS__ }))

static inline size_t
ccl_divide_up (size_t n, size_t divisor)
{
  return n / divisor + (n % divisor != 0);
}

static inline size_t
ccl_count_tiles (size_t n, CCLTileShape shape)
{
  return ccl_divide_up (n, (size_t) shape.group * shape.items);
}
