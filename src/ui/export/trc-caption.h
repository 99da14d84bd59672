/* The words under an exported picture: the causes of the selected frame or else the verdict, and
 * the whole text of the notes in view. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

/* Returns NULL if there is nothing to say. @widget gives the font. */
PangoLayout *trc_caption_new (GtkWidget *widget, TrcSession *session, int width);
