/* The columns of a table, their cells, and which of them it is sorted by. */

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-cells.h"
#include "ui/tables/trc-table-private.h"
#include "ui/trc-compat.h"
#include "ui/trc-settings.h"

static TrcOrder
get_order (GtkColumnViewColumn *column)
{
  return column != NULL
             ? ((const TrcTableColumn *) g_object_get_data (G_OBJECT (column), "spec"))->order
             : TRC_ORDER_TIME;
}

/* Whoever sorts by duration is after the longest. */
static void
sort_changed_cb (TrcTable *self)
{
  gboolean descending;
  GtkColumnViewColumn *column = trc_compat_get_sort_column (self->view, &descending);
  gboolean is_first_click = column != self->sort_column;

  self->sort_column = column;
  if (is_first_click && !descending && get_order (column) == TRC_ORDER_DURATION)
    gtk_column_view_sort_by_column (self->view, column, GTK_SORT_DESCENDING);
  else
    trc_table_list (self);
}

static void
set_up_cell (GtkInscription *cell, gconstpointer column)
{
  const TrcTableColumn *spec = column;

  gtk_inscription_set_xalign (cell, spec->is_number ? 1 : 0);
  gtk_inscription_set_min_chars (cell, spec->width_chars == 0 ? TRC_TABLE_LEAST_CHARS : 1);
  if (spec->is_number)
    gtk_widget_add_css_class (GTK_WIDGET (cell), "numeric");
}

char *
trc_table_dup_cell (TrcTable *self, const TrcTableColumn *spec, guint32 handle, gsize max_chars)
{
  g_autofree char *text =
      self->subject != NULL
          ? self->kind->dup_cell (self->session, self->held, (guint) (spec - self->columns), handle)
          : spec->dup_text (self->session, self->held, handle);

  return trc_text_to_line (text, max_chars);
}

/* Paths differ at their ends, and so do many names, such as those of a pool's threads. */
static void
fill_cell (GtkInscription *cell, gconstpointer column, guint32 handle, gpointer owner)
{
  const TrcTableColumn *spec = column;
  g_autofree char *line = trc_table_dup_cell (owner, spec, handle, TRC_TABLE_MAX_CHARS);

  gtk_inscription_set_text_overflow (cell, *line == '/' ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                           : spec->is_prose || spec->width_chars == 0
                                               ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END
                                               : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE);
  gtk_inscription_set_text (cell, line);
}

static void
times_changed_cb (TrcTable *self)
{
  g_autoptr (GtkColumnViewColumn) column = NULL;

  if (self->session == NULL || !self->kind->begins_with_time)
    return;

  column = g_list_model_get_item (gtk_column_view_get_columns (self->view), 0);
  if (column != NULL)
    trc_table_fit_column (self, column, self->columns);
  trc_table_refresh (self);
}

static void
add_column (TrcTable *self, const TrcTableColumn *spec)
{
  static const TrcCellKind cells = { set_up_cell, fill_cell };
  g_autoptr (GtkColumnViewColumn) column =
      gtk_column_view_column_new (self->subject != NULL ? spec->title : _ (spec->title),
                                  trc_cells_new_factory (self->rows, &cells, spec, self));

  g_object_set_data (G_OBJECT (column), "spec", (gpointer) spec);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, spec->expands || spec->width_chars == 0);
  trc_table_fit_column (self, column, spec);

  trc_compat_make_sortable (column);
  gtk_column_view_append_column (self->view, column);
  if (spec->is_number)
    trc_compat_align_last_title_to_end (self->view);
}

void
trc_table_add_columns (TrcTable *self)
{
  g_autoptr (GtkColumnViewColumn) first = NULL;

  for (guint i = 0; i < self->n_columns; i++)
    add_column (self, &self->columns[i]);

  first =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), self->kind->ranked_column);
  self->sort_column = first;
  gtk_column_view_sort_by_column (
      self->view, first, self->kind->ranked_column > 0 ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->view), "changed",
                            G_CALLBACK (sort_changed_cb), self);
  trc_settings_watch_times (G_CALLBACK (times_changed_cb), self);
}

guint
trc_table_get_sort_column (TrcTable *self, gboolean *descending)
{
  GtkColumnViewColumn *column = trc_compat_get_sort_column (self->view, descending);
  const TrcTableColumn *spec =
      column != NULL ? g_object_get_data (G_OBJECT (column), "spec") : self->columns;

  return (guint) (spec - self->columns);
}
