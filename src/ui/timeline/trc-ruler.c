#include "ui/timeline/trc-ruler.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-self-marks.h"
#include "base/trc-text.h"
#include "ui/notes/trc-note-editor.h"
#include "ui/notes/trc-note-painter.h"
#include "ui/timeline/trc-gestures.h"
#include "ui/trc-settings.h"

#define PADDING 5
#define MARGIN 12
#define MAX_CHARS 1000

struct _TrcRuler
{
  GtkWidget parent_instance;

  TrcSession *session;
  TrcNotes *notes;
  TrcTheme *theme;
  GtkWidget *find_button;
  GtkWidget *editor;
};

G_DEFINE_FINAL_TYPE (TrcRuler, trc_ruler, GTK_TYPE_WIDGET)

static TrcPlot
get_plot (GtkWidget *widget)
{
  TrcRuler *self = TRC_RULER (widget);

  return trc_plot_new (trc_theme_ensure (&self->theme, widget),
                       trc_session_get_view (self->session),
                       trc_session_get_time_origin (self->session));
}

/* The height of the ticks and labels, without the flags of notes below them. */
static int
get_scale_height (TrcRuler *self)
{
  return trc_theme_ensure (&self->theme, GTK_WIDGET (self))->lane_height + PADDING;
}

static gboolean
has_notes (TrcRuler *self)
{
  return trc_notes_get_all (self->notes)->len > 0;
}

/* A label that is cut or half covered would read as another time, so it is left out. */
static void
draw_ticks (TrcRuler *self,
            const TrcPlot *plot,
            GtkSnapshot *snapshot,
            graphene_rect_t area,
            const graphene_rect_t pills[2])
{
  TrcTicks ticks = trc_plot_get_ticks (plot, self->theme);

  for (gint64 time_ns = ticks.first_ns; time_ns <= ticks.last_ns; time_ns += ticks.step_ns)
    {
      g_autofree char *label = trc_format_tick (time_ns - plot->origin_ns, ticks.step_ns);
      double x = round (trc_plot_get_x (plot, time_ns));
      graphene_rect_t box = trc_rect (
          x + PADDING, 0, trc_pen_measure (self->theme->dim_text, label), area.size.height);

      if (x > area.origin.x)
        trc_fill (snapshot, self->theme->line,
                  trc_rect (x, PADDING, 1, area.size.height - PADDING));

      if (graphene_rect_contains_rect (&area, &box) &&
          !graphene_rect_intersection (&box, &pills[0], NULL) &&
          !graphene_rect_intersection (&box, &pills[1], NULL))
        trc_pen_draw (self->theme->dim_text, snapshot, label, box);
    }
}

static graphene_rect_t
draw_pointer_pill (TrcRuler *self, const TrcPlot *plot, GtkSnapshot *snapshot, graphene_rect_t area)
{
  double place = trc_session_get_pointer (self->session);
  g_autofree char *label = NULL;

  if (isnan (place))
    return *graphene_rect_zero ();

  label = trc_format_tick (trc_view_get_time (plot->view, place) - plot->origin_ns,
                           trc_plot_get_duration (plot, 1));
  return trc_draw_pill (snapshot, self->theme->bar_text, self->theme->palette[TRC_COLOR_NEUTRAL],
                        label, plot->left + place * plot->width, area);
}

static graphene_rect_t
draw_range_pill (TrcRuler *self, const TrcPlot *plot, GtkSnapshot *snapshot, graphene_rect_t area)
{
  const TrcRange *range = trc_session_get_range (self->session);
  double left = range != NULL ? MAX (trc_plot_get_x (plot, range->begin_ns), plot->left) : 1;
  double right =
      range != NULL ? MIN (trc_plot_get_x (plot, range->end_ns), plot->left + plot->width) : 0;
  g_autofree char *label = NULL;

  if (range == NULL || left > right)
    return *graphene_rect_zero ();

  label = trc_format_duration (trc_range_get_length (*range));
  return trc_draw_pill (snapshot, self->theme->accent_text, self->theme->accent_fill, label,
                        (left + right) / 2, area);
}

