#include "ui/timeline/trc-lane-painter.h"

#include <math.h>

#include "base/trc-text.h"
#include "ui/frames/trc-frames-painter.h"
#include "ui/timeline/trc-lane-brush.h"

/* In pixels. */
#define FADE_WIDTH 96.0

/* In diamonds. */
#define BURST_ROOM 5

/* A label's message needs this much room to be worth reading from the file. */
#define MIN_MESSAGE_WIDTH 32
#define MAX_MESSAGE_CHARS 400

struct _TrcLanePainter
{
  TrcLaneBrush brush;
  const TrcModel *model;
  const TrcMatches *matches;
  const TrcFrames *frames;
  TrcEvent buffer;
  guint8 *signature_colors; /* The index in the palette, plus one. */

  /* Of the lane being drawn. Places are in device pixels from the left of the plot. */
  const TrcRow *row;
  const TrcLane *matching_lane;
  GPtrArray *sources; /* TrcFrameSource: those whose frames are marks of the row. */
  gboolean follows_instant;
  guint n_instants; /* That are held back. */
  double instant_place;
  double instant_gap; /* Before them. */
  guint instant_color;
  TrcCluster held_state; /* It has no marks if none is held. */
};

TrcLanePainter *
trc_lane_painter_new (TrcTheme *theme,
                      const TrcPlot *plot,
                      const TrcModel *model,
                      guint8 *signature_colors,
                      GtkSnapshot *snapshot)
{
  TrcLanePainter *self = g_new0 (TrcLanePainter, 1);

  trc_lane_brush_init (&self->brush, theme, plot, snapshot);
  self->model = model;
  self->signature_colors = signature_colors;
  self->sources = g_ptr_array_new ();

  return self;
}

void
trc_lane_painter_free (TrcLanePainter *self)
{
  trc_event_clear (&self->buffer);
  g_ptr_array_unref (self->sources);
  trc_lane_brush_clear (&self->brush);
  g_free (self);
}

void
trc_lane_painter_set_matches (TrcLanePainter *self, const TrcMatches *matches)
{
  self->matches = matches;
}

void
trc_lane_painter_set_frames (TrcLanePainter *self, const TrcFrames *frames)
{
  self->frames = frames;
}

static void
draw_fading_bar (TrcLanePainter *self, GdkRGBA color, graphene_rect_t box)
{
  float right = MIN (box.origin.x + box.size.width,
                     (float) (self->brush.plot->left + self->brush.plot->width));
  graphene_point_t from = { right - (float) MIN (FADE_WIDTH, box.size.width), 0 };

  gtk_snapshot_append_linear_gradient (
      self->brush.snapshot, &box, &from, &(graphene_point_t){ right, 0 },
      (GskColorStop[]){ { 0, color }, { 1, trc_color_fade (color, 0.1f) } }, 2);
}

/* If a path does not fit, its last part is the most useful. */
static void
draw_label (TrcLanePainter *self, TrcPen *pen, TrcMarkId id, const char *name, graphene_rect_t box)
{
  const TrcModel *model = self->model;
  const TrcSignature *signature =
      trc_store_get_signature (model->marks.store, trc_marks_get_event (&model->marks, id));
  g_autofree char *message = NULL;
  g_autofree char *tail = NULL;
  const char *slash;
  float taken =
      (float) (trc_pen_draw (pen, self->brush.snapshot, name, box) + TRC_LANE_LABEL_PADDING + 2);

  box.origin.x += taken;
  box.size.width -= taken;
  if (box.size.width < MIN_MESSAGE_WIDTH ||
      !trc_role_table_lookup (model->roles, signature)->message_is_label)
    return;

  message =
      trc_text_to_line (trc_model_read_mark_message (model, id, &self->buffer), MAX_MESSAGE_CHARS);
  slash = strrchr (message, '/');
  if (slash != NULL && slash[1] != '\0' && (float) trc_pen_measure (pen, message) > box.size.width)
    tail = g_strconcat ("…", slash, NULL);

  trc_pen_draw (pen, self->brush.snapshot,
                tail == NULL                                            ? message
                : (float) trc_pen_measure (pen, tail) <= box.size.width ? tail
                                                                        : slash + 1,
                box);
}

