/* The files that are embedded in a trace: a list of them, and the text of the chosen one. */

#pragma once

#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_FILES_VIEW (trc_files_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcFilesView, trc_files_view, TRC, FILES_VIEW, TrcPage)

GtkWidget *trc_files_view_new (TrcSession *session);
