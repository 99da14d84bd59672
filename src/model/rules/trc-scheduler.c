/* A trace may lack a CPU, or begin later on one than on another, as when a ring buffer wraps.
 * Threads then run unseen. So a state is withdrawn, which leaves it unknown, in two cases:
 *
 * - A later event contradicts it, such as a waiting thread that leaves a CPU.
 * - It began while a CPU was missing, and nothing confirms it. The event that ends a state confirms
 *   it by naming the CPU that it began on.
 *
 * A quiet CPU has no events either. One counts as missing only once a thread seems to have waited
 * long for it, or has run on it unseen. */

#include "model/rules/trc-scheduler.h"

#include "model/rules/trc-cpu-usage.h"

#define IDLE_TID 0
#define CLONE_THREAD_FLAG 0x10000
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
  TrcStoryKey key;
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
  TrcStoryKey key;
  Machine *machine;
  gint64 first_ns;     /* Of its first switch, or NEVER. */
  gboolean is_missing; /* Until then. */
  Thread *thread;      /* NULL while idle. */
  TrcRange idle;       /* The latest time that it was idle for long. */
  guint32 slice;
  gint64 since_ns;
} Cpu;

struct _Thread
{
  TrcThreadInfo *info;
  Machine *machine;
  const char *label; /* Its name and id, or NULL until that is needed. */
  const TrcSignature *recent_signatures[TRC_N_THREAD_STATES];

  TrcThreadState state;
  guint32 mark; /* Unless the state is unknown. */
  gint64 since_ns;
  Cpu *cpu;                      /* That it is on, waits for, or last ran on. May be NULL. */
  const TrcEventClass *woken_by; /* If a wake-up began the state. */

  const TrcRule *born_by;
  gboolean has_run;
  gboolean is_dead; /* It has left a CPU for the last time. */
};

struct _TrcScheduler
{
  TrcStory *story;
  TrcSet *table; /* Of machines and CPUs. */
  GPtrArray *machines;
  GPtrArray *cpus;
  GPtrArray *threads;
  Machine *recent_machine;
};

TrcScheduler *
trc_scheduler_new (TrcStory *story)
{
  TrcScheduler *self = g_new (TrcScheduler, 1);

  *self = (TrcScheduler){ story, trc_set_new (NULL), g_ptr_array_new (), g_ptr_array_new (),
                          g_ptr_array_new () };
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
  trc_set_free (self->table);
  g_free (self);
}

static TrcStoryKey
get_key (const TrcScheduler *self, gint64 cpu)
{
  const TrcStream *stream = self->story->signature->stream;

  return (TrcStoryKey){ stream->trace, .a = cpu, .b = stream->machine };
}

static Machine *
get_machine (TrcScheduler *self)
{
  const TrcStream *stream = self->story->signature->stream;
  Machine *machine = self->recent_machine;

  if (machine != NULL && machine->stream->trace == stream->trace &&
      machine->stream->machine == stream->machine)
    return machine;

  machine =
      trc_story_get_entry (self->story, self->table, get_key (self, TRC_CPU_NONE), sizeof *machine);
  if (machine->stream == NULL)
    {
      machine->stream = stream;
      machine->era = stream->machine == 0 ? trc_linux_get_era (stream->trace) : TRC_LINUX_UNKNOWN;
      machine->all_seen_ns = machine->missing_until_ns = TRC_TIME_NONE;
      machine->doubts = g_array_new (FALSE, FALSE, sizeof (Doubt));
      machine->usage.time = self->story->builder->model->time;
      g_ptr_array_add (self->machines, machine);
    }

  return self->recent_machine = machine;
}

static Cpu *
get_cpu (TrcScheduler *self, gint64 number)
{
  Cpu *cpu = trc_story_get_entry (self->story, self->table, get_key (self, number), sizeof *cpu);

  if (cpu->machine == NULL)
    {
      cpu->machine = get_machine (self);
      cpu->first_ns = NEVER;
      g_ptr_array_add (self->cpus, cpu);
    }

  return cpu;
}

