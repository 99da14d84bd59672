/* The time that the whole trace lost to slow frames, over how busy it is, with the view as a
 * handle. Dragging the handle pans, dragging its edges zooms, dragging elsewhere draws a new view,
 * and a click moves the view there.
 *
 * It has one CSS node, named overview. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

#define TRC_TYPE_OVERVIEW (trc_overview_get_type ())

G_DECLARE_FINAL_TYPE (TrcOverview, trc_overview, TRC, OVERVIEW, GtkWidget)

GtkWidget *trc_overview_new (TrcSession *session);
