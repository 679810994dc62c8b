/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* The marks on a team's arguments, and the bytes that they stand for. Types are checked later, by
 * each device's launch. */

#include <string.h>

#include "memory/ccl-memobj-private.h"
#include "team/ccl-team-private.h"

typedef struct
{
  const CCLTeam *team;
  CCLKernel *kernel;
  const CCLSignature *signature;
  CCLRows rows;
  guint position;
  GError **err;
} Check;

static G_GNUC_PRINTF (2, 3) gboolean refuse (const Check *check, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  g_autofree char *why = g_strdup_vprintf (format, args);
  va_end (args);

  g_autofree char *param = check->position < check->signature->n_params
                               ? ccl_param_describe (&check->signature->params[check->position])
                               : g_strdup (_ ("no parameter"));

  ccl_set_error (check->err, CCL_ERROR_ARGS,
                 _ ("Cannot launch kernel '%s' on a team: argument %u (%s) %s"),
                 ccl_kernel_get_name (check->kernel), check->position, param, why);
  return FALSE;
}

static CCLPartKind
get_part_kind (const CCLValue *arg)
{
  return arg->detail & ((1u << CCL_PART_BITS_) - 1);
}

CCLByteRange
ccl_team_array_get_bytes (const CCLTeamArray *self, CCLRows rows)
{
  if (rows.count == 0)
    return (CCLByteRange){ 0, 0 };
  if (self->row_size == 0)
    return (CCLByteRange){ 0, self->size };

  size_t start = (rows.first - MIN (rows.first, self->halo)) * self->row_size;
  size_t end = (rows.first + rows.count) * self->row_size;

  end = self->halo > (self->size - end) / self->row_size ? self->size
                                                         : end + self->halo * self->row_size;
  return (CCLByteRange){ start, end - start };
}

static gboolean
describe_array (const Check *check, const CCLValue *arg, CCLTeamArray *array)
{
  CCLPartKind kind = get_part_kind (arg);
  size_t halo = arg->detail >> CCL_PART_BITS_;

  *array = (CCLTeamArray){ .row_size = kind == CCL_PART_WHOLE ? 0 : arg->size,
                           .halo = halo == CCL_ENDLESS_HALO_ ? G_MAXSIZE : halo,
                           .sent = kind != CCL_PART_SPLIT_OUT,
                           .fetched = kind == CCL_PART_SPLIT || kind == CCL_PART_SPLIT_OUT,
                           .position = check->position };

  if (arg->kind == CCL_VALUE_HOST)
    {
      const CCLHost_ *host = arg->data.v_bytes;

      array->host = (guint8 *) host->data;
      array->size = host->size;
      if (array->host == NULL && array->size > 0)
        return refuse (check, _ ("is a null pointer"));
    }
  else
    {
      array->buffer = (CCLBuffer *) arg->data.v_object;
      array->size = ccl_memobj_size (array->buffer);
      if (ccl_wrapper_get_context (array->buffer, NULL) != check->kernel->parent.context)
        return refuse (check, _ ("belongs to another context"));
    }

  size_t n_rows = check->rows.count > 0 ? check->rows.first + check->rows.count : 0;

  if (kind != CCL_PART_WHOLE && array->row_size == 0)
    return refuse (check, _ ("has rows of 0 bytes"));
  if (kind != CCL_PART_WHOLE && n_rows > array->size / array->row_size)
    return refuse (check, _ ("has %zu bytes, too few for %zu rows of %zu"), array->size, n_rows,
                   array->row_size);

  array->needed = ccl_team_array_get_bytes (array, check->rows);
  return TRUE;
}

/* Bytes in a memory object that lies in no other or, with no @owner, in host memory. */
typedef struct
{
  cl_mem owner;
  guintptr start;
  size_t size;
} Extent;

/* Stores the answer in *@value, which keeps its contents if there is none. */
#define ask(handle, param, value)                                                                  \
  clGetMemObjectInfo ((handle), (param), sizeof *(value), (value), NULL)

/* Where @bytes of @object really are. An image may lie in a buffer, that in another, and the last in
 * host memory. */
