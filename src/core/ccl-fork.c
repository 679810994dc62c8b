/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "core/ccl-fork-private.h"

#include "core/ccl-error-private.h"

#ifdef HAVE_PTHREAD_ATFORK
#include <pthread.h>
#endif

gboolean ccl_forked;

static void (*dispose_object) (GObject *object);

#ifdef HAVE_PTHREAD_ATFORK
static void
enter_child (void)
{
  ccl_forked = TRUE;
}
#endif

void
ccl_fork_watch (void)
{
#ifdef HAVE_PTHREAD_ATFORK
  static gsize watching;

  if (g_once_init_enter (&watching))
    {
      pthread_atfork (NULL, NULL, enter_child);
      g_once_init_leave (&watching, TRUE);
    }
#endif
}

void
ccl_fork_explain (GError **err)
{
  ccl_set_error (
      err, CCL_ERROR_OTHER,
      _ ("Cannot use OpenCL after fork(): the parent process had already used it, and "
         "drivers do not survive that. Fork before the first call, or exec in the child"));
}

gboolean
ccl_fork_refuse_task (GTask *task)
{
  CCL_HANDLES_ERRORS (NULL);
  GError *error = NULL;

  if (ccl_failed (&error))
    g_task_return_error (task, error);
  return ccl_forked;
}

static void
dispose (GObject *object)
{
  /* A reference that is taken here stops the finalization. */
  if (G_UNLIKELY (ccl_forked))
    g_object_ref (object);
  else
    dispose_object (object);
}

void
ccl_fork_protect_class (GObjectClass *klass)
{
  if (dispose_object == NULL)
    dispose_object = klass->dispose;
  klass->dispose = dispose;
}
