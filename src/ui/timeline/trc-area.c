#include "ui/timeline/trc-area.h"

#include "ui/trc-session-area.h"

static gboolean
stands_for_rows (const TrcBand *band)
{
  return band->row != NULL || (band->item != NULL && band->is_folded);
}

/* Whether @band shows a selected row, or is the heading of one. */
static gboolean
has_selected_row (const TrcBand *band, const TrcSelection *selection)
{
  if (band->row != NULL)
    return trc_selection_has_row (selection, band->row);

  for (guint i = 0; band->item != NULL && i < band->item->rows->len; i++)
    {
      const TrcItem *item = band->item->rows->pdata[i];

      if (trc_item_is_at_home (item) && trc_selection_has_row (selection, item->row))
        return TRUE;
    }

  return FALSE;
}

static void
add_rows (GHashTable *rows, TrcLayout *layout, const TrcBand *band)
{
  for (const TrcItem *part = band->row != NULL ? band->item->first_part : NULL; part != NULL;
       part = part->next_part)
    if (!trc_layout_is_hidden (layout, part))
      g_hash_table_add (rows, (gpointer) part->row);

  for (guint i = 0; band->row == NULL && band->item != NULL && i < band->item->rows->len; i++)
    {
      const TrcItem *item = band->item->rows->pdata[i];

      if (trc_item_is_at_home (item) && !trc_layout_is_hidden (layout, item))
        g_hash_table_add (rows, (gpointer) item->row);
    }
}

/* Bands that end above @covered_y are out of sight, under the pinned rows. */
static void
select_bands (TrcViewport *viewport,
              TrcRange range,
              const TrcBand *first,
              const TrcBand *last,
              double covered_y)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  TrcModel *model = trc_session_get_model (session);
  g_autoptr (GHashTable) rows = g_hash_table_new (NULL, NULL);
  g_autofree const TrcRow **list = NULL;
  g_autoptr (TrcRowSet) set = NULL;
  guint n_rows;

  for (const TrcBand *band = first; band != NULL && band <= last;
       band = trc_bands_step (trc_viewport_get_bands (viewport), band, 1))
    if ((stands_for_rows (band) || first == last) &&
        (band->is_stuck || band->y + band->height > covered_y))
      add_rows (rows, trc_viewport_get_layout (viewport), band);

  list = (const TrcRow **) g_hash_table_get_keys_as_array (rows, &n_rows);
  if (n_rows > 0 && n_rows < model->rows->len)
    set = trc_row_set_new (model, list, n_rows);

  if (n_rows > 0)
    trc_session_select_area (session, range, set);
  else
    trc_session_select_range (session, &range);
}

void
trc_select_area_between (TrcViewport *viewport, TrcRange range, double from_y, double to_y)
{
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  const TrcBand *a = trc_bands_find_at (bands, MAX (MIN (from_y, to_y), 0));
  const TrcBand *b =
      trc_bands_find_at (bands, MIN (MAX (from_y, to_y), trc_bands_get_height (bands) - 1));

  if (a == NULL || b == NULL)
    trc_session_select_range (trc_viewport_get_session (viewport), &range);
  else
    select_bands (
        viewport, range, MIN (a, b), MAX (a, b),
        a->is_stuck ? trc_viewport_get_scroll (viewport) + trc_bands_get_stuck_height (bands) : 0);
}

/* Finds the first band from @band on that stands for rows. With @selection, one must be in it. */
static const TrcBand *
find_band (const TrcBands *bands, const TrcBand *band, int step, const TrcSelection *selection)
{
  while (band != NULL && (!stands_for_rows (band) || band->is_joined ||
                          (selection != NULL && !has_selected_row (band, selection))))
    band = trc_bands_step (bands, band, step);

  return band;
}

/* The selected band that lies furthest from @band in one direction, or @band itself. */
static const TrcBand *
find_edge (const TrcBands *bands, const TrcBand *band, int step, const TrcSelection *selection)
{
  const TrcBand *next;

  while ((next = find_band (bands, trc_bands_step (bands, band, step), step, selection)) != NULL)
    band = next;

  return band;
}

