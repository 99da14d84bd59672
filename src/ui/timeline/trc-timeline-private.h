#pragma once

#include "ui/canvas/trc-plot.h"
#include "ui/timeline/trc-bands.h"
#include "ui/timeline/trc-timeline.h"

struct _TrcTimeline
{
  GtkWidget parent_instance;

  TrcSession *session;
  const TrcModel *model;
  TrcLayout *layout;
  TrcBands *bands;
  TrcTheme *theme;
  guint8 *signature_colors; /* For the lane painter. */
  GtkWidget *menu;
  GtkAdjustment *hadjustment;
  GtkAdjustment *vadjustment;

  /* The rows as last drawn. Hover and selection are a layer above, and leave this as it is. */
  GskRenderNode *rows_node;

  guint describing_id;
  double pointer_y; /* NaN if the pointer is elsewhere. */
  double drop_y;    /* Where the row that is dragged would land, or NaN. */
};

/* What lies under a point. */
typedef struct
{
  const TrcBand *band; /* May be NULL. */
  gboolean in_gutter;
  gboolean is_in_loss;
  gboolean has_mark;
  TrcMark mark;
  const TrcCounterSample *sample; /* May be NULL. */
  gboolean has_frame;
  guint frame; /* Of the band's source. */
} TrcHit;

/* One pass of drawing. */
typedef struct
{
  TrcTimeline *timeline;
  TrcTheme *theme;
  GtkSnapshot *snapshot;
  TrcPlot plot;
  double scroll;
  int width;
  int height;
  double top; /* Above it are the pinned rows. */
} TrcPass;

/* trc-timeline.c */
TrcPlot trc_timeline_get_plot (TrcTimeline *self);
double trc_timeline_get_scroll (TrcTimeline *self);
TrcHit trc_timeline_pick (TrcTimeline *self, double x, double y);
void trc_timeline_toggle_band (TrcTimeline *self, const TrcBand *band);

/* trc-timeline-description.c */
void trc_timeline_keep_described (TrcTimeline *self);

/* trc-timeline-draw.c */
void trc_timeline_draw_rows (TrcTimeline *self, GtkSnapshot *snapshot);
void trc_timeline_draw_highlights (TrcTimeline *self, GtkSnapshot *snapshot);
void trc_timeline_draw_current (TrcTimeline *self, GtkSnapshot *snapshot);

/* trc-timeline-gutter.c */
void trc_timeline_draw_name (const TrcPass *pass, const TrcBand *band);

/* trc-timeline-rows.c */
void trc_timeline_class_add_row_actions (GtkWidgetClass *widget_class);

/* Adds the items for a note on @time, and for the current row. */
void trc_timeline_add_note_item (GMenu *menu, TrcRange time);
void trc_timeline_add_row_submenu (TrcTimeline *self, GMenu *menu);
void trc_timeline_show_row_menu (TrcTimeline *self, double x, double y);

/* trc-timeline-row-drag.c */
void trc_timeline_add_row_drag (TrcTimeline *self);

/* trc-timeline-pointer.c */
void trc_timeline_add_pointer_input (TrcTimeline *self);

/* trc-timeline-keys.c */
void trc_timeline_class_add_keys (GtkWidgetClass *widget_class);

/* trc-timeline-menu.c */
void trc_timeline_class_add_menu (GtkWidgetClass *widget_class);
void trc_timeline_pop_up (TrcTimeline *self, GMenuModel *items, double x, double y);
void trc_timeline_show_menu (TrcTimeline *self, double x, double y);

/* trc-timeline-tooltip.c */
gboolean trc_timeline_query_tooltip (GtkWidget *widget,
                                     int x,
                                     int y,
                                     gboolean by_keyboard,
                                     GtkTooltip *tooltip);
