/* An export that is still being written, so that closing its tab can ask first.
 *
 * It emits "ended". */

#pragma once

#include <adwaita.h>

#define TRC_TYPE_RUNNING_EXPORT (trc_running_export_get_type ())

G_DECLARE_FINAL_TYPE (TrcRunningExport, trc_running_export, TRC, RUNNING_EXPORT, GObject)

/* @widget is, or is in, the toast overlay of the tab that the export belongs to. */
TrcRunningExport *trc_running_export_begin (GtkWidget *widget, GFile *file);

/* Says that the file is written, and that there is nothing more for the user to read. */
void trc_running_export_succeed (TrcRunningExport *self);

/* Must follow each begin, however the export ends. It drops the caller's reference. */
void trc_running_export_end (TrcRunningExport *self);

gboolean trc_running_export_has_succeeded (TrcRunningExport *self);
const char *trc_running_export_get_name (TrcRunningExport *self);

/* Returns those of @toasts, without references. */
GPtrArray *trc_running_export_list (AdwToastOverlay *toasts);
