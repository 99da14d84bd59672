/* Turns pages into messages. A page begins with its own time, so each can be read by itself, and
 * damage costs no more than the rest of one. */

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "base/trc-spool.h"
#include "base/trc-time.h"
#include "formats/kit/trc-atrace.h"
#include "formats/kit/trc-classes.h"
#include "formats/trace-dat/trc-dat-calls.h"
#include "formats/trace-dat/trc-dat-private.h"

/* For reading only the start. */
#define USUAL_PACKING 8
#define MIN_START_SIZE ((gsize) 16 << 10)

#define PIECE_SIZE ((gsize) 2 << 20)
#define MAX_CHUNK_SIZE (256u << 20)

/* Of the word that has the length of a page. */
#define LENGTH_MASK ((1u << 27) - 1)
#define HAS_LOSS_COUNT (1u << 30)
#define FOLLOWS_LOSS (1u << 31)

/* A time stamp lacks the top bits of the time. */
#define TIME_STAMP_MASK ((G_GUINT64_CONSTANT (1) << 59) - 1)

typedef struct
{
  TrcLock lock; /* For the classes and the spool. */

  /* Events are decoded from their pages later, so those are unpacked to a file. */
  TrcSpool *spool;
} Shared;

typedef struct
{
  guint index; /* Of its piece. */
  guint64 count;
  gint64 begin_ns; /* TRC_TIME_NONE if no event of the piece came before. */
  gint64 end_ns;
} Loss;

/* One piece, as it is read. */
typedef struct
{
  TrcScanner *scanner;
  TrcDatSource *source;
  TrcDatPiece *piece;
  guint index;
  gint64 last_ns;
  gint32 last_tid;
  TrcDatCalls *calls;
} Reading;

static void
add_piece (TrcDatSource *self, const TrcDatBuffer *buffer, TrcChars data)
{
  TrcDatPiece piece = { buffer, data, trc_chars_clip (data, buffer->is_packed ? 0 : G_MAXSIZE),
                        NULL, TRC_TIME_NONE };

  if (!trc_chars_is_empty (data))
    g_array_append_val (self->pieces, piece);
}

static void
split_pages (TrcDatSource *self, const TrcDatBuffer *buffer)
{
  gsize size = MAX (PIECE_SIZE / buffer->page_size, 1) * buffer->page_size;

  for (TrcChars rest = buffer->data; !trc_chars_is_empty (rest);)
    {
      TrcChars data = trc_chars_clip (rest, size);

      add_piece (self, buffer, data);
      rest.begin = data.end;
    }
}

/* The size of the buffer says all that its count of chunks does. */
static void
split_chunks (TrcDatSource *self, const TrcDatBuffer *buffer, guint64 *room, TrcProblems *problems)
{
  TrcCursor cursor = { buffer->data, self->file.is_big_endian };

  trc_cursor_take_u32 (&cursor);
  while (!trc_chars_is_empty (cursor.rest))
    {
      TrcChars data = { cursor.rest.begin, cursor.rest.begin };

      for (gsize size = 0; size < PIECE_SIZE && !trc_chars_is_empty (cursor.rest);)
        {
          guint32 plain_size = trc_dat_take_chunk (&cursor).plain_size;

          if (plain_size > MIN (*room, MAX_CHUNK_SIZE))
            {
              trc_problems_add (problems, self->file.name,
                                _ ("Compressed events would unpack to more than the limit"),
                                trc_dat_file_get_offset (&self->file, data.end),
                                (guint64) (buffer->data.end - data.end));
              add_piece (self, buffer, data);
              return;
            }

          *room -= plain_size;
          size += plain_size;
          data.end = cursor.rest.begin;
        }

      add_piece (self, buffer, data);
    }
}

typedef struct
{
  GByteArray *pages;
  guint limit;
} Unpacking;

static gboolean
append_cb (const guint8 *data, gsize size, gpointer user_data)
{
  Unpacking *self = user_data;

  if (size > self->limit - self->pages->len)
    return FALSE;

  g_byte_array_append (self->pages, data, (guint) size);
  return TRUE;
}

