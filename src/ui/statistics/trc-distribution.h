/* The histogram of one line of statistics. Choosing a bar shows its longest mark on the timeline,
 * and choosing it again, or the buttons below, steps through the others. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/statistics/trc-report.h"
#include "analysis/statistics/trc-statistic.h"
#include "ui/trc-session.h"

#define TRC_TYPE_DISTRIBUTION (trc_distribution_get_type ())

G_DECLARE_FINAL_TYPE (TrcDistribution, trc_distribution, TRC, DISTRIBUTION, GtkBox)

void trc_distribution_set_session (TrcDistribution *self, TrcSession *session);

/* @line belongs to @report, or is NULL to show nothing. */
void trc_distribution_show (TrcDistribution *self, TrcReport *report, const TrcStatistic *line);

/* Chooses the last bar. */
void trc_distribution_reveal_longest (TrcDistribution *self);
