#include "analysis/trc-listing.h"
#include "ir/trc-replay.h"
#include "support/trc-script.h"

static guint64
read_locator (const TrcStore *store, TrcEventId id)
{
  g_auto (TrcEvent) event = { 0 };

  trc_store_read_event (store, id, &event);
  return trc_event_find_field (&event, "value")->unsigned_value;
}

static void
test_wide_durations_and_locators_survive (void **state)
{
  static const guint64 locators[] = { 10, G_MAXUINT32 + 10ull, G_MAXUINT32 + 11ull, 3,
                                      G_MAXUINT64 };
  static const gint64 durations[] = { 0, G_MAXINT32, G_MAXINT32 + 1ll, 1ll << 50, 5 };
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;
  g_autoptr (GArray) events = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (locators); i++)
    {
      script.locator = locators[i];
      trc_script_add (&script, TRC_ROLE_SPAN, "a", i, durations[i]);
    }

  model = trc_script_derive (&script);
  events = trc_list_events (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  assert_int_equal (events->len, G_N_ELEMENTS (locators));

  for (guint i = 0; i < events->len; i++)
    {
      assert_int_equal (read_locator (script.store, g_array_index (events, TrcEventId, i)),
                        locators[i]);
      assert_int_equal (
          trc_store_get_duration (script.store, g_array_index (events, TrcEventId, i)),
          durations[i]);
    }
}

static void
test_growth_keeps_ids_and_the_earlier_state (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) before = NULL;
  g_autoptr (TrcModel) after = NULL;
  TrcMark mark;

  trc_script_add (&script, TRC_ROLE_SPAN, "inner", 20, 5);
  before = trc_script_derive (&script);
  trc_script_add (&script, TRC_ROLE_SPAN, "outer", 10, 30);
  after = trc_script_derive (&script);

  assert_made_string (trc_test_describe_marks (before), "inner 20+5 @0");
  assert_ptr_equal (before->marks.store->chunks[0].times_ns,
                    after->marks.store->chunks[0].times_ns);
  assert_true (trc_model_find_mark (after, trc_model_get_mark (before, 0).event, &mark));
  assert_string_equal (mark.signature->name->text, "inner");
  assert_int_equal (mark.depth, 1);
}

static void
test_other_roles_give_another_model_of_the_same_store (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcRoleTable) rules = trc_role_table_new ();
  g_autoptr (TrcModel) plain = NULL;
  g_autoptr (TrcModel) ruled = NULL;

  trc_script_add (&script, TRC_ROLE_SPAN, "job", 10, 0);
  trc_script_add (&script, TRC_ROLE_NONE, "job", 25, 0);
  plain = trc_script_derive (&script);

  trc_role_table_set (rules, script.classes[TRC_ROLE_SPAN], 0, &(TrcRole){ TRC_ROLE_BEGIN });
  trc_role_table_set (rules, script.classes[TRC_ROLE_NONE], 0, &(TrcRole){ TRC_ROLE_END });
  ruled = trc_model_derive (script.store, rules, NULL, &(TrcProgress){ 0 }, NULL);

  assert_made_string (trc_test_describe_marks (plain), "job 10+0 @0");
  assert_made_string (trc_test_describe_marks (ruled), "job 10+15 @0");
}

static void
test_events_without_a_time_come_last (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcModel) model = NULL;
  g_autoptr (GArray) events = NULL;

  trc_script_add (&script, TRC_ROLE_SPAN, "a", TRC_TIME_NONE, 0);
  trc_script_add (&script, TRC_ROLE_SPAN, "b", 5, 0);
  trc_script_add (&script, TRC_ROLE_SPAN, "c", -5, 0);
  model = trc_script_derive (&script);
  events = trc_list_events (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);

  assert_memory_equal (events->data, ((TrcEventId[]){ 2, 1, 0 }), 3 * sizeof (TrcEventId));
  assert_int_equal (model->n_marks, 2);
  assert_int_equal (trc_count_events (model, &(TrcSelection){ { -TRC_TIME_LIMIT, 0 } }), 1);
}

