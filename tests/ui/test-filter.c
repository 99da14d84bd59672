#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/search/trc-filter-entry.h"
#include "ui/search/trc-search-bar.h"
#include "ui/tables/trc-exportable.h"
#include "ui/tables/trc-table.h"
#include "ui/timeline/trc-overview.h"

#define N_MARKS 20000
#define ODD_NAME "=odd \"one\""

/* One lane, far too dense to tell its marks apart. Three are odd, and shorter than the others. */
static TrcSession *
open_example (TrcWindow *window)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (gint64 i = 0; i < N_MARKS; i++)
    trc_syscap_add_mark (&capture, i * MS, i % 7000 == 3 ? US : 900 * US,
                         i % 7000 == 3 ? ODD_NAME : "usual", "");

  return trc_driver_open (window, trc_syscap_save (&capture, "example"));
}

static const char *
get_filter (TrcWindow *window)
{
  return trc_workspace_get_filter (trc_driver_find (window, TRC_TYPE_WORKSPACE));
}

static void
enter (TrcWindow *window, const char *text)
{
  trc_driver_send (window, "type '%s'", text);
  trc_driver_send (window, "key Return");
}

static void
enter_filter (TrcWindow *window, const char *text)
{
  trc_driver_send (window, "key ctrl+shift+f");
  enter (window, text);
}

static graphene_point_t
locate (TrcWindow *window, guint number)
{
  TrcMark mark =
      trc_model_get_mark (trc_session_get_model (trc_window_get_session (window)), number);
  graphene_rect_t box;

  assert_true (trc_viewport_locate_mark (trc_driver_get_viewport (window), &mark, &box));
  return (graphene_point_t){ box.origin.x, box.origin.y + 4 };
}

static guint
read_strength (TrcWindow *window, guint number)
{
  return trc_driver_read_pixel (trc_driver_find (window, TRC_TYPE_TIMELINE),
                                (int) locate (window, number).x, (int) locate (window, number).y) >>
         24;
}

static void
test_typing_filters_and_fires_no_shortcut (void **state)
{
  TrcSession *session = open_example (*state);
  TrcView view = trc_session_get_view (session);

  trc_driver_send (*state, "key ctrl+shift+f type 'odd or wasdfnmrph/[]'");
  wait_until (trc_driver_find_text (*state, "3 marks") != NULL);

  assert_string_equal (get_filter (*state), "odd or wasdfnmrph/[]");
  assert_true (trc_session_get_view (session).length_ns == view.length_ns);
  assert_null (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_TABLE), "usual"));

  trc_driver_send (*state, "key Escape w");
  assert_true (trc_session_get_view (session).length_ns < view.length_ns);
}

static void
test_a_mistake_keeps_the_last_result (void **state)
{
  g_autofree char *marking = NULL;

  open_example (*state);
  enter_filter (*state, "odd");
  enter (*state, " dur>2");

  assert_non_null (trc_driver_find_text (*state, "“2” is not a time"));
  assert_non_null (trc_driver_find_text (*state, "3 marks"));
  marking = pango_attr_list_to_string (
      gtk_entry_get_attributes (trc_driver_find (*state, TRC_TYPE_FILTER_ENTRY)));
  assert_contains (marking, "8 9 underline error");

  enter (*state, "ms");
  assert_null (trc_driver_find_text (*state, "is not a time"));
  assert_non_null (trc_driver_find_text (*state, "Nothing to list"));
}

static void
test_a_tiny_match_shows_and_can_be_clicked (void **state)
{
  TrcSession *session = open_example (*state);

  assert_int_equal (read_strength (*state, 9001), 255);
  enter_filter (*state, "odd");
  assert_in_range (read_strength (*state, 9001), 1, 64);
  assert_in_range (read_strength (*state, 7003), 190, 255);

  trc_driver_point (trc_driver_find (*state, TRC_TYPE_TIMELINE), locate (*state, 7003).x + 2,
                    locate (*state, 7003).y);
  trc_driver_send (*state, "click 1");
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, 7003 * MS);
}

static void
test_menus_keep_and_hide_a_name (void **state)
{
  open_example (*state);

  trc_driver_point (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_TABLE), ODD_NAME), 5,
                    5);
  trc_driver_send (*state, "click 3");
  trc_driver_click (trc_driver_find_text (*state, "Only These"));
  wait_until (trc_driver_find_text (*state, "3 marks") != NULL);

  trc_driver_point (trc_driver_find (*state, TRC_TYPE_TIMELINE), locate (*state, 9001).x,
                    locate (*state, 9001).y);
  trc_driver_send (*state, "click 3");
  trc_driver_click (trc_driver_find_text (*state, "Hide These"));
  wait_until (
      g_str_equal (get_filter (*state), "name=\"=odd \\\"one\\\"\" and not name=\"usual\""));
}

static void
test_a_mark_is_copied_as_text (void **state)
{
  TrcSession *session = open_example (*state);
  g_auto (GValue) value = G_VALUE_INIT;

  trc_session_select_mark (session, trc_model_get_mark (trc_session_get_model (session), 3).id);
  trc_driver_send (*state, "key ctrl+c");

  assert_true (
      gdk_content_provider_get_value (gdk_clipboard_get_content (gtk_widget_get_clipboard (*state)),
                                      g_value_init (&value, G_TYPE_STRING), NULL));
  assert_contains (g_value_get_string (&value), "Name: " ODD_NAME "\nTime: 0.003");
  assert_contains (g_value_get_string (&value), "Group: app");
}

static guint32
read_tick (TrcWindow *window, guint number)
{
  GtkWidget *overview = trc_driver_find (window, TRC_TYPE_OVERVIEW);

  return trc_driver_read_pixel (overview, (int) locate (window, number).x,
                                gtk_widget_get_height (overview) - 2) >>
         24;
}

