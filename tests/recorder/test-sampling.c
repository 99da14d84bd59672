/* Records sampled.c under each sampler. */

#include <glib/gstdio.h>
#include <signal.h>

#include "analysis/trc-thread-times.h"
#include "ir/trc-wait.h"
#include "support/trc-test.h"

#define SAMPLED g_getenv ("SAMPLED")
#define CLI g_getenv ("TRACERY_CLI")

/* As on stock Debian and Ubuntu. */
#define record_without_perf(path, ...) \
  trc_test_run ("SAMPLED", "refuse-perf", CLI, "record", "-o", path, __VA_ARGS__, NULL)

/* The state of a test is the name of its sampler. */
static TrcOutcome
record (void **state, const char *path, const char *program, const char *behaviour)
{
  if (g_str_equal (*state, "timer"))
    return record_without_perf (path, program, behaviour);

  return trc_test_run ("TRACERY_CLI", "record", "-o", path, "--sampler", *state, program, behaviour,
                       NULL);
}

static const char *
new_path (void)
{
  return trc_test_save ("out.syscap", "", 0);
}

/* Finds the longest sample of @unit whose stack, joined by ";", has @calls. @tid may be 0.
 * Its event is TRC_EVENT_NONE if there is none. */
static TrcStackSample
find_sample (TrcDocument *document, TrcSampleUnit unit, const char *calls, gint64 tid)
{
  const TrcStackSamples *all =
      trc_profile_load (trc_document_get_model (document)->profile, NULL, NULL);
  TrcStackSample found = { TRC_EVENT_NONE };

  for (guint i = 0; i < all->length; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (all, i);
      g_autofree const char **functions = trc_call_site_list_functions (sample.site);
      g_autofree char *stack = g_strjoinv (";", (char **) functions);

      if (sample.unit == unit && (tid == 0 || sample.tid == tid) && strstr (stack, calls) != NULL &&
          (found.event == TRC_EVENT_NONE || sample.duration_ns > found.duration_ns))
        found = sample;
    }

  return found;
}

static void
assert_ran (TrcDocument *document, const char *calls, gint64 tid)
{
  if (find_sample (document, TRC_UNIT_SAMPLES, calls, tid).event == TRC_EVENT_NONE)
    fail_msg ("No sample of thread %d has “%s”", (int) tid, calls);
}

static TrcWait
assert_waited (TrcDocument *document, const char *calls, const char *syscall)
{
  TrcStackSample sample = find_sample (document, TRC_UNIT_BLOCKED, calls, 0);
  TrcWait wait = { 0 };

  if (sample.event == TRC_EVENT_NONE)
    fail_msg ("No wait has “%s”", calls);
  else
    wait = trc_store_read_wait (trc_document_get_model (document)->marks.store, sample.event);

  assert_string_equal (wait.syscall, syscall);
  return wait;
}

static TrcThreadTimes
measure_thread (TrcDocument *document, const char *name)
{
  const TrcModel *model = trc_document_get_model (document);

  for (guint i = 0; i < model->threads->len; i++)
    if (g_strcmp0 (((TrcThread *) model->threads->pdata[i])->name, name) == 0)
      return trc_measure_thread (model, model->threads->pdata[i], &(TrcSelection){ TRC_RANGE_ALL });

  fail_msg ("No thread is called “%s”", name);
  return (TrcThreadTimes){ 0 };
}

/* The copy is gone when the capture is read, as on another machine. */
static TrcDocument *
record_a_copy (void **state, const char *behaviour)
{
  g_autoptr (GMappedFile) program = g_mapped_file_new (SAMPLED, FALSE, NULL);
  const char *copy = trc_test_save ("copy", g_mapped_file_get_contents (program),
                                    g_mapped_file_get_length (program));
  const char *path = new_path ();
  g_auto (TrcOutcome) outcome = { 0 };

  g_chmod (copy, 0700);
  outcome = record (state, path, copy, behaviour);
  assert_contains (outcome.out, "survived");
  g_unlink (copy);
  return trc_test_load (path, NULL);
}

