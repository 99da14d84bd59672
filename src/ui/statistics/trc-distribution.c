#include "ui/statistics/trc-distribution.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/statistics/trc-histogram-view.h"
#include "ui/trc-work.h"

struct _TrcDistribution
{
  GtkBox parent_instance;

  TrcHistogramView *view;
  GtkLabel *caption;

  TrcSession *session;
  TrcReport *report;
  const TrcStatistic *line;
  TrcHistogram histogram;

  guint bin;
  GArray *marks; /* Those of the bin, or NULL. */
  guint position;
  GCancellable *work;
};

G_DEFINE_FINAL_TYPE (TrcDistribution, trc_distribution, GTK_TYPE_BOX)

typedef struct
{
  TrcReport *report;
  const TrcStatistic *line;
  TrcHistogram histogram; /* Worked out if it has no bins. */
  guint bin;
  GArray *marks;
} Job;

static void
update_controls (TrcDistribution *self)
{
  g_autofree char *text = NULL;

  if (self->marks != NULL)
    {
      g_autofree char *place = trc_format_count ((guint64) self->position + 1);
      g_autofree char *count = trc_format_count (self->marks->len);

      /* Translators: both are numbers, as in "2 of 37 in this bar". */
      text = g_strdup_printf (_ ("%s of %s in this bar"), place, count);
    }
  else
    /* Translators: a bar of the histogram can be clicked. */
    text = g_strdup (self->histogram.n_bins > 0 ? _ ("Click a bar to see its marks") : "");

  gtk_label_set_text (self->caption, text);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "distribution.longer",
                                 self->marks != NULL && self->marks->len > 1);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "distribution.shorter",
                                 self->marks != NULL && self->marks->len > 1);
}

/* The view is fitted to the mark, which at the zoom of a whole trace is seldom a pixel wide. */
static void
reveal (TrcDistribution *self, guint position)
{
  self->position = position % self->marks->len;
  update_controls (self);
  trc_session_reveal_mark (self->session, g_array_index (self->marks, TrcMarkId, self->position));
  trc_session_show_event (self->session);
}

static void
step_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TrcDistribution *self = TRC_DISTRIBUTION (widget);

  reveal (self, self->position +
                    (g_str_equal (action, "distribution.shorter") ? 1 : self->marks->len - 1));
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (job->histogram.n_bins == 0)
    job->histogram = trc_histogram_new (job->line, NULL);
  if (job->bin == TRC_NO_BIN || job->histogram.n_bins == 0)
    return;

  for (job->bin = MIN (job->bin, job->histogram.n_bins - 1); job->histogram.counts[job->bin] == 0;)
    job->bin--;
  job->marks = trc_statistic_list_marks (
      job->line, trc_histogram_get_durations (&job->histogram, job->bin), cancellable);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcDistribution *self = owner;
  Job *job = data;

  self->histogram = job->histogram;
  self->bin = job->bin;
  trc_work_clear (&self->marks, g_array_unref);
  self->marks = g_steal_pointer (&job->marks);

  trc_histogram_view_set (self->view, &self->histogram);
  trc_histogram_view_set_state (self->view, trc_thread_state_from_name (self->line->name));
  trc_histogram_view_point_at (self->view, self->bin);

  if (self->marks != NULL)
    reveal (self, 0);
  else
    update_controls (self);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  trc_report_unref (job->report);
  g_clear_pointer (&job->marks, g_array_unref);
  g_free (job);
}

static void
start_job (TrcDistribution *self, guint bin)
{
  static const TrcWork work = { "Bin durations", run_job, finish_job, free_job };

  if (self->line != NULL)
    trc_work_start (
        &work, &self->work, self,
        g_memdup2 (&(Job){ trc_report_ref (self->report), self->line, self->histogram, bin },
                   sizeof (Job)));
}

static void
bar_activated_cb (TrcDistribution *self, guint bin)
{
  if (self->marks != NULL && bin == self->bin)
    reveal (self, self->position + 1);
  else
    start_job (self, bin);
}

static void
forget_line (TrcDistribution *self)
{
  trc_work_cancel (&self->work);
  trc_work_clear (&self->marks, g_array_unref);
  trc_work_clear (&self->report, trc_report_unref);

  self->line = NULL;
  self->histogram.n_bins = 0;
}

static void
trc_distribution_dispose (GObject *object)
{
  forget_line (TRC_DISTRIBUTION (object));
  g_clear_object (&TRC_DISTRIBUTION (object)->session);

  G_OBJECT_CLASS (trc_distribution_parent_class)->dispose (object);
}

static void
trc_distribution_class_init (TrcDistributionClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_distribution_dispose;

  g_type_ensure (TRC_TYPE_HISTOGRAM_VIEW);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/app/tracery/Tracery/statistics/trc-distribution.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcDistribution, view);
  gtk_widget_class_bind_template_child (widget_class, TrcDistribution, caption);
  gtk_widget_class_bind_template_callback (widget_class, bar_activated_cb);
  gtk_widget_class_install_action (widget_class, "distribution.longer", NULL, step_cb);
  gtk_widget_class_install_action (widget_class, "distribution.shorter", NULL, step_cb);
  gtk_widget_class_set_css_name (widget_class, "distribution");
}

static void
trc_distribution_init (TrcDistribution *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  update_controls (self);
}

void
trc_distribution_set_session (TrcDistribution *self, TrcSession *session)
{
  g_set_object (&self->session, session);
}

void
trc_distribution_show (TrcDistribution *self, TrcReport *report, const TrcStatistic *line)
{
  if (line == self->line)
    return;

  forget_line (self);
  self->report = line != NULL ? trc_report_ref (report) : NULL;
  self->line = line;

  /* The old bars stay until the new ones come, which spares a flicker. */
  if (line == NULL)
    trc_histogram_view_set (self->view, &self->histogram);
  start_job (self, TRC_NO_BIN);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "distribution.longer", FALSE);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "distribution.shorter", FALSE);
  gtk_widget_set_opacity (GTK_WIDGET (self), line != NULL ? 1 : 0);
}

void
trc_distribution_reveal_longest (TrcDistribution *self)
{
  start_job (self, TRC_MAX_BINS);
}
