#include "ui/finder/trc-finder-commands.h"

#include "ui/window/trc-shortcuts-window.h"

typedef struct
{
  GPtrArray *commands;
  GtkWidget *widget;
  GtkWidget *probe;
} Listing;

static void
free_command (gpointer data)
{
  TrcFinderCommand *self = data;

  g_free (self->title);
  g_free (self->context);
  g_free (self->key);
  g_free (self->words);
  g_free (self->action);
  g_clear_pointer (&self->target, g_variant_unref);
  g_free (self);
}

static void
add_words (TrcFinderCommand *command, const char *text)
{
  g_autofree char *earlier = command->words;
  g_autofree char *folded = g_utf8_casefold (text, -1);

  command->words = earlier != NULL ? g_strjoin (" ", earlier, folded, NULL) : g_strdup (folded);
}

static TrcFinderCommand *
add_command (Listing *self, const char *title, const char *context, const char *action)
{
  TrcFinderCommand *command = g_new0 (TrcFinderCommand, 1);

  command->title = g_strdup (title);
  command->context = g_strdup (context);
  command->action = g_strdup (action);
  add_words (command, title);
  add_words (command, context);
  g_ptr_array_add (self->commands, command);
  return command;
}

/* GTK tells whether a widget's action is enabled only to a button that stands for it. */
static gboolean
is_enabled (Listing *self, const char *action, GVariant *target)
{
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->probe), NULL);
  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (self->probe), target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->probe), action);
  return gtk_widget_get_sensitive (self->probe);
}

static TrcFinderCommand *
find_by_action (Listing *self, const char *action)
{
  for (guint i = 0; i < self->commands->len && action != NULL; i++)
    {
      TrcFinderCommand *command = self->commands->pdata[i];

      if (g_strcmp0 (command->action, action) == 0 && command->target == NULL)
        return command;
    }

  return NULL;
}

/* Without the underscore of its mnemonic. Returns NULL if the item has no label. */
static char *
dup_label (GMenuModel *menu, int index)
{
  char *label = NULL, *to;

  if (!g_menu_model_get_item_attribute (menu, index, G_MENU_ATTRIBUTE_LABEL, "s", &label))
    return NULL;

  to = label;
  for (const char *from = label; *from != '\0'; from++)
    {
      from += from[0] == '_' && from[1] != '\0';
      *to++ = *from;
    }
  *to = '\0';
  return label;
}

static void
add_menu (Listing *self, GMenuModel *menu, const char *context)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);
      g_autoptr (GVariant) target =
          g_menu_model_get_item_attribute_value (menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
      g_autofree char *label = dup_label (menu, i);
      g_autofree char *action = NULL;

      g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_ACTION, "s", &action);

      if (section != NULL || submenu != NULL)
        add_menu (self, section != NULL ? section : submenu, label != NULL ? label : context);
      else if (label != NULL && action != NULL && find_by_action (self, action) == NULL &&
               is_enabled (self, action, target))
        add_command (self, label, context, action)->target = g_steal_pointer (&target);
    }
}

static gboolean
is_triggered (GtkShortcutTrigger *trigger, GtkShortcutTrigger *key)
{
  if (!GTK_IS_ALTERNATIVE_TRIGGER (trigger))
    return gtk_shortcut_trigger_equal (trigger, key);

  return is_triggered (gtk_alternative_trigger_get_first (GTK_ALTERNATIVE_TRIGGER (trigger)),
                       key) ||
         is_triggered (gtk_alternative_trigger_get_second (GTK_ALTERNATIVE_TRIGGER (trigger)), key);
}

/* Only GTK's own widgets bind keys to signals, such as those that move the focus. */
static GtkShortcut *
find_in_controller (GListModel *shortcuts, GtkShortcutTrigger *key)
{
  for (guint i = 0; i < g_list_model_get_n_items (shortcuts); i++)
    {
      g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, i);

      if (is_triggered (gtk_shortcut_get_trigger (shortcut), key) &&
          !GTK_IS_SIGNAL_ACTION (gtk_shortcut_get_action (shortcut)))
        return g_steal_pointer (&shortcut);
    }

  return NULL;
}

