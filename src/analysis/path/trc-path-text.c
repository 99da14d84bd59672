#include "analysis/path/trc-path-text.h"

#include <glib/gi18n.h>

const char *
trc_path_get_state_word (TrcThreadState state)
{
  static const char *const words[TRC_N_THREAD_STATES] = { "unknown", "running", "runnable",
                                                          "sleeping", "blocked" };

  return words[state];
}

const char *
trc_path_get_end_word (TrcPathEnd end)
{
  static const char *const words[] = { NULL, "timer", "interrupt", "unknown" };

  return words[end];
}

char *
trc_path_dup_thread_name (const TrcThread *thread)
{
  return g_strdup_printf ("%s %" G_GINT64_FORMAT,
                          thread->name != NULL ? thread->name : _ ("Thread"), thread->tid);
}

static const char *
get_state_title (const TrcPathFunction *self)
{
  gboolean is_blocked = self->state == TRC_THREAD_BLOCKED;

  if (self->state == TRC_THREAD_UNKNOWN)
    return _ ("Unknown");

  switch (self->end)
    {
    case TRC_PATH_END_BUSY:
      return self->state == TRC_THREAD_RUNNING ? _ ("Running") : _ ("Waiting for CPU");
    case TRC_PATH_END_TIMER:
      return is_blocked ? _ ("Blocked until a timer") : _ ("Sleeping until a timer");
    case TRC_PATH_END_INTERRUPT:
      return is_blocked ? _ ("Blocked until an interrupt") : _ ("Sleeping until an interrupt");
    default:
      /* Translators: the waker is whoever ended the wait of a thread. */
      return is_blocked ? _ ("Blocked, waker unknown") : _ ("Sleeping, waker unknown");
    }
}

char *
trc_path_function_describe_state (const TrcPathFunction *self)
{
  GString *text = g_string_new (get_state_title (self));

  if (self->source != NULL)
    g_string_append_printf (text, " (%s)", self->source);
  if (self->reason != NULL && g_strcmp0 (self->reason, self->name) != 0)
    g_string_append_printf (text, " · %s", self->reason);
  if (self->is_guess)
    /* Translators: that this thread was waited for is only likely. */
    g_string_append_printf (text, " · %s", _ ("a guess"));

  return g_string_free (text, FALSE);
}

static char *
describe_time (TrcThreadState state, gint64 time_ns)
{
  g_autofree char *time = trc_format_duration (time_ns);

  switch (state)
    {
    case TRC_THREAD_RUNNING:
      /* Translators: in these five, %s is a duration. */
      return g_strdup_printf (_ ("%s running"), time);
    case TRC_THREAD_RUNNABLE:
      return g_strdup_printf (_ ("%s waiting for a CPU"), time);
    case TRC_THREAD_SLEEPING:
      return g_strdup_printf (_ ("%s sleeping"), time);
    case TRC_THREAD_BLOCKED:
      return g_strdup_printf (_ ("%s blocked"), time);
    default:
      return g_strdup_printf (_ ("%s unknown"), time);
    }
}

char *
trc_path_thread_describe_states (const TrcPathThread *self)
{
  GString *text = g_string_new (NULL);

  for (guint i = 1; i <= TRC_N_THREAD_STATES; i++)
    {
      TrcThreadState state = i % TRC_N_THREAD_STATES;
      g_autofree char *time = describe_time (state, self->states_ns[state]);

      if (self->states_ns[state] > 0)
        g_string_append_printf (text, "%s%s", text->len > 0 ? ", " : "", time);
    }

  if (self->is_guess)
    g_string_append_printf (text, " · %s", _ ("a guess"));
  return g_string_free (text, FALSE);
}

char *
trc_path_format_share (const TrcPath *self, gint64 time_ns)
{
  return g_strdup_printf (_ ("%.1f%%"), 100.0 * (double) time_ns / (double) MAX (self->time_ns, 1));
}
