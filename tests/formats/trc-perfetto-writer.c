#include "trc-perfetto-writer.h"

#include <zstd.h>

#include "analysis/trc-listing.h"
#include "ir/trc-field-text.h"

#define DEFLATED 50
#define ZSTD 133

/* Pairs of a name and its field number, a line for each message. */
static const char field_numbers[] =
    " packet 1"
    " ftrace 1 tree 2 snapshot 6 time 8 seq 10 event 11 interned 12 flags 13 lost 42"
    " old_process 43 old_thread 44 deflated 50 clock_id 58 defaults 59 track 60"
    " extensions 72 frame 76 zstd 133"
    " clock 1 main_clock 2"
    " id 1 reading 2 incremental 3 unit_ns 4"
    " categories 1 names 2 keys 3 locations 4 strings 29"
    " iid 1 text 2"
    " uuid 1 track_name 2 process 3 thread 4 parent 5 chrome_process 6 chrome_thread 7 counter 8"
    " pid 1 tid 2 thread_name 5 process_name 6 reference_us 6 chrome_type 1"
    " unit 3 multiplier 4 is_delta 5"
    " delta_us 1 category_iid 3 annotation 4 task 5 legacy 6 type 9 name_iid 10 on 11 extra 12"
    " category 22 name 23 value 30 extra_on 31 real_value 44 flow 47 flow_end 48"
    " key_iid 1 bool 2 uint 3 int 4 real 5 string 6 pointer 7 nested 8 json 9 key 10 member 11"
    " element 12 string_iid 17"
    " phase 2 duration_us 3 any_id 6 bind_id 8 local_id 10 direction 13 reach 14 other_tid 19"
    " cpu 1 kernel_event 2 events_lost 3 compact 4"
    " at 1 by 2 print 3 switch 4 frequency 11 new_task 235 generic 327"
    " switch_times 1 states 2 next_tids 3 next_priorities 4 comm 5 next_comms 6 waking_times 7"
    " woken_tids 8 woken_cpus 9 woken_priorities 10 woken_comms 11"
    " tree_process 1 tree_thread 2"
    " expected_display 1 actual_display 2 expected_surface 3 actual_surface 4 frame_end 5"
    " cookie 1 ";

static void
add_varint (GByteArray *bytes, guint64 value)
{
  do
    {
      guint8 byte = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);

      g_byte_array_append (bytes, &byte, 1);
      value >>= 7;
    }
  while (value > 0);
}

static char
peek (const char **text)
{
  *text += strspn (*text, " ");
  return **text;
}

static char *
take_word (const char **text)
{
  gsize length = peek (text) != '\0' ? strcspn (*text, " []{}") : 0;

  assert_true (length > 0);
  *text += length;
  return g_strndup (*text - length, length);
}

static guint64
take_field_number (const char **text)
{
  g_autofree char *word = take_word (text);
  g_autofree char *spaced = g_strdup_printf (" %s ", word);
  const char *known = strstr (field_numbers, spaced);

  if (known == NULL && !g_ascii_isdigit (*word))
    fail_msg ("No field is called %s", word);

  return g_ascii_strtoull (
      known == NULL || g_ascii_isdigit (*word) ? word : known + strlen (spaced), NULL, 10);
}

static void
compress (GByteArray *bytes, guint64 number)
{
  g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
  gsize n_read, size = ZSTD_compressBound (bytes->len);
  g_autofree guint8 *packed = g_malloc (size);

  if (number == ZSTD)
    size = ZSTD_compress (packed, size, bytes->data, bytes->len, 1);
  else
    assert_int_equal (g_converter_convert (G_CONVERTER (zlib), bytes->data, bytes->len, packed,
                                           size, G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL),
                      G_CONVERTER_FINISHED);

  g_byte_array_append (g_byte_array_set_size (bytes, 0), packed, (guint) size);
}

