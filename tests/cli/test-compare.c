/* The command compare. */

#include "formats/trc-ctf-fixture.h"
#include "support/trc-syscap.h"

#define run(...) trc_test_run ("TRACERY_CLI", "compare", __VA_ARGS__, NULL)
#define gate(...) run ("--fail-above", "10%", __VA_ARGS__)

enum
{
  CPU_ID = 1,
  MEMORY_ID,
};

/* How a run differs from the usual one, in percent. */
typedef struct
{
  int layout;
  int cpu;
  int memory;
  int frames;
  gboolean stumbles; /* Every tenth frame comes late, though it takes no more work. */
  gboolean is_at_half_rate;
  gboolean pauses; /* No frame comes for three seconds in the middle. */
} Growth;

static void
define_counter (TrcSyscap *capture, guint id, const char *category, const char *name)
{
  trc_syscap_define_counter (capture, 0, id, name, FALSE);
  trc_syscap_put_text (capture, 32, category);
}

/* Runs differ in their noise and in their process id. */
static TrcSyscap
record (gint32 pid, Growth growth)
{
  TrcSyscap capture = trc_syscap_new (0, FALSE);
  g_autoptr (GRand) rand = g_rand_new_with_seed ((guint32) pid);
  gint64 now_ns = 0;

  capture.pid = pid;
  define_counter (&capture, CPU_ID, "CPU Percent", "CPU");
  define_counter (&capture, MEMORY_ID, "Memory", "Private memory");
  trc_syscap_set_counter (&capture, 0, CPU_ID, (guint64) (20 * (100 + growth.cpu) / 100));
  trc_syscap_set_counter (&capture, 0, MEMORY_ID,
                          (guint64) 100000 * (guint64) (100 + growth.memory));

  for (int i = 0; i < 3 * (100 + growth.frames); i++)
    {
      gint64 layout_ns = g_rand_int_range (rand, 900, 1100) * US * (100 + growth.layout) / 100;
      gint64 paint_ns = g_rand_int_range (rand, 900, 1100) * US;

      trc_syscap_add_mark (&capture, now_ns, layout_ns + paint_ns, "Frameclock cycle", "");
      trc_syscap_add_mark (&capture, now_ns, layout_ns, "layout", "grid");
      trc_syscap_add_mark (&capture, now_ns + layout_ns, paint_ns, "paint", "");
      now_ns += (growth.stumbles && i % 10 == 5 ? 3 : 1 + growth.is_at_half_rate) *
                G_GINT64_CONSTANT (16666667);
      now_ns += growth.pauses && i == 150 ? 3000 * MS : 0;
    }

  return capture;
}

static const char *
save_run (gint32 pid, Growth growth)
{
  g_auto (TrcSyscap) capture = record (pid, growth);
  g_autofree char *name = g_strdup_printf ("run-%d", pid);

  return trc_syscap_save (&capture, name);
}

static TrcFolder *
save_runs (gint32 first_pid, Growth growth)
{
  TrcFolder *folder = trc_folder_new ();

  trc_folder_write (folder, "README.md", "Three runs", -1);
  for (gint32 pid = first_pid; pid < first_pid + 3; pid++)
    {
      g_auto (TrcSyscap) capture = record (pid, growth);
      g_autofree char *name = g_strdup_printf ("%d.syscap", pid);

      trc_folder_write (folder, name, capture.bytes->data, capture.bytes->len);
    }

  return folder;
}

static const char *
save_calls (const char *name, int n_calls, gint64 duration_ns)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (int i = 0; i < n_calls; i++)
    trc_syscap_add_mark (&capture, i * TRC_NS_PER_S / n_calls, duration_ns + i, "build", "");
  return trc_syscap_save (&capture, name);
}

#define USUAL save_run (1, (Growth){ 0 })