static Extent
locate (gconstpointer object, CCLByteRange bytes)
{
  Extent extent = { NULL, bytes.start, bytes.size };
  cl_mem_flags flags = 0;
  void *host = NULL;

  for (cl_mem outer = ccl_handle (object); outer != NULL;)
    {
      size_t offset = 0;

      extent.owner = g_steal_pointer (&outer);
      ask (extent.owner, CL_MEM_OFFSET, &offset);
      clGetMemObjectInfo (extent.owner, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof (cl_mem), &outer, NULL);
      extent.start += offset;
    }

  ask (extent.owner, CL_MEM_FLAGS, &flags);
  if (flags & CL_MEM_USE_HOST_PTR)
    ask (extent.owner, CL_MEM_HOST_PTR, &host);
  return host != NULL ? (Extent){ NULL, (guintptr) host + extent.start, extent.size } : extent;
}

static Extent
locate_needed (const CCLTeamArray *array)
{
  return array->buffer != NULL
             ? locate (array->buffer, array->needed)
             : (Extent){ NULL, (guintptr) array->host + array->needed.start, array->needed.size };
}

static gboolean
overlap (Extent a, Extent b)
{
  return a.owner == b.owner && a.start < b.start + b.size && b.start < a.start + a.size;
}

static gboolean
is_read_only (gconstpointer object)
{
  return (ccl_memobj_get_info_scalar ((gpointer) object, CL_MEM_FLAGS, cl_mem_flags, NULL)
          & CL_MEM_READ_ONLY)
         != 0;
}

static gboolean
are_cut_alike (const CCLTeamArray *a, const CCLTeamArray *b)
{
  return a->buffer == b->buffer && a->host == b->host && a->size == b->size
         && a->row_size == b->row_size && a->halo == b->halo;
}

static gboolean
add_array (CCLTeamArgs *self, const Check *check, const CCLValue *arg)
{
  CCLTeamArray array;
  guint index = self->n_arrays;

  if (!describe_array (check, arg, &array))
    return FALSE;

  for (guint i = 0; i < self->n_arrays; i++)
    if (are_cut_alike (&self->arrays[i], &array))
      index = i;
    else if ((array.fetched || self->arrays[i].fetched)
             && overlap (locate_needed (&self->arrays[i]), locate_needed (&array)))
      return refuse (check, _ ("overlaps argument %u, and one of them is written"),
                     self->arrays[i].position);

  if (index == self->n_arrays)
    {
      self->arrays[self->n_arrays++] = array;
      if (array.buffer != NULL)
        g_object_ref (array.buffer);
    }
  self->arrays[index].sent |= array.sent;
  self->arrays[index].fetched |= array.fetched;
  self->array_of[check->position] = (int) index;
  return TRUE;
}

/* The driver keeps a copy of read-only memory on each device, from one launch to the next. */
static gboolean
is_left_to_driver (const CCLValue *arg)
{
  return get_part_kind (arg) == CCL_PART_WHOLE
         && (ccl_is_kind (arg->data.v_object, CCL_IMAGE) || is_read_only (arg->data.v_object));
}

static gboolean
add_value (CCLTeamArgs *self, const Check *check, const CCLValue *arg)
{
  CCLValue value = *arg;
  gpointer object = arg->kind == CCL_VALUE_OBJECT ? (gpointer) arg->data.v_object : NULL;

  if (arg->kind == CCL_VALUE_ARRAY)
    return refuse (check, _ ("is an array, which belongs to one queue; pass its buffer"));

  if (arg->kind == CCL_VALUE_HOST || ccl_is_kind (object, CCL_BUFFER)
      || ccl_is_kind (object, CCL_IMAGE))
    {
      if (get_part_kind (arg) == CCL_PART_NONE)
        return refuse (check, _ ("needs a mark, such as CCL_SPLIT () or CCL_WHOLE ()"));
      if (object == NULL || (ccl_is_kind (object, CCL_BUFFER) && !is_left_to_driver (arg)))
        return add_array (self, check, arg);
      if (!is_left_to_driver (arg))
        return refuse (check, _ ("is not a buffer, and so cannot be split"));
      /* An image reaches the second server as garbage, with no error. */
      if (ccl_is_kind (object, CCL_IMAGE) && check->team->has_remote && check->team->n_members > 1)
        return refuse (check, _ ("is an image, which remote devices cannot share"));
    }
  else if (object != NULL && !ccl_is_kind (object, CCL_SAMPLER))
    return refuse (check, _ ("cannot be shared among devices"));

  if (object != NULL)
    g_object_ref (object);
  else if (arg->kind == CCL_VALUE_BYTES || arg->kind == CCL_VALUE_VECTOR)
    value.data.v_bytes = g_memdup2 (arg->data.v_bytes, arg->size);
  value.type_name = g_intern_string (arg->type_name);
  self->values[check->position] = value;
  return TRUE;
}

