/* The rule engine derives marks, flows, counters and threads from the events that rules and roles
 * give a meaning. It runs these passes, each over its own events:
 *
 *   names      `names` and `binary` rules   fills a TrcNameTable
 *   counters   `counter` and `heap` rules   needs the names
 *   scheduler  switches, wake-ups, lives    fills a TrcCpuHistory for each CPU
 *   spans      `span` rules and roles       needs the names and the histories
 *   calls      trc-call-passes.h            need the names and the spans
 *
 * trc-pass.h says how a pass uses the cores. */

#pragma once

#include "model/derive/trc-counter-set.h"
#include "model/rules/trc-bindings.h"
#include "model/trc-model.h"

/* Sets the derived marks of @model, whose times must be set, and adds to its flows, stray ends and
 * problems. */
void trc_run_rule_engine (const TrcBindings *bindings,
                          TrcModel *model,
                          TrcThreadTable *threads,
                          TrcCounterSet *counters,
                          GCancellable *cancellable);
