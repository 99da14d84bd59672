#include "model/rules/trc-span-pass.h"

#include "model/rules/trc-mark-list.h"
#include "model/rules/trc-tuple-map.h"
#include "model/trc-model.h"

/* Reading */

/* What one span rule read from one event. Only an action that reads fields has one. */
typedef struct _Record
{
  const struct _Record *next;
  gboolean lacks_match;
  gint64 match;
  const char *name; /* These are NULL where no template is filled from this event. */
  const char *row;
  const char *message;
} Record;

typedef struct
{
  const TrcBindings *bindings;
  TrcNameTable *names;
} Reader;

static gboolean
has_match (const TrcAction *action)
{
  return action->rule->values[trc_action_get_match_key (action)] != NULL;
}

static gboolean
reads_fields (const TrcAction *action)
{
  return action->rule->type == TRC_RULE_SPAN &&
         (has_match (action) || trc_action_get_own_name (action) != NULL ||
          action->message != NULL || trc_action_get_own_row (action) != NULL);
}

static gconstpointer
read_event (gconstpointer data, const TrcReplayed *at, const TrcEvent *event, TrcArena *arena)
{
  const Reader *self = data;
  const Record *first = NULL, **tail = &first;

  for (const TrcAction *action = trc_bindings_get (self->bindings, at->signature_id)->actions;
       action != NULL; action = action->next)
    {
      TrcMoment moment = trc_action_get_moment (action, at, event);
      const TrcField *match;
      Record *record;

      if (!reads_fields (action))
        continue;

      match = trc_action_find_field (action, trc_action_get_match_key (action), event);
      *tail = record = trc_arena_alloc (arena, sizeof *record);
      tail = &record->next;

      record->lacks_match = match == NULL && has_match (action);
      record->match = trc_field_to_match_key (match);
      if (trc_action_get_own_name (action) != NULL)
        record->name =
            trc_template_expand (action->name, action->stem, event, self->names, &moment, arena);
      if (trc_action_get_own_row (action) != NULL)
        record->row =
            trc_template_expand (action->row, action->stem, event, self->names, &moment, arena);
      if (action->message != NULL && !action->is_end)
        record->message =
            trc_template_expand (action->message, action->stem, event, self->names, &moment, arena);
    }

  return first;
}

/* Applying */

/* An open mark is on the stack of its stem. If its rule has ends without a stem, it is also on the
 * stack that those look at. Once it is closed through one, it is dropped from the other when it
 * comes to the top, which keeps every step O(1). */
typedef struct _OpenMark
{
  struct _OpenMark *below;
  guint32 index;
} OpenMark;

typedef struct
{
  TrcTuple key;
  OpenMark *top;

  /* With scope=all, any number of ends share the latest begin, so that is kept in place of marks.
   */
  TrcEventId begin;
  const char *name;
} Stack;

/* An async track, while any of its marks is open. */
typedef struct
{
  TrcTuple key;
  guint n_open;
  TrcEventId root;
  const TrcTrack *row;
} AsyncTrack;

/* What an action found for its last event. It holds for the next if the same thread runs, unless it
 * depends on fields or on an async track. */
typedef struct
{
  const TrcThreadInfo *running;
  Stack *stacks[2]; /* That of its stem, and that of any. */
  const TrcSignature *mark_signature;
  gboolean has_paired;
} ActionCache;

/* All that there is to do for a signature whose one action begins or ends marks in one place. */
typedef struct
{
  Stack *stacks[2]; /* The first is NULL until the signature is known to be such. */
  guint32 mark_signature_id;
  gboolean is_end;
} FastPath;

typedef struct
{
  TrcCpuHistory *cpu; /* NULL unless the schedule decides the thread of its events. */

  /* The signature of its last instant, and the thread that ran then. */
  const TrcSignature *instant;
  const TrcThreadInfo *running;
} SignatureCache;

typedef struct
{
  const TrcBindings *bindings;
  const TrcEventSummary *events;
  TrcSpanFindings findings;
  TrcMarkList marks;
  gboolean is_out_of_order;

  TrcTupleMap stacks;
  TrcTupleMap async_tracks;
  OpenMark *spare_open_marks;
  GStringChunk *names;

  ActionCache *action_caches;       /* By the index of an action. */
  SignatureCache *signature_caches; /* These two by signature id. */
  FastPath *fast_paths;
} SpanPass;