static void
unpack_chunk (const Reading *self, TrcDatChunk chunk, GByteArray *pages)
{
  const TrcDatFile *file = &self->source->file;
  TrcInflation inflation = { file->compression, (const guint8 *) chunk.packed.begin,
                             trc_chars_length (chunk.packed) };
  Unpacking unpacking = { pages, pages->len + MIN (chunk.plain_size, MAX_CHUNK_SIZE) };

  if (inflation.size > 0)
    trc_inflate (&inflation, append_cb, &unpacking);
  if (chunk.is_cut || inflation.outcome != TRC_INFLATED_WHOLE || pages->len != unpacking.limit ||
      pages->len % self->piece->buffer->page_size != 0)
    trc_scanner_report (self->scanner, _ ("Compressed events are cut off or damaged"),
                        trc_dat_file_get_offset (file, chunk.packed.begin), inflation.size);

  g_byte_array_set_size (pages, pages->len - pages->len % self->piece->buffer->page_size);
}

static GBytes *
keep (Shared *shared, const GByteArray *pages, GError **error)
{
  TRC_HOLD (&shared->lock);

  if (trc_spool_write (shared->spool, pages->data, pages->len, error))
    return trc_spool_take (shared->spool, error);

  trc_spool_discard (shared->spool);
  return NULL;
}

static void
unpack (const Reading *self)
{
  TrcDatPiece *piece = self->piece;
  TrcCursor cursor = { piece->data, self->source->file.is_big_endian };
  g_autoptr (GByteArray) pages = g_byte_array_new ();
  g_autoptr (GError) error = NULL;

  while (!trc_chars_is_empty (cursor.rest) && pages->len <= PIECE_SIZE)
    unpack_chunk (self, trc_dat_take_chunk (&cursor), pages);
  if (pages->len == 0)
    return;

  piece->unpacked = keep (self->scanner->shared, pages, &error);
  if (piece->unpacked != NULL)
    piece->pages = trc_chars_from_bytes (piece->unpacked);
  else
    trc_intake_fail (self->scanner->intake, g_steal_pointer (&error));
}

/* In compressed events, the place is that of their piece. */
static void
report (const Reading *self, const char *description, TrcChars lost)
{
  trc_scanner_report (self->scanner, description,
                      trc_dat_file_get_offset (&self->source->file, self->piece->unpacked != NULL
                                                                        ? self->piece->data.begin
                                                                        : lost.begin),
                      trc_chars_length (lost));
}

/* Returns TRC_TIME_NONE if it is out of range. */
static inline gint64
convert_time (const TrcDatFile *file, guint64 ticks)
{
  if (G_UNLIKELY (file->multiplier != 0))
    ticks = ((ticks & G_MAXUINT32) * file->multiplier >> file->shift) +
            ((ticks >> 32) * file->multiplier << (32 - file->shift));

  ticks += file->offset_ns;
  return trc_time_is_valid ((gint64) ticks) ? (gint64) ticks : TRC_TIME_NONE;
}

static TrcEventClass *
ensure_class (const Reading *self, TrcDatKind *kind)
{
  TRC_HOLD (&((Shared *) self->scanner->shared)->lock);

  if (kind->event_class == NULL)
    kind->event_class = trc_stream_class_add_dynamic_class (
        self->source->parent.stream->stream_class, kind->tracepoint->name);

  return kind->event_class;
}

static TrcTaskNote *
note_thread (const Reading *self, gint32 tid)
{
  TrcTaskNote *thread = trc_task_notes_ensure (self->scanner->notes, TRC_ID_NONE, tid);

  if (tid != 0 && trc_chars_is_empty (thread->name))
    thread->name = trc_dat_names_find_comm (&self->source->names, tid);
  return thread;
}

/* @tid is 0 for an event of the CPU. */
static const TrcSignature *
intern (const Reading *self, TrcDatKind *kind, gint32 tid, guint64 address)
{
  TrcSignatureKey key =
      trc_signature_key_new (ensure_class (self, kind), self->source->parent.stream);
  TrcChars function = trc_dat_names_find_function (&self->source->names, address);
  char number[sizeof "0xffffffffffffffff"];

  key.cpu = tid == 0 ? self->piece->buffer->cpu : TRC_CPU_NONE;
  key.tid = tid == 0 ? TRC_ID_NONE : tid;
  if (kind->shape < TRC_DAT_FUNCTION)
    return trc_scanner_intern (self->scanner, key);

  if (trc_chars_is_empty (function))
    function = (TrcChars){ number, number + g_snprintf (number, sizeof number,
                                                        "0x%" G_GINT64_MODIFIER "x", address) };
  key.name = function.begin;
  key.name_length = trc_chars_length (function);
  return kind->shape == TRC_DAT_FUNCTION ? trc_scanner_intern (self->scanner, key)
                                         : trc_scanner_intern_kernel_call (self->scanner, key);
}