static void
test_planted_stalls_get_their_functions_and_holders (void **state)
{
  g_autoptr (TrcDocument) document = record_a_copy (state, "stall");
  TrcWait join = assert_waited (document, "finish_export", "futex");
  TrcWait mutex = assert_waited (document, "read_setting", "futex");
  TrcWait lock = assert_waited (document, "look_up_thumbnail", "futex");
  TrcThreadTimes export = measure_thread (document, "export");

  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
  assert_ran (document, "main;stall;sort_rows", 0);
  assert_waited (document, "main;stall;ask_child;read_reply", "read");
  assert_ran (document, "ask_child;answer_slowly", 0);
  assert_ran (document, "main;load_plugins", 0);

  assert_ran (document, "encode_pages", join.holder_tid);
  assert_ran (document, "save_settings", mutex.holder_tid);
  assert_ran (document, "keep_cache;compress_cache", lock.holder_tid);
  assert_false (join.holder_is_guess || mutex.holder_is_guess);
  assert_true (lock.holder_is_guess || g_str_equal (*state, "auto"));

  assert_true (export.times_ns[TRC_THREAD_RUNNING] > export.times_ns[TRC_THREAD_SLEEPING]);
}

static void
test_the_program_notices_nothing (void **state)
{
  const char *path = new_path ();
  g_auto (TrcOutcome) outcome = record (state, path, SAMPLED, "hammer");
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);

  assert_string_equal (outcome.out, "survived\n");
  assert_int_equal (outcome.status, 0);
  assert_ran (document, "hammer_calls", 0);
  assert_ran (document, "fill_stack", 0);
  assert_ran (document, "load_plugins", 0);
}

static void
test_nor_when_the_recorder_is_killed (void **state)
{
  g_auto (TrcOutcome) outcome =
      trc_test_run ("BASH_PROGRAM", "-c",
                    "\"$TRACERY_CLI\" record --sampler \"$1\" -o \"$0\" \"$SAMPLED\" outlive; true",
                    new_path (), *state, NULL);

  assert_string_equal (outcome.out, "survived\n");
}

static void
test_lost_samples_and_cut_stacks_are_counted (void **state)
{
  const char *path = new_path ();

  /* The limit leaves the timer few slots. */
  g_auto (TrcOutcome) outcome =
      trc_test_run ("PRLIMIT", "--fsize=1000000", CLI, "record", "--sampler", *state, "-o", path,
                    SAMPLED, "overflow", NULL);
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_string_equal (outcome.out, "survived\n");
  assert_contains (problems, "samples were lost");
  assert_contains (problems, "lack their outer callers");
  assert_null (strstr (problems, "not sampled"));
  assert_ran (document, "descend;descend", 0);
}

static void
test_a_program_out_of_reach_is_recorded_with_the_reason (void **state)
{
  const char *path = new_path ();
  g_auto (TrcOutcome) outcome = record_without_perf (path, "env", "-i", SAMPLED);
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.err, "environment was cleared");
  assert_contains (problems, "environment was cleared");
  assert_true (measure_thread (document, "sampled").times_ns[TRC_THREAD_RUNNING] > 0);
}

static void
test_sampling_can_be_turned_off (void **state)
{
  const char *path = new_path ();
  g_auto (TrcOutcome) outcome =
      record_without_perf (path, "--sampler=none", "sh", "-c", "sleep 0.05; env");
  g_auto (TrcOutcome) samples = trc_test_run ("TRACERY_CLI", "samples", "--json", path, NULL);

  assert_contains (outcome.out, "SAMPLED=");
  assert_null (strstr (outcome.out, "libtracery-preload"));
  assert_string_equal (samples.out, "");
}

