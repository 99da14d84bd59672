/* The keys and menu that arrange rows, and add a note where the menu was opened. */

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/notes/trc-notes.h"
#include "ui/timeline/trc-timeline-private.h"
#include "ui/trc-feedback.h"

#define MAX_CHARS 40

static void
fold (TrcTimeline *self, const TrcBand *band, int step)
{
  if (band->can_fold)
    trc_timeline_toggle_band (self, band);
}

static void
pin (TrcTimeline *self, const TrcBand *band, int step)
{
  if (band->row != NULL)
    trc_layout_set_pinned (self->layout, band->item, band->item->choices.pin == 0);
}

static void
undo_hiding_cb (TrcTimeline *self, GObject *toast)
{
  TrcItem *item = g_object_get_data (toast, "item");

  trc_layout_set_hidden (self->layout, item, FALSE);
  trc_layout_reveal (self->layout, item);
}

static void
hide (TrcTimeline *self, const TrcBand *band, int step)
{
  TrcItem *item = band->item;
  g_autofree char *name = trc_item_dup_name (item);
  g_autofree char *line = trc_text_to_line (name, MAX_CHARS);
  /* Translators: %s is the name of a row that was just hidden. */
  g_autofree char *text = g_strdup_printf (_ ("“%s” hidden"), line);
  const TrcBand *next = trc_bands_step (self->bands, band, 1);
  AdwToast *toast = trc_show_toast (GTK_WIDGET (self), text, _ ("_Undo"));

  g_object_set_data (G_OBJECT (toast), "item", item);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_hiding_cb), self,
                           G_CONNECT_SWAPPED);

  trc_layout_set_current (self->layout, next != NULL && item->row != NULL ? next->item : NULL);
  trc_layout_set_hidden (self->layout, item, TRUE);
}

/* Returns the next sibling that shows, or NULL. */
static TrcItem *
find_sibling (TrcTimeline *self, const TrcBand *band, int step)
{
  const TrcOutline *outline = trc_layout_get_outline (self->layout);
  const GPtrArray *siblings = trc_outline_get_siblings (outline, band->item);

  while ((band = trc_bands_step (self->bands, band, step)) != NULL)
    if (band->item != NULL && trc_outline_get_siblings (outline, band->item) == siblings)
      return band->item;

  return NULL;
}

static void
move (TrcTimeline *self, const TrcBand *band, int step)
{
  TrcItem *item = band->item;
  TrcItem *target = find_sibling (self, band, step);

  if (target == NULL)
    {
      gtk_widget_error_bell (GTK_WIDGET (self));
      return;
    }

  trc_layout_move (self->layout, item, target);
  trc_layout_reveal (self->layout, item);
}

static void
resize (TrcTimeline *self, const TrcBand *band, int step)
{
  trc_layout_set_height (self->layout, band->item,
                         (guint) ((int) trc_item_get_height (band->item) + step));
}

static const struct
{
  const char *name;
  void (*func) (TrcTimeline *self, const TrcBand *band, int step);
  int step;
  guint key;
  GdkModifierType modifiers;
} actions[] = {
  { "row.fold", fold, 0, GDK_KEY_space, 0 },
  { "row.pin", pin, 0, GDK_KEY_p, 0 },
  { "row.hide", hide, 0, GDK_KEY_h, 0 },
  { "row.move-up", move, -1, GDK_KEY_Up, GDK_ALT_MASK },
  { "row.move-down", move, 1, GDK_KEY_Down, GDK_ALT_MASK },
  { "row.shrink", resize, -1, GDK_KEY_Up, GDK_ALT_MASK | GDK_SHIFT_MASK },
  { "row.grow", resize, 1, GDK_KEY_Down, GDK_ALT_MASK | GDK_SHIFT_MASK },
};

static const TrcBand *
find_current (TrcTimeline *self)
{
  return trc_bands_find_item (self->bands, trc_layout_get_current (self->layout));
}

static void
action_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TrcTimeline *self = TRC_TIMELINE (widget);
  const TrcBand *band = find_current (self);

  if (band == NULL)
    {
      gtk_widget_error_bell (widget);
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (name, actions[i].name))
      actions[i].func (self, band, actions[i].step);
}

static void
show_hidden_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  trc_layout_show_hidden (TRC_TIMELINE (widget)->layout);
}

static void
undo_reset_cb (TrcTimeline *self, GObject *toast)
{
  trc_layout_restore (self->layout, g_object_get_data (toast, "records"));
}

static void
reset_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AdwToast *toast = trc_show_toast (widget, _ ("Rows reset"), _ ("_Undo"));

  g_object_set_data_full (G_OBJECT (toast), "records",
                          trc_layout_reset (TRC_TIMELINE (widget)->layout),
                          (GDestroyNotify) g_tree_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_reset_cb), widget,
                           G_CONNECT_SWAPPED);
}

static void
add_note_cb (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TrcTimeline *self = TRC_TIMELINE (widget);
  const TrcItem *item = trc_layout_get_current (self->layout);
  TrcRange time;

  g_variant_get (parameter, "(xx)", &time.begin_ns, &time.end_ns);
  trc_notes_begin (trc_session_get_notes (self->session), time,
                   item != NULL ? item->process->trace : NULL);
}

