#include "formats/trc-ltt-writer.h"

#include <glib/gstdio.h>

#include "analysis/trc-listing.h"
#include "ir/trc-field-text.h"

static void
store (TrcLttWriter *self, guint offset, guint size, guint64 value)
{
  for (guint i = 0; i < size; i++)
    self->bytes->data[offset + (self->layout.big_endian ? size - 1 - i : i)] =
        (guint8) (value >> 8 * i);
}

/* Padding is not zero, so that a reader that takes it for a value is found out. */
static void
pad (TrcLttWriter *self, guint size, guint alignment)
{
  while (alignment > 0 && (self->bytes->len - self->buffer_offset) % MIN (size, alignment) != 0)
    g_byte_array_append (self->bytes, &(guint8){ 0xaa }, 1);
}

static guint
put (TrcLttWriter *self, guint size, guint alignment, guint64 value)
{
  guint offset;

  pad (self, size, alignment);
  offset = self->bytes->len;
  g_byte_array_set_size (self->bytes, offset + size);
  store (self, offset, size, value);
  return offset;
}

TrcLttWriter
trc_ltt_writer_new (TrcLttLayout layout)
{
  TrcLttWriter self = { layout, g_byte_array_new () };

  self.layout.long_size = layout.long_size > 0 ? layout.long_size : 8;
  self.layout.frequency = layout.frequency > 0 ? layout.frequency : TRC_NS_PER_S;
  self.layout.scale = MAX (layout.scale, 1);
  trc_ltt_writer_begin_buffer (&self, 0);
  return self;
}

void
trc_ltt_writer_clear (TrcLttWriter *self)
{
  g_byte_array_unref (self->bytes);
}

void
trc_ltt_writer_begin_buffer (TrcLttWriter *self, guint64 cycles)
{
  self->buffer_offset = put (self, 8, 0, cycles);
  put (self, 8, 0, 0);
  put (self, 4, 0, 0x00d6b7ed);
  put (self, 1, 0, 2);
  put (self, 1, 0, 6);
  put (self, 1, 0, self->layout.long_size);
  put (self, 1, 0, self->layout.header_alignment);
  put (self, 8, 0, 1262304000);
  put (self, 8, 0, 250000);
  put (self, 8, 0, self->layout.frequency);
  put (self, 4, 0, self->layout.scale);
  put (self, 8, 0, 0);
  put (self, 8, 0, 0);
}

void
trc_ltt_writer_end_buffer (TrcLttWriter *self, guint64 cycles)
{
  guint offset = self->buffer_offset;

  store (self, offset + 8, 8, cycles);
  store (self, offset + 52, 4, self->bytes->len - offset);
  pad (self, 256, 256);
  store (self, offset + 56, 4, self->bytes->len - offset);
  store (self, offset + 60, 4, self->events_lost);
  store (self, offset + 64, 4, self->buffers_lost);
}

static guint
get_size (const TrcLttWriter *self, char type)
{
  if (type == 'l')
    return self->layout.long_size;
  if (type == 's')
    return 1;

  return type == 'n' ? 2 : (guint) (type - '0');
}

/* Returns the size of the payload. */
static guint
put_payload (TrcLttWriter *self, const char *types, va_list values)
{
  guint alignment = self->layout.marker_alignment;
  guint largest = 1;
  guint begin;

  for (const char *type = types; *type != '\0'; type++)
    largest = MAX (largest, get_size (self, *type));
  pad (self, largest, alignment);
  begin = self->bytes->len;

  for (const char *type = types; *type != '\0'; type++)
    {
      if (*type == 's')
        {
          const char *text = va_arg (values, const char *);

          g_byte_array_append (self->bytes, (const guint8 *) text, (guint) strlen (text) + 1);
        }
      else
        {
          guint64 value = va_arg (values, guint64);

          if (*type == 'n' && !self->layout.big_endian)
            value = GUINT16_SWAP_LE_BE ((guint16) value);
          put (self, get_size (self, *type), alignment, value);
        }
    }

  return self->bytes->len - begin;
}

