/* Turns what the canvas draws into SVG. Cairo's own SVG would have glyph outlines for text, and
 * embedded images for dense lanes and graphs; here they are text and paths. */

#pragma once

#include <gtk/gtk.h>

GBytes *trc_render_svg (GskRenderNode *node, graphene_size_t size);
