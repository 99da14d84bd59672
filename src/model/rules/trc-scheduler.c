/* A trace may lack a CPU, or begin later on one than on another, as when a ring buffer wraps.
 * Threads then run unseen. So a state is withdrawn, which leaves it unknown, in two cases:
 *
 * - A later event contradicts it, such as a waiting thread that leaves a CPU.
 * - It began while a CPU was missing, and nothing confirms it. The event that ends a state confirms
 *   it by naming the CPU that it began on.
 *
 * A quiet CPU has no events either. One counts as missing only once a thread seems to have waited
 * long for it, or has run on it unseen.
 *
 * A trace of some threads only has their own switches, which name no CPU. Those threads get states,
 * and no CPU gets a row. */

#include "model/rules/trc-scheduler.h"

#include "model/rules/trc-cpu-usage.h"
#include "model/rules/trc-linux-state.h"
#include "model/rules/trc-mark-list.h"
#include "model/rules/trc-tuple-map.h"

#define NEVER G_MAXINT64

/* No thread waits this long while a CPU has nothing to do. */
#define LONG_WAIT_NS (100 * TRC_NS_PER_MS)

/* A state this short hides nothing that matters. */
#define SHORT_STATE_NS TRC_NS_PER_MS

/* A state that nothing has confirmed. */
typedef struct
{
  guint32 mark;
  gboolean is_wait;
} Doubt;

typedef struct
{
  TrcTuple key;
  const TrcStream *stream;
  TrcLinuxEra era;
  guint n_cpus;            /* That have switched. */
  gint64 all_seen_ns;      /* When the last of those first did. */
  gint64 missing_until_ns; /* Before this a CPU was missing. Or TRC_TIME_NONE. */
  GArray *doubts;
  TrcCpuUsage usage;
} Machine;

typedef struct _Thread Thread;

typedef struct
{
  TrcTuple key;
  Machine *machine;
  gint64 first_ns;        /* Of its first switch, or NEVER. */
  gboolean is_missing;    /* Until then. */
  Thread *thread;         /* NULL while idle. */
  TrcRange idle;          /* The latest time that it was idle for long. */
  guint32 slice;          /* The mark of @thread on its row. */
  TrcCpuHistory *history; /* NULL until its first switch. */
  gint64 since_ns;
} Cpu;

/* An event about a sleep, which came while its thread was still leaving the CPU. */
typedef struct
{
  gboolean is_set;
  TrcEventId event;
  gint64 time_ns;
} Early;

struct _Thread
{
  TrcThreadInfo *info;
  Machine *machine;
  const char *label; /* Its name and id, or NULL until that is needed. */

  /* The signatures of its last marks, which save looking them up again. */
  const TrcSignature *recent_signatures[TRC_N_THREAD_STATES];
  const TrcSignature *slice_signature;
  const TrcSignature *slice_source; /* That of the switch that began the slice. */

  TrcThreadState state;
  guint32 mark; /* Unless the state is unknown. */
  gint64 since_ns;
  Cpu *cpu;                      /* That it is on, waits for, or last ran on. May be NULL. */
  const TrcEventClass *woken_by; /* If a wake-up began the state. */

  gboolean has_slept; /* Since it last ran. */
  TrcEventId sleep;   /* The event that began that. */
  Early waking;
  Early reason;

  gconstpointer born_by; /* The origin of the first event that announced its birth. */
  gboolean has_run;
  gboolean is_dead; /* It has left a CPU for the last time. */
};

struct _TrcScheduler
{
  TrcStore *store;
  TrcRange time;
  TrcThreadTable *thread_table;
  TrcSchedule *schedule;
  TrcMarkList marks;

  TrcTupleMap table; /* Of machines and CPUs. */
  GPtrArray *machines;
  GPtrArray *cpus;
  GPtrArray *threads; /* By the index of their TrcThreadInfo. Some are NULL. */
  GStringChunk *labels;
  Machine *recent_machine;

