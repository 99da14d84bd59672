/* The entry points of libFuzzer. It adds the options --target=NAME and --cpu-seconds=N.
 *
 * libFuzzer's own limits are on wall time, which means little on a busy machine. */

#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "trc-fuzz.h"

#define MAX_CPU_SECONDS_PER_INPUT 3

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);
size_t LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate (guint8 *data, size_t size, size_t max_size);

static const TrcFuzzTarget *target;

/* In place of GLib's. Without threads, a run is faster and its coverage is repeatable. */
guint
g_get_num_processors (void)
{
  return 1;
}

static const char *
find_option (char **arguments, const char *prefix)
{
  for (; *arguments != NULL; arguments++)
    if (g_str_has_prefix (*arguments, prefix))
      return *arguments + strlen (prefix);

  return NULL;
}

static void
report_slow_input (int signal_number)
{
  static const char message[] = "ERROR: this input is slow\n";

  G_GNUC_UNUSED gssize written = write (STDERR_FILENO, message, sizeof message - 1);

  abort ();
}

/* On SIGUSR1, libFuzzer prints its figures and ends. */
static void
stop_after (const char *cpu_seconds)
{
  struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
  struct itimerspec limit = { .it_value.tv_sec = g_ascii_strtoll (cpu_seconds, NULL, 10) };
  timer_t timer;

  if (timer_create (CLOCK_PROCESS_CPUTIME_ID, &event, &timer) != 0 ||
      timer_settime (timer, 0, &limit, NULL) != 0)
    g_error ("The CPU time cannot be limited");
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  const char *cpu_seconds = find_option (*argv, "--cpu-seconds=");

  target = trc_fuzz_find_target (find_option (*argv, "--target="));
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  signal (SIGPROF, report_slow_input);
  if (cpu_seconds != NULL)
    stop_after (cpu_seconds);

  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  setitimer (ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = MAX_CPU_SECONDS_PER_INPUT },
             NULL);
  target->run (target, (const char *) data, size);
  setitimer (ITIMER_PROF, &(struct itimerval){ 0 }, NULL);
  return 0;
}

size_t
LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t max_size, unsigned seed)
{
  gsize kept = target->keeps_metadata ? trc_fuzz_skip_first_file ((const char *) data, size) : 0;

  /* Small inputs are faster, so they may only grow step by step. */
  max_size = MIN (max_size, size + size / 4 + 64);
  return kept < max_size ? kept + LLVMFuzzerMutate (data + kept, size - kept, max_size - kept)
                         : size;
}