/* Finds what @key would run with the focus in *@widget, and sets that to the widget that has it. */
static GtkShortcut *
find_shortcut (GtkWidget **widget, const char *key)
{
  g_autoptr (GtkShortcutTrigger) trigger = gtk_shortcut_trigger_parse_string (key);

  for (; *widget != NULL && trigger != NULL; *widget = gtk_widget_get_parent (*widget))
    {
      g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (*widget);

      for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
        {
          g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);
          GtkShortcut *found = GTK_IS_SHORTCUT_CONTROLLER (controller)
                                   ? find_in_controller (G_LIST_MODEL (controller), trigger)
                                   : NULL;

          if (found != NULL)
            return found;
        }
    }

  return NULL;
}

static const char *
get_action_name (GtkShortcut *shortcut)
{
  GtkShortcutAction *action = gtk_shortcut_get_action (shortcut);

  return GTK_IS_NAMED_ACTION (action) ? gtk_named_action_get_action_name (GTK_NAMED_ACTION (action))
                                      : NULL;
}

static void
add_key (Listing *self, const char *title, const char *key, GtkShortcut *shortcut)
{
  const char *action = get_action_name (shortcut);
  TrcFinderCommand *command = find_by_action (self, action);

  /* The menu of the current row has those of its actions that would do anything. */
  if (command == NULL && action != NULL &&
      (g_str_has_prefix (action, "row.") || !is_enabled (self, action, NULL)))
    return;

  if (command == NULL)
    command = add_command (self, title, "", action);
  else
    add_words (command, title);

  if (command->key == NULL)
    command->key = g_strdup (key);
}

/* The keys of one title may do different things, and each of those is a command. */
static void
add_keys (const char *title, const char *keys, gpointer user_data)
{
  Listing *self = user_data;
  g_auto (GStrv) alternatives = g_strsplit (keys, " ", -1);
  g_autoptr (GtkShortcut) earlier = NULL;

  for (char **key = alternatives; *key != NULL; key++)
    {
      GtkWidget *owner = self->widget;
      g_autoptr (GtkShortcut) shortcut = find_shortcut (&owner, *key);

      if (shortcut != NULL && shortcut != earlier)
        add_key (self, title, *key, shortcut);
      g_set_object (&earlier, shortcut);
    }
}

GPtrArray *
trc_list_finder_commands (GtkWidget *widget, GMenuModel *menu)
{
  Listing self = { g_ptr_array_new_with_free_func (free_command), widget,
                   g_object_new (GTK_TYPE_BUTTON, "visible", FALSE, NULL) };

  gtk_widget_set_parent (self.probe, widget);
  add_menu (&self, menu, "");
  trc_foreach_shortcut (add_keys, &self);
  gtk_widget_unparent (self.probe);
  return self.commands;
}

GArray *
trc_search_finder_commands (const GPtrArray *commands, const char *text)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_best = 0;

  for (guint32 i = 0; i < commands->len; i++)
    {
      const TrcFinderCommand *command = commands->pdata[i];
      char **word = words;

      while (*word != NULL && strstr (command->words, *word) != NULL)
        word++;

      if (g_str_has_prefix (command->words, folded))
        {
          g_array_insert_vals (
              found, g_utf8_strlen (command->title, -1) == g_utf8_strlen (text, -1) ? 0 : n_best,
              &i, 1);
          n_best++;
        }
      else if (*word == NULL)
        g_array_append_val (found, i);
    }

  return found;
}

void
trc_finder_command_run (const TrcFinderCommand *self, GtkWidget *widget)
{
  g_autoptr (GtkShortcut) shortcut =
      self->action == NULL ? find_shortcut (&widget, self->key) : NULL;

  if (self->action != NULL)
    gtk_widget_activate_action_variant (widget, self->action, self->target);
  else if (shortcut != NULL)
    gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut), GTK_SHORTCUT_ACTION_EXCLUSIVE,
                                  widget, gtk_shortcut_get_arguments (shortcut));
}