static void
put_header (TrcLttWriter *self, TrcLttEscape escape, guint id, guint64 cycles, guint size)
{
  guint alignment = self->layout.header_alignment;

  put (self, 4, alignment,
       U64 (escape != TRC_LTT_COMPACT ? escape : id) << 27 | cycles % (1 << 27));
  if (escape != TRC_LTT_COMPACT)
    put (self, 2, alignment, id);
  if (escape == TRC_LTT_WITH_SIZE || escape == TRC_LTT_WITH_CYCLES)
    {
      put (self, 2, alignment, MIN (size, 0xffff));
      if (size >= 0xffff)
        put (self, 4, alignment, size);
    }
  if (escape == TRC_LTT_WITH_CYCLES)
    put (self, 8, alignment, cycles);
}

void
trc_ltt_writer_add (TrcLttWriter *self,
                    TrcLttEscape escape,
                    guint id,
                    guint64 cycles,
                    const char *types,
                    ...)
{
  guint begin = self->bytes->len;
  guint size = 0;

  /* The first pass finds the size for the header. */
  for (int pass = 0; pass < 2; pass++)
    {
      va_list values;

      g_byte_array_set_size (self->bytes, begin);
      put_header (self, escape, id, cycles, size);
      va_start (values, types);
      size = put_payload (self, types, values);
      va_end (values);
    }
}

void
trc_ltt_writer_define (TrcLttWriter *self, guint id, const char *name, const char *format)
{
  TrcLttLayout layout = self->layout;

  self->layout.marker_alignment = layout.header_alignment;
  trc_ltt_writer_add (self, TRC_LTT_COMPACT, 0, 0, "ss211111", "kernel", name, U64 (id), U64 (4),
                      U64 (layout.long_size), U64 (layout.long_size), U64 (layout.long_size),
                      U64 (layout.marker_alignment));
  if (format != NULL)
    trc_ltt_writer_add (self, TRC_LTT_COMPACT, 1, 0, "sss", "kernel", name, format);
  self->layout = layout;
}

void
trc_ltt_writer_save (const TrcLttWriter *self, void **state, const char *name)
{
  g_autofree char *path = g_build_filename (*state, name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);
  FILE *file;

  assert_int_equal (g_mkdir_with_parents (folder, 0700), 0);

  /* In place, so that a document that has the file open sees the change. */
  file = fopen (path, "wb");
  assert_non_null (file);
  assert_int_equal (fwrite (self->bytes->data, 1, self->bytes->len, file), self->bytes->len);
  assert_int_equal (fclose (file), 0);
}

TrcDocument *
trc_ltt_load (void **state, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (*state, name, NULL);

  return trc_test_load (path, error);
}

char *
trc_ltt_describe_events (TrcDocument *document)
{
  const TrcModel *model = trc_document_get_model (document);
  g_autoptr (GArray) ids = trc_list_events (model, TRC_SELECT_ALL, TRC_BY_TIME, NULL);
  g_auto (TrcEvent) event = { 0 };
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < ids->len; i++)
    {
      g_autofree char *fields = NULL;

      trc_store_read_event (model->marks.store, g_array_index (ids, TrcEventId, i), &event);
      fields = trc_field_to_line (event.scopes[TRC_SCOPE_PAYLOAD], 200);
      if (!g_str_has_prefix (event.signature->name->text, "metadata."))
        g_string_append_printf (text, "%" G_GINT64_FORMAT " %s%s%s\n", event.clock.time_ns,
                                event.signature->name->text, *fields != '\0' ? " " : "", fields);
    }

  return g_string_free (text, FALSE);
}

int
trc_ltt_make_folder (void **state)
{
  *state = g_dir_make_tmp ("tracery-test-XXXXXX", NULL);
  return *state == NULL;
}

static int
remove_tree (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      remove_tree (child);
    }

  return g_remove (path);
}

int
trc_ltt_remove_folder (void **state)
{
  g_autofree char *path = *state;

  return remove_tree (path);
}
