#include <glib/gi18n.h>

#include "ui/tables/trc-exportable.h"
#include "ui/tables/trc-table-private.h"
#include "ui/trc-work.h"

/* A range changes all through a drag, and is listed once it has rested for this long. */
#define REST_US (120 * G_TIME_SPAN_MILLISECOND)

static void exportable_init (TrcExportableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcTable,
                               trc_table,
                               TRC_TYPE_PAGE,
                               G_IMPLEMENT_INTERFACE (TRC_TYPE_EXPORTABLE, exportable_init))

typedef struct
{
  const TrcTableKind *kind;
  gpointer held;
  TrcSelection selection;
  TrcSortOrder sort;
  guint column; /* That it is sorted by. */
  gint64 rest_us;
  GArray *handles;
  gboolean is_refresh; /* The user has not asked for it, so nothing is to move. */
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  if (job->held != NULL)
    job->kind->release (job->held);
  trc_selection_clear (&job->selection);
  g_clear_pointer (&job->handles, g_array_unref);
  g_free (job);
}

static void
run_listing (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  for (gint64 left_us = job->rest_us; left_us > 0 && !g_cancellable_is_cancelled (cancellable);
       left_us -= G_TIME_SPAN_MILLISECOND * 10)
    g_usleep (G_TIME_SPAN_MILLISECOND * 10);

  if (g_cancellable_is_cancelled (cancellable))
    return;

  job->handles = job->kind->list != NULL
                     ? job->kind->list (job->held, &job->selection, job->sort, cancellable)
                     : job->kind->list_by_column (job->held, &job->selection, job->column,
                                                  job->sort.descending, cancellable);
}

static void
finish_listing (gpointer owner, gpointer data)
{
  TrcTable *self = owner;
  Job *job = data;
  GArray *old = self->handles;
  gpointer old_held = self->held;

  /* The job takes the old list away with it, to be freed on a worker. */
  self->handles = job->handles;
  job->handles = old;
  self->held = job->held;
  job->held = old_held;

  if (!job->is_refresh)
    trc_table_fit_contents (self);
  trc_table_show_rows (self, job->is_refresh && old != NULL);

  trc_page_take_summary (
      TRC_PAGE (self), self->kind->describe_count (self->handles->len,
                                                   trc_session_get_range (self->session) != NULL));
}

static Job *
new_listing_job (TrcTable *self, gint64 rest_us)
{
  Job job = { .kind = self->kind,
              .held = self->subject != NULL
                          ? self->kind->hold_subject (self->session, self->subject)
                          : self->kind->hold (self->session),
              .selection = trc_selection_copy (trc_session_get_selection (self->session)),
              .rest_us = rest_us };

  job.column = trc_table_get_sort_column (self, &job.sort.descending);
  job.sort.order = self->columns[job.column].order;

  return g_memdup2 (&job, sizeof job);
}

static const TrcWork listing_work = { "List table", run_listing, finish_listing, free_job };

static void
start_listing (TrcTable *self, gint64 rest_us)
{
  if (!trc_page_begin_update (TRC_PAGE (self)))
    return;

  trc_page_take_summary (TRC_PAGE (self), g_strdup (_ ("Listing…")));
  trc_work_start (&listing_work, &self->listing, self, new_listing_job (self, rest_us));
}

