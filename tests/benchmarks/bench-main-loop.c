/* Finds the longest turn of the main loop in each thing that is done with a trace, from loading to
 * closing. A turn includes GTK's layout and painting. See trc-subjects.h for the arguments.
 *
 * The peer is the same window with a trace of a hundred marks. */

#include <stdio.h>
#include <time.h>

#include "benchmarks/trc-subjects.h"
#include "support/trc-workload.h"
#include "ui/finder/trc-finder.h"
#include "ui/layout/trc-layout.h"

typedef struct
{
  double wall_ms;
  double cpu_ms; /* Less than the other if the thread had to wait, as for a core. */
} Span;

static Span turn_begin;
static Span longest_turn;
static Span longest_of_trace;

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static Span
read_clocks (void)
{
  return (Span){ read_clock (CLOCK_MONOTONIC), read_clock (CLOCK_THREAD_CPUTIME_ID) };
}

static void
keep_longest (Span *longest, Span span)
{
  *longest = (Span){ MAX (longest->wall_ms, span.wall_ms), MAX (longest->cpu_ms, span.cpu_ms) };
}

static int
poll_cb (GPollFD *fds, guint n_fds, int timeout_ms)
{
  Span now = read_clocks ();
  int result = g_poll (fds, n_fds, timeout_ms);

  keep_longest (&longest_turn,
                (Span){ now.wall_ms - turn_begin.wall_ms, now.cpu_ms - turn_begin.cpu_ms });
  turn_begin = read_clocks ();
  return result;
}

/* Waits for the step that has just been set off. */
static void
end_step (TrcWindow *window, const char *name)
{
  double begin_ms = turn_begin.wall_ms;

  trc_driver_settle (window);
  printf ("  %-28s %6.1f ms (%5.1f on the CPU); done after %.2f s\n", name, longest_turn.wall_ms,
          longest_turn.cpu_ms, (turn_begin.wall_ms - begin_ms) / 1000);
  keep_longest (&longest_of_trace, longest_turn);
  longest_turn = (Span){ 0 };
  turn_begin = read_clocks ();
}

static void
sort_table (TrcWindow *window, GtkColumnView *table, const char *page)
{
  GListModel *columns = gtk_column_view_get_columns (table);
  g_autoptr (GtkColumnViewColumn) second = g_list_model_get_item (columns, 1);
  g_autofree char *step = g_strconcat ("sort ", page, NULL);

  if (second == NULL || gtk_column_view_column_get_sorter (second) == NULL)
    return;

  gtk_column_view_sort_by_column (table, second, GTK_SORT_DESCENDING);
  end_step (window, step);
}

static void
visit_pages (TrcWindow *window)
{
  GtkStack *pages =
      gtk_stack_switcher_get_stack (trc_driver_find (window, GTK_TYPE_STACK_SWITCHER));

  for (GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (pages)); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    {
      const char *title = gtk_stack_page_get_title (gtk_stack_get_page (pages, page));
      g_autofree char *step = g_strconcat ("open ", title, NULL);

      gtk_stack_set_visible_child (pages, page);
      end_step (window, step);
      if (trc_driver_find (page, GTK_TYPE_COLUMN_VIEW) != NULL)
        sort_table (window, trc_driver_find (page, GTK_TYPE_COLUMN_VIEW), title);
    }

  gtk_stack_set_visible_child_name (
      pages, gtk_stack_get_child_by_name (pages, "marks") != NULL ? "marks" : "events");
  end_step (window, "back to the table");
}

/* Takes over @loader, so that the window holds the last reference to the trace. */
static void
measure (TrcWindow *window, const char *name, TrcLoader *loader)
{
  TrcWorkspace *workspace;
  TrcSession *session;
  const TrcModel *model;

  printf ("%s\n", name);
  longest_of_trace = longest_turn = (Span){ 0 };
  turn_begin = read_clocks ();

  trc_window_load (window, loader, NULL, TRC_RANGE_ALL);
  g_object_unref (loader);
  end_step (window, "load");

  session = trc_window_get_session (window);
  assert_non_null (session);
  workspace = trc_tab_get_workspace (trc_window_get_tab (window));
  model = trc_session_get_model (session);
  visit_pages (window);

  if (model->n_marks > 0)
    trc_session_reveal_mark (session, trc_model_get_mark (model, model->n_marks - 1).id);
  end_step (window, "select the last mark");

  gtk_widget_activate_action (GTK_WIDGET (window), "win.find-row", NULL);
  end_step (window, "open the row finder");
  gtk_editable_set_text (trc_driver_find (trc_driver_find (window, TRC_TYPE_FINDER), GTK_TYPE_TEXT),
                         "r");
  end_step (window, "find a row");
  gtk_popover_popdown (trc_driver_find (window, TRC_TYPE_FINDER));

  trc_workspace_set_filter (workspace, "not name=Allocate");
  end_step (window, "filter");
  assert_non_null (trc_session_get_matches (session));

  trc_workspace_focus_search (workspace);
  trc_filter_entry_apply_text (trc_workspace_get_entry (workspace, TRC_ENTRY_SEARCH), "o");
  trc_workspace_step_search (workspace, 1);
  end_step (window, "search");
  assert_non_null (trc_session_get_hits (session));

  trc_workspace_set_filter (workspace, "name=none");
  end_step (window, "filter all away");
  trc_workspace_set_filter (workspace, "not name=Flush");
  end_step (window, "filter again");

  gtk_widget_activate_action (GTK_WIDGET (window), "win.close-tab", NULL);
  end_step (window, "close");
  printf ("  %-28s %6.1f ms (%5.1f on the CPU)\n", "longest", longest_of_trace.wall_ms,
          longest_of_trace.cpu_ms);
}

/* The first trace also pays for GTK's loading of fonts, icons and classes. */
static void
measure_after_peer (TrcWindow *window, const char *name)
{
  if (g_main_context_get_poll_func (NULL) != poll_cb)
    {
      g_autoptr (TrcDocument) peer = trc_workload_make (1, 100);

      g_main_context_set_poll_func (NULL, poll_cb);
      measure (window, "peer", trc_loader_new_from_document (peer));
    }

  measure (window, name, trc_subject_new_loader (name));
}

int
main (int argc, char **argv)
{
  return trc_subjects_run (argv + 1, measure_after_peer);
}
