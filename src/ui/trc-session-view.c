/* The stretch of time that a session shows, its history, and how it moves as a trace grows. */

#include <math.h>

#include "ui/frames/trc-frame-navigation.h"
#include "ui/trc-session-private.h"
#include "ui/trc-settings.h"
#include "ui/trc-work.h"

/* After this long a pause, the next step of a gesture starts an entry in the history. */
#define GESTURE_PAUSE_US (700 * G_TIME_SPAN_MILLISECOND)
#define HISTORY_LENGTH 100

/* The share of a fitted range that is added on either side. */
#define MARGIN 0.08

/* A view of all of a growing trace widens up to this, and then slides. */
#define LIVE_LENGTH_NS (10.0 * TRC_NS_PER_S)

TrcView
trc_session_get_view (TrcSession *self)
{
  return self->view;
}

TrcRange
trc_session_get_bounds (TrcSession *self)
{
  return trc_view_to_range (trc_view_from_range (
      trc_model_has_time (self->model) ? self->model->time : (TrcRange){ 0, 0 }));
}

gint64
trc_session_get_time_origin (TrcSession *self)
{
  return trc_settings_shows_clock_times () ? 0 : trc_session_get_bounds (self).begin_ns;
}

char *
trc_session_format_time (TrcSession *self, gint64 time_ns, gint64 precision_ns)
{
  if (time_ns == TRC_TIME_NONE)
    return g_strdup ("");

  return trc_format_time (time_ns - trc_session_get_time_origin (self), precision_ns);
}

static gboolean
get_selected_time (TrcSession *self, TrcRange *time)
{
  if (self->event == TRC_EVENT_NONE)
    return FALSE;

  time->begin_ns = time->end_ns = trc_store_get_time (self->model->marks.store, self->event);
  if (self->has_mark)
    *time = self->mark.time;

  /* Only the part inside the trace is known to be true. */
  if (time->end_ns >= self->model->time.begin_ns && time->begin_ns <= self->model->time.end_ns)
    *time = (TrcRange){ MAX (time->begin_ns, self->model->time.begin_ns),
                        MIN (time->end_ns, self->model->time.end_ns) };

  return time->begin_ns != TRC_TIME_NONE;
}

/* A mark that a stray time puts outside the trace can be looked at for as long as it is selected.
 */
static TrcRange
get_limits (TrcSession *self)
{
  TrcRange limits = trc_session_get_bounds (self);
  TrcRange time;

  if (self->has_mark && get_selected_time (self, &time))
    limits = (TrcRange){ MIN (limits.begin_ns, time.begin_ns), MAX (limits.end_ns, time.end_ns) };

  return limits;
}

static void
apply_view (TrcSession *self, TrcView view)
{
  self->view = view;
  g_signal_emit_by_name (self, "view-changed");
}

static void
change_view (TrcSession *self, TrcView view, gboolean is_step)
{
  gint64 now_us = g_get_monotonic_time ();

  view = trc_view_clamp (view, get_limits (self));
  if (view.begin_ns == self->view.begin_ns && view.fraction_ns == self->view.fraction_ns &&
      view.length_ns == self->view.length_ns)
    return;

  if (!is_step || now_us - self->last_step_us > GESTURE_PAUSE_US)
    {
      if (self->earlier_views->len == HISTORY_LENGTH)
        g_array_remove_index (self->earlier_views, 0);
      g_array_append_val (self->earlier_views, self->view);
      g_array_set_size (self->later_views, 0);
    }

  self->last_step_us = is_step ? now_us : 0;
  apply_view (self, view);
}

void
trc_session_set_view (TrcSession *self, TrcView view)
{
  change_view (self, view, TRUE);
}

void
trc_session_pan (TrcSession *self, double share)
{
  change_view (self, trc_view_pan (self->view, share, get_limits (self)), TRUE);
}

void
trc_session_zoom (TrcSession *self, double factor, double anchor)
{
  change_view (self, trc_view_zoom (self->view, factor, anchor, get_limits (self)), TRUE);
}

gboolean
trc_session_is_view_from_gesture (TrcSession *self)
{
  return self->last_step_us != 0;
}

void
trc_session_show_range (TrcSession *self, TrcRange range)
{
  TrcRange bounds = trc_session_get_bounds (self);

  range = (TrcRange){ CLAMP (range.begin_ns, bounds.begin_ns, bounds.end_ns),
                      CLAMP (range.end_ns, bounds.begin_ns, bounds.end_ns) };
  change_view (self, trc_view_from_range (range), FALSE);
}

void
trc_session_show_all (TrcSession *self)
{
  trc_session_show_range (self, TRC_RANGE_ALL);
}

gboolean
trc_session_is_at_end (TrcSession *self)
{
  /* Zooming about the end may leave a rounding error. */
  return trc_view_locate (&self->view, trc_session_get_bounds (self).end_ns) < 1.001;
}

static gboolean
shows_all (TrcSession *self)
{
  return self->view.length_ns >= (double) trc_range_get_length (trc_session_get_bounds (self));
}

static TrcView
get_end_view (TrcSession *self, double length_ns)
{
  TrcRange bounds = trc_session_get_bounds (self);

  return trc_view_clamp ((TrcView){ bounds.end_ns, 0, length_ns }, bounds);
}