static void
test_names_frames_and_counters_are_ranked (void **state)
{
  const char *after = save_run (2, (Growth){ .layout = 20 });
  g_auto (TrcOutcome) json = run ("--json", USUAL, after);
  g_auto (TrcOutcome) by_message = run ("--by", "message", after, USUAL);
  g_auto (GStrv) lines = g_strsplit (json.out, "\n", -1);

  assert_int_equal (json.status, 0);
  assert_int_equal (g_strv_length (lines), 7);
  assert_contains (lines[0], "{\"name\":\"layout\",\"before\":");
  assert_contains (lines[0], "\"verdict\":\"slower\",\"before_count\":300,\"after_count\":300");
  assert_float_equal (g_ascii_strtod (strstr (lines[0], "\"change\":") + 9, NULL), 1.2, 0.02);
  assert_contains (lines[2], "\"verdict\":\"slower\"");
  assert_contains (lines[2], "\"type\":\"frames\"");
  assert_contains (json.out,
                   "{\"name\":\"Private memory\",\"before\":10000000,\"after\":10000000,");

  assert_contains (by_message.out, "grid");
  assert_contains (by_message.out, "2 faster");
}

static void
test_it_fails_only_above_its_limit (void **state)
{
  const char *after = save_run (2, (Growth){ .layout = 20 });
  g_auto (TrcOutcome) over = run ("--fail-above", "15%", USUAL, after);
  g_auto (TrcOutcome) under = run ("--fail-above", "25%", USUAL, after);
  g_auto (TrcOutcome) faster = gate (after, USUAL);
  g_auto (TrcOutcome) filtered = gate ("--filter", "name=paint", USUAL, after);
  g_auto (TrcOutcome) again = run ("--fail-above", "5%", USUAL, save_run (3, (Growth){ 0 }));
  g_auto (TrcOutcome) itself = gate (USUAL, USUAL);

  assert_int_equal (over.status, 3);
  assert_contains (over.err, "layout is slower");
  assert_null (strstr (over.err, "Frameclock"));
  assert_int_equal (under.status, 0);
  assert_int_equal (faster.status, 0);
  assert_int_equal (filtered.status, 0);
  assert_int_equal (again.status, 0);
  assert_int_equal (itself.status, 0);
  assert_contains (itself.err, "the same recording");
}

static void
test_cpu_memory_and_slow_frames_are_judged (void **state)
{
  g_auto (TrcOutcome) cpu = gate (USUAL, save_run (2, (Growth){ .cpu = 100 }));
  g_auto (TrcOutcome) memory = gate (USUAL, save_run (2, (Growth){ .memory = 100 }));
  g_auto (TrcOutcome) late = gate (USUAL, save_run (2, (Growth){ .stumbles = TRUE }));
  g_auto (TrcOutcome) halved =
      gate (USUAL, save_run (2, (Growth){ .frames = -50, .is_at_half_rate = TRUE }));

  assert_int_equal (halved.status, 3);
  assert_contains (halved.err, "Interval +100.0%");
  assert_int_equal (cpu.status, 3);
  assert_contains (cpu.err, "CPU time +100.0%");
  assert_int_equal (memory.status, 3);
  assert_contains (memory.err, "Peak +100.0%");
  assert_int_equal (late.status, 3);
  assert_contains (late.err, "Slow frames 0.0% → 10.0%");
}

static void
test_frames_make_runs_of_any_length_comparable (void **state)
{
  g_auto (TrcOutcome) longer = gate (USUAL, save_run (2, (Growth){ .frames = 100 }));
  g_auto (TrcOutcome) leaking =
      gate (USUAL, save_run (2, (Growth){ .frames = 100, .memory = 100 }));

  assert_int_equal (longer.status, 0);
  assert_contains (longer.err, "differ in length");
  assert_int_equal (leaking.status, 1);
}

static void
test_a_new_possible_stall_does_not_pass (void **state)
{
  g_auto (TrcOutcome) fresh =
      gate (save_run (1, (Growth){ 0 }), save_run (2, (Growth){ .cpu = -40, .pauses = TRUE }));
  g_auto (TrcOutcome) usual =
      gate (save_run (3, (Growth){ .pauses = TRUE }), save_run (4, (Growth){ .pauses = TRUE }));

  assert_contains (fresh.err, "possible stalls");
  assert_int_equal (fresh.status, 1);
  assert_int_equal (usual.status, 0);
}

