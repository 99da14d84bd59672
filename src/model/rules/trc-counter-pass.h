/* The pass that makes counters: of a field that is plotted, and of the heap. */

#pragma once

#include "model/derive/trc-counter-set.h"
#include "model/rules/trc-bindings.h"

void trc_run_counter_pass (const TrcBindings *bindings,
                           TrcNameTable *names,
                           TrcCounterSet *counters,
                           GCancellable *cancellable);
