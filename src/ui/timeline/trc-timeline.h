/* The rows of a trace over the view, for a GtkScrolledWindow. Only what is in sight costs anything.
 *
 * The widget only puts its parts together. Each part owns its state and is built on TrcViewport,
 * which says where things are. None of them knows the widget's type.
 *
 * It has one CSS node, named timeline. */

#pragma once

#include "ui/timeline/trc-viewport.h"

#define TRC_TYPE_TIMELINE (trc_timeline_get_type ())

G_DECLARE_FINAL_TYPE (TrcTimeline, trc_timeline, TRC, TIMELINE, GtkWidget)

GtkWidget *trc_timeline_new (TrcSession *session);
TrcViewport *trc_timeline_get_viewport (TrcTimeline *self);

/* Draws what is in sight for a picture, without the signs of the current row and of a drag. */
void trc_timeline_draw (TrcTimeline *self, GtkSnapshot *snapshot);
