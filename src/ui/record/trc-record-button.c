#include "config.h"

#include "ui/record/trc-record-button.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "recorder/trc-processes.h"
#include "recorder/trc-recorder.h"
#include "ui/record/trc-record-dialog.h"
#include "ui/trc-feedback.h"
#include "ui/window/trc-window.h"

struct _TrcRecordButton
{
  GtkButton parent_instance;

  GtkLabel *clock;

  /* Of the latest recording. */
  char *program;
  GPid successor;

  TrcRecorder *recorder;
  GApplication *application; /* Held while recording, so that the capture is finished. */
  gint64 begin_us;
  GThread *thread;
  guint clock_id;
};

G_DEFINE_FINAL_TYPE (TrcRecordButton, trc_record_button, GTK_TYPE_BUTTON)

static void run_recorder (TrcRecordButton *self);
static gboolean start (GtkWidget *widget, const TrcRecordTarget *target, GError **error);

static gboolean
update_clock (gpointer user_data)
{
  TrcRecordButton *self = user_data;
  int seconds = (int) ((g_get_monotonic_time () - self->begin_us) / G_USEC_PER_SEC);
  g_autofree char *text = g_strdup_printf ("%d:%02d", seconds / 60, seconds % 60);

  gtk_label_set_label (self->clock, text);
  return G_SOURCE_CONTINUE;
}

static void
show_state (TrcRecordButton *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  gtk_widget_set_visible (widget, self->recorder != NULL);
  gtk_widget_set_sensitive (widget, TRUE);
  gtk_widget_action_set_enabled (GTK_WIDGET (gtk_widget_get_root (widget)), "win.record",
                                 self->recorder == NULL);
}

static void
show_failure (TrcRecordButton *self, const char *remarks, const char *last_words)
{
  AdwMessageDialog *dialog = trc_show_alert (GTK_WIDGET (self), _ ("The Program Failed"), remarks);
  GtkWidget *label;

  if (last_words == NULL)
    return;

  label =
      g_object_new (GTK_TYPE_LABEL, "label", last_words, "xalign", 0.0, "selectable", TRUE, "wrap",
                    TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 60, "css-classes",
                    (const char *[]){ "monospace", "caption", NULL }, "margin-start", 12,
                    "margin-end", 12, "margin-top", 9, "margin-bottom", 9, NULL);
  adw_message_dialog_set_extra_child (dialog,
                                      g_object_new (ADW_TYPE_BIN, "child", label, "css-classes",
                                                    (const char *[]){ "card", NULL }, NULL));
}

static void
attach_to_successor_cb (TrcRecordButton *self)
{
  g_autoptr (GError) error = NULL;

  if (!start (GTK_WIDGET (self),
              &(TrcRecordTarget){ (const char *[]){ self->program, NULL }, .pid = self->successor },
              &error))
    trc_show_alert (GTK_WIDGET (self), _ ("Could Not Record"), error->message);
}

