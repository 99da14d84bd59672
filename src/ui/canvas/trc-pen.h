/* Draws single lines of text in one style, and remembers them: laying text out costs far more than
 * all else in a frame. */

#pragma once

#include <gtk/gtk.h>

typedef struct _TrcPen TrcPen;

TrcPen *trc_pen_new (GtkWidget *widget, GdkRGBA color, PangoWeight weight);
void trc_pen_free (TrcPen *self);

int trc_pen_get_height (TrcPen *self);

/* @text may be any valid UTF-8 from a trace. */
int trc_pen_measure (TrcPen *self, const char *text);

/* Draws @string from the left of @box, centred in its height and cut to its width with an ellipsis.
 * Draws nothing where hardly a letter would be left. Returns the width taken. */
int trc_pen_draw (TrcPen *self, GtkSnapshot *snapshot, const char *string, graphene_rect_t box);