/* Whether the filter keeps the one mark of @bar. Its start is enough to find it, since no other
 * mark with a duration begins then in the same lane. */
static gboolean
is_match (const TrcLanePainter *self, const TrcCluster *bar)
{
  guint after = trc_lane_find_after (self->matching_lane, &self->model->marks, bar->time.begin_ns);

  return after > 0 && trc_lane_get_mark (self->matching_lane, after - 1) == bar->longest;
}

static void
draw_bar (TrcLanePainter *self, const TrcCluster *cluster, guint color)
{
  const TrcSignature *signature =
      self->model->marks.store->signatures->pdata[cluster->longest_signature_id];
  graphene_rect_t box = trc_lane_brush_locate_bar (&self->brush, cluster->time);
  gboolean is_early = cluster->time.begin_ns < self->model->time.begin_ns;
  gboolean is_dimmed = self->brush.layer == TRC_LAYER_DIMMED;

  if (is_dimmed && is_match (self, cluster))
    return;

  if (is_early)
    color = self->brush.layer == TRC_LAYER_PLAIN ? TRC_COLOR_WAIT : TRC_COLOR_NEUTRAL;

  if (trc_marks_is_open (&self->model->marks, cluster->longest))
    draw_fading_bar (
        self,
        trc_color_fade (self->brush.theme->palette[color], trc_lane_brush_get_alpha (&self->brush)),
        box);
  else if (is_dimmed)
    trc_fill_rounded (self->brush.snapshot,
                      trc_color_fade (self->brush.theme->palette[color], TRC_LANE_DIM_ALPHA), box,
                      TRC_BAR_RADIUS);
  else
    trc_theme_draw_bar (self->brush.theme, self->brush.snapshot, color, box);

  if (self->brush.height + 1 < self->brush.theme->lane_height)
    return;

  draw_label (self,
              is_dimmed ? self->brush.theme->faint_text
                        : trc_theme_get_label_pen (self->brush.theme, color),
              cluster->longest, signature->name->text,
              trc_lane_brush_locate_label (&self->brush, box));
}

static void
draw_diamond (TrcLanePainter *self)
{
  if (self->brush.layer == TRC_LAYER_DIMMED)
    gtk_snapshot_push_opacity (self->brush.snapshot, TRC_LANE_DIM_ALPHA);
  trc_theme_draw_diamond (self->brush.theme, self->brush.snapshot, self->instant_color,
                          self->brush.plot->left + self->instant_place / self->brush.theme->scale,
                          self->brush.y + self->brush.height / 2.0);
  if (self->brush.layer == TRC_LAYER_DIMMED)
    gtk_snapshot_pop (self->brush.snapshot);
}

/* Instants are held back until the next mark shows how much room they have. A burst needs more of
 * it for a diamond, or what takes no time would be the loudest thing in a crowded trace. */
static void
release_instant (TrcLanePainter *self, double next_left)
{
  double scale = self->brush.theme->scale, left = self->instant_place;
  gboolean is_alone = self->n_instants == 1 || self->row->type != TRC_ROW_MARKS;

  if (MIN (self->instant_gap, next_left - left) >=
      trc_theme_get_diamond_size (self->brush.theme) * scale * (is_alone ? 1 : BURST_ROOM))
    draw_diamond (self);
  else if (self->brush.layer == TRC_LAYER_MATCHES)
    trc_strip_add (self->brush.strip, left, left + TRC_LANE_TICK_WIDTH * scale, TRC_LEVEL_FULL,
                   self->brush.pixels[self->instant_color].strong);
  else
    trc_strip_add (self->brush.strip, left, left + TRC_LANE_TICK_WIDTH * scale,
                   is_alone ? TRC_LEVEL_HALF : TRC_LEVEL_QUARTER,
                   self->brush.pixels[self->instant_color].muted);

  self->n_instants = 0;
}

static guint
choose_color (const TrcModel *model, const TrcRow *row, guint32 signature_id)
{
  const TrcName *name =
      ((const TrcSignature *) model->marks.store->signatures->pdata[signature_id])->name;

  if (row->kind == TRC_ROW_KIND_STATES)
    return trc_color_for_state (trc_model_get_state (model, signature_id));
  if (row->type != TRC_ROW_MARKS)
    return trc_color_for_event (name);

  return trc_color_for_name (name);
}

