/* Each limit of docs/perfetto.md: the trace loads under caps on memory and time, the limit is
 * named, and what follows is kept. */

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "support/trc-protobuf.h"
#include "trc-perfetto-writer.h"

#define LAST_EVENT "packet { seq 9 time 9 event { type 3 name 'last' } }"
#define BEGIN_EVENT "packet { seq 1 time 1 event { type 3 "
#define BEGIN_SCHEMA "packet { extensions { 1 { 1 { "

typedef struct
{
  const char *text;
  guint count;
} Part;

static void
add_packets (GString *trace, const char *text)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (text);

  g_string_append_len (trace, (char *) bytes->data, bytes->len);
}

static char *
describe_what_is_left_out (const char *path)
{
  g_autoptr (TrcDocument) document = trc_test_load (path, NULL);
  g_auto (TrcEvent) event = { 0 };

  trc_store_read_event (trc_document_get_model (document)->marks.store, 0, &event);
  return g_strdup (trc_field_get_string (trc_event_find_field (&event, "left_out"), ""));
}

/* The message is a warning or, if it is about the fields of the first event, among those. */
static void
assert_file_names_limit (const char *path, const char *message)
{
  g_auto (TrcOutcome) outcome = trc_test_run_capped ("marks", path, NULL);

  assert_contains (outcome.out, "last");
  if (strstr (outcome.err, message) == NULL)
    {
      g_autofree char *left_out = describe_what_is_left_out (path);

      assert_contains (left_out, message);
    }
}

static void
assert_trace_names_limit (GString *trace, const char *message)
{
  add_packets (trace, LAST_EVENT);
  assert_file_names_limit (trc_test_save ("t", trace->str, trace->len), message);
}

static void
assert_parts_name_limit (const char *message, const Part *parts)
{
  g_autoptr (GString) text = g_string_new (THREAD_TRACK), trace = g_string_new (NULL);

  for (; parts->text != NULL; parts++)
    for (guint i = 0; i < MAX (parts->count, 1); i++)
      g_string_append (text, parts->text);

  add_packets (trace, text->str);
  assert_trace_names_limit (trace, message);
}

#define assert_names_limit(message, ...) \
  assert_parts_name_limit (message, (const Part[]){ __VA_ARGS__, { NULL } })

static void
test_fields_of_a_packet (void **state)
{
  assert_names_limit ("more fields than the limit of 256", { "packet { " }, { "3 0 ", 257 },
                      { "}" });
}

static void
test_size_of_a_packet (void **state)
{
  const gsize size = (gsize) 257 << 20, head_size = 6;
  g_autoptr (GString) head = g_string_new (NULL), tail = g_string_new (NULL);
  const char *path;
  int fd;

  add_packets (head, THREAD_TRACK);
  g_string_append_c (head, 1 << 3 | 2);
  trc_protobuf_add_varint (head, size + head_size);
  g_string_append_c (head, 15 << 3 | 2);
  trc_protobuf_add_varint (head, size);
  add_packets (tail, LAST_EVENT);

  /* The field is a hole in the file. */
  path = trc_test_save ("t", head->str, head->len);
  fd = open (path, O_WRONLY);
  assert_int_equal (pwrite (fd, tail->str, tail->len, (off_t) (head->len + size)), tail->len);
  assert_int_equal (close (fd), 0);

  assert_file_names_limit (path, "larger than the limit of 256 MiB");
}

static void
test_inflation (void **state)
{
  g_autofree char *zeros = g_malloc0 (1 << 20);
  g_autoptr (GString) inner = g_string_new (NULL), frames = g_string_new (NULL);
  g_autoptr (GString) trace = g_string_new (NULL);
  gsize packet = trc_protobuf_begin (inner, 1), size;
  char frame[1024];

  trc_protobuf_add_bytes (inner, 15, zeros, 1 << 20);
  trc_protobuf_end (inner, packet);
  size = ZSTD_compress (frame, sizeof frame, inner->str, inner->len, 1);
  assert_false (ZSTD_isError (size));

  /* Four gigabytes, in four packets. */
  for (guint i = 0; i < 1024; i++)
    g_string_append_len (frames, frame, (gssize) size);
  for (guint i = 0; i < 4; i++)
    {
      packet = trc_protobuf_begin (trace, 1);
      trc_protobuf_add_bytes (trace, 133, frames->str, frames->len);
      trc_protobuf_end (trace, packet);
    }

  assert_trace_names_limit (trace, "100 times the file’s size");
  assert_names_limit ("Compressed packets inside others",
                      { "packet { deflated { packet { zstd { packet { time 1 } } } } }" });
}

