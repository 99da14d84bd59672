/* Walks the file in pieces, on all cores.
 *
 * A piece starts at the first thing in it that looks like an event. That could lie in a string or
 * in another event's args, so it is checked against where the piece before really ended, and the
 * piece is read again if the guess was wrong. Until then it may not look far beyond its own end, or
 * one huge event could be read by every piece in it. */

#include <glib/gi18n.h>

#include "base/trc-mapping.h"
#include "formats/chrome-json/trc-chrome-habits.h"
#include "formats/chrome-json/trc-chrome-limits.h"
#include "formats/chrome-json/trc-chrome-samples.h"
#include "formats/chrome-json/trc-chrome-search.h"

#define PIECE_SIZE ((gsize) 4 << 20)

/* The credit that reading starts with: so many bytes, and so many times the file. */
#define CREDIT ((gint64) 64 << 20)
#define CREDIT_PER_BYTE 4

#define CACHE_LINE 64
#define PREFETCH_DISTANCE 2048
#define PREFETCH_LENGTH (4 * CACHE_LINE)

typedef struct
{
  TrcChromeHarvest harvest;
  const char *begin; /* Or NULL, if it must be read again. */
  const char *end;
  const char *horizon; /* How far it may look. */
  TrcChromeCredit credit;
} Piece;

typedef struct
{
  TrcChromeSource *source;
  TrcIntake *intake;
  Piece *pieces;
} Scan;

static void
report_cut (Piece *self, const char *at)
{
  trc_chrome_report (&self->harvest, _ ("The file is cut off"), at,
                     (gsize) (self->harvest.source->end - at));
}

/* What is no event could be of any length, so it is only for a piece that sees the whole file. */
static gboolean
give_up_if_short_sighted (Piece *self)
{
  if (self->horizon < self->harvest.source->end)
    self->begin = NULL;

  return self->begin == NULL;
}

/* Reports what begins at @at and could not be read, and returns the next event. Events that the
 * damage has swallowed are found again. */
static const char *
skip_damage (Piece *self, const char *at, const TrcLooseReader *reader)
{
  const char *end = self->horizon, *next;

  if (give_up_if_short_sighted (self))
    return end;

  next = trc_chrome_find_event (trc_chrome_credit_pay (&self->credit, at, reader->at), end, end,
                                &self->credit);

  if (reader->is_too_deep)
    trc_chrome_report_depth (&self->harvest, at, (gsize) (next - at));
  else if (next == end && reader->at == end)
    report_cut (self, at);
  else
    trc_chrome_report (&self->harvest, _ ("Some text is not valid JSON, and was skipped"), at,
                       (gsize) (next - at));

  return next;
}

/* Moves on to the next event. Returns FALSE if the list ends instead, or the file. */
static gboolean
skip_separator (Piece *self, TrcLooseReader *reader, guint n_expected)
{
  TrcChromeForm form = self->harvest.source->form;
  const char *from = reader->at;
  guint n_commas = 0;
  char next;

  for (; (next = trc_loose_peek (reader)) == ','; reader->at++)
    n_commas++;

  /* The format lets an array stay open, for producers that may be killed. */
  if (G_UNLIKELY (reader->at == reader->end))
    {
      if (form == TRC_CHROME_IN_OBJECT)
        report_cut (self, reader->end);
      return FALSE;
    }

  if (G_UNLIKELY (n_commas != (next == ']' ? 0 : n_expected)) && form != TRC_CHROME_IN_SEQUENCE &&
      (next == '{' || next == ']'))
    trc_chrome_report (&self->harvest, _ ("A comma is missing or too many; nothing was lost"), from,
                       0);

  return next != ']';
}

/* Returns whether the member is the list of events, and not empty. */
static gboolean
take_member (Piece *self, TrcLooseReader *reader)
{
  const char *at = reader->at;
  TrcLooseValue key, value;

  if (!trc_loose_next_key (reader, &key))
    return FALSE;

  if (trc_loose_is (&key, TRC_CHROME_EVENTS_KEY) && trc_loose_peek (reader) == '[')
    {
      reader->at++;
      return skip_separator (self, reader, 0);
    }

  /* Its members count as the file's own. */
  if (trc_loose_is (&key, TRC_CHROME_SNAPSHOT_PART_KEY) && trc_loose_peek (reader) == '{')
    {
      reader->at++;
      return FALSE;
    }

  if (!trc_loose_read_value (reader, &value, TRUE, 0))
    return FALSE;

  if (trc_loose_is (&key, TRC_CHROME_EVENTS_KEY) && !trc_loose_is (&value, "null"))
    trc_chrome_report (&self->harvest, _ ("“traceEvents” is not an array"), at, value.length);
  else
    g_ptr_array_add (self->harvest.surroundings, (gpointer) at);

  if (trc_loose_peek_past_commas (reader) == '\0' && reader->at == reader->end)
    report_cut (self, reader->end);
  return FALSE;
}