static inline guint
get_color (TrcLanePainter *self, guint32 signature_id)
{
  if (G_UNLIKELY (self->signature_colors[signature_id] == 0))
    self->signature_colors[signature_id] =
        (guint8) (1 + choose_color (self->model, self->row, signature_id));

  return self->signature_colors[signature_id] - 1u;
}

/* Returns @color for a mark that is no frame. */
static guint
color_by_verdict (const TrcLanePainter *self, const TrcCluster *cluster, guint color)
{
  const TrcMarks *marks = &self->model->marks;
  TrcMark mark = { self->row, .id = cluster->longest,
                   .signature = trc_marks_get_signature (marks, cluster->longest),
                   .time = trc_marks_get_time (marks, cluster->longest) };
  guint index;

  for (guint i = 0; i < self->sources->len; i++)
    {
      const TrcFrameSource *source = self->sources->pdata[i];

      if (trc_frame_source_find_frame (source, &mark, &index))
        return trc_frame_source_lookup_slow (source, index) != NULL
                   ? trc_choose_slow_color (source, cluster->longest_ns)
                   : TRC_COLOR_GOOD;
    }

  return color;
}

static void
add_instants (TrcLanePainter *self,
              const TrcCluster *cluster,
              double left,
              double right,
              guint color)
{
  double scale = self->brush.theme->scale, gap = left - self->brush.last_right;

  if (gap <= TRC_LANE_RESOLUTION * scale && self->follows_instant)
    trc_lane_brush_add_crowd (&self->brush, left, right,
                              self->row->type == TRC_ROW_MARKS ? 0 : (right - left + gap) / 4, 0,
                              color);
  else
    {
      self->n_instants = cluster->n_marks;
      self->instant_place = left;
      self->instant_gap = gap;
      self->instant_color = color;
    }
}

/* In a lane of states, only running covers any time. The other states are known by the longest. */
static void
add_states (TrcLanePainter *self, const TrcCluster *cluster, double left, double right, guint color)
{
  gint64 running_ns = cluster->covered_ns;
  gint64 rest_ns = trc_range_get_length (cluster->time) - running_ns;

  if (color != TRC_COLOR_WAIT && color != TRC_COLOR_RUNNING && rest_ns > running_ns)
    trc_lane_brush_add_crowd (&self->brush, left, right,
                              (double) rest_ns * self->brush.columns_per_ns, right - left, color);
  else if (running_ns > 0)
    trc_lane_brush_add_crowd (&self->brush, left, right,
                              (double) running_ns * self->brush.columns_per_ns, 0,
                              TRC_COLOR_RUNNING);
}

static void
add_cluster (const TrcCluster *cluster, gpointer user_data)
{
  TrcLanePainter *self = user_data;
  guint color = get_color (self, cluster->longest_signature_id);
  double left = trc_lane_brush_locate (&self->brush, cluster->time.begin_ns);
  double right = trc_lane_brush_locate (&self->brush, cluster->time.end_ns);
  double scale = self->brush.theme->scale;
  gboolean is_state = self->row->kind == TRC_ROW_KIND_STATES &&
                      self->brush.layer != TRC_LAYER_MATCHES && color != TRC_COLOR_NEUTRAL;

  if (G_UNLIKELY (self->sources->len > 0))
    color = color_by_verdict (self, cluster, color);

  /* A pale match would pass for something dimmed. */
  if (self->brush.layer == TRC_LAYER_MATCHES && color == TRC_COLOR_WAIT)
    color = TRC_COLOR_NEUTRAL;

  /* Sleep is blank. */
  if (is_state && cluster->covered_ns == 0 && (color == TRC_COLOR_WAIT || cluster->longest_ns == 0))
    return;

  if (self->n_instants > 0 && cluster->longest_ns == 0 &&
      right - self->instant_place < TRC_LANE_RESOLUTION * scale)
    {
      self->n_instants += cluster->n_marks;
      self->brush.last_right = right;
      return;
    }

  if (self->n_instants > 0)
    release_instant (self, left);

  if (right - left >= TRC_LANE_MIN_BAR_WIDTH * scale)
    draw_bar (self, cluster, color);
  else if (cluster->n_marks == 1 && right - left >= TRC_LANE_MIN_SEPARATE_WIDTH * scale)
    trc_lane_brush_add_narrow_bar (&self->brush, left, right, TRC_LEVEL_FULL, color);
  else if (is_state)
    add_states (self, cluster, left, right, color);
  else if (cluster->longest_ns == 0)
    add_instants (self, cluster, left, right, color);
  else
    trc_lane_brush_add_crowd (&self->brush, left, right,
                              (double) cluster->covered_ns * self->brush.columns_per_ns,
                              (double) cluster->longest_ns * self->brush.columns_per_ns, color);

  self->follows_instant = cluster->longest_ns == 0;
  self->brush.last_right = right;
}