  /* The event that is being taken. */
  TrcEventId event;
  gint64 time_ns;
  const TrcSignature *signature;
};

TrcScheduler *
trc_scheduler_new (TrcStore *store, TrcRange time, TrcThreadTable *threads, TrcSchedule *schedule)
{
  TrcScheduler *self = g_new (TrcScheduler, 1);

  *self = (TrcScheduler){
    .store = store,
    .time = time,
    .thread_table = threads,
    .schedule = schedule,
    .marks = trc_mark_list_new (),
    .table = { trc_set_new (NULL) },
    .machines = g_ptr_array_new (),
    .cpus = g_ptr_array_new (),
    .threads = g_ptr_array_new_with_free_func (g_free),
    .labels = g_string_chunk_new (4096),
  };
  return self;
}

void
trc_scheduler_free (TrcScheduler *self)
{
  for (guint i = 0; i < self->machines->len; i++)
    g_array_unref (((Machine *) self->machines->pdata[i])->doubts);
  g_ptr_array_unref (self->machines);
  g_ptr_array_unref (self->cpus);
  g_ptr_array_unref (self->threads);
  g_string_chunk_free (self->labels);
  trc_tuple_map_clear (&self->table);
  g_free (self);
}

static TrcTuple
get_key (const TrcScheduler *self, gint64 cpu)
{
  const TrcStream *stream = self->signature->stream;

  return (TrcTuple){ stream->trace, cpu, stream->machine };
}

static Machine *
get_machine (TrcScheduler *self)
{
  const TrcStream *stream = self->signature->stream;
  Machine *machine = self->recent_machine;

  if (machine != NULL && machine->stream->trace == stream->trace &&
      machine->stream->machine == stream->machine)
    return machine;

  machine = trc_tuple_map_get (&self->table, get_key (self, TRC_CPU_NONE), sizeof *machine);
  if (machine->stream == NULL)
    {
      machine->stream = stream;
      machine->era = stream->machine == 0 ? trc_linux_get_era (stream->trace) : TRC_LINUX_UNKNOWN;
      machine->all_seen_ns = machine->missing_until_ns = TRC_TIME_NONE;
      machine->doubts = g_array_new (FALSE, FALSE, sizeof (Doubt));
      machine->usage.time = self->time;
      g_ptr_array_add (self->machines, machine);
    }

  return self->recent_machine = machine;
}

static Cpu *
get_cpu (TrcScheduler *self, gint64 number)
{
  Cpu *cpu = trc_tuple_map_get (&self->table, get_key (self, number), sizeof *cpu);

  if (cpu->machine == NULL)
    {
      cpu->machine = get_machine (self);
      cpu->first_ns = NEVER;
      g_ptr_array_add (self->cpus, cpu);
    }

  return cpu;
}

static Thread *
follow (TrcScheduler *self, TrcThreadInfo *info)
{
  Thread *thread;

  if (info->index >= self->threads->len)
    g_ptr_array_set_size (self->threads, (int) info->index + 1);

  thread = self->threads->pdata[info->index];
  if (thread == NULL)
    {
      thread = self->threads->pdata[info->index] = g_new0 (Thread, 1);
      thread->info = info;
      thread->machine = get_machine (self);
    }

  return thread;
}

/* Returns NULL for the idle thread. */
static Thread *
get_thread (TrcScheduler *self, gint64 tid)
{
  return tid > TRC_IDLE_TID ? follow (self, trc_thread_table_get (self->thread_table,
                                                                  self->signature->stream, tid))
                            : NULL;
}

static gboolean
is_other_name (const Thread *thread, const char *name)
{
  return *name != '\0' && g_strcmp0 (name, thread->info->name) != 0;
}

static void
set_name (Thread *thread, const char *name)
{
  if (!is_other_name (thread, name))
    return;

  g_free (thread->info->name);
  thread->info->name = g_strdup (name);
  thread->label = NULL;
}

