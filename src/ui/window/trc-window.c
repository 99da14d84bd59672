#include <glib/gi18n.h>

#include "ui/record/trc-record-button.h"
#include "ui/tables/trc-dismantle.h"
#include "ui/trc-feedback.h"
#include "ui/trc-settings.h"
#include "ui/window/trc-closing.h"
#include "ui/window/trc-recent.h"
#include "ui/window/trc-window-private.h"

G_DEFINE_FINAL_TYPE (TrcWindow, trc_window, ADW_TYPE_APPLICATION_WINDOW)

static void
update (TrcWindow *self)
{
  TrcTab *tab = trc_window_get_tab (self);
  TrcWorkspace *workspace = tab != NULL ? trc_tab_get_workspace (tab) : NULL;
  const char *title = tab != NULL ? trc_tab_get_title (tab) : _ ("Tracery");

  trc_window_close_finder (self);
  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_title (self->title, title);
  gtk_stack_set_visible_child (self->stack, tab != NULL ? GTK_WIDGET (self->tabs)
                                                        : GTK_WIDGET (self->start_page));
  gtk_widget_set_visible (self->panel_buttons, workspace != NULL);
  trc_window_update_actions (self, workspace);

  if (tab != NULL && trc_tab_get_session (tab) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (tab));
}

static void
tab_previewed_cb (TrcWindow *self, TrcTab *tab)
{
  if (tab == trc_window_get_tab (self))
    update (self);
}

static void
tab_loaded_cb (TrcWindow *self, TrcTab *tab)
{
  GFile *file = g_object_get_data (G_OBJECT (tab), "only-file");
  AdwTabPage *page = adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab));

  adw_tab_page_set_loading (page, FALSE);
  adw_tab_page_set_title (page, trc_tab_get_title (tab));

  if (file != NULL && trc_tab_get_error (tab) == NULL)
    trc_recent_add (file);
  if (tab == trc_window_get_tab (self))
    update (self);
}

static void
tab_cancelled_cb (TrcWindow *self, GtkWidget *tab)
{
  adw_tab_view_close_page (self->tabs, adw_tab_view_get_page (self->tabs, tab));
}

static void
page_attached_cb (TrcWindow *self, AdwTabPage *page)
{
  g_signal_connect_swapped (adw_tab_page_get_child (page), "loaded", G_CALLBACK (tab_loaded_cb),
                            self);
  g_signal_connect_swapped (adw_tab_page_get_child (page), "previewed",
                            G_CALLBACK (tab_previewed_cb), self);
  g_signal_connect_swapped (adw_tab_page_get_child (page), "cancelled",
                            G_CALLBACK (tab_cancelled_cb), self);
}

static void
page_detached_cb (TrcWindow *self, AdwTabPage *page)
{
  g_signal_handlers_disconnect_by_data (adw_tab_page_get_child (page), self);
}

static void
finish_closing (GtkWidget *tab)
{
  AdwTabView *tabs = ADW_TAB_VIEW (gtk_widget_get_ancestor (tab, ADW_TYPE_TAB_VIEW));

  adw_tab_view_close_page_finish (tabs, adw_tab_view_get_page (tabs, tab), TRUE);
}

/* The tab lingers for a moment, while it is taken apart. */
static void
close_tab (gpointer tab, gboolean may_close)
{
  TrcWindow *self = TRC_WINDOW (gtk_widget_get_root (tab));
  AdwTabPage *page = self != NULL ? adw_tab_view_get_page (self->tabs, tab) : NULL;

  if (page == NULL)
    return;

  if (!may_close)
    {
      adw_tab_view_close_page_finish (self->tabs, page, FALSE);
      return;
    }

  trc_tab_clear (tab);
  if (adw_tab_page_get_selected (page) && !adw_tab_view_select_next_page (self->tabs))
    adw_tab_view_select_previous_page (self->tabs);
  update (self);

  trc_dismantle (tab, finish_closing);
}

static gboolean
close_page_cb (TrcWindow *self, AdwTabPage *page)
{
  trc_confirm_closing (self, adw_tab_page_get_child (page), close_tab);
  return GDK_EVENT_STOP;
}

static void
close_window (gpointer window, gboolean may_close)
{
  if (may_close)
    gtk_window_destroy (window);
}

static gboolean
trc_window_close_request (GtkWindow *window)
{
  trc_confirm_closing (TRC_WINDOW (window), window, close_window);
  return GDK_EVENT_STOP;
}

static AdwTabView *
create_window_cb (TrcWindow *self)
{
  TrcWindow *window = trc_window_new (gtk_window_get_application (GTK_WINDOW (self)));

  gtk_window_present (GTK_WINDOW (window));
  return window->tabs;
}

static gboolean
drop_cb (TrcWindow *self, const GValue *value)
{
  for (const GSList *item = g_value_get_boxed (value); item != NULL; item = item->next)
    trc_window_open (self, (GFile *const *) &item->data, 1, TRC_RANGE_ALL);

  return TRUE;
}

static void
restore_size (GtkWindow *window)
{
  GSettings *settings = trc_settings_get ();

  gtk_window_set_default_size (window, g_settings_get_int (settings, "window-width"),
                               g_settings_get_int (settings, "window-height"));
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (window);
}

