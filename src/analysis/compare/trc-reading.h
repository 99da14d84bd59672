/* One figure of one run, with a guess at how far another run would be off.
 *
 * Marks that follow one another share the state of the machine, so they are no independent
 * evidence. The guess comes from cutting the run into stretches, and seeing how much those differ.
 */

#pragma once

#include <math.h>

#include "analysis/statistics/trc-statistic.h"

#define TRC_N_STRETCHES 10u

typedef enum
{
  TRC_MEASURE_MEDIAN,
  TRC_MEASURE_MEAN,
  TRC_MEASURE_P95,
  TRC_MEASURE_COUNT,
  TRC_MEASURE_TOTAL,
  TRC_MEASURE_SLOW_FRAMES, /* As a share of all frames. */
  TRC_MEASURE_INTERVAL,    /* Between frames that keep a steady rate. */
  TRC_MEASURE_CPU_TIME,
  TRC_MEASURE_PEAK,
  TRC_MEASURE_SELF, /* The part of a function's CPU time that is in none of its callees. */
  TRC_N_MEASURES,
} TrcMeasure;

typedef struct
{
  double value;    /* NaN if the run has no such figure. */
  double variance; /* Of the scaled value, from run to run. NaN if the run cannot tell. */
} TrcReading;

#define TRC_NO_READING ((TrcReading){ NAN, NAN })

/* Maps a value to a scale on which its noise does not depend on its size: mostly its logarithm. */
double trc_measure_scale (TrcMeasure measure, double value);

/* Whether a slower machine makes it larger, in proportion. */
static inline gboolean
trc_measure_is_time (TrcMeasure measure)
{
  return measure != TRC_MEASURE_COUNT && measure != TRC_MEASURE_SLOW_FRAMES &&
         measure != TRC_MEASURE_INTERVAL && measure != TRC_MEASURE_PEAK;
}

/* Sorts @values, of which there must be one, and returns the middle one, or the lower of two. */
double trc_find_median (double *values, guint length);

/* The part of @range that is its stretch number @index. */
TrcRange trc_range_get_stretch (TrcRange range, guint index);

/* Fills in the readings from the median to the total.  Returns the
 * drift: the part of the variance of its times that comes from slow changes during the run. */
double trc_read_marks (const TrcStatistic *statistic,
                       const TrcMarks *marks,
                       TrcReading *readings,
                       GCancellable *cancellable);

/* These take a figure for each stretch. */
TrcReading trc_read_slow_frames (const double *n_slow, const double *n_frames);
TrcReading trc_read_cpu_time (const double *times_ns);
TrcReading trc_read_peak (const double *peaks);
