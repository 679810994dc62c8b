/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "array/ccl-workspace-private.h"

#include "device/ccl-traits-private.h"
#include "kernel/ccl-local-size-private.h"
#include "memory/ccl-transfer-private.h"
#include "queue/ccl-queue-private.h"

#define GPU_GROUP 256

/* Local memory for a kernel's small variables, and for what a driver adds. */
#define LOCAL_RESERVE 1024

/* An epoch has 31 bits in a state. */
#define MAX_EPOCH G_MAXINT32

static G_DEFINE_QUARK (ccl - array - workspace, workspace)

static void
kernel_set_free (CCLKernelSet *self)
{
  for (guint k = 0; k < CCL_MAX_KERNELS; k++)
    g_clear_object (&self->kernels[k]);
  g_clear_object (&self->program);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLKernelSet, kernel_set_free)

static void
key_free (gpointer key)
{
  g_string_free (key, TRUE);
}

static void
workspace_free (gpointer data)
{
  CCLWorkspace *self = data;

  for (guint kind = 0; kind < CCL_N_SCRATCH; kind++)
    g_clear_object (&self->scratch[kind]);
  g_slist_free_full (self->spares, g_object_unref);
  g_hash_table_unref (self->kernel_sets);
  key_free (self->key);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* An object's data would go only after its finalizer, when the context may be gone. */
static void
on_queue_disposed (gpointer data G_GNUC_UNUSED, GObject *queue)
{
  g_object_set_qdata (queue, workspace_quark (), NULL);
}

static CCLKernelFamily
choose_family (CCLDevice *device, cl_device_type type)
{
  CCLTraitFlags flags = ccl_traits_get (device)->flags;

  if (flags & CCL_TRAIT_PTX_WARPS)
    return CCL_FAMILY_NVIDIA;
  if ((type & CL_DEVICE_TYPE_CPU) && !(type & CL_DEVICE_TYPE_GPU)
      && !(flags & CCL_TRAIT_SHORT_LOOPS))
    return CCL_FAMILY_CPU;
  return CCL_FAMILY_GPU;
}

static CCLWorkspace *
workspace_new (CCLQueue *queue, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  CCLDevice *device = queue->device;
  GError *error = NULL;
  cl_device_type type = ccl_device_get_info_scalar (device, CL_DEVICE_TYPE, cl_device_type, &error);
  cl_uint n_units =
      ccl_device_get_info_scalar (device, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, &error);
  cl_ulong local_size =
      ccl_device_get_info_scalar (device, CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, &error);
  cl_device_fp_config doubles =
      ccl_device_get_info_scalar (device, CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config, &error);
  CCLGroupLimits limits;

  if (!ccl_group_limits_init (&limits, NULL, device, &error))
    {
      g_propagate_error (err, error);
      return NULL;
    }

  CCLWorkspace *self = g_new0 (CCLWorkspace, 1);

  g_mutex_init (&self->lock);
  self->queue = queue;
  self->family = choose_family (device, type);
  self->n_units = MAX (n_units, 1);
  self->max_group = MIN (limits.group, limits.items[0]);
  self->local_size = (size_t) MIN (local_size, G_MAXINT32);
  self->has_double = doubles != 0;
  self->kernel_sets = g_hash_table_new_full ((GHashFunc) g_string_hash, (GEqualFunc) g_string_equal,
                                             key_free, (GDestroyNotify) kernel_set_free);
  self->key = g_string_new (NULL);
  return self;
}

CCLWorkspace *
ccl_workspace_lock (CCLQueue *queue, GError **err)
{
  if (!ccl_queue_check (queue, err))
    return NULL;

  GObject *object = (GObject *) queue;
  CCLWorkspace *self = g_object_get_qdata (object, workspace_quark ());

  if (G_UNLIKELY (self == NULL))
    {
      if (!ccl_array_check_queue (queue, err) || (self = workspace_new (queue, err)) == NULL)
        return NULL;

      if (g_object_replace_qdata (object, workspace_quark (), NULL, self, workspace_free, NULL))
        g_object_weak_ref (object, on_queue_disposed, NULL);
      else
        workspace_free (self);
      self = g_object_get_qdata (object, workspace_quark ());
    }

  g_mutex_lock (&self->lock);
  return self;
}

void
ccl_workspace_unlock (CCLWorkspace *self)
{
  GSList *dropped = g_steal_pointer (&self->dropped);

  g_mutex_unlock (&self->lock);
  g_slist_free_full (dropped, g_object_unref);
}

/* Takes @object, which may be NULL. */
static void
drop (CCLWorkspace *self, gpointer object)
{
  if (object != NULL)
    self->dropped = g_slist_prepend (self->dropped, object);
}

void
ccl_workspace_force (CCLQueue *queue, CCLKernelFamily family, CCLTileShape shape)
{
  g_autoptr (CCLWorkspace) self = ccl_workspace_lock (queue, NULL);

  g_return_if_fail (self != NULL);
  self->family = family;
  self->forced = shape;
}

CCLTileShape
ccl_workspace_fit_tile (CCLWorkspace *self, guint items, size_t local_per_item,
                        size_t local_per_work_item)
{
  if (self->forced.group != 0)
    return self->forced;

  if (self->family == CCL_FAMILY_CPU)
    {
      while (items > 1 && items * local_per_item + LOCAL_RESERVE > self->local_size)
        items /= 2;
      return (CCLTileShape){ 1, items };
    }

  size_t each = items * local_per_item + local_per_work_item;
  guint group = GPU_GROUP;

  while (group > 1 && (group > self->max_group || group * each + LOCAL_RESERVE > self->local_size))
    group /= 2;
  return (CCLTileShape){ group, items };
}

CCLKernelSet *
ccl_workspace_find_kernels (CCLWorkspace *self)
{
  CCLKernelSet *set = g_hash_table_lookup (self->kernel_sets, self->key);

  if (set != NULL)
    set->last_use = ++self->n_uses;
  return set;
}

static void
drop_oldest_kernels (CCLWorkspace *self)
{
  GHashTableIter iter;
  gpointer key, set, oldest_key = NULL;
  CCLKernelSet *oldest = NULL;

  g_hash_table_iter_init (&iter, self->kernel_sets);
  while (g_hash_table_iter_next (&iter, &key, &set))
    if (oldest == NULL || ((CCLKernelSet *) set)->last_use < oldest->last_use)
      {
        oldest = set;
        oldest_key = key;
      }

  g_assert (oldest != NULL);
  drop (self, g_steal_pointer (&oldest->program));
  for (guint k = 0; k < CCL_MAX_KERNELS; k++)
    drop (self, g_steal_pointer (&oldest->kernels[k]));
  g_hash_table_remove (self->kernel_sets, oldest_key);
}

CCLKernelSet *
ccl_workspace_add_kernels (CCLWorkspace *self, CCLProgram *program,
                           const char *const names[CCL_MAX_KERNELS], GError **err)
{
  g_autoptr (CCLKernelSet) set = g_new0 (CCLKernelSet, 1);

  set->program = g_object_ref (program);
  set->last_use = ++self->n_uses;
  for (guint k = 0; k < CCL_MAX_KERNELS && names[k] != NULL; k++)
    if ((set->kernels[k] = ccl_kernel_new (program, names[k], err)) == NULL)
      return NULL;

  if (g_hash_table_size (self->kernel_sets) >= CCL_MAX_PROGRAMS)
    drop_oldest_kernels (self);
  g_hash_table_insert (self->kernel_sets,
                       g_string_new_len (self->key->str, (gssize) self->key->len), set);
  return g_steal_pointer (&set);
}

CCLBuffer *
ccl_workspace_get_scratch (CCLWorkspace *self, CCLScratchKind kind, size_t size, GError **err)
{
  if (G_LIKELY (self->scratch[kind] != NULL && size <= self->scratch_sizes[kind]))
    return self->scratch[kind];

  /* Rounding up by at most a sixteenth spares a length that creeps upward a new buffer each time. */
  size_t step = MAX ((size_t) 1 << (g_bit_storage (size / 32) & 31), 256);
  cl_ulong max_size = ccl_device_get_info_scalar (self->queue->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                                                  cl_ulong, NULL);
  if (size + step <= max_size && size + step > size)
    size = ccl_divide_up (MAX (size, 1), step) * step;

  drop (self, g_steal_pointer (&self->scratch[kind]));

  CCLContext *ctx = ccl_queue_get_context (self->queue, err);
  g_autoptr (CCLBuffer) buffer =
      ctx != NULL ? ccl_buffer_new (ctx, CL_MEM_READ_WRITE, size, NULL, err) : NULL;
  gboolean needs_zeros = kind == CCL_SCRATCH_COUNTER || kind == CCL_SCRATCH_STATES;

  if (buffer == NULL || (needs_zeros && !ccl_submit_zeros (self->queue, buffer, 0, size, err)))
    return NULL;

  self->scratch_sizes[kind] = size;
  return self->scratch[kind] = g_steal_pointer (&buffer);
}

gboolean
ccl_workspace_read_scratch (CCLWorkspace *self, CCLScratchKind kind, size_t offset, void *data,
                            size_t size, GError **err)
{
  /* The buffer leaves the workspace, so that no other operation overwrites it before the read. */
  size_t buffer_size = self->scratch_sizes[kind];
  CCLBuffer *buffer = g_steal_pointer (&self->scratch[kind]);
  const CCLTransfer transfer = { buffer, self->queue, CCL_TO_HOST, offset, size, data };

  if (self->spares != NULL)
    {
      self->scratch[kind] = self->spares->data;
      self->scratch_sizes[kind] = ccl_memobj_size (self->scratch[kind]);
      self->spares = g_slist_delete_link (self->spares, self->spares);
    }

  ccl_workspace_unlock (self);
  gboolean is_read = ccl_transfer_part (&transfer, 0, size, err);
  g_mutex_lock (&self->lock);

  if (self->scratch[kind] != NULL)
    self->spares = g_slist_prepend (self->spares, buffer);
  else
    {
      self->scratch[kind] = buffer;
      self->scratch_sizes[kind] = buffer_size;
    }
  return is_read;
}

CCLBuffer *
ccl_workspace_get_states (CCLWorkspace *self, size_t n_states, cl_uint *epoch, GError **err)
{
  if (G_UNLIKELY (self->epoch == MAX_EPOCH))
    {
      drop (self, g_steal_pointer (&self->scratch[CCL_SCRATCH_STATES]));
      self->epoch = 0;
    }

  *epoch = ++self->epoch;
  return ccl_workspace_get_scratch (self, CCL_SCRATCH_STATES, n_states * sizeof (cl_ulong), err);
}
