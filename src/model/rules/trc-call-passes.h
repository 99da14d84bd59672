/* The passes that follow calls and messages from one thread or process to another. */

#pragma once

#include "model/rules/trc-bindings.h"
#include "model/trc-model.h"

/* Each merges its marks into those of @model, which must hold the spans already, and adds to its
 * flows. */
void
trc_run_transaction_pass (const TrcBindings *bindings, TrcModel *model, GCancellable *cancellable);
void trc_run_delivery_pass (const TrcBindings *bindings,
                            TrcNameTable *names,
                            TrcModel *model,
                            GCancellable *cancellable);
void trc_run_request_pass (const TrcBindings *bindings, TrcModel *model, GCancellable *cancellable);

/* Whether the tracer dropped events between two that it kept. */
static inline gboolean
trc_model_has_loss_between (const TrcModel *model, TrcEventId first, TrcEventId last)
{
  const TrcRange *loss =
      trc_model_find_loss (model, trc_store_get_time (model->marks.store, first) + 1);

  return loss != NULL && loss->begin_ns < trc_store_get_time (model->marks.store, last);
}
