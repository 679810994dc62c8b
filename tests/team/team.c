/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A team of all the driver's devices: three on PoCL, one on Oclgrind, two servers in a cluster. */

#include <gio/gio.h>
#include <string.h>

#include "ccl-test.h"

typedef struct
{
  CCLTeam *team;
  CCLContext *ctx;
  CCLQueue *queue; /* the first device's */
  CCLProgram *program;
  GError *err;
} Crew;

#define HOST(array) CCL_HOST (array, sizeof (array))

static void
crew_clear (Crew *c)
{
  g_assert_no_error (c->err);
  g_clear_object (&c->program);
  g_clear_object (&c->team);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Crew, crew_clear)

static Crew
crew_new (void)
{
  const char *source = test_read_kernels ("team/kernels/team.cl");
  Crew c = { 0 };

  c.team = ccl_team_new_default (&c.err);
  c.ctx = ccl_team_get_context (c.team);
  c.queue = ccl_team_get_queue (c.team, 0);
  c.program = ccl_program_load_source (c.ctx, source, NULL, &c.err);
  g_assert_no_error (c.err);
  return c;
}

static CCLKernel *
get (Crew *c, const char *name)
{
  return ccl_program_get_kernel (c->program, name, &c->err);
}

static float *
new_floats (GRand *rand, size_t count)
{
  float *floats = g_new (float, count);

  for (size_t i = 0; i < count; i++)
    floats[i] = (float) g_rand_double_range (rand, -1000, 1000);
  return floats;
}

static guint8 *
new_bytes (GRand *rand, size_t count)
{
  guint8 *bytes = g_malloc (count);

  for (size_t i = 0; i < count; i++)
    bytes[i] = (guint8) g_rand_int (rand);
  return bytes;
}

static void
assert_holds (Crew *c, CCLBuffer *buffer, const void *expected, size_t size)
{
  g_autofree void *found = g_malloc (size);

  ccl_buffer_read (buffer, c->queue, found, size, &c->err);
  g_assert_no_error (c->err);
  g_assert_cmpmem (found, size, expected, size);
}

static void
test_members (void)
{
  g_auto (Crew) c = crew_new ();
  CCLPlatform *platform = ccl_context_get_platform (c.ctx, &c.err);
  guint size = ccl_team_get_size (c.team);

  g_test_message ("A team of %u", size);
  g_assert_cmpuint (size, ==, ccl_platform_get_num_devices (platform, &c.err));
  for (guint i = 0; i < size; i++)
    {
      g_assert_true (ccl_queue_get_device (ccl_team_get_queue (c.team, i), &c.err)
                     == ccl_context_get_device (c.ctx, i, &c.err));
      g_assert_cmpfloat (ccl_team_get_share (c.team, get (&c, "saxpy"), i), ==,
                         (double) (1.0 / size));
    }

  g_assert_null (ccl_team_new (c.ctx, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &c.err));
  g_assert_null (ccl_team_new_default (&c.err));
  g_assert_false (ccl_team_launch (NULL, NULL, CCL_RANGE (1), &c.err));
  assert_fails (&c.err, CCL_ERROR, CCL_ERROR_ARGS, "in order");

  ccl_team_set_timeout (NULL, 1);
  g_assert_null (ccl_team_get_context (NULL));
  g_assert_null (ccl_team_get_queue (NULL, 0));
  g_assert_cmpuint (ccl_team_get_size (NULL), ==, 0);
}

