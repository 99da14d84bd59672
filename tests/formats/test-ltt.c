#include "analysis/trc-listing.h"
#include "formats/trc-ltt-writer.h"

#define WRAP (U64 (1) << 27)

static const TrcLttLayout packed = { 0 };

/* Ends @kernel's sub-buffer, and saves it with metadata that defines only kernel.tick, as id 0. */
static void
save_ticks (void **state, const char *folder, TrcLttWriter *kernel, const char *format)
{
  g_auto (TrcLttWriter) metadata = trc_ltt_writer_new (kernel->layout);
  g_autofree char *metadata_name = g_build_filename (folder, "metadata_0", NULL);
  g_autofree char *kernel_name = g_build_filename (folder, "kernel_3", NULL);

  trc_ltt_writer_define (&metadata, 0, "tick", format);
  trc_ltt_writer_end_buffer (&metadata, 0);
  trc_ltt_writer_save (&metadata, state, metadata_name);
  trc_ltt_writer_end_buffer (kernel, 1000);
  trc_ltt_writer_save (kernel, state, kernel_name);
}

static void
save_tick (void **state, const char *folder, guint64 cycles)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new (packed);

  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, cycles, "");
  save_ticks (state, folder, &kernel, " ");
}

static void
assert_events (void **state, const char *name, const char *expected)
{
  g_autoptr (TrcDocument) document = trc_ltt_load (state, name, NULL);

  assert_made_string (trc_test_describe_problems (document), "");
  assert_made_string (trc_ltt_describe_events (document), expected);
}

static void
read_last_event (TrcDocument *document, TrcEvent *event)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GArray) ids = trc_list_events (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);

  trc_store_read_event (model->marks.store, g_array_index (ids, TrcEventId, ids->len - 1), event);
}

static void
check_layout (void **state, TrcLttLayout layout)
{
  g_auto (TrcLttWriter) metadata = trc_ltt_writer_new (layout);
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new (layout);

  trc_ltt_writer_define (&metadata, 1, "mixed", "flag #1u%u at %p name %s state #2d%ld big %llu");
  trc_ltt_writer_define (&metadata, 28, "odd", "name %s port #n2u%hu ip 0x%lX c %c");
  trc_ltt_writer_define (&metadata, 700, "blank", " ");
  trc_ltt_writer_end_buffer (&metadata, 0);
  trc_ltt_writer_save (&metadata, state, "t/metadata_0");

  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 28, 10, "snl1", "ab", U64 (80), U64 (255), U64 (7));
  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 1, 20, "1ls28", U64 (1), U64 (0xc0de), "sh",
                      U64 (-2), G_MAXUINT64);
  trc_ltt_writer_add (&kernel, TRC_LTT_EXTENDED, 700, 30, "");
  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_SIZE, 28, 40, "snl1", "", U64 (443), U64 (1), U64 (8));
  trc_ltt_writer_end_buffer (&kernel, 50);
  trc_ltt_writer_begin_buffer (&kernel, 50);
  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_CYCLES, 1, 5000000000, "1ls28", U64 (0), U64 (16), "x",
                      U64 (3), U64 (4));
  trc_ltt_writer_add (&kernel, TRC_LTT_EXTENDED, 28, 5000000001, "snl1", "z", U64 (1), U64 (2),
                      U64 (3));
  trc_ltt_writer_end_buffer (&kernel, 5000000002);
  trc_ltt_writer_save (&kernel, state, "t/kernel_0");

  assert_events (
      state, "t",
      "10 kernel.odd name: “ab”, port: 80, ip: 0xff, c: 7\n"
      "20 kernel.mixed flag: 1, at: 0xc0de, name: “sh”, state: -2, big: 18446744073709551615\n"
      "30 kernel.blank\n"
      "40 kernel.odd name: “”, port: 443, ip: 0x1, c: 8\n"
      "5000000000 kernel.mixed flag: 0, at: 0x10, name: “x”, state: 3, big: 4\n"
      "5000000001 kernel.odd name: “z”, port: 1, ip: 0x2, c: 3\n");
}

