#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/trc-driver.h"
#include "support/trc-growth.h"
#include "ui/layout/trc-layout.h"
#include "ui/notes/trc-notes.h"

#define HEADER_SIZE 256
#define FRAME_NS (16 * MS)

static _Atomic gboolean is_like_nfs;

/* Takes the place of fcntl(), to refuse every lease as NFS does without a delegation. */
int control_file (int fd, int command, ...) __asm__("fcntl64");

int
control_file (int fd, int command, ...)
{
  va_list arguments;
  void *argument;

  va_start (arguments, command);
  argument = va_arg (arguments, void *);
  va_end (arguments);

  if (!is_like_nfs || command != F_SETLEASE)
    return (int) syscall (SYS_fcntl, fd, command, argument);

  errno = EAGAIN;
  return -1;
}

static void
add_frames (TrcSyscap *capture, gint64 first, gint64 count)
{
  for (gint64 i = first; i < first + count; i++)
    {
      trc_syscap_add_mark (capture, i * FRAME_NS + MS, 2 * MS, "layout", "");
      trc_syscap_add_mark (capture, i * FRAME_NS, i % 50 == 49 ? 40 * MS : 5 * MS, "frame", "");
    }
}

static TrcModel *
get_model (TrcWindow *window)
{
  return trc_session_get_model (trc_window_get_session (window));
}

static gboolean
has_marks (TrcWindow *window, guint n_marks)
{
  return trc_window_get_session (window) != NULL && get_model (window)->n_marks == n_marks;
}

static void
grow (TrcWindow *window, TrcGrowth *growth, TrcSyscap *capture, gint64 count)
{
  guint n_marks = get_model (window)->n_marks;

  add_frames (capture, n_marks / 2, count);
  trc_growth_write (growth, capture, G_MAXSIZE);
  wait_until (has_marks (window, n_marks + 2 * (guint) count));
}

/* The program passes on what it is given, in blocks that end inside frames. */
static void
test_it_follows_a_program_from_its_start_to_its_end (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  const char *path = trc_test_save ("written.syscap", "", 0);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *output = g_strconcat ("of=", path, NULL);
  g_autoptr (GSubprocess) program = g_subprocess_new (G_SUBPROCESS_FLAGS_STDIN_PIPE, NULL, "dd",
                                                      "bs=999", "status=none", output, NULL);
  GOutputStream *input = g_subprocess_get_stdin_pipe (program);
  g_autoptr (TrcDocument) fresh = NULL;
  gsize written = HEADER_SIZE;

  add_frames (&capture, 0, 600);
  trc_window_follow (*state, file);
  assert_true (g_output_stream_write_all (input, capture.bytes->data, written, NULL, NULL, NULL));
  wait_until (trc_driver_find_text (*state, "Waiting for Events") != NULL);

  while (written < capture.bytes->len)
    {
      gsize length = MIN (20001, capture.bytes->len - written);
      guint n_marks = trc_window_get_session (*state) != NULL ? get_model (*state)->n_marks : 0;

      assert_true (g_output_stream_write_all (input, capture.bytes->data + written, length, NULL,
                                              NULL, NULL));
      written += length;
      wait_until (trc_window_get_session (*state) != NULL && get_model (*state)->n_marks > n_marks);
      assert_non_null (trc_driver_find_text (*state, "Live"));
      assert_null (trc_driver_find_text (*state, "cut off"));
      assert_true (trc_session_is_at_end (trc_window_get_session (*state)));
    }

  g_output_stream_close (input, NULL, NULL);
  assert_true (g_subprocess_wait_check (program, NULL, NULL));
  wait_until (trc_driver_find_text (*state, "Live") == NULL);

  fresh = trc_test_load (path, NULL);
  trc_assert_same_model (get_model (*state), trc_document_get_model (fresh));
  wait_until (trc_driver_find_text (*state, "of 600 frames slow") != NULL);
}

static void
test_the_view_keeps_to_the_end_until_it_is_moved (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };
  TrcSession *session;
  TrcView view;

  add_frames (&capture, 0, 1000);
  growth = trc_growth_begin (&capture, "pinned.syscap", G_MAXSIZE);
  session = trc_driver_open (*state, growth.path);

  grow (*state, &growth, &capture, 100);
  view = trc_session_get_view (session);
  assert_int_equal (trc_view_to_range (view).end_ns, get_model (*state)->time.end_ns);
  assert_int_equal (view.length_ns, 10 * TRC_NS_PER_S);

  trc_session_pan (session, -0.3);
  view = trc_session_get_view (session);
  grow (*state, &growth, &capture, 100);
  assert_int_equal (trc_session_get_view (session).begin_ns, view.begin_ns);

  trc_driver_click (trc_driver_find_text (*state, "Go to End"));
  grow (*state, &growth, &capture, 100);
  assert_int_equal (trc_view_to_range (trc_session_get_view (session)).end_ns,
                    get_model (*state)->time.end_ns);
}

