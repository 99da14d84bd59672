#include "analysis/frames/trc-gaps-private.h"

#include <math.h>

#include "analysis/frames/trc-activity-private.h"
#include "analysis/frames/trc-freezes-private.h"

/* In paces. A frame is behind if it starts this long after the start and the end of the one
 * before. The second leaves a long frame the time to wait for the next refresh. */
#define BEHIND_START 1.5
#define BEHIND_END 1.25

/* In paces. A request may have to wait for one refresh, and no more. */
#define LONGEST_REQUEST 2

/* In paces. A longer gap ends an animation, and is long enough for a CPU counter to resolve. */
#define LONGEST_HITCH 8

/* In paces. The time on each side of a gap that shows the load of the process's other threads. */
#define BACKGROUND_LENGTH 30

/* An animation runs on one side of a gap if two thirds of this many frames there are not far
 * behind. */
#define ANIMATION_LENGTH 6

/* A gap interrupts an animation that is at least this many times as long. */
#define ANIMATION_TO_INTERRUPTION 4

/* Two transitions of an interface take at most this long together, and a pause between them is
 * normal. */
#define LONGEST_TRANSITIONS_NS (2500 * TRC_NS_PER_MS)

/* In cores. It is low because a busy thread on a crowded machine gets only a part of one. */
#define BUSY_LOAD 0.2

/* In paces. After a slow callback, the main loop may still sleep until the next refresh, and on a
 * crowded machine for longer. */
#define LONGEST_REST 3

/* A window that is not animating feels frozen from here on. */
#define SHORTEST_FREEZE_NS (100 * TRC_NS_PER_MS)

/* A program may take this long to quit after its last frame. */
#define LONGEST_EXIT_NS TRC_NS_PER_S

typedef enum
{
  ON_TIME,
  BEHIND,
  FAR_BEHIND,
  AFTER_PAUSE,
} Lag;

struct _TrcGaps
{
  const TrcFrameSource *source;
  double pace_ns;
  guint8 *lags; /* Lag, by frame. */
  TrcActivity activity;
  TrcHistory *history;
};

/* One gap, and what surrounds it. */
typedef struct
{
  guint index;
  TrcRange time;
  double length_ns;
  gboolean animates_before;
  gboolean animates_after;
  TrcGapEvidence marks;
} Gap;

static Lag
measure_lag (const TrcGaps *self, TrcRange previous, TrcRange work)
{
  const TrcFrameSource *source = self->source;
  double gap_ns = (double) (source->is_instants ? trc_range_get_length (work)
                                                : work.begin_ns - previous.end_ns);

  if (source->is_instants
          ? gap_ns <= TRC_INSTANTS_LIMIT * self->pace_ns
          : (double) (work.begin_ns - previous.begin_ns) <= BEHIND_START * self->pace_ns ||
                gap_ns <= BEHIND_END * self->pace_ns)
    return ON_TIME;

  /* A program that keeps a steady low rate is animating, however badly. */
  if (gap_ns <=
      MAX (TRC_LONGEST_STUMBLE * self->pace_ns, BEHIND_START * (double) source->cadence_ns))
    return BEHIND;

  return gap_ns <= LONGEST_HITCH * self->pace_ns ? FAR_BEHIND : AFTER_PAUSE;
}

TrcGaps *
trc_gaps_new (const TrcFrameSource *source, TrcHistory *history)
{
  TrcGaps *self = g_new (TrcGaps, 1);
  TrcRange previous = trc_frame_source_get_work (source, 0);

  *self = (TrcGaps){ source, (double) source->pace_ns, g_new0 (guint8, source->frames->length),
                     trc_activity_new (source, history->thread), history };

  /* A producer that judges its frames knows which of them were wanted. */
  for (guint i = 1; i < source->frames->length && source->reports == NULL; i++)
    {
      TrcRange work = trc_frame_source_get_work (source, i);

      self->lags[i] = (guint8) measure_lag (self, previous, work);
      previous = (TrcRange){ work.begin_ns, MAX (previous.end_ns, work.end_ns) };
    }

  return self;
}

void
trc_gaps_free (TrcGaps *self)
{
  trc_activity_clear (&self->activity);
  g_free (self->lags);
  g_free (self);
}

gboolean
trc_gaps_is_behind (const TrcGaps *self, guint index)
{
  return self->lags[index] != ON_TIME;
}

static gboolean
is_animating (const TrcGaps *self, guint index, int direction)
{
  guint n_seen = 0, n_on_time = 0;

  for (guint i = index + (guint) direction;
       i > 0 && i < self->source->frames->length && n_seen < ANIMATION_LENGTH;
       i += (guint) direction, n_seen++)
    n_on_time += self->lags[i] < FAR_BEHIND;

  return n_on_time >= 2 && 3 * n_on_time >= 2 * n_seen;
}