static const char *
get_label (TrcScheduler *self, Thread *thread)
{
  const TrcThreadInfo *info = thread->info;

  if (thread->label == NULL)
    {
      g_autofree char *label = g_strdup_printf (
          "%s %" G_GINT64_FORMAT, info->name != NULL ? info->name : "Thread", info->key.tid);

      thread->label = g_string_chunk_insert_const (self->labels, label);
    }

  return thread->label;
}

/* States */

static void
withdraw_state (TrcScheduler *self, Thread *thread)
{
  if (thread->state != TRC_THREAD_UNKNOWN)
    trc_mark_list_withdraw (&self->marks, thread->mark);
  thread->state = TRC_THREAD_UNKNOWN;
}

static gboolean
is_confirmed (const Thread *thread, const Cpu *cpu)
{
  if (cpu == NULL || cpu != thread->cpu || cpu->first_ns > thread->since_ns)
    return FALSE;

  /* A CPU that went idle had no thread waiting for it. */
  return thread->state != TRC_THREAD_RUNNABLE ||
         cpu->idle.end_ns - MAX (cpu->idle.begin_ns, thread->since_ns) <= SHORT_STATE_NS;
}

/* Notes that a state off the CPUs lasted until @end_ns, where an event named @cpu, or none. */
static void
judge_state (Thread *thread, const Cpu *cpu, gint64 end_ns)
{
  gboolean is_wait = thread->state == TRC_THREAD_RUNNABLE;
  Cpu *own = thread->cpu;

  if (thread->state == TRC_THREAD_UNKNOWN || thread->state == TRC_THREAD_RUNNING ||
      end_ns - thread->since_ns <= SHORT_STATE_NS || is_confirmed (thread, cpu))
    return;

  if (is_wait && own != NULL && MIN (own->first_ns, end_ns) - thread->since_ns > LONG_WAIT_NS)
    own->is_missing = TRUE;

  g_array_append_vals (thread->machine->doubts, &(Doubt){ thread->mark, is_wait }, 1);
}

static const TrcSignature *
get_state_signature (TrcScheduler *self, Thread *thread, TrcThreadState state)
{
  const TrcSignature **signature = &thread->recent_signatures[state];

  if (*signature == NULL || (*signature)->event_class != self->signature->event_class ||
      (*signature)->stream != self->signature->stream)
    *signature = trc_intern_mark_signature (self->store->catalog, self->signature,
                                            (TrcPlace){ TRC_ID_NONE, thread->info->key.tid, "" },
                                            trc_thread_state_get_name (state), TRC_MARK_SCHEDULER);

  return *signature;
}

static void
set_state (TrcScheduler *self, Thread *thread, TrcThreadState state, Cpu *cpu)
{

  if (thread->state != TRC_THREAD_UNKNOWN)
    trc_mark_list_get (&self->marks, thread->mark)->end_event = self->event;

  thread->state = state;
  thread->since_ns = self->time_ns;
  thread->cpu = cpu;
  thread->woken_by = NULL;
  if (state != TRC_THREAD_UNKNOWN)
    thread->mark = trc_mark_list_begin (&self->marks, get_state_signature (self, thread, state)->id,
                                        self->event);
}

/* Lives */

static Thread *
reuse_id (TrcScheduler *self, Thread *thread)
{

  /* It must have run unseen, in order to exit, so its last state is wrong. */
  withdraw_state (self, thread);
  return follow (self, trc_thread_table_reuse (self->thread_table, thread->info, self->time_ns));
}

static void
describe (TrcScheduler *self, Thread *thread, gint64 pid, const char *name)
{
  if (pid != TRC_ID_NONE && pid != thread->info->pid)
    {
      thread->info->pid = pid;
      thread->info->pid_since_ns = self->time_ns;
    }

  set_name (thread, name);
}

