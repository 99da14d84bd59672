/* Draws lanes. Wide marks are labelled bars, and lone instants are diamonds. All else goes into a
 * TrcStrip, whose columns are as high as the lane is busy there. Sleep is blank. */

#pragma once

#include "analysis/frames/trc-frames.h"
#include "analysis/trc-matches.h"
#include "ui/canvas/trc-plot.h"

typedef struct _TrcLanePainter TrcLanePainter;

/* For the lanes of one snapshot. @signature_colors has a byte for each signature, starts zeroed,
 * and is where painters remember colours. */
TrcLanePainter *trc_lane_painter_new (TrcTheme *theme,
                                      const TrcPlot *plot,
                                      const TrcModel *model,
                                      guint8 *signature_colors,
                                      GtkSnapshot *snapshot);
void trc_lane_painter_free (TrcLanePainter *self);

/* Dims all but @matches, which may be NULL, and else must have their lanes. */
void trc_lane_painter_set_matches (TrcLanePainter *self, const TrcMatches *matches);

/* Colours a display's frames by their verdicts. @frames may be NULL. */
void trc_lane_painter_set_frames (TrcLanePainter *self, const TrcFrames *frames);

/* A lane that is lower than the theme's has no labels. */
void trc_lane_painter_draw (TrcLanePainter *self,
                            const TrcRow *row,
                            guint depth,
                            double y,
                            int lane_height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcLanePainter, trc_lane_painter_free)
