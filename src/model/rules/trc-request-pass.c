/* Requests and their answers, as a monitor of a bus sees them. The program did not mark them, so
 * their spans go on a row of events. */

#include "model/rules/trc-call-passes.h"
#include "model/rules/trc-mark-list.h"
#include "model/rules/trc-tuple-map.h"

typedef struct
{
  gboolean is_answer;
  gint64 match;
} Record;

typedef struct
{
  TrcTuple key;
  gboolean is_open;
  guint32 mark;
} Request;

typedef struct
{
  const TrcBindings *bindings;
  const TrcStore *store;
  TrcMarkList marks;
  TrcTupleMap requests;
} Pass;

static gboolean
is_given (const TrcField *field)
{
  return field != NULL && *trc_field_get_string (field, "a number") != '\0';
}

static gconstpointer
read_event (gconstpointer bindings, const TrcReplayed *at, const TrcEvent *event, TrcArena *arena)
{
  const TrcAction *action = trc_bindings_find (bindings, at->signature_id, TRC_RULE_REQUEST);
  const TrcField *asked = trc_action_find_field (action, TRC_KEY_MATCH, event);
  const TrcField *answered = trc_action_find_field (action, TRC_KEY_END_MATCH, event);
  Record *record;

  if (!is_given (asked) && !is_given (answered))
    return NULL;

  record = trc_arena_alloc (arena, sizeof *record);
  record->is_answer = !is_given (asked);
  record->match = trc_field_to_match_key (record->is_answer ? answered : asked);
  return record;
}

static void
apply_event (Pass *self, const TrcReplayed *at, const Record *record)
{
  const TrcRule *rule =
      trc_bindings_find (self->bindings, at->signature_id, TRC_RULE_REQUEST)->rule;
  const TrcSignature *source = self->store->signatures->pdata[at->signature_id];
  Request *request = trc_tuple_map_get (
      &self->requests, (TrcTuple){ rule, (gint64) (guintptr) source->stream->trace, record->match },
      sizeof *request);
  TrcPlace place = { source->track->pid, TRC_ID_NONE, rule->title, TRC_CPU_NONE,
                     .is_among_events = TRUE };

  if (!record->is_answer)
    request->mark =
        trc_mark_list_begin (&self->marks,
                             trc_intern_mark_signature (self->store->catalog, source, place,
                                                        source->name->text, TRC_MARK_PROGRAM)
                                 ->id,
                             at->event);
  else if (request->is_open)
    trc_mark_list_get (&self->marks, request->mark)->end_event = at->event;

  request->is_open = !record->is_answer;
}

static void
apply (gpointer state, const TrcReplayed *events, const gconstpointer *records, guint n_events)
{
  for (guint i = 0; i < n_events; i++)
    if (records[i] != NULL)
      apply_event (state, &events[i], records[i]);
}

void
trc_run_request_pass (const TrcBindings *bindings, TrcModel *model, GCancellable *cancellable)
{
  g_autofree guint8 *uses = NULL;
  Pass self = { bindings, model->marks.store };

  if (!trc_bindings_has (bindings, TRC_RULE_REQUEST))
    return;

  uses = trc_bindings_list_uses (bindings, TRC_RULE_BIT (TRC_RULE_REQUEST), TRC_PASS_READ);
  self.marks = trc_mark_list_new ();
  self.requests.set = trc_set_new (NULL);

  trc_pass_run (&(TrcPass){ self.store, uses, read_event, bindings, apply, &self }, cancellable);
  model->marks.derived = trc_merge_derived_marks (model->marks.derived,
                                                  trc_mark_list_finish (&self.marks), self.store);
  trc_tuple_map_clear (&self.requests);
}
