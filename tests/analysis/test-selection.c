/* Rows as a part of the selection, in each analysis and from one model to the next. */

#include "analysis/calls/trc-flame.h"
#include "analysis/compare/trc-run-figures.h"
#include "analysis/convert/trc-conversion.h"
#include "analysis/filter/trc-filter.h"
#include "analysis/sql/trc-query.h"
#include "analysis/statistics/trc-busy.h"
#include "analysis/statistics/trc-counter-statistics.h"
#include "analysis/statistics/trc-rank.h"
#include "analysis/statistics/trc-thread-statistics.h"
#include "analysis/trc-listing.h"
#include "support/trc-growth.h"
#include "support/trc-json-trace.h"

#define assert_query(model, selection, sql, expected) \
  assert_made_string (ask (model, selection, sql), expected)

static const char example[] =
    "[{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'main'}},"
    "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'worker'}},"
    "{'ph':'X','name':'load','ts':0,'dur':10,'pid':1,'tid':1},"
    "{'ph':'B','name':'load','ts':20,'pid':1,'tid':2},"
    "{'ph':'X','name':'sort','ts':22,'dur':4,'pid':1,'tid':2},"
    "{'ph':'E','ts':40,'pid':1,'tid':2},"
    "{'ph':'X','name':'load','ts':50,'dur':30,'pid':1,'tid':2},"
    "{'ph':'X','name':'secret','ts':60,'dur':5,'pid':2,'tid':3},"
    "{'ph':'s','name':'post','id':1,'ts':61,'pid':2,'tid':3},"
    "{'ph':'f','name':'post','id':1,'bp':'e','ts':62,'pid':1,'tid':2},"
    "{'ph':'C','name':'heap','ts':5,'pid':1,'args':{'value':7}},"
    "{'ph':'C','name':'queue','ts':6,'pid':1,'args':{'value':2}}]";

/* The rows whose names begin with @prefix. */
static TrcSelection
select_rows (TrcModel *model, const char *prefix)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  for (guint i = 0; i < model->rows->len; i++)
    if (g_str_has_prefix (trc_row_get_name (model->rows->pdata[i]), prefix))
      g_ptr_array_add (rows, model->rows->pdata[i]);

  assert_true (rows->len > 0);
  return (TrcSelection){ TRC_RANGE_ALL, NULL,
                         trc_row_set_new (model, (const TrcRow **) rows->pdata, rows->len) };
}

static TrcSelection
carry_over (const TrcSelection *selection, TrcModel *model)
{
  return (TrcSelection){ selection->range, NULL, trc_row_set_carry_over (selection->rows, model) };
}

static char *
list_marks (const TrcModel *model, const TrcSelection *selection)
{
  g_autoptr (GArray) numbers = trc_list_marks (model, selection, TRC_BY_TIME, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < numbers->len; i++)
    g_string_append_printf (
        text, "%s%s", i > 0 ? " " : "",
        trc_model_get_mark (model, g_array_index (numbers, guint32, i)).signature->name->text);

  return g_string_free (text, FALSE);
}

/* The first column of each line of the answer. */
static char *
ask (TrcModel *model, const TrcSelection *selection, const char *sql)
{
  TrcQueryPlace mistake;
  g_autoptr (TrcQuery) query =
      trc_query_new ((TrcQueryScope){ model, *selection }, sql, NULL, &mistake, NULL);
  GString *text = g_string_new (NULL);
  const TrcValue *values;

  assert_non_null (query);
  while ((values = trc_query_step (query, NULL)) != NULL)
    {
      g_autofree char *value = trc_value_to_string (values);

      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", value);
    }

  return g_string_free (text, FALSE);
}

static void
test_what_is_selected_passes_range_rows_and_filter (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (example);
  TrcModel *model = trc_document_get_model (document);
  g_auto (TrcSelection) selection = select_rows (model, "worker");
  g_autoptr (TrcFilter) filter = trc_filter_parse ("name=load", NULL, NULL);

  assert_made_string (list_marks (model, &selection), "load sort load");
  selection.range.end_ns = 45 * US;
  assert_made_string (list_marks (model, &selection), "load sort");
  assert_query (model, &selection, "SELECT ts / 1000 FROM events ORDER BY ts", "20 22 40");
  assert_int_equal (trc_count_events (model, &selection), 3);

  selection.matches = trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL, NULL, NULL, NULL);
  assert_made_string (list_marks (model, &selection), "load");
  assert_query (model, &selection, "SELECT ts / 1000 FROM marks", "20");
}