static void
test_what_the_user_set_up_survives (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };
  const TrcOutline *outline;
  TrcSession *session;
  GtkWidget *focus;
  GtkAdjustment *scroll;
  TrcEventId layout_event = 2 * 310;
  double position;

  add_frames (&capture, 0, 400);
  growth = trc_growth_begin (&capture, "kept.syscap", G_MAXSIZE);
  session = trc_driver_open (*state, growth.path);
  outline = trc_layout_get_outline (trc_session_get_layout (session));

  trc_workspace_set_filter (trc_tab_get_workspace (trc_window_get_tab (*state)), "name=layout");
  trc_driver_click (
      trc_driver_find_text (trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER), "Marks"));
  trc_session_select_event (session, layout_event);
  trc_layout_set_folded (trc_session_get_layout (session), outline->by_row[0], TRUE);
  trc_driver_settle (*state);

  scroll = gtk_scrollable_get_vadjustment (trc_driver_find (*state, GTK_TYPE_COLUMN_VIEW));
  position = gtk_adjustment_get_value (scroll);
  focus = gtk_root_get_focus (*state);
  assert_true (position > 0);

  /* A busier process, and a parent that pushes all earlier marks down. */
  trc_syscap_add_mark (&capture, 0, 500 * FRAME_NS, "session", "");
  capture.pid = 8;
  add_frames (&capture, 400, 500);
  trc_growth_write (&growth, &capture, G_MAXSIZE);
  wait_until (trc_driver_find_text (*state, "900 marks") != NULL);
  trc_driver_settle (*state);

  assert_ptr_equal (trc_window_get_session (*state), session);
  assert_int_equal (trc_session_get_mark (session)->event, layout_event);
  assert_int_equal (trc_session_get_mark (session)->depth, 2);
  assert_true (trc_item_is_folded (outline->by_row[trc_session_get_mark (session)->row->index]));
  assert_int_equal (((TrcItem *) outline->headings->pdata[0])->process->pid, 7);
  assert_float_equal (gtk_adjustment_get_value (scroll), position, 1);
  assert_ptr_equal (gtk_root_get_focus (*state), focus);
}

static void
test_a_note_is_filed_under_the_finished_capture (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };
  g_autoptr (TrcNote) note = NULL;
  TrcSession *session;
  const TrcPart *part;

  add_frames (&capture, 0, 10);
  growth = trc_growth_begin (&capture, "noted.syscap", G_MAXSIZE);
  session = trc_driver_open (*state, growth.path);
  part = trc_document_get_parts (trc_session_get_document (session))->pdata[0];
  note = trc_note_dup (&(TrcNote){ part->fingerprint, part->name, { MS, MS }, (char *) "" });
  trc_notes_set_text (trc_session_get_notes (session), note, "Here");

  grow (*state, &growth, &capture, 10);
  trc_growth_end (&growth);
  wait_until (!trc_document_is_growing (trc_session_get_document (session)));

  session = trc_driver_open (*state, growth.path);
  assert_int_equal (trc_notes_get_all (trc_session_get_notes (session))->len, 1);
}

static void
test_a_finished_capture_wakes_up_and_a_truncated_one_stops (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };

  add_frames (&capture, 0, 100);
  growth = trc_growth_begin (&capture, "woken.syscap", G_MAXSIZE);
  trc_growth_end (&growth);
  trc_driver_open (*state, growth.path);
  assert_null (trc_driver_find_text (*state, "Live"));

  growth.fd = open (growth.path, O_WRONLY | O_APPEND | O_CLOEXEC);
  grow (*state, &growth, &capture, 100);
  assert_non_null (trc_driver_find_text (*state, "Live"));

  assert_int_equal (ftruncate (growth.fd, 0), 0);
  wait_until (trc_driver_find_text (*state, "has changed on disk") != NULL);
  wait_until (trc_driver_find_text (*state, "Live") == NULL);
  trc_driver_settle (*state);
  trc_driver_click (
      trc_driver_find_text (trc_driver_find (*state, GTK_TYPE_STACK_SWITCHER), "Marks"));
  assert_non_null (trc_driver_find_text (*state, "400 marks"));
}

static void
test_a_capture_on_nfs_is_live_only_while_it_has_a_writer (void **state)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_auto (TrcGrowth) growth = { .fd = -1 };

  is_like_nfs = TRUE;
  add_frames (&capture, 0, 10);
  growth = trc_growth_begin (&capture, "remote.syscap", G_MAXSIZE);
  assert_int_equal (futimens (growth.fd, (struct timespec[]){ { 1 }, { 1 } }), 0);
  trc_driver_open (*state, growth.path);
  assert_non_null (trc_driver_find_text (*state, "Live"));

  trc_growth_end (&growth);
  wait_until (trc_driver_find_text (*state, "Live") == NULL);
  trc_driver_open (*state, growth.path);
  assert_null (trc_driver_find_text (*state, "Live"));
  is_like_nfs = FALSE;
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    WINDOW_TEST (test_it_follows_a_program_from_its_start_to_its_end),
    WINDOW_TEST (test_the_view_keeps_to_the_end_until_it_is_moved),
    WINDOW_TEST (test_what_the_user_set_up_survives),
    WINDOW_TEST (test_a_note_is_filed_under_the_finished_capture),
    WINDOW_TEST (test_a_finished_capture_wakes_up_and_a_truncated_one_stops),
    WINDOW_TEST (test_a_capture_on_nfs_is_live_only_while_it_has_a_writer),
  };

  return cmocka_run_group_tests (tests, NULL, NULL);
}