/* Each case runs on one device, on the team with host arrays, and on the team with buffers. */
static void
test_items_equal_one_device (void)
{
  static const size_t sizes[] = { 1, 2, 3, 5, 31, 33, 97, 257, 1021, 4099, 10007 };
  g_auto (Crew) c = crew_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  CCLKernel *saxpy = get (&c, "saxpy");

  for (guint i = 0; i < 3 * G_N_ELEMENTS (sizes); i++)
    {
      size_t n = sizes[i / 3], offset = g_rand_int_range (rand, 0, 4), end = offset + n;
      size_t size = (end + 2) * sizeof (float);
      CCLRange range = i % 3 == 0 ? CCL_RANGE (n) : CCL_RANGE_PADDED (n);
      g_autofree float *x = new_floats (rand, end + 2), *y = new_floats (rand, end + 2);
      g_autoptr (CCLBuffer) dx = ccl_buffer_new_copy (c.ctx, x, size, &c.err);
      g_autoptr (CCLBuffer) alone = ccl_buffer_new_copy (c.ctx, y, size, &c.err);
      g_autoptr (CCLBuffer) shared = ccl_buffer_new_copy (c.ctx, y, size, &c.err);

      range.offset[0] = offset;
      range.local[0] = i % 3 == 2 ? g_rand_int_range (rand, 1, 50) : 0;
      ccl_launch (saxpy, c.queue, range, &c.err, 0.3, dx, alone, end);
      ccl_queue_finish (c.queue, &c.err);
      ccl_team_launch (c.team, saxpy, range, &c.err, 0.3, CCL_SPLIT_IN (CCL_HOST (x, size), 4),
                       CCL_SPLIT (CCL_HOST (y, size), 4), end);
      ccl_team_launch (c.team, saxpy, range, &c.err, 0.3, CCL_SPLIT_IN (dx, 4),
                       CCL_SPLIT (shared, 4), end);
      assert_holds (&c, alone, y, size);
      assert_holds (&c, shared, y, size);
    }
}

static void
test_rows_equal_one_device (void)
{
  g_auto (Crew) c = crew_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  g_autofree guint8 *table = new_bytes (rand, 251);
  g_autoptr (CCLBuffer) kept =
      ccl_buffer_new (c.ctx, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 251, table, &c.err);
  g_autoptr (CCLBuffer) plain = ccl_buffer_new_copy (c.ctx, table, 251, &c.err);
  CCLKernel *blur = get (&c, "blur");

  for (guint i = 0; i < 36; i++)
    {
      int width = g_rand_int_range (rand, 1, 40), halo = g_rand_int_range (rand, 0, 7);
      int height = g_rand_int_range (rand, 1, i % 4 == 0 ? 4 : i % 4 == 1 ? 400 : 50);
      size_t size = (size_t) width * height;
      g_autofree guint8 *in = new_bytes (rand, size), *out = new_bytes (rand, size);
      g_autoptr (CCLBuffer) din = ccl_buffer_new_copy (c.ctx, in, size, &c.err);
      g_autoptr (CCLBuffer) alone = ccl_buffer_new_copy (c.ctx, out, size, &c.err);
      g_autoptr (CCLBuffer) shared = ccl_buffer_new_copy (c.ctx, out, size, &c.err);
      CCLRange range = i % 3 == 0   ? CCL_RANGE (width, height)
                       : i % 3 == 1 ? CCL_RANGE_PADDED (width, height)
                                    : CCL_WITH_LOCAL (CCL_RANGE_PADDED (width, height), 4, 3);

      /* To a plain launch, a marked buffer is just that buffer. */
      ccl_launch (blur, c.queue, range, &c.err, CCL_SPLIT_HALO (din, width, halo),
                  CCL_SPLIT_OUT (alone, width), CCL_WHOLE (plain), width, height, halo);
      ccl_queue_finish (c.queue, &c.err);
      ccl_team_launch (c.team, blur, range, &c.err,
                       CCL_SPLIT_HALO (CCL_HOST (in, size), width, halo),
                       CCL_SPLIT_OUT (CCL_HOST (out, size), width),
                       CCL_WHOLE (CCL_HOST (table, 251)), width, height, halo);
      ccl_team_launch (c.team, blur, range, &c.err, CCL_SPLIT_HALO (din, width, halo),
                       CCL_SPLIT_OUT (shared, width), CCL_WHOLE (i % 2 ? kept : plain), width,
                       height, halo);
      assert_holds (&c, alone, out, size);
      assert_holds (&c, shared, out, size);
    }
}

