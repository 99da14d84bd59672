#include <sysprof-capture.h>

#include "analysis/trc-listing.h"
#include "ir/trc-field-text.h"
#include "support/trc-syscap.h"

static char *
describe_events (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GArray) events = trc_list_events (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  g_auto (TrcEvent) event = { 0 };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < events->len; i++)
    {
      g_autofree char *fields =
          trc_summarise_event (model, g_array_index (events, TrcEventId, i), 400, &event);

      g_string_append_printf (text, "%s(%s)\n", event.signature->event_class->name, fields);
    }

  return g_string_free (text, FALSE);
}

static void
append_sample (const TrcRow *row, const TrcCounterSample *sample, gpointer text)
{
  g_string_append_printf (text, "%s=%g ", row->counter->name,
                          trc_counter_sample_get_value (sample));
}

static char *
describe_samples (TrcDocument *document)
{
  GString *text = g_string_new (NULL);

  trc_foreach_sample (trc_document_get_model (document), TRC_SELECT_ALL, append_sample, text);
  return g_strchomp (g_string_free (text, FALSE));
}

static void
add_stack_frames (TrcSyscap *capture, guint flag)
{
  for (guint type = 2; type <= 16; type += 14)
    {
      trc_syscap_add_frame (capture, type, 1, 48);
      trc_syscap_put (capture, 24, 2, 2);
      trc_syscap_put (capture, 26, 1, flag);
      trc_syscap_put (capture, 28, 4, 9);
      trc_syscap_put (capture, 32, 8, 0xabc);
      trc_syscap_put (capture, 40, 8, 0xdef);
    }

  trc_syscap_add_frame (capture, 14, 1, 56);
  trc_syscap_put (capture, 24, 8, 0x1000);
  trc_syscap_put (capture, 32, 8, 64);
  trc_syscap_put (capture, 40, 4, 9);
  trc_syscap_put (capture, 44, 2, 1);
  trc_syscap_put (capture, 48, 8, 0xabc);
}

static void
add_address_frames (TrcSyscap *capture)
{
  trc_syscap_add_frame (capture, 3, 1, 72);
  for (gsize i = 0; i < 4; i++)
    trc_syscap_put (capture, 24 + 8 * i, 8, 16 * (i + 1));
  trc_syscap_put_text (capture, 56, "/lib");
  trc_syscap_put_text (capture, 61, "@beef");

  trc_syscap_add_frame (capture, 7, 1, 50);
  trc_syscap_put (capture, 24, 4, 2);
  trc_syscap_put (capture, 28, 8, 0xe1);
  trc_syscap_put_text (capture, 36, "fn");
  trc_syscap_put (capture, 39, 8, 0xe2);
  trc_syscap_put_text (capture, 47, "g");
}

static void
add_file_frames (TrcSyscap *capture, guint flag)
{
  trc_syscap_add_frame (capture, 13, 1, 286);
  trc_syscap_put (capture, 24, 1, flag);
  trc_syscap_put (capture, 26, 2, 1);
  trc_syscap_put_text (capture, 28, "/f");
  trc_syscap_put_text (capture, 284, "A");

  trc_syscap_add_frame (capture, 15, 1, 40);
  trc_syscap_put (capture, 24, 1, 2);
  trc_syscap_put (capture, 28, 2, 2);
  trc_syscap_put (capture, 30, 2, 2);
  trc_syscap_put_text (capture, 32, "/a");
  trc_syscap_put_text (capture, 35, "/b");
}

static void
add_dbus_frame (TrcSyscap *capture)
{
  g_autoptr (GDBusMessage) message = g_dbus_message_new_signal ("/p", "a.b", "Ping");
  g_autofree guchar *blob = NULL;
  gsize size;

  g_dbus_message_set_serial (message, 4);
  blob = g_dbus_message_to_blob (message, &size, G_DBUS_CAPABILITY_FLAGS_NONE, NULL);

  trc_syscap_add_frame (capture, 17, 2, 28 + size);
  trc_syscap_put (capture, 24, 2, capture->big_endian ? 0x4001 : 0x0005);
  trc_syscap_put (capture, 26, 2, size);
  memcpy (capture->bytes->data + capture->frame + 28, blob, size);
}

