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
#define MIN_LABEL_WIDTH 44
#define MIN_DOUBT_LABEL_WIDTH 110
#define REACH 5
#define DASH 4
#define TICK_HEIGHT 9

typedef struct
{
  TrcTheme *theme;
  const TrcPlot *plot;
  GtkSnapshot *snapshot;
  const TrcFrameSource *source;
  double y;
  int height;
  int *heights;         /* Of the good frames, for each device pixel. */
  graphene_rect_t held; /* Narrow slow frames that the next may join, to be one node. */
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
 */
static void
walk (const TrcPlot *plot, const TrcCounter *samples, TrcSampleClusterFunc func, gpointer user_data)
{
  TrcRange range = trc_view_to_range (plot->view);
  guint after = trc_counter_find_after (samples, range.begin_ns);

  if (after > 0)
    range.begin_ns = trc_counter_get_sample (samples, after - 1)->time_ns;

  trc_counter_walk (samples, range, trc_plot_get_duration (plot, RESOLUTION), func, user_data);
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
  walk (self->plot, self->source->frames, add_good_frames, self);

  for (int x = 0; x < width; x++)
    tops[x] = height * scale - heights[x];
  pixels = trc_paint_columns (width, height * scale, tops, tops, 0,
                              trc_pixel (&self->theme->accent_fill, 0.5f));

  /* The top row is the budget. */
  for (int start = 0; start < width; start += 2 * DASH * scale)
    for (int x = start; x < MIN (start + DASH * scale, width); x++)
      pixels[x] = pixels[x + (scale - 1) * width] = dash;

  trc_draw_pixels (
      self->snapshot, pixels, width, height * scale,
      trc_rect (self->plot->left, self->y + self->height - 1 - height, self->plot->width, height));
}

static void
release_box (Painting *self)
{
  trc_fill (self->snapshot, self->theme->strong_palette[TRC_COLOR_ERROR], self->held);
  self->held.size.width = 0;
}

static void
hold_box (Painting *self, graphene_rect_t box)
{
  float right = self->held.origin.x + self->held.size.width;

  if (self->held.size.width > 0 && box.origin.x <= right &&
      box.size.height == self->held.size.height)
    self->held.size.width = MAX (right, box.origin.x + box.size.width) - self->held.origin.x;
  else
    {
      release_box (self);
      self->held = box;
    }
}

static void
draw_slow_frames (const TrcSampleCluster *cluster, gpointer user_data)
{
  Painting *self = user_data;
  TrcRange time = { cluster->time.begin_ns,
                    trc_time_add (cluster->time.end_ns, (gint64) cluster->last) };
  graphene_rect_t box =
      get_box (self->plot, self->source, time, cluster->greatest, self->y, self->height);
  float left = MAX (box.origin.x, (float) self->plot->left) + 4;
  g_autofree char *label = NULL;

  if (box.size.width < MIN_LABEL_WIDTH)
    {
      hold_box (self, box);
      return;
    }

  release_box (self);
  label = trc_format_duration ((gint64) cluster->greatest);
  trc_fill (self->snapshot, self->theme->palette[TRC_COLOR_ERROR], box);
  trc_fill (self->snapshot, self->theme->strong_palette[TRC_COLOR_ERROR],
            trc_rect (box.origin.x, box.origin.y, box.size.width, 2));
  trc_pen_draw (
      self->theme->bar_text, self->snapshot, label,
      trc_rect (left, box.origin.y + 1, box.origin.x + box.size.width - left, box.size.height));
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
  walk (plot, source->doubt_index, draw_doubts, &self);
  walk (plot, source->slow_index, draw_slow_frames, &self);
  release_box (&self);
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

static void
draw_tick (const TrcSampleCluster *cluster, gpointer user_data)
{
  const Painting *self = user_data;
  double left = floor (trc_plot_get_x (self->plot, cluster->time.begin_ns));

  trc_fill (self->snapshot, self->theme->strong_palette[TRC_COLOR_ERROR],
            trc_rect (left, 0, MAX (trc_plot_get_x (self->plot, cluster->time.end_ns) - left, 2),
                      TICK_HEIGHT));
}

void
trc_draw_slow_ticks (TrcTheme *theme,
                     const TrcPlot *plot,
                     GtkSnapshot *snapshot,
                     const TrcFrameSource *source)
{
  walk (plot, source->slow_index, draw_tick, &(Painting){ theme, plot, snapshot, source });
}
