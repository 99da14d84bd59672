#include "config.h"

#include "ui/record/trc-record-button.h"

#include <glib/gi18n.h>
#include <wordexp.h>

#include "recorder/trc-recorder.h"
#include "ui/trc-feedback.h"
#include "ui/window/trc-window.h"

struct _TrcRecordButton
{
  GtkButton parent_instance;

  GtkLabel *clock;

  char *command_line; /* The last one, which is offered again. */
  TrcRecorder *recorder;
  GApplication *application; /* Held while recording, so that the capture is finished. */
  gint64 begin_us;
  guint clock_id;
};

G_DEFINE_FINAL_TYPE (TrcRecordButton, trc_record_button, GTK_TYPE_BUTTON)

static void run_recorder (TrcRecordButton *self);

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
  if (trc_recorder_has_program_failed (recorder))
    show_failure (self, text, trc_recorder_get_last_words (recorder));
  else if (*text != '\0')
    trc_show_alert (GTK_WIDGET (self), _ ("Recording Ended"), text);
}

static void
recorded_cb (GObject *object, GAsyncResult *result, gpointer user_data)
{
  TrcRecordButton *self = TRC_RECORD_BUTTON (object);
  g_autoptr (GError) error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    {
      finish (self);
      return;
    }

  if (gtk_widget_get_root (GTK_WIDGET (self)) != NULL)
    trc_show_alert (GTK_WIDGET (self), _ ("Could Not Record"), error->message);
  run_recorder (self);
}

static void
record_in_thread (GTask *task, gpointer object, gpointer recorder, GCancellable *cancellable)
{
  GError *error = NULL;

  if (trc_recorder_run (recorder, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
run_recorder (TrcRecordButton *self)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, recorded_cb, NULL);

  g_task_set_task_data (task, self->recorder, NULL);
  g_task_run_in_thread (task, record_in_thread);
}

/* Names the capture after the program and the time. If the folder cannot be made, writing says so.
 */
static char *
choose_path (const char *program)
{
  g_autofree char *folder =
      g_build_filename (g_get_user_data_dir (), "tracery", "recordings", NULL);
  g_autofree char *name = g_path_get_basename (program);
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

/* Quotes, ~, variables and leading assignments work as in a shell. Returns NULL for what is not one
 * command. */
static GStrv
split_command_line (const char *command_line)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  wordexp_t words;
  GStrv argv;

  if (wordexp (command_line, &words, WRDE_NOCMD) != 0)
    return NULL;

  /* Taken for the program, an assignment would put its value into the capture's name. */
  if (words.we_wordc > 0 && words.we_wordv[0][strcspn (words.we_wordv[0], "=/")] == '=')
    g_strv_builder_add (builder, "env");
  for (gsize i = 0; i < words.we_wordc; i++)
    g_strv_builder_add (builder, words.we_wordv[i]);

  argv = words.we_wordc > 0 ? g_strv_builder_end (builder) : NULL;
  wordfree (&words);
  return argv;
}

static void
start (TrcRecordButton *self, const char *const *argv)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
  g_autofree char *path = choose_path (argv[0]);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) error = NULL;

  self->recorder =
      trc_recorder_new (argv, NULL, path, TRC_RECORD_DETACHED, TRC_SAMPLING_AUTO, &error);
  if (self->recorder == NULL)
    {
      trc_show_alert (GTK_WIDGET (self), _ ("Could Not Record"), error->message);
      return;
    }

  self->application = G_APPLICATION (gtk_window_get_application (window));
  if (self->application != NULL)
    g_application_hold (self->application);

  self->begin_us = g_get_monotonic_time ();
  self->clock_id = g_timeout_add (1000, update_clock, self);
  update_clock (self);
  show_state (self);
  run_recorder (self);
  trc_window_follow (TRC_WINDOW (window), file);
}

static void
record_response_cb (TrcRecordButton *self, const char *response, AdwMessageDialog *dialog)
{
  GtkEditable *entry = trc_find_descendant (GTK_WIDGET (dialog), GTK_TYPE_ENTRY);
  g_auto (GStrv) argv = split_command_line (gtk_editable_get_text (entry));

  if (argv == NULL || self->recorder != NULL)
    return;

  g_free (self->command_line);
  self->command_line = g_strdup (gtk_editable_get_text (entry));
  start (self, (const char *const *) argv);
}

static void
command_changed_cb (GtkEditable *entry, AdwMessageDialog *dialog)
{
  const char *text = gtk_editable_get_text (entry);
  g_auto (GStrv) argv = split_command_line (text);

  adw_message_dialog_set_response_enabled (dialog, "record", argv != NULL);
  gtk_widget_set_visible (gtk_widget_get_next_sibling (GTK_WIDGET (entry)),
                          argv == NULL && text[strspn (text, " ")] != '\0');
}

static void
ask_for_command (GtkWidget *window)
{
  TrcRecordButton *self = trc_find_descendant (window, TRC_TYPE_RECORD_BUTTON);
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/app/tracery/Tracery/record/trc-record-dialog.ui");
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));
  GtkEditable *entry = GTK_EDITABLE (gtk_builder_get_object (builder, "entry"));

  g_signal_connect_object (entry, "changed", G_CALLBACK (command_changed_cb), dialog, 0);
  g_signal_connect_object (dialog, "response::record", G_CALLBACK (record_response_cb), self,
                           G_CONNECT_SWAPPED);
  if (self->command_line != NULL)
    gtk_editable_set_text (entry, self->command_line);

  gtk_window_set_transient_for (dialog, GTK_WINDOW (window));
  gtk_window_present (dialog);
  gtk_widget_grab_focus (GTK_WIDGET (entry));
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
    ask_for_command (window);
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

  g_free (self->command_line);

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
