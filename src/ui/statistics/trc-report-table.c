#include "ui/statistics/trc-report-table.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-cells.h"
#include "ui/tables/trc-exportable.h"
#include "ui/tables/trc-table.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

#define NAME_CHARS 18
#define FIGURE_CHARS 8

struct _TrcReportTable
{
  AdwBin parent_instance;

  GtkColumnView *view;
  GtkLabel *empty_label;

  const TrcReportColumn *columns; /* Those that the view has. */
  const TrcReportColumn *sorted_by;
  TrcReport *wanted;
  TrcReport *report;
  GArray *order;
  TrcIndexList *rows;
  guint awaited; /* The row to select once the view has it, or GTK_INVALID_LIST_POSITION. */
  char *chosen_name;
  GCancellable *sorting;
  gboolean is_refreshing;
  gboolean starts_unchosen;
  gboolean takes_focus;
  gboolean shows_choice; /* It scrolls to the chosen line of each new report. */
};

enum
{
  LINE_CHOSEN,
  LINE_ACTIVATED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void exportable_init (TrcExportableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcReportTable,
                               trc_report_table,
                               ADW_TYPE_BIN,
                               G_IMPLEMENT_INTERFACE (TRC_TYPE_EXPORTABLE, exportable_init))

typedef struct
{
  TrcReport *report;
  GArray *order;
  const TrcReportColumn *column;
  gboolean descending;
  char *sought_name;
  guint position;
} Job;

static const char *
get_name (const TrcReport *report, gconstpointer line)
{
  return report->columns[0].get (line, report->columns[0].detail).text;
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->report, trc_report_unref);
  g_clear_pointer (&job->order, g_array_unref);
  g_free (job->sought_name);
  g_free (job);
}

static void
row_chosen_cb (TrcReportTable *self)
{
  gconstpointer line;

  self->awaited = GTK_INVALID_LIST_POSITION;
  line = trc_report_table_get_line (self);
  g_free (self->chosen_name);
  self->chosen_name = line != NULL ? g_strdup (get_name (self->report, line)) : NULL;
  g_signal_emit (self, signals[LINE_CHOSEN], 0);
}

static void
row_activated_cb (TrcReportTable *self)
{
  g_signal_emit (self, signals[LINE_ACTIVATED], 0);
}

static void
run_sorting (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->order = trc_report_sort (job->report, job->column, job->descending, cancellable);

  for (guint i = job->order->len; job->sought_name != NULL && i-- > 0;)
    if (g_str_equal (job->sought_name,
                     get_name (job->report,
                               job->report->lines->pdata[g_array_index (job->order, guint32, i)])))
      job->position = i;
}

/* The job takes what was shown away with it, to be freed on a worker. */
static void
finish_sorting (gpointer owner, gpointer data)
{
  TrcReportTable *self = owner;
  Job *job = data;
  Job old = { self->report, self->order };
  guint length = MIN (job->order->len, TRC_TABLE_PAGE_LENGTH);

  self->report = job->report;
  self->order = job->order;
  self->awaited = job->position;
  job->report = old.report;
  job->order = old.order;

  if (self->is_refreshing)
    trc_index_list_update (self->rows, self->order, length);
  else
    trc_index_list_show (self->rows, self->order, 0, length);

  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), length == 0);
  g_signal_emit (self, signals[LINE_CHOSEN], 0);
}

static void
sort (TrcReportTable *self)
{
  static const TrcWork work = { "Sort report", run_sorting, finish_sorting, free_job };
  GtkColumnViewColumn *column;
  Job *job;

  if (self->wanted == NULL || self->wanted->columns != self->columns)
    return;

  job = g_new0 (Job, 1);
  column = trc_compat_get_sort_column (self->view, &job->descending);
  job->report = trc_report_ref (self->wanted);
  job->column = column != NULL ? g_object_get_data (G_OBJECT (column), "spec") : NULL;
  job->sought_name = self->starts_unchosen ? NULL : g_strdup (self->chosen_name);
  job->position = self->starts_unchosen ? GTK_INVALID_LIST_POSITION : 0;
  trc_work_start (&work, &self->sorting, self, job);
}

static gboolean
is_figure (const TrcReportColumn *spec)
{
  return spec->type != TRC_CELL_TEXT && !spec->is_name;
}

