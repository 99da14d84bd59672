/* The part of a trace that a timeline has in sight, and where things lie on it.
 *
 * It owns the bands, their flame charts, the theme that gives them their size, and the scroll
 * position. It keeps them in step with the session and its layout.
 * All other parts of the timeline are built on it, and it knows none of them.
 *
 * Coordinates are those of the widget. Only a band's @y counts from the top of all rows: subtract
 * trc_viewport_get_scroll() from it.
 *
 * It emits "changed" when rows have moved on the widget, sideways too, or have a new theme. */

#pragma once

#include "ui/canvas/trc-plot.h"
#include "ui/timeline/trc-bands.h"
#include "ui/timeline/trc-charts.h"

#define TRC_TYPE_VIEWPORT (trc_viewport_get_type ())

G_DECLARE_FINAL_TYPE (TrcViewport, trc_viewport, TRC, VIEWPORT, GObject)

/* @widget owns the viewport, which holds no reference to it. */
TrcViewport *trc_viewport_new (GtkWidget *widget, TrcSession *session);

GtkWidget *trc_viewport_get_widget (TrcViewport *self);
TrcSession *trc_viewport_get_session (TrcViewport *self);
TrcLayout *trc_viewport_get_layout (TrcViewport *self);
TrcCharts *trc_viewport_get_charts (TrcViewport *self);

/* A pointer to a band lasts until the layout changes or the main loop runs. */
const TrcBands *trc_viewport_get_bands (TrcViewport *self);

/* The band that keys and menus act on, or NULL. */
const TrcBand *trc_viewport_get_current_band (TrcViewport *self);

/* Folds or unfolds @band. */
void trc_viewport_toggle_band (TrcViewport *self, const TrcBand *band);

/* The theme lasts until the next call of trc_viewport_update_theme(). */
TrcTheme *trc_viewport_get_theme (TrcViewport *self);

/* The widget calls these before it draws, and when it is allocated. */
void trc_viewport_update_theme (TrcViewport *self);
void trc_viewport_update_size (TrcViewport *self);

/* The adjustment that scrolls the rows. Without one, they stay at the top. */
GtkAdjustment *trc_viewport_get_adjustment (TrcViewport *self);
void trc_viewport_set_adjustment (TrcViewport *self, GtkAdjustment *adjustment);

/* In whole pixels. */
double trc_viewport_get_scroll (TrcViewport *self);

/* A row, and how far below the top of the widget it begins. Without an item, it is the top. */
typedef struct
{
  TrcItem *item;
  double y;
} TrcPlace;

/* That of the row at @y, which may be NaN; else of the current row if it is in sight; else of the
 * first in sight. */
TrcPlace trc_viewport_get_place (TrcViewport *self, double y);
void trc_viewport_return_to (TrcViewport *self, TrcPlace place);

/* Scrolls a lane of @item into sight, with @to_top its row as near to the top as that allows. This
 * holds while heights settle, until the user scrolls or turns to another row. */
void trc_viewport_go_to (TrcViewport *self, TrcItem *item, guint lane, gboolean to_top);

/* Whether the whole row of @item is in sight. */
gboolean trc_viewport_shows_row (TrcViewport *self, const TrcItem *item);

/* Lays the bands out after their heights have changed, and keeps the place at @y. */
void trc_viewport_rearrange (TrcViewport *self, double y);

/* How much of the widget's height has rows. */
int trc_viewport_get_filled_height (TrcViewport *self);

TrcPlot trc_viewport_get_plot (TrcViewport *self);
double trc_viewport_locate_time (TrcViewport *self, gint64 time_ns);

/* The chart that @band shows, or NULL if it is no such band or the chart is not ready. */
const TrcFlameChart *trc_viewport_get_chart (TrcViewport *self, const TrcBand *band);

/* The band of @mark, or NULL if it is hidden or folded away. */
const TrcBand *trc_viewport_find_band (TrcViewport *self, const TrcMark *mark);

/* Finds the selected call in the chart that @band shows by now. */
gboolean trc_viewport_find_selected_call (TrcViewport *self, const TrcBand **band, TrcCall *call);

graphene_rect_t
trc_viewport_locate_call (TrcViewport *self, const TrcBand *band, const TrcCall *call);

/* Returns FALSE if @mark is hidden or folded away. @box may lie outside the widget. That of a stack
 * sample is as high as its chart, and that of the selected call is its bar. */
gboolean trc_viewport_locate_mark (TrcViewport *self, const TrcMark *mark, graphene_rect_t *box);
