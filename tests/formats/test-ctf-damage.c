/* Generated CTF traces, cut at every byte and changed at random. */

#include "trc-ctf-fixture.h"

#define HEADER_SIZE 8
#define N_PACKETS 3

#define EVENTS                                                       \
  "event { name = e; fields := struct { u8 n; u8 list[n]; string s;" \
  "  enum : u8 { small, large } size; variant <size> { u8 small; u32 large; } v; }; };"
#define EVENT_HEADER "event.header := struct { u16 timestamp; };"

#define IN_PACKETS                                                                         \
  TRC_TSDL_PRELUDE                                                                         \
  "trace { byte_order = le; packet.header := struct { u32 magic; }; };"                    \
  "stream { packet.context := struct { u16 content_size; u16 packet_size; };" EVENT_HEADER \
  "};" EVENTS
#define BARE TRC_TSDL_PRELUDE "trace { byte_order = le; }; stream {" EVENT_HEADER "};" EVENTS

/* The same events in CTF 2. */
#define INTEGER(bits) \
  "{'type':'fixed-length-unsigned-integer','byte-order':'little-endian','length':" bits
#define BARE_JSON                                                                                  \
  "@{'type':'preamble','version':2}"                                                               \
  "@{'type':'field-class-alias','name':'u8','field-class':" INTEGER (                              \
      "8") "}}"                                                                                    \
           "@{'type':'clock-class','id':'c','frequency':1000000000}"                               \
           "@{'type':'data-stream-class','default-clock-class-id':'c','event-record-header-field-" \
           "class':"                                                                               \
           " {'type':'structure','member-classes':[{'name':'t','field-class':" INTEGER (           \
               "16") ",'roles':['default-clock-timestamp']}}]}}"                                   \
                     "@{'type':'event-record-class','name':'e','payload-field-class':{'type':'"    \
                     "structure',"                                                                 \
                     " 'member-classes':[{'name':'n','field-class':'u8'},"                         \
                     " {'name':'list','field-class':{'type':'dynamic-length-array','element-"      \
                     "field-class':'u8',"                                                          \
                     "  'length-field-location':{'path':['n']}}},"                                 \
                     " {'name':'s','field-class':{'type':'null-terminated-string'}},"              \
                     " {'name':'size','field-class':'u8'},"                                        \
                     " {'name':'v','field-class':{'type':'variant','selector-field-location':{'"   \
                     "path':['size']},"                                                            \
                     "  'options':[{'selector-field-ranges':[[0,0]],'field-class':'u8'},"          \
                     "   {'selector-field-ranges':[[1,1]],'field-class':" INTEGER (                \
                         "32") "}}]}}]}}"

static const char *const metadata_texts[] = { IN_PACKETS, BARE, BARE_JSON };

typedef struct
{
  TrcFolder *folder;
  char *metadata;
  GByteArray *stream;
  GArray *event_ends; /* guint. */
  GArray *clean_ends; /* Where the stream may end without anything being cut. */
} Trace;

static void
clear_trace (Trace *self)
{
  trc_folder_free (self->folder);
  g_free (self->metadata);
  g_byte_array_unref (self->stream);
  g_array_unref (self->event_ends);
  g_array_unref (self->clean_ends);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trace, clear_trace)

static void
put (Trace *self, guint size, guint32 value)
{
  g_byte_array_append (self->stream, (const guint8 *) &(guint32){ GUINT32_TO_LE (value) }, size);
}

static void
add_event (Trace *self, GRand *random)
{
  guint length = g_rand_int (random) % 4;
  gboolean is_large = g_rand_boolean (random);

  put (self, 2, 1 + self->event_ends->len);
  put (self, 1, length);
  put (self, length, g_rand_int (random));
  for (guint i = g_rand_int (random) % 4; i > 0; i--)
    put (self, 1, 'a' + i);
  put (self, 1, 0);
  put (self, 1, is_large);
  put (self, is_large ? 4 : 1, g_rand_int (random));
  g_array_append_val (self->event_ends, self->stream->len);
}

