/* Replays what was chosen into a sink, in time order. */

#include <glib/gi18n.h>

#include "analysis/convert/trc-conversion-private.h"
#include "analysis/trc-listing.h"
#include "ir/trc-replay.h"

#define STEPS_BETWEEN_CHECKS 1024

typedef struct
{
  const TrcConversion *conversion;
  const TrcModel *model;
  const TrcStore *store;
  const TrcChoice *choice;
  const TrcPlaces *places;
  TrcRedactor *redactor;
  TrcRestater *restater; /* NULL if the format holds marks. */
  TrcFileSink *sink;
  GCancellable *cancellable;
  guint n_steps;
  gboolean is_stopped;

  /* What comes next of each kind. */
  TrcReplay *replay;
  TrcEventId event;
  GArray *marks;
  guint mark_index;
  TrcMark mark;
  GArray *losses;
  guint loss_index;
  gboolean has_sent_background;
  GArray *cut_events; /* They began before the range, and are sent when it does. */

  GArray *messages; /* Of the event that is being sent. */
  TrcEvent buffers[3];
} Feed;

static void
count_step (Feed *self)
{
  if (++self->n_steps % STEPS_BETWEEN_CHECKS != 0)
    return;

  self->is_stopped = self->sink->error != NULL || g_cancellable_is_cancelled (self->cancellable);
  if (self->conversion->progress != NULL)
    trc_progress_advance (self->conversion->progress, STEPS_BETWEEN_CHECKS);
}

static void
read_event (Feed *self, TrcEventId id, TrcEvent *buffer)
{
  trc_store_read_event (self->store, id, buffer);
  trc_redactor_clean_event (self->redactor, buffer);
}

static TrcRange
cut_to_range (const Feed *self, TrcRange time)
{
  TrcRange range = self->conversion->selection.range;

  return (TrcRange){ MAX (time.begin_ns, range.begin_ns), MIN (time.end_ns, range.end_ns) };
}

static void
cut_event (Feed *self, TrcEventId id, TrcEvent *buffer, TrcSinkEvent *event)
{
  TrcRange whole = trc_marks_get_event_time (&self->model->marks, id);
  TrcRange time = cut_to_range (self, whole);
  TrcField *weight = (TrcField *) trc_event_find_field (buffer, event->role->weight_path);

  if (trc_range_equal (time, whole))
    return;

  buffer->clock = (TrcClockSnapshot){ (guint64) time.begin_ns, time.begin_ns };
  event->message.time_ns = time.begin_ns;
  event->message.duration_ns = trc_range_get_length (time);
  if (weight != NULL && (weight->type == TRC_FIELD_SIGNED || weight->type == TRC_FIELD_UNSIGNED))
    weight->signed_value = trc_range_get_length (time);
}

static void
send_event (Feed *self, TrcEventId id, gboolean is_background)
{
  const TrcSignature *signature = trc_store_get_signature (self->store, id);
  const TrcRow *row = self->model->rows_by_signature[signature->id];
  TrcSinkRow nowhere = { .tid = TRC_ID_NONE, .tid_of_states = TRC_ID_NONE };
  TrcSinkEvent event = {
    .event = &self->buffers[0],
    .role = trc_role_table_lookup (self->model->roles, signature),
    .row = row != NULL ? &self->places->rows[row->index].row : &nowhere,
    .is_background = is_background,
  };

  /* A format without roles would turn the stack of a page fault or a tracepoint into CPU time. */
  if (self->sink->format->add_mark != NULL && event.role->weight_path != NULL &&
      event.role->unit == TRC_UNIT_SAMPLES &&
      (event.role->type == TRC_ROLE_NONE || event.role->type == TRC_ROLE_SPAN))
    {
      trc_file_sink_omit (self->sink, N_ ("Stacks of events that take no CPU time, left out"), 1);
      return;
    }

  if (row == NULL)
    nowhere.pid = trc_places_find_pid (self->places, signature->track);

  /* The event that begins or ends a span is on no row, but its stack needs a place. */
  if (row == NULL && event.role->stack_path != NULL)
    {
      nowhere.name = "Stack samples";
      nowhere.tid = trc_id_is_number (signature->track->tid) ? signature->track->tid : TRC_ID_NONE;
    }

  trc_store_get_messages (self->store, id, self->messages);
  event.message = g_array_index (self->messages, TrcMessage, 0);
  event.links = &g_array_index (self->messages, TrcMessage, 1);
  event.n_links = self->messages->len - 1;

  if (is_background)
    {
      trc_store_read_event (self->store, id, &self->buffers[0]);
      self->buffers[0].clock.time_ns = self->sink->begin_ns;
    }
  else
    read_event (self, id, &self->buffers[0]);

  if (self->choice->is_partial && trc_is_cut_to_range (self->model, id))
    cut_event (self, id, &self->buffers[0], &event);

  if (self->restater != NULL && !is_background)
    trc_restater_send_event (self->restater, id, &self->buffers[0], event);
  else
    self->sink->format->add_event (self->sink, &event);
}

