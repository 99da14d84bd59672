#include "model/trc-cpu-holders.h"

#include <math.h>

#include "base/trc-run.h"
#include "model/rules/trc-schedule.h"

/* A message looks at so many turns, or else at so many moments. */
#define MAX_TURNS 2048u
#define N_PROBES 1024u

/* It spreads the probes so that no rhythm of a scheduler's falls in step with them. */
#define GOLDEN_RATIO 0.6180339887498949

/* A CPU that is idle for longer has no thread in its queue. */
#define LONGEST_WAKEUP_NS TRC_NS_PER_MS

typedef struct
{
  TrcCpuHolder holder;
  gint64 longest_ns;
  TrcEventId longest_event;
} Entry;

typedef struct
{
  const TrcModel *model;
  GCancellable *cancellable;
  guint64 n_turns_left;
  GArray *entries;
  GHashTable *indexes; /* Plus one, by thread. The idle time is under the table itself. */
} Tally;

/* A wait, and the queues that it was in. */
typedef struct
{
  const TrcStream *stream;
  gint32 first_queue;
  const TrcStateNote *moves;
  guint n_moves;
  gint32 last_queue;
  gint32 cpu; /* That it ran on, or else the last queue. */
} Wait;

static Tally
tally_new (const TrcModel *model, guint64 max_turns, GCancellable *cancellable)
{
  return (Tally){ model, cancellable, max_turns, g_array_new (FALSE, FALSE, sizeof (Entry)),
                  g_hash_table_new (NULL, NULL) };
}

static void
tally_clear (Tally *self)
{
  g_array_unref (self->entries);
  g_hash_table_unref (self->indexes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tally, tally_clear)

static gboolean
has_stopped (const Tally *self)
{
  return self->n_turns_left == 0 || g_cancellable_is_cancelled (self->cancellable);
}

static void
add_turn (Tally *self, TrcTurn turn, gint64 length_ns)
{
  TrcCpuHolder holder = { turn.is_known ? turn.thread : NULL,
                          turn.is_known && turn.thread == NULL };
  gpointer key = holder.is_idle ? (gpointer) self->indexes : (gpointer) holder.thread;
  guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->indexes, key));
  Entry *entry;

  if (length_ns <= 0)
    return;

  if (number == 0)
    {
      number = g_array_append_vals (self->entries, &(Entry){ holder }, 1)->len;
      g_hash_table_insert (self->indexes, key, GUINT_TO_POINTER (number));
    }

  entry = &g_array_index (self->entries, Entry, number - 1);
  entry->holder.held_ns = trc_time_add (entry->holder.held_ns, length_ns);
  if (length_ns > entry->longest_ns)
    {
      entry->longest_ns = length_ns;
      entry->longest_event = turn.event;
    }
}

static gboolean
is_wait (const TrcModel *model, TrcMarkId state)
{
  return trc_model_get_state (model, trc_marks_get_signature_id (&model->marks, state)) ==
         TRC_THREAD_RUNNABLE;
}

/* A small kernel does not number its one CPU. A thread's own switch does not say which it was. */
static gint32
get_switch_cpu (const TrcModel *model, TrcEventId event)
{
  const TrcSignature *signature = trc_store_get_signature (model->marks.store, event);

  return signature->track->tid != TRC_ID_NONE ? signature->cpu : MAX (signature->cpu, 0);
}

static Wait
read_wait (const TrcModel *model, TrcMarkId state)
{
  const TrcDerivedMark *mark =
      is_wait (model, state) ? trc_get_scheduled_state (model, state) : NULL;
  Wait wait = { trc_marks_get_signature (&model->marks, state)->stream, TRC_CPU_NONE,
                .last_queue = TRC_CPU_NONE, TRC_CPU_NONE };

  if (mark == NULL)
    return wait;

  wait.first_queue = mark->queue;
  wait.moves = trc_schedule_find_notes (model->schedule, mark->event, TRC_NOTE_MOVE, &wait.n_moves);
  wait.last_queue = wait.n_moves > 0 ? wait.moves[wait.n_moves - 1].cpu : mark->queue;
  wait.cpu =
      mark->end_event != TRC_EVENT_NONE ? get_switch_cpu (model, mark->end_event) : wait.last_queue;
  return wait;
}

