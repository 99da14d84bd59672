#include <errno.h>
#include <fcntl.h>
#include <sysprof-capture.h>

#include "capture/tracery-capture.h"
#include "support/trc-syscap.h"

typedef struct
{
  const char *path;
  int fd;
  TraceryCaptureWriter *writer;
} Capture;

static Capture
begin_capture (void)
{
  Capture self = { trc_test_save ("written.syscap", "", 0) };

  self.fd = open (self.path, O_RDWR);
  self.writer = tracery_capture_writer_new (self.fd, 1000, "2020-01-01T00:00:00Z");
  return self;
}

static GBytes *
end_capture (Capture *self)
{
  char *contents;
  gsize size;

  assert_int_equal (tracery_capture_writer_finish (self->writer, 9000), 0);
  tracery_capture_writer_unref (self->writer);
  close (self->fd);
  assert_true (g_file_get_contents (self->path, &contents, &size, NULL));
  return g_bytes_new_take (contents, size);
}

static void
test_sysprof_reads_what_is_written (void **state)
{
  Capture capture = begin_capture ();
  TraceryCaptureWriter *writer = capture.writer;
  const SysprofCaptureCounterDefine *define;
  const SysprofCaptureCounterSet *set;
  const SysprofCaptureSample *sample;
  const SysprofCaptureMark *mark;
  const SysprofCaptureLog *log;
  SysprofCaptureReader *reader;
  SysprofCaptureFrameType type;
  uint64_t stack[2] = { 0, 0x1234 };

  tracery_capture_writer_add_mark (writer, 2000, 1, 7, 50, "group", "name", "message");
  tracery_capture_writer_add_log (writer, 2001, -1, 7, 16, "domain", "text");
  tracery_capture_writer_add_metadata (writer, 2002, "id", "value");
  tracery_capture_writer_add_process (writer, 2003, 7, "app --fast");
  tracery_capture_writer_add_symbol (writer, 7, "function", &stack[0]);
  tracery_capture_writer_add_sample (writer, 2004, 0, 7, 8, stack, 2);
  tracery_capture_writer_define_counter (writer, 2005, 7, 0xffffff, true, "kind", "fps", "rate");
  tracery_capture_writer_set_real (writer, 2006, 7, 0xffffff, 59.5);
  g_bytes_unref (end_capture (&capture));

  reader = sysprof_capture_reader_new (capture.path);
  assert_int_equal (sysprof_capture_reader_get_start_time (reader), 1000);
  assert_int_equal (sysprof_capture_reader_get_end_time (reader), 9000);

  mark = sysprof_capture_reader_read_mark (reader);
  assert_made_string (g_strdup_printf ("%d+%d %d %d %s %s %s", (int) mark->frame.time,
                                       (int) mark->duration, mark->frame.cpu, mark->frame.pid,
                                       mark->group, mark->name, mark->message),
                      "2000+50 1 7 group name message");

  log = sysprof_capture_reader_read_log (reader);
  assert_made_string (g_strdup_printf ("%d %s %s", log->severity, log->domain, log->message),
                      "16 domain text");
  assert_string_equal (sysprof_capture_reader_read_metadata (reader)->metadata, "value");
  assert_string_equal (sysprof_capture_reader_read_process (reader)->cmdline, "app --fast");
  assert_string_equal ((const char *) sysprof_capture_reader_read_jitmap (reader)->data + 8,
                       "function");

  sample = sysprof_capture_reader_read_sample (reader);
  assert_true (sample->tid == 8 && sample->n_addrs == 2);
  assert_memory_equal (sample->addrs, stack, sizeof stack);

  define = sysprof_capture_reader_read_counter_define (reader);
  assert_true (define->n_counters == 1 && define->counters[0].id == 0xffffff);
  assert_int_equal (define->counters[0].type, SYSPROF_CAPTURE_COUNTER_DOUBLE);
  assert_string_equal (define->counters[0].name, "fps");

  set = sysprof_capture_reader_read_counter_set (reader);
  assert_true (set->values[0].ids[0] == 0xffffff && set->values[0].values[0].vdbl == 59.5);
  assert_false (sysprof_capture_reader_peek_type (reader, &type));
  sysprof_capture_reader_unref (reader);
}

