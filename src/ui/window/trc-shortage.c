#include "ui/window/trc-shortage.h"

#include <glib-unix.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/trc-heap.h"
#include "ui/window/trc-window.h"

#define RETRY_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)

/* Work that was ended takes a moment to give its memory back, and may ask for more meanwhile. */
#define GRACE_US (10 * G_TIME_SPAN_SECOND)

static int shortage_fd = -1;

static GPtrArray *
list_tabs (void)
{
  GListModel *windows = gtk_window_get_toplevels ();
  GPtrArray *tabs = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (windows); i++)
    {
      g_autoptr (GObject) window = g_list_model_get_item (windows, i);

      for (guint k = 0; TRC_IS_WINDOW (window) && k < trc_window_get_n_tabs (TRC_WINDOW (window));
           k++)
        g_ptr_array_add (tabs, g_object_ref (trc_window_get_nth_tab (TRC_WINDOW (window), k)));
    }

  return tabs;
}

static guint
count_events (TrcTab *tab)
{
  TrcDocument *document = tab != NULL ? trc_tab_get_document (tab) : NULL;

  return document != NULL ? trc_document_get_model (document)->marks.store->n_events : 0;
}

static void
give_up (TrcTab *tab)
{
  g_autoptr (GError) error = g_error_new (G_IO_ERROR, G_IO_ERROR_NO_SPACE, "%s: %s",
                                          trc_tab_get_title (tab), trc_get_shortage_message ());

  trc_tab_give_up (tab, error);
}

void
trc_relieve_shortage (void)
{
  static gint64 grace_end_us;
  g_autoptr (GPtrArray) tabs = list_tabs ();
  gint64 now_us = g_get_monotonic_time ();
  TrcTab *largest = NULL;

  for (guint i = 0; i < tabs->len; i++)
    if (trc_tab_is_loading (tabs->pdata[i]))
      {
        give_up (tabs->pdata[i]);
        grace_end_us = now_us + GRACE_US;
      }
    else if (count_events (tabs->pdata[i]) > count_events (largest))
      largest = tabs->pdata[i];

  if (largest != NULL && now_us >= grace_end_us)
    {
      give_up (largest);
      grace_end_us = now_us + GRACE_US;
    }
}

static gboolean
relieve_cb (int fd, GIOCondition condition, gpointer user_data)
{
  eventfd_t count;

  if (eventfd_read (fd, &count) == 0)
    trc_relieve_shortage ();
  return G_SOURCE_CONTINUE;
}

/* A worker that is stuck waits for memory to be freed. It asks for that only once, or it would
 * close one tab after another. */
static gboolean
shortage_cb (gboolean is_stuck)
{
  static _Thread_local gint64 last_wait_us;
  gint64 now_us = g_get_monotonic_time ();

  if (now_us - last_wait_us > GRACE_US)
    eventfd_write (shortage_fd, 1);
  if (!is_stuck || gettid () == getpid ())
    return FALSE;

  last_wait_us = now_us;
  g_usleep (RETRY_INTERVAL_US);
  return TRUE;
}

void
trc_watch_for_shortage (void)
{
  shortage_fd = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK);
  g_unix_fd_add_full (G_PRIORITY_HIGH, shortage_fd, G_IO_IN, relieve_cb, NULL, NULL);
  trc_heap_start (shortage_cb);
}
