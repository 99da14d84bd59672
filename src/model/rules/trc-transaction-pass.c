/* Android's binder. Each transaction is sent and then received, and a reply is a transaction of its
 * own that does not say which call it answers. So each thread has a stack, as it has in the kernel:
 * the calls that it waits for, and those that it serves. */

#include "model/rules/trc-call-passes.h"
#include "model/rules/trc-mark-list.h"
#include "model/rules/trc-tuple-map.h"

/* From the kernel's binder.h. */
#define TF_ONE_WAY 0x01
#define BR_DEAD_REPLY 0x7205
#define BR_FAILED_REPLY 0x7211
#define BR_FROZEN_REPLY 0x7212

/* How far down a stack the call of a reply is looked for. */
#define MAX_SEARCHED_FRAMES 64

typedef enum
{
  NAME_CALL,
  NAME_REPLY,
  NAME_ONE_WAY_SENT,
  NAME_ONE_WAY_RECEIVED,
  NAME_FAILED,
  NAME_CALL_WITHOUT_END,
  NAME_REPLY_WITHOUT_END,
  NAME_REPLY_SENT,
  NAME_REPLY_RECEIVED,
  NAME_RECEIVED,
  N_NAMES,
} Name;

/* Each follows the rule's title. The first four are Perfetto's. */
static const char *const names[N_NAMES] = {
  "transaction",        "reply",
  "transaction async",  "async rcv",
  "transaction failed", "transaction, end unknown",
  "reply, end unknown", "reply sent",
  "reply received",     "transaction received",
};

typedef struct
{
  gint64 id;
  gint64 to_tid; /* Or 0. */
  gboolean is_reply;
  gboolean is_one_way;
} Record;

typedef struct _Frame
{
  struct _Frame *below;
  const TrcRule *rule;
  guint32 mark;
  gboolean is_serving;
  TrcEventId call; /* The event with which the client sent it. */
} Frame;

typedef struct
{
  TrcTuple key;
  Frame *top;
  gint64 last_ns; /* Of its last transaction. */
} Thread;

/* A transaction on its way. */
typedef struct
{
  TrcTuple key;
  gboolean is_on_way;
  Record record;
  TrcFlowEnd from;
  TrcEventId call; /* Of a reply: the call that it answers, or TRC_EVENT_NONE. */
} Parcel;

typedef struct
{
  Thread *thread;
  const TrcSignature *marks[N_NAMES];
} SignatureCache;

typedef struct
{
  const TrcBindings *bindings;
  const TrcStore *store;
  TrcModel *model;
  TrcMarkList marks;
  TrcTupleMap threads;
  TrcTupleMap parcels;
  GPtrArray *all_threads;
  SignatureCache *caches; /* By signature id. */
} Pass;

/* ftrace prints the command's name after its number. */
static gboolean
is_failure (const TrcField *field)
{
  gint64 command =
      trc_field_get_integer (field, g_ascii_strtoll (trc_field_get_string (field, ""), NULL, 0));

  return command == BR_DEAD_REPLY || command == BR_FAILED_REPLY || command == BR_FROZEN_REPLY;
}

static gconstpointer
read_event (gconstpointer bindings, const TrcReplayed *at, const TrcEvent *event, TrcArena *arena)
{
  static const Record failure;
  const TrcAction *action = trc_bindings_find (bindings, at->signature_id, TRC_RULE_TRANSACTION);
  const TrcField *id;
  Record *record;

  if (action->key == TRC_KEY_EVENT)
    return is_failure (trc_action_find_field (action, TRC_KEY_FIELD, event)) ? &failure : NULL;

  id = trc_action_find_field (action, TRC_KEY_MATCH, event);
  if (id == NULL)
    return NULL;

  record = trc_arena_alloc (arena, sizeof *record);
  record->id = trc_field_to_match_key (id);
  if (action->key == TRC_KEY_BEGIN)
    {
      record->to_tid = trc_action_read_integer (action, TRC_KEY_TID, event, 0);
      record->is_reply = trc_action_read_integer (action, TRC_KEY_REPLY, event, 0) != 0;
      record->is_one_way =
          !record->is_reply &&
          (trc_action_read_integer (action, TRC_KEY_FLAGS, event, 0) & TF_ONE_WAY) != 0;
    }

  return record;
}

static TrcTuple
get_thread_key (const TrcSignature *signature)
{
  return (TrcTuple){ signature->stream->trace, signature->stream->machine, signature->track->tid };
}

static Thread *
get_thread (Pass *self, const TrcSignature *signature)
{
  SignatureCache *cache = &self->caches[signature->id];

  if (cache->thread == NULL)
    {
      cache->thread =
          trc_tuple_map_get (&self->threads, get_thread_key (signature), sizeof (Thread));
      g_ptr_array_add (self->all_threads, cache->thread);
    }

  return cache->thread;
}

