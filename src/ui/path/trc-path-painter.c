#include "ui/path/trc-path-painter.h"

#include <math.h>

#include "analysis/path/trc-path-text.h"
#include "ui/path/trc-path-focus.h"

#define VEIL_ALPHA 0.72f
#define FIRST_HUE 14
#define HUE_STEP 7
#define LABEL_PADDING 4
#define MIN_LABELLED_WIDTH 24

/* Neighbouring pixels that show the same. */
typedef struct
{
  int left;
  int right;
  const TrcPathFunction *function;
} Bar;

const TrcPathPiece *
trc_find_path_piece_at (const TrcPlot *plot, const TrcPath *path, double x)
{
  gint64 time_ns = trc_plot_get_time (plot, floor (x) + 0.5);
  guint index = trc_path_find_piece (path, time_ns);

  return index < path->pieces->len &&
                 trc_path_get_piece (path, index)->place.time.begin_ns <= time_ns
             ? trc_path_get_piece (path, index)
             : NULL;
}

/* Each pixel shows the piece at its middle. */
static GArray *
list_bars (const TrcPlot *plot, const TrcPath *path, gboolean by_thread)
{
  GArray *bars = g_array_new (FALSE, FALSE, sizeof (Bar));

  for (int x = plot->left; x < plot->left + plot->width; x++)
    {
      const TrcPathPiece *piece = trc_find_path_piece_at (plot, path, x);
      Bar *last = bars->len > 0 ? &g_array_index (bars, Bar, bars->len - 1) : NULL;

      if (piece == NULL)
        continue;

      if (last != NULL && (by_thread ? last->function->thread == piece->function->thread
                                     : last->function == piece->function))
        last->right = x + 1;
      else
        g_array_append_vals (bars, &(Bar){ x, x + 1, piece->function }, 1);
    }

  return bars;
}

/* The threads that take longest get colours that are far apart. */
static guint
get_thread_color (const TrcPath *path, const TrcThread *thread)
{
  for (guint rank = 0; rank < MIN (path->threads->len, TRC_N_NAME_COLORS); rank++)
    if (((const TrcPathThread *) path->threads->pdata[rank])->thread == thread)
      return (FIRST_HUE + rank * HUE_STEP) % TRC_N_NAME_COLORS;

  return (guint) ((guint64) thread->tid % TRC_N_NAME_COLORS);
}

static guint
get_state_color (const TrcPathFunction *function)
{
  return function->state == TRC_THREAD_UNKNOWN ? TRC_COLOR_NEUTRAL
                                               : trc_color_for_state (function->state);
}

static char *
dup_label (const TrcPathFunction *function, gboolean by_thread)
{
  g_autofree char *state = NULL;

  if (by_thread)
    return trc_path_dup_thread_name (function->thread);
  if (function->name != NULL && function->state == TRC_THREAD_RUNNING && !function->is_guess)
    return g_strdup (function->name);

  state = trc_path_function_describe_state (function);
  return g_strjoin (" · ", state, function->name, NULL);
}

static void
draw_bar (TrcTheme *theme,
          GtkSnapshot *snapshot,
          const TrcPath *path,
          const Bar *bar,
          double y,
          gboolean by_thread)
{
  guint color =
      by_thread ? get_thread_color (path, bar->function->thread) : get_state_color (bar->function);
  int width = bar->right - bar->left;
  graphene_rect_t box =
      trc_rect (bar->left, y, width > 3 ? width - 1 : width, theme->lane_height - 1);
  g_autofree char *label =
      width >= MIN_LABELLED_WIDTH ? dup_label (bar->function, by_thread) : NULL;

  if (label == NULL)
    {
      trc_fill (snapshot, theme->palette[color], box);
      return;
    }

  trc_theme_draw_bar (theme, snapshot, color, box);
  trc_pen_draw (trc_theme_get_label_pen (theme, color), snapshot, label,
                *graphene_rect_inset (&box, LABEL_PADDING, 0));
}

void
trc_draw_path_lanes (TrcTheme *theme,
                     const TrcPlot *plot,
                     GtkSnapshot *snapshot,
                     const TrcPath *path,
                     double y)
{
  for (int lane = 0; lane < 2; lane++)
    {
      g_autoptr (GArray) bars = list_bars (plot, path, lane == 0);

      for (guint i = 0; i < bars->len; i++)
        draw_bar (theme, snapshot, path, &g_array_index (bars, Bar, i),
                  y + lane * theme->lane_height, lane == 0);
    }
}

/* The path may be of an earlier state of a trace that grows. */
static gboolean
is_same_thread (const TrcThread *a, const TrcThread *b)
{
  return a == b ||
         (b != NULL && a->tid == b->tid && a->generation == b->generation &&
          a->process->pid == b->process->pid && a->process->machine == b->process->machine &&
          a->process->trace == b->process->trace);
}

static void
veil_bands (const TrcDrawPass *pass, const GArray *bars)
{
  GdkRGBA veil = trc_color_fade (pass->theme->background, VEIL_ALPHA);

  for (const TrcBand *band = NULL; (band = trc_draw_pass_next_band (pass, band)) != NULL;)
    {
      double top = MAX (band->y - pass->scroll, pass->top);
      double height = band->y + band->height - pass->scroll - top;
      int x = pass->plot.left;

      if (band->row == NULL)
        continue;

      for (guint i = 0; i < bars->len; i++)
        {
          const Bar *bar = &g_array_index (bars, Bar, i);

          if (!is_same_thread (bar->function->thread, band->row->thread))
            continue;

          trc_fill (pass->snapshot, veil, trc_rect (x, top, bar->left - x, height));
          x = bar->right;
        }

      trc_fill (pass->snapshot, veil, trc_rect (x, top, pass->width - x, height));
    }
}

void
trc_draw_path_veil (const TrcDrawPass *pass)
{
  const TrcPath *path = trc_path_focus_get_path (trc_session_get_path_focus (pass->session));
  const TrcDrawPass pinned = trc_draw_pass_for_pinned (pass);
  g_autoptr (GArray) bars = NULL;

  if (path == NULL || path->pieces->len == 0)
    return;

  bars = list_bars (&pass->plot, path, TRUE);
  veil_bands (pass, bars);
  if (pinned.height > 0)
    veil_bands (&pinned, bars);
}
