/* How much of a range some rows were busy, and where they were idle for longest.
 * docs/statistics.md says what counts as busy. */

#pragma once

#include "analysis/trc-selection.h"

#define TRC_MAX_GAPS 3u

typedef struct
{
  const TrcRow *row; /* NULL for all rows together. */
  gint64 busy_ns;
  guint n_gaps;
  TrcRange gaps[TRC_MAX_GAPS]; /* The longest first. The range's ends also bound a gap. */
} TrcBusyTime;

typedef struct
{
  TrcRange range;            /* The part of the selected one that was traced. */
  TrcBusyTime together;      /* It is busy while any row is. */
  GArray *rows;              /* TrcBusyTime, the busiest first, for the rows that can be busy. */
  guint n_wrappers;          /* Marks that were left out, since they are no work of their own. */
  gboolean has_unknown_time; /* Events were lost, or a CPU was not yet recorded. */
} TrcBusy;

/* Returns NULL if cancelled. */
TrcBusy *
trc_busy_new (const TrcModel *model, const TrcSelection *selection, GCancellable *cancellable);
void trc_busy_free (TrcBusy *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcBusy, trc_busy_free)
