/* Tells a stall between two frames from an idle window. docs/frames.md gives the rule. */

#pragma once

#include "analysis/frames/trc-blame-private.h"

/* In paces. Between instants, a frame that is longer is a gap. */
#define TRC_INSTANTS_LIMIT 1.5

typedef struct
{
  gint64 stalled_since_ns; /* Since when the frame was wanted, or TRC_TIME_NONE if it was not. */
  TrcDoubtType doubt;      /* Only if it was not. */
} TrcGapVerdict;

typedef struct _TrcGaps TrcGaps;

TrcGaps *trc_gaps_new (const TrcFrameSource *source);
void trc_gaps_free (TrcGaps *self);

/* Whether a refresh went by without a frame before this one. */
gboolean trc_gaps_is_behind (const TrcGaps *self, guint index);

/* Judges the @time before a frame that is behind. */
TrcGapVerdict trc_gaps_judge (const TrcGaps *self, TrcBlame *blame, guint index, TrcRange time);

/* Judges the time from the last frame to the end of the trace, in which a hang leaves no mark. */
TrcDoubtType trc_gaps_judge_end (const TrcGaps *self, TrcBlame *blame, TrcRange time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcGaps, trc_gaps_free)