static void
test_figures_are_of_the_selected_rows (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (example);
  TrcModel *model = trc_document_get_model (document);
  g_auto (TrcSelection) selection = select_rows (model, "worker");
  g_autoptr (TrcStatistics) statistics =
      trc_statistics_new (model, &selection, (TrcStatisticsOptions){ 0 }, NULL, NULL);
  g_autoptr (TrcFlame) flame =
      trc_flame_new (model, &selection, (TrcFlameOptions){ 0 }, NULL, NULL);
  g_autoptr (TrcRunFigures) run =
      trc_run_figures_new (model, &selection, (TrcRunOptions){ 0 }, NULL, NULL);
  const TrcStatistic *load = statistics->lines->pdata[0];
  g_autoptr (GArray) numbers = trc_list_marks (model, &selection, TRC_BY_TIME, NULL);
  TrcMark first = trc_model_get_mark (model, g_array_index (numbers, guint32, 0));

  assert_int_equal (statistics->n_marks, 3);
  assert_int_equal (load->figures_ns[TRC_FIGURE_TOTAL], 50 * US);
  assert_int_equal (load->figures_ns[TRC_FIGURE_SELF], 46 * US);
  assert_int_equal (flame->nodes[0].total, 50 * US);
  assert_int_equal (run->lines->len, 2);
  assert_int_equal (trc_find_rank (model, &selection, &first, NULL).n_shorter, 0);
  assert_int_equal (trc_find_rank (model, TRC_SELECT_ALL, &first, NULL).n_shorter, 1);
  assert_query (model, &selection, "SELECT name FROM threads", "worker");
}

static void
test_a_counter_is_selected_with_its_events (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (example);
  TrcModel *model = trc_document_get_model (document);
  g_auto (TrcSelection) selection = select_rows (model, "heap");
  g_autoptr (GArray) counters = trc_list_counter_statistics (model, &selection, NULL);

  assert_int_equal (counters->len, 1);
  assert_true (g_array_index (counters, TrcCounterStatistic, 0).greatest == 7);
  assert_query (model, &selection, "SELECT ts / 1000 FROM counters", "5");
  assert_query (model, &selection, "SELECT ts / 1000 FROM events", "5");
  assert_made_string (list_marks (model, &selection), "");
}

static void
test_stack_samples_go_with_their_row (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (
      "{'traceEvents':[{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'worker'}},"
      "{'ph':'P','name':'cpu','ts':1,'pid':1,'tid':1,'sf':1},"
      "{'ph':'P','name':'cpu','ts':2,'pid':1,'tid':2,'sf':1},"
      "{'ph':'P','name':'cpu','ts':3,'pid':1,'tid':2,'sf':1}],'stackFrames':{'1':{'name':'f'}}}");
  TrcModel *model = trc_document_get_model (document);
  g_auto (TrcSelection) selection = select_rows (model, "worker");
  g_autoptr (TrcFlame) flame =
      trc_flame_new (model, &selection, (TrcFlameOptions){ TRC_WEIGHT_SAMPLES }, NULL, NULL);

  assert_int_equal (flame->nodes[0].total, 2);
  assert_query (model, &selection, "SELECT ts / 1000 FROM samples ORDER BY ts", "2 3");
}

static void
test_a_flow_needs_one_end_and_may_lead_backwards (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (example);
  TrcModel *model = trc_document_get_model (document);
  g_auto (TrcSelection) worker = select_rows (model, "worker");
  g_auto (TrcSelection) other = select_rows (model, "main");
  const TrcFlow *flow = &g_array_index (model->flows, TrcFlow, 0);
  TrcFlow backwards = { { flow->ends[TRC_FLOW_TO], flow->ends[TRC_FLOW_FROM] } };

  assert_query (model, &worker, "SELECT count(*) FROM flows", "1");
  assert_query (model, &other, "SELECT count(*) FROM flows", "0");
  assert_true (trc_selection_has_flow (&(TrcSelection){ { 0, 61 * US } }, model, &backwards));
  assert_false (trc_selection_has_flow (&(TrcSelection){ { 0, 60 * US } }, model, &backwards));
}

static void
test_a_conversion_holds_only_the_selected_rows (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (example);
  g_auto (TrcSelection) selection = select_rows (trc_document_get_model (document), "worker");

  for (const TrcSinkFormat *const *format = trc_conversion_get_formats (); *format != NULL;
       format++)
    {
      g_autofree char *path = g_strconcat (trc_test_save ("excerpt", "", 0), (*format)->name, NULL);
      g_autoptr (TrcConversionReport) report = trc_conversion_run (
          &(TrcConversion){ document, selection, *format, path, .omits_private = TRUE }, NULL,
          NULL);
      g_autoptr (TrcDocument) excerpt = trc_test_load (path, NULL);

      assert_non_null (report);
      assert_made_string (list_marks (trc_document_get_model (excerpt), TRC_SELECT_ALL),
                          "load sort load");
      assert_int_equal (trc_document_get_model (excerpt)->n_samples, 0);
    }
}

