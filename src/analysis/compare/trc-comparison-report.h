/* A comparison in words and columns, the same in the window and on the command line. */

#pragma once

#include "analysis/compare/trc-comparison.h"
#include "analysis/statistics/trc-report.h"

/* Its lines are TrcChange, and its result is @comparison. */
TrcReport *trc_report_comparison (TrcComparison *comparison);

char *trc_change_dup_title (const TrcChange *self);

/* "+20.1%". */
char *trc_change_describe_ratio (const TrcChange *self);

/* "1 slower, 39 same". */
char *trc_comparison_describe (const TrcComparison *self);
