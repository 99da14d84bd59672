#include "config.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/trc-command.h"
#include "recorder/trc-recorder.h"

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };

static TrcRecorder *_Atomic running;
static volatile sig_atomic_t early_signal;

static void
stop_cb (int signal_number, siginfo_t *info, void *context)
{
  /* What the terminal sends has reached the program already. */
  if (running != NULL)
    trc_recorder_stop (running, info->si_code == SI_KERNEL ? 0 : signal_number);
  else
    early_signal = signal_number;
}

static void
catch_signals (void)
{
  struct sigaction action = { .sa_sigaction = stop_cb, .sa_flags = SA_SIGINFO };

  for (gsize i = 0; i < G_N_ELEMENTS (stop_signals); i++)
    {
      struct sigaction before;

      /* Under nohup, the program is to go on ignoring a hang-up too. */
      sigaction (stop_signals[i], &action, &before);
      if (stop_signals[i] == SIGHUP && before.sa_handler == SIG_IGN)
        sigaction (SIGHUP, &before, NULL);
    }
}

/* perf takes a file for each CPU and running thread. A started program would inherit the limit. */
static void
allow_many_files (void)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

static TrcExitStatus
record (const char *const *command, GPid pid, const char *path, TrcSampling sampling)
{
  g_autoptr (TrcRecorder) recorder = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) remarks = NULL;

  catch_signals ();
  if (pid != 0)
    allow_many_files ();

  recorder =
      pid != 0 ? trc_recorder_new_for_process (pid, path, sampling, &error)
               : trc_recorder_new (command, NULL, path, TRC_RECORD_IN_FOREGROUND, sampling, &error);
  if (recorder == NULL)
    {
      trc_complain ("%s", error->message);
      return TRC_EXIT_FAILED;
    }

  if (trc_recorder_get_draft_path (recorder) != NULL && isatty (STDERR_FILENO))
    /* Translators: two files. */
    trc_complain (_ ("Recording into “%s”, which replaces “%s” if all goes well."),
                  trc_recorder_get_draft_path (recorder), path);

  if (pid != 0 && isatty (STDERR_FILENO))
    trc_complain (_ ("Recording process %d. Press Ctrl+C to stop."), pid);

  running = recorder;
  if (early_signal != 0)
    trc_recorder_stop (recorder, early_signal);

  if (!trc_recorder_run (recorder, &error))
    {
      trc_complain ("%s", error->message);
      trc_recorder_run (recorder, NULL);
    }
  running = NULL;

  remarks = trc_recorder_list_remarks (recorder);
  for (char **remark = remarks; *remark != NULL; remark++)
    trc_complain ("%s", *remark);

  return error != NULL || trc_recorder_has_program_failed (recorder) ? TRC_EXIT_FAILED
                                                                     : TRC_EXIT_DONE;
}

static gboolean
parse_sampling (const char *name, TrcSampling *sampling)
{
  static const char *const names[] = { [TRC_SAMPLING_AUTO] = "auto",
                                       [TRC_SAMPLING_TIMER] = "timer",
                                       [TRC_SAMPLING_PTRACE] = "ptrace",
                                       [TRC_SAMPLING_NONE] = "none" };

  for (*sampling = 0; *sampling < G_N_ELEMENTS (names); (*sampling)++)
    if (g_str_equal (name, names[*sampling]))
      return TRUE;

  trc_complain (_ ("The sampler must be auto, timer, ptrace or none"));
  return FALSE;
}

static TrcExitStatus
execute (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("-o FILE -- COMMAND…"));
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  g_autofree char *sampler = NULL;
  g_autofree char *process = NULL;
  TrcSampling sampling = TRC_SAMPLING_AUTO;
  guint64 pid = 0;
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &path, N_ ("Save the capture in this file"),
      N_ ("FILE") },
    { "pid", 0, 0, G_OPTION_ARG_STRING, &process,
      N_ ("Record this running process instead of a command"), N_ ("PID") },
    { "sampler", 0, 0, G_OPTION_ARG_STRING, &sampler,
      N_ ("Take stacks by this method: auto, timer, ptrace or none"), N_ ("NAME") },
    { NULL },
  };
  int first;

  g_set_prgname ("tracery-cli record");
  g_option_context_set_summary (context, _ (trc_record_command.summary));
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);

  /* Options after the program's name are its own. */
  g_option_context_set_strict_posix (context, TRUE);
  if (!g_option_context_parse (context, &argc, &argv, &error))
    {
      trc_complain ("%s", error->message);
      return TRC_EXIT_USAGE;
    }

  first = argc > 1 && g_str_equal (argv[1], "--") ? 2 : 1;
  if (path == NULL || *path == '\0' || (first >= argc && process == NULL))
    {
      trc_complain (_ ("Name a file and a program, as in “record -o app.syscap -- ./app”"));
      return TRC_EXIT_USAGE;
    }

  if (process != NULL &&
      (first < argc || !g_ascii_string_to_unsigned (process, 10, 1, G_MAXINT, &pid, NULL)))
    {
      trc_complain (_ ("--pid takes the number of a process, and no command"));
      return TRC_EXIT_USAGE;
    }

  if (sampler != NULL && !parse_sampling (sampler, &sampling))
    return TRC_EXIT_USAGE;

  argv[argc] = NULL;
  return record ((const char *const *) argv + first, (GPid) pid, path, sampling);
}

const TrcCommand trc_record_command = { .name = "record",
                                        .summary =
                                            N_ ("Run a program and capture its stacks and marks"),
                                        .execute = execute };