/* Whoever sorts by a figure is after the largest, which GTK would show only on a second click. */
static void
sort_changed_cb (TrcReportTable *self)
{
  gboolean descending;
  GtkColumnViewColumn *column = trc_compat_get_sort_column (self->view, &descending);
  const TrcReportColumn *spec =
      column != NULL ? g_object_get_data (G_OBJECT (column), "spec") : NULL;
  gboolean is_new = spec != self->sorted_by;

  self->shows_choice &= self->report == NULL;
  self->sorted_by = spec;
  self->is_refreshing = FALSE;
  if (is_new && spec != NULL && is_figure (spec) && !descending)
    gtk_column_view_sort_by_column (self->view, column, GTK_SORT_DESCENDING);
  else
    sort (self);
}

/* On demand, since setting a tooltip asks the display where the pointer is. */
static gboolean
query_name_tooltip_cb (GtkInscription *cell,
                       int x,
                       int y,
                       gboolean by_keyboard,
                       GtkTooltip *tooltip)
{
  const char *name = gtk_inscription_get_text (cell);

  gtk_tooltip_set_text (tooltip, name);
  return name != NULL && g_utf8_strlen (name, -1) > NAME_CHARS;
}

static void
set_up_cell (GtkInscription *cell, gconstpointer column)
{
  const TrcReportColumn *spec = column;

  gtk_inscription_set_xalign (cell, is_figure (spec) ? 1 : 0);
  gtk_inscription_set_text_overflow (cell, GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE);
  gtk_inscription_set_min_chars (cell, spec->is_name ? NAME_CHARS : FIGURE_CHARS);
  if (is_figure (spec))
    gtk_widget_add_css_class (GTK_WIDGET (cell), "numeric");

  gtk_widget_set_has_tooltip (GTK_WIDGET (cell), spec->is_name);
  if (spec->is_name)
    g_signal_connect (cell, "query-tooltip", G_CALLBACK (query_name_tooltip_cb), NULL);
}

static void
fill_cell (GtkInscription *cell, gconstpointer column, guint32 index, gpointer owner)
{
  const TrcReportColumn *spec = column;
  g_autofree char *text =
      spec->describe (TRC_REPORT_TABLE (owner)->report->lines->pdata[index], spec->detail);
  g_autofree char *line = trc_text_to_line (text, TRC_TABLE_MAX_CHARS);

  gtk_inscription_set_text (cell, line);
}

static void
add_column (TrcReportTable *self, const TrcReportColumn *spec, gboolean is_sorted_by)
{
  static const TrcCellKind cells = { set_up_cell, fill_cell };
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (
      _ (spec->title), trc_cells_new_factory (self->rows, &cells, spec, self));

  g_object_set_data (G_OBJECT (column), "spec", (gpointer) spec);
  g_object_set (column, "resizable", TRUE, "expand", spec->is_name, NULL);
  trc_compat_make_sortable (column);
  gtk_column_view_append_column (self->view, column);

  if (is_figure (spec))
    trc_compat_align_last_title_to_end (self->view);
  if (is_sorted_by)
    gtk_column_view_sort_by_column (self->view, column, GTK_SORT_DESCENDING);
}

static void
forget_report (TrcReportTable *self)
{
  trc_work_cancel (&self->sorting);
  trc_work_clear (&self->report, trc_report_unref);
  trc_work_clear (&self->order, g_array_unref);
}

static void
replace_columns (TrcReportTable *self, const TrcReport *report)
{
  GListModel *columns = gtk_column_view_get_columns (self->view);

  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);

  while (g_list_model_get_n_items (columns) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, 0);

      gtk_column_view_remove_column (self->view, column);
    }

  self->columns = report->columns;
  for (guint i = 0; i < report->n_columns; i++)
    if (report->columns[i].title != NULL)
      add_column (self, &report->columns[i], &report->columns[i] == report->ranked_by);
}

/* Other columns wait until the old rows are gone, or each would get a cell for all of those. */
static void
filled_cb (TrcReportTable *self)
{
  if (self->wanted != NULL && self->wanted->columns != self->columns)
    {
      replace_columns (self, self->wanted);
      sort (self);
    }
  else if (self->awaited != GTK_INVALID_LIST_POSITION)
    {
      trc_index_list_select (self->rows, self->awaited);
      if (self->shows_choice && !self->is_refreshing && trc_report_table_get_line (self) != NULL)
        trc_compat_scroll_to_row (self->view, self->awaited);
      if (self->takes_focus)
        trc_index_list_focus (self->rows, self->awaited);
      self->takes_focus = FALSE;
    }

  self->awaited = GTK_INVALID_LIST_POSITION;
}

