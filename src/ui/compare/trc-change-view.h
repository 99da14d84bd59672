/* One line of a comparison: why it has its verdict, all its figures, and its histograms. */

#pragma once

#include <adwaita.h>

#include "analysis/compare/trc-comparison.h"

#define TRC_TYPE_CHANGE_VIEW (trc_change_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcChangeView, trc_change_view, TRC, CHANGE_VIEW, GtkBox)

/* Shows nothing if @change, which belongs to @comparison, is NULL. */
void trc_change_view_show (TrcChangeView *self, TrcComparison *comparison, const TrcChange *change);
