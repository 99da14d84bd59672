/* Chooses what marks are grouped by, or something else to sum up. It emits "changed". */

#pragma once

#include <gtk/gtk.h>

typedef enum
{
  TRC_GROUPING_NAME,
  TRC_GROUPING_GROUP,
  TRC_GROUPING_PROCESS,
  TRC_GROUPING_PID,
  TRC_GROUPING_TID,
  TRC_GROUPING_KIND,
  TRC_GROUPING_DEPTH,
  TRC_GROUPING_MESSAGE,
  TRC_GROUPING_FIELD, /* Or any key of the filter, as it is typed. */
  TRC_GROUPING_STATES,
  TRC_GROUPING_THREAD_TIME,
  TRC_GROUPING_PROCESS_TIME,
  TRC_GROUPING_THREAD_LATENCY,
  TRC_GROUPING_PROCESS_LATENCY,
  TRC_GROUPING_REQUESTS,
  TRC_GROUPING_COUNTERS,
} TrcGrouping;

#define TRC_TYPE_GROUPING_CHOOSER (trc_grouping_chooser_get_type ())

G_DECLARE_FINAL_TYPE (TrcGroupingChooser, trc_grouping_chooser, TRC, GROUPING_CHOOSER, GtkBox)

/* Those up to the field are always offered. */
void trc_grouping_chooser_offer (TrcGroupingChooser *self, TrcGrouping grouping);

TrcGrouping trc_grouping_chooser_get (TrcGroupingChooser *self);
void trc_grouping_chooser_set (TrcGroupingChooser *self, TrcGrouping grouping);

/* As for TrcStatisticsOptions. Returns NULL while the field has not been named. */
char *trc_grouping_chooser_dup_by (TrcGroupingChooser *self);

/* What to show in place of a table that has no lines. */
char *trc_grouping_chooser_explain_empty (TrcGroupingChooser *self, gboolean marks_lack_field);
