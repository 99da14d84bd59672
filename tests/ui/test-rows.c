#include "support/trc-driver.h"
#include "support/trc-syscap.h"

#define GUTTER_X 70

/* A process with rows called "row 00" and so on, each three lanes deep. */
static TrcSession *
open_program (TrcWindow *window, const char *command_line, int pid, int n_rows)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autofree char *name = g_strdup_printf ("run-%d", pid);

  capture.pid = pid;
  trc_syscap_add_process (&capture, 0, command_line);
  for (int i = 0; i < n_rows; i++)
    {
      g_autofree char *group = g_strdup_printf ("row %02d", i);

      capture.group = group;
      for (gint64 depth = 0; depth < 3; depth++)
        trc_syscap_add_mark (&capture, depth * MS, (100 - 2 * depth) * MS, "work", "");
    }

  return trc_driver_open (window, trc_syscap_save (&capture, name));
}

static const TrcRow *
get_row (TrcWindow *window, guint index)
{
  return trc_session_get_model (trc_window_get_session (window))->rows->pdata[index];
}

/* The height is 0 if the row does not show. */
static graphene_rect_t
locate (TrcWindow *window, guint index)
{
  TrcViewport *viewport = trc_driver_get_viewport (window);
  const TrcBand *band =
      trc_bands_find_row (trc_viewport_get_bands (viewport), get_row (window, index));

  return band != NULL ? trc_rect (0, band->y - trc_viewport_get_scroll (viewport), 0, band->height)
                      : trc_rect (0, 0, 0, 0);
}

/* The numbers of those of the first four rows that show, from the top. */
static char *
describe (TrcWindow *window)
{
  char text[5] = "";

  for (guint i = 0; i < 4; i++)
    {
      guint n_above = 0;

      for (guint k = 0; k < 4; k++)
        n_above += locate (window, k).size.height > 0 &&
                   locate (window, k).origin.y < locate (window, i).origin.y;
      if (locate (window, i).size.height > 0)
        text[n_above] = (char) ('0' + i);
    }

  return g_strdup (text);
}

static void
point (TrcWindow *window, double y)
{
  trc_driver_point (trc_driver_find (window, TRC_TYPE_TIMELINE), GUTTER_X, y);
}

static void
drag (TrcWindow *window, double from_y, double to_y)
{
  point (window, from_y);
  trc_driver_send (window, "mousedown 1");
  point (window, to_y);
  trc_driver_send (window, "mouseup 1");
}

static void
test_keys_arrange_rows_for_the_next_recording (void **state)
{
  float full;

  open_program (*state, "/usr/bin/gallery a.png", 500, 4);
  full = locate (*state, 0).size.height;

  trc_driver_send (*state, "key ctrl+Down ctrl+Down alt+Down alt+shift+Up ctrl+Down h p");
  assert_made_string (describe (*state), "310");

  open_program (*state, "./gallery b.png", 900, 4);
  assert_made_string (describe (*state), "310");
  assert_true (locate (*state, 0).size.height < full);
  assert_true (locate (*state, 1).size.height == full);

  open_program (*state, "/usr/bin/editor a.png", 500, 4);
  assert_made_string (describe (*state), "0123");
  assert_true (locate (*state, 0).size.height == full);
}

static void
test_the_pointer_moves_resizes_and_folds (void **state)
{
  TrcSession *session = open_program (*state, "gallery", 500, 4);
  float full = locate (*state, 0).size.height, folded;

  drag (*state, locate (*state, 0).origin.y + 10, locate (*state, 2).origin.y + 20);
  assert_made_string (describe (*state), "1203");
  assert_null (trc_session_get_range (session));

  point (*state, locate (*state, 3).origin.y + 10);
  trc_driver_send (*state, "click 1");
  folded = locate (*state, 3).size.height;
  assert_true (folded < full / 2);

  drag (*state, locate (*state, 1).origin.y + full - 1, locate (*state, 1).origin.y + full * 2 / 3);
  assert_true (locate (*state, 1).size.height == (full + folded) / 2);

  trc_driver_send (*state, "key ctrl+w");
  open_program (*state, "gallery", 900, 4);
  assert_made_string (describe (*state), "1203");
  assert_true (locate (*state, 3).size.height == folded);
}

