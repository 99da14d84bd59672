#include "ui/timeline/trc-gutter-painter.h"

#include <glib/gi18n.h>

#include "ui/timeline/trc-counter-painter.h"

#define PIN_X 9
#define EXPANDER_X 13
#define HEADING_X 24
#define ROW_INDENT 10
#define SPACING 8
#define MARGIN 12

static char *
describe_heading (const TrcModel *model, const TrcBand *band)
{
  const TrcProcess *process = band->item->process;
  GString *detail = g_string_new (NULL);

  if (band->item->section == TRC_SECTION_SUMMARIES)
    g_string_append_printf (detail, "%s  ", _ ("Summaries"));
  else if (band->item->section == TRC_SECTION_COUNTERS)
    g_string_append_printf (detail, "%s  ", _ ("Counters"));
  else if (process->command_line != NULL && process->pid >= 0)
    g_string_append_printf (detail, "%" G_GINT64_FORMAT "  ", process->pid);

  if (band->is_folded)
    {
      g_string_append_printf (detail, ngettext ("%'u row", "%'u rows", band->n_rows), band->n_rows);
      g_string_append (detail, "  ");
    }
  if (band->n_hidden > 0)
    {
      /* Translators: a number of rows. */
      g_string_append_printf (detail, ngettext ("%'u hidden", "%'u hidden", band->n_hidden),
                              band->n_hidden);
      g_string_append (detail, "  ");
    }
  if (model->marks.store->sources->len > 1)
    g_string_append (detail, process->trace->name);

  return g_string_free (detail, FALSE);
}

static void
draw_heading (const TrcDrawPass *pass, const TrcBand *band)
{
  gboolean is_for_hidden_rows = band->type == TRC_BAND_HIDDEN_ROWS;
  g_autofree char *name = NULL;
  g_autofree char *detail = NULL;
  double y = band->y - pass->scroll;
  double x = HEADING_X;

  if (is_for_hidden_rows)
    {
      name = g_strdup_printf (ngettext ("%'u hidden row", "%'u hidden rows", band->n_hidden),
                              band->n_hidden);
      detail = g_strdup (_ ("Click to choose which to show"));
    }
  else
    {
      name = band->item != NULL ? trc_process_dup_name (band->item->process)
                                /* Translators: a heading over further sources of frames. */
                                : g_strdup (_ ("More Frames"));
      detail = band->item != NULL ? describe_heading (pass->model, band) : g_strdup ("");
    }

  trc_fill (pass->snapshot, pass->theme->background, trc_rect (0, y, pass->width, band->height));
  trc_fill (pass->snapshot, pass->theme->band, trc_rect (0, y, pass->width, band->height));
  if (!is_for_hidden_rows)
    trc_theme_draw_sign (pass->theme, pass->snapshot,
                         band->is_folded ? TRC_SIGN_FOLDED : TRC_SIGN_UNFOLDED, EXPANDER_X,
                         y + band->height / 2);
  x += trc_pen_draw (is_for_hidden_rows ? pass->theme->text : pass->theme->bold_text,
                     pass->snapshot, name, trc_rect (x, y, pass->width - x, band->height)) +
       SPACING;
  trc_pen_draw (pass->theme->dim_text, pass->snapshot, detail,
                trc_rect (x, y, pass->width - x, band->height));
}

/* Whether @band lies below another row of its thread, and so need not repeat the name. Groups of
 * marks, which are of no thread, may lie between that and a chart. */
static gboolean
is_below_its_thread (const TrcDrawPass *pass, const TrcBand *band)
{
  const TrcBand *above = trc_bands_step (pass->bands, band, -1);
  gboolean is_chart = band->type == TRC_BAND_CHART;

  if (band->row->thread == NULL || (!is_chart && !band->row->is_below_states))
    return FALSE;

  while (is_chart && above != NULL && above->type == TRC_BAND_LANES && above->row->thread == NULL)
    above = trc_bands_step (pass->bands, above, -1);

  return above != NULL && above->type == TRC_BAND_LANES && above->row->thread == band->row->thread;
}

static char *
describe_chart (const TrcBand *band)
{
  const TrcItemChart *chart = &band->item->chart;

  if (band->item->choices.pin > 0)
    return trc_process_dup_name (band->row->process);
  if (chart->n_others > 0 && chart->tid != TRC_ID_NONE)
    return g_strdup_printf ("Thread %" G_GINT64_FORMAT, chart->tid);
  if (chart->depth > band->n_lanes)
    /* Translators: how much of the deepest stack a row has room for. */
    return g_strdup_printf (_ ("%'u of %'u levels"), band->n_lanes, chart->depth);

  return NULL;
}