/* A mark does not carry the stack of its event, so that goes as a sample beside it. */
static gboolean
is_sent_as_event (const Feed *self, TrcEventId event)
{
  return trc_bits_get (self->choice->kept, event) &&
         (self->sink->format->add_mark == NULL || !trc_bits_get (self->choice->claimed, event) ||
          trc_model_get_event_role (self->model, event)->stack_path != NULL);
}

/* Events without a role matter to others only in a format that takes symbols from them, and only
 * if they are copied as they are. */
static void
send_background (Feed *self)
{
  g_autofree guint8 *wanted = g_new (guint8, self->store->signatures->len + 1);
  g_autoptr (TrcReplay) replay = NULL;
  TrcEventId event;

  for (guint i = 0; i < self->store->signatures->len; i++)
    {
      const TrcSignature *signature = self->store->signatures->pdata[i];
      TrcRoleType role = trc_role_table_lookup (self->model->roles, signature)->type;

      wanted[i] =
          (role == TRC_ROLE_PROCESS_NAME && !self->sink->omits_private) ||
          (role == TRC_ROLE_NONE &&
           g_str_equal (signature->stream->trace->source->format->name, self->sink->format->name) &&
           self->sink->format->copies_records);
    }

  self->has_sent_background = TRUE;
  replay = trc_replay_new (self->store, wanted);
  while ((event = trc_replay_next (replay)) != TRC_EVENT_NONE &&
         !g_cancellable_is_cancelled (self->cancellable))
    if (!trc_bits_get (self->choice->kept, event))
      send_event (self, event, TRUE);
}

static void
send_mark (Feed *self, const TrcMark *mark)
{
  const TrcDerivedMark *derived = trc_marks_get_derived (&self->model->marks, mark->id);
  const TrcRole *role = trc_model_get_event_role (self->model, mark->event);
  TrcSinkMark out = {
    .row = &self->places->rows[mark->row->index].row,
    .name = trc_redactor_get_name (self->redactor, mark->signature),
    .time = derived == NULL && trc_is_cut_to_range (self->model, mark->event)
                ? cut_to_range (self, mark->time)
                : mark->time,
    .is_open = mark->is_open,
    .kind = trc_model_get_kind (self->model, mark->signature),
    .async_key = derived != NULL && mark->row->is_async ? derived->root : mark->event,
    .event = &self->buffers[0],
  };

  read_event (self, mark->event, &self->buffers[0]);
  out.message =
      derived != NULL
          ? trc_model_read_mark_message (self->model, mark->id, &self->buffers[2])
          : trc_field_get_string (trc_event_find_field (out.event, role->message_path), "");
  out.message = trc_redactor_get_message (self->redactor, mark, out.message);

  if (derived != NULL && !mark->is_open && derived->end_event != mark->event)
    {
      read_event (self, derived->end_event, &self->buffers[1]);
      out.end_event = &self->buffers[1];
    }

  self->sink->format->add_mark (self->sink, &out);
}

static void
send_loss (Feed *self, const TrcMessage *loss)
{
  if (self->sink->format->add_loss != NULL)
    self->sink->format->add_loss (self->sink, loss);
  else
    trc_file_sink_omit_losses (self->sink, 1);
}

static void
fetch_mark (Feed *self)
{
  while (self->marks != NULL && self->mark_index < self->marks->len)
    {
      self->mark = trc_model_get_mark (self->model,
                                       g_array_index (self->marks, guint32, self->mark_index++));
      if (trc_choice_has_mark (self->choice, self->mark.id))
        return;
    }

  self->mark.time.begin_ns = G_MAXINT64;
}

