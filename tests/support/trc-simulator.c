#include "support/trc-simulator.h"

#define IDLE G_MAXUINT
#define START_NS TRC_NS_PER_S
#define LONGEST_PAUSE_NS 20000
#define EVENTS_PER_LOSS 300

typedef struct
{
  guint thread; /* Or IDLE. */
  GQueue queue;
  guint n_to_lose;
  guint n_lost;
} Cpu;

typedef struct
{
  TrcSimulation simulation;
  FILE *out;
  GRand *rand;
  Cpu *cpus;
  GPtrArray *threads;
  guint64 n_events;
  gint64 now_ns;
  guint cpu;    /* The one that acts. */
  char context; /* As the flags have it. */
} Simulator;

static guint
roll (Simulator *self, guint n_sides)
{
  return (guint) g_rand_int_range (self->rand, 0, (gint32) n_sides);
}

static guint
get_tid (guint thread)
{
  return thread != IDLE ? TRC_SIMULATOR_FIRST_TID + thread : 0;
}

static const char *
get_name (guint thread)
{
  return thread != IDLE ? "worker" : "swapper";
}

G_GNUC_PRINTF (2, 3)
static void
write_event (Simulator *self, const char *format, ...)
{
  Cpu *cpu = &self->cpus[self->cpu];
  g_autofree char *text = NULL;
  va_list arguments;

  self->n_events++;
  if (self->simulation.hides_cpu && self->cpu == self->simulation.n_cpus - 1)
    return;

  if (cpu->n_to_lose > 0)
    {
      cpu->n_to_lose--;
      cpu->n_lost++;
      return;
    }

  if (cpu->n_lost > 0)
    fprintf (self->out, "CPU:%u [LOST %u EVENTS]\n", self->cpu, cpu->n_lost);
  cpu->n_lost = 0;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  fprintf (self->out, "%s-%u [%03u] ", cpu->thread != IDLE ? "worker" : "<idle>",
           get_tid (cpu->thread), self->cpu);
  if (self->simulation.has_flags)
    fprintf (self->out, "d.%c2 ", self->context);
  fprintf (self->out, "%d.%09d: %s\n", (int) (self->now_ns / TRC_NS_PER_S),
           (int) (self->now_ns % TRC_NS_PER_S), text);
}

static void
pass_time (Simulator *self)
{
  self->now_ns += 1 + roll (self, LONGEST_PAUSE_NS / (self->simulation.is_hectic ? 10 : 1));
}

static TrcTrueState *
get_state (const Simulator *self, guint thread)
{
  GArray *states = self->threads->pdata[thread];

  return &g_array_index (states, TrcTrueState, states->len - 1);
}

static void
set_state (Simulator *self, guint thread, TrcThreadState state)
{
  GArray *states = self->threads->pdata[thread];

  if (!self->simulation.keeps_truth)
    g_array_set_size (states, 0);
  g_array_append_vals (states, &(TrcTrueState){ self->now_ns, state }, 1);
}

static guint
add_thread (Simulator *self)
{
  GArray *states = g_array_new (FALSE, TRUE, sizeof (TrcTrueState));

  g_ptr_array_add (self->threads, g_array_set_size (states, 1));
  return self->threads->len - 1;
}

static void
switch_to (Simulator *self, guint next, TrcThreadState state)
{
  Cpu *cpu = &self->cpus[self->cpu];

  write_event (self,
               "sched_switch: prev_comm=%s prev_pid=%u prev_prio=120 prev_state=%c ==> "
               "next_comm=%s next_pid=%u next_prio=120",
               get_name (cpu->thread), get_tid (cpu->thread), "?RRSD"[state], get_name (next),
               get_tid (next));

  if (cpu->thread != IDLE)
    set_state (self, cpu->thread, state);
  if (cpu->thread != IDLE && state == TRC_THREAD_RUNNABLE)
    g_queue_push_tail (&cpu->queue, GUINT_TO_POINTER (cpu->thread));
  if (next != IDLE)
    set_state (self, next, TRC_THREAD_RUNNING);
  cpu->thread = next;
}

static void
switch_to_queued (Simulator *self, TrcThreadState state)
{
  GQueue *queue = &self->cpus[self->cpu].queue;

  switch_to (self, queue->length > 0 ? GPOINTER_TO_UINT (g_queue_pop_head (queue)) : IDLE, state);
}

static void
wake (Simulator *self, guint thread, TrcWakerKind kind)
{
  guint target = roll (self, self->simulation.n_cpus);

  write_event (self, "%s: comm=worker pid=%u prio=120 target_cpu=%03u",
               kind == TRC_WAKER_PARENT ? "sched_wakeup_new" : "sched_waking", get_tid (thread),
               target);
  get_state (self, thread)->ended_by = kind;
  get_state (self, thread)->waker = self->cpus[self->cpu].thread;
  set_state (self, thread, TRC_THREAD_RUNNABLE);
  g_queue_push_tail (&self->cpus[target].queue, GUINT_TO_POINTER (thread));
}

