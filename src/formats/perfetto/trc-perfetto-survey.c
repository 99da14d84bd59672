/* Walks the packets of a file in order, into compressed ones and around damage. */

#include <glib/gi18n.h>

#include "formats/perfetto/trc-perfetto-extensions.h"
#include "formats/perfetto/trc-perfetto-slices.h"
#include "formats/perfetto/trc-perfetto-survey-private.h"

/* Between looks at whether the load is cancelled. */
#define STEP_SIZE ((gsize) 1 << 20)

/* A piece also ends when its items would fill a chunk of the store. */
#define MAX_PIECE_SIZE ((gsize) 2 << 20)

static gboolean
is_cancelled (const TrcPerfettoSurvey *self)
{
  return g_cancellable_is_cancelled (self->intake->cancellable);
}

static void
report (TrcPerfettoSurvey *self, const char *description, const guint8 *at, gsize lost_bytes)
{
  self->n_damages++;
  trc_problems_add (self->intake->problems, self->source->parent.trace->name, description,
                    trc_perfetto_get_offset (self->source, trc_perfetto_survey_locate (self, at)),
                    lost_bytes);
}

static void
enter_block (TrcPerfettoSurvey *self, TrcPerfettoBlock block)
{
  self->block = block;
  g_array_append_val (self->source->blocks, block);
}

static void
clear_piece (gpointer piece)
{
  g_free (((TrcPerfettoPiece *) piece)->items);
}

static void
end_piece (TrcPerfettoSurvey *self)
{
  if (self->piece.n_items == 0)
    return;

  self->piece.items = g_renew (TrcPerfettoItem, self->piece.items, self->piece.n_items);
  g_array_append_val (self->pieces, self->piece);
}

void
trc_perfetto_survey_begin_piece (TrcPerfettoSurvey *self, guint64 position)
{
  end_piece (self);
  self->piece = (TrcPerfettoPiece){ position, g_new (TrcPerfettoItem, TRC_CHUNK_CAPACITY) };
  self->piece_limit = position + MAX_PIECE_SIZE;
}

/* Lists what there is of the bundle in a @packet that breaks off. Returns how many bytes are lost.
 */
static gsize
keep_cut_bundle (TrcPerfettoSurvey *self, TrcWire packet, TrcWire bundle)
{
  TrcPerfettoClock *clock = trc_wire_get_length (bundle) <= TRC_MAX_PACKET_SIZE
                                ? trc_perfetto_survey_add_cut_bundle (self, packet.at, &bundle)
                                : NULL;

  if (clock == NULL)
    return trc_wire_get_length (packet);

  trc_perfetto_survey_add_item (self, trc_perfetto_survey_locate (self, packet.at), clock, 0);
  return trc_wire_get_length (bundle);
}

/* Returns where packets resume after the bad one that @rest starts with. */
static const guint8 *
skip_damage (TrcPerfettoSurvey *self, TrcWire rest)
{
  TrcWire unsearched = { rest.at + 1, rest.end }, after = rest;
  const char *excess = trc_perfetto_packet_find_excess (&after);
  const guint8 *next = after.at != rest.at ? after.at : NULL;
  TrcWireField events;
  gboolean is_cut = trc_perfetto_packet_is_cut (rest, &events);

  /* In steps, so that a long search can be cancelled. */
  while (next == NULL && !trc_wire_is_empty (unsearched) && !is_cancelled (self))
    {
      next = trc_perfetto_packet_find (unsearched, STEP_SIZE);
      unsearched.at = trc_wire_clip (unsearched, STEP_SIZE).end;
    }

  if (excess != NULL)
    report (self, excess, rest.at, (gsize) ((next != NULL ? next : rest.end) - rest.at));
  else if (next != NULL)
    report (self, _ ("Damaged packets were skipped"), rest.at, (gsize) (next - rest.at));
  else if (!is_cut)
    report (self,
            self->block.is_inflated ? _ ("Damaged packets were skipped")
                                    : _ ("The end of the trace is damaged"),
            rest.at, trc_wire_get_length (rest));
  else
    report (self, _ ("The trace is cut off inside a packet"), rest.at,
            events.number == TRC_PACKET_FTRACE ? keep_cut_bundle (self, rest, events.bytes)
            : events.number != 0               ? 0
                                               : trc_wire_get_length (rest));

  if (next == NULL && events.number != 0 && events.number != TRC_PACKET_FTRACE)
    trc_perfetto_survey_inflate (self, &events, rest.end);

  return next != NULL ? next : rest.end;
}

/* Walks the packets of @rest that start before @limit. */
static void
walk (TrcPerfettoSurvey *self, TrcWire *rest, const guint8 *limit, TrcPerfettoAhead ahead)
{
  while (rest->at < limit)
    {
      TrcPerfettoPacket buffer;
      const TrcPerfettoPacket *packet = trc_perfetto_ahead_take (&ahead, rest, &buffer);

      if (G_UNLIKELY (packet == NULL))
        {
          rest->at = skip_damage (self, *rest);
          continue;
        }

      trc_perfetto_survey_take_packet (self, packet);
    }
}

static void
walk_slice (const guint8 *limit, TrcPerfettoAhead ahead, gpointer user_data)
{
  TrcPerfettoSurvey *self = user_data;
  const guint8 *from = self->rest.at;

  walk (self, &self->rest, limit, ahead);

  /* The scan is the other half of the progress. */
  trc_progress_advance (self->intake->progress, (guint64) (self->rest.at - from) / 2);
}

