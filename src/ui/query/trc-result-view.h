/* The rows of a query. Choosing one shows it on the timeline, by its `id` or else its `ts`. */

#pragma once

#include <adwaita.h>

#include "analysis/sql/trc-query-result.h"
#include "ui/trc-session.h"

#define TRC_TYPE_RESULT_VIEW (trc_result_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcResultView, trc_result_view, TRC, RESULT_VIEW, AdwBin)

GtkWidget *trc_result_view_new (TrcSession *session, TrcQueryResult *result);