static void
test_groups_stay_whole (void)
{
  g_auto (Crew) c = crew_new ();
  int a[21][5][4];
  cl_int2 size = { { 4, 5 } };

  for (int i = 0; i < 21 * 20; i++)
    a[i / 20][i / 4 % 5][i % 4] = i;
  ccl_team_launch (c.team, get (&c, "mirror"), CCL_RANGE (4, 5, 21), &c.err,
                   CCL_SPLIT (HOST (a), sizeof a[0]), CCL_LOCAL (6, int), size);
  g_assert_no_error (c.err);
  for (int i = 0; i < 21 * 20; i++)
    g_assert_cmpint (a[i / 60 * 3 + 2 - i / 20 % 3][i / 4 % 5][i % 4 ^ 1], ==, i);
}

static void
test_image (void)
{
  g_auto (Crew) c = crew_new ();
  cl_uint pixels[7][4] = { { 2 }, { 3 }, { 5 }, { 7 }, { 11 }, { 13 }, { 17 } }, out[7];
  const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT32 };
  g_autoptr (CCLImage) image = ccl_image_new (
      c.ctx, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, pixels, &c.err, "image_type",
      CL_MEM_OBJECT_IMAGE2D, "image_width", (size_t) 7, "image_height", (size_t) 1, NULL);
  g_autoptr (CCLSampler) sampler =
      ccl_sampler_new (c.ctx, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, &c.err);

  ccl_team_launch (c.team, get (&c, "copy_row"), CCL_RANGE (7), &c.err, CCL_WHOLE (image), sampler,
                   CCL_SPLIT_OUT (HOST (out), 4));
  if (ccl_device_is_remote (ccl_queue_get_device (c.queue, NULL)))
    assert_fails (&c.err, CCL_ERROR, CCL_ERROR_ARGS, "remote devices cannot share");
  else
    {
      g_assert_no_error (c.err);
      for (guint i = 0; i < 7; i++)
        g_assert_cmpuint (out[i], ==, pixels[i][0]);
    }

  ccl_team_launch (c.team, get (&c, "copy_row"), CCL_RANGE (7), &c.err, CCL_SPLIT (image, 16),
                   sampler, CCL_SPLIT_OUT (HOST (out), 4));
  assert_fails (&c.err, CCL_ERROR, CCL_ERROR_ARGS, "argument 0", "cannot be split");
}

static void
test_only_the_part_is_sent (void)
{
  enum
  {
    N = 60
  };
  g_auto (Crew) c = crew_new ();
  int rows[N] = { 0 };
  cl_int4 seen[N];
  guint n_parts = 0;

  /* The first launch leaves zeros in every row on every device. */
  ccl_team_launch (c.team, get (&c, "survey"), CCL_RANGE (N), &c.err, CCL_WHOLE (HOST (rows)),
                   CCL_SPLIT_OUT (HOST (seen), sizeof *seen), N, 0, 0);
  g_assert_no_error (c.err);
  for (int i = 0; i < N; i++)
    {
      g_assert_true (seen[i].s[2] == 0 && seen[i].s[3] == N - 1);
      rows[i] = 1;
    }

  ccl_team_launch (c.team, get (&c, "survey"), CCL_RANGE (N), &c.err,
                   CCL_SPLIT_HALO (HOST (rows), sizeof *rows, 2),
                   CCL_SPLIT_OUT (HOST (seen), sizeof *seen), N, 1, 0);
  g_assert_no_error (c.err);
  for (int i = 0; i < N; i += seen[i].s[1], n_parts++)
    {
      g_assert_cmpint (seen[i].s[0], ==, i);
      g_assert_cmpint (seen[i].s[2], ==, MAX (i - 2, 0));
      g_assert_cmpint (seen[i].s[3], ==, MIN (i + seen[i].s[1] + 1, N - 1));
    }
  g_assert_cmpuint (n_parts, ==, ccl_team_get_size (c.team));
}