/* How long the animations on both sides of a pause last together. */
static double
measure_animations (const TrcGaps *self, const Gap *gap)
{
  const TrcFrameSource *source = self->source;
  guint first = gap->index - 1, last = gap->index;

  while (first > 0 && self->lags[first] != AFTER_PAUSE)
    first--;
  while (last + 1 < source->frames->length && self->lags[last + 1] != AFTER_PAUSE)
    last++;

  return (double) (trc_frame_source_get_work (source, last).end_ns -
                   trc_frame_source_get_work (source, first).end_ns) -
         gap->length_ns;
}

static gboolean
is_interruption (const TrcGaps *self, const Gap *gap)
{
  /* A loop that never pauses has no idle state, unlike a toolkit that is merely hard pressed. */
  return self->lags[gap->index] != AFTER_PAUSE ||
         (self->source->budget_origin == TRC_BUDGET_FROM_UNPACED_STARTS &&
          self->source->producer == NULL) ||
         measure_animations (self, gap) >= ANIMATION_TO_INTERRUPTION * gap->length_ns;
}

static TrcRange
get_last_quarter (TrcRange time)
{
  return (TrcRange){ time.end_ns - trc_range_get_length (time) / 4, time.end_ns };
}

static gboolean
started_when_allowed (const TrcGaps *self, const Gap *gap)
{
  return gap->marks.paced_until_ns > gap->time.begin_ns &&
         (double) (gap->time.end_ns - gap->marks.paced_until_ns) < self->pace_ns / 2;
}

static gboolean
marks_show_stall (const TrcGaps *self, const Gap *gap)
{
  const TrcGapEvidence *marks = &gap->marks;
  double work_ns = (double) marks->work_ns;
  gboolean is_busy_to_the_end =
      (double) (gap->time.end_ns - marks->last_busy_ns) < BEHIND_END * self->pace_ns;

  if (started_when_allowed (self, gap))
    return TRUE;

  if (is_busy_to_the_end && work_ns > MAX (0.8 * gap->length_ns, gap->length_ns - self->pace_ns))
    return TRUE;
  if (is_busy_to_the_end && gap->animates_before &&
      work_ns + (double) marks->peer_ns > (gap->length_ns - self->pace_ns) / 2)
    return TRUE;

  return gap->animates_before && work_ns > gap->length_ns * (gap->animates_after ? 1.0 / 3 : 0.8);
}

/* Without states, samples show at least when the thread ran. */
static double
measure_awake (const TrcGaps *self, TrcRange time)
{
  double share = trc_activity_measure_thread (&self->activity, time);

  return isnan (share) && !self->history->is_whole_process
             ? trc_history_measure_samples (self->history, time)
             : share;
}

static gboolean
states_show_stall (const TrcGaps *self, const Gap *gap)
{
  return measure_awake (self, gap->time) > (gap->animates_before ? 0.5 : 0.8) &&
         measure_awake (self, get_last_quarter (gap->time)) > 0.5;
}

static GArray *
list_freezes (const TrcGaps *self, TrcRange time)
{
  return trc_list_freezes (self->history, time,
                           (gint64) MIN (LONGEST_REST * self->pace_ns, (double) TRC_TIME_LIMIT));
}

/* Returns since when the frame was held up by the first of @freezes that reaches to it, or
 * TRC_TIME_NONE. */
static gint64
find_stall (const TrcGaps *self, const Gap *gap, const GArray *freezes)
{
  for (guint i = 0; i < freezes->len; i++)
    {
      const TrcFreeze *freeze = &g_array_index (freezes, TrcFreeze, i);
      double rest_ns = (double) (gap->time.end_ns - freeze->time.end_ns);
      gboolean is_at_start =
          (double) (freeze->time.begin_ns - gap->time.begin_ns) < BEHIND_END * self->pace_ns;

      /* In an animation the frame was due, so any work that ran past that time made it late. */
      if (is_at_start && gap->animates_before && (double) freeze->busy_ns > self->pace_ns / 2 &&
          rest_ns < MIN ((double) freeze->busy_ns, LONGEST_REST * self->pace_ns))
        return gap->time.begin_ns;

      if ((double) freeze->busy_ns > LONGEST_REQUEST * self->pace_ns &&
          rest_ns < MIN ((double) freeze->busy_ns, LONGEST_REST * self->pace_ns))
        return is_at_start ? gap->time.begin_ns : freeze->time.begin_ns;
    }

  return TRC_TIME_NONE;
}

GArray *
trc_gaps_list_freezes (const TrcGaps *self, TrcRange time)
{
  g_autoptr (GArray) freezes = self->history->has_main_loop ? list_freezes (self, time) : NULL;
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (TrcRange));

  for (guint i = 0; freezes != NULL && i < freezes->len; i++)
    {
      const TrcFreeze *freeze = &g_array_index (freezes, TrcFreeze, i);

      if (freeze->busy_ns >= SHORTEST_FREEZE_NS &&
          (double) freeze->busy_ns > LONGEST_REQUEST * self->pace_ns)
        g_array_append_vals (ranges, &freeze->time, 1);
    }

  return ranges;
}

