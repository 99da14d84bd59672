/* How far one measure moved between the sides, and how far it could have by chance. */

#include "analysis/compare/trc-comparison-private.h"

/* A few runs can agree by luck. So their noise is pulled up towards what they suggest within
 * themselves, as if by this many further runs. */
#define PRIOR_DOF 2

/* What is expected of runs that suggest nothing. */
#define USUAL_NOISE 0.05

/* A program that goes through phases varies far more within a run than from one run to the next. */
#define MAX_PRIOR_NOISE 0.1

typedef struct
{
  guint n_runs;
  double mean;
  double squares; /* Of the distances from the mean. */

  /* The mean of what the runs guess of their noise, or NaN; and what that rests on. */
  double guessed_variance;
  double shared_variance; /* The part of that which all names have alike. */
  guint n_stretches;
} Sample;

static Sample
take_sample (const TrcComparison *comparison,
             const TrcChange *change,
             TrcMeasure measure,
             TrcSide side,
             const double *offsets)
{
  TrcRun runs = trc_comparison_get_side (comparison, side);
  Sample self = { 0 };
  guint n_guesses = 0;

  for (guint i = runs.first; i < runs.end; i++)
    {
      const TrcRunFigures *run = comparison->runs->pdata[i];
      const TrcRunLine *line = change->lines[i];
      TrcReading reading = line != NULL ? line->readings[measure] : TRC_NO_READING;
      double value, step;

      if (line == NULL && measure == TRC_MEASURE_COUNT && change->type == TRC_LINE_MARKS)
        reading.value = 0;
      if (isnan (reading.value))
        continue;

      value = trc_measure_scale (measure, reading.value) - (offsets != NULL ? offsets[i] : 0);
      step = value - self.mean;
      self.mean += step / ++self.n_runs;
      self.squares += step * (value - self.mean);

      if (line != NULL && !isnan (reading.variance))
        {
          n_guesses++;
          self.guessed_variance += reading.variance;
          self.shared_variance +=
              trc_measure_is_time (measure) ? MIN (line->drift, run->shared_drift) : 0;
          self.n_stretches +=
              line->statistic != NULL ? CLAMP (line->count, 2, TRC_N_STRETCHES) : TRC_N_STRETCHES;
        }
    }

  self.guessed_variance = n_guesses > 0 ? self.guessed_variance / n_guesses : NAN;
  self.shared_variance /= MAX (n_guesses, 1);
  return self;
}

static void
use_runs (TrcDifference *self, const Sample *a, const Sample *b, TrcMeasure measure)
{
  guint dof = a->n_runs + b->n_runs - 2;
  double seen = (a->squares + b->squares) / dof;
  double prior = (a->guessed_variance + b->guessed_variance) / 2;

  /* Small counts are often equal, so there the guess stands. */
  if (isnan (prior))
    prior = USUAL_NOISE * USUAL_NOISE;
  else if (measure != TRC_MEASURE_COUNT && measure != TRC_MEASURE_SLOW_FRAMES)
    prior = MIN (prior, MAX_PRIOR_NOISE * MAX_PRIOR_NOISE);

  self->noise = sqrt (MAX (seen, (dof * seen + PRIOR_DOF * prior) / (dof + PRIOR_DOF)));
  self->error = self->noise * sqrt (1.0 / a->n_runs + 1.0 / b->n_runs);
  self->dof = seen < 2 * prior ? dof + PRIOR_DOF : dof;
  self->is_between_runs = TRUE;
}

/* Returns the variance of the mean. What the machine does to all names alike is set aside later, so
 * it is no noise here. */
static double
weigh_sample (const Sample *self, double *dof)
{
  double guessed = self->guessed_variance - self->shared_variance;
  double seen = self->n_runs > 1 ? self->squares / (self->n_runs - 1) : 0;

  *dof = self->n_runs - 1 +
         (seen > 2 * guessed ? PRIOR_DOF : (double) self->n_stretches / self->n_runs - 1);
  return MAX (guessed, seen) / self->n_runs;
}

/* Welch's test, since one side is often far noisier. @spread is how far the names disagree about
 * what the machine did. */
static void
use_stretches (TrcDifference *self, const Sample *a, const Sample *b, double spread)
{
  double dof_a, dof_b, of_a, of_b;

  if (isnan (a->guessed_variance) || isnan (b->guessed_variance))
    return;

  of_a = weigh_sample (a, &dof_a);
  of_b = weigh_sample (b, &dof_b);
  self->error = sqrt (of_a + of_b + spread * spread);
  self->noise = self->error / G_SQRT2;
  self->dof =
      (guint) fmax (1, round (pow (of_a + of_b, 2) / (of_a * of_a / dof_a + of_b * of_b / dof_b)));
}

TrcDifference
trc_find_difference (const TrcComparison *comparison,
                     const TrcChange *change,
                     TrcMeasure measure,
                     const double *offsets)
{
  Sample before = take_sample (comparison, change, measure, TRC_BEFORE, offsets);
  Sample after = take_sample (comparison, change, measure, TRC_AFTER, offsets);
  TrcDifference self = { NAN, NAN, NAN };

  if (before.n_runs == 0 || after.n_runs == 0)
    return self;

  self.shift = after.mean - before.mean;
  if (before.n_runs + after.n_runs >= TRC_ENOUGH_RUNS)
    use_runs (&self, &before, &after, measure);
  else
    use_stretches (&self, &before, &after, comparison->shared[measure].spread);

  return self;
}

TrcDifference
trc_find_relative_difference (const TrcComparison *comparison,
                              const TrcChange *change,
                              TrcMeasure measure)
{
  Sample before = take_sample (comparison, change, measure, TRC_BEFORE, comparison->speeds);
  Sample after = take_sample (comparison, change, measure, TRC_AFTER, comparison->speeds);
  TrcDifference self = { after.mean - before.mean, NAN, NAN };

  use_stretches (&self, &before, &after, comparison->shared[measure].spread);
  return self;
}
