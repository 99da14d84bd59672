/* An editor for SQL beside the rows of the last query that worked. That query runs again when the
 * selected range or the filter changes. */

#pragma once

#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_QUERY_PAGE (trc_query_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcQueryPage, trc_query_page, TRC, QUERY_PAGE, TrcPage)

/* Its "summary" property says how many rows it has. */
GtkWidget *trc_query_page_new (TrcSession *session);
