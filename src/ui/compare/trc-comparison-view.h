/* Two traces side by side: a table of what changed, and the histograms of the chosen line. */

#pragma once

#include <adwaita.h>

#include "model/trc-model.h"

#define TRC_TYPE_COMPARISON_VIEW (trc_comparison_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcComparisonView, trc_comparison_view, TRC, COMPARISON_VIEW, GtkBox)

/* Compares the whole traces on a worker. @frame_mark is as in TrcFrameOptions. */
void trc_comparison_view_compare (TrcComparisonView *self,
                                  TrcModel *before,
                                  TrcModel *after,
                                  const char *frame_mark);
