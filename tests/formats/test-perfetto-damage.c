#include <unistd.h>

#include "formats/kit/trc-wire.h"
#include "formats/perfetto/trc-perfetto.h"
#include "trc-perfetto-writer.h"

/* Its time has one byte, so that all such packets have one size. */
#define INSTANT "packet { seq 1 time %u event { type 3 name 'tick' } }"
#define INSTANT_SIZE 17

static const char some_of_everything[] = THREAD_TRACK
    "packet { seq 1 flags 1 defaults { clock_id 64 event { on 1 extra_on 4 } } snapshot {"
    "  clock { id 6 reading 5000 } clock { id 64 reading 2 incremental 1 unit_ns 1000 } } }"
    "packet { track { uuid 4 parent 3 track_name 'Sum' counter { is_delta 1 multiplier 3 } } }"
    "packet { track { uuid 3 parent 1 track_name 'Group' } }"
    "packet { extensions { 1 { 1 { 2 'p' 7 { 1 'job' 2 '.perfetto.protos.TrackEvent' 3 1500 5 11"
    "  6 '.p.J' } 4 { 1 'J' 2 { 1 'j' 3 1 4 3 5 11 6 '.p.J' } 2 { 1 'n' 3 2 4 3 5 1 } } } } } }"
    "packet { seq 1 flags 2 time 1 interned { names { iid 1 text 'a' } keys { iid 1 text 'k' } }"
    "  event { type 1 name_iid 1 extra 3 flow #7 1500 { 1 { 2 0.5 } } 1075 { 1 3 }"
    "    annotation { key_iid 1 member { key 'm' element { json '[1,{\"a\":2}]' } } }"
    "    annotation { key 'n' nested { 1 1 2 'k' 3 { 1 2 4 { 5 7 } } } } } }"
    "packet { seq 1 time 1 event { on 4 type 4 value 3 } }"
    "packet { seq 1 time 1 event { name 'x' legacy { phase 0x58 duration_us 2 direction 3 } } }"
    "packet { seq 1 time 1 event { name 'b' category 'c' legacy { phase 0x62 local_id 2 } } }"
    "packet { deflated { packet { seq 1 time 1 event { type 2 flow_end #7 } } } }"
    "packet { zstd { packet { seq 3 time 9 frame { actual_surface { cookie 2 4 7 5 'L' 9 66 } } } "
    "} }"
    "packet { seq 2 tree { tree_process { pid 7 3 '/bin/a' } tree_thread { 1 8 2 't' 3 7 } } }"
    "packet { seq 2 ftrace { cpu 1 kernel_event { at 10 by 8 print { text 'B|7|draw' } }"
    "  kernel_event { at 11 generic { 1 'g' 2 { 1 'f' 5 12 } } } compact { comm 'a'"
    "  switch_times [10 5] states [0 2] next_tids [8 2] next_priorities [1 9] next_comms [0 0]"
    "  waking_times [12] woken_tids [2] woken_cpus [3] woken_priorities [9] woken_comms [0] } } }"
    "packet { seq 2 ftrace { cpu 1 events_lost 1 kernel_event { at 30 switch { 2 2 6 8 } } } }";

static char *
list_instants (guint count)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (text, INSTANT, i % 128);

  return g_string_free (text, FALSE);
}

static GByteArray *
write_instants (guint count)
{
  g_autofree char *text = list_instants (count);

  return trc_perfetto_write (text);
}

static TrcDocument *
load (const GByteArray *bytes, gsize size, GError **error)
{
  const char *path = trc_test_save ("t", bytes->data, size);
  TrcDocument *document = trc_test_load (path, error);

  /* Saving over a file waits for the disk. */
  assert_int_equal (unlink (path), 0);
  return document;
}

static guint
count_marks (TrcDocument *document)
{
  return trc_document_get_model (document)->n_marks;
}

static gboolean
is_recognised (const void *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);

  return trc_perfetto_format.recognise (&(TrcInput){ NULL, bytes });
}

