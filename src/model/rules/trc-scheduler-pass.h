/* The pass that reads switches, wake-ups, births and exits, and feeds them to a TrcScheduler. */

#pragma once

#include "model/derive/trc-counter-set.h"
#include "model/rules/trc-bindings.h"
#include "model/rules/trc-schedule.h"

/* Adds to @threads, @schedule and @counters, and returns what trc_scheduler_finish() does. */
GArray *trc_run_scheduler_pass (const TrcBindings *bindings,
                                TrcRange time,
                                TrcThreadTable *threads,
                                TrcSchedule *schedule,
                                TrcCounterSet *counters,
                                GCancellable *cancellable);
