#include "ui/frames/trc-frames-painter.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-self-marks.h"
#include "ui/canvas/trc-raster.h"

/* The budget's share of the height. Above it the scale is logarithmic, up to this many budgets. */
#define BUDGET_SHARE 0.4
#define MOST_BUDGETS 16

/* In pixels. */
#define PADDING 4
#define RESOLUTION 3.0
#define MIN_HEIGHT 2
#define MIN_SLOW_WIDTH 3
#define MIN_LABEL_WIDTH 40
#define MIN_DOUBT_LABEL_WIDTH 110
#define REACH 5
#define DASH 4
#define LABEL_PADDING 4

/* A slow frame, or several that are too close to tell apart. */
typedef struct
{
  graphene_rect_t box;
  gint64 length_ns;
  guint color;
} SlowBar;

typedef struct
{
  TrcTheme *theme;
  const TrcPlot *plot;
  GtkSnapshot *snapshot;
  const TrcFrameSource *source;
  double y;
  int height;
  int *heights; /* Of the good frames, for each device pixel. */
  GArray *slow_bars;
} Painting;

static double
get_bar_height (const TrcFrameSource *source, double length_ns, int band_height)
{
  double budgets = length_ns / (double) MAX (source->budget_ns, 1);
  double share =
      budgets <= 1
          ? budgets * BUDGET_SHARE
          : BUDGET_SHARE +
                (1 - BUDGET_SHARE) * CLAMP (0.15 + 0.85 * log (budgets) / log (MOST_BUDGETS), 0, 1);

  return MAX (round (share * (band_height - PADDING - 1)), MIN_HEIGHT);
}

/* A good frame's bar fills most of its interval, since its work alone is often too short to see. */
static gint64
get_bar_end (const TrcFrameSource *source, TrcRange work)
{
  return source->is_instants
             ? work.end_ns
             : MAX (work.end_ns, trc_time_add (work.begin_ns, source->budget_ns / 4 * 3));
}

static graphene_rect_t
get_box (const TrcPlot *plot,
         const TrcFrameSource *source,
         TrcRange time,
         double length_ns,
         double y,
         int height)
{
  double left = floor (trc_plot_get_x (plot, time.begin_ns));
  double bar_height = get_bar_height (source, length_ns, height);

  return trc_rect (left, y + height - 1 - bar_height,
                   MAX (round (trc_plot_get_x (plot, time.end_ns)) - left - 1, MIN_SLOW_WIDTH),
                   bar_height);
}

graphene_rect_t
trc_locate_frame (const TrcPlot *plot,
                  const TrcFrameSource *source,
                  guint index,
                  double y,
                  int height)
{
  TrcRange time = trc_frame_source_get_time (source, index);

  return get_box (plot, source, (TrcRange){ time.begin_ns, get_bar_end (source, time) },
                  (double) trc_range_get_length (time), y, height);
}

/* Walks the samples whose bars may be in view, which includes the last one that starts before it.
 * A display's frames overlap, so of those it is all that could reach it. */
static void
walk (Painting *self, const TrcCounter *samples, TrcSampleClusterFunc func)
{
  TrcRange range = trc_view_to_range (self->plot->view);
  guint after;

  if (self->source->reports != NULL && samples == self->source->slow_index && samples->length > 0)
    range.begin_ns = trc_time_add (range.begin_ns, -(gint64) samples->whole.greatest);

  after = trc_counter_find_after (samples, range.begin_ns);
  if (after > 0)
    range.begin_ns = trc_counter_get_sample (samples, after - 1)->time_ns;

  trc_counter_walk (samples, range, trc_plot_get_duration (self->plot, RESOLUTION), func, self);
}

static void
add_good_frames (const TrcSampleCluster *cluster, gpointer user_data)
{
  const Painting *self = user_data;
  const TrcFrameSource *source = self->source;
  int scale = self->theme->scale, width = self->plot->width * scale;

  /* A long frame has its own bar, and must not lift those of its neighbours. */
  double work_ns = MIN (cluster->greatest <= (double) source->budget_ns || source->reports != NULL
                            ? cluster->greatest
                            : cluster->least,
                        (double) source->budget_ns);
  gint64 end_ns = get_bar_end (
      source, (TrcRange){ cluster->time.end_ns,
                          cluster->time.end_ns + (gint64) MIN (cluster->last, work_ns) });
  double left = trc_view_locate (&self->plot->view, cluster->time.begin_ns) * width;
  double right = trc_view_locate (&self->plot->view, end_ns) * width;
  int height = (int) get_bar_height (source, work_ns, self->height) * scale;

  /* Bars that are wide enough keep a pixel between them; the others join up. */
  right += right - left > 3 * scale ? -scale : 1;

  for (int x = (int) CLAMP (left, 0, width); x < (int) CLAMP (ceil (right), 0, width); x++)
    self->heights[x] = MAX (self->heights[x], height);
}

