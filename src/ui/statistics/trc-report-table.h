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

/* Chooses the line whose first column is @name, now or in a later report, and scrolls to it. With
 * @takes_focus, that line also gets the focus. */
void trc_report_table_choose (TrcReportTable *self, const char *name, gboolean takes_focus);

/* Makes it a table in which only the user chooses a line. */
void trc_report_table_start_unchosen (TrcReportTable *self);

/* What a screen reader calls it. */
void trc_report_table_set_label (TrcReportTable *self, const char *label);

/* Has the report that was just given appear in the rows that are there, without scrolling. */
void trc_report_table_keep_place (TrcReportTable *self);
