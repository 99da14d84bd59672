/* What the commands that sum up marks or samples share. */

#pragma once

#include "analysis/statistics/trc-report.h"
#include "analysis/statistics/trc-statistics.h"
#include "cli/trc-command.h"

/* Prints @report as the request asks: as a table, JSON or CSV. */
void trc_request_print_report (const TrcRequest *self, const TrcReport *report);

TrcStatistics *trc_request_count_marks (const TrcRequest *self, const char *by, TrcCounted counted);

/* Each says what is missing from the output, if anything is. */
void trc_complain_of_open_marks (guint n_open);
void trc_complain_of_stacks (gboolean is_truncated, gboolean lacks_symbols);
void trc_complain_of_no_samples (TrcSampleUnit unit);

/* Says how many marks lack the field @by. Returns FALSE if all of them do. */
gboolean trc_check_field (const char *by, guint64 n_with, guint64 n_without);
