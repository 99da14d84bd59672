#include "ui/record/trc-record-dialog.h"

#include <glib/gi18n.h>
#include <unistd.h>

#include "base/trc-text.h"
#include "recorder/trc-processes.h"
#include "ui/record/trc-commands.h"
#include "ui/record/trc-record-row.h"
#include "ui/trc-compat.h"
#include "ui/trc-work.h"

#define MAX_CHARS 300
#define ITEM_KEY "item"

/* What the machine has to offer. A worker lists it. */
typedef struct
{
  GPtrArray *applications; /* TrcLaunchCommand. */
  GPtrArray *processes;    /* TrcRunningProcess. */
  GHashTable *by_program;  /* The applications. */
} Offer;

struct _TrcRecordDialog
{
  AdwWindow parent_instance;

  GtkWidget *record_button;
  GtkStack *pages;
  GtkLabel *launch_complaint;
  GtkLabel *attach_complaint;
  GtkEditable *command_row;
  GtkLabel *folder_label;
  GtkStack *suggestions;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
  GtkWidget *application_group;
  GtkListBox *application_list;
  GtkEditable *process_search;
  GtkStack *process_pages;
  GtkListBox *process_list;

  GtkWidget *owner;
  TrcRecordFunc func;
  char *folder;
  char *search; /* What was typed as the command. Choosing from a list leaves it alone. */
  gboolean is_filling;
  GCancellable *listing;
  Offer offer;
};

G_DEFINE_FINAL_TYPE (TrcRecordDialog, trc_record_dialog, ADW_TYPE_WINDOW)

static gboolean
is_attaching (TrcRecordDialog *self)
{
  return g_strcmp0 (gtk_stack_get_visible_child_name (self->pages), "attach") == 0;
}

/* @text may be NULL. */
static void
complain (TrcRecordDialog *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  g_autofree char *line = trc_text_to_line (valid, MAX_CHARS);
  GtkLabel *label = is_attaching (self) ? self->attach_complaint : self->launch_complaint;

  gtk_label_set_label (label, line);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

static void
update_state (TrcRecordDialog *self)
{
  const char *line = gtk_editable_get_text (self->command_row);
  g_auto (GStrv) argv = trc_split_command_line (line, NULL);

  gtk_widget_set_sensitive (self->record_button,
                            is_attaching (self)
                                ? gtk_list_box_get_selected_row (self->process_list) != NULL
                                : argv != NULL);
  complain (self, !is_attaching (self) && argv == NULL && line[strspn (line, " ")] != '\0'
                      ? _ ("Close every quote, and put pipes and redirections inside sh -c '…'")
                      : NULL);
}

/* Launching */

/* Returns the first row that is left, or NULL. */
static GtkListBoxRow *
filter_suggestions (TrcRecordDialog *self)
{
  GtkListBoxRow *recent = trc_record_rows_filter (self->recent_list, self->search);
  GtkListBoxRow *application = trc_record_rows_filter (self->application_list, self->search);

  gtk_widget_set_visible (self->recent_group, recent != NULL);
  gtk_widget_set_visible (self->application_group, application != NULL);
  gtk_stack_set_visible_child_name (
      self->suggestions,
      recent != NULL || application != NULL || self->listing != NULL ? "lists" : "hint");
  return recent != NULL ? recent : application;
}

static char *
dup_folder_name (const char *folder)
{
  const char *home = g_get_home_dir ();
  gboolean is_in_home =
      g_str_has_prefix (folder, home) && strchr ("/", folder[strlen (home)]) != NULL;
  g_autofree char *name = g_filename_display_name (folder + (is_in_home ? strlen (home) : 0));
  g_autofree char *line = trc_text_to_line (name, MAX_CHARS);

  return *line != '\0' ? g_strconcat (is_in_home ? "~" : "", line, NULL) : g_strdup (_ ("Home"));
}

static void
set_folder (TrcRecordDialog *self, const char *folder)
{
  g_autofree char *name = dup_folder_name (folder);

  g_free (self->folder);
  self->folder = g_strdup (folder);
  gtk_label_set_label (self->folder_label, name);
}

static void
folder_chosen_cb (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  if (g_file_peek_path (file) != NULL)
    set_folder (TRC_RECORD_DIALOG (window), g_file_peek_path (file));
  update_state (TRC_RECORD_DIALOG (window));
}

static void
choose_folder_cb (TrcRecordDialog *self)
{
  trc_compat_choose_files (GTK_WINDOW (self), _ ("Choose the Folder to Start In"),
                           TRC_CHOOSE_FOLDER, folder_chosen_cb);
}

static void
command_changed_cb (TrcRecordDialog *self)
{
  if (!self->is_filling)
    {
      g_free (self->search);
      self->search = g_strdup (gtk_editable_get_text (self->command_row));
      filter_suggestions (self);
    }

  update_state (self);
}

static void
fill (TrcRecordDialog *self, const TrcLaunchCommand *command)
{
  self->is_filling = TRUE;
  gtk_editable_set_text (self->command_row, command->line);
  self->is_filling = FALSE;

  if (command->folder != NULL)
    set_folder (self, command->folder);
}

/* The command is not run yet, so that arguments can be added. */
static void
suggestion_activated_cb (TrcRecordDialog *self, GtkListBoxRow *row)
{
  fill (self, g_object_get_data (G_OBJECT (row), ITEM_KEY));
  gtk_widget_grab_focus (GTK_WIDGET (self->command_row));
  gtk_editable_set_position (self->command_row, -1);
}

static void
forget_cb (GtkWidget *button, TrcRecordDialog *self)
{
  GtkWidget *row = gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW);

  trc_forget_command (
      ((const TrcLaunchCommand *) g_object_get_data (G_OBJECT (row), ITEM_KEY))->line);
  gtk_widget_grab_focus (GTK_WIDGET (self->command_row));
  gtk_list_box_remove (self->recent_list, row);
  filter_suggestions (self);
}

