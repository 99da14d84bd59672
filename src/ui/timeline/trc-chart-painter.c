#include "ui/timeline/trc-chart-painter.h"

#include "ui/timeline/trc-lane-brush.h"

/* The strength of a call while it does not run. */
#define IDLE_ALPHA 0.35f

/* A function that is called again and again has one label over those calls, across gaps of up to so
 * many pixels. Where there is room for a name on either side, each side has its own. */
#define MAX_LABEL_GAP 8.0
#define NAME_WIDTH 120.0

/* A label of a flame chart. It is drawn after the strip, which may paint parts of what it names. */
typedef struct
{
  const TrcChartNode *node;
  TrcRange time;
  gint64 covered_ns;
} CallLabel;

typedef struct
{
  TrcLaneBrush brush;

  /* Of the layer that is being drawn. */
  const TrcChartIndex *calls;
  float *running; /* How much of each column, or NULL until it is needed. */
  GArray *call_labels;
} Painter;

static const float *
get_running (Painter *self)
{
  gint64 time_ns, running_ns;

  if (self->running != NULL)
    return self->running;

  self->running = g_new0 (float, (gsize) self->brush.strip->n_columns);
  time_ns = self->brush.plot->view.begin_ns;
  running_ns = trc_chart_index_measure_running (self->calls, time_ns);

  for (int x = 0; x < self->brush.strip->n_columns; x++)
    {
      gint64 next_ns = trc_view_get_time (self->brush.plot->view,
                                          (x + 1.0) / (self->brush.strip->n_columns - 1));
      gint64 later_ns = trc_chart_index_measure_running (self->calls, MAX (next_ns, time_ns + 1));

      self->running[x] = (float) (later_ns - running_ns) / (float) MAX (next_ns - time_ns, 1);
      if (next_ns > time_ns)
        running_ns = later_ns;
      time_ns = next_ns;
    }

  return self->running;
}

/* Paints the parts of @bar in which its call ran, but for its rounded ends. */
static void
add_running_parts (Painter *self, graphene_rect_t bar, guint color)
{
  const float *running = get_running (self);
  int left = (int) bar.origin.x - self->brush.plot->left, scale = self->brush.theme->scale;
  int first = MAX ((left + 1) * scale, 0);
  int end = MIN ((left + (int) bar.size.width - 1) * scale, self->brush.strip->n_columns);

  for (int x = first; x < end; x++)
    if (running[x] > 0)
      trc_strip_add (self->brush.strip, x, x + 1, trc_level_for_share (running[x]),
                     self->brush.pixels[color].fill);
}

static void
draw_call (Painter *self, const TrcCall *call, guint color)
{
  graphene_rect_t box = trc_lane_brush_locate_bar (&self->brush, call->time);
  gboolean is_solid =
      call->node->syscall != NULL || call->running_ns == trc_range_get_length (call->time);

  /* A pale match must not let the dimmed label show through. */
  if (self->brush.layer == TRC_LAYER_MATCHES)
    trc_fill_rounded (self->brush.snapshot, self->brush.theme->background, box, TRC_BAR_RADIUS);

  if (self->brush.layer == TRC_LAYER_DIMMED)
    trc_fill_rounded (self->brush.snapshot,
                      trc_color_fade (self->brush.theme->palette[color], TRC_LANE_DIM_ALPHA), box,
                      TRC_BAR_RADIUS);
  else if (is_solid)
    trc_theme_draw_bar (self->brush.theme, self->brush.snapshot, color, box);
  else
    {
      trc_fill_rounded (self->brush.snapshot,
                        trc_color_fade (self->brush.theme->palette[color], IDLE_ALPHA), box,
                        TRC_BAR_RADIUS);
      if (call->running_ns > 0)
        add_running_parts (self, box, color);
    }
}

static void
add_call_label (Painter *self, const TrcCall *call, gboolean is_single)
{
  GArray *labels = self->call_labels;
  CallLabel *last = labels->len > 0 ? &g_array_index (labels, CallLabel, labels->len - 1) : NULL;
  gint64 length_ns = trc_range_get_length (call->time);
  gint64 name_ns = trc_plot_get_duration (self->brush.plot, NAME_WIDTH);
  CallLabel label = { call->node, call->time, is_single ? length_ns : call->running_ns };

  if (last != NULL && last->node->name_hash == call->node->name_hash &&
      (last->node->syscall == NULL) == (call->node->syscall == NULL) &&
      call->time.begin_ns - last->time.end_ns <=
          trc_plot_get_duration (self->brush.plot, MAX_LABEL_GAP) &&
      MIN (length_ns, trc_range_get_length (last->time)) < name_ns)
    {
      last->time.end_ns = call->time.end_ns;
      last->covered_ns += label.covered_ns;
    }
  else if (last == NULL || call->time.end_ns - last->time.end_ns >
                               trc_plot_get_duration (self->brush.plot, MAX_LABEL_GAP))
    g_array_append_val (labels, label);
}

