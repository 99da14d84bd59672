/* Decides which frames are slow, and keeps the causes of those. */

#include "analysis/frames/trc-diagnosis-private.h"
#include "analysis/frames/trc-frames-private.h"
#include "analysis/frames/trc-gaps-private.h"
#include "model/trc-pyramid.h"

/* In budgets. A frame that includes its own wait for the refresh is always near its budget, and
 * near two if it missed one. */
#define UNPACED_LIMIT 1.75

/* Start-up ends with this many good frames in a row, and at the latest after this many frames. */
#define STEADY_LENGTH 8
#define LONGEST_STARTUP 20

/* So many good frames show what is usual: for marks, and for samples, of which each has few. */
#define N_TYPICAL_FRAMES 101u
#define N_SAMPLED_FRAMES 1001u

#define MAX_CAUSES 8

typedef struct
{
  TrcFrameSource *source;
  TrcGaps *gaps;
  TrcBlame *blame;
  TrcDiagnosis *diagnosis;
} Judge;

static gboolean
is_over_budget (const Judge *self, TrcRange work)
{
  const TrcFrameSource *source = self->source;
  double length_ns = (double) trc_range_get_length (work);

  /* The producer knows its deadlines, which in a pipeline are longer than one refresh. An excerpt
   * says which of its frames were slow. */
  if ((source->reports != NULL || source->stated_frames != NULL) &&
      source->budget_origin != TRC_BUDGET_CHOSEN)
    return FALSE;

  /* Where frames are instants, a still longer interval counts as a gap. */
  if (source->is_instants)
    return length_ns > TRC_INSTANTS_LIMIT * (double) source->budget_ns &&
           length_ns <= TRC_INSTANTS_LIMIT * (double) source->pace_ns;

  return length_ns > (source->budget_origin == TRC_BUDGET_FROM_UNPACED_STARTS ? UNPACED_LIMIT : 1) *
                         (double) source->budget_ns;
}

static int
compare_indexes (gconstpointer a, gconstpointer b)
{
  const TrcSlowFrame *first = a, *second = b;

  return (first->index > second->index) - (first->index < second->index);
}

/* A chosen budget decides anew which frames are long, but not which were late. */
static const TrcSlowFrame *
find_stated_frame (const TrcFrameSource *source, guint index)
{
  const GArray *stated = source->stated_frames;
  const TrcSlowFrame *frame = stated != NULL && stated->len > 0
                                  ? bsearch (&(TrcSlowFrame){ index }, stated->data, stated->len,
                                             sizeof *frame, compare_indexes)
                                  : NULL;

  return frame != NULL && (frame->is_late || source->budget_origin != TRC_BUDGET_CHOSEN) ? frame
                                                                                         : NULL;
}

static gboolean
is_long (const Judge *self, guint index)
{
  return trc_frame_source_get_report (self->source, index).is_faulted ||
         find_stated_frame (self->source, index) != NULL ||
         is_over_budget (self, trc_frame_source_get_work (self->source, index));
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  const TrcCause *first = a, *second = b;

  return (first->time_ns < second->time_ns) - (first->time_ns > second->time_ns);
}

/* For each name, the median of what it takes of some good frames. */
static void
find_typical (const Judge *self, const GArray *indexes, gboolean with_gap)
{
  g_autoptr (GHashTable) by_key =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr (TrcBlame) blame = trc_blame_new (self->source);
  GArray *samples;
  GHashTableIter iter;

  for (guint i = 0; i < indexes->len; i++)
    {
      guint index = g_array_index (indexes, guint, i);
      TrcRange work = trc_frame_source_get_work (self->source, index);
      gint64 begin_ns =
          with_gap && index > 0
              ? MIN (trc_frame_source_get_work (self->source, index - 1).end_ns, work.begin_ns)
              : work.begin_ns;
      const GArray *causes = trc_blame_frame (blame, begin_ns, work);

      for (guint k = 0; k < causes->len; k++)
        {
          const TrcCause *cause = &g_array_index (causes, TrcCause, k);
          gpointer key =
              GUINT_TO_POINTER (trc_cause_get_key (cause, self->source->analysis->model));

          if (!g_hash_table_contains (by_key, key))
            g_hash_table_insert (by_key, key, g_array_new (FALSE, FALSE, sizeof (TrcCause)));
          g_array_append_vals (g_hash_table_lookup (by_key, key), cause, 1);
        }
    }

  /* The frames that lack a name count as zero for it. */
  g_hash_table_iter_init (&iter, by_key);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &samples))
    if (samples->len > indexes->len / 2)
      {
        g_array_sort (samples, compare_times);
        g_array_append_vals (self->source->typical[with_gap],
                             &g_array_index (samples, TrcCause, indexes->len / 2), 1);
      }

  g_array_sort (self->source->typical[with_gap], compare_times);
}