/* The event that is being applied. */
typedef struct
{
  TrcEventId id;
  const TrcSignature *signature;
  const TrcRole *role;
  const TrcBinding *binding;
  const TrcThreadInfo *running; /* On its CPU, or NULL. */
  guint64 track_key;            /* If its role is async. */
  const Record *record;         /* For the current action. */
} Event;

/* The thread that the event happened on, or else its own track. */
static TrcPlace
get_place (const Event *event)
{
  const TrcTrack *track = event->signature->track;

  return event->running != NULL ? (TrcPlace){ TRC_ID_NONE, event->running->key.tid, "" }
                                : (TrcPlace){ track->pid, track->tid, track->name->text };
}

static const TrcSignature *
intern_signature (const SpanPass *self,
                  const Event *event,
                  TrcPlace place,
                  const char *name,
                  TrcMarkKind kind)
{
  place.cpu = event->binding->cpu;
  return trc_intern_mark_signature (self->events->store->catalog, event->signature, place, name,
                                    kind);
}

static void
add_closed_mark (SpanPass *self, const TrcSignature *signature, TrcEventId begin, TrcEventId end)
{
  guint32 index = trc_mark_list_begin (&self->marks, signature->id, begin);

  trc_mark_list_get (&self->marks, index)->end_event = end;
}

static void
add_instant (SpanPass *self, const Event *event)
{
  SignatureCache *cache = &self->signature_caches[event->signature->id];

  if (cache->instant == NULL || cache->running != event->running)
    {
      cache->instant = intern_signature (self, event, get_place (event),
                                         event->signature->name->text, event->role->mark_kind);
      cache->running = event->running;
    }

  add_closed_mark (self, cache->instant, event->id, event->id);
}

static gint64
get_scope_key (const Event *event, const TrcRule *rule)
{
  TrcPlace place = get_place (event);

  if (rule->scope == TRC_WITHIN_ALL || rule->scope == TRC_WITHIN_PROCESS)
    return rule->scope == TRC_WITHIN_ALL ? 0 : event->signature->track->pid;

  if (event->role->is_async)
    return (gint64) event->track_key;

  /* A thread that is renamed gets another track, so its ids are what counts. */
  return rule->scope == TRC_WITHIN_THREAD && place.tid != TRC_ID_NONE
             ? (gint64) trc_key_add ((guint64) place.pid +
                                         ((guint64) event->signature->stream->machine << 32),
                                     (guint64) place.tid)
             : -1 - (gint64) event->signature->track->id;
}

static Stack *
get_stack (SpanPass *self, const Event *event, const TrcAction *action, gboolean of_any)
{
  const TrcRule *rule = action->rule;
  ActionCache *cache = &self->action_caches[action->index];
  gboolean is_kernel_call;
  const Stack *family;
  Stack *stack;

  if (cache->stacks[of_any] != NULL)
    return cache->stacks[of_any];

  /* A program writes its markers from inside the kernel's calls, and must not end those. */
  is_kernel_call = event->role->type != TRC_ROLE_SPAN && event->role->mark_kind == TRC_MARK_KERNEL;

  /* A key does not hold all that tells stacks apart, so an entry stands for the first half. */
  family = trc_tuple_map_get (
      &self->stacks,
      (TrcTuple){
          rule,
          rule->scope != TRC_WITHIN_ALL ? (gint64) (guintptr) event->signature->stream->trace : 0,
          event->role->is_async ? 1 : 2 * is_kernel_call,
          of_any || action->shares_stack ? 0 : (gint64) (guintptr) action->stem },
      sizeof *family);
  stack = trc_tuple_map_get (
      &self->stacks, (TrcTuple){ family, get_scope_key (event, rule), event->record->match },
      sizeof *stack);

  if (!has_match (action) && !event->role->is_async)
    cache->stacks[of_any] = stack;
  return stack;
}

static const char *
get_name (const Event *event, const TrcAction *action)
{
  if (event->record->name != NULL)
    return event->record->name;
  if (action->stem != NULL)
    return action->stem;

  return *action->rule->title != '\0' ? action->rule->title : event->signature->name->text;
}

static const TrcSignature *
intern_span_signature (const SpanPass *self,
                       const Event *event,
                       const TrcRule *rule,
                       const char *name)
{
  const TrcTrack *track = event->signature->track;
  TrcPlace place = { track->pid, TRC_ID_NONE,
                     rule->scope == TRC_WITHIN_CPU ? track->name->text : rule->title };

  if (event->record->row != NULL)
    place.row = event->record->row;
  else if (rule->scope == TRC_WITHIN_THREAD)
    place = get_place (event);

  return intern_signature (self, event, place, name,
                           rule->kind >= 0 ? (TrcMarkKind) rule->kind : event->role->mark_kind);
}

