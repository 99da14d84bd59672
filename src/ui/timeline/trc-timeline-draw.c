#include <glib/gi18n.h>
#include <math.h>

#include "ui/flows/trc-flow-arrows.h"
#include "ui/frames/trc-frame-navigation.h"
#include "ui/frames/trc-frames-painter.h"
#include "ui/timeline/trc-counter-painter.h"
#include "ui/timeline/trc-lane-painter.h"
#include "ui/timeline/trc-timeline-private.h"

#define EXPANDER_X 13
#define HEADING_X 24
#define ROW_INDENT 10
#define SPACING 8
#define MARGIN 12

/* One pass of drawing. */
typedef struct
{
  TrcTimeline *timeline;
  TrcInk *ink;
  GtkSnapshot *snapshot;
  TrcPlot plot;
  double scroll;
  int width;
  int height;
} Pass;

static Pass
begin_pass (TrcTimeline *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);

  return (Pass){ self,
                 self->ink,
                 snapshot,
                 trc_timeline_get_plot (self),
                 trc_timeline_get_scroll (self),
                 gtk_widget_get_width (widget),
                 gtk_widget_get_height (widget) };
}

/* Walks the bands in sight; start with NULL. */
static const TrcBand *
next_band (const Pass *pass, const TrcBand *band)
{
  TrcBands *bands = pass->timeline->bands;

  band = band == NULL ? trc_bands_find_at (bands, pass->scroll) : trc_bands_step (bands, band, 1);
  return band != NULL && band->y < pass->scroll + pass->height ? band : NULL;
}

static void
push_plot_clip (const Pass *pass)
{
  graphene_rect_t area = trc_rect (pass->plot.left, 0, pass->plot.width + 1, pass->height);

  gtk_snapshot_push_clip (pass->snapshot, &area);
}

static void
draw_grid (const Pass *pass)
{
  TrcTicks ticks = trc_plot_get_ticks (&pass->plot, pass->ink);

  for (gint64 time_ns = ticks.first_ns; time_ns <= ticks.last_ns; time_ns += ticks.step_ns)
    trc_fill (pass->snapshot, pass->ink->faint_line,
              trc_rect (round (trc_plot_get_x (&pass->plot, time_ns)), 0, 1, pass->height));
}

static void
draw_lanes (const Pass *pass, TrcLanePainter *painter, const TrcBand *band)
{
  TrcBands *bands = pass->timeline->bands;
  guint last = trc_bands_get_lane_at (bands, band, pass->scroll + pass->height);

  for (guint depth = trc_bands_get_lane_at (bands, band, pass->scroll); depth <= last; depth++)
    trc_lane_painter_draw (painter, band->row, depth,
                           trc_bands_get_lane_y (bands, band, depth) - pass->scroll);
}

static void
draw_heading (const Pass *pass, const TrcBand *band)
{
  const TrcProcess *process = band->process;
  g_autofree char *name =
      process != NULL ? trc_process_dup_name (process) : g_strdup (_ ("Frames"));
  g_autoptr (GString) detail = g_string_new (NULL);
  double y = band->y - pass->scroll;
  double x = HEADING_X;

  if (band->section == TRC_SECTION_SUMMARIES)
    g_string_append_printf (detail, "%s  ", _ ("Summaries"));
  else if (band->section == TRC_SECTION_COUNTERS)
    g_string_append_printf (detail, "%s  ", _ ("Counters"));
  else if (process != NULL && process->command_line != NULL && process->pid >= 0)
    g_string_append_printf (detail, "%" G_GINT64_FORMAT "  ", process->pid);
  if (process != NULL && band->is_folded)
    g_string_append_printf (detail, ngettext ("%u row  ", "%u rows  ", band->n_rows), band->n_rows);
  if (process != NULL && pass->timeline->model->marks.store->sources->len > 1)
    g_string_append (detail, process->trace->name);

  trc_fill (pass->snapshot, pass->ink->background, trc_rect (0, y, pass->width, band->height));
  trc_fill (pass->snapshot, pass->ink->band, trc_rect (0, y, pass->width, band->height));
  trc_ink_draw_expander (pass->ink, pass->snapshot, band->is_folded, EXPANDER_X,
                         y + band->height / 2);
  x += trc_pen_draw (pass->ink->bold_text, pass->snapshot, name,
                     trc_rect (x, y, pass->width - x, band->height)) +
       SPACING;
  trc_pen_draw (pass->ink->dim_text, pass->snapshot, detail->str,
                trc_rect (x, y, pass->width - x, band->height));
}

