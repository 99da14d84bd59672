/* Decides which events a conversion keeps. A mark, sample or flow decides for the events that it is
 * made of, so that no begin is parted from its end. */

#include "analysis/convert/trc-conversion-private.h"

/* What holds for all events of a signature. */
enum
{
  SIGNATURE_IS_PRIVATE = 1,
  SIGNATURE_IS_DUMP = 2,
  SIGNATURE_HAS_ROW = 4,
};

typedef struct
{
  TrcChoice *choice;
  const TrcConversion *conversion;
  const TrcModel *model;
  const TrcStore *store;
  guint8 *signatures;
  guint64 *has_hidden_sample; /* A bit for each event. */
  gboolean covers_trace;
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

static void
choose_row (const Chooser *self, const TrcRow *row)
{
  if (self->choice->rows[row->index] == TRC_ROW_CHOSEN)
    return;

  self->choice->rows[row->index] = TRC_ROW_CHOSEN;
  g_hash_table_add (self->choice->pids, trc_id_to_pointer (row->process->pid));
  if (row->track != NULL && row->track->tid != TRC_ID_NONE)
    g_hash_table_add (self->choice->tids, trc_id_to_pointer (row->track->tid));
}

static gboolean
is_in_range (const Chooser *self, TrcEventId event)
{
  return trc_range_contains (self->conversion->selection.range,
                             trc_store_get_time (self->store, event));
}

static gboolean
overlaps_range (const Chooser *self, TrcRange time)
{
  TrcRange range = self->conversion->selection.range;

  return time.begin_ns <= range.end_ns &&
         (time.end_ns > range.begin_ns || time.begin_ns >= range.begin_ns);
}

gboolean
trc_is_cut_to_range (const TrcModel *model, TrcEventId event)
{
  const TrcSignature *signature = trc_store_get_signature (model->marks.store, event);
  const TrcRow *row = model->rows_by_signature[signature->id];
  const TrcFieldClass *payload;

  if (row == NULL || trc_store_get_duration (model->marks.store, event) == 0)
    return FALSE;
  if (row->type == TRC_ROW_EVENTS)
    return trc_model_get_event_role (model, event)->unit == TRC_UNIT_BLOCKED;

  payload = trc_event_class_get_scope (signature->event_class, TRC_SCOPE_PAYLOAD);
  return row->kind == TRC_ROW_KIND_STATES &&
         (payload == NULL || (payload->type == TRC_FIELD_STRUCTURE && payload->members->len == 0));
}

static void
choose_mark (const Chooser *self, const TrcRow *row, TrcMarkId id, guint number)
{
  const TrcMarks *marks = &self->model->marks;
  const TrcDerivedMark *derived = trc_marks_get_derived (marks, id);
  TrcEventId event = trc_marks_get_event (marks, id);
  gboolean is_kept = overlaps_range (self, trc_marks_get_time (marks, id)) &&
                     trc_selection_matches_mark (&self->conversion->selection, row, number);

  if (is_kept &&
      (self->signatures[trc_marks_get_signature_id (marks, id)] & SIGNATURE_IS_DUMP) != 0)
    {
      self->choice->n_dump_marks++;
      is_kept = FALSE;
    }

  claim (self, event, is_kept);
  if (derived != NULL && derived->end_event != TRC_EVENT_NONE)
    claim (self, derived->end_event, is_kept);
  if (!is_kept)
    return;

  choose_row (self, row);
  trc_bits_set (self->choice->begins_mark, event);
  trc_bits_set (derived != NULL ? self->choice->derived : self->choice->is_mark,
                id & ~TRC_MARK_DERIVED);
}

const TrcCounterSample *
trc_find_carried_sample (const TrcConversion *conversion, const TrcRow *row)
{
  gint64 begin_ns = conversion->selection.range.begin_ns;
  guint next = trc_counter_find_after (row->counter, begin_ns);

  if (next == 0 || begin_ns > trc_document_get_model (conversion->document)->time.end_ns ||
      trc_counter_get_sample (row->counter, next - 1)->time_ns == begin_ns ||
      !trc_selection_matches_sample (&conversion->selection, row, next - 1))
    return NULL;

  return trc_counter_get_sample (row->counter, next - 1);
}

static void
choose_sample (const Chooser *self, const TrcRow *row, guint index)
{
  const TrcCounterSample *sample = trc_counter_get_sample (row->counter, index);
  gboolean is_kept = trc_range_contains (self->conversion->selection.range, sample->time_ns) &&
                     trc_selection_matches_sample (&self->conversion->selection, row, index);

  if (is_kept)
    {
      note_time (self, sample->time_ns);
      choose_row (self, row);
    }

  if (sample->event == TRC_EVENT_NONE)
    return;

  /* An event that a rule took a sample from says more than the sample does. */
  if (trc_model_get_event_role (self->model, sample->event)->type != TRC_ROLE_COUNTER)
    is_kept = is_kept && is_in_range (self, sample->event) &&
              trc_selection_matches_event (&self->conversion->selection, sample->event);
  else if (!is_kept)
    trc_bits_set (self->has_hidden_sample, sample->event);

  claim (self, sample->event, is_kept);
}

static void
choose_in_counter (const Chooser *self, const TrcRow *row)
{
  const TrcCounterSample *carried = trc_find_carried_sample (self->conversion, row);

  if (carried != NULL)
    {
      note_time (self, self->conversion->selection.range.begin_ns);
      self->choice->rows[row->index] = TRC_ROW_CARRIED;
      if (carried != trc_counter_get_sample (row->counter, row->counter->length - 1))
        choose_row (self, row);
    }

  for (guint i = 0; i < row->counter->length; i++)
    choose_sample (self, row, i);
}

static void
choose_in_row (const Chooser *self, const TrcRow *row)
{
  for (guint depth = 0; row->type == TRC_ROW_MARKS && depth < row->n_lanes; depth++)
    {
      guint first = trc_model_get_lane_entry (self->model, row, depth).first_number;

      for (guint i = 0; i < row->lanes[depth].length; i++)
        choose_mark (self, row, trc_lane_get_mark (&row->lanes[depth], i), first + i);
    }

  if (row->type == TRC_ROW_COUNTER)
    choose_in_counter (self, row);
}

static gboolean
keeps_flow_end (const Chooser *self, const TrcFlowEnd *end)
{
  if (end->mark != TRC_MARK_NONE)
    return trc_choice_has_mark (self->choice, end->mark);

  return is_in_range (self, end->event) &&
         trc_selection_matches_event (&self->conversion->selection, end->event);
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

static gboolean
is_hidden (GHashTable *chosen, gint64 id)
{
  return id != TRC_ID_NONE && id != -1 && g_hash_table_size (chosen) > 0 &&
         !g_hash_table_contains (chosen, trc_id_to_pointer (id));
}

/* An event that is on no row has no process for a filter to test, so "not process=a" matches it. */
static void
hide_events_of_hidden_tasks (const Chooser *self)
{
  for (guint i = 0; i < self->store->signatures->len; i++)
    {
      const TrcTrack *track = ((const TrcSignature *) self->store->signatures->pdata[i])->track;

      if ((self->signatures[i] & SIGNATURE_HAS_ROW) == 0 &&
          (is_hidden (self->choice->pids, track->pid) ||
           is_hidden (self->choice->tids, track->tid)))
        self->signatures[i] |= SIGNATURE_IS_PRIVATE;
    }
}

static gboolean
reaches_range (const Chooser *self, TrcEventId event)
{
  return trc_is_cut_to_range (self->model, event)
             ? overlaps_range (self, trc_marks_get_event_time (&self->model->marks, event))
             : is_in_range (self, event);
}

static void
note_event (const Chooser *self, TrcEventId event, gint64 time_ns)
{
  gint64 begin_ns = self->conversion->selection.range.begin_ns;

  note_time (self,
             time_ns < begin_ns && trc_is_cut_to_range (self->model, event) ? begin_ns : time_ns);
}

static void
choose_event (const Chooser *self, TrcEventId event, guint32 signature_id, gint64 time_ns)
{
  if ((self->signatures[signature_id] & (SIGNATURE_IS_PRIVATE | SIGNATURE_IS_DUMP)) != 0)
    self->choice->n_private_events++;
  else if ((time_ns == TRC_TIME_NONE ? self->covers_trace : reaches_range (self, event)) &&
           trc_selection_matches_event (&self->conversion->selection, event))
    {
      trc_bits_set (self->choice->kept, event);
      if (self->model->rows_by_signature[signature_id] != NULL)
        choose_row (self, self->model->rows_by_signature[signature_id]);
    }
}

/* Takes the events whose signatures have a row, or else the others. */
static void
choose_events (const Chooser *self, gboolean have_row, GCancellable *cancellable)
{
  for (guint i = 0; i < self->store->n_chunks && !g_cancellable_is_cancelled (cancellable); i++)
    for (guint slot = 0; slot < self->store->chunks[i].length; slot++)
      {
        const TrcChunk *chunk = &self->store->chunks[i];
        TrcEventId event = trc_event_id_new (i, slot);

        if (((self->signatures[chunk->signature_ids[slot]] & SIGNATURE_HAS_ROW) != 0) != have_row)
          continue;

        if (!trc_bits_get (self->choice->claimed, event))
          choose_event (self, event, chunk->signature_ids[slot], chunk->times_ns[slot]);
        if (trc_bits_get (self->choice->kept, event))
          note_event (self, event, chunk->times_ns[slot]);
      }
}

static guint8 *
describe_signatures (const TrcModel *model, gboolean omits_private)
{
  const GPtrArray *signatures = model->marks.store->signatures;
  guint8 *flags = g_new0 (guint8, signatures->len + 1);

  for (guint i = 0; i < signatures->len; i++)
    {
      const TrcSignature *signature = signatures->pdata[i];

      flags[i] = model->rows_by_signature[i] != NULL ? SIGNATURE_HAS_ROW : 0;
      if (omits_private &&
          !trc_is_shareable (signature, trc_role_table_lookup (model->roles, signature)))
        flags[i] |= SIGNATURE_IS_PRIVATE;
      if (omits_private && trc_is_state_dump (signature))
        flags[i] |= SIGNATURE_IS_DUMP;
    }

  return flags;
}

void
trc_choice_init (TrcChoice *self, const TrcConversion *conversion, GCancellable *cancellable)
{
  const TrcModel *model = trc_document_get_model (conversion->document);
  const TrcStore *store = model->marks.store;
  g_autofree guint64 *has_hidden_sample = trc_event_bits_new (store);
  g_autofree guint8 *signatures = describe_signatures (model, conversion->omits_private);
  gboolean covers_trace = trc_range_equal (conversion->selection.range, TRC_RANGE_ALL) ||
                          (conversion->selection.range.begin_ns <= model->time.begin_ns &&
                           conversion->selection.range.end_ns >= model->time.end_ns);
  Chooser chooser = { self, conversion, model, store, signatures, has_hidden_sample, covers_trace };

  *self = (TrcChoice){
    .is_partial = !covers_trace || trc_selection_is_filtered (&conversion->selection),
    .begin_ns = G_MAXINT64,
    .kept = trc_event_bits_new (store),
    .claimed = trc_event_bits_new (store),
    .begins_mark = trc_event_bits_new (store),
    .is_mark = trc_event_bits_new (store),
    .derived = g_new0 (guint64, model->marks.derived->len / 64 + 1),
    .flows = g_new0 (guint8, model->flows->len + 1),
    .rows = g_new0 (guint8, model->rows->len + 1),
    .pids = g_hash_table_new (NULL, NULL),
    .tids = g_hash_table_new (NULL, NULL),
  };

  for (guint i = 0; i < model->rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    choose_in_row (&chooser, model->rows->pdata[i]);
  choose_flows (&chooser);

  /* The chosen samples of such an event are written without it. */
  for (gsize i = 0; i < (gsize) store->n_chunks * (TRC_CHUNK_CAPACITY / 64); i++)
    self->kept[i] &= ~has_hidden_sample[i];

  choose_events (&chooser, TRUE, cancellable);
  if (conversion->omits_private && trc_selection_is_filtered (&conversion->selection))
    hide_events_of_hidden_tasks (&chooser);
  choose_events (&chooser, FALSE, cancellable);

  if (self->begin_ns == G_MAXINT64)
    self->begin_ns = model->time.begin_ns;
}

void
trc_choice_clear (TrcChoice *self)
{
  g_free (self->kept);
  g_free (self->claimed);
  g_free (self->begins_mark);
  g_free (self->is_mark);
  g_free (self->derived);
  g_free (self->flows);
  g_free (self->rows);
  g_clear_pointer (&self->pids, g_hash_table_unref);
  g_clear_pointer (&self->tids, g_hash_table_unref);
}
