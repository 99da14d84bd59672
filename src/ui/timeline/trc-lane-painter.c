#include "ui/timeline/trc-lane-painter.h"

#include <math.h>

#include "base/trc-text.h"
#include "ui/canvas/trc-strip.h"
#include "ui/frames/trc-frames-painter.h"

/* In pixels. */
#define RESOLUTION 4.0
#define MIN_SEPARATE_WIDTH 4.0
#define MIN_BAR_WIDTH 20.0
#define LONELY_GAP 12.0 /* After such a gap, the least mark is half as high as its lane. */
#define TICK_WIDTH 2.0
#define LABEL_PADDING 4
#define FADE_WIDTH 96.0

/* In diamonds. */
#define BURST_ROOM 5

/* The strength of a call while it does not run. */
#define IDLE_ALPHA 0.35f

/* With a filter, a lane is drawn dimmed, and then its matches over it. */
#define DIM_ALPHA 0.2f

/* A function that is called again and again has one label over those calls, across gaps of up to so
 * many pixels. Where there is room for a name on either side, each side has its own. */
#define MAX_LABEL_GAP 8.0
#define NAME_WIDTH 120.0

/* A label's message needs this much room to be worth reading from the file. */
#define MIN_MESSAGE_WIDTH 32
#define MAX_MESSAGE_CHARS 400

typedef enum
{
  LAYER_PLAIN,
  LAYER_DIMMED,
  LAYER_MATCHES,
} Layer;

/* The tones of a colour, as pixels. */
typedef struct
{
  guint32 fill, strong, muted;
} Pixels;

/* A label of a flame chart. It is drawn after the strip, which may paint parts of what it names. */
typedef struct
{
  const TrcChartNode *node;
  TrcRange time;
  gint64 covered_ns;
} CallLabel;

struct _TrcLanePainter
{
  TrcTheme *theme;
  const TrcPlot *plot;
  const TrcModel *model;
  const TrcMatches *matches;
  const TrcFrames *frames;
  TrcEvent buffer;
  guint8 *signature_colors; /* The index in the palette, plus one. */
  GtkSnapshot *snapshot;
  double columns_per_ns;
  Pixels pixels[TRC_N_COLORS];
  TrcStrip *strip;

  /* Of the lane being drawn. Places are in device pixels from the left of the plot. */
  const TrcRow *row;
  const TrcLane *matching_lane;
  GPtrArray *sources; /* TrcFrameSource: those whose frames are marks of the row. */
  Layer layer;
  double y;
  double last_right;
  gboolean follows_instant;
  guint n_instants; /* That are held back. */
  double instant_place;
  double instant_gap; /* Before them. */
  guint instant_color;
  TrcCluster held_state; /* It has no marks if none is held. */

  /* Of the layer of a flame chart that is being drawn. */
  const TrcChartIndex *calls;
  float *running; /* How much of each column, or NULL until it is needed. */
  GArray *call_labels;
};

TrcLanePainter *
trc_lane_painter_new (TrcTheme *theme,
                      const TrcPlot *plot,
                      const TrcModel *model,
                      guint8 *signature_colors,
                      GtkSnapshot *snapshot)
{
  int n_columns = plot->width * theme->scale + 1;
  TrcLanePainter *self = g_new0 (TrcLanePainter, 1);

  self->theme = theme;
  self->plot = plot;
  self->model = model;
  self->signature_colors = signature_colors;
  self->snapshot = snapshot;
  self->columns_per_ns = (n_columns - 1) / plot->view.length_ns;
  self->strip = trc_strip_new (n_columns);
  self->sources = g_ptr_array_new ();
  self->call_labels = g_array_new (FALSE, FALSE, sizeof (CallLabel));
  for (guint i = 0; i < TRC_N_COLORS; i++)
    self->pixels[i] =
        (Pixels){ trc_pixel (&theme->palette[i], 1), trc_pixel (&theme->strong_palette[i], 1),
                  trc_pixel (&theme->muted_palette[i], 1) };

  return self;
}