static void
take_event (Feed *self, gint64 time_ns)
{
  TrcEventId event = self->event;

  self->event = trc_replay_next (self->replay);
  if (!is_sent_as_event (self, event))
    return;

  if (time_ns < self->conversion->selection.range.begin_ns &&
      trc_is_cut_to_range (self->model, event))
    g_array_append_val (self->cut_events, event);
  else
    send_event (self, event, FALSE);
}

static void
send_cut_events (Feed *self)
{
  for (guint i = 0; i < self->cut_events->len; i++)
    send_event (self, g_array_index (self->cut_events, TrcEventId, i), FALSE);
  g_array_set_size (self->cut_events, 0);
}

/* Sends the marks, losses and events up to and including @limit_ns. */
static void
send_until (Feed *self, gint64 limit_ns)
{
  while (!self->is_stopped)
    {
      const TrcMessage *loss = self->loss_index < self->losses->len
                                   ? &g_array_index (self->losses, TrcMessage, self->loss_index)
                                   : NULL;
      gint64 event_ns = self->event != TRC_EVENT_NONE
                            ? trc_store_get_time (self->store, self->event)
                            : G_MAXINT64;
      gint64 loss_ns = loss != NULL ? loss->time_ns : G_MAXINT64;
      gint64 time_ns = MIN (MIN (event_ns, loss_ns), self->mark.time.begin_ns);

      if (!self->has_sent_background && MIN (time_ns, limit_ns) >= self->sink->begin_ns)
        send_background (self);
      if (self->cut_events->len > 0 &&
          MIN (time_ns, limit_ns) >= self->conversion->selection.range.begin_ns)
        send_cut_events (self);
      if (time_ns > limit_ns)
        return;

      if (time_ns == event_ns)
        take_event (self, time_ns);
      else if (time_ns == loss_ns)
        {
          send_loss (self, loss);
          self->loss_index++;
        }
      else
        {
          if (self->restater != NULL)
            trc_restater_send_mark (self->restater, &self->mark);
          else
            send_mark (self, &self->mark);
          fetch_mark (self);
        }

      count_step (self);
    }
}

static void
send_sample_cb (const TrcRow *row, const TrcCounterSample *sample, gpointer user_data)
{
  Feed *self = user_data;

  send_until (self, sample->time_ns);
  if (self->is_stopped)
    return;

  if (self->restater != NULL)
    trc_restater_send_sample (self->restater, row, sample);
  else
    self->sink->format->add_sample (
        self->sink,
        &(TrcSinkSample){ &self->places->rows[row->index], sample->time_ns, sample->is_real,
                          sample->integer, trc_counter_sample_get_value (sample) });
  count_step (self);
}

/* Each counter starts with the value that is in force when the range begins. */
static void
send_samples (Feed *self)
{
  const TrcConversion *conversion = self->conversion;

  for (guint i = 0; i < self->model->rows->len; i++)
    {
      const TrcRow *row = self->model->rows->pdata[i];
      const TrcCounterSample *carried =
          row->type == TRC_ROW_COUNTER ? trc_find_carried_sample (conversion, row) : NULL;
      TrcCounterSample moved;

      if (carried == NULL)
        continue;

      moved = *carried;
      moved.time_ns = conversion->selection.range.begin_ns;
      send_sample_cb (row, &moved, self);
    }

  trc_foreach_sample (self->model, &conversion->selection, send_sample_cb, self);
}

static void
send_flow (Feed *self, const TrcFlow *flow)
{
  TrcSinkFlow out = { .leads_to_next = flow->leads_to_next };

  for (int side = 0; side < 2; side++)
    {
      const TrcFlowEnd *end = &flow->ends[side];

      if (end->mark == TRC_MARK_NONE)
        {
          /* Translators: a flow is an arrow between marks. A colon and a count follow. */
          trc_file_sink_omit (self->sink, N_ ("Flows with an end at no mark, left out"), 1);
          return;
        }

      out.rows[side] = &self->places
                            ->rows[self->model
                                       ->rows_by_signature[trc_marks_get_signature_id (
                                           &self->model->marks, end->mark)]
                                       ->index]
                            .row;
      out.times_ns[side] = trc_store_get_time (self->store, end->event);

      /* A reply ends its marks, and a reader would attach it to those around them. */
      if (flow->is_reply)
        out.times_ns[side] = MAX (out.times_ns[side] - 1,
                                  trc_marks_get_time (&self->model->marks, end->mark).begin_ns);
    }

  self->sink->format->add_flow (self->sink, &out);
}

