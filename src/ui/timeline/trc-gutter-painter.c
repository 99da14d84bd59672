#include "ui/timeline/trc-gutter-painter.h"

#include <glib/gi18n.h>

#include "ui/layout/trc-heading-name.h"
#include "ui/timeline/trc-counter-painter.h"

#define PIN_X 9
#define EXPANDER_X 13
#define HEADING_X 24
#define ROW_INDENT 10
#define SPACING 8
#define MARGIN 12
#define RIGHT_MARGIN 4

#define MIN_NAME_CHARS 6
#define MAX_NAME_CHARS 200

/* Names that are alike mostly differ at their end, so a long one loses its middle. */
static int
draw_name (const TrcDrawPass *pass, TrcPen *pen, const char *name, graphene_rect_t line)
{
  glong length = g_utf8_strlen (name, -1), n_chars = MIN (length, MAX_NAME_CHARS);
  float width = (float) trc_pen_measure (pen, name);
  g_autofree char *cut = NULL;

  while (width > line.size.width && n_chars > MIN_NAME_CHARS)
    {
      n_chars =
          CLAMP ((glong) ((float) n_chars * line.size.width / width), MIN_NAME_CHARS, n_chars - 1);
      g_free (cut);
      cut = g_strdup_printf ("%.*s…%s", (int) (g_utf8_offset_to_pointer (name, n_chars / 2) - name),
                             name, g_utf8_offset_to_pointer (name, length - (n_chars + 1) / 2));
      width = (float) trc_pen_measure (pen, cut);
    }

  return trc_pen_draw (pen, pass->snapshot, cut != NULL ? cut : name, line);
}

