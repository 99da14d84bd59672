#include "recorder/trc-recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/trc-text.h"
#include "base/trc-time.h"
#include "capture/trc-capture-ending.h"
#include "capture/trc-capture-ring.h"
#include "recorder/sampler/trc-sampler-private.h"
#include "recorder/trc-error-tap-private.h"
#include "recorder/trc-output-private.h"
#include "recorder/trc-proc-private.h"
#include "recorder/trc-process-monitor-private.h"
#include "recorder/trc-processes.h"
#include "recorder/trc-trace-file-private.h"

#define DRAIN_INTERVAL_MS 5
#define SAMPLE_INTERVAL_NS (50 * TRC_NS_PER_MS)
#define GRACE_NS (2000 * TRC_NS_PER_MS)

/* A failed run that is shorter and handed nothing over is a mistake such as a typo. */
#define FALSE_START_NS (1000 * TRC_NS_PER_MS)

/* The program finds its files from here on, clear of the numbers that shell scripts use. */
#define FIRST_FD 120

struct _TrcRecorder
{
  char *program;
  char *folder; /* May be NULL. */
  char *path;
  TrcRecordMode mode;
  GPid pid;
  gboolean is_attached; /* The process is not the recorder's child. */
  gboolean has_ended;
  int wait_status; /* 0 if it was asked to stop, and did not crash. */
  guint n_left_running;
  TrcErrorTap *error_tap; /* May be NULL. */
  TrcWarnings *warnings;
  char *last_words;
  TrcEarlierInstances *earlier_instances; /* NULL if it is attached. */
  GPid successor;

  TrcOutput output;
  TraceryCaptureWriter *writer;
  TrcHandover *handover;
  TrcTraceFile trace_file;
  TrcProcessMonitor *monitor;
  TrcSampler *sampler;
  TrcTally tally;
  gboolean has_write_error;

  atomic_int signal_number;
  atomic_bool is_stopping;
  gint64 begin_ns;
  gint64 end_ns; /* 0 until sampling has ended. */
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
  g_auto (GStrv) environment = trc_sampler_extend_environment (self->sampler, g_get_environ ());
  int first_fd = MAX (FIRST_FD, MAX (control_fd, self->trace_file.fd) + 1);
  g_autofree char *control_number = g_strdup_printf ("%d", first_fd);
  g_autofree char *trace_number = g_strdup_printf ("%d", first_fd + 1);
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t signals;
  int error_fd = -1;
  int error;

  environment = g_environ_setenv (environment, TRC_CAPTURE_CONTROL_VARIABLE, control_number, TRUE);
  environment = g_environ_setenv (environment, "GJS_TRACE_FD", trace_number, TRUE);

  posix_spawnattr_init (&attributes);
  posix_spawn_file_actions_init (&files);

  if (self->folder != NULL)
    {
      environment = g_environ_setenv (environment, "PWD", self->folder, TRUE);
      posix_spawn_file_actions_addchdir_np (&files, self->folder);
    }

  self->error_tap = trc_error_tap_new (&error_fd);
  if (error_fd >= 0)
    posix_spawn_file_actions_adddup2 (&files, error_fd, STDERR_FILENO);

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

  if (error_fd >= 0)
    close (error_fd);
  posix_spawn_file_actions_destroy (&files);
  posix_spawnattr_destroy (&attributes);
  return error;
}

static void
watch_program (TrcRecorder *self, const char *const *argv)
{
  self->monitor = trc_process_monitor_new (self->writer);
  self->sample_ns = read_clock () + DRAIN_INTERVAL_MS * TRC_NS_PER_MS;
  trc_sampler_start (self->sampler, self->pid, self->monitor);
  trc_process_monitor_add (self->monitor, self->pid, argv);
}

static gboolean
start_program (TrcRecorder *self, const char *const *argv, GError **error)
{
  int control_fd = -1;
  int code;

  self->earlier_instances = trc_earlier_instances_new (argv);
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

  watch_program (self, argv);
  self->warnings =
      trc_warnings_new (self->writer, trc_process_monitor_get_redactor (self->monitor), self->pid);
  return TRUE;
}