static inline void
drop_closed (SpanPass *self, Stack *stack)
{
  while (stack->top != NULL &&
         trc_mark_list_get (&self->marks, stack->top->index)->end_event != TRC_EVENT_NONE)
    {
      OpenMark *closed = stack->top;

      stack->top = closed->below;
      closed->below = self->spare_open_marks;
      self->spare_open_marks = closed;
    }
}

static inline void
push (SpanPass *self, Stack *stack, guint32 index)
{
  OpenMark *open;

  drop_closed (self, stack);

  open = self->spare_open_marks;
  if (open != NULL)
    self->spare_open_marks = open->below;
  else
    open = trc_arena_alloc (&self->stacks.arena, sizeof *open);

  *open = (OpenMark){ stack->top, index };
  stack->top = open;
}

static inline gboolean
close_top (SpanPass *self, Stack *stack, TrcEventId end)
{
  drop_closed (self, stack);
  if (stack->top == NULL)
    return FALSE;

  trc_mark_list_get (&self->marks, stack->top->index)->end_event = end;
  drop_closed (self, stack);
  return TRUE;
}

static AsyncTrack *
get_async_track (SpanPass *self, const Event *event)
{
  return trc_tuple_map_get (
      &self->async_tracks, (TrcTuple){ event->signature->stream->trace, (gint64) event->track_key },
      sizeof (AsyncTrack));
}

static guint32
begin_async_mark (SpanPass *self, const Event *event)
{
  AsyncTrack *track = get_async_track (self, event);
  TrcPlace place;
  guint32 index;

  if (track->n_open == 0)
    {
      track->root = event->id;
      track->row = event->signature->track;
    }
  track->n_open += event->role->type == TRC_ROLE_BEGIN;

  place = (TrcPlace){ track->row->pid, TRC_ID_NONE, track->row->name->text, .is_async = TRUE };
  index = trc_mark_list_begin (
      &self->marks,
      intern_signature (self, event, place, event->signature->name->text, event->role->mark_kind)
          ->id,
      event->id);
  trc_mark_list_get (&self->marks, index)->root = track->root;
  return index;
}

static guint32
begin_mark (SpanPass *self, const Event *event, const TrcAction *action)
{
  ActionCache *cache = &self->action_caches[action->index];
  const TrcSignature *signature = cache->mark_signature;

  if (event->role->is_async)
    return begin_async_mark (self, event);

  if (signature == NULL)
    signature = intern_span_signature (self, event, action->rule, get_name (event, action));
  if (action->name == NULL && action->row == NULL)
    cache->mark_signature = signature;
  if (event->record->message != NULL)
    trc_mark_messages_add (self->findings.messages, event->id, event->record->message);

  return trc_mark_list_begin (&self->marks, signature->id, event->id);
}

static void
note_pair (SpanPass *self, const TrcAction *action)
{
  ActionCache *cache = &self->action_caches[action->index];

  if (!cache->has_paired)
    g_hash_table_add (self->findings.paired_rules, (gpointer) action->rule);
  cache->has_paired = TRUE;
}

/* Android takes a wake lock any number of times, and drops it once. So atrace's async spans, which
 * are on a row of their own name, do not nest. */
static gboolean
is_open_already (SpanPass *self, const Event *event, Stack *stack)
{
  const TrcSignature *signature = event->signature;

  drop_closed (self, stack);
  return stack->top != NULL && signature->name == signature->track->name &&
         g_strcmp0 (signature->event_class->name, "tracing_mark_write") == 0;
}

static void
apply_begin (SpanPass *self, const Event *event, const TrcAction *action, Stack *stack)
{
  guint32 index;

  if (event->role->is_async && is_open_already (self, event, stack))
    return;

  /* If one is still open, its end must have been lost. */
  if (!action->rule->nests)
    close_top (self, stack, event->id);

  index = begin_mark (self, event, action);
  push (self, stack, index);
  if (action->is_closed_by_any)
    push (self, get_stack (self, event, action, TRUE), index);
}

