#include "ui/calls/trc-flame-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/trc-self-marks.h"
#include "ui/canvas/trc-theme.h"
#include "ui/trc-work.h"

/* In pixels. */
#define MARGIN 8
#define MIN_WIDTH 1.5
#define MIN_ROUNDED_WIDTH 12
#define MIN_LABEL_WIDTH 24
#define PADDING 4

/* A box that is to be shown gets at least this share of the width. */
#define MIN_SHOWN_SHARE 0.05

/* Deeper boxes are reached by widening one above them. */
#define MAX_SHOWN_DEPTH 1000u

struct _TrcFlameView
{
  GtkWidget parent_instance;

  TrcTheme *theme;
  TrcFlame *flame;
  guint widened;
  guint selected;
  guint sought; /* The box to scroll to once the view has its size, or 0. */
};

static guint selected_signal;

G_DEFINE_FINAL_TYPE (TrcFlameView, trc_flame_view, GTK_TYPE_WIDGET)

static GtkAdjustment *
get_adjustment (TrcFlameView *self)
{
  return gtk_scrollable_get_vadjustment (
      GTK_SCROLLABLE (gtk_widget_get_parent (GTK_WIDGET (self))));
}

static int
get_line_height (TrcFlameView *self)
{
  return trc_theme_ensure (&self->theme, GTK_WIDGET (self))->lane_height;
}

/* The widened box has its parent above it, to go back by. */
static guint
get_top_depth (const TrcFlameView *self)
{
  return self->flame->nodes[self->flame->nodes[self->widened].parent].depth;
}

graphene_rect_t
trc_flame_view_locate (TrcFlameView *self, guint index)
{
  const TrcFlameNode *node = &self->flame->nodes[index],
                     *whole = &self->flame->nodes[self->widened];
  double width = gtk_widget_get_width (GTK_WIDGET (self)) - 2 * MARGIN;
  double scale = width / (double) MAX (whole->total, 1);
  double left = CLAMP ((double) (node->offset - whole->offset) * scale, 0, width);
  double right = CLAMP ((double) (node->offset - whole->offset + node->total) * scale, 0, width);
  int height = get_line_height (self);

  return trc_rect (MARGIN + left, MARGIN + ((double) node->depth - get_top_depth (self)) * height,
                   right - left, height - 1);
}

/* Walks the boxes that are wide enough to see, starting from the widened one. Returns the end of
 * that one after the last. */
static guint
find_next_shown (TrcFlameView *self, guint index, double bottom)
{
  const TrcFlameNode *nodes = self->flame->nodes;

  for (index++; index < nodes[self->widened].end;)
    {
      graphene_rect_t box = trc_flame_view_locate (self, index);

      if (box.size.width >= MIN_WIDTH && box.origin.y < bottom)
        break;

      /* The later children of its parent are narrower still. */
      index = nodes[nodes[index].parent].end;
    }

  return index;
}

/* That which the same mark or function has on the timeline. */
static guint
choose_color (const TrcFlame *flame, const TrcFlameNode *node)
{
  if (flame->profile != NULL)
    return node->hash % TRC_N_NAME_COLORS;

  return trc_color_for_name (
      &(TrcName){ .hash = node->hash, .length = strlen (node->name), .text = node->name });
}

static void
draw_box (TrcFlameView *self, GtkSnapshot *snapshot, guint index)
{
  const TrcFlameNode *node = &self->flame->nodes[index];
  graphene_rect_t box = trc_flame_view_locate (self, index);
  gboolean is_context = index == 0 || index < self->widened;
  guint color = is_context ? TRC_COLOR_WAIT : choose_color (self->flame, node);
  TrcPen *pen = is_context ? self->theme->text : trc_theme_get_label_pen (self->theme, color);
  float left = roundf (box.origin.x);
  g_autofree char *weight = NULL;
  g_autofree char *label = NULL;

  box.size.width = MAX (roundf (box.origin.x + box.size.width) - left - 1, 1);
  box.origin.x = left;

  if (box.size.width >= MIN_ROUNDED_WIDTH)
    trc_theme_draw_bar (self->theme, snapshot, color, box);
  else
    trc_fill (snapshot, self->theme->palette[color], box);

  if (box.size.width < MIN_LABEL_WIDTH)
    return;

  weight = trc_weight_format (self->flame->weight, node->total);
  /* Translators: the root of the flame graph. */
  label = g_strconcat (index == 0 ? _ ("All") : node->name, "   ", weight, NULL);
  graphene_rect_inset (&box, PADDING, 0);
  trc_pen_draw (pen, snapshot,
                (float) trc_pen_measure (pen, label) <= box.size.width || index == 0 ? label
                                                                                     : node->name,
                box);
}

