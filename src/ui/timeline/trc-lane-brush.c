#include "ui/timeline/trc-lane-brush.h"

void
trc_lane_brush_init (TrcLaneBrush *self,
                     TrcTheme *theme,
                     const TrcPlot *plot,
                     GtkSnapshot *snapshot)
{
  int width = plot->width * theme->scale;

  *self = (TrcLaneBrush){ theme,
                          plot,
                          snapshot,
                          width / plot->view.length_ns,
                          .strip = trc_strip_new (width + 1),
                          .height = theme->lane_height - 1 };
  for (guint i = 0; i < TRC_N_COLORS; i++)
    self->pixels[i] = (TrcTonePixels){ trc_pixel (&theme->palette[i], 1),
                                       trc_pixel (&theme->strong_palette[i], 1),
                                       trc_pixel (&theme->muted_palette[i], 1) };
}

void
trc_lane_brush_clear (TrcLaneBrush *self)
{
  g_clear_pointer (&self->strip, g_free);
}

void
trc_lane_brush_begin_layer (TrcLaneBrush *self, TrcLayer layer)
{
  self->layer = layer;
  self->last_right = -INFINITY;
}

void
trc_lane_brush_draw_strip (TrcLaneBrush *self)
{
  trc_strip_draw (self->strip, self->snapshot,
                  trc_rect (self->plot->left, self->y,
                            (double) self->strip->n_columns / self->theme->scale, self->height),
                  trc_lane_brush_get_alpha (self));
}

graphene_rect_t
trc_lane_brush_locate_bar (const TrcLaneBrush *self, TrcRange time)
{
  double left = round (trc_plot_get_x (self->plot, time.begin_ns));
  double right = round (trc_plot_get_x (self->plot, time.end_ns)) - 1;

  return trc_rect (left, self->y, MAX (right - left, 1), self->height);
}

graphene_rect_t
trc_lane_brush_locate_label (const TrcLaneBrush *self, graphene_rect_t bar)
{
  double left = MAX (bar.origin.x, (float) self->plot->left) + TRC_LANE_LABEL_PADDING;
  double right =
      MIN (bar.origin.x + bar.size.width, (float) (self->plot->left + self->plot->width));

  return trc_rect (left, bar.origin.y, right - 1 - left, bar.size.height);
}
