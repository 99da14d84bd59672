#include "ui/timeline/trc-timeline-clicks.h"

#include "ui/flows/trc-flow-arrows.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/timeline/trc-hit-test.h"

static void
pressed_cb (TrcViewport *viewport)
{
  gtk_widget_grab_focus (trc_viewport_get_widget (viewport));
}

static void
released_cb (TrcViewport *viewport, int n_presses, double x, double y)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  TrcLayout *layout = trc_viewport_get_layout (viewport);
  TrcHit hit = trc_hit_test (viewport, x, y);
  const TrcRange *range = trc_session_get_range (session);
  TrcPlot plot = trc_viewport_get_plot (viewport);

  if (hit.band != NULL && hit.band->type == TRC_BAND_HIDDEN_ROWS)
    {
      gtk_widget_activate_action (trc_viewport_get_widget (viewport), "win.find-row", NULL);
      return;
    }

  if (hit.band != NULL && hit.band->type == TRC_BAND_RAISED)
    {
      trc_layout_lower (layout);
      return;
    }

  if (hit.band != NULL && hit.band->type == TRC_BAND_EMPTY_ROWS)
    {
      trc_viewport_toggle_band (viewport, hit.band);
      return;
    }

  if (hit.band != NULL && (hit.in_gutter || hit.band->type == TRC_BAND_HEADING))
    trc_layout_set_current (layout, hit.band->item);

  if (hit.band != NULL && hit.band->can_fold &&
      (hit.in_gutter || hit.band->type == TRC_BAND_HEADING))
    {
      trc_viewport_toggle_band (viewport, hit.band);
      return;
    }

  if (hit.band != NULL && hit.has_frame)
    {
      (n_presses == 2 ? trc_session_show_frame
                      : trc_session_select_frame) (session, hit.band->source, hit.frame);
      return;
    }

  if (hit.band != NULL && hit.band->source != NULL)
    trc_frame_focus_set_source (trc_session_get_frame_focus (session), hit.band->source);
  if (hit.in_gutter)
    return;

  /* Arrows cross marks. A click follows an arrow only where it hits no mark. */
  if (!hit.has_mark && hit.chart == NULL && trc_follow_flow_arrow_at (viewport, x, y))
    return;

  /* A click inside the range keeps it, so that its marks can be looked at one by one. */
  if (range != NULL && !trc_range_contains (*range, trc_plot_get_time (&plot, x)))
    trc_session_select_range (session, NULL);

  if (hit.has_mark)
    trc_session_select_mark (session, hit.mark.id);
  else if (hit.chart != NULL)
    trc_session_select_call (session, hit.chart, &hit.call);
  else
    trc_session_select_event (session, hit.sample != NULL ? hit.sample->event : TRC_EVENT_NONE);

  if (n_presses == 2 && (hit.has_mark || hit.chart != NULL))
    trc_session_show_event (session);
  else if (n_presses == 2)
    trc_session_show_selection (session);
}

GtkEventController *
trc_timeline_clicks_new (TrcViewport *viewport)
{
  GtkGesture *click = gtk_gesture_click_new ();

  g_signal_connect_object (click, "pressed", G_CALLBACK (pressed_cb), viewport, G_CONNECT_SWAPPED);
  g_signal_connect_object (click, "released", G_CALLBACK (released_cb), viewport,
                           G_CONNECT_SWAPPED);
  return GTK_EVENT_CONTROLLER (click);
}
