#include "formats/kit/trc-scan.h"

#include "base/trc-mapping.h"

/* What reading a piece has given. */
typedef struct
{
  TrcSegment *segment;
  TrcProblems *problems;
  TrcTaskNotes *notes;
  GArray *deferred;
  gsize begin; /* Of its records. */
  gsize end;
} Piece;

typedef struct
{
  const TrcScan *scan;
  Piece *pieces;
  guint n_pieces;
  TrcSlabs slabs;
  TrcLock lock;
  GPtrArray *idle_scanners; /* They are used again, for the sake of their caches. */

  TrcPieceFunc read_piece;

  const TrcRecordFuncs *records;
  GBytes *bytes;
  gsize begin;
  gsize end;
} Driver;

void
trc_scanner_report (TrcScanner *self, const char *description, guint64 offset, guint64 lost_bytes)
{
  trc_problems_add (self->problems, self->file, description, offset, lost_bytes);
}

void
trc_scanner_notice (TrcScanner *self, const char *description, guint64 offset)
{
  trc_problems_add_notice (self->problems, self->file, description, offset);
}

const TrcSignature *
trc_scanner_intern (TrcScanner *self, TrcSignatureKey key)
{
  char cpu[sizeof "CPU 2147483647 of machine 4294967295"];

  if (key.name == NULL)
    trc_signature_key_set_name (&key, key.event_class->name != NULL ? key.event_class->name : "");

  if (key.track_name == NULL && key.tid == TRC_ID_NONE && key.cpu != TRC_CPU_NONE)
    {
      g_snprintf (cpu, sizeof cpu, key.stream->machine != 0 ? "CPU %d of machine %u" : "CPU %d",
                  key.cpu, key.stream->machine);
      trc_signature_key_set_track (&key, cpu);
    }

  return trc_catalog_intern_signature (self->intake->catalog, &key);
}

static void
clear_piece (Piece *self)
{
  g_clear_pointer (&self->segment, trc_segment_free);
  g_clear_pointer (&self->problems, trc_problems_free);
  g_clear_pointer (&self->notes, trc_task_notes_free);
  g_clear_pointer (&self->deferred, g_array_unref);
}

static TrcScanner *
take_scanner (Driver *self)
{
  TRC_HOLD (&self->lock);
  TrcScanner *scanner;

  if (self->idle_scanners->len > 0)
    return g_ptr_array_steal_index (self->idle_scanners, self->idle_scanners->len - 1);

  scanner = g_malloc0 (MAX (self->scan->scanner_size, sizeof *scanner));
  scanner->source = self->scan->source;
  scanner->intake = self->scan->intake;
  scanner->shared = self->scan->shared;
  scanner->funcs = self->records;
  scanner->cache = g_new0 (TrcCachedSignature, 1 << TRC_SIGNATURE_CACHE_BITS);
  return scanner;
}

static TrcScanner *
begin_piece (Driver *self, Piece *piece, gboolean is_guess)
{
  TrcScanner *scanner = take_scanner (self);

  clear_piece (piece);
  scanner->file = scanner->source->trace->name;
  scanner->is_guess = is_guess;
  scanner->batch.segment = piece->segment = trc_segment_new ();
  trc_segment_share_slabs (piece->segment, &self->slabs);
  scanner->problems = piece->problems = trc_problems_new ();
  scanner->notes = piece->notes = trc_task_notes_new ();
  if (self->scan->deferred != NULL)
    scanner->deferred = piece->deferred =
        g_array_new (FALSE, FALSE, g_array_get_element_size (self->scan->deferred));
  return scanner;
}

static void
return_scanner (Driver *self, TrcScanner *scanner)
{
  TRC_HOLD (&self->lock);

  g_ptr_array_add (self->idle_scanners, scanner);
}

static void
end_piece (Driver *self, TrcScanner *scanner)
{
  trc_batch_flush (&scanner->batch);
  trc_segment_seal (scanner->batch.segment);
  return_scanner (self, scanner);
}

static gboolean
is_cancelled (const Driver *self)
{
  return g_cancellable_is_cancelled (self->scan->intake->cancellable);
}

static void
begin (Driver *self)
{
  self->pieces = g_new0 (Piece, self->n_pieces);
  self->idle_scanners = g_ptr_array_new ();
  self->slabs = TRC_SLABS_INIT;
  trc_lock_init (&self->lock);
}

static void
run (Driver *self, TrcJobFunc job)
{
  trc_run_jobs (self->n_pieces, job, self, self->scan->intake->cancellable);
}

