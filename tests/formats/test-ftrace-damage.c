#include <zlib.h>

#include "formats/ftrace/trc-ftrace.h"
#include "support/trc-test.h"

#define GOOD "a-7 [000] 1.000001: e: x=1\n"
#define KEPT "a-7 [000] 1.000002: kept: x=1\n"

static const char sample[] =
    "# tracer: nop\n"
    "<idle>-0 (-----) [001] d..3 5.000010: sched_switch: prev_comm=swapper/1 prev_pid=0 "
    "prev_prio=120 prev_state=R+ ==> next_comm=app next_pid=7 next_prio=120\n"
    "app-7 (    7) [001] ...1 5.000020: tracing_mark_write: B|7|draw\n"
    "app-7 (    7) [001] ...1 5.000030: tracing_mark_write: C|7|layers|12\n"
    "app-7 (    7) [001] ...1 5.000035: tracing_mark_write: G|7|jobs|sync|1\n"
    "app-7 (    7) [001] .... 5.000040: sys_read(fd: 3, buf: 7ffe)\n"
    "app-7 (    7) [001] ..s1 5.000050: softirq_entry: vec=3 [action=NET_RX]\n"
    "app-7 (    7) [001] ..s1 5.000055: sched_wakeup: net:8 [120] CPU:000\n"
    "app-7 (    7) [001] .... 5.000060: sys_read -> 0x1\n"
    "app-7 (    7) [001] ...1 5.000070: tracing_mark_write: E\n"
    "app-7 (    7) [001] d..3 5.000080: sched_switch: app:7 [120] S ==> net:8 [120]\n";

#define N_SAMPLE_EVENTS 10

static TrcDocument *
load (const char *data, gsize size)
{
  g_autoptr (GError) error = NULL;

  return trc_test_load (trc_test_save ("trace", data, size), &error);
}

static guint
count_events (TrcDocument *document)
{
  const TrcStore *store = trc_document_get_model (document)->marks.store;
  g_auto (TrcEvent) event = { 0 };

  for (guint chunk = 0; chunk < store->n_chunks; chunk++)
    for (guint slot = 0; slot < store->chunks[chunk].length; slot++)
      {
        trc_store_read_event (store, trc_event_id_new (chunk, slot), &event);
        assert_non_null (event.scopes[TRC_SCOPE_PAYLOAD]);
      }

  return store->n_events;
}

static void
assert_problems (const char *text, guint n_events, const char *expected)
{
  g_autoptr (TrcDocument) document = load (text, strlen (text));

  assert_int_equal (count_events (document), n_events);
  assert_made_string (trc_test_describe_problems (document), expected);
}

static void
test_a_bad_line_costs_only_itself (void **state)
{
  static const char *const lines[] = {
    "a-7 [000] 1,000002: e: x=1",
    "a-7 [000] 99999999999.000002: e: x=1",
    "a-7 [99999] 1.000002: e: x=1",
    "a [000] 1.000002: e: x=1",
    "a-7 [000] 1.000002: sched_switch: a:7 [120] ? ==> b:8 [120]",
    "rev_pid=0 prev_prio=120 prev_state=R ==> next_comm=app next_pid=7 next_prio=120",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autofree char *text = g_strconcat (GOOD, lines[i], "\n" GOOD, NULL);
      g_autofree char *expected =
          g_strdup_printf ("trace: A line cannot be read as an event (at byte %zu; %zu bytes lost)",
                           strlen (GOOD), strlen (lines[i]) + 1);

      assert_problems (text, 2, expected);
    }
}

static void
test_what_is_missing_is_said (void **state)
{
  assert_problems ("# tracer: nop\n#\n", 0, "");
  assert_problems (GOOD "a-7 [0", 1, "trace: The last line is cut off (at byte 27; 6 bytes lost)");
  assert_problems ("# entries-in-buffer/entries-written: 1/9   #P:1\n" GOOD, 1,
                   "trace: The kernel’s buffer was full, and lost its oldest events (at byte 0)");
  assert_problems ("a-7 [000] 12345: e: x=1\n", 1,
                   "trace: A time has no unit, and is shown as nanoseconds (at byte 0)");
  assert_problems ("<html><script class=\"trace-data\">\n" GOOD, 1,
                   "trace: The page is cut off (at byte 61)");
  assert_problems (
      "# tracer: irqsoff\n  ps-6143    2d...    0us!: f <-g\n", 0,
      "trace: No line is an event. The layout of latency-format is not read (at byte 18)");
  assert_problems ("1.000000 | 0) 0.5 us |  f();\n1.000001 | 0) 0.5 us |  kfr\n", 1,
                   "trace: A line cannot be read as an event (at byte 29; 28 bytes lost)");
}