/* Moves @turn on to the one of @cpu at @time_ns. */
static void
seek (const Tally *self, const TrcCpuHistory *cpu, gint64 time_ns, TrcTurn *turn)
{
  const TrcMarks *marks = &self->model->marks;

  if (cpu == NULL)
    *turn = (TrcTurn){ .time = TRC_RANGE_ALL };
  else if (turn->time.end_ns == time_ns)
    *turn = trc_cpu_history_get_turn (cpu, marks, turn->index + 1);
  else
    *turn = trc_cpu_history_find_turn_at (cpu, marks, time_ns);
}

/* Counts each nanosecond of @time @weight times. While @number is idle, the thread is still on
 * @earlier, unless that is TRC_CPU_NONE. */
static void
add_cpu (Tally *self, const Wait *wait, gint32 number, gint32 earlier, TrcRange time, gint64 weight)
{
  const TrcCpuHistory *cpu = trc_schedule_find_cpu (self->model->schedule, wait->stream, number);
  TrcTurn turn = { .time.end_ns = TRC_TIME_NONE };

  while (time.begin_ns < time.end_ns && !has_stopped (self))
    {
      TrcRange part = time;

      seek (self, cpu, time.begin_ns, &turn);
      part.end_ns = CLAMP (turn.time.end_ns, time.begin_ns, time.end_ns);
      turn.is_known &=
          !trc_model_has_loss (self->model, (TrcRange){ turn.time.begin_ns, part.end_ns });
      self->n_turns_left--;

      if (earlier != TRC_CPU_NONE && turn.is_known && turn.thread == NULL &&
          trc_range_get_length (turn.time) > LONGEST_WAKEUP_NS)
        add_cpu (self, wait, earlier, TRC_CPU_NONE, part, weight);
      else
        add_turn (self, turn, trc_range_get_length (part) * weight);
      time.begin_ns = part.end_ns;
    }
}

static void
add_wait (Tally *self, const Wait *wait, TrcRange time, gint64 weight)
{
  const TrcStore *store = self->model->marks.store;
  guint i = TRC_COUNT_WHILE (k, wait->n_moves,
                             trc_store_get_time (store, wait->moves[k].event) <= time.begin_ns);

  for (; i < wait->n_moves && time.begin_ns < time.end_ns && !has_stopped (self); i++)
    {
      gint64 moved_ns = MIN (trc_store_get_time (store, wait->moves[i].event), time.end_ns);

      add_cpu (self, wait, i > 0 ? wait->moves[i - 1].cpu : wait->first_queue, TRC_CPU_NONE,
               (TrcRange){ time.begin_ns, moved_ns }, weight);
      time.begin_ns = moved_ns;
    }

  add_cpu (self, wait, wait->cpu, wait->last_queue != wait->cpu ? wait->last_queue : TRC_CPU_NONE,
           time, weight);
}

static void
add_thread (Tally *self, const TrcThread *thread, TrcRange range)
{
  const TrcMarks *marks = &self->model->marks;

  for (guint depth = 0; thread->states != NULL && depth < thread->states->n_lanes; depth++)
    {
      const TrcLane *lane = &thread->states->lanes[depth];

      for (guint i = trc_lane_find_first (lane, marks, range.begin_ns),
                 end = trc_lane_find_after (lane, marks, range.end_ns);
           i < end && !has_stopped (self); i++)
        {
          TrcMarkId state = trc_lane_get_mark (lane, i);
          TrcRange time;
          Wait wait;

          if (!is_wait (self->model, state))
            continue;

          time = trc_marks_get_time (marks, state);
          wait = read_wait (self->model, state);
          add_wait (
              self, &wait,
              (TrcRange){ MAX (time.begin_ns, range.begin_ns), MIN (time.end_ns, range.end_ns) },
              1);
        }
    }
}

static int
compare_holders (gconstpointer data_a, gconstpointer data_b)
{
  const TrcCpuHolder *a = data_a, *b = data_b;

  return (a->held_ns < b->held_ns) - (a->held_ns > b->held_ns);
}

/* The slice comes first among the derived marks of its switch. */
static TrcMarkId
find_slice (const TrcMarks *marks, TrcEventId event)
{
  const TrcDerivedMark *derived = (const TrcDerivedMark *) marks->derived->data;

  return TRC_MARK_DERIVED |
         TRC_COUNT_WHILE (i, marks->derived->len,
                          trc_event_goes_before (marks->store, derived[i].event, event));
}

static GArray *
list_holders (const Tally *self)
{
  GArray *holders = g_array_new (FALSE, FALSE, sizeof (TrcCpuHolder));

  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry entry = g_array_index (self->entries, Entry, i);

      entry.holder.longest = entry.holder.thread != NULL
                                 ? find_slice (&self->model->marks, entry.longest_event)
                                 : TRC_MARK_NONE;
      g_array_append_val (holders, entry.holder);
    }

  g_array_sort (holders, compare_holders);
  return holders;
}

