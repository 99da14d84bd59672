#include "ui/frames/trc-frame-navigation.h"

#include "analysis/frames/trc-stalls.h"
#include "ui/trc-session-private.h"
#include "ui/trc-work.h"

/* In a view of a longer stall, its worst frame would be too small to read. */
#define MAX_SHOWN_FRAMES 32

const TrcFrameSource *
trc_session_get_frame (TrcSession *self, guint *index)
{
  const TrcFrames *frames = trc_frame_focus_get_frames (trc_session_get_frame_focus (self));
  const TrcMark *mark = trc_session_get_mark (self);

  for (guint i = 0; frames != NULL && mark != NULL && i < frames->sources->len; i++)
    if (trc_frame_source_find_frame (frames->sources->pdata[i], mark, index))
      return frames->sources->pdata[i];

  return NULL;
}

void
trc_session_select_frame (TrcSession *self, const TrcFrameSource *source, guint index)
{
  trc_frame_focus_set_source (trc_session_get_frame_focus (self), source);
  trc_session_select_mark (self, trc_frame_source_get_mark (source, index));
}

void
trc_session_show_frame (TrcSession *self, const TrcFrameSource *source, guint index)
{
  TrcRange time = trc_frame_source_get_time (source, index);
  const TrcSlowFrame *slow = trc_frame_source_lookup_slow (source, index);
  const TrcStall *stall = trc_frame_source_lookup_stall (source, index);
  gint64 margin_ns;

  if (stall != NULL &&
      trc_range_get_length (stall->time) / MAX_SHOWN_FRAMES <= trc_range_get_length (time))
    time = stall->time;
  margin_ns = MAX (trc_range_get_length (time) / 2, 2 * source->budget_ns);

  trc_session_select_frame (self, source, index);
  trc_session_show_range (self, (TrcRange){ trc_time_add (time.begin_ns, -margin_ns),
                                            trc_time_add (time.end_ns, margin_ns) });

  /* The frame after a freeze may lie far from it. */
  if (slow == NULL || !slow->is_freeze)
    trc_session_reveal_mark (self, trc_frame_source_get_mark (source, index));
  else
    g_signal_emit_by_name (self, "reveal");
}

/* Returns the position of the first slow frame after the selection, or else in the view. */
static guint
find_following (TrcSession *self, const TrcFrameSource *source, gboolean *is_on_slow_frame)
{
  const TrcMark *mark = trc_session_get_mark (self);
  TrcRange view = trc_view_to_range (trc_session_get_view (self));
  gint64 time_ns = mark != NULL && trc_range_contains (view, mark->time.begin_ns)
                       ? mark->time.begin_ns
                       : view.begin_ns - 1;
  guint index, position;

  if (trc_session_get_frame (self, &index) == source)
    {
      *is_on_slow_frame = trc_frame_source_lookup_slow (source, index) != NULL;
      return trc_frame_source_find_slow (source, index + 1);
    }

  /* From one of its causes, the steps are those from the frame itself. */
  position = trc_counter_find_after (source->slow_index, time_ns);
  *is_on_slow_frame = mark != NULL && position > 0 &&
                      time_ns < trc_frame_source_get_slow (source, position - 1)->time.end_ns;

  for (guint i = position; mark == NULL && i < source->slow_frames->len; i++)
    if (!trc_frame_source_get_slow (source, i)->is_startup ||
        trc_frame_source_get_stall (source, trc_frame_source_find_stall (source, i))->lost_ns >=
            TRC_LONG_STARTUP_NS)
      return i;

  return position;
}

/* Looks for a slow frame that matches. A filter may have to read the file for each one. */
typedef struct
{
  const TrcFrameSource *source;
  TrcSelection selection;
  guint position; /* Where to start, and then the match. */
  gboolean forwards;
  gboolean is_found;
} Search;

static void
prefer_worst (Search *search)
{
  const TrcFrameSource *source = search->source;
  guint worst =
      trc_frame_source_get_stall (source, trc_frame_source_find_stall (source, search->position))
          ->worst;

  if (trc_selection_matches_slow_frame (&search->selection, source, worst))
    search->position = worst;
}

static void
run_search (gpointer data, GCancellable *cancellable)
{
  Search *search = data;
  guint length = search->source->slow_frames->len;

  for (guint i = 0; i < length && !g_cancellable_is_cancelled (cancellable); i++)
    {
      search->is_found =
          trc_selection_matches_slow_frame (&search->selection, search->source, search->position);
      if (search->is_found)
        {
          prefer_worst (search);
          return;
        }

      search->position = (search->position + (search->forwards ? 1 : length - 1)) % length;
    }
}

static void
finish_search (gpointer self, gpointer data)
{
  const Search *search = data;
  const TrcFrameSource *source = trc_frame_focus_get_source (trc_session_get_frame_focus (self));
  guint index;

  if (!search->is_found || source == NULL)
    return;

  /* A growing trace may have been analysed again meanwhile. */
  index = trc_frame_source_get_slow (search->source, search->position)->index;
  if (source == search->source ||
      (trc_row_equal (source->row, search->source->row) && source->mark == search->source->mark &&
       index < source->frames->length))
    trc_session_show_frame (self, source, index);
}

static void
free_search (gpointer data)
{
  Search *search = data;

  trc_selection_clear (&search->selection);
  trc_frame_source_unref (search->source);
  g_free (search);
}

static void
step (TrcSession *self, gboolean forwards)
{
  static const TrcWork work = { "Find slow frame", run_search, finish_search, free_search };
  const TrcFrameSource *source = trc_frame_focus_get_source (trc_session_get_frame_focus (self));
  guint length = source != NULL ? source->stalls->len : 0;
  gboolean is_on_slow_frame;
  const TrcStall *stall;
  guint position, number;

  if (length == 0)
    return;

  position = find_following (self, source, &is_on_slow_frame);
  number = trc_frame_source_find_stall (source, position - (guint) is_on_slow_frame);
  number += forwards ? (guint) is_on_slow_frame : length - 1;
  stall = trc_frame_source_get_stall (source, number % length);
  position = forwards ? stall->slow.first : stall->slow.end - 1;

  trc_work_cancel (&self->finding_frame);
  if (trc_selection_is_filtered (&self->selection))
    trc_work_start (
        &work, &self->finding_frame, self,
        g_memdup2 (&(Search){ trc_frame_source_ref (source), trc_selection_copy (&self->selection),
                              position, forwards },
                   sizeof (Search)));
  else
    trc_session_show_frame (self, source, trc_frame_source_get_slow (source, stall->worst)->index);
}

void
trc_session_show_next_slow_frame (TrcSession *self)
{
  step (self, TRUE);
}

void
trc_session_show_previous_slow_frame (TrcSession *self)
{
  step (self, FALSE);
}

void
trc_session_show_cause (TrcSession *self, const TrcCause *cause)
{
  g_return_if_fail (cause->type != TRC_CAUSE_UNMARKED);

  trc_session_reveal_mark (self, cause->mark);
}
