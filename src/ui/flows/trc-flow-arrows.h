/* The arrows to and from the selected mark. */

#pragma once

#include "ui/canvas/trc-theme.h"
#include "ui/timeline/trc-timeline.h"

void trc_draw_flow_arrows (TrcTimeline *timeline,
                           TrcSession *session,
                           const TrcTheme *theme,
                           GtkSnapshot *snapshot);

/* Follows the arrow at a point to its other end. Returns FALSE if there is none. */
gboolean trc_follow_flow_arrow_at (TrcTimeline *timeline, TrcSession *session, double x, double y);