static void
write_export (gpointer data, TrcCsv *csv, GCancellable *cancellable)
{
  const Job *job = data;

  trc_report_write_csv (job->report, job->order, csv, cancellable);
}

static gboolean
prepare_export (TrcExportable *exportable, TrcExport *export)
{
  TrcReportTable *self = TRC_REPORT_TABLE (exportable);

  if (self->report == NULL)
    return FALSE;

  *export = (TrcExport){
    write_export,
    g_memdup2 (&(Job){ trc_report_ref (self->report), g_array_ref (self->order) }, sizeof (Job)),
    free_job,
  };
  return TRUE;
}

static void
exportable_init (TrcExportableInterface *iface)
{
  iface->prepare = prepare_export;
}

static void
trc_report_table_dispose (GObject *object)
{
  TrcReportTable *self = TRC_REPORT_TABLE (object);

  /* Later versions of GTK clear the sorter as the view goes. */
  if (self->rows != NULL)
    g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);

  trc_work_clear (&self->wanted, trc_report_unref);
  g_clear_pointer (&self->chosen_name, g_free);
  g_clear_pointer (&self->rows, trc_index_list_detach);
  forget_report (self);

  G_OBJECT_CLASS (trc_report_table_parent_class)->dispose (object);
}

static void
trc_report_table_class_init (TrcReportTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_report_table_dispose;

  signals[LINE_CHOSEN] = g_signal_new ("line-chosen", TRC_TYPE_REPORT_TABLE, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[LINE_ACTIVATED] = g_signal_new ("line-activated", TRC_TYPE_REPORT_TABLE,
                                          G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/app/tracery/Tracery/statistics/trc-report-table.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcReportTable, view);
  gtk_widget_class_bind_template_child (widget_class, TrcReportTable, empty_label);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
trc_report_table_init (TrcReportTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->rows = trc_index_list_attach (self->view);
  g_signal_connect_swapped (self->rows, "chosen", G_CALLBACK (row_chosen_cb), self);
  g_signal_connect_swapped (self->rows, "filled", G_CALLBACK (filled_cb), self);
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed",
                           G_CALLBACK (sort_changed_cb), self, G_CONNECT_SWAPPED);
}

void
trc_report_table_show (TrcReportTable *self, TrcReport *report, const char *empty_text)
{
  self->is_refreshing = FALSE;
  trc_work_clear (&self->wanted, trc_report_unref);
  gtk_label_set_text (self->empty_label, empty_text);
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), report == NULL);

  if (report == NULL || report->columns != self->columns)
    {
      trc_index_list_show (self->rows, NULL, 0, 0);
      forget_report (self);
      g_signal_emit (self, signals[LINE_CHOSEN], 0);
    }

  self->wanted = report != NULL ? trc_report_ref (report) : NULL;
  sort (self);
}

void
trc_report_table_choose (TrcReportTable *self, const char *name, gboolean takes_focus)
{
  self->takes_focus = takes_focus;
  g_free (self->chosen_name);
  self->chosen_name = g_strdup (name);
  self->shows_choice = TRUE;
  self->is_refreshing = FALSE;
  sort (self);
}

void
trc_report_table_start_unchosen (TrcReportTable *self)
{
  self->starts_unchosen = TRUE;
}

void
trc_report_table_set_label (TrcReportTable *self, const char *label)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
}

void
trc_report_table_keep_place (TrcReportTable *self)
{
  self->is_refreshing = TRUE;
}

TrcReport *
trc_report_table_get_report (TrcReportTable *self)
{
  return self->report;
}

gconstpointer
trc_report_table_get_line (TrcReportTable *self)
{
  guint32 index;
  gboolean has_line = self->awaited != GTK_INVALID_LIST_POSITION
                          ? trc_index_list_lookup (self->rows, self->awaited, &index)
                          : trc_index_list_lookup_selected (self->rows, &index);

  return has_line ? self->report->lines->pdata[index] : NULL;
}