/* All devices but the first are made hundreds of times slower. */
static void
test_shares_adapt (void)
{
  g_auto (Crew) c = crew_new ();
  CCLKernel *survey = get (&c, "survey");
  guint size = ccl_team_get_size (c.team);
  cl_int4 seen[60];

  if (test_skip_unless (size > 1, "another beside it"))
    return;

  for (guint i = 0; i < 100 && (i == 0 || seen[0].s[1] < 50); i++)
    {
      double share = ccl_team_get_share (c.team, survey, 0);

      ccl_team_launch (c.team, survey, CCL_RANGE (60), &c.err, NULL,
                       CCL_SPLIT_OUT (HOST (seen), sizeof *seen), 0, 0, 3000000);
      g_assert_no_error (c.err);
      g_assert_cmpfloat_with_epsilon (seen[0].s[1], MIN (share * 60, 61 - size), 1);
    }
  g_assert_cmpint (seen[0].s[1], >=, 50);
  g_assert_cmpfloat (ccl_team_get_share (c.team, get (&c, "saxpy"), 0), ==, (double) (1.0 / size));
}

static void
test_sub_devices (Fixture *f)
{
  static const cl_device_partition_property cores[] = { CL_DEVICE_PARTITION_EQUALLY, 1, 0 };
  cl_uint count = 0;
  CCLDevice *const *devices = ccl_device_create_subdevices (f->device, cores, &count, NULL);

  if (test_skip_unless (count >= 2, "sub-devices") || devices == NULL)
    return;

  /* PoCL 3.1 still looks at a sub-device just after its last command, so these are never freed. */
  static volatile cl_device_id kept[2];
  for (guint i = 0; i < 2; i++)
    clRetainDevice (kept[i] = ccl_device_unwrap (devices[i]));

  g_autoptr (CCLTeam) team = ccl_team_new_from_devices (devices, 2, 0, &f->err);
  g_autoptr (CCLKernel) survey = ccl_kernel_new_from_source (
      ccl_team_get_context (team), test_read_kernels ("team/kernels/team.cl"), "survey", &f->err);
  cl_int4 seen[10];

  ccl_team_launch (team, survey, CCL_RANGE (10), &f->err, NULL,
                   CCL_SPLIT_OUT (HOST (seen), sizeof *seen), 0, 0, 0);
  g_assert_no_error (f->err);
  g_assert_true (ccl_queue_get_device (ccl_team_get_queue (team, 1), &f->err) == devices[1]);
  for (int i = 0; i < 10; i++)
    g_assert_cmpint (seen[i].s[0], ==, i / 5 * 5);
}

static void
test_one_array_twice (void)
{
  g_auto (Crew) c = crew_new ();
  float y[] = { 1, 2, 3, 4, 5 };
  const float expected[] = { 3, 7, 11, 15, 19 };

  ccl_team_launch (c.team, get (&c, "saxpy"), CCL_RANGE (5), &c.err, 2, CCL_SPLIT_IN (HOST (y), 4),
                   CCL_SPLIT (HOST (y), 4), 5);
  g_assert_no_error (c.err);
  g_assert_cmpmem (y, sizeof y, expected, sizeof expected);
}