static void
take_birth (TrcScheduler *self, const TrcSchedulerEvent *event, Thread *thread)
{
  const Thread *sibling = get_thread (self, event->sibling_tid);
  gint64 pid = sibling != NULL ? sibling->info->pid : event->pid;

  if (thread->info->life.end_ns != TRC_RANGE_ALL.end_ns || thread->born_by == event->origin ||
      (thread->born_by == NULL && thread->has_run))
    thread = reuse_id (self, thread);

  if (thread->born_by == NULL)
    {
      thread->born_by = event->origin;
      thread->info->life.begin_ns = self->time_ns;
    }

  describe (self, thread, pid, event->thread.name);
}

/* Switches and wake-ups */

static gint32
get_number (const Cpu *cpu)
{
  return cpu != NULL && cpu->key.a <= G_MAXINT32 ? (gint32) cpu->key.a : TRC_CPU_NONE;
}

/* Notes where a wait began, unless that is known. */
static void
set_queue (TrcScheduler *self, const Thread *thread)
{
  TrcDerivedMark *wait = trc_mark_list_get (&self->marks, thread->mark);

  if (wait->queue == TRC_CPU_NONE)
    wait->queue = get_number (thread->cpu);
}

static void
add_note (TrcScheduler *self, TrcEventId of_event, TrcStateNoteType type, TrcEventId event)
{
  trc_schedule_add_note (self->schedule, (TrcStateNote){ of_event, type, event });
}

/* For a thread that has just left its CPU. */
static void
note_sleep (TrcScheduler *self, Thread *thread)
{
  thread->has_slept = thread->state == TRC_THREAD_SLEEPING || thread->state == TRC_THREAD_BLOCKED;
  thread->sleep = self->event;
  thread->waking.is_set &=
      thread->has_slept && self->time_ns - thread->waking.time_ns <= SHORT_STATE_NS;

  if (thread->reason.is_set && thread->state == TRC_THREAD_BLOCKED &&
      self->time_ns - thread->reason.time_ns <= SHORT_STATE_NS)
    add_note (self, self->event, TRC_NOTE_REASON, thread->reason.event);
  thread->reason.is_set = FALSE;
}

static void
note_early_waking (TrcScheduler *self, Thread *thread)
{
  if (thread->waking.is_set && thread->has_slept)
    add_note (self, self->event, TRC_NOTE_WAKING, thread->waking.event);
  thread->waking.is_set = FALSE;
}

/* Returns NULL for the idle thread. */
static Thread *
get_switched (TrcScheduler *self, TrcNamedThread named)
{
  Thread *thread = get_thread (self, named.tid);

  if (thread == NULL)
    return NULL;

  if (thread->is_dead && is_other_name (thread, named.name))
    thread = reuse_id (self, thread);

  set_name (thread, named.name);
  thread->has_run = TRUE;
  return thread;
}

static void
begin_slice (TrcScheduler *self, Cpu *cpu, gint32 number, Thread *thread)
{
  const TrcTrack *track = self->signature->track;

  if (thread->label == NULL || thread->slice_source != self->signature)
    {
      TrcPlace place = { track->pid, TRC_ID_NONE, track->name->text, number };
      char name[sizeof "CPU -2147483648"];

      /* perf's switches are samples of the thread that leaves. */
      if (track->tid != TRC_ID_NONE)
        {
          g_snprintf (name, sizeof name, "CPU %d", number);
          place = (TrcPlace){ TRC_ID_NONE, TRC_ID_NONE, name, number };
        }

      thread->slice_source = self->signature;
      thread->slice_signature =
          trc_intern_mark_signature (self->store->catalog, self->signature, place,
                                     get_label (self, thread), TRC_MARK_SCHEDULER);
    }

  cpu->slice = trc_mark_list_begin (&self->marks, thread->slice_signature->id, self->event);
}

