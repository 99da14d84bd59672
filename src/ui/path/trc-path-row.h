/* The row of the critical path. It lies above the timeline, so that it stays in sight, and is
 * visible only while the session shows a path. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

#define TRC_TYPE_PATH_ROW (trc_path_row_get_type ())

G_DECLARE_FINAL_TYPE (TrcPathRow, trc_path_row, TRC, PATH_ROW, GtkWidget)

GtkWidget *trc_path_row_new (TrcSession *session);

/* Draws it without its button, and nothing if there is no path. */
void trc_path_row_draw (TrcPathRow *self, GtkSnapshot *snapshot);
