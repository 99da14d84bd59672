/* Turns what the survey has listed into messages, on all cores. What depends on the order of
 * events is collected by each worker, and settled when all have ended. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-ftrace.h"
#include "formats/perfetto/trc-perfetto-packet.h"

typedef struct
{
  TrcSegment *segment;
  TrcProblems *problems;
  GArray *notes;
  GArray *totals;
} Result;

typedef struct
{
  TrcPerfettoSource *source;
  TrcIntake *intake;
  const TrcPerfettoClocks *clocks;
  GArray *pieces;
  Result *results;

  TrcLock lock;
  GPtrArray *idle_scanners;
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
  trc_problems_add (self->problems, self->source->parent.trace->name, description,
                    trc_perfetto_get_offset (self->source, position), lost_bytes);
}

TrcWire
trc_perfetto_scanner_clip_name (TrcPerfettoScanner *self, TrcWire name, guint64 position)
{
  if (G_UNLIKELY (trc_wire_get_length (name) > TRC_MAX_NAME_LENGTH))
    trc_problems_add_notice (self->problems, self->source->parent.trace->name, TRC_LONG_NAME,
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
  TrcPerfettoCursor blocks = TRC_CURSOR (source->blocks), runs = TRC_CURSOR (source->runs);

  for (const TrcPerfettoItem *item = piece.items; item < piece.items + piece.n_items; item++)
    {
      guint64 position = piece.position + item->offset;
      TrcWireField field =
          trc_perfetto_block_get_field (trc_perfetto_cursor_move (&blocks, position), position);
      const TrcPerfettoRun *run = trc_perfetto_cursor_move (&runs, position);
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

/* Scanners are used again, for the sake of what they remember. */
static TrcPerfettoScanner *
take_scanner (Scan *self)
{
  TRC_HOLD (&self->lock);
  TrcPerfettoScanner *scanner;

  if (self->idle_scanners->len > 0)
    return g_ptr_array_steal_index (self->idle_scanners, self->idle_scanners->len - 1);

  scanner = g_new0 (TrcPerfettoScanner, 1);
  scanner->source = self->source;
  scanner->text = g_string_new (NULL);
  scanner->rows = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoCompact));
  scanner->catalog = self->intake->catalog;
  return scanner;
}

static void
return_scanner (Scan *self, TrcPerfettoScanner *scanner)
{
  TRC_HOLD (&self->lock);

  g_ptr_array_add (self->idle_scanners, scanner);
}

static void
retire_scanner (gpointer data)
{
  TrcPerfettoScanner *self = data;

  g_array_append_val (self->source->scan_arenas, self->arena);
  g_array_unref (self->rows);
  g_string_free (self->text, TRUE);
  g_free (self);
}

static void
scan_piece (guint index, gpointer user_data)
{
  Scan *scan = user_data;
  TrcPerfettoPiece *piece = &g_array_index (scan->pieces, TrcPerfettoPiece, index);
  TrcPerfettoScanner *scanner = take_scanner (scan);
  Result *result = &scan->results[index];

  result->segment = trc_segment_new ();
  scanner->batch.sink = trc_segment_get_sink (result->segment);
  scanner->problems = result->problems = trc_problems_new ();
  scanner->notes = result->notes = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoNote));
  scanner->totals = result->totals = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoTotal));
  memset (scanner->recent_writers, 0, sizeof scanner->recent_writers);

  scan_items (scanner, scan->clocks, *piece);
  trc_batch_add (&scanner->batch,
                 (TrcMessage){ TRC_MESSAGE_STREAM_END, .stream = *scan->source->streams,
                               .time_ns = TRC_TIME_NONE });
  trc_batch_flush (&scanner->batch);
  return_scanner (scan, scanner);

  /* The items are nearly as large as the events that take their place. */
  g_clear_pointer (&piece->items, g_free);
  trc_progress_advance (scan->intake->progress,
                        g_bytes_get_size (scan->source->bytes) / 2 / scan->pieces->len);
}

static void
tell_note (TrcTasks *tasks, const TrcPerfettoNote *note)
{
  TrcTask *task = trc_tasks_ensure (tasks, note->pid, note->tid);
  const TrcTask *sibling = note->sibling_tid != TRC_ID_NONE
                               ? trc_tasks_lookup (tasks, TRC_ID_NONE, note->sibling_tid)
                               : NULL;

  trc_task_set_name (task, trc_wire_get_text (note->name), trc_wire_get_length (note->name));
  if (task->owner_pid == TRC_ID_NONE)
    task->owner_pid = sibling != NULL ? sibling->owner_pid : note->owner_pid;
}

static void
add_total (TrcPerfettoSource *self, TrcSet *sums, TrcPerfettoTotal change)
{
  Sum *sum = trc_perfetto_set_ensure (sums, &self->arena, sizeof (Sum), change.series);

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
  g_autofree Result *results = g_new0 (Result, pieces->len);
  g_autoptr (TrcSet) sums = trc_set_new (NULL);
  g_autoptr (GPtrArray) scanners = g_ptr_array_new_with_free_func (retire_scanner);
  Scan scan = { self, intake, clocks, pieces, results, .idle_scanners = scanners };

  trc_lock_init (&scan.lock);
  trc_run_jobs (pieces->len, scan_piece, &scan, intake->cancellable);
  trc_lock_clear (&scan.lock);

  for (guint i = 0; i < pieces->len; i++)
    {
      g_autoptr (TrcProblems) problems = results[i].problems;
      g_autoptr (GArray) notes = results[i].notes;
      g_autoptr (GArray) totals = results[i].totals;

      if (results[i].segment == NULL)
        continue;

      g_ptr_array_add (intake->segments, results[i].segment);
      trc_problems_merge (intake->problems, problems);
      for (guint k = 0; k < notes->len; k++)
        tell_note (self->parent.trace->tasks, &g_array_index (notes, TrcPerfettoNote, k));
      for (guint k = 0; k < totals->len; k++)
        add_total (self, sums, g_array_index (totals, TrcPerfettoTotal, k));
    }

  trc_perfetto_send_ftrace_losses (self, intake);
}
