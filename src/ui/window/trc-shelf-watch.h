/* Holds the shelves of one tab, and shows their trouble in a bar. */

#pragma once

#include "ui/stored/trc-shelf.h"
#include "ui/trc-session.h"
#include "ui/window/trc-problem-bar.h"

#define TRC_TYPE_SHELF_WATCH (trc_shelf_watch_get_type ())

G_DECLARE_FINAL_TYPE (TrcShelfWatch, trc_shelf_watch, TRC, SHELF_WATCH, GObject)

/* It holds @lasting whatever the session. */
TrcShelfWatch *trc_shelf_watch_new (TrcProblemBar *bar, TrcShelf *lasting);

/* Goes over to the shelves of @session, which may be NULL. Earlier ones with changes that are not
 * saved are kept. */
void trc_shelf_watch_set_session (TrcShelfWatch *self, TrcSession *session);

/* TrcShelf. */
GPtrArray *trc_shelf_watch_get_shelves (TrcShelfWatch *self);
