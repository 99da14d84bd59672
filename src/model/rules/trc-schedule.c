#include "model/rules/trc-schedule.h"

#include "base/trc-run.h"
#include "model/rules/trc-tuple-map.h"

#define NO_THREAD G_MAXINT32

typedef struct
{
  TrcEventId event;
  guint32 thread : 31; /* Its index, or NO_THREAD. */
  guint32 is_doubted : 1;
} Switch;

struct _TrcCpuHistory
{
  TrcTuple key;
  const TrcSchedule *schedule;
  const TrcRow *interrupts;
  GArray *switches;
  guint n_passed;
};

struct _TrcSchedule
{
  const TrcThreadTable *threads;
  TrcTupleMap cpus;
  guint n_cpus;
  gboolean shows_timers;
  gboolean shows_devices;
  GArray *notes;

  /* TrcThread, by the index of its TrcThreadInfo. It takes the place of @threads at the finish. */
  GPtrArray *model_threads;
};

static void
clear_history (gpointer data)
{
  g_array_unref (((TrcCpuHistory *) data)->switches);
}

TrcSchedule *
trc_schedule_new (const TrcThreadTable *threads)
{
  TrcSchedule *self = g_new (TrcSchedule, 1);

  *self = (TrcSchedule){ threads,
                         { trc_set_new (clear_history) },
                         .notes = g_array_new (FALSE, FALSE, sizeof (TrcStateNote)),
                         .model_threads = g_ptr_array_new () };
  return self;
}

void
trc_schedule_free (TrcSchedule *self)
{
  trc_tuple_map_clear (&self->cpus);
  g_array_unref (self->notes);
  g_ptr_array_unref (self->model_threads);
  g_free (self);
}

TrcCpuHistory *
trc_schedule_get_cpu (TrcSchedule *self, const TrcStream *stream, gint64 cpu)
{
  TrcCpuHistory *history = trc_tuple_map_get (
      &self->cpus, (TrcTuple){ stream->trace, cpu, stream->machine }, sizeof *history);

  if (history->switches == NULL)
    {
      self->n_cpus++;
      history->schedule = self;
      history->switches = g_array_new (FALSE, FALSE, sizeof (Switch));
    }

  return history;
}

TrcCpuHistory *
trc_schedule_find_cpu (const TrcSchedule *self, const TrcStream *stream, gint64 cpu)
{
  return trc_tuple_map_find (&self->cpus, (TrcTuple){ stream->trace, cpu, stream->machine });
}

void
trc_cpu_history_add (TrcCpuHistory *self, TrcEventId event, const TrcThreadInfo *thread)
{
  GPtrArray *threads = self->schedule->model_threads;

  if (thread != NULL && thread->index >= threads->len)
    g_ptr_array_set_size (threads, (int) thread->index + 1);

  g_array_append_vals (self->switches,
                       &(Switch){ event, thread != NULL ? thread->index : NO_THREAD }, 1);
}

void
trc_cpu_history_doubt (TrcCpuHistory *self)
{
  if (self->switches->len > 0)
    g_array_index (self->switches, Switch, self->switches->len - 1).is_doubted = TRUE;
}

void
trc_schedule_add_note (TrcSchedule *self, TrcStateNote note)
{
  g_array_append_val (self->notes, note);
}

const TrcThreadInfo *
trc_cpu_history_seek (TrcCpuHistory *self,
                      const TrcStore *store,
                      TrcEventId event,
                      gboolean is_after)
{
  const Switch *switches = (const Switch *) self->switches->data;

  while (self->n_passed < self->switches->len &&
         (switches[self->n_passed].event == event
              ? is_after
              : trc_event_goes_before (store, switches[self->n_passed].event, event)))
    self->n_passed++;

  if (self->n_passed == 0 || switches[self->n_passed - 1].thread == NO_THREAD)
    return NULL;

  return trc_thread_table_get_at (self->schedule->threads, switches[self->n_passed - 1].thread);
}

static int
compare_notes (gconstpointer data_a, gconstpointer data_b)
{
  const TrcStateNote *a = data_a, *b = data_b;

  if (a->of_event != b->of_event)
    return a->of_event < b->of_event ? -1 : 1;

  return (int) a->type - (int) b->type;
}

/* The timers of the wheel are not among these: they run later, in a soft interrupt. */
static gboolean
is_hard_timer (const char *name)
{
  return strstr (name, "timer") != NULL && !g_str_equal (name, "timer");
}

