/* Packets, clocks, tracks and damage. */

#include "support/trc-json-trace.h"
#include "trc-ctf-fixture.h"

#define PLAIN TRC_TSDL_PRELUDE "trace { byte_order = le; };"

/* LTTng's layout with narrower fields. */
#define SESSION                                                                         \
  TRC_TSDL_PRELUDE                                                                      \
  "trace { byte_order = le; uuid = \"01234567-89ab-cdef-0123-456789abcdef\";"           \
  "  packet.header := struct { u32 magic; u8 stream_instance_id; }; };"                 \
  "stream {"                                                                            \
  "  packet.context := struct { u16 packet_size; u8 timestamp_begin; u8 timestamp_end;" \
  "    u8 packet_seq_num; u8 events_discarded; u8 cpu_id; };"                           \
  "  event.header := struct { enum : u8 { compact = 0 ... 254, extended } id;"          \
  "    variant <id> { struct { u8 timestamp; } compact;"                                \
  "      struct { u16 id; u32 timestamp; } extended; } v; }; };"                        \
  "event { name = a; id = 1; };"

/* A packet of 14 bytes on CPU 3, with one event at its beginning. */
#define PACKET(begin, end, sequence, discarded) \
  "c11ffcc1 00 7000" begin end sequence discarded "03 01" begin
#define FIRST PACKET ("0a", "0f", "00", "00")
#define SECOND PACKET ("14", "19", "01", "00")
#define THIRD PACKET ("1e", "23", "02", "00")

static void
assert_read (const char *metadata, const char *listing, const char *events, const char *problem)
{
  g_autoptr (TrcDocument) document = trc_ctf_load (metadata, listing, NULL);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_made_string (trc_ctf_describe_events (document), events);
  if (problem != NULL)
    assert_contains (problems, problem);
  else
    assert_string_equal (problems, "");
}

static void
test_short_timestamps_wrap_and_long_ones_jump (void **state)
{
  assert_read (SESSION, "c11ffcc1 00 c800 f0 00 00 00 03  01 fa  01 04  ff 0100 00100000  01 01",
               "a@250; a@260; a@4096; a@4097", NULL);
}

static void
test_a_clock_that_jumps_back_keeps_its_events (void **state)
{
  assert_read (SESSION, PACKET ("14", "19", "00", "00") PACKET ("0a", "0f", "01", "00"),
               "a@10; a@20", NULL);
}

static void
test_a_packet_without_a_beginning_follows_the_last (void **state)
{
  assert_read (PLAIN "stream { packet.context := struct { u8 packet_size; u8 timestamp_end; }; };"
                     "event { name = e; fields := struct { u8 n; }; };",
               "18 05 01  18 09 02", "e@0 n: 1; e@5 n: 2", NULL);
}

static void
test_another_uuid_is_reported_but_read (void **state)
{
  assert_read (TRC_TSDL_PRELUDE
               "trace { byte_order = le; uuid = \"01234567-89ab-cdef-0123-456789abcdef\";"
               "  packet.header := struct { u8 uuid[16]; }; };"
               "event { name = e; fields := struct { u8 n; }; };",
               "'sixteen letters!' 01", "e n: 1", "UUID of another trace");
}

static void
test_cycles_are_exact_at_any_frequency (void **state)
{
  static const char *const frequencies[] = { "32768", "1000000000", "3300000000" };

  for (gsize i = 0; i < G_N_ELEMENTS (frequencies); i++)
    {
      g_autofree char *metadata = g_strdup_printf (
          PLAIN "clock { name = c; freq = %s; offset_s = -3; offset = -7; absolute = true; };"
                "stream { event.header := struct { u8 timestamp; }; }; event { name = e; };",
          frequencies[i]);
      g_autoptr (TrcDocument) document = trc_ctf_load (metadata, "fe ff 00 01 02", NULL);
      g_auto (TrcEvent) event = { 0 };

      for (guint j = 0; j < 5; j++)
        {
          trc_ctf_read_event (document, j, &event);
          assert_int_equal (event.clock.cycles, 254 + j);
        }
      assert_string_equal (event.signature->stream->stream_class->clock_class->origin,
                           "unix-epoch");
    }
}