static void
sample_good_frames (const Judge *self, guint count, GArray *indexes)
{
  guint length = self->source->frames->length;
  guint stride = (length / count) | 1;

  for (guint i = 0; i < length; i++)
    if (!trc_gaps_is_behind (self->gaps, i) && !is_long (self, i))
      {
        g_array_append_val (indexes, i);
        i += stride - 1;
      }
}

/* The part of the frame's time before @work_begin_ns is its gap. */
static void
add_slow_frame (const Judge *self, TrcSlowFrame frame, gint64 work_begin_ns)
{
  TrcFrameSource *source = self->source;
  TrcRange work = { CLAMP (work_begin_ns, frame.time.begin_ns, frame.time.end_ns),
                    frame.time.end_ns };
  const GArray *causes =
      trc_diagnose_frame (self->diagnosis, self->blame, frame.time.begin_ns, work);

  frame.first_cause = source->causes->len;
  for (guint i = 0; i < causes->len && frame.n_causes < MAX_CAUSES; i++)
    {
      const TrcCause *cause = &g_array_index (causes, TrcCause, i);

      if (i == 0 ? trc_cause_get_excess (cause) > 0
                 : trc_cause_is_notable (cause, trc_range_get_length (frame.time)))
        frame.n_causes = g_array_append_vals (source->causes, cause, 1)->len - frame.first_cause;
    }

  g_array_append_val (source->slow_frames, frame);
}

static void
add_doubt (const Judge *self, TrcDoubtType type, TrcRange time)
{
  TrcDoubt doubt = { type, time };
  const GArray *causes = type == TRC_DOUBT_BUSY && self->source->analysis->samples != NULL
                             ? trc_diagnose_frame (self->diagnosis, self->blame, time.begin_ns,
                                                   (TrcRange){ time.end_ns, time.end_ns })
                             : NULL;

  if (causes != NULL && causes->len > 0 &&
      g_array_index (causes, TrcCause, 0).lead.function != NULL)
    doubt.cause = g_array_index (causes, TrcCause, 0);
  if (type != TRC_DOUBT_NONE)
    g_array_append_val (self->source->doubts, doubt);
}

/* A frame is slow for one reason. So the longest freeze in @gap counts against the frame at @index
 * if that @is_free, and the others are doubts. Returns whether one did. */
static gboolean
add_freezes (const Judge *self, guint index, TrcRange gap, gboolean is_free)
{
  g_autoptr (GArray) freezes = trc_gaps_list_freezes (self->gaps, gap);
  const TrcRange *ranges = (const TrcRange *) freezes->data;
  guint longest = 0;

  for (guint i = 0; i < freezes->len; i++)
    if (trc_range_get_length (ranges[i]) > trc_range_get_length (ranges[longest]))
      longest = i;

  for (guint i = 0; i < freezes->len; i++)
    if (is_free && i == longest)
      add_slow_frame (self, (TrcSlowFrame){ index, ranges[i], .is_late = TRUE, .is_freeze = TRUE },
                      gap.end_ns);
    else
      add_doubt (self, TRC_DOUBT_BUSY, ranges[i]);

  return is_free && freezes->len > 0;
}

