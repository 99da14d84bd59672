/* Walks the file. A piece starts at the first thing in it that looks like an event, though that
 * could lie in a string or in another event's args. Until the guess is confirmed it may not look
 * far beyond its own end, or one huge event could be read by every piece in it. */

#include <glib/gi18n.h>

#include "formats/chrome-json/trc-chrome-fast-path.h"
#include "formats/chrome-json/trc-chrome-limits.h"
#include "formats/chrome-json/trc-chrome-mend.h"
#include "formats/chrome-json/trc-chrome-samples.h"
#include "formats/chrome-json/trc-chrome-search.h"
#include "formats/kit/trc-lines.h"

#define PIECE_SIZE ((gsize) 4 << 20)

/* The credit that reading starts with: so many bytes, and so many times the file. */
#define CREDIT ((gint64) 64 << 20)
#define CREDIT_PER_BYTE 4

/* Vectors read a little beyond the event that they are in. */
#define SLACK 4096

#define CACHE_LINE 64
#define PREFETCH_DISTANCE 2048
#define PREFETCH_LENGTH (4 * CACHE_LINE)

typedef struct
{
  TrcChromeScanner scanner;
  const char *horizon;    /* How far it may look. */
  const char *next_whole; /* The event that the last search found, or the start of the piece. */
  gboolean has_given_up;
  TrcChromeCredit *credit;
} Piece;

static void
report_cut (Piece *self, const char *at)
{
  trc_chrome_report (&self->scanner, _ ("The file is cut off"), at,
                     (gsize) (self->scanner.source->end - at));
}

/* What is no event could be of any length, so it is only for a piece that sees the whole file. */
static gboolean
give_up_if_short_sighted (Piece *self)
{
  self->has_given_up |= self->horizon < self->scanner.source->end;
  return self->has_given_up;
}

/* Takes the events from @at on that can be mended, and returns the first that cannot. None may
 * reach into @next, which is whole, or it would be two that have run together. */
static const char *
take_mended_events (Piece *self, const char *at, const char *next)
{
  for (;;)
    {
      TrcJsonReader after = { .end = next };
      TrcJsonValue event = trc_chrome_mend (at, next, &self->scanner.scratch, &after.at);
      TrcChromeRecord record;

      if (event.kind != TRC_JSON_OBJECT)
        return at;

      trc_chrome_record_read (&record, &(TrcJsonReader){ event.text, event.text + event.length });
      trc_chrome_report (&self->scanner,
                         _ ("A member of an event is not valid JSON, and was taken as text"), at,
                         0);
      trc_chrome_take_event (&self->scanner, &record, at);
      trc_json_peek_past_commas (&after);
      at = after.at;
    }
}

/* Reports what begins at @at and could not be read, and returns the next event. Events that the
 * damage has swallowed are found again. */
static const char *
skip_damage (Piece *self, const char *at, const TrcJsonReader *reader)
{
  const char *end = self->horizon, *next, *rest;

  if (give_up_if_short_sighted (self))
    return end;

  next = trc_chrome_credit_pay (self->credit, at, reader->at);
  if (at >= self->next_whole)
    self->next_whole = trc_chrome_find_event (next, end, end, self->credit);
  next = self->next_whole;

  rest = reader->is_too_deep ? at : take_mended_events (self, at, next);
  if (rest > at)
    return rest;

  if (reader->is_too_deep)
    trc_chrome_report_depth (&self->scanner, at, (gsize) (next - at));
  else if (next == end && reader->at == end)
    report_cut (self, at);
  else
    trc_chrome_report (&self->scanner, _ ("Some text is not valid JSON, and was skipped"), at,
                       (gsize) (next - at));

  return next;
}

/* Moves on to the next event. Returns FALSE if the list ends instead, or the file. */
static gboolean
skip_separator (Piece *self, TrcJsonReader *reader, guint n_expected)
{
  TrcChromeForm form = self->scanner.source->form;
  const char *from = reader->at;
  guint n_commas = 0;
  char next;

  for (; (next = trc_json_peek (reader)) == ','; reader->at++)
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
    trc_chrome_report (&self->scanner, _ ("A comma is missing or too many; nothing was lost"), from,
                       0);

  return next != ']';
}

