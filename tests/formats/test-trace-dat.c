#include "formats/trc-dat-writer.h"
#include "ir/trc-field-text.h"
#include "support/trc-plain-events.h"
#include "support/trc-seeds.h"

#define HARD_INTERRUPT 0x08

static const TrcDatWriter variants[] = {
  { NULL, 6, FALSE, 8 },   { NULL, 6, TRUE, 4 },    { "none", 7, TRUE, 8 },
  { "zlib", 7, FALSE, 4 }, { "zstd", 7, FALSE, 8 },
};

#define VERSION_6 (variants[0])
#define VERSION_7 (variants[2])
#define ZSTD (variants[4])

static TrcDocument *
load_bytes (const GString *bytes, gsize length, GError **error)
{
  return trc_test_load (trc_test_save ("t.dat", bytes->str, length), error);
}

static TrcDocument *
load (TrcDatWriter *writer)
{
  g_autoptr (GString) bytes = trc_dat_writer_finish (writer);
  TrcDocument *document = load_bytes (bytes, bytes->len, NULL);

  assert_made_string (trc_test_describe_problems (document), "");
  return document;
}

static const TrcStore *
get_store (TrcDocument *document)
{
  return trc_document_get_model (document)->marks.store;
}

/* A line for each event: its time, its name and the fields of @scope. */
static char *
describe_events (TrcDocument *document, TrcScope scope)
{
  const TrcStore *store = get_store (document);
  GString *text = g_string_new (NULL);

  for (guint chunk = 0; chunk < store->n_chunks; chunk++)
    for (guint slot = 0; slot < store->chunks[chunk].length; slot++)
      {
        g_auto (TrcEvent) event = { 0 };
        g_autofree char *fields = NULL;

        trc_store_read_event (store, trc_event_id_new (chunk, slot), &event);
        fields = trc_field_to_line (event.scopes[scope], 1000);
        g_string_append_printf (text, "%" G_GINT64_FORMAT " %s %s\n", event.clock.time_ns,
                                event.signature->event_class->name, fields);
      }

  return g_string_free (text, FALSE);
}

static void
add_marker (TrcDatWriter *writer, guint64 time, const char *text)
{
  dat_add (writer, DAT_PRINT, time, &(guint64){ DAT_CODE }, 1, text, strlen (text) + 1);
}

static void
test_it_gives_what_its_text_does (void **state)
{
  static const char text[] =
      "<idle>-0 [000] d... 0.000000010: sched_switch: a:0 [1] R ==> app:7 [1]\n"
      "app-7 [000] .... 0.000000020: tracing_mark_write: B|7|wait\n"
      "app-7 [000] d... 0.000000030: sched_switch: app:7 [1] D ==> a:0 [1]\n"
      "<idle>-0 [001] d... 0.000000035: sched_switch: a:0 [1] R ==> helper:8 [1]\n"
      "helper-8 [001] d.h. 1.000000000: sched_waking: app:7 [1] CPU:000\n"
      "<idle>-0 [000] d... 2.000000000: sched_switch: a:0 [1] R ==> app:7 [1]\n"
      "app-7 [000] .... 2.000000010: tracing_mark_write: E|7\n";
  g_autoptr (TrcDocument) printed = trc_test_load (trc_test_save ("t", text, strlen (text)), NULL);
  g_autofree char *expected = trc_describe_rows (trc_document_get_model (printed));

  assert_contains (expected, "Blocked 30+999999970");
  for (gsize i = 0; i < G_N_ELEMENTS (variants); i++)
    {
      TrcDatWriter writer = variants[i];
      g_autoptr (TrcDocument) document = NULL;
      g_autofree char *contexts = NULL;

      dat_add_longs (&writer, DAT_SWITCH, 10, 0, 0, 7);
      writer.tid = 7;
      add_marker (&writer, 20, "B|7|wait\n");
      dat_add_longs (&writer, DAT_SWITCH, 30, 7, 2, 0);
      writer.tid = 0;
      dat_add_longs (&writer, DAT_SWITCH, 2000000000, 0, 0, 7);
      writer.tid = 7;
      add_marker (&writer, 2000000010, "E|7\n");
      writer.buffer = 2;
      writer.tid = 0;
      dat_add_longs (&writer, DAT_SWITCH, 35, 0, 0, 8);
      writer.tid = 8;
      writer.flags = HARD_INTERRUPT;
      dat_add_longs (&writer, DAT_WAKING, 1000000000, 7, 0);

      document = load (&writer);
      contexts = describe_events (document, TRC_SCOPE_COMMON_CONTEXT);
      assert_made_string (trc_describe_rows (trc_document_get_model (document)), expected);
      assert_contains (contexts, "1000000000 sched_waking common_comm: “helper”, common_pid: 8, "
                                 "common_cpu: 1, common_flags: 8, common_preempt_count: 0, "
                                 "instance: “extra”\n");
    }
}