static void
test_discarded_events_are_counted (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();
  g_autoptr (TrcDocument) document = NULL;

  trc_script_send (&script, (TrcMessage){ TRC_MESSAGE_DISCARDED_EVENTS, .stream = script.stream, 10,
                                          5, .count = 3 });
  trc_script_send (&script, (TrcMessage){ TRC_MESSAGE_DISCARDED_PACKETS, .stream = script.stream,
                                          20, 5, .count = 9 });
  trc_script_send (&script, (TrcMessage){ TRC_MESSAGE_DISCARDED_EVENTS, .stream = script.stream, 30,
                                          5, .count = 4 });
  document =
      trc_document_new (trc_script_derive (&script), trc_problems_new (), g_ptr_array_new ());

  assert_int_equal (trc_document_count_discarded_events (document, TRC_RANGE_ALL), 7);
  assert_int_equal (trc_document_count_discarded_events (document, (TrcRange){ 16, 31 }), 4);
}

static void
test_a_key_keeps_its_signature_as_the_catalog_grows (void **state)
{
  g_auto (TrcScript) script = trc_script_new ();

  for (guint i = 0; i < 20000; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u", i % 5000);
      TrcSignatureKey key = {
        script.classes[0], script.stream, 0, TRC_CPU_NONE, i % 10000 / 5000, 0, "row", 3, name,
        strlen (name)
      };
      const TrcSignature *signature = trc_catalog_intern_signature (script.catalog, &key);

      assert_string_equal (signature->name->text, name);
      assert_int_equal (signature->id, i % 10000);
    }
}

static gint64
choose_time (guint shape, guint i, GRand *random)
{
  gint64 any = g_rand_int (random);

  switch (shape)
    {
    case 0: /* Streams that take turns. */
      return (gint64) (i / 4000 * 500 + i % 500) * 1000 + any % 3 * 500;
    case 1: /* No order at all. */
      return any % 7 == 0 ? TRC_TIME_NONE : any;
    case 2: /* Far more at one time than a window holds. */
      return i % 40000 == 0 ? any % 10 : 5;
    case 3:
      return -(gint64) i;
    default: /* Bursts of every size, as far apart as can be. */
      return (any % 2 == 0 ? 1 : -1) * (TRC_TIME_LIMIT - ((any << 29) >> i / 50 % 61));
    }
}

static void
test_a_replay_is_in_order_whatever_the_times (void **state)
{
  for (guint shape = 0; shape < 5; shape++)
    {
      g_auto (TrcScript) script = trc_script_new ();
      g_autoptr (GRand) random = g_rand_new_with_seed (shape);
      g_autoptr (TrcStore) store = NULL;
      g_autoptr (TrcReplay) replay = NULL;
      g_autoptr (GArray) expected = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
      static const guint8 wanted[] = { TRUE, FALSE };

      for (guint i = 0; i < 120000; i++)
        trc_script_add (&script, TRC_ROLE_SPAN, i % 5 == 4 ? "unwanted" : "a",
                        choose_time (shape, i, random), 0);

      store = trc_store_new (NULL, script.catalog, script.sources, script.segments, NULL);
      for (TrcEventId id = 0; id < store->n_events; id++)
        if (wanted[trc_store_get_signature_id (store, id)] &&
            trc_store_get_time (store, id) != TRC_TIME_NONE)
          g_array_append_val (expected, id);
      trc_store_sort_by_time (store, (TrcEventId *) expected->data, expected->len, NULL);

      replay = trc_replay_new (store, wanted);
      for (guint i = 0; i < expected->len; i++)
        assert_int_equal (trc_replay_next (replay), g_array_index (expected, TrcEventId, i));
      assert_int_equal (trc_replay_next (replay), TRC_EVENT_NONE);
    }
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_wide_durations_and_locators_survive),
    cmocka_unit_test (test_growth_keeps_ids_and_the_earlier_state),
    cmocka_unit_test (test_other_roles_give_another_model_of_the_same_store),
    cmocka_unit_test (test_events_without_a_time_come_last),
    cmocka_unit_test (test_a_replay_is_in_order_whatever_the_times),
    cmocka_unit_test (test_discarded_events_are_counted),
    cmocka_unit_test (test_a_key_keeps_its_signature_as_the_catalog_grows),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
