/* Track events, and the state and clocks that they rest on. */

#include "support/trc-protobuf.h"
#include "trc-perfetto-writer.h"

#define PROCESS_TRACK "packet { seq 1 track { uuid 2 process { pid 10 2 '/usr/bin/app -v /x' } } }"

static void
test_an_end_closes_the_innermost_span_in_time (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      THREAD_TRACK PROCESS_TRACK "packet { seq 2 time 30 event { on 1 type 2 name 'outer' } }"
                                 "packet { seq 1 time 10 event { on 1 type 1 name 'outer' } }"
                                 "packet { seq 1 time 20 event { on 1 type 1 name 'inner' } }"
                                 "packet { seq 1 time 25 event { on 1 type 3 name 'tick' } }");

  assert_made_string (trc_document_dup_format (document), "perfetto");
  assert_marks (document,
                "app/main 11: outer 10+open; app/main 11: inner 20+10; app/main 11: tick 25+0");
  assert_problems (document, "");
}

static void
test_a_track_holds_wherever_and_whenever_it_is_described (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 time 10 event { on 4 type 1 name 'copy' } }"
      "packet { seq 1 time 11 event { on 5 type 1 name 'load' } }"
      "packet { seq 1 time 12 event { on 4 type 2 } }"
      "packet { seq 1 time 13 event { on 6 type 3 name 'orphan' } }"
      "packet { seq 1 time 14 event { type 3 name 'global' } }"
      "packet { seq 1 time -1 track { uuid 4 parent 3 track_name 'Queue' } }"
      "packet { seq 1 time 5 clock_id 77 track { uuid 3 parent 2 track_name 'GPU' } }"
      "packet { seq 9 flags 2 track { uuid 5 parent 2 } }"
      "packet { seq 1 track { uuid 6 parent 7 } }" PROCESS_TRACK);

  assert_marks (document, "app/GPU / Queue: copy 10+2; app/load: load 11+open; "
                          "/orphan: orphan 13+0; /global: global 14+0");
  assert_problems (document, "");
}

static void
test_chromium_types_become_names (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { track { uuid 1 thread { pid 7 tid 8 } chrome_thread { chrome_type 1 } } }"
      "packet { track { uuid 2 thread { pid 7 tid 9 } chrome_thread { chrome_type 8 } } }"
      "packet { track { uuid 3 process { pid 7 } chrome_process { chrome_type 2 } } }"
      "packet { tree { tree_process { pid 7 3 '/opt/chrome' } } }"
      "packet { time 1 event { on 1 type 3 name 'a' } }"
      "packet { time 2 event { on 2 type 3 name 'b' } }");

  assert_marks (document, "Renderer/CrRendererMain 8: a 1+0; Renderer/Compositor 9: b 2+0");
}

static void
test_interned_data_belongs_to_a_generation_of_a_sequence (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      THREAD_TRACK
      "packet { seq 1 flags 1 defaults { event { on 1 } }"
      "         interned { names { iid 1 text 'first' } keys { iid 1 text 'a' } } }"
      "packet { seq 2 flags 3 time 1 event { on 1 type 3 name_iid 1 }"
      "         interned { names { iid 1 text 'other' } } }"
      "packet { seq 1 flags 2 time 2 event { type 3 name_iid 1 annotation { key_iid 1 int 1 } } }"
      "packet { seq 1 flags 2 time 3 interned { keys { iid 1 text 'b' } }"
      "         event { type 3 name_iid 1 annotation { key_iid 1 int 2 } } }"
      "packet { seq 1 flags 3 time 4 event { type 3 name_iid 1 annotation { key_iid 1 int 3 } }"
      "         interned { names { iid 1 text 'second' } keys { iid 1 text 'c' } } }");

  assert_marks (document, "Process 10/main 11: other 1+0; Process 10/main 11: first 2+0; "
                          "Process 10/main 11: first 3+0; /second: second 4+0");
  assert_payloads (document, "; a: 1; b: 2; c: 3");
}

