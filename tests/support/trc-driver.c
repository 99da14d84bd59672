#include "support/trc-driver.h"

#include <gdk/x11/gdkx.h>
#include <stdio.h>

#include "ui/trc-application.h"
#include "ui/trc-settings.h"
#include "ui/trc-work.h"

void
trc_driver_step (void)
{
  if (!g_main_context_iteration (NULL, FALSE))
    g_usleep (1000);
}

static gboolean
count_frames_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer n_quiet)
{
  *(guint *) n_quiet = trc_window_is_loading (TRC_WINDOW (widget)) || trc_work_is_pending ()
                           ? 0
                           : *(guint *) n_quiet + 1;
  return G_SOURCE_CONTINUE;
}

void
trc_driver_settle (TrcWindow *window)
{
  static guint n_quiet;
  guint tick = gtk_widget_add_tick_callback (GTK_WIDGET (window), count_frames_cb, &n_quiet, NULL);

  n_quiet = 0;
  gdk_display_sync (gdk_display_get_default ());
  wait_until (n_quiet >= 3);
  gtk_widget_remove_tick_callback (GTK_WIDGET (window), tick);
}

void
trc_driver_send (TrcWindow *window, const char *format, ...)
{
  g_autofree char *commands = NULL;
  g_autofree char *line = NULL;
  g_auto (GStrv) argv = NULL;
  va_list arguments;
  int status;

  va_start (arguments, format);
  commands = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  line = g_strconcat ("xdotool ", commands, NULL);
  assert_true (g_shell_parse_argv (line, NULL, &argv, NULL));

  /* Closing descriptors would take a fork, which is slow under AddressSanitizer. */
  assert_true (g_spawn_sync (NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                             NULL, NULL, NULL, NULL, &status, NULL));
  assert_int_equal (status, 0);
  trc_driver_settle (window);
}

static unsigned long
get_xid (gpointer window)
{
  return gdk_x11_surface_get_xid (gtk_native_get_surface (window));
}

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) dir =
      g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open (path, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      remove_tree (child);
    }

  remove (path);
}

static char *data_folder;

static void
remove_data (void)
{
  remove_tree (data_folder);
}

/* No test sees the notes and layouts of another, or of the user. */
static void
clear_data (void)
{
  if (data_folder == NULL)
    {
      data_folder = g_dir_make_tmp ("tracery-data-XXXXXX", NULL);
      g_setenv ("XDG_DATA_HOME", data_folder, TRUE);
      atexit (remove_data);
    }

  assert_string_equal (g_get_user_data_dir (), data_folder);
  wait_until (!trc_work_is_pending ());
  remove_data ();
  assert_int_equal (g_mkdir_with_parents (data_folder, 0700), 0);
}

static void
reset_settings (void)
{
  g_autoptr (GSettingsSchema) schema = NULL;
  g_auto (GStrv) keys = NULL;

  g_object_get (trc_settings_get (), "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys (schema);
  for (char **key = keys; *key != NULL; key++)
    g_settings_reset (trc_settings_get (), *key);
}

int
trc_driver_open_window (void **state)
{
  static TrcApplication *application;
  TrcWindow *window;

  clear_data ();

  if (application == NULL)
    {
      application = trc_application_new ();
      assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
      g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE,
                    "gtk-recent-files-enabled", FALSE, NULL);
    }

  reset_settings ();

  /* Whether two clicks are a double click must not depend on how fast the machine is. */
  g_object_set (gtk_settings_get_default (), "gtk-double-click-time", 0, NULL);

  *state = window = trc_window_new (GTK_APPLICATION (application));
  gtk_window_present (GTK_WINDOW (window));
  trc_driver_settle (window);

  /* There is no window manager to give it the focus. */
  trc_driver_send (window, "windowfocus %lu mousemove --window %lu 400 20", get_xid (window),
                   get_xid (window));
  wait_until (gtk_window_is_active (GTK_WINDOW (window)));
  return 0;
}

int
trc_driver_close_window (void **state)
{
  gtk_window_destroy (*state);
  return 0;
}

TrcSession *
trc_driver_open (TrcWindow *window, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GtkStackSwitcher *switcher;
  GtkStack *pages;

  trc_window_open (window, &file, 1, TRC_RANGE_ALL);
  trc_driver_settle (window);

  switcher = trc_driver_find (window, GTK_TYPE_STACK_SWITCHER);
  pages = switcher != NULL ? gtk_stack_switcher_get_stack (switcher) : NULL;
  if (pages != NULL && g_strcmp0 (gtk_stack_get_visible_child_name (pages), "statistics") == 0)
    {
      gtk_stack_set_visible_child_name (pages, "marks");
      trc_driver_settle (window);
    }

  return trc_window_get_session (window);
}