static void
draw_good_frames (Painting *self)
{
  int scale = self->theme->scale, width = self->plot->width * scale;
  int height = (int) get_bar_height (self->source, (double) self->source->budget_ns, self->height);
  g_autofree int *heights = g_new0 (int, width);
  int *tops = heights;
  guint32 dash = trc_pixel (&self->theme->foreground, 0.45f);
  guint32 *pixels;

  self->heights = heights;
  walk (self, self->source->frames, add_good_frames);

  for (int x = 0; x < width; x++)
    tops[x] = height * scale - heights[x];
  pixels = trc_paint_columns (width, height * scale, tops, tops, 0,
                              trc_pixel (&self->theme->palette[TRC_COLOR_GOOD], 1));

  /* The top row is the budget. */
  for (int start = 0; start < width; start += 2 * DASH * scale)
    for (int x = start; x < MIN (start + DASH * scale, width); x++)
      pixels[x] = pixels[x + (scale - 1) * width] = dash;

  trc_draw_pixels (
      self->snapshot, pixels, width, height * scale,
      trc_rect (self->plot->left, self->y + self->height - 1 - height, self->plot->width, height));
}

guint
trc_choose_slow_color (const TrcFrameSource *source, gint64 length_ns)
{
  return trc_color_for_slow_frame (length_ns, source->budget_ns,
                                   (gint64) source->slow_index->whole.greatest);
}

static void
add_slow_frames (const TrcSampleCluster *cluster, gpointer user_data)
{
  Painting *self = user_data;
  gint64 length_ns = (gint64) cluster->greatest;
  TrcRange time = { cluster->time.begin_ns,
                    MAX (trc_time_add (cluster->time.end_ns, (gint64) cluster->last),
                         trc_time_add (cluster->time.begin_ns, length_ns)) };
  SlowBar bar = { get_box (self->plot, self->source, time, cluster->greatest, self->y,
                           self->height),
                  length_ns, trc_choose_slow_color (self->source, length_ns) };
  SlowBar *last = self->slow_bars->len > 0
                      ? &g_array_index (self->slow_bars, SlowBar, self->slow_bars->len - 1)
                      : NULL;
  float right = bar.box.origin.x + bar.box.size.width;

  if (right < (float) self->plot->left)
    return;

  /* Narrow ones that touch are one node, with no label. */
  if (bar.box.size.width < MIN_LABEL_WIDTH)
    bar.length_ns = 0;
  if (last != NULL && last->length_ns + bar.length_ns == 0 && last->color == bar.color &&
      last->box.size.height == bar.box.size.height &&
      bar.box.origin.x <= last->box.origin.x + last->box.size.width)
    last->box.size.width = MAX (last->box.size.width, right - last->box.origin.x);
  else
    g_array_append_val (self->slow_bars, bar);
}

static int
compare_slow_bars (gconstpointer bar_a, gconstpointer bar_b)
{
  const SlowBar *a = bar_a, *b = bar_b;

  return a->color != b->color ? (a->color > b->color) - (a->color < b->color)
                              : (a->length_ns > b->length_ns) - (a->length_ns < b->length_ns);
}

/* Frames may overlap. A label goes only on a part of its bar that no worse frame hides. */
static void
draw_slow_label (const Painting *self, guint index)
{
  const SlowBar *bars = (const SlowBar *) self->slow_bars->data, *bar = &bars[index];
  TrcPen *pen = trc_theme_get_label_pen (self->theme, bar->color);
  float left = MAX (bar->box.origin.x, (float) self->plot->left);
  float right =
      MIN (bar->box.origin.x + bar->box.size.width, (float) (self->plot->left + self->plot->width));
  g_autofree char *label = NULL;

  for (guint i = self->slow_bars->len - 1; i > index && left < right; i--)
    {
      float begin = bars[i].box.origin.x, end = begin + bars[i].box.size.width;

      if (begin < right && end > left && begin - left > right - end)
        right = begin;
      else if (begin < right && end > left)
        left = end;
    }

  if (right - left < MIN_LABEL_WIDTH || bar->box.size.height < (float) trc_pen_get_height (pen))
    return;

  /* A part of a duration would read as another. */
  label = trc_format_duration (bar->length_ns);
  left += LABEL_PADDING;
  if ((float) trc_pen_measure (pen, label) < right - left)
    trc_pen_draw (pen, self->snapshot, label,
                  trc_rect (left, bar->box.origin.y, right - left, bar->box.size.height));
}

