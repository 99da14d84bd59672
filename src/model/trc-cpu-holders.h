/* Who held the CPU that a thread waited for.
 *
 * A wait follows its thread from queue to queue, as far as the trace shows migrations. After the
 * last of those it counts for the CPU on which the thread then ran, except while that was idle. */

#pragma once

#include "model/trc-model.h"

/* In the message of a wait, this follows the name and id of a thread. Written traces hold it. */
#define TRC_HELD_THE_CPU " held the CPU for "

typedef struct
{
  const TrcThread *thread; /* NULL for the time in which the CPU was idle, or is not known. */
  gboolean is_idle;
  gint64 held_ns;
  TrcMarkId longest; /* Its slice that kept the thread waiting longest, or TRC_MARK_NONE. */
} TrcCpuHolder;

/* Lists TrcCpuHolder, the longest first, for the waits of @thread in @range. Their times add up to
 * that of the waits. The cost grows with the switches in those. */
GArray *trc_list_cpu_holders (const TrcModel *model,
                              const TrcThread *thread,
                              TrcRange range,
                              GCancellable *cancellable);

/* The same for an array of TrcThread. */
GArray *trc_list_cpu_holders_of_all (const TrcModel *model,
                                     const GPtrArray *threads,
                                     TrcRange range,
                                     GCancellable *cancellable);

/* The CPU that a thread ran on in @state, waited for last, or had left. May be TRC_CPU_NONE. */
gint32 trc_get_state_cpu (const TrcModel *model, TrcMarkId state);

/* The CPU that a thread had been queued on, if the trace does not show when it moved from there to
 * the one that it ran on. Else TRC_CPU_NONE. */
gint32 trc_find_unseen_move (const TrcModel *model, TrcMarkId state);

/* The cost of these two is bounded: a wait of thousands of switches is only probed. */
const TrcThread *trc_find_longest_holder (const TrcModel *model, TrcMarkId state);
char *trc_dup_holder_message (const TrcModel *model, TrcMarkId state);
