#include "libtracery/tracery-private.h"

/**
 * TraceryList:
 *
 * A list that makes an object only for the item that is asked for. It is a #GListModel, and has two
 * methods of its own for languages that load no GIO.
 */
struct _TraceryList
{
  GObject parent_instance;
  GObject *owner;
  GType item_type;
  TrcWrapFunc wrap;
  GArray *handles;
  guint length;
};

static GType
get_item_type (GListModel *model)
{
  return TRACERY_LIST (model)->item_type;
}

static guint
get_n_items (GListModel *model)
{
  return tracery_list_get_length (TRACERY_LIST (model));
}

static gpointer
get_item (GListModel *model, guint position)
{
  return tracery_list_dup_item (TRACERY_LIST (model), position);
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
tracery_list_clear (TraceryList *self)
{
  g_clear_pointer (&self->handles, g_array_unref);
  g_clear_object (&self->owner);
}

G_DEFINE_FINAL_TYPE_WITH_CODE (TraceryList,
                               tracery_list,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))
TRC_DEFINE_WRAPPER (TraceryList, tracery_list)

TraceryList *
trc_wrap_list (gpointer owner, GType item_type, TrcWrapFunc wrap, GArray *handles, guint length)
{
  TraceryList *self = g_object_new (TRACERY_TYPE_LIST, NULL);

  self->owner = g_object_ref (owner);
  self->item_type = item_type;
  self->wrap = wrap;
  self->handles = handles;
  self->length = length;
  return self;
}

/**
 * tracery_list_get_length:
 * @self: a list
 *
 * Returns: how many items it has
 */
guint
tracery_list_get_length (TraceryList *self)
{
  g_return_val_if_fail (TRACERY_IS_LIST (self), 0);

  return self->length;
}

/**
 * tracery_list_dup_item:
 * @self: a list
 * @index: counted from 0
 *
 * Returns: (transfer full) (nullable): the item, or %NULL past the last
 */
GObject *
tracery_list_dup_item (TraceryList *self, guint index)
{
  g_return_val_if_fail (TRACERY_IS_LIST (self), NULL);

  if (index >= self->length)
    return NULL;

  return self->wrap (self->owner,
                     self->handles != NULL ? g_array_index (self->handles, guint32, index) : index);
}