static void
interrupt (Simulator *self, guint thread, TrcWakerKind kind)
{
  gboolean is_timer = kind == TRC_WAKER_TIMER;

  self->context = 'h';
  write_event (self, "%s",
               is_timer ? "hrtimer_expire_entry: hrtimer=1" : "irq_handler_entry: irq=9 name=disk");
  pass_time (self);
  wake (self, thread, kind);
  pass_time (self);
  write_event (self, "%s",
               is_timer ? "hrtimer_expire_exit: hrtimer=1" : "irq_handler_exit: irq=9 ret=handled");
  self->context = '.';
}

static void
give_birth (Simulator *self)
{
  guint child = add_thread (self);

  write_event (self, "sched_process_fork: comm=worker pid=%u child_comm=worker child_pid=%u",
               get_tid (self->cpus[self->cpu].thread), get_tid (child));
  pass_time (self);
  wake (self, child, TRC_WAKER_PARENT);
}

static void
act (Simulator *self)
{
  Cpu *cpu = &self->cpus[self->cpu];
  guint other = roll (self, self->threads->len), choice = roll (self, 100);
  gboolean is_asleep = get_state (self, other)->state >= TRC_THREAD_SLEEPING;

  if (cpu->queue.length > 0 && (cpu->thread == IDLE || choice < 10))
    switch_to_queued (self, TRC_THREAD_RUNNABLE);
  else if (is_asleep && choice >= 90)
    interrupt (self, other, choice % 2 == 0 ? TRC_WAKER_TIMER : TRC_WAKER_INTERRUPT);
  else if (cpu->thread == IDLE)
    return;
  else if (choice < 45)
    switch_to_queued (self, choice % 4 == 0 ? TRC_THREAD_BLOCKED : TRC_THREAD_SLEEPING);
  else if (choice < 49 && self->threads->len < self->simulation.n_threads)
    give_birth (self);
  else if (is_asleep)
    wake (self, other, TRC_WAKER_THREAD);
}

static Simulator
start (const TrcSimulation *simulation, FILE *out)
{
  Simulator self = { *simulation,
                     out,
                     g_rand_new_with_seed (simulation->seed),
                     g_new0 (Cpu, simulation->n_cpus),
                     g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref),
                     .now_ns = START_NS,
                     .context = '.' };

  fputs ("# tracer: nop\n", out);
  for (self.cpu = 0; self.cpu < simulation->n_cpus; self.cpu++)
    {
      self.cpus[self.cpu].thread = IDLE;
      switch_to (&self, add_thread (&self), TRC_THREAD_RUNNABLE);
    }

  self.cpu = 0;
  return self;
}

/* A tracer tells of a loss with the next event of that CPU, so each has a last one. */
static GPtrArray *
finish (Simulator *self)
{
  pass_time (self);
  for (self->cpu = 0; self->cpu < self->simulation.n_cpus; self->cpu++)
    {
      self->cpus[self->cpu].n_to_lose = 0;
      write_event (self, "softirq_raise: vec=9 [action=RCU]");
      g_queue_clear (&self->cpus[self->cpu].queue);
    }

  g_rand_free (self->rand);
  g_free (self->cpus);
  return self->threads;
}

GPtrArray *
trc_simulate (const TrcSimulation *simulation, FILE *out, TrcRange *time)
{
  Simulator self = start (simulation, out);

  while (self.n_events < simulation->n_events)
    {
      self.cpu = roll (&self, simulation->n_cpus);
      if (simulation->has_losses && roll (&self, EVENTS_PER_LOSS) == 0)
        self.cpus[self.cpu].n_to_lose = 1 + roll (&self, 12);
      pass_time (&self);
      act (&self);
    }

  *time = (TrcRange){ START_NS, self.now_ns };
  return finish (&self);
}

void
trc_simulate_chain (guint n_threads, FILE *out)
{
  Simulator self = start (&(TrcSimulation){ .n_cpus = 1, .has_flags = TRUE }, out);

  for (guint i = 1; i <= n_threads; i++)
    {
      pass_time (&self);
      switch_to (&self, i < n_threads ? add_thread (&self) : IDLE, TRC_THREAD_SLEEPING);
    }

  self.now_ns += TRC_NS_PER_S;
  interrupt (&self, n_threads - 1, TRC_WAKER_TIMER);
  for (guint i = n_threads; i-- > 0;)
    {
      pass_time (&self);
      switch_to_queued (&self,
                        self.cpus[0].thread != IDLE ? TRC_THREAD_SLEEPING : TRC_THREAD_RUNNABLE);
      pass_time (&self);
      if (i > 0)
        wake (&self, i - 1, TRC_WAKER_THREAD);
    }

  g_ptr_array_unref (finish (&self));
}
