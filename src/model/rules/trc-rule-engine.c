#include "model/rules/trc-rule-engine.h"

#include "base/trc-self-marks.h"
#include "model/rules/trc-call-passes.h"
#include "model/rules/trc-counter-pass.h"
#include "model/rules/trc-mark-list.h"
#include "model/rules/trc-name-pass.h"
#include "model/rules/trc-rule-misses.h"
#include "model/rules/trc-scheduler-pass.h"
#include "model/rules/trc-span-pass.h"

static void
run_passes (const TrcBindings *bindings,
            TrcModel *model,
            TrcThreadTable *threads,
            TrcCounterSet *counters,
            GHashTable *paired_rules,
            GCancellable *cancellable)
{
  TRC_MARK_BLOCK ("Apply rules");
  g_autoptr (TrcNameTable) names = trc_run_name_pass (bindings, cancellable);
  TrcSchedule *schedule = model->schedule;
  GArray *states, *spans;

  trc_run_counter_pass (bindings, names, counters, cancellable);
  states = trc_run_scheduler_pass (bindings, model->time, threads, schedule, counters, cancellable);
  spans = trc_run_span_pass (
      bindings, names, schedule,
      (TrcSpanFindings){ model->flows, model->stray_ends, paired_rules, model->messages },
      cancellable);

  g_array_unref (model->marks.derived);
  model->marks.derived = trc_merge_derived_marks (states, spans, model->marks.store);

  trc_run_transaction_pass (bindings, model, cancellable);
  trc_run_delivery_pass (bindings, names, model, cancellable);
  trc_run_request_pass (bindings, model, cancellable);
}

void
trc_run_rule_engine (const TrcBindings *bindings,
                     TrcModel *model,
                     TrcThreadTable *threads,
                     TrcCounterSet *counters,
                     GCancellable *cancellable)
{
  g_autoptr (GHashTable) paired_rules = g_hash_table_new (NULL, NULL);

  if (!trc_bindings_is_empty (bindings))
    run_passes (bindings, model, threads, counters, paired_rules, cancellable);
  trc_report_rule_misses (model->rules, bindings, paired_rules, model->problems, cancellable);
}
