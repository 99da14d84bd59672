/* The findings of a session's whole trace, which it works out on a worker. They follow the filter,
 * the frames and a growing trace. It emits "changed" when they are others. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/findings/trc-findings.h"
#include "ui/trc-session.h"

#define TRC_TYPE_SUMMARY (trc_summary_get_type ())

G_DECLARE_FINAL_TYPE (TrcSummary, trc_summary, TRC, SUMMARY, GObject)

/* The first call starts the work. The result belongs to @session. */
TrcSummary *trc_session_get_summary (TrcSession *session);

/* NULL until the first are ready. In a growing trace they may be of an earlier state. */
const TrcFindings *trc_summary_get_findings (TrcSummary *self);

/* Goes to the place of one of the findings, and selects what is there. */
void trc_session_show_finding (TrcSession *session,
                               const TrcFindings *findings,
                               const TrcFinding *finding,
                               GtkWidget *widget);
