#include "ui/trc-screenshot.h"

#include <glib/gi18n.h>

#include "ui/trc-work.h"

/* A finished load starts the tables' work only when it is laid out, a frame later. */
#define QUIET_FRAMES 4

static gboolean
count_quiet_frames_cb (GtkWidget *window, GdkFrameClock *clock, gpointer user_data)
{
  guint *n_quiet = user_data;

  *n_quiet =
      trc_window_is_loading (TRC_WINDOW (window)) || trc_work_is_pending () ? 0 : *n_quiet + 1;
  return G_SOURCE_CONTINUE;
}

gboolean
trc_save_screenshot (TrcWindow *window, GFile *file, GError **error)
{
  g_autoptr (GtkWidget) widget = g_object_ref (GTK_WIDGET (window));
  g_autoptr (GdkPaintable) paintable = gtk_widget_paintable_new (widget);
  g_autoptr (GskRenderNode) node = NULL;
  g_autoptr (GdkTexture) texture = NULL;
  g_autoptr (GBytes) png = NULL;
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  graphene_rect_t area = { 0 };
  guint n_quiet = 0;
  guint tick = gtk_widget_add_tick_callback (widget, count_quiet_frames_cb, &n_quiet, NULL);

  while (n_quiet < QUIET_FRAMES && gtk_widget_get_visible (widget))
    g_main_context_iteration (NULL, TRUE);
  gtk_widget_remove_tick_callback (widget, tick);

  area.size = (graphene_size_t){ (float) gdk_paintable_get_intrinsic_width (paintable),
                                 (float) gdk_paintable_get_intrinsic_height (paintable) };
  if (gtk_widget_get_visible (widget))
    gdk_paintable_snapshot (paintable, snapshot, area.size.width, area.size.height);

  node = gtk_snapshot_free_to_node (snapshot);
  if (node == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED,
                           _ ("The window was closed before it was drawn"));
      return FALSE;
    }

  texture =
      gsk_renderer_render_texture (gtk_native_get_renderer (GTK_NATIVE (widget)), node, &area);
  png = gdk_texture_save_to_png_bytes (texture);
  return g_file_replace_contents (file, g_bytes_get_data (png, NULL), g_bytes_get_size (png), NULL,
                                  FALSE, G_FILE_CREATE_NONE, NULL, NULL, error);
}
