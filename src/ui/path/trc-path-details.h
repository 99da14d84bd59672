/* The critical path in the inspector. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Appends the button that shows the path of the selection, if that has one. */
void trc_add_path_button (GtkBox *box, TrcSession *session);

/* Appends the sums of the session's path. They must be removed when that changes. */
void trc_add_path_details (GtkBox *box, TrcSession *session);
