/* A report as a sortable table, which can be exported. Some line is always chosen, and a new report
 * keeps the choice by the text of its first column.
 *
 * It emits "line-chosen" when another line or report is chosen, and "line-activated". */

#pragma once

#include <adwaita.h>

#include "analysis/statistics/trc-report.h"

#define TRC_TYPE_REPORT_TABLE (trc_report_table_get_type ())

G_DECLARE_FINAL_TYPE (TrcReportTable, trc_report_table, TRC, REPORT_TABLE, AdwBin)

/* Shows @report once it has been sorted on a worker, or @empty_text if it is NULL or has no lines.
 */
void trc_report_table_show (TrcReportTable *self, TrcReport *report, const char *empty_text);

/* These return NULL while nothing is shown. */
TrcReport *trc_report_table_get_report (TrcReportTable *self);
gconstpointer trc_report_table_get_line (TrcReportTable *self);

/* Has the report that was just given appear in the rows that are there, without scrolling. */
void trc_report_table_keep_place (TrcReportTable *self);