static void
test_rows_survive_a_growing_capture (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { 0 };
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcSelection) earlier = { 0 };
  g_auto (TrcSelection) later = { 0 };

  capture.group = "network";
  trc_syscap_add_mark (&capture, 10, 5, "connect", "");
  growth = trc_growth_begin (&capture, "growing", capture.bytes->len);
  document = trc_growth_load (&growth, NULL);
  earlier = select_rows (trc_document_get_model (document), "network");

  trc_syscap_add_mark (&capture, 20, 5, "send", "");
  capture.pid++;
  for (int i = 0; i < 3; i++)
    trc_syscap_add_mark (&capture, 30 + i, 1, "busier", "");
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  trc_growth_update (&document);

  later = carry_over (&earlier, trc_document_get_model (document));
  assert_made_string (list_marks (trc_document_get_model (document), &later), "connect send");
}

static void
test_a_thread_keeps_its_rows_and_not_those_of_its_successor (void **state)
{
#define FIRST_LIFE                                                        \
  "0 c0 sched_switch prev_tid=0 prev_state=0 next_tid=5 next_comm=make\n" \
  "10 c0 sched_switch prev_tid=5 prev_comm=make prev_state=1 next_tid=4 next_comm=shell\n"
  g_autoptr (TrcModel) model = trc_derive_from_text ("", FIRST_LIFE);
  g_autoptr (TrcModel) anew = trc_derive_from_text (
      "", FIRST_LIFE
      "20 c0 sched_switch prev_tid=4 prev_comm=shell prev_state=1 next_tid=5 next_comm=linker\n"
      "25 c0 sched_process_exit tid=5\n"
      "30 c0 sched_switch prev_tid=5 prev_comm=linker prev_state=16 next_tid=4 next_comm=shell\n"
      "40 c0 sched_process_fork parent_tid=4 child_tid=5 child_comm=make\n"
      "50 c0 sched_switch prev_tid=4 prev_comm=shell prev_state=1 next_tid=5 next_comm=make\n"
      "99 c0 tick\n");
  g_auto (TrcSelection) selection = select_rows (model, "make");
  g_auto (TrcSelection) carried = carry_over (&selection, anew);

  assert_query (anew, &carried, "SELECT name || running FROM threads", "linker20");
}

static void
test_a_gpu_is_busy_only_with_its_kernels (void **state)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (
      "[{'ph':'M','name':'thread_name','pid':2,'tid':7,'args':{'name':'stream 7'}},"
      "{'ph':'M','name':'thread_name','pid':2,'tid':8,'args':{'name':'stream 8'}},"
      "{'ph':'X','name':'step','cat':'gpu_user_annotation','ts':0,'dur':100,'pid':2,'tid':7},"
      "{'ph':'X','name':'gemm','cat':'kernel','ts':0,'dur':20,'pid':2,'tid':7},"
      "{'ph':'X','name':'gemm','cat':'kernel','ts':60,'dur':10,'pid':2,'tid':7},"
      "{'ph':'X','name':'copy','cat':'gpu_memcpy','ts':15,'dur':15,'pid':2,'tid':8},"
      "{'ph':'X','name':'Stream Sync','cat':'cuda_sync','ts':30,'dur':40,'pid':2,'tid':8},"
      "{'ph':'M','name':'thread_name','pid':2,'tid':9,'args':{'name':'Framework Ops'}},"
      "{'ph':'X','name':'MatMul','ts':0,'dur':70,'pid':2,'tid':9},"
      "{'ph':'X','name':'python','ts':0,'dur':100,'pid':1,'tid':1}]");
  TrcModel *model = trc_document_get_model (document);
  g_auto (TrcSelection) streams = select_rows (model, "stream");
  TrcSelection area = trc_selection_with_range (&streams, (TrcRange){ 10000, 90000 });
  g_autoptr (TrcBusy) busy = trc_busy_new (model, &area, NULL);
  const TrcBusyTime *rows = (const TrcBusyTime *) busy->rows->data;
  g_auto (TrcSelection) derived = select_rows (model, "Framework");
  g_autoptr (TrcBusy) of_derived = trc_busy_new (model, &derived, NULL);

  assert_int_equal (of_derived->rows->len, 0);
  assert_int_equal (busy->n_wrappers, 2);
  assert_int_equal (busy->together.busy_ns, 30000);
  assert_int_equal (busy->together.n_gaps, 2);
  assert_memory_equal (busy->together.gaps, ((gint64[]){ 30000, 60000, 70000, 90000 }),
                       2 * sizeof (TrcRange));
  assert_int_equal (busy->rows->len, 2);
  assert_int_equal (rows[0].busy_ns, 20000);
  assert_int_equal (rows[0].gaps[0].begin_ns, 20000);
  assert_int_equal (rows[1].busy_ns, 15000);
}

