/* Adds up, by name, where the time of a frame went. */

#pragma once

#include "analysis/frames/trc-frames.h"

/* What the gap before a frame shows of why it was there. */
typedef struct
{
  gint64 work_ns;        /* Of the frame's own process. */
  gint64 peer_ns;        /* Of a process that it waited for. */
  gint64 last_busy_ns;   /* When the last of either ended. */
  gint64 paced_until_ns; /* When the compositor allowed the frame. */
  gint64 inside_ns;      /* In a mark that began in the gap, and goes on around the frame. */
  gint64 wait_ns;        /* In marked waits. */

  /* When each began, or TRC_TIME_NONE. */
  gint64 last_input_ns;
  gint64 early_input_ns; /* The last input that should have had its frame by then. */

  gboolean input_was_queued; /* More came at the end than a person gives at once. */
  gboolean loop_is_marked;   /* Then any work on the frame's thread would have left a mark. */
} TrcGapEvidence;

/* A part of a frame that went to one cause. */
typedef struct
{
  TrcRange time;
  guint key;
  const TrcThread *thread; /* NULL for the one that draws. */
} TrcStretch;

typedef struct _TrcBlame TrcBlame;

/* For one thread. */
TrcBlame *trc_blame_new (const TrcFrameSource *source);
void trc_blame_free (TrcBlame *self);

/* Blames @work, and the gap from @gap_begin_ns up to it. Returns an array of TrcCause in no order,
 * with the usual times of the source's typical frame as it stood when @self was made. It belongs to
 * @self, and lasts until the next call. It is empty once earlier calls have gone over the same
 * marks too often. */
GArray *trc_blame_frame (TrcBlame *self, gint64 gap_begin_ns, TrcRange work);

/* The TrcStretch of the last call, in order. There are none in a trace that knows nothing of its
 * threads. */
const GArray *trc_blame_get_stretches (const TrcBlame *self);

/* Finds what the marks show of the @gap before @work. Between instants, the two end together. */
void trc_blame_gap (TrcBlame *self, TrcRange gap, TrcRange work, TrcGapEvidence *evidence);

/* A small number that is the same for causes of the same name and type. */
guint trc_cause_get_key (const TrcCause *self, const TrcModel *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TrcBlame, trc_blame_free)