static void
test_a_search_counts_and_steps (void **state)
{
  TrcSession *session = open_example (*state);

  trc_driver_send (*state, "key slash type odd");
  wait_until (trc_driver_find_text (*state, "3 matches") != NULL);
  assert_int_not_equal (read_tick (*state, 7003), 0);
  assert_int_equal (read_tick (*state, 9001), 0);

  trc_driver_send (*state, "key Return Return");
  assert_non_null (trc_driver_find_text (*state, "2 of 3"));
  trc_driver_send (*state, "key shift+Return shift+Return");
  assert_int_equal (trc_session_get_mark (session)->time.begin_ns, 14003 * MS);

  enter_filter (*state, "ts>1s");
  assert_non_null (trc_driver_find_text (*state, "2 of 2"));

  trc_driver_send (*state, "key ctrl+f Escape");
  assert_null (trc_driver_find (*state, TRC_TYPE_SEARCH_BAR));
  assert_int_equal (read_tick (*state, 7003), 0);
}

static void
export_to (TrcWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  TrcWorkspace *workspace = trc_driver_find (window, TRC_TYPE_WORKSPACE);

  trc_exportable_save (trc_exportable_find (GTK_WIDGET (workspace)), file,
                       trc_workspace_get_toasts (workspace));
  trc_driver_settle (window);
}

static GtkWindow *
find_dialog (const char *text)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (trc_driver_find_text (item->data, text) != NULL)
      return item->data;

  return NULL;
}

static void
test_an_export_has_the_rows_of_the_table (void **state)
{
  const char *path = trc_test_save ("marks.csv", "old", 3);
  g_autofree char *below_a_file = g_build_filename (path, "marks.csv", NULL);
  g_autofree char *written = NULL;

  open_example (*state);
  enter_filter (*state, "ts<4ms ts>1ms");
  trc_driver_click (trc_driver_find_text (trc_driver_find (*state, TRC_TYPE_TABLE), "Name"));
  export_to (*state, path);

  assert_true (g_file_get_contents (path, &written, NULL, NULL));
  assert_string_equal (written, "ts,dur,group,name,message,pid,tid,depth,kind,cpu,waker\r\n"
                                "3000000,1000,app,\"'=odd \"\"one\"\"\",,7,,0,program,,\r\n"
                                "2000000,900000,app,usual,,7,,0,program,,\r\n");

  export_to (*state, below_a_file);
  wait_until (find_dialog ("Could Not Export") != NULL);
  gtk_window_destroy (find_dialog ("Could Not Export"));
}

static void
test_the_page_bar_fits_a_narrow_window (void **state)
{
  GtkWidget *last_page;
  graphene_rect_t box;

  gtk_window_set_default_size (*state, 600, 700);
  open_example (*state);
  wait_until (gtk_widget_get_width (*state) <= 600);

  last_page = gtk_widget_get_last_child (trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER));
  assert_true (gtk_widget_compute_bounds (last_page, *state, &box));
  assert_true (box.origin.x + box.size.width <= 600);
  assert_in_range (gtk_widget_get_width (trc_driver_find (*state, TRC_TYPE_FILTER_ENTRY)), 300,
                   600);
}

/* Sums up a column of the timeline in which only a counter is drawn. */
static guint
read_counter_strength (TrcWindow *window)
{
  GtkWidget *timeline = trc_driver_find (window, TRC_TYPE_TIMELINE);
  guint sum = 0;

  for (int y = 0; y < 120; y += 6)
    sum += trc_driver_read_pixel (timeline, gtk_widget_get_width (timeline) * 2 / 3, y) >> 24;
  return sum;
}

static void
test_what_is_not_filtered_says_so (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  TrcSession *session;
  guint strength;

  trc_syscap_add_mark (&capture, 0, MS, "load", "");
  trc_syscap_add_mark (&capture, MS, 2 * MS, "load", "");
  trc_syscap_define_counter (&capture, 0, 1, "heap", FALSE);
  trc_syscap_set_counter (&capture, 0, 1, 9);
  trc_syscap_set_counter (&capture, 100 * MS, 1, 1);
  session = trc_driver_open (*state, trc_syscap_save (&capture, "counted"));
  trc_session_show_all (session);
  trc_driver_settle (*state);
  strength = read_counter_strength (*state);
  assert_null (trc_driver_find_text (*state, "A filter leaves out"));

  enter_filter (*state, "name=load");
  assert_true (read_counter_strength (*state) < strength);
  wait_until (trc_driver_find_text (*state, "A filter leaves out") != NULL);

  trc_session_select_event (session, 0);
  wait_until (trc_driver_find_text (*state, "Shorter than all others") != NULL);
  assert_non_null (trc_driver_find_text (*state, "Among those that match the filter"));

  trc_driver_send (*state, "key ctrl+shift+f ctrl+a type dur<2ms");
  wait_until (trc_driver_find_text (*state, "No other mark has this name") != NULL);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_what_is_not_filtered_says_so),
    WINDOW_TEST (test_typing_filters_and_fires_no_shortcut),
    WINDOW_TEST (test_a_mistake_keeps_the_last_result),
    WINDOW_TEST (test_a_tiny_match_shows_and_can_be_clicked),
    WINDOW_TEST (test_menus_keep_and_hide_a_name),
    WINDOW_TEST (test_a_mark_is_copied_as_text),
    WINDOW_TEST (test_a_search_counts_and_steps),
    WINDOW_TEST (test_an_export_has_the_rows_of_the_table),
    WINDOW_TEST (test_the_page_bar_fits_a_narrow_window),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
