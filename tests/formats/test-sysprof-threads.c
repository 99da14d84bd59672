/* The states and waits of a recorded program's threads. */

#include <fcntl.h>
#include <sysprof-capture.h>
#include <unistd.h>

#include "analysis/convert/trc-conversion.h"
#include "analysis/trc-thread-times.h"
#include "capture/trc-capture-ending.h"
#include "capture/trc-capture-writer.h"
#include "ir/trc-wait.h"
#include "support/trc-syscap.h"

/* A line for each sample: "tid unit time+duration stack", and what a wait says. */
static char *
describe_samples (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  const TrcStackSamples *all = trc_profile_load (model->profile, NULL, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < all->length; i++)
    {
      TrcStackSample sample = trc_stack_samples_get (all, i);
      g_autofree const char **functions = trc_call_site_list_functions (sample.site);
      g_autofree char *stack = g_strjoinv (";", (char **) functions);
      TrcWait wait = trc_store_read_wait (model->marks.store, sample.event);

      g_string_append_printf (text, "%d %s %d+%d %s", (int) sample.tid,
                              trc_sample_unit_words[sample.unit],
                              (int) (trc_store_get_time (model->marks.store, sample.event) / US),
                              (int) (sample.duration_ns / US), stack);
      if (sample.unit == TRC_UNIT_BLOCKED)
        {
          assert_int_equal (trc_store_get_duration (model->marks.store, sample.event),
                            sample.weight);
          g_string_append_printf (text, " in %s%s", wait.syscall, wait.is_idle ? ", idle" : "");
        }
      if (wait.holder_tid != TRC_ID_NONE)
        g_string_append_printf (text, " for %d/%d%s", (int) wait.holder_pid, (int) wait.holder_tid,
                                wait.holder_is_guess ? "?" : "");
      g_string_append_c (text, '\n');
    }

  return g_string_free (text, FALSE);
}

/* A line for each thread: its name, and its microseconds running, runnable, sleeping and blocked.
 */
static char *
describe_threads (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < model->threads->len; i++)
    {
      TrcThreadTimes times =
          trc_measure_thread (model, model->threads->pdata[i], &(TrcSelection){ TRC_RANGE_ALL });

      g_string_append (text, times.thread->name != NULL ? times.thread->name : "?");
      for (int state = TRC_THREAD_RUNNING; state < TRC_N_THREAD_STATES; state++)
        g_string_append_printf (text, " %d", (int) (times.times_ns[state] / US));
      g_string_append_c (text, '\n');
    }

  return g_string_free (text, FALSE);
}

#define SAMPLES                                              \
  "8 blocked_ns 1000+4000 start;poll in ppoll, idle\n"       \
  "7 samples 1500+1000 main;draw\n"                          \
  "7 samples 2500+1000 main;draw\n"                          \
  "7 blocked_ns 3000+20000 main;look_up in futex for 7/8?\n" \
  "8 samples 5500+1000 start;compress\n"

#define THREADS "main 2000 300 20000 0\ncache 1000 0 4000 9000\n"

static TrcSyscap
new_recording (gboolean big_endian)
{
  TrcSyscap capture = trc_syscap_new (MS, big_endian);

  trc_syscap_add_process (&capture, MS, "viewer --token=secret");
  trc_syscap_run (&capture, MS, 2 * MS, "main;draw");
  trc_syscap_sleep (
      &capture, 3 * MS, 20 * MS, "main;look_up",
      (TrcCaptureWait){ "futex", .holder_pid = 7, .holder_tid = 8, .holder_is_guess = TRUE });
  trc_syscap_add_state (&capture, 23 * MS, 300 * US, TRC_CAPTURE_RUNNABLE);
  capture.tid = 8;
  capture.thread_name = "cache";
  trc_syscap_sleep (&capture, MS, 4 * MS, "start;poll",
                    (TrcCaptureWait){ "ppoll", .is_idle = TRUE });
  trc_syscap_run (&capture, 5 * MS, MS, "start;compress");
  trc_syscap_add_state (&capture, 10 * MS, 9 * MS, TRC_CAPTURE_BLOCKED);
  return capture;
}

