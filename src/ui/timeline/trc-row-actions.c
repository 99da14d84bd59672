#include "ui/timeline/trc-row-actions.h"

#include <glib/gi18n.h>

#include "base/trc-text.h"
#include "ui/timeline/trc-area.h"
#include "ui/timeline/trc-name-column.h"
#include "ui/trc-feedback.h"
#include "ui/trc-settings.h"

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
hide (TrcViewport *viewport, const TrcBand *band, int only_part)
{
  TrcLayout *layout = trc_viewport_get_layout (viewport);
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  TrcItem *item = band->item;
  g_autofree char *name = trc_item_dup_name (only_part ? item : item->first_part);
  g_autofree char *line = trc_text_to_line (name, MAX_CHARS);
  /* Translators: %s is the name of a row that was just hidden. */
  g_autofree char *text = g_strdup_printf (_ ("“%s” hidden"), line);
  const TrcBand *next = trc_bands_step (bands, trc_bands_get_last_part (bands, band), 1);
  AdwToast *toast = trc_show_toast (trc_viewport_get_widget (viewport), text, _ ("_Undo"));

  g_object_set_data (G_OBJECT (toast), "item", item);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_hiding_cb), layout,
                           G_CONNECT_SWAPPED);

  trc_layout_set_current (layout, next != NULL && item->row != NULL ? next->item : NULL);
  if (only_part)
    trc_layout_hide_part (layout, item);
  else
    trc_layout_set_hidden (layout, item, TRUE);
}

static gboolean
is_group (const TrcBand *band)
{
  return band->row != NULL && band->row->thread == NULL;
}

/* Returns the next sibling that shows, or NULL. Within a thread, only groups of marks move. */
static TrcItem *
find_sibling (TrcViewport *viewport, const TrcBand *own, int step)
{
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  const TrcOutline *outline = trc_layout_get_outline (trc_viewport_get_layout (viewport));

  for (const TrcBand *band = own; (band = trc_bands_step (bands, band, step)) != NULL;)
    if (trc_outline_can_swap (outline, own->item, band->item) &&
        (!trc_items_are_one_row (own->item, band->item) || (is_group (own) && is_group (band))))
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

/* The current part if it can be resized, else the first of its thread that can. */
static TrcItem *
find_resizable (TrcViewport *viewport, const TrcBand *band)
{
  for (TrcItem *part = band->item->first_part;
       part != NULL && trc_item_get_max_height (band->item) == 1; part = part->next_part)
    if (trc_item_get_max_height (part) > 1 &&
        trc_bands_find_item (trc_viewport_get_bands (viewport), part) != NULL)
      return part;

  return band->item;
}

static void
resize (TrcViewport *viewport, const TrcBand *band, int step)
{
  TrcItem *item = find_resizable (viewport, band);

  trc_layout_set_height (trc_viewport_get_layout (viewport), item,
                         (guint) MAX ((int) trc_item_get_height_to_resize (item) + step, 1));
}

/* From the name of a thread, it applies to all parts. */
static void
set_height (TrcViewport *viewport, const TrcBand *band, int height)
{
  gboolean takes_all = !band->is_joined;

  for (TrcItem *part = band->item; part != NULL; part = takes_all ? part->next_part : NULL)
    trc_layout_set_height (trc_viewport_get_layout (viewport), part, (guint) height);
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
  { "hide", hide, FALSE, GDK_KEY_h, 0 },
  { "hide-part", hide, TRUE, GDK_KEY_h, GDK_SHIFT_MASK },
  { "move-up", move, -1, GDK_KEY_Up, GDK_ALT_MASK },
  { "move-down", move, 1, GDK_KEY_Down, GDK_ALT_MASK },
  { "shrink", resize, -1, GDK_KEY_Up, GDK_ALT_MASK | GDK_SHIFT_MASK },
  { "grow", resize, 1, GDK_KEY_Down, GDK_ALT_MASK | GDK_SHIFT_MASK },
  { "full-height", set_height, TRC_ALL_LANES, GDK_KEY_End, GDK_ALT_MASK | GDK_SHIFT_MASK },
  { "usual-height", set_height, 0, GDK_KEY_Home, GDK_ALT_MASK | GDK_SHIFT_MASK },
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
put_back_cb (TrcViewport *viewport)
{
  trc_layout_lower (trc_viewport_get_layout (viewport));
}

static void
widen_names_cb (TrcViewport *viewport)
{
  trc_widen_name_column (viewport, 1);
}

static void
narrow_names_cb (TrcViewport *viewport)
{
  trc_widen_name_column (viewport, -1);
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

static void
add_key (GtkEventController *keys, guint key, GdkModifierType modifiers, const char *action)
{
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (key, modifiers), gtk_named_action_new (action)));
}

void
trc_add_row_actions (TrcViewport *viewport)
{
  GtkWidget *widget = trc_viewport_get_widget (viewport);
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GAction) fit = g_settings_create_action (trc_settings_get (), "fit-rows");
  GtkEventController *keys = gtk_shortcut_controller_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (row_actions); i++)
    {
      g_autofree char *full_name = g_strconcat ("row.", row_actions[i].name, NULL);

      add_action (group, row_actions[i].name, G_CALLBACK (row_action_cb), viewport);
      add_key (keys, row_actions[i].key, row_actions[i].modifiers, full_name);
    }

  add_key (keys, GDK_KEY_Right, GDK_ALT_MASK | GDK_SHIFT_MASK, "row.widen-names");
  add_key (keys, GDK_KEY_Left, GDK_ALT_MASK | GDK_SHIFT_MASK, "row.narrow-names");
  add_action (group, "widen-names", G_CALLBACK (widen_names_cb), viewport);
  add_action (group, "narrow-names", G_CALLBACK (narrow_names_cb), viewport);
  add_action (group, "put-back", G_CALLBACK (put_back_cb), viewport);
  g_action_map_add_action (G_ACTION_MAP (group), fit);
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