gboolean
trc_extend_area (TrcViewport *viewport, int step)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcSelection *selection = trc_session_get_selection (session);
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  const TrcMark *mark = trc_session_get_mark (session);
  const TrcBand *edge = trc_viewport_get_current_band (viewport), *anchor;
  TrcRange range = trc_session_get_range (session) != NULL ? selection->range
                   : mark != NULL && trc_range_get_length (mark->time) > 0
                       ? mark->time
                       : trc_view_to_range (trc_session_get_view (session));
  TrcItem *item;

  if (edge == NULL)
    edge = trc_bands_find_at (bands, trc_viewport_get_scroll (viewport));
  anchor = edge =
      find_band (bands, edge != NULL ? trc_bands_get_first_part (bands, edge) : NULL, 1, NULL);

  /* The edge that moves is the one on the current row, as a cursor is in a text. */
  if (edge != NULL && trc_session_has_area (session))
    {
      const TrcBand *top = find_edge (bands, edge, -1, selection);
      const TrcBand *bottom = find_edge (bands, edge, 1, selection);

      top = find_band (bands, top, 1, selection);
      bottom = find_band (bands, bottom, -1, selection);
      if (top != NULL && bottom != NULL)
        {
          if (edge != top && edge != bottom)
            edge = step > 0 ? bottom : top;
          anchor = edge == top ? bottom : top;
          edge = find_band (bands, trc_bands_step (bands, edge, step), step, NULL);
        }
    }

  if (edge == NULL)
    return FALSE;

  item = edge->item;
  select_bands (viewport, range, MIN (anchor, edge), MAX (anchor, edge), 0);
  trc_layout_reveal (trc_viewport_get_layout (viewport), item);
  return TRUE;
}

void
trc_select_only_band (TrcViewport *viewport, const TrcBand *band)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();
  const GPtrArray *rows = band->row != NULL ? parts : band->item->process->rows;
  g_autoptr (TrcRowSet) set = NULL;

  for (const TrcItem *part = band->item->first_part; part != NULL; part = part->next_part)
    g_ptr_array_add (parts, (gpointer) part->row);

  set = trc_row_set_new (trc_session_get_model (session), (const TrcRow *const *) rows->pdata,
                         rows->len);
  trc_session_select_event (session, TRC_EVENT_NONE);
  trc_session_select_rows (session, set);
}

static void
draw_on_bands (const TrcDrawPass *pass)
{
  const TrcSelection *selection = trc_session_get_selection (pass->session);

  for (const TrcBand *band = NULL; (band = trc_draw_pass_next_band (pass, band)) != NULL;)
    {
      double top = MAX (band->y - pass->scroll, pass->top);
      graphene_rect_t box =
          trc_rect (0, top, pass->width, MAX (band->y + band->height - pass->scroll - top, 0));
      gboolean is_selected = has_selected_row (band, selection);

      if (!is_selected && band->item != NULL && !trc_session_has_area (pass->session))
        trc_fill (pass->snapshot, trc_color_fade (pass->theme->background, 0.65f), box);

      if (is_selected && stands_for_rows (band) && trc_session_get_range (pass->session) != NULL)
        {
          gtk_snapshot_push_clip (pass->snapshot, &box);
          trc_plot_draw_range (&pass->plot, pass->theme, pass->snapshot, selection->range);
          gtk_snapshot_pop (pass->snapshot);
        }
    }
}

void
trc_draw_area (const TrcDrawPass *pass)
{
  const TrcSelection *selection = trc_session_get_selection (pass->session);
  const TrcDrawPass pinned = trc_draw_pass_for_pinned (pass);

  if (selection->rows != NULL)
    {
      draw_on_bands (pass);
      draw_on_bands (&pinned);
    }
  else if (trc_session_get_range (pass->session) != NULL)
    trc_plot_draw_range (&pass->plot, pass->theme, pass->snapshot, selection->range);
}