static void
test_rotated_and_overlapping_folders_are_one_stream (void **state)
{
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };

  trc_folder_write (folder, "old/metadata", SESSION, -1);
  trc_folder_write_bytes (folder, "old/chan", FIRST SECOND);
  trc_folder_write (folder, "new/metadata", SESSION "event { name = b; id = 2; };", -1);
  trc_folder_write_bytes (folder, "new/chan", SECOND "c11ffcc1 00 7000 1e 23 02 00 03  02 1f");
  document = trc_test_load (folder, NULL);

  assert_made_string (trc_ctf_describe_events (document), "a@10; a@20; b@31");
  assert_int_equal (trc_ctf_get_store (document)->losses->len, 0);
  trc_ctf_read_event (document, 2, &event);
  assert_int_equal (event.signature->stream->trace->streams->len, 1);
  assert_int_equal (
      trc_field_get_integer (
          trc_field_find (event.scopes[TRC_SCOPE_PACKET_CONTEXT], "packet_seq_num"), 0),
      2);
}

static void
assert_loss (TrcDocument *document, guint index, TrcMessageType type, guint64 count, TrcRange time)
{
  const TrcMessage *loss = &g_array_index (trc_ctf_get_store (document)->losses, TrcMessage, index);

  assert_int_equal (loss->type, type);
  assert_int_equal (loss->count, count);
  assert_int_equal (loss->time_ns, time.begin_ns);
  assert_int_equal (loss->duration_ns, trc_range_get_length (time));
}

static void
test_losses_have_counts_and_intervals (void **state)
{
  g_autoptr (TrcDocument) document =
      trc_ctf_load (SESSION, FIRST PACKET ("14", "19", "03", "07"), NULL);

  assert_made_string (trc_test_describe_problems (document), "");
  assert_int_equal (trc_ctf_get_store (document)->losses->len, 2);
  assert_loss (document, 0, TRC_MESSAGE_DISCARDED_PACKETS, 2, (TrcRange){ 15, 20 });
  assert_loss (document, 1, TRC_MESSAGE_DISCARDED_EVENTS, 7, (TrcRange){ 15, 25 });
}

static void
assert_track (TrcDocument *document,
              guint index,
              const char *name,
              gint64 pid,
              gint64 tid,
              gint32 cpu)
{
  g_auto (TrcEvent) event = { 0 };

  trc_ctf_read_event (document, index, &event);
  assert_string_equal (event.signature->track->name->text, name);
  assert_int_equal (event.signature->track->pid, pid);
  assert_int_equal (event.signature->track->tid, tid);
  assert_int_equal (event.signature->cpu, cpu);
}

static void
test_events_are_on_their_thread_cpu_or_stream (void **state)
{
  g_autoptr (TrcDocument) kernel =
      trc_ctf_load (SESSION "env { domain = \"kernel\"; vpid = 9; };", FIRST, NULL);
  g_autoptr (TrcDocument) process = trc_ctf_load (SESSION "env { vpid = 9; };", FIRST, NULL);
  g_autoptr (TrcDocument) perf = trc_ctf_load (
      PLAIN "env { tracer_name = \"perf\"; }; event { fields := struct { u8 perf_cpu; }; };",
      "01 02", NULL);
  g_autoptr (TrcDocument) bare =
      trc_ctf_load (PLAIN "event { fields := struct { u8 a; }; };", "01", NULL);
  g_autoptr (TrcDocument) threads =
      trc_ctf_load (PLAIN "stream { event.context := struct { u8 _vpid; u8 _vtid; char "
                          "_procname[3]; }; }; event { name = e; };",
                    "01 02 'ab' 00  01 03 'ab' 00  01 03 'new'", NULL);

  assert_track (kernel, 0, "CPU 3", TRC_ID_NONE, TRC_ID_NONE, 3);
  assert_track (process, 0, "CPU 3", 9, TRC_ID_NONE, 3);
  assert_track (perf, 1, "CPU 2", TRC_ID_NONE, TRC_ID_NONE, 2);
  assert_track (bare, 0, "stream", TRC_ID_NONE, TRC_ID_NONE, TRC_CPU_NONE);
  assert_track (threads, 0, "ab", 1, 2, TRC_CPU_NONE);
  assert_track (threads, 1, "ab", 1, 3, TRC_CPU_NONE);
  assert_track (threads, 2, "new", 1, 3, TRC_CPU_NONE);
}