static gboolean
shows_server (const char *path, gboolean has_running_stacks)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcDocument) document = trc_test_load (path, &error);

  return document != NULL &&
         find_sample (document, TRC_UNIT_BLOCKED, "main;await_input", 0).event != TRC_EVENT_NONE &&
         (!has_running_stacks ||
          find_sample (document, TRC_UNIT_SAMPLES, "serve;sort_rows", 0).event != TRC_EVENT_NONE);
}

static void
test_a_running_process_is_named_as_the_capture_grows_and_runs_on (void **state)
{
  g_autoptr (GSubprocess) program = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, SAMPLED, "serve", NULL);
  g_autoptr (GBytes) ready =
      g_input_stream_read_bytes (g_subprocess_get_stdout_pipe (program), 6, NULL, NULL);
  const char *path = new_path ();
  g_autoptr (GSubprocess) recorder =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, CLI, "record", "--sampler", *state,
                        "-o", path, "--pid", g_subprocess_get_identifier (program), NULL);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  g_autoptr (TrcDocument) document = NULL;

  assert_int_equal (g_bytes_get_size (ready), 6);
  for (int i = 0; !shows_server (path, g_str_equal (*state, "ptrace")); i++)
    {
      assert_true (i < 600);
      g_usleep (100000);
    }

  g_subprocess_send_signal (recorder, SIGINT);
  assert_true (g_subprocess_communicate_utf8 (recorder, NULL, NULL, NULL, &err, NULL));
  assert_true (g_subprocess_get_successful (recorder));
  assert_true (g_subprocess_communicate_utf8 (program, "", NULL, &out, NULL, NULL));
  assert_string_equal (out, "survived\n");

  /* Whether perf opens depends on the machine. */
  document = trc_test_load (path, NULL);
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
  if (g_str_equal (*state, "timer") || strstr (err, "without perf") != NULL)
    assert_contains (err, "shows only where it waits");
  else
    assert_ran (document, "serve;sort_rows", 0);
}

static void
test_wrong_options_record_nothing (void **state)
{
  g_auto (TrcOutcome) gone =
      trc_test_run ("TRACERY_CLI", "record", "-o", new_path (), "--pid=2000000000", NULL);
  g_auto (TrcOutcome) both =
      trc_test_run ("TRACERY_CLI", "record", "-o", new_path (), "--pid=2000000000", "true", NULL);
  g_auto (TrcOutcome) unknown =
      trc_test_run ("TRACERY_CLI", "record", "-o", new_path (), "--sampler=magic", "true", NULL);

  assert_int_equal (gone.status, 1);
  assert_contains (gone.err, "No such process");
  assert_int_equal (both.status, 2);
  assert_int_equal (unknown.status, 2);
}

#define under(sampler, test)                                                                 \
  {                                                                                          \
    .name = #test " (" sampler ")", .test_func = (test), .initial_state = (void *) (sampler) \
  }

int
main (void)
{
  const struct CMUnitTest tests[] = {
    under ("auto", test_planted_stalls_get_their_functions_and_holders),
    under ("timer", test_planted_stalls_get_their_functions_and_holders),
    under ("auto", test_the_program_notices_nothing),
    under ("timer", test_the_program_notices_nothing),
    under ("auto", test_nor_when_the_recorder_is_killed),
    under ("timer", test_nor_when_the_recorder_is_killed),
    under ("auto", test_lost_samples_and_cut_stacks_are_counted),
    under ("timer", test_lost_samples_and_cut_stacks_are_counted),
    under ("auto", test_a_running_process_is_named_as_the_capture_grows_and_runs_on),
    under ("timer", test_a_running_process_is_named_as_the_capture_grows_and_runs_on),
    under ("ptrace", test_a_running_process_is_named_as_the_capture_grows_and_runs_on),
    cmocka_unit_test (test_a_program_out_of_reach_is_recorded_with_the_reason),
    cmocka_unit_test (test_sampling_can_be_turned_off),
    cmocka_unit_test (test_wrong_options_record_nothing),
  };

#ifndef __x86_64__
  return 77; /* Tells Meson that the test was skipped. */
#endif
  return cmocka_run_group_tests (tests, NULL, NULL);
}