static void
test_a_first_packet_may_look_like_json (void **state)
{
  for (const char *bracket = "[{"; *bracket != '\0'; bracket++)
    {
      g_autofree char *name = g_strnfill ((gsize) *bracket - 9, 'n');
      g_autofree char *text =
          g_strdup_printf ("packet { time 65 event { type 3 name '%s' } }", name);
      g_autoptr (GByteArray) bytes = trc_perfetto_write (text);
      g_autoptr (TrcDocument) document = load (bytes, bytes->len, NULL);

      assert_int_equal (bytes->data[1], *bracket);
      assert_made_string (trc_document_dup_format (document), "perfetto");
      assert_int_equal (count_marks (document), 1);
    }
}

static void
test_text_and_other_protobufs_are_not_claimed (void **state)
{
  /* The last is a whole packet of timestamps. */
  static const char *const texts[] = {
    "\n", "\n\n", "\n[]", "\n{\"traceEvents\":[]}", "\n# tracer: nop\n", "\n\n@a@b@c@d@e"
  };
  g_autoptr (GByteArray) pprof = trc_perfetto_write ("1 { 1 1 2 2 } 1 { 1 3 2 4 } 6 'cpu'");

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_false (is_recognised (texts[i], strlen (texts[i])));
  assert_false (is_recognised (pprof->data, pprof->len));
}

static void
test_a_cut_at_any_byte_keeps_the_whole_packets (void **state)
{
  g_autoptr (GByteArray) bytes = write_instants (4);

  assert_int_equal (bytes->len, 4 * INSTANT_SIZE);

  for (guint size = INSTANT_SIZE; size <= bytes->len; size++)
    {
      g_autoptr (TrcDocument) document = load (bytes, size, NULL);
      const TrcProblems *problems = trc_document_get_problems (document);
      guint n_left = size % INSTANT_SIZE;

      assert_int_equal (count_marks (document), size / INSTANT_SIZE);
      assert_int_equal (trc_problems_get_length (problems), n_left > 0);

      if (n_left > 0)
        {
          assert_contains (trc_problems_get (problems, 0)->description, "cut off");
          assert_int_equal (trc_problems_get (problems, 0)->first_offset, size - n_left);
          assert_int_equal (trc_problems_get (problems, 0)->lost_bytes, n_left);
        }
    }
}

static guint
count_events (TrcDocument *document)
{
  return trc_document_get_model (document)->marks.store->n_events;
}

static void
test_a_cut_in_any_kind_of_packet_is_reported (void **state)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (some_of_everything);
  TrcWire rest = { bytes->data, bytes->data + bytes->len };
  guint n_events = 0;
  TrcWireField packet;

  assert_true (trc_wire_next (&rest, &packet));

  for (guint size = (guint) (rest.at - bytes->data); size <= bytes->len; size++)
    {
      g_autoptr (TrcDocument) document = load (bytes, size, NULL);
      g_autofree char *problems = trc_test_describe_problems (document);
      gboolean is_between_packets = bytes->data + size == rest.at;

      assert_int_equal (strstr (problems, "cut off") == NULL, is_between_packets);
      assert_true (count_events (document) >= n_events);
      n_events = count_events (document);
      if (is_between_packets)
        trc_wire_next (&rest, &packet);
    }

  assert_int_equal (n_events, 12);
}

static void
test_a_cut_in_a_bundle_keeps_its_whole_events (void **state)
{
  static const guint ends[] = { 21, 36, 60, 61 };
  g_autoptr (GByteArray) bytes = trc_perfetto_write (
      "packet { seq 1 time 1 }"
      "packet { ftrace { cpu 1 kernel_event { at 1 by 1 print { text 'I|1|a' } }"
      "                        kernel_event { at 2 by 1 print { text 'I|1|b' } }"
      "  compact { comm 'c' switch_times [3 4] states [0 0] next_tids [1 2] next_priorities [0 0]"
      "            next_comms [0 0] } } seq 1 }");
  const guint n_before = 6;
  guint n_whole = 0;

  for (guint size = n_before + 1; size < bytes->len; size++)
    {
      g_autoptr (TrcDocument) document = load (bytes, size, NULL);
      const TrcProblems *problems = trc_document_get_problems (document);

      n_whole += n_whole < G_N_ELEMENTS (ends) && size == n_before + ends[n_whole];
      g_free (trc_perfetto_describe_fields (document, TRC_SCOPE_PAYLOAD));
      assert_int_equal (count_events (document), n_whole);
      assert_int_equal (trc_problems_get_length (problems), 1);
      assert_contains (trc_problems_get (problems, 0)->description, "cut off");
    }

  assert_int_equal (n_whole, G_N_ELEMENTS (ends));
}