GArray *
trc_list_cpu_holders (const TrcModel *model,
                      const TrcThread *thread,
                      TrcRange range,
                      GCancellable *cancellable)
{
  return trc_list_cpu_holders_of_all (model, &(GPtrArray){ (gpointer *) &thread, 1 }, range,
                                      cancellable);
}

GArray *
trc_list_cpu_holders_of_all (const TrcModel *model,
                             const GPtrArray *threads,
                             TrcRange range,
                             GCancellable *cancellable)
{
  g_auto (Tally) tally = tally_new (model, G_MAXUINT64, cancellable);

  for (guint i = 0; i < threads->len; i++)
    add_thread (&tally, threads->pdata[i], range);

  return list_holders (&tally);
}

gint32
trc_get_state_cpu (const TrcModel *model, TrcMarkId state)
{
  const TrcDerivedMark *mark = trc_get_scheduled_state (model, state);

  if (mark == NULL)
    return TRC_CPU_NONE;

  return is_wait (model, state) ? read_wait (model, state).cpu
                                : get_switch_cpu (model, mark->event);
}

gint32
trc_find_unseen_move (const TrcModel *model, TrcMarkId state)
{
  Wait wait = read_wait (model, state);

  return wait.last_queue != wait.cpu ? wait.last_queue : TRC_CPU_NONE;
}

typedef struct
{
  const TrcThread *thread; /* Or NULL. */
  double share;
  gboolean is_exact;
  gboolean was_idle; /* All the time. */
} Longest;

static void
probe (Tally *self, const Wait *wait, TrcRange time)
{
  gint64 step_ns = trc_range_get_length (time) / N_PROBES;

  g_array_set_size (self->entries, 0);
  g_hash_table_remove_all (self->indexes);
  self->n_turns_left = G_MAXUINT64;

  for (guint i = 0; i < N_PROBES; i++)
    {
      gint64 time_ns =
          time.begin_ns + i * step_ns + (gint64) (fmod (i * GOLDEN_RATIO, 1) * (double) step_ns);

      add_wait (self, wait, (TrcRange){ time_ns, time_ns + 1 }, step_ns);
    }
}

static Longest
find_longest (const TrcModel *model, TrcMarkId state)
{
  g_auto (Tally) tally = tally_new (model, MAX_TURNS, NULL);
  TrcRange time = trc_marks_get_time (&model->marks, state);
  Wait wait = read_wait (model, state);
  Longest longest = { 0 };

  add_wait (&tally, &wait, time, 1);
  longest.is_exact = !has_stopped (&tally);
  if (!longest.is_exact)
    probe (&tally, &wait, time);

  for (guint i = 0; i < tally.entries->len; i++)
    {
      const TrcCpuHolder *holder = &g_array_index (tally.entries, Entry, i).holder;
      double share = (double) holder->held_ns / (double) trc_range_get_length (time);

      longest.was_idle = holder->is_idle && tally.entries->len == 1;
      if (holder->thread != NULL && share > longest.share)
        {
          longest.thread = holder->thread;
          longest.share = share;
        }
    }

  return longest;
}

const TrcThread *
trc_find_longest_holder (const TrcModel *model, TrcMarkId state)
{
  return find_longest (model, state).thread;
}

char *
trc_dup_holder_message (const TrcModel *model, TrcMarkId state)
{
  Longest longest = find_longest (model, state);
  const TrcThread *thread = longest.thread;
  int percent = (int) round (100 * longest.share);
  gint32 earlier = trc_find_unseen_move (model, state);
  g_autofree char *doubt = NULL;

  if (thread == NULL)
    return g_strdup (longest.was_idle ? "The CPU was idle" : "");

  if (earlier != TRC_CPU_NONE)
    doubt = g_strdup_printf (", which moved from CPU %d to CPU %d at an unknown time", earlier,
                             trc_get_state_cpu (model, state));

  return g_strdup_printf ("%s %" G_GINT64_FORMAT TRC_HELD_THE_CPU "%s%d%% of the wait%s",
                          thread->name != NULL ? thread->name : "Thread", thread->tid,
                          percent == 0       ? "under "
                          : longest.is_exact ? ""
                                             : "about ",
                          MAX (percent, 1), doubt != NULL ? doubt : "");
}
