#include <math.h>

#include "ui/trc-session-private.h"
#include "ui/trc-work.h"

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

  trc_work_cancel (&self->finding_frame);
  g_clear_object (&self->notes);
  g_clear_object (&self->layout);
  g_object_unref (self->frame_focus);
  trc_work_clear (&self->selection.matches, trc_matches_unref);
  trc_work_clear (&self->selection.rows, trc_row_set_unref);
  trc_work_clear (&self->hits, g_array_unref);
  trc_work_clear (&self->call_chart, trc_flame_chart_unref);
  trc_work_clear (&self->document, g_object_unref);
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
  self->selection = *TRC_SELECT_ALL;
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
  if (!trc_document_is_partial (document))
    trc_frame_focus_refresh (self->frame_focus, self->model);
  return self;
}

gboolean
trc_session_is_partial (TrcSession *self)
{
  return trc_document_is_partial (self->document);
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

TrcNotes *
trc_session_get_notes (TrcSession *self)
{
  if (self->notes == NULL)
    self->notes = trc_notes_new (self);

  return self->notes;
}

void
trc_session_set_up_layout (TrcSession *self, TrcOutline *outline)
{
  g_return_if_fail (self->layout == NULL);

  self->layout = trc_layout_new (self, outline);
}

TrcLayout *
trc_session_get_layout (TrcSession *self)
{
  if (self->layout == NULL)
    trc_session_set_up_layout (self, trc_outline_new (self->model));

  return self->layout;
}

const TrcSelection *
trc_session_get_selection (TrcSession *self)
{
  return &self->selection;
}

TrcMatches *
trc_session_get_matches (TrcSession *self)
{
  return self->selection.matches;
}

void
trc_session_set_matches (TrcSession *self, TrcMatches *matches)
{
  TrcMatches *old = self->selection.matches;

  self->selection.matches = trc_matches_ref (matches);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
  trc_work_clear (&old, trc_matches_unref);
}

const GArray *
trc_session_get_hits (TrcSession *self)
{
  return self->hits;
}

void
trc_session_set_hits (TrcSession *self, GArray *hits)
{
  GArray *old = self->hits;

  self->hits = hits != NULL ? g_array_ref (hits) : NULL;
  g_signal_emit (self, signals[HITS_CHANGED], 0);
  trc_work_clear (&old, g_array_unref);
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

/* Widgets may point into the chart of the old call until they have heard of the change. */
static void
announce_selection (TrcSession *self, const TrcFlameChart *call_chart)
{
  TrcFlameChart *old = self->call_chart;

  self->call_chart = call_chart != NULL ? trc_flame_chart_ref (call_chart) : NULL;
  g_signal_emit (self, signals[SELECTION_CHANGED], 0);
  trc_work_clear (&old, trc_flame_chart_unref);
}

void
trc_session_select_event (TrcSession *self, TrcEventId event)
{
  if (event == self->event && self->call_chart == NULL)
    return;

  self->event = event;
  self->has_mark = event != TRC_EVENT_NONE && trc_model_find_mark (self->model, event, &self->mark);
  announce_selection (self, NULL);
}

void
trc_session_select_mark (TrcSession *self, TrcMarkId mark)
{
  if (self->has_mark && mark == self->mark.id && self->call_chart == NULL)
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
  announce_selection (self, NULL);
}

void
trc_session_select_call (TrcSession *self, const TrcFlameChart *chart, const TrcCall *call)
{
  self->call = *call;
  self->event = call->first_event;
  self->has_mark = trc_model_find_mark (self->model, self->event, &self->mark);
  self->mark.time = call->time;
  announce_selection (self, self->has_mark ? chart : NULL);
}

const TrcCall *
trc_session_get_call (TrcSession *self)
{
  return self->call_chart != NULL && self->has_mark ? &self->call : NULL;
}

const TrcFlameChart *
trc_session_get_call_chart (TrcSession *self)
{
  return self->has_mark ? self->call_chart : NULL;
}
