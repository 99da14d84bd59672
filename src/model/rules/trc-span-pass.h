/* The pass that pairs begin and end events into marks, for every format. Where the scheduler was
 * traced, it also moves the other events of a CPU to the thread that ran there. */

#pragma once

#include "model/rules/trc-bindings.h"
#include "model/rules/trc-schedule.h"
#include "model/trc-mark-messages.h"

/* What the pass adds to, besides making marks. */
typedef struct
{
  GArray *flows;            /* TrcFlow, for each span between processes. */
  GArray *stray_ends;       /* TrcEventId: ends, by their role, that found nothing to close. */
  GHashTable *paired_rules; /* Each TrcRule that has paired two events. */
  TrcMarkMessages *messages;
} TrcSpanFindings;

/* Returns TrcDerivedMark, in the order of TrcMarks.derived. */
GArray *trc_run_span_pass (const TrcBindings *bindings,
                           TrcNameTable *names,
                           const TrcSchedule *schedule,
                           TrcSpanFindings findings,
                           GCancellable *cancellable);
