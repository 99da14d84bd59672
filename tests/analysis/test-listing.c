#include "analysis/trc-listing.h"
#include "analysis/trc-mark-facts.h"
#include "support/trc-syscap.h"

static TrcDocument *
load_example (void)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (100, FALSE);

  trc_syscap_add_mark (&capture, 110, 20, "b", "second");
  trc_syscap_add_mark (&capture, 140, 0, "C", "");
  trc_syscap_add_mark (&capture, 145, 15, "d", "first");
  trc_syscap_add_mark (&capture, 110, 90, "a", "third");
  capture.pid = 3;
  capture.group = "zoo";
  trc_syscap_add_mark (&capture, 1, 104, "e", "zero");
  return trc_syscap_load (&capture);
}

static char *
list_names (TrcDocument *document, const TrcSelection *selection, TrcSortOrder sort)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GArray) numbers = trc_list_marks (model, selection, sort, NULL);
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < numbers->len; i++)
    g_string_append (
        names,
        trc_model_get_mark (model, g_array_index (numbers, guint32, i)).signature->name->text);

  return g_string_free (names, FALSE);
}

static void
test_marks_sort_by_each_column (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();

  assert_made_string (list_names (document, TRC_SELECT_ALL, (TrcSortOrder){ TRC_ORDER_TIME }),
                      "eabCd");
  assert_made_string (list_names (document, TRC_SELECT_ALL, (TrcSortOrder){ TRC_ORDER_NAME }),
                      "abCde");
  assert_made_string (
      list_names (document, TRC_SELECT_ALL, (TrcSortOrder){ TRC_ORDER_GROUP, TRUE }), "edCba");
  assert_made_string (list_names (document, TRC_SELECT_ALL, (TrcSortOrder){ TRC_ORDER_PROCESS }),
                      "eabCd");
  assert_made_string (list_names (document, TRC_SELECT_ALL, (TrcSortOrder){ TRC_ORDER_MESSAGE }),
                      "Cdbae");
}

static void
test_an_early_mark_is_not_the_slowest (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();

  assert_made_string (
      list_names (document, TRC_SELECT_ALL, (TrcSortOrder){ TRC_ORDER_DURATION, TRUE }), "abdCe");
}

static void
test_a_range_keeps_the_marks_that_overlap_it (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();

  assert_made_string (list_names (document, &(TrcSelection){ { 129, 140 } }, TRC_BY_TIME), "abC");
  assert_made_string (list_names (document, &(TrcSelection){ { 130, 139 } }, TRC_BY_TIME), "a");
  assert_made_string (list_names (document, &(TrcSelection){ { 201, 300 } }, TRC_BY_TIME), "");
  assert_int_equal (
      trc_count_events (trc_document_get_model (document), &(TrcSelection){ { 129, 145 } }), 2);
}

static void
test_a_cancelled_listing_gives_nothing (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  assert_null (trc_list_marks (trc_document_get_model (document), TRC_SELECT_ALL,
                               (TrcSortOrder){ TRC_ORDER_NAME }, cancellable));
}

static void
test_relatives_and_self_time (void **state)
{
  g_autoptr (TrcDocument) document = load_example ();
  const TrcModel *model = trc_document_get_model (document);
  TrcMark outer = trc_model_get_mark (model, 0), child, next, parent;

  assert_true (trc_find_child (model, &outer, &child));
  assert_string_equal (child.signature->name->text, "b");
  assert_true (trc_find_neighbour (model, &child, 1, &next));
  assert_string_equal (next.signature->name->text, "C");
  assert_false (trc_find_neighbour (model, &child, -1, &next));
  assert_true (trc_find_parent (model, &next, &parent));
  assert_int_equal (parent.id, outer.id);
  assert_false (trc_find_parent (model, &outer, &parent));

  assert_false (trc_find_nearest (model, outer.row, 1, 135, 4, &next));
  assert_true (trc_find_nearest (model, outer.row, 1, 143, 4, &next));
  assert_string_equal (next.signature->name->text, "d");
  assert_int_equal (trc_measure_self_time (model, &outer, NULL), 55);
}

static void
test_self_time_counts_overlapping_children_once (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  TrcMark outer;

  trc_syscap_add_mark (&capture, 0, 100, "outer", "");
  trc_syscap_add_mark (&capture, 10, 30, "one", "");
  trc_syscap_add_mark (&capture, 30, 30, "two", "");
  trc_syscap_add_mark (&capture, 90, 30, "straddles", "");
  document = trc_syscap_load (&capture);
  outer = trc_model_get_mark (trc_document_get_model (document), 0);

  assert_int_equal (trc_measure_self_time (trc_document_get_model (document), &outer, NULL), 50);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_marks_sort_by_each_column),
    cmocka_unit_test (test_an_early_mark_is_not_the_slowest),
    cmocka_unit_test (test_a_range_keeps_the_marks_that_overlap_it),
    cmocka_unit_test (test_a_cancelled_listing_gives_nothing),
    cmocka_unit_test (test_relatives_and_self_time),
    cmocka_unit_test (test_self_time_counts_overlapping_children_once),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
