/* Reads what the installed LTTng records of lttng-demo.c. */

#include "analysis/trc-listing.h"
#include "trc-ctf-fixture.h"

#define N_JOBS 5

static TrcDocument *
record (void)
{
  g_autoptr (TrcFolder) home = trc_folder_new ();
  g_autofree char *trace = g_build_filename (home, "trace", NULL);
  g_auto (TrcOutcome) outcome =
      trc_test_run ("RECORD_LTTNG_DEMO", g_getenv ("LTTNG_DEMO"), home, NULL);

  if (outcome.status != 0)
    fail_msg ("Recording failed: %s", outcome.err);

  return trc_test_load (trace, NULL);
}

static void
assert_a_span_for_each_job (const TrcModel *model)
{
  g_autoptr (GArray) numbers = trc_list_marks (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);

  assert_int_equal (numbers->len, N_JOBS);

  for (guint job = 0; job < N_JOBS; job++)
    {
      TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, job));

      assert_string_equal (mark.signature->name->text, "demo:work");
      assert_true (g_str_has_prefix (mark.row->name, "demo "));
      assert_false (mark.is_open);
      assert_true (trc_range_get_length (mark.time) >= 2 * MS);
    }
}

static void
test_a_recorded_program_has_its_events_and_spans (void **state)
{
  gint64 start_ns = g_get_real_time () * US;
  g_autoptr (TrcDocument) document = record ();
  g_auto (TrcEvent) begin = { 0 };
  g_auto (TrcEvent) end = { 0 };

  assert_made_string (trc_test_describe_problems (document), "");
  assert_int_equal (trc_ctf_get_store (document)->n_events, 2 * N_JOBS);

  for (guint job = 0; job < N_JOBS; job++)
    {
      trc_ctf_read_event (document, 2 * job, &begin);
      trc_ctf_read_event (document, 2 * job + 1, &end);

      assert_string_equal (begin.signature->event_class->name, "demo:work_begin");
      assert_string_equal (end.signature->event_class->name, "demo:work_end");
      assert_int_equal (trc_field_get_integer (trc_event_find_field (&end, "job"), -1), job);
      assert_true (end.clock.time_ns - begin.clock.time_ns >= 2 * MS);
      assert_ptr_equal (begin.signature->track, end.signature->track);
    }

  assert_string_equal (end.signature->track->name->text, "demo");
  assert_true (end.signature->track->pid > 0 &&
               end.signature->track->tid == end.signature->track->pid);
  assert_string_equal (end.signature->stream->stream_class->clock_class->origin, "unix-epoch");
  assert_in_range (end.clock.time_ns, start_ns - TRC_NS_PER_S,
                   g_get_real_time () * US + TRC_NS_PER_S);
  assert_a_span_for_each_job (trc_document_get_model (document));
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_recorded_program_has_its_events_and_spans),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
