#include "analysis/frames/trc-attribution-private.h"
#include "analysis/frames/trc-blame-private.h"

#define N_NAMED_TYPES 3
#define N_NAMELESS_TYPES 2

/* Frames that all overlap would each go over all marks. Those of a pipeline overlap by dozens in a
 * stall, and a short frame meets the marks around it again. */
#define MAX_VISITS_PER_MARK 128
#define MAX_VISITS_PER_FRAME 256

/* In paces. An input whose frame takes longer to start has had to wait. */
#define LONGEST_RESPONSE 3

/* A click or a key makes two events, and nobody makes more within one refresh. */
#define MIN_QUEUED_INPUTS 3

/* What is known of one key. */
typedef struct
{
  guint position; /* In the causes, plus one; or 0. */
  gint64 longest_ns;
  gint64 usual_ns[2];
} Tally;

struct _TrcBlame
{
  const TrcFrameSource *source;
  const TrcModel *model;
  gboolean works_elsewhere; /* The work is on other rows than the frame mark. */
  const TrcThread *worker;  /* The thread of the first of those, or NULL. */
  TrcAttribution own;
  TrcAttribution compositors;
  TrcAttribution contents;
  Tally *tallies; /* By key. Large, but only the pages that are used take memory. */
  GArray *causes;
  GArray *stretches;
  TrcEvent buffer;

  /* Of the frame being blamed. */
  TrcRange work;
  gint64 gap_begin_ns;
  gboolean has_gap;
  const TrcSpan *wait;
  TrcGapEvidence evidence;
};

static guint
get_key (const TrcModel *model, TrcCauseType type, TrcMarkId mark)
{
  if (type >= N_NAMED_TYPES)
    return type - N_NAMED_TYPES;

  return N_NAMELESS_TYPES +
         N_NAMED_TYPES * trc_marks_get_signature (&model->marks, mark)->name->id + type;
}

guint
trc_cause_get_key (const TrcCause *self, const TrcModel *model)
{
  return get_key (model, self->type, self->mark);
}

static gboolean
is_work (const TrcRow *row)
{
  return row->type == TRC_ROW_MARKS && row->kind != TRC_ROW_KIND_STATES && !row->is_async &&
         row->kind != TRC_ROW_KIND_SUMMARY;
}

static gboolean
is_working_thread (const TrcProducer *producer, const TrcRow *row)
{
  for (const char *const *name = producer->threads; *name != NULL; name++)
    if (**name == '\0' ? row->track->tid == row->process->pid : g_str_has_prefix (row->name, *name))
      return TRUE;

  return FALSE;
}

static void
add_worker_row (TrcBlame *self, const TrcRow *row)
{
  trc_attribution_add_row (&self->own, row);
  if (self->worker == NULL)
    self->worker = row->thread;
}

static void
add_own_rows (TrcBlame *self)
{
  const TrcProducer *producer = self->source->producer;
  const TrcRow *frames_row = self->source->row;
  const GPtrArray *rows = frames_row->process->rows;

  for (guint i = 0; i < rows->len && producer != NULL; i++)
    if (is_work (rows->pdata[i]) && is_working_thread (producer, rows->pdata[i]))
      add_worker_row (self, rows->pdata[i]);

  /* Where those threads mark nothing, the scheduler still tells whether they ran or waited. */
  for (guint i = 0, n_marked = self->own.cursors->len;
       i < rows->len && producer != NULL && n_marked == 0; i++)
    if (((const TrcRow *) rows->pdata[i])->kind == TRC_ROW_KIND_STATES &&
        is_working_thread (producer, rows->pdata[i]))
      add_worker_row (self, rows->pdata[i]);

  self->works_elsewhere = self->own.cursors->len > 0 || frames_row->kind == TRC_ROW_KIND_DISPLAY;

  /* An async frame has its stages below it. */
  if (!self->works_elsewhere && frames_row->is_async)
    trc_attribution_add_row (&self->own, frames_row);

  for (guint i = 0; i < rows->len && !self->works_elsewhere && !frames_row->is_async; i++)
    {
      const TrcRow *row = rows->pdata[i];

      if (is_work (row) && (frames_row->thread == NULL || row->thread == frames_row->thread))
        trc_attribution_add_row (&self->own, row);
    }
}