static void
add_recent (TrcRecordDialog *self, const TrcLaunchCommand *command)
{
  g_autofree char *folder = dup_folder_name (command->folder);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "valign",
                    GTK_ALIGN_CENTER, "tooltip-text", _ ("Remove from List"), "css-classes",
                    (const char *[]){ "flat", "circular", NULL }, NULL);
  GtkListBoxRow *row = trc_record_row_new (NULL, command->line, folder, "", button);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Remove from List"), -1);
  g_signal_connect (button, "clicked", G_CALLBACK (forget_cb), self);

  /* Another window may change the history meanwhile. */
  g_object_set_data_full (G_OBJECT (row), ITEM_KEY,
                          trc_launch_command_new (command->line, command->folder),
                          (GDestroyNotify) trc_launch_command_free);
  gtk_list_box_append (self->recent_list, GTK_WIDGET (row));
}

/* Attaching */

static void
filter_processes (TrcRecordDialog *self)
{
  const char *text = gtk_editable_get_text (self->process_search);
  GtkListBoxRow *first = trc_record_rows_filter (self->process_list, text);

  gtk_list_box_select_row (self->process_list, *text != '\0' ? first : NULL);
  gtk_stack_set_visible_child_name (self->process_pages,
                                    first != NULL || self->listing != NULL ? "list" : "empty");
}

static GtkListBoxRow *
new_process_row (const TrcRunningProcess *process, const TrcLaunchCommand *application)
{
  g_autoptr (GIcon) plain = g_themed_icon_new ("application-x-executable");
  g_autofree char *line = g_strjoinv (" ", process->argv);
  g_autofree char *pid = g_strdup_printf ("%d", process->pid);
  GtkListBoxRow *row = trc_record_row_new (
      application != NULL && application->icon != NULL ? application->icon : plain,
      application != NULL ? application->name : process->program, line, pid,
      g_object_new (GTK_TYPE_LABEL, "label", pid, "tooltip-text", _ ("Process ID"), "css-classes",
                    (const char *[]){ "dim-label", "numeric", NULL }, NULL));

  g_object_set_data (G_OBJECT (row), ITEM_KEY, (gpointer) process);
  return row;
}

