/* The flame charts of the rows that are in sight. They are built on a worker when they are first
 * drawn, and again for another height, another filter or a later state of the trace.
 *
 * It emits "changed" when some are ready. */

#pragma once

#include "ui/layout/trc-layout.h"

#define TRC_TYPE_CHARTS (trc_charts_get_type ())

G_DECLARE_FINAL_TYPE (TrcCharts, trc_charts, TRC, CHARTS, GObject)

TrcCharts *trc_charts_new (TrcSession *session);

/* Returns the latest chart of @item, which may be outdated, or NULL. It lasts until the main loop
 * runs. */
const TrcFlameChart *trc_charts_get (TrcCharts *self, const TrcItem *item);

/* Says which TrcItem are in sight. Their charts are brought up to date, and others may be dropped.
 */
void trc_charts_show (TrcCharts *self, const GPtrArray *items);
