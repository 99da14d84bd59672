/* The part of a trace that an analysis works on: a range of time, some rows, and a filter. What is
 * selected passes all three.
 *
 * A selection is a small value that belongs to one model. An analysis borrows it, and a job that
 * outlives its caller takes a copy. */

#pragma once

#include "analysis/trc-matches.h"
#include "analysis/trc-row-set.h"
#include "model/trc-pyramid.h"

typedef struct
{
  TrcRange range;      /* It keeps the instants inside it, and the marks that overlap it. */
  TrcMatches *matches; /* The filter and what it keeps, or NULL for no filter. */
  TrcRowSet *rows;     /* NULL for all rows, and for the events that are on none. */
} TrcSelection;

#define TRC_SELECT_ALL (&(const TrcSelection){ TRC_RANGE_ALL })

/* The copy holds references of its own, which trc_selection_clear() drops. */
TrcSelection trc_selection_copy (const TrcSelection *self);
void trc_selection_clear (TrcSelection *self);

/* @self with another range. It borrows the rest. */
static inline TrcSelection
trc_selection_with_range (const TrcSelection *self, TrcRange range)
{
  return (TrcSelection){ range, self->matches, self->rows };
}

/* Whether it has rows or a filter, and so may leave out something inside its range. */
static inline gboolean
trc_selection_is_filtered (const TrcSelection *self)
{
  return self->matches != NULL || self->rows != NULL;
}

/* Returns NULL if it has none. */
static inline const TrcFilter *
trc_selection_get_filter (const TrcSelection *self)
{
  return self->matches != NULL ? self->matches->filter : NULL;
}

static inline gboolean
trc_selection_has_row (const TrcSelection *self, const TrcRow *row)
{
  return self->rows == NULL || trc_row_set_has_row (self->rows, row);
}

/* The marks of a lane, or the samples of a counter, that the range and the rows leave, in O(log n).
 * The caller still has to ask the matches about each. */
TrcRun trc_selection_find_marks (const TrcSelection *self,
                                 const TrcModel *model,
                                 const TrcRow *row,
                                 guint depth);
TrcRun trc_selection_find_samples (const TrcSelection *self, const TrcRow *row);

/* The next three ask the rows and the filter, whatever the time. */

static inline gboolean
trc_selection_matches_mark (const TrcSelection *self, const TrcRow *row, guint number)
{
  return trc_selection_has_row (self, row) && trc_matches_has_mark (self->matches, number);
}

static inline gboolean
trc_selection_matches_sample (const TrcSelection *self, const TrcRow *row, guint index)
{
  return trc_selection_has_row (self, row) && trc_matches_has_sample (self->matches, row, index);
}

static inline gboolean
trc_selection_matches_event (const TrcSelection *self, TrcEventId event)
{
  return trc_matches_has_event (self->matches, event) &&
         (self->rows == NULL || trc_row_set_has_event (self->rows, event));
}

/* The same for a mark or an instant by its id. It has to find the lane, so it is slow in a loop. */
gboolean trc_selection_matches_id (const TrcSelection *self, const TrcModel *model, TrcMarkId id);

/* An event without a time is only in TRC_RANGE_ALL. */
static inline gboolean
trc_selection_has_event (const TrcSelection *self, const TrcStore *store, TrcEventId event)
{
  return (trc_range_equal (self->range, TRC_RANGE_ALL) ||
          trc_range_contains (self->range, trc_store_get_time (store, event))) &&
         trc_selection_matches_event (self, event);
}

/* Whether the time between its ends overlaps the range, and either end matches. A flow may lead
 * backwards in time. */
gboolean
trc_selection_has_flow (const TrcSelection *self, const TrcModel *model, const TrcFlow *flow);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TrcSelection, trc_selection_clear)
