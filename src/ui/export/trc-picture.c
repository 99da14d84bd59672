#include "ui/export/trc-picture.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ui/canvas/trc-theme.h"
#include "ui/export/trc-caption.h"
#include "ui/export/trc-save.h"
#include "ui/export/trc-svg.h"
#include "ui/path/trc-path-row.h"
#include "ui/timeline/trc-ruler.h"
#include "ui/timeline/trc-timeline.h"
#include "ui/trc-compat.h"
#include "ui/trc-feedback.h"

static GskRenderNode *
capture (TrcSession *session, TrcRuler *ruler, TrcTimeline *timeline, graphene_rect_t *area)
{
  GtkWidget *widget = GTK_WIDGET (timeline);
  GtkWidget *path =
      trc_find_descendant (gtk_widget_get_parent (GTK_WIDGET (ruler)), TRC_TYPE_PATH_ROW);
  GtkSnapshot *snapshot = gtk_snapshot_new ();
  int path_height = gtk_widget_get_visible (path) ? gtk_widget_get_height (path) : 0;
  int width = gtk_widget_get_width (widget), top = gtk_widget_get_height (GTK_WIDGET (ruler)) + 1;
  double filled = trc_viewport_get_filled_height (trc_timeline_get_viewport (timeline));
  graphene_rect_t rows = trc_rect (0, 0, width, gtk_widget_get_height (widget));

  trc_fill (snapshot, trc_compat_get_named_color (widget, "view_bg_color"),
            trc_rect (0, 0, width, top + path_height + rows.size.height));
  trc_ruler_draw (ruler, snapshot);
  trc_fill (snapshot, trc_compat_get_named_color (widget, "borders"),
            trc_rect (0, top - 1, width, 1));

  gtk_snapshot_translate (snapshot, &(graphene_point_t){ 0, (float) top });
  trc_path_row_draw (TRC_PATH_ROW (path), snapshot);
  gtk_snapshot_translate (snapshot, &(graphene_point_t){ 0, (float) path_height });
  gtk_snapshot_push_clip (snapshot, &rows);
  trc_timeline_draw (timeline, snapshot);
  gtk_snapshot_pop (snapshot);

  gtk_snapshot_translate (snapshot, &(graphene_point_t){ 0, (float) filled });
  *area =
      trc_rect (0, 0, width,
                top + path_height + filled + trc_draw_caption (widget, session, snapshot, width));
  return gtk_snapshot_free_to_node (snapshot);
}

static GBytes *
render_png (GtkWidget *widget, GskRenderNode *node, graphene_rect_t area)
{
  float scale = (float) gtk_widget_get_scale_factor (widget);
  g_autoptr (GskTransform) transform = gsk_transform_scale (gsk_transform_new (), scale, scale);
  g_autoptr (GskRenderNode) scaled = gsk_transform_node_new (node, transform);
  g_autoptr (GdkTexture) texture = NULL;

  graphene_rect_scale (&area, scale, scale, &area);
  texture = gsk_renderer_render_texture (gtk_native_get_renderer (gtk_widget_get_native (widget)),
                                         scaled, &area);
  return gdk_texture_save_to_png_bytes (texture);
}

void
trc_export_picture (GtkWidget *workspace, TrcSession *session, GFile *file, TrcPictureFormat format)
{
  GtkWidget *timeline = trc_find_descendant (workspace, TRC_TYPE_TIMELINE);
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *lower = g_ascii_strdown (uri, -1);
  g_autoptr (GskRenderNode) node = NULL;
  graphene_rect_t area;

  if (!gtk_widget_get_mapped (timeline))
    {
      trc_show_alert (workspace, _ ("Could Not Export Picture"), _ ("There are no rows to show."));
      return;
    }

  if (g_str_has_suffix (lower, ".png") || g_str_has_suffix (lower, ".svg"))
    format = g_str_has_suffix (lower, ".png") ? TRC_PICTURE_PNG : TRC_PICTURE_SVG;

  trc_session_set_pointer (session, NAN);
  node = capture (session, trc_find_descendant (workspace, TRC_TYPE_RULER), TRC_TIMELINE (timeline),
                  &area);
  trc_save_export (timeline, session, file,
                   format == TRC_PICTURE_SVG ? trc_render_svg (node, area.size)
                                             : render_png (timeline, node, area),
                   _ ("Could Not Export Picture"));
}
