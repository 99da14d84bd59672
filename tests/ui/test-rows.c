#include "support/trc-driver.h"
#include "support/trc-json-trace.h"
#include "support/trc-syscap.h"
#include "ui/canvas/trc-vector.h"
#include "ui/timeline/trc-finding-pointer.h"
#include "ui/trc-settings.h"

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

static const TrcBands *
get_bands (TrcWindow *window)
{
  return trc_viewport_get_bands (trc_driver_get_viewport (window));
}

/* The rows in sight from the top, with "+" between the parts of one, and headings in brackets. */
static char *
describe_screen (TrcWindow *window)
{
  TrcViewport *viewport = trc_driver_get_viewport (window);
  int page = gtk_widget_get_height (trc_viewport_get_widget (viewport));
  GString *text = g_string_new (NULL);
  const TrcBand *band, *last = NULL;

  for (int y = 0; y < page; y++, last = band)
    {
      g_autofree char *process = NULL;

      band = trc_bands_find_at (get_bands (window), trc_viewport_get_scroll (viewport) + y);
      if (band == NULL || band == last)
        continue;

      g_string_append (text, last == NULL ? "" : band->is_joined ? "+" : ", ");
      if (band->row != NULL)
        g_string_append (text, band->type == TRC_BAND_CHART ? "stacks" : band->row->name);
      else if (band->type == TRC_BAND_EMPTY_ROWS)
        g_string_append_printf (text, "%u empty", band->n_rows);
      else if (band->type == TRC_BAND_FRAMES)
        g_string_append (text, "frames");
      else if (band->type != TRC_BAND_HIDDEN_ROWS)
        g_string_append_printf (text, band->item != NULL ? "[%s]" : "[raised %s]",
                                process = trc_process_dup_name (
                                    (band->item != NULL ? band->item : band->section)->process));
    }

  return g_string_free (text, FALSE);
}

static void
assert_screen_begins (TrcWindow *window, const char *expected)
{
  g_autofree char *screen = describe_screen (window);

  assert_made_string (g_strndup (screen, strlen (expected)), expected);
}

/* A recording with two threads. The marks are the main thread's. */
static TrcSession *
open_threads (TrcWindow *window, const char *name)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);

  trc_syscap_add_process (&capture, 0, "gallery");
  for (gint64 depth = 0; depth < 3; depth++)
    trc_syscap_add_mark (&capture, 0, (20 - depth) * MS, "job", "");
  trc_syscap_run (&capture, 0, 20 * MS, "main;draw");
  capture.tid = 8;
  capture.thread_name = "pool";
  trc_syscap_run (&capture, 0, 10 * MS, "start;sort");
  return trc_driver_open (window, trc_syscap_save (&capture, name));
}

static void
test_a_thread_is_arranged_and_selected_as_one (void **state)
{
  TrcSession *session = open_threads (*state, "first");

  assert_made_string (describe_screen (*state), "[gallery], main 7+app+stacks, pool 8+stacks");
  trc_driver_send (*state, "key ctrl+Down ctrl+Down alt+Down o");
  assert_made_string (describe_screen (*state), "[gallery], pool 8+stacks, main 7+app+stacks");
  for (guint i = 0; i < trc_session_get_model (session)->rows->len; i++)
    assert_int_equal (
        trc_selection_has_row (trc_session_get_selection (session), get_row (*state, i)),
        get_row (*state, i)->thread == NULL || get_row (*state, i)->thread->tid == 7);

  open_threads (*state, "second");
  assert_made_string (describe_screen (*state), "[gallery], pool 8+stacks, main 7+app+stacks");
  trc_driver_send (*state, "key ctrl+Down ctrl+Down ctrl+Down p ctrl+Down ctrl+Down h");
  assert_made_string (describe_screen (*state), "main 7+app+stacks, ");
}

/* As 871a542 wrote it, which had a row for each part. */
static void
test_a_released_layout_of_parts_still_applies (void **state)
{
  static const char layouts[] = "[Tracery Layouts]\nversion=1\n"
                                "[row 1]\nprogram=gallery\nplace=1/marks/app/1\npin=1\nheight=2\n"
                                "[row 2]\nprogram=gallery\nplace=1/states/pool/1\nposition=1\n"
                                "[row 3]\nprogram=gallery\nplace=1/states/main/1\nposition=2\n"
                                "hidden=true\n";
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "tracery", NULL);
  g_autofree char *path = g_build_filename (folder, "layouts", NULL);

  assert_int_equal (g_mkdir_with_parents (folder, 0700), 0);
  assert_true (g_file_set_contents (path, layouts, -1, NULL));
  open_threads (*state, "first");
  assert_made_string (describe_screen (*state), "app, [gallery], pool 8+stacks, stacks, ");
  assert_int_equal (trc_bands_find_at (get_bands (*state), 0)->n_lanes, 2);
}

