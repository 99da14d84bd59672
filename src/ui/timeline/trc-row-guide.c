#include "ui/timeline/trc-row-guide.h"

#include <math.h>

#include "ui/frames/trc-frame-navigation.h"
#include "ui/inspector/trc-summary.h"
#include "ui/layout/trc-involved.h"

/* So many of its margins make the length of a launch. */
#define LAUNCH_MARGINS 6

struct _TrcRowGuide
{
  GObject parent_instance;

  TrcViewport *viewport;
  TrcSession *session;
  TrcLayout *layout;
  gboolean is_stepping;
  gboolean has_findings;

  gboolean has_raised;
  TrcPlace way_back; /* Where the timeline was before. */
};

G_DEFINE_FINAL_TYPE (TrcRowGuide, trc_row_guide, G_TYPE_OBJECT)

/* Whether all of the row of each item shows. */
static gboolean
are_in_sight (TrcRowGuide *self, const GPtrArray *items)
{
  for (guint i = 0; i < items->len; i++)
    if (!trc_viewport_shows_row (self->viewport, items->pdata[i]))
      return FALSE;

  return TRUE;
}

static gboolean
has_all_in_sight (TrcRowGuide *self)
{
  return trc_bands_get_height (trc_viewport_get_bands (self->viewport)) <=
         gtk_widget_get_height (trc_viewport_get_widget (self->viewport));
}

static void
raise_rows (TrcRowGuide *self, const GPtrArray *items)
{
  if (!self->has_raised)
    self->way_back = trc_viewport_get_place (self->viewport, NAN);

  self->has_raised = TRUE;
  trc_layout_raise (self->layout, items);
}

/* One row is scrolled to. Several may lie far apart, and so are raised. The heights are still
 * those of the earlier view, so the rows of a frame stay put only where nothing scrolls. */
static void
show_involved (TrcRowGuide *self, TrcInvolved involved)
{
  TrcItem *first = involved.items->pdata[0];
  guint index;
  gboolean is_frame = trc_session_get_frame (self->session, &index) != NULL;
  gboolean stays = are_in_sight (self, involved.items) && (!is_frame || has_all_in_sight (self));

  if (involved.items->len > 1 && (!stays || (is_frame && self->has_raised)))
    {
      raise_rows (self, involved.items);
      stays = FALSE;
    }
  else if (!stays && !first->is_raised)
    trc_layout_lower (self->layout);

  trc_layout_uncover (self->layout, first, involved.lane);
  trc_viewport_go_to (self->viewport, first, involved.lane, !stays);
}

