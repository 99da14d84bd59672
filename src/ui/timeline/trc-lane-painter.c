#include "ui/timeline/trc-lane-painter.h"

#include <math.h>

#include "base/trc-text.h"
#include "ui/canvas/trc-raster.h"

/* In pixels. */
#define RESOLUTION 4.0
#define MIN_SEPARATE_WIDTH 4.0
#define MIN_BAR_WIDTH 20.0
#define LONELY_GAP 12.0 /* After such a gap, a small mark is drawn at full strength. */
#define BAR_RADIUS 3
#define LABEL_PADDING 4
#define FADE_WIDTH 96.0

/* The strength of a pixel that holds next to nothing, and of one that is full of small marks. Both
 * stay below that of a single mark, so that a long one stands out from its busy neighbours. */
#define IDLE_ALPHA 0.35f
#define BUSY_ALPHA 0.7f

/* Places in the strip, and how much of a column is covered, are in these parts of a pixel. */
#define FULL 256

/* A column that is covered this much holds a single mark. */
#define SOLID (2 * FULL)

/* The strengths from idle to busy. After them comes the solid one. */
#define N_SHADES 65

/* The strip is filled this many pixels at a time, which is one step for most clusters. */
#define STRIDE 8

/* With a filter, a lane is drawn dimmed, and then its matches over it. The faintest match is well
 * above the strongest of the rest, and wide enough to be seen among them. */
#define DIM_ALPHA 0.2f
#define MATCH_ALPHA 0.75f
#define MIN_MATCH_WIDTH 2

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
  N_LAYERS
} Layer;

static const struct
{
  float idle, busy, solid;
} alphas[] = {
  [LAYER_PLAIN] = { IDLE_ALPHA, BUSY_ALPHA, 1 },
  [LAYER_DIMMED] = { IDLE_ALPHA * DIM_ALPHA, BUSY_ALPHA *DIM_ALPHA, DIM_ALPHA },
  [LAYER_MATCHES] = { MATCH_ALPHA, 1, 1 },
};

typedef struct
{
  int covered;
  gint64 longest_ns;
  guint color;
} Column;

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
  TrcEvent buffer;
  guint8 *signature_colors; /* The index in the palette, plus one. */
  GtkSnapshot *snapshot;
  double columns_per_ns;
  guint32 shades[N_LAYERS][TRC_N_COLORS][N_SHADES + 1];

  /* Of the lane being drawn. Places are in device pixels from the left of the plot. */
  const TrcRow *row;
  const TrcLane *matching_lane;
  Layer layer;
  double y;
  int first_used;
  int end_used;
  Column edge; /* The last column used. */
  double last_right;
  gboolean holds_instant;
  double instant_place;
  guint instant_color;
  TrcCluster held_state; /* It has no marks if none is held. */

  /* Of the layer of a flame chart that is being drawn. */
  const TrcChartIndex *calls;
  int *running; /* How much of each column, or NULL until it is needed. */
  GArray *call_labels;

  int n_columns;
  guint32 strip[];
};

static void
mix_shades (TrcLanePainter *self, Layer layer)
{
  float idle = alphas[layer].idle, step = (alphas[layer].busy - idle) / (N_SHADES - 1);

  for (guint color = 0; color < TRC_N_COLORS; color++)
    {
      guint32 pixel = trc_pixel (&self->theme->palette[color], 1);
      guint32 *shades = self->shades[layer][color];

      for (int i = 0; i < N_SHADES; i++)
        shades[i] = trc_pixel_fade (pixel, (guint32) (int) (256 * (idle + step * (float) i)));
      shades[N_SHADES] = trc_pixel_fade (pixel, (guint32) (256 * alphas[layer].solid));
    }
}

