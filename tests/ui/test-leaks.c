/* Opening, cancelling and closing at any moment leaves nothing behind. This is the one window test
 * with LeakSanitizer on. That takes an object with a signal handler to be still in use, since GLib
 * points to it, so those are counted instead. */

#include <stdatomic.h>

#include "ir/trc-source.h"
#include "support/trc-driver.h"
#include "support/trc-workload.h"
#include "ui/compare/trc-compare-window.h"
#include "ui/trc-work.h"

#define N_MARKS 20000

/* GLib and the GL driver each drop a block as they start. They have no frame pointers, so only a
 * suppression of all that GLib allocates would match. Nothing counts until they are up instead. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
__attribute__ ((section (".preinit_array"),
                used)) static void (*stop_counting) (void) = __lsan_disable;
#define start_counting() __lsan_enable ()
#else
#define start_counting()
#endif

static void (*chain_constructed) (GObject *object);
static GAsyncQueue *living; /* The type's name for each of our objects. Any thread may change it. */

static void
finalized_cb (gpointer type_name)
{
  g_async_queue_remove (living, type_name);
}

/* GLib counts instances only in its debug builds. */
static void
constructed_cb (GObject *object)
{
  gpointer type_name = (gpointer) G_OBJECT_TYPE_NAME (object);

  chain_constructed (object);
  if (g_str_has_prefix (type_name, "Trc") && !G_IS_APPLICATION (object))
    {
      g_async_queue_push (living, type_name);
      g_object_set_data_full (object, "living", type_name, finalized_cb);
    }
}

static int
close_and_count (void **state)
{
  gint64 limit_us = g_get_monotonic_time () + 30 * G_TIME_SPAN_SECOND;
  int n_left = 0;

  assert_true (g_async_queue_length (living) > 0);
  trc_driver_close_window (state);
  while ((trc_work_is_pending () || g_async_queue_length (living) > 0) &&
         g_get_monotonic_time () < limit_us)
    trc_driver_step ();

  for (const char *type_name; (type_name = g_async_queue_try_pop (living)) != NULL; n_left++)
    print_error ("A %s is left\n", type_name);

  return n_left;
}

#define LEAK_TEST(func) \
  cmocka_unit_test_setup_teardown (func, trc_driver_open_window, close_and_count)

static TrcTab *
begin_opening (TrcWindow *window)
{
  static const char *path;
  g_autoptr (GFile) file = NULL;

  if (path == NULL)
    path = trc_workload_save (2, N_MARKS);

  file = g_file_new_for_path (path);
  return trc_window_open (window, &file, 1, TRC_RANGE_ALL);
}

static void
take_steps (int n_steps)
{
  for (int i = 0; i < n_steps; i++)
    trc_driver_step ();
}

static void
close_tab (TrcWindow *window)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "win.close-tab", NULL);
}

static void
test_a_tab_may_close_at_any_moment_of_opening (void **state)
{
  for (int n_steps = 0; n_steps < 100; n_steps += 1 + n_steps / 2)
    {
      TrcTab *tab;

      begin_opening (*state);
      take_steps (n_steps);
      close_tab (*state);

      tab = begin_opening (*state);
      wait_until (!trc_tab_is_loading (tab));
      take_steps (n_steps);
      close_tab (*state);
    }
}

static void
test_a_load_may_be_cancelled_or_overtaken (void **state)
{
  g_autoptr (GFile) unwritten = g_file_new_for_path (trc_test_save ("unwritten", "", 0));
  TrcTab *tab;

  trc_window_follow (*state, unwritten);
  wait_until (trc_driver_find_text (*state, "Cancel") != NULL);
  gtk_widget_activate (trc_driver_find (trc_window_get_tab (*state), GTK_TYPE_BUTTON));
  wait_until (trc_window_get_tab (*state) == NULL);

  assert_null (trc_driver_open (*state, trc_test_save ("letter", "Dear reader", 11)));

  tab = begin_opening (*state);
  trc_driver_settle (*state);
  for (int n_steps = 0; n_steps < 100; n_steps += 1 + n_steps)
    {
      trc_tab_read_again (tab);
      take_steps (n_steps);
    }
}

