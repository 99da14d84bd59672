#include "cli/trc-shortage.h"

#include <stdio.h>
#include <unistd.h>

#include "base/trc-heap.h"
#include "cli/trc-command.h"
#include "document/trc-draft.h"

static char *complaint;

G_NORETURN static void
give_up (void)
{
  static atomic_flag has_given_up = ATOMIC_FLAG_INIT;

  /* Several threads run out together. */
  while (atomic_flag_test_and_set (&has_given_up))
    pause ();

  trc_draft_abandon ();

  /* It is unbuffered, and so allocates nothing. */
  fputs (complaint, stderr);
  _exit (TRC_EXIT_FAILED);
}

/* There is nothing else to save, so the work goes on for as long as it can. */
static gboolean
shortage_cb (gboolean is_stuck)
{
  if (is_stuck)
    give_up ();

  return FALSE;
}

/* A thread's stack does not come from the heap, and GLib aborts if there is no room for one. */
static void
fatal_error_cb (const char *domain, GLogLevelFlags level, const char *message, gpointer user_data)
{
  if (strstr (message, "creating thread") != NULL)
    give_up ();

  g_log_default_handler (domain, level, message, user_data);
}

void
trc_exit_on_shortage (void)
{
  complaint = g_strdup_printf ("tracery-cli: %s\n", trc_get_shortage_message ());
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, fatal_error_cb, NULL);
  trc_heap_start (shortage_cb);
}
