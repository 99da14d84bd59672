#include "ui/window/trc-live-bar.h"

#include <glib/gi18n.h>

#include "analysis/filter/trc-filter.h"
#include "document/trc-follower.h"
#include "ui/trc-work.h"

/* The pause between the end of one update and the start of the next. */
#define PAUSE_MS 150

/* The same for a finished capture that another machine may add to. */
#define POLL_MS 2000

/* The least time between two rounds of the work that grows with the trace. */
#define CATCH_UP_US G_TIME_SPAN_SECOND

struct _TrcLiveBar
{
  AdwBin parent_instance;

  GtkLabel *label;
  GtkWidget *end_button;

  TrcDocument *document;
  TrcWorkspace *workspace; /* May be NULL. */
  GFileMonitor *monitor;   /* Wakes it up: a local file at rest is not polled. */
  gboolean is_due;
  guint pause_source;
  GCancellable *updating;

  gboolean is_behind;
  gint64 caught_up_us;
};

enum
{
  UPDATED,
  FAILED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TrcLiveBar, trc_live_bar, ADW_TYPE_BIN)

/* The matches are worked out with the model, so that the two are always shown together. */
typedef struct
{
  TrcDocument *earlier;
  TrcMatches *earlier_matches[TRC_N_ENTRIES];

  TrcDocument *document;
  TrcMatches *matches[TRC_N_ENTRIES];
  GError *error;
} Job;

static void schedule (TrcLiveBar *self);

static void
describe (TrcLiveBar *self)
{
  gboolean is_at_end = self->workspace == NULL ||
                       trc_session_is_at_end (trc_workspace_get_session (self->workspace));

  gtk_widget_set_visible (GTK_WIDGET (self), trc_document_is_growing (self->document));
  gtk_label_set_text (self->label, is_at_end ? _ ("Following the capture as it is written")
                                             : _ ("The capture goes on beyond the view"));
  gtk_widget_set_sensitive (self->end_button, !is_at_end);
}

void
trc_live_bar_show_end (TrcLiveBar *self)
{
  if (self->workspace != NULL)
    trc_session_show_end (trc_workspace_get_session (self->workspace));
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->document = trc_document_update (job->earlier, cancellable, &job->error);

  for (int i = 0; i < TRC_N_ENTRIES && job->error == NULL && job->document != job->earlier; i++)
    if (job->earlier_matches[i] != NULL)
      {
        const TrcModel *model = trc_document_get_model (job->document);
        TrcFilterPlace mistake;

        job->matches[i] = trc_filter_apply (job->earlier_matches[i]->filter, model, TRC_FILTER_ALL,
                                            NULL, cancellable, &mistake, &job->error);
        if (job->matches[i] != NULL && job->earlier_matches[i]->lanes != NULL)
          trc_matches_add_lanes (job->matches[i], model, cancellable);
      }
}

static void
free_job (gpointer data)
{
  Job *job = data;

  for (int i = 0; i < TRC_N_ENTRIES; i++)
    {
      trc_matches_unref (job->earlier_matches[i]);
      trc_matches_unref (job->matches[i]);
    }

  g_clear_error (&job->error);
  g_clear_object (&job->document);
  g_object_unref (job->earlier);
  g_free (job);
}

/* Whether the user has changed a filter since @job began, or is doing so. */
static gboolean
is_outdated (TrcLiveBar *self, const Job *job)
{
  for (int i = 0; i < TRC_N_ENTRIES && self->workspace != NULL; i++)
    {
      TrcFilterEntry *entry = trc_workspace_get_entry (self->workspace, i);

      if (trc_filter_entry_is_pending (entry) ||
          trc_filter_entry_get_matches (entry) != job->earlier_matches[i])
        return TRUE;
    }

  return FALSE;
}

static void
take (TrcLiveBar *self, const Job *job)
{
  gboolean is_shown =
      self->workspace != NULL && trc_workspace_grow (self->workspace, job->document, job->matches);

  self->is_behind |=
      is_shown && trc_document_get_model (job->document) != trc_document_get_model (job->earlier);
  trc_work_release_object (self->document);
  self->document = g_object_ref (job->document);
  describe (self);
  g_signal_emit (self, signals[UPDATED], 0, job->document, is_shown);
}

