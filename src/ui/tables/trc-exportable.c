#include "ui/tables/trc-exportable.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

#include "ui/export/trc-running-export.h"
#include "ui/trc-feedback.h"
#include "ui/trc-work.h"

/* Also how long an export may take before its progress is shown at all. */
#define PROGRESS_INTERVAL_MS 250

G_DEFINE_INTERFACE (TrcExportable, trc_exportable, GTK_TYPE_WIDGET)

typedef struct
{
  TrcExport export;
  GFile *file;
  GFile *draft;
  GOutputStream *stream;
  GCancellable *writing; /* Cancelled with the work, and by an error. */
  atomic_uint_least64_t size;
  GError *error;
} Job;

/* The main thread's side of a job. The overlay owns it, so closing a tab cancels the export. */
typedef struct
{
  AdwToastOverlay *toasts;
  AdwToast *progress;
  guint progress_source;
  GCancellable *work;
  Job *job;
  TrcRunningExport *running;
} Saving;

static void
trc_exportable_default_init (TrcExportableInterface *iface)
{
}

TrcExportable *
trc_exportable_find (GtkWidget *root)
{
  TrcExportable *found = TRC_IS_EXPORTABLE (root) ? TRC_EXPORTABLE (root) : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_get_visible (child) && gtk_widget_get_child_visible (child))
      found = trc_exportable_find (child);

  return found;
}

static void
write_cb (const char *text, gsize length, gpointer data)
{
  Job *job = data;

  if (job->error == NULL &&
      !g_output_stream_write_all (job->stream, text, length, NULL, job->writing, &job->error))
    g_cancellable_cancel (job->writing);
  job->size += length;
}

/* g_file_replace() would show a new file while it is only half written. */
static void
run (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (GFileOutputStream) stream = g_file_create (job->draft, 0, cancellable, &job->error);
  TrcCsv *csv;

  if (stream == NULL)
    return;

  job->stream = G_OUTPUT_STREAM (stream);
  csv = trc_csv_new (write_cb, job);
  job->export.write (job->export.data, csv, job->writing);
  trc_csv_finish (csv);

  if (job->error != NULL || !g_output_stream_close (job->stream, job->writing, &job->error) ||
      !g_file_move (job->draft, job->file, G_FILE_COPY_OVERWRITE, job->writing, NULL, NULL,
                    &job->error))
    g_file_delete (job->draft, NULL, NULL);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  job->export.free (job->export.data);
  g_object_unref (job->file);
  g_object_unref (job->draft);
  g_object_unref (job->writing);
  g_clear_error (&job->error);
  g_free (job);
}

static void
stop (Saving *self)
{
  /* The program may quit before the worker can tidy up. */
  if (self->work != NULL)
    {
      g_cancellable_cancel (self->job->writing);
      g_file_delete (self->job->draft, NULL, NULL);
    }

  trc_work_cancel (&self->work);
  g_clear_handle_id (&self->progress_source, g_source_remove);

  if (self->progress != NULL)
    g_signal_handlers_disconnect_by_data (self->progress, self);
}

static void
free_saving (gpointer data)
{
  Saving *self = data;

  stop (self);
  trc_running_export_end (self->running);
  g_clear_object (&self->progress);
  g_free (self);
}

static void
forget (Saving *self)
{
  g_autofree char *key = g_strdup_printf ("saving-%p", (void *) self);

  g_object_set_data (G_OBJECT (self->toasts), key, NULL);
}

static void
show_error (AdwToastOverlay *toasts, const char *message)
{
  trc_show_alert (GTK_WIDGET (toasts), _ ("Could Not Export Table"), message);
}

static void
finish (gpointer owner, gpointer data)
{
  Saving *self = owner;
  const Job *job = data;

  stop (self);
  if (self->progress != NULL)
    adw_toast_dismiss (self->progress);

  if (job->error != NULL)
    show_error (self->toasts, job->error->message);
  else
    {
      adw_toast_overlay_add_toast (self->toasts, adw_toast_new (_ ("Table exported")));
      trc_running_export_succeed (self->running);
    }

  forget (self);
}

static gboolean
show_progress_cb (gpointer user_data)
{
  Saving *self = user_data;
  g_autofree char *size = g_format_size (self->job->size);
  /* Translators: %s is a size, such as "12 MB". */
  g_autofree char *title = g_strdup_printf (_ ("Exporting table… %s"), size);

  if (self->progress == NULL)
    {
      self->progress = g_object_new (ADW_TYPE_TOAST, "title", title, "timeout", 0, "button-label",
                                     _ ("_Cancel"), NULL);
      g_signal_connect_swapped (self->progress, "button-clicked", G_CALLBACK (forget), self);
      adw_toast_overlay_add_toast (self->toasts, g_object_ref (self->progress));
    }

  adw_toast_set_title (self->progress, title);
  return G_SOURCE_CONTINUE;
}

void
trc_exportable_save (TrcExportable *self, GFile *file, AdwToastOverlay *toasts)
{
  static const TrcWork work = { "Export table", run, finish, free_job };
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *name = g_strdup_printf (".tracery-%08x.csv", g_random_int ());
  g_autofree char *key = NULL;
  TrcExport export;
  Saving *saving;

  if (!TRC_EXPORTABLE_GET_IFACE (self)->prepare (self, &export))
    {
      show_error (toasts, _ ("There is no table to export yet."));
      return;
    }

  saving = g_new0 (Saving, 1);
  saving->toasts = toasts;
  saving->running = trc_running_export_begin (GTK_WIDGET (toasts), file);
  saving->progress_source = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress_cb, saving);
  saving->job = g_new0 (Job, 1);
  saving->job->export = export;
  saving->job->file = g_object_ref (file);
  saving->job->draft = g_file_get_child (folder != NULL ? folder : file, name);
  saving->job->writing = g_cancellable_new ();

  key = g_strdup_printf ("saving-%p", (void *) saving);
  g_object_set_data_full (G_OBJECT (toasts), key, saving, free_saving);
  trc_work_start (&work, &saving->work, saving, saving->job);
}
