/* What became slower or faster from some runs to others. docs/compare.md gives the rule.
 *
 * A comparison never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/compare/trc-run-figures.h"
#include "base/trc-arena.h"
#include "model/trc-pyramid.h"

/* The share by which a figure may grow, where nobody has set a limit. */
#define TRC_USUAL_LIMIT 0.1

/* With fewer stack samples than this, only a very large change in a function shows. */
#define TRC_ENOUGH_SAMPLES 100

typedef enum
{
  TRC_BEFORE,
  TRC_AFTER,
} TrcSide;

typedef enum
{
  TRC_VERDICT_SLOWER,
  TRC_VERDICT_FASTER,
  TRC_VERDICT_UNSURE,
  TRC_VERDICT_NEW,
  TRC_VERDICT_GONE,
  TRC_VERDICT_SAME,
} TrcVerdict;

/* Why a line may be worse than it can be shown to be. */
typedef enum
{
  TRC_CHANGE_DOUBT_NONE,
  TRC_CHANGE_DOUBT_TOO_FEW, /* Nothing says how much it varies. */
  TRC_CHANGE_DOUBT_NOISE,
  TRC_CHANGE_DOUBT_MACHINE, /* All names changed alike, and there are too few runs to blame the
                               program. */
  TRC_CHANGE_DOUBT_LENGTH,  /* It changed with the length of the recording. */
  TRC_CHANGE_DOUBT_UNENDED, /* A mark never ends. */
} TrcChangeDoubt;

typedef struct
{
  TrcLineType type;
  const char *name;
  const char *unit;         /* For memory. May be NULL. */
  const TrcRunLine **lines; /* For each run of the comparison; NULL where the name does not occur.
                               NULL for a function. */

  /* By TrcSide, the middle of the runs that have the figure. NaN if none does. */
  double values[TRC_N_MEASURES][2];
  guint counts[2];
  double self_ns[2]; /* The mean over all runs. */

  TrcVerdict verdict;
  TrcMeasure measure; /* The one that the verdict rests on. */
  gint64 unended_ns;  /* If not 0, it rests on a mark that had not ended after so long. */
  gboolean is_over_limit;

  TrcChangeDoubt doubt;   /* A line that is slower can have one too, about how much. */
  guint n_runs_needed;    /* On each side, to settle it. 0 if more runs would not. */
  gboolean is_unmeasured; /* Even a large change would not have shown. */
  gboolean bars_pass;     /* Its doubt is too grave for the comparison to pass. */
} TrcChange;

typedef enum
{
  TRC_ANSWER_PASS,
  TRC_ANSWER_OVER_LIMIT,

  /* The answer is not known, because: */
  TRC_ANSWER_NOTHING_SHARED,
  TRC_ANSWER_OTHER_LENGTH,
  TRC_ANSWER_ALL_SLOWER, /* All marks together take longer than the limit allows. */
  TRC_ANSWER_DOUBTS,     /* Some line bars the pass. */
  TRC_ANSWER_POSSIBLE_STALLS,
  TRC_ANSWER_MOSTLY_UNMEASURED,
} TrcAnswer;

/* How a measure moved for most names alike. Both are 0 where there are too few names. */
typedef struct
{
  double shift;
  double spread; /* The standard deviation of the names around it. */
} TrcSharedShift;

typedef struct
{
  /* TrcChange: the slower and faster, the largest change first; the unsure; the new; the gone; the
   * same. */
  GArray *changes;
  guint n_by_verdict[TRC_VERDICT_SAME + 1];
  TrcAnswer answer;
  double limit;

  GPtrArray *runs; /* TrcRunFigures: those before, and then those after. */
  guint n_runs[2];
  guint n_copies;        /* Left out, since their side already had the same recording. */
  gboolean is_of_itself; /* Both sides are the same recordings. */

  /* Logarithms of factors. */
  double *lengths; /* By run: how much more was recorded than in the first. */
  double *speeds;  /* By run: how much slower most names are than usual. NULL for too few names. */
  double length_shift;  /* How much more was recorded after than before. */
  double overall_shift; /* Of the time in all marks together. */
  TrcSharedShift shared[TRC_N_MEASURES];
  gboolean has_frames;      /* On both sides. */
  gboolean is_other_length; /* By so much that AFTER may have done other work. */

  /* By TrcSide, the stack samples of all runs, and whether the time of each is known. */
  guint64 n_stack_samples[2];
  gboolean are_samples_timed;
  double function_shift; /* The logarithm of the factor by which most functions changed. */

  TrcArena arena;
} TrcComparison;

/* @sides is by TrcSide, and each holds at least one TrcRunFigures. @limit is the share by which a
 * figure may grow. Returns NULL if cancelled. */
TrcComparison *
trc_comparison_new (GPtrArray *const sides[2], double limit, GCancellable *cancellable);
TrcComparison *trc_comparison_ref (TrcComparison *self);
void trc_comparison_unref (TrcComparison *self);

/* The indexes of the runs of a side. */
static inline TrcRun
trc_comparison_get_side (const TrcComparison *self, TrcSide side)
{
  return side == TRC_BEFORE ? (TrcRun){ 0, self->n_runs[TRC_BEFORE] }
                            : (TrcRun){ self->n_runs[TRC_BEFORE], self->runs->len };
}

/* A value, rounded. TRC_TIME_NONE if there is none. */
gint64 trc_change_get_integer (const TrcChange *self, TrcMeasure measure, TrcSide side);

/* After over before. NaN if one is missing. */
double trc_change_get_ratio (const TrcChange *self, TrcMeasure measure);

/* The median, for a counter its one measure, and for a function the one of its verdict. */
TrcMeasure trc_change_get_main_measure (const TrcChange *self);

/* The durations of @change in all runs of a side. */
TrcStatistic *
trc_comparison_dup_durations (const TrcComparison *self, const TrcChange *change, TrcSide side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcComparison, trc_comparison_unref)
