#include "model/trc-model.h"

#include "base/trc-run.h"
#include "ir/trc-source.h"
#include "model/derive/trc-event-summary.h"
#include "model/rules/trc-schedule.h"
#include "model/trc-cpu-holders.h"
#include "model/trc-mark-messages.h"
#include "model/trc-sleep-reason.h"

static void
finalize (gpointer data)
{
  TrcModel *self = data;

  trc_problems_free (self->problems);
  trc_event_summary_free (self->events);
  g_array_unref (self->process_names);
  g_free (self->rows_by_signature);
  g_free (self->states_by_signature);
  trc_schedule_free (self->schedule);
  g_clear_pointer (&self->threads_by_tid, g_ptr_array_unref);
  g_ptr_array_unref (self->threads);
  g_array_unref (self->lanes);
  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->processes);
  g_array_unref (self->marks.derived);
  g_array_unref (self->flows);
  trc_mark_messages_free (self->messages);
  g_free (self->flows_by_mark[TRC_FLOW_FROM]);
  g_free (self->flows_by_mark[TRC_FLOW_TO]);
  g_array_unref (self->stray_ends);
  g_array_unref (self->losses);
  g_hash_table_unref (self->trace_times);
  trc_profile_unref (self->profile);
  trc_rules_unref (self->rules);
  trc_role_table_unref (self->roles);
  trc_store_unref (self->marks.store);
}

TrcModel *
trc_model_ref (TrcModel *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
trc_model_unref (TrcModel *self)
{
  g_atomic_rc_box_release_full (self, finalize);
}

TrcMark
trc_model_get_mark_at (const TrcModel *self, const TrcRow *row, guint depth, guint index)
{
  TrcMarkId id = trc_lane_get_mark (&row->lanes[depth], index);

  return (TrcMark){
    .row = row,
    .depth = depth,
    .index = index,
    .id = id,
    .event = trc_marks_get_event (&self->marks, id),
    .signature = trc_marks_get_signature (&self->marks, id),
    .time = trc_marks_get_time (&self->marks, id),
    .is_open = trc_marks_is_open (&self->marks, id),
  };
}

TrcMark
trc_model_get_mark (const TrcModel *self, guint number)
{
  const TrcLaneEntry *entry = &g_array_index (self->lanes, TrcLaneEntry, 0);

  g_assert (number < self->n_marks);

  for (guint length = self->lanes->len; length > 1; length -= length / 2)
    entry += entry[length / 2].first_number <= number ? length / 2 : 0;

  return trc_model_get_mark_at (self, entry->row, entry->depth, number - entry->first_number);
}

guint
trc_model_get_mark_number (const TrcModel *self, const TrcMark *mark)
{
  const TrcLaneEntry *entry = &g_array_index (self->lanes, TrcLaneEntry, 0);

  g_assert (mark->row->type == TRC_ROW_MARKS);

  /* To the last lane of the row. */
  for (guint length = self->lanes->len; length > 1; length -= length / 2)
    entry += entry[length / 2].row->index <= mark->row->index ? length / 2 : 0;

  return (entry - (entry->depth - mark->depth))->first_number + mark->index;
}

/* Marks that begin together in one lane are instants, whose ids rise. */
static gboolean
find_in_lane (const TrcModel *self, const TrcLane *lane, TrcMarkId id, guint *index)
{
  gint64 time_ns = trc_marks_get_time (&self->marks, id).begin_ns;
  guint low = trc_lane_find_after (lane, &self->marks, time_ns - 1);
  guint end = trc_lane_find_after (lane, &self->marks, time_ns);

  for (guint high = end; low + 1 < high;)
    {
      guint middle = low + (high - low) / 2;

      if (trc_lane_get_mark (lane, middle) <= id)
        low = middle;
      else
        high = middle;
    }

  *index = low;
  return low < end && trc_lane_get_mark (lane, low) == id;
}

TrcMark
trc_model_locate_mark (const TrcModel *self, TrcMarkId id)
{
  const TrcRow *row = self->rows_by_signature[trc_marks_get_signature_id (&self->marks, id)];
  guint depth = 0, index;

  while (!find_in_lane (self, &row->lanes[depth], id, &index))
    {
      depth++;
      g_assert (depth < row->n_lanes);
    }

  return trc_model_get_mark_at (self, row, depth, index);
}

static inline gboolean
begins_before (const TrcModel *self, guint index, TrcEventId event)
{
  return trc_event_goes_before (
      self->marks.store, g_array_index (self->marks.derived, TrcDerivedMark, index).event, event);
}

TrcMarkId
trc_model_find_mark_id_near (const TrcModel *self, TrcEventId event, guint *hint)
{
  const GArray *derived = self->marks.derived;
  TrcRun run = { *hint, *hint };

  if (trc_store_get_time (self->marks.store, event) != TRC_TIME_NONE &&
      self->rows_by_signature[trc_store_get_signature_id (self->marks.store, event)] != NULL)
    return event;

  for (guint step = 1; run.first > 0 && !begins_before (self, run.first - 1, event); step *= 2)
    run = (TrcRun){ run.first - MIN (step, run.first), run.first - 1 };
  for (guint step = 1; run.end < derived->len && begins_before (self, run.end, event); step *= 2)
    run = (TrcRun){ run.end + 1, run.end + MIN (step, derived->len - run.end) };

  *hint = run.first +
          TRC_COUNT_WHILE (i, run.end - run.first, begins_before (self, run.first + i, event));
  return *hint < derived->len && g_array_index (derived, TrcDerivedMark, *hint).event == event
             ? TRC_MARK_DERIVED | *hint
             : TRC_MARK_NONE;
}

TrcMarkId
trc_model_find_mark_id (const TrcModel *self, TrcEventId event)
{
  return trc_model_find_mark_id_near (self, event, &(guint){ 0 });
}

gboolean
trc_model_find_mark (const TrcModel *self, TrcEventId event, TrcMark *mark)
{
  TrcMarkId id = trc_model_find_mark_id (self, event);

  if (id != TRC_MARK_NONE)
    *mark = trc_model_locate_mark (self, id);
  return id != TRC_MARK_NONE;
}

static guint
count_flows_before (const TrcModel *self, guint64 mark, TrcFlowSide side)
{
  guint low = 0, high = self->flows->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->flows, TrcFlow, self->flows_by_mark[side][middle]).ends[side].mark >=
          mark)
        high = middle;
      else
        low = middle + 1;
    }

  return low;
}

