/* Shares the height between the timeline and the pages. Its one child is a vertical GtkPaned.
 *
 * The pages are as high as the setting "pages-height" says, which a drag on the divider changes.
 * While that is 0 they take a third of the window, or less if the rows would not get half of it. */

#pragma once

#include <gtk/gtk.h>

#define TRC_TYPE_PAGES_SPLIT (trc_pages_split_get_type ())

G_DECLARE_FINAL_TYPE (TrcPagesSplit, trc_pages_split, TRC, PAGES_SPLIT, GtkWidget)

/* @rows is the part of the upper pane that shows rows. It is the last in a vertical box. */
void trc_pages_split_set_up (TrcPagesSplit *self, GtkWidget *rows);