/* Returns whether the frame after @gap was late. */
static gboolean
judge_gap (const Judge *self, guint index, TrcRange gap)
{
  TrcGapVerdict verdict = trc_gaps_judge (self->gaps, self->blame, index, gap);
  TrcRange time = { verdict.stalled_since_ns,
                    trc_frame_source_get_work (self->source, index).end_ns };
  gboolean is_stated = self->source->stated_frames != NULL;

  add_doubt (self, verdict.doubt, gap);
  if (time.begin_ns == TRC_TIME_NONE)
    return verdict.doubt == TRC_DOUBT_NONE &&
           add_freezes (self, index, gap, !is_stated && !is_long (self, index));
  if (is_stated)
    return FALSE;

  add_freezes (self, index, (TrcRange){ gap.begin_ns, time.begin_ns }, FALSE);
  add_slow_frame (
      self,
      (TrcSlowFrame){ index, time, .is_late = TRUE, .is_response = time.begin_ns > gap.begin_ns },
      gap.end_ns);
  return TRUE;
}

/* A program that hangs writes no more, so its own trace ends there too. Where others are traced as
 * well, the end is that of the recording, and a frame that had only just begun is no hang. */
static gboolean
was_cut_off (const TrcFrameSource *source, guint index)
{
  const GPtrArray *processes = source->analysis->model->processes;

  for (guint i = 0; index + 1 == source->frames->length && i < processes->len; i++)
    {
      const TrcProcess *other = processes->pdata[i];

      if (other != source->row->process && other->n_marks > 0 &&
          other->trace->outermost == source->row->track->trace->outermost)
        return TRUE;
    }

  return FALSE;
}

static void
find_slow_frames (const Judge *self, GCancellable *cancellable)
{
  TrcFrameSource *source = self->source;
  gint64 previous_end_ns = -TRC_TIME_LIMIT;
  TrcDoubtType doubt;
  TrcRange gap;

  for (guint i = 0; i < source->frames->length; i++)
    {
      TrcRange work = trc_frame_source_get_work (source, i);
      gboolean is_behind = trc_gaps_is_behind (self->gaps, i);
      const TrcSlowFrame *stated = find_stated_frame (source, i);

      gap = source->is_instants ? work : (TrcRange){ previous_end_ns, work.begin_ns };
      previous_end_ns = MAX (previous_end_ns, work.end_ns);
      if ((is_behind || is_long (self, i)) && g_cancellable_is_cancelled (cancellable))
        return;

      if (stated == NULL && is_behind && judge_gap (self, i, gap))
        continue;

      if (stated != NULL)
        add_slow_frame (self, *stated, stated->is_late ? gap.end_ns : stated->time.begin_ns);
      else if (is_long (self, i))
        add_slow_frame (self, (TrcSlowFrame){ i, work }, work.begin_ns);
      else if (trc_frame_source_is_unfinished (source, i) && source->reports == NULL &&
               !was_cut_off (source, i))
        add_doubt (self, TRC_DOUBT_UNFINISHED, work);
    }

  gap = (TrcRange){ previous_end_ns, trc_frame_source_get_trace_end (source) };
  doubt = trc_gaps_judge_end (self->gaps, self->blame, &gap);
  add_doubt (self, doubt, gap);
}

static void
flag_startup (TrcFrameSource *source)
{
  guint steady_from = 0;

  for (guint i = 0; i < source->slow_frames->len; i++)
    {
      TrcSlowFrame *frame = &g_array_index (source->slow_frames, TrcSlowFrame, i);

      /* Only a slow frame among the first few shows that the recording saw the program start. */
      if (trc_frame_source_is_unfinished (source, frame->index) ||
          frame->index >=
              (i == 0 ? STEADY_LENGTH / 2 : MIN (steady_from + STEADY_LENGTH, LONGEST_STARTUP)))
        break;

      frame->is_startup = TRUE;
      steady_from = frame->index + 1;
    }
}

static TrcRange
get_slow_time (const TrcFrameSource *source, guint position)
{
  return trc_frame_source_get_slow (source, position)->time;
}