/* The worst come last, and so lie on top. */
static void
draw_slow_frames (Painting *self)
{
  g_autoptr (GArray) bars = g_array_new (FALSE, FALSE, sizeof (SlowBar));

  self->slow_bars = bars;
  walk (self, self->source->slow_index, add_slow_frames);
  g_array_sort (bars, compare_slow_bars);

  for (guint i = 0; i < bars->len; i++)
    {
      const SlowBar *bar = &g_array_index (bars, SlowBar, i);
      graphene_rect_t edge = bar->box;

      if (bar->length_ns > 0)
        {
          trc_fill (self->snapshot, self->theme->background, *graphene_rect_inset (&edge, -1, 0));
          trc_fill (self->snapshot, self->theme->palette[bar->color], bar->box);
        }
      else
        trc_fill (self->snapshot, self->theme->muted_palette[bar->color], bar->box);
    }

  for (guint i = 0; i < bars->len; i++)
    if (g_array_index (bars, SlowBar, i).length_ns > 0)
      draw_slow_label (self, i);
}

/* An outline of the bar that it would have as a slow frame. */
static void
draw_doubts (const TrcSampleCluster *cluster, gpointer user_data)
{
  const Painting *self = user_data;
  TrcRange time = { cluster->time.begin_ns,
                    trc_time_add (cluster->time.end_ns, (gint64) cluster->last) };
  graphene_rect_t box =
      get_box (self->plot, self->source, time, cluster->greatest, self->y, self->height);
  float left = MAX (box.origin.x, (float) self->plot->left) + 4;
  float right = box.origin.x + box.size.width;
  GdkRGBA color = self->theme->strong_palette[TRC_COLOR_WARNING];

  trc_fill (self->snapshot, color, trc_rect (box.origin.x, box.origin.y, box.size.width, 1));
  trc_fill (self->snapshot, color, trc_rect (box.origin.x, box.origin.y, 1, box.size.height));
  trc_fill (self->snapshot, color, trc_rect (right - 1, box.origin.y, 1, box.size.height));

  /* Above the line of the budget. */
  if (right - left >= MIN_DOUBT_LABEL_WIDTH)
    trc_pen_draw (self->theme->dim_text, self->snapshot, _ ("Possible stall"),
                  trc_rect (left, box.origin.y + 1, right - left, box.size.height / 2));
}

void
trc_draw_frames (TrcTheme *theme,
                 const TrcPlot *plot,
                 GtkSnapshot *snapshot,
                 const TrcFrameSource *source,
                 double y,
                 int height)
{
  TRC_MARK_BLOCK ("Draw frames");
  Painting self = { theme, plot, snapshot, source, y, height };

  draw_good_frames (&self);
  walk (&self, source->doubt_index, draw_doubts);
  draw_slow_frames (&self);
}

static gint64
measure_distance (TrcRange time, gint64 time_ns)
{
  return MAX (0, MAX (time.begin_ns - time_ns, time_ns - time.end_ns));
}

gboolean
trc_pick_frame (const TrcPlot *plot, const TrcFrameSource *source, double x, guint *index)
{
  gint64 time_ns = trc_plot_get_time (plot, x);
  gint64 nearest_ns = trc_plot_get_duration (plot, REACH) + 1;
  gboolean is_found = FALSE;

  for (int slow = 1; slow >= 0 && !is_found; slow--)
    {
      const TrcCounter *samples = slow ? source->slow_index : source->frames;
      guint after = trc_counter_find_after (samples, time_ns);

      for (guint i = after - MIN (after, 1); i < MIN (after + 1, samples->length); i++)
        {
          guint candidate = slow ? trc_frame_source_get_slow (source, i)->index : i;
          TrcRange time = trc_frame_source_get_time (source, candidate);
          gint64 distance_ns =
              measure_distance ((TrcRange){ time.begin_ns, get_bar_end (source, time) }, time_ns);

          if (distance_ns < nearest_ns)
            {
              nearest_ns = distance_ns;
              *index = candidate;
              is_found = TRUE;
            }
        }
    }

  return is_found;
}
