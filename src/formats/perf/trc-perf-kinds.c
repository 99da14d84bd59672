#include "formats/perf/trc-perf-kinds.h"

#include <glib/gi18n.h>

#include "formats/kit/trc-classes.h"
#include "formats/kit/trc-tracepoints.h"
#include "ir/trc-same-run.h"

/* What may follow an event's name, as in "cycles:ppu". */
#define MODIFIERS "ukhHGIpPSDWebR"

/* Linux's task states. */
#define STATE_RUNNABLE 0
#define STATE_SLEEPING 1
#define STATE_DEAD 16

static const struct
{
  const char *name;
  TrcSymbolsRole symbols;
} side_classes[TRC_PERF_N_SIDE_CLASSES] = {
  [TRC_PERF_SWITCH_IN] = { "perf:switch_in" },
  [TRC_PERF_SWITCH_OUT] = { "perf:switch_out" },
  [TRC_PERF_EXEC] = { "perf:exec", TRC_SYMBOLS_START },
  [TRC_PERF_EXIT] = { "perf:exit" },
  [TRC_PERF_FORK] = { "perf:fork", TRC_SYMBOLS_START },
  [TRC_PERF_COMM] = { "perf:comm" },
  [TRC_PERF_MMAP] = { "perf:mmap", TRC_SYMBOLS_MAPPING },
};

static gboolean
are_modifiers (TrcChars text)
{
  while (text.begin < text.end && strchr (MODIFIERS, *text.begin) != NULL)
    text.begin++;

  return trc_chars_is_empty (text);
}

static TrcPerfMeasure
look_up_measure (TrcChars word)
{
  if (trc_chars_equals (word, "cpu-clock"))
    return TRC_PERF_CPU_CLOCK;
  if (trc_chars_equals (word, "task-clock"))
    return TRC_PERF_TASK_CLOCK;
  if (trc_chars_equals (word, "ref-cycles"))
    return TRC_PERF_REFERENCE_CYCLES;

  return trc_chars_equals (word, "cycles") || trc_chars_equals (word, "cpu-cycles") ||
                 trc_chars_equals (word, "cpu_cycles")
             ? TRC_PERF_CYCLES
             : TRC_PERF_COUNTER;
}

/* "EVENT[:MODIFIERS]", "EVENT/TERMS/", "PMU/EVENT[,TERMS]/" or "SYSTEM:TRACEPOINT" */
TrcPerfMeasure
trc_perf_find_measure (TrcChars name)
{
  TrcChars head = trc_chars_take_until (&name, "/"), terms = trc_chars_take_until (&name, "/");
  TrcChars event = trc_chars_take_until (&head, ":"), term = trc_chars_take_until (&terms, ",");

  if (!are_modifiers (head) && !trc_chars_equals (event, "mem"))
    return TRC_PERF_TRACEPOINT;

  term = trc_chars_take_until (&term, ":");
  return MAX (look_up_measure (event), look_up_measure (term));
}

gpointer
trc_perf_source_new (const TrcFormat *format, TrcTraceClass *trace_class, const TrcInput *input)
{
  TrcStreamClass *stream_class = trace_class->stream_classes->pdata[0];
  TrcFieldClass *address = trc_field_class_new_integer (FALSE, 64, 16);
  TrcFieldClass *stack = trc_field_class_new_container (TRC_FIELD_ARRAY, address);
  TrcPerfSource *self;

  trc_trace_class_name_field_class (trace_class, "stack", stack);
  trc_stream_class_set_scope (stream_class, TRC_SCOPE_COMMON_CONTEXT,
                              trc_field_class_new (TRC_FIELD_DYNAMIC));
  for (int i = 0; i < TRC_PERF_N_SIDE_CLASSES; i++)
    trc_stream_class_add_dynamic_class (stream_class, side_classes[i].name);

  self = trc_source_new (format, trace_class, input->name, input->bytes);
  memcpy (self->side_classes, stream_class->event_classes->pdata, sizeof self->side_classes);
  self->address_class = address;
  self->stack_class = stack;
  self->kinds = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->running_tids = g_array_new (FALSE, TRUE, sizeof (guint64));
  trc_lock_init (&self->lock);
  trc_trace_offer_samples (self->parent.trace, FALSE);
  return self;
}

void
trc_perf_source_clear (TrcPerfSource *self)
{
  trc_lock_clear (&self->lock);
  g_hash_table_unref (self->kinds);
  g_array_unref (self->running_tids);
}

void
trc_perf_source_note_switch (TrcPerfSource *self, gint32 cpu, gint64 previous_tid, gint64 next_tid)
{
  guint64 *running;

  if (cpu == TRC_CPU_NONE)
    return;
  if (self->running_tids->len <= (guint) cpu)
    g_array_set_size (self->running_tids, (guint) cpu + 1);

  running = &g_array_index (self->running_tids, guint64, cpu);
  if (*running == (guint64) previous_tid + 1)
    self->n_followed++;
  else if (*running != 0)
    self->n_unfollowed++;

  self->has_idle |= previous_tid == 0;
  *running = (guint64) next_tid + 1;
}