static guint32
get_mark_signature (Pass *self, const TrcRule *rule, TrcEventId event, Name name)
{
  const TrcSignature *source = trc_store_get_signature (self->store, event);
  const TrcSignature **signature = &self->caches[source->id].marks[name];

  if (*signature == NULL)
    {
      g_autofree char *text = g_strjoin (" ", rule->title, names[name], NULL);
      const TrcTrack *track = source->track;

      *signature = trc_intern_mark_signature (
          self->store->catalog, source, (TrcPlace){ track->pid, track->tid, track->name->text },
          text, TRC_MARK_KERNEL);
    }

  return (*signature)->id;
}

static guint32
begin_mark (Pass *self, const TrcRule *rule, TrcEventId event, Name name)
{
  return trc_mark_list_begin (&self->marks, get_mark_signature (self, rule, event, name), event);
}

static void
add_instant (Pass *self, const TrcRule *rule, TrcEventId event, Name name)
{
  guint32 index = begin_mark (self, rule, event, name);

  trc_mark_list_get (&self->marks, index)->end_event = event;
}

static void
push (Pass *self, Thread *thread, Frame frame)
{
  frame.below = thread->top;
  thread->top = memcpy (trc_arena_alloc (&self->threads.arena, sizeof frame), &frame, sizeof frame);
}

/* Returns the event with which the mark began. */
static TrcEventId
pop (Pass *self, Thread *thread, TrcEventId end, Name name)
{
  TrcDerivedMark *mark = trc_mark_list_get (&self->marks, thread->top->mark);

  mark->signature_id = get_mark_signature (self, thread->top->rule, mark->event, name);
  mark->end_event = end != TRC_EVENT_NONE ? end : mark->event;
  thread->top = thread->top->below;
  return mark->event;
}

/* The call is over, but the trace does not say since when. As an open span, it would seem to hold
 * all that its thread did later. */
static void
abandon (Pass *self, Thread *thread)
{
  pop (self, thread, TRC_EVENT_NONE,
       thread->top->is_serving ? NAME_REPLY_WITHOUT_END : NAME_CALL_WITHOUT_END);
}

/* Whether no lost event can have ended the top frame before @event. */
static gboolean
is_whole (const Pass *self, const Thread *thread, TrcEventId event)
{
  return !trc_model_has_loss_between (
      self->model, trc_mark_list_get (&self->marks, thread->top->mark)->event, event);
}

/* Brings a frame to the top, and returns whether there is one. It is of @call unless that is
 * TRC_EVENT_NONE, and of the client @tid unless that is 0. */
static gboolean
unwind (Pass *self, Thread *thread, gboolean is_serving, TrcEventId call, gint64 tid)
{
  const Frame *frame = thread->top;

  for (int i = 0; frame != NULL && i < MAX_SEARCHED_FRAMES; frame = frame->below, i++)
    if (frame->is_serving == is_serving && (call == TRC_EVENT_NONE || frame->call == call) &&
        (tid == 0 || trc_store_get_signature (self->store, frame->call)->track->tid == tid))
      {
        while (thread->top != frame)
          abandon (self, thread);
        return TRUE;
      }

  return FALSE;
}

static void
send_reply (Pass *self, Thread *thread, const TrcRule *rule, Parcel *parcel)
{
  TrcEventId event = parcel->from.event;
  gboolean has_call = unwind (self, thread, TRUE, TRC_EVENT_NONE, parcel->record.to_tid);

  if (has_call && is_whole (self, thread, event))
    {
      parcel->call = thread->top->call;
      parcel->from.mark = pop (self, thread, event, NAME_REPLY);
      return;
    }

  if (has_call)
    abandon (self, thread);
  add_instant (self, rule, event, NAME_REPLY_SENT);
}

static void
send_parcel (Pass *self, Thread *thread, const TrcRule *rule, Parcel *parcel)
{
  TrcEventId event = parcel->from.event;

  if (parcel->record.is_reply)
    send_reply (self, thread, rule, parcel);
  else if (parcel->record.is_one_way)
    add_instant (self, rule, event, NAME_ONE_WAY_SENT);
  else
    {
      /* A thread that waits makes no call. */
      if (thread->top != NULL && !thread->top->is_serving)
        abandon (self, thread);
      push (self, thread,
            (Frame){ NULL, rule, begin_mark (self, rule, event, NAME_CALL), FALSE, event });
    }
}

/* Returns the event that begins the mark at which it arrives. */
static TrcEventId
receive_reply (Pass *self, Thread *thread, const TrcRule *rule, TrcEventId call, TrcEventId event)
{
  if (unwind (self, thread, FALSE, call, 0))
    {
      if (call != TRC_EVENT_NONE || is_whole (self, thread, event))
        return pop (self, thread, event, NAME_CALL);
      abandon (self, thread);
    }

  add_instant (self, rule, event, NAME_REPLY_RECEIVED);
  return event;
}

