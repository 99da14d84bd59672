/* Decides which row each mark goes to, and holds the marks of each row until it is laid out. */

#pragma once

#include "model/derive/trc-process-table.h"
#include "model/trc-model.h"

typedef struct _TrcRowBuilder TrcRowBuilder;

/* Adds the rows of marks and of events to @processes, and sets the tables by signature of @model,
 * whose derived marks must be complete. @is_replaced says, by signature id, whether derived marks
 * stand in for the events. @earlier is the model that is extended, or NULL. */
TrcRowBuilder *trc_row_builder_new (TrcModel *model,
                                    const TrcModel *earlier,
                                    const guint8 *is_replaced,
                                    TrcThreadTable *threads,
                                    TrcProcessTable *processes,
                                    GCancellable *cancellable);
void trc_row_builder_free (TrcRowBuilder *self);

guint trc_row_builder_get_length (const TrcRowBuilder *self);

/* Lays out one row, adds it to the model's activity, and returns how many new marks it has. Threads
 * may fill different rows at once. The longest have the lowest indexes. */
guint trc_row_builder_fill (TrcRowBuilder *self, guint index, GCancellable *cancellable);

/* Returns the row of marks on the track of @signature, or NULL. */
const TrcRow *trc_row_builder_find (TrcRowBuilder *self, const TrcSignature *signature);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcRowBuilder, trc_row_builder_free)
