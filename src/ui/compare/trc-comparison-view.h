/* Runs side by side: a table of what changed, and the figures and histograms of the chosen line. */

#pragma once

#include <adwaita.h>

#include "ui/trc-session.h"

#define TRC_TYPE_COMPARISON_VIEW (trc_comparison_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcComparisonView, trc_comparison_view, TRC, COMPARISON_VIEW, GtkBox)

/* Has it follow the range, the filter and the frame mark of @session. To be called once, first. */
void trc_comparison_view_set_session (TrcComparisonView *self, TrcSession *session);

/* Compares on a worker. Each side has a TrcDocument for each run, and must not change. */
void trc_comparison_view_compare (TrcComparisonView *self, GPtrArray *before, GPtrArray *after);