static void
test_refusals (void)
{
  g_auto (Crew) c = crew_new ();
  g_auto (Crew) other = crew_new ();
  CCLKernel *saxpy = get (&c, "saxpy");
  float x[8] = { 0 }, y[8] = { 0 };
  g_autoptr (CCLBuffer) dx = ccl_buffer_new_copy (c.ctx, x, sizeof x, &c.err);
  g_autoptr (CCLBuffer) foreign = ccl_buffer_new_copy (other.ctx, x, sizeof x, &c.err);
  CCLValue in = CCL_SPLIT_IN (HOST (x), 4), out = CCL_SPLIT (HOST (y), 4);
  const struct
  {
    CCLRange range;
    CCLValue x;
    const char *text;
  } cases[] = {
    { CCL_RANGE (8), CCL_ARG (dx), "argument 1 (global float* x) needs a mark" },
    { CCL_RANGE (8), HOST (x), "needs a mark" },
    { CCL_RANGE (9), in, "has 32 bytes, too few for 9 rows of 4" },
    { CCL_WITH_OFFSET (CCL_RANGE (8), 1), in, "too few for 9 rows" },
    { CCL_RANGE (8), CCL_SPLIT_IN (dx, G_MAXSIZE / 4 + 1), "too few" },
    { CCL_RANGE (8), CCL_SPLIT_IN (dx, 0), "rows of 0 bytes" },
    { CCL_RANGE (8), CCL_SPLIT_IN (CCL_HOST (NULL, 32), 4), "null pointer" },
    { CCL_RANGE (8), CCL_SPLIT_IN (foreign, 4), "another context" },
    { CCL_RANGE (8), CCL_SPLIT_HALO (HOST (y), 4, 1), "overlaps argument 1" },
    { CCL_RANGE (4), CCL_SPLIT_IN (CCL_HOST (y + 3, 16), 4), "overlaps argument 1" },
    { CCL_RANGE (8), CCL_ARG (c.queue), "cannot be shared" },
    { CCL_RANGE (-1), in, "negative" },
    { CCL_RANGE (8), CCL_ARG (5), "cannot be int 5" },
    { CCL_RANGE (0), CCL_ARG (5), "cannot be int 5" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_false (
          ccl_team_launch (c.team, saxpy, cases[i].range, &c.err, 1, cases[i].x, out, 8));
      assert_fails (&c.err, CCL_ERROR, CCL_ERROR_ARGS, "team.c:", "'saxpy'", cases[i].text);
    }

  ccl_team_launch (c.team, saxpy, CCL_RANGE (8), &c.err, 1, in, out);
  assert_fails (&c.err, CCL_ERROR, CCL_ERROR_ARGS, "On device 0 ('", "takes 4 arguments");
  ccl_team_launch (other.team, saxpy, CCL_RANGE (8), &c.err, 1, in, out, 8);
  assert_fails (&c.err, CCL_ERROR, CCL_ERROR_ARGS, "team belongs to another context");
  ccl_launch (saxpy, c.queue, CCL_RANGE (8), &c.err, 1, in, dx, 8);
  assert_fails (&c.err, CCL_ERROR, CCL_ERROR_ARGS, "argument 1", "only a team");

  /* Neither these nor empty ranges have changed anything, and the team still works. */
  g_assert_true (ccl_team_launch (c.team, saxpy, CCL_RANGE (0), &c.err, 1, in, out, 8));
  g_assert_true (ccl_team_launch (c.team, saxpy, CCL_RANGE (0, 8), &c.err, 1, in,
                                  CCL_SPLIT_OUT (HOST (y), 4), 8));
  g_assert_cmpmem (y, sizeof y, x, sizeof x);
  g_assert_true (ccl_team_launch (c.team, saxpy, CCL_RANGE (8), &c.err, 1, in, out, 8));
  g_assert_cmpfloat (y[7], ==, 7);
}

static void
test_profiling (void)
{
  g_auto (Crew) c = crew_new ();
  g_autoptr (CCLTeam) team = ccl_team_new (c.ctx, CL_QUEUE_PROFILING_ENABLE, &c.err);
  float x[24] = { 0 }, y[24] = { 0 };

  ccl_team_launch (team, get (&c, "saxpy"), CCL_RANGE (24), &c.err, 1, CCL_SPLIT_IN (HOST (x), 4),
                   CCL_SPLIT (HOST (y), 4), 24);
  for (guint i = 0; i < ccl_team_get_size (team); i++)
    {
      static const char *const names[] = { "WRITE_BUFFER", "WRITE_BUFFER", "saxpy", "READ_BUFFER" };
      CCLQueue *queue = ccl_team_get_queue (team, i);

      ccl_queue_iter_event_init (queue);
      for (guint e = 0; e < G_N_ELEMENTS (names); e++)
        g_assert_cmpstr (ccl_event_get_final_name (ccl_queue_iter_event_next (queue)), ==,
                         names[e]);
      g_assert_null (ccl_queue_iter_event_next (queue));
    }
}

static cl_ulong
get_kernel_time (CCLTeam *team, guint member, cl_profiling_info which)
{
  CCLQueue *queue = ccl_team_get_queue (team, member);
  CCLEvent *event;

  ccl_queue_iter_event_init (queue);
  do
    event = ccl_queue_iter_event_next (queue);
  while (strcmp (ccl_event_get_final_name (event), "survey") != 0);
  return ccl_event_get_profiling_info_scalar (event, which, cl_ulong, NULL);
}

/* PoCL 3 aborts, now and then, if the third device starts while either of the others still runs. */
static void
test_pairs (Fixture *f)
{
  g_auto (Crew) c = crew_new ();
  const char *version = ccl_device_get_info_array (f->device, CL_DEVICE_VERSION, char, &c.err);
  cl_int4 seen[60];

  if (test_skip_unless (strstr (version, " pthread-") != NULL && ccl_team_get_size (c.team) == 3,
                        "the fault of PoCL 3"))
    return;

  g_autoptr (CCLTeam) team = ccl_team_new (c.ctx, CL_QUEUE_PROFILING_ENABLE, &c.err);

  ccl_team_launch (team, get (&c, "survey"), CCL_RANGE (60), &c.err, NULL,
                   CCL_SPLIT_OUT (HOST (seen), sizeof *seen), 0, 0, 1000000);
  g_assert_no_error (c.err);
  for (guint i = 0; i < 2; i++)
    g_assert_cmpuint (get_kernel_time (team, i, CL_PROFILING_COMMAND_END), <=,
                      get_kernel_time (team, 2, CL_PROFILING_COMMAND_QUEUED));
}

static void
test_kernels_are_let_go (void)
{
  g_auto (Crew) c = crew_new ();
  float y[24] = { 0 };
  cl_uint counts[6];

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      g_autoptr (CCLKernel) saxpy = ccl_kernel_new (c.program, "saxpy", &c.err);

      ccl_team_launch (c.team, saxpy, CCL_RANGE (24), &c.err, 1, CCL_SPLIT_IN (HOST (y), 4),
                       CCL_SPLIT (HOST (y), 4), 24);
      g_assert_no_error (c.err);
      counts[i] =
          ccl_program_get_info_scalar (c.program, CL_PROGRAM_REFERENCE_COUNT, cl_uint, NULL);
    }

  /* A driver may hold the kernels of the last commands a moment longer. */
  g_assert_cmpuint (counts[5], <=, counts[0] + ccl_team_get_size (c.team));
}