/* Every way of closing a window comes through here, Quit too. */
static void
trc_window_unmap (GtkWidget *widget)
{
  GSettings *settings = trc_settings_get ();
  int width, height;

  gtk_window_get_default_size (GTK_WINDOW (widget), &width, &height);
  g_settings_set_int (settings, "window-width", CLAMP (width, 1, G_MAXINT16));
  g_settings_set_int (settings, "window-height", CLAMP (height, 1, G_MAXINT16));
  g_settings_set_boolean (settings, "window-maximized",
                          gtk_window_is_maximized (GTK_WINDOW (widget)));

  GTK_WIDGET_CLASS (trc_window_parent_class)->unmap (widget);
}

static void
trc_window_dispose (GObject *object)
{
  TrcWindow *self = TRC_WINDOW (object);

  trc_window_close_finder (self);
  if (self->tabs != NULL)
    {
      for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
        page_detached_cb (self, adw_tab_view_get_nth_page (self->tabs, i));
      g_signal_handlers_disconnect_by_data (self->tabs, self);
      trc_window_update_actions (self, NULL);
      self->tabs = NULL;
    }

  G_OBJECT_CLASS (trc_window_parent_class)->dispose (object);
}

static void
trc_window_class_init (TrcWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = trc_window_dispose;
  widget_class->unmap = trc_window_unmap;
  GTK_WINDOW_CLASS (klass)->close_request = trc_window_close_request;

  g_type_ensure (TRC_TYPE_RECORD_BUTTON);
  g_type_ensure (TRC_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/app/tracery/Tracery/window/trc-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, open_menu);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, main_menu);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, header_bar);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, panel_buttons);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, start_page);
  gtk_widget_class_bind_template_child (widget_class, TrcWindow, tabs);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, page_attached_cb);
  gtk_widget_class_bind_template_callback (widget_class, page_detached_cb);
  gtk_widget_class_bind_template_callback (widget_class, close_page_cb);
  gtk_widget_class_bind_template_callback (widget_class, create_window_cb);

  trc_window_class_add_actions (widget_class);
}

static void
trc_window_init (TrcWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  gtk_widget_init_template (GTK_WIDGET (self));
  restore_size (GTK_WINDOW (self));

  /* With large text in a narrow window, the buttons need all of the bar. */
  gtk_label_set_width_chars (trc_find_descendant (GTK_WIDGET (self->title), GTK_TYPE_LABEL), 1);
  g_menu_prepend_section (self->open_menu, _ ("Recent"),
                          trc_start_page_get_recent_menu (self->start_page));

  /* The tables need these keys for their first and last rows. */
  adw_tab_view_remove_shortcuts (self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_HOME |
                                                 ADW_TAB_VIEW_SHORTCUT_CONTROL_END);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));

  update (self);
}

TrcWindow *
trc_window_new (GtkApplication *application)
{
  return g_object_new (TRC_TYPE_WINDOW, "application", application, NULL);
}

TrcTab *
trc_window_open (TrcWindow *self, GFile *const *files, guint n_files, TrcRange offsets)
{
  g_autoptr (TrcLoader) loader = trc_loader_new (files, n_files);

  return trc_window_load (self, loader, n_files == 1 ? files[0] : NULL, offsets);
}

TrcTab *
trc_window_follow (TrcWindow *self, GFile *file)
{
  g_autoptr (TrcLoader) loader = trc_loader_new (&file, 1);

  trc_loader_await_header (loader);
  return trc_window_load (self, loader, file, TRC_RANGE_ALL);
}

TrcTab *
trc_window_load (TrcWindow *self, TrcLoader *loader, GFile *file, TrcRange offsets)
{
  TrcTab *tab = trc_tab_new (loader, offsets);
  AdwTabPage *page = adw_tab_view_append (self->tabs, GTK_WIDGET (tab));

  if (file != NULL)
    g_object_set_data_full (G_OBJECT (tab), "only-file", g_object_ref (file), g_object_unref);

  adw_tab_page_set_title (page, trc_tab_get_title (tab));
  adw_tab_page_set_loading (page, TRUE);
  adw_tab_view_set_selected_page (self->tabs, page);
  return tab;
}

TrcTab *
trc_window_get_tab (TrcWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);

  return page != NULL ? TRC_TAB (adw_tab_page_get_child (page)) : NULL;
}

guint
trc_window_get_n_tabs (TrcWindow *self)
{
  return (guint) adw_tab_view_get_n_pages (self->tabs);
}

TrcTab *
trc_window_get_nth_tab (TrcWindow *self, guint index)
{
  return TRC_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, (int) index)));
}

TrcSession *
trc_window_get_session (TrcWindow *self)
{
  TrcTab *tab = trc_window_get_tab (self);
  TrcWorkspace *workspace = tab != NULL ? trc_tab_get_workspace (tab) : NULL;

  return workspace != NULL ? trc_workspace_get_session (workspace) : NULL;
}

gboolean
trc_window_is_loading (TrcWindow *self)
{
  for (guint i = 0; i < trc_window_get_n_tabs (self); i++)
    if (trc_tab_is_loading (trc_window_get_nth_tab (self, i)))
      return TRUE;

  return FALSE;
}
