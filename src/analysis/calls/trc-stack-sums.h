/* The selected stack samples, added up by call site on all cores. */

#pragma once

#include "analysis/calls/trc-flame.h"

/* Samples of one group. */
typedef struct
{
  const TrcCallSite *site;
  gint64 weight;
  guint count;
  TrcEventId first;
  TrcEventId heaviest;
  gint64 heaviest_weight;
} TrcStackSum;

/* Lists TrcStackSum, by the time of their first samples. A call site may have several. Returns NULL
 * if the weight is TRC_WEIGHT_CPU, and the time that one of the samples stands for is not known. */
GArray *trc_sum_stacks (const TrcModel *model,
                        const TrcStackSamples *all,
                        const TrcSelection *selection,
                        const TrcFlameOptions *options,
                        GCancellable *cancellable);
