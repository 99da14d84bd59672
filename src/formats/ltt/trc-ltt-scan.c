/* Turns sub-buffers into messages, with one job for each file. */

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "formats/ltt/trc-ltt-private.h"

typedef struct
{
  const TrcLttSource *source;
  TrcIntake *intake;
  TrcLttFile *file;
  TrcSegment *segment;
  TrcProblems *problems;
} Job;

typedef struct
{
  const Job *job;
  TrcBatch batch;
  GHashTable *signatures; /* By TrcLttMarker. */
  char *track_name;
  TrcLttBuffer previous; /* Zeroed before the first. */
} Scan;

static void
add_problem (const Scan *scan, const char *description, gsize offset, gsize lost_bytes)
{
  trc_problems_add (scan->job->problems, scan->job->file->name, description, offset, lost_bytes);
}

static void
add_boundary (Scan *scan, TrcMessageType type, gint64 time_ns, gsize offset)
{
  trc_batch_add (&scan->batch, (TrcMessage){ .type = type,
                                             .stream = scan->job->file->stream,
                                             .time_ns = time_ns,
                                             .locator = offset });
}

static const TrcSignature *
get_signature (Scan *scan, const TrcLttMarker *marker)
{
  const TrcSignature *signature = g_hash_table_lookup (scan->signatures, marker);

  if (G_UNLIKELY (signature == NULL))
    {
      TrcSignatureKey key = {
        .event_class = marker->event_class,
        .stream = scan->job->file->stream,
        .cpu = scan->job->file->cpu,
        .pid = TRC_ID_NONE,
        .tid = TRC_ID_NONE,
        .track_name = scan->track_name,
        .track_name_length = strlen (scan->track_name),
        .name = marker->event_class->name,
        .name_length = strlen (marker->event_class->name),
      };

      signature = trc_catalog_intern_signature (scan->job->intake->catalog, &key);
      g_hash_table_insert (scan->signatures, (gpointer) marker, (gpointer) signature);
    }

  return signature;
}

static const char *
describe_cut (void)
{
  /* Translators: a sub-buffer is a block of an LTT file. */
  return _ ("The file is cut off inside a sub-buffer");
}

static const char *
describe_status (TrcLttEventStatus status, const TrcLttBuffer *buffer)
{
  if (status == TRC_LTT_EVENT_NO_FORMAT)
    return _ ("An event has no usable format, and is shown without fields");
  if (status == TRC_LTT_EVENT_SHORT)
    return _ ("An event is too short for its fields, and is shown without them");
  if (status == TRC_LTT_EVENT_UNDEFINED)
    return _ ("An event that the metadata does not define was skipped");
  if (status == TRC_LTT_EVENT_UNSIZED)
    return _ ("An event that the metadata does not describe cost the rest of its sub-buffer");
  if (buffer->events.end < buffer->used)
    return describe_cut ();

  return _ ("An event runs past the end of its sub-buffer");
}

static void
scan_events (Scan *scan, const TrcLttBuffer *buffer)
{
  TrcLttCursor cursor = buffer->events;
  TrcLttEventStatus status = TRC_LTT_EVENT_OK;
  guint64 cycles = buffer->begin_cycles;

  while (cursor.position < cursor.end)
    {
      gsize offset = buffer->offset + cursor.position;
      TrcMessage message = { .type = TRC_MESSAGE_EVENT, .locator = offset };
      TrcLttEvent event;
      gboolean is_kept;

      status = trc_ltt_event_read (&event, &cursor, scan->job->file->channel->markers);
      cycles = trc_ltt_event_get_cycles (&event, cycles);
      is_kept = status == TRC_LTT_EVENT_OK || status == TRC_LTT_EVENT_NO_FORMAT ||
                status == TRC_LTT_EVENT_SHORT;

      if (G_UNLIKELY (status != TRC_LTT_EVENT_OK))
        add_problem (scan, describe_status (status, buffer), offset,
                     is_kept ? 0 : buffer->offset + cursor.position - offset);
      if (!is_kept)
        continue;

      message.signature = get_signature (scan, event.marker);
      message.time_ns = trc_ltt_cycles_to_time (scan->job->source, cycles);
      if (G_UNLIKELY (message.time_ns == TRC_TIME_NONE))
        add_problem (scan,
                     _ ("An event has an impossible time, and is only listed among the events"),
                     offset, 0);
      trc_batch_add (&scan->batch, message);
    }

  /* The cut fell between two events. */
  if (cursor.end < buffer->used && status != TRC_LTT_EVENT_OVERRUN)
    add_problem (scan, describe_cut (), trc_ltt_buffer_get_end (buffer), 0);
}

/* @count is the difference of two running totals, which may wrap around but never fall. */
static void
add_loss (Scan *scan, TrcMessageType type, guint32 count, guint64 from_cycles, guint64 to_cycles)
{
  gint64 begin_ns = trc_ltt_cycles_to_time (scan->job->source, from_cycles);
  gint64 end_ns = trc_ltt_cycles_to_time (scan->job->source, to_cycles);

  if (count == 0 || count > G_MAXINT32)
    return;

  trc_batch_add (
      &scan->batch,
      (TrcMessage){
          .type = type,
          .stream = scan->job->file->stream,
          .time_ns = begin_ns,
          .duration_ns = begin_ns != TRC_TIME_NONE && end_ns > begin_ns ? end_ns - begin_ns : 0,
          .count = count,
      });
}

