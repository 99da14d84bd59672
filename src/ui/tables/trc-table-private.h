#pragma once

#include "ui/tables/trc-index-list.h"
#include "ui/tables/trc-table.h"

#define TRC_TABLE_LEAST_CHARS 12 /* Of a column that takes the room that is left. */

/* What is to be selected once the view has its rows. */
typedef struct
{
  guint position; /* In the page, or GTK_INVALID_LIST_POSITION. */
  gboolean scrolls;
} TrcAwaitedRow;

struct _TrcTable
{
  TrcPage parent_instance;

  GtkColumnView *view;
  GtkWidget *empty_label;
  GtkWidget *pager;
  GtkLabel *page_label;
  GtkWidget *menu;

  TrcSession *session;
  const TrcTableKind *kind;
  TrcTableColumn *columns;
  guint n_columns;
  gpointer subject; /* Or NULL. */
  GDestroyNotify free_subject;
  GtkColumnViewColumn *sort_column;
  gpointer held; /* What the handles were listed from. */
  GArray *handles;
  TrcIndexList *rows;
  guint first_shown;
  TrcAwaitedRow awaited;
  gboolean is_revealing; /* Keeps a selection that was made here from coming back. */
  GCancellable *listing;
  GCancellable *search;
};

/* trc-table.c */
void trc_table_list (TrcTable *self);

/* trc-table-columns.c */
void trc_table_add_columns (TrcTable *self);
guint trc_table_get_sort_column (TrcTable *self, gboolean *descending);
char *
trc_table_dup_cell (TrcTable *self, const TrcTableColumn *spec, guint32 handle, gsize max_chars);

/* trc-table-widths.c */
void trc_table_fit_column (TrcTable *self, GtkColumnViewColumn *column, const TrcTableColumn *spec);
void trc_table_fit_contents (TrcTable *self);

/* trc-table-rows.c */
void trc_table_class_add_paging (GtkWidgetClass *widget_class);
void trc_table_set_up_rows (TrcTable *self);
void trc_table_show_rows (TrcTable *self, gboolean keeps_place);
void trc_table_follow_selection (TrcTable *self);

/* trc-table-menu.c */
void trc_table_class_add_menu (GtkWidgetClass *widget_class);
void trc_table_add_menu (TrcTable *self);
