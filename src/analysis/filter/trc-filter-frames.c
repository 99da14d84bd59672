#include "analysis/filter/trc-filter-frames.h"

#include "analysis/filter/trc-filter.h"
#include "analysis/frames/trc-frame-summary.h"

TrcMarkId
trc_slow_frame_get_culprit (const TrcFrameSource *source, const TrcSlowFrame *frame)
{
  const TrcCause *cause = trc_frame_source_get_cause (source, frame, 0);

  return cause != NULL && cause->type != TRC_CAUSE_UNMARKED && cause->mark != TRC_MARK_NONE
             ? cause->mark
             : trc_frame_source_get_mark (source, frame->index);
}

static gboolean
keeps_slow_frame (const TrcFilter *filter, const TrcFrameSource *source, guint position)
{
  const TrcSlowFrame *frame = trc_frame_source_get_slow (source, position);

  return trc_filter_keeps_pair (filter, source->analysis->model,
                                trc_frame_source_get_mark (source, frame->index),
                                trc_slow_frame_get_culprit (source, frame));
}

GArray *
trc_list_matching_slow_frames (const TrcFrameSource *source,
                               TrcListing listing,
                               GCancellable *cancellable)
{
  g_autoptr (GArray) positions = trc_list_slow_frames (source, listing, cancellable);
  guint n_kept = 0;

  if (positions == NULL || listing.matches == NULL || listing.matches->filter == NULL)
    return g_steal_pointer (&positions);

  for (guint i = 0; i < positions->len; i++)
    {
      guint32 position = g_array_index (positions, guint32, i);

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      if (keeps_slow_frame (listing.matches->filter, source, position))
        g_array_index (positions, guint32, n_kept++) = position;
    }

  return g_array_set_size (g_steal_pointer (&positions), n_kept);
}

gboolean
trc_matches_has_frame_source (const TrcMatches *matches, const TrcFrameSource *source)
{
  return matches == NULL || matches->filter == NULL ||
         trc_filter_keeps_process (matches->filter, source->analysis->model, source->row);
}