static void
test_timeout (void)
{
  float x[24] = { 0 }, y[24] = { 0 };

  {
    g_auto (Crew) c = crew_new ();
    guint stuck = MIN (ccl_team_get_size (c.team) - 1, 1); /* among those that start at once */
    g_autofree char *late = g_strdup_printf ("device %u ('", stuck);
    g_autoptr (CCLEvent) gate = ccl_user_event_new (c.ctx, &c.err);
    CCLEventWaitList wait = NULL;
    CCLValue in = CCL_SPLIT_IN (HOST (x), 4), out = CCL_SPLIT (HOST (y), 4);

    ccl_enqueue_barrier (ccl_team_get_queue (c.team, stuck), ccl_ewl (&wait, gate, NULL), &c.err);
    ccl_team_set_timeout (c.team, 200);
    ccl_team_launch (c.team, get (&c, "saxpy"), CCL_RANGE (24), &c.err, 1, in, out, 24);
    assert_fails (&c.err, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "'saxpy'", "200 ms", late);
    ccl_team_launch (c.team, get (&c, "saxpy"), CCL_RANGE (24), &c.err, 1, in, out, 24);
    assert_fails (&c.err, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "out of use", late);
    ccl_user_event_set_status (gate, CL_COMPLETE, &c.err);
  }

  /* The thread that was given up on frees the rest, and its results go nowhere. */
  while (!ccl_wrapper_memcheck ())
    g_usleep (10000);
  g_assert_cmpmem (y, sizeof y, x, sizeof x);
}

