/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* A driver does not survive fork(): the child has none of its threads, and its locks may be held for
 * good. So once a process has used one, its children never call it. */

#pragma once

#include <gio/gio.h>

/* Whether this is such a child. It is set before the child has a second thread. */
G_GNUC_INTERNAL extern gboolean ccl_forked;

/* Notes that the process has used a driver. */
void ccl_fork_watch (void);

/* Sets @err to say so, unless it is set. */
G_GNUC_NO_INLINE void ccl_fork_explain (GError **err);

/* In such a child, ends @task with that error and gives TRUE. GLib's threads are gone too. */
gboolean ccl_fork_refuse_task (GTask *task);

/* Makes such a child keep the objects of @klass, a direct child of GObject, and never finalize
 * them. */
void ccl_fork_protect_class (GObjectClass *klass);