static void
reveal_mark_cb (TrcRowGuide *self)
{
  const TrcCall *call = trc_session_get_call (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  TrcInvolved involved;

  if (mark == NULL)
    return;

  if (self->is_stepping)
    {
      TrcItem *item = trc_outline_find_mark (trc_layout_get_outline (self->layout),
                                             trc_session_get_model (self->session), mark);
      guint lane = call != NULL ? call->node->lane : mark->depth;

      trc_layout_uncover (self->layout, item, lane);
      trc_viewport_go_to (self->viewport, item, lane, FALSE);
      return;
    }

  involved = trc_session_list_involved (self->session);
  show_involved (self, involved);
  g_ptr_array_unref (involved.items);
}

static void
reveal_row_cb (TrcRowGuide *self)
{
  trc_viewport_go_to (self->viewport, trc_layout_get_current (self->layout), TRC_WHOLE_ROW, FALSE);
  gtk_widget_grab_focus (trc_viewport_get_widget (self->viewport));
}

static void
layout_changed_cb (TrcRowGuide *self)
{
  if (self->has_raised && trc_layout_get_outline (self->layout)->raised->len == 0)
    {
      self->has_raised = FALSE;
      trc_viewport_return_to (self->viewport, self->way_back);
    }
}

/* A trace of a launch was made for it, and often goes on long after. */
static void
show_launch (TrcRowGuide *self, const TrcFindings *findings)
{
  const TrcFinding *first = trc_findings_get (findings, 0);
  TrcRange view = trc_view_to_range (trc_session_get_view (self->session));
  TrcRange whole = trc_session_get_model (self->session)->main_time;
  gint64 margin_ns;

  if (first->type != TRC_FINDING_LAUNCH || view.begin_ns > whole.begin_ns ||
      view.end_ns < whole.end_ns || trc_session_get_range (self->session) != NULL ||
      trc_session_get_event (self->session) != TRC_EVENT_NONE)
    return;

  margin_ns = trc_range_get_length (first->time) / LAUNCH_MARGINS;
  trc_session_show_range (self->session,
                          (TrcRange){ trc_time_add (first->time.begin_ns, -margin_ns),
                                      trc_time_add (first->time.end_ns, margin_ns) });
}

/* The best source of frames may be of a bystander, such as the system's bars during a launch. */
static void
show_frames_of_verdict (TrcRowGuide *self, const TrcFindings *findings)
{
  TrcFrameFocus *focus = trc_session_get_frame_focus (self->session);
  const GPtrArray *sources = findings->frames->sources;
  const TrcFrameSource *wanted = trc_findings_get (findings, 0)->source;

  for (guint i = 0; i < sources->len && wanted == NULL; i++)
    {
      const TrcFrameSource *source = sources->pdata[i];

      if (source->row->process == findings->process && trc_frame_source_is_judged (source))
        wanted = source;
    }

  /* Any source but the first, or a selection, is the user's choice. */
  if (wanted != NULL && trc_frame_focus_get_source (focus) == sources->pdata[0] &&
      trc_session_get_mark (self->session) == NULL)
    trc_frame_focus_set_source (focus, wanted);
}

/* Only the first findings count: a filter must not rearrange the rows. */
static void
findings_changed_cb (TrcRowGuide *self, TrcSummary *summary)
{
  const TrcFindings *findings = trc_summary_get_findings (summary);
  TrcItem *item;
  TrcPlace place;

  if (self->has_findings || findings == NULL)
    return;

  self->has_findings = TRUE;
  item = findings->row != NULL
             ? trc_outline_find_row (trc_layout_get_outline (self->layout), findings->row)
             : NULL;

  /* A verdict on the whole machine is about its CPUs, which come first as it is. */
  if (item == NULL || trc_findings_get (findings, 0)->type == TRC_FINDING_CPU)
    return;

  show_frames_of_verdict (self, findings);
  place = trc_viewport_get_place (self->viewport, NAN);
  trc_layout_start_with (self->layout, item);
  if (place.item != NULL)
    trc_viewport_return_to (self->viewport, place);
  show_launch (self, findings);
}

static void
trc_row_guide_dispose (GObject *object)
{
  g_clear_object (&TRC_ROW_GUIDE (object)->viewport);

  G_OBJECT_CLASS (trc_row_guide_parent_class)->dispose (object);
}

static void
trc_row_guide_class_init (TrcRowGuideClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = trc_row_guide_dispose;
}

static void
trc_row_guide_init (TrcRowGuide *self)
{
}

TrcRowGuide *
trc_row_guide_new (TrcViewport *viewport)
{
  TrcRowGuide *self = g_object_new (TRC_TYPE_ROW_GUIDE, NULL);
  TrcSummary *summary = trc_session_get_summary (trc_viewport_get_session (viewport));

  self->viewport = g_object_ref (viewport);
  self->session = trc_viewport_get_session (viewport);
  self->layout = trc_viewport_get_layout (viewport);

  g_signal_connect_object (self->session, "reveal", G_CALLBACK (reveal_mark_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->layout, "reveal", G_CALLBACK (reveal_row_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->layout, "changed", G_CALLBACK (layout_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (summary, "changed", G_CALLBACK (findings_changed_cb), self,
                           G_CONNECT_SWAPPED);
  findings_changed_cb (self, summary);
  return self;
}

void
trc_row_guide_set_stepping (TrcRowGuide *self, gboolean is_stepping)
{
  self->is_stepping = is_stepping;
}

TrcViewport *
trc_row_guide_get_viewport (TrcRowGuide *self)
{
  return self->viewport;
}