static void
test_events_that_need_lost_state_are_counted (void **state)
{
  g_autoptr (TrcDocument) document =
      trc_perfetto_load ("packet { seq 1 flags 2 time 1 event { type 3 name 'x' } }"
                         "packet { seq 1 flags 3 time 2 event { type 3 name 'a' } }"
                         "packet { seq 1 flags 2 lost 1 time 3 event { type 3 name 'x' } }"
                         "packet { seq 1 time 4 event { type 3 name 'b' } }"
                         "packet { seq 1 flags 2 time 5 event { type 3 name 'x' } }"
                         "packet { seq 1 flags 3 time 6 event { type 3 name 'c' } }");

  assert_marks (document, "/a: a 2+0; /b: b 4+0; /c: c 6+0");
  assert_int_equal (trc_document_count_discarded_events (document, TRC_RANGE_ALL), 3);
  assert_problems (document, "t: An event was skipped, because the state that it needs was lost "
                             "(3 times; first at byte 2)\n"
                             "t: The recorder lost packets (at byte 34)");
}

static void
test_incremental_clocks_are_private_to_a_sequence (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 flags 1 time 999 defaults { clock_id 64 } snapshot {"
      "  clock { id 6 reading 5000 } clock { id 64 reading 2 incremental 1 unit_ns 1000 } } }"
      "packet { seq 2 snapshot { clock { id 6 reading 100 } clock { id 64 reading 0 } } }"
      "packet { seq 1 time 1 event { type 3 name 'a' } }"
      "packet { seq 2 time 1 clock_id 64 event { type 3 name 'b' } }"
      "packet { seq 1 time 2 track { uuid 9 } }"
      "packet { seq 1 time 7 clock_id 6 event { type 3 name 'c' } }"
      "packet { seq 1 time 3 event { type 3 name 'd' } }");

  assert_marks (document, "/c: c 7+0; /b: b 101+0; /a: a 6000+0; /d: d 11000+0");
}

static void
test_snapshots_may_come_late_and_form_a_chain (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 time 3 clock_id 65 event { type 3 name 'a' } }"
      "packet { seq 1 time 500 clock_id 6 event { type 3 name 'b' } }"
      "packet { seq 1 time 2500 clock_id 6 event { type 3 name 'c' } }"
      "packet { seq 1 snapshot { clock { id 65 reading 1 unit_ns 10 } clock { id 6 reading 1000 } "
      "} }"
      "packet { snapshot { main_clock 3 clock { id 6 reading 2000 } clock { id 3 reading 1200 } } }"
      "packet { snapshot { clock { id 6 reading 1000 } clock { id 3 reading 700 } } }");

  assert_marks (document, "/b: b 200+0; /a: a 720+0; /c: c 1700+0");
  assert_problems (document, "");
}

static void
test_clocks_without_snapshots_are_reported (void **state)
{
  g_autoptr (TrcDocument) alone =
      trc_perfetto_load ("packet { time 5 clock_id 3 event { type 3 name 'a' } }");
  g_autoptr (TrcDocument) document =
      trc_perfetto_load ("packet { time 5 clock_id 3 event { type 3 name 'a' } }"
                         "packet { time 6 event { type 3 name 'b' } }"
                         "packet { time 7 clock_id 64 event { type 3 name 'x' } }"
                         "packet { time 0x7fffffffffffffff event { type 3 name 'x' } }"
                         "packet { event { type 3 name 'x' } }");
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_marks (alone, "/a: a 5+0");
  assert_problems (alone, "");

  assert_marks (document, "/a: a 5+0; /b: b 6+0");
  assert_contains (problems, "No snapshot ties the clocks together");
  assert_contains (problems, "only listed among the events (3 times");
}