static void
add_peer_rows (TrcBlame *self)
{
  g_autoptr (GHashTable) added = g_hash_table_new (NULL, NULL);
  const GPtrArray *sources = self->source->analysis->sources;

  for (guint i = 0; i < sources->len; i++)
    {
      const TrcFrameSource *peer = sources->pdata[i];
      TrcPeerType type = peer->producer != NULL ? peer->producer->peer_type : TRC_PEER_NONE;

      if (type != TRC_PEER_NONE && peer->row->process != self->source->row->process &&
          g_hash_table_add (added, (gpointer) peer->row))
        trc_attribution_add_row (type == TRC_PEER_COMPOSITOR ? &self->compositors : &self->contents,
                                 peer->row);
    }
}

TrcBlame *
trc_blame_new (const TrcFrameSource *source)
{
  const TrcFrames *analysis = source->analysis;
  TrcBlame *self = g_new0 (TrcBlame, 1);

  self->source = source;
  self->model = analysis->model;
  self->own = trc_attribution_new (analysis);
  self->compositors = trc_attribution_new (analysis);
  self->contents = trc_attribution_new (analysis);
  self->tallies =
      g_new0 (Tally, N_NAMELESS_TYPES + N_NAMED_TYPES * (gsize) trc_catalog_get_n_names (
                                                            self->model->marks.store->catalog));
  self->causes = g_array_new (FALSE, FALSE, sizeof (TrcCause));
  self->stretches = g_array_new (FALSE, FALSE, sizeof (TrcStretch));

  add_own_rows (self);
  add_peer_rows (self);

  for (int with_gap = 0; with_gap < 2; with_gap++)
    for (guint i = 0; i < source->typical[with_gap]->len; i++)
      {
        const TrcCause *usual = &g_array_index (source->typical[with_gap], TrcCause, i);

        self->tallies[trc_cause_get_key (usual, self->model)].usual_ns[with_gap] = usual->time_ns;
      }

  return self;
}

void
trc_blame_free (TrcBlame *self)
{
  trc_attribution_clear (&self->own);
  trc_attribution_clear (&self->compositors);
  trc_attribution_clear (&self->contents);
  g_array_unref (self->causes);
  g_array_unref (self->stretches);
  trc_event_clear (&self->buffer);
  g_free (self->tallies);
  g_free (self);
}

static void
add_stretch (TrcBlame *self, TrcCauseType type, const TrcSpan *span, TrcRange time, guint key)
{
  const TrcSpan *own = type == TRC_CAUSE_PEER ? self->wait : span;
  const TrcRow *row = own != NULL ? self->model->rows_by_signature[own->signature_id] : NULL;

  /* Where callbacks are marked, those that are left in the compositor's time only filled it. */
  if (own != NULL && own->meaning == TRC_MEANING_PACING && self->evidence.loop_is_marked)
    return;

  g_array_append_vals (
      self->stretches,
      &(TrcStretch){ time, key, row != NULL && !row->is_async ? row->thread : self->worker }, 1);
}

static void
charge (TrcBlame *self, TrcCauseType type, const TrcSpan *span, TrcRange time)
{
  TrcMarkId mark = span != NULL ? span->mark : 0;
  guint key = get_key (self->model, type, mark);
  Tally *tally = &self->tallies[key];
  gint64 length_ns = trc_range_get_length (time);
  gint64 gap_end_ns = MIN (time.end_ns, self->work.begin_ns);
  TrcCause *cause;

  if (tally->position == 0)
    {
      g_array_append_vals (self->causes,
                           &(TrcCause){ type, mark, 0, tally->usual_ns[self->has_gap] }, 1);
      tally->position = self->causes->len;
      tally->longest_ns = 0;
    }

  cause = &g_array_index (self->causes, TrcCause, tally->position - 1);
  cause->time_ns += length_ns;
  if (length_ns > tally->longest_ns)
    {
      tally->longest_ns = length_ns;
      cause->mark = mark;
    }

  if (self->source->analysis->knows_threads)
    add_stretch (self, type, span, time, key);

  /* The callback that runs the frame starts just before it, and shows nothing about the gap. */
  if (gap_end_ns > time.begin_ns && (type == TRC_CAUSE_MARK || type == TRC_CAUSE_PEER))
    {
      *(type == TRC_CAUSE_MARK ? &self->evidence.work_ns : &self->evidence.peer_ns) +=
          gap_end_ns - time.begin_ns;
      self->evidence.last_busy_ns = gap_end_ns;
    }
  else if (gap_end_ns > time.begin_ns && type == TRC_CAUSE_WAITING)
    self->evidence.wait_ns += gap_end_ns - time.begin_ns;
  else if (gap_end_ns > time.begin_ns && type == TRC_CAUSE_INSIDE && span != NULL &&
           span->time.begin_ns >= self->gap_begin_ns)
    self->evidence.inside_ns += gap_end_ns - time.begin_ns;
}