static void
test_a_hidden_row_has_ways_back (void **state)
{
  TrcSession *session = open_program (*state, "gallery", 500, 4);
  const TrcModel *model = trc_session_get_model (session);

  point (*state, locate (*state, 1).origin.y + 10);
  trc_driver_send (*state, "click 3");
  trc_driver_click (trc_driver_find_text (*state, "Hide"));
  assert_made_string (describe (*state), "023");

  trc_session_reveal_mark (session, trc_model_get_mark_at (model, get_row (*state, 1), 2, 0).id);
  assert_made_string (describe (*state), "0123");
  trc_session_reveal_mark (session, trc_model_get_mark_at (model, get_row (*state, 0), 0, 0).id);
  assert_made_string (describe (*state), "023");

  trc_driver_click (trc_driver_find_text (*state, "Undo"));
  assert_made_string (describe (*state), "0123");

  trc_driver_send (*state, "key h");
  point (*state, locate (*state, 3).origin.y + locate (*state, 3).size.height + 10);
  trc_driver_send (*state, "click 1");
  trc_driver_click (trc_driver_find_text (*state, "Show Hidden Rows"));
  assert_made_string (describe (*state), "0123");
  trc_driver_send (*state, "key Escape");
}

static void
test_a_row_is_found_and_stays_on_top_when_pinned (void **state)
{
  int page;

  open_program (*state, "gallery", 500, 70);
  page = gtk_widget_get_height (trc_driver_find (*state, TRC_TYPE_TIMELINE));

  trc_driver_send (*state, "key r");
  trc_driver_send (*state, "key G A L space 6 4 Return");
  assert_in_range (locate (*state, 64).origin.y, 0, page - locate (*state, 64).size.height);

  trc_driver_send (*state, "key p Prior");
  assert_true (locate (*state, 64).origin.y == 0);
  assert_true (locate (*state, 0).origin.y < 0);

  trc_driver_point (trc_driver_find (*state, TRC_TYPE_TIMELINE), 500, 10);
  trc_driver_send (*state, "click 1");
  assert_ptr_equal (trc_session_get_mark (trc_window_get_session (*state))->row,
                    get_row (*state, 64));
}

static void
test_a_reset_is_kept_and_can_be_undone (void **state)
{
  open_program (*state, "gallery", 500, 4);
  trc_driver_send (*state, "key ctrl+Down ctrl+Down alt+Down");

  gtk_widget_activate_action (*state, "win.reset-rows", NULL);
  trc_driver_settle (*state);
  assert_made_string (describe (*state), "0123");
  trc_driver_click (trc_driver_find_text (*state, "Undo"));
  assert_made_string (describe (*state), "1023");

  gtk_widget_activate_action (*state, "win.reset-rows", NULL);
  open_program (*state, "gallery", 900, 4);
  assert_made_string (describe (*state), "0123");
}

static void
test_the_menu_key_acts_on_the_current_row (void **state)
{
  open_program (*state, "gallery", 500, 4);

  trc_driver_send (*state, "key Right Menu");
  assert_non_null (trc_driver_find_text (*state, "Zoom to Mark"));
  trc_driver_send (*state, "key Escape");

  trc_driver_send (*state, "key ctrl+Down shift+F10");
  assert_null (trc_driver_find_text (*state, "Zoom to Mark"));
  trc_driver_click (trc_driver_find_text (*state, "Hide"));
  assert_made_string (describe (*state), "023");
}

static void
test_a_line_shows_where_a_dragged_row_would_land (void **state)
{
  GtkWidget *timeline;
  guint32 plain;
  int y;

  open_program (*state, "gallery", 500, 4);
  timeline = trc_driver_find (*state, TRC_TYPE_TIMELINE);
  y = (int) locate (*state, 3).origin.y;
  plain = trc_driver_read_pixel (timeline, GUTTER_X, y);

  point (*state, locate (*state, 0).origin.y + 10);
  trc_driver_send (*state, "mousedown 1");
  point (*state, y - 20);
  assert_int_not_equal (trc_driver_read_pixel (timeline, GUTTER_X, y), plain);

  trc_driver_send (*state, "mouseup 1");
  assert_int_equal (trc_driver_read_pixel (timeline, GUTTER_X, y), plain);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_keys_arrange_rows_for_the_next_recording),
    WINDOW_TEST (test_the_pointer_moves_resizes_and_folds),
    WINDOW_TEST (test_a_hidden_row_has_ways_back),
    WINDOW_TEST (test_a_row_is_found_and_stays_on_top_when_pinned),
    WINDOW_TEST (test_a_reset_is_kept_and_can_be_undone),
    WINDOW_TEST (test_the_menu_key_acts_on_the_current_row),
    WINDOW_TEST (test_a_line_shows_where_a_dragged_row_would_land),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
