/* A frame beside a typical one: two bars on one scale, divided by where the time went. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/frames/trc-frames.h"

#define TRC_TYPE_FRAME_COMPARISON (trc_frame_comparison_get_type ())

G_DECLARE_FINAL_TYPE (TrcFrameComparison, trc_frame_comparison, TRC, FRAME_COMPARISON, GtkWidget)

/* @parts are from trc_frame_source_explain(). */
GtkWidget *trc_frame_comparison_new (const TrcFrameSource *source,
                                     GArray *parts,
                                     gint64 median_ns,
                                     gboolean is_late);