const guint32 *
trc_model_find_flows (const TrcModel *self, TrcMarkId mark, TrcFlowSide side, guint *n_flows)
{
  guint first = count_flows_before (self, mark, side);

  *n_flows = count_flows_before (self, (guint64) mark + 1, side) - first;
  return *n_flows > 0 ? self->flows_by_mark[side] + first : NULL;
}

const TrcField *
trc_model_read_mark_field (const TrcModel *self, TrcMarkId id, const char *path, TrcEvent *buffer)
{
  const TrcDerivedMark *derived = trc_marks_get_derived (&self->marks, id);
  const TrcField *field;

  trc_store_read_event (self->marks.store, trc_marks_get_event (&self->marks, id), buffer);
  field = trc_event_lookup (buffer, path);
  if (field != NULL || derived == NULL || derived->end_event == TRC_EVENT_NONE ||
      derived->end_event == derived->event)
    return field;

  trc_store_read_event (self->marks.store, derived->end_event, buffer);
  return trc_event_lookup (buffer, path);
}

const TrcRange *
trc_model_find_loss (const TrcModel *self, gint64 time_ns)
{
  const TrcRange *loss = (const TrcRange *) self->losses->data;

  if (self->losses->len == 0)
    return NULL;

  for (guint length = self->losses->len; length > 1; length -= length / 2)
    loss += loss[length / 2 - 1].end_ns < time_ns ? length / 2 : 0;

  return loss->end_ns >= time_ns ? loss : NULL;
}

gboolean
trc_model_has_loss (const TrcModel *self, TrcRange time)
{
  const TrcRange *loss = trc_model_find_loss (self, time.begin_ns + 1);

  return loss != NULL && loss->begin_ns < time.end_ns;
}

const TrcThread *
trc_model_find_thread (const TrcModel *self,
                       const TrcStream *stream,
                       gint64 pid,
                       gint64 tid,
                       gint64 time_ns)
{
  const TrcThread *const *threads = (const TrcThread *const *) self->threads_by_tid->pdata;
  guint length = self->threads_by_tid->len;
  const TrcThread *found = NULL;

  /* Those with one tid are in the order of their births. */
  for (guint i = TRC_COUNT_WHILE (k, length, threads[k]->tid < tid);
       i < length && threads[i]->tid == tid && threads[i]->life.begin_ns <= time_ns; i++)
    {
      const TrcThread *thread = threads[i];

      if (thread->process->machine == stream->machine &&
          (pid != TRC_ID_NONE ? thread->process->pid == pid
                              : thread->states != NULL && thread->states->track->trace->outermost ==
                                                              stream->trace->outermost) &&
          (found == NULL || thread->process->trace->outermost == stream->trace->outermost))
        found = thread;
    }

  return found;
}

