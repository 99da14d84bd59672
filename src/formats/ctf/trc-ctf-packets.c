/* Walks a data stream from packet to packet, and finds its way again after a damaged one. */

#include <glib/gi18n.h>

#include "formats/ctf/trc-ctf-private.h"
#include "formats/ctf/trc-ctf-program.h"

#define PACKET_MAGIC 0xc1fc1fc1
#define MAGIC_SIZE 4

/* A false start may be read to the end of the file, so their number has to be bounded. */
#define MAX_FALSE_STARTS 1000

typedef struct
{
  const TrcCtfPlan *plan;
  const TrcInput *file;
  const guint8 *data;
  gsize size;
  TrcScanner *scanner;
  GArray *packets;
  guint n_false_starts;
  TrcCtfCursor cursor;
} Walk;

gboolean
trc_ctf_has_packet_magic (const guint8 *data, gsize size)
{
  return size >= MAGIC_SIZE && (trc_ctf_read_bits (data, size, 0, 32, FALSE) == PACKET_MAGIC ||
                                trc_ctf_read_bits (data, size, 0, 32, TRUE) == PACKET_MAGIC);
}

static guint64
get_value (const TrcCtfCursor *cursor, TrcCtfRole role, guint64 fallback)
{
  return trc_ctf_cursor_has (cursor, role) ? cursor->values[role] : fallback;
}

static gboolean
run_scope (TrcCtfCursor *cursor, guint op)
{
  if (trc_ctf_program_run (cursor, op))
    return TRUE;

  return trc_ctf_cursor_fail (
      cursor, cursor->fault == TRC_CTF_FAULT_OVERRUN ? TRC_CTF_FAULT_CUT_HEADER : cursor->fault);
}

static gboolean
read_header (TrcCtfCursor *cursor, TrcCtfPacket *packet)
{
  const TrcCtfPlan *plan = cursor->plan;

  if (!run_scope (cursor, plan->header_op))
    return FALSE;

  if (trc_ctf_cursor_has (cursor, TRC_CTF_MAGIC) && cursor->widths[TRC_CTF_MAGIC] == 32 &&
      (guint32) cursor->values[TRC_CTF_MAGIC] != PACKET_MAGIC)
    return trc_ctf_cursor_fail (cursor, TRC_CTF_FAULT_MAGIC);

  packet->has_other_uuid = trc_ctf_cursor_has (cursor, TRC_CTF_UUID) && plan->layout->has_uuid &&
                           memcmp (cursor->text, plan->layout->uuid, TRC_CTF_UUID_SIZE) != 0;

  packet->plan =
      trc_ctf_cursor_has (cursor, TRC_CTF_STREAM_CLASS_ID)
          ? trc_ctf_id_table_lookup (&plan->streams, cursor->values[TRC_CTF_STREAM_CLASS_ID])
          : trc_ctf_id_table_get_default (&plan->streams);
  if (packet->plan == NULL)
    return trc_ctf_cursor_fail (cursor, TRC_CTF_FAULT_STREAM_CLASS);

  return run_scope (cursor, packet->plan->ops[TRC_SCOPE_PACKET_CONTEXT]);
}

/* The size of @packet is what it states, which may be more than the file has. */
static gboolean
read_packet (Walk *self, gsize offset, TrcCtfPacket *packet)
{
  TrcCtfCursor *cursor = &self->cursor;
  guint64 total_bits;

  *packet = (TrcCtfPacket){ .file = self->file, .offset = offset };
  trc_ctf_cursor_init (cursor, self->plan, self->file->bytes, offset, G_MAXUINT64);
  if (!read_header (cursor, packet))
    return FALSE;

  packet->content_bits = get_value (cursor, TRC_CTF_CONTENT_LENGTH,
                                    get_value (cursor, TRC_CTF_TOTAL_LENGTH, cursor->limit));
  total_bits = get_value (cursor, TRC_CTF_TOTAL_LENGTH, trc_ctf_align (packet->content_bits, 8));
  if (total_bits == 0 || total_bits % 8 != 0 || packet->content_bits > total_bits ||
      packet->content_bits < cursor->position)
    return trc_ctf_cursor_fail (cursor, TRC_CTF_FAULT_PACKET_SIZE);

  packet->size = (gsize) MIN (total_bits / 8, G_MAXSIZE);
  packet->roles = cursor->seen;
  packet->stream_id = get_value (cursor, TRC_CTF_STREAM_ID, 0);
  packet->begin_cycles = get_value (cursor, TRC_CTF_TIMESTAMP, 0);
  packet->end_cycles = get_value (cursor, TRC_CTF_END_TIMESTAMP, 0);
  packet->n_discarded = get_value (cursor, TRC_CTF_N_DISCARDED, 0);
  packet->sequence_number = get_value (cursor, TRC_CTF_SEQUENCE_NUMBER, 0);
  packet->cpu = get_value (cursor, TRC_CTF_CPU, 0);
  if (trc_ctf_packet_has (packet, TRC_CTF_N_DISCARDED))
    packet->discarded_width = cursor->widths[TRC_CTF_N_DISCARDED];
  if (trc_ctf_packet_has (packet, TRC_CTF_SEQUENCE_NUMBER))
    packet->sequence_width = cursor->widths[TRC_CTF_SEQUENCE_NUMBER];

  return TRUE;
}