static void
test_addresses_get_names (void **state)
{
  for (gsize i = 0; i < 2; i++)
    {
      TrcDatWriter writer = variants[i];
      g_autoptr (GString) arguments = g_string_new_len ("ab\0\0", 4);
      g_autoptr (TrcDocument) document = NULL;
      g_autofree char *rows = NULL;

      dat_put (&writer, arguments, (guint64) -5, 4);
      dat_put (&writer, arguments, 0xbe, 4);
      g_string_append_len (arguments, "x\0", 2);
      dat_put (&writer, arguments, 65535, 2);
      dat_put (&writer, arguments, DAT_CODE + 0x104, writer.long_size);

      writer.tid = 7;
      add_marker (&writer, 0, "B|7|wait");
      dat_add_longs (&writer, DAT_CALL, 1, DAT_CODE);
      add_marker (&writer, 2, "E|7");
      dat_add_longs (&writer, DAT_RETURN, 2, DAT_CODE, 901, 905);
      dat_add_longs (&writer, DAT_FUNCTION, 6, DAT_CODE + 0x100, 0x42);
      dat_add_longs (&writer, DAT_STACK, 7, 0, DAT_CODE + 0x108, DAT_CODE + 8, G_MAXUINT64, 1);
      dat_add (&writer, DAT_BPRINT, 8, (const guint64[]){ DAT_CODE, DAT_FORMAT }, 2, arguments->str,
               arguments->len);

      document = load (&writer);
      rows = trc_describe_rows (trc_document_get_model (document));
      assert_contains (rows, "app 7: wait 0+2, vfs_read 1+4,");
      assert_contains (rows, "pipe_read 6+0");
      assert_made_string (describe_events (document, TRC_SCOPE_PAYLOAD),
                          "0 tracing_mark_write text: “B|7|wait”\n"
                          "2 tracing_mark_write text: “E|7”\n"
                          "6 function ip: “pipe_read”, parent_ip: 0x42\n"
                          "7 kernel_stack caller: [“pipe_read”, “vfs_read”]\n"
                          "8 bprint ip: “vfs_read”, text: “ab=-5 |0x00be x65535 pipe_read ?%”\n"
                          "1 funcgraph_entry func: “vfs_read”\n"
                          "5 funcgraph_exit func: “vfs_read”, calltime: 901, rettime: 905\n");
    }
}

static void
test_options_move_times_and_pages_tell_of_losses (void **state)
{
  for (gsize i = 1; i < G_N_ELEMENTS (variants); i += 3)
    {
      g_autofree char *long_text = g_strnfill (200, 'x');
      TrcDatWriter writer = variants[i];
      g_autoptr (TrcDocument) document = NULL;
      const TrcMessage *loss;

      writer.date = "0x10";
      writer.multiplier = 2;
      dat_add (&writer, DAT_NOTE, 100, NULL, 0, long_text, 200);

      /* An event that a filter discarded. */
      dat_put_head (&writer, 29, 2);
      dat_put (&writer, writer.pages[0], 8, 4);
      dat_put (&writer, writer.pages[0], 0, 4);
      writer.times[0] += 2;

      dat_add (&writer, DAT_NOTE, 200, NULL, 0, "b", 1);
      dat_lose (&writer, 31);
      dat_add (&writer, DAT_NOTE, 1000, NULL, 0, "c", 1);

      document = load (&writer);
      loss = (const TrcMessage *) get_store (document)->losses->data;
      assert_int_equal (get_store (document)->n_events, 3);
      assert_int_equal (get_store (document)->losses->len, 1);
      assert_int_equal (loss->count, 31);
      assert_int_equal (loss->time_ns, 16100);
      assert_int_equal (loss->duration_ns, 400);
    }
}

#define N_NOTES 80

/* Two CPUs have three pages each. */
static GString *
write_notes (TrcDatWriter writer)
{
  for (guint i = 0; i < N_NOTES; i++)
    {
      writer.buffer = i % 2;
      dat_add (&writer, DAT_NOTE, 100 + i, NULL, 0,
               i == 50 ? "this is the spot" : "0123456789abcdef", 16);
    }

  return trc_dat_writer_finish (&writer);
}

static void
assert_kept (const GString *bytes, gsize length, guint n_events, const char *problem)
{
  g_autoptr (TrcDocument) document = load_bytes (bytes, length, NULL);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_true (trc_problems_has_damage (trc_document_get_problems (document)));
  assert_contains (problems, problem);
  assert_int_equal (get_store (document)->n_events, n_events);
}

static gsize
find (const GString *bytes, const char *text)
{
  return (gsize) ((const char *) memmem (bytes->str, bytes->len, text, strlen (text)) - bytes->str);
}