static gboolean
is_at_event (TrcLooseReader reader)
{
  TrcChromeRecord record;

  trc_chrome_record_read (&record, &reader);
  return !record.is_wrapper && trc_chrome_record_has (&record, TRC_MEMBER_PH);
}

/* Walks what lies outside the list of events, up to the next event or the end of the file. */
static const char *
walk_outside (Piece *self, const char *from)
{
  const TrcChromeSource *source = self->harvest.source;
  TrcLooseReader reader = { from, source->end };

  if (give_up_if_short_sighted (self))
    return self->horizon;

  for (char next = trc_loose_peek_past_commas (&reader); reader.at < reader.end;
       next = trc_loose_peek_past_commas (&reader))
    {
      const char *at = reader.at;

      if (next == '{' && is_at_event (reader))
        return at;

      if (next == '{' || next == '}' || next == '[' || next == ']')
        reader.at++;
      else if (next == '"' ? take_member (self, &reader) : trc_loose_fail (&reader))
        return reader.at;

      if (reader.has_failed)
        return skip_damage (self, at, &reader);
      if (next == '[' && skip_separator (self, &reader, 0))
        return reader.at;
      if (next == ']' && source->form == TRC_CHROME_IN_OBJECT &&
          trc_loose_peek_past_commas (&reader) == '\0' && reader.at == reader.end)
        report_cut (self, reader.end);
    }

  return source->end;
}

static gboolean
skip_stranger (Piece *self, TrcLooseReader *reader)
{
  const char *at = reader->at;
  TrcLooseValue value;

  if (!trc_loose_read_value (reader, &value, FALSE, 0) ||
      (trc_loose_peek (reader) != ',' && trc_loose_peek (reader) != ']'))
    return FALSE;

  trc_chrome_report (&self->harvest, _ ("Something in the list is not an event"), at,
                     (gsize) (reader->at - at));
  return TRUE;
}

/* The event may be cut short by the credit, but what follows it is not. */
static gboolean
take_event (Piece *self, TrcLooseReader *reader, TrcChromeRecord *record, TrcChromeHabits *habits)
{
  const char *at = reader->at;

  reader->end = trc_chrome_credit_get_reach (&self->credit, at, self->horizon);
  if (G_UNLIKELY (!trc_chrome_habits_read (habits, record, reader) &&
                  !trc_chrome_record_read (record, reader)))
    return FALSE;

  reader->end = self->horizon;
  trc_chrome_check_size (&self->harvest, at, reader->at);
  trc_chrome_take_event (&self->harvest, record, at);
  return TRUE;
}

/* Takes one item of the list, and returns the next. */
static const char *
take_item (Piece *self, const char *at, TrcChromeHabits *habits)
{
  TrcLooseReader reader = { at, self->horizon };
  TrcChromeRecord record;

  if (G_UNLIKELY (*at != '{'))
    {
      if (*at == '[')
        return walk_outside (self, at);
      if (!skip_stranger (self, &reader))
        return skip_damage (self, at, &reader);
    }
  else if (G_UNLIKELY (!take_event (self, &reader, &record, habits)))
    return record.is_wrapper ? walk_outside (self, at) : skip_damage (self, at, &reader);

  if (G_UNLIKELY (reader.met_decimal_comma))
    trc_chrome_report (&self->harvest, _ ("A comma in a number was read as a decimal point"), at,
                       0);

  return skip_separator (self, &reader, 1) ? reader.at : walk_outside (self, reader.at);
}

static void
clear_piece (Piece *self)
{
  g_clear_pointer (&self->harvest.segment, trc_segment_free);
  g_clear_pointer (&self->harvest.problems, trc_problems_free);
  g_clear_pointer (&self->harvest.descriptions, g_ptr_array_unref);
  g_clear_pointer (&self->harvest.surroundings, g_ptr_array_unref);
  g_clear_pointer (&self->harvest.profiles, g_ptr_array_unref);
}

static const char *
get_boundary (const Scan *scan, guint index)
{
  return scan->source->text +
         MIN (index * PIECE_SIZE, (gsize) (scan->source->end - scan->source->text));
}

/* The processor's own prefetching stops at the end of each page. */
static inline void
prefetch_after (const char *at, const char *limit)
{
  if (limit - at > PREFETCH_DISTANCE + PREFETCH_LENGTH)
    for (int i = 0; i < PREFETCH_LENGTH; i += CACHE_LINE)
      __builtin_prefetch (at + PREFETCH_DISTANCE + i);
}

