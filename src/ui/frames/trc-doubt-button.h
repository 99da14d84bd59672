/* Counts the possible stalls among some frames, and lists them. Without any it is hidden. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/frames/trc-frame-summary.h"
#include "ui/trc-session.h"

GtkMenuButton *trc_doubt_button_new (void);

/* @source may be NULL if @doubts is empty. */
void trc_doubt_button_set (GtkMenuButton *self,
                           TrcSession *session,
                           const TrcFrameSource *source,
                           TrcRun doubts);
