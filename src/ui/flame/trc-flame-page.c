#include "ui/flame/trc-flame-page.h"

#include <glib/gi18n.h>

#include "ui/flame/trc-flame-view.h"
#include "ui/statistics/trc-work-bar.h"
#include "ui/trc-work.h"

struct _TrcFlamePage
{
  TrcPage parent_instance;

  TrcFlameView *view;
  GtkToggleButton *bottom_up_button;
  GtkToggleButton *marks_button;
  GtkToggleButton *samples_button;
  GtkToggleButton *allocations_button;
  GtkWidget *source_buttons;
  GtkWidget *empty_label;
  TrcWorkBar *work_bar;

  TrcSession *session;
  TrcProfile *profile; /* NULL until samples are first shown. */
  GCancellable *building;
};

G_DEFINE_FINAL_TYPE (TrcFlamePage, trc_flame_page, TRC_TYPE_PAGE)

typedef struct
{
  TrcModel *model;
  TrcSelection selection;
  TrcFlameOptions options;
  TrcProgress progress;
  TrcFlame *flame;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->flame =
      trc_flame_new (job->model, &job->selection, job->options, &job->progress, cancellable);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->flame, trc_flame_unref);
  g_clear_pointer (&job->options.profile, trc_profile_unref);
  trc_selection_clear (&job->selection);
  trc_model_unref (job->model);
  g_free (job);
}

static const char *
describe_scope (TrcFlamePage *self, const TrcFlame *flame)
{
  gboolean is_filtered = trc_selection_is_filtered (trc_session_get_selection (self->session));

  if (flame->is_truncated)
    return _ ("Too many different stacks; some are cut short");
  if (flame->lacks_symbols)
    return _ ("Symbols past the limit of 128 MB are left out");

  if (trc_session_get_range (self->session) != NULL)
    return is_filtered ? _ ("The selected range, filtered") : _ ("The selected range");

  return is_filtered ? _ ("The whole trace, filtered") : _ ("The whole trace");
}

static char *
summarise (TrcFlamePage *self, const TrcFlame *flame)
{
  const char *scope = describe_scope (self, flame);

  /* Translators: as in "The whole trace; 2 never ended", of marks. */
  return flame->n_open > 0 ? g_strdup_printf (ngettext ("%s; %'u never ended",
                                                        "%s; %'u never ended", flame->n_open),
                                              scope, flame->n_open)
                           : g_strdup (scope);
}

static void
show_flame (TrcFlamePage *self, TrcFlame *flame)
{
  trc_flame_view_show (self->view, flame);
  gtk_widget_set_visible (self->empty_label, flame != NULL && flame->n_nodes == 1);
  trc_page_take_summary (TRC_PAGE (self), flame != NULL ? summarise (self, flame) : NULL);
}

static void
finish_job (gpointer self, gpointer job)
{
  trc_work_bar_end (TRC_FLAME_PAGE (self)->work_bar);
  show_flame (self, ((Job *) job)->flame);
}

static void
build (TrcFlamePage *self)
{
  static const TrcWork work = { "Merge stacks", run_job, finish_job, free_job };
  gboolean of_allocations = gtk_toggle_button_get_active (self->allocations_button);
  Job *job;

  if (!trc_page_begin_update (TRC_PAGE (self)))
    return;

  job = g_new0 (Job, 1);
  job->model = trc_model_ref (trc_session_get_model (self->session));
  job->selection = trc_selection_copy (trc_session_get_selection (self->session));
  job->options = (TrcFlameOptions){ NULL, gtk_toggle_button_get_active (self->bottom_up_button),
                                    of_allocations ? TRC_UNIT_BYTES : TRC_UNIT_SAMPLES };

  if (of_allocations || gtk_toggle_button_get_active (self->samples_button))
    {
      if (self->profile == NULL)
        self->profile = trc_profile_new (job->model->marks.store, job->model->roles);
      job->options.profile = trc_profile_ref (self->profile);
    }

  trc_work_bar_begin (self->work_bar, _ ("Merging stacks…"), &job->progress);
  trc_work_start (&work, &self->building, self, job);
}