static TrcRange
get_doubt_time (const TrcFrameSource *source, guint position)
{
  return trc_frame_source_get_doubt (source, position)->time;
}

static void
fill_index (TrcCounter *index,
            const TrcFrameSource *source,
            guint length,
            TrcRange (*get_time) (const TrcFrameSource *source, guint position))
{
  g_autofree TrcCounterSample *page = g_new (TrcCounterSample, MIN (length, TRC_PAGE_LENGTH));

  for (guint i = 0; i < length; i++)
    {
      TrcRange time = get_time (source, i);

      page[i % TRC_PAGE_LENGTH] =
          (TrcCounterSample){ time.begin_ns, { trc_range_get_length (time) } };
      if ((i + 1) % TRC_PAGE_LENGTH == 0 || i + 1 == length)
        trc_counter_add_page (index, page, i % TRC_PAGE_LENGTH + 1);
    }
}

/* That one has then judged the same time with more to go by. */
static gboolean
has_better_source (const TrcFrameSource *source)
{
  const GPtrArray *sources = source->analysis->sources;

  for (guint i = 0; i < sources->len; i++)
    {
      const TrcFrameSource *other = sources->pdata[i];

      if (other->row->process == source->row->process && trc_frame_source_is_judged (other) &&
          trc_frame_source_get_fallback (other) < trc_frame_source_get_fallback (source))
        return TRUE;
    }

  return FALSE;
}

/* The slow time that its own work explains, weighted by the share of all its slow time that this
 * is. Work in a gap counts half, as it may be that of another source in the same process. */
static double
score (const TrcFrameSource *source)
{
  double own_ns = 0, all_ns = 1;

  for (guint i = 0; i < source->slow_frames->len; i++)
    {
      const TrcSlowFrame *frame = trc_frame_source_get_slow (source, i);

      for (guint rank = 0; rank < frame->n_causes && !frame->is_startup; rank++)
        {
          const TrcCause *cause = trc_frame_source_get_cause (source, frame, rank);

          all_ns += (double) trc_cause_get_excess (cause);
          if (cause->type == TRC_CAUSE_MARK || cause->type == TRC_CAUSE_INSIDE ||
              cause->lead.function != NULL)
            own_ns += (double) trc_cause_get_excess (cause) * (frame->is_late ? 0.5 : 1);
        }
    }

  /* A slow frame has some weight even if no mark explains it. */
  return own_ns * own_ns / all_ns + (source->reports != NULL ? source->slow_frames->len : 0);
}

double
trc_frame_source_judge (TrcFrameSource *source, GCancellable *cancellable)
{
  g_autoptr (TrcHistory) history = NULL;
  g_autoptr (TrcGaps) gaps = NULL;
  g_autoptr (TrcBlame) blame = NULL;
  g_autoptr (TrcDiagnosis) diagnosis = NULL;
  Judge self = { source };
  g_autoptr (GArray) good = g_array_new (FALSE, FALSE, sizeof (guint));

  if (!trc_frame_source_is_judged (source))
    return 0;

  history = trc_history_new_for_source (source);
  self.gaps = gaps = trc_gaps_new (source, history);
  sample_good_frames (&self, N_TYPICAL_FRAMES, good);
  find_typical (&self, good, FALSE);
  find_typical (&self, good, TRUE);
  if (source->analysis->knows_threads)
    sample_good_frames (&self, N_SAMPLED_FRAMES, source->good_frames);

  self.blame = blame = trc_blame_new (source);
  self.diagnosis = diagnosis = trc_diagnosis_new (source, history);
  find_slow_frames (&self, cancellable);
  if (source->reports == NULL && source->stated_frames == NULL)
    flag_startup (source);
  if (has_better_source (source))
    g_array_set_size (source->doubts, 0);

  fill_index (source->slow_index, source, source->slow_frames->len, get_slow_time);
  fill_index (source->doubt_index, source, source->doubts->len, get_doubt_time);
  return score (source);
}
