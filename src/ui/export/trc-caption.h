/* The words under an exported picture: the causes of the selected frame or else the verdict, and
 * the whole text of the notes in view. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Draws them from the origin of @snapshot, in the font and colours of @widget, and returns their
 * height. That is 0 if there is nothing to say. */
int trc_draw_caption (GtkWidget *widget, TrcSession *session, GtkSnapshot *snapshot, int width);