static void
test_states_and_waits_are_read (void **state)
{
  for (int big_endian = 0; big_endian < 2; big_endian++)
    {
      g_auto (TrcSyscap) capture = new_recording (big_endian);
      g_autoptr (TrcDocument) document = trc_syscap_load (&capture);

      assert_made_string (trc_test_describe_problems (document), "");
      assert_made_string (describe_samples (document), SAMPLES);
      assert_made_string (describe_threads (document), THREADS);

      /* Otherwise each update of a growing capture would derive all of it again. */
      assert_false (trc_document_get_model (document)->uses_rule_engine);
    }
}

static void
test_the_command_line_shows_a_wait (void **state)
{
  g_auto (TrcSyscap) capture = new_recording (FALSE);
  const char *path = trc_syscap_save (&capture, "waits.syscap");
  g_auto (TrcOutcome) samples = trc_test_run ("TRACERY_CLI", "samples", "--json", path, NULL);
  g_auto (TrcOutcome) query = trc_test_run (
      "TRACERY_CLI", "query", "--csv",
      "SELECT function, weight, field(id, 'holder_tid') FROM samples WHERE unit = 'blocked_ns'",
      path, NULL);

  assert_contains (samples.out, "\"unit\":\"blocked_ns\",\"dur\":20000000,\"syscall\":\"futex\","
                                "\"holder\":{\"pid\":7,\"tid\":8,\"is_guess\":true}");
  assert_contains (samples.out, "\"syscall\":\"ppoll\",\"holder\":null");
  assert_contains (query.out, "poll,4000000,0\r\nlook_up,20000000,8\r\n");
}

static TrcDocument *
convert (TrcDocument *document, const TrcSinkFormat *format, TrcRange range)
{
  static int count;
  g_autofree char *path = g_strdup_printf ("%s%d", trc_test_save ("copy", "", 0), count++);
  g_autoptr (TrcConversionReport) report = trc_conversion_run (
      &(TrcConversion){ document,
                        { range },
                        format,
                        path,
                        .omits_private = !trc_range_equal (range, TRC_RANGE_ALL) },
      NULL, NULL);

  assert_non_null (report);
  return trc_test_load (path, NULL);
}

static void
test_they_survive_every_format_and_the_way_back (void **state)
{
  g_auto (TrcSyscap) capture = new_recording (TRUE);
  g_autoptr (TrcDocument) original = trc_syscap_load (&capture);

  for (const TrcSinkFormat *const *format = trc_conversion_get_formats (); *format != NULL;
       format++)
    {
      g_autoptr (TrcDocument) copy = convert (original, *format, TRC_RANGE_ALL);
      g_autoptr (TrcDocument) back =
          convert (copy, trc_conversion_suggest_format (original), TRC_RANGE_ALL);

      assert_made_string (describe_samples (copy), SAMPLES);
      assert_made_string (describe_threads (copy), THREADS);
      assert_made_string (describe_samples (back), SAMPLES);
      assert_made_string (describe_threads (back), THREADS);
    }
}

static void
test_an_excerpt_has_only_the_parts_in_its_range (void **state)
{
  g_auto (TrcSyscap) capture = new_recording (FALSE);
  g_autoptr (TrcDocument) original = NULL;
  TrcRange range = { 5 * MS, 12 * MS };

  trc_syscap_add_log (&capture, 2 * MS, G_LOG_LEVEL_WARNING, "too early");
  trc_syscap_add_log (&capture, 7 * MS, G_LOG_LEVEL_WARNING, "inside");
  capture.tid = 9;
  capture.thread_name = "gone";
  trc_syscap_sleep (&capture, MS, MS, "start;hidden", (TrcCaptureWait){ "read" });
  original = trc_syscap_load (&capture);

  for (const TrcSinkFormat *const *format = trc_conversion_get_formats (); *format != NULL;
       format++)
    {
      g_autoptr (TrcDocument) excerpt = convert (original, *format, range);
      const TrcStore *store = trc_document_get_model (excerpt)->marks.store;
      GBytes *bytes = ((const TrcSource *) store->sources->pdata[0])->bytes;

      assert_made_string (describe_samples (excerpt),
                          "7 blocked_ns 5000+7000 main;look_up in futex for 7/8?\n"
                          "8 samples 5500+1000 start;compress\n");
      assert_made_string (describe_threads (excerpt), "main 0 0 7000 0\ncache 1000 0 0 2000\n");
      assert_true (trc_range_equal (trc_document_get_model (excerpt)->time, range));

      for (const char *const *text =
               (const char *[]){ "inside", "too early", "gone", "hidden", "draw", "secret", NULL };
           bytes != NULL && *text != NULL; text++)
        assert_int_equal (memmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), *text,
                                  strlen (*text)) != NULL,
                          g_str_equal (*text, "inside"));
    }
}