static void
test_annotations_have_any_shape (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 time 1 interned { strings { iid 4 text 'kept' } categories { iid 2 text 'b' }"
      "                                 locations { iid 1 2 'a.c' 3 'f' 4 12 } }"
      "  event { type 3 name 'e' category 'a' category_iid [2] task { 1 1 }"
      "    annotation { key 'b' bool 1 } annotation { key 'i' int -3 }"
      "    annotation { key 'r' real 1.5 } annotation { key 'p' pointer 255 }"
      "    annotation { key 's' string_iid 4 }"
      "    annotation { key 'd' member { key 'list' element { uint 1 } element { string 'x' } } }"
      "    annotation { key 'n' nested { 1 1 2 'k' 3 { 1 2 4 { 5 7 } } } }"
      "    annotation { key 'j' json '{\"k\":[1,true]}' } annotation { key 'bad' json '{' } } }");

  assert_payloads (document,
                   "task: {posted_from: {file_name: “a.c”, function_name: “f”, line_number: 12}}, "
                   "b: true, i: -3, r: 1.5, p: 0xff, s: “kept”, d: {list: [1, “x”]}, "
                   "n: {k: [7]}, j: {k: [1, true]}, bad: “{”");
  assert_made_string (trc_perfetto_describe_fields (document, TRC_SCOPE_COMMON_CONTEXT),
                      "cat: “a,b”, track_uuid: 0x0");
}

static void
test_detail_is_the_message (void **state)
{
  g_autoptr (TrcDocument) document =
      trc_perfetto_load (THREAD_TRACK "packet { time 1 event { on 1 type 1 name 'Source' "
                                      "annotation { key 'detail' string 'a.h' } } }");
  const TrcModel *model = trc_document_get_model (document);
  g_auto (TrcEvent) buffer = { 0 };

  assert_string_equal (
      trc_model_read_mark_message (model, trc_model_get_mark (model, 0).id, &buffer), "a.h");
  assert_true (trc_role_table_lookup (model->roles, buffer.signature)->message_is_label);
}

static void
test_typed_arguments_are_known_or_described (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { time 1 event { type 3 name 'a' 1075 { 1 3 3 4 4 9 5 1 13 1 } } }"
      "packet { time 2 event { type 3 name 'b' 32 { 1 1 } } }"
      "packet { time 3 event { type 3 name 'c' 1500 { 1 1 2 [3 4] 2 5 9 9 } 1501 7 } }"
      "packet { extensions { 1 { 1 { 2 'p'"
      "  7 { 1 'job' 2 '.perfetto.protos.TrackEvent' 3 1500 5 11 6 '.p.Job' }"
      "  4 { 1 'Job' 2 { 1 'step' 3 1 5 14 6 '.p.Job.Step' } 2 { 1 'sizes' 3 2 4 3 5 17 }"
      "      4 { 1 'Step' 2 { 1 'LAST' 2 1 } } } } } } }");

  assert_payloads (document,
                   "frame_reporter: {state: “STATE_DROPPED”, frame_source: 4, frame_sequence: 9, "
                   "affects_smoothness: true, frame_type: “BACKFILL”}; "
                   "frame_reporter: {state: “STATE_PRESENTED_ALL”}; "
                   "job: {step: “LAST”, sizes: [-2, 2, -3]}");
}

static void
test_counters_have_units_and_may_hold_changes (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { track { uuid 3 track_name 'Pool' } }"
      "packet { track { uuid 4 parent 3 track_name 'Size' counter { unit 3 multiplier 2 } } }"
      "packet { track { uuid 5 track_name 'Sum' counter { is_delta 1 } } }"
      "packet { track { uuid 6 track_name 'Sum' counter { } } }"
      "packet { seq 1 time 1 event { on 4 type 4 value -4 } }"
      "packet { seq 1 time 2 event { on 5 type 4 value 3 } }"
      "packet { seq 1 time 3 event { on 6 type 4 real_value 0.5 } }"
      "packet { seq 1 time 4 event { on 5 type 4 value 4 } }"
      "packet { seq 1 time 5 flags 1 event { on 5 type 4 value 1 } }");

  assert_made_string (trc_perfetto_describe_samples (document),
                      "Pool/Size 1=-8B; /Sum 2=3; /Sum 3=0.5; /Sum 4=7; /Sum 5=1");
  assert_int_equal (trc_document_get_model (document)->rows->len, 3);
}

static void
test_extra_counters_are_fields (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { track { uuid 4 counter { 1 1 multiplier 1000 is_delta 1 } } }"
      "packet { track { uuid 5 track_name 'faults' counter { } } }"
      "packet { seq 1 defaults { event { extra_on 4 } } time 1 event { type 3 name 'a' extra 7 } }"
      "packet { seq 1 time 2 event { type 3 name 'a' extra_on [5 4] extra [1 2] } }");

  assert_made_string (trc_perfetto_describe_fields (document, TRC_SCOPE_COMMON_CONTEXT),
                      "cat: “”, track_uuid: 0x0, thread_time_delta: 7000; "
                      "cat: “”, track_uuid: 0x0, faults: 1, thread_time_delta: 2000");
  assert_int_equal (trc_document_get_model (document)->n_samples, 0);
}