static void
receive_parcel (Pass *self, Thread *thread, const TrcRule *rule, Parcel *parcel, TrcEventId event)
{
  TrcFlow flow = { { parcel->from, { event, event } }, .is_anchored = TRUE };

  if (parcel->record.is_reply)
    {
      flow.is_reply = TRUE;
      flow.ends[TRC_FLOW_TO].mark = receive_reply (self, thread, rule, parcel->call, event);
    }
  else if (parcel->record.is_one_way)
    {
      /* Only an idle thread is given these. */
      while (thread->top != NULL)
        abandon (self, thread);
      add_instant (self, rule, event, NAME_ONE_WAY_RECEIVED);
    }
  else
    {
      if (thread->top != NULL && thread->top->is_serving)
        abandon (self, thread);
      push (self, thread,
            (Frame){ NULL, rule, begin_mark (self, rule, event, NAME_REPLY), TRUE,
                     parcel->from.event });
    }

  parcel->is_on_way = FALSE;
  g_array_append_val (self->model->flows, flow);
}

static void
fail (Pass *self, Thread *thread, TrcEventId event)
{
  if (thread->top == NULL || thread->top->is_serving)
    return;

  if (is_whole (self, thread, event))
    pop (self, thread, event, NAME_FAILED);
  else
    abandon (self, thread);
}

static void
apply_event (Pass *self, const TrcReplayed *at, const Record *record)
{
  const TrcAction *action =
      trc_bindings_find (self->bindings, at->signature_id, TRC_RULE_TRANSACTION);
  const TrcSignature *signature = self->store->signatures->pdata[at->signature_id];
  Thread *thread = get_thread (self, signature);
  Parcel *parcel;

  if (action->key == TRC_KEY_EVENT)
    {
      if (record != NULL)
        fail (self, thread, at->event);
      return;
    }

  if (record == NULL)
    {
      add_instant (self, action->rule, at->event,
                   action->is_end ? NAME_RECEIVED : NAME_CALL_WITHOUT_END);
      return;
    }

  thread->last_ns = at->time_ns;
  parcel = trc_tuple_map_get (
      &self->parcels,
      (TrcTuple){ signature->stream->trace, signature->stream->machine, record->id },
      sizeof *parcel);

  if (!action->is_end)
    {
      *parcel = (Parcel){ parcel->key, TRUE, *record, { at->event, at->event }, TRC_EVENT_NONE };
      send_parcel (self, thread, action->rule, parcel);
    }
  else if (parcel->is_on_way)
    receive_parcel (self, thread, action->rule, parcel, at->event);
  else
    add_instant (self, action->rule, at->event, NAME_RECEIVED);
}

static void
apply (gpointer state, const TrcReplayed *events, const gconstpointer *records, guint n_events)
{
  for (guint i = 0; i < n_events; i++)
    apply_event (state, &events[i], records[i]);
}

/* A call that failed leaves no event unless returns were traced. But a thread that begins a mark of
 * its own has stopped waiting. */
static void
abandon_outlived_calls (Pass *self)
{
  const GArray *spans = self->model->marks.derived;
  const TrcEventSummary *events = trc_bindings_get_events (self->bindings);
  gint64 first_ns = G_MAXINT64;

  for (guint i = 0; i < self->all_threads->len; i++)
    {
      const Thread *thread = self->all_threads->pdata[i];

      if (thread->top != NULL && !thread->top->is_serving)
        first_ns = MIN (first_ns, thread->last_ns);
    }

  for (guint i = spans->len; i-- > 0;)
    {
      TrcEventId event = g_array_index (spans, TrcDerivedMark, i).event;
      gint64 time_ns = trc_store_get_time (self->store, event);
      const TrcSignature *signature = trc_store_get_signature (self->store, event);
      Thread *thread;

      if (time_ns <= first_ns)
        break;
      if (events->roles[signature->id]->type != TRC_ROLE_BEGIN)
        continue;

      thread = trc_tuple_map_find (&self->threads, get_thread_key (signature));
      if (thread != NULL && thread->top != NULL && !thread->top->is_serving &&
          time_ns > thread->last_ns)
        abandon (self, thread);
    }
}

void
trc_run_transaction_pass (const TrcBindings *bindings, TrcModel *model, GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  g_autofree guint8 *uses = NULL;
  Pass self = { bindings, store, model };

  if (!trc_bindings_has (bindings, TRC_RULE_TRANSACTION))
    return;

  uses = trc_bindings_list_uses (bindings, TRC_RULE_BIT (TRC_RULE_TRANSACTION), TRC_PASS_READ);
  self.marks = trc_mark_list_new ();
  self.threads.set = trc_set_new (NULL);
  self.parcels.set = trc_set_new (NULL);
  self.all_threads = g_ptr_array_new ();
  self.caches = g_new0 (SignatureCache, store->signatures->len);

  trc_pass_run (&(TrcPass){ store, uses, read_event, bindings, apply, &self }, cancellable);
  abandon_outlived_calls (&self);
  model->marks.derived =
      trc_merge_derived_marks (model->marks.derived, trc_mark_list_finish (&self.marks), store);

  g_free (self.caches);
  g_ptr_array_unref (self.all_threads);
  trc_tuple_map_clear (&self.parcels);
  trc_tuple_map_clear (&self.threads);
}