static void
test_a_period_that_is_not_stated_is_measured (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const TrcStackSamples *all;

  /* Two threads take turns, and both pause once. */
  for (gint64 i = 0; i < 20; i++)
    {
      trc_syscap_add_sample (&capture, i * 2 * MS + (i >= 10 ? 900 * MS : 0), &(guint64){ 1 }, 1);
      trc_syscap_put (&capture, 28, 4, 7 + i % 2);
    }

  document = trc_syscap_load (&capture);
  all = trc_profile_load (trc_document_get_model (document)->profile, NULL, NULL);
  assert_int_equal (all->length, 20);
  for (guint i = 0; i < all->length; i++)
    assert_int_equal (trc_stack_samples_get (all, i).duration_ns, 4 * MS);
}

#define N_THREADS 300
#define N_ROUNDS 100

static const char *
write_many_threads (void)
{
  static const guint64 stack[] = { 0x7f0000001000, 0x400010, G_MAXUINT64 / 2 + 9 };
  const char *path = trc_test_save ("written.syscap", "", 0);
  int fd = open (path, O_WRONLY | O_CLOEXEC);
  TraceryCaptureWriter *writer = tracery_capture_writer_new (fd, 0, NULL);

  assert_int_equal (
      trc_capture_writer_add_map (writer, 0, 7, 0x400000, 0x401000, 0, 1, "/gone/app", "abcd"), 0);
  for (int thread = 0; thread < N_THREADS; thread++)
    for (gint64 round = N_ROUNDS; round-- > 0;)
      assert_int_equal (trc_capture_writer_add_state (
                            writer, (TrcCaptureThread){ 7, 7 + thread, "pool" }, round * 100 * US,
                            round * 100 * US + 90 * US, TRC_CAPTURE_RUNNING + round % 4),
                        0);

  assert_int_equal (trc_capture_writer_add_thread_sample (writer, MS, 0, (TrcCaptureThread){ 7, 9 },
                                                          10 * MS, stack, 2),
                    0);
  assert_int_equal (
      trc_capture_writer_add_wait (writer, (TrcCaptureThread){ 7, 8, "pool" }, 2 * MS, 5 * MS,
                                   &(TrcCaptureWait){ "read", stack, 3, false, 20, 21 }),
      0);
  assert_int_equal (tracery_capture_writer_finish (writer, 10 * MS), 0);
  tracery_capture_writer_unref (writer);
  assert_true (lseek (fd, 0, SEEK_END) < (off_t) 10 * N_THREADS * N_ROUNDS);
  close (fd);
  return path;
}

static void
test_what_is_written_is_small_and_read_back (void **state)
{
  g_autoptr (TrcDocument) document = trc_test_load (write_many_threads (), NULL);
  const TrcModel *model = trc_document_get_model (document);
  const TrcStackSamples *all = trc_profile_load (model->profile, NULL, NULL);
  g_autofree char *threads = describe_threads (document);
  g_autofree char *samples = describe_samples (document);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (threads), "\n", -1);
  g_auto (TrcEvent) event = { 0 };

  assert_made_string (trc_test_describe_problems (document), "");
  assert_int_equal (g_strv_length (lines), N_THREADS);
  for (char **line = lines; *line != NULL; line++)
    assert_string_equal (*line, "pool 2250 2250 2250 2250");

  assert_contains (samples, "9 samples 1000+10000 ");
  assert_contains (samples, "8 blocked_ns 2000+3000 ");
  assert_contains (samples, " in read for 20/21\n");
  trc_store_read_event (model->marks.store, all->events[1], &event);
  assert_int_equal (trc_event_find_field (&event, "stack.1")->unsigned_value, 0x400010);
  assert_int_equal (trc_event_find_field (&event, "stack.2")->unsigned_value, G_MAXUINT64 / 2 + 9);
}

