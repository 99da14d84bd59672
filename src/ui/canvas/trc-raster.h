/* A small picture, painted pixel by pixel and drawn as one node. Dense data would otherwise take a
 * node for every pixel, and tens of thousands of nodes are slow with every renderer. */

#pragma once

#include <gtk/gtk.h>

/* Packs @color, with its alpha scaled by @alpha, as GDK_MEMORY_DEFAULT has it. */
guint32 trc_pixel (const GdkRGBA *color, float alpha);

/* Scales the alpha of a packed pixel by @strength over 256. */
static inline guint32
trc_pixel_fade (guint32 pixel, guint32 strength)
{
  return ((pixel & 0xff00ff) * strength >> 8 & 0xff00ff) |
         ((pixel >> 8 & 0xff00ff) * strength & 0xff00ff00);
}

/* Paints a graph. Each column is empty down to its top, then @line down to its bottom, and then
 * @area. Rows count from the top. */
guint32 *trc_paint_columns (int width,
                            int height,
                            const int *tops,
                            const int *bottoms,
                            guint32 line,
                            guint32 area);

/* Takes over @pixels, and stretches them to @box. */
void trc_draw_pixels (GtkSnapshot *snapshot,
                      guint32 *pixels,
                      int width,
                      int height,
                      graphene_rect_t box);