static void
test_what_sysprof_writes_is_read (void **state)
{
  const char *path = trc_test_save ("sysprof.syscap", "", 0);
  SysprofCaptureWriter *writer = sysprof_capture_writer_new (path, 0);
  SysprofCaptureCounter counter = { "kind", "items", "", 3, SYSPROF_CAPTURE_COUNTER_INT64 };
  const char *category, *name, *description;
  TraceryCaptureReader *reader;
  uint64_t address;
  int64_t integer;
  bool is_real;
  double real;
  uint32_t id;
  int fd;

  /* Far more than the reader's buffer holds. */
  for (int i = 0; i < 9000; i++)
    sysprof_capture_writer_add_mark (writer, i, 1, 7, 50, "group", "name", "message");
  sysprof_capture_writer_add_log (writer, 1, -1, 7, 16, "domain", "text");
  sysprof_capture_writer_add_sample (writer, 2, 0, 7, 8, &(SysprofCaptureAddress){ 0x1234 }, 1);
  sysprof_capture_writer_request_counter (writer, 3);
  sysprof_capture_writer_define_counters (writer, 3, -1, 7, &counter, 1);
  sysprof_capture_writer_set_counters (writer, 4, -1, 7, &(unsigned){ 3 },
                                       &(SysprofCaptureCounterValue){ .v64 = -5 }, 1);
  sysprof_capture_writer_unref (writer);

  fd = open (path, O_RDONLY);
  reader = tracery_capture_reader_new (fd);
  for (int i = 0; i < 9000; i++)
    {
      assert_int_equal (tracery_capture_reader_next (reader), TRACERY_CAPTURE_MARK);
      assert_int_equal (tracery_capture_reader_get_time (reader), i);
      assert_int_equal (tracery_capture_reader_get_duration (reader), 50);
      assert_string_equal (tracery_capture_reader_get_group (reader), "group");
      assert_string_equal (tracery_capture_reader_get_name (reader), "name");
      assert_string_equal (tracery_capture_reader_get_text (reader), "message");
    }

  assert_int_equal (tracery_capture_reader_next (reader), TRACERY_CAPTURE_LOG);
  assert_int_equal (tracery_capture_reader_get_severity (reader), 16);
  assert_string_equal (tracery_capture_reader_get_name (reader), "");

  assert_int_equal (tracery_capture_reader_next (reader), TRACERY_CAPTURE_SAMPLE);
  assert_int_equal (tracery_capture_reader_get_tid (reader), 8);
  assert_true (tracery_capture_reader_get_address (reader, 0, &address) && address == 0x1234);
  assert_false (tracery_capture_reader_get_address (reader, 1, &address));

  assert_int_equal (tracery_capture_reader_next (reader), TRACERY_CAPTURE_COUNTER_DEFINE);
  assert_true (tracery_capture_reader_get_counter (reader, 0, &id, &is_real, &category, &name,
                                                   &description));
  assert_true (id == 3 && !is_real && g_str_equal (name, "items"));

  assert_int_equal (tracery_capture_reader_next (reader), TRACERY_CAPTURE_COUNTER_SET);
  assert_true (tracery_capture_reader_get_value (reader, 0, &id, &integer, &real) && integer == -5);
  assert_false (tracery_capture_reader_get_value (reader, 1, &id, &integer, &real));

  assert_int_equal (tracery_capture_reader_next (reader), 0);
  tracery_capture_reader_unref (reader);
  close (fd);
}

static void
test_wrong_counters_are_reported (void **state)
{
  Capture capture = begin_capture ();
  TraceryCaptureWriter *writer = capture.writer;
  g_autoptr (GBytes) bytes = NULL;

  for (uint32_t id = 1; id <= 200; id++)
    assert_int_equal (tracery_capture_writer_define_counter (writer, 0, 7, id, false, "", "", ""),
                      0);

  assert_int_equal (tracery_capture_writer_define_counter (writer, 0, 7, 1, false, "", "", ""),
                    EEXIST);
  assert_int_equal (tracery_capture_writer_define_counter (writer, 0, 7, 0, false, "", "", ""),
                    EINVAL);
  assert_int_equal (
      tracery_capture_writer_define_counter (writer, 0, 7, 1 << 24, false, "", "", ""), EINVAL);
  assert_int_equal (tracery_capture_writer_set_integer (writer, 0, 7, 201, 5), ENOENT);
  assert_int_equal (tracery_capture_writer_set_integer (writer, 0, 8, 1, 5), ENOENT);
  assert_int_equal (tracery_capture_writer_set_real (writer, 0, 7, 1, 5), EINVAL);
  assert_int_equal (tracery_capture_writer_set_integer (writer, 0, 7, 1, 5), 0);

  bytes = end_capture (&capture);
  assert_int_equal (g_bytes_get_size (bytes), 256 + 200 * 160 + 128);
}

