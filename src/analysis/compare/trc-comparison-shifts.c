/* What changed for all lines alike, and so may be no change in the program. */

#include "analysis/compare/trc-comparison-private.h"

/* No more than this factor is put down to the machine. */
#define MAX_MACHINE_FACTOR 2.0

/* Converts a median absolute deviation to a standard deviation. */
#define NORMAL_PER_MEDIAN_DISTANCE 1.48

/* A run that is shorter by this factor may have ended early. */
#define MAX_SHORTENING 2.0

/* The median, or of two the one that is nearer to 0. */
static double
find_least_median (double *values, guint length)
{
  double lower = trc_find_median (values, length);

  return trc_take_lesser (lower, values[length / 2]);
}

/* The length of a run is the number of its frames, or else that of the marks of most names, as long
 * as the clock roughly agrees. By the clock alone a slower program would be a longer run, and by
 * the counts alone so would one that does more in the same time. */
static double
find_length (const TrcComparison *self, guint run, double *values)
{
  const TrcRunFigures *first = self->runs->pdata[0], *figures = self->runs->pdata[run];
  TrcLineType type = self->has_frames ? TRC_LINE_FRAMES : TRC_LINE_MARKS;
  double by_clock = log (((double) figures->length_ns + 1) / ((double) first->length_ns + 1));
  double by_counts;
  guint length = 0;

  for (guint i = 0; i < self->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (self->changes, TrcChange, i);
      const TrcRunLine *a = change->lines[0], *b = change->lines[run];

      if (change->type == type && a != NULL && b != NULL &&
          MAX (a->count, b->count) >= TRC_MIN_RECURRING)
        values[length++] = log ((double) b->count / a->count);
    }

  if (length == 0)
    return 0;

  by_counts = find_least_median (values, length);
  return by_clock * by_counts > by_counts * by_counts / 2 ? by_counts
                                                          : trc_take_lesser (by_clock, by_counts);
}

/* Whoever records a program that draws frames decides for how long. Any other may have done more
 * work, unless its runs differ as much among themselves. */
static void
compare_lengths (TrcComparison *self)
{
  double means[2] = { 0 }, squares = 0, error = 0;

  for (guint i = 0; i < self->runs->len; i++)
    {
      TrcSide side = i < self->n_runs[TRC_BEFORE] ? TRC_BEFORE : TRC_AFTER;

      means[side] += self->lengths[i] / self->n_runs[side];
    }

  for (guint i = 0; i < self->runs->len; i++)
    squares +=
        pow (self->lengths[i] - means[i < self->n_runs[TRC_BEFORE] ? TRC_BEFORE : TRC_AFTER], 2);

  if (self->runs->len >= TRC_ENOUGH_RUNS)
    error = sqrt (squares / (self->runs->len - 2) *
                  (1.0 / self->n_runs[TRC_BEFORE] + 1.0 / self->n_runs[TRC_AFTER]));

  self->length_shift = means[TRC_AFTER] - means[TRC_BEFORE];
  self->is_other_length =
      !self->has_frames && fabs (self->length_shift) > 2 * error &&
      (self->length_shift > log1p (self->limit) || self->length_shift < -log (MAX_SHORTENING));
}

static gboolean
is_witness (const TrcComparison *self, const TrcChange *change)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (change->lines[i] == NULL || !trc_run_line_is_witness (change->lines[i]))
      return FALSE;

  return TRUE;
}

static TrcSharedShift
find_shared_shift (const TrcComparison *self, TrcMeasure measure, double *values)
{
  guint length = 0;
  double shift;

  for (guint i = 0; i < self->changes->len; i++)
    {
      const TrcChange *change = &g_array_index (self->changes, TrcChange, i);

      if (is_witness (self, change) && !isnan (trc_change_get_ratio (change, measure)))
        values[length++] = trc_find_difference (self, change, measure, NULL).shift;
    }

  if (length < TRC_MIN_WITNESSES)
    return (TrcSharedShift){ 0 };

  shift = find_least_median (values, length);
  for (guint i = 0; i < length; i++)
    values[i] = fabs (values[i] - shift);

  return (TrcSharedShift){ CLAMP (shift, -log (MAX_MACHINE_FACTOR), log (MAX_MACHINE_FACTOR)),
                           MIN (NORMAL_PER_MEDIAN_DISTANCE * trc_find_median (values, length),
                                log (MAX_MACHINE_FACTOR) / 2) };
}

static void
find_speeds (TrcComparison *self, double *values)
{
  g_autoptr (GPtrArray) witnesses = g_ptr_array_new ();

  for (guint i = 0; i < self->changes->len; i++)
    if (is_witness (self, &g_array_index (self->changes, TrcChange, i)))
      g_ptr_array_add (witnesses, &g_array_index (self->changes, TrcChange, i));

  if (witnesses->len < TRC_MIN_WITNESSES)
    return;

  self->speeds = g_new (double, self->runs->len);
  for (guint run = 0; run < self->runs->len; run++)
    {
      for (guint i = 0; i < witnesses->len; i++)
        {
          const TrcChange *change = witnesses->pdata[i];

          values[i] = log (change->lines[run]->readings[TRC_MEASURE_MEDIAN].value /
                           change->values[TRC_MEASURE_MEDIAN][TRC_BEFORE]);
        }

      self->speeds[run] = find_least_median (values, witnesses->len);
    }
}

void
trc_comparison_find_shifts (TrcComparison *self)
{
  g_autofree double *values = g_new (double, self->changes->len + 1);

  self->lengths = g_new0 (double, self->runs->len);
  for (guint i = 1; i < self->runs->len; i++)
    self->lengths[i] = find_length (self, i, values);

  compare_lengths (self);
  find_speeds (self, values);
  for (TrcMeasure measure = TRC_MEASURE_MEDIAN; measure <= TRC_MEASURE_P95; measure++)
    self->shared[measure] = find_shared_shift (self, measure, values);
  self->shared[TRC_MEASURE_TOTAL] = self->shared[TRC_MEASURE_CPU_TIME] =
      self->shared[TRC_MEASURE_MEAN];
}
