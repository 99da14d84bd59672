#pragma once

#include "ui/canvas/trc-plot.h"
#include "ui/timeline/trc-bands.h"
#include "ui/timeline/trc-timeline.h"

struct _TrcTimeline
{
  GtkWidget parent_instance;

  TrcSession *session;
  const TrcModel *model;
  TrcBands *bands;
  TrcInk *ink;
  guint8 *tag_colors; /* For the lane painter. */
  GtkWidget *menu;
  GtkAdjustment *hadjustment;
  GtkAdjustment *vadjustment;

  /* The rows as last drawn. Hover and selection are a layer above, and leave this as it is. */
  GskRenderNode *rows_node;

  double pointer_y; /* NaN if the pointer is elsewhere. */
};

/* What lies under a point. */
typedef struct
{
  const TrcBand *band; /* May be NULL. */
  gboolean in_gutter;
  gboolean is_in_loss;
  gboolean has_mark;
  TrcMark mark;
  const TrcSample *sample; /* May be NULL. */
  gboolean has_frame;
  guint frame; /* Of the band's source. */
} TrcHit;

/* trc-timeline.c */
TrcPlot trc_timeline_get_plot (TrcTimeline *self);
double trc_timeline_get_scroll (TrcTimeline *self);
TrcHit trc_timeline_pick (TrcTimeline *self, double x, double y);
void trc_timeline_toggle_band (TrcTimeline *self, const TrcBand *band);

/* trc-timeline-draw.c */
void trc_timeline_draw_rows (TrcTimeline *self, GtkSnapshot *snapshot);
void trc_timeline_draw_highlights (TrcTimeline *self, GtkSnapshot *snapshot);

/* trc-timeline-pointer.c */
void trc_timeline_add_pointer_input (TrcTimeline *self);

/* trc-timeline-keys.c */
void trc_timeline_class_add_keys (GtkWidgetClass *widget_class);

/* trc-timeline-menu.c */
void trc_timeline_class_add_menu (GtkWidgetClass *widget_class);
void trc_timeline_show_menu (TrcTimeline *self, double x, double y);

/* trc-timeline-tooltip.c */
gboolean trc_timeline_query_tooltip (GtkWidget *widget,
                                     int x,
                                     int y,
                                     gboolean by_keyboard,
                                     GtkTooltip *tooltip);
