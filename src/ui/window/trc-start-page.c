#include "ui/window/trc-start-page.h"

#include "base/trc-text.h"
#include "document/trc-unpack.h"
#include "ui/window/trc-recent.h"

#define MAX_CHARS 400

struct _TrcStartPage
{
  AdwBin parent_instance;

  GtkWidget *recent_group;
  GtkListBox *recent_list;

  GMenu *recent_menu;
};

G_DEFINE_FINAL_TYPE (TrcStartPage, trc_start_page, ADW_TYPE_BIN)

static char *
dup_folder_name (GFile *file)
{
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autoptr (GFile) home = g_file_new_for_path (g_get_home_dir ());
  g_autofree char *in_home = folder != NULL ? g_file_get_relative_path (home, folder) : NULL;
  g_autofree char *short_path = in_home != NULL ? g_build_filename ("~", in_home, NULL) : NULL;

  if (short_path != NULL)
    return g_filename_display_name (short_path);

  return folder != NULL ? g_file_get_parse_name (folder) : g_strdup ("");
}

static void
add_recent (TrcStartPage *self, GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *raw_name = trc_dup_display_name (file);
  g_autofree char *raw_folder = dup_folder_name (file);
  g_autofree char *name = trc_text_to_line (raw_name, MAX_CHARS);
  g_autofree char *folder = trc_text_to_line (raw_folder, MAX_CHARS);
  g_autofree char *name_markup = g_markup_escape_text (name, -1);
  g_autofree char *folder_markup = g_markup_escape_text (folder, -1);
  g_autoptr (GString) menu_label = g_string_new (name);
  g_autoptr (GMenuItem) item = NULL;
  GtkWidget *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", name_markup, "subtitle", folder_markup,
                    "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", uri);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-uri");
  gtk_list_box_append (self->recent_list, row);

  /* In a menu a single underscore would mark a mnemonic. */
  g_string_replace (menu_label, "_", "__", 0);
  item = g_menu_item_new (menu_label->str, NULL);
  g_menu_item_set_action_and_target (item, "win.open-uri", "s", uri);
  g_menu_append_item (self->recent_menu, item);
}

static void
refresh (TrcStartPage *self)
{
  g_autoptr (GPtrArray) files = trc_recent_list ();
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->recent_list, 0)) != NULL)
    gtk_list_box_remove (self->recent_list, GTK_WIDGET (row));
  g_menu_remove_all (self->recent_menu);

  for (guint i = 0; i < files->len; i++)
    add_recent (self, files->pdata[i]);
  gtk_widget_set_visible (self->recent_group, files->len > 0);
}

static void
trc_start_page_dispose (GObject *object)
{
  g_signal_handlers_disconnect_by_data (gtk_recent_manager_get_default (), object);
  g_clear_object (&TRC_START_PAGE (object)->recent_menu);

  G_OBJECT_CLASS (trc_start_page_parent_class)->dispose (object);
}

static void
trc_start_page_class_init (TrcStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_start_page_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcStartPage, recent_group);
  gtk_widget_class_bind_template_child (widget_class, TrcStartPage, recent_list);
}

static void
trc_start_page_init (TrcStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->recent_menu = g_menu_new ();
  g_signal_connect_swapped (gtk_recent_manager_get_default (), "changed", G_CALLBACK (refresh),
                            self);
  refresh (self);
}

GMenuModel *
trc_start_page_get_recent_menu (TrcStartPage *self)
{
  return G_MENU_MODEL (self->recent_menu);
}
