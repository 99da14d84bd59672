#include "ui/inspector/trc-summary-view.h"

#include <glib/gi18n.h>

#include "analysis/findings/trc-markdown-report.h"
#include "analysis/findings/trc-recording.h"
#include "base/trc-text.h"
#include "ui/export/trc-copy-report.h"
#include "ui/inspector/trc-facts.h"
#include "ui/inspector/trc-summary.h"
#include "ui/trc-link-list.h"
#include "ui/trc-work.h"

#define MAX_PROBLEMS 5u
#define MAX_VALUE_CHARS 64
#define MAX_TOOLTIP_CHARS 2000

static void
release_findings (gpointer findings)
{
  trc_work_release (findings, (GDestroyNotify) trc_findings_unref);
}

static void
row_activated_cb (TrcSession *session, GtkListBoxRow *row, GtkWidget *list)
{
  /* A new selection destroys the list. */
  TrcFindings *findings = trc_findings_ref (g_object_get_data (G_OBJECT (list), "findings"));

  trc_session_show_finding (session, findings,
                            trc_findings_get (findings, (guint) gtk_list_box_row_get_index (row)),
                            list);
  release_findings (findings);
}

static void
add_findings (GtkBox *box, TrcSession *session, const TrcFindings *findings)
{
  GtkListBox *list = trc_link_list_new ();

  g_object_set_data_full (G_OBJECT (list), "findings", trc_findings_ref (findings),
                          release_findings);
  g_signal_connect_object (list, "row-activated", G_CALLBACK (row_activated_cb), session,
                           G_CONNECT_SWAPPED);
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Findings"), -1);
  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  gtk_box_append (box, GTK_WIDGET (list));

  for (guint i = 0; i < findings->findings->len; i++)
    {
      const TrcFinding *finding = trc_findings_get (findings, i);
      g_autofree char *place =
          trc_finding_describe_place (finding, trc_session_get_time_origin (session));

      trc_link_list_add_sentence (
          list, finding->text, finding->phrase != NULL ? finding->phrase : finding->subject, place);
    }
}

static void
add_recording (GtkBox *box, const TrcFindings *findings)
{
  g_autoptr (GArray) facts = trc_list_recording_facts (findings, TRUE);
  GtkBox *card = trc_facts_add_card (box, C_ ("heading", "Recording"));

  for (guint i = 0; i < facts->len; i++)
    {
      const TrcRecordingFact *fact = &g_array_index (facts, TrcRecordingFact, i);
      g_autofree char *whole = trc_text_to_line (fact->value, MAX_TOOLTIP_CHARS);
      GtkLabel *label =
          trc_facts_take (card, fact->title, trc_text_to_line (fact->value, MAX_VALUE_CHARS));

      if (!g_str_equal (gtk_label_get_text (label), whole))
        gtk_widget_set_tooltip_text (GTK_WIDGET (label), whole);
    }
}

static void
add_problems (GtkBox *box, const TrcProblems *problems)
{
  guint length = trc_problems_get_length (problems);
  GtkBox *card;

  if (length == 0)
    return;

  card = trc_facts_add_card (box, _ ("Problems and Notices"));
  for (guint i = 0; i < MIN (length, MAX_PROBLEMS); i++)
    trc_facts_add_text (card, trc_problems_get (problems, i)->description, "fact");
  trc_facts_add_rest (card, length, MAX_PROBLEMS);
}

void
trc_add_summary (GtkBox *box, TrcSession *session)
{
  const TrcFindings *findings = trc_summary_get_findings (trc_session_get_summary (session));

  if (findings == NULL)
    {
      trc_facts_add_text (
          box,
          trc_session_is_partial (session)
              ? _ ("Findings, totals and tables come when the whole trace has loaded.")
              : _ ("Looking for what took time…"),
          "dim-label");
      return;
    }

  trc_add_report_title (box, session, findings->headline);
  if (findings->summary != NULL)
    trc_facts_add_text (box, findings->summary, NULL);
  if (findings->is_filtered)
    trc_facts_add_text (box, _ ("A filter leaves out part of the trace."), "dim-label");
  if (findings->findings->len > 0)
    add_findings (box, session, findings);
  if (findings->is_estimate)
    trc_facts_add_text (box, _ ("Totals are estimated from parts of this large trace."), "message");

  add_recording (box, findings);
  add_problems (box, trc_document_get_problems (findings->document));
  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Trace Details"), "action-name",
                                     "win.show-details", "margin-top", 12, NULL));
}