static void
account (Cpu *cpu, gint64 until_ns)
{
  TrcThreadInfo *info = cpu->thread->info;

  info->running_ns = trc_time_add (info->running_ns, until_ns - cpu->since_ns);
  trc_cpu_usage_add_busy (&cpu->machine->usage, (TrcRange){ cpu->since_ns, until_ns });
}

static void
end_slice (TrcScheduler *self, Cpu *cpu, const Thread *previous)
{
  trc_mark_list_get (&self->marks, cpu->slice)->end_event = self->event;
  account (cpu, self->time_ns);

  /* After lost events, the thread that leaves is not the one that came. */
  if (cpu->thread != previous && cpu->thread->state == TRC_THREAD_RUNNING &&
      cpu->thread->cpu == cpu)
    set_state (self, cpu->thread, TRC_THREAD_UNKNOWN, NULL);
}

/* @cpu may be NULL. */
static void
leave (TrcScheduler *self, const TrcSchedulerEvent *event, Thread *thread, Cpu *cpu)
{
  TrcThreadState state = TRC_THREAD_UNKNOWN;

  if (thread->state != TRC_THREAD_RUNNING && thread->state != TRC_THREAD_UNKNOWN)
    {
      if (cpu != NULL)
        cpu->is_missing |= cpu->first_ns - thread->since_ns > LONG_WAIT_NS;
      withdraw_state (self, thread);
    }

  if (event->has_state)
    state = trc_linux_read_state (thread->machine->era, event->state_bits, &thread->is_dead);
  if (thread->is_dead || thread->info->life.end_ns != TRC_RANGE_ALL.end_ns)
    thread->info->life.end_ns = self->time_ns;

  set_state (self, thread, state, cpu);
  note_sleep (self, thread);
  if (state == TRC_THREAD_RUNNABLE)
    set_queue (self, thread);
}

static void
arrive (TrcScheduler *self, Thread *thread, Cpu *cpu)
{
  judge_state (thread, cpu, self->time_ns);
  set_state (self, thread, TRC_THREAD_RUNNING, cpu);
  note_early_waking (self, thread);
  thread->has_slept = FALSE;
}

/* What the switch says of another thread is left out, since nothing would end that one's state. Two
 * kinds of event may tell of one switch, and the first counts. */
static void
take_own_switch (TrcScheduler *self, const TrcSchedulerEvent *event)
{
  gboolean is_leaving = event->previous.tid != TRC_IDLE_TID;
  Thread *thread = get_switched (self, is_leaving ? event->previous : event->thread);

  if (thread != NULL && thread->is_dead && !is_leaving &&
      self->time_ns - thread->since_ns > LONG_WAIT_NS)
    {
      thread = reuse_id (self, thread);
      thread->has_run = TRUE;
    }

  if (thread == NULL || thread->is_dead)
    return;

  if (is_leaving && thread->state == TRC_THREAD_RUNNING)
    thread->info->running_ns =
        trc_time_add (thread->info->running_ns, self->time_ns - thread->since_ns);

  if (!is_leaving && thread->state != TRC_THREAD_RUNNING)
    arrive (self, thread, NULL);
  else if (is_leaving &&
           (thread->state == TRC_THREAD_RUNNING || thread->state == TRC_THREAD_UNKNOWN ||
            self->time_ns - thread->since_ns > SHORT_STATE_NS))
    leave (self, event, thread, NULL);
}