static TrcWindow *
get_window (GtkWidget *widget)
{
  GtkWindow *root = GTK_WINDOW (gtk_widget_get_root (widget));

  return TRC_WINDOW (TRC_IS_WINDOW (root) ? root : gtk_window_get_transient_for (root));
}

void
trc_driver_point (GtkWidget *widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t point;
  double left, top;

  assert_true (gtk_widget_compute_point (widget, GTK_WIDGET (native),
                                         &GRAPHENE_POINT_INIT ((float) x, (float) y), &point));
  gtk_native_get_surface_transform (native, &left, &top);
  trc_driver_send (get_window (widget), "mousemove --window %lu %d %d", get_xid (native),
                   (int) (left + point.x), (int) (top + point.y));
}

void
trc_driver_click (GtkWidget *widget)
{
  TrcWindow *window;

  assert_non_null (widget);
  window = get_window (widget);
  trc_driver_point (widget, gtk_widget_get_width (widget) / 2.0,
                    gtk_widget_get_height (widget) / 2.0);
  trc_driver_send (window, "click 1");
}

static gboolean
is_scrolled_away (GtkWidget *widget)
{
  GtkWidget *list = gtk_widget_get_ancestor (widget, GTK_TYPE_LIST_VIEW);
  graphene_rect_t bounds;

  return list != NULL && gtk_widget_compute_bounds (widget, list, &bounds) &&
         (bounds.origin.y < 0 ||
          bounds.origin.y + bounds.size.height > (float) gtk_widget_get_height (list));
}

static gboolean
has_text (GtkWidget *widget, const char *part)
{
  const char *text = GTK_IS_LABEL (widget) ? gtk_label_get_text (GTK_LABEL (widget))
                     : GTK_IS_INSCRIPTION (widget)
                         ? gtk_inscription_get_text (GTK_INSCRIPTION (widget))
                         : NULL;

  return text != NULL && strstr (text, part) != NULL && !is_scrolled_away (widget);
}

static GtkWidget *
find (GtkWidget *widget, GType type, const char *part)
{
  GtkWidget *found = NULL;

  if (widget == NULL || !gtk_widget_get_mapped (widget))
    return NULL;
  if (part != NULL ? has_text (widget, part) : G_TYPE_CHECK_INSTANCE_TYPE (widget, type))
    return widget;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, type, part);

  return found;
}

gpointer
trc_driver_find (gpointer root, GType type)
{
  return find (root, type, NULL);
}

GtkWidget *
trc_driver_find_text (gpointer root, const char *part)
{
  return find (root, G_TYPE_INVALID, part);
}

TrcViewport *
trc_driver_get_viewport (TrcWindow *window)
{
  return trc_timeline_get_viewport (trc_driver_find (window, TRC_TYPE_TIMELINE));
}

void
trc_driver_visit_pages (TrcWindow *window, void (*func) (GtkWidget *page))
{
  GtkStack *pages =
      gtk_stack_switcher_get_stack (trc_driver_find (window, GTK_TYPE_STACK_SWITCHER));

  for (GtkWidget *page = gtk_widget_get_first_child (GTK_WIDGET (pages)); page != NULL;
       page = gtk_widget_get_next_sibling (page))
    {
      gtk_stack_set_visible_child (pages, page);
      trc_driver_settle (window);
      func (page);
    }
}

void
trc_driver_move_to_corner (GtkWindow *dialog)
{
  trc_driver_send (get_window (GTK_WIDGET (dialog)), "windowmove %lu 0 0", get_xid (dialog));
}

void
trc_driver_resize (TrcWindow *window, int width, int height)
{
  trc_driver_send (window, "windowsize %lu %d %d", get_xid (window), width, height);
}

GtkWindow *
trc_driver_find_dialog (TrcWindow *window)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link != NULL; link = link->next)
    if (gtk_window_get_transient_for (link->data) == GTK_WINDOW (window))
      return link->data;

  return NULL;
}

void
trc_driver_dismiss_alert (TrcWindow *window, const char *part)
{
  GtkWindow *dialog = trc_driver_find_dialog (window);

  if (!ADW_IS_MESSAGE_DIALOG (dialog))
    fail_msg ("No alert says “%s”", part);

  assert_contains (adw_message_dialog_get_body (ADW_MESSAGE_DIALOG (dialog)), part);
  gtk_window_destroy (dialog);
}

guint32
trc_driver_read_pixel (GtkWidget *widget, int x, int y)
{
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  guint32 pixel;

  GTK_WIDGET_GET_CLASS (widget)->snapshot (widget, snapshot);
  node = gtk_snapshot_free_to_node (snapshot);
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (gtk_widget_get_native (widget)),
                                         node, &GRAPHENE_RECT_INIT ((float) x, (float) y, 1, 1));
  gdk_texture_download (texture, (guchar *) &pixel, sizeof pixel);
  return pixel;
}
