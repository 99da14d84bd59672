/* Turns what the survey has listed into messages. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-ftrace.h"
#include "formats/perfetto/trc-perfetto-packet.h"

typedef struct
{
  const TrcPerfettoClocks *clocks;
  GArray *pieces;
} Scan;

typedef struct
{
  guint64 series;
  guint64 integer;
  double real;
} Sum;

void
trc_perfetto_scanner_report (TrcPerfettoScanner *self,
                             const char *description,
                             guint64 position,
                             gsize lost_bytes)
{
  trc_scanner_report (&self->parent, description, trc_perfetto_get_offset (self->source, position),
                      lost_bytes);
}

TrcWire
trc_perfetto_scanner_clip_name (TrcPerfettoScanner *self, TrcWire name, guint64 position)
{
  if (G_UNLIKELY (trc_wire_get_length (name) > TRC_MAX_NAME_LENGTH))
    trc_scanner_notice (&self->parent, TRC_LONG_NAME,
                        trc_perfetto_get_offset (self->source, position));

  return trc_wire_clip (name, TRC_MAX_NAME_LENGTH);
}

gint64
trc_perfetto_scanner_enter_stretch (TrcPerfettoScanner *self,
                                    TrcPerfettoStretch *stretch,
                                    const TrcPerfettoClock *clock,
                                    guint64 reading,
                                    guint64 position)
{
  gint64 time_ns = clock != NULL ? trc_perfetto_clock_convert (clock, reading) : TRC_TIME_NONE;

  if (time_ns != TRC_TIME_NONE)
    *stretch = trc_perfetto_clock_get_stretch (clock, reading);
  else
    trc_perfetto_scanner_report (
        self, _ ("An event has no usable time or clock, and is only listed among the events"),
        position, 0);

  return time_ns;
}

static void
scan_items (TrcPerfettoScanner *scanner, const TrcPerfettoClocks *clocks, TrcPerfettoPiece piece)
{
  const TrcPerfettoSource *source = scanner->source;
  TrcTableCursor blocks = TRC_CURSOR (source->blocks), runs = TRC_CURSOR (source->runs);

  for (const TrcPerfettoItem *item = piece.items; item < piece.items + piece.n_items; item++)
    {
      guint64 position = piece.position + item->offset;
      TrcWireField field =
          trc_perfetto_block_get_field (trc_table_cursor_move (&blocks, position), position);
      const TrcPerfettoRun *run = trc_table_cursor_move (&runs, position);
      TrcPerfettoEntry entry = { position, item->reading,
                                 trc_perfetto_clocks_get_by_number (clocks, item->clock_number),
                                 run != NULL ? run->state : NULL };

      if (field.number == TRC_PACKET_TRACK_EVENT && run != NULL)
        trc_perfetto_send_track_event (scanner, &entry, field.bytes);
      else if (field.number == TRC_PACKET_FRAME)
        trc_perfetto_send_frame (scanner, &entry, field.bytes);
      else
        trc_perfetto_send_bundle (scanner, &entry);
    }
}

static void
scan_piece (TrcScanner *scanner, guint index)
{
  TrcPerfettoScanner *self = (TrcPerfettoScanner *) scanner;
  const Scan *scan = scanner->shared;
  TrcPerfettoPiece *piece = &g_array_index (scan->pieces, TrcPerfettoPiece, index);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoCompact));
  g_autoptr (GString) text = g_string_new (NULL);

  self->source = (TrcPerfettoSource *) scanner->source;
  self->rows = rows;
  self->text = text;
  scan_items (self, scan->clocks, *piece);

  /* The items are nearly as large as the events that take their place. */
  g_clear_pointer (&piece->items, g_free);
  trc_progress_advance (scanner->intake->progress,
                        g_bytes_get_size (scanner->source->bytes) / 2 / scan->pieces->len);
}

static void
clear_scanner (TrcScanner *scanner)
{
  TrcPerfettoScanner *self = (TrcPerfettoScanner *) scanner;

  g_array_append_val (self->source->scan_arenas, self->arena);
}

static void
add_total (TrcPerfettoSource *self, TrcSet *sums, TrcPerfettoTotal change)
{
  Sum *sum = trc_set_ensure_row (sums, &self->arena, sizeof (Sum), change.series);

  sum->integer += (guint64) change.integer;
  sum->real += change.real;
  g_array_append_vals (
      self->totals,
      &(TrcPerfettoTotal){ change.position, change.series, (gint64) sum->integer, sum->real }, 1);
}

void
trc_perfetto_scan (TrcPerfettoSource *self,
                   const TrcPerfettoClocks *clocks,
                   GArray *pieces,
                   TrcIntake *intake)
{
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoTotal));
  TrcScan scan = { &self->parent, intake, &(Scan){ clocks, pieces }, sizeof (TrcPerfettoScanner),
                   clear_scanner, changes };
  g_autoptr (TrcSet) sums = trc_set_new (NULL);

  trc_scan_pieces (&scan, pieces->len, scan_piece);
  for (guint i = 0; i < changes->len; i++)
    add_total (self, sums, g_array_index (changes, TrcPerfettoTotal, i));

  trc_perfetto_send_ftrace_losses (self, intake);
}
