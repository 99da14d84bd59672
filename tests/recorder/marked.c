/* A program for the recorder's tests. Its argument says how it behaves. It prints "survived" if it
 * reaches its end. */

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <sysprof-capture.h>
#include <tracery-capture.h>
#include <unistd.h>

#include "capture/trc-capture-thread-private.h"

#define CHECK(condition) ((condition) ? (void) 0 : abort ())

static int
get_number (const char *variable)
{
  const char *number = getenv (variable);

  CHECK (number != NULL);
  return (int) strtol (number, NULL, 10);
}

static void
mark (const char *name, int count)
{
  for (int i = 0; i < count; i++)
    {
      errno = EDOM;
      tracery_capture_span (tracery_capture_begin (), NULL, name, NULL);
      CHECK (errno == EDOM);
    }
}

static void *
work (void *data)
{
  pthread_setname_np (pthread_self (), "worker");
  mark ("job", 1000);
  tracery_capture_counter ("Test", "jobs", 1000);
  return NULL;
}

static void
run_threads_and_a_child (void)
{
  pthread_t threads[4];

  mark ("before", 1);
  for (int i = 0; i < 4; i++)
    pthread_create (&threads[i], NULL, work, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join (threads[i], NULL);

  if (fork () == 0)
    {
      mark ("child", 500);
      tracery_capture_counter ("Test", "jobs", 500);
      _exit (0);
    }

  mark ("parent", 500);
  wait (NULL);
}

static void
use_both_libraries (void)
{
  tracery_capture_instant ("Ours", "ours", NULL);
  sysprof_collector_mark (SYSPROF_CAPTURE_CURRENT_TIME, 5, "Theirs", "theirs", "");
}

/* As GJS does, if it is built with its profiler. Debian 12's is not. */
static void
write_to_the_trace_file (void)
{
  SysprofCaptureWriter *writer =
      sysprof_capture_writer_new_from_fd (get_number ("GJS_TRACE_FD"), 0);

  for (int i = 0; i < 3000; i++)
    sysprof_capture_writer_add_mark (writer, SYSPROF_CAPTURE_CURRENT_TIME, -1, getpid (), 5, "GJS",
                                     "Sweep", "");
  sysprof_capture_writer_unref (writer);
}

/* Goes round its ring, slowly enough to lose nothing. */
static void
write_long_marks (void)
{
  static char message[50000];

  memset (message, 'x', sizeof message - 1);
  for (int i = 0; i < 700; i++)
    {
      tracery_capture_instant (NULL, "long", message);
      usleep (500);
    }
}

static void
flood_a_stopped_recorder (void)
{
  mark ("first", 1);
  kill (getppid (), SIGSTOP);
  mark ("flood", 400000);
  kill (getppid (), SIGCONT);
}

static void
flood_through_libsysprof (void)
{
  sysprof_collector_mark (SYSPROF_CAPTURE_CURRENT_TIME, 5, "Theirs", "first", "");
  kill (getppid (), SIGSTOP);
  for (int i = 0; i < 400000; i++)
    sysprof_collector_mark (SYSPROF_CAPTURE_CURRENT_TIME, 5, "Theirs", "flood", "");
  kill (getppid (), SIGCONT);
}

static void
outlive_the_recorder (void)
{
  pthread_t thread;

  mark ("early", 10);
  while (tracery_capture_is_recording ())
    if (getchar () == EOF)
      mark ("late", 1000);

  pthread_create (&thread, NULL, work, NULL);
  pthread_join (thread, NULL);
}

/* The library must not talk to a socket of the program's that has taken the recorder's number. */
static void
reuse_the_number (void)
{
  int fds[2];
  char byte;

  CHECK (socketpair (AF_UNIX, SOCK_STREAM, 0, fds) == 0);
  dup2 (fds[0], get_number ("SYSPROF_CONTROL_FD"));
  mark ("lost", 1);
  CHECK (recv (fds[1], &byte, 1, MSG_DONTWAIT) < 0);
}

/* Hands over a mark, and then bytes that are no frame. */
static void
write_noise (void)
{
  TrcCaptureThread *thread;
  uint8_t *noise;

  mark ("sound", 1);
  thread = get_thread ();
  noise = thread != NULL ? begin_frame (thread, 64) : NULL;
  CHECK (noise != NULL);
  memset (noise, 0x77, 64);
  end_frame (thread, 64);
}

static void
crash (void)
{
  mark ("last words", 10);
  raise (SIGKILL);
}

static void
leave_a_child_behind (void)
{
  int fds[2];
  char byte;

  CHECK (pipe (fds) == 0);
  if (fork () != 0)
    {
      CHECK (read (fds[0], &byte, 1) == 1);
      return;
    }

  /* The recorder's end of its socket closes when the recording is over. */
  mark ("child", 1);
  CHECK (write (fds[1], "", 1) == 1);
  poll (&(struct pollfd){ get_number ("SYSPROF_CONTROL_FD"), POLLIN }, 1, -1);
  _exit (0);
}

/* Prints the ids of the metadata that libsysprof-capture finds in a capture. */
static void
read_as_sysprof_does (void)
{
  SysprofCaptureReader *reader = sysprof_capture_reader_new (getenv ("CAPTURE"));
  SysprofCaptureFrameType type;

  CHECK (reader != NULL);
  while (sysprof_capture_reader_peek_type (reader, &type))
    if (type == SYSPROF_CAPTURE_FRAME_METADATA)
      puts (sysprof_capture_reader_read_metadata (reader)->id);
    else
      CHECK (sysprof_capture_reader_skip (reader));
  sysprof_capture_reader_unref (reader);
}

static void
wait_for_a_signal (void)
{
  mark ("early", 10);
  getchar ();
}

static void
expect_no_recorder (void)
{
  CHECK (!tracery_capture_is_recording () && tracery_capture_begin () == 0);
  work (NULL);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*func) (void);
  } behaviours[] = {
    { "threads", run_threads_and_a_child },
    { "both", use_both_libraries },
    { "gjs", write_to_the_trace_file },
    { "long", write_long_marks },
    { "flood", flood_a_stopped_recorder },
    { "outlive", outlive_the_recorder },
    { "reuse", reuse_the_number },
    { "noise", write_noise },
    { "crash", crash },
    { "launch", leave_a_child_behind },
    { "read", read_as_sysprof_does },
    { "flood-theirs", flood_through_libsysprof },
    { "wait", wait_for_a_signal },
    { "alone", expect_no_recorder },
  };

  for (size_t i = 0; argc >= 2 && i < sizeof behaviours / sizeof *behaviours; i++)
    if (strcmp (argv[1], behaviours[i].name) == 0)
      {
        behaviours[i].func ();
        puts ("survived");
      }

  return 0;
}
