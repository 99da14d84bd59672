/* A stall is a run of slow frames that follow one another and have one main cause. It is what a
 * person sees as one hitch. */

#pragma once

#include "analysis/frames/trc-frame-selection.h"
#include "analysis/trc-listing.h"

/* A start-up that loses less is like any other. */
#define TRC_LONG_STARTUP_NS (500 * TRC_NS_PER_MS)

typedef struct
{
  TrcRun slow; /* Positions among the slow frames. */
  guint worst; /* The position of the frame that stands for it: the longest that has a cause. */
  TrcRange time;
  gint64 lost_ns;
  gboolean is_startup;
} TrcStall;

/* For the analysis, which keeps the result as the source's stalls. */
GArray *trc_find_stalls (const TrcFrameSource *source);

static inline const TrcStall *
trc_frame_source_get_stall (const TrcFrameSource *self, guint number)
{
  return &g_array_index (self->stalls, TrcStall, number);
}

/* The number of the stall that holds the slow frame at @position, in O(log n). */
guint trc_frame_source_find_stall (const TrcFrameSource *self, guint position);

/* Returns NULL if the frame at @index is not slow. */
const TrcStall *trc_frame_source_lookup_stall (const TrcFrameSource *self, guint index);

/* The main cause of its worst frame, or NULL. */
const TrcCause *trc_stall_get_cause (const TrcStall *self, const TrcFrameSource *source);

/* The time that a frame took beyond its budget, or all of it if it was dropped. Frames may overlap,
 * so what lies before *@reach_ns is left out, and that moves to the frame's end. */
gint64 trc_slow_frame_measure_lost (const TrcSlowFrame *self,
                                    const TrcFrameSource *source,
                                    gint64 *reach_ns);

/* Lists as guint32 the numbers of the stalls that have a selected frame. TRC_ORDER_DURATION is by
 * the time lost, TRC_ORDER_GROUP by the number of frames, TRC_ORDER_TYPE by kind and TRC_ORDER_NAME
 * by cause. Returns NULL if cancelled. */
GArray *trc_list_stalls (const TrcFrameSource *source,
                         const TrcSelection *selection,
                         TrcSortOrder sort,
                         GCancellable *cancellable);
