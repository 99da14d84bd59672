/* A row of the Record dialog's lists. Its texts are plain, and may be any bytes. */

#pragma once

#include <gtk/gtk.h>

/* @icon, @detail and @suffix may be NULL. A search also finds the row by @keywords. */
GtkListBoxRow *trc_record_row_new (GIcon *icon,
                                   const char *title,
                                   const char *detail,
                                   const char *keywords,
                                   GtkWidget *suffix);

/* Shows only the rows of @list that match all words of @text, and returns the first, or NULL. */
GtkListBoxRow *trc_record_rows_filter (GtkListBox *list, const char *text);

void trc_record_rows_clear (GtkListBox *list);
