/* Turns frames into messages, on all cores.
 *
 * The file is split into pieces. Each worker guesses where the first frame of its piece starts.
 * Afterwards a guess is right if the piece before ends on it; a piece with a wrong guess is scanned
 * again from the true place. So the result is always that of one scan from the start. */

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "formats/sysprof/trc-sysprof-private.h"

#define PIECE_SIZE ((gsize) 8 << 20)

/* Frames are found by a chain of loads, which the processor cannot run ahead of by itself. */
#define PREFETCH_DISTANCE 1024

/* A shorter frame cannot hold two marks, and its length goes unchecked. */
#define LONG_FRAME 192

/* Whether frames start at some place is judged by those that follow, which reach this far. */
#define GUESS_REACH ((gsize) 3 << 16)

typedef struct
{
  gsize begin;      /* Of its first frame. */
  gsize end;        /* Of its last frame, which may reach into the next piece. */
  gboolean is_last; /* No frame follows it, or none yet. */
  TrcSegment *segment;
  TrcProblems *problems;
  GArray *ordered_frames; /* Offsets of counter and metadata frames, which one thread reads. */
} Piece;

typedef struct
{
  TrcSysprofSource *source;
  TrcIntake *intake;
  TrcCaptureReader reader;
  gsize begin;
  TrcSignatureKey keys[TRC_CAPTURE_N_TYPES];
  Piece *pieces;
} Scan;

typedef struct
{
  TrcSignatureKey mark_key;
  TrcBatch batch;
} Sender;

static void
clear_piece (Piece *piece)
{
  g_clear_pointer (&piece->segment, trc_segment_free);
  g_clear_pointer (&piece->problems, trc_problems_free);
  g_clear_pointer (&piece->ordered_frames, g_array_unref);
}

static void
add_problem (const Scan *scan,
             Piece *piece,
             const char *description,
             gsize offset,
             gsize lost_bytes)
{
  trc_problems_add (piece->problems, scan->source->parent.trace->name, description, offset,
                    lost_bytes);
}

static gint64
read_time (const Scan *scan, Piece *piece, const TrcCaptureFrame *frame, gsize offset)
{
  if (G_LIKELY (trc_time_is_valid (frame->time_ns)))
    return frame->time_ns;

  add_problem (scan, piece,
               /* Translators: this frame is a record in a Sysprof file, not a picture. */
               _ ("A frame has an impossible time, and is only listed among the events"), offset,
               0);
  return TRC_TIME_NONE;
}

static void
send_mark (const Scan *scan,
           Piece *piece,
           Sender *sender,
           const TrcCaptureFrame *frame,
           gsize offset)
{
  TrcCaptureMark mark = trc_capture_frame_get_mark (frame);
  gint64 time_ns = read_time (scan, piece, frame, offset);
  TrcSignatureKey *key = &sender->mark_key;

  key->pid = frame->pid;
  key->track_name = mark.group.data;
  key->track_name_length = mark.group.length;
  key->name = mark.name.data;
  key->name_length = mark.name.length;
  key->role_variant = frame->cpu == TRC_SYSPROF_UNFINISHED_CPU;

  if (G_UNLIKELY (time_ns == TRC_TIME_NONE || key->role_variant != 0))
    mark.duration_ns = 0;
  else if (G_UNLIKELY (mark.duration_ns < 0 || mark.duration_ns > TRC_TIME_LIMIT - time_ns))
    {
      add_problem (scan, piece, _ ("A mark has an impossible duration, and is shown as an instant"),
                   offset, 0);
      mark.duration_ns = 0;
    }

  trc_batch_add_event (&sender->batch, trc_catalog_intern_signature (scan->intake->catalog, key),
                       time_ns, mark.duration_ns, offset);
}

static void
send_other_frame (const Scan *scan,
                  Piece *piece,
                  Sender *sender,
                  const TrcCaptureFrame *frame,
                  gsize offset)
{
  TrcSignatureKey key = scan->keys[trc_sysprof_get_class_index (frame)];
  gint64 time_ns = read_time (scan, piece, frame, offset);

  key.pid = frame->pid;

  if (frame->type == TRC_CAPTURE_LOG)
    {
      key.name = trc_sysprof_get_severity_name (trc_capture_frame_get_log (frame).severity);
      key.name_length = strlen (key.name);
    }
  else if (trc_capture_frame_is_overrun (frame))
    /* Translators: this frame is a record in a Sysprof file, not a picture. */
    add_problem (scan, piece, _ ("A frame holds less than it says"), offset, 0);

  if (frame->type == TRC_CAPTURE_COUNTER_DEFINE || frame->type == TRC_CAPTURE_COUNTER_SET ||
      frame->type == TRC_CAPTURE_METADATA)
    g_array_append_val (piece->ordered_frames, offset);

  trc_batch_add_event (&sender->batch, trc_catalog_intern_signature (scan->intake->catalog, &key),
                       time_ns, 0, offset);
}

