/* The times of the view, with the length of the selected range and the time under the pointer.
 *
 * It has one CSS node, named ruler. */

#pragma once

#include <gtk/gtk.h>

#include "ui/trc-session.h"

#define TRC_TYPE_RULER (trc_ruler_get_type ())

G_DECLARE_FINAL_TYPE (TrcRuler, trc_ruler, TRC, RULER, GtkWidget)

GtkWidget *trc_ruler_new (TrcSession *session);

/* Draws it without its button, for a picture. */
void trc_ruler_draw (TrcRuler *self, GtkSnapshot *snapshot);