static void
check_alignments (void **state, gboolean big_endian)
{
  for (guint header = 0; header <= 8; header += 4)
    for (guint marker = 0; marker <= 8; marker += 4)
      for (guint long_size = 4; long_size <= 8; long_size += 4)
        check_layout (state, (TrcLttLayout){ big_endian, header, marker, long_size });
}

static void
test_packed_and_aligned_read_the_same (void **state)
{
  check_alignments (state, FALSE);
}

static void
test_big_endian_reads_the_same (void **state)
{
  check_alignments (state, TRUE);
}

static void
test_a_large_payload_has_a_long_size (void **state)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new ((TrcLttLayout){ FALSE, 8, 8 });
  g_autofree char *text = g_strnfill (70000, 'x');
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };

  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_SIZE, 0, 1, "s", text);
  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_CYCLES, 0, 2, "s", text + 1);
  save_ticks (state, "t", &kernel, "text %s");
  document = trc_ltt_load (state, "t", NULL);

  read_last_event (document, &event);
  assert_made_string (trc_test_describe_problems (document), "");
  assert_int_equal (event.clock.time_ns, 2);
  assert_string_equal (trc_field_get_string (trc_event_find_field (&event, "text"), ""), text + 1);
}

static void
test_formats_name_and_type_their_fields (void **state)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new (packed);

  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 1, "1l4l41", U64 (-1), U64 (-1), U64 (8),
                      U64 (10), U64 (5), U64 (17));
  save_ticks (state, "t", &kernel, "irq #1%d ip #p%ld mode=%#04o, fn %pS %u a0 #1x%c 100%%");

  assert_events (
      state, "t",
      "1 kernel.tick irq: -1, ip: 0xffffffffffffffff, mode: 010, fn: 0xa, field_4: 5, a0: 0x11\n");
}

static void
test_the_clock_wraps (void **state)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new (packed);

  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, WRAP - 1, "");
  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, WRAP + 2, "");
  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, WRAP + 2, "");
  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 2 * WRAP + 1, "");
  trc_ltt_writer_end_buffer (&kernel, 2 * WRAP + 1);
  trc_ltt_writer_begin_buffer (&kernel, 10 * WRAP - 1);
  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 10 * WRAP, "");
  save_ticks (state, "t", &kernel, " ");

  assert_events (state, "t",
                 "134217727 kernel.tick\n134217730 kernel.tick\n134217730 kernel.tick\n"
                 "268435457 kernel.tick\n1342177280 kernel.tick\n");
}

static void
test_cycles_are_exact_under_a_scaled_clock (void **state)
{
  g_auto (TrcLttWriter) kernel =
      trc_ltt_writer_new ((TrcLttLayout){ .frequency = 7000000001, .scale = 2 });
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };

  trc_ltt_writer_add (&kernel, TRC_LTT_WITH_CYCLES, 0, 7000000001000, "");
  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 7000000001006, "");
  save_ticks (state, "t", &kernel, " ");
  document = trc_ltt_load (state, "t", NULL);

  read_last_event (document, &event);
  assert_int_equal (event.clock.time_ns, 2000000000001);
  assert_int_equal (event.clock.cycles, 7000000001006);
}

static void
test_losses_are_the_growth_of_the_totals (void **state)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new (packed);
  g_autoptr (TrcDocument) document = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  const GArray *losses;

  kernel.events_lost = 3;
  trc_ltt_writer_end_buffer (&kernel, 100);
  trc_ltt_writer_begin_buffer (&kernel, 100);
  trc_ltt_writer_end_buffer (&kernel, 200);
  trc_ltt_writer_begin_buffer (&kernel, 500);
  kernel.events_lost = 10;
  kernel.buffers_lost = 2;
  save_ticks (state, "t", &kernel, " ");
  document = trc_ltt_load (state, "t", NULL);

  losses = trc_document_get_model (document)->marks.store->losses;
  for (guint i = 0; i < losses->len; i++)
    {
      const TrcMessage *loss = &g_array_index (losses, TrcMessage, i);

      g_string_append_printf (text, "%d %s %d+%d; ", (int) loss->count,
                              loss->type == TRC_MESSAGE_DISCARDED_EVENTS ? "events" : "packets",
                              (int) loss->time_ns, (int) loss->duration_ns);
    }

  assert_string_equal (text->str, "3 events 0+100; 2 packets 200+300; 7 events 200+800; ");
  assert_int_equal (trc_document_count_discarded_events (document, TRC_RANGE_ALL), 10);
}