static void
test_every_frame_type_is_read_in_both_byte_orders (void **state)
{
  for (int big_endian = 0; big_endian <= 1; big_endian++)
    {
      g_auto (TrcSyscap) capture = trc_syscap_new (0, big_endian);
      g_autoptr (TrcDocument) document = NULL;
      g_autofree char *events = NULL;

      trc_syscap_add_frame (&capture, 1, 1, 24);
      trc_syscap_add_frame (&capture, 1, 1, 32);
      trc_syscap_put (&capture, 20, 4, 0x53504958);
      trc_syscap_put (&capture, 24, 8, 4096);
      add_stack_frames (&capture, big_endian ? 0x80 : 1);
      add_address_frames (&capture);
      trc_syscap_add_process (&capture, 1, "/bin/app --x");
      trc_syscap_add_frame (&capture, 5, 1, 28);
      trc_syscap_put (&capture, 24, 4, 8);
      trc_syscap_add_frame (&capture, 6, 1, 24);
      trc_syscap_define_counter (&capture, 1, 0x10203, "n", FALSE);
      trc_syscap_set_counter (&capture, 1, 0x10203, (guint64) -3);
      trc_syscap_add_mark (&capture, 1, 5, "draw", "hi");
      trc_syscap_add_frame (&capture, 11, 1, 66);
      trc_syscap_put_text (&capture, 24, "key");
      trc_syscap_put_text (&capture, 64, "v");
      trc_syscap_add_log (&capture, 1, 16, "uh");
      add_file_frames (&capture, big_endian ? 0x80 : 1);
      trc_syscap_add_frame (&capture, 99, 1, 32);
      add_dbus_frame (&capture);

      document = trc_syscap_load (&capture);
      events = describe_events (document);
      assert_made_string (trc_test_describe_problems (document), "");
      assert_contains (
          events,
          "timestamp(previous_index: null)\n"
          "timestamp(previous_index: 4096)\n"
          "sample(tid: 9, stack: [0xabc, 0xdef])\n"
          "trace(entering: true, tid: 9, stack: [0xabc, 0xdef])\n"
          "allocation(address: 0x1000, size: 64, tid: 9, stack: [0xabc])\n"
          "map(path: “/lib”, start: 0x10, end: 0x20, offset: 0x30, inode: 64, build_id: “beef”)\n"
          "jitmap(symbols: [{address: 0xe1, name: “fn”}, {address: 0xe2, name: “g”}])\n"
          "process(command_line: “/bin/app --x”)\n"
          "fork(child_pid: 8)\n"
          "exit()\n"
          "counter_define(counters: [{name: “n”, value: 0, category: “Stats”, unit: “”, "
          "description: “About it”, id: 66051, pid: 7}])\n"
          "counter_set(samples: [{name: “n”, value: -3, category: “Stats”, unit: “”, "
          "description: “About it”, id: 66051, pid: 7}])\n"
          "mark(name: “draw”, group: “app”, duration: 5, message: “hi”)\n"
          "metadata(id: “key”, text: “v”)\n"
          "log(severity: warning (16), domain: “Domain”, message: “uh”)\n"
          "file_chunk(path: “/f”, is_last: true, data: 41)\n"
          "overlay(layer: 2, source: “/a”, destination: “/b”)\n"
          "unknown(data: a5 a5 a5 a5 a5 a5 a5 a5)\n"
          "dbus_message(bus: system (1), too_large: true, body: “”, header: {member: “Ping”, "
          "interface: “a.b”, path: “/p”");
    }
}

static void
test_what_sysprofs_own_writer_wrote_is_read (void **state)
{
  const char *path = trc_test_save ("real.syscap", "", 0);
  SysprofCaptureCounter counter = { "GTK", "fps", "", 1, SYSPROF_CAPTURE_COUNTER_DOUBLE };
  g_autoptr (TrcDocument) document = NULL;
  SysprofCaptureWriter *writer;

  sysprof_clock_init ();
  writer = sysprof_capture_writer_new (path, 0);
  sysprof_capture_writer_add_mark (writer, 20, 0, 5, 10, "GTK", "layout", "");
  sysprof_capture_writer_add_mark (writer, 10, 0, 5, 40, "GTK", "frame", "");
  sysprof_capture_writer_request_counter (writer, 1);
  sysprof_capture_writer_define_counters (writer, 10, 0, 5, &counter, 1);
  sysprof_capture_writer_set_counters (writer, 30, 0, 5, (unsigned[]){ 1 },
                                       &(SysprofCaptureCounterValue){ .vdbl = 59.5 }, 1);
  sysprof_capture_writer_unref (writer);

  document = trc_test_load (path, NULL);
  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "frame 10+40 @0; layout 20+10 @1");
  assert_made_string (describe_samples (document), "fps=59.5");

  /* The header has the real clock, so everything seems to come before the capture began. */
  assert_true (trc_range_equal (trc_document_get_model (document)->time, (TrcRange){ 10, 50 }));
}