/* What goes below the name of a row, if it is tall enough. May be NULL. */
static char *
describe_row (const TrcBand *band)
{
  guint n_cut = band->row->n_lanes - band->n_lanes;

  if (band->type == TRC_BAND_CHART)
    return describe_chart (band);
  if (band->type == TRC_BAND_COUNTER)
    return trc_counter_describe_range (band->row->counter);
  if (n_cut > 0)
    /* Translators: a lane is one line of marks in a row. */
    return g_strdup_printf (ngettext ("%'u more lane", "%'u more lanes", n_cut), n_cut);

  return band->item->choices.pin > 0 ? trc_process_dup_name (band->row->process) : NULL;
}

static void
draw_row_name (const TrcDrawPass *pass, const TrcBand *band)
{
  TrcTheme *theme = pass->theme;
  gboolean is_tall = band->height >= 2 * theme->lane_height;
  g_autofree char *detail = is_tall ? describe_row (band) : NULL;
  double x = HEADING_X + ROW_INDENT;
  double y = band->y - pass->scroll + TRC_BAND_PADDING;
  double bottom = band->y + band->height - pass->scroll - TRC_BAND_PADDING;
  graphene_rect_t line;

  /* The name of a tall row stays in sight while the row does. */
  y = MIN (MAX (y, pass->top + TRC_BAND_PADDING),
           bottom - theme->lane_height * (detail != NULL ? 2 : 1));
  line = trc_rect (x, y, pass->plot.left - x - 4, theme->lane_height - 1);

  if (band->item->choices.pin > 0)
    trc_theme_draw_sign (theme, pass->snapshot, TRC_SIGN_PIN, PIN_X, y + theme->lane_height / 2.0);
  if (band->can_fold)
    trc_theme_draw_sign (theme, pass->snapshot,
                         band->is_folded ? TRC_SIGN_FOLDED : TRC_SIGN_UNFOLDED,
                         EXPANDER_X + ROW_INDENT, y + theme->lane_height / 2.0);

  if (band->type == TRC_BAND_COUNTER && trc_counter_is_constant (band->row->counter))
    {
      g_autofree char *name =
          g_strconcat (band->row->counter->category, " · ", band->row->counter->name, NULL);

      trc_pen_draw (theme->dim_text, pass->snapshot, name, line);
    }
  else if (is_below_its_thread (pass, band))
    trc_pen_draw (theme->dim_text, pass->snapshot,
                  band->type == TRC_BAND_CHART
                      ? _ ("Sampled stacks")
                      /* Translators: the row below the states of a thread. */
                      : _ ("Calls and events"),
                  line);
  else
    {
      g_autofree char *name = trc_item_dup_name (band->item);
      double taken = trc_pen_draw (theme->text, pass->snapshot, name, line) + SPACING;

      if (band->type == TRC_BAND_COUNTER &&
          taken + MIN (trc_pen_measure (theme->dim_text, band->row->counter->category),
                       4 * theme->lane_height) <=
              line.size.width)
        trc_pen_draw (theme->dim_text, pass->snapshot, band->row->counter->category,
                      trc_rect (x + taken, y, line.size.width - taken, line.size.height));
    }

  line.origin.y += (float) theme->lane_height - 2;
  if (detail != NULL)
    trc_pen_draw (theme->dim_text, pass->snapshot, detail, line);
}

static void
draw_source_name (const TrcDrawPass *pass, const TrcBand *band)
{
  TrcTheme *theme = pass->theme;
  TrcFrameFocus *focus = trc_session_get_frame_focus (pass->session);
  const char *name;
  graphene_rect_t line =
      trc_rect (MARGIN, band->y + band->height / 2 - theme->lane_height + 1 - pass->scroll,
                pass->plot.left - MARGIN - 4, theme->lane_height);
  double width;

  width = trc_pen_draw (band->source == trc_frame_focus_get_source (focus) ? theme->bold_text
                                                                           : theme->text,
                        pass->snapshot, _ ("Frames"), line) +
          SPACING;
  if (trc_session_get_matches (pass->session) != NULL)
    trc_pen_draw (
        theme->dim_text, pass->snapshot, _ ("not filtered"),
        trc_rect (line.origin.x + width, line.origin.y, line.size.width - width, line.size.height));
  line.origin.y += (float) theme->lane_height - 2;

  /* Where the name is too long, its last part is what tells sources apart. */
  name = band->source->name;
  if ((float) trc_pen_measure (theme->dim_text, name) > line.size.width &&
      *band->source->output != '\0')
    name = band->source->output;
  trc_pen_draw (theme->dim_text, pass->snapshot, name, line);
}

void
trc_draw_band_name (const TrcDrawPass *pass, const TrcBand *band)
{
  if (band->row != NULL)
    draw_row_name (pass, band);
  else if (band->type == TRC_BAND_FRAMES)
    draw_source_name (pass, band);
  else
    draw_heading (pass, band);
}
