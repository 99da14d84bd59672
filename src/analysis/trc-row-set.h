/* Some rows of a model. They are held by key, so the set can be carried over to a later state of a
 * growing trace, or to a model that was derived with other rules or loaded again.
 *
 * A set never changes, and any thread that holds a reference may read it. */

#pragma once

#include "model/trc-model.h"

typedef struct _TrcRowSet TrcRowSet;

/* @rows are of @model. The set keeps a reference to that. */
TrcRowSet *trc_row_set_new (TrcModel *model, const TrcRow *const *rows, guint n_rows);

/* The same rows in another model of the trace, in O(rows). The set remembers those that @model
 * lacks, since other rules may bring them back. */
TrcRowSet *trc_row_set_carry_over (const TrcRowSet *self, TrcModel *model);

/* Both take NULL. */
TrcRowSet *trc_row_set_ref (const TrcRowSet *self);
void trc_row_set_unref (TrcRowSet *self);

/* Takes O(1) for a row of the set's model. @row may also be of an earlier state of a growing trace.
 */
gboolean trc_row_set_has_row (const TrcRowSet *self, const TrcRow *row);

/* Whether one of the rows shows @event: as an instant, a counter sample, or either end of a mark.
 * The first call goes through the whole model, so it belongs on a worker. */
gboolean trc_row_set_has_event (const TrcRowSet *self, TrcEventId event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRowSet, trc_row_set_unref)
