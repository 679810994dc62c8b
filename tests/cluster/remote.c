/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What only real servers can show. Each test needs a fresh pair, from the script with-servers. */

#include <gio/gio.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "ccl-test.h"

#define FIRST_PORT 21000
#define PORT_STEP 10
#define N_ITEMS (1 << 21)
#define SOURCE test_read_kernels ("cluster/kernels/step.cl")

static cl_uint items[N_ITEMS];

static CCLTeam *
new_team (CCLProgram **program)
{
  GError *err = NULL;
  CCLTeam *team = ccl_team_new_default (&err);
  CCLContext *ctx = ccl_team_get_context (team);

  test_write ("step.h", "#define STEP 3\n");
  *program = ccl_program_load (ctx, test_write ("step.cl", SOURCE), NULL, &err);
  g_assert_no_error (err);
  g_assert_cmpuint (ccl_team_get_size (team), ==, 2);
  for (guint i = 0; i < 2; i++)
    g_assert_true (ccl_device_is_remote (ccl_context_get_device (ctx, i, NULL)));
  return team;
}

/* Adds STEP to every item. On an error, no item may have changed. */
static gboolean
step_up (CCLTeam *team, CCLProgram *program, cl_uint spin, GError **err)
{
  cl_uint before = items[0];
  gboolean done =
      ccl_team_launch (team, ccl_program_get_kernel (program, "step_up", err), CCL_RANGE (N_ITEMS),
                       err, CCL_SPLIT (CCL_HOST (items, sizeof items), sizeof *items), spin);

  for (guint i = 0; i < N_ITEMS; i++)
    g_assert_cmpuint (items[i], ==, done ? before + 3 : before);
  return done;
}

/* What the kernel of the operating system has counted on this process's sockets to a server. */
static void
count_traffic (guint server, double *sent, double *received)
{
  *sent = *received = 0;
  for (int fd = 0; fd < 1024; fd++)
    {
      struct sockaddr_in peer = { 0 };
      struct tcp_info info;

      if (getpeername (fd, (struct sockaddr *) &peer, &(socklen_t){ sizeof peer }) == 0
          && (ntohs (peer.sin_port) - FIRST_PORT) / PORT_STEP == (int) server
          && getsockopt (fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){ sizeof info }) == 0)
        {
          *sent += (double) info.tcpi_bytes_acked;
          *received += (double) info.tcpi_bytes_received;
        }
    }
}

static void
test_traffic (void)
{
  g_autoptr (CCLProgram) program = NULL;
  g_autoptr (CCLTeam) team = new_team (&program);
  GError *err = NULL;
  CCLKernel *kernel = ccl_program_get_kernel (program, "step_up", &err);

  for (guint round = 0; round < 3; round++)
    {
      double part[2], sent[2], received[2], now_sent, now_received;

      for (guint i = 0; i < 2; i++)
        {
          part[i] = ccl_team_get_share (team, kernel, i) * sizeof items;
          count_traffic (i, &sent[i], &received[i]);
        }
      step_up (team, program, 0, &err);
      g_assert_no_error (err);
      for (guint i = 0; i < 2; i++)
        {
          count_traffic (i, &now_sent, &now_received);
          g_test_message ("Server %u: a part of %.0f bytes, %.0f sent, %.0f received", i, part[i],
                          now_sent - sent[i], now_received - received[i]);
          g_assert_cmpfloat_with_epsilon (now_sent - sent[i], part[i], 16384);
          g_assert_cmpfloat_with_epsilon (now_received - received[i], part[i], 16384);
        }
    }
}

static void
test_includes (void)
{
  g_autoptr (CCLProgram) program = NULL;
  g_autoptr (CCLTeam) team = new_team (&program);
  g_autofree char *options = g_strconcat ("-I", g_get_user_data_dir (), NULL);
  GError *err = NULL;

  step_up (team, program, 0, &err);
  g_assert_no_error (err);

  /* The servers could not have found the header themselves. */
  g_autoptr (CCLProgram) bare =
      ccl_program_new_from_source (ccl_team_get_context (team), SOURCE, &err);
  ccl_program_build (bare, options, &err);
  assert_fails (&err, CCL_OCL_ERROR, CL_BUILD_PROGRAM_FAILURE, "step.h");
}

static void
check_reloading (CCLTeam *team, const char *path)
{
  CCLContext *ctx = ccl_team_get_context (team);
  GError *err = NULL;
  g_autoptr (CCLProgram) reloaded = ccl_program_load (ctx, path, NULL, &err);
  g_autofree char *bytes = NULL;
  gsize size;

  step_up (team, reloaded, 0, &err);
  g_assert_no_error (err);
  g_assert_cmpint (ccl_program_get_origin (reloaded), ==, CCL_ORIGIN_BINARY);

  /* A truncated binary must be refused, because it would crash the client or a server. */
  g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
  g_assert_true (g_file_set_contents (path, bytes, (gssize) size / 2, NULL));
  g_assert_null (ccl_program_load (ctx, path, NULL, &err));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_INVALID_DATA, path);
  step_up (team, reloaded, 0, &err);
  g_assert_no_error (err);
}