static void
send_marker (const Reading *self, TrcChars text, gint32 tid, gint64 time_ns, guint64 locator)
{
  TrcAtraceMark mark = trc_atrace_parse (text.begin, trc_chars_length (text));
  TrcSignatureKey key = { self->source->marker_class, self->source->parent.stream, .tid = tid };

  trc_atrace_note_process (&mark, note_thread (self, tid));
  trc_atrace_send (&mark, self->scanner, key, time_ns, locator);
}

static void
add_call (const Reading *self, const TrcDatKind *kind, TrcCursor record, TrcDatCall call)
{
  gint64 begin_ns = TRC_TIME_NONE, end_ns = TRC_TIME_NONE;

  trc_raw_field_read_number (kind->calltime, record, &begin_ns);
  trc_raw_field_read_number (kind->rettime, record, &end_ns);
  if (kind->shape == TRC_DAT_CALL)
    trc_dat_calls_enter (self->calls, call);
  else
    trc_dat_calls_leave (self->calls, call, begin_ns, end_ns);
}

/* Returns FALSE if the file does not describe it. */
static inline gboolean
send_event (Reading *self, TrcCursor record, gint64 time_ns, guint64 locator)
{
  TrcCursor common = record;
  TrcDatKind *kind = trc_dat_get_kind (self->source, trc_cursor_take_u16 (&common));
  const TrcSignature **signature;
  gint64 address = 0;
  gint32 tid;

  trc_cursor_take_u16 (&common);
  tid = (gint32) trc_cursor_take_u32 (&common);
  if (G_UNLIKELY (kind == NULL || common.has_overrun))
    return FALSE;

  if (tid != self->last_tid)
    note_thread (self, self->last_tid = tid);

  if (kind->shape == TRC_DAT_MARKER)
    {
      trc_cursor_take (&record, kind->subject->offset);
      send_marker (self, trc_chars_until_nul (record.rest), tid, time_ns, locator);
      return TRUE;
    }

  if (kind->shape >= TRC_DAT_FUNCTION)
    trc_raw_field_read_number (kind->subject, record, &address);
  tid = kind->is_of_cpu ? 0 : tid;
  signature = trc_scanner_recall (self->scanner, kind, tid == 0, (guint64) address,
                                  (guint64) (tid == 0 ? self->piece->buffer->cpu : tid));
  if (G_UNLIKELY (*signature == NULL))
    *signature = intern (self, kind, tid, (guint64) address);

  if (kind->shape >= TRC_DAT_CALL)
    add_call (self, kind, record, (TrcDatCall){ *signature, locator, time_ns, address, tid });
  else
    trc_batch_add_event (&self->scanner->batch, *signature, time_ns, 0, locator);
  return TRUE;
}

static void
read_records (Reading *self, TrcCursor records, guint64 ticks)
{
  while (!trc_chars_is_empty (records.rest))
    {
      const char *begin = records.rest.begin;
      TrcDatRecord record = trc_dat_take_record (&records);
      gint64 time_ns;

      ticks = record.delta + (record.type == TRC_DAT_TIME_STAMP ? ticks & ~TIME_STAMP_MASK : ticks);
      time_ns = convert_time (&self->source->file, ticks);
      if (G_UNLIKELY (records.has_overrun || time_ns == TRC_TIME_NONE))
        {
          report (self, _ ("A page of events is cut off or damaged"),
                  (TrcChars){ begin, records.rest.end });
          return;
        }

      if (record.type > TRC_DAT_MAX_DATA_TYPE)
        continue;

      if (send_event (self, record.data, time_ns,
                      (guint64) self->index << 32 | (guint64) (begin - self->piece->pages.begin)))
        self->last_ns = time_ns;
      else
        report (self, _ ("An event is of a kind that the file does not describe"),
                (TrcChars){ begin, records.rest.begin });
    }
}