static void
scan_buffer (Scan *scan, const TrcLttBuffer *buffer)
{
  const TrcLttSource *source = scan->job->source;
  const TrcLttBuffer *previous = &scan->previous;
  guint64 since_cycles = previous->size > 0 ? previous->end_cycles : buffer->begin_cycles;

  g_array_append_val (scan->job->file->buffer_offsets, buffer->offset);

  /* The totals are written when a sub-buffer is closed, so events may be missing up to its end. */
  add_loss (scan, TRC_MESSAGE_DISCARDED_PACKETS, buffer->buffers_lost - previous->buffers_lost,
            since_cycles, buffer->begin_cycles);
  add_loss (scan, TRC_MESSAGE_DISCARDED_EVENTS, buffer->events_lost - previous->events_lost,
            since_cycles, buffer->end_cycles);

  add_boundary (scan, TRC_MESSAGE_PACKET_BEGIN,
                trc_ltt_cycles_to_time (source, buffer->begin_cycles), buffer->offset);
  scan_events (scan, buffer);
  add_boundary (scan, TRC_MESSAGE_PACKET_END, trc_ltt_cycles_to_time (source, buffer->end_cycles),
                buffer->offset);
  scan->previous = *buffer;
}

/* Compares where the next sub-buffer, or the end of the file, is with where it should be. */
static void
check_gap (const Scan *scan, gsize next, gboolean is_end)
{
  const TrcLttBuffer *previous = &scan->previous;
  gsize expected = previous->offset + previous->size;

  if (next > expected)
    add_problem (scan,
                 is_end ? _ ("The end of the file is damaged or cut off")
                        : _ ("Damaged sub-buffers were skipped"),
                 expected, next - expected);
  else if (next < expected && !is_end)
    add_problem (scan, _ ("A sub-buffer states a wrong size"), previous->offset, 0);
  else if (next < expected && previous->events.end == previous->used)
    add_problem (scan, describe_cut (), next, 0);
}

static void
scan_file (guint index, gpointer jobs)
{
  const Job *job = (const Job *) jobs + index;
  GBytes *bytes = job->file->bytes;
  g_autoptr (GHashTable) signatures = g_hash_table_new (NULL, NULL);
  g_autofree char *track_name = g_strdup_printf ("CPU %d", job->file->cpu);
  Scan scan = {
    job, { .sink = trc_segment_get_sink (job->segment) }, signatures, track_name, { 0 }
  };
  TrcLttBuffer buffer;
  gsize offset = 0;

  add_boundary (&scan, TRC_MESSAGE_STREAM_BEGIN, TRC_TIME_NONE, 0);

  /* Searching the padding costs little, and a wrong size then cannot hide a sub-buffer. */
  while (trc_ltt_buffer_find (&buffer, bytes, offset))
    {
      if (g_cancellable_is_cancelled (job->intake->cancellable))
        return;

      trc_mapping_prefetch (bytes, buffer.offset, buffer.events.end);
      check_gap (&scan, buffer.offset, FALSE);
      scan_buffer (&scan, &buffer);
      trc_progress_advance (job->intake->progress, trc_ltt_buffer_get_end (&buffer) - offset);
      offset = trc_ltt_buffer_get_end (&buffer);
    }

  check_gap (&scan, g_bytes_get_size (bytes), TRUE);
  trc_progress_advance (job->intake->progress, g_bytes_get_size (bytes) - offset);
  add_boundary (&scan, TRC_MESSAGE_STREAM_END, TRC_TIME_NONE, 0);
  trc_batch_flush (&scan.batch);
}

static void
set_roles (gpointer name, gpointer data, gpointer roles)
{
  static const TrcRole instant = { .type = TRC_ROLE_SPAN, .mark_kind = TRC_MARK_KERNEL };
  const TrcLttChannel *channel = data;
  const GPtrArray *classes = channel->stream_class->event_classes;

  for (guint i = 0; i < classes->len && !channel->is_metadata; i++)
    trc_role_table_set (roles, classes->pdata[i], 0, &instant);
}

void
trc_ltt_scan (TrcSource *source, TrcIntake *intake)
{
  const TrcLttSource *self = (TrcLttSource *) source;
  guint n_jobs = self->files->len;
  g_autofree Job *jobs = g_new (Job, n_jobs);

  for (guint i = 0; i < n_jobs; i++)
    jobs[i] = (Job){ self, intake, self->files->pdata[i], trc_segment_new (), trc_problems_new () };

  g_hash_table_foreach (self->channels, set_roles, intake->roles);
  trc_run_jobs (n_jobs, scan_file, jobs, intake->cancellable);

  for (guint i = 0; i < n_jobs; i++)
    {
      g_ptr_array_add (intake->segments, jobs[i].segment);
      trc_problems_merge (intake->problems, jobs[i].problems);
      trc_problems_free (jobs[i].problems);
    }
}
