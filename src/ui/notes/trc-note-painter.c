#include "ui/notes/trc-note-painter.h"

#include <math.h>

#define PADDING 5
#define MIN_FLAG_WIDTH 8
#define MAX_TEXT_WIDTH 360

typedef struct
{
  const TrcPlacedNote *placed;
  double left;
  double right;
} Flag;

static gboolean
is_in_view (const TrcPlot *plot, TrcRange time)
{
  TrcRange view = trc_view_to_range (plot->view);

  return time.begin_ns <= view.end_ns && time.end_ns >= view.begin_ns;
}

static double
get_x (const TrcPlot *plot, gint64 time_ns)
{
  return round (trc_plot_get_x (plot, time_ns));
}

/* A flag begins at its time, or just after the one before, and gives way to the next. Where there
 * is no room at all, notes are only lines. */
static GArray *
list_flags (TrcTheme *theme, const TrcPlot *plot, TrcNotes *notes)
{
  const GArray *all = trc_notes_get_all (notes);
  GArray *flags = g_array_new (FALSE, FALSE, sizeof (Flag));
  double limit = gtk_widget_get_width (theme->widget);
  double free_x = plot->left;

  for (guint i = 0; i < all->len; i++)
    {
      const TrcPlacedNote *placed = &g_array_index (all, TrcPlacedNote, i);
      double x = MAX (get_x (plot, placed->time.begin_ns), plot->left);

      if (is_in_view (plot, placed->time) && free_x - x <= 3 * MIN_FLAG_WIDTH)
        {
          g_array_append_vals (flags, &(Flag){ placed, MAX (x, free_x) }, 1);
          free_x = MAX (x, free_x) + MIN_FLAG_WIDTH + 1;
        }
    }

  for (guint i = flags->len; i-- > 0;)
    {
      Flag *flag = &g_array_index (flags, Flag, i);
      double width =
          MIN (trc_pen_measure (theme->bar_text, flag->placed->note->text), MAX_TEXT_WIDTH) +
          2 * PADDING;
      double end_x =
          MIN (get_x (plot, flag->placed->time.end_ns) + 1, plot->left + plot->width + 1);

      flag->right = MIN (MAX (flag->left + width, end_x), limit);

      /* The last has nothing to its right but the edge, so it may grow to the left. */
      if (i == flags->len - 1)
        flag->left = MIN (flag->left, MAX (flag->right - width,
                                           i > 0 ? (flag[-1].left + flag->left) / 2 : plot->left));
      flag->left = round (flag->left);
      limit = flag->left - 1;
    }

  return flags;
}

void
trc_draw_note_lines (TrcTheme *theme, const TrcPlot *plot, GtkSnapshot *snapshot, TrcNotes *notes)
{
  const GArray *all = trc_notes_get_all (notes);
  GdkRGBA color = theme->strong_palette[TRC_COLOR_NOTE];
  int height = gtk_widget_get_height (theme->widget);
  g_autofree gboolean *has_line = all->len > 0 ? g_new0 (gboolean, plot->width + 1) : NULL;
  double tinted_x = plot->left;

  for (guint i = 0; i < all->len; i++)
    {
      TrcRange time = g_array_index (all, TrcPlacedNote, i).time;
      double ends[] = { get_x (plot, time.begin_ns), get_x (plot, time.end_ns) };
      double left = MAX (ends[0], tinted_x);

      trc_fill (snapshot, trc_color_fade (color, 0.07f),
                trc_rect (left, 0, ends[1] - left, height));
      tinted_x = MAX (tinted_x, ends[1]);

      for (int end = 0; end < 2; end++)
        {
          int column = (int) ends[end] - plot->left;

          if (column >= 0 && column <= plot->width && !has_line[column])
            {
              has_line[column] = TRUE;
              trc_fill (snapshot, color, trc_rect (ends[end], 0, 1, height));
            }
        }
    }
}

void
trc_draw_note_flags (TrcTheme *theme,
                     const TrcPlot *plot,
                     GtkSnapshot *snapshot,
                     TrcNotes *notes,
                     double y)
{
  g_autoptr (GArray) flags = list_flags (theme, plot, notes);

  for (guint i = 0; i < flags->len; i++)
    {
      const Flag *flag = &g_array_index (flags, Flag, i);
      graphene_rect_t box = trc_rect (flag->left, y, flag->right - flag->left, theme->lane_height);

      trc_fill_rounded (snapshot, theme->palette[TRC_COLOR_NOTE], box, 3);
      trc_outline (snapshot, theme->strong_palette[TRC_COLOR_NOTE], box, 3, 1);
      if (box.size.width > 2 * PADDING)
        trc_pen_draw (theme->bar_text, snapshot, flag->placed->note->text,
                      *graphene_rect_inset (&box, PADDING, 0));
    }
}

const TrcPlacedNote *
trc_pick_note (TrcTheme *theme, const TrcPlot *plot, TrcNotes *notes, double x)
{
  g_autoptr (GArray) flags = list_flags (theme, plot, notes);

  for (guint i = 0; i < flags->len; i++)
    if (x >= g_array_index (flags, Flag, i).left && x <= g_array_index (flags, Flag, i).right)
      return g_array_index (flags, Flag, i).placed;

  return NULL;
}
