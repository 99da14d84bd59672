/* Clicks and hover on rows. Zooming, panning and selecting a range are in trc-gestures.c. */

#include <math.h>

#include "ui/flows/trc-flow-arrows.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/timeline/trc-gestures.h"
#include "ui/timeline/trc-timeline-private.h"

static TrcPlot
get_plot (GtkWidget *widget)
{
  return trc_timeline_get_plot (TRC_TIMELINE (widget));
}

static void
motion_cb (TrcTimeline *self, double x, double y)
{
  self->pointer_y = y;
}

static void
leave_cb (TrcTimeline *self)
{
  self->pointer_y = NAN;
}

static void
pressed_cb (TrcTimeline *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
released_cb (TrcTimeline *self, int n_presses, double x, double y)
{
  TrcHit hit = trc_timeline_pick (self, x, y);
  const TrcRange *range = trc_session_get_range (self->session);
  TrcPlot plot = trc_timeline_get_plot (self);

  if (hit.band != NULL && hit.band->type == TRC_BAND_HIDDEN_ROWS)
    {
      trc_session_find_row (self->session);
      return;
    }

  if (hit.band != NULL && (hit.in_gutter || hit.band->type == TRC_BAND_HEADING))
    trc_layout_set_current (self->layout, hit.band->item);

  if (hit.band != NULL && hit.band->can_fold &&
      (hit.in_gutter || hit.band->type == TRC_BAND_HEADING))
    {
      trc_timeline_toggle_band (self, hit.band);
      return;
    }

  if (hit.band != NULL && hit.has_frame)
    {
      (n_presses == 2 ? trc_session_show_frame
                      : trc_session_select_frame) (self->session, hit.band->source, hit.frame);
      return;
    }

  if (hit.band != NULL && hit.band->source != NULL)
    trc_frame_focus_set_source (trc_session_get_frame_focus (self->session), hit.band->source);
  if (hit.in_gutter)
    return;

  /* An arrow lies over marks, which stay easy to hit: it is taken only between them. */
  if (!hit.has_mark && trc_follow_flow_arrow_at (self, self->session, x, y))
    return;

  /* A click inside the range keeps it, so that its marks can be looked at one by one. */
  if (range != NULL && !trc_range_contains (*range, trc_plot_get_time (&plot, x)))
    trc_session_select_range (self->session, NULL);

  if (hit.has_mark)
    trc_session_select_mark (self->session, hit.mark.id);
  else
    trc_session_select_event (self->session,
                              hit.sample != NULL ? hit.sample->event : TRC_EVENT_NONE);

  if (n_presses == 2 && hit.has_mark)
    trc_session_show_event (self->session);
  else if (n_presses == 2)
    trc_session_show_selection (self->session);
}

static void
menu_pressed_cb (TrcTimeline *self, int n_presses, double x, double y)
{
  TrcHit hit = trc_timeline_pick (self, x, y);

  if (hit.has_mark)
    trc_session_select_mark (self->session, hit.mark.id);

  trc_layout_set_current (self->layout, hit.band != NULL ? hit.band->item : NULL);
  (hit.has_mark ? trc_timeline_show_menu : trc_timeline_show_row_menu) (self, x, y);
}

void
trc_timeline_add_pointer_input (TrcTimeline *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *menu_click = gtk_gesture_click_new ();

  g_signal_connect_swapped (motion, "enter", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (motion_cb), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (leave_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (menu_click), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (menu_click, "pressed", G_CALLBACK (menu_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (menu_click));

  trc_add_time_gestures (GTK_WIDGET (self), self->session, get_plot);
}
