/* The start of a large trace while it loads, and what happens when memory runs out. */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/trc-ctf-fixture.h"
#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/inspector/trc-summary.h"
#include "ui/trc-work.h"
#include "ui/window/trc-shortage.h"

/* With their long messages they take over 100 MB. */
#define N_MARKS 2000
#define MESSAGE_LENGTH 55000

#define ONE_MARK "[{\"ph\":\"X\",\"name\":\"late\",\"ts\":1,\"dur\":1}]"

static TrcFolder *folder;

/* The second file is a pipe, so the load lasts until finish_load() writes to it. */
static TrcTab *
begin_load (TrcWindow *window)
{
  g_autoptr (GFile) large = g_file_new_build_filename (folder, "large", NULL);
  g_autoptr (GFile) pipe = g_file_new_build_filename (folder, "pipe", NULL);
  TrcTab *tab = trc_window_open (window, (GFile *[]){ large, pipe }, 2, TRC_RANGE_ALL);

  wait_until (trc_driver_find (window, TRC_TYPE_TIMELINE) != NULL &&
              trc_tab_get_session (tab) != NULL);
  return tab;
}

static void
finish_load (TrcWindow *window)
{
  g_autofree char *path = g_build_filename (folder, "pipe", NULL);
  int fd = open (path, O_WRONLY | O_CLOEXEC);

  assert_int_equal (write (fd, ONE_MARK, strlen (ONE_MARK)), strlen (ONE_MARK));
  close (fd);
  trc_driver_settle (window);
}

static gboolean
activate (TrcWindow *window, const char *action)
{
  return gtk_widget_activate_action (GTK_WIDGET (window), action, NULL);
}

static void
test_the_start_is_browsed_and_sums_nothing_up (void **state)
{
  TrcWindow *window = *state;
  TrcTab *tab = begin_load (window);
  TrcSession *session = trc_tab_get_session (tab);
  TrcMark mark = trc_model_get_mark (trc_session_get_model (session), 30);
  TrcRange range = { mark.time.begin_ns - MS, mark.time.end_ns + MS }, view;

  assert_in_range (trc_session_get_model (session)->n_marks, 50, 100);
  assert_non_null (trc_driver_find_text (window, "only the start"));
  assert_non_null (trc_driver_find_text (window, "when the whole trace has loaded"));
  assert_null (trc_driver_find (window, GTK_TYPE_STACK_SWITCHER));
  assert_null (trc_tab_get_workspace (tab));

  trc_session_select_range (session, &range);
  trc_session_select_mark (session, mark.id);
  activate (window, "win.zoom-in");
  view = trc_view_to_range (trc_session_get_view (session));
  assert_true (trc_range_get_length (view) <
               trc_range_get_length (trc_session_get_bounds (session)));

  activate (window, "win.add-note");
  activate (window, "win.save-range");
  wait_until (trc_driver_find_text (window, "Took 500") != NULL);
  assert_null (trc_driver_find (window, GTK_TYPE_POPOVER));
  assert_null (trc_driver_find_dialog (window));
  assert_null (trc_frame_focus_get_frames (trc_session_get_frame_focus (session)));
  assert_null (trc_summary_get_findings (trc_session_get_summary (session)));

  finish_load (window);
  session = trc_window_get_session (window);
  assert_int_equal (trc_session_get_model (session)->n_marks, N_MARKS + 1);
  assert_null (trc_driver_find_text (window, "only the start"));
  assert_true (trc_range_equal (trc_view_to_range (trc_session_get_view (session)), view));
  assert_true (trc_range_equal (*trc_session_get_range (session), range));
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, mark.time.begin_ns);
}

static void
test_an_untouched_start_gives_way_to_the_whole (void **state)
{
  TrcWindow *window = *state;
  TrcSession *session;

  begin_load (window);
  finish_load (window);
  session = trc_window_get_session (window);
  assert_true (trc_range_equal (trc_view_to_range (trc_session_get_view (session)),
                                trc_session_get_bounds (session)));
}

static void
test_the_load_is_cancelled_from_its_start (void **state)
{
  TrcWindow *window = *state;

  begin_load (window);
  gtk_widget_activate (
      gtk_widget_get_ancestor (trc_driver_find_text (window, "Cancel"), GTK_TYPE_BUTTON));
  wait_until (trc_window_get_n_tabs (window) == 0 && !trc_work_is_pending ());
}

static void
test_a_shortage_costs_one_tab (void **state)
{
  TrcWindow *window = *state;
  g_autofree char *path = g_build_filename (folder, "large", NULL);
  TrcTab *large, *small, *loading;

  trc_driver_open (window, path);
  large = trc_window_get_tab (window);
  trc_driver_open (window, trc_test_save ("small", ONE_MARK, strlen (ONE_MARK)));
  small = trc_window_get_tab (window);

  /* More of it may come while the first tab is freed. */
  trc_relieve_shortage ();
  trc_relieve_shortage ();
  assert_contains (trc_tab_get_error (large)->message, "large: There is not enough memory");
  assert_null (trc_tab_get_document (large));

  loading = begin_load (window);
  trc_relieve_shortage ();
  trc_driver_settle (window);
  assert_non_null (trc_tab_get_error (loading));
  assert_non_null (trc_driver_find_text (window, "There is not enough memory"));
  assert_non_null (trc_tab_get_workspace (small));
}

static int
save_files (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autofree char *message = g_strnfill (MESSAGE_LENGTH, 'x');
  g_autofree char *path = NULL;

  for (guint i = 0; i < N_MARKS; i++)
    trc_syscap_add_mark (&capture, i * MS, 500 * US, "work", message);

  folder = trc_folder_new ();
  trc_folder_write (folder, "large", capture.bytes->data, capture.bytes->len);
  path = g_build_filename (folder, "pipe", NULL);
  return mkfifo (path, 0600);
}

static int
remove_files (void **state)
{
  trc_folder_free (folder);
  return 0;
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_the_start_is_browsed_and_sums_nothing_up),
    WINDOW_TEST (test_an_untouched_start_gives_way_to_the_whole),
    WINDOW_TEST (test_the_load_is_cancelled_from_its_start),
    WINDOW_TEST (test_a_shortage_costs_one_tab),
  };

  return cmocka_run_group_tests (tests, save_files, remove_files);
}