static void
test_latency_is_by_thread_or_process (void **state)
{
  g_autoptr (TrcModel) model = trc_derive_from_text (
      "", "0 c0 sched_switch prev_tid=3 prev_state=1 next_tid=0\n"
          "0 c0 sched_process_fork child_tid=7 child_pid=5 child_comm=first\n"
          "1 c0 sched_process_fork child_tid=8 child_pid=5 child_comm=second\n"
          "10 c0 sched_wakeup_new tid=7\n"
          "12 c0 sched_switch prev_tid=0 next_tid=7\n"
          "15 c0 sched_wakeup_new tid=8\n"
          "40 c0 sched_switch prev_tid=7 prev_state=0 next_tid=8\n"
          "45 c0 sched_switch prev_tid=8 prev_state=1 next_tid=7\n"
          "60 c0 sched_switch prev_tid=7 prev_state=1 next_tid=0\n"
          "99 c0 tick\n");
  g_autoptr (GPtrArray) threads = trc_list_thread_statistics (model, TRC_SELECT_ALL, FALSE, NULL);
  g_autoptr (GPtrArray) processes = trc_list_thread_statistics (model, TRC_SELECT_ALL, TRUE, NULL);
  g_auto (TrcSelection) second = select_rows (model, "second");
  g_autoptr (TrcBusy) busy = trc_busy_new (model, &second, NULL);
  const TrcThreadStatistic *first = threads->pdata[0], *process = processes->pdata[0];

  assert_string_equal (first->title, "first (7)");
  assert_int_equal (first->waits->count, 2);
  assert_int_equal (first->waits->figures_ns[TRC_FIGURE_MAX], 5);
  assert_int_equal (first->runs->figures_ns[TRC_FIGURE_MAX], 28);
  assert_int_equal (process->times.times_ns[TRC_THREAD_RUNNING], 48);
  assert_int_equal (process->waits->count, 3);
  assert_int_equal (process->waits->figures_ns[TRC_FIGURE_P50], 5);
  assert_int_equal (process->longest_wait_ns, 15);
  assert_int_equal (busy->together.busy_ns, 5);
}

static void
test_serial_numbers_make_one_name (void **state)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (TrcStatistics) statistics = NULL;
  const TrcModel *model;
  TrcMark first;

  for (int i = 0; i < 40; i++)
    g_string_append_printf (text,
                            "%s{'ph':'X','name':'frame %d','ts':%d,'dur':9,'pid':1,'tid':1},"
                            "{'ph':'X','name':'layer %d','ts':%d,'dur':2,'pid':1,'tid':1},"
                            "{'ph':'X','name':'CPU %d','ts':%d,'dur':1,'pid':1,'tid':%d}",
                            i > 0 ? "," : "", i, 10 * i, i % 20, 10 * i, i, 10 * i, i + 2);
  document = trc_json_trace_load (g_string_append_c (text, ']')->str);
  model = trc_document_get_model (document);
  statistics = trc_statistics_new (
      model, TRC_SELECT_ALL, (TrcStatisticsOptions){ .joins_serial_names = TRUE }, NULL, NULL);

  assert_int_equal (statistics->lines->len, 1 + 20 + 40);
  assert_string_equal (((TrcStatistic *) statistics->lines->pdata[0])->name, "frame *");
  assert_true (trc_model_find_mark (model, 0, &first));
  assert_int_equal (trc_find_rank (model, TRC_SELECT_ALL, &first, NULL).n_namesakes, 40);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_what_is_selected_passes_range_rows_and_filter),
    cmocka_unit_test (test_figures_are_of_the_selected_rows),
    cmocka_unit_test (test_a_counter_is_selected_with_its_events),
    cmocka_unit_test (test_stack_samples_go_with_their_row),
    cmocka_unit_test (test_a_flow_needs_one_end_and_may_lead_backwards),
    cmocka_unit_test (test_a_conversion_holds_only_the_selected_rows),
    cmocka_unit_test (test_rows_survive_a_growing_capture),
    cmocka_unit_test (test_a_thread_keeps_its_rows_and_not_those_of_its_successor),
    cmocka_unit_test (test_a_gpu_is_busy_only_with_its_kernels),
    cmocka_unit_test (test_latency_is_by_thread_or_process),
    cmocka_unit_test (test_serial_numbers_make_one_name),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
