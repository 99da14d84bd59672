/* The figures of one set of marks, such as those of a name. docs/statistics.md defines them. */

#pragma once

#include "model/trc-model.h"

typedef enum
{
  TRC_FIGURE_TOTAL,
  TRC_FIGURE_SELF,
  TRC_FIGURE_MIN,
  TRC_FIGURE_P50,
  TRC_FIGURE_P95,
  TRC_FIGURE_P99,
  TRC_FIGURE_MAX,
  TRC_N_FIGURES,
} TrcFigure;

typedef struct
{
  guint count; /* With the open and early marks, whose durations are not known. */
  guint n_open;
  gint64 longest_open_ns; /* The longest that one of them was seen to last. */

  /* The marks whose durations are known, in no particular order. */
  guint n_timed;
  guint capacity;
  gint64 *durations_ns;
  TrcMarkId *marks;

  /* From the minimum on, TRC_TIME_NONE if no duration is known. */
  gint64 figures_ns[TRC_N_FIGURES];
  char name[];
} TrcStatistic;

TrcStatistic *trc_statistic_new (const char *name);
void trc_statistic_free (TrcStatistic *self);

/* Makes room for so many more durations. */
void trc_statistic_reserve (TrcStatistic *self, guint n_more);

static inline void
trc_statistic_add_mark (TrcStatistic *self, TrcMarkId mark, gint64 duration_ns)
{
  if (G_UNLIKELY (self->n_timed == self->capacity))
    trc_statistic_reserve (self, MAX (self->n_timed, 2));

  self->count++;
  self->marks[self->n_timed] = mark;
  self->durations_ns[self->n_timed++] = duration_ns;
}

static inline void
trc_statistic_add_open_mark (TrcStatistic *self, gint64 seen_ns)
{
  self->count++;
  self->n_open++;
  self->longest_open_ns = MAX (self->longest_open_ns, seen_ns);
}

/* Adds to the total or the self time, which stop at TRC_TIME_LIMIT. */
static inline void
trc_statistic_add_time (TrcStatistic *self, TrcFigure figure, gint64 time_ns)
{
  self->figures_ns[figure] += MIN (time_ns, TRC_TIME_LIMIT - self->figures_ns[figure]);
}

void trc_statistic_merge (TrcStatistic *self, const TrcStatistic *other);

/* Works out the minimum, percentiles and maximum, once all marks have been added. */
void trc_statistic_finish (TrcStatistic *self);

/* Returns the first of the longest marks, or TRC_MARK_NONE. It must be finished. */
TrcMarkId trc_statistic_find_longest (const TrcStatistic *self);

/* Lists as TrcMarkId the marks whose duration lies in @durations, the longest first. */
GArray *
trc_statistic_list_marks (const TrcStatistic *self, TrcRange durations, GCancellable *cancellable);

/* A figure for people, which may be TRC_TIME_NONE. */
char *trc_format_figure (gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcStatistic, trc_statistic_free)
