#include <unistd.h>

#include "analysis/trc-listing.h"
#include "support/trc-syscap.h"

#define MARK_SIZE 104

static TrcSyscap
new_marks (guint n_marks)
{
  TrcSyscap capture = trc_syscap_new (0, FALSE);

  for (guint i = 0; i < n_marks; i++)
    trc_syscap_add_mark (&capture, 10 * (gint64) i, 5, "m", "");
  return capture;
}

static guint
count_marks (TrcDocument *document)
{
  return trc_document_get_model (document)->n_marks;
}

static void
read_all_fields (TrcDocument *document)
{
  g_autoptr (GArray) events = trc_list_events (trc_document_get_model (document), TRC_SELECT_ALL,
                                               (TrcSortOrder){ TRC_ORDER_MESSAGE }, NULL);

  assert_int_equal (events->len, trc_document_get_model (document)->marks.store->n_events);
}

static void
test_a_cut_at_any_byte_keeps_the_whole_frames (void **state)
{
  g_auto (TrcSyscap) capture = new_marks (3);

  for (guint size = 256; size <= capture.bytes->len; size++)
    {
      g_autoptr (TrcDocument) document =
          trc_test_load (trc_test_save ("cut", capture.bytes->data, size), NULL);
      const TrcProblems *problems = trc_document_get_problems (document);
      guint n_left = (size - 256) % MARK_SIZE;

      assert_int_equal (count_marks (document), (size - 256) / MARK_SIZE);
      assert_int_equal (trc_problems_get_length (problems), n_left > 0);

      if (n_left > 0)
        {
          assert_contains (trc_problems_get (problems, 0)->description, "cut off");
          assert_int_equal (trc_problems_get (problems, 0)->first_offset, size - n_left);
          assert_int_equal (trc_problems_get (problems, 0)->lost_bytes, n_left);
        }
    }
}

static void
test_a_bad_length_costs_only_its_frame (void **state)
{
  static const guint lengths[] = { 0, 13, 32, 0xfff8 };

  for (gsize i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      g_auto (TrcSyscap) capture = new_marks (9);
      g_autoptr (TrcDocument) document = NULL;

      capture.frame = 256 + 2 * MARK_SIZE;
      trc_syscap_put (&capture, 0, 2, lengths[i]);
      document = trc_syscap_load (&capture);

      assert_int_equal (count_marks (document), 8);
      assert_made_string (trc_test_describe_problems (document),
                          "test.syscap: Damaged frames were skipped (at byte 464; 104 bytes lost)");
    }
}

static void
test_a_length_that_swallows_frames_loses_none (void **state)
{
  g_auto (TrcSyscap) capture = new_marks (12);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *problems = NULL;

  capture.frame = 256 + 2 * MARK_SIZE;
  trc_syscap_put (&capture, 0, 2, 5 * (guint64) MARK_SIZE);
  document = trc_syscap_load (&capture);
  problems = trc_test_describe_problems (document);

  assert_int_equal (count_marks (document), 12);
  assert_contains (problems, "wrong length (at byte 464)");
}

static void
test_frames_resume_after_missing_bytes (void **state)
{
  g_auto (TrcSyscap) capture = new_marks (9);
  g_autoptr (TrcDocument) document = NULL;

  g_byte_array_remove_range (capture.bytes, 256 + 2 * MARK_SIZE, 21);
  document = trc_syscap_load (&capture);
  assert_int_equal (count_marks (document), 8);
  assert_made_string (trc_test_describe_problems (document),
                      "test.syscap: Damaged frames were skipped (at byte 464; 83 bytes lost)");
}

