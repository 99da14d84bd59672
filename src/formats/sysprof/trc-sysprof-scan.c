/* Turns frames into messages. */

#include <glib/gi18n.h>

#include "formats/kit/trc-scan.h"
#include "formats/sysprof/trc-sysprof-dbus.h"
#include "formats/sysprof/trc-sysprof-private.h"

#define PIECE_SIZE ((gsize) 8 << 20)

/* Frames are found by a chain of loads, which the processor cannot run ahead of by itself. */
#define PREFETCH_DISTANCE 2048
#define FRAMES_AHEAD 16

/* A shorter frame cannot hold two marks, and its length goes unchecked. */
#define LONG_FRAME 192

/* Whether frames start at some place is judged by those that follow, which reach this far. */
#define GUESS_REACH ((gsize) 3 << 16)

/* Of the fields of a mark. */
#define GROUP_SIZE 24
#define NAME_SIZE 40

#define N_WORDS ((GROUP_SIZE + NAME_SIZE) / 8 + 1)
#define RECENT_BITS 11

typedef struct
{
  guint64 words[N_WORDS];
  const TrcSignature *signature;
} RecentMark;

typedef struct
{
  TrcScanner parent;
  RecentMark recent[1 << RECENT_BITS];
} Scanner;

/* What the scanners share. They defer the offsets of counter and metadata frames. */
typedef struct
{
  TrcSysprofSource *source;
  TrcIntake *intake;
  TrcCaptureReader reader;
  TrcSignatureKey keys[TRC_SYSPROF_N_CLASSES];
} Scan;

static gint64
read_time (TrcScanner *scanner, const TrcCaptureFrame *frame, gsize offset)
{
  if (G_LIKELY (trc_time_is_valid (frame->time_ns)))
    return frame->time_ns;

  trc_scanner_report (scanner,
                      /* Translators: this frame is a record in a Sysprof file, not a picture. */
                      _ ("A frame has an impossible time, and is only listed among the events"),
                      offset, 0);
  return TRC_TIME_NONE;
}

/* Both texts have fields of a fixed size. Comparing all of those, with the stale bytes after each
 * text masked out, saves the branches on their lengths, which cannot be predicted. Returns where
 * the signature is kept; if that holds NULL, set it. */
static inline const TrcSignature **
recall_mark (Scanner *self, const TrcCaptureMark *mark, guint64 place)
{
  static const guint64 masks[2 * NAME_SIZE / 8] = { G_MAXUINT64, G_MAXUINT64, G_MAXUINT64,
                                                    G_MAXUINT64, G_MAXUINT64 };
  const char *zeros = (const char *) masks + NAME_SIZE;
  guint64 words[N_WORDS] = { [N_WORDS - 1] = place }, hash = 0, differences = 0;
  RecentMark *recent;

  for (gsize i = 0; i < GROUP_SIZE; i += 8)
    words[i / 8] = trc_hash_load_word (mark->group.data + i) &
                   trc_hash_load_word (zeros - mark->group.length + i);
  for (gsize i = 0; i < NAME_SIZE; i += 8)
    words[(GROUP_SIZE + i) / 8] = trc_hash_load_word (mark->name.data + i) &
                                  trc_hash_load_word (zeros - mark->name.length + i);

  for (gsize i = 0; i < N_WORDS; i++)
    hash += words[i] << i % 2;
  recent = &self->recent[trc_hash_mix (hash, 0) >> (64 - RECENT_BITS)];

  for (gsize i = 0; i < N_WORDS; i++)
    differences |= recent->words[i] ^ words[i];
  if (G_UNLIKELY (differences != 0))
    {
      for (gsize i = 0; i < N_WORDS; i++)
        recent->words[i] = words[i];
      recent->signature = NULL;
    }

  return &recent->signature;
}

