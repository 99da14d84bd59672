/* Tells a stall between two frames from an idle window. docs/frames.md gives the rule. */

#pragma once

#include "analysis/frames/trc-blame-private.h"
#include "analysis/frames/trc-history-private.h"

/* In paces. Between instants, a frame that is longer is a gap. */
#define TRC_INSTANTS_LIMIT 1.5

typedef struct
{
  gint64 stalled_since_ns; /* Since when the frame was wanted, or TRC_TIME_NONE if it was not. */
  TrcDoubtType doubt;      /* Only if it was not. */
} TrcGapVerdict;

typedef struct _TrcGaps TrcGaps;

/* @history is that of @source, and must outlast the result. */
TrcGaps *trc_gaps_new (const TrcFrameSource *source, TrcHistory *history);
void trc_gaps_free (TrcGaps *self);

/* Whether a refresh went by without a frame before this one. */
gboolean trc_gaps_is_behind (const TrcGaps *self, guint index);

/* Judges the @time before a frame that is behind. */
TrcGapVerdict trc_gaps_judge (const TrcGaps *self, TrcBlame *blame, guint index, TrcRange time);

/* Lists as TrcRange the parts of @time in which the thread was away from its main loop for long
 * enough to be noticed. */
GArray *trc_gaps_list_freezes (const TrcGaps *self, TrcRange time);

/* Judges the time from the last frame to the end of the trace, in which a hang leaves no mark. It
 * is given in @doubted, which is narrowed to the part that is in doubt. */
TrcDoubtType trc_gaps_judge_end (const TrcGaps *self, TrcBlame *blame, TrcRange *doubted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcGaps, trc_gaps_free)