static void
draw_notes (TrcRuler *self, const TrcPlot *plot, GtkSnapshot *snapshot)
{
  int top = get_scale_height (self), height = gtk_widget_get_height (GTK_WIDGET (self)) - top;
  graphene_rect_t area = trc_rect (plot->left, top, plot->width + 1, height);

  trc_fill (snapshot, self->theme->faint_line,
            trc_rect (0, top, gtk_widget_get_width (GTK_WIDGET (self)), 1));
  trc_pen_draw (self->theme->text, snapshot, _ ("Notes"),
                trc_rect (MARGIN, top, plot->left - MARGIN, height));

  gtk_snapshot_push_clip (snapshot, &area);
  trc_draw_note_lines (self->theme, plot, snapshot, self->notes);
  gtk_snapshot_pop (snapshot);
  trc_draw_note_flags (self->theme, plot, snapshot, self->notes, top + 3);
}

void
trc_ruler_draw (TrcRuler *self, GtkSnapshot *snapshot)
{
  GtkWidget *widget = GTK_WIDGET (self);
  TrcPlot plot = get_plot (widget);
  int width = gtk_widget_get_width (widget), height = get_scale_height (self);
  graphene_rect_t area = trc_rect (plot.left, 0, width - plot.left, height);
  const TrcRange *range = trc_session_get_range (self->session);
  g_autofree char *length = trc_format_duration (trc_plot_get_duration (&plot, plot.width));
  GtkSnapshot *above = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) pills_node = NULL;
  int room = plot.left - MARGIN - gtk_widget_get_width (self->find_button) - 2;
  graphene_rect_t pills[2];

  /* Translators: how much time the timeline shows, as in "16.7 ms in view". */
  g_autofree char *in_view = g_strdup_printf (_ ("%s in view"), length);

  pills[0] = draw_pointer_pill (self, &plot, above, area);
  pills[1] = draw_range_pill (self, &plot, above, area);
  pills_node = gtk_snapshot_free_to_node (above);

  trc_pen_draw (self->theme->dim_text, snapshot,
                trc_pen_measure (self->theme->dim_text, in_view) <= room ? in_view : length,
                trc_rect (MARGIN, 0, room, height));
  trc_fill (snapshot, self->theme->line,
            trc_rect (plot.left - 1, 0, 1, gtk_widget_get_height (widget)));
  draw_ticks (self, &plot, snapshot, area, pills);

  if (range != NULL)
    trc_plot_draw_range (&plot, self->theme, snapshot, *range);
  if (pills_node != NULL)
    gtk_snapshot_append_node (snapshot, pills_node);
  if (has_notes (self))
    draw_notes (self, &plot, snapshot);
}

static void
trc_ruler_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw ruler");

  trc_ruler_draw (TRC_RULER (widget), snapshot);
  gtk_widget_snapshot_child (widget, TRC_RULER (widget)->find_button, snapshot);
}

static const TrcPlacedNote *
pick_note (TrcRuler *self, double x, double y)
{
  TrcPlot plot = get_plot (GTK_WIDGET (self));

  return y > get_scale_height (self) ? trc_pick_note (self->theme, &plot, self->notes, x) : NULL;
}

static gboolean
trc_ruler_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  const TrcPlacedNote *placed = pick_note (TRC_RULER (widget), x, y);
  g_autofree char *text = placed != NULL ? trc_text_to_line (placed->note->text, MAX_CHARS) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
released_cb (TrcRuler *self, int n_presses, double x, double y)
{
  const TrcPlacedNote *placed = pick_note (self, x, y);

  if (placed != NULL)
    trc_notes_edit (self->notes, placed);
}

static void
edit_cb (TrcRuler *self, const TrcPlacedNote *placed)
{
  TrcPlot plot = get_plot (GTK_WIDGET (self));
  double x =
      CLAMP (trc_plot_get_x (&plot, placed->time.begin_ns), plot.left, plot.left + plot.width);

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  gtk_popover_set_pointing_to (
      GTK_POPOVER (self->editor),
      &(GdkRectangle){ (int) x, 0, 1, gtk_widget_get_height (GTK_WIDGET (self)) });
  trc_note_editor_open (TRC_NOTE_EDITOR (self->editor), placed);
}

