/* Work that is shared between threads. build-aux/test-threads runs it under ThreadSanitizer. */

#include "analysis/compare/trc-run-figures.h"
#include "analysis/filter/trc-filter.h"
#include "analysis/frames/trc-frames.h"
#include "analysis/trc-listing.h"
#include "document/trc-follower.h"
#include "document/trc-tripwire.h"
#include "support/trc-growth.h"

/* Together they make each trace larger than the pieces that its reader gives to a thread. */
#define N_STEPS 50000
#define TEXT_LENGTH ((gsize) 170)

#define N_FRAMES 20000
#define N_MOMENTS 3
#define N_READERS 2
#define N_UPDATES 12

typedef struct
{
  TrcDocument *document;
  pthread_t thread;
  guint n_read;
} Reader;

/* As the window's workers do, while the main thread draws. */
static void *
read_marks (void *data)
{
  Reader *reader = data;
  const TrcModel *model = trc_document_get_model (reader->document);
  g_auto (TrcEvent) event = { 0 };

  for (guint i = 0; i < model->n_marks; i += 97)
    {
      trc_store_read_event (model->marks.store, trc_model_get_mark (model, i).event, &event);
      reader->n_read += event.scopes[TRC_SCOPE_PAYLOAD] != NULL;
    }

  return NULL;
}

static void
start_reader (Reader *self, TrcDocument *document)
{
  *self = (Reader){ g_object_ref (document) };
  assert_int_equal (pthread_create (&self->thread, NULL, read_marks, self), 0);
}

static void
finish_reader (Reader *self)
{
  pthread_join (self->thread, NULL);
  g_object_unref (self->document);
  assert_true (self->n_read > 0);
}

static void
test_a_large_trace_is_loaded_read_and_cancelled (void **state)
{
  g_autofree char *text = g_strnfill (TEXT_LENGTH, 'x');
  g_autoptr (TrcFolder) folder = trc_specimen_save (*state, N_STEPS, text);
  g_autoptr (TrcDocument) document = trc_load_and_cancel (folder, "t", N_MOMENTS);
  Reader readers[N_READERS];

  assert_made_string (trc_test_describe_problems (document), "");
  assert_int_equal (trc_document_get_model (document)->n_marks, N_STEPS);

  for (gsize i = 0; i < N_READERS; i++)
    start_reader (&readers[i], document);
  for (gsize i = 0; i < N_READERS; i++)
    finish_reader (&readers[i]);
}

static void
test_a_document_is_read_while_the_next_is_made (void **state)
{
  g_autofree char *text = g_strnfill (2 * TEXT_LENGTH, 'x');
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };
  g_autoptr (TrcDocument) document = NULL;

  for (guint i = 0; i < N_STEPS; i++)
    {
      capture.pid = (gint32) (7 + i % 4);
      if (i % 1000 == 0)
        trc_syscap_define_counter (&capture, i * US, 1 + i / 1000, "count", FALSE);
      if (i % 10 == 0)
        trc_syscap_set_counter (&capture, i * US, 1 + i / 1000, i);
      trc_syscap_add_mark (&capture, i * US, 500, "step", text);
    }

  growth = trc_growth_begin (&capture, "growing", capture.bytes->len >> N_UPDATES);
  document = trc_growth_load (&growth, NULL);

  /* The steps double, so that the file is mapped anew, and the last is read by several threads. */
  for (guint shift = N_UPDATES; shift-- > 0;)
    {
      Reader reader;

      start_reader (&reader, document);
      trc_growth_write (&growth, &capture, capture.bytes->len >> shift);
      trc_growth_update (&document);
      finish_reader (&reader);
    }

  assert_int_equal (trc_document_get_model (document)->n_marks, N_STEPS);
}

/* Two threads, each with a CPU of its own, that wake, draw a frame and sleep. */
static TrcDocument *
load_scheduled_frames (void)
{
  g_autoptr (GString) text = g_string_new ("# tracer: nop\n");

  for (int i = 0; i < N_FRAMES; i++)
    {
      int cpu = i % 2, tid = 100 + cpu, second = i / 200, us = i % 200 * 5000;

      g_string_append_printf (
          text,
          "<idle>-0 [00%d] d... %d.%06d: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
          "prev_state=R ==> next_comm=app next_pid=%d next_prio=120\n",
          cpu, second, us, tid);
      g_string_append_printf (text,
                              "app-%d [00%d] .... %d.%06d: tracing_mark_write: B|100|frame\n"
                              "app-%d [00%d] .... %d.%06d: tracing_mark_write: E|100\n",
                              tid, cpu, second, us + 10, tid, cpu, second, us + 1010);
      g_string_append_printf (
          text,
          "app-%d [00%d] d... %d.%06d: sched_switch: prev_comm=app prev_pid=%d prev_prio=120 "
          "prev_state=S ==> next_comm=swapper next_pid=0 next_prio=120\n",
          tid, cpu, second, us + 2000, tid);
    }

  return trc_test_load (trc_test_save ("scheduled", text->str, text->len), NULL);
}

static void
test_a_trace_with_scheduling_is_analysed (void **state)
{
  g_autoptr (TrcDocument) document = load_scheduled_frames ();
  TrcModel *model = trc_document_get_model (document);
  g_autoptr (TrcFilter) filter = trc_filter_parse ("name=frame or next_prio=7", NULL, NULL);
  g_autoptr (TrcMatches) matches =
      trc_filter_apply (filter, model, TRC_FILTER_ALL, NULL, NULL, NULL, NULL);
  g_autoptr (GArray) marks = trc_list_marks (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  g_autoptr (TrcFrames) frames = trc_frames_analyse (model, (TrcFrameOptions){ 0 }, NULL);
  g_autoptr (TrcRunFigures) figures = trc_run_figures_new (
      model, &(TrcSelection){ TRC_RANGE_ALL, matches }, (TrcRunOptions){ 0 }, NULL, NULL);

  assert_true (trc_has_thread_states (model));
  assert_int_equal (marks->len, model->n_marks);
  assert_int_equal (frames->sources->len, 2);
  assert_int_equal (figures->statistics->n_marks, N_FRAMES);
}

static void
test_a_file_is_read_while_it_is_unpacked (void **state)
{
  g_autofree char *name = g_strnfill (4000, 'a');
  g_autoptr (TrcFolder) folder = trc_specimen_save (&trc_specimens[1], 5000, name);
  g_autoptr (TrcDocument) document = NULL;

  g_free (trc_folder_run_ok (folder, "gzip -1 t"));
  document = trc_load_and_cancel (folder, "t.gz", 4);
  assert_int_equal (trc_document_get_model (document)->n_marks, 5000);
}

int
main (void)
{
  struct CMUnitTest tests[TRC_N_SPECIMENS + 3] = {
    cmocka_unit_test (test_a_document_is_read_while_the_next_is_made),
    cmocka_unit_test (test_a_file_is_read_while_it_is_unpacked),
    cmocka_unit_test (test_a_trace_with_scheduling_is_analysed),
  };

  for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
    tests[i + 3] = (struct CMUnitTest){ trc_specimens[i].format,
                                        test_a_large_trace_is_loaded_read_and_cancelled,
                                        .initial_state = (void *) &trc_specimens[i] };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