gint64
trc_scheduler_get_running_tid (TrcScheduler *self)
{
  gint32 number = trc_story_get_cpu (self->story);
  const Cpu *cpu = number >= 0 ? trc_story_find_entry (self->table, get_key (self, number)) : NULL;

  return cpu != NULL && cpu->thread != NULL ? cpu->thread->info->key.tid : TRC_ID_NONE;
}

static gint64
read_integer (TrcScheduler *self, const TrcRule *rule, TrcRuleKey key, gint64 fallback)
{
  return trc_field_get_integer (trc_story_find_field (self->story, rule->values[key]), fallback);
}

static const char *
read_name (TrcScheduler *self, const TrcRule *rule, TrcRuleKey key)
{
  return trc_field_get_string (trc_story_find_field (self->story, rule->values[key]), "");
}

static Thread *
follow (TrcScheduler *self, TrcThreadInfo *info)
{
  Thread *thread = info->scheduling;

  if (thread == NULL)
    {
      thread = info->scheduling = trc_arena_alloc (&self->story->arena, sizeof *thread);
      thread->info = info;
      thread->machine = get_machine (self);
      g_ptr_array_add (self->threads, thread);
    }

  return thread;
}

/* Returns NULL for the idle thread, and if the event names none. */
static Thread *
read_thread (TrcScheduler *self, const TrcRule *rule, TrcRuleKey key)
{
  TrcStory *story = self->story;
  gint64 tid = read_integer (self, rule, key, IDLE_TID);

  return tid > IDLE_TID ? follow (self, trc_thread_table_get (story->builder->thread_table,
                                                              story->signature->stream, tid))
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

      thread->label = g_string_chunk_insert_const (self->story->strings, label);
    }

  return thread->label;
}

/* States */

