#include "ui/export/trc-save.h"

#include <glib/gi18n.h>

#include "document/trc-unpack.h"
#include "ui/trc-feedback.h"
#include "ui/trc-work.h"

typedef struct
{
  GCancellable *slot;
  GWeakRef widget;
  GPtrArray *parts;
  GFile *file;
  GBytes *bytes;
  const char *failure;
  TrcRunningExport *running;
  GError *error;
} Saving;

/* The same for all names of a file. NULL if there is no such file. */
static char *
dup_identity (GFile *file)
{
  g_autoptr (GFileInfo) info = g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);

  return info != NULL ? g_file_info_get_attribute_as_string (info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
}

static gboolean
is_trace (const Saving *job)
{
  g_autofree char *identity = dup_identity (job->file);

  for (guint i = 0; i < job->parts->len && identity != NULL; i++)
    {
      g_autofree char *other = dup_identity (((const TrcPart *) job->parts->pdata[i])->file);

      if (g_strcmp0 (identity, other) == 0)
        return TRUE;
    }

  return FALSE;
}

static void
run_saving (gpointer data, GCancellable *cancellable)
{
  Saving *job = data;
  gsize size;
  const char *contents = g_bytes_get_data (job->bytes, &size);

  /* For a local file that is new, GIO would not write atomically. */
  if (is_trace (job))
    g_set_error_literal (&job->error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                         _ ("That file is the trace itself. Choose another name."));
  else if (g_file_is_native (job->file) && g_file_peek_path (job->file) != NULL)
    g_file_set_contents (g_file_peek_path (job->file), contents, (gssize) size, &job->error);
  else
    g_file_replace_contents (job->file, contents, size, NULL, FALSE, 0, NULL, NULL, &job->error);
}

static void
finish_saving (gpointer owner, gpointer data)
{
  Saving *job = data;
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&job->widget);
  g_autofree char *name = trc_dup_display_name (job->file);
  g_autofree char *text = g_strdup_printf (_ ("Exported to “%s”"), name);

  if (job->error == NULL)
    trc_running_export_succeed (job->running);
  trc_running_export_end (job->running);

  trc_work_release_application ();
  if (widget == NULL || gtk_widget_get_root (widget) == NULL)
    return;

  if (job->error != NULL)
    trc_show_alert (widget, job->failure, job->error->message);
  else
    trc_show_toast (widget, text, NULL);
}

static void
free_saving (gpointer data)
{
  Saving *job = data;

  g_weak_ref_clear (&job->widget);
  g_ptr_array_unref (job->parts);
  g_object_unref (job->file);
  g_bytes_unref (job->bytes);
  g_clear_error (&job->error);
  g_free (job);
}

TrcRunningExport *
trc_save_export (GtkWidget *widget,
                 TrcSession *session,
                 GFile *file,
                 GBytes *bytes,
                 const char *failure)
{
  static const TrcWork work = { "Save export", run_saving, finish_saving, free_saving };
  Saving *job = g_new0 (Saving, 1);

  g_weak_ref_init (&job->widget, gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY));
  job->parts = session != NULL
                   ? g_ptr_array_ref (trc_document_get_parts (trc_session_get_document (session)))
                   : g_ptr_array_new ();
  job->file = g_object_ref (file);
  job->bytes = bytes;
  job->failure = failure;
  job->running = trc_running_export_begin (widget, file);

  trc_work_hold_application ();
  trc_work_start (&work, &job->slot, NULL, job);
  return job->running;
}
