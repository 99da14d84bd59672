#include <glib/gstdio.h>
#include <signal.h>

#include "support/trc-test.h"

#define MARKED g_getenv ("MARKED")
#define record(path, ...) \
  trc_test_run ("TRACERY_CLI", "record", "-o", path, "--", __VA_ARGS__, NULL)

/* For tests that count marks, since the states of threads are marks too. */
#define record_marks(path, ...) \
  trc_test_run ("TRACERY_CLI", "record", "--sampler=none", "-o", path, "--", __VA_ARGS__, NULL)

static const char *
save_earlier_file (void)
{
  return trc_test_save ("out.syscap", "earlier", 7);
}

static const char *
save_empty_file (void)
{
  return trc_test_save ("out.syscap", "", 0);
}

static void
assert_earlier_file (const char *path)
{
  g_autofree char *contents = NULL;

  assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  assert_string_equal (contents, "earlier");
}

/* Removes the files that a recording left beside @path, and returns how many there were. */
static int
sweep_beside (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  int count = 0;

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *other = g_build_filename (folder, name, NULL);

      count += g_str_has_prefix (name, "out.syscap.") && g_unlink (other) == 0;
    }

  return count;
}

/* The capture must be undamaged. */
static void
assert_answer (const char *path, const char *sql, const char *expected)
{
  g_autofree char *query = g_strdup_printf ("SELECT (%s) AS a", sql);
  g_autofree char *line = g_strdup_printf ("a\r\n%s\r\n", expected);
  g_auto (TrcOutcome) outcome =
      trc_test_run ("TRACERY_CLI", "query", "--strict", "--csv", query, path, NULL);

  assert_int_equal (outcome.status, 0);
  assert_string_equal (outcome.out, line);
}

/* Returns how many marks the capture has. */
static guint
assert_damaged (const char *path, const char *problem)
{
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_contains (problems, problem);
  assert_true (trc_problems_has_damage (trc_document_get_problems (document)));
  return trc_document_get_model (document)->n_marks;
}

static void
assert_output (const char *command, const char *path, const char *part)
{
  g_auto (TrcOutcome) outcome = trc_test_run ("TRACERY_CLI", command, path, NULL);

  assert_contains (outcome.out, part);
}

static void
test_the_example_has_frames_counters_and_a_name (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record (path, "env", g_getenv ("MARKS_EXAMPLE"));

  assert_int_equal (outcome.status, 0);
  assert_string_equal (outcome.err, "");
  assert_int_equal (sweep_beside (path), 0);

  assert_answer (path, "SELECT count(*) FROM frames", "60");
  assert_answer (path, "SELECT count(*) FROM counters WHERE name = 'Sprites'", "60");
  assert_answer (path, "SELECT max(value) > 50000 FROM counters WHERE name = 'Private memory'",
                 "1");
  assert_answer (path, "SELECT max(value) > 0 FROM counters WHERE name = 'CPU'", "1");
  assert_output ("frames", path, "Move sprites");
  assert_output ("info", path, "\nmarks ");
}

static void
test_threads_and_forked_children_get_rows (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, MARKED, "threads");

  assert_string_equal (outcome.err, "");
  assert_answer (path, "SELECT count(*) FROM marks", "5001");
  assert_answer (
      path, "SELECT count(DISTINCT \"group\") FROM marks WHERE \"group\" LIKE 'worker %'", "4");
  assert_answer (path, "SELECT count(DISTINCT pid) FROM marks WHERE \"group\" = 'Main thread'",
                 "2");
  assert_answer (path, "SELECT sum(value) = 4500 FROM counters WHERE name = 'jobs'", "1");
}

static void
test_both_libraries_share_a_thread (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, MARKED, "both");

  assert_string_equal (outcome.err, "");
  assert_answer (path, "SELECT group_concat(name || dur, ' ') FROM marks", "ours0 theirs5");
}

static void
test_frames_cross_the_end_of_the_ring (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, MARKED, "long");

  assert_string_equal (outcome.err, "");
  assert_answer (path, "SELECT count(*) FROM marks WHERE length(message) = 49999", "700");
}

static void
test_programs_take_turns_at_the_trace_file (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, "sh", "-c", "\"$MARKED\" gjs; \"$MARKED\" gjs");

  assert_string_equal (outcome.err, "");
  assert_answer (path, "SELECT count(*) / count(DISTINCT pid) FROM marks", "3000");
}

static void
test_a_stopped_recorder_costs_marks_and_says_so (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, MARKED, "flood");

  assert_string_equal (outcome.out, "survived\n");
  assert_contains (outcome.err, "Dropped");
  assert_true (assert_damaged (path, "were dropped while recording") > 300000);
}

static void
test_what_libsysprof_drops_in_silence_is_noticed (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, MARKED, "flood-theirs");

  assert_contains (outcome.err, "unknown number was lost");
  assert_in_range (assert_damaged (path, "unknown number of marks"), 300000, 399999);
}