/* Returns whether @code, an errno value, is 0. */
static gboolean
check_writing (TrcRecorder *self, int code, GError **error)
{
  g_autofree char *message = NULL;
  const char *kept;

  if (code == 0 || self->has_write_error)
    return TRUE;

  self->has_write_error = TRUE;
  kept = trc_output_get_location (&self->output);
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

static void
add_fact (TrcRecorder *self, const char *id, guint64 number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GUINT64_FORMAT, number);

  if (number != 0)
    tracery_capture_writer_add_metadata (
        self->writer, self->end_ns != 0 ? self->end_ns : read_clock (), id, text);
}

static int
start_capture (TrcRecorder *self)
{
  int code = trc_output_open (&self->output, self->path);

  if (code != 0)
    return code;

  self->begin_ns = read_clock ();
  self->writer = tracery_capture_writer_new (self->output.fd, self->begin_ns, NULL);
  if (self->writer == NULL)
    return ENOMEM;

  add_fact (self, TRC_ENDING_BEGAN, 1);
  code = tracery_capture_writer_flush (self->writer);
  return code != 0 ? code : trc_output_publish (&self->output);
}

static TrcRecorder *
create (const char *program, const char *path, GError **error)
{
  g_autoptr (TrcRecorder) self = g_new0 (TrcRecorder, 1);

  self->program = g_strdup (program);
  self->path = g_strdup (path);
  self->trace_file.fd = -1;

  survive_signal (SIGPIPE);
  survive_signal (SIGXFSZ);

  return check_writing (self, start_capture (self), error) ? g_steal_pointer (&self) : NULL;
}

TrcRecorder *
trc_recorder_new (const char *const *argv,
                  const char *folder,
                  const char *path,
                  TrcRecordMode mode,
                  TrcSampling sampling,
                  GError **error)
{
  g_autoptr (TrcRecorder) self = create (argv[0], path, error);

  if (self == NULL)
    return NULL;

  self->mode = mode;
  self->folder = g_strdup (folder);
  self->sampler = trc_sampler_new (sampling, TRUE, self->writer);
  if (start_program (self, argv, error))
    return g_steal_pointer (&self);

  trc_output_discard (&self->output);
  return NULL;
}

/* Returns NULL, with errno set, unless @pid is a process that the user may look into. */
static char *
dup_process_name (GPid pid)
{
  g_autofree char *name = trc_proc_dup_name (pid, pid);

  if (name == NULL || !trc_proc_is_alive (pid))
    errno = ESRCH;
  else if (trc_proc_may_inspect (pid))
    return g_steal_pointer (&name);

  return NULL;
}

TrcRecorder *
trc_recorder_new_for_process (GPid pid, const char *path, TrcSampling sampling, GError **error)
{
  g_autofree char *name = dup_process_name (pid);
  int code = errno;
  TrcRecorder *self;

  if (name == NULL)
    {
      /* Translators: %s is the reason. */
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
                   _ ("Process %d could not be recorded: %s"), pid, g_strerror (code));
      return NULL;
    }

  self = create (name, path, error);
  if (self == NULL)
    return NULL;

  self->pid = pid;
  self->is_attached = TRUE;
  self->sampler = trc_sampler_new (sampling, FALSE, self->writer);
  watch_program (self, NULL);
  return self;
}

static void
reaped_cb (GPid pid, int wait_status, gpointer user_data)
{
}

void
trc_recorder_free (TrcRecorder *self)
{
  if (self->monitor != NULL && !self->has_ended && !self->is_attached)
    g_child_watch_add (self->pid, reaped_cb, NULL);

  g_clear_pointer (&self->warnings, trc_warnings_free);
  g_clear_pointer (&self->earlier_instances, trc_earlier_instances_free);
  g_clear_pointer (&self->sampler, trc_sampler_free);
  g_clear_pointer (&self->monitor, trc_process_monitor_free);
  g_clear_pointer (&self->handover, trc_handover_free);
  g_clear_pointer (&self->error_tap, trc_error_tap_free);
  trc_trace_file_clear (&self->trace_file);
  tracery_capture_writer_unref (self->writer);
  trc_output_clear (&self->output);
  g_free (self->last_words);
  g_free (self->program);
  g_free (self->folder);
  g_free (self->path);
  g_free (self);
}

void
trc_recorder_stop (TrcRecorder *self, int signal_number)
{
  self->signal_number = signal_number;
  self->is_stopping = true;
}

static gboolean
has_crashed (int wait_status)
{
  int number = WIFSIGNALED (wait_status) ? WTERMSIG (wait_status) : 0;

  return number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL ||
         number == SIGFPE || number == SIGTRAP;
}

