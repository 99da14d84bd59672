#include "ui/tables/trc-cells.h"

typedef struct
{
  TrcIndexList *list;
  const TrcCellKind *kind;
  gconstpointer column;
  gpointer owner;
} Factory;

static void
bind_cb (const Factory *self, GtkListItem *item)
{
  GtkInscription *cell = GTK_INSCRIPTION (gtk_list_item_get_child (item));
  guint32 handle;

  if (trc_index_list_lookup (self->list, gtk_list_item_get_position (item), &handle))
    self->kind->fill (cell, self->column, handle, self->owner);
  else
    gtk_inscription_set_text (cell, NULL);
}

static void
setup_cb (Factory *self, GtkListItem *item, GtkListItemFactory *factory)
{
  GtkWidget *cell = gtk_inscription_new (NULL);

  gtk_widget_set_direction (cell, GTK_TEXT_DIR_LTR);
  self->kind->set_up (GTK_INSCRIPTION (cell), self->column);
  trc_index_list_set_child (factory, item, cell);
}

GtkListItemFactory *
trc_cells_new_factory (TrcIndexList *list,
                       const TrcCellKind *kind,
                       gconstpointer column,
                       gpointer owner)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  Factory *data = g_memdup2 (&(Factory){ list, kind, column, owner }, sizeof (Factory));

  g_object_set_data_full (G_OBJECT (factory), "cells", data, g_free);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cb), data);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cb), data);
  return factory;
}