void
trc_schedule_finish (TrcSchedule *self, const TrcModel *model)
{
  const GPtrArray *signatures = model->marks.store->signatures;

  for (guint i = 0; i < self->model_threads->len; i++)
    self->model_threads->pdata[i] = (gpointer) trc_thread_table_get_at (self->threads, i)->thread;
  self->threads = NULL;

  /* The sort is stable. */
  g_array_sort (self->notes, compare_notes);

  for (guint i = 0; i < signatures->len && self->n_cpus > 0; i++)
    {
      const TrcSignature *signature = signatures->pdata[i];
      const TrcRow *row = model->rows_by_signature[i];
      TrcCpuHistory *cpu = row != NULL && row->thread == NULL &&
                                   trc_model_get_kind (model, signature) == TRC_MARK_INTERRUPT
                               ? trc_schedule_find_cpu (self, signature->stream, signature->cpu)
                               : NULL;

      if (cpu == NULL)
        continue;

      if (cpu->interrupts == NULL || row->index < cpu->interrupts->index)
        cpu->interrupts = row;
      self->shows_timers |= is_hard_timer (signature->name->text);
      self->shows_devices |= g_str_has_prefix (signature->name->text, "IRQ ");
    }
}

const TrcDerivedMark *
trc_get_scheduled_state (const TrcModel *model, TrcMarkId state)
{
  const TrcDerivedMark *mark = trc_marks_get_derived (&model->marks, state);

  if (mark == NULL || trc_model_get_state (model, mark->signature_id) == TRC_THREAD_UNKNOWN ||
      trc_model_get_kind (model, trc_store_get_signature (model->marks.store, mark->event)) ==
          TRC_MARK_SCHEDULER)
    return NULL;

  return mark;
}

guint
trc_schedule_count_cpus (const TrcSchedule *self)
{
  return self->n_cpus;
}

static guint
count_until (const TrcCpuHistory *self, const TrcStore *store, TrcEventId event)
{
  const Switch *switches = (const Switch *) self->switches->data;

  return TRC_COUNT_WHILE (i, self->switches->len,
                          !trc_event_goes_before (store, event, switches[i].event));
}

const TrcCpuHistory *
trc_schedule_find_switch (const TrcSchedule *self, const TrcStore *store, TrcEventId event)
{
  const TrcSignature *signature = trc_store_get_signature (store, event);
  const TrcCpuHistory *cpu =
      trc_schedule_find_cpu (self, signature->stream, MAX (signature->cpu, 0));
  guint count = cpu != NULL ? count_until (cpu, store, event) : 0;

  return count > 0 && g_array_index (cpu->switches, Switch, count - 1).event == event ? cpu : NULL;
}

const TrcStateNote *
trc_schedule_find_notes (const TrcSchedule *self,
                         TrcEventId event,
                         TrcStateNoteType type,
                         guint *n_notes)
{
  const TrcStateNote *notes = (const TrcStateNote *) self->notes->data, key = { event, type };
  guint first = TRC_COUNT_WHILE (i, self->notes->len, compare_notes (&notes[i], &key) < 0);

  *n_notes = TRC_COUNT_WHILE (i, self->notes->len, compare_notes (&notes[i], &key) <= 0) - first;
  return *n_notes > 0 ? notes + first : NULL;
}

TrcTurn
trc_cpu_history_get_turn (const TrcCpuHistory *self, const TrcMarks *marks, guint index)
{
  const Switch *switches = (const Switch *) self->switches->data;
  TrcTurn turn = { index, TRC_RANGE_ALL, TRC_EVENT_NONE };

  if (index < self->switches->len)
    turn.time.end_ns = trc_store_get_time (marks->store, switches[index].event);
  if (index == 0)
    return turn;

  turn.event = switches[index - 1].event;
  turn.time.begin_ns = trc_store_get_time (marks->store, turn.event);
  turn.is_known = !switches[index - 1].is_doubted;
  if (switches[index - 1].thread != NO_THREAD)
    {
      turn.thread = self->schedule->model_threads->pdata[switches[index - 1].thread];
      turn.is_known &= turn.thread != NULL;
    }

  return turn;
}

TrcTurn
trc_cpu_history_find_turn (const TrcCpuHistory *self, const TrcMarks *marks, TrcEventId event)
{
  return trc_cpu_history_get_turn (self, marks, count_until (self, marks->store, event));
}

TrcTurn
trc_cpu_history_find_turn_at (const TrcCpuHistory *self, const TrcMarks *marks, gint64 time_ns)
{
  const Switch *switches = (const Switch *) self->switches->data;

  return trc_cpu_history_get_turn (
      self, marks,
      TRC_COUNT_WHILE (i, self->switches->len,
                       trc_store_get_time (marks->store, switches[i].event) <= time_ns));
}

const TrcRow *
trc_cpu_history_get_interrupts (const TrcCpuHistory *self)
{
  return self->interrupts;
}

gboolean
trc_cpu_history_shows_all_interrupts (const TrcCpuHistory *self)
{
  return self->interrupts != NULL && self->schedule->shows_timers && self->schedule->shows_devices;
}
