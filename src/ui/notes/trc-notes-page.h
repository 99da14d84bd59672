/* The list of a session's notes. Its "summary" property says how many there are. */

#pragma once

#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_NOTES_PAGE (trc_notes_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcNotesPage, trc_notes_page, TRC, NOTES_PAGE, TrcPage)

GtkWidget *trc_notes_page_new (TrcSession *session);
