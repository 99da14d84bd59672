/* What became slower or faster from one trace to another. docs/statistics.md gives the rule.
 *
 * A comparison never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "analysis/statistics/trc-statistics.h"

/* A median that moves by a smaller share has not changed, unless the caller says so. */
#define TRC_LEAST_CHANGE 0.03

typedef enum
{
  TRC_BEFORE,
  TRC_AFTER,
} TrcSide;

typedef enum
{
  TRC_VERDICT_SLOWER,
  TRC_VERDICT_FASTER,
  TRC_VERDICT_NEW,
  TRC_VERDICT_GONE,
  TRC_VERDICT_SAME,
} TrcVerdict;

typedef struct
{
  const char *name;
  const TrcStatistic *sides[2]; /* By TrcSide. NULL where the name does not occur. */
  double ratio;                 /* Of the medians, after over before. NaN if one is missing. */
  double p;
  TrcVerdict verdict;
  gboolean is_of_frames;
  gboolean has_too_few; /* No change could be told from chance. */
} TrcChange;

typedef struct
{
  TrcStatistics *statistics;
  const TrcFrames *frames; /* May be NULL. */
  TrcRange range;          /* Of the frames. */
} TrcComparand;

typedef struct
{
  /* TrcChange: the slower and faster, the largest change first; the new; the gone; the same. */
  GArray *changes;
  guint n_by_verdict[TRC_VERDICT_SAME + 1];

  TrcStatistics *statistics[2];
  GPtrArray *frames;
} TrcComparison;

/* @sides is by TrcSide. Returns NULL if cancelled. */
TrcComparison *
trc_comparison_new (const TrcComparand sides[2], double least_change, GCancellable *cancellable);
TrcComparison *trc_comparison_ref (TrcComparison *self);
void trc_comparison_unref (TrcComparison *self);

static inline gint64
trc_change_get_median (const TrcChange *self, TrcSide side)
{
  return self->sides[side] != NULL ? self->sides[side]->figures_ns[TRC_FIGURE_P50] : TRC_TIME_NONE;
}

static inline guint
trc_change_get_count (const TrcChange *self, TrcSide side)
{
  return self->sides[side] != NULL ? self->sides[side]->count : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcComparison, trc_comparison_unref)