/* Refuses memory that is left to the driver if a part of it is written through another argument. The
 * devices write to copies of their own, so reads would never see that. */
static gboolean
check_left_to_driver (const CCLTeamArgs *self, const Check *check)
{
  const CCLValue *value = &self->values[check->position];

  if (self->array_of[check->position] >= 0 || value->kind != CCL_VALUE_OBJECT
      || !CCL_IS_MEMOBJ (value->data.v_object))
    return TRUE;

  gpointer object = (gpointer) value->data.v_object;
  Extent whole = locate (object, (CCLByteRange){ 0, ccl_memobj_size (object) });

  for (const CCLTeamArray *array = self->arrays; array < self->arrays + self->n_arrays; array++)
    if (array->fetched && (array->buffer == NULL || !is_read_only (array->buffer))
        && overlap (whole, locate_needed (array)))
      return refuse (check, _ ("overlaps argument %u, and one of them is written"),
                     array->position);
  return TRUE;
}

gboolean
ccl_team_args_init (CCLTeamArgs *self, const CCLTeam *team, CCLKernel *kernel, CCLRows rows,
                    const CCLValue *args, guint n_args, GError **err)
{
  Check check = { team, kernel, ccl_kernel_get_signature (kernel, err), rows, 0, err };

  *self = (CCLTeamArgs){ n_args, 0, g_new0 (CCLValue, n_args), g_new (int, n_args),
                         g_new (CCLTeamArray, n_args) };
  if (check.signature == NULL)
    return FALSE;

  for (; check.position < n_args; check.position++)
    {
      self->array_of[check.position] = -1;
      if (!add_value (self, &check, &args[check.position]))
        return FALSE;
    }

  for (check.position = 0; check.position < n_args; check.position++)
    if (!check_left_to_driver (self, &check))
      return FALSE;

  for (guint i = 0; i < self->n_arrays; i++)
    {
      CCLTeamArray *array = &self->arrays[i];

      check.position = array->position;
      array->copy = g_try_malloc (MAX (array->needed.size, 1));
      if (array->copy == NULL)
        return refuse (&check, _ ("needs a copy of %zu bytes, for which there is no memory"),
                       array->needed.size);
      if (array->host != NULL && array->sent)
        memcpy (array->copy, array->host + array->needed.start, array->needed.size);
    }
  return TRUE;
}

void
ccl_team_args_commit (const CCLTeamArgs *self)
{
  for (guint i = 0; i < self->n_arrays; i++)
    {
      const CCLTeamArray *array = &self->arrays[i];

      if (array->host != NULL && array->fetched)
        memcpy (array->host + array->needed.start, array->copy, array->needed.size);
    }
}

void
ccl_team_args_clear (CCLTeamArgs *self)
{
  for (guint i = 0; i < self->n_values; i++)
    if (self->values[i].kind == CCL_VALUE_OBJECT)
      ccl_wrapper_drop ((gpointer) self->values[i].data.v_object);
    else if (self->values[i].kind == CCL_VALUE_BYTES || self->values[i].kind == CCL_VALUE_VECTOR)
      g_free ((gpointer) self->values[i].data.v_bytes);

  for (guint i = 0; i < self->n_arrays; i++)
    {
      ccl_wrapper_drop (self->arrays[i].buffer);
      g_free (self->arrays[i].copy);
    }
  g_free (self->values);
  g_free (self->array_of);
  g_free (self->arrays);
}
