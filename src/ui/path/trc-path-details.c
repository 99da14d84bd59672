#include "ui/path/trc-path-details.h"

#include <glib/gi18n.h>

#include "analysis/path/trc-path-text.h"
#include "ui/inspector/trc-facts.h"
#include "ui/path/trc-path-focus.h"
#include "ui/trc-link-list.h"

#define MAX_THREADS 5u
#define MAX_FUNCTIONS 12u

void
trc_add_path_button (GtkBox *box, TrcSession *session)
{
  if (trc_session_can_show_path (session))
    gtk_box_append (box,
                    g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show Critical Path"),
                                  "tooltip-text", _ ("Follow each wait to whoever caused it (C)"),
                                  "action-name", "win.show-path", "margin-top", 9, NULL));
}

static void
row_activated_cb (TrcPathFocus *focus, GObject *link)
{
  trc_path_focus_reveal (focus, *(const TrcPathPlace *) g_object_get_data (link, "place"), TRUE);
}

static GtkListBox *
add_list (GtkBox *box, TrcPathFocus *focus, const char *title)
{
  GtkListBox *list = trc_link_list_new ();

  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  g_signal_connect_object (list, "row-activated", G_CALLBACK (row_activated_cb), focus,
                           G_CONNECT_SWAPPED);
  trc_facts_add_heading (box, title);
  gtk_box_append (box, GTK_WIDGET (list));
  return list;
}

static void
set_place (GtkListBoxRow *link, const TrcPathPlace *place)
{
  g_object_set_data_full (G_OBJECT (link), "place", g_memdup2 (place, sizeof *place), g_free);
}

static char *
format_figure (const TrcPath *path, gint64 time_ns, const char *remark)
{
  g_autofree char *time = trc_format_duration (time_ns);
  g_autofree char *share = trc_path_format_share (path, time_ns);

  return g_strjoin (" · ", time, share, remark, NULL);
}

static void
add_threads (GtkBox *box, TrcPathFocus *focus, const TrcPath *path)
{
  GtkListBox *list = add_list (box, focus, _ ("By Thread"));

  for (guint i = 0; i < MIN (path->threads->len, MAX_THREADS); i++)
    {
      const TrcPathThread *sum = path->threads->pdata[i];
      g_autofree char *name = trc_path_dup_thread_name (sum->thread);
      g_autofree char *process = trc_process_dup_name (sum->thread->process);
      g_autofree char *figure = format_figure (
          path, sum->time_ns, g_strcmp0 (process, sum->thread->name) != 0 ? process : NULL);
      g_autofree char *states = trc_path_thread_describe_states (sum);
      GtkListBoxRow *link =
          trc_link_list_add (list, name, figure, sum->is_guess ? _ ("a guess") : "");

      gtk_widget_set_tooltip_text (GTK_WIDGET (link), states);
      set_place (link, &sum->longest);
    }

  trc_facts_add_rest (box, path->threads->len, MAX_THREADS);
}

static void
add_functions (GtkBox *box, TrcPathFocus *focus, const TrcPath *path)
{
  GtkListBox *list = add_list (box, focus, _ ("By Function"));

  for (guint i = 0; i < MIN (path->functions->len, MAX_FUNCTIONS); i++)
    {
      const TrcPathFunction *function = path->functions->pdata[i];
      g_autofree char *state = trc_path_function_describe_state (function);
      g_autofree char *thread = trc_path_dup_thread_name (function->thread);
      g_autofree char *figure =
          format_figure (path, function->time_ns, function->name != NULL ? state : NULL);

      set_place (
          trc_link_list_add (list, function->name != NULL ? function->name : state, figure, thread),
          &function->longest);
    }

  trc_facts_add_rest (box, path->functions->len, MAX_FUNCTIONS);
}

void
trc_add_path_details (GtkBox *box, TrcSession *session)
{
  TrcPathFocus *focus = trc_session_get_path_focus (session);
  const TrcPath *path = trc_path_focus_get_path (focus);
  const TrcThread *thread = trc_path_focus_get_thread (focus);
  g_autofree char *name = thread != NULL ? trc_path_dup_thread_name (thread) : NULL;
  g_autofree char *time = thread != NULL ? trc_format_duration (path->time_ns) : NULL;
  g_autofree char *subject = g_strjoin (" · ", trc_path_focus_get_title (focus), name, time, NULL);

  trc_facts_add_text (box, _ ("Critical Path"), "title-4");
  trc_facts_add_text (box, subject, NULL);
  trc_facts_add_text (box,
                      path == NULL ? _ ("Following the waits…")
                      : path->steps->len == 0
                          ? _ ("The trace does not show what the thread did in this time.")
                          : _ ("Each wait is replaced by what its waker did. Escape clears it."),
                      "dim-label");
  if (path == NULL || path->steps->len == 0)
    return;

  add_threads (box, focus, path);
  add_functions (box, focus, path);
}
