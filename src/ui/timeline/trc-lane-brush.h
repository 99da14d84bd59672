/* What the painters of lanes and of flame charts share: where one line of bars lies, and how what
 * is too small for a bar is inked. Places are in device pixels, or columns, from the left of the
 * plot. */

#pragma once

#include <math.h>

#include "ui/canvas/trc-plot.h"
#include "ui/canvas/trc-strip.h"

/* In pixels. */
#define TRC_LANE_RESOLUTION 4.0
#define TRC_LANE_MIN_SEPARATE_WIDTH 4.0
#define TRC_LANE_MIN_BAR_WIDTH 20.0
#define TRC_LANE_LONELY_GAP 12.0 /* After it, the least mark is half as high as its lane. */
#define TRC_LANE_TICK_WIDTH 2.0
#define TRC_LANE_LABEL_PADDING 4

#define TRC_LANE_DIM_ALPHA 0.2f

/* With a filter, a lane is drawn dimmed, and then its matches over it. */
typedef enum
{
  TRC_LAYER_PLAIN,
  TRC_LAYER_DIMMED,
  TRC_LAYER_MATCHES,
} TrcLayer;

typedef struct
{
  guint32 fill, strong, muted;
} TrcTonePixels;

typedef struct
{
  TrcTheme *theme;
  const TrcPlot *plot;
  GtkSnapshot *snapshot;
  double columns_per_ns;
  TrcTonePixels pixels[TRC_N_COLORS];
  TrcStrip *strip;

  /* Of the lane being drawn. Its painter sets @y, and @last_right after each mark. */
  TrcLayer layer;
  double y;
  int height; /* Of its bars. */
  double last_right;
} TrcLaneBrush;

void trc_lane_brush_init (TrcLaneBrush *self,
                          TrcTheme *theme,
                          const TrcPlot *plot,
                          GtkSnapshot *snapshot);
void trc_lane_brush_clear (TrcLaneBrush *self);

/* Each layer of each lane lies between these two. */
void trc_lane_brush_begin_layer (TrcLaneBrush *self, TrcLayer layer);
void trc_lane_brush_draw_strip (TrcLaneBrush *self);

graphene_rect_t trc_lane_brush_locate_bar (const TrcLaneBrush *self, TrcRange time);

/* A label stays in sight while its bar does. */
graphene_rect_t trc_lane_brush_locate_label (const TrcLaneBrush *self, graphene_rect_t bar);

static inline double
trc_lane_brush_locate (const TrcLaneBrush *self, gint64 time_ns)
{
  return ((double) (time_ns - self->plot->view.begin_ns) - self->plot->view.fraction_ns) *
         self->columns_per_ns;
}

static inline float
trc_lane_brush_get_alpha (const TrcLaneBrush *self)
{
  return self->layer == TRC_LAYER_DIMMED ? TRC_LANE_DIM_ALPHA : 1;
}

/* One mark that is wide enough to be set off from the next, but not for a label. */
static inline void
trc_lane_brush_add_narrow_bar (TrcLaneBrush *self,
                               double left,
                               double right,
                               TrcLevel level,
                               guint color)
{
  trc_strip_add (self->strip, round (left), round (right) - self->theme->scale, level,
                 self->theme->style.is_high_contrast ? self->pixels[color].muted
                                                     : self->pixels[color].fill);
}

/* Marks that are too small for bars, of which @busy is the sum and @longest the longest, in
 * columns. Their ink is in proportion to their time, but one that stands alone is raised until it
 * shows. */
G_ALWAYS_INLINE static inline void
trc_lane_brush_add_crowd (TrcLaneBrush *self,
                          double left,
                          double right,
                          double busy,
                          double longest,
                          guint color)
{
  const TrcTonePixels *pixels = &self->pixels[color];
  double scale = self->theme->scale, gap = left - self->last_right;
  gboolean is_apart = gap > TRC_LANE_RESOLUTION * scale;
  TrcLevel level;

  /* Gaps this narrow come from how marks fall into clusters, and would draw stripes. */
  if (!is_apart && longest < scale)
    left = self->last_right;

  level = trc_level_for_share ((float) busy / (float) MAX (right - left, 1));

  if (self->layer == TRC_LAYER_MATCHES)
    trc_strip_add (self->strip, left, MAX (right, left + TRC_LANE_TICK_WIDTH * scale),
                   is_apart ? TRC_LEVEL_FULL : MAX (level, TRC_LEVEL_HALF), pixels->strong);
  else if (is_apart && color != TRC_COLOR_WAIT)
    {
      TrcLevel least = gap <= TRC_LANE_LONELY_GAP * scale ? TRC_LEVEL_LINE
                       : longest < busy                   ? TRC_LEVEL_QUARTER
                                                          : TRC_LEVEL_HALF;

      trc_strip_add (self->strip, left, left + TRC_LANE_TICK_WIDTH * scale, MAX (level, least),
                     pixels->muted);
      trc_strip_add (self->strip, left, right, level, pixels->muted);
    }
  else
    trc_strip_add (self->strip, left, right, level, pixels->muted);
}