static char *
describe_heading (const TrcModel *model, const TrcBand *band)
{
  const TrcProcess *process = band->item->process;
  GString *detail = g_string_new (NULL);

  if (band->item->section == TRC_SECTION_SUMMARIES)
    /* Translators: said of rows whose marks sum up others. */
    g_string_append_printf (detail, "%s  ", _ ("Totals, not counted as work"));
  else if (band->item->section == TRC_SECTION_COUNTERS)
    g_string_append_printf (detail, "%s  ", _ ("Counters"));
  else if (process->command_line != NULL && process->pid > 0)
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

/* A heading that the next one pushes out of sight is lower than this. */
static graphene_rect_t
push_heading (const TrcDrawPass *pass, const TrcBand *band)
{
  graphene_rect_t box = trc_rect (0, band->y - pass->scroll, pass->width, band->height);
  double height = pass->theme->lane_height + TRC_HEADING_PADDING;

  gtk_snapshot_push_clip (pass->snapshot, &box);
  trc_fill (pass->snapshot, pass->theme->background, box);
  trc_fill (pass->snapshot,
            band->type == TRC_BAND_RAISED ? trc_color_fade (pass->theme->accent_fill, 0.12f)
                                          : pass->theme->band,
            box);
  return trc_rect (HEADING_X, box.origin.y + band->height - height, pass->width - HEADING_X,
                   height);
}

static void
draw_title (const TrcDrawPass *pass,
            TrcPen *pen,
            const char *name,
            const char *detail,
            graphene_rect_t line)
{
  float taken = (float) trc_pen_draw (pen, pass->snapshot, name, line) + SPACING;

  line.origin.x += taken;
  line.size.width -= taken;
  trc_pen_draw (pass->theme->dim_text, pass->snapshot, detail, line);
}

static void
draw_heading (const TrcDrawPass *pass, const TrcBand *band)
{
  graphene_rect_t line = push_heading (pass, band);
  g_autofree char *name = band->item != NULL
                              ? trc_heading_dup_owner (band->item)
                              /* Translators: a heading over further sources of frames. */
                              : g_strdup (_ ("More Frames"));
  g_autofree char *detail =
      band->item != NULL ? describe_heading (pass->model, band) : g_strdup ("");

  trc_theme_draw_sign (pass->theme, pass->snapshot,
                       band->is_folded ? TRC_SIGN_FOLDED : TRC_SIGN_UNFOLDED, EXPANDER_X,
                       line.origin.y + line.size.height / 2);
  draw_title (pass, pass->theme->bold_text, name, detail, line);
  gtk_snapshot_pop (pass->snapshot);
}

static void
draw_raised_heading (const TrcDrawPass *pass, const TrcBand *band)
{
  graphene_rect_t line = push_heading (pass, band);
  g_autofree char *name = trc_process_dup_name (band->section->process);
  graphene_rect_t button;

  line.size.width -= MARGIN;
  /* Translators: a button that returns rows from the top to their usual place. */
  button = trc_draw_pill (pass->snapshot, pass->theme->text, pass->theme->line, _ ("Put Back"),
                          pass->width, line);
  line.size.width -= button.size.width + SPACING;
  /* Translators: said of rows. */
  draw_title (pass, pass->theme->bold_text, name, _ ("Moved to the top"), line);
  gtk_snapshot_pop (pass->snapshot);
}

static void
draw_hidden_rows (const TrcDrawPass *pass, const TrcBand *band)
{
  graphene_rect_t line = push_heading (pass, band);
  g_autofree char *name = g_strdup_printf (
      ngettext ("%'u hidden row", "%'u hidden rows", band->n_hidden), band->n_hidden);

  draw_title (pass, pass->theme->text, name, _ ("Click to choose which to show"), line);
  gtk_snapshot_pop (pass->snapshot);
}

static void
draw_empty_rows (const TrcDrawPass *pass, const TrcBand *band)
{
  g_autofree char *text = g_strdup_printf (
      ngettext ("%'u row with nothing in view", "%'u rows with nothing in view", band->n_rows),
      band->n_rows);
  double x = HEADING_X + ROW_INDENT, y = band->y - pass->scroll;

  trc_fill (pass->snapshot, pass->theme->background, trc_rect (0, y, pass->width, band->height));
  trc_theme_draw_sign (pass->theme, pass->snapshot, TRC_SIGN_FOLDED, EXPANDER_X + ROW_INDENT,
                       y + band->height / 2);
  trc_pen_draw (pass->theme->dim_text, pass->snapshot, text,
                trc_rect (x, y, pass->width - x, band->height - 1));
}

static char *
describe_chart (const TrcBand *band)
{
  const TrcItemChart *chart = &band->item->chart;

  if (band->item->choices.pin > 0 && !band->is_joined)
    return trc_process_dup_name (band->row->process);
  if (chart->n_others > 0 && chart->tid != TRC_ID_NONE)
    return g_strdup_printf ("Thread %" G_GINT64_FORMAT, chart->tid);
  if (chart->depth > trc_item_get_height (band->item))
    /* Translators: how much of the deepest stack a row has room for. */
    return g_strdup_printf (_ ("%'u of %'u levels"), trc_item_get_height (band->item),
                            chart->depth);

  return NULL;
}

/* What goes below the name of a row, if it is tall enough. May be NULL. */
static char *
describe_row (const TrcBand *band)
{
  guint n_used = MIN (trc_item_get_max_height (band->item), band->item->fit.n_used);
  guint n_cut = MAX (n_used, band->n_lanes) - band->n_lanes;

  if (band->type == TRC_BAND_CHART)
    return describe_chart (band);
  if (band->type == TRC_BAND_COUNTER)
    return trc_counter_describe_range (band->row->counter);
  if (n_cut > 0)
    /* Translators: a lane is one line of marks in a row. */
    return g_strdup_printf (ngettext ("%'u more lane", "%'u more lanes", n_cut), n_cut);

  return band->item->choices.pin > 0 && !band->is_joined ? trc_process_dup_name (band->row->process)
                                                         : NULL;
}

/* The marks right below the name of a thread need no label. */
static const char *
get_part_label (const TrcBand *band)
{
  const TrcRow *row = band->row;

  if (band->type == TRC_BAND_CHART)
    return _ ("Sampled stacks");
  if (row->thread == NULL)
    return trc_row_get_name (row);
  if (row->type == TRC_ROW_EVENTS)
    return _ ("Events");

  /* Translators: the part of a thread's row whose marks need not nest. */
  return row->is_async ? _ ("Async spans") : NULL;
}

/* Leaves only the name in "worker 4711" and in "thread 4711 (worker)". @tid starts with a space. */
static gboolean
remove_tid (char *name, const TrcThread *thread, const char *tid)
{
  g_autofree char *prefix = g_strconcat ("thread", tid, " (", NULL);
  char *found = g_strrstr (name, tid);

  if (g_str_has_prefix (name, prefix) && g_str_has_suffix (name, ")"))
    {
      name[strlen (name) - 1] = '\0';
      memmove (name, name + strlen (prefix), strlen (name) - strlen (prefix) + 1);
      return TRUE;
    }

  if (found == NULL || found == name || (gsize) (found - name) != strlen (thread->name))
    return FALSE;

  *found = '\0';
  return TRUE;
}

/* NULL if it would only repeat the name, as "CPU Percent" does for "CPU". */
static const char *
get_telling_category (const TrcCounter *counter)
{
  return g_str_has_prefix (counter->category, counter->name) ||
                 g_str_has_prefix (counter->name, counter->category)
             ? NULL
             : counter->category;
}

/* Draws a name, and after it in dim letters what there is room for. */
static void
draw_title_of_row (const TrcDrawPass *pass, const TrcBand *band, graphene_rect_t line)
{
  TrcTheme *theme = pass->theme;
  const TrcThread *thread = band->row->thread;
  const TrcCounter *counter = band->row->counter;
  g_autofree char *name = trc_item_dup_name (band->item);
  g_autofree char *tid = thread != NULL && thread->name != NULL
                             ? g_strdup_printf (" %" G_GINT64_FORMAT, thread->tid)
                             : NULL;
  const char *detail = counter != NULL ? get_telling_category (counter) : NULL;
  float taken, least;

  if (counter != NULL && trc_counter_is_constant (counter))
    {
      g_autofree char *both = g_strconcat (counter->category, " · ", counter->name, NULL);

      draw_name (pass, theme->dim_text, both, line);
      return;
    }

  /* Tracers give 0 or -1 to what is no real thread. */
  if (tid != NULL && remove_tid (name, thread, tid) && thread->tid > 0)
    detail = tid + 1;

  taken = (float) draw_name (pass, theme->text, name, line) + SPACING;
  line.origin.x += taken;
  line.size.width -= taken;
  least = detail != NULL ? (float) trc_pen_measure (theme->dim_text, detail) : 0;
  if (detail != NULL && MIN (least, 4 * (float) theme->lane_height) <= line.size.width)
    trc_pen_draw (theme->dim_text, pass->snapshot, detail, line);
}

/* Draws @text, unless it is NULL, on the first free line beside @band, if there is one. */
static void
draw_note (const TrcDrawPass *pass, const TrcBand *band, const char *text, graphene_rect_t *line)
{
  double top = band->y - pass->scroll;
  graphene_rect_t own = *line;

  own.origin.y = MAX (own.origin.y, (float) top + (float) band->padding);
  if (text == NULL || own.origin.y + own.size.height > top + band->height)
    return;

  draw_name (pass, pass->theme->dim_text, text, own);
  line->origin.y = own.origin.y + own.size.height - 1;
}

/* A CPU's interrupts and instants have stacks of lanes below its threads. */
static void
label_cpu_lanes (const TrcDrawPass *pass, const TrcBand *band, graphene_rect_t *line)
{
  for (guint depth = 1; depth < band->n_lanes; depth++)
    {
      TrcMark mark = trc_model_get_mark_at (pass->model, band->row, depth, 0);
      float y = (float) (trc_bands_get_lane_y (pass->bands, band, depth) - pass->scroll);

      if (band->row->lanes[depth].top != depth || y < line->origin.y)
        continue;

      line->origin.y = y;
      if (trc_range_get_length (mark.time) == 0)
        draw_note (pass, band, _ ("Events"), line);
      else if (trc_model_get_kind (pass->model, mark.signature) == TRC_MARK_INTERRUPT)
        draw_note (pass, band, _ ("Interrupts"), line);
    }
}

static void
draw_row_names (const TrcDrawPass *pass, const TrcBand *first)
{
  TrcTheme *theme = pass->theme;
  const TrcBand *last = trc_bands_get_last_part (pass->bands, first);
  double x = HEADING_X + ROW_INDENT;
  double bottom = last->y + last->height - pass->scroll - first->padding;

  /* The name of a tall row stays in sight while the row does. */
  double y = MAX (first->y - pass->scroll + first->padding,
                  MIN (pass->top + first->padding, bottom - theme->lane_height));
  graphene_rect_t line =
      trc_rect (x, y, pass->plot.left - x - RIGHT_MARGIN, theme->lane_height - 1);

  if (first->item->choices.pin > 0)
    trc_theme_draw_sign (theme, pass->snapshot, TRC_SIGN_PIN, PIN_X, y + theme->lane_height / 2.0);
  if (first->can_fold)
    trc_theme_draw_sign (theme, pass->snapshot,
                         first->is_folded ? TRC_SIGN_FOLDED : TRC_SIGN_UNFOLDED,
                         EXPANDER_X + ROW_INDENT, y + theme->lane_height / 2.0);

  draw_title_of_row (pass, first, line);
  line.origin.y += line.size.height - 1;

  if (first->type == TRC_BAND_LANES && !first->row->is_async &&
      trc_process_is_of_cpus (first->row->process))
    label_cpu_lanes (pass, first, &line);

  for (const TrcBand *band = first; band <= last; band++)
    {
      g_autofree char *detail = describe_row (band);

      draw_note (pass, band, band->is_joined ? get_part_label (band) : NULL, &line);

      /* The note on a thread's strip of states goes beside the part below. */
      draw_note (pass, band < last && band->row->kind == TRC_ROW_KIND_STATES ? band + 1 : band,
                 detail, &line);
    }
}

/* Skips "com.android." in "com.android.chrome · app frames". */
static const char *
skip_domain (const char *name)
{
  const char *first = strchr (name, '.');
  const char *last = g_strrstr_len (name, (gssize) strcspn (name, " "), ".");

  return last != NULL && last > first && g_ascii_isalpha (last[1]) ? last + 1 : name;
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
  if ((float) trc_pen_measure (theme->dim_text, name) > line.size.width)
    name = *band->source->output != '\0' ? band->source->output : skip_domain (name);
  draw_name (pass, theme->dim_text, name, line);
}

void
trc_draw_band_name (const TrcDrawPass *pass, const TrcBand *band)
{
  if (band->row != NULL)
    {
      if (!band->is_joined || band == trc_draw_pass_next_band (pass, NULL))
        draw_row_names (pass, trc_bands_get_first_part (pass->bands, band));
    }
  else if (band->type == TRC_BAND_RAISED)
    draw_raised_heading (pass, band);
  else if (band->type == TRC_BAND_EMPTY_ROWS)
    draw_empty_rows (pass, band);
  else if (band->type == TRC_BAND_HIDDEN_ROWS)
    draw_hidden_rows (pass, band);
  else if (band->type == TRC_BAND_FRAMES)
    draw_source_name (pass, band);
  else
    draw_heading (pass, band);
}