/* @stack is NULL if the event lacks the field to match on. */
static void
apply_end (SpanPass *self, const Event *event, const TrcAction *action, Stack *stack)
{
  if (stack != NULL && close_top (self, stack, event->id))
    {
      note_pair (self, action);
      if (event->role->is_async)
        get_async_track (self, event)->n_open--;
      return;
    }

  /* An end without a begin is usual where a recording starts. What a source calls an end is then
   * only an event; what a rule took for one stays the instant that it was. */
  if (event->role->type == TRC_ROLE_SPAN)
    add_instant (self, event);
  else
    g_array_append_vals (self->findings.stray_ends, &event->id, 1);
}

static void
apply_across_processes (SpanPass *self, const Event *event, const TrcAction *action, Stack *stack)
{
  if (!action->is_end)
    {
      stack->begin = event->id;
      stack->name = g_string_chunk_insert_const (self->names, get_name (event, action));
    }
  else if (stack->name != NULL)
    {
      note_pair (self, action);
      add_closed_mark (self, intern_span_signature (self, event, action->rule, stack->name),
                       stack->begin, event->id);
      g_array_append_vals (self->findings.flows, &(TrcFlow){ { { stack->begin }, { event->id } } },
                           1);
      self->is_out_of_order = TRUE;
    }
}

static void
try_fast_path (SpanPass *self, const Event *event, const TrcAction *action)
{
  const ActionCache *cache = &self->action_caches[action->index];
  const TrcRule *rule = action->rule;
  gboolean is_alone = event->binding->actions == action && action->next == NULL;
  gboolean follows_thread =
      rule->scope == TRC_WITHIN_THREAD && self->signature_caches[event->signature->id].cpu != NULL;

  if (!is_alone || follows_thread || cache->stacks[FALSE] == NULL ||
      rule->scope == TRC_WITHIN_ALL || action->message != NULL)
    return;

  if (action->is_end && cache->has_paired)
    self->fast_paths[event->signature->id] = (FastPath){ { cache->stacks[FALSE] }, .is_end = TRUE };
  else if (cache->mark_signature != NULL && rule->nests)
    self->fast_paths[event->signature->id] =
        (FastPath){ { cache->stacks[FALSE], cache->stacks[TRUE] }, cache->mark_signature->id };
}

static void
apply_action (SpanPass *self, const Event *event, const TrcAction *action)
{
  ActionCache *cache = &self->action_caches[action->index];
  Stack *stack;

  if (cache->running != event->running && action->rule->scope == TRC_WITHIN_THREAD)
    *cache = (ActionCache){ event->running, .has_paired = cache->has_paired };

  if (event->role->type == TRC_ROLE_UNFINISHED ||
      (event->role->type == TRC_ROLE_SPAN && event->role->is_async))
    {
      guint32 index = begin_mark (self, event, action);

      if (event->role->type == TRC_ROLE_SPAN)
        trc_mark_list_get (&self->marks, index)->end_event = event->id;
      return;
    }

  stack = event->record->lacks_match ? NULL : get_stack (self, event, action, FALSE);

  if (action->rule->scope == TRC_WITHIN_ALL)
    {
      if (stack != NULL)
        apply_across_processes (self, event, action, stack);
    }
  else if (stack != NULL && !action->is_end)
    apply_begin (self, event, action, stack);
  else
    apply_end (self, event, action, stack);

  try_fast_path (self, event, action);
}

/* Those have their marks from a pass of their own. */
static gboolean
is_transaction (const TrcAction *action)
{
  return action->rule->type == TRC_RULE_TRANSACTION && action->key != TRC_KEY_EVENT;
}

static void
apply_event (SpanPass *self, const TrcReplayed *at, const Record *records)
{
  static const Record no_record;
  const TrcStore *store = self->events->store;
  TrcCpuHistory *cpu = self->signature_caches[at->signature_id].cpu;
  Event event = { at->event, store->signatures->pdata[at->signature_id],
                  self->events->roles[at->signature_id],
                  trc_bindings_get (self->bindings, at->signature_id),
                  cpu != NULL ? trc_cpu_history_seek (cpu, store, at->event, FALSE) : NULL };
  gboolean has_mark = FALSE;

  if (event.role->is_async)
    event.track_key = trc_store_get_track_key (store, at->event);

  for (const TrcAction *action = event.binding->actions; action != NULL; action = action->next)
    {
      event.record = &no_record;
      if (records != NULL && reads_fields (action))
        {
          event.record = records;
          records = records->next;
        }

      has_mark |= is_transaction (action);

      /* A switch has its marks from the scheduler, and later rules see the thread that came. */
      if (action->rule->type == TRC_RULE_SWITCH)
        {
          has_mark = TRUE;
          event.running = cpu != NULL ? trc_cpu_history_seek (cpu, store, at->event, TRUE) : NULL;
        }

      /* An event that lasts is a whole span already, whatever its name. */
      if (action->rule->type == TRC_RULE_SPAN &&
          (event.role->is_async || trc_store_get_duration (store, at->event) == 0))
        {
          apply_action (self, &event, action);
          has_mark |= action->rule->scope != TRC_WITHIN_ALL;
        }
    }

  if (!has_mark && event.binding->is_replaced)
    add_instant (self, &event);
}