TrcLanePainter *
trc_lane_painter_new (TrcTheme *theme,
                      const TrcPlot *plot,
                      const TrcModel *model,
                      guint8 *signature_colors,
                      GtkSnapshot *snapshot)
{
  int n_columns = plot->width * theme->scale + 1;
  TrcLanePainter *self = g_malloc0 (sizeof *self + (gsize) (n_columns + STRIDE) * sizeof (guint32));

  self->theme = theme;
  self->plot = plot;
  self->model = model;
  self->signature_colors = signature_colors;
  self->snapshot = snapshot;
  self->columns_per_ns = (n_columns - 1) / plot->view.length_ns;
  self->n_columns = n_columns;
  self->call_labels = g_array_new (FALSE, FALSE, sizeof (CallLabel));
  for (Layer layer = 0; layer < N_LAYERS; layer++)
    mix_shades (self, layer);

  return self;
}

void
trc_lane_painter_free (TrcLanePainter *self)
{
  trc_event_clear (&self->buffer);
  g_array_unref (self->call_labels);
  g_free (self);
}

void
trc_lane_painter_set_matches (TrcLanePainter *self, const TrcMatches *matches)
{
  self->matches = matches;
}

static inline double
locate (const TrcLanePainter *self, gint64 time_ns)
{
  return ((double) (time_ns - self->plot->view.begin_ns) - self->plot->view.fraction_ns) *
         self->columns_per_ns;
}

static inline guint32
get_shade (const TrcLanePainter *self, int covered, guint color)
{
  return self->shades[self->layer][color]
                     [MIN (covered, FULL) / (FULL / (N_SHADES - 1)) + (covered >= SOLID)];
}

/* Fills whole strides, so it may write up to STRIDE pixels past @n_pixels. */
static inline void
fill_roughly (guint32 *pixels, int n_pixels, guint32 pixel)
{
  do
    for (int i = 0; i < STRIDE; i++)
      *pixels++ = pixel;
  while ((n_pixels -= STRIDE) > 0);
}

/* Clusters come in order, so only the first column of one can be shared with those before, and all
 * after its last are still empty. Where it can, this chooses values and not branches: how a cluster
 * falls on the columns cannot be predicted. */
G_ALWAYS_INLINE static inline void
add_to_strip (TrcLanePainter *self,
              double left_place,
              double right_place,
              int density,
              gint64 longest_ns,
              guint color)
{
  int end = self->n_columns * FULL;
  int left, right, first, last, covered;
  gboolean is_shared, stays;

  if (right_place < 0 || left_place >= self->n_columns)
    return;

  left = MAX ((int) (MAX (left_place, -1) * FULL), 0);
  right = MIN ((int) (MIN (right_place, self->n_columns) * FULL), end - 1);
  first = left / FULL;
  last = right / FULL;
  if (self->layer == LAYER_MATCHES)
    last = CLAMP (first + MIN_MATCH_WIDTH * self->theme->scale - 1, last, self->n_columns - 1);

  is_shared = first < self->end_used;
  stays = is_shared & (self->edge.longest_ns >= longest_ns);
  covered =
      is_shared * self->edge.covered + density * (MIN (right, (first + 1) * FULL) - left) / FULL;
  self->strip[first] = get_shade (self, covered, stays ? self->edge.color : color);

  if (last > first)
    {
      covered = density * MAX (right - last * FULL, 0) / FULL;
      stays = FALSE;
      fill_roughly (self->strip + first + 1, last - first - 1, get_shade (self, density, color));
      self->strip[last] = get_shade (self, covered, color);
      fill_roughly (self->strip + last + 1, STRIDE, 0);
    }

  self->edge = stays ? (Column){ covered, self->edge.longest_ns, self->edge.color }
                     : (Column){ covered, longest_ns, color };
  self->first_used = MIN (self->first_used, first);
  self->end_used = MAX (self->end_used, last + 1);
}