static char *
describe_flows (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < model->flows->len; i++)
    {
      const TrcFlowEnd *ends = g_array_index (model->flows, TrcFlow, i).ends;

      g_string_append_printf (text, "%s%s>%s", i > 0 ? " " : "",
                              trc_marks_get_signature (&model->marks, ends[0].mark)->name->text,
                              trc_marks_get_signature (&model->marks, ends[1].mark)->name->text);
    }

  return g_string_free (text, FALSE);
}

static void
test_a_flow_runs_until_it_is_terminated (void **state)
{
  g_autoptr (TrcDocument) document =
      trc_perfetto_load ("packet { time 1 event { type 3 name 'a' flow #7 36 [8] } }"
                         "packet { time 2 event { type 3 name 'b' flow #7 } }"
                         "packet { time 3 event { type 3 name 'c' flow_end #7 } }"
                         "packet { time 4 event { type 3 name 'd' flow #7 42 8 } }");

  assert_made_string (describe_flows (document), "a>b b>c a>d");
}

#define LEGACY(time, name, fields) \
  "packet { seq 1 time " #time " event { on 0 name '" name "' legacy { " fields " } } }"
#define ON_MAIN_THREAD THREAD_TRACK "packet { seq 1 defaults { event { on 1 } } }"

static void
test_legacy_phases_make_marks (void **state)
{
  /* clang-format off */
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      ON_MAIN_THREAD
      LEGACY (1, "X", "phase 0x58 duration_us 2")
      LEGACY (2, "b", "phase 0x62 any_id 1")
      LEGACY (3, "b", "phase 0x62 any_id 2")
      LEGACY (4, "b", "phase 0x65 any_id 1 other_tid 12")
      LEGACY (5, "B", "phase 0x42 other_tid 12")
      LEGACY (6, "B", "phase 0x45 other_tid 12")
      LEGACY (7, "i", "phase 0x69 reach 1")
      LEGACY (8, "O", "phase 0x4f any_id 1")
      LEGACY (9, "X", "phase 0x58")
      "packet { seq 1 time 0 event { name 'process_name' legacy { phase 0x4d }"
      "                              annotation { key 'name' string 'p' } } }"
      "packet { seq 1 time 10 event { name 'C' legacy { phase 0x43 }"
      "                               annotation { key 'used' int 3 } } }");
  /* clang-format on */

  assert_marks (document, "p/main 11: X 1+2000; p/b: b 2+2; p/b: b 3+open; p/Thread 12: B 5+1; "
                          "/i: i 7+0; p/main 11: X 9+open");
  assert_made_string (trc_perfetto_describe_samples (document), "/C used 10=3");
  assert_int_equal (trc_document_get_model (document)->time.begin_ns, 1);
}

static void
test_legacy_flows_have_two_forms (void **state)
{
  /* clang-format off */
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      ON_MAIN_THREAD
      LEGACY (0, "a", "phase 0x58 duration_us 1 bind_id 5 direction 2")
      LEGACY (500, "flow", "phase 0x73 any_id 5")
      LEGACY (1500, "flow", "phase 0x66 any_id 5")
      LEGACY (2000, "b", "phase 0x58 duration_us 1")
      "packet { seq 1 time 4000 event { type 3 name 'c' legacy { bind_id 5 direction 1 } } }");
  /* clang-format on */

  assert_made_string (describe_flows (document), "a>b a>c");
}

static void
test_old_writers_have_no_tracks_and_count_microseconds (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { seq 1 flags 1 old_thread { pid 3 tid 4 thread_name 't' reference_us 10 } }"
      "packet { seq 2 old_process { pid 3 process_name 'p' } }"
      "packet { seq 1 interned { names { iid 1 text 'a' } }"
      "         event { delta_us 1 legacy { 1 1 phase 0x42 } } }"
      "packet { seq 1 event { 16 12 type 3 name 'b' } }"
      "packet { seq 1 event { delta_us 5 legacy { phase 0x45 } } }");

  assert_marks (document, "p/t 4: a 11000+5000; p/t 4: b 12000+0");
}