static void
release_state (TrcLanePainter *self)
{
  if (self->held_state.n_marks > 0)
    add_cluster (&self->held_state, self);
  self->held_state.n_marks = 0;
}

/* A recorder writes a long state in parts, which are drawn as one bar. */
static void
add_state (const TrcCluster *cluster, gpointer user_data)
{
  TrcLanePainter *self = user_data;
  TrcCluster *held = &self->held_state;

  if (held->n_marks != 1 || cluster->n_marks != 1 || held->time.end_ns != cluster->time.begin_ns ||
      held->longest_signature_id != cluster->longest_signature_id)
    {
      release_state (self);
      *held = *cluster;
      return;
    }

  held->time.end_ns = cluster->time.end_ns;
  held->covered_ns += cluster->covered_ns;
  held->longest_ns += cluster->longest_ns;
  held->longest = cluster->longest;
}

static void
draw_layer (TrcLanePainter *self, const TrcLane *lane, TrcLayer layer)
{
  TrcRange range = trc_view_to_range (self->brush.plot->view);

  /* Marks just outside decide whether an instant at the edge is a diamond. */
  gint64 margin_ns = trc_plot_get_duration (self->brush.plot, self->brush.theme->lane_height);

  trc_lane_brush_begin_layer (&self->brush, layer);
  range = (TrcRange){ trc_time_add (range.begin_ns, -margin_ns),
                      trc_time_add (range.end_ns, margin_ns) };
  trc_lane_walk (lane, &self->model->marks, range,
                 trc_plot_get_duration (self->brush.plot, TRC_LANE_RESOLUTION),
                 layer == TRC_LAYER_PLAIN && self->row->kind == TRC_ROW_KIND_STATES ? add_state
                                                                                    : add_cluster,
                 self);

  release_state (self);
  if (self->n_instants > 0)
    release_instant (self, INFINITY);
  trc_lane_brush_draw_strip (&self->brush);
}

/* The ids of marks hold for one model only, so a trace that has grown waits for its verdicts. */
static void
find_sources (TrcLanePainter *self, const TrcRow *row)
{
  g_ptr_array_set_size (self->sources, 0);
  if (row->kind != TRC_ROW_KIND_DISPLAY || self->frames == NULL ||
      self->frames->model != self->model)
    return;

  for (guint i = 0; i < self->frames->sources->len; i++)
    if (((const TrcFrameSource *) self->frames->sources->pdata[i])->row == row)
      g_ptr_array_add (self->sources, self->frames->sources->pdata[i]);
}

void
trc_lane_painter_draw (TrcLanePainter *self,
                       const TrcRow *row,
                       guint depth,
                       double y,
                       int lane_height)
{
  if (row != self->row)
    find_sources (self, row);

  self->row = row;
  self->brush.y = y;
  self->brush.height = lane_height - 1;
  self->matching_lane = trc_matches_get_lane (self->matches, row, depth);

  if (self->matching_lane->length < row->lanes[depth].length)
    draw_layer (self, &row->lanes[depth], TRC_LAYER_DIMMED);
  draw_layer (self, self->matching_lane,
              self->matches != NULL ? TRC_LAYER_MATCHES : TRC_LAYER_PLAIN);
}