void
trc_session_show_end (TrcSession *self)
{
  change_view (self, get_end_view (self, shows_all (self) ? LIVE_LENGTH_NS : self->view.length_ns),
               FALSE);
}

void
trc_session_grow (TrcSession *self, TrcDocument *document, TrcMatches *matches)
{
  TrcDocument *old = self->document;
  TrcSelection earlier = self->selection;
  guint n_derived = self->model->marks.derived->len;
  gboolean was_at_end = trc_session_is_at_end (self), had_mark = self->has_mark;
  double length_ns = self->view.length_ns;

  if (shows_all (self))
    length_ns = length_ns <= LIVE_LENGTH_NS ? LIVE_LENGTH_NS : INFINITY;

  self->document = g_object_ref (document);
  self->model = trc_document_get_model (document);
  self->selection.matches = trc_matches_ref (matches);
  if (earlier.rows != NULL)
    self->selection.rows = trc_row_set_carry_over (earlier.rows, self->model);
  self->has_mark =
      self->event != TRC_EVENT_NONE && trc_model_find_mark (self->model, self->event, &self->mark);
  if (self->call_chart != NULL)
    self->mark.time = self->call.time;
  if (was_at_end)
    self->view = get_end_view (self, length_ns);
  if (self->model->marks.derived->len < n_derived)
    trc_work_clear (&self->hits, g_array_unref);

  g_signal_emit_by_name (self, "grown");
  g_signal_emit_by_name (self, "view-changed");
  if (self->has_mark != had_mark)
    g_signal_emit_by_name (self, "selection-changed");

  trc_work_release (old, g_object_unref);
  trc_work_clear (&earlier.matches, trc_matches_unref);
  trc_work_clear (&earlier.rows, trc_row_set_unref);
}

void
trc_session_catch_up (TrcSession *self)
{
  trc_frame_focus_refresh (self->frame_focus, self->model);
  g_signal_emit_by_name (self, "catch-up");
}

static void
centre_on (TrcSession *self, TrcRange time, double length_ns)
{
  TrcView view = { time.begin_ns + trc_range_get_length (time) / 2, 0, length_ns };

  change_view (self, trc_view_pan (view, -0.5, get_limits (self)), FALSE);
}

static void
fit (TrcSession *self, TrcRange time)
{
  double length_ns = (double) trc_range_get_length (time);

  /* An instant has no size to fit, so each request comes a step closer. */
  centre_on (self, time, length_ns > 0 ? length_ns * (1 + 2 * MARGIN) : self->view.length_ns / 10);
}

void
trc_session_show_event (TrcSession *self)
{
  TrcRange time;

  if (get_selected_time (self, &time))
    fit (self, time);
}

void
trc_session_show_selection (TrcSession *self)
{
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (self, &index);

  if (source != NULL)
    fit (self, trc_frame_source_get_time (source, index));
  else if (self->event != TRC_EVENT_NONE)
    trc_session_show_event (self);
  else if (self->has_range)
    fit (self, self->selection.range);
}

static void
travel (TrcSession *self, GArray *from, GArray *to)
{
  TrcView view;

  if (from->len == 0)
    return;

  view = g_array_index (from, TrcView, from->len - 1);
  g_array_set_size (from, from->len - 1);
  g_array_append_val (to, self->view);
  self->last_step_us = 0;
  apply_view (self, view);
}

void
trc_session_go_back (TrcSession *self)
{
  travel (self, self->earlier_views, self->later_views);
}

void
trc_session_go_forward (TrcSession *self)
{
  travel (self, self->later_views, self->earlier_views);
}

double
trc_session_get_pointer (TrcSession *self)
{
  return self->pointer;
}

void
trc_session_set_pointer (TrcSession *self, double place)
{
  self->pointer = place >= 0 && place <= 1 ? place : NAN;
  g_signal_emit_by_name (self, "pointer-changed");
}

double
trc_session_get_anchor (TrcSession *self)
{
  TrcRange time = self->selection.range;
  double place = self->pointer;

  if (isnan (place) && (get_selected_time (self, &time) || self->has_range))
    place = trc_view_locate (&self->view, time.begin_ns + trc_range_get_length (time) / 2);

  if (place >= 0 && place <= 1)
    return place;

  return trc_document_is_growing (self->document) && trc_session_is_at_end (self) ? 1 : 0.5;
}

static void
reveal (TrcSession *self)
{
  TrcRange time;

  if (!get_selected_time (self, &time))
    return;

  if ((double) trc_range_get_length (time) > self->view.length_ns)
    fit (self, time);
  else if (trc_view_locate (&self->view, time.begin_ns) < 0 ||
           trc_view_locate (&self->view, time.end_ns) > 1)
    centre_on (self, time, self->view.length_ns);

  g_signal_emit_by_name (self, "reveal");
}

void
trc_session_reveal_event (TrcSession *self, TrcEventId event)
{
  trc_session_select_event (self, event);
  reveal (self);
}

void
trc_session_reveal_mark (TrcSession *self, TrcMarkId mark)
{
  trc_session_select_mark (self, mark);
  reveal (self);
}

void
trc_session_reveal_call (TrcSession *self, const TrcFlameChart *chart, const TrcCall *call)
{
  trc_session_select_call (self, chart, call);
  reveal (self);
}
