#include "ui/export/trc-copy-report.h"

#include <glib/gi18n.h>

#include "analysis/findings/trc-markdown-report.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/inspector/trc-facts.h"
#include "ui/trc-feedback.h"
#include "ui/trc-work.h"

typedef struct
{
  TrcDocument *document;
  TrcFrames *frames;
  TrcSelection selection;
  const TrcFrameSource *source;
  const TrcStall *stall; /* Or NULL. */
  char *text;
} Job;

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (TrcFindings) findings =
      trc_findings_new (job->document, job->frames, &job->selection, cancellable);

  if (findings != NULL)
    job->text = job->stall != NULL ? trc_stall_to_markdown (job->stall, job->source, findings)
                                   : trc_findings_to_markdown (findings);
}

static void
finish_job (gpointer overlay, gpointer job)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (overlay), ((Job *) job)->text);
  trc_show_toast (overlay, _ ("Report copied"), NULL);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  trc_selection_clear (&job->selection);
  trc_frames_unref (job->frames);
  g_object_unref (job->document);
  g_free (job->text);
  g_free (job);
}

static void
free_slot (gpointer slot)
{
  trc_work_cancel (slot);
  g_free (slot);
}

void
trc_copy_report (GtkWidget *widget, TrcSession *session)
{
  static const TrcWork work = { "Write report", run_job, finish_job, free_job };
  const TrcFrames *frames = trc_frame_focus_get_frames (trc_session_get_frame_focus (session));

  /* The work belongs to the tab, since a new selection destroys the button. */
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  GCancellable **slot;
  guint index;
  Job *job;

  if (frames == NULL)
    {
      trc_show_toast (widget, _ ("The report is not ready yet"), NULL);
      return;
    }

  job = g_new (Job, 1);
  *job = (Job){ g_object_ref (trc_session_get_document (session)), trc_frames_ref (frames),
                trc_selection_copy (trc_session_get_selection (session)),
                trc_session_get_frame (session, &index) };
  if (job->source != NULL)
    job->stall = trc_frame_source_lookup_stall (job->source, index);

  slot = g_new0 (GCancellable *, 1);
  g_object_set_data_full (G_OBJECT (overlay), "report-work", slot, free_slot);
  trc_work_start (&work, slot, overlay, job);
}

void
trc_add_report_title (GtkBox *box, TrcSession *session, const char *title)
{
  GtkBox *line = g_object_new (GTK_TYPE_BOX, "margin-start", 3, "spacing", 3, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "has-frame", FALSE,
                    "tooltip-text", _ ("Copy Report"), "valign", GTK_ALIGN_START, NULL);

  g_object_set (trc_facts_add_text (line, title, "title-4"), "hexpand", TRUE, "yalign", 0.5, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Copy Report"), -1);
  g_signal_connect_object (button, "clicked", G_CALLBACK (trc_copy_report), session, 0);
  gtk_widget_add_css_class (GTK_WIDGET (line), "report-title");
  gtk_box_append (line, button);
  gtk_box_append (box, GTK_WIDGET (line));
}