gboolean
trc_read_labelled_tid (const char *label, gint64 *tid)
{
  const char *space = strrchr (label, ' ');

  return space != NULL && g_ascii_string_to_signed (space + 1, 10, 1, G_MAXINT64, tid, NULL);
}

static gboolean
is_slice (const TrcModel *self, const TrcMark *mark)
{
  return mark->row->thread == NULL &&
         trc_model_get_kind (self, mark->signature) == TRC_MARK_SCHEDULER;
}

const TrcThread *
trc_model_get_mark_thread (const TrcModel *self, const TrcMark *mark)
{
  const TrcCpuHistory *cpu;
  gint64 tid;

  if (!is_slice (self, mark))
    return mark->row->thread;

  cpu = trc_schedule_find_switch (self->schedule, self->marks.store, mark->event);
  if (cpu != NULL)
    return trc_cpu_history_find_turn (cpu, &self->marks, mark->event).thread;

  return trc_read_labelled_tid (mark->signature->name->text, &tid)
             ? trc_model_find_thread (self, mark->signature->stream, TRC_ID_NONE, tid,
                                      mark->time.begin_ns)
             : NULL;
}

gint64
trc_model_get_mark_pid (const TrcModel *self, const TrcMark *mark)
{
  const TrcThread *thread = trc_model_get_mark_thread (self, mark);

  return (thread != NULL ? thread->process : mark->row->process)->pid;
}

gint64
trc_model_get_mark_tid (const TrcModel *self, const TrcMark *mark)
{
  gint64 tid;

  return is_slice (self, mark) && trc_read_labelled_tid (mark->signature->name->text, &tid)
             ? tid
             : mark->signature->track->tid;
}

TrcMarkKind
trc_model_get_kind (const TrcModel *self, const TrcSignature *signature)
{
  return trc_signature_get_mark_kind (signature, self->roles);
}

gboolean
trc_model_is_early (const TrcModel *self, const TrcMark *mark)
{
  return mark->time.begin_ns < self->time.begin_ns &&
         self->time.begin_ns - mark->time.end_ns < trc_range_get_length (mark->time);
}

const char *
trc_model_read_message (const TrcModel *self, TrcEventId event, TrcEvent *buffer)
{
  const TrcSignature *signature = trc_store_get_signature (self->marks.store, event);
  const TrcSource *source = signature->stream->trace->source;
  const TrcRole *role = self->events->roles[signature->id];
  const char *text = NULL;
  gsize length;

  if (role->message_path == NULL)
    return "";

  if (source->format->find_message != NULL)
    text = source->format->find_message (source, trc_store_get_locator (self->marks.store, event),
                                         &length);
  if (text != NULL && g_utf8_validate_len (text, length, NULL))
    {
      trc_event_forget_fields (buffer);
      return memcpy (trc_arena_alloc (&buffer->arena, length + 1), text, length);
    }

  trc_store_read_event (self->marks.store, event, buffer);
  return trc_field_get_string (trc_event_find_field (buffer, role->message_path), "");
}

const char *
trc_model_read_mark_message (const TrcModel *self, TrcMarkId id, TrcEvent *buffer)
{
  const TrcDerivedMark *derived = trc_get_scheduled_state (self, id);
  TrcThreadState state = trc_model_get_state (self, trc_marks_get_signature_id (&self->marks, id));
  g_autofree char *text = NULL;

  if (derived == NULL || state == TRC_THREAD_RUNNING)
    {
      TrcEventId event = trc_marks_get_event (&self->marks, id);
      const char *given = (id & TRC_MARK_DERIVED) != 0
                              ? trc_mark_messages_find (self->messages, self->marks.store, event)
                              : NULL;

      return given != NULL ? given : trc_model_read_message (self, event, buffer);
    }

  text = state == TRC_THREAD_RUNNABLE ? trc_dup_holder_message (self, id)
                                      : trc_dup_sleep_message (self, id, buffer);

  trc_store_read_event (self->marks.store, derived->event, buffer);
  return memcpy (trc_arena_alloc (&buffer->arena, strlen (text) + 1), text, strlen (text));
}
