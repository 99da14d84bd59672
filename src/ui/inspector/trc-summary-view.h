/* What the inspector shows while nothing is selected: the verdict, and what was recorded. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

void trc_add_summary (GtkBox *box, TrcSession *session);
