#include "analysis/frames/trc-frame-selection.h"

#include "analysis/filter/trc-filter.h"

TrcMarkId
trc_slow_frame_get_culprit (const TrcFrameSource *source, const TrcSlowFrame *frame)
{
  const TrcCause *cause = trc_frame_source_get_cause (source, frame, 0);

  return cause != NULL && cause->type != TRC_CAUSE_UNMARKED && cause->mark != TRC_MARK_NONE
             ? cause->mark
             : trc_frame_source_get_mark (source, frame->index);
}

gboolean
trc_selection_has_frame_source (const TrcSelection *self, const TrcFrameSource *source)
{
  const TrcFilter *filter = trc_selection_get_filter (self);

  return trc_selection_has_row (self, source->row) &&
         (filter == NULL ||
          trc_filter_keeps_process (filter, source->analysis->model, source->row));
}

gboolean
trc_selection_matches_slow_frame (const TrcSelection *self,
                                  const TrcFrameSource *source,
                                  guint position)
{
  const TrcSlowFrame *frame = trc_frame_source_get_slow (source, position);
  const TrcCause *cause = trc_frame_source_get_cause (source, frame, 0);
  const TrcFilter *filter = trc_selection_get_filter (self);

  return trc_selection_has_row (self, source->row) &&
         (filter == NULL ||
          trc_filter_keeps_frame (filter, source->analysis->model,
                                  trc_frame_source_get_mark (source, frame->index),
                                  trc_slow_frame_get_culprit (source, frame),
                                  cause != NULL ? cause->lead.stack : NULL));
}
