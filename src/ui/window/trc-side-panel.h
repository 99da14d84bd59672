/* Holds the inspector at the width that the setting "inspector-width" asks for, whatever it shows.
 * A drag on its inner edge, or the arrow keys there, change that setting. */

#pragma once

#include <gtk/gtk.h>

#define TRC_TYPE_SIDE_PANEL (trc_side_panel_get_type ())

G_DECLARE_FINAL_TYPE (TrcSidePanel, trc_side_panel, TRC, SIDE_PANEL, GtkWidget)

GtkWidget *trc_side_panel_new (GtkWidget *child);