static void
scan_piece (const Scan *scan,
            guint index,
            const char *begin,
            const char *horizon,
            TrcChromeCredit credit)
{
  g_autoptr (GHashTable) named_by_ids = g_hash_table_new (NULL, NULL);
  g_autoptr (TrcChromeHabits) habits = trc_chrome_habits_new ();
  const char *limit = get_boundary (scan, index + 1), *at;
  Piece *piece = &scan->pieces[index];
  TrcMessage boundary = { TRC_MESSAGE_STREAM_BEGIN, .stream = scan->source->stream,
                          .time_ns = TRC_TIME_NONE };
  TrcBatch batch;

  clear_piece (piece);
  *piece = (Piece){ { scan->source, trc_segment_new (), trc_problems_new (), g_ptr_array_new (),
                      g_ptr_array_new (), g_ptr_array_new (), scan->intake->catalog, named_by_ids,
                      .batch = &batch },
                    begin,
                    .horizon = horizon,
                    .credit = credit };
  batch.sink = trc_segment_get_sink (piece->harvest.segment);
  batch.length = 0;
  trc_batch_add (&batch, boundary);

  for (at = index == 0 ? walk_outside (piece, begin) : begin; at < limit;)
    {
      prefetch_after (at, limit);
      at = take_item (piece, at, habits);
    }

  boundary.type = TRC_MESSAGE_STREAM_END;
  trc_batch_add (&batch, boundary);
  trc_batch_flush (&batch);
  trc_arena_clear (&piece->harvest.scratch);
  piece->harvest.batch = NULL;
  piece->end = at;
}

static void
guess_and_scan_piece (guint index, gpointer user_data)
{
  const Scan *scan = user_data;
  const TrcChromeSource *source = scan->source;
  const char *from = get_boundary (scan, index), *limit = get_boundary (scan, index + 1);
  const char *horizon = index == 0 ? source->end : get_boundary (scan, index + 2);
  TrcChromeCredit for_guess = { from, PIECE_SIZE };

  trc_mapping_prefetch (source->bytes, (gsize) (from - source->text), (gsize) (limit - from));
  scan_piece (scan, index,
              index == 0 ? source->begin : trc_chrome_find_event (from, limit, horizon, &for_guess),
              horizon,
              (TrcChromeCredit){ from, CREDIT + CREDIT_PER_BYTE * (gint64) (horizon - from) });
  trc_progress_advance (scan->intake->progress, (guint64) (limit - from));
}

static void
join_pieces (const Scan *scan, guint n_pieces)
{
  g_autoptr (GPtrArray) descriptions = g_ptr_array_new ();
  g_autoptr (GPtrArray) surroundings = g_ptr_array_new ();
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();
  TrcIntake *intake = scan->intake;
  TrcChromeCredit credit = scan->pieces[0].credit;

  for (guint i = 0; i < n_pieces; i++)
    {
      TrcChromeHarvest *harvest = &scan->pieces[i].harvest;

      if (g_cancellable_is_cancelled (intake->cancellable))
        return;
      if (i > 0 && scan->pieces[i].begin != scan->pieces[i - 1].end)
        {
          scan_piece (scan, i, scan->pieces[i - 1].end, scan->source->end, credit);
          credit = scan->pieces[i].credit;
        }

      g_ptr_array_extend (descriptions, harvest->descriptions, NULL, NULL);
      g_ptr_array_extend (surroundings, harvest->surroundings, NULL, NULL);
      g_ptr_array_extend (profiles, harvest->profiles, NULL, NULL);
      trc_problems_merge (intake->problems, harvest->problems);
      g_ptr_array_add (intake->segments, g_steal_pointer (&harvest->segment));
    }

  trc_chrome_describe_tasks (scan->source, descriptions);
  trc_chrome_read_samples (scan->source, profiles, surroundings, intake);
  trc_chrome_read_surroundings (scan->source, surroundings, intake);
}

void
trc_chrome_scan (TrcSource *source, TrcIntake *intake)
{
  TrcChromeSource *self = (TrcChromeSource *) source;
  guint n_pieces = (guint) (((gsize) (self->end - self->text) + PIECE_SIZE - 1) / PIECE_SIZE);
  g_autofree Piece *pieces = g_new0 (Piece, n_pieces);
  Scan scan = { self, intake, pieces };

  trc_chrome_set_roles (self, intake->roles);
  trc_run_jobs (n_pieces, guess_and_scan_piece, &scan, intake->cancellable);
  join_pieces (&scan, n_pieces);

  for (guint i = 0; i < n_pieces; i++)
    clear_piece (&pieces[i]);
}
