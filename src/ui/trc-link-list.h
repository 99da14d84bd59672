/* A list whose rows each lead somewhere in the trace. */

#pragma once

#include <gtk/gtk.h>

GtkListBox *trc_link_list_new (void);

/* The texts may come from a trace. An empty one takes no room. */
GtkListBoxRow *
trc_link_list_add (GtkListBox *self, const char *title, const char *figure, const char *detail);
void trc_link_list_add_detail (GtkListBoxRow *row, const char *detail);
