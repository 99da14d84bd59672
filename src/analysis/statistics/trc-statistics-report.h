/* The columns of statistics. docs/statistics.md lists their keys. */

#pragma once

#include "analysis/statistics/trc-counter-statistics.h"
#include "analysis/statistics/trc-report.h"
#include "analysis/statistics/trc-statistics.h"

/* Its lines are TrcStatistic, and its result is @statistics. */
TrcReport *trc_report_statistics (TrcStatistics *statistics);

gboolean trc_report_is_of_marks (const TrcReport *report);

/* Takes over @counters, from trc_list_counter_statistics(). */
TrcReport *trc_report_counters (TrcModel *model, GArray *counters);
