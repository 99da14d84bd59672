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
  GTree *read; /* May be NULL. */
  GError *error;
} Import;

void
trc_export_notes (GtkWidget *widget, TrcSession *session, GFile *file)
{
  trc_save_export (widget, session, file, trc_notes_export (trc_session_get_notes (session)),
                   _ ("Could Not Export Notes"));
}

static void
run_import (gpointer data, GCancellable *cancellable)
{
  Import *job = data;

  job->read = trc_records_load (&trc_note_kind, job->file, cancellable, &job->error);
}

static char *
describe_import (TrcImport result)
{
  if (result.n_added > 0)
    return g_strdup_printf (ngettext ("%'u note imported", "%'u notes imported", result.n_added),
                            result.n_added);

  return g_strdup (result.n_known > 0 ? _ ("These notes are here already")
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
  TrcImport result = { 0 };

  if (widget == NULL || notes == NULL || gtk_widget_get_root (widget) == NULL)
    return;

  if (job->read != NULL)
    result = trc_notes_import (notes, job->read);
  outcome = describe_import (result);

  if (result.n_foreign > 0)
    g_string_append_printf (
        trouble,
        ngettext (
            "%'u note is for another trace, which was called “%s”. Open that one to import it.",
            "%'u notes are for another trace, which was called “%s”. Open that one to import them.",
            result.n_foreign),
        result.n_foreign, result.foreign_name);
  if (job->error != NULL)
    g_string_append_printf (trouble, "%s%s", trouble->len > 0 ? " " : "", job->error->message);

  if (trouble->len == 0 || result.n_added > 0)
    trc_show_toast (widget, outcome, NULL);
  if (trouble->len > 0)
    trc_show_alert (widget,
                    result.n_added + result.n_known > 0 ? _ ("Some Notes Were Not Imported")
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
  trc_work_start (&work, &job->slot, NULL, job);
}
