/* Gets the text out of a metadata file, and hands it to the parser of its language. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf-bits.h"
#include "formats/ctf/trc-ctf-layout.h"

#define PACKET_MAGIC 0x75d11d57
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Offsets in a packet's header. */
enum
{
  CONTENT_BITS_AT = 24,
  TOTAL_BITS_AT = 28,
  SCHEMES_AT = 32,
  MAJOR_AT = 35,
  MINOR_AT = 36,
  HEADER_SIZE = 37,
  LONG_HEADER_SIZE = 44,
};

static guint64
read_word (const guint8 *at, gboolean is_big_endian)
{
  return trc_ctf_read_bits_slowly (at, 0, 32, is_big_endian);
}

static gboolean
starts_with_packet (const guint8 *data, gsize size)
{
  return size >= 4 &&
         (read_word (data, FALSE) == PACKET_MAGIC || read_word (data, TRUE) == PACKET_MAGIC);
}

/* Appends the text of the packet at @data, and moves @offset past it. Returns what is wrong. */
static char *
unwrap_packet (const guint8 *data, gsize size, GString *text, gsize *offset)
{
  gboolean is_big_endian = read_word (data, TRUE) == PACKET_MAGIC;
  guint64 content_bits = read_word (data + CONTENT_BITS_AT, is_big_endian);
  guint64 total_bits = read_word (data + TOTAL_BITS_AT, is_big_endian);
  gboolean is_version_2 = data[MAJOR_AT] == 2 && data[MINOR_AT] == 0;
  gsize header_size = HEADER_SIZE;

  if (!starts_with_packet (data, size))
    return g_strdup_printf (
        _ ("The metadata packet at byte %zu cannot be read: it has a wrong magic number"), *offset);
  if (!is_version_2 && (data[MAJOR_AT] != 1 || data[MINOR_AT] != 8))
    return g_strdup_printf (
        _ ("The metadata packet at byte %zu cannot be read: its version is neither 1.8 nor 2.0"),
        *offset);
  if (!trc_ctf_is_zero (data + SCHEMES_AT, 3))
    return g_strdup_printf (_ ("The metadata packet at byte %zu cannot be read: it is compressed, "
                               "encrypted or has a checksum"),
                            *offset);

  /* No text starts with zeros, so they can only be the padding of the longer header. */
  if (is_version_2 && size >= LONG_HEADER_SIZE && content_bits / 8 >= LONG_HEADER_SIZE &&
      trc_ctf_is_zero (data + HEADER_SIZE, 3))
    header_size = LONG_HEADER_SIZE;

  if (content_bits % 8 != 0 || total_bits % 8 != 0 || content_bits > total_bits ||
      content_bits / 8 < header_size)
    return g_strdup_printf (
        _ ("The metadata packet at byte %zu cannot be read: its sizes are impossible"), *offset);
  if (content_bits / 8 > size)
    return g_strdup_printf (_ ("The metadata packet at byte %zu cannot be read: it is cut off"),
                            *offset);

  g_string_append_len (text, (const char *) data + header_size,
                       (gssize) (content_bits / 8 - header_size));
  *offset += MIN (total_bits / 8, size);
  return NULL;
}

static gboolean
unwrap_packets (TrcCtfLayout *self, const guint8 *data, gsize size, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize offset = 0;
       size - offset >= HEADER_SIZE && !trc_ctf_is_zero (data + offset, size - offset);)
    {
      g_autofree char *fault = unwrap_packet (data + offset, size - offset, text, &offset);

      if (fault != NULL)
        {
          g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, fault);
          return FALSE;
        }
    }

  self->input.length = text->len;
  self->input.text = self->owned_text = g_string_free (g_steal_pointer (&text), FALSE);
  return TRUE;
}

static void
trim (TrcParsedText *input)
{
  gsize mark_length = strlen (BYTE_ORDER_MARK);

  if (input->length >= mark_length && memcmp (input->text, BYTE_ORDER_MARK, mark_length) == 0)
    {
      input->text += mark_length;
      input->length -= mark_length;
    }

  /* Metadata dumped from a device's memory keeps its terminator. */
  while (input->length > 0 && input->text[input->length - 1] == '\0')
    input->length--;
}

static gboolean
is_json (const TrcParsedText *input)
{
  gsize at = 0;

  while (at < input->length && g_ascii_isspace (input->text[at]))
    at++;

  return at < input->length && input->text[at] == TRC_CTF_RECORD_SEPARATOR;
}

TrcCtfLayout *
trc_ctf_layout_read (GBytes *bytes, GError **error)
{
  g_autoptr (TrcCtfLayout) self = trc_ctf_layout_new ();
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  if (size > (gsize) TRC_CTF_MAX_METADATA_MIB << 20)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                   _ ("The metadata is larger than the limit of %'d MiB"),
                   TRC_CTF_MAX_METADATA_MIB);
      return NULL;
    }

  self->input = (TrcParsedText){ size > 0 ? (const char *) data : "", size, NULL };
  if (starts_with_packet (data, size) && !unwrap_packets (self, data, size, error))
    return NULL;

  trim (&self->input);
  self->is_tsdl = !is_json (&self->input);
  if (self->is_tsdl)
    trc_ctf_layout_parse_tsdl (self);
  else
    trc_ctf_layout_parse_json (self);

  if (trc_ctf_layout_count_fields (self) > TRC_CTF_MAX_FIELDS)
    trc_parse_fail (&self->input, self->input.length,
                    _ ("The classes have more fields than the limit of %'d"), TRC_CTF_MAX_FIELDS);

  if (self->input.error == NULL)
    return g_steal_pointer (&self);

  g_propagate_error (error, g_steal_pointer (&self->input.error));
  return NULL;
}
