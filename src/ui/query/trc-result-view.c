#include "ui/query/trc-result-view.h"

#include "base/trc-text.h"
#include "ui/tables/trc-cells.h"
#include "ui/tables/trc-table.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

/* Columns are fitted to this many rows. */
#define N_MEASURED_ROWS 200
#define MAX_COLUMN_CHARS 36

typedef struct
{
  guint index;
  gboolean is_number;
  guint n_chars;
} Column;

struct _TrcResultView
{
  AdwBin parent_instance;

  TrcSession *session;
  TrcQueryResult *result;
  Column *columns;
  TrcIndexList *rows;
};

G_DEFINE_FINAL_TYPE (TrcResultView, trc_result_view, ADW_TYPE_BIN)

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
reveal (TrcResultView *self, guint row)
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
row_chosen_cb (TrcResultView *self)
{
  guint32 row;

  if (trc_index_list_lookup_selected (self->rows, &row))
    reveal (self, row);
}

static void
row_activated_cb (TrcResultView *self, guint row)
{
  if (reveal (self, row))
    trc_session_show_event (self->session);
}

static char *
dup_cell (const TrcQueryResult *result, guint row, guint column)
{
  const TrcValue *value = &trc_query_result_get_row (result, row)[column];
  g_autofree char *text = value->type != TRC_VALUE_TEXT ? trc_value_to_string (value) : NULL;

  return trc_text_to_line (text != NULL ? text : value->text, TRC_TABLE_MAX_CHARS);
}

static void
set_up_cell (GtkInscription *cell, gconstpointer data)
{
  const Column *column = data;

  g_object_set (cell, "xalign", column->is_number ? 1.0 : 0.0, "text-overflow",
                GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, "min-chars", column->n_chars, "nat-chars",
                column->n_chars, NULL);
  if (column->is_number)
    gtk_widget_add_css_class (GTK_WIDGET (cell), "numeric");
}

static void
fill_cell (GtkInscription *cell, gconstpointer column, guint32 row, gpointer owner)
{
  g_autofree char *text =
      dup_cell (TRC_RESULT_VIEW (owner)->result, row, ((const Column *) column)->index);

  gtk_inscription_set_text (cell, text);
}

static Column
measure_column (const TrcQueryResult *result, guint index)
{
  Column self = { index, TRUE, 1 };

  for (guint row = 0; row < MIN (result->n_rows, N_MEASURED_ROWS); row++)
    {
      g_autofree char *text = dup_cell (result, row, index);

      self.is_number &= trc_query_result_get_row (result, row)[index].type != TRC_VALUE_TEXT;
      self.n_chars = MAX (self.n_chars, (guint) g_utf8_strlen (text, -1));
    }

  /* Later rows may well have a digit more. */
  self.n_chars = MIN (self.n_chars + 1, MAX_COLUMN_CHARS);
  return self;
}

static void
add_column (TrcResultView *self, GtkColumnView *view, guint index)
{
  static const TrcCellKind cells = { set_up_cell, fill_cell };
  g_autofree char *title = trc_text_to_line (self->result->columns[index], MAX_COLUMN_CHARS);
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (
      title, trc_cells_new_factory (self->rows, &cells, &self->columns[index], self));

  self->columns[index] = measure_column (self->result, index);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, !self->columns[index].is_number);
  gtk_column_view_append_column (view, column);
  if (self->columns[index].is_number)
    trc_compat_align_last_title_to_end (view);
}

static void
trc_result_view_dispose (GObject *object)
{
  TrcResultView *self = TRC_RESULT_VIEW (object);

  g_clear_pointer (&self->rows, trc_index_list_detach);
  g_clear_pointer (&self->columns, g_free);
  g_clear_object (&self->session);
  trc_work_clear (&self->result, trc_query_result_unref);

  G_OBJECT_CLASS (trc_result_view_parent_class)->dispose (object);
}

static void
trc_result_view_class_init (TrcResultViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_result_view_dispose;
}

static void
trc_result_view_init (TrcResultView *self)
{
}

GtkWidget *
trc_result_view_new (TrcSession *session, TrcQueryResult *result)
{
  GtkColumnView *view = g_object_new (GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  TrcResultView *self =
      g_object_new (TRC_TYPE_RESULT_VIEW, "child",
                    g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL), NULL);

  self->session = g_object_ref (session);
  self->result = trc_query_result_ref (result);
  self->columns = g_new (Column, result->n_columns);
  self->rows = trc_index_list_attach (view);

  gtk_widget_add_css_class (GTK_WIDGET (view), "data-table");
  for (guint i = 0; i < result->n_columns; i++)
    add_column (self, view, i);
  trc_index_list_show (self->rows, NULL, 0, result->n_rows);

  g_signal_connect_swapped (self->rows, "chosen", G_CALLBACK (row_chosen_cb), self);
  g_signal_connect_swapped (view, "activate", G_CALLBACK (row_activated_cb), self);
  return GTK_WIDGET (self);
}