static void
add_span (GString *json, int pid, int tid, const char *name, int begin_ms, int length_ms)
{
  g_string_append_printf (json, "{'ph':'X','pid':%d,'tid':%d,'name':'%s','ts':%d,'dur':%d},", pid,
                          tid, name, begin_ms * 1000, length_ms * 1000);
}

static void
add_name (GString *json, const char *of, int pid, int tid, const char *name)
{
  g_string_append_printf (json,
                          "{'ph':'M','pid':%d,'tid':%d,'name':'%s_name','args':{'name':'%s'}},",
                          pid, tid, of, name);
}

/* A profiler and a server have 500 busy threads. The app's frames stall twice: in its own code,
 * and then for the compositor, whose guilty mark lies 30 lanes down. */
static TrcSession *
open_crowd (TrcWindow *window)
{
  g_autoptr (GString) json = g_string_new ("[");

  for (int tid = 1000; tid < 1500; tid++)
    add_span (json, tid < 1300 ? 1 : 2, tid, "poll", 0, 3000);
  for (int i = 0; i < 100; i++)
    add_span (json, 3, 30, "Frameclock cycle", i * 10 + (i > 30) * 900 + (i > 60) * 500,
              i == 30 ? 902 : 2);
  add_span (json, 3, 30, "layout", 301, 900);
  add_span (json, 3, 30, "frameclock frozen", 1502, 508);
  add_span (json, 4, 40, "Clutter::FrameClock::dispatch()", 1503, 505);
  for (int depth = 1; depth <= 30; depth++)
    add_span (json, 4, 40, depth < 30 ? "paint" : "flush", 1504, 500);

  add_name (json, "process", 1, 0, "traced_probes");
  add_name (json, "process", 2, 0, "server");
  add_name (json, "process", 3, 0, "app");
  add_name (json, "process", 4, 0, "gnome-shell");
  add_name (json, "thread", 3, 30, "ui");
  add_name (json, "thread", 4, 40, "compositor");
  json->str[json->len - 1] = ']';
  return trc_driver_open (window, trc_json_trace_save (json->str));
}

static void
assert_mark_in_sight (TrcWindow *window, const char *name)
{
  TrcViewport *viewport = trc_driver_get_viewport (window);
  GtkWidget *timeline = trc_viewport_get_widget (viewport);
  const TrcModel *model = trc_session_get_model (trc_viewport_get_session (viewport));
  graphene_rect_t box;
  TrcMark mark;
  guint number = 0;

  do
    mark = trc_model_get_mark (model, number++);
  while (!g_str_equal (mark.signature->name->text, name));

  assert_true (trc_viewport_locate_mark (viewport, &mark, &box));
  assert_in_range (box.origin.y, trc_bands_get_stuck_height (get_bands (window)),
                   gtk_widget_get_height (timeline) - box.size.height);
  assert_in_range (box.origin.x, trc_viewport_get_plot (viewport).left,
                   gtk_widget_get_width (timeline) - box.size.width);
}

static void
find_text_node (GskRenderNode *node, const char *text, gboolean *is_found)
{
  GskRenderNodeType type = gsk_render_node_get_node_type (node);

  if (type == GSK_DEBUG_NODE)
    *is_found |= g_str_equal (trc_text_node_get_text (node), text);
  else if (type == GSK_CLIP_NODE)
    find_text_node (gsk_clip_node_get_child (node), text, is_found);
  else if (type == GSK_TRANSFORM_NODE)
    find_text_node (gsk_transform_node_get_child (node), text, is_found);

  for (guint i = 0; type == GSK_CONTAINER_NODE && i < gsk_container_node_get_n_children (node); i++)
    find_text_node (gsk_container_node_get_child (node, i), text, is_found);
}

static gboolean
draws_text (TrcWindow *window, const char *text)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  gboolean is_found = FALSE;

  trc_timeline_draw (trc_driver_find (window, TRC_TYPE_TIMELINE), snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  find_text_node (node, text, &is_found);
  return is_found;
}

static void
test_n_shows_the_guilty_mark_and_its_thread_among_500 (void **state)
{
  TrcSession *session = open_crowd (*state);
  const TrcOutline *outline = trc_layout_get_outline (trc_session_get_layout (session));

  assert_screen_begins (*state, "frames, [app], ui 30, [server]");
  assert_int_equal (((TrcItem *) outline->headings->pdata[3])->process->pid, 1);

  trc_layout_reveal (trc_session_get_layout (session), outline->by_row[400]);
  trc_driver_settle (*state);
  assert_screen_begins (*state, "frames, [server], Thread 13");

  trc_driver_send (*state, "key n");
  assert_screen_begins (*state, "frames, [app], ui 30");
  assert_mark_in_sight (*state, "layout");
  assert_true (draws_text (*state, "ui"));

  trc_driver_send (*state, "key n");
  assert_screen_begins (*state, "frames, [raised gnome-shell], compositor 40");
  assert_mark_in_sight (*state, "flush");
  assert_true (draws_text (*state, "compositor"));

  trc_driver_send (*state, "key Escape");
  assert_screen_begins (*state, "frames, [app], ui 30");
  assert_int_equal (g_tree_nnodes (trc_record_store_get_records (
                        trc_layout_get_record_store (trc_session_get_layout (session)))),
                    0);
}