static void
withdraw_state (TrcScheduler *self, Thread *thread)
{
  if (thread->state != TRC_THREAD_UNKNOWN)
    trc_story_withdraw_mark (self->story, thread->mark);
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
get_state_signature (TrcStory *story, Thread *thread, TrcThreadState state)
{
  const TrcSignature **signature = &thread->recent_signatures[state];

  if (*signature == NULL || (*signature)->event_class != story->signature->event_class ||
      (*signature)->stream != story->signature->stream)
    *signature =
        trc_story_make_signature (story, (TrcPlace){ TRC_ID_NONE, thread->info->key.tid, "" },
                                  trc_thread_state_get_name (state), TRC_MARK_SCHEDULER);

  return *signature;
}

static void
set_state (TrcScheduler *self, Thread *thread, TrcThreadState state, Cpu *cpu)
{
  TrcStory *story = self->story;

  if (thread->state != TRC_THREAD_UNKNOWN)
    trc_story_end_mark (story, thread->mark);

  thread->state = state;
  thread->since_ns = story->time_ns;
  thread->cpu = cpu;
  thread->woken_by = NULL;
  if (state != TRC_THREAD_UNKNOWN)
    thread->mark = trc_story_begin_mark (story, get_state_signature (story, thread, state)->id);
}

/* Lives */

static Thread *
reuse_id (TrcScheduler *self, Thread *thread)
{
  TrcStory *story = self->story;

  /* It must have run once more, to exit. */
  withdraw_state (self, thread);
  return follow (
      self, trc_thread_table_reuse (story->builder->thread_table, thread->info, story->time_ns));
}

static gint64
read_new_pid (TrcScheduler *self, const TrcRule *rule, gint64 tid)
{
  const TrcField *flags = trc_story_find_field (self->story, rule->values[TRC_KEY_CLONE_FLAGS]);
  const Thread *parent;

  if (!trc_field_is_number (flags))
    return read_integer (self, rule, TRC_KEY_PID, TRC_ID_NONE);
  if ((trc_field_get_integer (flags, 0) & CLONE_THREAD_FLAG) == 0)
    return tid;

  parent = read_thread (self, rule, TRC_KEY_PARENT_TID);
  return parent != NULL ? parent->info->pid : TRC_ID_NONE;
}

/* Several kinds of event may tell of one birth. */
static void
take_birth (TrcScheduler *self, const TrcRule *rule, Thread *thread)
{
  gint64 pid = read_new_pid (self, rule, thread->info->key.tid);

  if (thread->info->life.end_ns != TRC_RANGE_ALL.end_ns || thread->born_by == rule ||
      (thread->born_by == NULL && thread->has_run))
    thread = reuse_id (self, thread);

  if (thread->born_by == NULL)
    {
      thread->born_by = rule;
      thread->info->life.begin_ns = self->story->time_ns;
    }

  if (pid != TRC_ID_NONE)
    thread->info->pid = pid;
  set_name (thread, read_name (self, rule, TRC_KEY_THREAD_NAME));
}

static void
take_description (TrcScheduler *self, const TrcRule *rule, Thread *thread)
{
  thread->info->pid = read_integer (self, rule, TRC_KEY_PID, thread->info->pid);
  set_name (thread, read_name (self, rule, TRC_KEY_THREAD_NAME));
}

/* Switches and wake-ups */

/* Returns NULL for the idle thread, and if the event names none. */
static Thread *
read_switched (TrcScheduler *self, const TrcRule *rule, TrcRuleKey tid_key, TrcRuleKey name_key)
{
  const char *name = read_name (self, rule, name_key);
  Thread *thread = read_thread (self, rule, tid_key);

  if (thread == NULL || (rule->values[TRC_KEY_IDLE] != NULL &&
                         g_strv_contains ((const char *const *) rule->values[TRC_KEY_IDLE], name)))
    return NULL;

  if (thread->is_dead && is_other_name (thread, name))
    thread = reuse_id (self, thread);

  set_name (thread, name);
  thread->has_run = TRUE;
  return thread;
}

static void
account (Cpu *cpu, gint64 until_ns)
{
  TrcThreadInfo *info = cpu->thread->info;

  info->running_ns = trc_time_add (info->running_ns, until_ns - cpu->since_ns);
  trc_cpu_usage_add_busy (&cpu->machine->usage, (TrcRange){ cpu->since_ns, until_ns });
}

static void
end_slice (TrcScheduler *self, Cpu *cpu, const Thread *previous, const Thread *next)
{
  TrcStory *story = self->story;

  trc_story_end_mark (story, cpu->slice);
  account (cpu, story->time_ns);

  /* After lost events, the thread that leaves is not the one that came. */
  if (cpu->thread != previous && cpu->thread->state == TRC_THREAD_RUNNING &&
      cpu->thread->cpu == cpu)
    set_state (self, cpu->thread, TRC_THREAD_UNKNOWN, NULL);

  if (next != NULL && next->state == TRC_THREAD_RUNNABLE)
    trc_story_get_mark (story, next->mark)->holder_signature_id =
        trc_story_get_mark (story, cpu->slice)->signature_id;
}

static void
leave (TrcScheduler *self, const TrcRule *rule, Thread *thread, Cpu *cpu)
{
  const TrcField *bits = trc_story_find_field (self->story, rule->values[TRC_KEY_PREVIOUS_STATE]);
  TrcThreadState state = TRC_THREAD_UNKNOWN;

  if (thread->state != TRC_THREAD_RUNNING && thread->state != TRC_THREAD_UNKNOWN)
    {
      cpu->is_missing |= cpu->first_ns - thread->since_ns > LONG_WAIT_NS;
      withdraw_state (self, thread);
    }

  if (trc_field_is_number (bits))
    state =
        trc_linux_read_state (cpu->machine->era, trc_field_get_integer (bits, 0), &thread->is_dead);
  if (thread->is_dead || thread->info->life.end_ns != TRC_RANGE_ALL.end_ns)
    thread->info->life.end_ns = self->story->time_ns;

  set_state (self, thread, state, cpu);
}

static void
take_switch (TrcScheduler *self, const TrcRule *rule)
{
  TrcStory *story = self->story;
  const TrcTrack *track = story->signature->track;
  Thread *previous = read_switched (self, rule, TRC_KEY_PREVIOUS_TID, TRC_KEY_PREVIOUS_NAME);
  Thread *next = read_switched (self, rule, TRC_KEY_TID, TRC_KEY_THREAD_NAME);
  Cpu *cpu = get_cpu (self, MAX (story->signature->cpu, 0));

  if (cpu->first_ns == NEVER)
    {
      cpu->first_ns = cpu->machine->all_seen_ns = story->time_ns;
      cpu->since_ns = story->time_ns;
      cpu->idle = (TrcRange){ story->time_ns, story->time_ns };
      cpu->machine->n_cpus++;
    }

  trc_cpu_usage_add_switch (&cpu->machine->usage, story->event, story->time_ns);
  if (cpu->thread != NULL)
    end_slice (self, cpu, previous, next);
  else if (story->time_ns - cpu->since_ns > SHORT_STATE_NS)
    cpu->idle = (TrcRange){ cpu->since_ns, story->time_ns };

  /* The CPU's mark comes first, and so is the one that the event stands for. */
  if (next != NULL)
    cpu->slice = trc_story_begin_mark (
        story,
        trc_story_make_signature (story, (TrcPlace){ track->pid, TRC_ID_NONE, track->name->text },
                                  get_label (self, next), TRC_MARK_SCHEDULER)
            ->id);

  if (previous != NULL)
    leave (self, rule, previous, cpu);
  if (next != NULL)
    {
      judge_state (next, cpu, story->time_ns);
      set_state (self, next, TRC_THREAD_RUNNING, cpu);
    }

  cpu->thread = next;
  cpu->since_ns = story->time_ns;
}

static void
take_wakeup (TrcScheduler *self, const TrcRule *rule, Thread *thread)
{
  TrcStory *story = self->story;
  gint64 number = read_integer (self, rule, TRC_KEY_CPU, TRC_CPU_NONE);
  Cpu *cpu;

  /* Without switches, nothing would ever end the wait. */
  if (get_machine (self)->n_cpus == 0 || thread->state == TRC_THREAD_RUNNING)
    return;

  /* Only a thread that has run since can be woken in the same way again. */
  cpu = number >= 0 ? get_cpu (self, number) : thread->cpu;
  if (thread->state == TRC_THREAD_RUNNABLE && thread->woken_by == story->signature->event_class)
    {
      if (thread->cpu != NULL && thread->cpu->first_ns == NEVER)
        thread->cpu->is_missing = TRUE;
      withdraw_state (self, thread);
    }

  /* A later event of one wake-up knows better where the thread is queued. */
  if (thread->state == TRC_THREAD_RUNNABLE)
    {
      thread->cpu = cpu;
      return;
    }

  if (thread->is_dead)
    return;

  judge_state (thread, cpu, story->time_ns);
  set_state (self, thread, TRC_THREAD_RUNNABLE, cpu);
  thread->woken_by = story->signature->event_class;
}

void
trc_scheduler_take (TrcScheduler *self, const TrcRule *rule)
{
  Thread *thread;

  if (rule->type == TRC_RULE_SWITCH)
    {
      take_switch (self, rule);
      return;
    }

  thread = read_thread (self, rule, TRC_KEY_TID);
  if (thread == NULL)
    return;

  if (rule->type == TRC_RULE_WAKEUP)
    take_wakeup (self, rule, thread);
  else if (rule->type == TRC_RULE_BIRTH)
    take_birth (self, rule, thread);
  else if (rule->type == TRC_RULE_EXIT)
    thread->info->life.end_ns = MIN (thread->info->life.end_ns, self->story->time_ns);
  else
    take_description (self, rule, thread);
}

/* The end of the trace */

/* How long a doubtful state lasted before @limit_ns. */
static gint64
measure_before (TrcScheduler *self, const Doubt *doubt, gint64 limit_ns)
{
  TrcRange time =
      trc_marks_get_time (&self->story->builder->model->marks, TRC_MARK_DERIVED | doubt->mark);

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
      trc_story_withdraw_mark (self->story, doubts[i].mark);
}

void
trc_scheduler_finish (TrcScheduler *self)
{
  TrcBuilder *builder = self->story->builder;
  gint64 end_ns = builder->model->time.end_ns;

  for (guint i = 0; i < self->threads->len; i++)
    {
      Thread *thread = self->threads->pdata[i];

      judge_state (thread, NULL, end_ns);
      thread->info->scheduling = NULL;
    }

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
        trc_cpu_usage_finish (&machine->usage, builder, machine->stream, machine->n_cpus);
    }
}
