/* The rows of a GtkColumnView or GtkListView, as a stretch of an array of 32-bit handles.
 *
 * A view has widgets for some 200 rows, and making or destroying all those at once would stall the
 * window. So the rows stay when the handles change, and come and go a few at a time. The "filled"
 * signal says that the view has just the rows that were asked for. */

#pragma once

#include <gtk/gtk.h>

#define TRC_TYPE_INDEX_LIST (trc_index_list_get_type ())

G_DECLARE_FINAL_TYPE (TrcIndexList, trc_index_list, TRC, INDEX_LIST, GObject)

/* Gives @view an empty list, in a GtkSingleSelection that starts with nothing selected. The view
 * owns the list. */
TrcIndexList *trc_index_list_attach (gpointer view);

/* Shows other handles, from the top and with nothing selected. If @handles is NULL, they are the
 * numbers from @first. */
void trc_index_list_show (TrcIndexList *self, GArray *handles, guint first, guint length);

/* The same for a later state of the same list: the scroll position and the selection stay. */
void trc_index_list_update (TrcIndexList *self, GArray *handles, guint length);

gboolean trc_index_list_is_filled (TrcIndexList *self);

/* These fail for a row that is on its way out, and for GTK_INVALID_LIST_POSITION. */
gboolean trc_index_list_lookup (TrcIndexList *self, guint position, guint32 *handle);
gboolean trc_index_list_lookup_selected (TrcIndexList *self, guint32 *handle);

/* Selects a row, or none, without a "chosen" signal: that is for what the user selects. */
void trc_index_list_select (TrcIndexList *self, guint position);

/* Gives the focus to a row that has been scrolled to, so that the keys go on from there. */
void trc_index_list_focus (TrcIndexList *self, guint position);

/* Sets the child of a row or cell, in a way that has it bound again when the handles change. */
void trc_index_list_set_child (GtkListItemFactory *factory, GtkListItem *item, GtkWidget *child);

/* The row of such a child. */
guint trc_index_list_locate_child (GtkWidget *child);

/* For when its user is disposed: it has no more handles, and emits no more signals. */
void trc_index_list_detach (TrcIndexList *self);
