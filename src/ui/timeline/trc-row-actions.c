#include "ui/timeline/trc-row-actions.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/timeline/trc-area.h"
#include "ui/trc-feedback.h"

#define MAX_CHARS 40

static void
fold (TrcViewport *viewport, const TrcBand *band, int step)
{
  if (band->can_fold)
    trc_viewport_toggle_band (viewport, band);
}

static void
pin (TrcViewport *viewport, const TrcBand *band, int step)
{
  if (band->row != NULL)
    trc_layout_set_pinned (trc_viewport_get_layout (viewport), band->item,
                           band->item->choices.pin == 0);
}

static void
select_only (TrcViewport *viewport, const TrcBand *band, int step)
{
  trc_select_only_band (viewport, band);
}

static void
undo_hiding_cb (TrcLayout *layout, GObject *toast)
{
  TrcItem *item = g_object_get_data (toast, "item");

  trc_layout_set_hidden (layout, item, FALSE);
  trc_layout_reveal (layout, item);
}

static void
hide (TrcViewport *viewport, const TrcBand *band, int step)
{
  TrcLayout *layout = trc_viewport_get_layout (viewport);
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  TrcItem *item = band->item;
  g_autofree char *name = trc_item_dup_name (item);
  g_autofree char *line = trc_text_to_line (name, MAX_CHARS);
  /* Translators: %s is the name of a row that was just hidden. */
  g_autofree char *text = g_strdup_printf (_ ("“%s” hidden"), line);
  const TrcBand *next = trc_bands_step (bands, band, 1);
  AdwToast *toast = trc_show_toast (trc_viewport_get_widget (viewport), text, _ ("_Undo"));

  g_object_set_data (G_OBJECT (toast), "item", item);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_hiding_cb), layout,
                           G_CONNECT_SWAPPED);

  trc_layout_set_current (layout, next != NULL && item->row != NULL ? next->item : NULL);
  trc_layout_set_hidden (layout, item, TRUE);
}

/* Returns the next sibling that shows, or NULL. */
static TrcItem *
find_sibling (TrcViewport *viewport, const TrcBand *band, int step)
{
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  const TrcOutline *outline = trc_layout_get_outline (trc_viewport_get_layout (viewport));
  const GPtrArray *siblings = trc_outline_get_siblings (outline, band->item);

  while ((band = trc_bands_step (bands, band, step)) != NULL)
    if (band->item != NULL && trc_outline_get_siblings (outline, band->item) == siblings)
      return band->item;

  return NULL;
}

static void
move (TrcViewport *viewport, const TrcBand *band, int step)
{
  TrcLayout *layout = trc_viewport_get_layout (viewport);
  TrcItem *item = band->item;
  TrcItem *target = find_sibling (viewport, band, step);

  if (target == NULL)
    {
      gtk_widget_error_bell (trc_viewport_get_widget (viewport));
      return;
    }

  trc_layout_move (layout, item, target);
  trc_layout_reveal (layout, item);
}

static void
resize (TrcViewport *viewport, const TrcBand *band, int step)
{
  trc_layout_set_height (trc_viewport_get_layout (viewport), band->item,
                         (guint) ((int) trc_item_get_height (band->item) + step));
}

static void
use_full_height (TrcViewport *viewport, const TrcBand *band, int step)
{
  trc_layout_set_height (trc_viewport_get_layout (viewport), band->item, G_MAXUINT);
}

static void
use_usual_height (TrcViewport *viewport, const TrcBand *band, int step)
{
  band->item->choices.height = 0;
  trc_layout_set_folded (trc_viewport_get_layout (viewport), band->item, FALSE);
}

static const struct
{
  const char *name;
  void (*func) (TrcViewport *viewport, const TrcBand *band, int step);
  int step;
  guint key;
  GdkModifierType modifiers;
} row_actions[] = {
  { "fold", fold, 0, GDK_KEY_space, 0 },
  { "pin", pin, 0, GDK_KEY_p, 0 },
  { "only", select_only, 0, GDK_KEY_o, 0 },
  { "hide", hide, 0, GDK_KEY_h, 0 },
  { "move-up", move, -1, GDK_KEY_Up, GDK_ALT_MASK },
  { "move-down", move, 1, GDK_KEY_Down, GDK_ALT_MASK },
  { "shrink", resize, -1, GDK_KEY_Up, GDK_ALT_MASK | GDK_SHIFT_MASK },
  { "grow", resize, 1, GDK_KEY_Down, GDK_ALT_MASK | GDK_SHIFT_MASK },
  { "full-height", use_full_height, 0, GDK_KEY_End, GDK_ALT_MASK | GDK_SHIFT_MASK },
  { "usual-height", use_usual_height, 0, GDK_KEY_Home, GDK_ALT_MASK | GDK_SHIFT_MASK },
};