static gpointer
open_later (gpointer gate)
{
  g_usleep (300000);
  ccl_user_event_set_status (gate, CL_COMPLETE, NULL);
  return NULL;
}

/* The memory's earlier owner still has a command for it, on a queue that is not the team's. */
static void
test_pooled_buffer (void)
{
  g_auto (Crew) c = crew_new ();
  g_autoptr (CCLQueue) queue = ccl_queue_new (c.ctx, NULL, 0, &c.err);
  g_autoptr (CCLBufferPool) pool = ccl_buffer_pool_new (c.ctx, G_MAXSIZE, &c.err);
  g_autoptr (CCLEvent) gate = ccl_user_event_new (c.ctx, &c.err);
  CCLEventWaitList wait = NULL;
  cl_int rows[64] = { 0 };
  cl_int4 seen[64];

  /* A first launch compiles, which could take longer than the gate stays closed. */
  ccl_team_launch (c.team, get (&c, "survey"), CCL_RANGE (64), &c.err, CCL_WHOLE (HOST (rows)),
                   CCL_SPLIT_OUT (HOST (seen), sizeof *seen), 64, 0, 0);

  CCLBuffer *old = ccl_buffer_pool_acquire (pool, queue, sizeof seen, &c.err);
  ccl_buffer_enqueue_fill (old, queue, "\xFF", 1, 0, sizeof seen, ccl_ewl (&wait, gate, NULL),
                           &c.err);
  ccl_buffer_destroy (old);

  g_autoptr (CCLBuffer) buffer = ccl_buffer_pool_acquire (pool, queue, sizeof seen, &c.err);
  g_assert_cmpuint (ccl_buffer_pool_get_size (pool), ==, 0);

  GThread *thread = g_thread_new ("gate", open_later, gate);
  ccl_team_launch (c.team, get (&c, "survey"), CCL_RANGE (64), &c.err, CCL_WHOLE (HOST (rows)),
                   CCL_SPLIT_OUT (buffer, sizeof *seen), 64, 0, 0);
  g_thread_join (thread);

  ccl_buffer_read (buffer, queue, seen, sizeof seen, &c.err);
  for (int i = 0; i < 64; i++)
    g_assert_cmpint (seen[i].s[3], ==, 63);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/team/members", test_members);
  test_add_bare ("/team/items-equal-one-device", test_items_equal_one_device);
  test_add_bare ("/team/rows-equal-one-device", test_rows_equal_one_device);
  test_add_bare ("/team/groups-stay-whole", test_groups_stay_whole);
  test_add_bare ("/team/image", test_image);
  test_add_bare ("/team/only-the-part-is-sent", test_only_the_part_is_sent);
  test_add_bare ("/team/shares-adapt", test_shares_adapt);
  test_add ("/team/sub-devices", test_sub_devices);
  test_add_bare ("/team/one-array-twice", test_one_array_twice);
  test_add_bare ("/team/refusals", test_refusals);
  test_add_bare ("/team/profiling", test_profiling);
  test_add ("/team/pairs", test_pairs);
  test_add_bare ("/team/timeout", test_timeout);
  test_add_bare ("/team/kernels-are-let-go", test_kernels_are_let_go);
  test_add_bare ("/team/pooled-buffer", test_pooled_buffer);
  return g_test_run ();
}
