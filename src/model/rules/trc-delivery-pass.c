/* Messages that are published, taken and then handled, as in ROS 2. Where two publications or two
 * handlers would fit, nothing is joined. */

#include "model/rules/trc-call-passes.h"
#include "model/rules/trc-mark-list.h"
#include "model/rules/trc-tuple-map.h"

/* Of the publications with one stamp. With more, none of them is joined. */
#define MAX_NAMESAKES 16

typedef struct
{
  gboolean has_match;
  gint64 match;
  gint64 index;
  const char *topic;
} Record;

typedef struct _Publication
{
  const struct _Publication *earlier;
  TrcEventId event;
  const char *topic;
} Publication;

typedef struct
{
  TrcTuple key;
  const Publication *latest;
  guint length;
} Stamp;

/* The message that a thread has taken and not yet handled. */
typedef struct
{
  TrcTuple key;
  gboolean is_waiting;
  guint flow;
  const char *topic;
} Taken;

typedef struct
{
  const TrcBindings *bindings;
  TrcNameTable *names;
  const TrcStore *store;
  TrcModel *model;
  TrcMarkList marks;
  TrcTupleMap stamps;
  TrcTupleMap taken;
  GStringChunk *topics;
} Pass;

static gconstpointer
read_event (gconstpointer data, const TrcReplayed *at, const TrcEvent *event, TrcArena *arena)
{
  const Pass *self = data;
  const TrcAction *action = trc_bindings_find (self->bindings, at->signature_id, TRC_RULE_DELIVERY);
  TrcMoment moment = trc_action_get_moment (action, at, event);
  const TrcField *match = trc_action_find_field (action, trc_action_get_match_key (action), event);
  Record *record = trc_arena_alloc (arena, sizeof *record);

  record->match = trc_field_to_match_key (match);
  record->has_match = record->match != 0;
  record->index = trc_action_read_integer (action, TRC_KEY_INDEX, event, 0);
  record->topic = trc_template_expand (action->name, NULL, event, self->names, &moment, arena);
  return record;
}

/* A topic whose name the trace lacks is an address, which has no slash. DDS puts a prefix before
 * the first. */
static const char *
get_path (const char *topic)
{
  return strchr (topic, '/');
}

static gboolean
may_be_one_topic (const char *a, const char *b)
{
  return get_path (a) == NULL || get_path (b) == NULL || g_str_equal (get_path (a), get_path (b));
}

/* A message with an index lies in a slot of a queue, which the next one takes over. */
static gboolean
has_slots (const TrcRule *rule)
{
  return rule->values[TRC_KEY_INDEX] != NULL;
}

static Stamp *
get_stamp (Pass *self, const TrcRule *rule, const TrcSignature *signature, const Record *record)
{
  TrcTuple key = { rule, record->match, record->index };

  if (has_slots (rule))
    key.c =
        (gint64) trc_key_add ((guintptr) signature->stream->trace, (guint64) signature->track->pid);
  return trc_tuple_map_get (&self->stamps, key, sizeof (Stamp));
}

static void
publish (Pass *self, const TrcRule *rule, TrcEventId event, const Record *record)
{
  const TrcSignature *signature = trc_store_get_signature (self->store, event);
  Stamp *stamp = get_stamp (self, rule, signature, record);
  Publication *publication;

  if (has_slots (rule))
    *stamp = (Stamp){ stamp->key };

  /* Two layers may each trace one publication. */
  for (const Publication *other = stamp->latest; other != NULL; other = other->earlier)
    {
      const TrcSignature *layer = trc_store_get_signature (self->store, other->event);

      if (layer->track == signature->track && layer->name != signature->name &&
          may_be_one_topic (other->topic, record->topic))
        return;
    }

  if (++stamp->length > MAX_NAMESAKES)
    {
      stamp->latest = NULL;
      return;
    }

  publication = trc_arena_alloc (&self->stamps.arena, sizeof *publication);
  *publication = (Publication){ stamp->latest, event,
                                g_string_chunk_insert_const (self->topics, record->topic) };
  stamp->latest = publication;
}

/* Returns NULL unless exactly one fits. */
static const Publication *
find_publication (const Stamp *stamp, const char *topic)
{
  const Publication *found = NULL;

  for (const Publication *each = stamp->latest; each != NULL; each = each->earlier)
    if (may_be_one_topic (each->topic, topic))
      {
        if (found != NULL)
          return NULL;
        found = each;
      }

  return found;
}