static void
finish_job (gpointer owner, gpointer data)
{
  TrcLiveBar *self = owner;
  const Job *job = data;

  if (job->error != NULL)
    {
      if (self->is_behind)
        trc_session_catch_up (trc_workspace_get_session (self->workspace));
      trc_live_bar_stop (self);
      g_signal_emit (self, signals[FAILED], 0, job->error);
      return;
    }

  if (job->document != job->earlier && is_outdated (self, job))
    self->is_due = TRUE;
  else if (job->document != job->earlier)
    take (self, job);

  schedule (self);
}

static void
paused_cb (gpointer user_data)
{
  static const TrcWork work = { "Follow file", run_job, finish_job, free_job };
  TrcLiveBar *self = user_data;
  Job job = { g_object_ref (self->document) };

  self->pause_source = 0;
  self->is_due = FALSE;

  if (self->is_behind && !trc_work_is_pending () &&
      g_get_monotonic_time () - self->caught_up_us >= CATCH_UP_US)
    {
      self->is_behind = FALSE;
      self->caught_up_us = g_get_monotonic_time ();
      trc_session_catch_up (trc_workspace_get_session (self->workspace));
    }

  for (int i = 0; i < TRC_N_ENTRIES && self->workspace != NULL; i++)
    job.earlier_matches[i] = trc_matches_ref (
        trc_filter_entry_get_matches (trc_workspace_get_entry (self->workspace, i)));

  trc_work_start (&work, &self->updating, self, g_memdup2 (&job, sizeof job));
}

static void
schedule (TrcLiveBar *self)
{
  if (self->document == NULL || self->pause_source != 0 || self->updating != NULL)
    return;

  if (self->is_due || self->is_behind || trc_document_is_growing (self->document))
    self->pause_source = g_timeout_add_once (PAUSE_MS, paused_cb, self);
  else if (trc_follower_needs_polling (trc_document_get_follower (self->document)))
    self->pause_source = g_timeout_add_once (POLL_MS, paused_cb, self);
}

static void
wake (TrcLiveBar *self)
{
  self->is_due = TRUE;
  schedule (self);
}

void
trc_live_bar_follow (TrcLiveBar *self, TrcDocument *document, TrcWorkspace *workspace)
{
  trc_live_bar_stop (self);
  if (trc_document_get_follower (document) == NULL)
    return;

  self->document = g_object_ref (document);
  g_set_object (&self->workspace, workspace);
  if (workspace != NULL)
    g_signal_connect_swapped (trc_workspace_get_session (workspace), "view-changed",
                              G_CALLBACK (describe), self);

  self->monitor =
      g_file_monitor_file (((TrcPart *) trc_document_get_parts (document)->pdata[0])->file,
                           G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_swapped (self->monitor, "changed", G_CALLBACK (wake), self);

  /* The file may have changed before the monitor was there. */
  describe (self);
  wake (self);
}

void
trc_live_bar_stop (TrcLiveBar *self)
{
  trc_work_cancel (&self->updating);
  g_clear_handle_id (&self->pause_source, g_source_remove);
  self->is_behind = FALSE;

  if (self->monitor != NULL)
    g_signal_handlers_disconnect_by_data (self->monitor, self);
  if (self->workspace != NULL)
    g_signal_handlers_disconnect_by_data (trc_workspace_get_session (self->workspace), self);
  trc_work_clear (&self->document, g_object_unref);

  g_clear_object (&self->monitor);
  g_clear_object (&self->workspace);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
trc_live_bar_dispose (GObject *object)
{
  trc_live_bar_stop (TRC_LIVE_BAR (object));

  G_OBJECT_CLASS (trc_live_bar_parent_class)->dispose (object);
}

static void
trc_live_bar_class_init (TrcLiveBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_live_bar_dispose;

  signals[UPDATED] = g_signal_new ("updated", TRC_TYPE_LIVE_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 2, TRC_TYPE_DOCUMENT, G_TYPE_BOOLEAN);
  signals[FAILED] = g_signal_new ("failed", TRC_TYPE_LIVE_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-live-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcLiveBar, label);
  gtk_widget_class_bind_template_child (widget_class, TrcLiveBar, end_button);
  gtk_widget_class_bind_template_callback (widget_class, trc_live_bar_show_end);
}

static void
trc_live_bar_init (TrcLiveBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
