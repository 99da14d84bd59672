/* Which thread ran on each CPU. The scheduler pass writes it, later passes read it, and the model
 * keeps it to say who woke a thread and who held its CPU. */

#pragma once

#include "model/derive/trc-thread-table.h"
#include "model/trc-model.h"

typedef struct _TrcSchedule TrcSchedule;
typedef struct _TrcCpuHistory TrcCpuHistory;

/* The time from one switch of a CPU to the next. */
typedef struct
{
  guint index; /* How many switches came before it ends. The first turn has no beginning. */
  TrcRange time;
  TrcEventId event;        /* The switch that begins it, or TRC_EVENT_NONE. */
  const TrcThread *thread; /* NULL if the CPU was idle. */
  gboolean is_known;       /* Not before the first switch, or if another thread left in the end. */
} TrcTurn;

typedef enum
{
  TRC_NOTE_MOVE,   /* Of the event that begins a wait: the thread went to the queue of @cpu. */
  TRC_NOTE_REASON, /* Of the event that begins a sleep: @event says where it slept. */
  TRC_NOTE_WAKING, /* Of the event that ends a sleep: the waker had begun before the sleep. */
} TrcStateNoteType;

/* What only some states have. */
typedef struct
{
  TrcEventId of_event;
  TrcStateNoteType type;
  TrcEventId event;
  gint32 cpu;
} TrcStateNote;

/* @threads must last until trc_schedule_finish(). */
TrcSchedule *trc_schedule_new (const TrcThreadTable *threads);
void trc_schedule_free (TrcSchedule *self);

/* The history of a CPU of the machine of @stream. The first adds one if there is none, and the
 * second returns NULL. */
TrcCpuHistory *trc_schedule_get_cpu (TrcSchedule *self, const TrcStream *stream, gint64 cpu);
TrcCpuHistory *trc_schedule_find_cpu (const TrcSchedule *self, const TrcStream *stream, gint64 cpu);

/* From @event on, @thread runs; NULL stands for none. Switches must be added in time order. */
void trc_cpu_history_add (TrcCpuHistory *self, TrcEventId event, const TrcThreadInfo *thread);

/* The next switch shows that the latest did not hold until then. */
void trc_cpu_history_doubt (TrcCpuHistory *self);

void trc_schedule_add_note (TrcSchedule *self, TrcStateNote note);

/* The thread that ran just before @event, or just after it, or NULL. The history keeps its place,
 * so ask in time order and from one thread. */
const TrcThreadInfo *trc_cpu_history_seek (TrcCpuHistory *self,
                                           const TrcStore *store,
                                           TrcEventId event,
                                           gboolean is_after);

/* Ties it to the threads and rows of @model. What follows is for afterwards, and for any thread. */
void trc_schedule_finish (TrcSchedule *self, const TrcModel *model);

/* Returns NULL unless @state was worked out from switches, and not stated by its trace. */
const TrcDerivedMark *trc_get_scheduled_state (const TrcModel *model, TrcMarkId state);

guint trc_schedule_count_cpus (const TrcSchedule *self);

/* The history that has @event as a switch, or NULL. */
const TrcCpuHistory *
trc_schedule_find_switch (const TrcSchedule *self, const TrcStore *store, TrcEventId event);

/* The notes of one type on @event, in time order. */
const TrcStateNote *trc_schedule_find_notes (const TrcSchedule *self,
                                             TrcEventId event,
                                             TrcStateNoteType type,
                                             guint *n_notes);

/* The turn that @event lies in or begins, and the one that goes on from @time_ns. */
TrcTurn
trc_cpu_history_find_turn (const TrcCpuHistory *self, const TrcMarks *marks, TrcEventId event);
TrcTurn
trc_cpu_history_find_turn_at (const TrcCpuHistory *self, const TrcMarks *marks, gint64 time_ns);

/* The last turn reaches to the limit of time. */
TrcTurn trc_cpu_history_get_turn (const TrcCpuHistory *self, const TrcMarks *marks, guint index);

/* The row with the CPU's interrupts, or NULL. */
const TrcRow *trc_cpu_history_get_interrupts (const TrcCpuHistory *self);

/* Whether those of both timers and devices were recorded. On x86 they are different events. */
gboolean trc_cpu_history_shows_all_interrupts (const TrcCpuHistory *self);