/* The idle thread is only in a recording of whole CPUs. On a machine that is never idle, the thread
 * that leaves is the one that came, but for lost events. */
static gboolean
has_whole_cpus (const TrcPerfSource *self)
{
  return self->has_idle || self->n_followed > 100 * self->n_unfollowed;
}

/* Whether the model makes states and counters of an event. */
static gboolean
is_of_scheduler (const char *name)
{
  const char *colon = strchr (name, ':');

  return g_str_equal (name, TRC_PERF_SCHED_SWITCH) ||
         (colon != NULL && trc_tracepoint_is_only_listed (colon + 1));
}

static gboolean
is_interrupt (const char *name)
{
  return g_str_has_prefix (name, "irq:") || g_str_has_prefix (name, "irq_vectors:") ||
         (g_str_has_prefix (name, "timer:") && strstr (name, "_expire_") != NULL);
}

const TrcPerfKind *
trc_perf_source_ensure_kind (TrcPerfSource *self, TrcChars name, TrcPerfMeasure measure)
{
  g_autofree char *valid = g_utf8_make_valid (name.begin, (gssize) trc_chars_length (name));
  TRC_HOLD (&self->lock);
  TrcPerfKind *kind = g_hash_table_lookup (self->kinds, valid);

  if (kind != NULL || g_hash_table_size (self->kinds) == TRC_PERF_MAX_KINDS)
    return kind;

  kind = g_new (TrcPerfKind, 1);
  *kind =
      (TrcPerfKind){ trc_stream_class_add_dynamic_class (self->parent.stream->stream_class, valid),
                     measure,
                     has_whole_cpus (self) && (is_of_scheduler (valid) || is_interrupt (valid)),
                     has_whole_cpus (self) && is_interrupt (valid) };
  g_hash_table_insert (self->kinds, kind->event_class->name, kind);
  self->timer = MAX (self->timer, measure);
  return kind;
}

static gboolean
is_timer (const TrcPerfSource *self, const TrcPerfKind *kind)
{
  return kind->measure == self->timer && kind->measure > TRC_PERF_COUNTER && !kind->is_repeat;
}

/* A tracepoint has a field for almost any word. */
static const char *
get_period_name (const TrcPerfKind *kind)
{
  return kind->measure == TRC_PERF_TRACEPOINT ? "perf_period" : "period";
}

static TrcRole
choose_role (const TrcPerfSource *self, const TrcPerfKind *kind)
{
  const char *name = kind->event_class->name;
  gboolean has_states = has_whole_cpus (self) || self->has_switch_records;
  TrcRole role = { TRC_ROLE_SPAN, TRC_MARK_KERNEL, .stack_path = "stack",
                   .weight_path = get_period_name (kind) };

  if (is_timer (self, kind))
    return (TrcRole){ TRC_ROLE_STACK_SAMPLE, .stack_path = "stack",
                      .weight_path = role.weight_path };

  /* Beside a flame chart or the states of threads, these would only be clutter. */
  if (kind->measure == TRC_PERF_TRACEPOINT ? has_states && is_of_scheduler (name)
                                           : self->timer > TRC_PERF_COUNTER)
    role.type = TRC_ROLE_NONE;

  role.is_settled = !has_states && g_str_equal (name, TRC_PERF_SCHED_SWITCH);
  return role;
}

static int
compare_classes (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(TrcEventClass *const *) a)->name, (*(TrcEventClass *const *) b)->name);
}

/* Returns a bit for the program and one for the kernel, if the event called @name counts there. */
static guint
find_levels (const char *name)
{
  TrcChars modifiers = trc_chars_from_string (name + strlen (name));
  guint levels;

  while (modifiers.begin > name && strchr (":/", modifiers.begin[-1]) == NULL)
    modifiers.begin--;

  levels = (strchr (modifiers.begin, 'u') != NULL) | (strchr (modifiers.begin, 'k') != NULL) << 1;
  return modifiers.begin > name && levels != 0 ? levels : 3;
}

/* The times of "cpu-clock:u" and "cpu-clock:k" add up, and those of two rates of it do not. */
static void
find_repeats (TrcPerfSource *self, const GPtrArray *classes)
{
  guint covered = 0;

  for (guint i = TRC_PERF_N_SIDE_CLASSES; i < classes->len; i++)
    {
      const char *name = ((const TrcEventClass *) classes->pdata[i])->name;
      TrcPerfKind *kind = g_hash_table_lookup (self->kinds, name);

      if (kind->measure == self->timer && kind->measure >= TRC_PERF_TASK_CLOCK)
        {
          kind->is_repeat = (covered & find_levels (name)) != 0;
          covered |= find_levels (name);
        }
    }
}

