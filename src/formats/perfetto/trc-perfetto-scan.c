/* Turns what the survey has listed into messages. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-ftrace.h"
#include "formats/perfetto/trc-perfetto-probes.h"
#include "formats/perfetto/trc-perfetto-track-event.h"

typedef struct
{
  const TrcPerfettoClocks *clocks;
  GArray *pieces;
  GArray *postponed;
  const TrcPerfettoClock *monotonic;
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

void
trc_perfetto_scanner_postpone (TrcPerfettoScanner *self, const TrcPerfettoLater *later)
{
  if (self->postponed == NULL)
    self->postponed = g_array_new (FALSE, FALSE, sizeof *later);
  g_array_append_vals (self->postponed, later, 1);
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
      const TrcPerfettoBlock *block = trc_table_cursor_move (&blocks, position);
      TrcWireField field = trc_perfetto_block_get_field (block, position);
      const TrcPerfettoRun *run = trc_table_cursor_move (&runs, position);
      TrcPerfettoEntry entry = { position, item->reading,
                                 trc_perfetto_clocks_get_by_number (clocks, item->clock_number),
                                 run != NULL ? run->state : NULL,
                                 block->bytes.at + (position - block->position) };

      if (field.number == TRC_PACKET_TRACK_EVENT && run != NULL)
        trc_perfetto_send_track_event (scanner, &entry, field.bytes);
      else if (field.number == TRC_PACKET_FRAME)
        trc_perfetto_send_frame (scanner, &entry, field.bytes);
      else if (field.number > TRC_PACKET_FTRACE && run != NULL)
        trc_perfetto_send_probe (scanner, &entry, &field);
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
  if (self->postponed != NULL)
    g_array_append_vals (((Scan *) scanner->shared)->postponed, self->postponed->data,
                         self->postponed->len);
  g_clear_pointer (&self->postponed, g_array_unref);
}

static int
compare_postponed (gconstpointer data_a, gconstpointer data_b)
{
  const TrcPerfettoLater *a = data_a, *b = data_b;

  return a->kind != b->kind ? (int) a->kind - (int) b->kind : trc_table_compare_rows (a, b);
}

/* Each kind gets all that is its own, in the order of the file. */
static void
finish_postponed (TrcScanner *scanner, guint index)
{
  static void (*const finishers[]) (TrcPerfettoScanner *, TrcPerfettoLater *, guint) = {
    [TRC_LATER_STATE] = trc_perfetto_send_states,
    [TRC_LATER_V8] = trc_perfetto_read_v8_profiles,
    [TRC_LATER_HEAP] = trc_probe_send_heaps,
    [TRC_LATER_GPU] = trc_probe_send_gpu_counters,
    [TRC_LATER_SPACE] = trc_perfetto_find_space_owners,
    [TRC_LATER_UNKNOWN_KERNEL_EVENT] = trc_perfetto_note_unknown_kernel_events,
  };
  TrcPerfettoScanner *self = (TrcPerfettoScanner *) scanner;
  const Scan *scan = scanner->shared;
  g_autoptr (GString) text = g_string_new (NULL);
  TrcPerfettoLater *all = (TrcPerfettoLater *) scan->postponed->data;

  self->source = (TrcPerfettoSource *) scanner->source;
  self->text = text;
  self->monotonic = scan->monotonic;
  g_array_sort (scan->postponed, compare_postponed);

  for (guint first = 0, end = 0; first < scan->postponed->len; first = end)
    {
      while (end < scan->postponed->len && all[end].kind == all[first].kind)
        end++;
      if (!g_cancellable_is_cancelled (scanner->intake->cancellable))
        finishers[all[first].kind](self, all + first, end - first);
    }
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
                   TrcPerfettoClocks *clocks,
                   GArray *pieces,
                   TrcIntake *intake)
{
  g_autoptr (GArray) postponed = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoLater));
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoTotal));
  TrcScan scan = { &self->parent,
                   intake,
                   &(Scan){ clocks, pieces, postponed,
                            trc_perfetto_clocks_get (clocks, 0, TRC_CLOCK_MONOTONIC) },
                   sizeof (TrcPerfettoScanner),
                   clear_scanner,
                   changes };
  g_autoptr (TrcSet) sums = trc_set_new (NULL);

  trc_scan_pieces (&scan, pieces->len, scan_piece);
  for (guint i = 0; i < changes->len; i++)
    add_total (self, sums, g_array_index (changes, TrcPerfettoTotal, i));

  scan.deferred = NULL;
  if (postponed->len > 0)
    trc_scan_pieces (&scan, 1, finish_postponed);
  if (self->v8_samples != NULL)
    trc_stack_tree_send (self->v8_samples, self->parent.trace, intake);

  trc_perfetto_send_ftrace_losses (self, intake);
}