/* Keeps the first @n_kept pieces, and ends the scan. */
static void
join (Driver *self, guint n_kept)
{
  const TrcScan *scan = self->scan;
  g_autoptr (GPtrArray) notes = g_ptr_array_new ();

  for (guint i = 0; i < n_kept && !is_cancelled (self); i++)
    {
      Piece *piece = &self->pieces[i];
      g_autoptr (GArray) own = g_steal_pointer (&piece->deferred);

      g_ptr_array_add (scan->intake->segments, g_steal_pointer (&piece->segment));
      trc_problems_merge (scan->intake->problems, piece->problems);
      g_ptr_array_add (notes, piece->notes);
      if (own != NULL)
        g_array_append_vals (scan->deferred, own->data, own->len);
    }
  trc_task_notes_apply (notes, scan->source->trace->tasks);

  for (guint i = 0; i < self->n_pieces; i++)
    clear_piece (&self->pieces[i]);

  for (guint i = 0; i < self->idle_scanners->len; i++)
    {
      g_autofree TrcScanner *scanner = self->idle_scanners->pdata[i];

      if (scan->clear_scanner != NULL)
        scan->clear_scanner (scanner);
      g_free (scanner->cache);
    }

  trc_slabs_clear (&self->slabs);
  trc_lock_clear (&self->lock);
  g_ptr_array_unref (self->idle_scanners);
  g_free (self->pieces);
}

static void
read_piece (guint index, gpointer user_data)
{
  Driver *self = user_data;
  TrcScanner *scanner = begin_piece (self, &self->pieces[index], FALSE);

  self->read_piece (scanner, index);
  end_piece (self, scanner);
}

void
trc_scan_pieces (const TrcScan *self, guint n_pieces, TrcPieceFunc read)
{
  Driver driver = { self, .n_pieces = n_pieces, .read_piece = read };

  begin (&driver);
  run (&driver, read_piece);
  join (&driver, n_pieces);
}

static gsize
get_boundary (const Driver *self, guint index)
{
  return self->begin + MIN (index * self->records->piece_size, self->end - self->begin);
}

static void
read_records (Driver *self, guint index, gsize from, gboolean is_guess)
{
  Piece *piece = &self->pieces[index];
  TrcScanner *scanner = begin_piece (self, piece, is_guess);
  gsize limit = get_boundary (self, index + 1);

  piece->begin = is_guess ? self->records->find (scanner, from, limit) : from;
  piece->end = self->records->read (scanner, piece->begin, limit);
  end_piece (self, scanner);
}

static void
guess_and_read_records (guint index, gpointer user_data)
{
  Driver *self = user_data;
  gsize from = get_boundary (self, index), size = get_boundary (self, index + 1) - from;

  if (self->pieces[index].segment != NULL)
    return;

  trc_mapping_prefetch (self->bytes, from, size);
  read_records (self, index, from, index > 0);
  if (self->scan->intake->arrival == NULL)
    trc_progress_advance (self->scan->intake->progress, size);
}

/* The first piece is no guess, and the last ones are found only by the end. Those are left. */
static void
read_arriving_records (guint index, gpointer user_data)
{
  Driver *self = user_data;
  gsize needed = get_boundary (self, index + 1) + self->records->reach;

  if (index > 0 && trc_arrival_wait (self->scan->intake->arrival, needed) >= needed)
    guess_and_read_records (index, self);
}

static guint
count_pieces (const Driver *self)
{
  return (guint) ((self->end - self->begin) / self->records->piece_size + 1);
}

static void
read_while_arriving (Driver *self)
{
  TrcSource *source = self->scan->source;

  run (self, read_arriving_records);
  self->end = trc_arrival_wait (self->scan->intake->arrival, G_MAXSIZE);
  self->n_pieces = count_pieces (self);

  g_bytes_unref (source->bytes);
  source->bytes = g_bytes_new_from_bytes (self->bytes, 0, self->end);
  self->records->take_whole (source, self->scan->shared);
}

void
trc_scan_records (const TrcScan *self,
                  const TrcRecordFuncs *funcs,
                  GBytes *bytes,
                  gsize *offset,
                  gsize end)
{
  Driver driver = { self, .records = funcs, bytes, *offset, end };
  guint n_kept = 0;

  driver.n_pieces = count_pieces (&driver);
  begin (&driver);
  if (self->intake->arrival != NULL)
    read_while_arriving (&driver);
  run (&driver, guess_and_read_records);

  for (; n_kept < driver.n_pieces && *offset >= get_boundary (&driver, n_kept) &&
         !is_cancelled (&driver);
       n_kept++)
    {
      const Piece *piece = &driver.pieces[n_kept];

      if (piece->begin != *offset || piece->end == TRC_SCAN_GAVE_UP)
        read_records (&driver, n_kept, *offset, FALSE);
      *offset = piece->end;
    }

  join (&driver, n_kept);
}