static void
test_processes_do_not_share_a_row (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;
  const TrcModel *model;

  trc_syscap_add_mark (&capture, 1, 9, "a", "");
  capture.pid = 8;
  trc_syscap_add_mark (&capture, 2, 3, "b", "");
  trc_syscap_add_mark (&capture, 6, 3, "c", "");
  trc_syscap_add_log (&capture, 7, 16, "not a mark");
  trc_syscap_add_process (&capture, 0, "/usr/bin/gnome-shell --wayland");

  document = trc_syscap_load (&capture);
  model = trc_document_get_model (document);
  assert_made_string (trc_test_describe_marks (model), "a 1+9 @0; b 2+3 @0; c 6+3 @0");
  assert_made_string (trc_process_dup_name (model->processes->pdata[0]), "gnome-shell");
  assert_made_string (trc_process_dup_name (model->processes->pdata[1]), "Process 7");
  assert_string_equal (trc_row_get_name (model->rows->pdata[1]), "Logs");
}

static void
test_counter_ids_belong_to_their_process (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_set_counter (&capture, 1, 1, 60);
  capture.pid = -1;
  trc_syscap_define_counter (&capture, 2, 1, "cpu", FALSE);
  trc_syscap_define_counter (&capture, 2, 2, "never set", FALSE);
  trc_syscap_set_counter (&capture, 3, 1, 25);
  capture.pid = 7;
  trc_syscap_define_counter (&capture, 4, 1, "fps", FALSE);
  capture.pid = 9;
  trc_syscap_set_counter (&capture, 5, 1, 30);

  document = trc_syscap_load (&capture);
  assert_made_string (describe_samples (document), "fps=60 cpu=25 cpu=30");
  assert_int_equal (trc_document_get_model (document)->rows->len, 2);
}

static void
test_stale_counter_slots_are_left_out (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_define_counter (&capture, 1, 1, "fps", FALSE);
  trc_syscap_set_counter (&capture, 2, 1, 60);
  trc_syscap_put (&capture, 36, 4, 77);
  trc_syscap_put (&capture, 40, 4, 1);
  trc_syscap_set_counter (&capture, 3, 0, 61);
  trc_syscap_put (&capture, 36, 4, 1);

  document = trc_syscap_load (&capture);
  assert_made_string (describe_samples (document), "fps=60");
  assert_made_string (trc_test_describe_problems (document), "");
}

static void
test_a_name_may_be_cut_inside_a_character (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_add_mark (&capture, 1, 0, "12345678901234567890123456789012345678ä", "");
  document = trc_syscap_load (&capture);
  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)),
                      "12345678901234567890123456789012345678\xef\xbf\xbd 1+0 @0");
}

static void
test_a_mark_from_before_the_capture_does_not_set_its_start (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (1000 * TRC_NS_PER_S, FALSE);
  g_autoptr (TrcDocument) document = NULL;

  trc_syscap_add_mark (&capture, 1000 * MS, 999 * TRC_NS_PER_S + 30, "mapped window", "");
  trc_syscap_add_mark (&capture, 1000 * TRC_NS_PER_S + 10, 40, "frame", "");
  document = trc_syscap_load (&capture);

  assert_int_equal (trc_document_get_model (document)->n_marks, 2);
  assert_true (trc_range_equal (trc_document_get_model (document)->time,
                                (TrcRange){ 1000 * TRC_NS_PER_S + 10, 1000 * TRC_NS_PER_S + 50 }));
}

static GDBusMessage *
new_call (const char *sender, const char *member)
{
  GDBusMessage *call = g_dbus_message_new_method_call (NULL, "/p", "a.b", member);

  g_dbus_message_set_sender (call, sender);
  g_dbus_message_set_serial (call, 2);
  g_dbus_message_set_body (call, g_variant_new_parsed ("('x', {'k': <[1, 2]>})"));
  return call;
}