/* An input in an idle window, whose handling then kept the frame from starting. */
static gboolean
is_slow_response (const TrcGaps *self, TrcBlame *blame, const Gap *gap)
{
  Gap response = { gap->index, { gap->marks.early_input_ns, gap->time.end_ns } };

  if (gap->marks.early_input_ns <= gap->time.begin_ns)
    return FALSE;

  response.length_ns = (double) trc_range_get_length (response.time);
  trc_blame_gap (blame, response.time, trc_frame_source_get_work (self->source, gap->index),
                 &response.marks);
  return marks_show_stall (self, &response) || states_show_stall (self, &response);
}

/* The load in @time that the frames themselves do not account for. */
static double
measure_background (const TrcGaps *self, TrcRange time)
{
  const TrcFrameSource *source = self->source;
  double work_ns = 0;

  for (guint i = trc_counter_find_after (source->frames, time.begin_ns - 1);
       !source->is_instants && i < source->frames->length &&
       trc_frame_source_get_work (source, i).end_ns <= time.end_ns;
       i++)
    work_ns += (double) trc_range_get_length (trc_frame_source_get_work (source, i));

  return trc_activity_measure_process (&self->activity, time) -
         work_ns / (double) MAX (trc_range_get_length (time), 1);
}

/* A load that another thread also had outside the gap says nothing about this one. */
static gboolean
load_rose (const TrcGaps *self, TrcRange gap, double load)
{
  gint64 reach_ns = (gint64) MIN (BACKGROUND_LENGTH * self->pace_ns, (double) TRC_TIME_LIMIT);
  double before =
      measure_background (self, (TrcRange){ trc_time_add (gap.begin_ns, -reach_ns), gap.begin_ns });
  double after =
      measure_background (self, (TrcRange){ gap.end_ns, trc_time_add (gap.end_ns, reach_ns) });

  return load - fmax (fmin (before, after), 0) >= BUSY_LOAD;
}

static gboolean
is_asleep (const TrcGaps *self, const Gap *gap)
{
  double thread = trc_activity_measure_thread (&self->activity, gap->time);

  if (!isnan (thread))
    return thread < BUSY_LOAD;

  return (double) gap->marks.wait_ns > 0.8 * gap->length_ns ||
         trc_activity_measure_process (&self->activity, gap->time) < BUSY_LOAD ||
         trc_activity_measure_machine (&self->activity, gap->time) < BUSY_LOAD;
}

/* The load of the process, if it lasts to the end of a pause and the thread's own is not known. */
static double
measure_lasting_load (const TrcGaps *self, const Gap *gap)
{
  if (self->lags[gap->index] != AFTER_PAUSE ||
      !isnan (trc_activity_measure_thread (&self->activity, gap->time)) ||
      !(trc_activity_measure_process (&self->activity, get_last_quarter (gap->time)) >= BUSY_LOAD))
    return 0;

  return trc_activity_measure_process (&self->activity, gap->time);
}

static gboolean
is_mostly_marked (const Gap *gap)
{
  return (double) gap->marks.work_ns + (double) gap->marks.inside_ns > gap->length_ns / 2;
}

static gboolean
is_responsive (const Gap *gap)
{
  return gap->marks.early_input_ns > gap->time.end_ns - trc_range_get_length (gap->time) / 2;
}

/* For a gap that neither marks nor thread states show to be a stall. */
static TrcGapVerdict
weigh_signs (const TrcGaps *self, const Gap *gap, gboolean was_requested)
{
  const TrcGapVerdict stall = { gap->time.begin_ns }, idle = { TRC_TIME_NONE };
  gboolean is_in_animation = gap->animates_before && gap->animates_after;
  gboolean ends_with_input =
      was_requested || (gap->marks.last_input_ns != TRC_TIME_NONE &&
                        (double) (gap->time.end_ns - gap->marks.last_input_ns) < self->pace_ns);
  double load = measure_lasting_load (self, gap);

  if (is_responsive (gap))
    return idle;
  if (self->lags[gap->index] == AFTER_PAUSE && gap->animates_before && is_mostly_marked (gap) &&
      !is_asleep (self, gap) && !(is_in_animation && is_interruption (self, gap)))
    return (TrcGapVerdict){ TRC_TIME_NONE, TRC_DOUBT_BUSY };
  if (gap->marks.loop_is_marked && gap->marks.inside_ns <= trc_range_get_length (gap->time) / 2)
    return idle;

  if (gap->marks.input_was_queued || (load >= BUSY_LOAD && load_rose (self, gap->time, load)))
    return is_in_animation ? stall : (TrcGapVerdict){ TRC_TIME_NONE, TRC_DOUBT_BUSY };
  if (ends_with_input)
    return idle;
  if (is_in_animation && is_interruption (self, gap))
    return stall;
  if (load >= BUSY_LOAD)
    return (TrcGapVerdict){ TRC_TIME_NONE, TRC_DOUBT_BUSY };
  if (!is_in_animation)
    return idle;
  if (!is_asleep (self, gap))
    return (TrcGapVerdict){ TRC_TIME_NONE, TRC_DOUBT_UNEXPLAINED };

  /* A blocked thread sleeps just as an idle one does. */
  return measure_animations (self, gap) > (double) LONGEST_TRANSITIONS_NS
             ? (TrcGapVerdict){ TRC_TIME_NONE, TRC_DOUBT_ASLEEP }
             : idle;
}

