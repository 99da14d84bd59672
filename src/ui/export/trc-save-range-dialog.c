/* Asks in which format a range is to be saved, and where. */

#include <glib/gi18n.h>

#include "ui/export/trc-save-range.h"
#include "ui/trc-compat.h"
#include "ui/trc-feedback.h"
#include "ui/trc-session-area.h"

#define REQUEST_KEY "save-range-request"
#define LIST_SPACING 12

/* The overlay keeps it from one question to the next. */
typedef struct
{
  GWeakRef session;
  char *stem;
  const TrcSinkFormat *format;
  gboolean keeps_private;
} Request;

static void
free_request (gpointer data)
{
  Request *request = data;

  g_weak_ref_clear (&request->session);
  g_free (request->stem);
  g_free (request);
}

static Request *
get_request (gpointer toasts)
{
  Request *request = g_object_get_data (toasts, REQUEST_KEY);

  if (request == NULL)
    {
      request = g_new0 (Request, 1);
      g_object_set_data_full (toasts, REQUEST_KEY, request, free_request);
    }

  return request;
}

static void
file_chosen_cb (GtkWidget *toasts, GFile *file)
{
  Request *request = get_request (toasts);
  g_autoptr (TrcSession) session = g_weak_ref_get (&request->session);

  if (session != NULL)
    trc_save_range (ADW_TOAST_OVERLAY (toasts), session, request->format, request->keeps_private,
                    file);
  else
    trc_show_alert (toasts, _ ("Could Not Save Range"),
                    _ ("The trace was loaded again in the meantime. Choose the range once more."));
}

static void
continue_cb (GtkWidget *toasts)
{
  const Request *request = get_request (toasts);
  g_autofree char *name =
      /* Translators: a file's name, from that of the trace and a suffix such as ".json". */
      g_strdup_printf (_ ("%s-range%s"), request->stem, request->format->suffix);

  if (gtk_widget_get_root (toasts) != NULL)
    trc_compat_choose_save_file (toasts, _ ("Save Range As"), name, file_chosen_cb);
}

static void
toggled_cb (GtkCheckButton *button, gpointer toasts)
{
  if (gtk_check_button_get_active (button))
    get_request (toasts)->format = g_object_get_data (G_OBJECT (button), "format");
}

static void
keep_private_cb (GtkSwitch *toggle, GParamSpec *pspec, gpointer toasts)
{
  get_request (toasts)->keeps_private = gtk_switch_get_active (toggle);
}

static GtkListBox *
add_list (GtkWidget *box)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  gtk_box_append (GTK_BOX (box), list);
  return GTK_LIST_BOX (list);
}

/* The suggested format comes first. */
static void
add_formats (GtkListBox *list, AdwToastOverlay *toasts)
{
  const TrcSinkFormat *suggested = get_request (toasts)->format;
  GtkCheckButton *group = NULL;

  for (const TrcSinkFormat *const *format = trc_conversion_get_formats (); *format != NULL;
       format++)
    {
      GtkWidget *button =
          g_object_new (GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, "group", group, NULL);
      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ((*format)->title), "subtitle",
                                     _ ((*format)->summary), "activatable-widget", button, NULL);

      group = GTK_CHECK_BUTTON (button);
      gtk_check_button_set_active (group, *format == suggested);
      g_object_set_data (G_OBJECT (button), "format", (gpointer) *format);
      g_signal_connect_object (button, "toggled", G_CALLBACK (toggled_cb), toasts, 0);
      adw_action_row_add_prefix (ADW_ACTION_ROW (row), button);
      gtk_list_box_insert (list, row, *format == suggested ? 0 : -1);
    }
}

static GtkWidget *
new_choices (AdwToastOverlay *toasts)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, LIST_SPACING);
  GtkWidget *toggle = g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ("Keep Private Details"), "subtitle",
                    _ ("Environment, arguments, embedded files and other processes"),
                    "activatable-widget", toggle, NULL);

  add_formats (add_list (box), toasts);
  g_signal_connect_object (toggle, "notify::active", G_CALLBACK (keep_private_cb), toasts, 0);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), toggle);
  gtk_list_box_append (add_list (box), row);
  return box;
}

static char *
describe_range (TrcSession *session)
{
  TrcRange range = trc_save_range_get (session);
  g_autofree char *length = trc_format_duration (trc_range_get_length (range));
  g_autofree char *what = trc_range_equal (range, TRC_RANGE_ALL)
                              ? g_strdup (_ ("The whole trace will be saved."))
                          : trc_session_get_range (session) != NULL
                              /* Translators: %s is a duration. */
                              ? g_strdup_printf (_ ("The selected %s will be saved."), length)
                              /* Translators: %s is a duration. */
                              : g_strdup_printf (_ ("The %s in view will be saved."), length);
  g_autofree char *rows = trc_session_describe_rows (session);
  GString *text = g_string_new (what);

  if (rows != NULL)
    /* Translators: %s is, for example, "3 rows". */
    g_string_append_printf (g_string_append_c (text, ' '), _ ("It will hold only %s."), rows);
  if (trc_session_get_matches (session) != NULL)
    g_string_append_printf (text, " %s", _ ("What the filter hides is left out."));

  return g_string_free (text, FALSE);
}

void
trc_save_range_ask (AdwToastOverlay *toasts, TrcSession *session, const char *stem)
{
  Request *request = get_request (toasts);
  g_autofree char *body = describe_range (session);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (toasts))), _ ("Save Range As"), body));

  g_weak_ref_set (&request->session, session);
  g_free (request->stem);
  request->stem = g_strdup (stem);
  request->format = trc_conversion_suggest_format (trc_session_get_document (session));
  request->keeps_private = FALSE;

  adw_message_dialog_set_extra_child (dialog, new_choices (toasts));
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "save", _ ("_Save…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  g_signal_connect_object (dialog, "response::save", G_CALLBACK (continue_cb), toasts,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}