static void
draw_row_name (const Pass *pass, const TrcBand *band)
{
  TrcInk *ink = pass->ink;
  double x = HEADING_X + ROW_INDENT;
  double y = band->y - pass->scroll + TRC_BAND_PADDING;
  double bottom = band->y + band->height - pass->scroll - TRC_BAND_PADDING;
  graphene_rect_t line;

  /* The name of a tall row stays in sight while the row does. */
  if (band->type == TRC_BAND_LANES)
    y = MIN (MAX (y, TRC_BAND_PADDING), bottom - ink->lane_height);

  line = trc_rect (x, y, pass->plot.left - x - 4, ink->lane_height - 1);

  if (band->can_fold)
    trc_ink_draw_expander (ink, pass->snapshot, band->is_folded, EXPANDER_X + ROW_INDENT,
                           y + ink->lane_height / 2.0);

  if (band->type == TRC_BAND_COUNTER && trc_counter_is_constant (band->row->counter))
    {
      g_autofree char *name =
          g_strconcat (band->row->counter->category, " · ", band->row->counter->name, NULL);

      trc_pen_draw (ink->dim_text, pass->snapshot, name, line);
      return;
    }

  if (band->row->is_below_states)
    trc_pen_draw (ink->dim_text, pass->snapshot, _ ("Calls and events"), line);
  else
    trc_pen_draw (ink->text, pass->snapshot, trc_row_get_name (band->row), line);

  line.origin.y += (float) ink->lane_height - 2;
  if (band->type == TRC_BAND_COUNTER)
    trc_pen_draw (ink->dim_text, pass->snapshot, band->row->counter->category, line);
}

static void
draw_source_name (const Pass *pass, const TrcBand *band)
{
  TrcInk *ink = pass->ink;
  TrcFrameFocus *focus = trc_session_get_frame_focus (pass->timeline->session);
  const char *name;
  graphene_rect_t line =
      trc_rect (MARGIN, band->y + band->height / 2 - ink->lane_height + 1 - pass->scroll,
                pass->plot.left - MARGIN - 4, ink->lane_height);

  trc_pen_draw (band->source == trc_frame_focus_get_source (focus) ? ink->bold_text : ink->text,
                pass->snapshot, _ ("Frames"), line);
  line.origin.y += (float) ink->lane_height - 2;

  /* Where the name is too long, its last part is what tells sources apart. */
  name = band->source->name;
  if ((float) trc_pen_measure (ink->dim_text, name) > line.size.width &&
      *band->source->output != '\0')
    name = band->source->output;
  trc_pen_draw (ink->dim_text, pass->snapshot, name, line);
}

void
trc_timeline_draw_rows (TrcTimeline *self, GtkSnapshot *snapshot)
{
  const Pass pass = begin_pass (self, snapshot);
  g_autoptr (TrcLanePainter) painter =
      trc_lane_painter_new (self->ink, &pass.plot, self->model, self->tag_colors, snapshot);

  push_plot_clip (&pass);
  draw_grid (&pass);
  trc_plot_draw_losses (&pass.plot, self->ink, snapshot, self->model);
  for (const TrcBand *band = next_band (&pass, NULL); band != NULL; band = next_band (&pass, band))
    {
      if (band->type == TRC_BAND_LANES)
        draw_lanes (&pass, painter, band);
      else if (band->type == TRC_BAND_FRAMES)
        trc_draw_frames (self->ink, &pass.plot, snapshot, band->source, band->y - pass.scroll,
                         (int) band->height);
      else if (band->type == TRC_BAND_COUNTER)
        trc_draw_counter (self->ink, &pass.plot, snapshot, band->row->counter,
                          self->model->time.end_ns, band->y - pass.scroll, (int) band->height);
    }
  gtk_snapshot_pop (snapshot);

  trc_fill (snapshot, self->ink->line, trc_rect (pass.plot.left - 1, 0, 1, pass.height));

  for (const TrcBand *band = next_band (&pass, NULL); band != NULL; band = next_band (&pass, band))
    {
      if (band->type == TRC_BAND_HEADING)
        draw_heading (&pass, band);
      else if (band->type == TRC_BAND_FRAMES)
        draw_source_name (&pass, band);
      else
        draw_row_name (&pass, band);
      trc_fill (snapshot, self->ink->faint_line,
                trc_rect (0, band->y + band->height - 1 - pass.scroll, pass.width, 1));
    }
}

