/* Decides which events a conversion keeps. A mark, sample or flow decides for the events that it is
 * made of, so that no begin is parted from its end. */

#include "analysis/convert/trc-conversion-private.h"

typedef struct
{
  TrcChoice *choice;
  const TrcConversion *conversion;
  const TrcModel *model;
  const TrcStore *store;
  guint64 *marked; /* A bit for each event that a kept mark begins with. */
} Chooser;

static void
claim (const Chooser *self, TrcEventId event, gboolean is_kept)
{
  trc_bits_set (self->choice->claimed, event);
  if (is_kept)
    trc_bits_set (self->choice->kept, event);
}

static void
note_time (const Chooser *self, gint64 time_ns)
{
  if (time_ns >= self->model->time.begin_ns)
    self->choice->begin_ns = MIN (self->choice->begin_ns, time_ns);
}

static gboolean
is_in_range (const Chooser *self, TrcEventId event)
{
  return trc_range_contains (self->conversion->range, trc_store_get_time (self->store, event));
}

static void
choose_mark (const Chooser *self, TrcMarkId id, guint number)
{
  const TrcDerivedMark *derived = trc_marks_get_derived (&self->model->marks, id);
  TrcRange time = trc_marks_get_time (&self->model->marks, id), range = self->conversion->range;
  TrcEventId events[] = { trc_marks_get_event (&self->model->marks, id),
                          derived != NULL ? derived->end_event : TRC_EVENT_NONE };
  gboolean is_kept = time.begin_ns <= range.end_ns && time.end_ns >= range.begin_ns &&
                     trc_matches_has_mark (self->conversion->matches, number);
  gboolean is_cut = FALSE;

  if (is_kept)
    trc_bits_set (self->marked, events[0]);

  for (gsize i = 0; i < G_N_ELEMENTS (events) && events[i] != TRC_EVENT_NONE; i++)
    {
      /* What a kernel's event means depends on the switches around it. Far from them, it would be
       * read back as marks that never were. */
      gboolean is_stranded =
          is_kept && derived != NULL && self->conversion->format->add_mark == NULL &&
          !is_in_range (self, events[i]) &&
          trc_model_get_kind (self->model, self->store->tags->pdata[derived->tag_id]) !=
              TRC_MARK_PROGRAM &&
          trc_store_get_tag (self->store, events[i])->cpu != TRC_CPU_NONE;

      claim (self, events[i], is_kept && !is_stranded);
      is_cut |= is_stranded;
    }

  self->choice->n_cut += is_cut;
}

static void
choose_in_row (const Chooser *self, const TrcRow *row)
{
  for (guint depth = 0; row->type == TRC_ROW_MARKS && depth < row->n_lanes; depth++)
    {
      guint first = trc_model_get_lane_entry (self->model, row, depth).first_number;

      for (guint i = 0; i < row->lanes[depth].length; i++)
        choose_mark (self, trc_lane_get_mark (&row->lanes[depth], i), first + i);
    }

  for (guint i = 0; row->type == TRC_ROW_COUNTER && i < row->counter->length; i++)
    {
      const TrcSample *sample = trc_counter_get_sample (row->counter, i);
      gboolean is_kept = trc_range_contains (self->conversion->range, sample->time_ns) &&
                         trc_matches_has_sample (self->conversion->matches, row, i);

      if (is_kept)
        note_time (self, sample->time_ns);
      if (sample->event != TRC_EVENT_NONE)
        claim (self, sample->event, is_kept && is_in_range (self, sample->event));
    }
}

static gboolean
keeps_flow_end (const Chooser *self, const TrcFlowEnd *end)
{
  if (end->mark != TRC_MARK_NONE)
    return trc_bits_get (self->marked, trc_marks_get_event (&self->model->marks, end->mark));

  return is_in_range (self, end->event) &&
         trc_matches_has_event (self->conversion->matches, end->event);
}

static void
choose_flows (const Chooser *self)
{
  for (guint i = 0; i < self->model->flows->len; i++)
    {
      const TrcFlowEnd *ends = g_array_index (self->model->flows, TrcFlow, i).ends;
      gboolean is_kept = keeps_flow_end (self, &ends[0]) && keeps_flow_end (self, &ends[1]);

      self->choice->flows[i] = is_kept;
      claim (self, ends[0].event, is_kept);
      claim (self, ends[1].event, is_kept);
    }
}

static void
choose_in_chunk (const Chooser *self, guint index)
{
  const TrcChunk *chunk = &self->store->chunks[index];
  gboolean is_whole = self->conversion->range.begin_ns <= self->model->time.begin_ns &&
                      self->conversion->range.end_ns >= self->model->time.end_ns;

  is_whole |= trc_range_equal (self->conversion->range, TRC_RANGE_ALL);

  for (guint slot = 0; slot < chunk->length; slot++)
    {
      TrcEventId event = trc_event_id_new (index, slot);

      if (!trc_bits_get (self->choice->claimed, event) &&
          (chunk->times_ns[slot] == TRC_TIME_NONE ? is_whole : is_in_range (self, event)) &&
          trc_matches_has_event (self->conversion->matches, event))
        trc_bits_set (self->choice->kept, event);

      if (trc_bits_get (self->choice->kept, event))
        note_time (self, chunk->times_ns[slot]);
    }
}

void
trc_choice_init (TrcChoice *self, const TrcConversion *conversion, GCancellable *cancellable)
{
  const TrcModel *model = trc_document_get_model (conversion->document);
  const TrcStore *store = model->marks.store;
  gsize n_words = (gsize) store->n_chunks * (TRC_CHUNK_CAPACITY / 64) + 1;
  g_autofree guint64 *marked = g_new0 (guint64, n_words);
  Chooser chooser = { self, conversion, model, store, marked };

  *self = (TrcChoice){ g_new0 (guint64, n_words), g_new0 (guint64, n_words),
                       g_new0 (guint8, model->flows->len + 1), .begin_ns = G_MAXINT64 };

  for (guint i = 0; i < model->rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    choose_in_row (&chooser, model->rows->pdata[i]);
  choose_flows (&chooser);
  for (guint i = 0; i < store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    choose_in_chunk (&chooser, i);

  if (self->begin_ns == G_MAXINT64)
    self->begin_ns = model->time.begin_ns;
}

void
trc_choice_clear (TrcChoice *self)
{
  g_free (self->kept);
  g_free (self->claimed);
  g_free (self->flows);
}
