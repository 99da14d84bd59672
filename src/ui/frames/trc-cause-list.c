#include "ui/frames/trc-cause-list.h"

#include "analysis/frames/trc-frame-text.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/trc-link-list.h"
#include "ui/trc-work.h"

typedef struct
{
  const TrcFrameSource *source;
  guint index;
  TrcCause cause;
} Target;

static void
free_target (gpointer data)
{
  trc_work_release ((gpointer) ((Target *) data)->source, (GDestroyNotify) trc_frame_source_unref);
  g_free (data);
}

static void
show_calls (GtkWidget *widget, const TrcCause *cause)
{
  g_autofree const char **functions = trc_call_site_list_functions (cause->lead.function);

  gtk_widget_activate_action (widget, "workspace.show-calls", "(s^as)",
                              cause->state == TRC_THREAD_BLOCKED ? "blocked" : "cpu", functions);
}

static void
row_activated_cb (TrcSession *session, GtkListBoxRow *row)
{
  /* A copy, since a new selection may destroy the list. */
  Target target = *(Target *) g_object_get_data (G_OBJECT (row), "target");
  gboolean has_function = target.cause.lead.function != NULL;
  guint index;

  trc_frame_source_ref (target.source);
  if (has_function && trc_session_get_frame (session, &index) == target.source &&
      index == target.index)
    show_calls (GTK_WIDGET (row), &target.cause);
  else
    trc_session_show_frame (session, target.source, target.index);

  if (!has_function && target.cause.type != TRC_CAUSE_UNMARKED)
    trc_session_show_cause (session, &target.cause);
  trc_frame_source_unref (target.source);
}

GtkListBox *
trc_cause_list_new (TrcSession *session)
{
  GtkListBox *self = trc_link_list_new ();

  g_signal_connect_object (self, "row-activated", G_CALLBACK (row_activated_cb), session,
                           G_CONNECT_SWAPPED);
  return self;
}

void
trc_cause_list_add (GtkListBox *self,
                    const TrcFrameSource *source,
                    guint index,
                    const TrcCause *cause,
                    const char *detail,
                    gboolean is_of_total)
{
  g_autofree char *title = trc_cause_dup_heading (cause, source->analysis->model, FALSE);
  g_autofree char *place =
      cause->lead.function != NULL ? trc_call_site_dup_source (cause->lead.function) : NULL;
  g_auto (GStrv) notes = trc_cause_list_notes (cause, source->analysis->model, is_of_total);
  GtkListBoxRow *row = trc_link_list_add (self, title, detail, place != NULL ? place : "");

  for (guint i = 0; notes[i] != NULL && (!is_of_total || (i == 0 && place == NULL)); i++)
    trc_link_list_add_detail (row, notes[i]);

  g_object_set_data_full (
      G_OBJECT (row), "target",
      g_memdup2 (&(Target){ trc_frame_source_ref (source), index, *cause }, sizeof (Target)),
      free_target);
}