static void
send_mark (TrcScanner *scanner, TrcSignatureKey *key, const TrcCaptureFrame *frame, gsize offset)
{
  TrcCaptureMark mark = trc_capture_frame_get_mark (frame);
  gint64 time_ns = read_time (scanner, frame, offset);
  gboolean is_unfinished = frame->cpu == TRC_SYSPROF_UNFINISHED_CPU;
  const TrcSignature **memo = recall_mark (
      (Scanner *) scanner, &mark, (guint64) (guint32) frame->pid << 1 | (guint64) is_unfinished);

  if (G_UNLIKELY (*memo == NULL))
    {
      key->pid = frame->pid;
      key->track_name = mark.group.data;
      key->track_name_length = mark.group.length;
      key->name = mark.name.data;
      key->name_length = mark.name.length;
      key->role_variant = (guint32) is_unfinished;
      *memo = trc_catalog_intern_signature (scanner->intake->catalog, key);
    }

  if (G_UNLIKELY (time_ns == TRC_TIME_NONE || is_unfinished))
    mark.duration_ns = 0;
  else if (G_UNLIKELY (mark.duration_ns < 0 || mark.duration_ns > TRC_TIME_LIMIT - time_ns))
    {
      trc_scanner_report (
          scanner, _ ("A mark has an impossible duration, and is shown as an instant"), offset, 0);
      mark.duration_ns = 0;
    }

  trc_batch_add_event (&scanner->batch, *memo, time_ns, mark.duration_ns, offset);
}

/* Returns NULL if there is no message. Sysprof stores none of one that is too large. */
static char *
name_dbus_message (TrcScanner *scanner, const TrcCaptureFrame *frame, gsize offset)
{
  TrcCaptureDBusMessage dbus = trc_capture_frame_get_dbus_message (frame);
  g_autoptr (GDBusMessage) message = trc_dbus_message_parse (dbus.message);

  if (message == NULL && dbus.message.length > 0 && !dbus.too_large &&
      !trc_capture_frame_is_overrun (frame))
    trc_scanner_report (scanner, _ ("A D-Bus message cannot be read, and is only shown as bytes"),
                        offset, 0);

  return message != NULL ? trc_dbus_message_dup_name (message) : NULL;
}

static void
send_other_frame (const Scan *scan, TrcScanner *scanner, const TrcCaptureFrame *frame, gsize offset)
{
  TrcSignatureKey key = scan->keys[trc_sysprof_get_class_index (frame)];
  gint64 time_ns = read_time (scanner, frame, offset);
  g_autofree char *name =
      frame->type == TRC_CAPTURE_DBUS_MESSAGE ? name_dbus_message (scanner, frame, offset) : NULL;

  if (name != NULL)
    trc_signature_key_set_name (&key, name);

  key.pid = frame->pid;
  if (key.event_class->id == TRC_SYSPROF_THREAD_SAMPLE)
    key.tid = trc_capture_frame_get_stack (frame).tid;

  if (frame->type == TRC_CAPTURE_LOG)
    trc_signature_key_set_name (
        &key, trc_sysprof_get_severity_name (trc_capture_frame_get_log (frame).severity));
  else if (trc_capture_frame_is_overrun (frame))
    /* Translators: this frame is a record in a Sysprof file, not a picture. */
    trc_scanner_report (scanner, _ ("A frame holds less than it says"), offset, 0);

  if (frame->type == TRC_CAPTURE_COUNTER_DEFINE || frame->type == TRC_CAPTURE_COUNTER_SET ||
      frame->type == TRC_CAPTURE_METADATA)
    g_array_append_val (scanner->deferred, offset);

  if (frame->type == TRC_CAPTURE_FILE_CHUNK && trc_capture_frame_holds_threads (frame))
    trc_sysprof_send_threads (scanner, frame, offset);
  else
    trc_batch_add_event (&scanner->batch,
                         trc_catalog_intern_signature (scanner->intake->catalog, &key), time_ns, 0,
                         offset);
}

/* Bytes that are still to come could prove a guess wrong. */
static gboolean
is_too_early_to_guess (const Scan *scan, gsize offset)
{
  return scan->intake->is_growing && scan->reader.size - offset < GUESS_REACH;
}

/* Returns how far frames resume after the bad one at @offset, or 0 if they do not. */
static gsize
skip_damage (const Scan *scan, TrcScanner *scanner, gsize offset)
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
  trc_scanner_report (scanner, _ ("Damaged frames were skipped"), offset, next - offset);
  return next - offset;
}

/* Returns the true length of a frame: less than it says if other frames start where its text ends.
 * It is 0 if that cannot be told yet. */
