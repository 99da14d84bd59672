#include "ui/timeline/trc-timeline-keys.h"

#include "analysis/trc-mark-facts.h"
#include "ui/timeline/trc-area.h"
#include "ui/trc-session-area.h"

/* The share of the view by which a key moves the end of a range. */
#define RANGE_STEP 0.025

/* Selects what is nearest to @time_ns in the top lane of @band. A chart out of sight is not built,
 * so it is only revealed, and the next key enters it. */
static gboolean
enter_band (TrcViewport *viewport, const TrcBand *band, gint64 time_ns)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcFlameChart *chart = trc_viewport_get_chart (viewport, band);
  TrcMark mark;
  TrcCall call;

  if (band->type == TRC_BAND_CHART && chart == NULL)
    trc_layout_reveal (trc_viewport_get_layout (viewport), band->item);
  else if (chart != NULL &&
           trc_chart_index_find_nearest (chart->all, 0, time_ns, G_MAXINT64, &call))
    trc_session_reveal_call (session, chart, &call);
  else if (band->type == TRC_BAND_LANES &&
           trc_find_nearest (trc_session_get_model (session), band->row, 0, time_ns, G_MAXINT64,
                             &mark))
    trc_session_reveal_mark (session, mark.id);
  else
    return FALSE;

  return TRUE;
}

static gboolean
enter_first_band (TrcViewport *viewport, const TrcBand *band, int step, gint64 time_ns)
{
  for (; band != NULL; band = trc_bands_step (trc_viewport_get_bands (viewport), band, step))
    if (enter_band (viewport, band, time_ns))
      return TRUE;

  return FALSE;
}

/* A pinned row, or else the first below the stuck bands. */
static const TrcBand *
find_first_in_sight (TrcViewport *viewport)
{
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  double scroll = trc_viewport_get_scroll (viewport);
  const TrcBand *band = trc_bands_find_at (bands, scroll);

  return band != NULL && band->row != NULL
             ? band
             : trc_bands_find_at (bands, scroll + trc_bands_get_stuck_height (bands));
}

/* A call is under the middle of its mark, but need not begin with it. */
static gboolean
leave_band (TrcViewport *viewport, const TrcBand *band, int step, TrcRange time)
{
  const TrcBand *next =
      band != NULL ? trc_bands_step (trc_viewport_get_bands (viewport), band, step) : NULL;

  return next != NULL &&
         enter_first_band (viewport, next, step,
                           band->type == TRC_BAND_CHART || next->type == TRC_BAND_CHART
                               ? time.begin_ns + trc_range_get_length (time) / 2
                               : time.begin_ns);
}

static gboolean
move_from_mark (TrcViewport *viewport, const TrcMark *mark, int dx, int dy)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcModel *model = trc_session_get_model (session);
  TrcMark found;

  if (dx != 0  ? !trc_find_neighbour (model, mark, dx, &found)
      : dy < 0 ? !trc_find_parent (model, mark, &found)
               : !trc_find_child (model, mark, &found))
    return dy != 0 &&
           leave_band (viewport, trc_viewport_find_band (viewport, mark), dy, mark->time);

  trc_session_reveal_mark (session, found.id);
  return TRUE;
}

static gboolean
move_from_call (TrcViewport *viewport, const TrcBand *band, const TrcCall *call, int dx, int dy)
{
  const TrcFlameChart *chart = trc_viewport_get_chart (viewport, band);
  TrcCall found;

  if (dx != 0 ? !trc_chart_index_find_neighbour (chart->all, call, dx, &found)
              : !trc_chart_index_find_vertically (chart->all, call, dy, &found))
    return dy != 0 && leave_band (viewport, band, dy, call->time);

  trc_session_reveal_call (trc_viewport_get_session (viewport), chart, &found);
  return TRUE;
}

static gboolean
move_selection (TrcViewport *viewport, int dx, int dy)
{
  TrcSession *session = trc_viewport_get_session (viewport);
  const TrcMark *mark = trc_session_get_mark (session);
  const TrcBand *current = trc_viewport_get_current_band (viewport), *band = NULL;
  gint64 time_ns = mark != NULL ? mark->time.begin_ns + trc_range_get_length (mark->time) / 2
                                : trc_view_get_time (trc_session_get_view (session), 0.5);
  gboolean is_in_chart = current != NULL && current->type == TRC_BAND_CHART;
  TrcCall call;

  if (trc_viewport_find_selected_call (viewport, &band, &call) && (band == current || !is_in_chart))
    return move_from_call (viewport, band, &call, dx, dy);
  if (is_in_chart)
    return enter_first_band (viewport, current, dy < 0 ? -1 : 1, time_ns);
  if (mark != NULL && trc_session_get_call (session) == NULL)
    return move_from_mark (viewport, mark, dx, dy);

  return enter_first_band (viewport, find_first_in_sight (viewport), 1, time_ns);
}