/* Returns whether the member is the list of events, and not empty. */
static gboolean
take_member (Piece *self, TrcJsonReader *reader)
{
  const char *at = reader->at;
  TrcJsonValue key, value;

  if (!trc_json_next_key (reader, &key))
    return FALSE;

  if (trc_json_is (&key, TRC_CHROME_EVENTS_KEY) && trc_json_peek (reader) == '[')
    {
      reader->at++;
      return skip_separator (self, reader, 0);
    }

  /* Its members count as the file's own. */
  if (trc_json_is (&key, TRC_CHROME_SNAPSHOT_PART_KEY) && trc_json_peek (reader) == '{')
    {
      reader->at++;
      return FALSE;
    }

  if (!trc_json_read_value (reader, &value, TRUE, 0))
    return FALSE;

  if (trc_json_is (&key, TRC_CHROME_EVENTS_KEY) && !trc_json_is (&value, "null"))
    trc_chrome_report (&self->scanner, _ ("“traceEvents” is not an array"), at, value.length);
  else
    trc_chrome_defer (&self->scanner, TRC_CHROME_SURROUNDING, at);

  if (trc_json_peek_past_commas (reader) == '\0' && reader->at == reader->end)
    report_cut (self, reader->end);
  return FALSE;
}

static gboolean
is_at_event (TrcJsonReader reader)
{
  TrcChromeRecord record;

  trc_chrome_record_read (&record, &reader);
  return !record.is_wrapper && trc_chrome_record_has (&record, TRC_MEMBER_PH);
}

/* Walks what lies outside the list of events, up to the next event or the end of the file. */
static const char *
walk_outside (Piece *self, const char *from)
{
  const TrcChromeSource *source = self->scanner.source;
  TrcJsonReader reader = { from, source->end };

  if (give_up_if_short_sighted (self))
    return self->horizon;

  for (char next = trc_json_peek_past_commas (&reader); reader.at < reader.end;
       next = trc_json_peek_past_commas (&reader))
    {
      const char *at = reader.at;

      if (next == '{' && is_at_event (reader))
        return at;

      if (next == '{' || next == '}' || next == '[' || next == ']')
        reader.at++;
      else if (next == '"' ? take_member (self, &reader) : trc_json_fail (&reader))
        return reader.at;

      if (reader.has_failed)
        return skip_damage (self, at, &reader);
      if (next == '[' && skip_separator (self, &reader, 0))
        return reader.at;
      if (next == ']' && source->form == TRC_CHROME_IN_OBJECT &&
          trc_json_peek_past_commas (&reader) == '\0' && reader.at == reader.end)
        report_cut (self, reader.end);
    }

  return source->end;
}

static gboolean
skip_stranger (Piece *self, TrcJsonReader *reader)
{
  const char *at = reader->at;
  TrcJsonValue value;

  if (!trc_json_read_value (reader, &value, FALSE, 0) ||
      (trc_json_peek (reader) != ',' && trc_json_peek (reader) != ']'))
    return FALSE;

  trc_chrome_report (&self->scanner, _ ("Something in the list is not an event"), at,
                     (gsize) (reader->at - at));
  return TRUE;
}

/* The event may be cut short by the credit, but what follows it is not. */
static gboolean
take_event (Piece *self,
            TrcJsonReader *reader,
            TrcChromeRecord *record,
            TrcChromeFastPath *fast_path)
{
  const char *at = reader->at;

  reader->end = trc_chrome_credit_get_reach (self->credit, at, self->horizon);
  if (G_UNLIKELY (!trc_chrome_fast_path_read (fast_path, record, reader) &&
                  !trc_chrome_record_read (record, reader)))
    return FALSE;

  reader->end = self->horizon;
  trc_chrome_check_size (&self->scanner, at, reader->at);
  trc_chrome_take_event (&self->scanner, record, at);
  return TRUE;
}

/* Takes one item of the list, and returns the next. */
static const char *
take_item (Piece *self, const char *at, TrcChromeFastPath *fast_path)
{
  TrcJsonReader reader = { at, self->horizon };
  TrcChromeRecord record;

  if (G_UNLIKELY (*at != '{'))
    {
      if (*at == '[' || *at == ']')
        return walk_outside (self, at);
      if (!skip_stranger (self, &reader))
        return skip_damage (self, at, &reader);
    }
  else if (G_UNLIKELY (!take_event (self, &reader, &record, fast_path)))
    return record.is_wrapper ? walk_outside (self, at) : skip_damage (self, at, &reader);

  if (G_UNLIKELY (reader.met_decimal_comma))
    trc_chrome_report (&self->scanner, _ ("A comma in a number was read as a decimal point"), at,
                       0);

  return skip_separator (self, &reader, 1) ? reader.at : walk_outside (self, reader.at);
}

