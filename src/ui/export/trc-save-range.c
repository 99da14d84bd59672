#include "ui/export/trc-save-range.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "document/trc-unpack.h"
#include "ui/export/trc-running-export.h"
#include "ui/trc-feedback.h"
#include "ui/trc-work.h"

/* Also how long it may take before its progress is shown at all. */
#define PROGRESS_INTERVAL_MS 250
#define MAX_CHARS 400
#define GROUP_SPACING 18
#define SHADOW_MARGIN 4
#define MAX_REPORT_HEIGHT 420

typedef struct
{
  TrcConversion conversion;
  GFile *file;
  TrcProgress progress;
  TrcConversionReport *report;
  GError *error;
} Job;

/* The main thread's side of a job, which the overlay owns. */
typedef struct
{
  AdwToastOverlay *toasts;
  char *key;
  AdwToast *toast;
  guint timeout;
  GCancellable *work;
  Job *job;
  TrcRunningExport *running;
} Watch;

static void
run (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->report = trc_conversion_run (&job->conversion, cancellable, &job->error);
}

static gboolean
release_application_cb (gpointer unused)
{
  trc_work_release_application ();
  return G_SOURCE_REMOVE;
}

/* The application is held until now, so that a cancelled job can still remove its draft. */
static void
free_job (gpointer data)
{
  Job *job = data;

  g_object_unref (job->conversion.document);
  trc_selection_clear (&job->conversion.selection);
  g_object_unref (job->file);
  g_clear_pointer (&job->report, trc_conversion_report_free);
  g_clear_error (&job->error);
  g_free (job);
  g_idle_add (release_application_cb, NULL);
}

static void
free_watch (gpointer data)
{
  Watch *self = data;

  trc_work_cancel (&self->work);
  g_source_remove (self->timeout);
  trc_running_export_end (self->running);
  if (self->toast != NULL)
    g_signal_handlers_disconnect_by_data (self->toast, self);
  g_clear_object (&self->toast);
  g_free (self->key);
  g_free (self);
}

static void
end_watch (Watch *self)
{
  g_object_set_data (G_OBJECT (self->toasts), self->key, NULL);
}

static void
add_lines (GtkBox *box, const char *heading, GStrv lines)
{
  GtkWidget *group;

  if (lines[0] == NULL)
    return;

  group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", heading, NULL);
  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *text = trc_text_to_line (*line, MAX_CHARS);
      AdwPreferencesRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

      adw_preferences_row_set_title (row, text);
      adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), GTK_WIDGET (row));
    }

  gtk_box_append (box, group);
}

static void
show_report (GtkWidget *widget, const char *name, const TrcConversionReport *report)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), _ ("Range Saved"), NULL));
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                 GROUP_SPACING, "margin-start", SHADOW_MARGIN, "margin-end",
                                 SHADOW_MARGIN, "margin-bottom", SHADOW_MARGIN, NULL);
  g_autofree char *shown_name = trc_text_to_line (name, MAX_CHARS);

  adw_message_dialog_format_body (dialog, _ ("“%s” differs from the trace in these ways."),
                                  shown_name);
  add_lines (GTK_BOX (box), _ ("Changed"), report->changes);
  add_lines (GTK_BOX (box), _ ("Left Out as Private"), report->private_parts);

  adw_message_dialog_set_extra_child (
      dialog, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", box, "hscrollbar-policy",
                            GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                            "max-content-height", MAX_REPORT_HEIGHT, NULL));
  adw_message_dialog_add_response (dialog, "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
finish (gpointer owner, gpointer data)
{
  Watch *self = owner;
  const Job *job = data;
  GtkWidget *widget = GTK_WIDGET (self->toasts);
  g_autofree char *name = trc_dup_display_name (job->file);
  g_autofree char *text = g_strdup_printf (_ ("Saved as “%s”"), name);

  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  if (job->error == NULL && job->report->changes[0] == NULL)
    trc_running_export_succeed (self->running);
  end_watch (self);

  if (gtk_widget_get_root (widget) == NULL)
    return;

  if (job->error != NULL)
    trc_show_alert (widget, _ ("Could Not Save Range"), job->error->message);
  else if (job->report->changes[0] != NULL || job->report->private_parts[0] != NULL)
    show_report (widget, name, job->report);
  else
    trc_show_toast (widget, text, NULL);
}

static gboolean
show_progress_cb (gpointer user_data)
{
  Watch *self = user_data;
  guint64 done = self->job->progress.done, total = self->job->progress.total;
  g_autofree char *title =
      /* Translators: %u is a percentage. */
      g_strdup_printf (_ ("Saving range… %u%%"), (guint) MIN (100 * done / MAX (total, 1), 99));

  if (self->toast == NULL)
    {
      self->toast = g_object_new (ADW_TYPE_TOAST, "title", title, "timeout", 0, "button-label",
                                  _ ("_Cancel"), NULL);
      g_signal_connect_swapped (self->toast, "button-clicked", G_CALLBACK (end_watch), self);
      adw_toast_overlay_add_toast (self->toasts, g_object_ref (self->toast));
    }

  adw_toast_set_title (self->toast, title);
  return G_SOURCE_CONTINUE;
}

TrcRange
trc_save_range_get (TrcSession *session)
{
  const TrcModel *model = trc_session_get_model (session);
  TrcView view = trc_session_get_view (session);
  TrcRange range = trc_session_get_range (session) != NULL ? *trc_session_get_range (session)
                                                           : trc_view_to_range (view);

  return !trc_model_has_time (model) ||
                 (range.begin_ns <= model->time.begin_ns && range.end_ns >= model->time.end_ns)
             ? TRC_RANGE_ALL
             : range;
}

void
trc_save_range (AdwToastOverlay *toasts,
                TrcSession *session,
                const TrcSinkFormat *format,
                gboolean keeps_private,
                GFile *file)
{
  static const TrcWork work = { "Save range", run, finish, free_job };
  Watch *self;
  Job *job;

  if (g_file_peek_path (file) == NULL)
    {
      trc_show_alert (GTK_WIDGET (toasts), _ ("Could Not Save Range"),
                      _ ("Choose a place on this computer, or one that is mounted on it."));
      return;
    }

  job = g_new0 (Job, 1);
  job->file = g_object_ref (file);
  job->conversion = (TrcConversion){ g_object_ref (trc_session_get_document (session)),
                                     trc_selection_copy (trc_session_get_selection (session)),
                                     format,
                                     g_file_peek_path (job->file),
                                     &job->progress,
                                     !keeps_private };
  job->conversion.selection.range = trc_save_range_get (session);

  self = g_new (Watch, 1);
  *self = (Watch){ toasts, g_strdup_printf ("save-range-%p", (void *) job),
                   .timeout = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress_cb, self),
                   .job = job };
  self->running = trc_running_export_begin (GTK_WIDGET (toasts), file);
  g_object_set_data_full (G_OBJECT (toasts), self->key, self, free_watch);

  trc_work_hold_application ();
  trc_work_start (&work, &self->work, self, job);
}
