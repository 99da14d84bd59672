#include "ui/tables/trc-index-list.h"

struct _TrcIndexList
{
  GObject parent_instance;

  GArray *handles;
  guint first;
  guint length;
};

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return TRC_INDEX_LIST (model)->length;
}

static gpointer
get_item (GListModel *model, guint position)
{
  TrcIndexList *self = TRC_INDEX_LIST (model);
  GObject *item;

  if (position >= self->length)
    return NULL;

  item = g_object_new (G_TYPE_OBJECT, NULL);
  g_object_set_data_full (item, "list", g_object_ref (self), g_object_unref);
  g_object_set_data (item, "position", GUINT_TO_POINTER (position));
  return item;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcIndexList,
                               trc_index_list,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
trc_index_list_finalize (GObject *object)
{
  g_array_unref (TRC_INDEX_LIST (object)->handles);

  G_OBJECT_CLASS (trc_index_list_parent_class)->finalize (object);
}

static void
trc_index_list_class_init (TrcIndexListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = trc_index_list_finalize;
}

static void
trc_index_list_init (TrcIndexList *self)
{
}

GListModel *
trc_index_list_new (GArray *handles, guint first, guint length)
{
  TrcIndexList *self;

  g_return_val_if_fail (first <= handles->len && length <= handles->len - first, NULL);

  self = g_object_new (TRC_TYPE_INDEX_LIST, NULL);
  self->handles = g_array_ref (handles);
  self->first = first;
  self->length = length;
  return G_LIST_MODEL (self);
}

guint32
trc_index_list_get_handle (GObject *item)
{
  TrcIndexList *self = g_object_get_data (item, "list");

  return g_array_index (self->handles, guint32,
                        self->first + GPOINTER_TO_UINT (g_object_get_data (item, "position")));
}

void
trc_index_list_set_up_cell (GtkListItemFactory *factory, GtkListItem *cell, GtkWidget *child)
{
  g_object_set_data (G_OBJECT (child), "factory", factory);
  g_object_set_data (G_OBJECT (child), "list-item", cell);
  gtk_list_item_set_child (cell, child);
}

static void
bind_again (GtkWidget *view)
{
  g_autoptr (GPtrArray) widgets = g_ptr_array_new ();

  g_ptr_array_add (widgets, view);
  for (guint i = 0; i < widgets->len; i++)
    {
      GtkListItem *cell = g_object_get_data (widgets->pdata[i], "list-item");

      if (cell != NULL && gtk_list_item_get_item (cell) != NULL)
        g_signal_emit_by_name (g_object_get_data (widgets->pdata[i], "factory"), "bind", cell);

      for (GtkWidget *child = gtk_widget_get_first_child (widgets->pdata[i]); child != NULL;
           child = gtk_widget_get_next_sibling (child))
        g_ptr_array_add (widgets, child);
    }
}

void
trc_index_list_replace (GtkColumnView *view, GArray *handles, guint length)
{
  TrcIndexList *self = TRC_INDEX_LIST (
      gtk_single_selection_get_model (GTK_SINGLE_SELECTION (gtk_column_view_get_model (view))));
  G_GNUC_UNUSED g_autoptr (GArray) old = self->handles;
  guint old_length = self->length, n_kept = MIN (old_length, length);

  self->handles = g_array_ref (handles);
  self->length = length;
  if (length != old_length)
    g_list_model_items_changed (G_LIST_MODEL (self), n_kept, old_length - n_kept, length - n_kept);
  bind_again (GTK_WIDGET (view));
}