static void
test_length_of_texts (void **state)
{
  assert_names_limit ("longer than the limit of 4,096 bytes", { BEGIN_EVENT "name '" },
                      { "n", 4097 }, { "' } }" });
  assert_names_limit ("longer than the limit of 4,096 bytes",
                      { "packet { ftrace { compact { comm '" }, { "c", 4097 }, { "' } } }" });
  assert_names_limit ("longer than the limit of 64 KiB",
                      { "packet { interned { strings { iid 1 text '" }, { "s", 65537 },
                      { "' } } }" });
}

static void
test_name_of_a_track (void **state)
{
  static const char message[] = "limit of 32 levels or 1,024 bytes";

  assert_names_limit (message, { "packet { track { uuid 6 parent 6 } }" });
  assert_names_limit (message, { "packet { track { uuid 6 track_name '" }, { "t", 1025 },
                      { "' } }" });
}

static void
test_descriptions_of_typed_arguments (void **state)
{
  static const char message[] = "limit of 4,096 members or 16 levels";

  assert_names_limit (message, { BEGIN_SCHEMA "4 { " }, { "2 { } ", 4097 }, { "}", 5 });
  assert_names_limit (message, { BEGIN_SCHEMA "4 { " }, { "3 { ", 16 }, { "}", 16 + 5 });
}

static void
test_nesting_of_fields (void **state)
{
  assert_names_limit ("deeper than the limit of 64", { BEGIN_EVENT "annotation { key 'k' " },
                      { "element { ", 65 }, { "}", 65 + 3 });
}

static void
test_arguments_of_an_event (void **state)
{
  assert_names_limit ("more arguments than the limit of 4,096", { BEGIN_EVENT },
                      { "annotation { } ", 4097 }, { "} }" });
}

static void
test_values_of_an_event (void **state)
{
  assert_names_limit ("more values than the limit of 1,048,576",
                      { "packet { ftrace { kernel_event { at 1 329 { 2 '" }, { "\1", 1 << 20 },
                      { "' } } } }" });
}

static void
test_text_of_an_event (void **state)
{
  assert_names_limit ("more text than the limit of 64 MiB",
                      { "packet { seq 1 interned { strings { iid 1 text '" }, { "s", 65536 },
                      { "' } } }" BEGIN_EVENT "annotation { " },
                      { "element { string_iid 1 } ", 30000 }, { "} } }" });
}

static void
add_empty_fields (GString *trace, guint number, guint count)
{
  for (guint i = 0; i < count; i++)
    trc_protobuf_add_bytes (trace, number, "", 0);
}

/* Searching either once for each of its fields, or for each event, would pass the cap on time. */
static void
test_long_descriptors_and_defaults_take_linear_time (void **state)
{
  g_autoptr (GString) trace = g_string_new (NULL), sample = g_string_new (NULL);
  gsize packet = trc_protobuf_begin (trace, 1), outer = trc_protobuf_begin (trace, 60), inner;
  g_auto (TrcOutcome) outcome = { 0 };

  add_empty_fields (trace, 3, 300000);
  trc_protobuf_end (trace, outer);

  outer = trc_protobuf_begin (trace, 59);
  inner = trc_protobuf_begin (trace, 11);
  add_empty_fields (trace, 1, 1000000);
  trc_protobuf_end (trace, inner);
  trc_protobuf_end (trace, outer);
  trc_protobuf_end (trace, packet);

  add_packets (sample, "packet { time 1 event { type 4 value 1 extra 1 } }");
  for (guint i = 0; i < 20000; i++)
    g_string_append_len (trace, sample->str, (gssize) sample->len);

  outcome =
      trc_test_run_capped ("info", "--json", trc_test_save ("t", trace->str, trace->len), NULL);
  assert_int_equal (outcome.status, 0);
  assert_contains (outcome.out, "20000");
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_fields_of_a_packet),
    cmocka_unit_test (test_size_of_a_packet),
    cmocka_unit_test (test_inflation),
    cmocka_unit_test (test_length_of_texts),
    cmocka_unit_test (test_name_of_a_track),
    cmocka_unit_test (test_descriptions_of_typed_arguments),
    cmocka_unit_test (test_nesting_of_fields),
    cmocka_unit_test (test_arguments_of_an_event),
    cmocka_unit_test (test_values_of_an_event),
    cmocka_unit_test (test_text_of_an_event),
    cmocka_unit_test (test_long_descriptors_and_defaults_take_linear_time),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
