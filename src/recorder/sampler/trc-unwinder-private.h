/* Keeps the mappings of each process, and turns snapshots into lists of addresses. */

#pragma once

#include "recorder/sampler/trc-observation-private.h"
#include "recorder/trc-namer-private.h"

typedef struct _TrcUnwinder TrcUnwinder;

/* A mapping goes to @output when a stack first uses it, and each address to @namer. */
TrcUnwinder *trc_unwinder_new (TrcObservationQueue *output, TrcNamer *namer);
void trc_unwinder_free (TrcUnwinder *self);

/* For a fork, a map, a list of maps, or the end of a process. */
void trc_unwinder_update_maps (TrcUnwinder *self, const TrcObservation *change);

/* Replaces the observation's snapshot with its stack. Returns FALSE if that lacks outer callers. */
gboolean trc_unwinder_unwind (TrcUnwinder *self, TrcObservation *observation);
