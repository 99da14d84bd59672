#include "model/rules/trc-scheduler-pass.h"

#include "model/rules/trc-linux-state.h"
#include "model/rules/trc-scheduler.h"

#define CLONE_THREAD_FLAG 0x10000

#define RULE_TYPES                                                      \
  (TRC_RULE_BIT (TRC_RULE_SWITCH) | TRC_RULE_BIT (TRC_RULE_WAKEUP) |    \
   TRC_RULE_BIT (TRC_RULE_MIGRATION) | TRC_RULE_BIT (TRC_RULE_REASON) | \
   TRC_RULE_BIT (TRC_RULE_BIRTH) | TRC_RULE_BIT (TRC_RULE_EXIT) | TRC_RULE_BIT (TRC_RULE_THREAD))

/* What one rule read from one event. */
typedef struct _Record
{
  const struct _Record *next;
  gint32 cpu;
  TrcSchedulerEvent event;
} Record;

static TrcNamedThread
read_thread (const TrcAction *action,
             TrcRuleKey tid_key,
             TrcRuleKey name_key,
             const TrcEvent *event,
             TrcArena *arena)
{
  const char *const *idle_names = (const char *const *) action->rule->values[TRC_KEY_IDLE];
  gint64 tid = trc_action_read_integer (action, tid_key, event, TRC_IDLE_TID);
  const char *name = trc_field_get_string (trc_action_find_field (action, name_key, event), "");

  if (tid <= TRC_IDLE_TID || (idle_names != NULL && g_strv_contains (idle_names, name)))
    return (TrcNamedThread){ TRC_IDLE_TID, "" };

  return (TrcNamedThread){ tid, trc_pass_keep_text (arena, name, strlen (name)) };
}

static void
read_switch (const TrcAction *action,
             const TrcEvent *event,
             TrcArena *arena,
             TrcSchedulerEvent *out)
{
  const TrcField *state = trc_action_find_field (action, TRC_KEY_PREVIOUS_STATE, event);

  out->type = TRC_SCHEDULER_SWITCH;
  out->previous = read_thread (action, TRC_KEY_PREVIOUS_TID, TRC_KEY_PREVIOUS_NAME, event, arena);
  out->has_state = trc_field_is_number (state);
  out->state_bits = trc_field_get_integer (state, 0);
}

static void
read_birth (const TrcAction *action, const TrcEvent *event, TrcSchedulerEvent *out)
{
  const TrcField *flags = trc_action_find_field (action, TRC_KEY_CLONE_FLAGS, event);

  out->type = TRC_SCHEDULER_BIRTH;
  out->origin = action->rule;
  out->pid = TRC_ID_NONE;

  if (!trc_field_is_number (flags))
    out->pid = trc_action_read_integer (action, TRC_KEY_PID, event, TRC_ID_NONE);
  else if ((trc_field_get_integer (flags, 0) & CLONE_THREAD_FLAG) == 0)
    out->pid = out->thread.tid;
  else
    out->sibling_tid = trc_action_read_integer (action, TRC_KEY_PARENT_TID, event, TRC_IDLE_TID);
}

/* @out is zeroed. */
static void
read_action (const TrcAction *action,
             const TrcEvent *event,
             TrcArena *arena,
             TrcSchedulerEvent *out)
{
  out->thread = read_thread (action, TRC_KEY_TID, TRC_KEY_THREAD_NAME, event, arena);

  switch (action->rule->type)
    {
    case TRC_RULE_SWITCH:
      read_switch (action, event, arena, out);
      break;
    case TRC_RULE_WAKEUP:
      out->type = TRC_SCHEDULER_WAKEUP;
      out->cpu = trc_action_read_integer (action, TRC_KEY_CPU, event, TRC_CPU_NONE);
      out->is_waking = trc_linux_get_wakeup_stage (event->signature) == TRC_WAKEUP_WAKING;
      break;
    case TRC_RULE_MIGRATION:
      out->type = TRC_SCHEDULER_MIGRATION;
      out->cpu = trc_action_read_integer (action, TRC_KEY_CPU, event, TRC_CPU_NONE);
      break;
    case TRC_RULE_REASON:
      out->type = TRC_SCHEDULER_REASON;
      break;
    case TRC_RULE_BIRTH:
      read_birth (action, event, out);
      break;
    case TRC_RULE_EXIT:
      out->type = TRC_SCHEDULER_EXIT;
      break;
    default:
      out->type = TRC_SCHEDULER_DESCRIPTION;
      out->pid = trc_action_read_integer (action, TRC_KEY_PID, event, TRC_ID_NONE);
      break;
    }
}

static gconstpointer
read_event (gconstpointer bindings, const TrcReplayed *at, const TrcEvent *event, TrcArena *arena)
{
  const TrcBinding *binding = trc_bindings_get (bindings, at->signature_id);
  const Record *first = NULL, **tail = &first;

  for (const TrcAction *action = binding->actions; action != NULL; action = action->next)
    if (TRC_RULE_BIT (action->rule->type) & RULE_TYPES)
      {
        Record *record = trc_arena_alloc (arena, sizeof *record);

        record->cpu = binding->cpu;
        read_action (action, event, arena, &record->event);
        *tail = record;
        tail = &record->next;
      }

  return first;
}

static void
apply (gpointer scheduler, const TrcReplayed *events, const gconstpointer *records, guint n_events)
{
  for (guint i = 0; i < n_events; i++)
    for (const Record *record = records[i]; record != NULL; record = record->next)
      trc_scheduler_take (scheduler, &events[i], record->cpu, &record->event);
}

GArray *
trc_run_scheduler_pass (const TrcBindings *bindings,
                        TrcRange time,
                        TrcThreadTable *threads,
                        TrcSchedule *schedule,
                        TrcCounterSet *counters,
                        GCancellable *cancellable)
{
  TrcStore *store = trc_bindings_get_events (bindings)->store;
  g_autofree guint8 *uses = trc_bindings_list_uses (bindings, RULE_TYPES, TRC_PASS_READ);
  g_autoptr (TrcScheduler) scheduler = trc_scheduler_new (store, time, threads, schedule);

  trc_pass_run (&(TrcPass){ store, uses, read_event, bindings, apply, scheduler }, cancellable);
  return trc_scheduler_finish (scheduler, counters);
}