/* Sets off all kinds of work, and gives each only @n_steps turns of the main loop. */
static void
use_everything (TrcWindow *window, int n_steps)
{
  TrcWorkspace *workspace = trc_tab_get_workspace (trc_window_get_tab (window));
  TrcSession *session = trc_window_get_session (window);
  GtkStack *pages =
      gtk_stack_switcher_get_stack (trc_driver_find (window, GTK_TYPE_STACK_SWITCHER));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.next-slow-frame", NULL);
  trc_workspace_set_filter (workspace, "dur>1ms");
  trc_workspace_focus_search (workspace);
  trc_filter_entry_apply_text (trc_workspace_get_entry (workspace, TRC_ENTRY_SEARCH), "paint");

  for (GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (pages)); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    {
      gtk_stack_set_visible_child (pages, page);
      if (n_steps == G_MAXINT)
        trc_driver_settle (window);
      else
        take_steps (n_steps);
    }

  trc_session_select_range (session, &(TrcRange){ 0, 900 * MS });
}

static void
test_a_tab_may_close_at_any_moment_of_work (void **state)
{
  for (int n_steps = 0; n_steps < 20; n_steps += 1 + 2 * n_steps)
    {
      begin_opening (*state);
      trc_driver_settle (*state);
      use_everything (*state, n_steps);
      close_tab (*state);
    }
}

static void
test_the_window_may_close_under_its_dialogs (void **state)
{
  TrcTab *tab = begin_opening (*state);
  const TrcPart *part;

  trc_driver_settle (*state);
  part = trc_document_get_parts (trc_tab_get_document (tab))->pdata[0];
  trc_driver_send (*state, "key n Menu");
  trc_driver_send (*state, "key Escape r");
  trc_driver_send (*state, "key Escape m");
  trc_driver_send (*state, "key a Return");

  gtk_widget_activate_action (*state, "win.compare", NULL);
  trc_compare_window_load (TRC_COMPARE_WINDOW (trc_driver_find_dialog (*state)), part->file);
  trc_driver_settle (*state);
  gtk_widget_activate_action (*state, "win.show-details", NULL);
  trc_session_select_event (trc_window_get_session (*state), 0);
  gtk_widget_activate_action (GTK_WIDGET (tab), "tab.pair-events", NULL);
  begin_opening (*state);
}

static _Atomic (GThread *) freeing_thread;

static void
free_source (gpointer source)
{
  trc_source_free (source);
  freeing_thread = g_thread_self ();
}

static void
test_a_trace_is_not_freed_on_the_main_thread (void **state)
{
  begin_opening (*state);
  trc_driver_settle (*state);
  g_ptr_array_set_free_func (
      trc_session_get_model (trc_window_get_session (*state))->marks.store->sources, free_source);

  use_everything (*state, G_MAXINT);
  gtk_widget_activate_action (*state, "win.show-details", NULL);
  close_tab (*state);
  trc_driver_settle (*state);
  assert_null (freeing_thread);

  gtk_window_destroy (trc_driver_find_dialog (*state));
  wait_until (freeing_thread != NULL);
  assert_ptr_not_equal (freeing_thread, g_thread_self ());
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    LEAK_TEST (test_a_tab_may_close_at_any_moment_of_opening),
    LEAK_TEST (test_a_load_may_be_cancelled_or_overtaken),
    LEAK_TEST (test_a_tab_may_close_at_any_moment_of_work),
    LEAK_TEST (test_the_window_may_close_under_its_dialogs),
    LEAK_TEST (test_a_trace_is_not_freed_on_the_main_thread),
  };
  GObjectClass *base_class = g_type_class_ref (G_TYPE_OBJECT);
  void *window;

  living = g_async_queue_new ();
  chain_constructed = base_class->constructed;
  base_class->constructed = constructed_cb;

  trc_driver_open_window (&window);
  trc_driver_close_window (&window);
  start_counting ();

  return cmocka_run_group_tests (tests, NULL, NULL);
}
