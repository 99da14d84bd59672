#include "ui/path/trc-path-row.h"

#include <glib/gi18n.h>

#include "analysis/path/trc-path-text.h"
#include "base/trc-text.h"
#include "ui/path/trc-path-focus.h"
#include "ui/path/trc-path-painter.h"
#include "ui/timeline/trc-gestures.h"

#define PADDING 4
#define MARGIN 12
#define MAX_CHARS 120

struct _TrcPathRow
{
  GtkWidget parent_instance;

  TrcSession *session;
  TrcPathFocus *focus;
  TrcTheme *theme;
  GtkWidget *close_button;
};

G_DEFINE_FINAL_TYPE (TrcPathRow, trc_path_row, GTK_TYPE_WIDGET)

static TrcPlot
get_plot (GtkWidget *widget)
{
  TrcPathRow *self = TRC_PATH_ROW (widget);

  return trc_plot_new (trc_theme_ensure (&self->theme, widget),
                       trc_session_get_view (self->session),
                       trc_session_get_time_origin (self->session));
}

static const TrcPathPiece *
find_piece (TrcPathRow *self, double x)
{
  const TrcPath *path = trc_path_focus_get_path (self->focus);
  TrcPlot plot = get_plot (GTK_WIDGET (self));

  return path != NULL && x >= plot.left ? trc_find_path_piece_at (&plot, path, x) : NULL;
}

void
trc_path_row_draw (TrcPathRow *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);
  TrcPlot plot = get_plot (widget);
  TrcTheme *theme = self->theme;
  const TrcPath *path = trc_path_focus_get_path (self->focus);
  const char *title = trc_path_focus_get_title (self->focus);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  int room = plot.left - MARGIN - PADDING - gtk_widget_get_allocated_width (self->close_button);

  if (title == NULL)
    return;

  trc_fill (snapshot, theme->band, trc_rect (0, 0, width, height));
  trc_fill (snapshot, theme->line, trc_rect (0, height - 1, width, 1));
  trc_fill (snapshot, theme->line, trc_rect (plot.left - 1, 0, 1, height));
  trc_pen_draw (theme->bold_text, snapshot, _ ("Critical Path"),
                trc_rect (MARGIN, PADDING, room, theme->lane_height));
  trc_pen_draw (theme->dim_text, snapshot, title,
                trc_rect (MARGIN, PADDING + theme->lane_height, room, theme->lane_height));

  if (path != NULL)
    trc_draw_path_lanes (theme, &plot, snapshot, path, PADDING);
}

static void
trc_path_row_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  trc_path_row_draw (TRC_PATH_ROW (widget), snapshot);
  gtk_widget_snapshot_child (widget, TRC_PATH_ROW (widget)->close_button, snapshot);
}

static void
append_line (GString *text, char *taken)
{
  g_autofree char *line = trc_text_to_line (taken, MAX_CHARS);

  g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", line);
  g_free (taken);
}

static gboolean
trc_path_row_query_tooltip (GtkWidget *widget,
                            int x,
                            int y,
                            gboolean by_keyboard,
                            GtkTooltip *tooltip)
{
  const TrcPathPiece *piece = by_keyboard ? NULL : find_piece (TRC_PATH_ROW (widget), x);
  g_autoptr (GString) text = g_string_new (NULL);

  if (piece == NULL)
    return FALSE;

  if (piece->function->name != NULL)
    append_line (text, g_strdup (piece->function->name));
  append_line (text, trc_path_function_describe_state (piece->function));
  append_line (text, trc_format_duration (trc_range_get_length (piece->place.time)));
  append_line (text, trc_path_dup_thread_name (piece->function->thread));
  append_line (text, trc_process_dup_name (piece->function->thread->process));
  gtk_tooltip_set_text (tooltip, text->str);
  return TRUE;
}

static void
released_cb (TrcPathRow *self, int n_presses, double x, double y)
{
  const TrcPathPiece *piece = find_piece (self, x);

  if (piece != NULL)
    trc_path_focus_reveal (self->focus, piece->place, FALSE);
  else
    trc_path_focus_inspect (self->focus);
}

static void
changed_cb (TrcPathRow *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), trc_path_focus_get_title (self->focus) != NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
trc_path_row_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural =
        2 * (trc_theme_ensure (&TRC_PATH_ROW (widget)->theme, widget)->lane_height + PADDING);
}

static void
trc_path_row_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *button = TRC_PATH_ROW (widget)->close_button;
  GtkRequisition size;

  gtk_widget_get_preferred_size (button, &size, NULL);
  gtk_widget_size_allocate (button,
                            &(GtkAllocation){ get_plot (widget).left - size.width - 2,
                                              (height - size.height) / 2, size.width, size.height },
                            -1);
}

static void
trc_path_row_dispose (GObject *object)
{
  g_clear_pointer (&TRC_PATH_ROW (object)->close_button, gtk_widget_unparent);

  G_OBJECT_CLASS (trc_path_row_parent_class)->dispose (object);
}

static void
trc_path_row_finalize (GObject *object)
{
  TrcPathRow *self = TRC_PATH_ROW (object);

  g_clear_pointer (&self->theme, trc_theme_free);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_path_row_parent_class)->finalize (object);
}

static void
trc_path_row_class_init (TrcPathRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_path_row_dispose;
  G_OBJECT_CLASS (klass)->finalize = trc_path_row_finalize;
  widget_class->snapshot = trc_path_row_snapshot;
  widget_class->query_tooltip = trc_path_row_query_tooltip;
  widget_class->measure = trc_path_row_measure;
  widget_class->size_allocate = trc_path_row_size_allocate;

  gtk_widget_class_set_css_name (widget_class, "pathrow");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
trc_path_row_init (TrcPathRow *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  self->close_button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text",
                    _ ("Hide Critical Path"), "has-frame", FALSE, "focus-on-click", FALSE, NULL);
  gtk_widget_set_parent (self->close_button, GTK_WIDGET (self));

  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Critical Path"), -1);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

GtkWidget *
trc_path_row_new (TrcSession *session)
{
  TrcPathRow *self = g_object_new (TRC_TYPE_PATH_ROW, NULL);

  self->session = g_object_ref (session);
  self->focus = trc_session_get_path_focus (session);
  trc_add_time_gestures (GTK_WIDGET (self), session, NULL, get_plot);
  g_signal_connect_object (self->close_button, "clicked", G_CALLBACK (trc_path_focus_clear),
                           self->focus, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->focus, "changed", G_CALLBACK (changed_cb), self,
                           G_CONNECT_SWAPPED);
  trc_plot_follow_left (GTK_WIDGET (self));
  g_signal_connect_object (session, "view-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  changed_cb (self);
  return GTK_WIDGET (self);
}
