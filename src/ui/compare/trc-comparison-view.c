#include "ui/compare/trc-comparison-view.h"

#include <glib/gi18n.h>

#include "analysis/compare/trc-comparison-report.h"
#include "base/trc-text.h"
#include "ui/statistics/trc-grouping-chooser.h"
#include "ui/statistics/trc-histogram-view.h"
#include "ui/statistics/trc-report-table.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/trc-work.h"

#define MAX_TITLE_CHARS 200

struct _TrcComparisonView
{
  GtkBox parent_instance;

  TrcGroupingChooser *chooser;
  GtkLabel *summary_label;
  TrcReportTable *table;
  TrcWorkBar *work_bar;
  GtkWidget *figures;
  GtkLabel *title_label;
  TrcHistogramView *histogram;

  TrcModel *models[2];
  char *frame_mark;
  GCancellable *comparing;
  GCancellable *binning;
};

G_DEFINE_FINAL_TYPE (TrcComparisonView, trc_comparison_view, GTK_TYPE_BOX)

typedef struct
{
  TrcModel *models[2];
  char *frame_mark;
  char *by;
  TrcProgress progress;

  TrcReport *report;
  char *summary;
  gboolean marks_lack_field;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  TrcStatisticsOptions options = { .range = TRC_RANGE_ALL, .by = job->by };
  TrcFrameOptions frame_options = { .mark = job->frame_mark };
  g_autoptr (TrcStatistics) before =
      trc_statistics_new (job->models[TRC_BEFORE], options, &job->progress, cancellable);
  g_autoptr (TrcStatistics) after =
      trc_statistics_new (job->models[TRC_AFTER], options, &job->progress, cancellable);
  g_autoptr (TrcFrames) frames_before = NULL;
  g_autoptr (TrcFrames) frames_after = NULL;
  g_autoptr (TrcComparison) comparison = NULL;

  if (before == NULL || after == NULL)
    return;

  if (trc_is_by_name (job->by))
    {
      frames_before = trc_frames_analyse (job->models[TRC_BEFORE], frame_options, cancellable);
      frames_after = trc_frames_analyse (job->models[TRC_AFTER], frame_options, cancellable);
    }

  comparison = trc_comparison_new ((TrcComparand[]){ { before, frames_before, TRC_RANGE_ALL },
                                                     { after, frames_after, TRC_RANGE_ALL } },
                                   TRC_LEAST_CHANGE, cancellable);
  if (comparison == NULL)
    return;

  job->report = trc_report_comparison (comparison);
  job->summary = trc_comparison_describe (comparison);
  job->marks_lack_field = before->n_without_field > 0 || after->n_without_field > 0;
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcComparisonView *self = owner;
  const Job *job = data;
  g_autofree char *empty_text =
      trc_grouping_chooser_explain_empty (self->chooser, job->marks_lack_field);

  trc_work_bar_end (self->work_bar);
  trc_report_table_show (self->table, job->report, empty_text);
  gtk_label_set_text (self->summary_label, job->summary != NULL ? job->summary : "");
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->report, trc_report_unref);
  trc_model_unref (job->models[TRC_BEFORE]);
  trc_model_unref (job->models[TRC_AFTER]);
  g_free (job->frame_mark);
  g_free (job->by);
  g_free (job->summary);
  g_free (job);
}

static void
stop (TrcComparisonView *self)
{
  trc_work_cancel (&self->comparing);
  trc_report_table_show (self->table, NULL, "");
  gtk_label_set_text (self->summary_label, "");
}

static void
compare (TrcComparisonView *self)
{
  static const TrcWork work = { "Compare", run_job, finish_job, free_job };
  g_autofree char *by = trc_grouping_chooser_dup_by (self->chooser);
  Job *job;

  stop (self);
  if (by == NULL || self->models[TRC_BEFORE] == NULL)
    {
      finish_job (self, &(Job){ 0 });
      return;
    }

  job = g_new0 (Job, 1);
  job->by = g_steal_pointer (&by);
  job->frame_mark = g_strdup (self->frame_mark);
  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    {
      job->models[side] = trc_model_ref (self->models[side]);
      job->progress.total += self->models[side]->n_marks;
    }

  trc_work_bar_begin (self->work_bar, _ ("Comparing…"), &job->progress);
  trc_work_start (&work, &self->comparing, self, job);
}

