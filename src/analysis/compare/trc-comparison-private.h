/* The steps of a comparison, in their order. */

#pragma once

#include "analysis/compare/trc-comparison.h"

/* With fewer runs than this in all, they cannot show how much runs differ. */
#define TRC_ENOUGH_RUNS 4

/* trc-comparison-lines.c */

/* Makes a change for each name, with its figures but without a verdict. */
void trc_comparison_pair_lines (TrcComparison *self, GCancellable *cancellable);

/* trc-comparison-shifts.c */

/* Finds what all lines have in common: the length of the runs, and the speed of the machine. */
void trc_comparison_find_shifts (TrcComparison *self);

/* The part of a change that two estimates of it agree on. */
static inline double
trc_take_lesser (double a, double b)
{
  return a * b <= 0 ? 0 : fabs (a) < fabs (b) ? a : b;
}

/* trc-comparison-functions.c */

/* Adds a change, with its verdict, for each function whose time on the CPU moved. */
void trc_comparison_add_functions (TrcComparison *self, GCancellable *cancellable);

/* trc-difference.c */

typedef struct
{
  double shift; /* From before to after, on the scale of the measure. NaN if a side lacks it. */
  double error; /* The standard error of that. NaN if it is not known. */
  double noise; /* The standard deviation of one run. */
  guint dof;
  gboolean is_between_runs; /* The runs themselves show the noise, and so that of the machine. */
} TrcDifference;

/* @offsets, which may be NULL, are taken off the scaled value of each run. */
TrcDifference trc_find_difference (const TrcComparison *comparison,
                                   const TrcChange *change,
                                   TrcMeasure measure,
                                   const double *offsets);

/* The same for a time, without what the machine did to each run, and with the noise taken from the
 * stretches unless the runs show more. */
TrcDifference trc_find_relative_difference (const TrcComparison *comparison,
                                            const TrcChange *change,
                                            TrcMeasure measure);

/* trc-verdict.c */

/* Judges a change that both sides have. @chance is how often it may be found slower by mistake, and
 * @all_ns the time in all marks of a run before. */
void
trc_change_judge (TrcChange *self, const TrcComparison *comparison, double chance, double all_ns);

/* Judges the marks of any change that never end. */
void trc_change_judge_unended (TrcChange *self, const TrcComparison *comparison);