static void
charge_peer_cb (const TrcSpan *span, TrcRange time, gpointer user_data)
{
  TrcBlame *self = user_data;

  if (span != NULL && !trc_meaning_is_wait (span->meaning))
    charge (self, TRC_CAUSE_PEER, span, time);
  else
    charge (self, TRC_CAUSE_WAITING, self->wait, time);
}

static void
follow_wait (TrcBlame *self, const TrcSpan *wait, TrcRange time)
{
  /* A sleeping main loop waits for new content, not for the compositor. */
  gboolean for_content = wait->meaning == TRC_MEANING_LOOP ||
                         (wait->meaning == TRC_MEANING_WAIT && self->contents.cursors->len > 0);
  TrcAttribution *peers = for_content ? &self->contents : &self->compositors;

  trc_attribution_collect (peers, time);

  /* The other process's marks need not nest in the wait, so nesting gives them no priority. */
  for (guint i = 0; i < peers->n_spans; i++)
    if (peers->spans[i].tier < TRC_TIER_PACING)
      peers->spans[i].tier = TRC_TIER_NESTED;

  self->wait = wait;
  trc_attribution_sweep (peers, time, charge_peer_cb, self);
}

static gboolean
encloses (const TrcSpan *span, TrcRange time)
{
  return span->time.begin_ns <= time.begin_ns && span->time.end_ns >= time.end_ns;
}

static void
charge_own_cb (const TrcSpan *span, TrcRange time, gpointer user_data)
{
  TrcBlame *self = user_data;

  if (span == NULL)
    charge (self, TRC_CAUSE_UNMARKED, NULL, time);
  else if (trc_meaning_is_wait (span->meaning))
    follow_wait (self, span, time);
  else if (trc_frame_source_has_frame_mark (
               self->source, trc_marks_get_signature (&self->model->marks, span->mark)->name) ||
           (!self->works_elsewhere && encloses (span, self->work) &&
            !trc_range_equal (span->time, self->work)))
    charge (self, TRC_CAUSE_INSIDE, span, time);
  else
    charge (self, TRC_CAUSE_MARK, span, time);
}

static void
gather_inputs (TrcBlame *self)
{
  double pace_ns = (double) self->source->pace_ns;
  guint n_at_the_end = 0;

  for (guint i = 0; i < self->own.n_spans; i++)
    {
      const TrcSpan *span = &self->own.spans[i];
      double lead_ns = (double) (self->work.begin_ns - span->time.begin_ns);

      if (span->meaning != TRC_MEANING_INPUT)
        continue;

      self->evidence.last_input_ns = span->time.begin_ns;
      if (lead_ns > LONGEST_RESPONSE * pace_ns)
        self->evidence.early_input_ns = span->time.begin_ns;
      else if (self->has_gap && lead_ns >= 0 && lead_ns < pace_ns)
        n_at_the_end += !trc_is_continuous_input (
            trc_model_read_mark_message (self->model, span->mark, &self->buffer));
    }

  self->evidence.input_was_queued = n_at_the_end >= MIN_QUEUED_INPUTS;
}

