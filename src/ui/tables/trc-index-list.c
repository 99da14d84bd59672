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
  g_object_set_data (
      item, "handle",
      GUINT_TO_POINTER (g_array_index (self->handles, guint32, self->first + position)));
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
  return GPOINTER_TO_UINT (g_object_get_data (item, "handle"));
}