/* Applications come first. */
static void
add_processes (TrcRecordDialog *self)
{
  int n_applications = 0;

  for (guint i = 0; i < self->offer.processes->len; i++)
    {
      const TrcRunningProcess *process = self->offer.processes->pdata[i];
      const TrcLaunchCommand *application =
          g_hash_table_lookup (self->offer.by_program, process->program);

      if (process->pid != getpid ())
        gtk_list_box_insert (self->process_list,
                             GTK_WIDGET (new_process_row (process, application)),
                             application != NULL ? n_applications++ : -1);
    }
}

/* Listing */

static void
clear_offer (Offer *offer)
{
  g_clear_pointer (&offer->by_program, g_hash_table_unref);
  g_clear_pointer (&offer->applications, g_ptr_array_unref);
  g_clear_pointer (&offer->processes, g_ptr_array_unref);
}

static void
free_offer (gpointer data)
{
  clear_offer (data);
  g_free (data);
}

static void
list_offer (gpointer data, GCancellable *cancellable)
{
  Offer *offer = data;

  *offer = (Offer){ trc_list_application_commands (), trc_list_own_processes (),
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  for (guint i = 0; i < offer->applications->len; i++)
    {
      TrcLaunchCommand *command = offer->applications->pdata[i];
      g_auto (GStrv) argv = NULL;
      char *program;

      if (!g_shell_parse_argv (command->line, NULL, &argv, NULL))
        continue;

      /* A launcher that several applications share, such as flatpak, stands for none of them. */
      program = trc_dup_program_name ((const char *const *) argv);
      g_hash_table_insert (offer->by_program, program,
                           g_hash_table_contains (offer->by_program, program) ? NULL : command);
    }
}

static void
show_offer (gpointer owner, gpointer data)
{
  g_autoptr (GIcon) plain = g_themed_icon_new ("application-x-executable");
  TrcRecordDialog *self = owner;

  trc_record_rows_clear (self->application_list);
  trc_record_rows_clear (self->process_list);
  clear_offer (&self->offer);
  self->offer = *(Offer *) data;
  *(Offer *) data = (Offer){ 0 };

  for (guint i = 0; i < self->offer.applications->len; i++)
    {
      TrcLaunchCommand *command = self->offer.applications->pdata[i];
      GtkListBoxRow *row =
          trc_record_row_new (command->icon != NULL ? command->icon : plain, command->name,
                              command->line, command->keywords, NULL);

      g_object_set_data (G_OBJECT (row), ITEM_KEY, command);
      gtk_list_box_append (self->application_list, GTK_WIDGET (row));
    }

  if (is_attaching (self))
    add_processes (self);
  filter_suggestions (self);
  filter_processes (self);
}

static void
start_listing (TrcRecordDialog *self)
{
  static const TrcWork work = { "List programs", list_offer, show_offer, free_offer };

  trc_work_start (&work, &self->listing, self, g_new0 (Offer, 1));
}

static void
page_changed_cb (TrcRecordDialog *self)
{
  if (self->func == NULL)
    return;

  if (is_attaching (self))
    start_listing (self);
  gtk_widget_grab_focus (
      GTK_WIDGET (is_attaching (self) ? self->process_search : self->command_row));
  update_state (self);
}

/* Recording */

static gboolean
start (TrcRecordDialog *self, const TrcRecordTarget *target)
{
  g_autoptr (GError) error = NULL;

  if (self->func (self->owner, target, &error))
    return TRUE;

  complain (self, error->message);
  return FALSE;
}

static gboolean
attach (TrcRecordDialog *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->process_list);
  const TrcRunningProcess *process =
      row != NULL ? g_object_get_data (G_OBJECT (row), ITEM_KEY) : NULL;

  return process != NULL && start (self, &(TrcRecordTarget){ (const char *const *) process->argv,
                                                             .pid = process->pid });
}