static void
test_compressed_packets_share_state_with_the_others (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { deflated { packet { seq 1 flags 1 interned { keys { iid 1 text 'k' } } }"
      "  packet { seq 1 time 1 event { type 1 name 'a' annotation { key_iid 1 int 1 } } } } }"
      "packet { seq 1 time 2 event { type 3 name 'b' annotation { key_iid 1 int 2 } } }"
      "packet { zstd { packet { seq 1 time 3 event { type 2 annotation { key_iid 1 int 3 } } } } "
      "}");

  assert_marks (document, "/a: a 1+2; /a: b 2+0");
  assert_payloads (document, "k: 1; k: 2; k: 3");
  assert_problems (document, "");
}

/* Several workers then share the trace. */
static void
test_state_carries_through_a_long_trace (void **state)
{
  g_autofree char *filler = g_strnfill (1000, 'x');
  g_autofree char *step =
      g_strdup_printf ("packet { seq 1 time 1 900 '%s' event { type 4 value 2 } }", filler);
  g_autoptr (GByteArray) packet = trc_perfetto_write (step);
  g_autoptr (GByteArray) bytes = trc_perfetto_write (
      "packet { seq 1 track { uuid 5 track_name 'Sum' counter { is_delta 1 } } }"
      "packet { seq 1 defaults { clock_id 64 event { on 5 } }"
      "         snapshot { clock { id 6 reading 0 } clock { id 64 reading 0 incremental 1 } } }");
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *samples = NULL;

  for (guint i = 0; i < 4000; i++)
    g_byte_array_append (bytes, packet->data, packet->len);
  document = trc_test_load (trc_test_save ("long", bytes->data, bytes->len), NULL);
  samples = trc_perfetto_describe_samples (document);

  assert_true (trc_document_get_model (document)->marks.store->n_chunks > 1);
  assert_true (g_str_has_suffix (samples, "/Sum 3999=7998; /Sum 4000=8000"));
}

static void
test_what_is_not_shown_is_named (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load ("packet { seq 1 time 1 56 { 1 2 } }");
  g_autoptr (TrcDocument) events = trc_perfetto_load ("packet { seq 1 time 1 5 { 1 { 2 1 } } }");
  g_autoptr (TrcDocument) metadata =
      trc_perfetto_load ("packet { seq 1 time 1 5 { 2 { 4 1 } } } packet { seq 1 35 { 2 1 } }");

  assert_problems (document, "t: Packets of the kind “heap_graph” are not read");
  assert_problems (events, "t: Packets of the kind “chrome_events” are not read");
  assert_problems (metadata, "");
  assert_false (trc_problems_has_damage (trc_document_get_problems (document)));
}

static void
test_a_state_lasts_until_the_next (void **state)
{
  g_autoptr (TrcDocument) document =
      trc_perfetto_load ("packet { track { uuid 2 track_name 'Player' 18 { } } }"
                         "packet { time 20 event { type 5 on 2 name 'Paused' } }"
                         "packet { time 10 event { type 5 on 2 name 'Playing' } }"
                         "packet { time 12 event { type 5 on 3 name 'Other' } }"
                         "packet { time 25 event { type 5 on 2 } }"
                         "packet { time 40 event { type 5 on 2 name 'Playing' } }");

  assert_marks (document, "/Player: Playing 10+10; /Other: Other 12+open; /Player: Paused 20+5; "
                          "/Player: Playing 40+open");
}

static void
test_tracks_name_their_thread_and_keep_their_order (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      THREAD_TRACK "packet { track { uuid 2 parent 1 track_name 'IO' 11 3 } }"
                   "packet { track { uuid 3 parent 2 track_name 'Close' 12 10 } }"
                   "packet { track { uuid 4 parent 2 track_name 'Read' 12 -1 } }"
                   "packet { track { uuid 5 parent 2 track_name 'Decode' 12 2 } }"
                   "packet { track { uuid 6 parent 2 track_name 'a' 12 2 counter { } } }"
                   "packet { track { uuid 7 parent 2 track_name 'b' 12 1 counter { } } }"
                   "packet { time 1 event { type 3 on 3 name 'e' } } packet { time 2 event { type "
                   "3 on 4 name 'e' } }"
                   "packet { time 3 event { type 3 on 5 name 'e' } } packet { time 4 event { type "
                   "4 on 6 value 1 } }"
                   "packet { time 5 event { type 4 on 7 value 1 } }");
  const char *const names[] = { "main 11 / IO / Read", "main 11 / IO / Decode",
                                "main 11 / IO / Close", "main 11 / b", "main 11 / a" };
  const GPtrArray *rows = trc_document_get_model (document)->rows;

  assert_int_equal (rows->len, G_N_ELEMENTS (names));
  for (guint i = 0; i < rows->len; i++)
    assert_string_equal (trc_row_get_name (rows->pdata[i]), names[i]);
}

