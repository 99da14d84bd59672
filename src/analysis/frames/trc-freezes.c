#include "analysis/frames/trc-freezes-private.h"

typedef struct
{
  const TrcHistory *history;
  gint64 rest_ns;
  GArray *freezes;
  gint64 known_ns;

  /* Of the last freeze, since it began. It ends where the balance was highest, so that the small
   * jobs which follow it are left out. */
  gboolean is_open;
  gint64 balance_ns;
  gint64 busy_until_ns;
} Search;

static void
add_busy_time (Search *self, TrcRange time)
{
  gint64 rest_ns = time.begin_ns - self->busy_until_ns;
  TrcFreeze *freeze;

  if (self->is_open && rest_ns <= self->rest_ns && rest_ns < self->balance_ns)
    self->balance_ns -= rest_ns;
  else
    {
      g_array_append_vals (self->freezes, &(TrcFreeze){ time }, 1);
      self->is_open = TRUE;
      self->balance_ns = 0;
    }

  freeze = &g_array_index (self->freezes, TrcFreeze, self->freezes->len - 1);
  self->balance_ns += trc_range_get_length (time);
  self->busy_until_ns = time.end_ns;
  if (self->balance_ns > freeze->busy_ns)
    *freeze = (TrcFreeze){ { freeze->time.begin_ns, time.end_ns }, self->balance_ns };
}

static void
add_phase_cb (const TrcPhase *phase, gpointer user_data)
{
  Search *self = user_data;

  /* A sleep whose stack is not known may be either. */
  if (phase->state == TRC_THREAD_UNKNOWN ||
      (phase->state == TRC_THREAD_SLEEPING && phase->wait == NULL))
    return;

  self->known_ns += trc_range_get_length (phase->time);
  if (!phase->is_idle && (phase->wait == NULL || phase->wait->site != self->history->pacing_wait))
    add_busy_time (self, phase->time);
}

GArray *
trc_list_freezes (TrcHistory *history, TrcRange time, gint64 rest_ns)
{
  g_autoptr (GArray) freezes = g_array_new (FALSE, FALSE, sizeof (TrcFreeze));
  Search search = { history, rest_ns, freezes, .busy_until_ns = time.begin_ns };

  if (!history->has_main_loop && history->pacing_wait == NULL)
    return NULL;

  trc_history_sweep (history, time, add_phase_cb, &search);
  return search.known_ns > trc_range_get_length (time) / 2 ? g_steal_pointer (&freezes) : NULL;
}
