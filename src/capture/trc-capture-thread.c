#include "capture/trc-capture-thread-private.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "capture/trc-capture-encode-private.h"

#define PATIENCE_NS 1000000000
#define DROPS_PER_CHECK 1024

atomic_bool trc_capture_has_recorder;
_Thread_local TrcCaptureThread trc_capture_thread;

static int control_fd = -1;
static struct stat control_file;
static pthread_key_t thread_key;

/* Once the recorder has kept a thread waiting too long, none waits for it again. */
static atomic_bool is_recorder_late;

/* Whether the recorder lives, and the program has not put a file of its own in the socket's place.
 */
static bool
check_recorder (void)
{
  struct pollfd control = { control_fd };
  struct stat file;

  if (fstat (control_fd, &file) != 0 || file.st_ino != control_file.st_ino ||
      file.st_dev != control_file.st_dev)
    return false;

  if (poll (&control, 1, 0) > 0)
    trc_capture_has_recorder = false;
  return trc_capture_has_recorder;
}

/* Threads and processes share the socket. Each asks once and takes one answer, whosever it is. */
static bool
wait_for_ring (TrcCaptureThread *self)
{
  int64_t limit_ns = read_clock () + PATIENCE_NS;

  if (!self->has_asked)
    self->has_asked = trc_capture_ring_request (control_fd);

  while (self->has_asked && !trc_capture_ring_receive (&self->ring, control_fd))
    {
      self->was_refused = errno != EAGAIN;
      if (read_clock () > limit_ns)
        is_recorder_late = true;
      if (self->was_refused || is_recorder_late)
        break;

      poll (&(struct pollfd){ control_fd, POLLIN }, 1, 50);
    }

  return self->ring.header != NULL;
}

/* Threads often share a name, so the id goes with it. */
static void
name_group (TrcCaptureThread *self)
{
  char name[16] = "";

  pthread_getname_np (pthread_self (), name, sizeof name);
  if (gettid () == self->pid)
    strcpy (self->group, "Main thread");
  else
    snprintf (self->group, sizeof self->group, "%s %u", name, (unsigned) gettid () % 10000000);
}

bool
trc_capture_thread_connect (TrcCaptureThread *self)
{
  int saved_errno = errno;
  int cancel_state;

  if (self->was_refused)
    return false;

  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
  self->was_refused = !check_recorder ();
  if (!self->was_refused && wait_for_ring (self))
    {
      self->pid = getpid ();
      name_group (self);
      pthread_setspecific (thread_key, self);
    }
  pthread_setcancelstate (cancel_state, NULL);

  errno = saved_errno;
  return self->ring.header != NULL;
}

static bool
has_room (TrcCaptureThread *self, size_t length)
{
  size_t head = atomic_load_explicit (&self->ring.header->head, memory_order_acquire);

  self->room = head > self->tail ? head - self->tail : head + self->ring.size - self->tail;
  return length < self->room;
}

bool
trc_capture_thread_find_room (TrcCaptureThread *self, size_t length)
{
  int saved_errno = errno;
  int cancel_state;

  if (has_room (self, length))
    return true;

  /* A ring that stays full may have lost its recorder. */
  if (self->ring.header->n_dropped++ % DROPS_PER_CHECK == 0)
    {
      pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
      check_recorder ();
      pthread_setcancelstate (cancel_state, NULL);
    }

  errno = saved_errno;
  return false;
}

/* Also runs in a forked child, which must not write to its parent's ring. */
static void
forget_ring (void)
{
  trc_capture_ring_unmap (&trc_capture_thread.ring);
  trc_capture_thread = (TrcCaptureThread){ 0 };
}

static void
thread_exited_cb (void *data)
{
  TrcCaptureThread *self = data;

  if (self->ring.header != NULL && has_room (self, TRC_CAPTURE_FRAME_HEADER_SIZE))
    {
      store_header (self->ring.body + self->tail, TRC_CAPTURE_FRAME_HEADER_SIZE,
                    TRC_CAPTURE_END_OF_RING, (Origin){ read_clock (), -1, -1 });
      end_frame (self, TRC_CAPTURE_FRAME_HEADER_SIZE);
    }

  forget_ring ();
}

static bool
is_socket_pair (int fd)
{
  struct sockaddr_un peer = { 0 };
  socklen_t length = sizeof peer;

  return getpeername (fd, (struct sockaddr *) &peer, &length) == 0 && peer.sun_family == AF_UNIX &&
         peer.sun_path[0] == '\0' && getsockname (fd, (struct sockaddr *) &peer, &length) == 0 &&
         length == sizeof (sa_family_t);
}

/* A program can inherit the variable without the socket. So this runs before the program can have
 * opened something else under that number. */
__attribute__ ((constructor (101))) static void
find_recorder (void)
{
  const char *variable = secure_getenv (TRC_CAPTURE_CONTROL_VARIABLE);
  int saved_errno = errno;
  long fd = variable != NULL ? strtol (variable, NULL, 10) : -1;

  if (fd > STDERR_FILENO && fd <= INT32_MAX && is_socket_pair ((int) fd) &&
      fstat ((int) fd, &control_file) == 0 && pthread_atfork (NULL, NULL, forget_ring) == 0 &&
      pthread_key_create (&thread_key, thread_exited_cb) == 0)
    {
      control_fd = (int) fd;
      trc_capture_has_recorder = true;
    }

  errno = saved_errno;
}

/* A thread that outlives a plug-in must not call into it. */
__attribute__ ((destructor (101))) static void
unload (void)
{
  trc_capture_has_recorder = false;
  if (control_fd >= 0)
    pthread_key_delete (thread_key);
}
