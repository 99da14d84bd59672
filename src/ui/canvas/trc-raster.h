/* A small picture, painted pixel by pixel and drawn as one node. Dense data would otherwise take a
 * node for every pixel, and tens of thousands of nodes are slow with every renderer. */

#pragma once

#include <gtk/gtk.h>

/* Packs @color, with its alpha scaled by @alpha, as GDK_MEMORY_DEFAULT has it. */
static inline guint32
trc_pixel (const GdkRGBA *color, float alpha)
{
  float scale = 255 * color->alpha * alpha;

  return (guint32) (int) scale << 24 | (guint32) (int) (color->red * scale) << 16 |
         (guint32) (int) (color->green * scale) << 8 | (guint32) (int) (color->blue * scale);
}

/* Takes over @pixels, and stretches them to @box. */
static inline void
trc_draw_pixels (GtkSnapshot *snapshot, guint32 *pixels, int width, int height, graphene_rect_t box)
{
  gsize stride = (gsize) width * sizeof *pixels;
  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, stride * (gsize) height);
  g_autoptr (GdkTexture) texture =
      gdk_memory_texture_new (width, height, GDK_MEMORY_DEFAULT, bytes, stride);

  gtk_snapshot_append_texture (snapshot, texture, &box);
}