static void
take_switch (TrcScheduler *self, const TrcSchedulerEvent *event, gint32 number)
{
  Thread *previous = get_switched (self, event->previous);
  Thread *next = get_switched (self, event->thread);
  Cpu *cpu = get_cpu (self, MAX (self->signature->cpu, 0));

  if (cpu->first_ns == NEVER)
    {
      cpu->first_ns = cpu->machine->all_seen_ns = self->time_ns;
      cpu->since_ns = self->time_ns;
      cpu->idle = (TrcRange){ self->time_ns, self->time_ns };
      cpu->machine->n_cpus++;
      cpu->history = trc_schedule_get_cpu (self->schedule, self->signature->stream,
                                           MAX (self->signature->cpu, 0));
    }

  trc_cpu_usage_add_switch (&cpu->machine->usage, self->event, self->time_ns);
  if (cpu->thread != previous && (previous != NULL || event->has_state))
    trc_cpu_history_doubt (cpu->history);

  if (cpu->thread != NULL)
    end_slice (self, cpu, previous);
  else if (self->time_ns - cpu->since_ns > SHORT_STATE_NS)
    cpu->idle = (TrcRange){ cpu->since_ns, self->time_ns };

  /* The CPU's mark comes first, and so is the one that the event stands for. */
  if (next != NULL)
    begin_slice (self, cpu, number, next);

  if (previous != NULL)
    leave (self, event, previous, cpu);
  if (next != NULL)
    arrive (self, next, cpu);

  trc_cpu_history_add (cpu->history, self->event, next != NULL ? next->info : NULL);
  cpu->thread = next;
  cpu->since_ns = self->time_ns;
}

static void
take_wakeup (TrcScheduler *self, const TrcSchedulerEvent *event, Thread *thread)
{
  gboolean has_cpus = get_machine (self)->n_cpus > 0;
  Cpu *cpu;

  if (thread->state == TRC_THREAD_RUNNING)
    thread->waking = (Early){ event->is_waking, self->event, self->time_ns };

  /* Without switches, nothing would ever end the wait. */
  if ((!has_cpus && !thread->has_run) || thread->state == TRC_THREAD_RUNNING)
    return;

  cpu = has_cpus && event->cpu >= 0 ? get_cpu (self, event->cpu) : thread->cpu;

  /* A waiting thread that is woken again by the same kind of event has run unseen. */
  if (thread->state == TRC_THREAD_RUNNABLE && thread->woken_by == self->signature->event_class)
    {
      if (thread->cpu != NULL && thread->cpu->first_ns == NEVER)
        thread->cpu->is_missing = TRUE;
      withdraw_state (self, thread);
    }

  /* A later event of one wake-up knows better where the thread is queued. */
  if (thread->state == TRC_THREAD_RUNNABLE)
    {
      thread->cpu = cpu;
      if (!event->is_waking)
        set_queue (self, thread);
      return;
    }

  if (thread->is_dead)
    return;

  judge_state (thread, cpu, self->time_ns);
  set_state (self, thread, TRC_THREAD_RUNNABLE, cpu);
  thread->woken_by = self->signature->event_class;

  if (event->is_waking)
    thread->waking.is_set = FALSE;
  else if (event->cpu >= 0)
    set_queue (self, thread);
  note_early_waking (self, thread);
}

/* A waker chooses the queue after sched_waking, which still names the CPU of the last run. */
static gboolean
is_being_placed (TrcScheduler *self, const Thread *thread)
{
  const TrcDerivedMark *wait = trc_mark_list_get (&self->marks, thread->mark);

  return wait->queue == TRC_CPU_NONE && self->time_ns - thread->since_ns <= SHORT_STATE_NS &&
         trc_store_get_signature (self->store, wait->event)->cpu == self->signature->cpu;
}

static void
take_migration (TrcScheduler *self, Thread *thread, gint64 number)
{
  if (thread->state != TRC_THREAD_RUNNABLE || number < 0 || number > G_MAXINT32)
    return;

  if (is_being_placed (self, thread))
    {
      trc_mark_list_get (&self->marks, thread->mark)->queue = (gint32) number;
      return;
    }

  set_queue (self, thread);
  trc_schedule_add_note (self->schedule,
                         (TrcStateNote){ trc_mark_list_get (&self->marks, thread->mark)->event,
                                         TRC_NOTE_MOVE, self->event, (gint32) number });
}

