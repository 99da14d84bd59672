#include "recorder/trc-recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/trc-text.h"
#include "base/trc-time.h"
#include "capture/trc-capture-ring.h"
#include "recorder/trc-output-private.h"
#include "recorder/trc-process-monitor-private.h"
#include "recorder/trc-trace-file-private.h"

#define DRAIN_INTERVAL_MS 5
#define SAMPLE_INTERVAL_NS (50 * TRC_NS_PER_MS)
#define GRACE_NS (2000 * TRC_NS_PER_MS)

/* The program finds its files from here on, clear of the numbers that shell scripts use. */
#define FIRST_FD 120

struct _TrcRecorder
{
  char *program;
  char *path;
  TrcRecordMode mode;
  GPid pid;
  gboolean has_ended;
  int wait_status;

  TrcOutput output;
  TraceryCaptureWriter *writer;
  TrcHandover *handover;
  TrcTraceFile trace_file;
  TrcProcessMonitor *monitor;
  TrcTally tally;
  gboolean has_failed;

  atomic_int signal_number;
  atomic_bool is_stopping;
  gint64 give_up_ns;
  gint64 sample_ns;
};

static gint64
read_clock (void)
{
  return g_get_monotonic_time () * TRC_NS_PER_US;
}

static void
ignore_cb (int signal_number)
{
}

/* A handler, since the program would inherit SIG_IGN. */
static void
survive_signal (int signal_number)
{
  struct sigaction action;

  if (sigaction (signal_number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
    sigaction (signal_number, &(struct sigaction){ .sa_handler = ignore_cb }, NULL);
}

/* Unlike GSubprocess, this needs no main loop and leaves the program's other files open. */
static int
spawn (TrcRecorder *self, const char *const *argv, int control_fd)
{
  g_auto (GStrv) environment = g_get_environ ();
  int first_fd = MAX (FIRST_FD, MAX (control_fd, self->trace_file.fd) + 1);
  g_autofree char *control_number = g_strdup_printf ("%d", first_fd);
  g_autofree char *trace_number = g_strdup_printf ("%d", first_fd + 1);
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t signals;
  int error;

  environment = g_environ_setenv (environment, TRC_CAPTURE_CONTROL_VARIABLE, control_number, TRUE);
  environment = g_environ_setenv (environment, "GJS_TRACE_FD", trace_number, TRUE);

  posix_spawnattr_init (&attributes);
  posix_spawn_file_actions_init (&files);
  posix_spawn_file_actions_adddup2 (&files, control_fd, first_fd);
  posix_spawn_file_actions_adddup2 (&files, self->trace_file.fd, first_fd + 1);

  if (self->mode == TRC_RECORD_DETACHED)
    {
      sigfillset (&signals);
      posix_spawnattr_setsigdefault (&attributes, &signals);
      posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
      posix_spawn_file_actions_addopen (&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }

  error = posix_spawnp (&self->pid, argv[0], &files, &attributes, (char **) argv, environment);

  posix_spawn_file_actions_destroy (&files);
  posix_spawnattr_destroy (&attributes);
  return error;
}

static gboolean
start_program (TrcRecorder *self, const char *const *argv, GError **error)
{
  g_autofree char *command_line = g_strjoinv (" ", (char **) argv);
  int control_fd = -1;
  int code;

  self->handover = trc_handover_new (self->writer, &self->tally, &control_fd);
  code = self->handover != NULL && trc_trace_file_open (&self->trace_file)
             ? spawn (self, argv, control_fd)
             : errno;
  if (control_fd >= 0)
    close (control_fd);

  if (code != 0)
    {
      /* Translators: a program, and the reason. */
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("“%s” could not be run: %s"),
                   self->program, g_strerror (code));
      return FALSE;
    }

  self->monitor = trc_process_monitor_new (self->writer);
  self->sample_ns = read_clock () + DRAIN_INTERVAL_MS * TRC_NS_PER_MS;
  trc_process_monitor_add (self->monitor, self->pid, command_line);
  return TRUE;
}

/* Returns whether @code, an errno value, is 0. */
static gboolean
check_writing (TrcRecorder *self, int code, GError **error)
{
  g_autofree char *message = NULL;
  const char *kept;

  if (code == 0 || self->has_failed)
    return TRUE;

  self->has_failed = TRUE;
  kept = trc_output_abandon (&self->output);
  message =
      kept == NULL
          /* Translators: a file, and the reason. */
          ? g_strdup_printf (_ ("“%s” could not be written: %s"), self->path, g_strerror (code))
          /* Translators: a file, the reason, and another file. */
          : g_strdup_printf (_ ("“%s” could not be written: %s. What was recorded until then "
                                "is in “%s”."),
                             self->path, g_strerror (code), kept);
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), message);
  return FALSE;
}

static int
start_capture (TrcRecorder *self)
{
  int code = trc_output_open (&self->output, self->path);

  if (code != 0)
    return code;

  self->writer = tracery_capture_writer_new (self->output.fd, read_clock (), NULL);
  code = self->writer != NULL ? tracery_capture_writer_flush (self->writer) : ENOMEM;
  return code != 0 ? code : trc_output_publish (&self->output);
}

TrcRecorder *
trc_recorder_new (const char *const *argv, const char *path, TrcRecordMode mode, GError **error)
{
  g_autoptr (TrcRecorder) self = g_new0 (TrcRecorder, 1);
  const char *empty_capture;

  self->program = g_strdup (argv[0]);
  self->path = g_strdup (path);
  self->mode = mode;
  self->trace_file.fd = -1;

  survive_signal (SIGPIPE);
  survive_signal (SIGXFSZ);

  if (!check_writing (self, start_capture (self), error))
    return NULL;
  if (start_program (self, argv, error))
    return g_steal_pointer (&self);

  empty_capture = trc_output_abandon (&self->output);
  if (empty_capture != NULL)
    unlink (empty_capture);
  return NULL;
}

