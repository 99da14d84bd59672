#include "ui/window/trc-change-bar.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/trc-work.h"
#include "ui/window/trc-file-states.h"

/* A recorder causes a stream of events, and removes a file just before it makes the next. */
#define PAUSE_MS 200
#define MAX_CHARS 200

struct _TrcChangeBar
{
  AdwBin parent_instance;

  GtkLabel *label;

  GPtrArray *parts;
  TrcFileStates *file_states;
  GPtrArray *monitors;
  guint pause_source;
  GCancellable *work;
  gboolean is_due;
  gboolean is_rewritten;
  TrcFileChange shown;
};

G_DEFINE_FINAL_TYPE (TrcChangeBar, trc_change_bar, ADW_TYPE_BIN)

typedef struct
{
  TrcDocument *document; /* Only for taking the file states. */
  gint64 loaded_us;
  TrcFileStates *file_states;
  TrcFileChange change;
  guint part;
} Job;

static void schedule_check (TrcChangeBar *self);

static char *
describe (TrcFileChange change, const char *name)
{
  if (change == TRC_FILE_GONE)
    return g_strdup_printf (_ ("“%s” has been moved or deleted"), name);
  if (change == TRC_FILE_REPLACED)
    return g_strdup_printf (_ ("“%s” has changed on disk"), name);

  return g_strdup_printf (
      _ ("“%s” has changed on disk, so the details of events may be missing or wrong"), name);
}

/* Only news is shown, or the bar could not be dismissed. */
static void
show_change (TrcChangeBar *self, TrcFileChange change, guint part)
{
  g_autofree char *name =
      trc_text_to_line (((TrcPart *) self->parts->pdata[part])->name, MAX_CHARS);
  g_autofree char *text = NULL;

  if (change == TRC_FILE_UNCHANGED && self->is_rewritten)
    change = TRC_FILE_REWRITTEN;
  if (change == self->shown)
    return;

  self->shown = change;
  text = describe (change, name);
  gtk_label_set_text (self->label, text);
  gtk_widget_set_visible (GTK_WIDGET (self), change != TRC_FILE_UNCHANGED);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_clear_object (&job->document);
  g_clear_pointer (&job->file_states, trc_file_states_unref);
  g_free (job);
}

static void
run_check (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->change = trc_file_states_check (job->file_states, &job->part);
}

static void
finish_check (gpointer owner, gpointer data)
{
  TrcChangeBar *self = owner;
  const Job *job = data;

  show_change (self, job->change, job->part);
  if (self->is_due)
    schedule_check (self);
}

static void
check (gpointer user_data)
{
  static const TrcWork work = { "Check files", run_check, finish_check, free_job };
  TrcChangeBar *self = user_data;

  self->pause_source = 0;
  self->is_due = FALSE;
  trc_work_start (
      &work, &self->work, self,
      g_memdup2 (&(Job){ .file_states = trc_file_states_ref (self->file_states) }, sizeof (Job)));
}

static void
schedule_check (TrcChangeBar *self)
{
  self->is_due = TRUE;
  if (self->file_states != NULL && self->pause_source == 0 && self->work == NULL)
    self->pause_source = g_timeout_add_once (PAUSE_MS, check, self);
}

static void
add_monitors (TrcChangeBar *self,
              const GPtrArray *files,
              GFileMonitor *(*watch) (GFile *, GFileMonitorFlags, GCancellable *, GError **) )
{
  for (guint i = 0; i < files->len; i++)
    {
      GFileMonitor *monitor = watch (files->pdata[i], G_FILE_MONITOR_NONE, NULL, NULL);

      if (monitor != NULL)
        {
          g_signal_connect_object (monitor, "changed", G_CALLBACK (schedule_check), self,
                                   G_CONNECT_SWAPPED);
          g_ptr_array_add (self->monitors, monitor);
        }
    }
}

static void
run_reading (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->file_states = trc_file_states_take (job->document, job->loaded_us, cancellable);
}

static void
finish_reading (gpointer owner, gpointer data)
{
  TrcChangeBar *self = owner;

  self->file_states = trc_file_states_ref (((Job *) data)->file_states);
  add_monitors (self, trc_file_states_get_files (self->file_states), g_file_monitor_file);
  add_monitors (self, trc_file_states_get_folders (self->file_states), g_file_monitor_directory);

  /* A file may have changed before its monitor was there. */
  check (self);
}

static void
stop (TrcChangeBar *self)
{
  trc_work_cancel (&self->work);
  trc_work_clear (&self->file_states, trc_file_states_unref);
  g_clear_handle_id (&self->pause_source, g_source_remove);
  g_clear_pointer (&self->monitors, g_ptr_array_unref);
  trc_work_clear (&self->parts, g_ptr_array_unref);
}

void
trc_change_bar_watch (TrcChangeBar *self, TrcDocument *document, gint64 loaded_us)
{
  static const TrcWork work = { "Read file states", run_reading, finish_reading, free_job };

  stop (self);
  self->parts = g_ptr_array_ref (trc_document_get_parts (document));
  self->monitors = g_ptr_array_new_with_free_func (g_object_unref);
  self->is_rewritten = FALSE;
  show_change (self, TRC_FILE_UNCHANGED, 0);
  trc_work_start (&work, &self->work, self,
                  g_memdup2 (&(Job){ g_object_ref (document), loaded_us }, sizeof (Job)));
}

void
trc_change_bar_report_rewriting (TrcChangeBar *self)
{
  self->is_rewritten = TRUE;
  schedule_check (self);
}

static void
dismiss_cb (TrcChangeBar *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

/* Monitors miss what another machine does, or what happens behind a link. So the files are also
 * checked when the user comes back to the window. */
static void
trc_change_bar_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (trc_change_bar_parent_class)->root (widget);

  g_signal_connect_swapped (gtk_widget_get_root (widget), "notify::is-active",
                            G_CALLBACK (schedule_check), widget);
}

static void
trc_change_bar_unroot (GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_data (gtk_widget_get_root (widget), widget);

  GTK_WIDGET_CLASS (trc_change_bar_parent_class)->unroot (widget);
}

static void
trc_change_bar_dispose (GObject *object)
{
  stop (TRC_CHANGE_BAR (object));

  G_OBJECT_CLASS (trc_change_bar_parent_class)->dispose (object);
}

static void
trc_change_bar_class_init (TrcChangeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_change_bar_dispose;
  widget_class->root = trc_change_bar_root;
  widget_class->unroot = trc_change_bar_unroot;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-change-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcChangeBar, label);
  gtk_widget_class_bind_template_callback (widget_class, dismiss_cb);
}

static void
trc_change_bar_init (TrcChangeBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
