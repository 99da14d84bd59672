/* Work that is shared between threads. build-aux/test-threads runs it under ThreadSanitizer. */

#include "document/trc-follower.h"
#include "document/trc-tripwire.h"
#include "support/trc-growth.h"

/* Together they make each trace larger than the pieces that its reader gives to a thread. */
#define N_STEPS 50000
#define TEXT_LENGTH ((gsize) 170)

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

int
main (void)
{
  struct CMUnitTest tests[TRC_N_SPECIMENS + 1] = {
    cmocka_unit_test (test_a_document_is_read_while_the_next_is_made),
  };

  for (gsize i = 0; i < TRC_N_SPECIMENS; i++)
    tests[i + 1] = (struct CMUnitTest){ trc_specimens[i].format,
                                        test_a_large_trace_is_loaded_read_and_cancelled,
                                        .initial_state = (void *) &trc_specimens[i] };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
