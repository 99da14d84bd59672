/* A popover that finds rows by name, and pins, hides and shows them. Hidden rows are listed first.
 */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

#define TRC_TYPE_ROW_FINDER (trc_row_finder_get_type ())

G_DECLARE_FINAL_TYPE (TrcRowFinder, trc_row_finder, TRC, ROW_FINDER, GtkPopover)

GtkWidget *trc_row_finder_new (TrcSession *session);
