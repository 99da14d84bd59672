/* Copies what `tracery-cli report` prints: of the selected stall, or else of the selected range,
 * rows and filter. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* @widget is in the workspace of @session. The report is made on a worker. */
void trc_copy_report (GtkWidget *widget, TrcSession *session);

/* Appends the title of an inspector's page, with a button that copies the report. */
void trc_add_report_title (GtkBox *box, TrcSession *session, const char *title);
