/* Decides which frames are slow, and keeps the causes of those. */

#include "analysis/frames/trc-frames-private.h"
#include "analysis/frames/trc-gaps-private.h"
#include "model/trc-pyramid.h"

/* In budgets. A frame that includes its own wait for the refresh is always near its budget, and
 * near two if it missed one. */
#define UNPACED_LIMIT 1.75

/* Start-up ends with this many good frames in a row, and at the latest after this many frames. */
#define STEADY_LENGTH 8
#define LONGEST_STARTUP 20

#define TYPICAL_SAMPLES 101u
#define MAX_CAUSES 8

typedef struct
{
  TrcFrameSource *source;
  TrcGaps *gaps;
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

static GArray *
sample_good_frames (const Judge *self)
{
  GArray *indexes = g_array_new (FALSE, FALSE, sizeof (guint));
  guint length = self->source->frames->length;
  guint stride = (length / TYPICAL_SAMPLES) | 1;

  for (guint i = 0; i < length; i++)
    if (!trc_gaps_is_behind (self->gaps, i) && !is_long (self, i))
      {
        g_array_append_val (indexes, i);
        i += stride - 1;
      }

  return indexes;
}

static void
add_slow_frame (TrcFrameSource *source, TrcSlowFrame frame, GArray *causes)
{
  trc_sort_causes (causes);
  frame.first_cause = source->causes->len;

  for (; frame.n_causes < MIN (causes->len, MAX_CAUSES); frame.n_causes++)
    {
      const TrcCause *cause = &g_array_index (causes, TrcCause, frame.n_causes);

      if (frame.n_causes == 0 ? trc_cause_get_excess (cause) <= 0
                              : !trc_cause_is_notable (cause, trc_range_get_length (frame.time)))
        break;
    }

  g_array_append_vals (source->causes, causes->data, frame.n_causes);
  g_array_append_val (source->slow_frames, frame);
}

static void
add_doubt (TrcFrameSource *source, TrcDoubtType type, TrcRange time)
{
  if (type != TRC_DOUBT_NONE)
    g_array_append_vals (source->doubts, &(TrcDoubt){ type, time }, 1);
}

/* Returns whether the frame after @gap was late. */
static gboolean
judge_gap (const Judge *self, TrcBlame *blame, guint index, TrcRange gap)
{
  TrcGapVerdict verdict = trc_gaps_judge (self->gaps, blame, index, gap);
  TrcRange time = { verdict.stalled_since_ns,
                    trc_frame_source_get_work (self->source, index).end_ns };

  add_doubt (self->source, verdict.doubt, gap);
  if (time.begin_ns == TRC_TIME_NONE || self->source->stated_frames != NULL)
    return FALSE;

  add_slow_frame (
      self->source,
      (TrcSlowFrame){ index, time, .is_late = TRUE, .is_response = time.begin_ns > gap.begin_ns },
      trc_blame_frame (blame, time.begin_ns, (TrcRange){ gap.end_ns, time.end_ns }));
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
  g_autoptr (TrcBlame) blame = trc_blame_new (source);
  gint64 previous_end_ns = -TRC_TIME_LIMIT;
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

      if (stated == NULL && is_behind && judge_gap (self, blame, i, gap))
        continue;

      if (stated != NULL)
        add_slow_frame (source, *stated,
                        trc_blame_frame (blame, stated->time.begin_ns,
                                         stated->is_late
                                             ? (TrcRange){ CLAMP (gap.end_ns, stated->time.begin_ns,
                                                                  stated->time.end_ns),
                                                           stated->time.end_ns }
                                             : stated->time));
      else if (is_long (self, i))
        add_slow_frame (source, (TrcSlowFrame){ i, work },
                        trc_blame_frame (blame, work.begin_ns, work));
      else if (trc_frame_source_is_unfinished (source, i) && source->reports == NULL &&
               !was_cut_off (source, i))
        add_doubt (source, TRC_DOUBT_UNFINISHED, work);
    }

  gap = (TrcRange){ previous_end_ns, trc_frame_source_get_trace_end (source) };
  add_doubt (source, trc_gaps_judge_end (self->gaps, blame, gap), gap);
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
          if (cause->type == TRC_CAUSE_MARK || cause->type == TRC_CAUSE_INSIDE)
            own_ns += (double) trc_cause_get_excess (cause) * (frame->is_late ? 0.5 : 1);
        }
    }

  /* A slow frame has some weight even if no mark explains it. */
  return own_ns * own_ns / all_ns + (source->reports != NULL ? source->slow_frames->len : 0);
}

double
trc_frame_source_judge (TrcFrameSource *source, GCancellable *cancellable)
{
  g_autoptr (TrcGaps) gaps = NULL;
  Judge self = { source };
  g_autoptr (GArray) good = NULL;

  if (!trc_frame_source_is_judged (source))
    return 0;

  self.gaps = gaps = trc_gaps_new (source);
  good = sample_good_frames (&self);
  find_typical (&self, good, FALSE);
  find_typical (&self, good, TRUE);

  find_slow_frames (&self, cancellable);
  if (source->reports == NULL && source->stated_frames == NULL)
    flag_startup (source);
  if (has_better_source (source))
    g_array_set_size (source->doubts, 0);

  fill_index (source->slow_index, source, source->slow_frames->len, get_slow_time);
  fill_index (source->doubt_index, source, source->doubts->len, get_doubt_time);
  return score (source);
}
