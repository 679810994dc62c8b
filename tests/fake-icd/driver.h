/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What the fake driver's files share. */

#pragma once

#include "fake.h"

#include <string.h>

/* Entry points have the parameters that OpenCL gives them. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef enum
{
  PLATFORM,
  DEVICE,
  CONTEXT,
  QUEUE,
  EVENT,
  MEMORY,
  SAMPLER,
  SVM,
  PROGRAM,
  KERNEL
} Kind;

/* Every handle. Its memory lasts until fake_reset(), so that a stale one is recognised. */
typedef struct Object Object;
struct Object
{
  Kind kind;
  cl_uint version; /* of its platform */
  Object *parent;
  guint references; /* the caller's */
  guint holds;      /* of the objects made from it */
  gboolean permanent, broken;
  GHashTable *answers;
  GArray *callbacks;
  GPtrArray *devices; /* of a platform, context or program */

  FakeQuirks quirks;

  /* Memory. An image is rows of pixels of 4 bytes. */
  guchar *bytes;
  gboolean owns_bytes;
  size_t size, pitch[2];

  /* Programs and kernels. */
  char *text;           /* a program's source, or a kernel's name */
  GStrv params;         /* a kernel's declarations */
  GHashTable *statuses; /* of the latest build, by device */
  gboolean from_binary, has_arg_info;
  cl_int variable;
  guint n_launches;
  guint64 args[8];
  guint args_set, args_svm; /* a bit for each */
};

typedef struct
{
  void (CL_CALLBACK *on_destroy) (void *handle, void *data); /* one of the two */
  void (CL_CALLBACK *on_status) (cl_event event, cl_int status, void *data);
  void *data;
} Callback;

extern GRecMutex driver_lock;

/* Every object, oldest first. */
GPtrArray *all_objects (void);

gpointer object_new (Kind kind, gpointer parent);
Object *object_check (gconstpointer handle, Kind kind);
void object_release (Object *self);

/* The answer to @param, or NULL. */
gconstpointer object_peek (const Object *self, cl_uint param);

#define QUERY_PARAMS cl_uint param, size_t size, void *value, size_t *size_out
#define QUERY_ARGS size, value, size_out

cl_int reply (const void *data, size_t length, size_t size, void *value, size_t *size_out);
cl_int reply_text (const char *text, size_t size, void *value, size_t *size_out);
cl_int reply_answer (const Object *self, QUERY_PARAMS);
cl_int reply_list (const void *items, guint n_items, size_t item_size, cl_uint room, void *out,
                   cl_uint *n_out);

#define REPLY(T, ...) reply (&(T){ __VA_ARGS__ }, sizeof (T), QUERY_ARGS)

/* Counts a call, and tells whether it is to fail. */
gboolean enter (const char *function, cl_uint since, const Object *object);

/* Each entry point starts with one of these. They lock the driver, and call the handle `self`. */
#define BEGIN(since, handle, kind)                                                                 \
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock);                      \
  Object *self = object_check ((handle), (kind));                                                  \
  gboolean faulty = enter (__func__, (since), self)

#define CALL(since, handle, kind)                                                                  \
  BEGIN (since, handle, kind);                                                                     \
  if (faulty)                                                                                      \
  return FAKE_FAULT

#define CREATE(since, handle, kind)                                                                \
  BEGIN (since, handle, kind);                                                                     \
  if (conclude (status_out, faulty ? FAKE_FAULT : CL_SUCCESS), faulty)                             \
  return NULL

/* For a call that fills the array `out`. To fail silently, it leaves that as it is. */
#define CREATE_MANY(since, handle, kind)                                                           \
  BEGIN (since, handle, kind);                                                                     \
  cl_int status = out != NULL ? CL_SUCCESS : FAKE_FAULT;                                           \
  if (faulty)                                                                                      \
  return conclude (&status, FAKE_FAULT), status

/* Stores @status, and gives NULL. */
void *conclude (cl_int *status_out, cl_int status);

/* A command takes effect, and ends, as it is enqueued. */
#define EVENT_PARAMS cl_uint n_wait, const cl_event *wait, cl_event *event
#define DONE(type) command_end (self, CL_COMMAND_##type, n_wait, wait, event)

cl_int command_end (Object *queue, cl_command_type type, EVENT_PARAMS);

/* Gives @self its devices, and the answers that list and count them. */
void set_devices (Object *self, guint n_devices, gconstpointer devices, cl_uint list_param,
                  cl_uint count_param);

/* The declaration of each kernel in a program: group 1 is its name, and 2 its parameters. */
GMatchInfo *program_find_kernels (const Object *program);
gboolean program_is_built (const Object *program);

cl_program CL_API_CALL create_program_with_il_khr (cl_context context, const void *il, size_t size,
                                                   cl_int *status_out);

/* Gives an extension's function, or NULL. */
void *find_extension (const char *name);
