/* Exporting and importing notes. @widget is one in the workspace of @session, to report over. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

void trc_export_notes (GtkWidget *widget, TrcSession *session, GFile *file);
void trc_import_notes (GtkWidget *widget, TrcSession *session, GFile *file);

/* Exports all notes of @record_stores, which could not be saved. If that works, closing no longer
 * asks about them. @session may be NULL. */
void
trc_rescue_notes (GtkWidget *widget, TrcSession *session, GPtrArray *record_stores, GFile *file);