static void
test_sysprof_reads_it_all_and_sees_no_wait (void **state)
{
  SysprofCaptureReader *reader = sysprof_capture_reader_new (write_many_threads ());
  guint counts[TRC_CAPTURE_N_TYPES] = { 0 };
  SysprofCaptureFrameType type;

  while (sysprof_capture_reader_peek_type (reader, &type))
    {
      counts[type]++;
      if (type == SYSPROF_CAPTURE_FRAME_MAP)
        assert_string_equal (sysprof_capture_reader_read_map (reader)->filename, "/gone/app");
      else if (type == SYSPROF_CAPTURE_FRAME_SAMPLE)
        assert_int_equal (sysprof_capture_reader_read_sample (reader)->tid, 9);
      else
        assert_non_null (sysprof_capture_reader_read_file (reader));
    }

  assert_int_equal (counts[TRC_CAPTURE_MAP], 1);
  assert_int_equal (counts[TRC_CAPTURE_SAMPLE], 1);
  assert_true (counts[TRC_CAPTURE_FILE_CHUNK] >= 3);
  sysprof_capture_reader_unref (reader);
}

#define A_THREAD "\x11\x07\x07\x01m"
#define A_STATE "\x01\x00\x00\x05"
#define CHUNK(bytes)                                            \
  {                                                             \
    A_THREAD A_STATE bytes, sizeof (A_THREAD A_STATE bytes) - 1 \
  }

static void
test_damage_costs_only_the_rest_of_its_chunk (void **state)
{
  static const struct
  {
    const char *bytes;
    gsize size;
  } chunks[] = {
    CHUNK ("\x05\x00\x00\x05"),                                 /* No such state. */
    CHUNK ("\x01\x01\x00\x05"),                                 /* No such thread. */
    CHUNK ("\x01\x00\x00\x85"),                                 /* Cut inside a number. */
    CHUNK ("\x11\x07\x08\x30name"),                             /* Cut inside a name. */
    CHUNK ("\x10\x00\x00\x05\x00\x00\x00\x00\xff\x7f\x01"),     /* Too deep. */
    CHUNK ("\x01\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\x7f"), /* Too long. */
  };

  for (gsize i = 0; i < G_N_ELEMENTS (chunks); i++)
    {
      g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
      g_autoptr (TrcDocument) document = NULL;
      const TrcProblems *problems;

      trc_syscap_add_file (&capture, "tracery/threads", chunks[i].bytes, chunks[i].size);
      trc_syscap_add_state (&capture, 10, 2, TRC_CAPTURE_BLOCKED);
      document = trc_syscap_load (&capture);
      problems = trc_document_get_problems (document);

      assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                          "Running 0+5 @0; Blocked 10+2 @0");
      assert_true (trc_problems_has_damage (problems));
      assert_int_equal (trc_problems_get (problems, 0)->first_offset, 256 + 284 + 9);
      assert_int_equal (trc_problems_get (problems, 0)->lost_bytes, chunks[i].size - 9);
    }
}

static void
test_the_remarks_of_the_sampler_are_no_damage (void **state)
{
  g_auto (TrcSyscap) capture = new_recording (FALSE);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;

  trc_syscap_add_metadata (&capture, MS, TRC_ENDING_LOST_SAMPLES, "12");
  trc_syscap_add_metadata (&capture, MS, TRC_ENDING_CUT_STACKS, "1");
  trc_syscap_add_metadata (&capture, MS, TRC_REMARK_UNSAMPLED, "sudo \xff may not be traced");
  document = trc_syscap_load (&capture);
  problems = trc_test_describe_problems (document);

  assert_contains (problems, "12 stack samples were lost");
  assert_contains (problems, "1 stack lacks its outer callers");
  assert_contains (problems, "not sampled: sudo \uFFFD may not be traced");
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_states_and_waits_are_read),
    cmocka_unit_test (test_the_command_line_shows_a_wait),
    cmocka_unit_test (test_they_survive_every_format_and_the_way_back),
    cmocka_unit_test (test_an_excerpt_has_only_the_parts_in_its_range),
    cmocka_unit_test (test_a_period_that_is_not_stated_is_measured),
    cmocka_unit_test (test_what_is_written_is_small_and_read_back),
    cmocka_unit_test (test_sysprof_reads_it_all_and_sees_no_wait),
    cmocka_unit_test (test_damage_costs_only_the_rest_of_its_chunk),
    cmocka_unit_test (test_the_remarks_of_the_sampler_are_no_damage),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
