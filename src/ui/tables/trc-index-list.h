/* A stretch of an array of 32-bit handles as a GListModel. It never changes, and makes an object
 * only for an item that is asked for. */

#pragma once

#include <gtk/gtk.h>

#define TRC_TYPE_INDEX_LIST (trc_index_list_get_type ())

G_DECLARE_FINAL_TYPE (TrcIndexList, trc_index_list, TRC, INDEX_LIST, GObject)

GListModel *trc_index_list_new (GArray *handles, guint first, guint length);
guint32 trc_index_list_get_handle (GObject *item);

/* Sets the child of a cell, in a way that lets trc_index_list_replace() find it. */
void trc_index_list_set_up_cell (GtkListItemFactory *factory, GtkListItem *cell, GtkWidget *child);

/* Gives other handles to the list in the GtkSingleSelection of @view. The rows stay, and with them
 * the scroll position and the focus; their cells are bound again. */
void trc_index_list_replace (GtkColumnView *view, GArray *handles, guint length);