static void
test_a_run_of_events_ends_where_anything_changes (void **state)
{
  g_autoptr (TrcDocument) document = trc_ctf_load (
      PLAIN "stream { event.context := struct { u8 _vpid; u8 _vtid; char _procname[2]; };"
            "  event.header := struct { enum : u8 { compact = 0 ... 254, extended } id;"
            "    variant <id> { struct { u8 timestamp; } compact;"
            "      struct { u16 id; u32 timestamp; } extended; } v; }; };"
            "event { name = a; id = 1; fields := struct { u8 n; }; };"
            "event { name = b; id = 2; fields := struct { string s; }; };",
      "01 10 0102 'ab' 01   02 11 0102 'ab' 'x' 00   01 f0 0102 'ab' 02   02 05 0102 'ab' 'yz' 00"
      "ff 0100 00100000 0102 'ab' 03   01 01 0102 'ab' 04   01 02 0103 'ab' 05"
      "01 03 0103 'ab' 06   02 04 0103 'ab' 'cut'",
      NULL);
  const TrcStore *store = trc_ctf_get_store (document);
  const gint64 times_ns[] = { 0x10, 0x11, 0xf0, 0x105, 0x1000, 0x1001, 0x1002, 0x1003 };
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_int_equal (store->n_events, G_N_ELEMENTS (times_ns));
  for (guint i = 0; i < G_N_ELEMENTS (times_ns); i++)
    {
      assert_int_equal (trc_store_get_time (store, i), times_ns[i]);
      assert_string_equal (trc_store_get_signature (store, i)->name->text,
                           i == 1 || i == 3 ? "b" : "a");
      assert_track (document, i, "ab", 1, i < 6 ? 2 : 3, TRC_CPU_NONE);
    }
  assert_contains (problems, "byte 64");
}

static void
test_an_offset_beyond_64_bits_is_not_taken_for_a_negative_one (void **state)
{
  assert_read (PLAIN "clock { name = c; offset_s = 18446744073709551615; };"
                     "stream { event.header := struct { u8 timestamp; }; }; event { name = e; };",
               "05", "e@5", "impossible offset");
}

static void
test_a_large_stream_is_read_in_pieces (void **state)
{
  enum
  {
    N_PACKETS = 2200,
    SIZE = 4096
  };
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree guint32 *words = g_malloc0 ((gsize) N_PACKETS * SIZE);
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };

  for (gsize i = 0; i < N_PACKETS; i++)
    {
      words[i * SIZE / 4] = GUINT32_TO_LE (8 * SIZE);
      words[i * SIZE / 4 + 1] = GUINT32_TO_LE (i);
    }
  trc_folder_write (
      folder, "metadata",
      PLAIN "stream { packet.context := struct { u32 packet_size; u32 timestamp_begin; }; };"
            "event { fields := struct { char text[4088]; }; };",
      -1);
  trc_folder_write (folder, "stream", words, (gssize) N_PACKETS * SIZE);
  document = trc_test_load (folder, NULL);
  assert_int_equal (trc_ctf_get_store (document)->n_events, N_PACKETS);

  /* Twice each, since the second reading shares the packet's fields. */
  for (guint i = 0; i < 2 * N_PACKETS; i += 1 + 98 * (i % 2))
    {
      trc_ctf_read_event (document, i / 2, &event);
      assert_int_equal (event.clock.time_ns, i / 2);
      assert_int_equal (
          trc_field_get_integer (
              trc_field_find (event.scopes[TRC_SCOPE_PACKET_CONTEXT], "timestamp_begin"), -1),
          i / 2);
    }
}

