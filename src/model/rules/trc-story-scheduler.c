/* What ran on each CPU, and the state of each thread, for every format that traces a scheduler.
 *
 * The names here are data that scripts read, and so are not translated. */

#include <glib/gi18n.h>

#include "model/rules/trc-story-private.h"

#define N_USAGE_BINS 500

/* Of Linux's task states. Recent kernels report preemption with a bit above these. */
#define STATE_MASK 0xff
#define STATE_UNINTERRUPTIBLE 0x02
#define STATE_DEAD (0x10 | 0x20 | 0x40)

/* What a kernel's idle workers report, in its older and its newer form. */
#define STATE_NO_LOAD 0x400
#define STATE_IDLE 0x80

#define IDLE_TID 0

/* How busy all the CPUs of a trace were. Its key has the CPU TRC_CPU_NONE. */
typedef struct
{
  TrcStoryKey key;
  guint n_cpus;
  guint n_finished;
  double busy_ns[N_USAGE_BINS];
  TrcEventId events[N_USAGE_BINS]; /* A switch in each bin, plus one. */
} Usage;

typedef struct
{
  TrcStoryKey key;
  Usage *usage;
  TrcThread *thread; /* NULL while idle. */
  guint32 slice;
  gint64 since_ns;
} Cpu;

static TrcStoryKey
get_cpu_key (const TrcStory *self, gint32 cpu)
{
  return (TrcStoryKey){ self->tag->stream->trace, .a = cpu };
}

gint64
trc_story_get_running_tid (TrcStory *self)
{
  const Cpu *cpu = self->tag->cpu >= 0
                       ? trc_story_find_entry (self->cpus, get_cpu_key (self, self->tag->cpu))
                       : NULL;

  return cpu != NULL && cpu->thread != NULL ? cpu->thread->tid : TRC_ID_NONE;
}

/* Returns NULL for the idle thread, and if the event names none. */
static TrcThread *
read_thread (TrcStory *self, char *const *tid_paths, char *const *name_paths)
{
  gint64 tid = trc_field_get_integer (trc_story_find_field (self, tid_paths), IDLE_TID);
  const char *name = trc_field_get_string (trc_story_find_field (self, name_paths), "");
  TrcThread *thread =
      tid > IDLE_TID ? trc_builder_get_thread (self->builder, self->tag->stream->trace, tid) : NULL;

  if (thread != NULL && *name != '\0' && g_strcmp0 (name, thread->name) != 0)
    {
      g_free (thread->name);
      thread->name = g_strdup (name);
      g_clear_pointer (&thread->label, g_free);
    }

  return thread;
}

static const char *
get_label (TrcThread *thread)
{
  if (thread->label == NULL)
    thread->label = g_strdup_printf ("%s %" G_GINT64_FORMAT,
                                     thread->name != NULL ? thread->name : "Thread", thread->tid);

  return thread->label;
}

/* A @state of NULL only ends the one before. */
static void
set_state (TrcStory *self, TrcThread *thread, const char *state)
{
  if (thread->state_mark != 0)
    trc_story_end_mark (self, thread->state_mark - 1);

  thread->state = state;
  thread->state_mark =
      state != NULL
          ? 1 + trc_story_begin_mark (
                    self, trc_story_make_tag (self, (TrcPlace){ TRC_ID_NONE, thread->tid, "" },
                                              state, TRC_MARK_SCHEDULER)
                              ->id)
          : 0;
}

static const char running[] = "Running";
static const char runnable[] = "Waiting for CPU";

static const char *
name_state (gint64 bits)
{
  if ((bits & STATE_MASK) == 0)
    return runnable;
  if ((bits & STATE_DEAD) != 0)
    return NULL;

  return (bits & STATE_UNINTERRUPTIBLE) != 0 && (bits & (STATE_NO_LOAD | STATE_IDLE)) == 0
             ? "Blocked"
             : "Sleeping";
}

static double
get_bin_length (const TrcStory *self)
{
  return ((double) trc_range_get_length (self->builder->model->time) + 1) / N_USAGE_BINS;
}

static int
get_bin (const TrcStory *self, gint64 time_ns)
{
  return (int) CLAMP ((double) (time_ns - self->builder->model->time.begin_ns) /
                          get_bin_length (self),
                      0, N_USAGE_BINS - 1);
}

static void
account (TrcStory *self, Cpu *cpu, gint64 until_ns)
{
  double from = (double) (cpu->since_ns - self->builder->model->time.begin_ns);
  double length = get_bin_length (self);
  double until = (double) (until_ns - self->builder->model->time.begin_ns);

  cpu->thread->running_ns = trc_time_add (cpu->thread->running_ns, until_ns - cpu->since_ns);

  for (int bin = get_bin (self, cpu->since_ns), last = get_bin (self, until_ns); bin <= last; bin++)
    cpu->usage->busy_ns[bin] += MAX (0, MIN (until, (bin + 1) * length) - MAX (from, bin * length));
}

