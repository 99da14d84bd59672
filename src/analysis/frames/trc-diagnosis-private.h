/* Takes the causes that marks give down to thread states and functions. */

#pragma once

#include "analysis/frames/trc-blame-private.h"
#include "analysis/frames/trc-history-private.h"

typedef struct _TrcDiagnosis TrcDiagnosis;

/* For one worker. @history is that of @source, and must outlast the diagnosis. */
TrcDiagnosis *trc_diagnosis_new (const TrcFrameSource *source, TrcHistory *history);
void trc_diagnosis_free (TrcDiagnosis *self);

/* As trc_blame_frame(), but in the order of their rank. The array belongs to @self, and lasts until
 * the next call. */
GArray *
trc_diagnose_frame (TrcDiagnosis *self, TrcBlame *blame, gint64 gap_begin_ns, TrcRange work);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcDiagnosis, trc_diagnosis_free)