void
trc_perf_source_set_roles (TrcPerfSource *self, TrcIntake *intake)
{
  GPtrArray *classes = self->parent.stream->stream_class->event_classes;
  gboolean uses_records = self->has_switch_records && !has_whole_cpus (self);

  /* They were added in the order in which the threads happened to run. */
  qsort (classes->pdata + TRC_PERF_N_SIDE_CLASSES, classes->len - TRC_PERF_N_SIDE_CLASSES,
         sizeof (gpointer), compare_classes);
  find_repeats (self, classes);

  for (guint i = 0; i < classes->len; i++)
    {
      TrcEventClass *event_class = classes->pdata[i];
      TrcRole role =
          i < TRC_PERF_N_SIDE_CLASSES
              ? (TrcRole){ .symbols = side_classes[i].symbols, .is_settled = !uses_records }
              : choose_role (self, g_hash_table_lookup (self->kinds, event_class->name));

      event_class->id = i;
      trc_role_table_set (intake->roles, event_class, 0, &role);
    }

  /* A new thread keeps the mappings of its process. */
  trc_role_table_set (intake->roles, classes->pdata[TRC_PERF_FORK], TRUE,
                      &(TrcRole){ .is_settled = !uses_records });

  if (!has_whole_cpus (self) && !uses_records &&
      g_hash_table_contains (self->kinds, TRC_PERF_SCHED_SWITCH))
    trc_problems_add_notice (intake->problems, self->parent.trace->name,
                             _ ("The threads have no states, since the recording does not say when "
                                "they got a CPU. Record with --switch-events, or with -a"),
                             TRC_OFFSET_NONE);
}

static void
send_event (TrcScanner *scanner,
            TrcEventClass *event_class,
            guint variant,
            gint32 cpu,
            const TrcPerfOrigin *origin,
            guint64 locator)
{
  const TrcSignature **signature =
      trc_scanner_recall (scanner, event_class, (guint32) cpu << 1 | variant, (guint64) origin->pid,
                          (guint64) origin->tid);

  if (G_UNLIKELY (*signature == NULL))
    {
      TrcSignatureKey key = { event_class, scanner->source->stream, variant, cpu, origin->pid,
                              origin->tid };

      if (origin->tid == TRC_ID_NONE && cpu == TRC_CPU_NONE)
        trc_signature_key_set_track (&key, "Stack samples");
      *signature = trc_scanner_intern (scanner, key);
    }

  trc_batch_add_event (&scanner->batch, *signature, origin->time_ns, 0, locator);
}

void
trc_perf_send_sample (TrcScanner *scanner,
                      const TrcPerfKind *kind,
                      const TrcPerfOrigin *origin,
                      guint64 locator)
{
  if (kind->is_on_cpu)
    send_event (scanner, kind->event_class, 0, origin->cpu,
                &(TrcPerfOrigin){ TRC_ID_NONE, TRC_ID_NONE, origin->cpu, origin->time_ns },
                locator);
  else
    send_event (scanner, kind->event_class, 0, kind->has_cpu ? origin->cpu : TRC_CPU_NONE, origin,
                locator);
}

void
trc_perf_send_side_event (TrcScanner *scanner,
                          TrcPerfSideClass index,
                          const TrcPerfOrigin *origin,
                          guint64 locator)
{
  TrcPerfSource *self = (TrcPerfSource *) scanner->source;

  if (index == TRC_PERF_SWITCH_IN && !self->has_switch_records)
    self->has_switch_records = TRUE;

  send_event (scanner, self->side_classes[index],
              index == TRC_PERF_FORK && !trc_perf_is_new_process (origin), TRC_CPU_NONE, origin,
              locator);
}

TrcMembers
trc_perf_add_context (TrcEvent *event, const TrcPerfOrigin *origin, gboolean adds_tid)
{
  TrcMembers context = trc_members_begin (event, TRC_SCOPE_COMMON_CONTEXT);

  if (origin->cpu != TRC_CPU_NONE)
    trc_members_add_integer (&context, "common_cpu", origin->cpu);
  if (origin->pid != TRC_ID_NONE)
    trc_members_add_integer (&context, "common_tgid", origin->pid);
  if (origin->tid != TRC_ID_NONE && adds_tid)
    trc_members_add_integer (&context, "common_pid", origin->tid);

  return context;
}

void
trc_perf_add_sample (const TrcPerfSource *self,
                     const TrcMembers *payload,
                     const TrcPerfKind *kind,
                     gint64 tid,
                     gint64 period,
                     gint64 period_ns)
{
  if (kind->is_on_cpu && tid != TRC_ID_NONE)
    trc_members_add_integer (payload, "tid", tid);
  trc_members_add_integer (payload, get_period_name (kind), period);
  if (period_ns > 0 && is_timer (self, kind))
    trc_members_add_integer (payload, "period_ns", period_ns);
}

void
trc_perf_add_switch (const TrcMembers *payload,
                     TrcPerfSideClass index,
                     gint64 tid,
                     gboolean is_preempted)
{
  if (tid != TRC_ID_NONE)
    trc_members_add_integer (payload, "tid", tid);
  if (index == TRC_PERF_EXIT)
    trc_members_add_integer (payload, "state", STATE_DEAD);
  else if (index == TRC_PERF_SWITCH_OUT)
    trc_members_add_integer (payload, "state", is_preempted ? STATE_RUNNABLE : STATE_SLEEPING);
}
