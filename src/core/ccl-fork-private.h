/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A driver does not survive fork(): the child has none of its threads, and its locks may stay
 * locked forever. So once a process has used a driver, its children never call one. */

#pragma once

#include <gio/gio.h>

/* Whether this process was forked from one that had used a driver. It is set before the child has a
 * second thread. */
G_GNUC_INTERNAL extern gboolean ccl_forked;

/* Notes that the process has used a driver. */
void ccl_fork_watch (void);

/* Sets @err to explain that OpenCL cannot be used after fork(), unless it is already set. */
G_GNUC_NO_INLINE void ccl_fork_explain (GError **err);

/* If ccl_forked is set, ends @task with that error and returns TRUE. The task could not run anyway,
 * because the child lacks GLib's worker threads too. */
gboolean ccl_fork_refuse_task (GTask *task);

/* Stops objects of @klass from being finalized while ccl_forked is set, as that would call the
 * driver. @klass must derive directly from GObject. */
void ccl_fork_protect_class (GObjectClass *klass);