static void
read_page (Reading *self, TrcChars bytes)
{
  const TrcDatFile *file = &self->source->file;
  TrcCursor page = { bytes, file->is_big_endian }, records;
  guint64 ticks = trc_cursor_take_u64 (&page);
  guint64 word = trc_cursor_take_number (&page, file->long_size);
  guint length = word & LENGTH_MASK;

  if (page.has_overrun || length > self->piece->buffer->page_size - sizeof ticks - file->long_size)
    {
      report (self, _ ("A page of events is cut off or damaged"), bytes);
      return;
    }

  records = (TrcCursor){ trc_chars_clip (page.rest, length), file->is_big_endian };
  trc_cursor_take (&page, length);
  if ((word & FOLLOWS_LOSS) != 0)
    {
      Loss loss = { self->index, 0, self->last_ns, convert_time (file, ticks) };

      if ((word & HAS_LOSS_COUNT) != 0)
        loss.count = trc_cursor_take_number (&page, file->long_size);
      g_array_append_val (self->scanner->deferred, loss);
    }

  read_records (self, records, ticks);
}

static void
read_piece (TrcScanner *scanner, guint index)
{
  TrcDatSource *source = (TrcDatSource *) scanner->source;
  TrcDatPiece *piece = &g_array_index (source->pieces, TrcDatPiece, index);
  g_autoptr (TrcDatCalls) calls = trc_dat_calls_new ();
  Reading reading = { scanner, source, piece, index, TRC_TIME_NONE, 0, calls };

  trc_mapping_prefetch (source->parent.bytes,
                        (gsize) trc_dat_file_get_offset (&source->file, piece->data.begin),
                        trc_chars_length (piece->data));
  if (piece->buffer->is_packed)
    unpack (&reading);

  for (TrcChars rest = piece->pages; !trc_chars_is_empty (rest);)
    {
      TrcChars page = trc_chars_clip (rest, piece->buffer->page_size);

      read_page (&reading, page);
      rest.begin = page.end;
    }

  trc_dat_calls_send (calls, &scanner->batch);
  piece->last_ns = reading.last_ns;
  trc_progress_advance (scanner->intake->progress, trc_chars_length (piece->data));
}

/* A loss lasts from the last event of its buffer, which may lie in the piece before. */
static void
send_losses (const TrcDatSource *self, const GArray *losses, TrcIntake *intake)
{
  for (guint i = 0; i < losses->len; i++)
    {
      Loss loss = g_array_index (losses, Loss, i);
      const TrcDatPiece *piece = &g_array_index (self->pieces, TrcDatPiece, loss.index);

      if (loss.begin_ns == TRC_TIME_NONE && loss.index > 0 && piece[-1].buffer == piece->buffer)
        loss.begin_ns = piece[-1].last_ns;
      trc_intake_add (intake, trc_message_new_loss (self->parent.stream, loss.count, loss.begin_ns,
                                                    loss.end_ns));
    }
}

/* Each buffer keeps the same share, so that all end at about one time. */
static void
keep_start (TrcDatFile *file, gsize start_size)
{
  for (guint i = 0; i < file->buffers->len; i++)
    {
      TrcDatBuffer *buffer = &g_array_index (file->buffers, TrcDatBuffer, i);
      double share = (double) start_size / (double) MAX (file->buffered_size, 1) /
                     (buffer->is_packed ? USUAL_PACKING : 1);
      gsize size = (gsize) (share * (double) trc_chars_length (buffer->data));

      buffer->data = trc_chars_clip (buffer->data, MAX (size, MIN_START_SIZE));
    }
}

void
trc_dat_scan (TrcDatSource *self, TrcIntake *intake)
{
  g_autoptr (GArray) losses = g_array_new (FALSE, FALSE, sizeof (Loss));
  g_autoptr (TrcSpool) spool = trc_spool_new ();
  guint64 room = trc_get_disk_inflation_limit (self->file.buffered_size);
  Shared shared = { .spool = spool };

  if (intake->start_size > 0)
    keep_start (&self->file, intake->start_size);

  for (guint i = 0; i < self->file.buffers->len; i++)
    {
      const TrcDatBuffer *buffer = &g_array_index (self->file.buffers, TrcDatBuffer, i);

      if (buffer->is_packed)
        split_chunks (self, buffer, &room, intake->problems);
      else
        split_pages (self, buffer);
    }

  trc_lock_init (&shared.lock);
  trc_scan_pieces (&(TrcScan){ &self->parent, intake, &shared, .deferred = losses },
                   self->pieces->len, read_piece);
  trc_lock_clear (&shared.lock);
  send_losses (self, losses, intake);
}
