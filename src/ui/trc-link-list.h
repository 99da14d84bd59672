/* A list whose rows each lead somewhere in the trace. */

#pragma once

#include <gtk/gtk.h>

GtkListBox *trc_link_list_new (void);

/* The texts may come from a trace. An empty one takes no room. */
GtkListBoxRow *
trc_link_list_add (GtkListBox *self, const char *title, const char *figure, const char *detail);
void trc_link_list_add_detail (GtkListBoxRow *row, const char *detail);

/* A row that reads as a sentence, in which @subject, unless it is NULL, stands out. */
GtkListBoxRow *trc_link_list_add_sentence (GtkListBox *self,
                                           const char *sentence,
                                           const char *subject,
                                           const char *detail);