/* The processor's own prefetching stops at the end of each page. */
static inline void
prefetch_after (const char *at, const char *limit)
{
  if (limit - at > PREFETCH_DISTANCE + PREFETCH_LENGTH)
    for (int i = 0; i < PREFETCH_LENGTH; i += CACHE_LINE)
      __builtin_prefetch (at + PREFETCH_DISTANCE + i);
}

static const char *
get_horizon (const TrcScanner *scanner, gsize limit)
{
  const TrcChromeSource *source = (TrcChromeSource *) scanner->source;
  const char *end = source->text + limit;

  return scanner->is_guess ? end + MIN (PIECE_SIZE, (gsize) (source->end - end)) : source->end;
}

static gsize
find_event (TrcScanner *scanner, gsize from, gsize limit)
{
  const char *text = ((TrcChromeSource *) scanner->source)->text;

  return (gsize) (trc_chrome_find_event (text + from, text + limit, get_horizon (scanner, limit),
                                         &(TrcChromeCredit){ text + from, PIECE_SIZE }) -
                  text);
}

/* Pieces that are no guesses are read one after another, and share one credit. */
static gsize
read_events (TrcScanner *scanner, gsize begin, gsize limit)
{
  Piece *self = (Piece *) scanner;
  const TrcChromeSource *source = (TrcChromeSource *) scanner->source;
  g_autoptr (GHashTable) named_by_ids = g_hash_table_new (NULL, NULL);
  g_autoptr (TrcChromeFastPath) fast_path = trc_chrome_fast_path_new ();
  const char *at = source->text + begin, *end = source->text + limit;
  TrcChromeCredit own_credit = { at, CREDIT + CREDIT_PER_BYTE * (2 * (gint64) PIECE_SIZE) };

  self->scanner.source = source;
  self->scanner.named_by_ids = named_by_ids;
  self->horizon = get_horizon (scanner, limit);
  self->next_whole = at;
  self->has_given_up = FALSE;
  self->credit = scanner->is_guess ? &own_credit : scanner->shared;

  if (begin == 0)
    at = walk_outside (self, source->begin);
  for (; at < end; at = take_item (self, at, fast_path))
    prefetch_after (at, end);

  trc_arena_clear (&self->scanner.scratch);
  self->credit = NULL;
  return self->has_given_up ? TRC_SCAN_GAVE_UP : (gsize) (at - source->text);
}

static void
take_whole (TrcSource *source, gpointer credit)
{
  TrcChromeSource *self = (TrcChromeSource *) source;
  gsize size = g_bytes_get_size (source->bytes);

  self->end = self->text + size;
  *(TrcChromeCredit *) credit =
      (TrcChromeCredit){ self->text, CREDIT + CREDIT_PER_BYTE * (gint64) size };
}

void
trc_chrome_scan (TrcSource *source, TrcIntake *intake)
{
  static const TrcRecordFuncs funcs = { PIECE_SIZE, find_event, read_events, PIECE_SIZE + SLACK,
                                        take_whole };
  TrcChromeSource *self = (TrcChromeSource *) source;
  GBytes *bytes = intake->arrival != NULL ? intake->arrival->room : source->bytes;
  gsize offset = 0, size = g_bytes_get_size (bytes);
  TrcChromeCredit credit;
  g_autoptr (GArray) deferred = g_array_new (FALSE, FALSE, sizeof (TrcChromeDeferred));
  g_autoptr (GPtrArray) descriptions = g_ptr_array_new ();
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();
  g_autoptr (GPtrArray) surroundings = g_ptr_array_new ();
  GPtrArray *by_type[TRC_CHROME_N_DEFERRALS] = { descriptions, profiles, surroundings };

  if (self->begin > trc_get_file_text (source->bytes).begin)
    trc_problems_add_notice (intake->problems, source->trace->name,
                             _ ("Other JSON before the trace was skipped"), 0);

  take_whole (source, &credit);
  self->end = self->text + size;
  trc_scan_records (&(TrcScan){ source, intake, &credit, sizeof (Piece), NULL, deferred }, &funcs,
                    bytes, &offset, size);
  for (guint i = 0; i < deferred->len; i++)
    g_ptr_array_add (by_type[g_array_index (deferred, TrcChromeDeferred, i).type],
                     (gpointer) g_array_index (deferred, TrcChromeDeferred, i).at);

  trc_chrome_set_roles (self, intake->roles);
  trc_chrome_describe_tasks (self, descriptions);
  trc_chrome_read_samples (self, profiles, surroundings, intake);
  trc_chrome_read_surroundings (self, surroundings, intake);
}
