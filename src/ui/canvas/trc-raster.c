#include "ui/canvas/trc-raster.h"

guint32
trc_pixel (const GdkRGBA *color, float alpha)
{
  float scale = 255 * color->alpha * alpha;

  return (guint32) scale << 24 | (guint32) (color->red * scale) << 16 |
         (guint32) (color->green * scale) << 8 | (guint32) (color->blue * scale);
}

/* With masks and without aliasing, so that the compiler makes it vector code. */
static void
paint_row (guint32 *restrict row,
           int y,
           int width,
           const int *restrict tops,
           const int *restrict bottoms,
           guint32 line,
           guint32 area)
{
  for (int x = 0; x < width; x++)
    row[x] = -(guint32) (y >= tops[x]) & (area ^ (-(guint32) (y < bottoms[x]) & (line ^ area)));
}

guint32 *
trc_paint_columns (int width,
                   int height,
                   const int *tops,
                   const int *bottoms,
                   guint32 line,
                   guint32 area)
{
  guint32 *pixels = g_new (guint32, (gsize) width * (gsize) height);

  for (int y = 0; y < height; y++)
    paint_row (pixels + (gsize) y * (gsize) width, y, width, tops, bottoms, line, area);

  return pixels;
}

void
trc_draw_pixels (GtkSnapshot *snapshot, guint32 *pixels, int width, int height, graphene_rect_t box)
{
  gsize stride = (gsize) width * sizeof *pixels;
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, stride * (gsize) height);
  g_autoptr (GdkTexture) texture =
      gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, bytes, stride);

  gtk_snapshot_append_texture (snapshot, texture, &box);
}
