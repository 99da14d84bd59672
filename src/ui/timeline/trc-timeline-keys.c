/* The keys that need the timeline's focus. Those that work anywhere are in trc-window-actions.c. */

#include "analysis/trc-mark-facts.h"
#include "ui/timeline/trc-timeline-private.h"

/* The share of the view by which a key moves the end of a range. */
#define RANGE_STEP 0.025

static gboolean
find_in_band (TrcTimeline *self, const TrcBand *band, int step, gint64 time_ns, TrcMark *found)
{
  for (; band != NULL; band = trc_bands_step (self->bands, band, step))
    if (band->type == TRC_BAND_LANES)
      return trc_find_nearest (self->model, band->row, 0, time_ns, G_MAXINT64, found);

  return FALSE;
}

/* Past the top or bottom of a row, the way leads on to the next row. */
static gboolean
find_vertically (TrcTimeline *self, const TrcMark *mark, int step, TrcMark *found)
{
  const TrcBand *band = trc_bands_find_row (self->bands, mark->row);

  if (step < 0 ? trc_find_parent (self->model, mark, found)
               : trc_find_child (self->model, mark, found))
    return TRUE;

  return band != NULL && find_in_band (self, trc_bands_step (self->bands, band, step), step,
                                       mark->time.begin_ns, found);
}

static gboolean
move_selection_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcTimeline *self = TRC_TIMELINE (widget);
  const TrcMark *mark = trc_session_get_mark (self->session);
  gboolean is_found;
  TrcMark found;
  int dx, dy;

  g_variant_get (arguments, "(ii)", &dx, &dy);

  if (mark == NULL)
    is_found =
        find_in_band (self, trc_bands_find_at (self->bands, trc_timeline_get_scroll (self)), 1,
                      trc_view_get_time (trc_session_get_view (self->session), 0.5), &found);
  else
    is_found = dx != 0 ? trc_find_neighbour (self->model, mark, dx, &found)
                       : find_vertically (self, mark, dy, &found);

  if (is_found)
    trc_session_reveal_mark (self->session, found.id);
  else
    gtk_widget_error_bell (widget);

  return TRUE;
}

/* Left and right push that end of the range outwards; up and down widen and narrow it. */
static gboolean
change_range_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcSession *session = TRC_TIMELINE (widget)->session;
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

  trc_session_select_range (session, range.begin_ns < range.end_ns ? &range : NULL);
  return TRUE;
}

static gboolean
scroll_page_cb (GtkWidget *widget, GVariant *step, gpointer user_data)
{
  GtkAdjustment *rows = TRC_TIMELINE (widget)->vadjustment;

  if (rows != NULL)
    gtk_adjustment_set_value (rows, gtk_adjustment_get_value (rows) +
                                        g_variant_get_int32 (step) *
                                            gtk_adjustment_get_page_increment (rows));

  return TRUE;
}

void
trc_timeline_class_add_keys (GtkWidgetClass *widget_class)
{
  static const struct
  {
    guint key;
    int dx, dy;
    int begin_steps, end_steps;
  } arrows[] = {
    { GDK_KEY_Left, -1, 0, -1, 0 },
    { GDK_KEY_Right, 1, 0, 0, 1 },
    { GDK_KEY_Up, 0, -1, -1, 1 },
    { GDK_KEY_Down, 0, 1, 1, -1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (arrows); i++)
    {
      gtk_widget_class_add_binding (widget_class, arrows[i].key, 0, move_selection_cb, "(ii)",
                                    arrows[i].dx, arrows[i].dy);
      gtk_widget_class_add_binding (widget_class, arrows[i].key, GDK_SHIFT_MASK, change_range_cb,
                                    "(ii)", arrows[i].begin_steps, arrows[i].end_steps);
    }

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Page_Up, 0, scroll_page_cb, "i", -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Page_Down, 0, scroll_page_cb, "i", 1);
}