static void
outline_mark (const Pass *pass, const TrcMark *mark, GdkRGBA color, float width)
{
  graphene_rect_t box;

  if (!trc_timeline_locate_mark (pass->timeline, mark, &box))
    return;

  /* Around an instant's diamond, and around a mark too narrow to hold the line. */
  if (trc_range_get_length (mark->time) == 0)
    graphene_rect_inset (&box, -(float) trc_ink_get_diamond_size (pass->ink) / 2 - 1, 0);
  else if (box.size.width < 4)
    graphene_rect_inset (&box, -1, 0);

  graphene_rect_inset (&box, -1, -1);
  trc_outline (pass->snapshot, color, box, 4, width);
}

static void
outline_frame (const Pass *pass, const TrcBand *band, guint index, GdkRGBA color, float width)
{
  graphene_rect_t box = trc_locate_frame (&pass->plot, band->source, index, band->y - pass->scroll,
                                          (int) band->height);

  trc_outline (pass->snapshot, color, *graphene_rect_inset (&box, -1, -1), 2, width);
}

/* A tint down all the rows shows which marks belong to the frame. */
static void
draw_selected_frame (const Pass *pass)
{
  guint index;
  const TrcFrameSource *source = trc_session_get_frame (pass->timeline->session, &index);
  TrcRange time;
  double left;

  if (source == NULL)
    return;

  time = trc_frame_source_get_time (source, index);
  left = round (trc_plot_get_x (&pass->plot, time.begin_ns));
  trc_fill (
      pass->snapshot, pass->ink->band,
      trc_rect (left, 0, round (trc_plot_get_x (&pass->plot, time.end_ns)) - left, pass->height));

  for (const TrcBand *band = next_band (pass, NULL); band != NULL; band = next_band (pass, band))
    if (band->source == source)
      outline_frame (pass, band, index, pass->ink->foreground, 2);
}

static void
draw_pointer (const Pass *pass, double x)
{
  TrcHit hit = isnan (pass->timeline->pointer_y)
                   ? (TrcHit){ 0 }
                   : trc_timeline_pick (pass->timeline, x, pass->timeline->pointer_y);

  trc_fill (pass->snapshot, trc_color_fade (pass->ink->foreground, 0.3f),
            trc_rect (round (x), 0, 1, pass->height));
  if (hit.has_frame)
    outline_frame (pass, hit.band, hit.frame, trc_color_fade (pass->ink->foreground, 0.7f), 1);
  if (hit.has_mark)
    outline_mark (pass, &hit.mark, trc_color_fade (pass->ink->foreground, 0.7f), 1);

  for (const TrcBand *band = next_band (pass, NULL); band != NULL; band = next_band (pass, band))
    if (band->type == TRC_BAND_COUNTER)
      trc_draw_counter_value (pass->ink, &pass->plot, pass->snapshot, band->row->counter, x,
                              band->y - pass->scroll, (int) band->height);
}

void
trc_timeline_draw_highlights (TrcTimeline *self, GtkSnapshot *snapshot)
{
  const Pass pass = begin_pass (self, snapshot);
  const TrcRange *range = trc_session_get_range (self->session);
  const TrcMark *mark = trc_session_get_mark (self->session);
  TrcEventId event = trc_session_get_event (self->session);
  gint64 event_ns = event != TRC_EVENT_NONE ? trc_store_get_time (self->model->marks.store, event)
                                            : TRC_TIME_NONE;
  double pointer = trc_session_get_pointer (self->session);

  if (range != NULL)
    trc_plot_draw_range (&pass.plot, self->ink, snapshot, *range);

  push_plot_clip (&pass);

  draw_selected_frame (&pass);

  if (!isnan (pointer))
    draw_pointer (&pass, pass.plot.left + pointer * pass.plot.width);

  trc_draw_flow_arrows (self, self->session, self->ink, snapshot);

  if (mark != NULL)
    outline_mark (&pass, mark, self->ink->foreground, 2);
  else if (event_ns != TRC_TIME_NONE)
    trc_fill (snapshot, self->ink->accent,
              trc_rect (round (trc_plot_get_x (&pass.plot, event_ns)), 0, 1, pass.height));

  gtk_snapshot_pop (snapshot);
}
