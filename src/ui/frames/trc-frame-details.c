#include "ui/frames/trc-frame-details.h"

#include <glib/gi18n.h>

#include "analysis/findings/trc-markdown-report.h"
#include "analysis/frames/trc-frame-summary.h"
#include "analysis/frames/trc-frame-text.h"
#include "ui/export/trc-copy-report.h"
#include "ui/frames/trc-cause-list.h"
#include "ui/frames/trc-frame-comparison.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/frames/trc-stack-card.h"
#include "ui/inspector/trc-facts.h"
#include "ui/path/trc-path-details.h"
#include "ui/trc-work.h"

#define MAX_STALL_BUTTONS 5u

typedef struct
{
  const TrcFrameSource *source;
  guint index;
  GArray *parts;
  gint64 median_ns;
} Explanation;

static void
run_explanation (gpointer data, GCancellable *cancellable)
{
  Explanation *job = data;

  job->parts = trc_frame_source_explain (job->source, job->index);
  job->median_ns = trc_frame_source_measure_median (job->source);
}

static void
finish_explanation (gpointer card, gpointer data)
{
  const Explanation *job = data;
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (job->source, job->index);

  gtk_box_append (card, trc_frame_comparison_new (job->source, job->parts, job->median_ns,
                                                  slow != NULL && slow->is_late));
}

static void
free_explanation (gpointer data)
{
  Explanation *job = data;

  g_clear_pointer (&job->parts, g_array_unref);
  trc_frame_source_unref (job->source);
  g_free (job);
}

static void
add_causes (GtkBox *box,
            TrcSession *session,
            const TrcFrameSource *source,
            const TrcSlowFrame *frame,
            TrcRun ranks)
{
  GtkListBox *list = trc_cause_list_new (session);

  if (ranks.first > 0)
    trc_facts_add_heading (box, _ ("Other Causes"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  ranks.first > 0 ? _ ("Other Causes") : _ ("Cause"), -1);
  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  gtk_box_append (box, GTK_WIDGET (list));

  for (guint rank = ranks.first; rank < ranks.end; rank++)
    {
      const TrcCause *cause = trc_frame_source_get_cause (source, frame, rank);
      g_autofree char *detail = trc_cause_describe_time (cause);

      trc_cause_list_add (list, source, frame->index, cause, detail, FALSE);
    }
}

static void
add_stacks (GtkBox *box, const TrcCause *cause)
{
  g_autofree char *thread = trc_holder_dup_name (&cause->holder);
  /* Translators: heads the stack of the thread that was waited for. %s is its name. */
  g_autofree char *title = g_strdup_printf (_ ("Meanwhile on Thread %s"), thread);

  trc_add_stack_card (box, _ ("Stack"), &cause->lead);
  if (cause->holder.lead.function != NULL)
    trc_add_stack_card (box, title, &cause->holder.lead);
}

static void
frame_clicked_cb (TrcSession *session, GObject *button)
{
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (session, &index);

  if (source != NULL)
    trc_session_show_frame (session, source,
                            GPOINTER_TO_UINT (g_object_get_data (button, "frame")));
}

/* The frames of a stall may overlap, and the timeline then offers only the longest. */
static void
add_stall_frames (GtkBox *box,
                  TrcSession *session,
                  const TrcFrameSource *source,
                  TrcRun slow,
                  guint index)
{
  guint position = trc_frame_source_find_slow (source, index);
  guint end =
      MIN (MAX (position + MAX_STALL_BUTTONS / 2 + 1, slow.first + MAX_STALL_BUTTONS), slow.end);
  GtkWidget *buttons = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "margin-top", 6, NULL);

  for (guint i = end - MIN (end - slow.first, MAX_STALL_BUTTONS); i < end; i++)
    {
      guint frame = trc_frame_source_get_slow (source, i)->index;
      g_autofree char *number = g_strdup_printf ("%u", frame);
      g_autofree char *title = g_strdup_printf (_ ("Frame %u"), frame);
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", number, "tooltip-text", title,
                                        "sensitive", frame != index, NULL);

      gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                               PANGO_ELLIPSIZE_START);
      g_object_set_data (G_OBJECT (button), "frame", GUINT_TO_POINTER (frame));
      g_signal_connect_object (button, "clicked", G_CALLBACK (frame_clicked_cb), session,
                               G_CONNECT_SWAPPED);
      gtk_box_append (GTK_BOX (buttons), button);
    }

  gtk_widget_add_css_class (buttons, "linked");
  gtk_widget_add_css_class (buttons, "caption");
  gtk_box_append (box, buttons);
}

void
trc_add_frame_details (GtkBox *box,
                       TrcSession *session,
                       const TrcFrameSource *source,
                       guint index,
                       GCancellable **slot)
{
  static const TrcWork work = { "Explain frame", run_explanation, finish_explanation,
                                free_explanation };
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (source, index);
  const TrcStall *stall = trc_frame_source_lookup_stall (source, index);
  const TrcCause *cause = slow != NULL ? trc_frame_source_get_cause (source, slow, 0) : NULL;
  g_autofree char *title = g_strdup_printf (_ ("Frame %u"), index);
  g_autofree char *verdict = trc_frame_source_describe_frame (source, index);

  if (stall != NULL)
    trc_add_report_title (box, session, title);
  else
    trc_facts_add_text (box, title, "title-4");
  trc_facts_add_text (box, source->name, "dim-label");
  trc_facts_add_text (box, verdict, slow != NULL ? "error" : NULL);

  if (stall != NULL && stall->slow.end - stall->slow.first > 1)
    {
      g_autofree char *text = trc_stall_describe (stall, trc_session_get_time_origin (session));

      trc_facts_add_text (box, text, NULL);
      add_stall_frames (box, session, source, stall->slow, index);
    }

  /* The main cause is the answer, so it comes first however many others there are. */
  if (cause != NULL)
    add_causes (box, session, source, slow, (TrcRun){ 0, 1 });

  trc_work_start (
      &work, slot, trc_facts_add_card (box, NULL),
      g_memdup2 (&(Explanation){ trc_frame_source_ref (source), index }, sizeof (Explanation)));
  trc_add_path_button (box, session);

  if (cause != NULL && cause->lead.function != NULL)
    add_stacks (box, cause);
  if (cause != NULL && slow->n_causes > 1)
    add_causes (box, session, source, slow, (TrcRun){ 1, slow->n_causes });
}
