/* Decides which frames are slow, and keeps the causes of those. */

#include "analysis/frames/trc-blame-private.h"
#include "analysis/frames/trc-frames-private.h"
#include "model/trc-pyramid.h"

/* In paces. A frame is behind if it starts this long after the start and the end of the one
 * before. The second leaves a long frame the time to wait for the next refresh. */
#define BEHIND_START 1.5
#define BEHIND_END 1.25

/* In budgets. A frame that includes its own wait for the refresh is always near its budget, and
 * near two if it missed one. */
#define UNPACED_LIMIT 1.75
#define INSTANTS_LIMIT 1.5

/* An animation runs on one side of a gap if two thirds of this many frames there are not far
 * behind. */
#define ANIMATION_LENGTH 6

/* A longer gap with nothing in it is taken for an idle window. */
#define LONGEST_BARE_STALL_NS (500 * TRC_NS_PER_MS)

/* Start-up ends with this many good frames in a row, and at the latest after this many frames. */
#define STEADY_LENGTH 8
#define LONGEST_STARTUP 20

#define TYPICAL_SAMPLES 101u
#define MAX_CAUSES 8

#define FAR_BEHIND 2

typedef struct
{
  TrcFrameSource *source;
  double pace_ns;
  guint8 *is_behind; /* By frame: FALSE, TRUE or FAR_BEHIND. */
} Judge;

static gboolean
is_over_budget (const Judge *self, TrcRange work)
{
  const TrcFrameSource *source = self->source;
  double length_ns = (double) trc_range_get_length (work);

  /* The producer knows its deadlines, which in a pipeline are longer than one refresh. */
  if (source->reports != NULL && source->budget_origin != TRC_BUDGET_CHOSEN)
    return FALSE;

  /* Between instants, what is longer still is a gap. */
  if (source->is_instants)
    return length_ns > INSTANTS_LIMIT * (double) source->budget_ns &&
           length_ns <= INSTANTS_LIMIT * self->pace_ns;

  return length_ns > (source->budget_origin == TRC_BUDGET_FROM_UNPACED_STARTS ? UNPACED_LIMIT : 1) *
                         (double) source->budget_ns;
}

static gboolean
is_long (const Judge *self, guint index)
{
  TrcFrameReport report = trc_frame_source_get_report (self->source, index);

  return report.n_dropped > 0 || report.jank != NULL ||
         is_over_budget (self, trc_frame_source_get_work (self->source, index));
}

static void
find_frames_behind (Judge *self)
{
  TrcRange previous = trc_frame_source_get_work (self->source, 0);

  for (guint i = 1; i < self->source->frames->length; i++)
    {
      TrcRange work = trc_frame_source_get_work (self->source, i);

      if (self->source->is_instants)
        self->is_behind[i] = (double) trc_range_get_length (work) > INSTANTS_LIMIT * self->pace_ns;
      else
        self->is_behind[i] =
            (double) (work.begin_ns - previous.begin_ns) > BEHIND_START * self->pace_ns &&
            (double) (work.begin_ns - previous.end_ns) > BEHIND_END * self->pace_ns;

      if (self->is_behind[i] &&
          (double) (self->source->is_instants
                        ? trc_range_get_length (work)
                        : work.begin_ns - previous.end_ns) > TRC_LONGEST_STUMBLE * self->pace_ns)
        self->is_behind[i] = FAR_BEHIND;

      previous = (TrcRange){ work.begin_ns, MAX (previous.end_ns, work.end_ns) };
    }
}

static gboolean
is_animating (const Judge *self, guint index, int direction)
{
  guint n_seen = 0, n_on_time = 0;

  for (guint i = index + (guint) direction;
       i > 0 && i < self->source->frames->length && n_seen < ANIMATION_LENGTH;
       i += (guint) direction, n_seen++)
    n_on_time += self->is_behind[i] != FAR_BEHIND;

  return n_on_time >= 2 && 3 * n_on_time >= 2 * n_seen;
}

