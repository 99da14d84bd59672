#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Appends to the inspector what led to the selected mark, and what it leads to. */
void trc_add_flow_lists (GtkBox *box, TrcSession *session);
