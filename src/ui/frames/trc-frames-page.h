/* The Frames page: figures and a histogram, the slow frames, and the causes that cost most, all for
 * the selected range. Without frames it offers marks to take as the frames.
 *
 * Its "summary" property says how many frames were slow. */

#pragma once

#include "ui/trc-page.h"
#include "ui/trc-session.h"

#define TRC_TYPE_FRAMES_PAGE (trc_frames_page_get_type ())

G_DECLARE_FINAL_TYPE (TrcFramesPage, trc_frames_page, TRC, FRAMES_PAGE, TrcPage)

/* Fills @controls, a box in the bar above the page, with the choice of source and budget. */
GtkWidget *trc_frames_page_new (TrcSession *session, GtkBox *controls);