static void
gather_evidence (TrcBlame *self, gint64 gap_begin_ns)
{
  TrcGapEvidence *evidence = &self->evidence;

  *evidence = (TrcGapEvidence){ .last_busy_ns = gap_begin_ns,
                                .paced_until_ns = gap_begin_ns,
                                .last_input_ns = TRC_TIME_NONE,
                                .early_input_ns = TRC_TIME_NONE };

  for (const TrcSpan *span = self->own.spans;
       span != NULL && span < self->own.spans + self->own.n_spans; span++)
    {
      if (span->meaning == TRC_MEANING_PACING && span->time.begin_ns < self->work.begin_ns &&
          span->time.begin_ns - gap_begin_ns < self->source->pace_ns)
        evidence->paced_until_ns = MAX (evidence->paced_until_ns, span->time.end_ns);
      else if (span->meaning == TRC_MEANING_CALLBACK && encloses (span, self->work))
        evidence->loop_is_marked = TRUE;
    }
}

/* While the compositor paces it, a main loop looks for the go-ahead after each callback. So short
 * callbacks only fill the wait; what holds the frame up is long work that runs until it starts. */
static void
ignore_work_that_filled_the_wait (TrcBlame *self, gint64 gap_begin_ns)
{
  gint64 pace_ns = self->source->pace_ns;
  gint64 gap_ns = self->work.begin_ns - gap_begin_ns;
  gint64 held_from_ns = self->work.begin_ns;

  for (guint i = self->own.n_spans; i-- > 0;)
    {
      const TrcSpan *span = &self->own.spans[i];
      gint64 length_ns = trc_range_get_length (span->time);
      gint64 pause_ns = held_from_ns - span->time.end_ns;

      if (span->tier != TRC_TIER_NESTED || trc_meaning_is_wait (span->meaning) ||
          span->time.end_ns > self->work.begin_ns)
        continue;

      /* After long work the frame may still have to wait for the next refresh. */
      if (length_ns > pace_ns ? pause_ns < pace_ns + pace_ns / 4
                              : length_ns > gap_ns / 2 && pause_ns < pace_ns / 8)
        held_from_ns = MIN (held_from_ns, span->time.begin_ns);
    }

  for (TrcSpan *span = self->own.spans; span != NULL && span < self->own.spans + self->own.n_spans;
       span++)
    if (span->tier < TRC_TIER_PACING &&
        span->time.begin_ns < MIN (held_from_ns, self->evidence.paced_until_ns))
      span->tier = TRC_TIER_IGNORED;
}

static gboolean
is_exhausted (const TrcBlame *self)
{
  return self->own.n_collected + self->compositors.n_collected + self->contents.n_collected >
         (guint64) MAX_VISITS_PER_MARK * self->model->n_marks +
             (guint64) MAX_VISITS_PER_FRAME * self->source->frames->length;
}

GArray *
trc_blame_frame (TrcBlame *self, gint64 gap_begin_ns, TrcRange work)
{
  TrcRange time = { gap_begin_ns, work.end_ns };

  for (guint i = 0; i < self->causes->len; i++)
    self->tallies[trc_cause_get_key (&g_array_index (self->causes, TrcCause, i), self->model)]
        .position = 0;
  g_array_set_size (self->causes, 0);
  g_array_set_size (self->stretches, 0);

  self->work = work;
  self->gap_begin_ns = gap_begin_ns;
  self->has_gap = gap_begin_ns < work.begin_ns;

  if (is_exhausted (self))
    {
      self->own.n_spans = 0;
      gather_evidence (self, gap_begin_ns);
    }
  else
    {
      trc_attribution_collect (&self->own, time);
      gather_evidence (self, gap_begin_ns);
      if (self->has_gap && self->evidence.paced_until_ns > gap_begin_ns)
        ignore_work_that_filled_the_wait (self, gap_begin_ns);
      trc_attribution_sweep (&self->own, time, charge_own_cb, self);
    }

  return self->causes;
}

void
trc_blame_gap (TrcBlame *self, TrcRange gap, TrcRange work, TrcGapEvidence *evidence)
{
  trc_blame_frame (self, gap.begin_ns, (TrcRange){ gap.end_ns, work.end_ns });
  gather_inputs (self);
  *evidence = self->evidence;
}

const GArray *
trc_blame_get_stretches (const TrcBlame *self)
{
  return self->stretches;
}

gboolean
trc_cause_is_notable (const TrcCause *self, gint64 length_ns)
{
  return trc_cause_get_excess (self) > length_ns / 50;
}