/* Gives the focus back to the timeline, so that keys act on its rows. */
static void
popover_closed_cb (TrcRuler *self)
{
  GtkWidget *rows = gtk_widget_get_last_child (gtk_widget_get_parent (GTK_WIDGET (self)));

  if (GTK_IS_SCROLLED_WINDOW (rows) && gtk_widget_get_mapped (rows))
    gtk_widget_grab_focus (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (rows)));
}

static void
trc_ruler_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TrcRuler *self = TRC_RULER (widget);
  GtkRequisition size;

  gtk_widget_get_preferred_size (self->find_button, &size, NULL);
  gtk_widget_size_allocate (self->find_button,
                            &(GtkAllocation){ get_plot (widget).left - size.width - 2,
                                              (get_scale_height (self) - size.height) / 2,
                                              size.width, size.height },
                            -1);
  gtk_popover_present (GTK_POPOVER (self->editor));
}

static void
trc_ruler_measure (GtkWidget *widget,
                   GtkOrientation orientation,
                   int for_size,
                   int *minimum,
                   int *natural,
                   int *minimum_baseline,
                   int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural =
        get_scale_height (TRC_RULER (widget)) * (has_notes (TRC_RULER (widget)) ? 2 : 1);
}

/* A popover that goes out of sight without being closed would keep its grab. */
static void
trc_ruler_unmap (GtkWidget *widget)
{
  gtk_popover_popdown (GTK_POPOVER (TRC_RULER (widget)->editor));

  GTK_WIDGET_CLASS (trc_ruler_parent_class)->unmap (widget);
}

static void
trc_ruler_dispose (GObject *object)
{
  g_clear_pointer (&TRC_RULER (object)->find_button, gtk_widget_unparent);
  g_clear_pointer (&TRC_RULER (object)->editor, gtk_widget_unparent);

  G_OBJECT_CLASS (trc_ruler_parent_class)->dispose (object);
}

static void
trc_ruler_finalize (GObject *object)
{
  TrcRuler *self = TRC_RULER (object);

  g_clear_pointer (&self->theme, trc_theme_free);
  g_clear_object (&self->session);

  G_OBJECT_CLASS (trc_ruler_parent_class)->finalize (object);
}

static void
trc_ruler_class_init (TrcRulerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_ruler_finalize;
  G_OBJECT_CLASS (klass)->dispose = trc_ruler_dispose;
  widget_class->size_allocate = trc_ruler_size_allocate;
  widget_class->unmap = trc_ruler_unmap;
  widget_class->query_tooltip = trc_ruler_query_tooltip;
  widget_class->snapshot = trc_ruler_snapshot;
  widget_class->measure = trc_ruler_measure;

  gtk_widget_class_set_css_name (widget_class, "ruler");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
trc_ruler_init (TrcRuler *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (click, "released", G_CALLBACK (released_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

static void
add_children (TrcRuler *self)
{
  self->editor = trc_note_editor_new (self->session);
  self->find_button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "view-list-symbolic", "tooltip-text",
                    _ ("Find, Pin and Hide Rows"), "has-frame", FALSE, "focus-on-click", FALSE,
                    "action-name", "win.find-row", NULL);
  gtk_widget_set_parent (self->editor, GTK_WIDGET (self));
  gtk_widget_set_parent (self->find_button, GTK_WIDGET (self));

  g_signal_connect_object (self->editor, "closed", G_CALLBACK (popover_closed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->notes, "edit", G_CALLBACK (edit_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->notes, "changed", G_CALLBACK (gtk_widget_queue_resize), self,
                           G_CONNECT_SWAPPED);
}

GtkWidget *
trc_ruler_new (TrcSession *session)
{
  static const char *const signals[] = { "view-changed", "pointer-changed", "range-changed" };
  TrcRuler *self = g_object_new (TRC_TYPE_RULER, NULL);

  self->session = g_object_ref (session);
  self->notes = trc_session_get_notes (session);
  add_children (self);
  trc_plot_follow_left (GTK_WIDGET (self));
  trc_settings_watch_times (G_CALLBACK (gtk_widget_queue_draw), self);
  trc_add_time_gestures (GTK_WIDGET (self), session, NULL, get_plot);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_signal_connect_object (session, signals[i], G_CALLBACK (gtk_widget_queue_draw), self,
                             G_CONNECT_SWAPPED);

  return GTK_WIDGET (self);
}