/* Returns the packet that breaks off where inflating did. It may be empty. */
static TrcWire
find_cut_packet (TrcWire packets, TrcWireField *events)
{
  TrcWireField field;

  while (trc_wire_next (&packets, &field))
    ;

  return trc_perfetto_packet_is_cut (packets, events) ? packets
                                                      : (TrcWire){ packets.end, packets.end };
}

static void
walk_inflated (TrcPerfettoSurvey *self, gboolean breaks_off)
{
  TrcWire rest = self->block.bytes, cut = { rest.end, rest.end };
  TrcWireField events = { 0 };

  if (breaks_off)
    cut = find_cut_packet (rest, &events);

  for (rest.end = cut.at; !trc_wire_is_empty (rest) && !is_cancelled (self);)
    walk (self, &rest, trc_wire_clip (rest, STEP_SIZE).end, (TrcPerfettoAhead){ NULL, NULL });

  if (events.number == TRC_PACKET_FTRACE)
    keep_cut_bundle (self, cut, events.bytes);
}

void
trc_perfetto_survey_inflate (TrcPerfettoSurvey *self,
                             const TrcWireField *compressed,
                             const guint8 *packet_end)
{
  const guint8 *at = compressed->bytes.at;
  guint64 position = trc_perfetto_survey_locate (self, at);
  guint64 offset = trc_perfetto_get_offset (self->source, position);
  TrcWire outer = { at, self->block.bytes.end }, inner;
  TrcInflated outcome;
  GBytes *bytes;
  gsize size;

  if (self->block.is_inflated)
    {
      report (self, _ ("Compressed packets inside others were left out"), at,
              trc_wire_get_length (compressed->bytes));
      return;
    }

  bytes = trc_perfetto_inflater_take (self->inflater, compressed,
                                      (TrcWire){ packet_end, outer.end }, &outcome);
  g_ptr_array_add (self->source->inflated, bytes);
  inner.at = g_bytes_get_data (bytes, &size);

  if (size > 0)
    {
      inner.end = inner.at + size;
      enter_block (self, (TrcPerfettoBlock){ position, inner, offset, TRUE });
      walk_inflated (self, outcome != TRC_INFLATED_WHOLE);
      enter_block (self, (TrcPerfettoBlock){ position + size, outer, offset, FALSE });
    }

  if (outcome == TRC_INFLATED_STOPPED)
    report (self, TRC_INFLATES_TOO_FAR, at, 0);
  else if (outcome != TRC_INFLATED_WHOLE)
    report (self, _ ("Compressed packets break off, and only their beginning was read"), at, 0);
}

static void
finish (const TrcPerfettoSurvey *self)
{
  TrcPerfettoSource *source = self->source;
  TrcTrace *trace = source->parent.trace;
  gboolean is_cut_short;

  source->extensions =
      trc_perfetto_read_extensions (self->extensions, &source->arena, &is_cut_short);
  if (is_cut_short)
    trc_problems_add_notice (self->intake->problems, trace->name, TRC_LARGE_SCHEMA,
                             TRC_OFFSET_NONE);
  if (!trc_perfetto_tracks_resolve (source->tracks))
    trc_problems_add_notice (self->intake->problems, trace->name, TRC_LONG_PATH, TRC_OFFSET_NONE);

  if (!trc_perfetto_clocks_resolve (self->clocks))
    trc_problems_add (
        self->intake->problems, trace->name,
        /* Translators: a snapshot has the readings of several clocks at one moment. */
        _ ("No snapshot ties the clocks together, so events may be out of step"), TRC_OFFSET_NONE,
        0);

  if (self->n_skipped_events > 0)
    trc_intake_add (self->intake,
                    trc_message_new_loss (source->parent.stream, self->n_skipped_events,
                                          TRC_TIME_NONE, TRC_TIME_NONE));
}

GArray *
trc_perfetto_survey (TrcPerfettoSource *source, TrcPerfettoClocks *clocks, TrcIntake *intake)
{
  g_autoptr (TrcSet) sequences = trc_set_new (NULL);
  g_autoptr (TrcSet) cpus = trc_set_new (NULL);
  g_autoptr (TrcSet) machines = trc_set_new (NULL);
  g_autoptr (GArray) extensions = g_array_new (FALSE, FALSE, sizeof (TrcWire));
  gsize size;
  const guint8 *data = g_bytes_get_data (source->parent.bytes, &size);
  g_autoptr (TrcPerfettoInflater) inflater = trc_perfetto_inflater_new (
      trc_intake_limit_inflation (intake, trc_get_memory_inflation_limit (size)));
  TrcPerfettoSurvey self = {
    source,
    clocks,
    intake,
    .rest = { data, data + size },
    .inflater = inflater,
    .pieces = g_array_new (FALSE, FALSE, sizeof (TrcPerfettoPiece)),
    .sequences = sequences,
    .cpus = cpus,
    .machines = machines,
    .extensions = extensions,
  };

  g_array_set_clear_func (self.pieces, clear_piece);
  enter_block (&self, (TrcPerfettoBlock){ 0, self.rest });
  trc_perfetto_foreach_slice (source->parent.bytes, walk_slice, &self, intake->cancellable);
  end_piece (&self);
  finish (&self);
  trc_arena_clear (&self.arena);
  return self.pieces;
}
