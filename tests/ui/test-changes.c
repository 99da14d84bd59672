/* Files that change while they are open. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "formats/trc-ctf-fixture.h"
#include "support/trc-driver.h"
#include "support/trc-syscap.h"
#include "ui/window/trc-change-bar.h"
#include "ui/window/trc-rule-actions.h"

/* Enough to fill several pages of a mapping. */
#define N_EVENTS 3000
#define N_NEW_EVENTS 7

/* Well over the pause after which a change is looked at. */
#define PATIENCE_US (600 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  const char *opened;
  const char *data; /* The file that has the events. */
  GBytes *(*make) (guint n_events);
} Kind;

static GBytes *
make_json (guint n_events)
{
  GString *text = g_string_new ("[");

  for (guint i = 0; i < n_events; i++)
    g_string_append_printf (
        text, "%s{\"ph\":\"X\",\"name\":\"work\",\"ts\":%u,\"dur\":1,\"args\":{\"n\":\"text\"}}",
        i > 0 ? "," : "", 2 * i);

  return g_string_free_to_bytes (g_string_append (text, "]"));
}

static GBytes *
make_capture (guint n_events)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  for (guint i = 0; i < n_events; i++)
    trc_syscap_add_mark (&capture, i * MS, 100 * US, "work", "text");

  return g_bytes_new (capture.bytes->data, capture.bytes->len);
}

static GBytes *
make_stream (guint n_events)
{
  GByteArray *bytes = g_byte_array_new ();

  for (guint i = 0; i < n_events; i++)
    g_byte_array_append (bytes, (const guint8 *) "text", sizeof "text");

  return g_byte_array_free_to_bytes (bytes);
}

static const Kind json = { "run.json", "run.json", make_json };
static const Kind capture = { "run.syscap", "run.syscap", make_capture };
static const Kind ctf = { "session", "session/ust/stream", make_stream };
static const Kind picked_ctf = { "session/ust/metadata", "session/ust/stream", make_stream };

static TrcFolder *folder;

static const char *
locate (const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_intern_string (path);
}

static void
record (const Kind *kind, guint n_events)
{
  g_autoptr (GBytes) bytes = kind->make (n_events);

  if (kind->make == make_stream)
    trc_folder_write (folder, "session/ust/metadata",
                      TRC_TSDL_PRELUDE "trace { major = 1; minor = 8; byte_order = le; };\n"
                                       "event { name = work; fields := struct { string n; }; };",
                      -1);
  trc_folder_write (folder, kind->data, g_bytes_get_data (bytes, NULL),
                    (gssize) g_bytes_get_size (bytes));
}

/* Takes over @bytes. The file stays the same one, so its mapping changes. */
static void
write_over (const char *name, GBytes *bytes, int flags)
{
  int fd = open (locate (name), O_WRONLY | O_CLOEXEC | flags);

  assert_int_equal (write (fd, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)),
                    g_bytes_get_size (bytes));
  close (fd);
  g_bytes_unref (bytes);
}

static GBytes *
make_noise (const char *name)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  char *data;
  gsize size;

  assert_true (g_file_get_contents (locate (name), &data, &size, NULL));
  for (gsize i = 0; i < size; i += 3)
    data[i] = (char) g_rand_int (rand);

  return g_bytes_new_take (data, size);
}

static guint
count_events (TrcWindow *window)
{
  return trc_session_get_model (trc_window_get_session (window))->marks.store->n_events;
}

static void
open_new (TrcWindow *window, const Kind *kind)
{
  g_clear_pointer (&folder, trc_folder_free);
  folder = trc_folder_new ();
  record (kind, N_EVENTS);
  trc_driver_open (window, locate (kind->opened));
  assert_int_equal (count_events (window), N_EVENTS);
  assert_null (trc_driver_find (window, TRC_TYPE_CHANGE_BAR));
}

/* All this reads fields from the file. */
static void
look_around (TrcWindow *window)
{
  trc_session_select_event (trc_window_get_session (window), N_EVENTS - 1);
  trc_driver_click (
      trc_driver_find_text (trc_driver_find (window, GTK_TYPE_STACK_SWITCHER), "Events"));
  trc_workspace_set_filter (trc_tab_get_workspace (trc_window_get_tab (window)), "text");
  trc_driver_settle (window);
  assert_int_equal (count_events (window), N_EVENTS);
}

static void
wait_for_bar (TrcWindow *window, const char *part)
{
  wait_until (trc_driver_find_text (trc_driver_find (window, TRC_TYPE_CHANGE_BAR), part) != NULL);
  trc_driver_settle (window);
}

static void
reload_new_recording (TrcWindow *window)
{
  trc_driver_click (trc_driver_find_text (trc_driver_find (window, TRC_TYPE_CHANGE_BAR), "Reload"));
  assert_int_equal (count_events (window), N_NEW_EVENTS);
  assert_null (trc_driver_find (window, TRC_TYPE_CHANGE_BAR));
}

static void
assert_no_bar_comes (TrcWindow *window)
{
  gint64 end_us = g_get_monotonic_time () + PATIENCE_US;

  wait_until (g_get_monotonic_time () > end_us);
  trc_driver_settle (window);
  assert_null (trc_driver_find (window, TRC_TYPE_CHANGE_BAR));
}

