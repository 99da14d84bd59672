#include "ui/trc-feedback.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/window/trc-workspace.h"

#define MAX_CHARS 400

gpointer
trc_find_descendant (GtkWidget *root, GType type)
{
  gpointer found = G_TYPE_CHECK_INSTANCE_TYPE (root, type) ? root : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = trc_find_descendant (child, type);

  return found;
}

static void
unlink_toast_cb (AdwToast *toast, GtkWidget *workspace)
{
  g_signal_handlers_disconnect_by_data (workspace, toast);
}

AdwToast *
trc_show_toast (GtkWidget *widget, const char *text, const char *button)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  GtkWidget *workspace = gtk_widget_get_ancestor (widget, TRC_TYPE_WORKSPACE);
  g_autofree char *line = trc_text_to_line (text, MAX_CHARS);
  g_autofree char *markup = g_markup_escape_text (line, -1);
  AdwToast *toast = adw_toast_new (markup);

  /* The button acts on this workspace, which a reload replaces. */
  if (button != NULL && workspace != NULL)
    {
      g_signal_connect_object (workspace, "hide", G_CALLBACK (adw_toast_dismiss), toast,
                               G_CONNECT_SWAPPED);
      g_signal_connect_object (toast, "dismissed", G_CALLBACK (unlink_toast_cb), workspace, 0);
    }
  else if (button != NULL)
    g_signal_connect_object (widget, "unrealize", G_CALLBACK (adw_toast_dismiss), toast,
                             G_CONNECT_SWAPPED);

  adw_toast_set_button_label (toast, button);
  adw_toast_set_priority (toast, ADW_TOAST_PRIORITY_HIGH);
  adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay), toast);
  return toast;
}

AdwMessageDialog *
trc_show_alert (GtkWidget *widget, const char *heading, const char *body)
{
  g_autofree char *valid = g_utf8_make_valid (body, -1);
  g_autofree char *line = trc_text_to_line (valid, MAX_CHARS);
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), heading, line);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
  return ADW_MESSAGE_DIALOG (dialog);
}
