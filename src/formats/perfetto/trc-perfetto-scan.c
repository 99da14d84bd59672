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
  GPtrArray *pieces;
  Result *results;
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

gint64
trc_perfetto_scanner_get_time (TrcPerfettoScanner *self,
                               const TrcPerfettoClock *clock,
                               guint64 reading,
                               guint64 position)
{
  gint64 time_ns = clock != NULL ? trc_perfetto_clock_convert (clock, reading) : TRC_TIME_NONE;

  if (G_UNLIKELY (time_ns == TRC_TIME_NONE))
    trc_perfetto_scanner_report (
        self, _ ("An event has no usable time or clock, and is only listed among the events"),
        position, 0);

  return time_ns;
}

static void
scan_entries (TrcPerfettoScanner *scanner, const GArray *entries)
{
  for (guint i = 0; i < entries->len; i++)
    {
      const TrcPerfettoEntry *entry = &g_array_index (entries, TrcPerfettoEntry, i);
      TrcWireField field = trc_perfetto_get_field (scanner->source, entry->position);

      if (field.number == TRC_PACKET_TRACK_EVENT)
        trc_perfetto_send_track_event (scanner, entry, field.bytes);
      else if (field.number == TRC_PACKET_FTRACE)
        trc_perfetto_send_bundle (scanner, entry, field.bytes);
      else if (field.number == TRC_PACKET_FRAME)
        trc_perfetto_send_frame (scanner, entry, field.bytes);
    }
}

static void
scan_piece (guint index, gpointer user_data)
{
  const Scan *scan = user_data;
  g_autoptr (TrcTagCache) tags = trc_tag_cache_new (scan->intake->catalog);
  g_autoptr (GString) text = g_string_new (NULL);
  Result result = { trc_segment_new (), trc_problems_new (),
                    g_array_new (FALSE, FALSE, sizeof (TrcPerfettoNote)),
                    g_array_new (FALSE, FALSE, sizeof (TrcPerfettoTotal)) };
  TrcPerfettoScanner scanner = { scan->source,
                                 result.problems,
                                 result.notes,
                                 result.totals,
                                 tags,
                                 text,
                                 .batch.sink = trc_segment_get_sink (result.segment) };

  scan_entries (&scanner, scan->pieces->pdata[index]);
  trc_batch_add (&scanner.batch,
                 (TrcMessage){ TRC_MESSAGE_STREAM_END, .stream = *scan->source->streams,
                               .time_ns = TRC_TIME_NONE });
  trc_batch_flush (&scanner.batch);

  /* The entries are larger than the events that take their place. */
  g_free (g_array_steal (scan->pieces->pdata[index], NULL));
  scan->results[index] = result;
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
add_total (GArray *totals, GHashTable *sums, TrcPerfettoTotal change)
{
  Sum *sum = trc_perfetto_set_ensure (sums, sizeof (Sum), change.series);

  sum->integer += (guint64) change.integer;
  sum->real += change.real;
  g_array_append_vals (
      totals,
      &(TrcPerfettoTotal){ change.position, change.series, (gint64) sum->integer, sum->real }, 1);
}

void
trc_perfetto_scan (TrcPerfettoSource *self, GPtrArray *pieces, TrcIntake *intake)
{
  g_autofree Result *results = g_new0 (Result, pieces->len);
  g_autoptr (GHashTable) sums = trc_perfetto_set_new (g_free);

  trc_run_jobs (pieces->len, scan_piece, &(Scan){ self, intake, pieces, results },
                intake->cancellable);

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
        add_total (self->totals, sums, g_array_index (totals, TrcPerfettoTotal, k));
    }

  trc_perfetto_send_ftrace_losses (self, intake);
}
