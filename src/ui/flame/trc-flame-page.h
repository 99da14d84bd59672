/* The flame graph of the selected range, or else of the whole trace. Selecting a box shows its
 * longest mark on the timeline. Its "summary" property says what the graph holds. */

#pragma once

#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_FLAME_PAGE (trc_flame_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcFlamePage, trc_flame_page, TRC, FLAME_PAGE, TrcPage)

GtkWidget *trc_flame_page_new (TrcSession *session);