static void
trc_flame_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TRC_MARK_BLOCK ("Draw flame graph");
  TrcFlameView *self = TRC_FLAME_VIEW (widget);
  double top = gtk_adjustment_get_value (get_adjustment (self)) - get_line_height (self);
  double bottom =
      top + gtk_adjustment_get_page_size (get_adjustment (self)) + get_line_height (self);
  graphene_rect_t box;

  if (self->flame == NULL || self->flame->n_nodes == 1)
    return;

  if (self->widened != 0)
    draw_box (self, snapshot, self->flame->nodes[self->widened].parent);

  for (guint i = self->widened; i < self->flame->nodes[self->widened].end;
       i = find_next_shown (self, i, bottom))
    if (trc_flame_view_locate (self, i).origin.y > top)
      draw_box (self, snapshot, i);

  box = trc_flame_view_locate (self, self->selected);
  box.size.width = MAX (box.size.width - 1, 1);
  if (self->selected != 0 || gtk_widget_has_visible_focus (widget))
    trc_outline (snapshot, self->theme->foreground, *graphene_rect_inset (&box, -1, -1),
                 TRC_BAR_RADIUS + 1, 2);
}

static gboolean
pick (TrcFlameView *self, double x, double y, guint *index)
{
  graphene_point_t point = { (float) x, (float) y };

  if (self->flame == NULL || self->flame->n_nodes == 1)
    return FALSE;

  *index = self->flame->nodes[self->widened].parent;
  if (y < MARGIN + get_line_height (self))
    return TRUE;

  for (*index = self->widened; *index < self->flame->nodes[self->widened].end;
       *index = find_next_shown (self, *index, y))
    {
      graphene_rect_t box = trc_flame_view_locate (self, *index);

      box.size.height++;
      if (graphene_rect_contains_point (&box, &point))
        return TRUE;
    }

  return FALSE;
}