static void
test_a_file_that_is_written_over_can_be_reloaded (void **state)
{
  const Kind *kinds[] = { &json, &capture, &ctf };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      open_new (*state, kinds[i]);
      write_over (kinds[i]->data, make_noise (kinds[i]->data), 0);
      wait_for_bar (*state, "may be missing or wrong");
      look_around (*state);

      open_new (*state, kinds[i]);
      write_over (kinds[i]->data, kinds[i]->make (N_NEW_EVENTS), O_TRUNC);
      wait_for_bar (*state, "may be missing or wrong");
      look_around (*state);
      reload_new_recording (*state);
    }
}

static void
test_a_file_that_is_replaced_can_be_reloaded (void **state)
{
  const Kind *kinds[] = { &json, &capture, &ctf, &picked_ctf };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      open_new (*state, kinds[i]);
      assert_int_equal (g_unlink (locate (kinds[i]->data)), 0);
      wait_for_bar (*state, kinds[i]->make == make_stream ? "has changed" : "moved or deleted");

      record (kinds[i], N_NEW_EVENTS);
      wait_for_bar (*state, "has changed");
      reload_new_recording (*state);
    }
}

static void
test_a_longer_capture_in_the_same_file_is_not_taken_for_growth (void **state)
{
  g_auto (TrcSyscap) other = trc_syscap_new (MS, FALSE);

  for (guint i = 0; i < 2 * N_EVENTS; i++)
    trc_syscap_add_mark (&other, MS, 0, "other", "text");

  open_new (*state, &capture);
  write_over (capture.data, g_bytes_new (other.bytes->data, other.bytes->len), 0);
  wait_for_bar (*state, "may be missing or wrong");
  assert_int_equal (count_events (*state), N_EVENTS);
}

static void
test_a_folder_that_is_gone_stays_open (void **state)
{
  open_new (*state, &ctf);
  assert_int_equal (g_rename (locate ("session"), locate ("elsewhere")), 0);
  wait_for_bar (*state, "“session” has been moved or deleted");

  trc_driver_send (*state, "key F5");
  trc_driver_dismiss_alert (*state, "No such file");
  look_around (*state);

  assert_int_equal (g_rename (locate ("elsewhere"), locate ("session")), 0);
  wait_until (trc_driver_find (*state, TRC_TYPE_CHANGE_BAR) == NULL);
}

static void
test_reloading_keeps_the_rules_and_the_filter (void **state)
{
  static const char rules[] = "[counter n]\nevent=work\nfield=n\n";
  g_autoptr (GFile) rules_file =
      g_file_new_for_path (trc_test_save ("rules", rules, strlen (rules)));
  TrcTab *tab;

  open_new (*state, &json);
  tab = trc_window_get_tab (*state);
  trc_workspace_set_filter (trc_tab_get_workspace (tab), "work");
  record (&json, N_NEW_EVENTS);
  wait_for_bar (*state, "has changed");

  /* New rules are applied to the old events. */
  trc_tab_load_rules (tab, rules_file);
  trc_driver_settle (*state);
  assert_int_equal (count_events (*state), N_EVENTS);

  reload_new_recording (*state);
  assert_string_equal (trc_session_get_model (trc_window_get_session (*state))->rules->text, rules);
  assert_string_equal (trc_workspace_get_filter (trc_tab_get_workspace (tab)), "work");
}

static void
test_an_empty_recording_takes_the_place_of_the_old (void **state)
{
  open_new (*state, &capture);
  record (&capture, 0);
  trc_driver_send (*state, "key F5");
  assert_non_null (trc_driver_find_text (*state, "Empty Trace"));
  assert_null (trc_window_get_session (*state));

  record (&capture, N_NEW_EVENTS);
  trc_driver_send (*state, "key F5");
  assert_int_equal (count_events (*state), N_NEW_EVENTS);
}

static void
test_what_is_no_change_is_not_reported (void **state)
{
  open_new (*state, &ctf);
  trc_folder_write (folder, "session/program.log", "started", -1);
  trc_driver_send (*state, "key F5");
  trc_folder_write (folder, "session/program.log", "still running", -1);
  trc_folder_write (folder, "session/ust/view.png", "", -1);
  assert_int_equal (g_chmod (locate (ctf.data), 0400), 0);
  assert_no_bar_comes (*state);

  open_new (*state, &capture);
  write_over (capture.data, make_capture (N_EVENTS + 1), 0);
  wait_until (count_events (*state) == N_EVENTS + 1);
  assert_no_bar_comes (*state);
}

static int
remove_folder (void **state)
{
  g_clear_pointer (&folder, trc_folder_free);
  return 0;
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_a_file_that_is_written_over_can_be_reloaded),
    WINDOW_TEST (test_a_file_that_is_replaced_can_be_reloaded),
    WINDOW_TEST (test_a_longer_capture_in_the_same_file_is_not_taken_for_growth),
    WINDOW_TEST (test_a_folder_that_is_gone_stays_open),
    WINDOW_TEST (test_reloading_keeps_the_rules_and_the_filter),
    WINDOW_TEST (test_an_empty_recording_takes_the_place_of_the_old),
    WINDOW_TEST (test_what_is_no_change_is_not_reported),
  };

  return cmocka_run_group_tests (tests, NULL, remove_folder);
}