static void
assert_attribute (const TrcAttributes *attributes, const char *name, const char *expected)
{
  GVariant *value = trc_attributes_lookup (attributes, name);

  assert_non_null (value);
  assert_string_equal (g_variant_get_string (value, NULL), expected);
}

static void
test_an_event_has_its_cpu (void **state)
{
  g_autoptr (TrcDocument) document = NULL;
  g_auto (TrcEvent) event = { 0 };
  const TrcAttributes *environment;

  save_tick (state, "t", 5);
  document = trc_ltt_load (state, "t", NULL);
  read_last_event (document, &event);
  environment = &event.signature->stream->trace->environment;

  assert_int_equal (trc_document_get_model (document)->marks.store->n_events, 3);
  assert_string_equal (event.signature->event_class->name, "kernel.tick");
  assert_int_equal (event.signature->cpu, 3);
  assert_string_equal (event.signature->track->name->text, "CPU 3");
  assert_true (event.signature->track->pid == TRC_ID_NONE &&
               event.signature->track->tid == TRC_ID_NONE);
  assert_attribute (&event.signature->stream->attributes, "file", "kernel_3");
  assert_attribute (environment, "domain", "kernel");
  assert_attribute (environment, "tracer_name", "ltt");
  assert_attribute (environment, "version", "2.6");
  assert_attribute (environment, "capture_time", "2010-01-01T00:00:00.250000Z");
}

static void
test_only_events_outside_the_metadata_are_marks (void **state)
{
  g_autoptr (TrcDocument) document = NULL;

  save_tick (state, "t", 5);
  document = trc_ltt_load (state, "t", NULL);

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "kernel.tick 5+0 @0");
}

static void
test_a_format_may_come_from_another_cpu (void **state)
{
  g_auto (TrcLttWriter) kernel = trc_ltt_writer_new (packed);
  g_auto (TrcLttWriter) metadata = trc_ltt_writer_new (packed);

  trc_ltt_writer_add (&kernel, TRC_LTT_COMPACT, 0, 1, "4", U64 (9));
  save_ticks (state, "t", &kernel, NULL);
  trc_ltt_writer_add (&metadata, TRC_LTT_COMPACT, 1, 0, "sss", "kernel", "tick", "n %d");
  trc_ltt_writer_end_buffer (&metadata, 0);
  trc_ltt_writer_save (&metadata, state, "t/metadata_1");

  assert_events (state, "t", "1 kernel.tick n: 9\n");
}

static void
test_folders_inside_a_folder_are_traces_of_their_own (void **state)
{
  /* The inner one sorts between the outer one's kernel and metadata files. */
  save_tick (state, "top/outer", 1);
  save_tick (state, "top/outer/later", 2);

  assert_events (state, "top", "1 kernel.tick\n2 kernel.tick\n");
}

static void
test_a_stream_file_opens_its_folder (void **state)
{
  save_tick (state, "t", 1);
  save_tick (state, "t/inner", 2);

  assert_events (state, "t/kernel_3", "1 kernel.tick\n");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    trc_ltt_test (test_packed_and_aligned_read_the_same),
    trc_ltt_test (test_big_endian_reads_the_same),
    trc_ltt_test (test_a_large_payload_has_a_long_size),
    trc_ltt_test (test_formats_name_and_type_their_fields),
    trc_ltt_test (test_the_clock_wraps),
    trc_ltt_test (test_cycles_are_exact_under_a_scaled_clock),
    trc_ltt_test (test_losses_are_the_growth_of_the_totals),
    trc_ltt_test (test_an_event_has_its_cpu),
    trc_ltt_test (test_only_events_outside_the_metadata_are_marks),
    trc_ltt_test (test_a_format_may_come_from_another_cpu),
    trc_ltt_test (test_folders_inside_a_folder_are_traces_of_their_own),
    trc_ltt_test (test_a_stream_file_opens_its_folder),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