typedef struct
{
  TrcReport *report;
  const TrcChange *change;
  TrcHistogram histograms[2];
} Binning;

static void
run_binning (gpointer data, GCancellable *cancellable)
{
  Binning *job = data;
  const TrcStatistic *before = job->change->sides[TRC_BEFORE];
  const TrcStatistic *after = job->change->sides[TRC_AFTER];

  job->histograms[TRC_BEFORE] = trc_histogram_new (before, after);
  job->histograms[TRC_AFTER] = trc_histogram_new (after, before);
}

static void
finish_binning (gpointer owner, gpointer data)
{
  TrcComparisonView *self = owner;
  const Binning *job = data;
  g_autofree char *title = trc_change_dup_title (job->change);
  g_autofree char *line = trc_text_to_line (title, MAX_TITLE_CHARS);

  gtk_label_set_text (self->title_label, line);
  trc_histogram_view_set (self->histogram, &job->histograms[TRC_AFTER]);
  trc_histogram_view_overlay (self->histogram, &job->histograms[TRC_BEFORE]);
  gtk_widget_set_opacity (self->figures, 1);
}

static void
free_binning (gpointer job)
{
  trc_report_unref (((Binning *) job)->report);
  g_free (job);
}

static void
line_chosen_cb (TrcComparisonView *self)
{
  static const TrcWork work = { "Bin durations", run_binning, finish_binning, free_binning };
  const TrcChange *change = trc_report_table_get_line (self->table);

  trc_work_cancel (&self->binning);
  if (change == NULL)
    {
      trc_histogram_view_set (self->histogram, &(TrcHistogram){ 0 });
      gtk_widget_set_opacity (self->figures, 0);
      return;
    }

  trc_work_start (
      &work, &self->binning, self,
      g_memdup2 (&(Binning){ trc_report_ref (trc_report_table_get_report (self->table)), change },
                 sizeof (Binning)));
}

static void
release_models (TrcComparisonView *self)
{
  for (TrcSide side = TRC_BEFORE; side <= TRC_AFTER; side++)
    if (self->models[side] != NULL)
      trc_work_release (g_steal_pointer (&self->models[side]), (GDestroyNotify) trc_model_unref);

  g_clear_pointer (&self->frame_mark, g_free);
}

static void
trc_comparison_view_dispose (GObject *object)
{
  TrcComparisonView *self = TRC_COMPARISON_VIEW (object);

  if (self->comparing != NULL)
    trc_work_bar_end (self->work_bar);
  trc_work_cancel (&self->comparing);
  trc_work_cancel (&self->binning);
  release_models (self);

  G_OBJECT_CLASS (trc_comparison_view_parent_class)->dispose (object);
}

static void
trc_comparison_view_class_init (TrcComparisonViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_comparison_view_dispose;

  g_type_ensure (TRC_TYPE_GROUPING_CHOOSER);
  g_type_ensure (TRC_TYPE_HISTOGRAM_VIEW);
  g_type_ensure (TRC_TYPE_REPORT_TABLE);
  g_type_ensure (TRC_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/app/tracery/Tracery/compare/trc-comparison-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, chooser);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, summary_label);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, table);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, work_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, figures);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, title_label);
  gtk_widget_class_bind_template_child (widget_class, TrcComparisonView, histogram);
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
trc_comparison_view_compare (TrcComparisonView *self,
                             TrcModel *before,
                             TrcModel *after,
                             const char *frame_mark)
{
  release_models (self);
  self->models[TRC_BEFORE] = trc_model_ref (before);
  self->models[TRC_AFTER] = trc_model_ref (after);
  self->frame_mark = g_strdup (frame_mark);
  compare (self);
}