static void
test_a_bad_packet_costs_only_itself (void **state)
{
  assert_read (SESSION, FIRST "deadbeef 00 7000 14 19 01 00 03  01 14" THIRD, "a@10; a@30",
               "stream: A packet has a wrong magic number (at byte 14; 14 bytes lost)");
  assert_read (SESSION, FIRST "c11ffcc1 00 7000 14 19 01 00 03  09 14" THIRD, "a@10; a@30",
               "does not declare (at byte 26; 2 bytes lost)");
  assert_read (SESSION, FIRST "c11ffcc1 00 00f0 14 19 01 00 03  01 14" THIRD, "a@10; a@20; a@30",
               "impossible size (at byte 14)");
  assert_read (SESSION, FIRST "c11ffcc1 00 0000 14 19 01 00 03  01 14" THIRD, "a@10; a@30",
               "impossible size (at byte 14; 14 bytes lost)");
}

static void
test_an_unfinished_stream_keeps_its_events (void **state)
{
  assert_read (SESSION, FIRST "c11ffcc1 00 9000 14 19 01 00 03  01 14  01", "a@10; a@20",
               "cut off inside a packet (at byte 14)");
  assert_read (SESSION, FIRST "00000000 00000000 00000000 00000000", "a@10",
               "ends in zeros (at byte 14)");
  assert_read (PLAIN "stream { event.header := struct { u8 id; }; }; event { name = e; id = 1; };",
               "01 01 00 00 00", "e; e", "ends in zeros (at byte 2)");
}

static void
test_events_cannot_be_endless (void **state)
{
  assert_read (PLAIN "event { name = e; };", "01", "", "takes no space");
  assert_read (PLAIN "event { fields := struct { u32 n; struct {} list[n]; }; };", "ffffffff", "",
               "limit of 4194304");
  assert_read (PLAIN "event { fields := struct { u32 n; u8 list[n]; }; };", "ffffffff 01", "",
               "past the end");
}

static void
test_a_trace_that_tracery_wrote_has_its_spans_and_links (void **state)
{
  const char *json = trc_json_trace_save (
      "[{'ph': 'X', 'name': 'draw', 'pid': 1, 'tid': 2, 'ts': 1, 'dur': 2, 'args': {'a': [1, "
      "'b']}},"
      " {'ph': 'b', 'name': 'load', 'cat': 'io', 'id': 7, 'pid': 1, 'ts': 2},"
      " {'ph': 'e', 'name': 'load', 'cat': 'io', 'id': 7, 'pid': 1, 'ts': 5},"
      " {'ph': 'C', 'name': 'heap', 'pid': 1, 'ts': 3, 'args': {'used': 0.5}},"
      " {'ph': 'M', 'name': 'thread_name', 'pid': 1, 'tid': 2, 'args': {'name': 'main'}}]");
  g_autoptr (TrcFolder) folder = trc_folder_new ();
  g_autofree char *path = g_build_filename (folder, "own", NULL);
  g_auto (TrcOutcome) outcome =
      trc_test_run ("TRACERY_CLI", "convert", "--to=ctf", "-o", path, json, NULL);
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);

  assert_int_equal (outcome.status, 0);
  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "draw 1000+2000 @0; load 2000+3000 @0");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_short_timestamps_wrap_and_long_ones_jump),
    cmocka_unit_test (test_a_clock_that_jumps_back_keeps_its_events),
    cmocka_unit_test (test_a_packet_without_a_beginning_follows_the_last),
    cmocka_unit_test (test_another_uuid_is_reported_but_read),
    cmocka_unit_test (test_cycles_are_exact_at_any_frequency),
    cmocka_unit_test (test_rotated_and_overlapping_folders_are_one_stream),
    cmocka_unit_test (test_losses_have_counts_and_intervals),
    cmocka_unit_test (test_events_are_on_their_thread_cpu_or_stream),
    cmocka_unit_test (test_a_run_of_events_ends_where_anything_changes),
    cmocka_unit_test (test_an_offset_beyond_64_bits_is_not_taken_for_a_negative_one),
    cmocka_unit_test (test_a_large_stream_is_read_in_pieces),
    cmocka_unit_test (test_a_bad_packet_costs_only_itself),
    cmocka_unit_test (test_an_unfinished_stream_keeps_its_events),
    cmocka_unit_test (test_events_cannot_be_endless),
    cmocka_unit_test (test_a_trace_that_tracery_wrote_has_its_spans_and_links),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
