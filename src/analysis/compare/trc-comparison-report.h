/* A comparison as a table, the same in the window and on the command line. */

#pragma once

#include "analysis/compare/trc-comparison.h"
#include "analysis/statistics/trc-report.h"

/* Its lines are TrcChange, and its result is @comparison. */
TrcReport *trc_report_comparison (TrcComparison *comparison);
