#pragma once

#include "analysis/frames/trc-frames.h"

static inline guint
trc_frame_source_get_fallback (const TrcFrameSource *self)
{
  return self->producer != NULL ? self->producer->fallback : 0;
}

/* trc-frame-finder.c: adds the sources, with their frames and budgets. */
void
trc_frames_find_sources (TrcFrames *analysis, TrcFrameOptions options, GCancellable *cancellable);

/* trc-frame-source.c. The source belongs to @self. */
TrcFrameSource *
trc_frames_add_source (TrcFrames *self, const TrcSignature *signature, const char *output);
void trc_frame_source_free (TrcFrameSource *self);

/* trc-frame-reports.c. @marks are those of the producer's drop mark. */
void trc_frame_source_read_reports (TrcFrameSource *self);
void trc_frame_source_count_drops (TrcFrameSource *self, const GArray *marks);

/* Once all sources are read: what one says may depend on the others. */
void trc_frames_settle_reports (TrcFrames *self);

/* trc-frame-budget.c */

/* The interval that @times_ns, which are sorted, keep when nothing disturbs them, or 0. */
gint64 trc_estimate_interval (const GArray *times_ns);

/* The same for a counter of @trace that flips between 0 and 1, and whose name begins with @prefix.
 */
gint64
trc_estimate_counter_interval (const TrcModel *model, const TrcTrace *trace, const char *prefix);

/* The refresh interval that the trace's environment gives, or 0. */
gint64 trc_find_stated_interval (const TrcTrace *trace);

/* Turns the interval that the trace gave, or else that of the starts of @marks, into the budget and
 * the pace. @chosen_ns may be 0. */
void trc_frame_source_settle_budget (TrcFrameSource *self, const GArray *marks, gint64 chosen_ns);

/* The share of the intervals between @marks, which are sorted, that lie near their median. */
double trc_measure_regularity (const TrcModel *model, const GArray *marks);

/* trc-frame-verdict.c: finds the slow frames and their causes. Returns how well the source's own
 * work explains them. */
double trc_frame_source_judge (TrcFrameSource *source, GCancellable *cancellable);