static gboolean
trc_flame_view_query_tooltip (GtkWidget *widget,
                              int x,
                              int y,
                              gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  TrcFlameView *self = TRC_FLAME_VIEW (widget);
  g_autofree char *text = NULL;
  guint index;

  if (by_keyboard || !pick (self, x, y, &index))
    return FALSE;

  text = trc_flame_describe_node (self->flame, index);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static void
widen (TrcFlameView *self, guint index)
{
  self->widened = index;
  self->sought = 0;
  gtk_adjustment_set_value (get_adjustment (self), 0);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
select_box (TrcFlameView *self, guint index)
{
  g_autofree char *text = trc_flame_describe_node (self->flame, index);
  graphene_rect_t box;

  if (index < self->widened || index >= self->flame->nodes[self->widened].end)
    widen (self, index < self->widened && self->flame->nodes[index].end > self->widened
                     ? index
                     : self->flame->nodes[index].parent);

  self->selected = index;
  self->sought = 0;
  box = trc_flame_view_locate (self, index);
  gtk_adjustment_clamp_page (get_adjustment (self), box.origin.y - MARGIN,
                             box.origin.y + box.size.height + MARGIN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, selected_signal, 0, index);
}

static void
pressed_cb (TrcFlameView *self, int n_presses, double x, double y)
{
  guint index;

  gtk_widget_grab_focus (GTK_WIDGET (self));

  /* The first press may have moved the boxes. */
  if (n_presses == 2 && self->flame != NULL)
    widen (self, self->selected);
  else if (pick (self, x, y, &index))
    select_box (self, index);
}

/* Returns @index if it is the first child. */
static guint
find_previous_sibling (const TrcFlameNode *nodes, guint index)
{
  guint found = index - 1;

  if (index == 0 || found == nodes[index].parent)
    return index;

  while (nodes[found].parent != nodes[index].parent)
    found = nodes[found].parent;

  return found;
}

static gboolean
key_pressed_cb (TrcFlameView *self, guint key, guint code, GdkModifierType modifiers)
{
  const TrcFlameNode *nodes = self->flame != NULL ? self->flame->nodes : NULL;
  guint index = self->selected;

  if (nodes == NULL || (modifiers & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;

  if (key == GDK_KEY_Up)
    select_box (self, nodes[index].parent);
  else if (key == GDK_KEY_Down)
    select_box (self, MIN (index + 1, nodes[index].end - 1));
  else if (key == GDK_KEY_Left)
    select_box (self, find_previous_sibling (nodes, index));
  else if (key == GDK_KEY_Right)
    select_box (self, nodes[index].end < nodes[nodes[index].parent].end ? nodes[index].end : index);
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    widen (self, index);
  else if (key == GDK_KEY_Escape && self->widened != 0)
    widen (self, 0);
  else
    return GDK_EVENT_PROPAGATE;

  return GDK_EVENT_STOP;
}

static void
trc_flame_view_measure (GtkWidget *widget,
                        GtkOrientation orientation,
                        int for_size,
                        int *minimum,
                        int *natural,
                        int *minimum_baseline,
                        int *natural_baseline)
{
  TrcFlameView *self = TRC_FLAME_VIEW (widget);

  if (orientation == GTK_ORIENTATION_VERTICAL && self->flame != NULL)
    *minimum = *natural =
        2 * MARGIN +
        get_line_height (self) *
            (int) MIN (self->flame->max_depth + 1 - get_top_depth (self), MAX_SHOWN_DEPTH);
}

/* A box low in the view, or below it, moves up to where there is room for its callees. */
static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TrcFlameView *self = TRC_FLAME_VIEW (widget);
  GtkAdjustment *adjustment = get_adjustment (self);
  int height = get_line_height (self);
  int n_lines = (int) gtk_adjustment_get_page_size (adjustment) / height, n_above = n_lines / 3;
  double top = self->sought != 0 ? trc_flame_view_locate (self, self->sought).origin.y : 0;

  if (top > 2 * n_above * height)
    gtk_adjustment_set_value (adjustment, top - n_above * height - 1);

  /* While all of the graph fits, the view may yet shrink. */
  if (gtk_adjustment_get_value (adjustment) > 0)
    self->sought = 0;
  return G_SOURCE_REMOVE;
}

static void
trc_flame_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  if (TRC_FLAME_VIEW (widget)->sought != 0)
    gtk_widget_add_tick_callback (widget, scroll_cb, NULL, NULL);
}

/* Only what is in sight is drawn. */
static void
trc_flame_view_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (trc_flame_view_parent_class)->realize (widget);

  g_signal_connect_object (get_adjustment (TRC_FLAME_VIEW (widget)), "value-changed",
                           G_CALLBACK (gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
  g_signal_connect_object (get_adjustment (TRC_FLAME_VIEW (widget)), "changed",
                           G_CALLBACK (gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

static void
trc_flame_view_finalize (GObject *object)
{
  trc_work_clear (&TRC_FLAME_VIEW (object)->flame, trc_flame_unref);
  g_clear_pointer (&TRC_FLAME_VIEW (object)->theme, trc_theme_free);

  G_OBJECT_CLASS (trc_flame_view_parent_class)->finalize (object);
}

static void
trc_flame_view_class_init (TrcFlameViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = trc_flame_view_finalize;
  widget_class->snapshot = trc_flame_view_snapshot;
  widget_class->measure = trc_flame_view_measure;
  widget_class->size_allocate = trc_flame_view_size_allocate;
  widget_class->realize = trc_flame_view_realize;
  widget_class->query_tooltip = trc_flame_view_query_tooltip;

  selected_signal = g_signal_new ("selected", TRC_TYPE_FLAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_set_css_name (widget_class, "flame");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
trc_flame_view_init (TrcFlameView *self)
{
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), click);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);

  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Flame Graph"), -1);
}

/* The outermost box that leaves the one at @index wide enough, and near enough, to be seen. */
static guint
find_surrounding (const TrcFlameNode *nodes, guint index)
{
  guint found = index;

  while (found != 0 && nodes[index].depth - nodes[found].depth < MAX_SHOWN_DEPTH / 2 &&
         (double) nodes[index].total >= MIN_SHOWN_SHARE * (double) nodes[nodes[found].parent].total)
    found = nodes[found].parent;

  return found;
}

void
trc_flame_view_show (TrcFlameView *self, TrcFlame *flame, guint selected)
{
  g_autofree char *text = flame != NULL ? trc_flame_describe_node (flame, selected) : g_strdup ("");

  trc_work_clear (&self->flame, trc_flame_unref);
  self->flame = flame != NULL ? trc_flame_ref (flame) : NULL;
  self->selected = flame != NULL ? selected : 0;
  widen (self, flame != NULL ? find_surrounding (flame->nodes, selected) : 0);
  self->sought = flame == NULL ? 0 : selected != 0 ? selected : trc_flame_find_fork (flame);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
}

TrcFlame *
trc_flame_view_get_flame (TrcFlameView *self)
{
  return self->flame;
}

const TrcFlameNode *
trc_flame_view_get_selected (TrcFlameView *self)
{
  return &self->flame->nodes[self->selected];
}
