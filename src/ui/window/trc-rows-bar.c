#include "ui/window/trc-rows-bar.h"

#include <glib/gi18n.h>

#include "ui/trc-session-area.h"

static void
update (TrcSession *session, GtkWidget *bar)
{
  g_autofree char *rows = trc_session_describe_rows (session);
  /* Translators: %s is, for example, "3 rows". */
  g_autofree char *text = rows != NULL ? g_strdup_printf (_ ("Showing only %s"), rows) : NULL;

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (bar)), text != NULL ? text : "");
  gtk_widget_set_visible (bar, text != NULL);
}

static void
show_all_cb (TrcSession *session)
{
  trc_session_select_rows (session, NULL);
}

GtkWidget *
trc_rows_bar_new (TrcSession *session)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show All Rows"), "has-frame",
                                    FALSE, "focus-on-click", FALSE, NULL);

  gtk_box_append (GTK_BOX (bar),
                  g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                PANGO_ELLIPSIZE_END, "max-width-chars", 20, NULL));
  gtk_box_append (GTK_BOX (bar), button);
  gtk_widget_add_css_class (bar, "notice");
  gtk_widget_add_css_class (bar, "rows-bar");

  g_signal_connect_object (button, "clicked", G_CALLBACK (show_all_cb), session, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (update), bar, 0);
  update (session, bar);
  return bar;
}