static void
test_a_cut_inside_compressed_packets_keeps_their_beginning (void **state)
{
  g_autofree char *instants = list_instants (100);
  g_autofree char *text = g_strdup_printf ("packet { deflated { %s } }", instants);
  g_autoptr (GByteArray) bytes = trc_perfetto_write (text);
  guint n_marks = 0;

  for (guint size = bytes->len / 2; size < bytes->len; size++)
    {
      g_autoptr (TrcDocument) document = load (bytes, size, NULL);
      g_autofree char *problems = trc_test_describe_problems (document);

      assert_contains (problems, "cut off");
      assert_in_range (count_marks (document), MAX (n_marks, 1), 100);
      n_marks = count_marks (document);
    }

  assert_int_equal (n_marks, 100);
}

static void
test_any_wrong_length_costs_only_its_packet (void **state)
{
  for (guint victim = 0; victim < 2; victim++)
    for (guint length = 0; length < 256; length++)
      {
        g_autoptr (GByteArray) bytes = write_instants (20);
        g_autoptr (TrcDocument) document = NULL;

        bytes->data[victim * INSTANT_SIZE + 1] = (guint8) length;
        document = load (bytes, bytes->len, NULL);

        assert_int_equal (count_marks (document), length == INSTANT_SIZE - 2 ? 20 : 19);
        assert_int_equal (trc_problems_has_damage (trc_document_get_problems (document)),
                          length != INSTANT_SIZE - 2);
      }
}

/* Packets are read ahead from guessed places, and here most guesses are wrong. */
static void
test_packets_inside_others_are_not_taken_for_events (void **state)
{
  g_autofree char *instants = list_instants (30);
  g_autofree char *text =
      g_strdup_printf ("packet { seq 1 time 1 15 { %s } event { type 3 } }", instants);
  g_autoptr (GByteArray) packet = trc_perfetto_write (text), bytes = g_byte_array_new ();
  g_autoptr (TrcDocument) document = NULL;

  for (guint i = 0; i < 15000; i++)
    g_byte_array_append (bytes, packet->data, packet->len);
  document = load (bytes, bytes->len, NULL);

  assert_int_equal (count_events (document), 15000);
  assert_problems (document, "t: Packets with field 15 of TracePacket are not read (15000 times)");
}

static void
test_garbage_between_packets_costs_nothing (void **state)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GByteArray) bytes = write_instants (3);
  g_autoptr (GByteArray) more = write_instants (2);
  g_autoptr (TrcDocument) document = NULL;

  for (guint i = 0; i < 100000; i++)
    g_byte_array_append (bytes, &(guint8){ (guint8) g_rand_int (random) }, 1);
  g_byte_array_append (bytes, more->data, more->len);
  document = load (bytes, bytes->len, NULL);

  assert_int_equal (count_marks (document), 5);
  assert_problems (document, "t: Damaged packets were skipped (at byte 51; 100000 bytes lost)");
}

static void
test_what_rested_on_a_damaged_packet_is_reported (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 defaults { clock_id 64 }"
      "         snapshot { clock { id 6 reading 0 } clock { id 64 reading 0 incremental 1 } } }"
      "2 { seq 1 time 5 interned { names { iid 1 text 'lost' } } }"
      "packet { seq 1 time 1 event { type 3 name_iid 1 } }");
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_marks (document, "/Unnamed: Unnamed 1+0");
  assert_contains (problems, "may be too early");
  assert_contains (problems, "a name that was never defined");
}