static gsize
check_length (const Scan *scan, TrcScanner *scanner, const TrcCaptureFrame *frame, gsize offset)
{
  gsize needed = trc_capture_frame_get_needed_length (frame);

  if (frame->length - needed < TRC_CAPTURE_FRAME_HEADER_SIZE ||
      trc_capture_reader_find_frame (&scan->reader, offset + needed, offset + needed + 1) !=
          offset + needed)
    return frame->length;
  if (is_too_early_to_guess (scan, offset + needed))
    return 0;

  /* Translators: this frame is a record in a Sysprof file, not a picture. */
  trc_scanner_report (scanner, _ ("A frame states a wrong length"), offset, 0);
  return needed;
}

static gsize
find_frame (TrcScanner *scanner, gsize from, gsize limit)
{
  return trc_capture_reader_find_frame (&((const Scan *) scanner->shared)->reader, from, limit);
}

static gsize
read_frames (TrcScanner *scanner, gsize offset, gsize limit)
{
  const Scan *scan = scanner->shared;
  const TrcCaptureReader *reader = &scan->reader;
  TrcSignatureKey mark_key = scan->keys[TRC_CAPTURE_MARK];
  gsize length = 1;

  while (offset < limit && length > 0)
    {
      TrcCaptureFrame frame;
      TrcCaptureStatus status = trc_capture_reader_read (reader, offset, &frame);

      if (G_UNLIKELY (status != TRC_CAPTURE_OK))
        {
          length = skip_damage (scan, scanner, offset);
          offset += length;
          continue;
        }

      if (reader->size - offset > 2 * (gsize) PREFETCH_DISTANCE)
        {
          __builtin_prefetch (frame.data + PREFETCH_DISTANCE);
          __builtin_prefetch (frame.data + PREFETCH_DISTANCE + 64);
        }

      length =
          frame.length < LONG_FRAME ? frame.length : check_length (scan, scanner, &frame, offset);
      if (G_LIKELY (length > 0 && frame.type == TRC_CAPTURE_MARK))
        send_mark (scanner, &mark_key, &frame, offset);
      else if (length > 0)
        send_other_frame (scan, scanner, &frame, offset);
      offset += length;
    }

  return offset;
}

static void
visit_ordered_frames (const Scan *scan, const GArray *offsets, TrcCaptureType type)
{
  TrcSysprofSource *source = scan->source;

  for (guint i = 0; i < offsets->len; i++)
    {
      gsize offset = g_array_index (offsets, gsize, i);
      TrcCaptureFrame frame;

      if (i + FRAMES_AHEAD < offsets->len)
        __builtin_prefetch (scan->reader.data + g_array_index (offsets, gsize, i + FRAMES_AHEAD));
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

void
trc_sysprof_scan (TrcSource *source, TrcIntake *intake)
{
  static const TrcRecordFuncs funcs = { PIECE_SIZE, find_frame, read_frames };
  TrcSysprofSource *self = (TrcSysprofSource *) source;
  Scan scan = { self, intake, trc_sysprof_get_reader (self) };
  g_autoptr (GArray) offsets = g_array_new (FALSE, FALSE, sizeof (gsize));

  for (guint i = 0; i < TRC_SYSPROF_N_CLASSES; i++)
    {
      scan.keys[i] = trc_signature_key_new (trc_source_get_class (source, i), source->stream);
      trc_signature_key_set_track (&scan.keys[i], trc_sysprof_get_track_name (i));
      trc_signature_key_set_name (&scan.keys[i], scan.keys[i].event_class->name);
    }

  trc_scan_records (&(TrcScan){ source, intake, &scan, sizeof (Scanner), .deferred = offsets },
                    &funcs, self->mappings->pdata[self->mappings->len - 1], &self->resume_offset,
                    scan.reader.size);

  /* A set may come before its definition. */
  visit_ordered_frames (&scan, offsets, TRC_CAPTURE_COUNTER_DEFINE);
  visit_ordered_frames (&scan, offsets, TRC_CAPTURE_COUNTER_SET);
  visit_ordered_frames (&scan, offsets, TRC_CAPTURE_METADATA);
  if (!intake->is_growing)
    report_end (&scan);
}