static void
draw_strip (TrcLanePainter *self)
{
  int width = self->end_used - self->first_used;
  double scale = self->theme->scale;
  gsize size = (gsize) width * sizeof *self->strip;

  if (width <= 0)
    return;

  trc_draw_pixels (self->snapshot, g_memdup2 (self->strip + self->first_used, size), width, 1,
                   trc_rect (self->plot->left + self->first_used / scale, self->y, width / scale,
                             self->theme->lane_height - 1));
  memset (self->strip + self->first_used, 0, size);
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
  GdkRGBA fill = trc_color_fade (
      self->theme->palette[is_early && self->layer != LAYER_PLAIN ? TRC_COLOR_NEUTRAL : color],
      alphas[self->layer].solid);

  if (is_dimmed && is_match (self, cluster))
    return;

  if (trc_marks_is_open (&self->model->marks, cluster->longest))
    draw_fading_bar (self, fill, box);
  else
    trc_fill_rounded (self->snapshot,
                      is_early && self->layer == LAYER_PLAIN ? self->theme->faint_line : fill, box,
                      BAR_RADIUS);

  draw_label (self,
              is_dimmed                             ? self->theme->faint_text
              : is_early || color == TRC_COLOR_WAIT ? self->theme->dim_text
                                                    : self->theme->bar_text,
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

/* An instant is held back until the next mark shows whether it has room for a diamond. */
static void
release_instant (TrcLanePainter *self, double next_left)
{
  double room = trc_theme_get_diamond_size (self->theme) * self->theme->scale;

  if (next_left - self->instant_place >= room)
    draw_diamond (self);
  else
    add_to_strip (self, self->instant_place, self->last_right, 0, 0, self->instant_color);

  self->holds_instant = FALSE;
}

/* Waits are pale, so that the work stands out. */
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

static void
add_cluster (const TrcCluster *cluster, gpointer user_data)
{
  TrcLanePainter *self = user_data;
  guint color = get_color (self, cluster->longest_signature_id);
  double left = locate (self, cluster->time.begin_ns);
  double right = locate (self, cluster->time.end_ns);
  double scale = self->theme->scale;

  /* A pale match would pass for something dimmed. */
  if (self->layer == LAYER_MATCHES && color == TRC_COLOR_WAIT)
    color = TRC_COLOR_NEUTRAL;

  /* A short burst of instants is one diamond. */
  if (self->holds_instant && cluster->covered_ns == 0 &&
      right - self->instant_place < trc_theme_get_diamond_size (self->theme) * scale / 2)
    {
      self->last_right = right;
      return;
    }

  if (self->holds_instant)
    release_instant (self, left);

  if (right - left >= MIN_BAR_WIDTH * scale)
    draw_bar (self, cluster, color);
  else if (cluster->n_marks == 1 && right - left >= MIN_SEPARATE_WIDTH * scale)
    add_to_strip (self, round (left), round (right) - scale - 0.01, 2 * SOLID, cluster->longest_ns,
                  color);
  else if (cluster->covered_ns > 0 && left - self->last_right > LONELY_GAP * scale)
    add_to_strip (self, floor (left), MAX (right, floor (left) + 0.99), 2 * SOLID,
                  cluster->longest_ns, color);
  else if (cluster->covered_ns > 0)
    add_to_strip (
        self, left, right,
        (int) (FULL * (float) cluster->covered_ns / (float) trc_range_get_length (cluster->time)),
        cluster->longest_ns, color);
  else if (left - self->last_right < trc_theme_get_diamond_size (self->theme) * scale)
    add_to_strip (self, left, right, self->row->type == TRC_ROW_MARKS ? 0 : FULL, 0, color);
  else
    {
      self->holds_instant = TRUE;
      self->instant_place = left;
      self->instant_color = color;
    }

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
  gint64 begin_ns = held->time.begin_ns;

  if (held->n_marks != 1 || cluster->n_marks != 1 || held->time.end_ns != cluster->time.begin_ns ||
      held->longest_signature_id != cluster->longest_signature_id)
    {
      release_state (self);
      begin_ns = cluster->time.begin_ns;
    }

  *held = *cluster;
  held->covered_ns += held->time.begin_ns - begin_ns;
  held->time.begin_ns = begin_ns;
}

static void
begin_layer (TrcLanePainter *self, Layer layer)
{
  self->layer = layer;
  self->first_used = self->n_columns;
  self->end_used = 0;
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
  if (self->holds_instant)
    release_instant (self, INFINITY);
  draw_strip (self);
}

void
trc_lane_painter_draw (TrcLanePainter *self, const TrcRow *row, guint depth, double y)
{
  self->row = row;
  self->y = y;
  self->matching_lane = trc_matches_get_lane (self->matches, row, depth);

  if (self->matching_lane->length < row->lanes[depth].length)
    draw_layer (self, &row->lanes[depth], LAYER_DIMMED);
  draw_layer (self, self->matching_lane, self->matches != NULL ? LAYER_MATCHES : LAYER_PLAIN);
}

static const int *
get_running (TrcLanePainter *self)
{
  gint64 time_ns, running_ns;

  if (self->running != NULL)
    return self->running;

  self->running = g_new0 (int, (gsize) self->n_columns);
  time_ns = self->plot->view.begin_ns;
  running_ns = trc_chart_index_measure_running (self->calls, time_ns);

  for (int x = 0; x < self->n_columns; x++)
    {
      gint64 next_ns = trc_view_get_time (self->plot->view, (x + 1.0) / (self->n_columns - 1));
      gint64 later_ns = trc_chart_index_measure_running (self->calls, MAX (next_ns, time_ns + 1));

      self->running[x] =
          (int) (FULL * (double) (later_ns - running_ns) / (double) MAX (next_ns - time_ns, 1));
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
  const int *running = get_running (self);
  guint32 pixel = self->shades[self->layer][color][N_SHADES];
  int left = (int) bar.origin.x - self->plot->left, scale = self->theme->scale;
  int first = MAX ((left + 1) * scale, 0);
  int end = MIN ((left + (int) bar.size.width - 1) * scale, self->n_columns);

  for (int x = first; x < end; x++)
    self->strip[x] = trc_pixel_fade (pixel, (guint32) running[x]);

  self->first_used = MIN (self->first_used, first);
  self->end_used = MAX (self->end_used, end);
}

static void
draw_call (TrcLanePainter *self, const TrcCall *call, guint color)
{
  graphene_rect_t box = locate_bar (self, call->time);
  gboolean is_solid = call->node->syscall != NULL || self->layer == LAYER_DIMMED ||
                      call->running_ns == trc_range_get_length (call->time);

  /* A pale match must not let the dimmed label show through. */
  if (self->layer == LAYER_MATCHES)
    trc_fill_rounded (self->snapshot, self->theme->background, box, BAR_RADIUS);
  trc_fill_rounded (self->snapshot,
                    trc_color_fade (self->theme->palette[color], is_solid
                                                                     ? alphas[self->layer].solid
                                                                     : alphas[self->layer].idle),
                    box, BAR_RADIUS);
  if (!is_solid && call->running_ns > 0)
    add_running_parts (self, box, color);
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
  gboolean is_solid = call->node->syscall != NULL || call->running_ns >= length_ns / 2;
  int density = (int) (FULL * MIN ((float) call->running_ns / (float) MAX (length_ns, 1), 1));

  if (is_single && right - left >= MIN_BAR_WIDTH * scale)
    draw_call (self, call, color);
  else if (is_single)
    add_to_strip (self, round (left), MAX (round (right) - scale - 0.01, round (left)),
                  is_solid ? 2 * SOLID : 0, length_ns, color);
  else if (is_solid && left - self->last_right > LONELY_GAP * scale)
    add_to_strip (self, floor (left), MAX (right, floor (left) + 0.99), 2 * SOLID, length_ns,
                  color);
  else
    add_to_strip (self, left, right, density, call->running_ns, color);

  add_call_label (self, call, is_single);
  self->last_right = right;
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
      trc_pen_draw (self->layer == LAYER_DIMMED ? self->theme->faint_text
                    : label->node->syscall != NULL && self->layer == LAYER_PLAIN
                        ? self->theme->dim_text
                        : self->theme->bar_text,
                    self->snapshot, name, box);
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
