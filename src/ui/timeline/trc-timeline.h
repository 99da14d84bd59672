/* The rows of a trace over the view, for a GtkScrolledWindow. Only what is in sight costs anything.
 *
 * It has one CSS node, named timeline. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

#define TRC_TYPE_TIMELINE (trc_timeline_get_type ())

G_DECLARE_FINAL_TYPE (TrcTimeline, trc_timeline, TRC, TIMELINE, GtkWidget)

GtkWidget *trc_timeline_new (TrcSession *session);

/* Where @mark is on the widget. FALSE if it is folded away. */
gboolean trc_timeline_locate_mark (TrcTimeline *self, const TrcMark *mark, graphene_rect_t *box);

/* Where the top of @row is on the widget, and how high it is. FALSE if it does not show. */
gboolean trc_timeline_locate_row (TrcTimeline *self, const TrcRow *row, double *y, double *height);

/* Draws what is in sight for a picture, and returns how much of the height has rows. */
int trc_timeline_draw (TrcTimeline *self, GtkSnapshot *snapshot);

/* Where @time_ns is on the widget. */
double trc_timeline_locate_time (TrcTimeline *self, gint64 time_ns);
