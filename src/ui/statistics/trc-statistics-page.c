#include "ui/statistics/trc-statistics-page.h"

#include <glib/gi18n.h>

#include "analysis/statistics/trc-statistics-report.h"
#include "analysis/statistics/trc-thread-statistics.h"
#include "base/trc-text.h"
#include "ui/statistics/trc-distribution.h"
#include "ui/statistics/trc-grouping-chooser.h"
#include "ui/statistics/trc-report-table.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/trc-work.h"

struct _TrcStatisticsPage
{
  TrcPage parent_instance;

  TrcGroupingChooser *chooser;
  TrcDistribution *distribution;
  TrcReportTable *table;
  TrcWorkBar *work_bar;

  TrcSession *session;
  gboolean is_catching_up;
  gboolean offers_requests;
  gboolean offers_counters;
  GCancellable *counting;
};

G_DEFINE_FINAL_TYPE (TrcStatisticsPage, trc_statistics_page, TRC_TYPE_PAGE)

typedef struct
{
  TrcModel *model;
  TrcSelection selection;
  TrcGrouping grouping;
  char *by;
  TrcProgress progress;

  TrcStatistics *statistics; /* NULL for counters, threads and processes. */
  guint n_states_apart;      /* Those that the filter keeps beside the marks that are shown. */
  TrcReport *report;
} Job;

static gboolean
is_of_scheduling (TrcGrouping grouping)
{
  return grouping >= TRC_GROUPING_THREAD_TIME && grouping <= TRC_GROUPING_PROCESS_LATENCY;
}

static gboolean
is_by_process (TrcGrouping grouping)
{
  return grouping == TRC_GROUPING_PROCESS_TIME || grouping == TRC_GROUPING_PROCESS_LATENCY;
}

static void
count_scheduling (Job *job, GCancellable *cancellable)
{
  GPtrArray *lines = trc_list_thread_statistics (job->model, &job->selection,
                                                 is_by_process (job->grouping), cancellable);

  if (lines != NULL)
    job->report = job->grouping >= TRC_GROUPING_THREAD_LATENCY
                      ? trc_report_latency (job->model, lines)
                      : trc_report_cpu_time (job->model, lines);
}

static TrcStatistics *
count_states (Job *job, GCancellable *cancellable)
{
  g_auto (TrcSelection) selection = trc_selection_copy_with_threads (&job->selection, job->model);

  return trc_statistics_new (job->model, &selection,
                             (TrcStatisticsOptions){ job->by, TRC_COUNT_STATES }, &job->progress,
                             cancellable);
}

/* States have a view of their own, but are shown here if nothing else is selected. */
static TrcStatistics *
count_work (Job *job, GCancellable *cancellable)
{
  TrcStatisticsOptions options = { job->by, TRC_COUNT_WORK, job->grouping == TRC_GROUPING_NAME };
  g_autoptr (TrcStatistics) work =
      trc_statistics_new (job->model, &job->selection, options, &job->progress, cancellable);
  g_autoptr (TrcStatistics) states = NULL;

  if (work != NULL && (work->n_marks == 0 || job->selection.matches != NULL))
    states = count_states (job, cancellable);
  if (states == NULL || states->n_marks == 0)
    return g_steal_pointer (&work);
  if (work->n_marks == 0)
    return g_steal_pointer (&states);

  job->n_states_apart = states->n_marks;
  return g_steal_pointer (&work);
}

static TrcStatistics *
count_spans (Job *job, GCancellable *cancellable)
{
  if (job->grouping == TRC_GROUPING_REQUESTS)
    return trc_statistics_new (job->model, &job->selection,
                               (TrcStatisticsOptions){ job->by, TRC_COUNT_REQUESTS },
                               &job->progress, cancellable);

  return job->grouping == TRC_GROUPING_STATES ? count_states (job, cancellable)
                                              : count_work (job, cancellable);
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->grouping == TRC_GROUPING_COUNTERS)
    {
      GArray *counters = trc_list_counter_statistics (job->model, &job->selection, cancellable);

      job->report = counters != NULL ? trc_report_counters (job->model, counters) : NULL;
    }
  else if (is_of_scheduling (job->grouping))
    count_scheduling (job, cancellable);
  else
    {
      job->statistics = count_spans (job, cancellable);
      job->report = job->statistics != NULL ? trc_report_statistics (job->statistics) : NULL;
    }
}

