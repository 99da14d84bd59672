/* A position in a packet, with what has been read on the way there. All reads are checked against
 * its limit. A function that returns FALSE has set the fault. */

#pragma once

#include "formats/ctf/trc-ctf-bits.h"
#include "formats/ctf/trc-ctf-plan.h"

/* In the arrays of one event, counting the members of structures. An element that may take no
 * bits counts as many, because the size of the file does not bound those. */
#define TRC_CTF_MAX_ELEMENTS 4194304
#define TRC_CTF_EMPTY_ELEMENT_WEIGHT 64

typedef enum
{
  TRC_CTF_FAULT_OVERRUN,
  TRC_CTF_FAULT_NO_OPTION,
  TRC_CTF_FAULT_BYTE_ORDER,
  TRC_CTF_FAULT_LONG_VARINT,
  TRC_CTF_FAULT_MANY_ELEMENTS,
  TRC_CTF_FAULT_EVENT_CLASS,
  TRC_CTF_FAULT_EMPTY_EVENT,
  TRC_CTF_FAULT_CUT_HEADER,
  TRC_CTF_FAULT_MAGIC,
  TRC_CTF_FAULT_STREAM_CLASS,
  TRC_CTF_FAULT_PACKET_SIZE,
} TrcCtfFault;

typedef struct
{
  const TrcCtfPlan *plan;
  const guint8 *data; /* The start of the packet. */
  gsize size;         /* Bytes from there to the end of the file. */
  guint64 position;   /* In bits from the start of the packet, and never past the limit. */
  guint64 limit;
  TrcCtfFault fault;
  gboolean was_big_endian;
  guint64 n_elements_left;
  guint64 clock;

  /* The last field read for each role in the mask @seen. That of a UUID or name is its length. */
  guint seen;
  guint64 values[TRC_CTF_N_ROLES];
  guint8 widths[TRC_CTF_N_ROLES];
  const guint8 *text;

  guint64 slots[TRC_CTF_MAX_SLOTS];
} TrcCtfCursor;

/* Starts at the packet at @offset in @bytes, and reads at most @limit bits of it. */
void trc_ctf_cursor_init (TrcCtfCursor *self,
                          const TrcCtfPlan *plan,
                          GBytes *bytes,
                          gsize offset,
                          guint64 limit);

/* Returns a translated sentence, as for a problem. */
char *trc_ctf_cursor_describe_fault (const TrcCtfCursor *self);

/* These start at a whole byte. */
gboolean trc_ctf_cursor_read_varint (TrcCtfCursor *self, const TrcCtfStep *step, guint64 *value);

/* Moves past the terminator, which @length, in bytes, leaves out. */
gboolean trc_ctf_cursor_skip_string (TrcCtfCursor *self, guint unit_size, gsize *length);

static inline gboolean
trc_ctf_cursor_fail (TrcCtfCursor *self, TrcCtfFault fault)
{
  self->fault = fault;
  return FALSE;
}

static inline gboolean
trc_ctf_cursor_has (const TrcCtfCursor *self, TrcCtfRole role)
{
  return (self->seen & TRC_CTF_BIT (role)) != 0;
}

/* Aligns, and then moves on by @n_bits, which must be far from overflowing. */
static inline gboolean
trc_ctf_cursor_skip (TrcCtfCursor *self, guint alignment, guint64 n_bits)
{
  guint64 end = trc_ctf_align (self->position, alignment) + n_bits;

  if (G_UNLIKELY (end > self->limit))
    return trc_ctf_cursor_fail (self, TRC_CTF_FAULT_OVERRUN);

  self->position = end;
  return TRUE;
}

static inline gboolean
trc_ctf_cursor_skip_bytes (TrcCtfCursor *self, guint alignment, guint64 n_bytes)
{
  return trc_ctf_cursor_skip (self, alignment, 8 * MIN (n_bytes, (guint64) self->size + 1));
}

/* Of an array, string or blob. */
static inline guint64
trc_ctf_cursor_get_length (const TrcCtfCursor *self, const TrcCtfStep *step)
{
  return step->source != TRC_CTF_NO_SLOT ? self->slots[step->source] : step->type->length;
}

/* Counts @length more of @element against the limit for one event. */
static inline gboolean
trc_ctf_cursor_admit (TrcCtfCursor *self, const TrcCtfStep *element, guint64 length)
{
  guint64 cost = MIN (length, G_MAXUINT32) * element->weight *
                 (element->may_be_empty ? TRC_CTF_EMPTY_ELEMENT_WEIGHT : 1);

  if (G_UNLIKELY (!element->may_be_empty && length > self->limit - self->position))
    return trc_ctf_cursor_fail (self, TRC_CTF_FAULT_OVERRUN);
  if (G_UNLIKELY (cost > self->n_elements_left))
    return trc_ctf_cursor_fail (self, TRC_CTF_FAULT_MANY_ELEMENTS);

  self->n_elements_left -= cost;
  return TRUE;
}

/* Hands the value of a field to its slot and roles. */
G_ALWAYS_INLINE static inline void
trc_ctf_cursor_note (TrcCtfCursor *self, const TrcCtfStep *step, guint64 value, guint n_bits)
{
  if (step->slot != TRC_CTF_NO_SLOT)
    self->slots[step->slot] = value;

  self->seen |= step->roles;
  for (guint roles = step->roles; roles != 0; roles &= roles - 1)
    {
      int role = __builtin_ctz (roles);

      self->values[role] = value;
      self->widths[role] = (guint8) n_bits;
      if (role == TRC_CTF_TIMESTAMP)
        self->clock = trc_ctf_advance_clock (self->clock, value, n_bits);
    }
}

/* Reads and notes the fixed-size field at @position, which the cursor has already passed. */
G_ALWAYS_INLINE static inline guint64
trc_ctf_cursor_read_fixed (TrcCtfCursor *self, const TrcCtfStep *step, guint64 position)
{
  const TrcCtfType *type = step->type;
  guint n_bits = (guint) type->length;
  guint64 value = trc_ctf_read_bits (self->data, self->size, position, n_bits, step->is_big_endian);

  if (G_UNLIKELY (type->has_reversed_bits))
    value = trc_ctf_reverse_bits (value, n_bits);
  if (type->field_class->type == TRC_FIELD_SIGNED)
    value = trc_ctf_extend_sign (value, n_bits);

  trc_ctf_cursor_note (self, step, value, n_bits);
  return value;
}
