/* Times the calls of function_graph within one piece.
 *
 * An exit says when its call began and ended. That is what trace-cmd prints, and it is finer than
 * the times of the records, which stand still while the global clock waits for another CPU. But it
 * is on a clock of its own. So an outermost call begins at its record, and all within it is placed
 * from there. An entry or exit whose partner is in another piece keeps the time of its record. */

#pragma once

#include "ir/trc-message.h"

typedef struct
{
  const TrcSignature *signature;
  guint64 locator;
  gint64 time_ns; /* Of its record. */
  gint64 function;
  gint32 tid;
} TrcDatCall;

typedef struct _TrcDatCalls TrcDatCalls;

TrcDatCalls *trc_dat_calls_new (void);
void trc_dat_calls_free (TrcDatCalls *self);

void trc_dat_calls_enter (TrcDatCalls *self, TrcDatCall call);

/* The times are as the exit states them, or TRC_TIME_NONE. */
void trc_dat_calls_leave (TrcDatCalls *self, TrcDatCall call, gint64 begin_ns, gint64 end_ns);

void trc_dat_calls_send (TrcDatCalls *self, TrcBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcDatCalls, trc_dat_calls_free)
