#include "ui/frames/trc-doubt-button.h"

#include <glib/gi18n.h>

#include "analysis/frames/trc-frame-text.h"
#include "ui/trc-link-list.h"

#define MAX_LISTED 100u
#define LIST_WIDTH 320
#define MAX_LIST_HEIGHT 300

static void
row_activated_cb (TrcSession *session, GtkWidget *row)
{
  TrcRange time = *(TrcRange *) g_object_get_data (G_OBJECT (row), "time");
  gint64 margin_ns = MAX (trc_range_get_length (time) / 4, 20 * TRC_NS_PER_MS);

  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (row, GTK_TYPE_POPOVER)));
  trc_session_show_range (session, (TrcRange){ trc_time_add (time.begin_ns, -margin_ns),
                                               trc_time_add (time.end_ns, margin_ns) });
}

static GtkWidget *
create_list (TrcSession *session, const TrcFrameSource *source, TrcRun doubts)
{
  GtkListBox *list = trc_link_list_new ();

  for (guint i = doubts.first; i < MIN (doubts.end, doubts.first + MAX_LISTED); i++)
    {
      const TrcDoubt *doubt = trc_frame_source_get_doubt (source, i);
      g_autofree char *length = trc_format_duration (trc_range_get_length (doubt->time));
      g_autofree char *time =
          trc_session_format_time (session, doubt->time.begin_ns, TRC_NS_PER_MS);
      /* Translators: how long something took, and when it began. */
      g_autofree char *title = g_strdup_printf (_ ("%s at %s"), length, time);
      g_autofree char *cause = doubt->cause.lead.function != NULL
                                   ? trc_cause_dup_title (&doubt->cause, source->analysis->model)
                                   : g_strdup ("");
      GtkListBoxRow *row = trc_link_list_add (list, title, "", trc_doubt_describe (doubt));

      trc_link_list_add_detail (row, cause);
      g_object_set_data_full (G_OBJECT (row), "time", g_memdup2 (&doubt->time, sizeof doubt->time),
                              g_free);
    }

  g_signal_connect_object (list, "row-activated", G_CALLBACK (row_activated_cb), session,
                           G_CONNECT_SWAPPED);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy",
                       GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "max-content-height",
                       MAX_LIST_HEIGHT, "width-request", LIST_WIDTH, NULL);
}

GtkMenuButton *
trc_doubt_button_new (void)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

  return g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE, "direction",
                       GTK_ARROW_UP, "popover", gtk_popover_new (), "visible", FALSE, NULL);
}

void
trc_doubt_button_set (GtkMenuButton *self,
                      TrcSession *session,
                      const TrcFrameSource *source,
                      TrcRun doubts)
{
  GtkPopover *popover = gtk_menu_button_get_popover (self);
  guint count = doubts.end - doubts.first;
  g_autofree char *label =
      g_strdup_printf (ngettext ("%'u Possible Stall", "%'u Possible Stalls", count), count);

  gtk_label_set_text (GTK_LABEL (gtk_menu_button_get_child (self)), label);
  gtk_widget_set_visible (GTK_WIDGET (self), count > 0);

  /* An open list is left alone as the trace grows. */
  if (!gtk_widget_get_visible (GTK_WIDGET (popover)))
    gtk_popover_set_child (popover, create_list (session, source, doubts));
}