static void
test_text_is_cut_between_characters_and_padding_is_zero (void **state)
{
  Capture capture = begin_capture ();
  g_autofree char *huge = g_strnfill (70000, 'x');
  g_autoptr (GBytes) bytes = NULL;
  const char *frame;
  int n_set = 0;

  /* The frames after the flush lie where this one's text was. */
  tracery_capture_writer_add_mark (capture.writer, 0, 0, 0, 0, huge, huge, huge);
  tracery_capture_writer_flush (capture.writer);
  tracery_capture_writer_define_counter (capture.writer, 0, 0, 1, false, NULL, NULL, NULL);
  for (int i = 0; i < 3; i++)
    tracery_capture_writer_set_integer (capture.writer, 0, 0, 1, 0);
  tracery_capture_writer_add_mark (capture.writer, 0, 0, 0, 0, "12345678901234567890🐢", NULL, "a");

  bytes = end_capture (&capture);
  frame = (const char *) g_bytes_get_data (bytes, NULL) + 256;
  assert_int_equal (strlen (frame + 56), 39);
  assert_int_equal (strlen (frame + 96), 65431);

  frame += 65528 + 160 + 2 * 128;
  assert_string_equal (frame + 128 + 32, "12345678901234567890");
  for (int i = 0; i < 128 + 104; i++)
    n_set += frame[i] != 0;

  /* The value's length, cpu, type, count and id; the mark's length, type, group and message. */
  assert_int_equal (n_set, 6 + 2 + 20 + 1);
}

static void
test_a_full_disk_is_sticky (void **state)
{
  int fd = open ("/dev/full", O_WRONLY);
  TraceryCaptureWriter *writer = tracery_capture_writer_new (fd, 0, NULL);

  assert_int_equal (tracery_capture_writer_flush (writer), ENOSPC);
  for (int i = 0; i < 9000; i++)
    assert_int_equal (tracery_capture_writer_add_mark (writer, 0, 0, 0, 0, "", "", ""), ENOSPC);
  assert_int_equal (tracery_capture_writer_finish (writer, 1), ENOSPC);

  tracery_capture_writer_unref (writer);
  close (fd);
}

/* Has a frame of every type that holds numbers, with junk in all that is unused. */
static const char *
save_mixture (gboolean big_endian)
{
  static const struct
  {
    guint type, length;
    struct
    {
      guint at, size, value;
    } numbers[6];
    guint text_at;
  } frames[] = {
    { 2, 40, { { 24, 2, 1 }, { 28, 4, 8 }, { 32, 8, 0x1234 } } },
    { 3, 64, { { 24, 8, 1 }, { 32, 8, 2 }, { 40, 8, 3 }, { 48, 8, 4 } }, 56 },
    { 5, 32, { { 24, 4, 9 } } },
    { 7, 48, { { 24, 4, 1 }, { 28, 8, 0x1234 } }, 36 },
    { 13, 288, { { 24, 1, 0xff }, { 26, 2, 1 }, { 284, 1, 'x' } }, 28 },
    { 14, 56, { { 24, 8, 1 }, { 32, 8, 2 }, { 40, 4, 3 }, { 44, 2, 1 }, { 48, 8, 4 } } },
    { 15, 40, { { 24, 1, 1 }, { 28, 2, 2 }, { 30, 2, 0 }, { 35, 1, 0 } }, 32 },
    { 16, 40, { { 24, 2, 1 }, { 26, 1, 0xff }, { 28, 4, 8 }, { 32, 8, 0x1234 } } },
    { 17, 32, { { 24, 2, 0xffff }, { 26, 2, 1 }, { 28, 1, 'x' } } },
  };
  g_auto (TrcSyscap) capture = trc_syscap_new (1000, big_endian);

  trc_syscap_add_mark (&capture, 2000, 50, "name", "message");
  trc_syscap_add_log (&capture, 2001, 16, "text");
  trc_syscap_add_process (&capture, 2002, "app");
  trc_syscap_define_counter (&capture, 2003, 0x10203, "items", FALSE);
  trc_syscap_set_counter (&capture, 2004, 0x10203, 5);

  for (gsize i = 0; i < G_N_ELEMENTS (frames); i++)
    {
      trc_syscap_add_frame (&capture, frames[i].type, 3000, frames[i].length);
      for (gsize k = 0; frames[i].numbers[k].size != 0; k++)
        trc_syscap_put (&capture, frames[i].numbers[k].at, frames[i].numbers[k].size,
                        frames[i].numbers[k].value);
      if (frames[i].text_at != 0)
        trc_syscap_put_text (&capture, frames[i].text_at, "ab");
    }

  return trc_syscap_save (&capture, "mixture.syscap");
}

