#include "ui/statistics/trc-report-table.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/tables/trc-exportable.h"
#include "ui/tables/trc-index-list.h"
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
  char *chosen_name;
  GCancellable *sorting;
  gboolean is_refreshing;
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
row_selected_cb (TrcReportTable *self)
{
  gconstpointer line = trc_report_table_get_line (self);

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
exchange (TrcReportTable *self, Job *job, gboolean stays)
{
  Job old = { self->report, self->order };

  if (!stays)
    gtk_column_view_set_model (self->view, NULL);
  self->report = job->report;
  self->order = job->order;
  job->report = old.report;
  job->order = old.order;
}

static void
update_in_place (TrcReportTable *self, Job *job)
{
  GtkSelectionModel *selection = gtk_column_view_get_model (self->view);

  exchange (self, job, TRUE);
  g_signal_handlers_block_by_func (selection, row_selected_cb, self);
  trc_index_list_replace (self->view, self->order, MIN (self->order->len, TRC_TABLE_PAGE_LENGTH));
  gtk_single_selection_set_selected (GTK_SINGLE_SELECTION (selection), job->position);
  g_signal_handlers_unblock_by_func (selection, row_selected_cb, self);
  g_signal_emit (self, signals[LINE_CHOSEN], 0);
}

static void
finish_sorting (gpointer owner, gpointer data)
{
  TrcReportTable *self = owner;
  Job *job = data;
  g_autoptr (GtkSingleSelection) selection = NULL;

  if (self->is_refreshing && self->order != NULL && self->order->len > 0 && job->order->len > 0)
    {
      update_in_place (self, job);
      return;
    }

  exchange (self, job, FALSE);
  selection = gtk_single_selection_new (
      trc_index_list_new (self->order, 0, MIN (self->order->len, TRC_TABLE_PAGE_LENGTH)));
  gtk_single_selection_set_selected (selection, job->position);
  g_signal_connect_object (selection, "notify::selected", G_CALLBACK (row_selected_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_column_view_set_model (self->view, GTK_SELECTION_MODEL (selection));

  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), self->order->len == 0);
  g_signal_emit (self, signals[LINE_CHOSEN], 0);
}

static void
sort (TrcReportTable *self)
{
  static const TrcWork work = { run_sorting, finish_sorting, free_job };
  GtkColumnViewColumn *column;
  Job *job;

  if (self->wanted == NULL)
    return;

  job = g_new0 (Job, 1);
  column = trc_compat_get_sort_column (self->view, &job->descending);
  job->report = trc_report_ref (self->wanted);
  job->column = column != NULL ? g_object_get_data (G_OBJECT (column), "spec") : NULL;
  job->sought_name = g_strdup (self->chosen_name);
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

  self->sorted_by = spec;
  self->is_refreshing = FALSE;
  if (is_new && spec != NULL && is_figure (spec) && !descending)
    gtk_column_view_sort_by_column (self->view, column, GTK_SORT_DESCENDING);
  else
    sort (self);
}

static void
setup_cell_cb (GtkListItemFactory *factory, GtkListItem *cell, const TrcReportColumn *spec)
{
  gboolean is_number = is_figure (spec);
  GtkWidget *text = g_object_new (GTK_TYPE_INSCRIPTION, "xalign", is_number ? 1.0 : 0.0,
                                  "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE,
                                  "min-chars", spec->is_name ? NAME_CHARS : FIGURE_CHARS, NULL);

  if (is_number)
    gtk_widget_add_css_class (text, "numeric");
  trc_index_list_set_up_cell (factory, cell, text);
}

static void
bind_cell_cb (TrcReportTable *self, GtkListItem *cell, GtkListItemFactory *factory)
{
  const TrcReportColumn *spec = g_object_get_data (G_OBJECT (factory), "spec");
  guint32 index = trc_index_list_get_handle (gtk_list_item_get_item (cell));
  g_autofree char *text = spec->describe (self->report->lines->pdata[index], spec->detail);
  g_autofree char *line = trc_text_to_line (text, TRC_TABLE_MAX_CHARS);

  gtk_inscription_set_text (GTK_INSCRIPTION (gtk_list_item_get_child (cell)), line);
  if (spec->is_name)
    gtk_widget_set_tooltip_text (gtk_list_item_get_child (cell),
                                 g_utf8_strlen (line, -1) > NAME_CHARS ? line : NULL);
}

static void
add_column (TrcReportTable *self, const TrcReportColumn *spec, gboolean is_sorted_by)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (_ (spec->title), factory);

  g_object_set_data (G_OBJECT (factory), "spec", (gpointer) spec);
  g_signal_connect (factory, "setup", G_CALLBACK (setup_cell_cb), (gpointer) spec);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell_cb), self);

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
clear (TrcReportTable *self)
{
  Job *job = g_new0 (Job, 1);

  trc_work_cancel (&self->sorting);
  exchange (self, job, FALSE);
  trc_work_release (job, free_job);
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

  g_clear_pointer (&self->wanted, trc_report_unref);
  g_clear_pointer (&self->chosen_name, g_free);
  if (adw_bin_get_child (ADW_BIN (self)) != NULL)
    clear (self);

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
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed",
                           G_CALLBACK (sort_changed_cb), self, G_CONNECT_SWAPPED);
}

void
trc_report_table_show (TrcReportTable *self, TrcReport *report, const char *empty_text)
{
  self->is_refreshing = FALSE;
  g_clear_pointer (&self->wanted, trc_report_unref);
  gtk_label_set_text (self->empty_label, empty_text);
  gtk_widget_set_visible (GTK_WIDGET (self->empty_label), report == NULL);

  if (report == NULL || report->columns != self->columns)
    {
      clear (self);
      g_signal_emit (self, signals[LINE_CHOSEN], 0);
    }

  if (report == NULL)
    return;

  if (report->columns != self->columns)
    replace_columns (self, report);
  self->wanted = trc_report_ref (report);
  sort (self);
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
  GtkSelectionModel *selection = gtk_column_view_get_model (self->view);
  GObject *item = selection != NULL
                      ? gtk_single_selection_get_selected_item (GTK_SINGLE_SELECTION (selection))
                      : NULL;

  return item != NULL ? self->report->lines->pdata[trc_index_list_get_handle (item)] : NULL;
}