static void
append_heights (GMenu *menu, const TrcItem *item)
{
  guint height = trc_item_get_height_to_resize (item), most = trc_item_get_max_height (item);
  gboolean is_chart = trc_item_is_chart (item);

  if (height < most)
    g_menu_append (menu, _ ("Make _Taller"), "row.grow");
  if (height > 1)
    g_menu_append (menu, _ ("Make _Shorter"), "row.shrink");
  if (item->section != TRC_SECTION_COUNTERS && height < most)
    g_menu_append (menu, is_chart ? _ ("Show _All Callers") : _ ("Show _All Lanes"),
                   "row.full-height");
  if (item->choices.height > 0)
    g_menu_append (menu, is_chart ? _ ("Show _Main Callers") : _ ("Usual H_eight"),
                   "row.usual-height");
}

static GMenu *
new_row_section (TrcViewport *viewport, const TrcBand *band)
{
  const TrcItem *item = band->item;
  GMenu *menu = g_menu_new ();

  g_menu_append (menu,
                 band->row == NULL                       ? _ ("On_ly This Process")
                 : item->first_part->row->thread != NULL ? _ ("On_ly This Thread")
                                                         : _ ("On_ly This Row"),
                 "row.only");
  if (band->row != NULL)
    g_menu_append (menu, item->choices.pin > 0 ? _ ("Un_pin") : _ ("_Pin to Top"), "row.pin");
  g_menu_append (menu, _ ("_Hide"), "row.hide");
  if (item->first_part->next_part != NULL)
    /* Translators: a thread's states, marks and sampled stacks are the parts of its row. */
    g_menu_append (menu, _ ("Hide This Part"), "row.hide-part");
  if (band->can_fold)
    g_menu_append (menu, band->is_folded ? _ ("Unf_old") : _ ("F_old"), "row.fold");
  if (find_sibling (viewport, band, -1) != NULL)
    g_menu_append (menu, _ ("Move _Up"), "row.move-up");
  if (find_sibling (viewport, band, 1) != NULL)
    g_menu_append (menu, _ ("Move _Down"), "row.move-down");
  append_heights (menu, find_resizable (viewport, band));
  return menu;
}

void
trc_menu_append_row_sections (GMenu *menu, TrcViewport *viewport)
{
  const TrcBands *bands = trc_viewport_get_bands (viewport);
  const TrcBand *band = trc_viewport_get_current_band (viewport);
  const TrcBand *last = trc_bands_find_at (bands, trc_bands_get_height (bands) - 1);
  g_autoptr (GMenu) sizes = g_menu_new ();
  GMenu *all = g_menu_new ();

  if (band != NULL)
    append_section (menu, new_row_section (viewport, band));

  g_menu_append (sizes, _ ("_Fit Rows to View"), "row.fit-rows");
  g_menu_append (sizes, _ ("_Widen Names"), "row.widen-names");
  g_menu_append (sizes, _ ("_Narrow Names"), "row.narrow-names");

  if (trc_layout_get_outline (trc_viewport_get_layout (viewport))->raised->len > 0)
    g_menu_append (all, _ ("Put Rows _Back"), "row.put-back");
  if (trc_session_get_selection (trc_viewport_get_session (viewport))->rows != NULL)
    g_menu_append (all, _ ("Show All Rows"), "row.select-all");
  g_menu_append (all, _ ("_Find Row…"), "win.find-row");
  if (last != NULL && last->type == TRC_BAND_HIDDEN_ROWS)
    g_menu_append (all, _ ("Sho_w Hidden Rows"), "row.show-hidden");
  g_menu_append_submenu (all, _ ("Si_zes"), G_MENU_MODEL (sizes));
  g_menu_append (all, _ ("_Reset Rows"), "row.reset");
  append_section (menu, all);
}
