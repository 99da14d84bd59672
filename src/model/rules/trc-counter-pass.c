#include "model/rules/trc-counter-pass.h"

#include <glib/gi18n.h>

#include "model/rules/trc-tuple-map.h"

/* What one rule read from one event. */
typedef struct _Record
{
  const struct _Record *next;
  gboolean is_heap;
  union
  {
    struct
    {
      const char *name;
      const char *unit;
      gint64 pid;
      TrcCounterSample sample;
    };
    struct
    {
      gint64 pointer;
      gint64 freed;
      gint64 size;
    };
  };
} Record;

typedef struct
{
  const TrcBindings *bindings;
  TrcNameTable *names;
} Reader;

/* A block of the heap. That of pointer 0 is the sum of all. */
typedef struct
{
  TrcTuple key;
  gint64 size;
} Block;

typedef struct
{
  const TrcStore *store;
  TrcCounterSet *counters;
  TrcTupleMap blocks;
  const char *heap_description;
} CounterPass;

static gboolean
read_sample (const Reader *self,
             const TrcAction *action,
             const TrcReplayed *at,
             const TrcEvent *event,
             TrcArena *arena,
             Record *record)
{
  char **const *values = action->rule->values;
  TrcCounterKey key = { .unit = values[TRC_KEY_UNIT] != NULL ? values[TRC_KEY_UNIT][0] : NULL };
  TrcMoment moment = trc_action_get_moment (action, at, event);

  record->sample = (TrcCounterSample){ .time_ns = at->time_ns, .event = at->event };
  if (!trc_read_counter_field (trc_action_find_field (action, TRC_KEY_FIELD, event), &key,
                               &record->sample))
    return FALSE;

  /* Linux writes "none", such as no idle state, as a -1 of 32 bits without a sign. */
  if (action->rule->is_built_in && !record->sample.is_real && record->sample.integer == G_MAXUINT32)
    record->sample.integer = -1;

  record->pid = event->signature->track->pid;
  if (values[TRC_KEY_PID] != NULL)
    {
      record->pid = trc_action_read_integer (action, TRC_KEY_PID, event, -1);
      if (record->pid < 0)
        return FALSE;
      record->pid = record->pid > 0 ? record->pid : TRC_ID_NONE;
    }

  record->unit = key.unit;
  record->name = action->name != NULL ? trc_template_expand (action->name, action->stem, event,
                                                             self->names, &moment, arena)
                                      : values[TRC_KEY_FIELD][0];
  return TRUE;
}

static gboolean
read_allocation (const TrcAction *action, const TrcEvent *event, Record *record)
{
  record->is_heap = TRUE;
  record->pointer = trc_action_read_integer (action, TRC_KEY_POINTER, event, 0);
  record->freed = trc_action_read_integer (action, TRC_KEY_FREED, event, 0);
  return !__builtin_mul_overflow (trc_action_read_integer (action, TRC_KEY_SIZE, event, 0),
                                  trc_action_read_integer (action, TRC_KEY_COUNT, event, 1),
                                  &record->size) &&
         record->size >= 0;
}

static gconstpointer
read_event (gconstpointer data, const TrcReplayed *at, const TrcEvent *event, TrcArena *arena)
{
  const Reader *self = data;
  const Record *first = NULL, **tail = &first;

  for (const TrcAction *action = trc_bindings_get (self->bindings, at->signature_id)->actions;
       action != NULL; action = action->next)
    {
      Record record = { 0 };

      if ((action->rule->type == TRC_RULE_COUNTER &&
           read_sample (self, action, at, event, arena, &record)) ||
          (action->rule->type == TRC_RULE_HEAP && read_allocation (action, event, &record)))
        {
          Record *kept = trc_arena_alloc (arena, sizeof *kept);

          *kept = record;
          *tail = kept;
          tail = &kept->next;
        }
    }

  return first;
}

static Block *
get_block (CounterPass *self, const TrcSignature *signature, gint64 pointer)
{
  return trc_tuple_map_get (&self->blocks,
                            (TrcTuple){ signature->stream->trace, signature->track->pid, pointer },
                            sizeof (Block));
}

static void
resize_block (Block *total, Block *block, gint64 size)
{
  total->size = trc_time_add (total->size, size - block->size);
  block->size = size;
}

static void
apply_allocation (CounterPass *self,
                  const TrcSignature *signature,
                  const TrcReplayed *at,
                  const Record *record)
{
  Block *total = get_block (self, signature, 0);
  gint64 before = total->size;

  /* A realloc() that fails keeps its block. */
  if (record->freed != 0 && (record->pointer != 0 || record->size == 0))
    resize_block (total, get_block (self, signature, record->freed), 0);
  if (record->pointer != 0)
    resize_block (total, get_block (self, signature, record->pointer), record->size);

  if (total->size != before)
    trc_counter_set_add (self->counters,
                         (TrcCounterKey){ signature->track->trace, signature->track->pid, 0,
                                          "Memory", "Heap", "B", self->heap_description },
                         (TrcCounterSample){ at->time_ns, { total->size }, at->event });
}

static void
apply (gpointer state, const TrcReplayed *events, const gconstpointer *records, guint n_events)
{
  CounterPass *self = state;

  for (guint i = 0; i < n_events; i++)
    {
      const TrcSignature *signature = self->store->signatures->pdata[events[i].signature_id];

      for (const Record *record = records[i]; record != NULL; record = record->next)
        if (record->is_heap)
          apply_allocation (self, signature, &events[i], record);
        else
          trc_counter_set_add (self->counters,
                               (TrcCounterKey){ signature->track->trace, record->pid, 0,
                                                signature->name->text, record->name, record->unit },
                               record->sample);
    }
}

void
trc_run_counter_pass (const TrcBindings *bindings,
                      TrcNameTable *names,
                      TrcCounterSet *counters,
                      GCancellable *cancellable)
{
  g_autofree guint8 *uses = trc_bindings_list_uses (
      bindings, TRC_RULE_BIT (TRC_RULE_COUNTER) | TRC_RULE_BIT (TRC_RULE_HEAP), TRC_PASS_READ);
  CounterPass self = { trc_bindings_get_events (bindings)->store,
                       counters,
                       { trc_set_new (NULL) },
                       _ ("Allocated since the trace began, and not yet freed") };

  trc_pass_run (
      &(TrcPass){ self.store, uses, read_event, &(Reader){ bindings, names }, apply, &self },
      cancellable);
  trc_tuple_map_clear (&self.blocks);
}
