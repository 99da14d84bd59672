/* Draws a source's frames as bars under a line for the budget. A slow one crosses the line. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "ui/canvas/trc-plot.h"

void trc_draw_frames (TrcTheme *theme,
                      const TrcPlot *plot,
                      GtkSnapshot *snapshot,
                      const TrcFrameSource *source,
                      double y,
                      int height);

/* The colour of a slow frame of @source. */
guint trc_choose_slow_color (const TrcFrameSource *source, gint64 length_ns);

/* Where the bar of a frame is, in a band at @y. */
graphene_rect_t trc_locate_frame (const TrcPlot *plot,
                                  const TrcFrameSource *source,
                                  guint index,
                                  double y,
                                  int height);

/* Finds the frame at @x. A slow one that is near wins over one that is not slow. */
gboolean trc_pick_frame (const TrcPlot *plot, const TrcFrameSource *source, double x, guint *index);