/* Kernels give the reason either as a thread leaves its CPU, or as it is woken. */
static void
take_reason (TrcScheduler *self, Thread *thread)
{
  if (thread->has_slept)
    add_note (self, thread->sleep, TRC_NOTE_REASON, self->event);
  else
    thread->reason = (Early){ TRUE, self->event, self->time_ns };
}

void
trc_scheduler_take (TrcScheduler *self,
                    const TrcReplayed *at,
                    gint32 cpu,
                    const TrcSchedulerEvent *event)
{
  Thread *thread;

  self->event = at->event;
  self->time_ns = at->time_ns;
  self->signature = self->store->signatures->pdata[at->signature_id];

  if (event->type == TRC_SCHEDULER_SWITCH)
    {
      if (cpu == TRC_CPU_NONE && self->signature->track->tid != TRC_ID_NONE)
        take_own_switch (self, event);
      else
        take_switch (self, event, cpu);
      return;
    }

  thread = get_thread (self, event->thread.tid);
  if (thread == NULL)
    return;

  if (event->type == TRC_SCHEDULER_WAKEUP)
    take_wakeup (self, event, thread);
  else if (event->type == TRC_SCHEDULER_MIGRATION)
    take_migration (self, thread, event->cpu);
  else if (event->type == TRC_SCHEDULER_REASON)
    take_reason (self, thread);
  else if (event->type == TRC_SCHEDULER_BIRTH)
    take_birth (self, event, thread);
  else if (event->type == TRC_SCHEDULER_EXIT)
    thread->info->life.end_ns = MIN (thread->info->life.end_ns, self->time_ns);
  else
    describe (self, thread, event->pid, event->thread.name);
}

/* The end of the trace */

/* How long a doubtful state lasted before @limit_ns. */
static gint64
measure_before (TrcScheduler *self, const Doubt *doubt, gint64 limit_ns)
{
  TrcRange time =
      trc_marks_get_time (&(TrcMarks){ self->store, self->marks.marks, self->time.end_ns },
                          TRC_MARK_DERIVED | doubt->mark);

  return limit_ns > time.begin_ns ? MIN (time.end_ns, limit_ns) - time.begin_ns : 0;
}

static void
settle_doubts (TrcScheduler *self, Machine *machine)
{
  const Doubt *doubts = (const Doubt *) machine->doubts->data;

  for (guint i = 0; i < machine->doubts->len && machine->missing_until_ns < machine->all_seen_ns;
       i++)
    if (doubts[i].is_wait && measure_before (self, &doubts[i], machine->all_seen_ns) > LONG_WAIT_NS)
      machine->missing_until_ns = machine->all_seen_ns;

  for (guint i = 0; i < machine->doubts->len && machine->missing_until_ns != TRC_TIME_NONE; i++)
    if (measure_before (self, &doubts[i], machine->missing_until_ns) > SHORT_STATE_NS)
      trc_mark_list_withdraw (&self->marks, doubts[i].mark);
}

GArray *
trc_scheduler_finish (TrcScheduler *self, TrcCounterSet *counters)
{
  gint64 end_ns = self->time.end_ns;

  for (guint i = 0; i < self->threads->len; i++)
    if (self->threads->pdata[i] != NULL)
      judge_state (self->threads->pdata[i], NULL, end_ns);

  for (guint i = 0; i < self->cpus->len; i++)
    {
      Cpu *cpu = self->cpus->pdata[i];

      if (cpu->thread != NULL)
        account (cpu, MAX (end_ns, cpu->since_ns));
      if (cpu->is_missing)
        cpu->machine->missing_until_ns = MAX (cpu->machine->missing_until_ns, cpu->first_ns);
    }

  for (guint i = 0; i < self->machines->len; i++)
    {
      Machine *machine = self->machines->pdata[i];

      settle_doubts (self, machine);
      if (machine->n_cpus > 0)
        trc_cpu_usage_finish (&machine->usage, counters, machine->stream, machine->n_cpus);
    }

  return trc_mark_list_finish (&self->marks);
}