/* Returns where the next sound packet starts, or the size of the file. Only packets that start with
 * the magic number can be told from other bytes. */
static gsize
search (Walk *self, gsize from)
{
  for (gsize offset = from; offset < self->size && self->n_false_starts < MAX_FALSE_STARTS;
       offset++)
    {
      const guint8 *found = memchr (self->data + offset, PACKET_MAGIC & 0xff, self->size - offset);
      TrcCtfPacket packet;

      if (found == NULL)
        break;

      offset = found - self->data;
      if (!trc_ctf_has_packet_magic (found, self->size - offset))
        continue;
      if (read_packet (self, offset, &packet) && trc_ctf_packet_has (&packet, TRC_CTF_MAGIC))
        return offset;
      self->n_false_starts++;
    }

  return self->size;
}

static void
cut_packet (Walk *self, TrcCtfPacket *packet, gsize end)
{
  trc_scanner_report (self->scanner,
                      end < self->size ? _ ("A packet states an impossible size")
                                       : _ ("The stream is cut off inside a packet"),
                      packet->offset, 0);

  packet->size = end - packet->offset;
  packet->is_cut = packet->content_bits > 8 * (guint64) packet->size;
  packet->content_bits = MIN (packet->content_bits, 8 * (guint64) packet->size);
}

/* Returns where packets resume after the one at @offset, which could not be read. */
static gsize
skip_damage (Walk *self, gsize offset)
{
  g_autofree char *fault = trc_ctf_cursor_describe_fault (&self->cursor);
  TrcCtfPacket *last = self->packets->len > 0
                           ? &g_array_index (self->packets, TrcCtfPacket, self->packets->len - 1)
                           : NULL;

  /* The fault may be the packet before, if its size is wrong and led here. */
  gsize next = search (self, (last != NULL ? last->offset : offset) + 1);

  if (last != NULL && next < offset)
    cut_packet (self, last, next);
  else if (trc_ctf_is_zero (self->data + offset, self->size - offset))
    trc_scanner_report (self->scanner, _ ("The stream ends in zeros"), offset, 0);
  else
    trc_scanner_report (self->scanner, fault, offset, next - offset);

  return next;
}

void
trc_ctf_find_packets (const TrcCtfPlan *plan, const TrcInput *file, TrcScanner *scanner)
{
  g_autofree Walk *self = g_new0 (Walk, 1);

  self->plan = plan;
  self->file = file;
  self->data = g_bytes_get_data (file->bytes, &self->size);
  self->scanner = scanner;
  self->packets = scanner->deferred;
  scanner->file = file->name;

  for (gsize offset = 0;
       offset < self->size && !g_cancellable_is_cancelled (scanner->intake->cancellable);)
    {
      TrcCtfPacket packet;

      if (!read_packet (self, offset, &packet))
        {
          offset = skip_damage (self, offset);
          continue;
        }

      /* Metadata is often generated anew, or copied from a like trace, and then still fits. */
      if (packet.has_other_uuid)
        trc_scanner_report (
            scanner, _ ("A packet has the UUID of another trace, and may be misread"), offset, 0);
      if (packet.size > self->size - offset)
        cut_packet (self, &packet, search (self, offset + 1));
      g_array_append_val (self->packets, packet);
      offset += packet.size;
    }
}