TrcGapVerdict
trc_gaps_judge (const TrcGaps *self, TrcBlame *blame, guint index, TrcRange time)
{
  Gap gap = { index, time, (double) trc_range_get_length (time), is_animating (self, index, -1),
              is_animating (self, index, 1) };
  gint64 request_ns = trc_activity_find_request (&self->activity, time.end_ns - 1);
  g_autoptr (GArray) freezes = list_freezes (self, time);
  gint64 frozen_ns = freezes != NULL ? find_stall (self, &gap, freezes) : TRC_TIME_NONE;
  gboolean is_idle = freezes != NULL && self->history->has_main_loop;

  if (frozen_ns != TRC_TIME_NONE)
    return (TrcGapVerdict){ frozen_ns };

  trc_blame_gap (blame, time, trc_frame_source_get_work (self->source, index), &gap.marks);
  if (is_idle ? started_when_allowed (self, &gap)
              : marks_show_stall (self, &gap) || states_show_stall (self, &gap))
    return (TrcGapVerdict){ time.begin_ns };

  if (request_ns != TRC_TIME_NONE &&
      (request_ns <= time.begin_ns ||
       (double) (time.end_ns - request_ns) > LONGEST_REQUEST * self->pace_ns))
    return (TrcGapVerdict){ MAX (request_ns, time.begin_ns) };

  /* A chosen budget says that the program is meant to keep up, even where it sleeps by choice. */
  if (is_idle && !(self->source->budget_origin == TRC_BUDGET_CHOSEN && self->lags[index] == BEHIND))
    return (TrcGapVerdict){ TRC_TIME_NONE };
  if (is_slow_response (self, blame, &gap))
    return (TrcGapVerdict){ gap.marks.early_input_ns };

  return weigh_signs (self, &gap, request_ns != TRC_TIME_NONE);
}

static gboolean
is_busy (const TrcGaps *self, TrcRange gap, TrcRange part)
{
  double thread = trc_activity_measure_thread (&self->activity, part);
  double load = trc_activity_measure_process (&self->activity, part);

  return isnan (thread) ? load >= BUSY_LOAD && load_rose (self, gap, load) : thread > 0.8;
}

static TrcDoubtType
judge_freezes_at_end (const GArray *freezes, TrcRange *time)
{
  gint64 longest_ns = 0;

  for (guint i = 0; i < freezes->len; i++)
    {
      const TrcFreeze *freeze = &g_array_index (freezes, TrcFreeze, i);

      if (freeze->busy_ns >= MAX (longest_ns, LONGEST_EXIT_NS))
        {
          longest_ns = freeze->busy_ns;
          *time = freeze->time;
        }
    }

  return longest_ns > 0 ? TRC_DOUBT_BUSY : TRC_DOUBT_NONE;
}

TrcDoubtType
trc_gaps_judge_end (const TrcGaps *self, TrcBlame *blame, TrcRange *doubted)
{
  TrcRange time = *doubted;
  g_autoptr (GArray) freezes = NULL;
  TrcRange last = { trc_time_add (time.end_ns, -LONGEST_EXIT_NS), time.end_ns };
  Gap gap = { .time = time, .length_ns = (double) trc_range_get_length (time) };

  if (last.begin_ns < time.begin_ns || self->source->reports != NULL)
    return TRC_DOUBT_NONE;

  freezes = self->history->has_main_loop ? list_freezes (self, time) : NULL;
  if (freezes != NULL)
    return judge_freezes_at_end (freezes, doubted);

  trc_blame_gap (blame, time, (TrcRange){ time.end_ns, time.end_ns }, &gap.marks);
  if (gap.marks.inside_ns >= LONGEST_EXIT_NS || is_busy (self, time, last) ||
      (!is_responsive (&gap) && (is_mostly_marked (&gap) || is_busy (self, time, time))))
    return TRC_DOUBT_BUSY;

  return TRC_DOUBT_NONE;
}