static void
test_binary_and_bundle (void)
{
  g_autoptr (CCLProgram) program = NULL;
  g_autoptr (CCLTeam) team = new_team (&program);
  CCLDevice *second = ccl_context_get_device (ccl_team_get_context (team), 1, NULL);
  GError *err = NULL;

  ccl_program_save_binary (program, second, test_path ("step.bin"), &err);
  ccl_program_save_bundle (program, test_path ("step.cclb"), &err);
  g_assert_no_error (err);
  check_reloading (team, test_path ("step.bin"));
  check_reloading (team, test_path ("step.cclb"));
}

/* The client takes a local size that the server will not, and then reports success. */
static void
test_refused_kernel (void)
{
  g_autoptr (CCLProgram) program = NULL;
  g_autoptr (CCLTeam) team = new_team (&program);
  GError *err = NULL;

  ccl_team_launch (team, ccl_program_get_kernel (program, "pairs", &err),
                   CCL_WITH_LOCAL (CCL_RANGE (8), 4), &err,
                   CCL_SPLIT (CCL_HOST (items, 8 * sizeof *items), sizeof *items));
  assert_fails (&err, CCL_ERROR, CCL_ERROR_OTHER, "device 0 ('", "did not run kernel 'pairs'");
  step_up (team, program, 0, &err);
  g_assert_no_error (err);
}

static void
signal_second_server (int number)
{
  guint64 pid;

  g_assert_true (
      g_ascii_string_to_unsigned (g_getenv ("TEST_SERVER_PID"), 10, 2, G_MAXINT, &pid, NULL));
  g_assert_cmpint (kill ((pid_t) pid, number), ==, 0);
}

typedef struct
{
  int signal;
  gboolean in_mid_run;
  cl_uint spin;
} Loss;

static gpointer
signal_soon (gpointer data)
{
  g_usleep (g_test_rand_int_range (100000, 400000));
  signal_second_server (((const Loss *) data)->signal);
  return NULL;
}

/* It passes only if the program can also free everything and exit. */
static void
test_loss (gconstpointer data)
{
  const Loss *loss = data;
  GError *err = NULL;
  g_autoptr (CCLTeam) team = ccl_team_new_default (&err);
  g_autofree char *text = g_strconcat ("#define STEP 3", strstr (SOURCE, "\nkernel"), NULL);
  g_autoptr (CCLProgram) program =
      ccl_program_load_source (ccl_team_get_context (team), text, NULL, &err);
  GThread *thread = NULL;
  gint64 start;

  step_up (team, program, 0, &err);
  g_assert_no_error (err);

  ccl_team_set_timeout (team, 3000);
  if (loss->in_mid_run)
    thread = g_thread_new ("signal", signal_soon, (gpointer) loss);
  else
    signal_second_server (loss->signal);

  do
    start = g_get_monotonic_time ();
  while (step_up (team, program, loss->spin, &err));

  g_test_message ("After %.0f ms: %s", (double) (g_get_monotonic_time () - start) / 1000,
                  err->message);
  if (loss->signal == SIGKILL)
    assert_fails (&err, CCL_OCL_ERROR, CL_DEVICE_NOT_AVAILABLE, "device 1 ('", "is lost");
  else
    assert_fails (&err, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "3000 ms from device 1 ('");

  g_assert_false (step_up (team, program, 0, &err));
  g_assert_nonnull (strstr (err->message, "device 1"));
  g_clear_error (&err);
  g_clear_pointer (&thread, g_thread_join);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/remote/traffic", test_traffic);
  test_add_bare ("/remote/includes", test_includes);
  test_add_bare ("/remote/binary-and-bundle", test_binary_and_bundle);
  test_add_bare ("/remote/refused-kernel", test_refused_kernel);
  g_test_add_data_func ("/remote/killed-while-idle", &(Loss){ SIGKILL, FALSE, 0 }, test_loss);
  g_test_add_data_func ("/remote/killed-in-a-kernel", &(Loss){ SIGKILL, TRUE, 100000 }, test_loss);
  g_test_add_data_func ("/remote/killed-amid-transfers", &(Loss){ SIGKILL, TRUE, 0 }, test_loss);
  g_test_add_data_func ("/remote/silent-while-idle", &(Loss){ SIGSTOP, FALSE, 0 }, test_loss);
  g_test_add_data_func ("/remote/silent-amid-transfers", &(Loss){ SIGSTOP, TRUE, 0 }, test_loss);
  return g_test_run ();
}
