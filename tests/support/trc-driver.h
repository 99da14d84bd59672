/* Drives a real window with real input: xdotool sends it through the X server. */

#pragma once

#include "support/trc-test.h"
#include "ui/timeline/trc-timeline.h"
#include "ui/window/trc-window.h"

/* Runs the main loop until @condition holds. The limit only ends a test that would hang. */
#define wait_until(condition)                                          \
  G_STMT_START                                                         \
  {                                                                    \
    gint64 limit_ = g_get_monotonic_time () + 60 * G_TIME_SPAN_SECOND; \
    while (!(condition))                                               \
      {                                                                \
        if (g_get_monotonic_time () > limit_)                          \
          fail_msg ("Never came true: %s", #condition);                \
        trc_driver_step ();                                            \
      }                                                                \
  }                                                                    \
  G_STMT_END

void trc_driver_step (void);

/* cmocka fixtures. The state of a test is a new, empty TrcWindow, with an empty data
 * directory. */
int trc_driver_open_window (void **state);
int trc_driver_close_window (void **state);

#define WINDOW_TEST(func) \
  cmocka_unit_test_setup_teardown (func, trc_driver_open_window, trc_driver_close_window)

/* Waits until nothing loads or is worked on, and the window has been drawn. */
void trc_driver_settle (TrcWindow *window);

/* Opens a file, and settles. It turns from Statistics to Marks, which most tests read. */
TrcSession *trc_driver_open (TrcWindow *window, const char *path);

/* Runs xdotool commands, and settles. */
void trc_driver_send (TrcWindow *window, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Moves the pointer to a point of @widget. */
void trc_driver_point (GtkWidget *widget, double x, double y);
void trc_driver_click (GtkWidget *widget);

/* These find a widget that is shown, or return NULL. A text is that of a label or table cell. */
gpointer trc_driver_find (gpointer root, GType type);
GtkWidget *trc_driver_find_text (gpointer root, const char *part);

/* That of the timeline that is shown, which says where to point. */
TrcViewport *trc_driver_get_viewport (TrcWindow *window);

/* Opens each page below the timeline in turn, and calls @func with it. */
void trc_driver_visit_pages (TrcWindow *window, void (*func) (GtkWidget *page));

/* Without a window manager, a dialog may else lie outside the screen. */
void trc_driver_move_to_corner (GtkWindow *dialog);
void trc_driver_resize (TrcWindow *window, int width, int height);

/* Returns a window that is over @window, or NULL. */
GtkWindow *trc_driver_find_dialog (TrcWindow *window);

/* Closes the alert over @window, and fails unless there is one that says @part. */
void trc_driver_dismiss_alert (TrcWindow *window, const char *part);

/* The colour that @widget draws at a point, as 0xAARRGGBB. */
guint32 trc_driver_read_pixel (GtkWidget *widget, int x, int y);