static void
test_impossible_values_are_reported (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_add_mark (&capture, 1, -5, "backwards", "");
  trc_syscap_add_mark (&capture, 2, G_MAXINT64, "endless", "");
  trc_syscap_add_mark (&capture, G_MAXINT64, 1, "never", "");
  trc_syscap_add_frame (&capture, 2, 3, 40);
  trc_syscap_set_counter (&capture, 4, 5, 1);
  document = trc_syscap_load (&capture);

  read_all_fields (document);
  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "backwards 1+0 @0; endless 2+0 @0");
  assert_made_string (
      trc_test_describe_problems (document),
      "test.syscap: A mark has an impossible duration, and is shown as an instant (2 times; first "
      "at byte 256)\n"
      "test.syscap: A frame has an impossible time, and is only listed among the events (at byte "
      "464)\n"
      "test.syscap: A frame holds less than it says (at byte 568)\n"
      "test.syscap: Values of a counter that was never defined were left out (at byte 608)");
}

static void
test_any_changed_bytes_are_survived (void **state)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);

  for (guint round = 0; round < 600; round++)
    {
      g_auto (TrcSyscap) capture = new_marks (4);
      g_autoptr (TrcDocument) document = NULL;
      guint intact = capture.bytes->len;

      trc_syscap_define_counter (&capture, 1, 1, "n", TRUE);
      trc_syscap_set_counter (&capture, 2, 1, 3);
      for (guint type = 1; type <= 17; type++)
        trc_syscap_add_frame (&capture, type, 5, 24 + 8 * (gsize) g_rand_int_range (rand, 0, 40));
      for (int i = 0; i < 60; i++)
        capture.bytes->data[g_rand_int_range (rand, (int) intact, (int) capture.bytes->len)] =
            (guint8) (g_rand_int (rand) >> g_rand_int_range (rand, 22, 32));

      document = trc_syscap_load (&capture);
      read_all_fields (document);
      assert_true (count_marks (document) >= 4);
    }
}

/* Workers guess where frames start. A capture stored inside a capture makes them guess wrong. */
static void
test_frames_inside_a_file_chunk_are_not_events (void **state)
{
  g_auto (TrcSyscap) decoy = new_marks (600);
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  for (guint i = 0; i < 420; i++)
    {
      trc_syscap_add_mark (&capture, i, 1, "real", "");
      trc_syscap_add_frame (&capture, 13, i, 284 + decoy.bytes->len);
      trc_syscap_put (&capture, 26, 2, decoy.bytes->len);
      memcpy (capture.bytes->data + capture.frame + 284, decoy.bytes->data, decoy.bytes->len);
    }

  document = trc_syscap_load (&capture);
  assert_true (capture.bytes->len > 3 * (8 << 20));
  assert_int_equal (count_marks (document), 420);
  assert_int_equal (trc_document_get_model (document)->marks.store->n_events, 840);
  assert_made_string (trc_test_describe_problems (document), "");
}

static void
test_a_file_may_shrink_while_it_is_open (void **state)
{
  g_auto (TrcSyscap) capture = new_marks (2000);
  const char *path = trc_syscap_save (&capture, "shrinking");
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  const TrcModel *model = trc_document_get_model (document);
  g_auto (TrcEvent) event = { 0 };

  assert_int_equal (truncate (path, 1000), 0);
  read_all_fields (document);

  trc_store_read_event (model->marks.store, trc_model_get_mark (model, 1999).event, &event);
  assert_null (event.scopes[TRC_SCOPE_PAYLOAD]);
  trc_store_read_event (model->marks.store, trc_model_get_mark (model, 0).event, &event);
  assert_non_null (event.scopes[TRC_SCOPE_PAYLOAD]);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_cut_at_any_byte_keeps_the_whole_frames),
    cmocka_unit_test (test_a_bad_length_costs_only_its_frame),
    cmocka_unit_test (test_a_length_that_swallows_frames_loses_none),
    cmocka_unit_test (test_frames_resume_after_missing_bytes),
    cmocka_unit_test (test_impossible_values_are_reported),
    cmocka_unit_test (test_any_changed_bytes_are_survived),
    cmocka_unit_test (test_frames_inside_a_file_chunk_are_not_events),
    cmocka_unit_test (test_a_file_may_shrink_while_it_is_open),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