static void
test_noise_in_a_ring_stays_out_of_the_capture (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, MARKED, "noise");

  assert_contains (outcome.err, "damaged");
  assert_int_equal (assert_damaged (path, "unknown number of marks"), 1);
}

static void
test_a_crash_is_reported_and_loses_nothing (void **state)
{
  const char *path = save_empty_file ();
  g_auto (TrcOutcome) outcome = record_marks (path, MARKED, "crash");
  g_auto (TrcOutcome) theirs = { 0 };

  assert_int_equal (outcome.status, 1);
  assert_contains (outcome.err, "ended by a signal");
  assert_int_equal (assert_damaged (path, "crashed or was killed: Killed"), 10);

  g_setenv ("CAPTURE", path, TRUE);
  theirs = trc_test_run ("MARKED", "read", NULL);
  assert_string_equal (
      theirs.out,
      "tracery.recording-began\ntracery.signal\ntracery.recording-finished\nsurvived\n");
}

static void
test_a_failure_is_in_the_capture_and_its_words_are_not (void **state)
{
  const char *path = save_empty_file ();
  g_auto (TrcOutcome) outcome = record (path, "sh", "-c", "echo no $((6 * 7))nd try >&2; exit 3");
  g_auto (TrcOutcome) events = trc_test_run ("TRACERY_CLI", "events", path, NULL);

  assert_int_equal (outcome.status, 1);
  assert_contains (outcome.err, "no 42nd try\ntracery-cli: The program exited with status 3");
  assert_damaged (path, "failed, with exit status 3");
  assert_null (strstr (events.out, "42nd"));
}

static void
test_a_failure_replaces_no_earlier_file (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) typo = record (path, "sh", "-c", "./typo");
  g_auto (TrcOutcome) crash = record_marks (path, MARKED, "crash");
  g_auto (GStrv) quoted = g_regex_split_simple ("“|”", crash.err, 0, 0);

  assert_int_equal (typo.status, 1);
  assert_contains (typo.err, "is as it was");
  assert_contains (crash.err, "The new capture is in");
  assert_int_equal (assert_damaged (quoted[3], "crashed"), 10);
  assert_earlier_file (path);
  assert_in_range (sweep_beside (path), 1, 2);
}

static void
test_a_crash_is_kept_however_early_or_late (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) early = record (path, "sh", "-c", "kill -SEGV $$");
  g_auto (TrcOutcome) late = { 0 };

  assert_contains (early.err, "The new capture is in");
  assert_int_equal (sweep_beside (path), 1);

  late = record (path, "sh", "-c",
                 "trap 'kill -SEGV $$' TERM; kill $PPID; while sleep 0.05; do :; done");
  assert_int_equal (late.status, 0);
  assert_damaged (path, "crashed");
}

static void
test_a_launcher_that_does_not_wait_is_named (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = record (path, MARKED, "launch");
  g_auto (TrcOutcome) info = trc_test_run ("TRACERY_CLI", "info", "--strict", path, NULL);

  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.err, "still running");
  assert_int_equal (info.status, 0);
  assert_contains (info.err, "still running");
}

static void
test_no_value_of_a_variable_is_stored (void **state)
{
  static const char *const commands[][6] = {
    { "env", "KEY=hunter2", "true" },
    { "/usr/bin/env", "-i", "A=1", "env", "my.key=a hunter2", "/bin/true" },
    { "env", "-SKEY=hunter2 true" },
    { "env", "--split-string=KEY='a hunter2' true" },
    { "sh", "-c", "true --a=b;KEY=\"a; hunter2\" true" },
    { "sh", "-c", "KEY=hunter2; \"$MARKED\" both --token=x$KEY; true" },
    { "sh", "-c", "export KEY=$(echo hunter)2; \"$MARKED\" both $KEY; true" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      const char *const *words = commands[i];
      const char *path = save_empty_file ();
      g_auto (TrcOutcome) outcome =
          record (path, words[0], words[1], words[2], words[3], words[4], words[5]);
      g_autofree char *contents = NULL;
      gsize size;

      assert_int_equal (outcome.status, 0);
      assert_true (g_file_get_contents (path, &contents, &size, NULL));
      assert_null (memmem (contents, size, "hunter2", 7));
      assert_non_null (memmem (contents, size, "=…", strlen ("=…")));
    }
}

static gboolean
has_ten_marks (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TrcDocument) document = trc_test_load (path, &error);

  return document != NULL && trc_document_get_model (document)->n_marks == 10;
}

/* Signals the recorder once the growing capture shows the marks. Returns the program's output. */
static char *
interrupt (const char *path, const char *behaviour, int signal_number)
{
  g_autoptr (GSubprocess) recorder = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
      g_getenv ("TRACERY_CLI"), "record", "--sampler=none", "-o", path, MARKED, behaviour, NULL);
  char *out;

  for (int i = 0; !has_ten_marks (path); i++)
    {
      assert_true (i < 3000);
      g_usleep (20000);
    }

  assert_damaged (path, "unfinished");
  g_subprocess_send_signal (recorder, signal_number);
  g_subprocess_wait (recorder, NULL, NULL);
  assert_int_equal (g_subprocess_get_successful (recorder), signal_number != SIGKILL);
  assert_true (g_subprocess_communicate_utf8 (recorder, "", NULL, &out, NULL, NULL));
  if (signal_number == SIGKILL)
    assert_int_equal (assert_damaged (path, "unfinished"), 10);
  else
    assert_answer (path, "SELECT count(*) FROM marks", "10");
  return out;
}