static void
row_action_cb (TrcViewport *viewport, GVariant *parameter, GAction *action)
{
  const TrcBand *band = trc_viewport_get_current_band (viewport);

  if (band == NULL)
    {
      gtk_widget_error_bell (trc_viewport_get_widget (viewport));
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (row_actions); i++)
    if (g_str_equal (g_action_get_name (action), row_actions[i].name))
      row_actions[i].func (viewport, band, row_actions[i].step);
}

static void
show_hidden_cb (TrcViewport *viewport)
{
  trc_layout_show_hidden (trc_viewport_get_layout (viewport));
}

static void
select_all_cb (TrcViewport *viewport)
{
  trc_session_select_rows (trc_viewport_get_session (viewport), NULL);
}

static void
undo_reset_cb (TrcLayout *layout, GObject *toast)
{
  trc_layout_restore (layout, g_object_get_data (toast, "records"));
}

static void
reset_cb (TrcViewport *viewport)
{
  TrcLayout *layout = trc_viewport_get_layout (viewport);
  AdwToast *toast =
      trc_show_toast (trc_viewport_get_widget (viewport), _ ("Rows reset"), _ ("_Undo"));

  g_object_set_data_full (G_OBJECT (toast), "records", trc_layout_reset (layout),
                          (GDestroyNotify) g_tree_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_reset_cb), layout,
                           G_CONNECT_SWAPPED);
}

static void
add_action (GSimpleActionGroup *group, const char *name, GCallback func, TrcViewport *viewport)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);

  g_signal_connect_object (action, "activate", func, viewport, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
}

void
trc_add_row_actions (TrcViewport *viewport)
{
  GtkWidget *widget = trc_viewport_get_widget (viewport);
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  GtkEventController *keys = gtk_shortcut_controller_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (row_actions); i++)
    {
      g_autofree char *full_name = g_strconcat ("row.", row_actions[i].name, NULL);

      add_action (group, row_actions[i].name, G_CALLBACK (row_action_cb), viewport);
      gtk_shortcut_controller_add_shortcut (
          GTK_SHORTCUT_CONTROLLER (keys),
          gtk_shortcut_new (gtk_keyval_trigger_new (row_actions[i].key, row_actions[i].modifiers),
                            gtk_named_action_new (full_name)));
    }

  add_action (group, "show-hidden", G_CALLBACK (show_hidden_cb), viewport);
  add_action (group, "select-all", G_CALLBACK (select_all_cb), viewport);
  add_action (group, "reset", G_CALLBACK (reset_cb), viewport);
  gtk_widget_insert_action_group (widget, "row", G_ACTION_GROUP (group));
  gtk_widget_add_controller (widget, keys);
}

static void
append_section (GMenu *menu, GMenu *section)
{
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  g_object_unref (section);
}

void
trc_menu_append_row_sections (GMenu *menu, TrcViewport *viewport)
{
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  const TrcBand *band = trc_viewport_get_current_band (viewport);
  const TrcBand *last = trc_bands_find_at (bands, trc_bands_get_height (bands) - 1);
  GMenu *all = g_menu_new ();

  if (band != NULL)
    {
      GMenu *own = g_menu_new ();
      guint height = trc_item_get_height (band->item);

      g_menu_append (own,
                     band->row == NULL           ? _ ("On_ly This Process")
                     : band->row->thread != NULL ? _ ("On_ly This Thread")
                                                 : _ ("On_ly This Row"),
                     "row.only");
      if (band->row != NULL)
        g_menu_append (own, band->item->choices.pin > 0 ? _ ("Un_pin") : _ ("_Pin to Top"),
                       "row.pin");
      g_menu_append (own, _ ("_Hide"), "row.hide");
      if (band->can_fold)
        g_menu_append (own, band->is_folded ? _ ("Unf_old") : _ ("F_old"), "row.fold");
      if (find_sibling (viewport, band, -1) != NULL)
        g_menu_append (own, _ ("Move _Up"), "row.move-up");
      if (find_sibling (viewport, band, 1) != NULL)
        g_menu_append (own, _ ("Move _Down"), "row.move-down");
      if (height < trc_item_get_max_height (band->item))
        g_menu_append (own, _ ("Make _Taller"), "row.grow");
      if (height > 1)
        g_menu_append (own, _ ("Make _Shorter"), "row.shrink");
      if (band->type == TRC_BAND_CHART && height < trc_item_get_max_height (band->item))
        g_menu_append (own, _ ("Show _All Callers"), "row.full-height");
      if (band->type == TRC_BAND_CHART && band->item->choices.height > 0)
        g_menu_append (own, _ ("Show _Main Callers"), "row.usual-height");
      append_section (menu, own);
    }

  if (trc_session_get_selection (trc_viewport_get_session (viewport))->rows != NULL)
    g_menu_append (all, _ ("Show All Rows"), "row.select-all");
  g_menu_append (all, _ ("_Find Row…"), "win.find-row");
  if (last != NULL && last->type == TRC_BAND_HIDDEN_ROWS)
    g_menu_append (all, _ ("Sho_w Hidden Rows"), "row.show-hidden");
  g_menu_append (all, _ ("_Reset Rows"), "row.reset");
  append_section (menu, all);
}