static void
test_rows_settle_to_the_view_around_the_pointer (void **state)
{
  g_autoptr (GString) json = g_string_new ("[");
  TrcSession *session;
  float y;

  /* Thread 1 has a burst at the start, 2 to 4 end early, and the others go on. */
  for (int depth = 0; depth < 10; depth++)
    add_span (json, 99, 1, "burst", 0, 10);
  for (int tid = 1; tid <= 60; tid++)
    add_span (json, 99, tid, "poll", 100, tid >= 2 && tid <= 4 ? 100 : 9900);
  json->str[json->len - 1] = ']';
  session = trc_driver_open (*state, trc_json_trace_save (json->str));
  assert_int_equal (trc_bands_find_row (get_bands (*state), get_row (*state, 0))->n_lanes, 3);

  trc_session_show_range (session, (TrcRange){ 5000 * MS, 5100 * MS });
  trc_driver_settle (*state);
  assert_screen_begins (*state, "[Process 99], Thread 1, 3 empty, Thread 5");
  assert_int_equal (trc_bands_find_row (get_bands (*state), get_row (*state, 0))->n_lanes, 1);

  /* Nothing moves while the button is down. */
  y = locate (*state, 6).origin.y;
  trc_driver_point (trc_driver_find (*state, TRC_TYPE_TIMELINE), 500, y + 10);
  trc_driver_send (*state, "mousedown 2");
  trc_session_set_view (session, (TrcView){ 0, 0, 150 * MS });
  trc_driver_settle (*state);
  assert_screen_begins (*state, "[Process 99], Thread 1, 3 empty, Thread 5");

  trc_driver_send (*state, "mouseup 2");
  wait_until (trc_bands_find_row (get_bands (*state), get_row (*state, 0))->n_lanes == 10);
  assert_true (locate (*state, 6).origin.y == y);
}

static void
test_the_names_resize_by_pointer_and_key (void **state)
{
  GtkWidget *timeline;
  int left;

  open_program (*state, "gallery", 500, 4);
  timeline = trc_driver_find (*state, TRC_TYPE_TIMELINE);
  left = trc_viewport_get_plot (trc_driver_get_viewport (*state)).left;

  trc_driver_point (timeline, left - 2, 60);
  trc_driver_send (*state, "mousedown 1");
  trc_driver_point (timeline, left + 98, 160);
  trc_driver_send (*state, "mouseup 1");
  assert_int_equal (trc_viewport_get_plot (trc_driver_get_viewport (*state)).left, left + 100);
  assert_made_string (describe (*state), "0123");
  assert_null (trc_session_get_range (trc_window_get_session (*state)));

  trc_driver_send (*state, "key alt+shift+Left");
  assert_in_range (g_settings_get_int (trc_settings_get (), "names-width"), left + 1, left + 99);
}

static void
test_the_first_screen_points_at_what_took_the_time (void **state)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autoptr (GFile) file = NULL;
  TrcViewport *viewport;
  TrcSession *session;
  graphene_rect_t box, bar;
  TrcMark link;

  add_span (json, 99, 1, "parse", 0, 100);
  add_span (json, 99, 1, "link", 200, 800);
  json->str[json->len - 1] = ']';
  file = g_file_new_for_path (trc_json_trace_save (json->str));
  trc_window_open (*state, &file, 1, TRC_RANGE_ALL);
  trc_driver_settle (*state);
  assert_string_equal (gtk_stack_get_visible_child_name (gtk_stack_switcher_get_stack (
                           trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER))),
                       "statistics");

  session = trc_window_get_session (*state);
  viewport = trc_driver_get_viewport (*state);
  link = trc_model_get_mark (trc_session_get_model (session), 1);
  assert_true (trc_viewport_locate_mark (viewport, &link, &bar));
  assert_true (trc_locate_main_finding (viewport, &box));
  assert_true (graphene_rect_equal (&box, &bar));
  assert_null (trc_session_get_mark (session));

  trc_session_select_mark (session, link.id);
  assert_false (trc_locate_main_finding (viewport, &box));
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
    WINDOW_TEST (test_a_thread_is_arranged_and_selected_as_one),
    WINDOW_TEST (test_a_released_layout_of_parts_still_applies),
    WINDOW_TEST (test_n_shows_the_guilty_mark_and_its_thread_among_500),
    WINDOW_TEST (test_rows_settle_to_the_view_around_the_pointer),
    WINDOW_TEST (test_the_names_resize_by_pointer_and_key),
    WINDOW_TEST (test_the_first_screen_points_at_what_took_the_time),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
