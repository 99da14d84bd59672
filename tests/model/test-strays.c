#include "analysis/trc-first-view.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"

#define S TRC_NS_PER_S
#define HOUR (3600 * S)
#define UPTIME (500000 * S)
#define EPOCH (1700000000 * S)
#define BIT(n) (G_GINT64_CONSTANT (1) << (n))

/* A burst is 100 spans of 5 ms, one every 10 ms. */
#define BURST_LENGTH (995 * MS)

typedef struct
{
  int index; /* Of the span that is moved, or -1. */
  gint64 begin_ns;
  gint64 duration_ns;
} Fault;

static const Fault no_fault = { -1 };

static void
add_span (GString *json, int tid, gint64 begin_ns, gint64 duration_ns)
{
  g_string_append_printf (json,
                          "{'ph':'X','name':'a','pid':1,'tid':%d,'ts':%" G_GINT64_FORMAT
                          ",'dur':%" G_GINT64_FORMAT "},",
                          tid, begin_ns / US, duration_ns / US);
}

static void
add_burst (GString *json, int tid, gint64 begin_ns, int count, Fault fault)
{
  for (int i = 0; i < count; i++)
    add_span (json, tid, begin_ns + 10 * MS * i + (i == fault.index ? fault.begin_ns : 0),
              5 * MS + (i == fault.index ? fault.duration_ns : 0));
}

static GString *
new_burst (gint64 begin_ns, Fault fault)
{
  GString *json = g_string_new ("[");

  add_burst (json, 1, begin_ns, 100, fault);
  return json;
}

static TrcDocument *
load (GString *json)
{
  g_autofree char *text = g_string_free (g_string_overwrite (json, json->len - 1, "]"), FALSE);

  return trc_json_trace_load (text);
}

/* To within the last span or two. */
static void
assert_range (TrcRange range, gint64 begin_ns, gint64 length_ns)
{
  assert_in_range (range.begin_ns, begin_ns, begin_ns + 20 * MS);
  assert_in_range (range.end_ns, begin_ns + length_ns - 20 * MS, begin_ns + length_ns);
}

static void
assert_stray (GString *json, gint64 begin_ns, guint n_marks)
{
  g_autoptr (TrcDocument) document = load (json);
  g_autofree char *problems = trc_test_describe_problems (document);
  const TrcModel *model = trc_document_get_model (document);

  assert_int_equal (model->n_marks, n_marks);
  assert_range (model->time, begin_ns, BURST_LENGTH);
  assert_range (trc_choose_first_view (model), begin_ns, BURST_LENGTH);
  assert_contains (problems, "far from the rest");
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
}

/* Nothing is reported, and the first view is @view_ns of a trace of @whole_ns. */
static void
assert_believed (GString *json, gint64 begin_ns, gint64 view_ns, gint64 whole_ns)
{
  g_autoptr (TrcDocument) document = load (json);
  const TrcModel *model = trc_document_get_model (document);

  assert_range (model->time, begin_ns, whole_ns);
  assert_range (trc_choose_first_view (model), begin_ns, view_ns);
  assert_made_string (trc_test_describe_problems (document), "");
}

static void
test_a_flipped_bit_does_not_set_the_range (void **state)
{
  for (int bit = 34; bit < 62; bit += 3)
    {
      assert_stray (new_burst (UPTIME, (Fault){ 50, BIT (bit) }), UPTIME, 100);
      assert_stray (new_burst (UPTIME, (Fault){ 50, -BIT (bit) }), UPTIME, 100);
      assert_stray (new_burst (UPTIME, (Fault){ 50, 0, BIT (MAX (bit, 40)) }), UPTIME, 100);
    }

  assert_stray (new_burst (UPTIME, (Fault){ 0, -BIT (48) }), UPTIME, 100);
  assert_stray (new_burst (UPTIME, (Fault){ 99, BIT (48) }), UPTIME, 100);
}

static void
test_unset_times_stay_and_keep_their_durations (void **state)
{
  for (int n_unset = 1; n_unset <= 1000; n_unset *= 10)
    {
      GString *json = new_burst (UPTIME, no_fault);

      for (int i = 0; i < n_unset; i++)
        add_span (json, 2, 0, MS);
      assert_stray (json, UPTIME, 100 + n_unset);
    }

  {
    g_autoptr (TrcDocument) document = load (new_burst (EPOCH, (Fault){ 0, -EPOCH }));
    const TrcModel *model = trc_document_get_model (document);
    TrcMark mark = trc_model_get_mark (model, 0);

    assert_true (mark.time.begin_ns < model->time.begin_ns ||
                 mark.time.end_ns > model->time.end_ns);
    assert_false (trc_model_is_early (model, &mark));
  }
}

static void
test_the_larger_share_of_two_clocks_is_the_trace (void **state)
{
  GString *json = new_burst (UPTIME, no_fault);

  add_burst (json, 2, EPOCH, 70, no_fault);
  assert_stray (json, UPTIME, 170);

  json = new_burst (EPOCH, no_fault);
  add_burst (json, 2, UPTIME, 70, no_fault);
  assert_stray (json, EPOCH, 170);
}

