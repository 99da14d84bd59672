#include "ui/timeline/trc-timeline.h"

#include <glib/gi18n.h>

#include "base/trc-self-marks.h"
#include "ui/timeline/trc-finding-pointer.h"
#include "ui/timeline/trc-gestures.h"
#include "ui/timeline/trc-name-column.h"
#include "ui/timeline/trc-overlay.h"
#include "ui/timeline/trc-row-actions.h"
#include "ui/timeline/trc-row-drag.h"
#include "ui/timeline/trc-row-fit.h"
#include "ui/timeline/trc-row-painter.h"
#include "ui/timeline/trc-timeline-clicks.h"
#include "ui/timeline/trc-timeline-description.h"
#include "ui/timeline/trc-timeline-keys.h"
#include "ui/timeline/trc-timeline-menu.h"
#include "ui/timeline/trc-timeline-tooltip.h"

struct _TrcTimeline
{
  GtkWidget parent_instance;

  TrcViewport *viewport;
  TrcRowFitter *row_fitter;
  TrcRowGuide *row_guide;
  TrcRowPainter *row_painter;
  TrcOverlay *overlay;
  TrcRowDrag *row_drag;
  TrcTimelineMenu *menu;
  TrcTimelineDescription *description;

  /* GtkScrollable asks for it, but time is panned through the session. */
  GtkAdjustment *hadjustment;
};

enum
{
  PROP_0,
  PROP_HADJUSTMENT,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

G_DEFINE_FINAL_TYPE_WITH_CODE (TrcTimeline,
                               trc_timeline,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static TrcPlot
get_plot (GtkWidget *widget)
{
  return trc_viewport_get_plot (TRC_TIMELINE (widget)->viewport);
}

static void
trc_timeline_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw timeline");
  TrcTimeline *self = TRC_TIMELINE (widget);

  trc_timeline_draw (self, snapshot);
  trc_draw_finding_pointer (self->viewport, snapshot);
  trc_overlay_draw_current_row (self->overlay, snapshot);
  trc_row_drag_draw (self->row_drag, snapshot);
}

static void
trc_timeline_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TrcTimeline *self = TRC_TIMELINE (widget);

  trc_viewport_update_size (self->viewport);
  trc_timeline_menu_present (self->menu);
}

static gboolean
trc_timeline_query_tooltip (GtkWidget *widget,
                            int x,
                            int y,
                            gboolean by_keyboard,
                            GtkTooltip *tooltip)
{
  TrcTimeline *self = TRC_TIMELINE (widget);
  g_autofree char *markup = NULL;
  TrcHit hit;

  /* A tooltip would cover the menu. */
  if (by_keyboard || trc_timeline_menu_is_open (self->menu))
    return FALSE;

  hit = trc_hit_test (self->viewport, x, y);
  markup = trc_hit_dup_tooltip (&hit, trc_viewport_get_session (self->viewport));
  gtk_tooltip_set_markup (tooltip, markup);
  return markup != NULL;
}

static void
trc_timeline_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TrcTimeline *self = TRC_TIMELINE (object);

  if (id == PROP_HADJUSTMENT)
    g_value_set_object (value, self->hadjustment);
  else if (id == PROP_VADJUSTMENT)
    g_value_set_object (value, trc_viewport_get_adjustment (self->viewport));
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
trc_timeline_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  TrcTimeline *self = TRC_TIMELINE (object);

  /* Construction sets both adjustments to NULL, before there is a viewport. */
  if (id == PROP_HADJUSTMENT)
    g_set_object (&self->hadjustment, g_value_get_object (value));
  else if (id == PROP_VADJUSTMENT && self->viewport != NULL)
    trc_viewport_set_adjustment (self->viewport, g_value_get_object (value));
}

static void
trc_timeline_dispose (GObject *object)
{
  TrcTimeline *self = TRC_TIMELINE (object);

  g_clear_object (&self->description);
  g_clear_object (&self->menu);
  g_clear_object (&self->row_drag);
  g_clear_object (&self->overlay);
  g_clear_object (&self->row_painter);
  g_clear_object (&self->row_guide);
  g_clear_object (&self->row_fitter);
  g_clear_object (&self->viewport);
  g_clear_object (&self->hadjustment);

  G_OBJECT_CLASS (trc_timeline_parent_class)->dispose (object);
}

static void
trc_timeline_class_init (TrcTimelineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = trc_timeline_get_property;
  object_class->set_property = trc_timeline_set_property;
  object_class->dispose = trc_timeline_dispose;
  widget_class->snapshot = trc_timeline_snapshot;
  widget_class->size_allocate = trc_timeline_size_allocate;
  widget_class->query_tooltip = trc_timeline_query_tooltip;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  gtk_widget_class_set_css_name (widget_class, "timeline");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
trc_timeline_init (TrcTimeline *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Timeline"), -1);
}

GtkWidget *
trc_timeline_new (TrcSession *session)
{
  TrcTimeline *self = g_object_new (TRC_TYPE_TIMELINE, NULL);
  GtkWidget *widget = GTK_WIDGET (self);

  self->viewport = trc_viewport_new (widget, session);
  self->row_fitter = trc_row_fitter_new (self->viewport);
  self->row_guide = trc_row_guide_new (self->viewport);
  self->row_painter = trc_row_painter_new (self->viewport);
  self->overlay = trc_overlay_new (self->viewport);
  self->description = trc_timeline_description_new (self->viewport);

  gtk_widget_add_controller (widget, trc_timeline_keys_new (self->row_guide));
  gtk_widget_add_controller (widget, trc_timeline_clicks_new (self->viewport));
  trc_add_row_actions (self->viewport);
  self->menu = trc_timeline_menu_new (self->viewport);
  trc_add_time_gestures (widget, session, self->viewport, get_plot);
  self->row_drag = trc_row_drag_new (self->viewport);
  trc_add_name_column_drag (self->viewport);
  return widget;
}

TrcViewport *
trc_timeline_get_viewport (TrcTimeline *self)
{
  return self->viewport;
}

void
trc_timeline_draw (TrcTimeline *self, GtkSnapshot *snapshot)
{
  trc_viewport_update_theme (self->viewport);
  trc_row_painter_draw (self->row_painter, snapshot);
  trc_overlay_draw (self->overlay, snapshot);
}