static GBytes *
copy_file (const char *path)
{
  int fd = open (path, O_RDONLY);
  TraceryCaptureReader *reader = tracery_capture_reader_new (fd);
  Capture capture = begin_capture ();

  assert_int_equal (tracery_capture_writer_copy (capture.writer, reader), EINVAL);
  while (tracery_capture_reader_next (reader) > 0)
    assert_int_equal (tracery_capture_writer_copy (capture.writer, reader), 0);
  assert_int_equal (tracery_capture_writer_set_real (capture.writer, 0, 7, 0x10203, 1), EINVAL);

  tracery_capture_reader_unref (reader);
  close (fd);
  return end_capture (&capture);
}

static char *
list_events (const char *path)
{
  g_auto (TrcOutcome) outcome = trc_test_run ("TRACERY_CLI", "events", "--json", path, NULL);

  assert_contains (outcome.out, "dbus");
  return g_steal_pointer (&outcome.out);
}

static void
test_both_byte_orders_give_the_same_copy (void **state)
{
  g_autoptr (GBytes) little = copy_file (save_mixture (FALSE));
  g_autoptr (GBytes) big = copy_file (save_mixture (TRUE));
  g_autofree char *events = list_events (save_mixture (TRUE));

  assert_true (g_bytes_equal (little, big));
  assert_made_string (
      list_events (trc_test_save ("copy", g_bytes_get_data (big, NULL), g_bytes_get_size (big))),
      events);
}

static void
test_the_reader_goes_on_when_a_file_grows_and_stops_at_damage (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (1000, FALSE);
  guint8 zeros[300] = { 0 };
  TraceryCaptureReader *reader;
  int fd, appender;
  const char *path;

  trc_syscap_add_mark (&capture, 2000, 50, "name", "");
  path = trc_test_save ("growing", capture.bytes->data, capture.bytes->len - 10);
  fd = open (path, O_RDONLY);
  appender = open (path, O_WRONLY | O_APPEND);
  reader = tracery_capture_reader_new (fd);
  assert_true (tracery_capture_reader_next (reader) == -1 && errno == ENODATA);

  assert_int_equal (write (appender, capture.bytes->data + capture.bytes->len - 10, 10), 10);
  assert_int_equal (tracery_capture_reader_next (reader), TRACERY_CAPTURE_MARK);

  assert_int_equal (write (appender, zeros, sizeof zeros), sizeof zeros);
  assert_true (tracery_capture_reader_next (reader) == -1 && errno == EBADMSG);
  assert_true (tracery_capture_reader_new (fd) == NULL && errno == EBADMSG);

  tracery_capture_reader_unref (reader);
  close (appender);
  close (fd);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_sysprof_reads_what_is_written),
    cmocka_unit_test (test_what_sysprof_writes_is_read),
    cmocka_unit_test (test_wrong_counters_are_reported),
    cmocka_unit_test (test_text_is_cut_between_characters_and_padding_is_zero),
    cmocka_unit_test (test_a_full_disk_is_sticky),
    cmocka_unit_test (test_both_byte_orders_give_the_same_copy),
    cmocka_unit_test (test_the_reader_goes_on_when_a_file_grows_and_stops_at_damage),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