/* Returns FALSE, having changed nothing, if the event needs more than its fast path. */
static inline gboolean
take_fast_path (SpanPass *self, const TrcReplayed *at)
{
  const FastPath *path = &self->fast_paths[at->signature_id];
  guint32 index;

  if (path->stacks[FALSE] == NULL || trc_store_get_duration (self->events->store, at->event) != 0)
    return FALSE;
  if (path->is_end)
    return close_top (self, path->stacks[FALSE], at->event);

  index = trc_mark_list_begin (&self->marks, path->mark_signature_id, at->event);
  push (self, path->stacks[FALSE], index);
  if (path->stacks[TRUE] != NULL)
    push (self, path->stacks[TRUE], index);
  return TRUE;
}

static void
apply (gpointer state, const TrcReplayed *events, const gconstpointer *records, guint n_events)
{
  SpanPass *self = state;

  for (guint i = 0; i < n_events; i++)
    {
      if (i + TRC_LOOK_AHEAD < n_events)
        __builtin_prefetch (&self->fast_paths[events[i + TRC_LOOK_AHEAD].signature_id]);
      if (!take_fast_path (self, &events[i]))
        apply_event (self, &events[i], records[i]);
    }
}

static TrcPassUse
choose_use (const TrcBinding *binding)
{
  gboolean has_span = FALSE, has_other_marks = FALSE;

  for (const TrcAction *action = binding->actions; action != NULL; action = action->next)
    {
      if (reads_fields (action))
        return TRC_PASS_READ;
      has_span |= action->rule->type == TRC_RULE_SPAN;
      has_other_marks |= action->rule->type == TRC_RULE_SWITCH || is_transaction (action);
    }

  return has_span || (binding->is_replaced && !has_other_marks) ? TRC_PASS_APPLY : TRC_PASS_SKIP;
}

GArray *
trc_run_span_pass (const TrcBindings *bindings,
                   TrcNameTable *names,
                   const TrcSchedule *schedule,
                   TrcSpanFindings findings,
                   GCancellable *cancellable)
{
  const TrcEventSummary *events = trc_bindings_get_events (bindings);
  guint n_signatures = events->store->signatures->len;
  g_autofree guint8 *uses = g_new (guint8, n_signatures);
  g_autofree ActionCache *action_caches =
      g_new0 (ActionCache, trc_bindings_count_actions (bindings));
  g_autofree SignatureCache *signature_caches = g_new0 (SignatureCache, n_signatures);
  g_autofree FastPath *fast_paths = g_new0 (FastPath, n_signatures);
  g_autoptr (GStringChunk) kept_names = g_string_chunk_new (4096);
  SpanPass self = {
    .bindings = bindings,
    .events = events,
    .findings = findings,
    .marks = trc_mark_list_new (),
    .stacks = { trc_set_new (NULL) },
    .async_tracks = { trc_set_new (NULL) },
    .names = kept_names,
    .action_caches = action_caches,
    .signature_caches = signature_caches,
    .fast_paths = fast_paths,
  };
  GArray *marks;

  for (guint i = 0; i < n_signatures; i++)
    {
      const TrcSignature *signature = events->store->signatures->pdata[i];
      const TrcBinding *binding = trc_bindings_get (bindings, i);

      uses[i] = choose_use (binding);
      if (signature->track->tid == TRC_ID_NONE && binding->cpu >= 0)
        signature_caches[i].cpu = trc_schedule_find_cpu (schedule, signature->stream, binding->cpu);
    }

  trc_pass_run (
      &(TrcPass){ events->store, uses, read_event, &(Reader){ bindings, names }, apply, &self },
      cancellable);
  trc_tuple_map_clear (&self.stacks);
  trc_tuple_map_clear (&self.async_tracks);

  marks = trc_mark_list_finish (&self.marks);
  if (self.is_out_of_order)
    trc_sort_derived_marks (marks, events->store);
  return marks;
}
