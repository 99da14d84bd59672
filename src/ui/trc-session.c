#include "ui/trc-session.h"

#include <math.h>

#include "ui/trc-work.h"

/* After this long a pause, the next step of a gesture starts an entry in the history. */
#define GESTURE_PAUSE_US (700 * G_TIME_SPAN_MILLISECOND)
#define HISTORY_LENGTH 100

/* The share of a fitted range that is added on either side. */
#define MARGIN 0.08

/* A view of all of a growing trace widens up to this, and then slides. */
#define LIVE_LENGTH_NS (10.0 * TRC_NS_PER_S)

struct _TrcSession
{
  GObject parent_instance;

  TrcDocument *document;
  TrcModel *model;
  TrcFrameFocus *frame_focus;
  TrcMatches *matches;
  GArray *hits;

  TrcView view;
  GArray *earlier_views;
  GArray *later_views;
  gint64 last_step_us;
  double pointer;

  gboolean has_range;
  TrcRange range;
  TrcEventId event;
  gboolean has_mark;
  TrcMark mark;
};

enum
{
  VIEW_CHANGED,
  POINTER_CHANGED,
  RANGE_CHANGED,
  SELECTION_CHANGED,
  FILTER_CHANGED,
  HITS_CHANGED,
  REVEAL,
  GROWN,
  CATCH_UP,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TrcSession, trc_session, G_TYPE_OBJECT)

static void
trc_session_finalize (GObject *object)
{
  TrcSession *self = TRC_SESSION (object);

  g_object_unref (self->frame_focus);
  trc_matches_unref (self->matches);
  g_clear_pointer (&self->hits, g_array_unref);
  trc_work_release (self->document, g_object_unref);
  g_array_unref (self->earlier_views);
  g_array_unref (self->later_views);

  G_OBJECT_CLASS (trc_session_parent_class)->finalize (object);
}

static void
trc_session_class_init (TrcSessionClass *klass)
{
  static const char *const names[N_SIGNALS] = {
    "view-changed", "pointer-changed", "range-changed", "selection-changed", "filter-changed",
    "hits-changed", "reveal",          "grown",         "catch-up"
  };

  G_OBJECT_CLASS (klass)->finalize = trc_session_finalize;

  for (int i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], TRC_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
}

static void
trc_session_init (TrcSession *self)
{
  self->earlier_views = g_array_new (FALSE, FALSE, sizeof (TrcView));
  self->later_views = g_array_new (FALSE, FALSE, sizeof (TrcView));
  self->pointer = NAN;
  self->event = TRC_EVENT_NONE;
}

TrcSession *
trc_session_new (TrcDocument *document)
{
  TrcSession *self = g_object_new (TRC_TYPE_SESSION, NULL);

  self->document = g_object_ref (document);
  self->model = trc_document_get_model (document);
  self->frame_focus = trc_frame_focus_new (self->model);
  self->view = trc_view_from_range (trc_session_get_bounds (self));
  return self;
}

TrcDocument *
trc_session_get_document (TrcSession *self)
{
  return self->document;
}

TrcModel *
trc_session_get_model (TrcSession *self)
{
  return self->model;
}

TrcFrameFocus *
trc_session_get_frame_focus (TrcSession *self)
{
  return self->frame_focus;
}

TrcMatches *
trc_session_get_matches (TrcSession *self)
{
  return self->matches;
}

void
trc_session_set_matches (TrcSession *self, TrcMatches *matches)
{
  G_GNUC_UNUSED g_autoptr (TrcMatches) old = self->matches;

  self->matches = trc_matches_ref (matches);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
}

const GArray *
trc_session_get_hits (TrcSession *self)
{
  return self->hits;
}

void
trc_session_set_hits (TrcSession *self, GArray *hits)
{
  G_GNUC_UNUSED g_autoptr (GArray) old = self->hits;

  self->hits = hits != NULL ? g_array_ref (hits) : NULL;
  g_signal_emit (self, signals[HITS_CHANGED], 0);
}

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

char *
trc_session_format_time (TrcSession *self, gint64 time_ns, gint64 precision_ns)
{
  if (time_ns == TRC_TIME_NONE)
    return g_strdup ("");

  return trc_format_time (time_ns - trc_session_get_bounds (self).begin_ns, precision_ns);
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
  if (time->end_ns >= self->model->time.begin_ns)
    time->begin_ns = MAX (time->begin_ns, self->model->time.begin_ns);

  return time->begin_ns != TRC_TIME_NONE;
}

