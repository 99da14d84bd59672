/* Joins the links of events into flows, and attaches their ends to marks. */

#pragma once

#include "model/derive/trc-row-builder.h"

/* Appends a TrcFlow to @flows for each pair of links in @store. Its ends have no marks yet. */
void trc_flows_join (GArray *flows, const TrcStore *store, GCancellable *cancellable);

/* Finds the mark at each end of the flows of @model, whose rows must be in order, and indexes the
 * flows by those marks. */
void trc_flows_attach (TrcModel *model, TrcRowBuilder *rows, GCancellable *cancellable);
