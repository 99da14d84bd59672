/* Saves an export that is already in memory. */

#pragma once

#include <gtk/gtk.h>

#include "ui/export/trc-running-export.h"
#include "ui/trc-session.h"

/* Takes over @bytes and writes them atomically on a worker, even if the window closes meanwhile.
 * Then it says over the tab of @widget how that went; @failure is the heading for an error, and
 * must be static. It refuses to replace a trace of @session, which may be NULL. The result is not a
 * reference. */
TrcRunningExport *trc_save_export (GtkWidget *widget,
                                   TrcSession *session,
                                   GFile *file,
                                   GBytes *bytes,
                                   const char *failure);