static void
send_timeless (Feed *self)
{
  for (guint i = 0; i < self->store->n_chunks && !self->is_stopped; i++)
    for (guint slot = 0; slot < self->store->chunks[i].length; slot++)
      if (self->store->chunks[i].times_ns[slot] == TRC_TIME_NONE &&
          is_sent_as_event (self, trc_event_id_new (i, slot)))
        {
          send_event (self, trc_event_id_new (i, slot), FALSE);
          count_step (self);
        }
}

static int
compare_losses (gconstpointer data_a, gconstpointer data_b)
{
  const TrcMessage *a = data_a, *b = data_b;

  return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static GArray *
list_losses (const TrcStore *store, TrcRange range)
{
  GArray *losses = g_array_new (FALSE, FALSE, sizeof (TrcMessage));

  for (guint i = 0; i < store->losses->len; i++)
    {
      const TrcMessage *loss = &g_array_index (store->losses, TrcMessage, i);

      if (loss->time_ns == TRC_TIME_NONE ? trc_range_equal (range, TRC_RANGE_ALL)
                                         : loss->time_ns <= range.end_ns &&
                                               loss->time_ns + loss->duration_ns >= range.begin_ns)
        g_array_append_vals (losses, loss, 1);
    }

  g_array_sort (losses, compare_losses);
  return losses;
}

static void
send_all (Feed *self)
{
  const TrcConversion *conversion = self->conversion;
  gboolean has_marks = conversion->format->add_mark != NULL;
  g_autofree guint8 *all =
      memset (g_malloc (self->store->signatures->len + 1), 1, self->store->signatures->len);
  g_autoptr (TrcReplay) replay = trc_replay_new (self->store, all);
  g_autoptr (GArray) messages = g_array_new (FALSE, FALSE, sizeof (TrcMessage));
  g_autoptr (GArray) cut_events = g_array_new (FALSE, FALSE, sizeof (TrcEventId));
  g_autoptr (GArray) losses = list_losses (self->store, conversion->selection.range);
  g_autoptr (GArray) marks =
      has_marks || self->sink->settles_events
          ? trc_list_marks (self->model, &conversion->selection, TRC_BY_TIME, self->cancellable)
          : NULL;

  if (conversion->progress != NULL)
    trc_progress_begin_stage (conversion->progress, TRC_STAGE_READING,
                              self->store->n_events +
                                  (marks != NULL ? marks->len + self->model->n_samples : 0));

  self->replay = replay;
  self->messages = messages;
  self->cut_events = cut_events;
  self->losses = losses;
  self->marks = marks;
  self->event = trc_replay_next (replay);
  fetch_mark (self);

  if (has_marks || self->choice->is_partial)
    send_samples (self);
  send_until (self, TRC_TIME_LIMIT);

  for (guint i = 0; i < self->model->flows->len && has_marks && !self->is_stopped; i++)
    if (self->choice->flows[i])
      send_flow (self, &g_array_index (self->model->flows, TrcFlow, i));
  send_timeless (self);

  for (gsize i = 0; i < G_N_ELEMENTS (self->buffers); i++)
    trc_event_clear (&self->buffers[i]);
}

void
trc_conversion_feed (const TrcConversion *conversion,
                     const TrcChoice *choice,
                     TrcFileSink *sink,
                     GCancellable *cancellable)
{
  const TrcModel *model = trc_document_get_model (conversion->document);
  g_autoptr (TrcRestater) restater = NULL;
  g_auto (TrcRedactor) redactor = { 0 };
  g_auto (TrcPlaces) places = { 0 };

  trc_redactor_init (&redactor, conversion, choice, sink);
  if (sink->format->add_mark == NULL)
    restater = trc_restater_new (model, choice, &redactor, sink);

  sink->format->begin (sink);
  trc_places_init (&places, model, choice, sink);
  if (sink->error == NULL && !g_cancellable_is_cancelled (cancellable))
    send_all (&(Feed){ conversion, model, model->marks.store, choice, &places, &redactor, restater,
                       sink, cancellable });
  sink->format->end (sink);
}