static void
test_an_interruption_ends_the_program_and_the_capture (void **state)
{
  assert_made_string (interrupt (save_empty_file (), "wait", SIGINT), "");
  assert_made_string (interrupt (save_empty_file (), "wait", SIGTERM), "");
}

static void
test_the_program_and_the_capture_outlive_a_killed_recorder (void **state)
{
  assert_made_string (interrupt (save_empty_file (), "outlive", SIGKILL), "survived\n");
}

static void
test_a_killed_recorder_leaves_the_earlier_file (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome = trc_test_run (
      "BASH_PROGRAM", "-c", "\"$TRACERY_CLI\" record -o \"$0\" -- sh -c 'kill -KILL $PPID'; true",
      path, NULL);

  assert_contains (outcome.err, "Killed");
  assert_earlier_file (path);
  assert_int_equal (sweep_beside (path), 1);
}

static void
test_running_out_of_room_keeps_the_earlier_file_and_the_program (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) outcome =
      trc_test_run ("PRLIMIT", "--fsize=1000000", g_getenv ("TRACERY_CLI"), "record", "-o", path,
                    MARKED, "long", NULL);

  assert_int_equal (outcome.status, 1);
  assert_string_equal (outcome.out, "survived\n");
  assert_contains (outcome.err, "File too large. What was recorded until then is in");
  assert_earlier_file (path);
  assert_int_equal (sweep_beside (path), 1);
}

static void
test_nothing_runs_without_a_place_to_write (void **state)
{
  g_autofree char *below_a_file = g_build_filename (save_earlier_file (), "out", NULL);
  const char *paths[] = { "/dev/full", g_get_tmp_dir (), below_a_file };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_auto (TrcOutcome) outcome = record (paths[i], "echo", "ran");

      assert_int_equal (outcome.status, 1);
      assert_string_equal (outcome.out, "");
      assert_contains (outcome.err, "could not be written");
    }
}

static void
test_a_missing_program_leaves_the_earlier_file (void **state)
{
  const char *path = save_earlier_file ();
  g_auto (TrcOutcome) missing = record (path, "./no-such-program");
  g_auto (TrcOutcome) unnamed = trc_test_run ("TRACERY_CLI", "record", "-o", path, "--", NULL);

  assert_int_equal (missing.status, 1);
  assert_contains (missing.err, "could not be run");
  assert_int_equal (unnamed.status, 2);
  assert_earlier_file (path);
  assert_int_equal (sweep_beside (path), 0);
}

static void
test_the_library_talks_to_no_other_socket (void **state)
{
  g_auto (TrcOutcome) reused = record (save_earlier_file (), MARKED, "reuse");
  g_auto (TrcOutcome) alone = trc_test_run ("MARKED", "alone", NULL);

  assert_string_equal (reused.out, "survived\n");
  assert_contains (reused.err, "wrote no marks");
  assert_string_equal (alone.out, "survived\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_the_example_has_frames_counters_and_a_name),
    cmocka_unit_test (test_threads_and_forked_children_get_rows),
    cmocka_unit_test (test_both_libraries_share_a_thread),
    cmocka_unit_test (test_frames_cross_the_end_of_the_ring),
    cmocka_unit_test (test_programs_take_turns_at_the_trace_file),
    cmocka_unit_test (test_a_stopped_recorder_costs_marks_and_says_so),
    cmocka_unit_test (test_noise_in_a_ring_stays_out_of_the_capture),
    cmocka_unit_test (test_a_crash_is_reported_and_loses_nothing),
    cmocka_unit_test (test_what_libsysprof_drops_in_silence_is_noticed),
    cmocka_unit_test (test_a_failure_is_in_the_capture_and_its_words_are_not),
    cmocka_unit_test (test_a_failure_replaces_no_earlier_file),
    cmocka_unit_test (test_a_crash_is_kept_however_early_or_late),
    cmocka_unit_test (test_a_launcher_that_does_not_wait_is_named),
    cmocka_unit_test (test_no_value_of_a_variable_is_stored),
    cmocka_unit_test (test_a_killed_recorder_leaves_the_earlier_file),
    cmocka_unit_test (test_an_interruption_ends_the_program_and_the_capture),
    cmocka_unit_test (test_the_program_and_the_capture_outlive_a_killed_recorder),
    cmocka_unit_test (test_running_out_of_room_keeps_the_earlier_file_and_the_program),
    cmocka_unit_test (test_nothing_runs_without_a_place_to_write),
    cmocka_unit_test (test_a_missing_program_leaves_the_earlier_file),
    cmocka_unit_test (test_the_library_talks_to_no_other_socket),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