static gboolean
move_selection_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  int dx, dy;

  g_variant_get (arguments, "(ii)", &dx, &dy);
  trc_row_guide_set_stepping (user_data, TRUE);
  if (!move_selection (trc_row_guide_get_viewport (user_data), dx, dy))
    gtk_widget_error_bell (widget);
  trc_row_guide_set_stepping (user_data, FALSE);

  return TRUE;
}

/* Left and right push that end of the range outwards; up and down widen and narrow it. */
static gboolean
change_range_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcSession *session = trc_viewport_get_session (trc_row_guide_get_viewport (user_data));
  const TrcRange *selected = trc_session_get_range (session);
  const TrcMark *mark = trc_session_get_mark (session);
  TrcView view = trc_session_get_view (session);
  TrcRange bounds = trc_session_get_bounds (session);
  gint64 step_ns = MAX ((gint64) (view.length_ns * RANGE_STEP), 1);
  gint64 middle_ns = trc_view_get_time (view, 0.5);
  TrcRange range = selected != NULL ? *selected
                   : mark != NULL   ? mark->time
                                    : (TrcRange){ middle_ns, middle_ns };
  int begin_steps, end_steps;

  g_variant_get (arguments, "(ii)", &begin_steps, &end_steps);
  range.begin_ns = MAX (range.begin_ns + begin_steps * step_ns, bounds.begin_ns);
  range.end_ns = MIN (range.end_ns + end_steps * step_ns, bounds.end_ns);

  trc_session_change_range (session, range.begin_ns < range.end_ns ? &range : NULL);
  return TRUE;
}

static gboolean
extend_area_cb (GtkWidget *widget, GVariant *step, gpointer user_data)
{
  if (!trc_extend_area (trc_row_guide_get_viewport (user_data), g_variant_get_int32 (step)))
    gtk_widget_error_bell (widget);

  return TRUE;
}

static gboolean
move_current_row_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcViewport *viewport = trc_row_guide_get_viewport (user_data);
  TrcLayout *layout = trc_viewport_get_layout (viewport);
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  int step = g_variant_get_int32 (arguments);
  const TrcBand *band = trc_viewport_get_current_band (viewport);

  if (band == NULL)
    step = 1;
  band = band != NULL ? trc_bands_step (bands, trc_bands_get_first_part (bands, band), step)
                      : find_first_in_sight (viewport);
  while (band != NULL && (band->item == NULL || band->is_joined))
    band = trc_bands_step (bands, band, step);

  if (band != NULL)
    trc_layout_reveal (layout, band->item);
  else
    gtk_widget_error_bell (widget);

  return TRUE;
}

static gboolean
scroll_page_cb (GtkWidget *widget, GVariant *step, gpointer user_data)
{
  TrcViewport *viewport = trc_row_guide_get_viewport (user_data);
  GtkAdjustment *rows = trc_viewport_get_adjustment (viewport);
  double covered = trc_bands_get_stuck_height (trc_viewport_get_bands (viewport));

  if (rows != NULL)
    gtk_adjustment_set_value (rows, gtk_adjustment_get_value (rows) +
                                        g_variant_get_int32 (step) *
                                            (gtk_adjustment_get_page_increment (rows) - covered));

  return TRUE;
}

GtkEventController *
trc_timeline_keys_new (TrcRowGuide *guide)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    GtkShortcutFunc func;
    const char *arguments;
  } keys[] = {
    { GDK_KEY_Left, 0, move_selection_cb, "(-1, 0)" },
    { GDK_KEY_Right, 0, move_selection_cb, "(1, 0)" },
    { GDK_KEY_Up, 0, move_selection_cb, "(0, -1)" },
    { GDK_KEY_Down, 0, move_selection_cb, "(0, 1)" },
    { GDK_KEY_Left, GDK_SHIFT_MASK, change_range_cb, "(-1, 0)" },
    { GDK_KEY_Right, GDK_SHIFT_MASK, change_range_cb, "(0, 1)" },
    { GDK_KEY_Up, GDK_SHIFT_MASK, change_range_cb, "(-1, 1)" },
    { GDK_KEY_Down, GDK_SHIFT_MASK, change_range_cb, "(1, -1)" },
    { GDK_KEY_Up, GDK_CONTROL_MASK, move_current_row_cb, "-1" },
    { GDK_KEY_Down, GDK_CONTROL_MASK, move_current_row_cb, "1" },
    { GDK_KEY_Up, GDK_CONTROL_MASK | GDK_SHIFT_MASK, extend_area_cb, "-1" },
    { GDK_KEY_Down, GDK_CONTROL_MASK | GDK_SHIFT_MASK, extend_area_cb, "1" },
    { GDK_KEY_Page_Up, 0, scroll_page_cb, "-1" },
    { GDK_KEY_Page_Down, 0, scroll_page_cb, "1" },
  };
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      GtkShortcut *shortcut = gtk_shortcut_new (
          gtk_keyval_trigger_new (keys[i].key, keys[i].modifiers),
          gtk_callback_action_new (keys[i].func, g_object_ref (guide), g_object_unref));

      gtk_shortcut_set_arguments (shortcut, g_variant_new_parsed (keys[i].arguments));
      gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (controller), shortcut);
    }

  return controller;
}