/* A page holds 17 notes, and the spot is the 26th of CPU 0. */
static void
test_damage_costs_little (void **state)
{
  g_autoptr (GString) plain = write_notes (VERSION_6);
  g_autoptr (GString) sections = write_notes (VERSION_7);
  g_autoptr (GString) packed = write_notes (ZSTD);
  gsize spot = find (plain, "this is");

  assert_kept (plain, spot, 25, "The events of a CPU are cut off");
  assert_kept (sections, find (sections, "this is"), 25, "The list of CPUs is lost");
  assert_kept (sections, sections->len - 190, N_NOTES, "The list of CPUs is lost");
  assert_kept (packed, find (packed, "this is"), 17, "Compressed events are cut off or damaged");

  plain->str[spot - 8] = 99;
  assert_kept (plain, plain->len, N_NOTES - 1, "a kind that the file does not describe");
  plain->str[spot / DAT_PAGE_SIZE * DAT_PAGE_SIZE + 10] = 1;
  assert_kept (plain, plain->len, N_NOTES - 17, "A page of events is cut off or damaged");
  packed->str[find (packed, "this is") - (gsize) 8 * 28 - 12 - 16 - 9] = 0;
  assert_kept (packed, packed->len, N_NOTES - 17, "Compressed events are cut off or damaged");
}

static void
test_no_cut_goes_unnoticed (void **state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (variants); i += 3)
    {
      g_autoptr (GString) bytes = write_notes (variants[i]);

      for (gsize length = 10; length < bytes->len; length += bytes->len / 13)
        {
          g_autoptr (GError) error = NULL;
          g_autoptr (TrcDocument) document = load_bytes (bytes, length, &error);

          if (document == NULL)
            assert_contains (error->message, "cut off or damaged before its first event");
          else
            assert_true (trc_problems_has_damage (trc_document_get_problems (document)));
        }
    }
}

static void
assert_refused (const char *data, gsize size, const char *reason)
{
  g_autoptr (GError) error = NULL;

  trc_seed_save ("foreign", data, size);
  assert_null (trc_test_load (trc_test_save ("other", data, size), &error));
  assert_contains (error->message, reason);
}

#define BYTES(text) text, sizeof text - 1

static void
test_what_is_not_read_is_refused_by_name (void **state)
{
  static const char etl[0x50] = { [0x48] = 2, 0, 2, (char) 0xc0 };

  assert_refused (BYTES ("\x17\x08\x44tracing8\0\0\x08\0\x10\0\0"), "Only versions 6 and 7");
  assert_refused (BYTES ("\x17\x08\x44tracing7\0\0\x08\0\x10\0\0lz4\0\0\0\0\0\0\0\0\0\0"),
                  "neither zstd nor zlib");
  assert_refused (BYTES ("go 1.22 trace\0\0\0\x01"),
                  "Go, which Tracery does not read. Convert it with “go tool");
  assert_refused (BYTES ("go 1.5 trace\0\0\0\0\x01"), "of Go");
  assert_refused (etl, sizeof etl, "(ETL)");
  assert_refused (BYTES ("Nettrace\x14\0\0\0!FastSerialization.1"), "dotnet-trace convert");
  assert_refused (BYTES ("\xdc\xdfJSLB\x01\0"), "(JSLB)");
  assert_refused (BYTES ("FLR\0\0\x02\0\x01"), "jfrconv");
  assert_refused (BYTES ("*version\n3\nclock=dual\n"), "(ART)");
  assert_refused (BYTES ("SLOW\xf3\0 \0"), "(ART)");
  assert_refused (BYTES ("tr\xfdP\x01\x01"), "Tracy");
  assert_refused (BYTES ("\x10\0\x04\x46\x78\x54\x16\0"), "trace2json");
  assert_refused (BYTES ("# ninja log v5\n0\t12\t99\ta.o\t1234\n"), "ninjatracing");
  assert_refused (BYTES ("\x0a\x7f\x08\x01\x12\x09/host:CPU\x1a"), "XPlane");

  /* A set of file descriptors, and OpenTelemetry's spans. */
  assert_refused (BYTES ("\x0a\x0e\x0a\x07x.proto\x12\x03pkg"),
                  "protobuf message of an unknown kind");
  assert_refused (BYTES ("\x0a\x12\x0a\x07\x0a\x05\x0a\x03key\x12\x07\x0a\x05\x0a\x03lib"),
                  "protobuf message of an unknown kind");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_it_gives_what_its_text_does),
    cmocka_unit_test (test_addresses_get_names),
    cmocka_unit_test (test_options_move_times_and_pages_tell_of_losses),
    cmocka_unit_test (test_damage_costs_little),
    cmocka_unit_test (test_no_cut_goes_unnoticed),
    cmocka_unit_test (test_what_is_not_read_is_refused_by_name),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
