/* Says that the pages are limited to some rows, for as long as they are, and offers all again. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

GtkWidget *trc_rows_bar_new (TrcSession *session);