static guint
choose_call_color (const Painter *self, const TrcChartNode *node)
{
  if (node->syscall != NULL)
    return self->brush.layer == TRC_LAYER_MATCHES ? TRC_COLOR_NEUTRAL : TRC_COLOR_WAIT;

  return node->site->is_named ? node->name_hash % TRC_N_NAME_COLORS : TRC_COLOR_NEUTRAL;
}

static void
add_call (const TrcCall *call, gboolean is_single, gpointer user_data)
{
  Painter *self = user_data;
  guint color = choose_call_color (self, call->node);
  double left = trc_lane_brush_locate (&self->brush, call->time.begin_ns),
         right = trc_lane_brush_locate (&self->brush, call->time.end_ns);
  double scale = self->brush.theme->scale;
  gint64 length_ns = trc_range_get_length (call->time);
  gint64 busy_ns =
      call->node->syscall != NULL && is_single ? length_ns : MIN (call->running_ns, length_ns);

  if (is_single &&
      right - left >=
          (busy_ns < length_ns / 2 ? TRC_LANE_MIN_BAR_WIDTH / 2 : TRC_LANE_MIN_BAR_WIDTH) * scale)
    draw_call (self, call, color);
  else if (is_single && right - left >= TRC_LANE_MIN_SEPARATE_WIDTH * scale)
    trc_lane_brush_add_narrow_bar (&self->brush, left, right,
                                   trc_level_for_share ((float) busy_ns / (float) length_ns),
                                   color);
  else
    trc_lane_brush_add_crowd (&self->brush, left, right,
                              (double) busy_ns * self->brush.columns_per_ns,
                              is_single ? right - left : 0, color);

  add_call_label (self, call, is_single);
  self->brush.last_right = right;
}

/* In the dark style, a call is dark while it does not run and light while it does. */
static TrcPen *
choose_call_pen (Painter *self, const TrcChartNode *node, const char *name, graphene_rect_t box)
{
  int left = (int) box.origin.x - self->brush.plot->left, width;
  float running = 0;

  if (self->brush.layer == TRC_LAYER_DIMMED)
    return self->brush.theme->faint_text;
  if (node->syscall != NULL || !self->brush.theme->style.is_dark)
    return trc_theme_get_label_pen (self->brush.theme, choose_call_color (self, node));

  width = MIN (trc_pen_measure (self->brush.theme->bar_text, name), (int) box.size.width);
  for (int x = left; x < left + width; x++)
    running += get_running (self)[(gssize) x * self->brush.theme->scale];

  return 2 * running >= (float) width ? self->brush.theme->bar_text : self->brush.theme->text;
}

static void
draw_call_labels (Painter *self)
{
  for (guint i = 0; i < self->call_labels->len; i++)
    {
      const CallLabel *label = &g_array_index (self->call_labels, CallLabel, i);
      graphene_rect_t box = trc_lane_brush_locate_label (
          &self->brush, trc_lane_brush_locate_bar (&self->brush, label->time));
      g_autofree char *name = NULL;

      if (box.size.width < TRC_LANE_MIN_BAR_WIDTH / 2 ||
          label->covered_ns < trc_range_get_length (label->time) / 2)
        continue;

      name = trc_chart_node_dup_name (label->node);
      trc_pen_draw (choose_call_pen (self, label->node, name, box), self->brush.snapshot, name,
                    box);
    }

  g_array_set_size (self->call_labels, 0);
}

static void
draw_chart_layer (Painter *self, const TrcChartIndex *calls, TrcRun lanes, double y, TrcLayer layer)
{
  self->calls = calls;

  for (guint lane = lanes.first; lane < lanes.end; lane++)
    {
      self->brush.y = y + (double) (lane - lanes.first) * self->brush.theme->lane_height;
      trc_lane_brush_begin_layer (&self->brush, layer);
      trc_chart_index_walk (calls, lane, trc_view_to_range (self->brush.plot->view),
                            trc_plot_get_duration (self->brush.plot, TRC_LANE_RESOLUTION), add_call,
                            self);
      trc_lane_brush_draw_strip (&self->brush);
      draw_call_labels (self);
    }

  g_clear_pointer (&self->running, g_free);
}

void
trc_draw_flame_chart (TrcTheme *theme,
                      const TrcPlot *plot,
                      GtkSnapshot *snapshot,
                      const TrcFlameChart *chart,
                      TrcRun lanes,
                      double y)
{
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (CallLabel));
  Painter self = { .call_labels = labels };
  gboolean is_filtered = chart->matching != NULL && trc_chart_index_get_length (chart->matching) !=
                                                        trc_chart_index_get_length (chart->all);

  trc_lane_brush_init (&self.brush, theme, plot, snapshot);
  draw_chart_layer (&self, chart->all, lanes, y, is_filtered ? TRC_LAYER_DIMMED : TRC_LAYER_PLAIN);
  if (is_filtered)
    draw_chart_layer (&self, chart->matching, lanes, y, TRC_LAYER_MATCHES);
  trc_lane_brush_clear (&self.brush);
}
