/* Adds up the work of the selected marks by name, at a cost that does not grow with the trace. Past
 * a limit it adds up stretches that are spread over each row, and scales them. */

#pragma once

#include "analysis/trc-selection.h"

#define TRC_MAX_SURVEYED_MARKS 1000000u

/* Bazel repeats there the actions that decided how long a build took. */
#define TRC_CRITICAL_PATH_ROW "Critical Path"

typedef struct
{
  TrcMarkId mark; /* Or TRC_MARK_NONE. */
  gint64 time_ns;
} TrcLongest;

typedef struct
{
  char *name;

  /* Self time, less what its thread is known not to have run. Waits have none. */
  double work_ns;
  TrcLongest most_work;
  double count;
  double length_ns;        /* With the marks inside, and the waits. */
  const TrcThread *thread; /* The first that did some of the work. */
  gboolean has_other_threads;

  /* Of the marks that can be compared with each other. */
  GArray *durations_ns;
  TrcLongest longest;
} TrcSurveyLine;

typedef struct
{
  GPtrArray *lines; /* TrcSurveyLine, the most work first. */
  double work_ns;
  TrcLongest wait;    /* A marked wait in the middle of some work. */
  TrcLongest wrapper; /* A mark of a main thread that spans the work of other threads. */
  gboolean is_estimate;
} TrcSurvey;

/* @selection must have a range inside the trace. @max_marks is TRC_MAX_SURVEYED_MARKS but in tests.
 * If cancelled, the result is only fit to be freed. */
TrcSurvey *trc_survey_new (const TrcModel *model,
                           const TrcSelection *selection,
                           guint max_marks,
                           GCancellable *cancellable);
void trc_survey_free (TrcSurvey *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcSurvey, trc_survey_free)
