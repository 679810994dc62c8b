/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "tune/ccl-snapshot-private.h"

#include <coracle/ccl-buffer.h>
#include <coracle/ccl-image.h>
#include <coracle/ccl-svm.h>

#include "memory/ccl-transfer-private.h"

typedef struct
{
  CCLWrapper *original, *copy; /* of one class */
  size_t region[3];            /* in pixels for an image, else in bytes */
} Saved;

struct CCLSnapshot
{
  CCLQueue *queue;
  GArray *saved;
};

static void
saved_clear (gpointer data)
{
  g_clear_object (&((Saved *) data)->copy);
}

void
ccl_snapshot_free (CCLSnapshot *self)
{
  g_array_unref (self->saved);
  g_free (self);
}

static void
copy (CCLQueue *queue, gpointer from, gpointer to, const size_t *region, GError **err)
{
  static const size_t origin[3];

  if (ccl_is_kind (from, CCL_IMAGE))
    ccl_image_enqueue_copy (from, to, queue, origin, origin, region, NULL, err);
  else if (ccl_is_kind (from, CCL_SVM))
    ccl_svm_enqueue_copy (from, to, queue, 0, 0, region[0], NULL, err);
  else
    ccl_buffer_enqueue_copy (from, to, queue, 0, 0, region[0], NULL, err);
}

/* Makes an image like @image, and gives their size in @region. */
static CCLImage *
new_image_like (CCLContext *ctx, CCLImage *image, size_t region[3], GError **err)
{
  cl_image_format format = ccl_image_get_info_scalar (image, CL_IMAGE_FORMAT, cl_image_format, err);
  CCLImageDesc desc = {
    .image_type = ccl_memobj_get_info_scalar (image, CL_MEM_TYPE, cl_mem_object_type, err),
    .image_width = ccl_image_get_info_scalar (image, CL_IMAGE_WIDTH, size_t, err),
    .image_height = ccl_image_get_info_scalar (image, CL_IMAGE_HEIGHT, size_t, err),
    .image_depth = ccl_image_get_info_scalar (image, CL_IMAGE_DEPTH, size_t, err),
    .image_array_size = ccl_image_get_info_scalar (image, CL_IMAGE_ARRAY_SIZE, size_t, NULL),
  };
  g_autoptr (CCLBuffer) pixels = NULL;
  size_t size = ccl_image_measure (image, region, err);

  if (desc.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    {
      pixels = ccl_buffer_new (ctx, CL_MEM_READ_WRITE, size, NULL, err);
      desc.memobj = (CCLMemObj *) pixels;
    }
  return ccl_image_new_v (ctx, CL_MEM_READ_WRITE, &format, &desc, NULL, err);
}

static gboolean
needs_saving (CCLSnapshot *self, CCLWrapper *object)
{
  if (object == NULL || object->kind == CCL_SAMPLER || object->kind == CCL_QUEUE)
    return FALSE;

  for (guint i = 0; i < self->saved->len; i++)
    if (g_array_index (self->saved, Saved, i).original == object)
      return FALSE;
  return !CCL_IS_MEMOBJ (object)
         || !(ccl_memobj_get_info_scalar (object, CL_MEM_FLAGS, cl_mem_flags, NULL)
              & CL_MEM_READ_ONLY);
}

static void
save (CCLSnapshot *self, CCLWrapper *object, GError **err)
{
  CCLContext *ctx = ccl_queue_get_context (self->queue, err);
  Saved saved = { .original = object };

  if (object->kind == CCL_IMAGE)
    saved.copy = (CCLWrapper *) new_image_like (ctx, (CCLImage *) object, saved.region, err);
  else if (object->kind == CCL_BUFFER)
    {
      saved.region[0] = ccl_memobj_get_info_scalar (object, CL_MEM_SIZE, size_t, err);
      saved.copy =
          (CCLWrapper *) ccl_buffer_new (ctx, CL_MEM_READ_WRITE, saved.region[0], NULL, err);
    }
  else if (object->kind == CCL_SVM)
    {
      saved.region[0] = ccl_svm_get_size ((CCLSvm *) object);
      saved.copy = (CCLWrapper *) ccl_svm_new (ctx, CL_MEM_READ_WRITE, saved.region[0], 0, err);
    }
  else
    ccl_set_error (err, CCL_ERROR_ARGS, _ ("What a pipe holds cannot be saved"));

  if (saved.copy == NULL)
    return;
  g_array_append_val (self->saved, saved);
  copy (self->queue, object, saved.copy, saved.region, err);
}

CCLSnapshot *
ccl_snapshot_new (CCLQueue *queue, GPtrArray *objects, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (CCLSnapshot) self = g_new (CCLSnapshot, 1);
  GError *failure = NULL;

  self->queue = queue;
  self->saved = g_array_new (FALSE, FALSE, sizeof (Saved));
  g_array_set_clear_func (self->saved, saved_clear);

  for (guint i = 0; i < objects->len && failure == NULL; i++)
    if (needs_saving (self, objects->pdata[i]))
      save (self, objects->pdata[i], &failure);

  if (ccl_queue_finish (queue, &failure))
    return g_steal_pointer (&self);
  g_propagate_error (err, failure);
  return NULL;
}

gboolean
ccl_snapshot_restore (CCLSnapshot *self, GError **err)
{
  CCL_HANDLES_ERRORS (err);
  g_autoptr (GError) failure = NULL;

  for (guint i = 0; i < self->saved->len; i++)
    {
      const Saved *saved = &g_array_index (self->saved, Saved, i);

      copy (self->queue, saved->copy, saved->original, saved->region,
            failure == NULL ? &failure : NULL);
    }

  gboolean restored = ccl_queue_finish (self->queue, &failure);

  ccl_queue_gc (self->queue);
  if (!restored && !ccl_failed (err))
    g_propagate_error (err, g_steal_pointer (&failure));
  return restored;
}