static void
test_other_files_are_not_claimed (void **state)
{
  static const char archive[] = "trace.txt\0\0ustar\0\n# tracer: nop\n" GOOD;
  static const char *const texts[] = {
    "",
    "cpus=4\n",
    "TRACE:\nstarted\n",
    "[  1.000001] usb 1-1: new device\n",
    "perf 7 [000] 1.000001: sched:sched_switch: a:7 [120] S ==> b:8 [120]\n",
    "{\"systemTraceEvents\": \"" GOOD "\"}",
    "[ {\"name\": \"" GOOD "\"}]",
    "<!DOCTYPE html>\n<pre>\n# tracer: nop\n" GOOD "</pre>",
  };

  for (gsize i = 0; i <= G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GBytes) bytes = i < G_N_ELEMENTS (texts)
                                     ? g_bytes_new (texts[i], strlen (texts[i]))
                                     : g_bytes_new (archive, sizeof archive);

      assert_false (trc_ftrace_format.recognise (&(TrcInput){ NULL, bytes }));
    }
}

static void
test_a_cut_keeps_the_whole_lines (void **state)
{
  guint n_whole = 0;

  for (gsize size = strlen ("# tracer: nop\n") + 1; size <= strlen (sample); size++)
    {
      g_autoptr (TrcDocument) document = NULL;
      g_autofree char *problems = NULL;
      gboolean is_at_line_end = sample[size - 1] == '\n';

      document = load (sample, size);
      problems = trc_test_describe_problems (document);
      n_whole += is_at_line_end;
      assert_in_range (count_events (document), n_whole, n_whole + !is_at_line_end);
      assert_int_equal (strstr (problems, "The last line") == NULL, is_at_line_end);
    }

  assert_int_equal (n_whole, N_SAMPLE_EVENTS);
}

static void
test_a_changed_byte_costs_two_lines_at_most (void **state)
{
  static const char likely[] = "\n []():=|-.09#,";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < 200; i++)
    {
      g_autofree char *text = g_strdup (sample);
      g_autoptr (TrcDocument) document = NULL;

      text[g_rand_int_range (random, 0, sizeof sample - 1)] =
          (char) (i % 2 ? likely[g_rand_int_range (random, 0, sizeof likely)]
                        : g_rand_int_range (random, 1, 128));
      document = load (text, strlen (sample));

      /* A zero in the first line makes it no text. */
      if (document == NULL)
        assert_true (strlen (text) < strlen ("# tracer: nop\n"));
      else
        assert_in_range (count_events (document), N_SAMPLE_EVENTS - 2, N_SAMPLE_EVENTS);
    }
}

static GString *
pack (const char *text, gsize size)
{
  g_autoptr (GBytes) packed = trc_test_deflate (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, text, size);

  return g_string_append_len (g_string_new ("capturing trace... done\nTRACE:\n"),
                              g_bytes_get_data (packed, NULL), (gssize) g_bytes_get_size (packed));
}

static void
test_a_compressed_stream_keeps_what_inflates (void **state)
{
  g_autoptr (GString) packed = pack (sample, strlen (sample));
  g_autoptr (TrcDocument) damaged = NULL;
  g_autofree char *damage = NULL;
  guint n_before = 0;

  for (gsize size = strlen ("capturing trace... done\nTRACE:\n") + 2; size <= packed->len;
       size += size + 16 < packed->len ? 7 : 1)
    {
      g_autoptr (TrcDocument) document = load (packed->str, size);
      g_autofree char *problems = trc_test_describe_problems (document);

      assert_true (count_events (document) + 1 >= n_before);
      assert_int_equal (strstr (problems, "The compressed file is cut off") == NULL,
                        size == packed->len);
      n_before = count_events (document);
      if (size + 4 >= packed->len)
        assert_int_equal (n_before, N_SAMPLE_EVENTS);
    }

  packed->str[packed->len - 1] ^= 1;
  damaged = load (packed->str, packed->len);
  damage = trc_test_describe_problems (damaged);
  assert_contains (damage, "The compressed data is damaged");
  assert_int_equal (count_events (damaged), N_SAMPLE_EVENTS);
}