static char *
summarise_scheduling (const Job *job)
{
  guint n_lines = job->report->lines->len;

  if (trc_range_equal (job->selection.range, TRC_RANGE_ALL))
    return g_strdup_printf (is_by_process (job->grouping)
                                ? ngettext ("%'u process", "%'u processes", n_lines)
                                : ngettext ("%'u thread", "%'u threads", n_lines),
                            n_lines);

  return g_strdup_printf (is_by_process (job->grouping)
                              ? ngettext ("%'u process in the selected range",
                                          "%'u processes in the selected range", n_lines)
                              : ngettext ("%'u thread in the selected range",
                                          "%'u threads in the selected range", n_lines),
                          n_lines);
}

static char *
summarise (const Job *job)
{
  guint n_counted = job->statistics != NULL ? job->statistics->n_marks : job->report->lines->len;
  g_autofree char *number = trc_format_count (n_counted);
  g_autofree char *text =
      trc_range_equal (job->selection.range, TRC_RANGE_ALL)
          ? g_strdup_printf (job->statistics != NULL
                                 ? ngettext ("%s mark", "%s marks", n_counted)
                                 : ngettext ("%s counter", "%s counters", n_counted),
                             number)
          : g_strdup_printf (job->statistics != NULL
                                 ? ngettext ("%s mark in the selected range",
                                             "%s marks in the selected range", n_counted)
                                 : ngettext ("%s counter in the selected range",
                                             "%s counters in the selected range", n_counted),
                             number);
  g_autofree char *n_without = NULL;

  if (job->statistics != NULL && job->statistics->n_open > 0)
    {
      g_autofree char *counted = g_steal_pointer (&text);

      text = g_strdup_printf (
          ngettext ("%s; %'u never ended", "%s; %'u never ended", job->statistics->n_open), counted,
          job->statistics->n_open);
    }

  if (job->n_states_apart > 0)
    {
      g_autofree char *counted = g_steal_pointer (&text);

      text = g_strdup_printf (ngettext ("%s; %'u more in Thread States",
                                        "%s; %'u more in Thread States", job->n_states_apart),
                              counted, job->n_states_apart);
    }

  if (job->statistics == NULL || job->statistics->n_without_field == 0)
    return g_steal_pointer (&text);

  n_without = trc_format_count (job->statistics->n_without_field);
  /* Translators: as in "12 marks, and 30 without the field". */
  return g_strdup_printf (ngettext ("%s, and %s without the field", "%s, and %s without the field",
                                    job->statistics->n_without_field),
                          text, n_without);
}

static void
show_report (TrcStatisticsPage *self, TrcReport *report, gboolean marks_lack_field)
{
  g_autofree char *empty_text =
      trc_grouping_chooser_explain_empty (self->chooser, marks_lack_field);

  trc_work_bar_end (self->work_bar);
  trc_report_table_show (self->table, report, empty_text);
}

static void
finish_job (gpointer owner, gpointer data)
{
  const Job *job = data;

  show_report (owner, job->report, job->statistics != NULL && job->statistics->n_without_field > 0);
  if (TRC_STATISTICS_PAGE (owner)->is_catching_up)
    trc_report_table_keep_place (TRC_STATISTICS_PAGE (owner)->table);
  trc_page_take_summary (TRC_PAGE (owner), is_of_scheduling (job->grouping)
                                               ? summarise_scheduling (job)
                                               : summarise (job));
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->report, trc_report_unref);
  g_clear_pointer (&job->statistics, trc_statistics_unref);
  trc_selection_clear (&job->selection);
  trc_model_unref (job->model);
  g_free (job->by);
  g_free (job);
}

static void
count (TrcStatisticsPage *self)
{
  static const TrcWork work = { "Sum up marks", run_job, finish_job, free_job };
  g_autofree char *by = trc_grouping_chooser_dup_by (self->chooser);
  Job *job;

  self->is_catching_up = FALSE;
  if (!trc_page_begin_update (TRC_PAGE (self)))
    return;

  gtk_widget_set_visible (GTK_WIDGET (self->distribution),
                          trc_grouping_chooser_get (self->chooser) != TRC_GROUPING_COUNTERS);

  if (by == NULL)
    {
      trc_work_cancel (&self->counting);
      show_report (self, NULL, FALSE);
      trc_page_take_summary (TRC_PAGE (self), NULL);
      return;
    }

  job = g_new0 (Job, 1);
  job->model = trc_model_ref (trc_session_get_model (self->session));
  job->selection = trc_selection_copy (trc_session_get_selection (self->session));
  job->grouping = trc_grouping_chooser_get (self->chooser);
  job->by = g_steal_pointer (&by);
  job->progress.total = job->model->n_marks;

  trc_work_bar_begin (self->work_bar, _ ("Summing up…"), &job->progress);
  trc_work_start (&work, &self->counting, self, job);
}

