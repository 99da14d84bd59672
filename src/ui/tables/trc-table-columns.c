/* The columns of a table, their cells, and which of them it is sorted by. */

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-cells.h"
#include "ui/tables/trc-table-private.h"
#include "ui/trc-compat.h"
#include "ui/trc-settings.h"

#define CELL_PADDING 16
#define ARROW_WIDTH 28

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
  gtk_inscription_set_min_chars (cell, spec->width_chars == 0 ? 12 : 1);
  if (spec->is_number)
    gtk_widget_add_css_class (GTK_WIDGET (cell), "numeric");
}

static void
fill_cell (GtkInscription *cell, gconstpointer column, guint32 handle, gpointer owner)
{
  TrcTable *self = owner;
  g_autofree char *text =
      ((const TrcTableColumn *) column)->dup_text (self->session, self->held, handle);
  g_autofree char *line = trc_text_to_line (text, TRC_TABLE_MAX_CHARS);

  /* Paths differ at their ends. */
  gtk_inscription_set_text_overflow (cell, *line == '/' ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                                        : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  gtk_inscription_set_text (cell, line);
}

static int
measure (TrcTable *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->view), text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static void
fit_column (TrcTable *self, GtkColumnViewColumn *column, const TrcTableColumn *spec)
{
  int n_chars = spec->width_chars;

  if (n_chars == 0)
    return;

  if (self->kind->begins_with_time && spec == self->kind->columns)
    {
      g_autofree char *end = trc_session_format_time (
          self->session, trc_session_get_bounds (self->session).end_ns, TRC_NS_PER_US);

      /* Its point and spaces are narrower than digits. */
      n_chars = MAX (n_chars, (int) g_utf8_strlen (end, -1) - 2);
    }

  gtk_column_view_column_set_fixed_width (
      column, MAX (n_chars * measure (self, "0"), measure (self, _ (spec->title)) + ARROW_WIDTH) +
                  CELL_PADDING);
}

static void
times_changed_cb (TrcTable *self)
{
  g_autoptr (GtkColumnViewColumn) column = NULL;

  if (self->session == NULL || !self->kind->begins_with_time)
    return;

  column = g_list_model_get_item (gtk_column_view_get_columns (self->view), 0);
  fit_column (self, column, self->kind->columns);
  trc_table_refresh (self);
}

static void
add_column (TrcTable *self, const TrcTableColumn *spec)
{
  static const TrcCellKind cells = { set_up_cell, fill_cell };
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (
      _ (spec->title), trc_cells_new_factory (self->rows, &cells, spec, self));

  g_object_set_data (G_OBJECT (column), "spec", (gpointer) spec);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, spec->width_chars == 0);
  fit_column (self, column, spec);

  trc_compat_make_sortable (column);
  gtk_column_view_append_column (self->view, column);
  if (spec->is_number)
    trc_compat_align_last_title_to_end (self->view);
}

void
trc_table_add_columns (TrcTable *self)
{
  g_autoptr (GtkColumnViewColumn) first = NULL;

  for (guint i = 0; i < self->kind->n_columns; i++)
    add_column (self, &self->kind->columns[i]);

  first =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), self->kind->ranked_column);
  self->sort_column = first;
  gtk_column_view_sort_by_column (
      self->view, first, self->kind->ranked_column > 0 ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->view), "changed",
                            G_CALLBACK (sort_changed_cb), self);
  trc_settings_watch_times (G_CALLBACK (times_changed_cb), self);
}

TrcOrder
trc_table_get_order (TrcTable *self, gboolean *descending)
{
  return get_order (trc_compat_get_sort_column (self->view, descending));
}