/* A mark that is over before the trace starts can be looked at for as long as it is selected. */
static TrcRange
get_limits (TrcSession *self)
{
  TrcRange limits = trc_session_get_bounds (self);
  TrcRange time;

  if (self->has_mark && get_selected_time (self, &time))
    limits.begin_ns = MIN (limits.begin_ns, time.begin_ns);

  return limits;
}

static void
apply_view (TrcSession *self, TrcView view)
{
  self->view = view;
  g_signal_emit (self, signals[VIEW_CHANGED], 0);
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
  TrcMatches *old_matches = self->matches;
  guint n_derived = self->model->marks.derived->len;
  gboolean was_at_end = trc_session_is_at_end (self), had_mark = self->has_mark;
  double length_ns = self->view.length_ns;

  if (shows_all (self))
    length_ns = length_ns <= LIVE_LENGTH_NS ? LIVE_LENGTH_NS : INFINITY;

  self->document = g_object_ref (document);
  self->model = trc_document_get_model (document);
  self->matches = trc_matches_ref (matches);
  self->has_mark =
      self->event != TRC_EVENT_NONE && trc_model_find_mark (self->model, self->event, &self->mark);
  if (was_at_end)
    self->view = get_end_view (self, length_ns);
  if (self->model->marks.derived->len < n_derived)
    g_clear_pointer (&self->hits, g_array_unref);

  g_signal_emit (self, signals[GROWN], 0);
  g_signal_emit (self, signals[VIEW_CHANGED], 0);
  if (self->has_mark != had_mark)
    g_signal_emit (self, signals[SELECTION_CHANGED], 0);

  trc_work_release (old, g_object_unref);
  if (old_matches != NULL)
    trc_work_release (old_matches, (GDestroyNotify) trc_matches_unref);
}

void
trc_session_catch_up (TrcSession *self)
{
  trc_frame_focus_refresh (self->frame_focus, self->model);
  g_signal_emit (self, signals[CATCH_UP], 0);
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
  if (self->has_range)
    fit (self, self->range);
  else
    trc_session_show_event (self);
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
  g_signal_emit (self, signals[POINTER_CHANGED], 0);
}

double
trc_session_get_anchor (TrcSession *self)
{
  TrcRange time = self->range;
  double place = self->pointer;

  if (isnan (place) && (self->has_range || get_selected_time (self, &time)))
    place = trc_view_locate (&self->view, time.begin_ns + trc_range_get_length (time) / 2);

  if (place >= 0 && place <= 1)
    return place;

  return trc_document_is_growing (self->document) && trc_session_is_at_end (self) ? 1 : 0.5;
}

const TrcRange *
trc_session_get_range (TrcSession *self)
{
  return self->has_range ? &self->range : NULL;
}

void
trc_session_select_range (TrcSession *self, const TrcRange *range)
{
  if (range == NULL ? !self->has_range : self->has_range && trc_range_equal (*range, self->range))
    return;

  self->has_range = range != NULL;
  if (range != NULL)
    self->range = *range;
  g_signal_emit (self, signals[RANGE_CHANGED], 0);
}

TrcEventId
trc_session_get_event (TrcSession *self)
{
  return self->event;
}

const TrcMark *
trc_session_get_mark (TrcSession *self)
{
  return self->has_mark ? &self->mark : NULL;
}

void
trc_session_select_event (TrcSession *self, TrcEventId event)
{
  if (event == self->event)
    return;

  self->event = event;
  self->has_mark = event != TRC_EVENT_NONE && trc_model_find_mark (self->model, event, &self->mark);
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
}

void
trc_session_select_mark (TrcSession *self, TrcMarkId mark)
{
  if (self->has_mark && mark == self->mark.id)
    return;

  /* It may come from an earlier state of a growing trace, in which rules had paired less. */
  if ((mark & TRC_MARK_DERIVED) == 0 && trc_model_find_mark_id (self->model, mark) != mark)
    {
      trc_session_select_event (self, mark);
      return;
    }
  if (mark >= TRC_MARK_DERIVED + self->model->marks.derived->len)
    return;

  self->mark = trc_model_locate_mark (self->model, mark);
  self->event = self->mark.event;
  self->has_mark = TRUE;
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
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

  g_signal_emit (self, signals[REVEAL], 0);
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