static void
test_dbus_calls_last_until_their_answers (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GDBusMessage) first = new_call (":1.1", "First");
  g_autoptr (GDBusMessage) second = new_call (":1.2", "Second");
  GDBusMessage *unawaited = new_call (":1.3", "Unawaited");
  g_autoptr (GString) spans = g_string_new (NULL);
  g_autoptr (TrcDocument) document = NULL;
  g_autofree char *events = NULL, *problems = NULL;
  const TrcModel *model;
  guint damaged;

  g_dbus_message_set_flags (unawaited, G_DBUS_MESSAGE_FLAGS_NO_REPLY_EXPECTED);
  trc_syscap_add_message (&capture, 1, G_BUS_TYPE_SESSION, g_object_ref (first));
  trc_syscap_add_message (&capture, 2, G_BUS_TYPE_SESSION, g_object_ref (second));
  trc_syscap_add_message (&capture, 3, G_BUS_TYPE_SYSTEM, new_call (":1.1", "Unanswered"));
  trc_syscap_add_message (&capture, 4, G_BUS_TYPE_SESSION, unawaited);
  trc_syscap_add_message (&capture, 5, G_BUS_TYPE_SESSION, g_dbus_message_new_method_reply (first));
  trc_syscap_add_message (&capture, 9, G_BUS_TYPE_SESSION,
                          g_dbus_message_new_method_error_literal (second, "a.b.Denied", "no"));
  damaged = trc_syscap_add_message (&capture, 10, G_BUS_TYPE_SESSION, new_call (":1.4", "Damaged"));
  capture.bytes->data[damaged] = '?';

  document = trc_syscap_load (&capture);
  model = trc_document_get_model (document);
  for (guint i = 0; i < model->marks.derived->len; i++)
    {
      TrcMark mark = trc_model_locate_mark (model, TRC_MARK_DERIVED | i);

      assert_string_equal (trc_row_get_name (mark.row), "D-Bus calls");
      g_string_append_printf (spans, "%s %d, ", mark.signature->name->text,
                              mark.is_open ? -1 : (int) trc_range_get_length (mark.time));
    }

  events = describe_events (document);
  problems = trc_test_describe_problems (document);
  assert_string_equal (spans->str, "a.b.First 4, a.b.Second 7, a.b.Unanswered -1, ");
  assert_int_equal (model->n_marks, 0);
  assert_contains (events, "bus: session (2)");
  assert_contains (events, "body: “('x', {'k': <[1, 2]>})”");
  assert_contains (events, "error: “a.b.Denied”");
  assert_contains (problems, "A D-Bus message cannot be read");
}

static void
test_dbus_calls_have_statistics (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autoptr (GDBusMessage) outer = new_call (":1.1", "Get");
  g_autoptr (GDBusMessage) inner = new_call (":1.2", "Get");
  g_auto (TrcOutcome) all = { 0 }, some = { 0 }, marks = { 0 };
  const char *path;

  trc_syscap_add_message (&capture, 10, G_BUS_TYPE_SESSION, g_object_ref (outer));
  trc_syscap_add_message (&capture, 20, G_BUS_TYPE_SESSION, g_object_ref (inner));
  trc_syscap_add_message (&capture, 25, G_BUS_TYPE_SESSION,
                          g_dbus_message_new_method_reply (inner));
  trc_syscap_add_message (&capture, 50, G_BUS_TYPE_SESSION,
                          g_dbus_message_new_method_reply (outer));
  trc_syscap_add_message (&capture, 60, G_BUS_TYPE_SESSION, new_call (":1.3", "Unanswered"));
  path = trc_test_save ("calls.syscap", capture.bytes->data, capture.bytes->len);

  all = trc_test_run ("TRACERY_CLI", "stats", "--requests", "--csv", path, NULL);
  some = trc_test_run ("TRACERY_CLI", "stats", "--requests", "--csv", "--by", "header.sender",
                       "--filter", "header.sender=\":1.2\"", path, NULL);
  marks = trc_test_run ("TRACERY_CLI", "stats", path, NULL);

  assert_contains (all.out, "\na.b.Get,2,45,45,5,5,40,40,40\r\na.b.Unanswered,1,0,0,,,,,\r\n");
  assert_true (g_str_has_suffix (some.out, "max\r\n:1.2,1,5,5,5,5,5,5,5\r\n"));
  assert_null (strstr (marks.out, "Get"));
  assert_contains (marks.err, "--requests");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_every_frame_type_is_read_in_both_byte_orders),
    cmocka_unit_test (test_what_sysprofs_own_writer_wrote_is_read),
    cmocka_unit_test (test_dbus_calls_last_until_their_answers),
    cmocka_unit_test (test_dbus_calls_have_statistics),
    cmocka_unit_test (test_processes_do_not_share_a_row),
    cmocka_unit_test (test_counter_ids_belong_to_their_process),
    cmocka_unit_test (test_stale_counter_slots_are_left_out),
    cmocka_unit_test (test_a_name_may_be_cut_inside_a_character),
    cmocka_unit_test (test_a_mark_from_before_the_capture_does_not_set_its_start),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
