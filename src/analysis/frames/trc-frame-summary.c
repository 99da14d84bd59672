#include "analysis/frames/trc-frame-summary.h"

#include <math.h>

#include "analysis/frames/trc-blame-private.h"
#include "analysis/frames/trc-stalls.h"
#include "base/trc-hash.h"
#include "base/trc-sort.h"

typedef struct
{
  TrcCauseTotal total;
  GArray *excesses_ns;
} Account;

TrcRun
trc_frame_source_find_frames (const TrcFrameSource *self, TrcRange range)
{
  TrcRun run = { trc_counter_find_after (self->frames, range.begin_ns - 1),
                 trc_counter_find_after (self->frames, range.end_ns) };

  /* The one before may reach into the range, and the gap of the one after may begin in it. */
  if (run.first > 0 && trc_frame_source_get_work (self, run.first - 1).end_ns > range.begin_ns)
    run.first--;
  if (run.end < self->frames->length &&
      trc_frame_source_get_time (self, run.end).begin_ns <= range.end_ns)
    run.end++;

  return run;
}

double
trc_histogram_get_bin_start (guint bin)
{
  return bin <= TRC_BINS_IN_BUDGET ? (double) bin / TRC_BINS_IN_BUDGET
                                   : exp2 ((bin - TRC_BINS_IN_BUDGET) / 2.0);
}

static guint
get_bin (const TrcFrameSource *source, gint64 length_ns)
{
  double budgets = (double) length_ns / (double) MAX (source->budget_ns, 1);

  if (budgets <= 1)
    return MIN ((guint) (budgets * TRC_BINS_IN_BUDGET), TRC_BINS_IN_BUDGET - 1);

  return MIN (TRC_BINS_IN_BUDGET + (guint) (2 * log2 (budgets)), TRC_N_BINS - 1);
}

/* Whether a frame that is not slow can be measured. Where frames are instants, the first one and
 * one after an idle time cannot. */
static gboolean
has_length (const TrcFrameSource *source, guint index, gint64 length_ns)
{
  if (source->is_instants)
    return index > 0 && length_ns / TRC_LONGEST_STUMBLE <= source->pace_ns;

  return !trc_frame_source_is_unfinished (source, index);
}

static void
measure_frames (TrcFrameSummary *self, const TrcFrameSource *source)
{
  static const guint percents[] = { 50, 95, 99 };
  gint64 found_ns[G_N_ELEMENTS (percents)] = { 0 };
  g_autofree gint64 *lengths_ns = g_new (gint64, self->frames.end - self->frames.first);
  guint position = self->slow.first;
  gsize length = 0;

  self->p50_ns = self->p95_ns = self->p99_ns = self->max_ns = TRC_TIME_NONE;

  for (guint i = self->frames.first; i < self->frames.end; i++)
    {
      const TrcSlowFrame *slow =
          position < self->slow.end && trc_frame_source_get_slow (source, position)->index == i
              ? trc_frame_source_get_slow (source, position++)
              : NULL;
      gint64 length_ns =
          trc_range_get_length (slow != NULL ? slow->time : trc_frame_source_get_work (source, i));
      guint bin = get_bin (source, length_ns);

      self->n_dropped += trc_frame_source_get_report (source, i).n_dropped;
      if (slow == NULL && !has_length (source, i, length_ns))
        continue;

      lengths_ns[length++] = length_ns;
      self->max_ns = MAX (self->max_ns, length_ns);
      self->histogram[bin]++;
      self->slow_histogram[bin] += slow != NULL;
    }

  self->n_measured = (guint) length;
  if (length == 0)
    return;

  trc_select_percentiles (lengths_ns, length, percents, found_ns, G_N_ELEMENTS (percents));
  self->p50_ns = found_ns[0];
  self->p95_ns = found_ns[1];
  self->p99_ns = found_ns[2];
}

gint64
trc_frame_source_measure_median (const TrcFrameSource *self)
{
  TrcFrameSummary summary = { { 0, self->frames->length }, { 0, self->slow_frames->len } };

  measure_frames (&summary, self);
  return summary.p50_ns;
}

static void
free_account (gpointer data)
{
  g_array_unref (((Account *) data)->excesses_ns);
  g_free (data);
}

/* Callbacks all have one name, and are told apart by their messages. A function is the same under
 * any mark. */
static Account *
get_account (GHashTable *accounts,
             const TrcFrames *analysis,
             const TrcCause *cause,
             TrcEvent *buffer)
{
  const TrcModel *model = analysis->model;
  gboolean is_callback =
      cause->type == TRC_CAUSE_MARK &&
      analysis->meanings[trc_marks_get_signature_id (&model->marks, cause->mark)] ==
          TRC_MEANING_CALLBACK;
  guint detail = is_callback ? g_str_hash (trc_model_read_message (
                                   model, trc_marks_get_event (&model->marks, cause->mark), buffer))
                             : 0;
  guint64 key = (guint64) detail << 32 | trc_cause_get_key (cause, model);
  Account *account;

  if (cause->lead.function != NULL)
    key = (guintptr) cause->lead.function->function;
  else if (cause->is_rest)
    key = G_MAXUINT64;

  key = trc_key_add (key, cause->state != TRC_THREAD_RUNNING ? cause->state : TRC_THREAD_UNKNOWN);
  account = g_hash_table_lookup (accounts, &key);
  if (account == NULL)
    {
      account = g_new0 (Account, 1);
      account->excesses_ns = g_array_new (FALSE, FALSE, sizeof (gint64));
      g_hash_table_insert (accounts, g_memdup2 (&key, sizeof key), account);
    }

  return account;
}

