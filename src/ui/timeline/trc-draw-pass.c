#include "ui/timeline/trc-draw-pass.h"

TrcDrawPass
trc_draw_pass_new (TrcViewport *viewport, GtkSnapshot *snapshot)
{
  GtkWidget *widget = trc_viewport_get_widget (viewport);
  TrcSession *session = trc_viewport_get_session (viewport);
  TrcTheme *theme = trc_viewport_get_theme (viewport);
  const TrcBands *bands = trc_viewport_get_bands (viewport);

  return (TrcDrawPass){
    .snapshot = snapshot,
    .session = session,
    .model = trc_session_get_model (session),
    .bands = bands,
    .theme = theme,
    .plot = trc_viewport_get_plot (viewport),
    .scroll = trc_viewport_get_scroll (viewport),
    .width = gtk_widget_get_width (widget),
    .height = gtk_widget_get_height (widget),
    .top = trc_bands_get_stuck_height (bands),
  };
}

TrcDrawPass
trc_draw_pass_for_pinned (const TrcDrawPass *self)
{
  TrcDrawPass pinned = *self;

  pinned.height = (int) self->top;
  pinned.top = 0;
  pinned.is_of_stuck = TRUE;
  return pinned;
}

const TrcBand *
trc_draw_pass_next_band (const TrcDrawPass *self, const TrcBand *band)
{
  if (self->is_of_stuck)
    return trc_bands_step_stuck (self->bands, band);

  band = band == NULL ? trc_bands_find_at (self->bands, self->scroll + self->top)
                      : trc_bands_step (self->bands, band, 1);
  while (band != NULL && band->is_stuck)
    band = trc_bands_step (self->bands, band, 1);

  return band != NULL && band->y < self->scroll + self->height ? band : NULL;
}

void
trc_draw_pass_push_plot_clip (const TrcDrawPass *self)
{
  graphene_rect_t area = trc_rect (self->plot.left, 0, self->plot.width + 1, self->height);

  gtk_snapshot_push_clip (self->snapshot, &area);
}