static void
show_handover (TrcRecordButton *self, const char *remarks)
{
  AdwMessageDialog *dialog = trc_show_alert (GTK_WIDGET (self), _ ("Already Running"), remarks);

  if (self->successor == getpid ())
    return;

  adw_message_dialog_add_response (dialog, "attach", _ ("_Attach Instead"));
  g_signal_connect_object (dialog, "response::attach", G_CALLBACK (attach_to_successor_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
finish (TrcRecordButton *self)
{
  g_autoptr (TrcRecorder) recorder = g_steal_pointer (&self->recorder);
  g_auto (GStrv) remarks = trc_recorder_list_remarks (recorder);
  g_autofree char *text = g_strjoinv (" ", remarks);

  g_clear_handle_id (&self->clock_id, g_source_remove);
  g_clear_pointer (&self->application, g_application_release);
  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;

  show_state (self);
  self->successor = trc_recorder_get_successor (recorder);
  if (self->successor != 0)
    show_handover (self, text);
  else if (trc_recorder_has_program_failed (recorder))
    show_failure (self, text, trc_recorder_get_last_words (recorder));
  else if (*text != '\0')
    trc_show_alert (GTK_WIDGET (self), _ ("Recording Ended"), text);
}

static void
recorded_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  TrcRecordButton *self = TRC_RECORD_BUTTON (object);
  g_autoptr (GTask) task = G_TASK (result);
  g_autoptr (GError) error = NULL;

  g_thread_join (g_steal_pointer (&self->thread));
  if (g_task_propagate_boolean (task, &error))
    {
      finish (self);
      return;
    }

  if (gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
    trc_show_alert (GTK_WIDGET (self), _ ("Could Not Record"), error->message);
  run_recorder (self);
}

static gpointer
record_in_thread (gpointer task)
{
  GError *error = NULL;

  if (trc_recorder_run (g_task_get_task_data (task), &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);

  return NULL;
}

/* On a thread of its own: those of GTask have a low priority here, which the program would inherit.
 */
static void
run_recorder (TrcRecordButton *self)
{
  GTask *task = g_task_new (self, NULL, recorded_cb, NULL);

  g_task_set_task_data (task, self->recorder, NULL);
  self->thread = g_thread_new ("record", record_in_thread, task);
}

/* Names the capture after the program and the time. If the folder cannot be made, writing says so.
 */
static char *
choose_path (const char *const *argv)
{
  g_autofree char *folder =
      g_build_filename (g_get_user_data_dir (), "tracery", "recordings", NULL);
  g_autofree char *name = trc_dup_program_name (argv);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%F-%H%M%S");
  char *path = g_strdup_printf ("%s/%s-%s.syscap", folder, name, date);

  g_mkdir_with_parents (folder, 0700);
  for (int i = 2; g_file_test (path, G_FILE_TEST_EXISTS); i++)
    {
      g_free (path);
      path = g_strdup_printf ("%s/%s-%s-%d.syscap", folder, name, date, i);
    }

  return path;
}

static gboolean
start (GtkWidget *widget, const TrcRecordTarget *target, GError **error)
{
  TrcRecordButton *self = TRC_RECORD_BUTTON (widget);
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));
  g_autofree char *path = choose_path (target->argv);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  if (self->recorder != NULL)
    return TRUE;

  self->recorder = target->pid != 0
                       ? trc_recorder_new_for_process (target->pid, path, TRC_SAMPLING_AUTO, error)
                       : trc_recorder_new (target->argv, target->folder, path, TRC_RECORD_DETACHED,
                                           TRC_SAMPLING_AUTO, error);
  if (self->recorder == NULL)
    return FALSE;

  g_free (self->program);
  self->program = trc_dup_program_name (target->argv);
  gtk_widget_set_tooltip_text (widget, target->pid != 0 ? _ ("End the Recording")
                                                        : _ ("End the Program and the Recording"));

  self->application = G_APPLICATION (gtk_window_get_application (window));
  if (self->application != NULL)
    g_application_hold (self->application);

  self->begin_us = g_get_monotonic_time ();
  self->clock_id = g_timeout_add (1000, update_clock, self);
  update_clock (self);
  show_state (self);
  run_recorder (self);
  trc_window_follow (TRC_WINDOW (window), file);
  return TRUE;
}

/* To reach the host's programs, the Flatpak would need the permission to leave its sandbox. */
static void
record_cb (GtkWidget *window, const char *name, GVariant *parameter)
{
  if (g_strcmp0 (g_getenv ("FLATPAK_ID"), APPLICATION_ID) == 0)
    trc_show_alert (
        window, _ ("Cannot Record from the Sandbox"),
        _ ("As a Flatpak, Tracery is not allowed to run your programs. Record with Sysprof, or "
           "with “tracery-cli record” from a native installation, and open the capture here."));
  else
    trc_record_dialog_present (trc_find_descendant (window, TRC_TYPE_RECORD_BUTTON), start);
}

void
trc_record_class_add_actions (GtkWidgetClass *window_class)
{
  gtk_widget_class_install_action (window_class, "win.record", NULL, record_cb);
  gtk_widget_class_add_binding_action (window_class, GDK_KEY_r, GDK_CONTROL_MASK, "win.record",
                                       NULL);
}

static void
trc_record_button_clicked (GtkButton *button)
{
  TrcRecordButton *self = TRC_RECORD_BUTTON (button);

  if (self->recorder != NULL)
    trc_recorder_stop (self->recorder, SIGTERM);
  gtk_widget_set_sensitive (GTK_WIDGET (self), FALSE);
}

/* Closing the window is as good as Stop. The task keeps the button until the capture is finished.
 */
static void
trc_record_button_unroot (GtkWidget *widget)
{
  TrcRecordButton *self = TRC_RECORD_BUTTON (widget);

  if (self->recorder != NULL)
    trc_recorder_stop (self->recorder, SIGTERM);
  g_clear_handle_id (&self->clock_id, g_source_remove);

  GTK_WIDGET_CLASS (trc_record_button_parent_class)->unroot (widget);
}

static void
trc_record_button_finalize (GObject *object)
{
  TrcRecordButton *self = TRC_RECORD_BUTTON (object);

  g_free (self->program);

  G_OBJECT_CLASS (trc_record_button_parent_class)->finalize (object);
}

static void
trc_record_button_class_init (TrcRecordButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_record_button_finalize;
  GTK_BUTTON_CLASS (klass)->clicked = trc_record_button_clicked;
  widget_class->unroot = trc_record_button_unroot;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/record/trc-record-button.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcRecordButton, clock);
}

static void
trc_record_button_init (TrcRecordButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
