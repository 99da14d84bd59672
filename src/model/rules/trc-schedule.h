/* Which thread ran on each CPU. The scheduler pass writes it, and later passes read it. */

#pragma once

#include "ir/trc-store.h"
#include "model/derive/trc-thread-table.h"

typedef struct _TrcSchedule TrcSchedule;
typedef struct _TrcCpuHistory TrcCpuHistory;

/* @threads must outlast it. */
TrcSchedule *trc_schedule_new (const TrcThreadTable *threads);
void trc_schedule_free (TrcSchedule *self);

/* The history of a CPU of the machine of @stream. The first adds one if there is none, and the
 * second returns NULL. */
TrcCpuHistory *trc_schedule_get_cpu (TrcSchedule *self, const TrcStream *stream, gint64 cpu);
TrcCpuHistory *trc_schedule_find_cpu (const TrcSchedule *self, const TrcStream *stream, gint64 cpu);

/* From @event on, @thread runs; NULL stands for none. Switches must be added in time order. */
void trc_cpu_history_add (TrcCpuHistory *self, TrcEventId event, const TrcThreadInfo *thread);

/* The thread that ran just before @event, or just after it, or NULL. The history keeps its place,
 * so ask in time order and from one thread. */
const TrcThreadInfo *trc_cpu_history_seek (TrcCpuHistory *self,
                                           const TrcStore *store,
                                           TrcEventId event,
                                           gboolean is_after);
