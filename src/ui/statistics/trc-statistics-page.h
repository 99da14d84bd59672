/* The statistics of the selected range, or else of the whole trace, as far as the filter keeps it.
 * They are worked out only while the page is shown. */

#pragma once

#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_STATISTICS_PAGE (trc_statistics_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcStatisticsPage, trc_statistics_page, TRC, STATISTICS_PAGE, TrcPage)

/* Its "summary" property says what was counted. */
GtkWidget *trc_statistics_page_new (TrcSession *session);
