/* The rows of a query. Choosing one shows it on the timeline, by its `id` or else its `ts`. */

#pragma once

#include <adwaita.h>

#include "analysis/sql/trc-query-result.h"
#include "ui/trc-session.h"

GtkWidget *trc_result_view_new (TrcSession *session, TrcQueryResult *result);
