#include "formats/ctf/trc-ctf-cursor.h"

#include <glib/gi18n.h>

#define VARINT_BITS_PER_BYTE 7

void
trc_ctf_cursor_init (TrcCtfCursor *self,
                     const TrcCtfPlan *plan,
                     GBytes *bytes,
                     gsize offset,
                     guint64 limit)
{
  const guint8 *data = g_bytes_get_data (bytes, &self->size);

  self->plan = plan;
  self->data = data + offset;
  self->size -= offset;
  self->position = 0;
  self->limit = MIN (limit, 8 * (guint64) self->size);
  self->fault = TRC_CTF_FAULT_OVERRUN;
  self->was_big_endian = FALSE;
  self->n_elements_left = TRC_CTF_MAX_ELEMENTS;
  self->clock = 0;
  self->seen = 0;

  /* A selector may lie in an option that is absent. */
  memset (self->slots, 0, plan->n_slots * sizeof self->slots[0]);
}

char *
trc_ctf_cursor_describe_fault (const TrcCtfCursor *self)
{
  static const char *const descriptions[] = {
    [TRC_CTF_FAULT_OVERRUN] = N_ ("An event reaches past the end of its packet"),
    /* Translators: variant, option and selector are terms of CTF. */
    [TRC_CTF_FAULT_NO_OPTION] = N_ ("A variant has no option for the value of its selector"),
    [TRC_CTF_FAULT_BYTE_ORDER] = N_ ("The byte order changes inside a byte"),
    [TRC_CTF_FAULT_LONG_VARINT] = N_ ("A variable-length integer does not fit in 64 bits"),
    [TRC_CTF_FAULT_EVENT_CLASS] = N_ ("An event has a class that the metadata does not declare"),
    [TRC_CTF_FAULT_EMPTY_EVENT] = N_ ("An event takes no space, so the next cannot be found"),
    [TRC_CTF_FAULT_CUT_HEADER] = N_ ("The header of a packet is cut off"),
    [TRC_CTF_FAULT_MAGIC] = N_ ("A packet has a wrong magic number"),
    [TRC_CTF_FAULT_STREAM_CLASS] =
        N_ ("A packet has a stream class that the metadata does not declare"),
    [TRC_CTF_FAULT_PACKET_SIZE] = N_ ("A packet states an impossible size"),
  };

  if (self->fault == TRC_CTF_FAULT_MANY_ELEMENTS)
    return g_strdup_printf (_ ("An event has more array elements than the limit of %'d"),
                            TRC_CTF_MAX_ELEMENTS);

  return g_strdup (_ (descriptions[self->fault]));
}

gboolean
trc_ctf_cursor_read_varint (TrcCtfCursor *self, const TrcCtfStep *step, guint64 *value)
{
  gboolean is_signed = step->type->field_class->type == TRC_FIELD_SIGNED;
  guint n_bits = 0;
  guint8 byte;

  *value = 0;
  do
    {
      if (!trc_ctf_cursor_skip (self, 8, 8))
        return FALSE;
      byte = self->data[self->position / 8 - 1];

      /* The tenth byte has room for one bit, or for copies of the sign. */
      if (n_bits == 63 && byte != 0 && byte != (is_signed ? 0x7f : 1))
        return trc_ctf_cursor_fail (self, TRC_CTF_FAULT_LONG_VARINT);

      *value |= (guint64) (byte & 0x7f) << n_bits;
      n_bits = MIN (n_bits + VARINT_BITS_PER_BYTE, 64);
    }
  while ((byte & 0x80) != 0);

  if (is_signed)
    *value = trc_ctf_extend_sign (*value, n_bits);

  trc_ctf_cursor_note (self, step, *value, n_bits);
  return TRUE;
}

gboolean
trc_ctf_cursor_skip_string (TrcCtfCursor *self, guint unit_size, gsize *length)
{
  *length = trc_ctf_measure_text (self->data + self->position / 8,
                                  (self->limit - self->position) / 8, unit_size);
  return trc_ctf_cursor_skip (self, 8, 8 * ((guint64) *length + unit_size));
}