void
trc_table_refresh (TrcTable *self)
{
  Job *job;

  if (self->listing != NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    {
      start_listing (self, 0);
      return;
    }

  job = new_listing_job (self, 0);
  job->is_refresh = TRUE;
  trc_work_start (&listing_work, &self->listing, self, job);
}

/* It lists afresh, since the rows on screen may be about to change. */
static void
write_export (gpointer data, TrcCsv *csv, GCancellable *cancellable)
{
  Job *job = data;

  run_listing (job, cancellable);
  if (job->handles != NULL)
    job->kind->write_csv (job->held, job->handles, csv, cancellable);
}

static gboolean
prepare_export (TrcExportable *exportable, TrcExport *export)
{
  *export = (TrcExport){ write_export, new_listing_job (TRC_TABLE (exportable), 0), free_job };
  return TRUE;
}

static void
exportable_init (TrcExportableInterface *iface)
{
  iface->prepare = prepare_export;
}

static void
range_changed_cb (TrcTable *self)
{
  start_listing (self, REST_US);
}

void
trc_table_list (TrcTable *self)
{
  start_listing (self, 0);
}

static void
trc_table_map (GtkWidget *widget)
{
  TrcTable *self = TRC_TABLE (widget);

  GTK_WIDGET_CLASS (trc_table_parent_class)->map (widget);

  if (self->listing == NULL)
    trc_table_follow_selection (self);
}

static void
trc_table_update (TrcPage *page)
{
  trc_table_list (TRC_TABLE (page));
}

static void
trc_table_dispose (GObject *object)
{
  TrcTable *self = TRC_TABLE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->view), self);
      trc_index_list_detach (self->rows);
    }

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  trc_work_cancel (&self->listing);
  trc_work_cancel (&self->search);
  trc_work_clear (&self->handles, g_array_unref);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_table_parent_class)->dispose (object);

  if (self->held != NULL)
    trc_work_release (g_steal_pointer (&self->held), self->kind->release);
}

static void
trc_table_finalize (GObject *object)
{
  TrcTable *self = TRC_TABLE (object);

  if (self->subject != NULL)
    self->free_subject (self->subject);
  g_free (self->columns);

  G_OBJECT_CLASS (trc_table_parent_class)->finalize (object);
}

static void
trc_table_class_init (TrcTableClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = trc_table_dispose;
  object_class->finalize = trc_table_finalize;
  widget_class->map = trc_table_map;
  TRC_PAGE_CLASS (klass)->update = trc_table_update;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/tables/trc-table.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcTable, view);
  gtk_widget_class_bind_template_child (widget_class, TrcTable, empty_label);
  gtk_widget_class_bind_template_child (widget_class, TrcTable, pager);
  gtk_widget_class_bind_template_child (widget_class, TrcTable, page_label);
  trc_table_class_add_paging (widget_class);
  trc_table_class_add_menu (widget_class);
}

static void
trc_table_init (TrcTable *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  trc_table_set_up_rows (self);
  trc_table_add_menu (self);
}

GtkWidget *
trc_table_new (TrcSession *session, const TrcTableKind *kind)
{
  return trc_table_new_for_subject (session, kind, kind->columns, kind->n_columns, NULL, NULL);
}

GtkWidget *
trc_table_new_for_subject (TrcSession *session,
                           const TrcTableKind *kind,
                           const TrcTableColumn *columns,
                           guint n_columns,
                           gpointer subject,
                           GDestroyNotify free_subject)
{
  TrcTable *self = g_object_new (TRC_TYPE_TABLE, NULL);

  self->session = g_object_ref (session);
  self->kind = kind;
  self->columns = g_memdup2 (columns, n_columns * sizeof *columns);
  self->n_columns = n_columns;
  self->subject = subject;
  self->free_subject = free_subject;
  trc_table_add_columns (self);
  if (kind->empty_text != NULL)
    gtk_label_set_text (GTK_LABEL (self->empty_label), _ (kind->empty_text));

  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (range_changed_cb), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (trc_table_list), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (trc_table_follow_selection),
                            self);
  if (kind->hold == trc_table_hold_model || subject != NULL)
    g_signal_connect_swapped (session, "catch-up", G_CALLBACK (trc_table_refresh), self);
  return GTK_WIDGET (self);
}

gpointer
trc_table_hold_model (TrcSession *session)
{
  return trc_model_ref (trc_session_get_model (session));
}

void
trc_table_release_model (gpointer model)
{
  trc_model_unref (model);
}
