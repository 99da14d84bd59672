/* What a node stands for. Glyphs and pixels alone would make a poor vector picture, so a line of
 * text carries its string, and a small texture its outline. */

#pragma once

#include <gtk/gtk.h>

/* The outline is SVG path data, in a box that is 12 wide and high. */
#define TRC_SHAPE_SIZE 12

typedef struct
{
  const char *path;
  GdkRGBA color;
} TrcShape;

/* Takes over both. */
static inline GskRenderNode *
trc_text_node_new (GskRenderNode *node, char *text)
{
  g_autoptr (GskRenderNode) glyphs = node;

  return gsk_debug_node_new (glyphs, text);
}

static inline const char *
trc_text_node_get_text (const GskRenderNode *node)
{
  return gsk_debug_node_get_message (node);
}

/* The path of @shape must be static. */
static inline void
trc_texture_set_shape (GdkTexture *texture, TrcShape shape)
{
  g_object_set_data_full (G_OBJECT (texture), "shape", g_memdup2 (&shape, sizeof shape), g_free);
}

/* May return NULL. */
static inline const TrcShape *
trc_texture_get_shape (GdkTexture *texture)
{
  return g_object_get_data (G_OBJECT (texture), "shape");
}
