#include "ui/flows/trc-flow-arrows.h"

#include <math.h>

#include "ui/flows/trc-flow-navigation.h"

/* In pixels. */
#define MIN_BEND 24.0
#define MAX_BEND 120.0
#define HEAD_LENGTH 8.0
#define HEAD_WIDTH 8.0
#define DOT_RADIUS 2.5
#define LINE_WIDTH 1.5
#define HALO_WIDTH 4.0
#define REACH 4.0f
#define OUTSIDE 40

#define N_STEPS 64

/* A Bézier curve that leaves and arrives level. */
typedef struct
{
  TrcFlow flow;
  TrcFlowSide far_side;
  graphene_point_t points[4];
} Arrow;

/* An end whose row does not show is put above or below the widget, wherever that row would be. */
static graphene_point_t
locate_end (TrcViewport *viewport, const TrcShownFlow *shown, TrcFlowSide side)
{
  const TrcFlowEnd *end = &shown->flow.ends[side];
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcModel *model = trc_session_get_model (session);
  const TrcMark *selected = trc_session_get_mark (session);
  int height = gtk_widget_get_height (trc_viewport_get_widget (viewport));
  gint64 time_ns = shown->times_ns[side];
  double y = height + OUTSIDE;

  if (end->mark != TRC_MARK_NONE)
    {
      TrcMark mark = trc_model_locate_mark (model, end->mark);
      TrcMark on_top = mark;
      graphene_rect_t box;

      on_top.depth = 0;
      time_ns = CLAMP (time_ns, mark.time.begin_ns, mark.time.end_ns);
      if (trc_viewport_locate_mark (viewport, &mark, &box) ||
          trc_viewport_locate_mark (viewport, &on_top, &box))
        y = CLAMP (box.origin.y + box.size.height / 2, -OUTSIDE, height + OUTSIDE);
      else if (mark.row->index < selected->row->index)
        y = -OUTSIDE;
    }

  return (graphene_point_t){ (float) trc_viewport_locate_time (viewport, time_ns), (float) y };
}

static GArray *
list_arrows (TrcViewport *viewport)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  GArray *arrows = g_array_new (FALSE, FALSE, sizeof (Arrow));

  for (TrcFlowSide side = TRC_FLOW_FROM; side <= TRC_FLOW_TO; side++)
    {
      g_autoptr (GArray) flows = trc_session_list_flows (session, side);

      for (guint i = 0; i < flows->len; i++)
        {
          const TrcShownFlow *shown = &g_array_index (flows, TrcShownFlow, i);
          graphene_point_t from = locate_end (viewport, shown, TRC_FLOW_FROM);
          graphene_point_t to = locate_end (viewport, shown, TRC_FLOW_TO);
          float bend = (float) CLAMP ((to.x - from.x) / 2, MIN_BEND, MAX_BEND);

          /* As from a run to the wait that its preemption began. */
          if (graphene_point_equal (&from, &to))
            continue;

          g_array_append_vals (arrows,
                               &(Arrow){ shown->flow,
                                         trc_flow_side_get_other (side),
                                         { from,
                                           { from.x + bend, from.y },
                                           { to.x - bend - (float) HEAD_LENGTH, to.y },
                                           to } },
                               1);
        }
    }

  return arrows;
}

static void
paint_arrows (cairo_t *cr, const GArray *arrows, const GdkRGBA *color, double width)
{
  gdk_cairo_set_source_rgba (cr, color);

  for (guint i = 0; i < arrows->len; i++)
    {
      const graphene_point_t *p = g_array_index (arrows, Arrow, i).points;

      cairo_set_line_width (cr, width);
      cairo_move_to (cr, p[0].x, p[0].y);
      cairo_curve_to (cr, p[1].x, p[1].y, p[2].x, p[2].y, p[3].x - HEAD_LENGTH, p[3].y);
      cairo_stroke (cr);

      cairo_arc (cr, p[0].x, p[0].y, DOT_RADIUS, 0, 2 * G_PI);
      cairo_move_to (cr, p[3].x, p[3].y);
      cairo_rel_line_to (cr, -HEAD_LENGTH, -HEAD_WIDTH / 2);
      cairo_rel_line_to (cr, 0, HEAD_WIDTH);
      cairo_close_path (cr);
      cairo_fill_preserve (cr);
      cairo_set_line_width (cr, width - LINE_WIDTH);
      cairo_stroke (cr);
    }
}

void
trc_draw_flow_arrows (TrcViewport *viewport, GtkSnapshot *snapshot)
{
  const TrcTheme *theme = trc_viewport_get_theme (viewport);
  g_autoptr (GArray) arrows = list_arrows (viewport);
  GdkRGBA halo = trc_color_fade (theme->background, 0.7f);
  graphene_rect_t bounds =
      trc_rect (0, 0, gtk_widget_get_width (trc_viewport_get_widget (viewport)),
                gtk_widget_get_height (trc_viewport_get_widget (viewport)));
  cairo_t *cr;

  if (arrows->len == 0)
    return;

  cr = gtk_snapshot_append_cairo (snapshot, &bounds);
  paint_arrows (cr, arrows, &halo, HALO_WIDTH);
  paint_arrows (cr, arrows, &theme->foreground, LINE_WIDTH);
  cairo_destroy (cr);
}

static graphene_point_t
get_point (const Arrow *arrow, double share)
{
  graphene_point_t points[4];

  memcpy (points, arrow->points, sizeof points);
  for (int length = 3; length > 0; length--)
    for (int i = 0; i < length; i++)
      graphene_point_interpolate (&points[i], &points[i + 1], share, &points[i]);

  return points[0];
}

static gboolean
is_near (const Arrow *arrow, graphene_point_t point)
{
  for (int step = 0; step < N_STEPS; step++)
    {
      graphene_point_t from = get_point (arrow, (double) step / N_STEPS);
      graphene_point_t to = get_point (arrow, (step + 1.0) / N_STEPS);
      graphene_rect_t box = trc_rect (from.x, from.y, to.x - from.x, to.y - from.y);

      if (graphene_rect_contains_point (graphene_rect_inset (&box, -REACH, -REACH), &point))
        return TRUE;
    }

  return FALSE;
}

gboolean
trc_follow_flow_arrow_at (TrcViewport *viewport, double x, double y)
{
  g_autoptr (GArray) arrows = list_arrows (viewport);

  for (guint i = 0; i < arrows->len; i++)
    {
      const Arrow *arrow = &g_array_index (arrows, Arrow, i);

      if (is_near (arrow, (graphene_point_t){ (float) x, (float) y }))
        {
          trc_session_show_flow_end (trc_viewport_get_session (viewport), &arrow->flow,
                                     arrow->far_side);
          return TRUE;
        }
    }

  return FALSE;
}
