#include "ui/compare/trc-comparison-view.h"

#include <glib/gi18n.h>

#include "analysis/compare/trc-comparison-report.h"
#include "analysis/compare/trc-comparison-text.h"
#include "analysis/filter/trc-filter.h"
#include "base/trc-text.h"
#include "ui/compare/trc-change-view.h"
#include "ui/statistics/trc-grouping-chooser.h"
#include "ui/statistics/trc-report-table.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/trc-work.h"

#define MAX_ERROR_CHARS 400

struct _TrcComparisonView
{
  GtkBox parent_instance;

  TrcGroupingChooser *chooser;
  GtkLabel *scope_label;
  GtkLabel *summary_label;
  GtkLabel *notes_label;
  TrcReportTable *table;
  TrcWorkBar *work_bar;
  TrcChangeView *change_view;

  TrcSession *session;
  GPtrArray *sides[2]; /* TrcDocument, by TrcSide. */
  GCancellable *comparing;
};

G_DEFINE_FINAL_TYPE (TrcComparisonView, trc_comparison_view, GTK_TYPE_BOX)

typedef struct
{
  GPtrArray *sides[2];
  TrcRange offsets; /* From the start of each run. */
  TrcFilter *filter;
  char *frame_mark;
  char *by;
  TrcProgress progress;

  TrcReport *report;
  char *summary;
  char *notes;
  GError *error;
  gboolean marks_lack_field;
  gboolean has_losses;
} Job;

static TrcRunFigures *
measure_run (Job *job, TrcDocument *document, GCancellable *cancellable)
{
  TrcModel *model = trc_document_get_model (document);
  g_auto (TrcSelection) selection = { trc_range_resolve (
      job->offsets, trc_model_has_time (model) ? model->time.begin_ns : 0) };
  TrcFilterPlace mistake;

  if (job->filter != NULL)
    selection.matches = trc_filter_apply (job->filter, model,
                                          TRC_FILTER_MARKS | TRC_FILTER_SAMPLES | TRC_FILTER_STACKS,
                                          NULL, cancellable, &mistake, &job->error);
  if (job->error != NULL)
    return NULL;

  job->has_losses |= trc_document_count_discarded_events (document, selection.range) > 0;
  return trc_run_figures_new (model, &selection, (TrcRunOptions){ job->by, job->frame_mark },
                              &job->progress, cancellable);
}

/* Returns NULL if cancelled, or if the filter does not suit a run. */
static GPtrArray *
measure_side (Job *job, TrcSide side, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) runs = trc_runs_new ();

  for (guint i = 0; i < job->sides[side]->len; i++)
    {
      TrcRunFigures *run = measure_run (job, job->sides[side]->pdata[i], cancellable);

      if (run == NULL)
        return NULL;
      job->marks_lack_field |= run->statistics->n_without_field > 0;
      g_ptr_array_add (runs, run);
    }

  return g_steal_pointer (&runs);
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (GPtrArray) before = measure_side (job, TRC_BEFORE, cancellable);
  g_autoptr (GPtrArray) after = before != NULL ? measure_side (job, TRC_AFTER, cancellable) : NULL;
  g_autoptr (TrcComparison) comparison =
      after != NULL
          ? trc_comparison_new ((GPtrArray *[]){ before, after }, TRC_USUAL_LIMIT, cancellable)
          : NULL;
  g_autoptr (GPtrArray) notes = NULL;

  if (comparison == NULL)
    return;

  notes = trc_comparison_list_notes (comparison);
  if (job->has_losses)
    g_ptr_array_insert (
        notes, 0, g_strdup (_ ("Events were lost while recording, so some marks are missing.")));
  g_ptr_array_add (notes, NULL);

  job->report = trc_report_comparison (comparison);
  job->summary = trc_comparison_describe (comparison);
  job->notes = g_strjoinv (" ", (char **) notes->pdata);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcComparisonView *self = owner;
  const Job *job = data;
  g_autofree char *empty_text =
      job->error != NULL
          ? trc_text_to_line (job->error->message, MAX_ERROR_CHARS)
          : trc_grouping_chooser_explain_empty (self->chooser, job->marks_lack_field);

  trc_work_bar_end (self->work_bar);
  trc_report_table_show (self->table, job->report, empty_text);
  gtk_label_set_text (self->summary_label, job->summary != NULL ? job->summary : "");
  gtk_label_set_text (self->notes_label, job->notes != NULL ? job->notes : "");
  gtk_widget_set_visible (GTK_WIDGET (self->notes_label),
                          job->notes != NULL && *job->notes != '\0');
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->report, trc_report_unref);
  g_clear_pointer (&job->filter, trc_filter_unref);
  g_clear_error (&job->error);
  g_ptr_array_unref (job->sides[TRC_BEFORE]);
  g_ptr_array_unref (job->sides[TRC_AFTER]);
  g_free (job->frame_mark);
  g_free (job->by);
  g_free (job->summary);
  g_free (job->notes);
  g_free (job);
}

