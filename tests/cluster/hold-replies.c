/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Preloaded into the client, to close a race in PoCL-Remote 6.0 and 7.1.
 *
 * Its sending thread stores a time in each request after writing it, and by then the reply may have
 * come and the request been freed. That is common when a server takes the sender's core. So replies
 * are held back here until the sender has moved on, which it shows by taking its next lock. */

#include <dlfcn.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/uio.h>
#include <unistd.h>

/* A server's ports differ only in their last digit. */
#define PORT_STEP 10

#define NEXT(name) ((__typeof__ (&(name))) dlsym (RTLD_NEXT, #name))

static _Thread_local atomic_int *sending;

/* How many threads are sending to the server behind @fd; NULL if there is no server. */
static atomic_int *
find_senders (int fd)
{
  static atomic_int senders[UINT16_MAX / PORT_STEP + 1];
  struct sockaddr_in peer = { 0 };

  if (getpeername (fd, (struct sockaddr *) &peer, &(socklen_t){ sizeof peer }) != 0
      || peer.sin_family != AF_INET)
    return NULL;
  return &senders[ntohs (peer.sin_port) / PORT_STEP];
}

static void
move_on (void)
{
  if (sending != NULL)
    (*sending)--;
  sending = NULL;
}

ssize_t
writev (int fd, const struct iovec *vectors, int count)
{
  if (sending == NULL && (sending = find_senders (fd)) != NULL)
    (*sending)++;

  ssize_t written = NEXT (writev) (fd, vectors, count);

  if (written < 0)
    move_on ();
  return written;
}

ssize_t
write (int fd, const void *bytes, size_t size)
{
  return writev (fd, &(struct iovec){ (void *) bytes, size }, 1);
}

int
pthread_mutex_lock (pthread_mutex_t *mutex)
{
  static int (*_Atomic next) (pthread_mutex_t *);

  if (next == NULL)
    next = NEXT (pthread_mutex_lock);
  move_on ();
  return next (mutex);
}

ssize_t
read (int fd, void *bytes, size_t size)
{
  move_on ();

  ssize_t n_read = NEXT (read) (fd, bytes, size);
  atomic_int *senders = n_read > 0 ? find_senders (fd) : NULL;

  while (senders != NULL && *senders > 0)
    usleep (10);
  return n_read;
}