static void
reaped_cb (GPid pid, int wait_status, gpointer user_data)
{
}

void
trc_recorder_free (TrcRecorder *self)
{
  if (self->monitor != NULL && !self->has_ended)
    g_child_watch_add (self->pid, reaped_cb, NULL);

  g_clear_pointer (&self->monitor, trc_process_monitor_free);
  g_clear_pointer (&self->handover, trc_handover_free);
  trc_trace_file_clear (&self->trace_file);
  tracery_capture_writer_unref (self->writer);
  trc_output_clear (&self->output);
  g_free (self->program);
  g_free (self->path);
  g_free (self);
}

void
trc_recorder_stop (TrcRecorder *self, int signal_number)
{
  self->signal_number = signal_number;
  self->is_stopping = true;
}

/* The signal is sent from here, where the pid cannot have been reaped and used again. */
static gboolean
is_over (TrcRecorder *self, gint64 now_ns)
{
  int signal_number = atomic_exchange (&self->signal_number, 0);
  siginfo_t exited = { 0 };

  if (self->has_ended)
    return TRUE;

  if (signal_number != 0)
    kill (self->mode == TRC_RECORD_DETACHED ? -self->pid : self->pid, signal_number);
  if (self->is_stopping && self->give_up_ns == 0)
    self->give_up_ns = now_ns + GRACE_NS;

  /* Its CPU time can be read until it is reaped. */
  if (waitid (P_PID, self->pid, &exited, WEXITED | WNOHANG | WNOWAIT) != 0 || exited.si_pid != 0)
    {
      trc_process_monitor_sample (self->monitor);
      waitpid (self->pid, &self->wait_status, 0);
      self->has_ended = TRUE;
    }

  return self->has_ended || (self->give_up_ns != 0 && now_ns > self->give_up_ns);
}

static void
serve_request (TrcRecorder *self, int timeout_ms)
{
  GPid pid = trc_handover_wait (self->handover, timeout_ms);

  if (pid > 0)
    trc_process_monitor_add (self->monitor, pid, NULL);
  if (pid != 0)
    trc_handover_answer (self->handover, pid);
}

static int
sample_and_flush (TrcRecorder *self, gint64 now_ns)
{
  if (now_ns < self->sample_ns)
    return 0;

  self->sample_ns = now_ns + SAMPLE_INTERVAL_NS;
  trc_process_monitor_sample (self->monitor);
  trc_trace_file_drain (&self->trace_file, self->writer, &self->tally);
  trc_handover_prune (self->handover);
  return tracery_capture_writer_flush (self->writer);
}

static int
finish (TrcRecorder *self)
{
  int code;

  trc_handover_drain (self->handover);
  trc_trace_file_drain (&self->trace_file, self->writer, &self->tally);

  code = tracery_capture_writer_finish (self->writer, read_clock ());
  return code != 0 ? code : trc_output_commit (&self->output);
}

gboolean
trc_recorder_run (TrcRecorder *self, GError **error)
{
  while (!is_over (self, read_clock ()))
    {
      gboolean is_busy = trc_handover_drain (self->handover);

      if (!check_writing (self, sample_and_flush (self, read_clock ()), error))
        return FALSE;

      serve_request (self, is_busy ? 0 : DRAIN_INTERVAL_MS);
    }

  return self->has_failed || check_writing (self, finish (self), error);
}

static char *
describe_ending (const TrcRecorder *self)
{
  int status = self->wait_status;

  if (!self->has_ended)
    return g_strdup_printf (_ ("“%s” is still running, as process %d."), self->program, self->pid);
  if (WIFEXITED (status) && WEXITSTATUS (status) != 0 && !self->is_stopping)
    return g_strdup_printf (_ ("“%s” exited with status %d."), self->program, WEXITSTATUS (status));
  if (WIFSIGNALED (status) && !self->is_stopping)
    /* Translators: a program, and the description of a signal. */
    return g_strdup_printf (_ ("“%s” was ended by a signal: %s."), self->program,
                            g_strsignal (WTERMSIG (status)));

  return NULL;
}

GStrv
trc_recorder_list_remarks (const TrcRecorder *self)
{
  GPtrArray *remarks = g_ptr_array_new ();
  g_autofree char *n_dropped = trc_format_count (self->tally.n_dropped);
  char *ending = describe_ending (self);

  if (ending != NULL)
    g_ptr_array_add (remarks, ending);
  if (self->tally.n_dropped > 0)
    /* Translators: %s is a count. */
    g_ptr_array_add (remarks, g_strdup_printf (_ ("Marks or values came faster than they could be "
                                                  "saved. Dropped: %s."),
                                               n_dropped));
  if (self->tally.n_damaged > 0)
    g_ptr_array_add (remarks,
                     g_strdup (_ ("Some of what was handed over was damaged, and is left out.")));

  if (self->tally.ring_error != 0)
    /* Translators: %s is the reason. */
    g_ptr_array_add (remarks, g_strdup_printf (_ ("Some threads could not be recorded: %s."),
                                               g_strerror (self->tally.ring_error)));
  else if (self->tally.n_frames == 0 && !self->has_failed)
    g_ptr_array_add (remarks,
                     g_strdup_printf (_ ("“%s” wrote no marks, so the capture has only its "
                                         "CPU and memory."),
                                      self->program));

  g_ptr_array_add (remarks, NULL);
  return (GStrv) g_ptr_array_free (remarks, FALSE);
}
