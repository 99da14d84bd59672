#include "model/rules/trc-schedule.h"

#include "model/rules/trc-tuple-map.h"

#define NO_THREAD G_MAXUINT32

typedef struct
{
  TrcEventId event;
  guint32 thread; /* Its index, or NO_THREAD. */
} Switch;

struct _TrcCpuHistory
{
  TrcTuple key;
  const TrcThreadTable *threads;
  GArray *switches;
  guint n_passed;
};

struct _TrcSchedule
{
  const TrcThreadTable *threads;
  TrcTupleMap cpus;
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

  *self = (TrcSchedule){ threads, { trc_set_new (clear_history) } };
  return self;
}

void
trc_schedule_free (TrcSchedule *self)
{
  trc_tuple_map_clear (&self->cpus);
  g_free (self);
}

TrcCpuHistory *
trc_schedule_get_cpu (TrcSchedule *self, const TrcStream *stream, gint64 cpu)
{
  TrcCpuHistory *history = trc_tuple_map_get (
      &self->cpus, (TrcTuple){ stream->trace, cpu, stream->machine }, sizeof *history);

  if (history->switches == NULL)
    {
      history->threads = self->threads;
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
  g_array_append_vals (self->switches,
                       &(Switch){ event, thread != NULL ? thread->index : NO_THREAD }, 1);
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

  return trc_thread_table_get_at (self->threads, switches[self->n_passed - 1].thread);
}
