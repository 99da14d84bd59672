#pragma once

#include "ui/tables/trc-table.h"

struct _TrcTable
{
  AdwBin parent_instance;

  GtkColumnView *view;
  GtkWidget *empty_label;
  GtkWidget *pager;
  GtkLabel *page_label;
  GtkWidget *menu;

  TrcSession *session;
  const TrcTableKind *kind;
  GtkColumnViewColumn *sort_column;
  gpointer held; /* What the handles were listed from. */
  GArray *handles;
  guint first_shown;
  gboolean is_outdated;
  gboolean is_following; /* Keeps a selection that came from elsewhere from being sent back. */
  char *summary;
  GCancellable *listing;
  GCancellable *search;
};

/* trc-table-menu.c */
void trc_table_class_add_menu (GtkWidgetClass *widget_class);
void trc_table_add_menu (TrcTable *self);
