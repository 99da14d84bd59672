/* GTK destroys the cells of a table as it leaves the window, and a few full tables would stall that
 * for a tenth of a second. */

#pragma once

#include <gtk/gtk.h>

/* Takes the tables in @widget apart, a column at a time, and then calls @remove unless the widget
 * has left its window. The tables should be hidden. */
void trc_dismantle (GtkWidget *widget, void (*remove) (GtkWidget *widget));

/* Hides a child of a GtkStack at once, and removes it when it is dismantled. It may be NULL. */
void trc_retire_from_stack (GtkWidget *child);