static void
add_packet (Trace *self, GRand *random)
{
  guint start = self->stream->len;
  guint16 sizes[2];

  put (self, 4, 0xc1fc1fc1);
  put (self, 4, 0);
  for (guint i = 1 + g_rand_int (random) % 3; i > 0; i--)
    add_event (self, random);

  sizes[0] = GUINT16_TO_LE (8 * (self->stream->len - start));
  put (self, g_rand_int (random) % 4, 0);
  sizes[1] = GUINT16_TO_LE (8 * (self->stream->len - start));
  memcpy (self->stream->data + start + HEADER_SIZE - sizeof sizes, sizes, sizeof sizes);
}

static Trace
new_trace (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  gboolean has_packets = seed % G_N_ELEMENTS (metadata_texts) == 0;
  Trace self = { trc_folder_new (),
                 trc_ctf_expand_metadata (metadata_texts[seed % G_N_ELEMENTS (metadata_texts)]),
                 g_byte_array_new (), g_array_new (FALSE, FALSE, sizeof (guint)),
                 g_array_new (FALSE, FALSE, sizeof (guint)) };

  for (guint i = 0; i < (has_packets ? N_PACKETS : 2 * N_PACKETS); i++)
    {
      (has_packets ? add_packet : add_event) (&self, random);
      g_array_append_val (self.clean_ends, self.stream->len);
    }

  return self;
}

static TrcDocument *
load (const Trace *self, guint size, GError **error)
{
  trc_folder_write (self->folder, "metadata", self->metadata, -1);
  trc_folder_write (self->folder, "stream", self->stream->data, size);
  return trc_test_load (self->folder, error);
}

static guint
count_up_to (const GArray *ends, guint size)
{
  guint count = 0;

  while (count < ends->len && g_array_index (ends, guint, count) <= size)
    count++;

  return count;
}

static void
test_a_cut_at_any_byte_keeps_the_whole_events (void **state)
{
  for (guint32 seed = 0; seed < 6; seed++)
    {
      g_auto (Trace) trace = new_trace (seed);
      g_autoptr (TrcDocument) whole = load (&trace, trace.stream->len, NULL);
      g_autofree char *all_events = trc_ctf_describe_events (whole);

      for (guint size = 1; size <= trace.stream->len; size++)
        {
          g_autoptr (TrcDocument) document = load (&trace, size, NULL);
          g_autofree char *events = trc_ctf_describe_events (document);
          g_autofree char *problems = trc_test_describe_problems (document);

          assert_int_equal (trc_ctf_get_store (document)->n_events,
                            count_up_to (trace.event_ends, size));
          assert_true (g_str_has_prefix (all_events, events));

          if (count_up_to (trace.clean_ends, size) > count_up_to (trace.clean_ends, size - 1))
            assert_string_equal (problems, "");
          else
            assert_contains (problems, "at byte");
        }
    }
}

static void
test_a_changed_byte_spares_the_events_before_it (void **state)
{
  for (guint32 seed = 0; seed < 300; seed++)
    {
      g_auto (Trace) trace = new_trace (seed);
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      guint at = g_rand_int (random) % trace.stream->len;
      g_autoptr (TrcDocument) document = NULL;

      trace.stream->data[at] = (guint8) g_rand_int (random);
      document = load (&trace, trace.stream->len, NULL);
      g_free (trc_ctf_describe_events (document));

      assert_true (trc_ctf_get_store (document)->n_events >= count_up_to (trace.event_ends, at));
    }
}

static void
test_changed_or_cut_metadata_is_read_or_refused_with_a_place (void **state)
{
  guint n_loaded = 0;

  for (guint32 seed = 0; seed < 600; seed++)
    {
      g_auto (Trace) trace = new_trace (seed);
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      gsize length = strlen (trace.metadata);
      char other = trace.metadata[g_rand_int (random) % length];
      g_autoptr (TrcDocument) document = NULL;
      g_autoptr (GError) error = NULL;

      trace.metadata[g_rand_int (random) % length] = (char) (seed % 4 == 0 ? '\0' : other);
      document = load (&trace, trace.stream->len, &error);

      if (document != NULL)
        g_free (trc_ctf_describe_events (document));
      else
        assert_contains (error->message, "Line ");
      n_loaded += document != NULL;
    }

  assert_in_range (n_loaded, 30, 570);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (test_a_cut_at_any_byte_keeps_the_whole_events),
    cmocka_unit_test (test_a_changed_byte_spares_the_events_before_it),
    cmocka_unit_test (test_changed_or_cut_metadata_is_read_or_refused_with_a_place),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
