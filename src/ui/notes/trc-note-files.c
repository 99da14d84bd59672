#include "ui/notes/trc-note-files.h"

#include <glib/gi18n.h>

#include "ui/export/trc-save.h"
#include "ui/notes/trc-notes.h"
#include "ui/trc-feedback.h"
#include "ui/trc-work.h"

typedef struct
{
  GCancellable *slot;
  GWeakRef widget;
  GWeakRef notes;
  GFile *file;
  GPtrArray *parts;
  GTree *read;    /* May be NULL. */
  GPtrArray *own; /* The notes in @read that belong to @parts. */
  GError *error;

  guint n_added;
  guint n_known;
  guint n_foreign;
  const char *foreign_name; /* Of a trace that is not open here. */
} Import;

void
trc_export_notes (GtkWidget *widget, TrcSession *session, GFile *file)
{
  trc_save_export (widget, session, file, trc_notes_export (trc_session_get_notes (session)),
                   _ ("Could Not Export Notes"));
}

static void
rescue_ended_cb (TrcRecordStore *record_store, TrcRunningExport *export)
{
  if (trc_running_export_has_succeeded (export))
    trc_record_store_mark_rescued (record_store);
}

void
trc_rescue_notes (GtkWidget *widget, TrcSession *session, GPtrArray *record_stores, GFile *file)
{
  g_autoptr (GTree) notes = trc_records_new (&trc_note_kind);
  TrcRunningExport *export;

  for (guint i = 0; i < record_stores->len; i++)
    trc_records_apply (notes, trc_record_store_get_records (record_stores->pdata[i]));

  export = trc_save_export (widget, session, file, trc_records_serialize (&trc_note_kind, notes),
                            _ ("Could Not Export Notes"));
  for (guint i = 0; i < record_stores->len; i++)
    g_signal_connect_object (export, "ended", G_CALLBACK (rescue_ended_cb), record_stores->pdata[i],
                             G_CONNECT_SWAPPED);
}

static void
run_import (gpointer data, GCancellable *cancellable)
{
  Import *job = data;

  job->read = trc_records_load (&trc_note_kind, job->file, cancellable, &job->error);
  if (job->read == NULL)
    return;

  trc_records_foreach (node, job->read)
    {
      TrcNote *note = g_tree_node_key (node);
      gboolean is_own = FALSE;

      for (guint i = 0; i < job->parts->len && !is_own; i++)
        {
          const TrcPart *part = job->parts->pdata[i];
          g_autofree char *checksum =
              note->prefix != NULL
                  ? trc_content_dup_checksum (part->content, note->prefix, cancellable)
                  : NULL;

          is_own = trc_note_is_on_trace (note, part->fingerprint, checksum);
        }

      if (is_own)
        g_ptr_array_add (job->own, note);
      else
        {
          job->n_foreign++;
          job->foreign_name = note->trace_name;
        }
    }
}

static void
add_notes (Import *job, TrcNoteStore *store)
{
  for (guint i = 0; i < job->own->len; i++)
    if (trc_note_store_has (store, job->own->pdata[i]))
      job->n_known++;
    else
      {
        job->n_added++;
        trc_note_store_add (store, job->own->pdata[i]);
      }

  if (job->n_added > 0)
    trc_note_store_commit (store);
}

static char *
describe_import (const Import *job)
{
  if (job->n_added > 0)
    return g_strdup_printf (ngettext ("%'u note imported", "%'u notes imported", job->n_added),
                            job->n_added);

  return g_strdup (job->n_known > 0 ? _ ("These notes are here already")
                                    : _ ("The file holds no notes"));
}

static void
finish_import (gpointer owner, gpointer data)
{
  Import *job = data;
  g_autoptr (GtkWidget) widget = g_weak_ref_get (&job->widget);
  g_autoptr (TrcNotes) notes = g_weak_ref_get (&job->notes);
  g_autoptr (GString) trouble = g_string_new (NULL);
  g_autofree char *outcome = NULL;

  if (widget == NULL || notes == NULL || gtk_widget_get_root (widget) == NULL)
    return;

  add_notes (job, trc_notes_get_store (notes));
  outcome = describe_import (job);

  if (job->n_foreign > 0)
    g_string_append_printf (
        trouble,
        ngettext (
            "%'u note is for another trace, which was called “%s”. Open that one to import it.",
            "%'u notes are for another trace, which was called “%s”. Open that one to import them.",
            job->n_foreign),
        job->n_foreign, job->foreign_name);
  if (job->error != NULL)
    g_string_append_printf (trouble, "%s%s", trouble->len > 0 ? " " : "", job->error->message);

  if (trouble->len == 0 || job->n_added > 0)
    trc_show_toast (widget, outcome, NULL);
  if (trouble->len > 0)
    trc_show_alert (widget,
                    job->n_added + job->n_known > 0 ? _ ("Some Notes Were Not Imported")
                                                    : _ ("Could Not Import Notes"),
                    trouble->str);
}

static void
free_import (gpointer data)
{
  Import *job = data;

  g_weak_ref_clear (&job->widget);
  g_weak_ref_clear (&job->notes);
  g_object_unref (job->file);
  g_ptr_array_unref (job->parts);
  g_ptr_array_unref (job->own);
  g_clear_pointer (&job->read, g_tree_unref);
  g_clear_error (&job->error);
  g_free (job);
}

void
trc_import_notes (GtkWidget *widget, TrcSession *session, GFile *file)
{
  static const TrcWork work = { "Import notes", run_import, finish_import, free_import };
  Import *job = g_new0 (Import, 1);

  g_weak_ref_init (&job->widget, widget);
  g_weak_ref_init (&job->notes, trc_session_get_notes (session));
  job->file = g_object_ref (file);
  job->parts = g_ptr_array_ref (trc_document_get_parts (trc_session_get_document (session)));
  job->own = g_ptr_array_new ();
  trc_work_start (&work, &job->slot, NULL, job);
}