/* Tells a frame that was wanted and came late from one that ended an idle time. */
static gboolean
was_wanted (const Judge *self, guint index, TrcRange gap, const TrcGapEvidence *evidence)
{
  double gap_ns = (double) trc_range_get_length (gap);
  gboolean busy_to_the_end =
      (double) (gap.end_ns - evidence->last_busy_ns) < BEHIND_END * self->pace_ns;
  gboolean before = is_animating (self, index, -1);

  /* It started as soon as the compositor allowed it. */
  if (evidence->paced_until_ns > gap.begin_ns &&
      (double) (gap.end_ns - evidence->paced_until_ns) < self->pace_ns / 2)
    return TRUE;

  if (busy_to_the_end && (double) evidence->work_ns > MAX (0.8 * gap_ns, gap_ns - self->pace_ns))
    return TRUE;
  if (busy_to_the_end && before &&
      (double) (evidence->work_ns + evidence->peer_ns) > (gap_ns - self->pace_ns) / 2)
    return TRUE;

  if (before && is_animating (self, index, 1) && (double) evidence->work_ns > gap_ns / 3)
    return TRUE;

  if (evidence->loop_is_marked || (evidence->last_input_ns != TRC_TIME_NONE &&
                                   (double) (gap.end_ns - evidence->last_input_ns) < self->pace_ns))
    return FALSE;

  return before && is_animating (self, index, 1) &&
         gap_ns < MAX ((double) LONGEST_BARE_STALL_NS, 8 * self->pace_ns);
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
      const GArray *causes = trc_blame_frame (blame, begin_ns, work, NULL);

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
    if (!self->is_behind[i] && !is_long (self, i))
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
find_slow_frames (const Judge *self, GCancellable *cancellable)
{
  TrcFrameSource *source = self->source;
  g_autoptr (TrcBlame) blame = trc_blame_new (source);
  gint64 previous_end_ns = -TRC_TIME_LIMIT;

  for (guint i = 0; i < source->frames->length; i++)
    {
      TrcRange work = trc_frame_source_get_work (source, i);
      TrcRange gap = source->is_instants ? work : (TrcRange){ previous_end_ns, work.begin_ns };
      TrcGapEvidence evidence;
      GArray *causes;

      previous_end_ns = MAX (previous_end_ns, work.end_ns);
      if (!self->is_behind[i] && !is_long (self, i))
        continue;
      if (g_cancellable_is_cancelled (cancellable))
        return;

      if (self->is_behind[i])
        {
          causes = trc_blame_frame (blame, gap.begin_ns, (TrcRange){ gap.end_ns, work.end_ns },
                                    &evidence);
          if (was_wanted (self, i, gap, &evidence))
            {
              add_slow_frame (source,
                              (TrcSlowFrame){ i, { gap.begin_ns, work.end_ns }, .is_late = TRUE },
                              causes);
              continue;
            }
        }

      if (is_long (self, i))
        add_slow_frame (source, (TrcSlowFrame){ i, work },
                        trc_blame_frame (blame, work.begin_ns, work, NULL));
    }
}

static void
flag_startup (TrcFrameSource *source)
{
  guint steady_from = 0;

  for (guint i = 0; i < source->slow_frames->len; i++)
    {
      TrcSlowFrame *frame = &g_array_index (source->slow_frames, TrcSlowFrame, i);

      /* Only a slow frame among the first few shows that the recording saw the program start. */
      if (frame->index >=
          (i == 0 ? STEADY_LENGTH / 2 : MIN (steady_from + STEADY_LENGTH, LONGEST_STARTUP)))
        break;

      frame->is_startup = TRUE;
      steady_from = frame->index + 1;
    }
}

static void
index_slow_frames (TrcFrameSource *source)
{
  guint length = source->slow_frames->len;
  g_autofree TrcSample *page = g_new (TrcSample, MIN (length, TRC_PAGE_LENGTH));

  for (guint i = 0; i < length; i++)
    {
      const TrcSlowFrame *frame = trc_frame_source_get_slow (source, i);

      page[i % TRC_PAGE_LENGTH] =
          (TrcSample){ frame->time.begin_ns,
                       { trc_range_get_length (frame->time) },
                       trc_counter_get_sample (source->frames, frame->index)->event };
      if ((i + 1) % TRC_PAGE_LENGTH == 0 || i + 1 == length)
        trc_counter_add_page (source->slow_index, page, i % TRC_PAGE_LENGTH + 1);
    }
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

  /* A verdict counts for something even where nothing explains it. */
  return own_ns * own_ns / all_ns + (source->reports != NULL ? source->slow_frames->len : 0);
}

double
trc_frame_source_judge (TrcFrameSource *source, GCancellable *cancellable)
{
  g_autofree guint8 *is_behind = g_new0 (guint8, source->frames->length);
  Judge self = { source, (double) source->pace_ns, is_behind };
  g_autoptr (GArray) good = NULL;

  if (!trc_frame_source_is_judged (source))
    return 0;

  if (source->reports == NULL)
    find_frames_behind (&self);
  good = sample_good_frames (&self);
  find_typical (&self, good, FALSE);
  find_typical (&self, good, TRUE);

  find_slow_frames (&self, cancellable);
  if (source->reports == NULL)
    flag_startup (source);
  index_slow_frames (source);
  return score (source);
}