void
trc_lane_painter_free (TrcLanePainter *self)
{
  trc_event_clear (&self->buffer);
  g_array_unref (self->call_labels);
  g_ptr_array_unref (self->sources);
  g_free (self->strip);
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

static inline double
locate (const TrcLanePainter *self, gint64 time_ns)
{
  return ((double) (time_ns - self->plot->view.begin_ns) - self->plot->view.fraction_ns) *
         self->columns_per_ns;
}

static float
get_alpha (const TrcLanePainter *self)
{
  return self->layer == LAYER_DIMMED ? DIM_ALPHA : 1;
}

/* One mark that is wide enough to be set off from the next, but not for a label. */
static void
add_narrow_bar (TrcLanePainter *self, double left, double right, TrcLevel level, guint color)
{
  trc_strip_add (self->strip, round (left), round (right) - self->theme->scale, level,
                 self->theme->style.is_high_contrast ? self->pixels[color].muted
                                                     : self->pixels[color].fill);
}

/* Marks that are too small for bars, of which @busy is the sum and @longest the longest, in
 * columns. Their ink is in proportion to their time, but one that stands alone is raised until it
 * shows. */
G_ALWAYS_INLINE static inline void
add_crowd (TrcLanePainter *self,
           double left,
           double right,
           double busy,
           double longest,
           guint color)
{
  const Pixels *pixels = &self->pixels[color];
  double scale = self->theme->scale, gap = left - self->last_right;
  gboolean is_apart = gap > RESOLUTION * scale;
  TrcLevel level;

  /* Gaps this narrow come from how marks fall into clusters, and would draw stripes. */
  if (!is_apart && longest < scale)
    left = self->last_right;

  level = trc_level_for_share ((float) busy / (float) MAX (right - left, 1));

  if (self->layer == LAYER_MATCHES)
    trc_strip_add (self->strip, left, MAX (right, left + TICK_WIDTH * scale),
                   is_apart ? TRC_LEVEL_FULL : MAX (level, TRC_LEVEL_HALF), pixels->strong);
  else if (is_apart && color != TRC_COLOR_WAIT)
    {
      TrcLevel least = gap <= LONELY_GAP * scale ? TRC_LEVEL_LINE
                       : longest < busy          ? TRC_LEVEL_QUARTER
                                                 : TRC_LEVEL_HALF;

      trc_strip_add (self->strip, left, left + TICK_WIDTH * scale, MAX (level, least),
                     pixels->muted);
      trc_strip_add (self->strip, left, right, level, pixels->muted);
    }
  else
    trc_strip_add (self->strip, left, right, level, pixels->muted);
}

static void
draw_strip (TrcLanePainter *self)
{
  trc_strip_draw (self->strip, self->snapshot,
                  trc_rect (self->plot->left, self->y,
                            (double) self->strip->n_columns / self->theme->scale,
                            self->theme->lane_height - 1),
                  get_alpha (self));
}

static void
draw_fading_bar (TrcLanePainter *self, GdkRGBA color, graphene_rect_t box)
{
  float right = MIN (box.origin.x + box.size.width, (float) (self->plot->left + self->plot->width));
  graphene_point_t from = { right - (float) MIN (FADE_WIDTH, box.size.width), 0 };

  gtk_snapshot_append_linear_gradient (
      self->snapshot, &box, &from, &(graphene_point_t){ right, 0 },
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
  float taken = (float) (trc_pen_draw (pen, self->snapshot, name, box) + LABEL_PADDING + 2);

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

  trc_pen_draw (pen, self->snapshot,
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

static graphene_rect_t
locate_bar (const TrcLanePainter *self, TrcRange time)
{
  double left = round (trc_plot_get_x (self->plot, time.begin_ns));
  double right = round (trc_plot_get_x (self->plot, time.end_ns)) - 1;

  return trc_rect (left, self->y, MAX (right - left, 1), self->theme->lane_height - 1);
}

/* A label stays in sight while its bar does. */
static graphene_rect_t
locate_label (const TrcLanePainter *self, graphene_rect_t bar)
{
  double left = MAX (bar.origin.x, (float) self->plot->left) + LABEL_PADDING;
  double right =
      MIN (bar.origin.x + bar.size.width, (float) (self->plot->left + self->plot->width));

  return trc_rect (left, bar.origin.y, right - 1 - left, bar.size.height);
}

static void
draw_bar (TrcLanePainter *self, const TrcCluster *cluster, guint color)
{
  const TrcSignature *signature =
      self->model->marks.store->signatures->pdata[cluster->longest_signature_id];
  graphene_rect_t box = locate_bar (self, cluster->time);
  gboolean is_early = cluster->time.begin_ns < self->model->time.begin_ns;
  gboolean is_dimmed = self->layer == LAYER_DIMMED;

  if (is_dimmed && is_match (self, cluster))
    return;

  if (is_early)
    color = self->layer == LAYER_PLAIN ? TRC_COLOR_WAIT : TRC_COLOR_NEUTRAL;

  if (trc_marks_is_open (&self->model->marks, cluster->longest))
    draw_fading_bar (self, trc_color_fade (self->theme->palette[color], get_alpha (self)), box);
  else if (is_dimmed)
    trc_fill_rounded (self->snapshot, trc_color_fade (self->theme->palette[color], DIM_ALPHA), box,
                      TRC_BAR_RADIUS);
  else
    trc_theme_draw_bar (self->theme, self->snapshot, color, box);

  draw_label (self,
              is_dimmed ? self->theme->faint_text : trc_theme_get_label_pen (self->theme, color),
              cluster->longest, signature->name->text, locate_label (self, box));
}

static void
draw_diamond (TrcLanePainter *self)
{
  if (self->layer == LAYER_DIMMED)
    gtk_snapshot_push_opacity (self->snapshot, DIM_ALPHA);
  trc_theme_draw_diamond (self->theme, self->snapshot, self->instant_color,
                          self->plot->left + self->instant_place / self->theme->scale,
                          self->y + (self->theme->lane_height - 1) / 2.0);
  if (self->layer == LAYER_DIMMED)
    gtk_snapshot_pop (self->snapshot);
}

/* Instants are held back until the next mark shows how much room they have. A burst needs more of
 * it for a diamond, or what takes no time would be the loudest thing in a crowded trace. */
static void
release_instant (TrcLanePainter *self, double next_left)
{
  double scale = self->theme->scale, left = self->instant_place;
  gboolean is_alone = self->n_instants == 1 || self->row->type != TRC_ROW_MARKS;

  if (MIN (self->instant_gap, next_left - left) >=
      trc_theme_get_diamond_size (self->theme) * scale * (is_alone ? 1 : BURST_ROOM))
    draw_diamond (self);
  else if (self->layer == LAYER_MATCHES)
    trc_strip_add (self->strip, left, left + TICK_WIDTH * scale, TRC_LEVEL_FULL,
                   self->pixels[self->instant_color].strong);
  else
    trc_strip_add (self->strip, left, left + TICK_WIDTH * scale,
                   is_alone ? TRC_LEVEL_HALF : TRC_LEVEL_QUARTER,
                   self->pixels[self->instant_color].muted);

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
  double scale = self->theme->scale, gap = left - self->last_right;

  if (gap <= RESOLUTION * scale && self->follows_instant)
    add_crowd (self, left, right, self->row->type == TRC_ROW_MARKS ? 0 : (right - left + gap) / 4,
               0, color);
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
    add_crowd (self, left, right, (double) rest_ns * self->columns_per_ns, right - left, color);
  else if (running_ns > 0)
    add_crowd (self, left, right, (double) running_ns * self->columns_per_ns, 0, TRC_COLOR_RUNNING);
}

static void
add_cluster (const TrcCluster *cluster, gpointer user_data)
{
  TrcLanePainter *self = user_data;
  guint color = get_color (self, cluster->longest_signature_id);
  double left = locate (self, cluster->time.begin_ns);
  double right = locate (self, cluster->time.end_ns);
  double scale = self->theme->scale;
  gboolean is_state = self->row->kind == TRC_ROW_KIND_STATES && self->layer != LAYER_MATCHES &&
                      color != TRC_COLOR_NEUTRAL;

  if (G_UNLIKELY (self->sources->len > 0))
    color = color_by_verdict (self, cluster, color);

  /* A pale match would pass for something dimmed. */
  if (self->layer == LAYER_MATCHES && color == TRC_COLOR_WAIT)
    color = TRC_COLOR_NEUTRAL;

  /* Sleep is blank. */
  if (is_state && cluster->covered_ns == 0 && (color == TRC_COLOR_WAIT || cluster->longest_ns == 0))
    return;

  if (self->n_instants > 0 && cluster->longest_ns == 0 &&
      right - self->instant_place < RESOLUTION * scale)
    {
      self->n_instants += cluster->n_marks;
      self->last_right = right;
      return;
    }

  if (self->n_instants > 0)
    release_instant (self, left);

  if (right - left >= MIN_BAR_WIDTH * scale)
    draw_bar (self, cluster, color);
  else if (cluster->n_marks == 1 && right - left >= MIN_SEPARATE_WIDTH * scale)
    add_narrow_bar (self, left, right, TRC_LEVEL_FULL, color);
  else if (is_state)
    add_states (self, cluster, left, right, color);
  else if (cluster->longest_ns == 0)
    add_instants (self, cluster, left, right, color);
  else
    add_crowd (self, left, right, (double) cluster->covered_ns * self->columns_per_ns,
               (double) cluster->longest_ns * self->columns_per_ns, color);

  self->follows_instant = cluster->longest_ns == 0;
  self->last_right = right;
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
begin_layer (TrcLanePainter *self, Layer layer)
{
  self->layer = layer;
  self->last_right = -INFINITY;
}

static void
draw_layer (TrcLanePainter *self, const TrcLane *lane, Layer layer)
{
  TrcRange range = trc_view_to_range (self->plot->view);

  /* Marks just outside decide whether an instant at the edge is a diamond. */
  gint64 margin_ns = trc_plot_get_duration (self->plot, self->theme->lane_height);

  begin_layer (self, layer);
  range = (TrcRange){ trc_time_add (range.begin_ns, -margin_ns),
                      trc_time_add (range.end_ns, margin_ns) };
  trc_lane_walk (lane, &self->model->marks, range, trc_plot_get_duration (self->plot, RESOLUTION),
                 layer == LAYER_PLAIN && self->row->kind == TRC_ROW_KIND_STATES ? add_state
                                                                                : add_cluster,
                 self);

  release_state (self);
  if (self->n_instants > 0)
    release_instant (self, INFINITY);
  draw_strip (self);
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
trc_lane_painter_draw (TrcLanePainter *self, const TrcRow *row, guint depth, double y)
{
  if (row != self->row)
    find_sources (self, row);

  self->row = row;
  self->y = y;
  self->matching_lane = trc_matches_get_lane (self->matches, row, depth);

  if (self->matching_lane->length < row->lanes[depth].length)
    draw_layer (self, &row->lanes[depth], LAYER_DIMMED);
  draw_layer (self, self->matching_lane, self->matches != NULL ? LAYER_MATCHES : LAYER_PLAIN);
}

static const float *
get_running (TrcLanePainter *self)
{
  gint64 time_ns, running_ns;

  if (self->running != NULL)
    return self->running;

  self->running = g_new0 (float, (gsize) self->strip->n_columns);
  time_ns = self->plot->view.begin_ns;
  running_ns = trc_chart_index_measure_running (self->calls, time_ns);

  for (int x = 0; x < self->strip->n_columns; x++)
    {
      gint64 next_ns =
          trc_view_get_time (self->plot->view, (x + 1.0) / (self->strip->n_columns - 1));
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
add_running_parts (TrcLanePainter *self, graphene_rect_t bar, guint color)
{
  const float *running = get_running (self);
  int left = (int) bar.origin.x - self->plot->left, scale = self->theme->scale;
  int first = MAX ((left + 1) * scale, 0);
  int end = MIN ((left + (int) bar.size.width - 1) * scale, self->strip->n_columns);

  for (int x = first; x < end; x++)
    if (running[x] > 0)
      trc_strip_add (self->strip, x, x + 1, trc_level_for_share (running[x]),
                     self->pixels[color].fill);
}

static void
draw_call (TrcLanePainter *self, const TrcCall *call, guint color)
{
  graphene_rect_t box = locate_bar (self, call->time);
  gboolean is_solid =
      call->node->syscall != NULL || call->running_ns == trc_range_get_length (call->time);

  /* A pale match must not let the dimmed label show through. */
  if (self->layer == LAYER_MATCHES)
    trc_fill_rounded (self->snapshot, self->theme->background, box, TRC_BAR_RADIUS);

  if (self->layer == LAYER_DIMMED)
    trc_fill_rounded (self->snapshot, trc_color_fade (self->theme->palette[color], DIM_ALPHA), box,
                      TRC_BAR_RADIUS);
  else if (is_solid)
    trc_theme_draw_bar (self->theme, self->snapshot, color, box);
  else
    {
      trc_fill_rounded (self->snapshot, trc_color_fade (self->theme->palette[color], IDLE_ALPHA),
                        box, TRC_BAR_RADIUS);
      if (call->running_ns > 0)
        add_running_parts (self, box, color);
    }
}

static void
add_call_label (TrcLanePainter *self, const TrcCall *call, gboolean is_single)
{
  GArray *labels = self->call_labels;
  CallLabel *last = labels->len > 0 ? &g_array_index (labels, CallLabel, labels->len - 1) : NULL;
  gint64 length_ns = trc_range_get_length (call->time);
  gint64 name_ns = trc_plot_get_duration (self->plot, NAME_WIDTH);
  CallLabel label = { call->node, call->time, is_single ? length_ns : call->running_ns };

  if (last != NULL && last->node->name_hash == call->node->name_hash &&
      (last->node->syscall == NULL) == (call->node->syscall == NULL) &&
      call->time.begin_ns - last->time.end_ns <=
          trc_plot_get_duration (self->plot, MAX_LABEL_GAP) &&
      MIN (length_ns, trc_range_get_length (last->time)) < name_ns)
    {
      last->time.end_ns = call->time.end_ns;
      last->covered_ns += label.covered_ns;
    }
  else if (last == NULL || call->time.end_ns - last->time.end_ns >
                               trc_plot_get_duration (self->plot, MAX_LABEL_GAP))
    g_array_append_val (labels, label);
}

static guint
choose_call_color (const TrcLanePainter *self, const TrcChartNode *node)
{
  if (node->syscall != NULL)
    return self->layer == LAYER_MATCHES ? TRC_COLOR_NEUTRAL : TRC_COLOR_WAIT;

  return node->site->is_named ? node->name_hash % TRC_N_NAME_COLORS : TRC_COLOR_NEUTRAL;
}

static void
add_call (const TrcCall *call, gboolean is_single, gpointer user_data)
{
  TrcLanePainter *self = user_data;
  guint color = choose_call_color (self, call->node);
  double left = locate (self, call->time.begin_ns), right = locate (self, call->time.end_ns);
  double scale = self->theme->scale;
  gint64 length_ns = trc_range_get_length (call->time);
  gint64 busy_ns =
      call->node->syscall != NULL && is_single ? length_ns : MIN (call->running_ns, length_ns);

  if (is_single &&
      right - left >= (busy_ns < length_ns / 2 ? MIN_BAR_WIDTH / 2 : MIN_BAR_WIDTH) * scale)
    draw_call (self, call, color);
  else if (is_single && right - left >= MIN_SEPARATE_WIDTH * scale)
    add_narrow_bar (self, left, right, trc_level_for_share ((float) busy_ns / (float) length_ns),
                    color);
  else
    add_crowd (self, left, right, (double) busy_ns * self->columns_per_ns,
               is_single ? right - left : 0, color);

  add_call_label (self, call, is_single);
  self->last_right = right;
}

/* In the dark style, a call is dark while it does not run and light while it does. */
static TrcPen *
choose_call_pen (TrcLanePainter *self,
                 const TrcChartNode *node,
                 const char *name,
                 graphene_rect_t box)
{
  int left = (int) box.origin.x - self->plot->left, width;
  float running = 0;

  if (self->layer == LAYER_DIMMED)
    return self->theme->faint_text;
  if (node->syscall != NULL || !self->theme->style.is_dark)
    return trc_theme_get_label_pen (self->theme, choose_call_color (self, node));

  width = MIN (trc_pen_measure (self->theme->bar_text, name), (int) box.size.width);
  for (int x = left; x < left + width; x++)
    running += get_running (self)[x * self->theme->scale];

  return 2 * running >= (float) width ? self->theme->bar_text : self->theme->text;
}

static void
draw_call_labels (TrcLanePainter *self)
{
  for (guint i = 0; i < self->call_labels->len; i++)
    {
      const CallLabel *label = &g_array_index (self->call_labels, CallLabel, i);
      graphene_rect_t box = locate_label (self, locate_bar (self, label->time));
      g_autofree char *name = NULL;

      if (box.size.width < MIN_BAR_WIDTH / 2 ||
          label->covered_ns < trc_range_get_length (label->time) / 2)
        continue;

      name = trc_chart_node_dup_name (label->node);
      trc_pen_draw (choose_call_pen (self, label->node, name, box), self->snapshot, name, box);
    }

  g_array_set_size (self->call_labels, 0);
}

static void
draw_chart_layer (TrcLanePainter *self,
                  const TrcChartIndex *calls,
                  TrcRun lanes,
                  double y,
                  Layer layer)
{
  self->calls = calls;

  for (guint lane = lanes.first; lane < lanes.end; lane++)
    {
      self->y = y + (double) (lane - lanes.first) * self->theme->lane_height;
      begin_layer (self, layer);
      trc_chart_index_walk (calls, lane, trc_view_to_range (self->plot->view),
                            trc_plot_get_duration (self->plot, RESOLUTION), add_call, self);
      draw_strip (self);
      draw_call_labels (self);
    }

  g_clear_pointer (&self->running, g_free);
}

void
trc_lane_painter_draw_chart (TrcLanePainter *self,
                             const TrcFlameChart *chart,
                             TrcRun lanes,
                             double y)
{
  if (chart->matching == NULL ||
      trc_chart_index_get_length (chart->matching) == trc_chart_index_get_length (chart->all))
    {
      draw_chart_layer (self, chart->all, lanes, y, LAYER_PLAIN);
      return;
    }

  draw_chart_layer (self, chart->all, lanes, y, LAYER_DIMMED);
  draw_chart_layer (self, chart->matching, lanes, y, LAYER_MATCHES);
}
