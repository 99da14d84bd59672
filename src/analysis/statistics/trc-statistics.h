/* The figures of the selected marks, for each name or for each value of a field. Totals and self
 * times are cut to the range.
 *
 * A result never changes, and any thread that holds a reference may read it. */

#pragma once

#include "analysis/filter/trc-filter-key.h"
#include "analysis/statistics/trc-statistic.h"
#include "analysis/trc-selection.h"

/* A thread is in some state all the time, so that its sleep would outrank all work. */
typedef enum
{
  TRC_COUNT_WORK,
  TRC_COUNT_STATES,
  TRC_COUNT_BOTH,
  TRC_COUNT_REQUESTS, /* In place of marks: the spans on rows of events, such as D-Bus calls. */
} TrcCounted;

typedef struct
{
  const char *by; /* A key of the filter or the path of a field; NULL for the name. */
  TrcCounted counted;
  gboolean joins_serial_names; /* By name, those that differ by a serial number are one. */
} TrcStatisticsOptions;

typedef struct
{
  GPtrArray *lines; /* TrcStatistic, the largest total first, and then by name. */
  guint n_marks;
  guint n_open; /* Those of them that never ended, and so are in no total. */

  /* Marks that were left out. */
  guint n_without_field;
  guint n_summaries;
} TrcStatistics;

/* Returns NULL if cancelled. @progress, which may be NULL, advances by up to the model's marks. */
TrcStatistics *trc_statistics_new (const TrcModel *model,
                                   const TrcSelection *selection,
                                   TrcStatisticsOptions options,
                                   TrcProgress *progress,
                                   GCancellable *cancellable);
TrcStatistics *trc_statistics_ref (TrcStatistics *self);
void trc_statistics_unref (TrcStatistics *self);

static inline TrcFilterKey
trc_parse_grouping (const char *by)
{
  return by != NULL ? trc_filter_key_parse (by) : TRC_ABOUT_NAME;
}

static inline gboolean
trc_is_by_name (const char *by)
{
  return trc_parse_grouping (by) == TRC_ABOUT_NAME;
}

gboolean trc_has_thread_states (const TrcModel *model);
gboolean trc_has_requests (const TrcModel *model);

/* A line's name for people, which is never empty. */
const char *trc_get_line_title (const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcStatistics, trc_statistics_unref)