static void
add_number (GByteArray *bytes, guint64 number, const char **text)
{
  g_autofree char *word = take_word (text);
  guint64 value = g_ascii_strtoull (word + (*word == '#'), NULL, 0);
  double real = g_ascii_strtod (word, NULL);

  if (strchr (word, '.') != NULL)
    memcpy (&value, &real, sizeof value);

  if (strpbrk (word, ".#") != NULL)
    {
      add_varint (bytes, number << 3 | 1);
      g_byte_array_append (bytes, (guint8 *) &(guint64){ GUINT64_TO_LE (value) }, sizeof value);
      return;
    }

  add_varint (bytes, number << 3);
  add_varint (bytes, value);
}

static void
add_field (GByteArray *bytes, const char **text)
{
  g_autoptr (GByteArray) contents = g_byte_array_new ();
  guint64 number = take_field_number (text);
  char opening = peek (text);

  if (opening != '{' && opening != '[' && opening != '\'')
    {
      add_number (bytes, number, text);
      return;
    }

  (*text)++;
  for (; opening == '\'' && **text != '\''; (*text)++)
    g_byte_array_append (contents, (const guint8 *) *text, 1);
  while (opening == '[' && peek (text) != ']')
    add_varint (contents, g_ascii_strtoull (*text, (char **) text, 0));
  while (opening == '{' && peek (text) != '}')
    add_field (contents, text);
  (*text)++;

  if (opening == '{' && (number == DEFLATED || number == ZSTD))
    compress (contents, number);

  add_varint (bytes, number << 3 | 2);
  add_varint (bytes, contents->len);
  g_byte_array_append (bytes, contents->data, contents->len);
}

GByteArray *
trc_perfetto_write (const char *text)
{
  GByteArray *bytes = g_byte_array_new ();

  while (peek (&text) != '\0')
    add_field (bytes, &text);

  return bytes;
}

TrcDocument *
trc_perfetto_load (const char *text)
{
  g_autoptr (GByteArray) bytes = trc_perfetto_write (text);

  return trc_test_load (trc_test_save ("t", bytes->data, bytes->len), NULL);
}

char *
trc_perfetto_describe_marks (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GArray) numbers = trc_list_marks (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < numbers->len; i++)
    {
      TrcMark mark = trc_model_get_mark (model, g_array_index (numbers, guint32, i));
      g_autofree char *process = trc_process_dup_name (mark.row->process);

      g_string_append_printf (text, "%s%s/%s: %s %" G_GINT64_FORMAT "+", i > 0 ? "; " : "",
                              mark.row->process->pid >= 0 ? process : "", mark.row->name,
                              mark.signature->name->text, mark.time.begin_ns);
      if (mark.is_open)
        g_string_append (text, "open");
      else
        g_string_append_printf (text, "%" G_GINT64_FORMAT, trc_range_get_length (mark.time));
    }

  return g_string_free (text, FALSE);
}

char *
trc_perfetto_describe_fields (TrcDocument *document, TrcScope scope)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GArray) events = trc_list_events (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  g_auto (TrcEvent) event = { 0 };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < events->len; i++)
    {
      g_autofree char *line = NULL;

      trc_store_read_event (model->marks.store, g_array_index (events, TrcEventId, i), &event);
      line = trc_field_to_line (event.scopes[scope], 1000);
      g_string_append_printf (text, "%s%s", i > 0 ? "; " : "", line);
    }

  return g_string_free (text, FALSE);
}

static void
describe_sample (const TrcRow *row, const TrcCounterSample *sample, gpointer user_data)
{
  GString *text = user_data;
  const char *unit = row->counter->unit;

  g_string_append_printf (text, "%s%s/%s %" G_GINT64_FORMAT "=%g%s", text->len > 0 ? "; " : "",
                          row->counter->category, row->counter->name, sample->time_ns,
                          trc_counter_sample_get_value (sample), unit != NULL ? unit : "");
}

char *
trc_perfetto_describe_samples (TrcDocument *document)
{
  GString *text = g_string_new (NULL);

  trc_foreach_sample (trc_document_get_model (document), TRC_SELECT_ALL, describe_sample, text);
  return g_string_free (text, FALSE);
}
