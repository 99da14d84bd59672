/* A stretch of an array of 32-bit handles as a GListModel. It never changes, and makes an object
 * only for an item that is asked for. */

#pragma once

#include <gio/gio.h>

#define TRC_TYPE_INDEX_LIST (trc_index_list_get_type ())

G_DECLARE_FINAL_TYPE (TrcIndexList, trc_index_list, TRC, INDEX_LIST, GObject)

GListModel *trc_index_list_new (GArray *handles, guint first, guint length);
guint32 trc_index_list_get_handle (GObject *item);
