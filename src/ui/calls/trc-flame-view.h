/* Draws a flame graph with its root at the top. A click selects a box, and a double click or Enter
 * widens it to the whole view. It emits "selected", with the index of the node, when the user
 * selects a box.
 *
 * It has one CSS node, named flame, and belongs in a GtkViewport. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/calls/trc-flame.h"

#define TRC_TYPE_FLAME_VIEW (trc_flame_view_get_type ())

G_DECLARE_FINAL_TYPE (TrcFlameView, trc_flame_view, TRC, FLAME_VIEW, GtkWidget)

/* Brings the node at @selected into sight; or if that is 0, the place where the calls part. @flame
 * may be NULL. */
void trc_flame_view_show (TrcFlameView *self, TrcFlame *flame, guint selected);
TrcFlame *trc_flame_view_get_flame (TrcFlameView *self);

/* The root if no other is selected. There must be a flame. */
const TrcFlameNode *trc_flame_view_get_selected (TrcFlameView *self);

graphene_rect_t trc_flame_view_locate (TrcFlameView *self, guint index);