static void
test_other_threads_far_away_are_named_and_stay_in_reach (void **state)
{
  GString *json = new_burst (UPTIME, no_fault);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;

  add_burst (json, 2, S, 20, no_fault);
  document = load (json);
  problems = trc_test_describe_problems (document);

  assert_range (trc_choose_first_view (trc_document_get_model (document)), UPTIME, BURST_LENGTH);
  assert_int_equal (trc_document_get_model (document)->time.begin_ns, S);
  assert_contains (problems, "(20 times");
}

static void
test_several_kinds_come_off_together (void **state)
{
  GString *json = new_burst (UPTIME, (Fault){ 20, BIT (40) });

  add_burst (json, 2, UPTIME, 100, (Fault){ 30, -UPTIME - 300 * MS });
  add_burst (json, 3, UPTIME, 100, (Fault){ 40, 0, BIT (57) });
  assert_stray (json, UPTIME, 300);
}

static void
test_a_long_pause_keeps_both_sides (void **state)
{
  for (gint64 pause_ns = 10 * S; pause_ns < 5000 * HOUR; pause_ns *= 10)
    {
      GString *json = new_burst (0, no_fault);

      add_burst (json, 1, pause_ns, 10, no_fault);
      assert_believed (json, 0, pause_ns + 95 * MS, pause_ns + 95 * MS);

      json = new_burst (UPTIME, no_fault);
      add_burst (json, 2, UPTIME + pause_ns, 100, no_fault);
      assert_believed (json, UPTIME, pause_ns + BURST_LENGTH, pause_ns + BURST_LENGTH);
    }
}

static void
test_a_hang_is_in_the_first_view_and_a_lone_last_event_is_not (void **state)
{
  GString *json = new_burst (0, no_fault);

  assert_believed (new_burst (0, (Fault){ 99, 0, 30 * S }), 0, 30 * S + BURST_LENGTH,
                   30 * S + BURST_LENGTH);
  assert_believed (new_burst (0, (Fault){ 99, 30 * S }), 0, BURST_LENGTH, 30 * S + BURST_LENGTH);

  g_string_append (json, "{'ph':'B','name':'a','pid':1,'tid':1,'ts':1000000},");
  add_span (json, 2, 30 * S, 0);
  assert_believed (json, 0, 30 * S, 30 * S);
}

static void
test_a_span_that_opens_after_the_end_has_no_length (void **state)
{
  GString *json = new_burst (UPTIME, no_fault);
  g_autoptr (TrcDocument) document =
      load (g_string_append (json, "{'ph':'B','name':'b','pid':1,'tid':1,'ts':1700000000000000},"));
  TrcMark mark = trc_model_get_mark (trc_document_get_model (document), 100);

  assert_true (mark.is_open);
  assert_true (trc_range_equal (mark.time, (TrcRange){ EPOCH, EPOCH }));
}

/* The header says that it lasts for @stated_ns. */
static TrcDocument *
load_capture (Fault fault, gint64 stated_ns)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (UPTIME, FALSE);
  gint64 end_ns = GINT64_TO_LE (stated_ns != 0 ? UPTIME + stated_ns : 0);

  for (int i = 0; i < 100; i++)
    trc_syscap_add_mark (&capture, UPTIME + 100 * MS * i + (i == fault.index ? fault.begin_ns : 0),
                         50 * MS + (i == fault.index ? fault.duration_ns : 0), "a", "");

  memcpy (capture.bytes->data + 80, &end_ns, sizeof end_ns);
  return trc_syscap_load (&capture);
}

static void
assert_capture (Fault fault, gint64 stated_ns, const char *problem, gboolean is_damaged)
{
  g_autoptr (TrcDocument) document = load_capture (fault, stated_ns);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_range (trc_document_get_model (document)->time, UPTIME, 9950 * MS);
  assert_int_equal (*problems == '\0', *problem == '\0');
  assert_contains (problems, problem);
  assert_int_equal (trc_problems_has_damage (trc_document_get_problems (document)), is_damaged);
}

static void
test_a_capture_is_held_to_its_header (void **state)
{
  assert_capture ((Fault){ 50, BIT (33) }, 10 * S, "after the end", TRUE);
  assert_capture ((Fault){ 50, 0, BIT (33) }, 10 * S, "after the end", TRUE);
  assert_capture ((Fault){ 50, -BIT (33) }, 10 * S, "before the start", FALSE);
  assert_capture ((Fault){ 50, BIT (48) }, 0, "far from the rest", FALSE);
}

static void
test_an_end_that_is_missing_or_out_of_date_is_no_damage (void **state)
{
  for (gint64 stated_ns = 0; stated_ns <= 10 * S; stated_ns += S / 2)
    assert_capture (no_fault, stated_ns, "", FALSE);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_flipped_bit_does_not_set_the_range),
    cmocka_unit_test (test_unset_times_stay_and_keep_their_durations),
    cmocka_unit_test (test_the_larger_share_of_two_clocks_is_the_trace),
    cmocka_unit_test (test_other_threads_far_away_are_named_and_stay_in_reach),
    cmocka_unit_test (test_several_kinds_come_off_together),
    cmocka_unit_test (test_a_long_pause_keeps_both_sides),
    cmocka_unit_test (test_a_hang_is_in_the_first_view_and_a_lone_last_event_is_not),
    cmocka_unit_test (test_a_span_that_opens_after_the_end_has_no_length),
    cmocka_unit_test (test_a_capture_is_held_to_its_header),
    cmocka_unit_test (test_an_end_that_is_missing_or_out_of_date_is_no_damage),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