static void
take (Pass *self, const TrcRule *rule, TrcEventId event, const Record *record, Taken *taken)
{
  const TrcSignature *signature = trc_store_get_signature (self->store, event);
  Stamp *stamp = get_stamp (self, rule, signature, record);
  const Publication *publication = find_publication (stamp, record->topic);
  TrcPlace place = { signature->track->pid, TRC_ID_NONE, rule->title, signature->cpu };
  g_autofree char *name = NULL;
  guint32 mark;

  if (has_slots (rule))
    *stamp = (Stamp){ stamp->key };
  if (publication == NULL ||
      (has_slots (rule) && trc_model_has_loss_between (self->model, publication->event, event)))
    return;

  name = g_strconcat ("delivery ",
                      get_path (record->topic) != NULL ? record->topic : publication->topic, NULL);
  mark = trc_mark_list_begin (
      &self->marks,
      trc_intern_mark_signature (self->store->catalog, signature, place, name, TRC_MARK_PROGRAM)
          ->id,
      publication->event);
  trc_mark_list_get (&self->marks, mark)->end_event = event;

  *taken = (Taken){ taken->key, TRUE, self->model->flows->len,
                    g_string_chunk_insert_const (self->topics, record->topic) };
  g_array_append_vals (self->model->flows, &(TrcFlow){ { { publication->event }, { event } } }, 1);
}

/* The flow goes on from the take to its handler. */
static void
handle (Pass *self, TrcEventId event, const Record *record, const Taken *taken)
{
  TrcFlowEnd *end = &g_array_index (self->model->flows, TrcFlow, taken->flow).ends[TRC_FLOW_TO];

  if ((get_path (taken->topic) == NULL || g_str_equal (taken->topic, record->topic)) &&
      !trc_model_has_loss_between (self->model, end->event, event))
    end->event = event;
}

static void
apply_event (Pass *self, const TrcReplayed *at, const Record *record)
{
  const TrcAction *action = trc_bindings_find (self->bindings, at->signature_id, TRC_RULE_DELIVERY);
  const TrcTrack *track =
      ((TrcSignature *) self->store->signatures->pdata[at->signature_id])->track;
  Taken *taken = trc_tuple_map_get (
      &self->taken, (TrcTuple){ track->trace, track->pid, track->tid }, sizeof *taken);

  if (action->key == TRC_KEY_BEGIN)
    {
      if (record->has_match)
        publish (self, action->rule, at->event, record);
      return;
    }

  if (action->key == TRC_KEY_EVENT && taken->is_waiting && track->tid != TRC_ID_NONE)
    handle (self, at->event, record, taken);

  taken->is_waiting = FALSE;
  if (action->key == TRC_KEY_END && record->has_match)
    take (self, action->rule, at->event, record, taken);
}

static void
apply (gpointer state, const TrcReplayed *events, const gconstpointer *records, guint n_events)
{
  for (guint i = 0; i < n_events; i++)
    apply_event (state, &events[i], records[i]);
}

void
trc_run_delivery_pass (const TrcBindings *bindings,
                       TrcNameTable *names,
                       TrcModel *model,
                       GCancellable *cancellable)
{
  const TrcStore *store = model->marks.store;
  g_autofree guint8 *uses = NULL;
  Pass self = { bindings, names, store, model };
  GArray *marks;

  if (!trc_bindings_has (bindings, TRC_RULE_DELIVERY))
    return;

  uses = trc_bindings_list_uses (bindings, TRC_RULE_BIT (TRC_RULE_DELIVERY), TRC_PASS_READ);
  for (guint i = 0; i < store->signatures->len; i++)
    if (uses[i] != TRC_PASS_SKIP &&
        trc_bindings_find (bindings, i, TRC_RULE_DELIVERY)->key == TRC_KEY_UNTIL)
      uses[i] = TRC_PASS_APPLY;

  self.marks = trc_mark_list_new ();
  self.stamps.set = trc_set_new (NULL);
  self.taken.set = trc_set_new (NULL);
  self.topics = g_string_chunk_new (4096);

  trc_pass_run (&(TrcPass){ store, uses, read_event, &self, apply, &self }, cancellable);
  marks = trc_mark_list_finish (&self.marks);
  trc_sort_derived_marks (marks, store);
  model->marks.derived = trc_merge_derived_marks (model->marks.derived, marks, store);

  g_string_chunk_free (self.topics);
  trc_tuple_map_clear (&self.taken);
  trc_tuple_map_clear (&self.stamps);
}
