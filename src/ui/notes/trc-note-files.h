/* Exporting and importing notes. @widget is one in the workspace of @session, to report over. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

void trc_export_notes (GtkWidget *widget, TrcSession *session, GFile *file);
void trc_import_notes (GtkWidget *widget, TrcSession *session, GFile *file);