/* The signal is sent from here, where the pid cannot have been reaped and used again. */
static gboolean
is_over (TrcRecorder *self, gint64 now_ns)
{
  int signal_number = atomic_exchange (&self->signal_number, 0);
  siginfo_t exited = { 0 };

  if (self->has_ended)
    return TRUE;

  if (self->is_attached)
    return self->is_stopping || !trc_proc_is_alive (self->pid);

  if (signal_number != 0)
    kill (self->mode == TRC_RECORD_DETACHED ? -self->pid : self->pid, signal_number);
  if (self->is_stopping && self->give_up_ns == 0)
    self->give_up_ns = now_ns + GRACE_NS;

  /* Its CPU time can be read until it is reaped. A stop by ptrace is reported here too. */
  if (waitid (P_PID, self->pid, &exited, WEXITED | WNOHANG | WNOWAIT) != 0 ||
      (exited.si_pid != 0 && exited.si_code != CLD_TRAPPED))
    {
      trc_process_monitor_sample (self->monitor);
      waitpid (self->pid, &self->wait_status, 0);
      self->has_ended = TRUE;
      if (self->is_stopping && !has_crashed (self->wait_status))
        self->wait_status = 0;
      else if (!self->is_stopping)
        self->n_left_running = trc_process_monitor_count_running (self->monitor);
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
  if (!self->is_attached)
    {
      trc_trace_file_drain (&self->trace_file, self->writer, &self->tally);
      trc_handover_prune (self->handover);
    }
  trc_sampler_write (self->sampler);
  return tracery_capture_writer_flush (self->writer);
}

static void
add_ending (TrcRecorder *self)
{
  const TrcTally *tally = &self->tally;
  int status = self->wait_status;

  add_fact (self, TRC_ENDING_STOPPED, self->is_stopping);
  add_fact (self, TRC_ENDING_EXIT_STATUS, WIFEXITED (status) ? WEXITSTATUS (status) : 0);
  add_fact (self, TRC_ENDING_SIGNAL, WIFSIGNALED (status) ? WTERMSIG (status) : 0);
  add_fact (self, TRC_ENDING_DROPPED, tally->n_dropped);
  add_fact (self, TRC_ENDING_GAPS,
            tally->n_damaged + tally->n_overflows + (tally->ring_error != 0));
  add_fact (self, TRC_ENDING_LEFT_RUNNING, self->n_left_running);
  add_fact (self, TRC_ENDING_SUCCESSOR, (guint64) self->successor);
  add_fact (self, TRC_ENDING_FINISHED, 1);
}

static int
finish (TrcRecorder *self)
{
  gboolean has_failed = trc_recorder_has_program_failed (self);
  int code;

  if (!self->is_attached)
    {
      trc_handover_drain (self->handover);
      trc_trace_file_drain (&self->trace_file, self->writer, &self->tally);
    }

  self->end_ns = trc_sampler_finish (self->sampler);
  add_ending (self);

  code = tracery_capture_writer_finish (self->writer, self->end_ns);
  if (code == 0)
    code = trc_output_close (&self->output, !has_failed);

  if (has_failed && !has_crashed (self->wait_status) && self->output.has_earlier &&
      self->tally.n_frames == 0 && self->end_ns - self->begin_ns < FALSE_START_NS)
    trc_output_discard (&self->output);

  return code;
}

gboolean
trc_recorder_run (TrcRecorder *self, GError **error)
{
  while (!is_over (self, read_clock ()))
    {
      gboolean is_busy = !self->is_attached && trc_handover_drain (self->handover);

      if (!check_writing (self, sample_and_flush (self, read_clock ()), error))
        return FALSE;

      if (self->error_tap != NULL)
        trc_error_tap_drain (self->error_tap, self->warnings);
      if (self->is_attached)
        g_usleep (DRAIN_INTERVAL_MS * G_TIME_SPAN_MILLISECOND);
      else
        serve_request (self, is_busy ? 0 : DRAIN_INTERVAL_MS);
    }

  if (self->has_ended && self->wait_status == 0 && !self->is_stopping && !self->is_attached)
    self->successor =
        trc_earlier_instances_find_successor (self->earlier_instances, self->tally.n_frames > 0);
  if (self->error_tap != NULL)
    trc_error_tap_finish (self->error_tap, self->warnings);

  if (!self->has_write_error && !check_writing (self, finish (self), error))
    return FALSE;

  if (self->error_tap != NULL && trc_recorder_has_program_failed (self))
    self->last_words = trc_error_tap_dup_last_lines (self->error_tap);
  return TRUE;
}

const char *
trc_recorder_get_draft_path (const TrcRecorder *self)
{
  return self->output.draft_path;
}

gboolean
trc_recorder_has_program_failed (const TrcRecorder *self)
{
  return self->wait_status != 0 && !self->is_stopping;
}

const char *
trc_recorder_get_last_words (const TrcRecorder *self)
{
  return self->last_words;
}

GPid
trc_recorder_get_successor (const TrcRecorder *self)
{
  return self->successor;
}

/* It does not name the program, since the command's first word may be a wrapper such as env. */
static char *
describe_ending (const TrcRecorder *self)
{
  int status = self->wait_status;

  if (!self->has_ended && !self->is_attached)
    return g_strdup_printf (_ ("“%s” is still running, as process %d."), self->program, self->pid);
  if (self->successor != 0)
    return g_strdup_printf (
        _ ("The program was already running, as process %d, and the new instance seems only to "
           "have handed its work over. Quit the program, and record again."),
        self->successor);
  if (WIFEXITED (status) && WEXITSTATUS (status) != 0)
    return g_strdup_printf (_ ("The program exited with status %d."), WEXITSTATUS (status));
  if (WIFSIGNALED (status))
    /* Translators: %s is the description of a signal. */
    return g_strdup_printf (_ ("The program was ended by a signal: %s."),
                            g_strsignal (WTERMSIG (status)));

  return NULL;
}

static char *
describe_spared_file (const TrcRecorder *self)
{
  const char *location = trc_output_get_location (&self->output);

  if (location == NULL)
    return g_strdup_printf (_ ("Nothing was recorded, and “%s” is as it was."), self->path);

  /* Translators: two files. */
  return g_strdup_printf (_ ("“%s” is as it was. The new capture is in “%s”."), self->path,
                          location);
}

GStrv
trc_recorder_list_remarks (const TrcRecorder *self)
{
  GPtrArray *remarks = g_ptr_array_new ();
  g_autofree char *n_dropped = trc_format_count (self->tally.n_dropped);
  gboolean has_failed = trc_recorder_has_program_failed (self);
  char *ending = describe_ending (self);

  if (ending != NULL)
    g_ptr_array_add (remarks, ending);
  trc_sampler_list_remarks (self->sampler, remarks);
  if (self->tally.n_dropped > 0)
    /* Translators: %s is a count. */
    g_ptr_array_add (remarks, g_strdup_printf (_ ("Marks or values came faster than they could be "
                                                  "saved. Dropped: %s."),
                                               n_dropped));
  if (self->tally.n_damaged > 0)
    g_ptr_array_add (remarks,
                     g_strdup (_ ("Some of what was handed over was damaged, and is left out.")));
  if (self->tally.n_overflows > 0)
    g_ptr_array_add (remarks, g_strdup (_ ("Marks came faster than they could be saved, and an "
                                           "unknown number was lost.")));
  if (self->n_left_running > 0)
    g_ptr_array_add (remarks, g_strdup (_ ("The command has ended, but processes that write marks "
                                           "are still running. Make it wait for them.")));
  if (has_failed && self->output.has_earlier && !self->has_write_error)
    g_ptr_array_add (remarks, describe_spared_file (self));

  if (self->tally.ring_error != 0)
    /* Translators: %s is the reason. */
    g_ptr_array_add (remarks, g_strdup_printf (_ ("Some threads could not be recorded: %s."),
                                               g_strerror (self->tally.ring_error)));
  else if (self->tally.n_frames == 0 && !self->has_write_error && !has_failed &&
           !self->is_attached && self->successor == 0)
    g_ptr_array_add (
        remarks,
        g_strdup_printf (trc_sampler_has_stacks (self->sampler)
                             ? _ ("“%s” wrote no marks, so the capture has stacks but no frames.")
                             : _ ("“%s” wrote no marks, so the capture has only its "
                                  "CPU and memory."),
                         self->program));

  g_ptr_array_add (remarks, NULL);
  return (GStrv) g_ptr_array_free (remarks, FALSE);
}