static gboolean
step_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcTimeline *self = TRC_TIMELINE (widget);
  int step = g_variant_get_int32 (arguments);
  const TrcBand *band = find_current (self);

  if (band == NULL)
    step = 1;
  band = band != NULL ? trc_bands_step (self->bands, band, step)
                      : trc_bands_find_at (self->bands, trc_timeline_get_scroll (self));
  while (band != NULL && band->item == NULL)
    band = trc_bands_step (self->bands, band, step);

  if (band != NULL)
    trc_layout_reveal (self->layout, band->item);
  else
    gtk_widget_error_bell (widget);

  return TRUE;
}

static void
append_section (GMenu *menu, GMenu *section)
{
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  g_object_unref (section);
}

static void
add_row_items (TrcTimeline *self, GMenu *menu)
{
  const TrcBand *band = find_current (self);
  const TrcBand *last = trc_bands_find_at (self->bands, trc_bands_get_height (self->bands) - 1);
  GMenu *all = g_menu_new ();

  if (band != NULL)
    {
      GMenu *own = g_menu_new ();
      guint height = trc_item_get_height (band->item);

      if (band->row != NULL)
        g_menu_append (own, band->item->choices.pin > 0 ? _ ("Un_pin") : _ ("_Pin to Top"),
                       "row.pin");
      g_menu_append (own, _ ("_Hide"), "row.hide");
      if (band->can_fold)
        g_menu_append (own, band->is_folded ? _ ("Unf_old") : _ ("F_old"), "row.fold");
      if (find_sibling (self, band, -1) != NULL)
        g_menu_append (own, _ ("Move _Up"), "row.move-up");
      if (find_sibling (self, band, 1) != NULL)
        g_menu_append (own, _ ("Move _Down"), "row.move-down");
      if (height < trc_item_get_max_height (band->item))
        g_menu_append (own, _ ("Make _Taller"), "row.grow");
      if (height > 1)
        g_menu_append (own, _ ("Make _Shorter"), "row.shrink");
      append_section (menu, own);
    }

  g_menu_append (all, _ ("_Find Row…"), "win.find-row");
  if (last != NULL && last->type == TRC_BAND_HIDDEN_ROWS)
    g_menu_append (all, _ ("Sho_w Hidden Rows"), "row.show-hidden");
  g_menu_append (all, _ ("_Reset Rows"), "row.reset");
  append_section (menu, all);
}

void
trc_timeline_add_row_submenu (TrcTimeline *self, GMenu *menu)
{
  g_autoptr (GMenu) submenu = g_menu_new ();

  add_row_items (self, submenu);
  g_menu_append_submenu (menu, _ ("_Row"), G_MENU_MODEL (submenu));
}

void
trc_timeline_add_note_item (GMenu *menu, TrcRange time)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (_ ("Add _Note…"), NULL);

  g_menu_item_set_action_and_target (item, "timeline.add-note", "(xx)", time.begin_ns, time.end_ns);
  g_menu_item_set_attribute (item, "accel", "s", "m");
  g_menu_append_item (menu, item);
}

void
trc_timeline_show_row_menu (TrcTimeline *self, double x, double y)
{
  TrcPlot plot = trc_timeline_get_plot (self);
  const TrcRange *range = trc_session_get_range (self->session);
  gint64 time_ns = trc_plot_get_time (&plot, MIN (x, plot.left + plot.width));
  g_autoptr (GMenu) menu = g_menu_new ();

  if (x >= plot.left)
    trc_timeline_add_note_item (menu, range != NULL && trc_range_contains (*range, time_ns)
                                          ? *range
                                          : (TrcRange){ time_ns, time_ns });
  add_row_items (self, menu);
  trc_timeline_pop_up (self, G_MENU_MODEL (menu), x, y);
}

/* It takes the key unless the current row is that of the selected mark, whose menu has all this. */
static gboolean
menu_key_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  TrcTimeline *self = TRC_TIMELINE (widget);
  const TrcMark *mark = trc_session_get_mark (self->session);
  const TrcBand *band = find_current (self);
  double y = band != NULL ? band->y - trc_timeline_get_scroll (self) : 0;

  if (mark != NULL && band != NULL && band->row == mark->row && mark->depth < band->n_lanes)
    return FALSE;

  trc_timeline_show_row_menu (
      self, trc_timeline_get_plot (self).left / 2.0,
      CLAMP (y + self->theme->lane_height, 0, gtk_widget_get_height (widget) - 1));
  return TRUE;
}

void
trc_timeline_class_add_row_actions (GtkWidgetClass *widget_class)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, NULL, action_cb);
      gtk_widget_class_add_binding_action (widget_class, actions[i].key, actions[i].modifiers,
                                           actions[i].name, NULL);
    }

  gtk_widget_class_install_action (widget_class, "row.show-hidden", NULL, show_hidden_cb);
  gtk_widget_class_install_action (widget_class, "row.reset", NULL, reset_cb);
  gtk_widget_class_install_action (widget_class, "timeline.add-note", "(xx)", add_note_cb);

  gtk_widget_class_add_binding (widget_class, GDK_KEY_Up, GDK_CONTROL_MASK, step_cb, "i", -1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Down, GDK_CONTROL_MASK, step_cb, "i", 1);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, menu_key_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, menu_key_cb, NULL);
}