static void
test_damage_in_a_bundle_spares_the_other_events (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { ftrace { kernel_event { at 1 by 1 print { text 'I|1|a' } } kernel_event '\xff\xff'"
      "                  kernel_event { at 2 by 1 print { text 'I|1|b' } } } }"
      "packet { ftrace { compact { switch_times [3 4] states [0] next_tids [0 0]"
      "                            next_priorities [0 0] next_comms [9 9] } } }");

  assert_int_equal (count_events (document), 3);
  assert_problems (
      document, "t: Damaged kernel events were skipped (2 times; first at byte 19; 4 bytes lost)");
}

static void
test_a_bundle_resumes_after_a_wrong_length (void **state)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (
      "packet { ftrace { kernel_event { at 1 by 1 print { text 'I|1|a' } }"
      "                  kernel_event { at 2 by 1 print { text 'I|1|b' } } } }");
  g_autoptr (TrcDocument) document = NULL;

  bytes->data[5] = 100;
  document = load (bytes, bytes->len, NULL);

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)), "b 2+0 @0");
  assert_problems (document, "t: Damaged kernel events were skipped (at byte 4; 15 bytes lost)");
}

static void
test_fields_survive_the_file_being_truncated (void **state)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (some_of_everything);
  const char *path = trc_test_save ("shrinking", bytes->data, bytes->len);
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  g_autofree char *before = trc_perfetto_describe_fields (document, TRC_SCOPE_PAYLOAD);
  g_autofree char *after = NULL;

  assert_int_equal (truncate (path, 0), 0);
  after = trc_perfetto_describe_fields (document, TRC_SCOPE_PAYLOAD);

  assert_contains (before, "draw");
  assert_null (strstr (after, "draw"));
}

static void
test_random_damage_never_crashes (void **state)
{
  g_autoptr (GByteArray) sound = trc_perfetto_write (some_of_everything);
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  guint n_opened = 0;

  for (guint round = 0; round < 800; round++)
    {
      g_autoptr (GByteArray) bytes =
          g_byte_array_append (g_byte_array_new (), sound->data, sound->len);
      g_autoptr (TrcDocument) document = NULL;
      g_autoptr (GError) error = NULL;

      for (guint i = 0; i <= round % 8; i++)
        bytes->data[g_rand_int_range (random, 0, (gint32) bytes->len)] ^=
            round % 2 == 0 ? g_rand_int (random) : 1u << g_rand_int_range (random, 0, 8);

      document = load (bytes, bytes->len, &error);
      if (document != NULL)
        g_free (trc_perfetto_describe_fields (document, TRC_SCOPE_PAYLOAD));
      n_opened += document != NULL;
    }

  assert_true (n_opened > 750);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_first_packet_may_look_like_json),
    cmocka_unit_test (test_text_and_other_protobufs_are_not_claimed),
    cmocka_unit_test (test_a_cut_at_any_byte_keeps_the_whole_packets),
    cmocka_unit_test (test_a_cut_in_any_kind_of_packet_is_reported),
    cmocka_unit_test (test_a_cut_in_a_bundle_keeps_its_whole_events),
    cmocka_unit_test (test_a_cut_inside_compressed_packets_keeps_their_beginning),
    cmocka_unit_test (test_any_wrong_length_costs_only_its_packet),
    cmocka_unit_test (test_packets_inside_others_are_not_taken_for_events),
    cmocka_unit_test (test_garbage_between_packets_costs_nothing),
    cmocka_unit_test (test_what_rested_on_a_damaged_packet_is_reported),
    cmocka_unit_test (test_damage_in_a_bundle_spares_the_other_events),
    cmocka_unit_test (test_a_bundle_resumes_after_a_wrong_length),
    cmocka_unit_test (test_fields_survive_the_file_being_truncated),
    cmocka_unit_test (test_random_damage_never_crashes),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