static void
add_to_account (Account *account, const TrcCause *cause, guint frame, double lost_share)
{
  gint64 excess_ns = trc_cause_get_excess (cause);

  if (account->total.n_frames++ == 0 || excess_ns > trc_cause_get_excess (&account->total.worst))
    {
      account->total.worst = *cause;
      account->total.worst_frame = frame;
    }

  account->total.total_excess_ns = trc_time_add (account->total.total_excess_ns, excess_ns);
  account->total.lost_ns =
      trc_time_add (account->total.lost_ns, (gint64) (lost_share * (double) excess_ns));
  g_array_append_val (account->excesses_ns, excess_ns);
}

/* Frames may overlap, and a budget has room for some excess, so a frame may lose less than its
 * causes add up to. */
static double
find_lost_share (const TrcSlowFrame *frame, const TrcFrameSource *source, gint64 *reach_ns)
{
  double lost_ns = (double) trc_slow_frame_measure_lost (frame, source, reach_ns), excess_ns = 0;

  for (guint rank = 0; rank < frame->n_causes; rank++)
    excess_ns += (double) trc_cause_get_excess (trc_frame_source_get_cause (source, frame, rank));

  return excess_ns > lost_ns ? lost_ns / excess_ns : 1;
}

int
trc_cause_total_compare (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCauseTotal *a = data_a, *b = data_b;

  if (a->lost_ns != b->lost_ns)
    return a->lost_ns > b->lost_ns ? -1 : 1;
  if (a->total_excess_ns != b->total_excess_ns)
    return a->total_excess_ns > b->total_excess_ns ? -1 : 1;

  return (a->worst.mark > b->worst.mark) - (a->worst.mark < b->worst.mark);
}

static void
add_up_causes (TrcFrameSummary *self, const TrcFrameSource *source, GCancellable *cancellable)
{
  g_autoptr (GHashTable) accounts =
      g_hash_table_new_full (trc_hash_int64, g_int64_equal, g_free, free_account);
  g_auto (TrcEvent) buffer = { 0 };
  gint64 reach_ns = -TRC_TIME_LIMIT;
  GHashTableIter iter;
  Account *account;

  for (guint i = 0; i < self->matching->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcSlowFrame *frame =
          trc_frame_source_get_slow (source, g_array_index (self->matching, guint32, i));
      double lost_share = find_lost_share (frame, source, &reach_ns);

      for (guint rank = 0; rank < frame->n_causes && !frame->is_startup; rank++)
        {
          const TrcCause *cause = trc_frame_source_get_cause (source, frame, rank);

          add_to_account (get_account (accounts, source->analysis, cause, &buffer), cause,
                          frame->index, lost_share);
        }
    }

  g_hash_table_iter_init (&iter, accounts);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &account))
    {
      account->total.median_excess_ns = trc_select_percentile (
          (gint64 *) account->excesses_ns->data, account->excesses_ns->len, 50);
      g_array_append_val (self->causes, account->total);
    }

  g_array_sort (self->causes, trc_cause_total_compare);
}

TrcRun
trc_frame_source_find_doubts (const TrcFrameSource *source, TrcRange range)
{
  TrcRun run = { trc_counter_find_after (source->doubt_index, range.begin_ns - 1),
                 trc_counter_find_after (source->doubt_index, range.end_ns) };

  if (run.first > 0 &&
      trc_frame_source_get_doubt (source, run.first - 1)->time.end_ns > range.begin_ns)
    run.first--;

  return run;
}

static TrcRun
find_slow_among (const TrcFrameSource *source, TrcRun frames)
{
  return (TrcRun){ trc_frame_source_find_slow (source, frames.first),
                   trc_frame_source_find_slow (source, frames.end) };
}

static GArray *
list_matching (const TrcFrameSource *source,
               const TrcSelection *selection,
               TrcRun slow,
               GCancellable *cancellable)
{
  GArray *positions = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 position = slow.first;
       position < slow.end && !g_cancellable_is_cancelled (cancellable); position++)
    if (trc_selection_matches_slow_frame (selection, source, position))
      g_array_append_val (positions, position);

  return positions;
}

TrcFrameSummary *
trc_frame_summary_new (const TrcFrameSource *source,
                       const TrcSelection *selection,
                       GCancellable *cancellable)
{
  TrcFrameSummary *self = g_new0 (TrcFrameSummary, 1);

  self->frames = trc_frame_source_find_frames (source, selection->range);
  self->slow = find_slow_among (source, self->frames);
  self->doubts = trc_frame_source_find_doubts (source, selection->range);
  self->matching = list_matching (source, selection, self->slow, cancellable);
  self->causes = g_array_new (FALSE, FALSE, sizeof (TrcCauseTotal));

  measure_frames (self, source);
  add_up_causes (self, source, cancellable);
  return self;
}

void
trc_frame_summary_free (TrcFrameSummary *self)
{
  g_array_unref (self->matching);
  g_array_unref (self->causes);
  g_free (self);
}
