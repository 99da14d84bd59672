/* Visits every page and dialog in a window of 600 by 736 pixels, and checks that each fits: in
 * German, with large text, and from right to left.
 *
 * "test-tour FOLDER [WIDTH [rtl]]" makes one tour in the environment's style and language instead,
 * and saves a picture of each stop with ImageMagick's import. */

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/trc-i18n.h"
#include "formats/trc-ctf-fixture.h"
#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "ui/compare/trc-compare-window.h"

#define NARROW 600
#define HEIGHT 736 /* What a screen of 768 pixels leaves below GNOME's top bar. */
#define SAMPLE_URI "resource:///app/tracery/Tracery/sample.syscap"

static const char *pictures;
static int width = NARROW;
static guint n_too_large;

static int
get_least_width (gpointer widget)
{
  int least;

  gtk_widget_measure (widget, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  return least;
}

static void
check_height (GtkWidget *widget, const char *name)
{
  if (widget != NULL && gtk_widget_get_height (widget) > HEIGHT)
    {
      print_error ("%s is %d pixels high\n", name, gtk_widget_get_height (widget));
      n_too_large++;
    }
}

static void
stop_at (TrcWindow *window, const char *name)
{
  static int n_stops;
  GtkWindow *dialog;
  int least;

  trc_driver_settle (window);
  dialog = trc_driver_find_dialog (window);

  /* A window of libadwaita's may be narrower than its content, which is then cut off. */
  least = get_least_width (
      ADW_IS_WINDOW (dialog) ? adw_window_get_content (ADW_WINDOW (dialog))
      : dialog != NULL       ? gtk_window_get_child (dialog)
                       : adw_application_window_get_content (ADW_APPLICATION_WINDOW (window)));
  if (least > width)
    {
      print_error ("%s needs %d pixels\n", name, least);
      n_too_large++;
    }

  check_height (GTK_WIDGET (dialog), name);
  check_height (trc_driver_find (window, GTK_TYPE_POPOVER), name);

  if (pictures != NULL)
    {
      g_autofree char *command =
          g_strdup_printf ("import -window root -trim '%s/%02d-%s.png'", pictures, ++n_stops, name);

      if (dialog != NULL)
        trc_driver_move_to_corner (dialog);
      assert_true (g_spawn_command_line_sync (command, NULL, NULL, NULL, NULL));
    }
}

static void
activate (TrcWindow *window, const char *action)
{
  gpointer tab = trc_window_get_tab (window);

  assert_true (gtk_widget_activate_action (tab != NULL ? tab : (gpointer) window, action, NULL));
  trc_driver_settle (window);
}

static void
leave_dialog (TrcWindow *window, const char *name)
{
  stop_at (window, name);
  assert_non_null (trc_driver_find_dialog (window));
  gtk_window_destroy (trc_driver_find_dialog (window));
}

static void
visit_dialog (TrcWindow *window, const char *action)
{
  activate (window, action);
  leave_dialog (window, strchr (action, '.') + 1);
}

static void
leave_popover (TrcWindow *window, const char *name)
{
  stop_at (window, name);
  assert_non_null (trc_driver_find (window, GTK_TYPE_POPOVER));
  gtk_popover_popdown (trc_driver_find (window, GTK_TYPE_POPOVER));
}

static void
visit_popover (TrcWindow *window, const char *key, const char *name)
{
  gtk_widget_grab_focus (trc_driver_find (window, TRC_TYPE_TIMELINE));
  trc_driver_send (window, "key %s", key);
  leave_popover (window, name);
}

static void
visit_page (GtkWidget *page)
{
  TrcWindow *window = TRC_WINDOW (gtk_widget_get_root (page));
  GtkWidget *editor = trc_driver_find (page, GTK_TYPE_TEXT_VIEW);

  if (editor != NULL)
    {
      gtk_text_buffer_set_text (gtk_text_view_get_buffer (GTK_TEXT_VIEW (editor)),
                                "SELECT name, count(*), max(dur) FROM marks GROUP BY name", -1);
      gtk_widget_grab_focus (editor);
      trc_driver_send (window, "key ctrl+Return");
    }

  stop_at (window, gtk_stack_get_visible_child_name (GTK_STACK (gtk_widget_get_parent (page))));
}

static void
visit_sample (TrcWindow *window)
{
  g_autoptr (GFile) sample = g_file_new_for_uri (SAMPLE_URI);

  activate (window, "win.open-sample");
  activate (window, "win.next-slow-frame");
  visit_popover (window, "m", "note");
  trc_driver_visit_pages (window, visit_page);

  activate (window, "win.show-inspector");
  stop_at (window, "inspector");
  activate (window, "win.show-inspector");

  visit_popover (window, "F10", "main-menu");
  visit_popover (window, "Menu", "mark-menu");
  visit_popover (window, "r", "row-finder");
  activate (window, "win.search");
  trc_driver_send (window, "type layout");
  trc_workspace_set_filter (trc_tab_get_workspace (trc_window_get_tab (window)), "dur>");
  stop_at (window, "search-and-mistake");

  visit_dialog (window, "win.show-details");
  visit_dialog (window, "win.save-range");
  visit_dialog (window, "tab.pair-events");
  activate (window, "win.compare");
  stop_at (window, "compare");
  trc_compare_window_load (TRC_COMPARE_WINDOW (trc_driver_find_dialog (window)), sample);
  leave_dialog (window, "comparison");
}

static void
visit_trouble (TrcWindow *window)
{
  const char *path = trc_json_trace_save ("[{'ph': 'X', 'name': 'load', 'ts': 0, 'dur': 9}, {'p");

  trc_driver_open (window, path);
  assert_int_equal (g_unlink (path), 0);
  wait_until (trc_driver_find (window, g_type_from_name ("TrcChangeBar")) != NULL);
  stop_at (window, "bars");

  trc_driver_open (window, trc_test_save ("letter.txt", "Dear reader", 11));
  stop_at (window, "refusal");
}

static void
test_all_fits (void **state)
{
  TrcWindow *window = *state;

  n_too_large = 0;
  trc_driver_resize (window, width, HEIGHT);
  stop_at (window, "start");
  trc_driver_send (window, "key ctrl+question");
  leave_dialog (window, "shortcuts");
  visit_dialog (window, "win.record");
  visit_dialog (window, "app.about");
  visit_sample (window);
  visit_trouble (window);
  assert_int_equal (n_too_large, 0);
}

static void
test_all_fits_with_large_text_from_right_to_left (void **state)
{
  g_object_set (gtk_settings_get_default (), "gtk-xft-dpi", 96 * 1024 * 5 / 4, NULL);
  gtk_widget_set_default_direction (GTK_TEXT_DIR_RTL);
  test_all_fits (state);
}

static int
test_in_german (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_all_fits),
    WINDOW_TEST (test_all_fits_with_large_text_from_right_to_left),
  };
  g_autoptr (TrcFolder) locales = trc_folder_new ();
  g_autofree char *command =
      g_strdup_printf ("localedef -i de_DE -f UTF-8 '%s/de_DE.UTF-8'", locales);

  assert_true (g_spawn_command_line_sync (command, NULL, NULL, NULL, NULL));
  g_setenv ("LOCPATH", locales, TRUE);
  g_setenv ("LC_ALL", "de_DE.UTF-8", TRUE);
  g_unsetenv ("LANGUAGE");
  trc_i18n_init ();
  assert_string_equal (_ ("_Help"), "_Hilfe");

  return cmocka_run_group_tests (tests, NULL, NULL);
}

int
main (int argc, char **argv)
{
  const CMUnitTestFunction visit =
      argc > 3 ? test_all_fits_with_large_text_from_right_to_left : test_all_fits;
  const struct CMUnitTest tour[] = { WINDOW_TEST (visit) };

  if (argc < 2)
    return test_in_german ();

  pictures = argv[1];
  width = argc > 2 ? (int) g_ascii_strtoll (argv[2], NULL, 10) : NARROW;
  trc_i18n_init ();
  return cmocka_run_group_tests (tour, NULL, NULL);
}