/* Bytes that are still to come could prove a guess wrong. */
static gboolean
is_too_early_to_guess (const Scan *scan, gsize offset)
{
  return scan->intake->is_growing && scan->reader.size - offset < GUESS_REACH;
}

/* Returns how far frames resume after the bad one at @offset, or 0 if they do not. */
static gsize
skip_damage (const Scan *scan, Piece *piece, gsize offset)
{
  const TrcCaptureReader *reader = &scan->reader;
  gsize next = offset + 1;

  /* In steps, so that a long search can be cancelled. */
  for (gsize limit = next; next == limit && limit < reader->size &&
                           !g_cancellable_is_cancelled (scan->intake->cancellable);)
    {
      limit = MIN (limit + PIECE_SIZE, reader->size);
      next = trc_capture_reader_find_frame (reader, next, limit);
    }

  if (next >= reader->size || is_too_early_to_guess (scan, next))
    return 0;

  /* Translators: this frame is a record in a Sysprof file, not a picture. */
  add_problem (scan, piece, _ ("Damaged frames were skipped"), offset, next - offset);
  return next - offset;
}

/* Returns the true length of a frame: less than it says if other frames start where its text ends.
 * It is 0 if that cannot be told yet. */
static gsize
check_length (const Scan *scan, Piece *piece, const TrcCaptureFrame *frame, gsize offset)
{
  gsize needed = trc_capture_frame_get_needed_length (frame);

  if (frame->length - needed < TRC_CAPTURE_FRAME_HEADER_SIZE ||
      trc_capture_reader_find_frame (&scan->reader, offset + needed, offset + needed + 1) !=
          offset + needed)
    return frame->length;
  if (is_too_early_to_guess (scan, offset + needed))
    return 0;

  /* Translators: this frame is a record in a Sysprof file, not a picture. */
  add_problem (scan, piece, _ ("A frame states a wrong length"), offset, 0);
  return needed;
}

static gsize
get_piece_limit (const Scan *scan, guint index)
{
  return MIN (scan->begin + (index + 1) * PIECE_SIZE, scan->reader.size);
}

static void
scan_piece (const Scan *scan, guint index, gsize begin)
{
  const TrcCaptureReader *reader = &scan->reader;
  Piece *piece = &scan->pieces[index];
  gsize limit = get_piece_limit (scan, index);
  TrcMessage boundary = { .type = TRC_MESSAGE_STREAM_BEGIN,
                          .stream = scan->source->stream,
                          .time_ns = TRC_TIME_NONE };
  gsize offset = begin, length = 1;
  Sender sender;

  clear_piece (piece);
  *piece = (Piece){ begin,
                    begin,
                    FALSE,
                    trc_segment_new (),
                    trc_problems_new (),
                    g_array_new (FALSE, FALSE, sizeof (gsize)) };

  sender.mark_key = scan->keys[TRC_CAPTURE_MARK];
  sender.batch.sink = trc_segment_get_sink (piece->segment);
  sender.batch.length = 0;
  trc_batch_add (&sender.batch, boundary);

  while (offset < limit && length > 0)
    {
      TrcCaptureFrame frame;
      TrcCaptureStatus status = trc_capture_reader_read (reader, offset, &frame);

      if (G_UNLIKELY (status != TRC_CAPTURE_OK))
        {
          length = skip_damage (scan, piece, offset);
          offset += length;
          continue;
        }

      if (reader->size - offset > 2 * (gsize) PREFETCH_DISTANCE)
        {
          __builtin_prefetch (frame.data + PREFETCH_DISTANCE);
          __builtin_prefetch (frame.data + PREFETCH_DISTANCE + 64);
        }

      length =
          frame.length < LONG_FRAME ? frame.length : check_length (scan, piece, &frame, offset);
      if (G_LIKELY (length > 0 && frame.type == TRC_CAPTURE_MARK))
        send_mark (scan, piece, &sender, &frame, offset);
      else if (length > 0)
        send_other_frame (scan, piece, &sender, &frame, offset);
      offset += length;
    }

  boundary.type = TRC_MESSAGE_STREAM_END;
  trc_batch_add (&sender.batch, boundary);
  trc_batch_flush (&sender.batch);
  piece->end = offset;
  piece->is_last = length == 0;
}

static void
guess_and_scan_piece (guint index, gpointer user_data)
{
  const Scan *scan = user_data;
  gsize from = scan->begin + index * PIECE_SIZE;
  gsize limit = get_piece_limit (scan, index);

  trc_mapping_prefetch (scan->source->mappings->pdata[scan->source->mappings->len - 1], from,
                        limit - from);
  scan_piece (scan, index,
              index == 0 ? from : trc_capture_reader_find_frame (&scan->reader, from, limit));
  trc_progress_advance (scan->intake->progress, limit - from);
}