static void
stop (TrcComparisonView *self)
{
  trc_work_cancel (&self->comparing);
  trc_report_table_show (self->table, NULL, "");
  gtk_label_set_text (self->summary_label, "");
  gtk_widget_set_visible (GTK_WIDGET (self->notes_label), FALSE);
}

static char *
describe_scope (const Job *job)
{
  gint64 precision_ns = MAX (trc_range_get_length (job->offsets) / 100, 1);
  g_autofree char *begin = NULL;
  g_autofree char *end = NULL;

  if (trc_range_equal (job->offsets, TRC_RANGE_ALL))
    return g_strdup (job->filter != NULL ? _ ("Whole runs, filtered") : _ ("Whole runs"));

  begin = trc_format_time (job->offsets.begin_ns, precision_ns);
  end = trc_format_time (job->offsets.end_ns, precision_ns);
  /* Translators: two times from the start of a run. */
  return g_strdup_printf (job->filter != NULL ? _ ("%s to %s of each run, filtered")
                                              : _ ("%s to %s of each run"),
                          begin, end);
}

/* The range and the filter carry over to other runs. The rows do not, since their ids differ. */
static Job *
new_job (TrcComparisonView *self)
{
  const TrcRange *range = trc_session_get_range (self->session);
  const TrcFilter *filter = trc_selection_get_filter (trc_session_get_selection (self->session));
  const TrcModel *model = trc_session_get_model (self->session);
  Job *job = g_new0 (Job, 1);

  job->offsets = range != NULL && trc_model_has_time (model)
                     ? trc_range_resolve (*range, -model->time.begin_ns)
                     : TRC_RANGE_ALL;
  job->filter = filter != NULL ? trc_filter_ref (filter) : NULL;
  job->frame_mark =
      g_strdup (trc_frame_focus_get_options (trc_session_get_frame_focus (self->session)).mark);

  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    {
      job->sides[side] = g_ptr_array_ref (self->sides[side]);
      for (guint i = 0; i < self->sides[side]->len; i++)
        job->progress.total += trc_document_get_model (self->sides[side]->pdata[i])->n_marks;
    }

  return job;
}

static void
compare (TrcComparisonView *self)
{
  static const TrcWork work = { "Compare", run_job, finish_job, free_job };
  g_autofree char *by = trc_grouping_chooser_dup_by (self->chooser);
  g_autofree char *scope = NULL;
  Job *job;

  stop (self);
  if (by == NULL || self->sides[TRC_BEFORE] == NULL)
    {
      finish_job (self, &(Job){ 0 });
      return;
    }

  job = new_job (self);
  job->by = g_steal_pointer (&by);
  scope = describe_scope (job);
  gtk_label_set_text (self->scope_label, scope);

  trc_work_bar_begin (self->work_bar, _ ("Comparing…"), &job->progress);
  trc_work_start (&work, &self->comparing, self, job);
}

static void
line_chosen_cb (TrcComparisonView *self)
{
  const TrcChange *change = trc_report_table_get_line (self->table);

  trc_change_view_show (self->change_view,
                        change != NULL ? trc_report_table_get_report (self->table)->result : NULL,
                        change);
}

static void
release_sides (TrcComparisonView *self)
{
  trc_work_clear (&self->sides[TRC_BEFORE], g_ptr_array_unref);
  trc_work_clear (&self->sides[TRC_AFTER], g_ptr_array_unref);
}

static void
trc_comparison_view_dispose (GObject *object)
{
  TrcComparisonView *self = TRC_COMPARISON_VIEW (object);

  if (self->comparing != NULL)
    trc_work_bar_end (self->work_bar);
  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  trc_work_cancel (&self->comparing);
  g_clear_object (&self->session);
  release_sides (self);

  G_OBJECT_CLASS (trc_comparison_view_parent_class)->dispose (object);
}

static void
trc_comparison_view_class_init (TrcComparisonViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_comparison_view_dispose;

  g_type_ensure (TRC_TYPE_GROUPING_CHOOSER);
  g_type_ensure (TRC_TYPE_CHANGE_VIEW);
  g_type_ensure (TRC_TYPE_REPORT_TABLE);
  g_type_ensure (TRC_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/app/tracery/Tracery/compare/trc-comparison-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, chooser);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, summary_label);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, table);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, work_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, scope_label);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, notes_label);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, change_view);
  gtk_widget_class_bind_template_callback (widget_class, compare);
  gtk_widget_class_bind_template_callback (widget_class, stop);
  gtk_widget_class_bind_template_callback (widget_class, line_chosen_cb);
  gtk_widget_class_set_css_name (widget_class, "comparisonview");
}

static void
trc_comparison_view_init (TrcComparisonView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
trc_comparison_view_set_session (TrcComparisonView *self, TrcSession *session)
{
  self->session = g_object_ref (session);
  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (compare), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (compare), self);
}

void
trc_comparison_view_compare (TrcComparisonView *self, GPtrArray *before, GPtrArray *after)
{
  release_sides (self);
  self->sides[TRC_BEFORE] = g_ptr_array_ref (before);
  self->sides[TRC_AFTER] = g_ptr_array_ref (after);
  compare (self);
}