/* A trace that grows may get these later. */
static void
offer_late_groupings (TrcStatisticsPage *self)
{
  const TrcModel *model = trc_session_get_model (self->session);

  if (!self->offers_requests && trc_has_requests (model))
    {
      self->offers_requests = TRUE;
      trc_grouping_chooser_offer (self->chooser, TRC_GROUPING_REQUESTS);
    }

  if (!self->offers_counters && model->n_samples > 0)
    {
      self->offers_counters = TRUE;
      trc_grouping_chooser_offer (self->chooser, TRC_GROUPING_COUNTERS);
    }
}

static void
catch_up_cb (TrcStatisticsPage *self)
{
  offer_late_groupings (self);
  count (self);
  trc_work_bar_end (self->work_bar);
  self->is_catching_up = TRUE;
}

/* The figures on show would be those of another range or grouping. */
static void
cancelled_cb (TrcStatisticsPage *self)
{
  trc_work_cancel (&self->counting);
  trc_report_table_show (self->table, NULL, "");
  trc_page_take_summary (TRC_PAGE (self), NULL);
}

static void
line_chosen_cb (TrcStatisticsPage *self)
{
  TrcReport *report = trc_report_table_get_report (self->table);
  gconstpointer line = report != NULL ? trc_report_table_get_line (self->table) : NULL;

  if (line != NULL && !trc_report_is_of_marks (report))
    line = trc_report_get_states (report, line);
  trc_distribution_show (self->distribution, report, line);
}

static void
line_activated_cb (TrcStatisticsPage *self)
{
  trc_distribution_reveal_longest (self->distribution);
}

static void
trc_statistics_page_update (TrcPage *page)
{
  count (TRC_STATISTICS_PAGE (page));
}

static void
trc_statistics_page_dispose (GObject *object)
{
  TrcStatisticsPage *self = TRC_STATISTICS_PAGE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (self->chooser, self);
      trc_work_bar_end (self->work_bar);
    }

  trc_work_cancel (&self->counting);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_statistics_page_parent_class)->dispose (object);
}

static void
trc_statistics_page_class_init (TrcStatisticsPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = trc_statistics_page_dispose;
  TRC_PAGE_CLASS (klass)->update = trc_statistics_page_update;

  g_type_ensure (TRC_TYPE_DISTRIBUTION);
  g_type_ensure (TRC_TYPE_GROUPING_CHOOSER);
  g_type_ensure (TRC_TYPE_REPORT_TABLE);
  g_type_ensure (TRC_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/app/tracery/Tracery/statistics/trc-statistics-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcStatisticsPage, chooser);
  gtk_widget_class_bind_template_child (widget_class, TrcStatisticsPage, distribution);
  gtk_widget_class_bind_template_child (widget_class, TrcStatisticsPage, table);
  gtk_widget_class_bind_template_child (widget_class, TrcStatisticsPage, work_bar);
  gtk_widget_class_bind_template_callback (widget_class, count);
  gtk_widget_class_bind_template_callback (widget_class, cancelled_cb);
  gtk_widget_class_bind_template_callback (widget_class, line_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, line_activated_cb);
  gtk_widget_class_set_css_name (widget_class, "statisticspage");
}

static void
trc_statistics_page_init (TrcStatisticsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
trc_statistics_page_new (TrcSession *session)
{
  TrcStatisticsPage *self = g_object_new (TRC_TYPE_STATISTICS_PAGE, NULL);
  const TrcModel *model = trc_session_get_model (session);

  self->session = g_object_ref (session);
  trc_distribution_set_session (self->distribution, session);

  if (trc_has_thread_states (model))
    for (TrcGrouping grouping = TRC_GROUPING_STATES; grouping < TRC_GROUPING_REQUESTS; grouping++)
      trc_grouping_chooser_offer (self->chooser, grouping);
  offer_late_groupings (self);
  if (model->n_marks == 0)
    trc_grouping_chooser_set (self->chooser, self->offers_requests ? TRC_GROUPING_REQUESTS
                                                                   : TRC_GROUPING_COUNTERS);

  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (count), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (count), self);
  g_signal_connect_swapped (session, "catch-up", G_CALLBACK (catch_up_cb), self);
  return GTK_WIDGET (self);
}