static void
test_an_annotation_may_be_a_message (void **state)
{
  g_autoptr (TrcDocument) document = trc_perfetto_load (
      "packet { time 1 event { type 3 name 'e' annotation { key 'm' 14 { 1 'a' 3 7 } } } }");

  assert_payloads (document, "m: {field_1: “a”, field_3: 7}");
}

static void
test_descriptions_of_arguments_may_be_gzipped (void **state)
{
  g_autoptr (GByteArray) files =
      trc_perfetto_write ("1 { 7 { 1 'own' 2 '.perfetto.protos.TrackEvent' 3 2000 5 3 } }");
  g_autoptr (GByteArray) event = trc_perfetto_write ("packet { time 1 event { type 3 2000 5 } }");
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GString) trace = g_string_new (NULL);
  gsize packet = trc_protobuf_begin (trace, 1), descriptor = trc_protobuf_begin (trace, 72);
  g_autoptr (TrcDocument) document = NULL;
  gsize n_read, size;
  char packed[256];

  g_converter_convert (G_CONVERTER (gzip), files->data, files->len, packed, sizeof packed,
                       G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL);
  trc_protobuf_add_bytes (trace, 2, packed, size);
  trc_protobuf_end (trace, descriptor);
  trc_protobuf_end (trace, packet);
  g_string_append_len (trace, (const char *) event->data, event->len);
  document = trc_test_load (trc_test_save ("t", trace->str, trace->len), NULL);

  assert_payloads (document, "own: 5");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_an_end_closes_the_innermost_span_in_time),
    cmocka_unit_test (test_a_track_holds_wherever_and_whenever_it_is_described),
    cmocka_unit_test (test_chromium_types_become_names),
    cmocka_unit_test (test_interned_data_belongs_to_a_generation_of_a_sequence),
    cmocka_unit_test (test_events_that_need_lost_state_are_counted),
    cmocka_unit_test (test_incremental_clocks_are_private_to_a_sequence),
    cmocka_unit_test (test_snapshots_may_come_late_and_form_a_chain),
    cmocka_unit_test (test_clocks_without_snapshots_are_reported),
    cmocka_unit_test (test_annotations_have_any_shape),
    cmocka_unit_test (test_detail_is_the_message),
    cmocka_unit_test (test_typed_arguments_are_known_or_described),
    cmocka_unit_test (test_counters_have_units_and_may_hold_changes),
    cmocka_unit_test (test_extra_counters_are_fields),
    cmocka_unit_test (test_a_flow_runs_until_it_is_terminated),
    cmocka_unit_test (test_legacy_phases_make_marks),
    cmocka_unit_test (test_legacy_flows_have_two_forms),
    cmocka_unit_test (test_old_writers_have_no_tracks_and_count_microseconds),
    cmocka_unit_test (test_compressed_packets_share_state_with_the_others),
    cmocka_unit_test (test_state_carries_through_a_long_trace),
    cmocka_unit_test (test_what_is_not_shown_is_named),
    cmocka_unit_test (test_a_state_lasts_until_the_next),
    cmocka_unit_test (test_tracks_name_their_thread_and_keep_their_order),
    cmocka_unit_test (test_an_annotation_may_be_a_message),
    cmocka_unit_test (test_descriptions_of_arguments_may_be_gzipped),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
