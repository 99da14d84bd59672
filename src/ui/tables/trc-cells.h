/* The cells of a table's column, which are a line of text each. */

#pragma once

#include "ui/tables/trc-index-list.h"

typedef struct
{
  void (*set_up) (GtkInscription *cell, gconstpointer column);

  /* It is not called for a row without a handle. */
  void (*fill) (GtkInscription *cell, gconstpointer column, guint32 handle, gpointer owner);
} TrcCellKind;

GtkListItemFactory *trc_cells_new_factory (TrcIndexList *list,
                                           const TrcCellKind *kind,
                                           gconstpointer column,
                                           gpointer owner);