/* Lists the events of @text under caps on memory and time. */
static void
assert_names_limit (const GString *text, const char *message, const char *kept)
{
  g_auto (TrcOutcome) outcome =
      trc_test_run_capped ("events", trc_test_save ("limit", text->str, text->len), NULL);
  g_autofree char *output = g_strconcat (outcome.err, outcome.out, NULL);

  assert_contains (output, message);
  assert_contains (outcome.out, kept);
}

static GString *
repeat (const char *before, const char *text, guint count, const char *after)
{
  GString *all = g_string_new (before);

  for (guint i = 0; i < count; i++)
    g_string_append (all, text);

  return g_string_append (all, after);
}

/* A block that ends in a full flush stands alone, so it can be repeated. */
static void
append_block (GString *packed, z_stream *stream, const char *text, guint count)
{
  guint8 block[4096];

  stream->next_in = (guint8 *) text;
  stream->avail_in = (guint) strlen (text);
  stream->next_out = block;
  stream->avail_out = sizeof block;
  assert_int_equal (deflate (stream, Z_FULL_FLUSH), Z_OK);

  for (guint i = 0; i < count; i++)
    g_string_append_len (packed, (char *) block, stream->next_out - block);
}

static void
test_inflation_is_limited (void **state)
{
  g_autofree char *megabyte = g_strnfill (1000000, 'x');
  g_autoptr (GString) packed = g_string_new ("TRACE:\n");
  z_stream stream = { 0 };

  deflateInit (&stream, Z_BEST_COMPRESSION);
  append_block (packed, &stream, KEPT, 1);
  append_block (packed, &stream, megabyte, 90);
  append_block (packed, &stream, "\n" GOOD, 1);
  deflateEnd (&stream);

  assert_names_limit (packed, "the limit of 100 times its size", "kept");
}

static void
test_a_line_is_limited (void **state)
{
  g_autoptr (GString) text = repeat (GOOD "a-7 [000] 1.000001: e: ", "x", 65536, "\n" KEPT);

  assert_names_limit (text, "longer than the limit of 64 KiB", "kept");
}

static void
test_fields_past_the_limit_stay_in_the_last (void **state)
{
  g_autoptr (GString) text = repeat ("a-7 [000] 1.000001: e:", " x=1", 127, " y=2 z=3\n");
  g_autoptr (TrcDocument) document = load (text->str, text->len);
  g_auto (TrcEvent) event = { 0 };

  trc_store_read_event (trc_document_get_model (document)->marks.store, 0, &event);
  assert_string_equal (trc_field_get_string (trc_event_find_field (&event, "y"), ""), "2 z=3");
}

static void
test_a_stack_is_limited (void **state)
{
  g_autoptr (GString) text = repeat ("a-7 [000] 1.000001: <stack trace>\n", " => f\n", 1025, KEPT);
  g_autoptr (TrcDocument) document = load (text->str, text->len);
  g_auto (TrcEvent) event = { 0 };

  trc_store_read_event (trc_document_get_model (document)->marks.store, 0, &event);
  assert_int_equal (trc_event_find_field (&event, "caller")->length, 1024);
  assert_contains (trc_field_get_string (trc_event_find_field (&event, "left_out"), ""),
                   "limit of 1,024 frames");
}

static void
test_classes_are_limited (void **state)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 16384; i++)
    g_string_append_printf (text, "a-7 [000] 1.000001: e%u: x=1\n", i);
  g_string_append (text, KEPT);

  assert_names_limit (text, "more kinds of event than the limit of 16,384", "kept");
}

static void
test_the_traces_of_a_page_are_limited (void **state)
{
  g_autoptr (GString) text =
      repeat ("<html>", "<script class=\"trace-data\">\n" KEPT "</script>", 257, "");

  assert_names_limit (text, "more traces than the limit of 256", "kept");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_bad_line_costs_only_itself),
    cmocka_unit_test (test_what_is_missing_is_said),
    cmocka_unit_test (test_other_files_are_not_claimed),
    cmocka_unit_test (test_a_cut_keeps_the_whole_lines),
    cmocka_unit_test (test_a_changed_byte_costs_two_lines_at_most),
    cmocka_unit_test (test_a_compressed_stream_keeps_what_inflates),
    cmocka_unit_test (test_inflation_is_limited),
    cmocka_unit_test (test_a_line_is_limited),
    cmocka_unit_test (test_fields_past_the_limit_stay_in_the_last),
    cmocka_unit_test (test_a_stack_is_limited),
    cmocka_unit_test (test_classes_are_limited),
    cmocka_unit_test (test_the_traces_of_a_page_are_limited),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