static void
visit_ordered_frames (const Scan *scan, const Piece *piece, TrcCaptureType type)
{
  TrcSysprofSource *source = scan->source;

  for (guint i = 0; i < piece->ordered_frames->len; i++)
    {
      gsize offset = g_array_index (piece->ordered_frames, gsize, i);
      TrcCaptureFrame frame;

      if (trc_capture_reader_read (&scan->reader, offset, &frame) != TRC_CAPTURE_OK ||
          frame.type != type)
        continue;

      if (type == TRC_CAPTURE_METADATA)
        trc_sysprof_read_ending (source, &frame, scan->intake->problems);
      else if (type == TRC_CAPTURE_COUNTER_DEFINE)
        scan->intake->revises |= trc_sysprof_counters_define (source->counters, &frame);
      else if (trc_sysprof_counters_note_set (source->counters, &frame))
        g_array_append_val (source->doubtful_sets, offset);
    }
}

/* Only the first slot can be judged: in the others, an unknown id is stale bytes. */
static void
judge_doubtful_sets (const Scan *scan, TrcProblems *problems)
{
  const TrcSysprofSource *source = scan->source;

  for (guint i = 0; i < source->doubtful_sets->len; i++)
    {
      gsize offset = g_array_index (source->doubtful_sets, gsize, i);
      TrcCaptureFrame frame;

      if (trc_capture_reader_read (&scan->reader, offset, &frame) == TRC_CAPTURE_OK &&
          frame.type == TRC_CAPTURE_COUNTER_SET && trc_capture_frame_get_n_slots (&frame) > 0 &&
          trc_sysprof_counters_lookup (source->counters, frame.pid,
                                       trc_capture_frame_get_slot (&frame, 0).id) == NULL)
        trc_problems_add (problems, source->parent.trace->name,
                          _ ("Values of a counter that was never defined were left out"), offset,
                          0);
    }
}

static void
report_end (const Scan *scan)
{
  TrcIntake *intake = scan->intake;
  TrcProblems *problems = intake->mendable != NULL ? intake->mendable : intake->problems;
  gsize offset = scan->source->resume_offset;
  TrcCaptureFrame frame;

  if (offset < scan->reader.size)
    trc_problems_add (
        problems, scan->source->parent.trace->name,
        trc_capture_reader_read (&scan->reader, offset, &frame) == TRC_CAPTURE_CUT
            /* Translators: this frame is a record in a Sysprof file, not a picture. */
            ? _ ("The capture is cut off inside a frame")
            : _ ("The end of the capture is damaged"),
        offset, scan->reader.size - offset);

  trc_sysprof_report_unfinished (scan->source, problems);
  judge_doubtful_sets (scan, problems);
}

static void
join_pieces (const Scan *scan, guint n_pieces)
{
  TrcIntake *intake = scan->intake;

  for (guint i = 0; i < n_pieces; i++)
    {
      if (g_cancellable_is_cancelled (intake->cancellable))
        return;
      if (i > 0 && scan->pieces[i].begin != scan->pieces[i - 1].end)
        scan_piece (scan, i, scan->pieces[i - 1].end);
      visit_ordered_frames (scan, &scan->pieces[i], TRC_CAPTURE_COUNTER_DEFINE);
      scan->source->resume_offset = scan->pieces[i].end;
      if (scan->pieces[i].is_last)
        n_pieces = i + 1;
    }

  /* A set may come before its definition. */
  for (guint i = 0; i < n_pieces; i++)
    {
      visit_ordered_frames (scan, &scan->pieces[i], TRC_CAPTURE_COUNTER_SET);
      trc_problems_merge (intake->problems, scan->pieces[i].problems);
      visit_ordered_frames (scan, &scan->pieces[i], TRC_CAPTURE_METADATA);
      g_ptr_array_add (intake->segments, g_steal_pointer (&scan->pieces[i].segment));
    }

  if (!intake->is_growing)
    report_end (scan);
}

void
trc_sysprof_scan (TrcSource *source, TrcIntake *intake)
{
  TrcSysprofSource *self = (TrcSysprofSource *) source;
  guint n_pieces = (guint) ((self->size - self->resume_offset) / PIECE_SIZE + 1);
  g_autofree Piece *pieces = g_new0 (Piece, n_pieces);
  Scan scan = { self, intake, trc_sysprof_get_reader (self), self->resume_offset,
                .pieces = pieces };

  for (guint i = 0; i < TRC_CAPTURE_N_TYPES; i++)
    scan.keys[i] = (TrcSignatureKey){
      .event_class = self->classes[i],
      .stream = self->stream,
      .cpu = TRC_CPU_NONE,
      .tid = TRC_ID_NONE,
      .track_name = trc_sysprof_get_track_name (i),
      .track_name_length = strlen (trc_sysprof_get_track_name (i)),
      .name = self->classes[i]->name,
      .name_length = strlen (self->classes[i]->name),
    };

  trc_run_jobs (n_pieces, guess_and_scan_piece, &scan, intake->cancellable);
  join_pieces (&scan, n_pieces);

  for (guint i = 0; i < n_pieces; i++)
    clear_piece (&pieces[i]);
}