static Cpu *
get_cpu (TrcStory *self)
{
  Cpu *cpu = trc_story_get_entry (self, self->cpus, get_cpu_key (self, MAX (self->tag->cpu, 0)),
                                  sizeof *cpu);

  if (cpu->usage == NULL)
    {
      cpu->usage =
          trc_story_get_entry (self, self->cpus, get_cpu_key (self, TRC_CPU_NONE), sizeof (Usage));
      cpu->usage->n_cpus++;
      g_ptr_array_add (self->cpus_in_order, cpu);
    }

  return cpu;
}

void
trc_story_tell_switch (TrcStory *self, const TrcRule *rule)
{
  TrcThread *previous =
      read_thread (self, rule->values[TRC_KEY_PREVIOUS_TID], rule->values[TRC_KEY_PREVIOUS_NAME]);
  TrcThread *next =
      read_thread (self, rule->values[TRC_KEY_TID], rule->values[TRC_KEY_THREAD_NAME]);
  const TrcTrack *track = self->tag->track;
  Cpu *cpu = get_cpu (self);

  cpu->usage->events[get_bin (self, self->time_ns)] = self->event + 1;

  if (cpu->thread != NULL)
    {
      trc_story_end_mark (self, cpu->slice);
      account (self, cpu, self->time_ns);

      /* After lost events, the thread that leaves is not the one that came. */
      if (cpu->thread != previous && cpu->thread->state == running)
        set_state (self, cpu->thread, NULL);

      if (next != NULL && next->state == runnable)
        trc_story_get_mark (self, next->state_mark - 1)->holder_tag_id =
            trc_story_get_mark (self, cpu->slice)->tag_id;
    }

  /* The CPU's mark comes first, and so is the one that the event stands for. */
  if (next != NULL)
    cpu->slice = trc_story_begin_mark (
        self, trc_story_make_tag (self, (TrcPlace){ track->pid, TRC_ID_NONE, track->name->text },
                                  get_label (next), TRC_MARK_SCHEDULER)
                  ->id);

  if (previous != NULL)
    set_state (self, previous,
               name_state (trc_field_get_integer (
                   trc_story_find_field (self, rule->values[TRC_KEY_PREVIOUS_STATE]), 1)));
  if (next != NULL)
    set_state (self, next, running);

  cpu->thread = next;
  cpu->since_ns = self->time_ns;
}

void
trc_story_tell_wakeup (TrcStory *self, const TrcRule *rule)
{
  TrcThread *thread = read_thread (self, rule->values[TRC_KEY_TID], NULL);

  /* Without switches, nothing would ever end the wait. */
  if (thread != NULL && self->cpus_in_order->len > 0 && thread->state != running &&
      thread->state != runnable)
    set_state (self, thread, runnable);
}

void
trc_story_tell_thread (TrcStory *self, const TrcRule *rule)
{
  TrcThread *thread =
      read_thread (self, rule->values[TRC_KEY_TID], rule->values[TRC_KEY_THREAD_NAME]);

  if (thread != NULL)
    thread->pid =
        trc_field_get_integer (trc_story_find_field (self, rule->values[TRC_KEY_PID]), thread->pid);
}

/* As averages: at each moment a CPU is either busy or not, which would draw as a solid block. */
static void
add_usage (TrcStory *self, const Usage *usage)
{
  TrcCounterKey key = { usage->key.owner,
                        TRC_ID_NONE,
                        0,
                        "Scheduler",
                        "CPU usage",
                        "%",
                        _ ("The share of all traced CPUs that ran a thread") };
  TrcEventId event = TRC_EVENT_NONE;

  for (int bin = 0; bin < N_USAGE_BINS; bin++)
    {
      double share = usage->busy_ns[bin] / get_bin_length (self) / usage->n_cpus;

      event = usage->events[bin] != 0 ? usage->events[bin] - 1 : event;
      if (event != TRC_EVENT_NONE)
        trc_builder_add_sample (self->builder, key,
                                (TrcSample){ self->builder->model->time.begin_ns +
                                                 (gint64) (bin * get_bin_length (self)),
                                             .real = 100 * MIN (share, 1), event, TRUE });
    }
}

void
trc_story_finish_scheduling (TrcStory *self)
{
  for (guint i = 0; i < self->cpus_in_order->len; i++)
    {
      Cpu *cpu = self->cpus_in_order->pdata[i];

      if (cpu->thread != NULL)
        account (self, cpu, MAX (self->builder->model->time.end_ns, cpu->since_ns));
      if (++cpu->usage->n_finished == cpu->usage->n_cpus)
        add_usage (self, cpu->usage);
    }
}
