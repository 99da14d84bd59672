#include "ui/compare/trc-change-view.h"

#include <glib/gi18n.h>

#include "analysis/compare/trc-comparison-text.h"
#include "base/trc-text.h"
#include "ui/statistics/trc-histogram-view.h"
#include "ui/trc-work.h"

#define MAX_TITLE_CHARS 200
#define MAX_CELL_CHARS 40

struct _TrcChangeView
{
  GtkBox parent_instance;

  GtkLabel *title_label;
  GtkWidget *legend;
  GtkLabel *explanation_label;
  GtkGrid *grid;
  TrcHistogramView *histogram;

  GCancellable *binning;
};

G_DEFINE_FINAL_TYPE (TrcChangeView, trc_change_view, GTK_TYPE_BOX)

typedef struct
{
  TrcComparison *comparison;
  const TrcChange *change;
  TrcHistogram histograms[2];
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (TrcStatistic) before =
      trc_comparison_dup_durations (job->comparison, job->change, TRC_BEFORE);
  g_autoptr (TrcStatistic) after =
      trc_comparison_dup_durations (job->comparison, job->change, TRC_AFTER);

  job->histograms[TRC_BEFORE] = trc_histogram_new (before, after);
  job->histograms[TRC_AFTER] = trc_histogram_new (after, before);
}

static void
add_row (GtkGrid *grid, int row, const char *const cells[4], const char *css_class)
{
  for (int column = 0; column < 4; column++)
    {
      g_autofree char *text = trc_text_to_line (cells[column], MAX_CELL_CHARS);
      GtkWidget *label =
          g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", column > 0 ? 1.0 : 0.0,
                        "ellipsize", PANGO_ELLIPSIZE_END, NULL);

      gtk_widget_add_css_class (label, "numeric");
      if (css_class != NULL)
        gtk_widget_add_css_class (label, css_class);
      gtk_grid_attach (grid, label, column, row, 1, 1);
    }
}

static void
fill_grid (GtkGrid *grid, const TrcChange *change)
{
  gboolean has_reason = change->verdict <= TRC_VERDICT_UNSURE && change->unended_ns == 0;
  int n_rows = 0;

  while (gtk_widget_get_first_child (GTK_WIDGET (grid)) != NULL)
    gtk_grid_remove_row (grid, 0);

  add_row (grid, n_rows++, (const char *[]){ "", _ ("Before"), _ ("After"), _ ("Change") },
           "dim-label");
  for (TrcMeasure measure = 0; measure < TRC_N_MEASURES; measure++)
    {
      g_autofree char *before = trc_change_describe_value (change, measure, TRC_BEFORE);
      g_autofree char *after = trc_change_describe_value (change, measure, TRC_AFTER);
      g_autofree char *ratio = trc_change_describe_ratio (change, measure);

      if (!isnan (change->values[measure][TRC_BEFORE]) ||
          !isnan (change->values[measure][TRC_AFTER]))
        add_row (grid, n_rows++,
                 (const char *[]){ trc_measure_get_title (measure), before, after, ratio },
                 has_reason && measure == change->measure ? "heading" : NULL);
    }
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcChangeView *self = owner;
  const Job *job = data;
  g_autofree char *title = trc_change_dup_title (job->change);
  g_autofree char *line = trc_text_to_line (title, MAX_TITLE_CHARS);
  g_autofree char *explanation = trc_change_explain (job->change);
  g_autofree char *explanation_line = trc_text_to_line (explanation, G_MAXSIZE);
  gboolean has_durations = job->histograms[TRC_AFTER].n_bins > 0;

  gtk_label_set_text (self->title_label, line);
  gtk_label_set_text (self->explanation_label, explanation_line);
  fill_grid (self->grid, job->change);

  trc_histogram_view_set (self->histogram, &job->histograms[TRC_AFTER]);
  trc_histogram_view_overlay (self->histogram, &job->histograms[TRC_BEFORE]);
  gtk_widget_set_visible (GTK_WIDGET (self->histogram), has_durations);
  gtk_widget_set_visible (self->legend, has_durations);
  gtk_widget_set_opacity (GTK_WIDGET (self), 1);
}

static void
free_job (gpointer job)
{
  trc_comparison_unref (((Job *) job)->comparison);
  g_free (job);
}

static void
trc_change_view_dispose (GObject *object)
{
  trc_work_cancel (&TRC_CHANGE_VIEW (object)->binning);

  G_OBJECT_CLASS (trc_change_view_parent_class)->dispose (object);
}

static void
trc_change_view_class_init (TrcChangeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_change_view_dispose;

  g_type_ensure (TRC_TYPE_HISTOGRAM_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/compare/trc-change-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcChangeView, title_label);
  gtk_widget_class_bind_template_child (widget_class, TrcChangeView, legend);
  gtk_widget_class_bind_template_child (widget_class, TrcChangeView, explanation_label);
  gtk_widget_class_bind_template_child (widget_class, TrcChangeView, grid);
  gtk_widget_class_bind_template_child (widget_class, TrcChangeView, histogram);
}

static void
trc_change_view_init (TrcChangeView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
trc_change_view_show (TrcChangeView *self, TrcComparison *comparison, const TrcChange *change)
{
  static const TrcWork work = { "Bin durations", run_job, finish_job, free_job };

  trc_work_cancel (&self->binning);
  if (change == NULL)
    {
      trc_histogram_view_set (self->histogram, &(TrcHistogram){ 0 });
      gtk_widget_set_opacity (GTK_WIDGET (self), 0);
      return;
    }

  trc_work_start (&work, &self->binning, self,
                  g_memdup2 (&(Job){ trc_comparison_ref (comparison), change }, sizeof (Job)));
}