/* Returns the units that there are samples of. */
static guint
offer_sources (TrcFlamePage *self)
{
  const TrcModel *model = trc_session_get_model (self->session);
  guint units = trc_find_sample_units (model->marks.store, model->roles);
  gboolean has_marks = model->n_marks > 0;
  gboolean has_samples = (units & 1u << TRC_UNIT_SAMPLES) != 0;
  gboolean has_allocations = (units & 1u << TRC_UNIT_BYTES) != 0;

  gtk_widget_set_visible (GTK_WIDGET (self->marks_button), has_marks);
  gtk_widget_set_visible (GTK_WIDGET (self->samples_button), has_samples);
  gtk_widget_set_visible (GTK_WIDGET (self->allocations_button), has_allocations);
  gtk_widget_set_visible (self->source_buttons, has_marks + has_samples + has_allocations > 1);
  return units;
}

/* A graph that is being explored stays, since a new one would lose the place in it. */
static void
catch_up_cb (TrcFlamePage *self)
{
  offer_sources (self);
  trc_work_clear (&self->profile, trc_profile_unref);

  trc_page_set_outdated (TRC_PAGE (self));
  if (trc_flame_view_get_flame (self->view) == NULL ||
      trc_flame_view_get_selected (self->view)->depth == 0)
    {
      build (self);
      trc_work_bar_end (self->work_bar);
    }
}

static void
cancelled_cb (TrcFlamePage *self)
{
  trc_work_cancel (&self->building);
  show_flame (self, NULL);
}

static void
selected_cb (TrcFlamePage *self)
{
  const TrcFlameNode *node = trc_flame_view_get_selected (self->view);

  if (node->depth > 0)
    (trc_flame_view_get_flame (self->view)->of_samples
         ? trc_session_reveal_event
         : trc_session_reveal_mark) (self->session, node->example);
}

static void
trc_flame_page_update (TrcPage *page)
{
  build (TRC_FLAME_PAGE (page));
}

static void
trc_flame_page_dispose (GObject *object)
{
  TrcFlamePage *self = TRC_FLAME_PAGE (object);

  if (self->session != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->session, self);
      trc_work_bar_end (self->work_bar);
      trc_work_clear (&self->profile, trc_profile_unref);
    }

  trc_work_cancel (&self->building);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_flame_page_parent_class)->dispose (object);
}

static void
trc_flame_page_class_init (TrcFlamePageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->dispose = trc_flame_page_dispose;
  TRC_PAGE_CLASS (klass)->update = trc_flame_page_update;

  g_type_ensure (TRC_TYPE_FLAME_VIEW);
  g_type_ensure (TRC_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/flame/trc-flame-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, view);
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, bottom_up_button);
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, marks_button);
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, samples_button);
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, allocations_button);
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, source_buttons);
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, empty_label);
  gtk_widget_class_bind_template_child (widget_class, TrcFlamePage, work_bar);
  gtk_widget_class_bind_template_callback (widget_class, build);
  gtk_widget_class_bind_template_callback (widget_class, cancelled_cb);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
}

static void
trc_flame_page_init (TrcFlamePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
trc_flame_page_new (TrcSession *session)
{
  TrcFlamePage *self = g_object_new (TRC_TYPE_FLAME_PAGE, NULL);
  guint units;

  self->session = g_object_ref (session);
  units = offer_sources (self);
  if ((units & 1u << TRC_UNIT_SAMPLES) != 0)
    gtk_toggle_button_set_active (self->samples_button, TRUE);
  else if (units != 0)
    gtk_toggle_button_set_active (self->allocations_button, TRUE);

  g_signal_connect_swapped (session, "range-changed", G_CALLBACK (build), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (build), self);
  g_signal_connect_swapped (session, "catch-up", G_CALLBACK (catch_up_cb), self);
  return GTK_WIDGET (self);
}
