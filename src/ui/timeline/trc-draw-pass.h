/* What the painters of a timeline need to know while they draw one area of it. It is a value, and
 * lasts for one snapshot. */

#pragma once

#include "ui/timeline/trc-viewport.h"

typedef struct
{
  GtkSnapshot *snapshot;
  TrcSession *session;
  const TrcModel *model;
  const TrcBands *bands;
  TrcTheme *theme;
  TrcPlot plot;
  double scroll;
  int width;
  int height;
  double top; /* Where the area begins. The stuck bands lie above it. */
  gboolean is_of_stuck;
} TrcDrawPass;

/* For the rows that scroll. */
TrcDrawPass trc_draw_pass_new (TrcViewport *viewport, GtkSnapshot *snapshot);

/* For the stuck bands above @self. Its height is 0 if there are none. */
TrcDrawPass trc_draw_pass_for_pinned (const TrcDrawPass *self);

/* Returns the band in sight after @band, the first one for NULL, and NULL after the last. */
const TrcBand *trc_draw_pass_next_band (const TrcDrawPass *self, const TrcBand *band);

/* Keeps drawing out of the gutter, until gtk_snapshot_pop(). */
void trc_draw_pass_push_plot_clip (const TrcDrawPass *self);