static void
test_what_cannot_be_checked_does_not_pass (void **state)
{
  g_auto (TrcSyscap) capture = record (2, (Growth){ 0 });
  g_auto (TrcOutcome) cut =
      gate (USUAL, trc_test_save ("cut", capture.bytes->data, capture.bytes->len - 9));
  g_auto (TrcOutcome) unrelated = gate (USUAL, save_calls ("few", 4, MS));
  g_auto (TrcOutcome) few =
      gate ("--json", save_calls ("few", 4, MS), save_calls ("slow", 4, 100 * MS));
  g_auto (TrcOutcome) nothing = gate ("--filter", "name=typo", USUAL, USUAL);

  assert_int_equal (cut.status, 1);
  assert_contains (cut.err, "damaged");
  assert_int_equal (unrelated.status, 1);
  assert_contains (unrelated.out, "1 new, 5 gone");
  assert_int_equal (few.status, 1);
  assert_contains (few.out, "\"verdict\":\"unsure\"");
  assert_contains (few.out, "\"doubt\":\"too_few\",\"runs_needed\":5");
  assert_int_equal (nothing.status, 1);
}

static void
test_ten_times_the_calls_are_slower (void **state)
{
  g_auto (TrcOutcome) more = gate (save_calls ("some", 50, MS), save_calls ("many", 500, MS));

  assert_int_equal (more.status, 3);
  assert_contains (more.err, "Count 10×");
}

static void
test_each_trace_in_a_folder_is_a_run (void **state)
{
  g_autoptr (TrcFolder) before = save_runs (10, (Growth){ 0 });
  g_autoptr (TrcFolder) same = save_runs (20, (Growth){ 0 });
  g_autoptr (TrcFolder) slower = save_runs (30, (Growth){ .layout = 20 });
  g_auto (TrcOutcome) passed = gate ("--runs", "--json", before, same);
  g_auto (TrcOutcome) unread = { 0 };
  g_auto (TrcOutcome) unread_and_over = { 0 };

  trc_folder_write (same, "ruined.syscap", "", 0);
  trc_folder_write (slower, "ruined.syscap", "", 0);
  unread = gate ("--runs", before, same);
  unread_and_over = gate ("--runs", before, slower);

  assert_int_equal (passed.status, 0);
  assert_contains (passed.out, "\"before_count\":300,\"after_count\":300,\"type\":\"frames\"");
  assert_int_equal (unread.status, 1);
  assert_contains (unread.err, "ruined.syscap is left out");
  assert_int_equal (unread_and_over.status, 3);
}

static void
test_mistakes_are_refused (void **state)
{
  g_autoptr (TrcFolder) empty = trc_folder_new ();
  g_auto (TrcOutcome) no_runs = run ("--runs", empty, empty);
  g_auto (TrcOutcome) no_folder = run ("--runs", USUAL, USUAL);
  g_auto (TrcOutcome) alone = run (USUAL);
  g_auto (TrcOutcome) no_unit = run ("--fail-above", "0.1", USUAL, USUAL);

  assert_int_equal (no_runs.status, 1);
  assert_contains (no_runs.err, "holds no runs");
  assert_int_equal (no_folder.status, 1);
  assert_int_equal (alone.status, 2);
  assert_int_equal (no_unit.status, 2);
  assert_contains (no_unit.err, "such as 10%");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_names_frames_and_counters_are_ranked),
    cmocka_unit_test (test_it_fails_only_above_its_limit),
    cmocka_unit_test (test_cpu_memory_and_slow_frames_are_judged),
    cmocka_unit_test (test_frames_make_runs_of_any_length_comparable),
    cmocka_unit_test (test_a_new_possible_stall_does_not_pass),
    cmocka_unit_test (test_what_cannot_be_checked_does_not_pass),
    cmocka_unit_test (test_ten_times_the_calls_are_slower),
    cmocka_unit_test (test_each_trace_in_a_folder_is_a_run),
    cmocka_unit_test (test_mistakes_are_refused),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
