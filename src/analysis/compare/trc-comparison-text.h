/* A comparison in words, the same in the window and on the command line. */

#pragma once

#include "analysis/compare/trc-comparison.h"

const char *trc_measure_get_title (TrcMeasure measure);

char *trc_change_dup_title (const TrcChange *self);

/* "16.7 ms", or a dash. */
char *trc_change_describe_value (const TrcChange *self, TrcMeasure measure, TrcSide side);

/* "+20.1%", or a dash. */
char *trc_change_describe_ratio (const TrcChange *self, TrcMeasure measure);

/* What the verdict rests on, in a few words: "Mean +283.0%". May be empty. */
char *trc_change_describe_reason (const TrcChange *self);

/* The same in sentences, with what would settle a doubt. May be empty. */
char *trc_change_explain (const TrcChange *self);

/* "1 slower, 39 same". */
char *trc_comparison_describe (const TrcComparison *self);

/* Lists sentences about the comparison as a whole: what it cannot tell, and what would settle it.
 */
GPtrArray *trc_comparison_list_notes (const TrcComparison *self);
