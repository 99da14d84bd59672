#include "ui/query/trc-result-view.h"

#include "base/trc-text.h"
#include "ui/tables/trc-index-list.h"
#include "ui/tables/trc-table.h"

/* Columns are fitted to this many rows. */
#define N_MEASURED_ROWS 200
#define MAX_COLUMN_CHARS 36

/* What the callbacks share. The view owns it. */
typedef struct
{
  TrcSession *session;
  TrcQueryResult *result;
} Rows;

typedef struct
{
  TrcQueryResult *result;
  guint index;
  gboolean is_number;
  guint n_chars;
} Column;

static void
free_rows (gpointer data)
{
  Rows *self = data;

  g_object_unref (self->session);
  trc_query_result_unref (self->result);
  g_free (self);
}

static void
free_column (gpointer data)
{
  trc_query_result_unref (((Column *) data)->result);
  g_free (data);
}

/* A range that has no length keeps the zoom. */
static void
show_time (TrcSession *session, gint64 time_ns, gint64 duration_ns)
{
  gint64 margin_ns =
      duration_ns > 0 ? duration_ns / 10 : (gint64) (trc_session_get_view (session).length_ns / 2);

  trc_session_show_range (
      session,
      (TrcRange){ trc_time_add (time_ns, -margin_ns),
                  trc_time_add (trc_time_add (time_ns, MAX (duration_ns, 0)), margin_ns) });
}

/* Returns whether it selected something. */
static gboolean
reveal (const Rows *self, guint row)
{
  const TrcModel *model = trc_session_get_model (self->session);
  gint64 id, time_ns, duration_ns = 0;

  if (trc_query_result_read_integer (self->result, row, "id", &id) &&
      trc_query_id_is_valid (model, id))
    {
      if (id >= TRC_MARK_DERIVED)
        trc_session_reveal_mark (self->session, (TrcMarkId) id);
      else
        trc_session_reveal_event (self->session, (TrcEventId) id);
      return TRUE;
    }

  trc_query_result_read_integer (self->result, row, "dur", &duration_ns);
  if (trc_query_result_read_integer (self->result, row, "ts", &time_ns) &&
      trc_model_has_time (model) && trc_time_is_valid (time_ns))
    show_time (self->session, time_ns, duration_ns);
  return FALSE;
}

static void
row_selected_cb (GObject *view, GParamSpec *pspec, GtkSingleSelection *selection)
{
  guint row = gtk_single_selection_get_selected (selection);

  if (row != GTK_INVALID_LIST_POSITION)
    reveal (g_object_get_data (view, "rows"), row);
}

static void
row_activated_cb (const Rows *self, guint row)
{
  if (reveal (self, row))
    trc_session_show_event (self->session);
}

static char *
dup_cell (const Column *self, guint row)
{
  const TrcValue *value = &trc_query_result_get_row (self->result, row)[self->index];
  g_autofree char *text = value->type != TRC_VALUE_TEXT ? trc_value_to_string (value) : NULL;

  return trc_text_to_line (text != NULL ? text : value->text, TRC_TABLE_MAX_CHARS);
}

static void
setup_cell_cb (const Column *self, GtkListItem *cell)
{
  GtkWidget *text = g_object_new (GTK_TYPE_INSCRIPTION, "xalign", self->is_number ? 1.0 : 0.0,
                                  "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END,
                                  "min-chars", self->n_chars, "nat-chars", self->n_chars, NULL);

  if (self->is_number)
    gtk_widget_add_css_class (text, "numeric");
  gtk_list_item_set_child (cell, text);
}

static void
bind_cell_cb (const Column *self, GtkListItem *cell)
{
  g_autofree char *text =
      dup_cell (self, trc_index_list_get_handle (gtk_list_item_get_item (cell)));

  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_list_item_get_child (cell)), text);
}

static Column *
measure_column (TrcQueryResult *result, guint index)
{
  Column self = { trc_query_result_ref (result), index, TRUE, 1 };

  for (guint row = 0; row < MIN (result->n_rows, N_MEASURED_ROWS); row++)
    {
      g_autofree char *text = dup_cell (&self, row);

      self.is_number &= trc_query_result_get_row (result, row)[index].type != TRC_VALUE_TEXT;
      self.n_chars = MAX (self.n_chars, (guint) g_utf8_strlen (text, -1));
    }

  /* Later rows may well have a digit more. */
  self.n_chars = MIN (self.n_chars + 1, MAX_COLUMN_CHARS);
  return g_memdup2 (&self, sizeof self);
}

static void
add_column (GtkColumnView *view, TrcQueryResult *result, guint index)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autofree char *title = trc_text_to_line (result->columns[index], MAX_COLUMN_CHARS);
  g_autoptr (GtkColumnViewColumn) column = NULL;
  Column *self = measure_column (result, index);

  g_object_set_data_full (G_OBJECT (factory), "column", self, free_column);
  g_signal_connect_swapped (factory, "setup", G_CALLBACK (setup_cell_cb), self);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell_cb), self);

  column = gtk_column_view_column_new (title, factory);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, !self->is_number);
  gtk_column_view_append_column (view, column);
}

static GtkSelectionModel *
new_selection (guint n_rows)
{
  g_autoptr (GArray) rows = g_array_sized_new (FALSE, FALSE, sizeof (guint32), n_rows);
  g_autoptr (GListModel) list = NULL;
  GtkSingleSelection *selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE, NULL);

  for (guint32 row = 0; row < n_rows; row++)
    g_array_append_val (rows, row);

  list = trc_index_list_new (rows, 0, n_rows);
  gtk_single_selection_set_model (selection, list);
  return GTK_SELECTION_MODEL (selection);
}

GtkWidget *
trc_result_view_new (TrcSession *session, TrcQueryResult *result)
{
  Rows *self =
      g_memdup2 (&(Rows){ g_object_ref (session), trc_query_result_ref (result) }, sizeof (Rows));
  g_autoptr (GtkSelectionModel) selection = new_selection (result->n_rows);
  GtkColumnView *view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (view), "data-table");
  for (guint i = 0; i < result->n_columns; i++)
    add_column (view, result, i);
  gtk_column_view_set_model (view, selection);

  g_object_set_data_full (G_OBJECT (view), "rows", self, free_rows);
  g_signal_connect_object (selection, "notify::selected", G_CALLBACK (row_selected_cb), view,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (view, "activate", G_CALLBACK (row_activated_cb), self);
  return GTK_WIDGET (view);
}