/* What names no program, but matches a suggestion, was a search. */
static GtkListBoxRow *
find_searched (TrcRecordDialog *self, const char *program)
{
  g_autofree char *found = g_find_program_in_path (program);

  return found == NULL && strchr (program, '/') == NULL &&
                 g_str_equal (self->search, gtk_editable_get_text (self->command_row))
             ? filter_suggestions (self)
             : NULL;
}

static gboolean
launch (TrcRecordDialog *self)
{
  g_autofree char *line = g_strstrip (g_strdup (gtk_editable_get_text (self->command_row)));
  g_auto (GStrv) argv =
      trc_split_command_line (gtk_editable_get_text (self->command_row), self->folder);
  GtkListBoxRow *searched = argv != NULL ? find_searched (self, argv[0]) : NULL;

  if (searched != NULL &&
      !g_str_equal (
          line,
          ((const TrcLaunchCommand *) g_object_get_data (G_OBJECT (searched), ITEM_KEY))->line))
    suggestion_activated_cb (self, searched);
  else if (!g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    complain (self, _ ("The folder does not exist"));
  else if (argv != NULL &&
           start (self, &(TrcRecordTarget){ (const char *const *) argv, self->folder }))
    {
      trc_remember_command (line, self->folder);
      return TRUE;
    }

  return FALSE;
}

static void
record_cb (TrcRecordDialog *self)
{
  if (is_attaching (self) ? attach (self) : launch (self))
    gtk_window_destroy (GTK_WINDOW (self));
}

void
trc_record_dialog_present (GtkWidget *owner, TrcRecordFunc func)
{
  TrcRecordDialog *self =
      g_object_new (TRC_TYPE_RECORD_DIALOG, "transient-for", gtk_widget_get_root (owner), NULL);
  const GPtrArray *recent = trc_get_recent_commands ();
  g_autofree char *folder = g_get_current_dir ();

  self->owner = owner;
  self->func = func;
  set_folder (self, folder);
  for (guint i = 0; i < recent->len; i++)
    add_recent (self, recent->pdata[i]);
  if (recent->len > 0)
    fill (self, recent->pdata[0]);

  start_listing (self);
  filter_suggestions (self);
  update_state (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->command_row));
  gtk_editable_select_region (self->command_row, 0, -1);
}

static void
trc_record_dialog_dispose (GObject *object)
{
  TrcRecordDialog *self = TRC_RECORD_DIALOG (object);

  /* These are emitted while the children go. */
  if (self->func != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->pages, self);
      g_signal_handlers_disconnect_by_data (self->process_list, self);
      self->func = NULL;
    }

  trc_work_cancel (&self->listing);
  G_OBJECT_CLASS (trc_record_dialog_parent_class)->dispose (object);
}

static void
trc_record_dialog_finalize (GObject *object)
{
  TrcRecordDialog *self = TRC_RECORD_DIALOG (object);

  clear_offer (&self->offer);
  g_free (self->folder);
  g_free (self->search);
  G_OBJECT_CLASS (trc_record_dialog_parent_class)->finalize (object);
}

static void
trc_record_dialog_class_init (TrcRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_record_dialog_dispose;
  G_OBJECT_CLASS (klass)->finalize = trc_record_dialog_finalize;

  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/record/trc-record-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, record_button);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, launch_complaint);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, attach_complaint);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, command_row);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, folder_label);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, suggestions);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, recent_group);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, recent_list);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, application_group);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, application_list);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, process_search);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, process_pages);
  gtk_widget_class_bind_template_child (widget_class, TrcRecordDialog, process_list);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder_cb);
  gtk_widget_class_bind_template_callback (widget_class, command_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, filter_processes);
  gtk_widget_class_bind_template_callback (widget_class, page_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, record_cb);
  gtk_widget_class_bind_template_callback (widget_class, suggestion_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_state);
}

static void
trc_record_dialog_init (TrcRecordDialog *self)
{
  self->search = g_strdup ("");
  gtk_widget_init_template (GTK_WIDGET (self));
}
