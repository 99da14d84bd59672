/* The table of one kind of event, with a column for each field. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/events/trc-event-columns.h"
#include "ui/trc-session.h"

/* Returns a TrcTable. */
GtkWidget *trc_kind_table_new (TrcSession *session, TrcEventColumns *columns);
